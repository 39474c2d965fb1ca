//! How a live cluster differs from its spec.

use crate::cloud;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::IntoStaticStr;
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drift {
    pub state: DriftState,
    /// Absent until the cluster has been observed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_at: Option<DateTime<Utc>>,
    pub items: Vec<DriftItem>,
    pub unknown: Vec<UnknownItem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum DriftState {
    InSync,
    Drifted,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct Resource {
    /// Such as `cluster`, `host`, `node`, `etcdMember`, `object`, `release`, `cloud`, `server`, `pool` or `agent`.
    pub kind: String,
    pub name: String,
}

/// What `Resource::kind` spells. That stays text, so that a client can read the kinds of a later release.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, IntoStaticStr)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum ResourceKind {
    Cluster,
    Host,
    Node,
    EtcdMember,
    Object,
    Release,
    Cloud,
    Server,
    Pool,
    #[serde(rename = "rancher")]
    #[strum(serialize = "rancher")]
    Hub,
    Agent,
    #[serde(untagged)]
    #[strum(transparent)]
    InCloud(cloud::Kind),
}

impl ResourceKind {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

impl Resource {
    pub fn known_kind(&self) -> Option<ResourceKind> {
        serde_json::from_value(self.kind.as_str().into()).ok()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DriftItem {
    pub resource: Resource,
    /// A JSON Pointer; empty for the resource as a whole.
    pub path: String,
    pub change: Change,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub desired: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<Value>,
    pub repair: Repair,
    /// For a file: each line that the host lacks, as `-NUMBER: TEXT`, or that only it has, as `+NUMBER: TEXT`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    Changed,
    Missing,
    Unexpected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Repair {
    Automatic,
    Disruptive,
    Manual,
}

/// Something that could not be observed. It is never drift.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct UnknownItem {
    pub resource: Resource,
    pub code: String,
    pub reason: String,
}
