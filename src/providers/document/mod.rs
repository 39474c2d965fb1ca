//! Reads JSON and YAML into validated specs.
//!
//! Text becomes a tree, the schema gives the tree's values their types, and rules check what they mean. Each stage
//! carries on past a bad field, so that one answer lists them all.

pub(crate) mod conform;
mod encoding;
pub(crate) mod faults;
mod limits;
pub mod merge;
mod parse;
mod pasting;
mod rollouts;
pub(crate) mod rules;
mod scalar;
pub(crate) mod schema;
mod templates;
#[cfg(test)]
pub mod tests;
mod tree;

pub use conform::with_suggestion;
pub use encoding::decode;
pub use limits::check_secret_bytes;
pub use parse::parse_stream;
pub use rollouts::minor_in;
pub use rules::{check_name, check_node_name};
pub use templates::WrittenManifest;

pub use schema::json_schema;
pub use tree::{Content, Node};

use super::spec::{API_VERSION, KIND, Manifest, TEMPLATE_KIND};
pub use faults::Faults;
use kubewright_core::api::problem::FieldError;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub const MAX_BYTES: usize = 4 * 1024 * 1024;

/// A parsed JSON or YAML document that remembers where each value stood.
#[derive(Clone)]
pub struct Document {
    root: Node,
    /// Found while parsing, and reported together with whatever else is wrong.
    faults: Faults,
}

impl Document {
    pub fn parse(bytes: &[u8]) -> Result<Self, Vec<FieldError>> {
        check_size(bytes.len())?;
        let text = decode(bytes).map_err(|error| vec![error])?;
        let (root, faults) = parse::parse(&text).map_err(|error| vec![error])?;
        Ok(Self { root, faults })
    }

    /// A document, and the templates after it, which a preview takes as stored.
    pub fn parse_with_templates(bytes: &[u8]) -> Result<(Self, Vec<Self>), Vec<FieldError>> {
        let refusal = match Self::parse(bytes) {
            Ok(only) => return Ok((only, Vec::new())),
            Err(errors) => errors,
        };
        let Some(mut all) =
            decode(bytes).ok().filter(|_| bytes.len() <= MAX_BYTES).and_then(|text| Self::parse_all(&text, 1).ok())
        else {
            return Err(refusal);
        };
        let templates = all.split_off(all.len().min(1));
        let are_templates = templates.iter().all(|it| it.kind() == Some(TEMPLATE_KIND) && it.name().is_some());
        all.pop().filter(|_| are_templates).map(|first| (first, templates)).ok_or(refusal)
    }

    /// Each document of a stream. Together they may be `scale` times as large as one.
    pub fn parse_all(text: &str, scale: usize) -> Result<Vec<Self>, Vec<FieldError>> {
        Ok(parse_stream(text, scale)?.into_iter().map(|root| Self { root, faults: Faults::default() }).collect())
    }

    pub fn of(value: &Value) -> Self {
        Self { root: value.into(), faults: Faults::default() }
    }

    /// The text of the field at these keys, whatever the rest is like.
    pub fn text_at(&self, keys: &[&str]) -> Option<&str> {
        self.root.at(keys)?.scalar().map(|text| &**text)
    }

    pub fn labels(&self) -> BTreeMap<String, String> {
        let entries = self.root.at(&["metadata", "labels"]).and_then(Node::entries).into_iter().flatten();
        entries.filter_map(|(key, entry)| Some((key.to_string(), entry.value.scalar()?.to_string()))).collect()
    }

    pub fn kind(&self) -> Option<&str> {
        self.text_at(&["kind"])
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.root.position.map_or(1, |position| position.line as usize)
    }

    /// About as many bytes as it would have in JSON, which has no aliases.
    pub fn expanded_size(&self) -> usize {
        self.root.expanded_size()
    }

    /// `metadata.name`, if it is valid, whatever the rest is like.
    pub fn name(&self) -> Option<&str> {
        let name = self.root.entries()?.get("metadata")?.value.entries()?.get("name")?.value.scalar()?;
        check_name(name).is_ok().then_some(name)
    }

    /// The document as a manifest, validated and normalised.
    pub fn manifest(&self) -> Result<Manifest, Vec<FieldError>> {
        self.manifest_after(None)
    }

    /// The same in the place of a stored one, which may be past a limit already.
    pub fn manifest_after(&self, stored: Option<&Manifest>) -> Result<Manifest, Vec<FieldError>> {
        read(&self.root, self.faults.clone(), stored)
    }

    /// As much of a manifest as can be read, with what is wrong with it. One with faults is only for finding more.
    /// Absent if it is past a limit, and so can be judged only by `manifest_after`.
    pub fn draft(&self) -> Result<Option<(Manifest, Vec<FieldError>)>, Vec<FieldError>> {
        let (manifest, faults) = typed(&self.root, self.faults.clone())?;
        Ok(limits::check(&manifest, None).is_empty().then(|| checked(manifest, &self.root, faults)))
    }

    /// `base` with the document applied as a merge patch, validated and normalised.
    pub fn patch(&self, base: &Manifest) -> Result<Manifest, Vec<FieldError>> {
        let mut base = base.clone();
        crate::hub::clear_replaced(&mut base.spec, &self.root);
        read_changed(&base, &self.root, self.faults.clone())
    }

