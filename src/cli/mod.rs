//! The command line: an ordinary client of the HTTP API.

mod arguments;
mod client;
mod commands;
mod connection;
mod documents;
mod failure;
mod follow;
mod input;
mod k0sctl;
mod reply;
mod spec_file;
mod terminal;
mod view;

use arguments::{Arguments, Command};
use clap::Parser;
use kubewright_server::serve;
use std::process::ExitCode;
use terminal::Terminal;

#[derive(Clone, Copy)]
enum Exit {
    Success = 0,
    Error = 1,
    /// A cluster has drifted, or a plan has something to do.
    Differs = 2,
    Unknown = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

pub fn main() -> ExitCode {
    let Arguments { options, command } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => {
            let _ = error.print();
            // Left to itself, clap exits with 2, which scripts would take for drift.
            return if error.use_stderr() { Exit::Error } else { Exit::Success }.into();
        }
    };
    let terminal = Terminal::new(options.format);
    let outcome = match command {
        Command::Service(command) => {
            let console = serve::Console { page: kubewright_console::PAGE, assets: kubewright_console::ASSETS };
            return serve::run(command, console);
        }
        Command::Client(command) => commands::run(command, &options, &terminal),
        Command::Offline(command) => commands::offline::run(command, &terminal),
    };
    let exit = outcome.and_then(|exit| terminal.finish().map(|()| exit)).unwrap_or_else(|failure| {
        failure.report(&terminal);
        Exit::Error
    });
    exit.into()
}
