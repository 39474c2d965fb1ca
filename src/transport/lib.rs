//! The ways to hosts, to API servers, to Helm and to the web. None of it knows a spec.

pub mod helm;
pub mod kubernetes;
#[cfg(test)]
#[path = "../../tests/integration/support/lab.rs"]
mod lab;
#[cfg(test)]
#[path = "../../tests/integration/support/needs.rs"]
mod needs;
pub mod net;
pub mod ssh;
