//! Real clusters on the lab's hosts.

mod faults;
mod hosts;
mod install;
mod life;
mod preflight;
mod site;
