//! What is the same for every Kubernetes cluster: its API, its Nodes, and access to it.

pub mod access;
pub mod api;
pub mod drain;
pub mod nodes;
pub mod objects;
pub mod pki;
pub mod volumes;

pub use api::{Api, ApiError, Patch};
