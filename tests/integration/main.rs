//! The one integration-test binary. It drives the built program from outside.

mod cli;
mod support;
