//! The API's resources that hold a spec. The core has the others.

use chrono::{DateTime, Utc};
use kubewright_core::api::{
    cluster::{Metadata, Status},
    drift::Drift,
    job::Job,
};
use kubewright_providers::spec::{Manifest, Spec, Ssh};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cluster {
    pub api_version: String,
    pub kind: String,
    pub metadata: Metadata,
    pub spec: Spec,
    pub status: Status,
    pub drift: Drift,
    /// With a template: the spec as it was written. `spec` is then the merged one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub written_spec: Option<serde_json::Value>,
    /// With a template: `cluster` or `template` for each part of `spec`, by JSON Pointer, with list entries by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sources: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClusterList {
    pub items: Vec<Cluster>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DiscoveryRequest {
    /// Where SSH reaches one controller.
    pub address: String,
    pub ssh: Ssh,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Discovery {
    pub manifest: Manifest,
    /// What to check or complete before adopting it.
    pub notes: Vec<String>,
}

/// One generation of a cluster's spec.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    pub generation: i64,
    pub changed_by: String,
    pub changed_at: DateTime<Utc>,
    /// Lists leave this out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec: Option<Spec>,
    /// Where it differs from the generation before: JSON Pointers into the spec, with pools by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<String>,
    /// The latest job that was to bring it about, without its steps, for as long as that is kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub job: Option<Job>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RevisionList {
    /// Newest first.
    pub items: Vec<Revision>,
}
