//! Commands that run beside the database: they wire the service's parts together.

mod admin;
pub mod data_dir;
mod database;
mod logging;
mod options;
mod postgres;
mod secrets;
mod server;

use std::{process::ExitCode, time::Duration};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the service
    Serve(Box<options::Serve>),
    /// Back up and restore the service's own data
    #[command(subcommand)]
    Admin(admin::Command),
}

/// Starts its own runtime and logging, and reports its own errors.
pub fn run(command: Command) -> ExitCode {
    let result = tokio::runtime::Runtime::new().map_err(anyhow::Error::from).and_then(|runtime| {
        let result = match command {
            Command::Serve(options) => {
                logging::start(options.log_format, options.log_level);
                runtime.block_on(server::serve(*options))
            }
            Command::Admin(command) => {
                logging::start(logging::Format::Text, tracing::Level::WARN);
                runtime.block_on(admin::run(command))
            }
        };
        // A name look-up that hangs must not keep the process alive.
        runtime.shutdown_timeout(Duration::from_secs(1));
        result
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            logging::fatal(&error);
            ExitCode::FAILURE
        }
    }
}
