//! Running the service: its private Postgres, its secrets, and its backups.

mod backup;
mod keys;
mod starting;

use std::process::Command;

/// Gives what the command said on standard error.
#[track_caller]
fn refused(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(!output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}
