//! The command line: an ordinary client of the HTTP API.

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: crate::serve::Command,
}

pub fn main() -> ExitCode {
    crate::serve::run(Arguments::parse().command)
}
