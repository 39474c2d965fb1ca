//! One document that a command is given.

use super::{failure::Failure, k0sctl, terminal::Terminal};
use kubewright_core::api::problem::FieldError;
use kubewright_providers::{
    distributions::k0s::k0sctl::{Conversion, Key, Source, recognises},
    document::Document,
    yaml,
};
use serde_json::json;
use std::path::PathBuf;

pub struct SpecFile {
    /// What errors call it.
    pub label: String,
    pub bytes: Vec<u8>,
    pub document: Document,
    /// Those that k0sctl's files name.
    pub keys: Vec<KeyFile>,
}

pub struct KeyFile {
    pub key: Key,
    pub found: Option<PathBuf>,
}

impl SpecFile {
    pub fn parse(label: &str, bytes: Vec<u8>) -> Result<Self, Failure> {
        let document = Document::parse(&bytes).map_err(|errors| Failure::invalid(errors).in_file(label))?;
        Ok(Self { label: label.to_owned(), bytes, document, keys: Vec::new() })
    }

    /// From k0sctl's files, whose cluster then takes the `name` that is given.
    pub fn convert(sources: &[Source], name: Option<&str>, terminal: &Terminal) -> Result<Self, Failure> {
        let Conversion { mut manifest, keys, .. } = k0sctl::convert(sources, terminal)?;
        manifest.metadata.name = name.map(str::to_owned).or(manifest.metadata.name);
        let keys = keys.into_iter().map(|key| KeyFile { found: k0sctl::key_file(&key, sources), key }).collect();
        let label = sources.iter().find(|source| recognises(&source.bytes)).map_or("", |source| &source.label);
        // The service's line numbers are then those of what `convert` prints.
        Ok(Self { keys, ..Self::parse(&format!("{label} (converted)"), yaml::write(&json!(manifest)).into_bytes())? })
    }

    /// Nothing else is judged here: the service may know fields that this client does not.
    pub fn cluster_name(&self, given: Option<String>) -> Result<String, Failure> {
        let fault = |message| self.document.locate(vec![FieldError::new("/metadata/name", message)]);
        let errors = match (given, self.document.name()) {
            (Some(given), Some(own)) if given != own => fault("differs from the name on the command line"),
            (Some(given), _) => return Ok(given),
            (None, Some(own)) => return Ok(own.to_owned()),
            (None, None) => self
                .document
                .manifest()
                .err()
                .unwrap_or_else(|| fault("is required, unless the command line names the cluster")),
        };
        Err(Failure::invalid(errors).in_file(&self.label))
    }
}
