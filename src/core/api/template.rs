//! Templates: the part of a spec that many clusters share.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TemplateReference {
    pub name: String,
    /// By default the newest, or the one that the cluster has already.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 2147483647)]
    pub revision: Option<u32>,
}

/// A template as it is written in a file or sent in a request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TemplateManifest {
    /// Always `kubewright/v1`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub api_version: Option<String>,
    /// Always `ClusterTemplate`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(default)]
    pub metadata: NameMetadata,
    /// Any part of a cluster's spec.
    #[schema(value_type = Object)]
    pub spec: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[derive(Default)]
pub struct NameMetadata {
    /// A DNS label. A request may leave it to the URL.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// One revision of a template.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClusterTemplate {
    pub api_version: String,
    pub kind: String,
    pub metadata: TemplateMetadata,
    /// Lists leave this out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub spec: Option<Value>,
    pub status: TemplateStatus,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplateMetadata {
    pub name: String,
    /// From 1. It rises with each change of meaning, and no revision ever changes.
    pub revision: u32,
    pub created_by: String,
    pub created_at: DateTime<Utc>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplateStatus {
    /// Where it differs from the revision before: JSON Pointers into the spec, with list entries by name.
    pub changes: Vec<String>,
    /// How many clusters have this revision.
    pub clusters: u32,
    /// How many have an earlier one.
    pub clusters_behind: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClusterTemplateList {
    pub items: Vec<ClusterTemplate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

/// What storing a template would come to.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplatePlan {
    pub revision: u32,
    /// False if the newest revision means the same.
    pub is_new: bool,
    pub changes: Vec<String>,
}

/// What a cluster with a template has beside its merged spec. This is a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Inheritance {
    pub written_spec: Value,
    /// `cluster` or `template`, by JSON Pointer into the spec.
    pub sources: BTreeMap<String, String>,
}
