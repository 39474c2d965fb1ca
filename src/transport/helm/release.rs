//! Releases as Helm stores them: a Secret for each revision.

use crate::kubernetes::{Api, ApiError};
use anyhow::Context;
use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{
    Compression,
    read::{GzDecoder, GzEncoder},
};
use kubewright_core::{
    charts::DEPLOYED,
    spec::{ReleaseId, may_hold_data},
};
use serde_json::Value;
use std::io::Read;

/// On the releases that we have installed or adopted. Helm carries it from one revision to the next.
pub const MARK: &str = "kubewright.io/managed";
/// On a revision whose values took a secret.
pub const SECRET_MARK: &str = "kubewright.io/holds-secret";
const LARGEST: u64 = 16 << 20;

pub struct StoredRelease {
    path: String,
    secret: Value,
    /// Helm's own document.
    pub document: Value,
    /// Some revision has been deployed, so a failure can be rolled back.
    pub was_deployed: bool,
}

impl StoredRelease {
    /// The latest revision. One that was uninstalled with its history kept counts as absent.
    pub async fn read(api: &Api, id: &ReleaseId) -> anyhow::Result<Option<Self>> {
        let secrets = format!("/api/v1/namespaces/{}/secrets", id.namespace);
        let query = format!("labelSelector=owner%3Dhelm,name%3D{}&", id.name);
        let revisions: Vec<Value> = api.metadata_lists().list(&secrets, &query).await?;
        let number = |it: &&Value| label(it, "version").parse::<u64>().ok();
        let latest = revisions.iter().max_by_key(number).filter(|it| label(it, "status") != "uninstalled");
        let Some(name) = latest.and_then(|it| it["metadata"]["name"].as_str()) else { return Ok(None) };
        let (path, was_deployed) = (
            format!("{secrets}/{name}"),
            revisions.iter().any(|it| [DEPLOYED, "superseded"].contains(&label(it, "status"))),
        );
        let secret: Value = api.get(&path).await?;
        let document = decode(&secret).with_context(|| format!("its Secret {name} cannot be read"))?;
        Ok(Some(Self { path, secret, document, was_deployed }))
    }

    pub fn status(&self) -> &str {
        self.document["info"]["status"].as_str().unwrap_or("unknown")
    }

    /// By the API server's clock, in a form that sorts.
    pub fn created_at(&self) -> Option<&str> {
        self.secret["metadata"]["creationTimestamp"].as_str()
    }

    pub fn has(&self, mark: &str) -> bool {
        label(&self.secret, mark) == "true"
    }

    pub fn objects(&self) -> anyhow::Result<Vec<Value>> {
        objects(&self.document)
    }

    /// Helm refuses to touch a release that a run of its own has left pending, and has no command that frees it.
    pub async fn mark_failed(&mut self, api: &Api) -> Result<(), ApiError> {
        self.document["info"]["description"] = format!("Interrupted while {}", self.status()).into();
        self.document["info"]["status"] = "failed".into();
        let mut packed = Vec::new();
        let packing =
            GzEncoder::new(self.document.to_string().as_bytes(), Compression::best()).read_to_end(&mut packed);
        packing.expect("memory can be read and written");
        self.secret["data"]["release"] = STANDARD.encode(STANDARD.encode(packed)).into();
        self.secret["metadata"]["labels"]["status"] = "failed".into();
        api.replace(&self.path, &self.secret).await.map(drop)
    }
}

fn label<'a>(secret: &'a Value, key: &str) -> &'a str {
    secret["metadata"]["labels"][key].as_str().unwrap_or_default()
}

fn decode(secret: &Value) -> Option<Value> {
    let packed = STANDARD.decode(STANDARD.decode(secret["data"]["release"].as_str()?).ok()?).ok()?;
    let mut text = Vec::new();
    GzDecoder::new(&packed[..]).take(LARGEST).read_to_end(&mut text).ok()?;
    serde_json::from_slice(&text).ok().filter(|it: &Value| it["info"].is_object())
}

/// Those of a release's document, without hooks. The parser's own errors are left out, since they quote the text.
pub fn objects(document: &Value) -> anyhow::Result<Vec<Value>> {
    // As Kubernetes reads YAML: the last of two keys wins, and 0644 is octal.
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_documents: 5_000, max_nodes: 500_000, max_depth: 100 }, duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins, legacy_octal_numbers: true
    };
    let text = document["manifest"].as_str().unwrap_or_default();
    let all: Vec<Value> =
        serde_saphyr::from_multiple_with_options(text, options).ok().context("its manifest is no YAML")?;
    let unwrapped = all.into_iter().flat_map(|mut object| match object["kind"].as_str() {
        None => Vec::new(),
        Some(kind) if kind.ends_with("List") && object["items"].is_array() => {
            serde_json::from_value(object["items"].take()).unwrap_or_default()
        }
        Some(_) => vec![object],
    });
    Ok(unwrapped.filter(|object| object["metadata"]["name"].is_string()).collect())
}

/// Whether Helm would delete the object, and with it what installing it again would not bring back.
pub fn destroys_data(object: &Value) -> bool {
    may_hold_data(object) && object["metadata"]["annotations"]["helm.sh/resource-policy"] != "keep"
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_manifest_is_read_as_kubernetes_reads_it() {
        let manifest = "---\n# Source: empty.yaml\n---\nkind: Pod\nmetadata: {name: a}\nmode: 0644\nport: 1\nport: 2\n\
            quoted: \"yes\"\nplain: yes\n---\nkind: List\nitems: [{kind: Pod, metadata: {name: b}}]\n";
        let expected = json!([
            {"kind": "Pod", "metadata": {"name": "a"}, "mode": 420, "port": 2, "quoted": "yes", "plain": true},
            {"kind": "Pod", "metadata": {"name": "b"}},
        ]);
        assert_eq!(json!(objects(&json!({"manifest": manifest})).unwrap()), expected);
    }
}
