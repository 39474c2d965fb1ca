//! The one integration-test binary. It drives the built program from outside.

mod api;
mod cli;
mod clusters;
mod jobs;
mod operations;
mod support;
