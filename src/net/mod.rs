//! Outbound connections, and the one policy that all of them pass.

mod client;
mod policy;
mod resolve;

pub use client::{Client, FetchError};
pub use policy::{Denied, Policy};

use std::error::Error;

/// HTTP clients wrap the one useful sentence in several layers.
pub fn root_cause(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
