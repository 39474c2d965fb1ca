//! Reads the files that the command line names.

use super::{failure::Failure, k0sctl, terminal::Terminal};
use crate::{
    formats::{
        k0sctl::{Conversion, Key, MAX_BYTES as LARGEST_FILE, Source, recognises},
        yaml,
    },
    model::{
        document::{self, Document, MAX_BYTES},
        problem::FieldError,
    },
};
use serde_json::json;
use std::{
    env,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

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
    /// One spec, or k0sctl's files, whose cluster then takes the `name` that is given.
    pub fn read(paths: &[PathBuf], name: Option<&str>, terminal: &Terminal) -> Result<Self, Failure> {
        let sources = k0sctl::sources(paths)?;
        let (label, bytes, keys) = match (sources.iter().find(|source| recognises(&source.bytes)), sources.as_slice()) {
            (Some(cluster), _) => {
                let Conversion { mut manifest, keys, .. } = k0sctl::convert(&sources, terminal)?;
                manifest.metadata.name = name.map(str::to_owned).or(manifest.metadata.name);
                let keys = keys.into_iter().map(|key| KeyFile { found: k0sctl::key_file(&key, &sources), key });
                // The service's line numbers are then those of what `convert` prints.
                (format!("{} (converted)", cluster.label), yaml::write(&json!(manifest)).into_bytes(), keys.collect())
            }
            (None, [only]) => (only.label.clone(), only.bytes.clone(), Vec::new()),
            (None, _) => return Err(Failure::new("usage", "a spec is one file; only k0sctl's files can be several")),
        };
        let document = Document::parse(&bytes).map_err(|errors| Failure::invalid(errors).in_file(&label))?;
        Ok(Self { label, bytes, document, keys })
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

pub fn source(path: &Path) -> Result<Source, Failure> {
    let label = if is_standard_input(path) { "<stdin>".into() } else { path.display().to_string() };
    let bytes = read(path).map_err(|error| Failure::new("unreadable", format!("cannot read {label}: {error}")))?;
    Ok(Source { label, directory: path.parent().unwrap_or(path).to_owned(), bytes })
}

/// The text of the file that `flag` named, or else of `variable`, without its final line break.
pub fn secret(flag: &str, file: Option<&Path>, variable: &str) -> Result<Option<String>, Failure> {
    // The path is not repeated: it may be the secret itself, given by mistake.
    let source = if file.is_some() { format!("the file given to {flag}") } else { variable.to_owned() };
    let unreadable = |cause: String| Failure::new("unreadable", format!("cannot read {source}: {cause}"));
    let bytes = match (file, env::var_os(variable)) {
        (Some(path), _) => read(path).map_err(|error| unreadable(error.to_string()))?,
        (None, Some(value)) if !value.is_empty() => value.into_encoded_bytes(),
        (None, _) => return Ok(None),
    };
    if bytes.len() > MAX_BYTES {
        return Err(unreadable("it is too large".into()));
    }
    let text = document::decode(&bytes).map_err(|_| unreadable("it is not UTF-8 text".into()))?;
    match text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(&text) {
        "" => Err(unreadable("it is empty".into())),
        secret => Ok(Some(secret.to_owned())),
    }
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Stops one byte past the highest limit, so that an endless file is refused too.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if is_standard_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
