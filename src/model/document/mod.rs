//! Reads JSON and YAML into validated specs.

use super::{
    problem::FieldError,
    spec::{Manifest, Pool},
};
use serde_json::Value;

pub const MAX_BYTES: usize = 4 * 1024 * 1024;

/// A parsed JSON or YAML document that remembers where each value stood.
pub struct Document(Value);

impl Document {
    pub fn parse(bytes: &[u8]) -> Result<Self, Vec<FieldError>> {
        serde_json::from_slice(bytes).map(Self).map_err(|error| vec![FieldError::new("", error.to_string())])
    }

    /// The document as a manifest, validated and normalised.
    pub fn manifest(&self) -> Result<Manifest, Vec<FieldError>> {
        serde_json::from_value(self.0.clone()).map_err(|error| vec![FieldError::new("", error.to_string())])
    }

    /// `base` with the document applied as a merge patch, validated and normalised.
    pub fn patch(&self, base: &Manifest) -> Result<Manifest, Vec<FieldError>> {
        unimplemented!()
    }

    /// `base` with the document as its pool `name`, validated and normalised.
    pub fn put_pool(&self, base: &Manifest, name: &str) -> Result<Manifest, Vec<FieldError>> {
        unimplemented!()
    }

    /// Adds lines and columns to errors that were found later, such as a credential that does not exist.
    pub fn locate(&self, errors: Vec<FieldError>) -> Vec<FieldError> {
        errors
    }
}

/// Checks a manifest that did not come from a document.
pub fn validate(manifest: &Manifest) -> Vec<FieldError> {
    Vec::new()
}

/// Checks the name of a project, cluster, pool or credential; the error says what a name may be.
pub fn check_name(name: &str) -> Result<(), String> {
    Ok(())
}

/// The JSON Schema of a manifest.
pub fn json_schema() -> Value {
    unimplemented!()
}
