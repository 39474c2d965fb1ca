//! Helm releases. Helm itself makes every change, confined; reading a release takes only the API.

mod download;
mod facts;
mod program;
mod proxy;
mod release;
mod repository;
pub mod sandbox;
mod steps;

pub use facts::observe;
pub use program::{Helm, VERSION};
pub use steps::Steps;
