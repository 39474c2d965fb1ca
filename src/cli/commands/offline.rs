//! Commands that need no service.

use crate::cli::{
    Exit,
    arguments::{Arguments, OfflineCommand},
    failure::Failure,
    k0sctl,
    terminal::{Line, Terminal},
};
use clap::CommandFactory;
use kubewright_providers::{document::json_schema, yaml};
use serde_json::json;
use std::path::PathBuf;

pub fn run(command: OfflineCommand, terminal: &Terminal) -> Result<Exit, Failure> {
    match command {
        OfflineCommand::Validate { file } => super::validate::validate(&file, terminal)?,
        OfflineCommand::Convert { file } => convert(&file, terminal)?,
        OfflineCommand::Unpack { backup, directory, key_file } => {
            super::unpack::unpack(&backup, &directory, key_file.as_deref())?;
            let note = format!("{} holds snapshot.db, and cluster.json with the keys.", directory.display());
            terminal.result(&json!({"directory": directory.display().to_string()}), [Line::plain(note)]);
        }
        OfflineCommand::Mirror(mirror) => super::mirror::fill(mirror, terminal)?,
        OfflineCommand::Schema => terminal.json(&json_schema()),
        OfflineCommand::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "kubewright", &mut script);
            let script = String::from_utf8_lossy(&script);
            terminal.document(&json!({"script": script}), &script);
        }
    }
    Ok(Exit::Success)
}

fn convert(files: &[PathBuf], terminal: &Terminal) -> Result<(), Failure> {
    let conversion = k0sctl::convert(&k0sctl::sources(files)?, terminal)?;
    let manifest = json!(conversion.manifest);
    terminal.document(&manifest, &yaml::write(&manifest));
    terminal.warn([Line::plain("Before you apply this spec, store the keys that the service does not have yet:")]);
    terminal.warn(conversion.keys.iter().map(|key| Line::plain(format!("  {}", k0sctl::storing_command(key)))));
    Ok(())
}
