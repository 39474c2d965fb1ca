//! Real clusters on the lab's hosts.

mod automation;
mod channels;
mod controllers;
mod faults;
mod hosts;
mod import;
mod install;
mod life;
mod preflight;
mod restore;
pub mod site;
mod snapshots;
mod upgrades;
mod upkeep;
