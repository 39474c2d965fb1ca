//! Commands that run beside the database: they wire the service's parts together.

mod admin;
mod admin_token;
pub mod data_dir;
mod database;
mod front;
mod healthcheck;
mod keys;
mod logging;
mod options;
mod postgres;
mod server;
mod settings;

pub use crate::rest::Console;

use kubewright_telemetry::Traces;
use kubewright_transport::helm::sandbox;
use std::{env, ffi::OsString, path::PathBuf, process::ExitCode, time::Duration};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the service
    Serve(Box<options::Serve>),
    /// Back up and restore the service's own data, and rotate its encryption key
    #[command(subcommand)]
    Admin(admin::Command),
    /// Exit with 0 if the service on this machine is ready
    Healthcheck(healthcheck::Options),
    /// The service's own way to run Helm
    #[command(name = sandbox::COMMAND, hide = true)]
    ConfinedHelm { program: PathBuf, port: u16, arguments: Vec<OsString> },
}

/// Starts its own runtime and logging, and reports its own errors.
pub fn run(command: Command, console: Console) -> ExitCode {
    let result = match command {
        Command::Serve(options) => with_runtime(|runtime| {
            let traces = {
                let _for_grpc_exporters = runtime.enter();
                Traces::from_environment()?
            };
            logging::start(options.log_format, options.log_level, traces.as_ref());
            let result = runtime.block_on(server::serve(*options, console));
            traces.into_iter().for_each(Traces::flush);
            result
        }),
        Command::Admin(command) => with_runtime(|runtime| {
            logging::start(logging::Format::Text, tracing::Level::WARN, None);
            runtime.block_on(admin::run(command))
        }),
        Command::Healthcheck(options) => with_runtime(|runtime| runtime.block_on(healthcheck::run(options))),
        // A thread that started under its limit on memory would abort the process.
        Command::ConfinedHelm { program, port, arguments } => sandbox::Confined { program, port, arguments }.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            logging::fatal(&error);
            ExitCode::FAILURE
        }
    }
}

fn with_runtime(work: impl FnOnce(&tokio::runtime::Runtime) -> anyhow::Result<()>) -> anyhow::Result<()> {
    // Unoptimised, a request's frames outgrow the usual 2 MiB. Only pages that are touched take memory.
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    // Large work holds a thread, and needs more for its parts. The memory budgets limit how many there are.
    let runtime = builder.enable_all().thread_stack_size(8 << 20).max_blocking_threads(1 << 20).build()?;
    let result = work(&runtime);
    // A name look-up that hangs must not keep the process alive.
    runtime.shutdown_timeout(Duration::from_secs(1));
    result
}

fn variable(name: &str) -> anyhow::Result<Option<String>> {
    match env::var(name) {
        Err(env::VarError::NotUnicode(_)) => anyhow::bail!("{name} is not valid text"),
        value => Ok(value.ok().filter(|value| !value.is_empty())),
    }
}
