//! Helm releases. Helm itself makes every revision, confined; reading and repairing one take only the API.

mod download;
mod facts;
mod objects;
mod program;
mod proxy;
mod release;
mod repository;
pub mod sandbox;
mod steps;
mod workloads;

pub use facts::observe;
pub use objects::repair;
pub use program::{Helm, VERSION};
pub use steps::Steps;
