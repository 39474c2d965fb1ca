//! Checks documents without the service.

use crate::cli::{
    documents::{Documents, Given},
    failure::Failure,
    spec_file::SpecFile,
    terminal::{Line, Terminal, Tone},
    view::count,
};
use kubewright_core::api::problem::FieldError;
use serde_json::{Value, json};
use std::path::PathBuf;

/// What `-o json` shows of a document, and what text does.
type Checked = Result<(Value, Line), Vec<FieldError>>;

pub fn validate(paths: &[PathBuf], terminal: &Terminal) -> Result<(), Failure> {
    let in_file =
        |file: &SpecFile, checked: Checked| checked.map_err(|errors| Failure::invalid(errors).in_file(&file.label));
    let documents = match Given::read(paths, None, terminal)? {
        Given::Cluster(file) => {
            let (manifest, line) = in_file(&file, cluster(&file.label, &file, &Documents::default()))?;
            terminal.result(&manifest, [line]);
            return Ok(());
        }
        Given::Several(documents) => documents,
    };
    let valid = |kind: &str, name: &str, spec: Value| {
        (
            json!({"kind": kind, "metadata": {"name": name}, "spec": spec}),
            Line(Tone::Good, format!("{kind} {name} is valid.")),
        )
    };
    let templates = documents
        .templates
        .iter()
        .map(|(name, file)| (file, file.document.template(None).map(|it| valid("ClusterTemplate", name, it))));
    let clusters =
        documents.clusters.iter().map(|(name, file)| (file, cluster(&format!("Cluster {name}"), file, &documents)));
    let rollouts = documents
        .rollouts
        .iter()
        .map(|(name, file)| (file, file.document.rollout(None).map(|it| valid("Rollout", name, json!(it)))));
    let checked =
        Failure::gather(templates.chain(clusters).chain(rollouts).map(|(file, checked)| in_file(file, checked)))?;
    let (items, lines): (Vec<_>, Vec<_>) = checked.into_iter().unzip();
    terminal.result(&json!({"items": items}), lines);
    Ok(())
}

fn cluster(label: &str, file: &SpecFile, documents: &Documents) -> Checked {
    let manifest = if file.document.names_template() && !file.document.is_merged() {
        let written = file.document.written()?;
        // Only the service knows which revision the file's template is.
        let template = documents.template_of(file).filter(|_| written.template.revision.is_none());
        let Some(template) = template.and_then(|it| it.document.template(None).ok()) else {
            let note =
                format!("{label} has the right fields and types. Its values take its template to check: use `plan`.");
            return Ok((written.as_json().clone(), Line(Tone::Warning, note)));
        };
        let mut manifest = written.merged(1, &template, None).map_err(|errors| file.document.locate(errors))?.0;
        manifest.spec.cluster_template = Some(written.template);
        manifest
    } else {
        file.document.manifest()?
    };
    let controllers = manifest.spec.controllers();
    let workers = count(manifest.spec.size() - controllers, "worker");
    Ok((
        json!(manifest),
        Line(Tone::Good, format!("{label} is valid: {} and {workers}.", count(controllers, "controller"))),
    ))
}