    /// `base` with the document as its pool `name`, validated and normalised. Errors inside the pool point into the
    /// document; those that it causes elsewhere point into the manifest.
    pub fn put_pool(&self, base: &Manifest, name: &str) -> Result<Manifest, Vec<FieldError>> {
        let mut faults = self.faults.clone();
        let mut pool = self.root.clone();
        match pool.entries().map(|entries| entries.get("name").filter(|entry| !entry.value.is_empty())) {
            Some(Some(given)) if given.value.scalar().is_some_and(|given| &**given != name) => {
                let error = FieldError::new("/name", "differs from the pool's name in the URL");
                self.locate(vec![error]).into_iter().for_each(|error| faults.push(error));
            }
            Some(None) => {
                pool.content = Node::from(&json!({"name": name})).merged_onto(Some(&pool)).content;
            }
            _ => {}
        }

        // Checked last, the pool takes the blame for whatever it duplicates.
        let others = base.spec.pools.iter().filter(|other| other.name != name);
        let pools: Vec<_> = others.map(|other| Node::from(&json!(other))).chain([pool]).collect();
        let prefix = format!("/spec/pools/{}", pools.len() - 1);
        let pools = Node { position: None, content: Content::List(pools.into()) };
        let mut manifest = read_changed(base, &Node::under("spec", Node::under("pools", pools)), faults)
            .map_err(|errors| errors.into_iter().map(|error| relative_to(&prefix, error)).collect::<Vec<_>>())?;
        if let Some(index) = base.spec.pools.iter().position(|pool| pool.name == name) {
            manifest.spec.pools[index..].rotate_right(1);
        }
        Ok(manifest)
    }

    /// Adds lines and columns to errors that were found later, such as a credential that does not exist.
    pub fn locate(&self, errors: Vec<FieldError>) -> Vec<FieldError> {
        let locate = |error: FieldError| match self.root.find(&error.path) {
            Some(position) if error.line.is_none() => position.mark(error),
            _ => error,
        };
        errors.into_iter().map(locate).collect()
    }
}

/// Checks a manifest that did not come from a document, and would replace `stored`.
pub fn validate(manifest: &Manifest, stored: Option<&Manifest>) -> Vec<FieldError> {
    let excesses = limits::check(manifest, stored);
    if !excesses.is_empty() {
        return excesses;
    }
    let root = Node::from(&json!(manifest));
    let mut faults = Faults::default();
    conform::conform(&root, &schema::MANIFEST, &mut faults);
    rules::check(manifest, &mut faults);
    faults.into_errors(&root)
}

fn read(root: &Node, faults: Faults, stored: Option<&Manifest>) -> Result<Manifest, Vec<FieldError>> {
    let (manifest, mut faults) = typed(root, faults)?;
    let excesses = limits::check(&manifest, stored);
    if !excesses.is_empty() {
        excesses.into_iter().for_each(|error| faults.push(error));
        return Err(faults.into_errors(root));
    }
    let (manifest, errors) = checked(manifest, root, faults);
    if errors.is_empty() { Ok(manifest) } else { Err(errors) }
}

fn typed(root: &Node, mut faults: Faults) -> Result<(Manifest, Faults), Vec<FieldError>> {
    let value = conform::conform(root, &schema::MANIFEST, &mut faults);
    if faults.is_full() {
        return Err(faults.into_errors(root));
    }
    match serde_json::from_value::<Manifest>(value) {
        Ok(mut manifest) => {
            manifest.api_version.get_or_insert_with(|| API_VERSION.into());
            manifest.kind.get_or_insert_with(|| KIND.into());
            manifest.spec.normalise();
            return Ok((manifest, faults));
        }
        // Only a type that is stricter than its own schema leads here.
        Err(error) => faults.push(FieldError::new("", error.to_string())),
    }
    Err(faults.into_errors(root))
}

fn checked(mut manifest: Manifest, root: &Node, mut faults: Faults) -> (Manifest, Vec<FieldError>) {
    rules::check(&manifest, &mut faults);
    if faults.is_empty() {
        // This reorders lists, so it waits until no error can point into them.
        manifest.spec.config = manifest.spec.normal_config();
    }
    (manifest, faults.into_errors(root))
}

fn read_changed(base: &Manifest, patch: &Node, faults: Faults) -> Result<Manifest, Vec<FieldError>> {
    let manifest = read(&patch.merged_onto(Some(&Node::from(&json!(base)))), faults, Some(base))?;
    // Small changes must not add up to a manifest that could never be sent whole.
    check_size(json!(manifest).to_string().len())?;
    Ok(manifest)
}

fn check_size(bytes: usize) -> Result<(), Vec<FieldError>> {
    if bytes > MAX_BYTES {
        return Err(vec![FieldError::new("", format!("the document is larger than {} MiB", MAX_BYTES >> 20))]);
    }
    Ok(())
}

fn relative_to(prefix: &str, error: FieldError) -> FieldError {
    match error.path.strip_prefix(prefix) {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => FieldError { path: rest.to_owned(), ..error },
        _ => error,
    }
}
