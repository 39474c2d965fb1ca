//! Commands that need no service.

use crate::{
    cli::{
        Exit,
        arguments::{Arguments, OfflineCommand},
        failure::Failure,
        input::SpecFile,
        terminal::{Line, Terminal, Tone},
        view::count,
    },
    model::document::json_schema,
};
use clap::CommandFactory;
use serde_json::json;

pub fn run(command: OfflineCommand, terminal: &Terminal) -> Result<Exit, Failure> {
    match command {
        OfflineCommand::Validate { file } => validate(&SpecFile::read(&file)?, terminal)?,
        OfflineCommand::Unpack { backup, directory, key_file } => {
            super::unpack::unpack(&backup, &directory, key_file.as_deref())?;
            let note = format!("{} holds snapshot.db, and cluster.json with the keys.", directory.display());
            terminal.result(&json!({"directory": directory.display().to_string()}), [Line::plain(note)]);
        }
        OfflineCommand::Schema => terminal.json(&json_schema()),
        OfflineCommand::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "kubewright", &mut script);
            let script = String::from_utf8_lossy(&script);
            terminal.result(&json!({"script": script}), Line::block(Tone::Plain, 0, &script));
        }
    }
    Ok(Exit::Success)
}

fn validate(file: &SpecFile, terminal: &Terminal) -> Result<(), Failure> {
    let manifest = file.document.manifest().map_err(|errors| Failure::invalid(errors).in_file(&file.label))?;
    let spec = &manifest.spec;
    let controllers = spec.hosts().filter(|(pool, _)| pool.role.is_controller()).count();
    let workers = count(spec.hosts().count() - controllers, "worker");
    let summary = format!("{} is valid: {} and {workers}.", file.label, count(controllers, "controller"));
    terminal.result(&json!(manifest), [Line(Tone::Good, summary)]);
    Ok(())
}
