//! Commands that run beside the database: they wire the service's parts together.

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the service
    Serve,
}

/// Starts its own runtime and logging, and reports its own errors.
pub fn run(command: Command) -> ExitCode {
    unimplemented!()
}
