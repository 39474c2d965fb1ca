//! Real clusters on the lab's hosts.

mod automation;
mod channels;
mod controllers;
mod encryption;
mod faults;
pub mod health;
mod hosts;
mod import;
mod install;
mod life;
mod network;
mod past;
mod preflight;
pub mod registries;
mod restore;
mod runtime;
mod settings;
pub mod site;
mod snapshots;
mod support;
mod systems;
mod upgrades;
mod upkeep;
