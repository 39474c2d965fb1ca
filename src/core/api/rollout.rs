//! Rollouts: one change, taken to many clusters in stages.

use super::{
    plan::Blocker,
    template::{NameMetadata, TemplateReference},
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use strum::IntoStaticStr;
use utoipa::ToSchema;
use uuid::Uuid;

/// A rollout as it is written in a file or sent in a request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RolloutManifest {
    /// Always `kubewright/v1`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub api_version: Option<String>,
    /// Always `Rollout`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(default)]
    pub metadata: NameMetadata,
    pub spec: RolloutSpec,
}

/// It has exactly one of `clusterTemplate`, `patch` and `operation`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RolloutSpec {
    /// The revision that the template's clusters are to get; by default the newest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster_template: Option<TemplateReference>,
    /// A merge patch of each cluster's spec.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub patch: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub operation: Option<RolloutOperation>,
    /// A version of each minor that a cluster has to pass through on its way to the new one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<String>,
    /// Accept changes that remove or replace machines, or delete data.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_removal: bool,
    /// A cluster belongs to the first that selects it.
    pub stages: Vec<RolloutStage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum RolloutOperation {
    Reboot,
    RenewCertificates,
    RotateEncryptionKey,
    TakeDefaults,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RolloutStage {
    pub name: String,
    /// `key=value` and `key` terms, joined by commas. Without it, all the clusters that are left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    /// How long its clusters must have been healthy before the stage ends, such as `1h`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub soak: Option<String>,
    /// It does not begin until someone approves it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub approval: bool,
    /// How many clusters change at once; 1 by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 1000)]
    pub max_concurrent: Option<u32>,
    /// Once more of its clusters than this have failed, nothing more starts; 0 by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000000)]
    pub max_failures: Option<u32>,
    /// How long a changed cluster may be unhealthy before it has failed; `5m` by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ready_timeout: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rollout {
    pub api_version: String,
    pub kind: String,
    pub metadata: RolloutMetadata,
    pub spec: RolloutSpec,
    pub status: RolloutStatus,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RolloutMetadata {
    pub name: String,
    pub uid: Uuid,
    pub created_by: String,
    pub created_at: DateTime<Utc>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RolloutStatus {
    pub state: RolloutState,
    /// What it is doing, or why it has stopped.
    pub message: String,
    /// The stage that it has come to.
    pub stage: String,
    pub stages: Vec<StageStatus>,
}

/// `waiting` is for an approval. `failed` can be resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum RolloutState {
    Running,
    Waiting,
    Paused,
    Failed,
    Succeeded,
    Aborted,
    Reverting,
    Reverted,
    PartlyReverted,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StageStatus {
    pub name: String,
    /// How many of its clusters are in each state.
    pub clusters: BTreeMap<String, u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approved_by: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RolloutList {
    pub items: Vec<Rollout>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RolloutCluster {
    pub name: String,
    pub stage: String,
    pub state: RolloutClusterState,
    /// What it waits for, or why it ended as it did.
    pub message: String,
    /// The last job that the rollout started on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub job_id: Option<Uuid>,
}

/// `updated` has the change, and waits for its stage to end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum RolloutClusterState {
    #[default]
    Pending,
    Updating,
    Updated,
    Succeeded,
    Failed,
    Skipped,
    Reverting,
    Reverted,
    NotReverted,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RolloutClusterList {
    pub items: Vec<RolloutCluster>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Approval {
    pub stage: String,
}

/// From each cluster's stored observation.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RolloutPlan {
    pub clusters: Vec<ClusterPreview>,
    /// The stages that select no cluster. A rollout that has one is refused.
    pub empty_stages: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[derive(Default)]
pub struct ClusterPreview {
    pub name: String,
    pub stage: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_at: Option<DateTime<Utc>>,
    /// Where its merged spec would change: JSON Pointers, with pools and charts by name.
    pub changes: Vec<String>,
    /// The changes that do not reach it: it has values of its own, or a patch's null leaves its template's.
    pub overridden: Vec<String>,
    /// The versions that it would pass through. Its steps are those of the first.
    pub via: Vec<String>,
    /// How many steps its plan has.
    pub steps: u32,
    /// The first 20 of those that are disruptive, and of those that are destructive.
    pub disruptive: Vec<String>,
    pub destructive: Vec<String>,
    pub blockers: Vec<Blocker>,
}

/// In an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RolloutChange {
    pub name: String,
    pub stage: String,
    /// The rollout's or, with `rollout.progressed`, the cluster's.
    pub state: String,
}

impl RolloutState {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether it starts nothing more, unless it is reverted.
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Succeeded | Self::Aborted | Self::Reverted | Self::PartlyReverted)
    }
}

impl RolloutClusterState {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}
