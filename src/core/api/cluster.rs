//! Clusters as callers read them.

use super::drift::Drift;
use crate::{encryption::EncryptionState, spec::Role};
use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use utoipa::ToSchema;
use uuid::Uuid;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Metadata {
    pub name: String,
    pub uid: Uuid,
    /// Rises with each change to the spec.
    pub generation: i64,
    pub labels: BTreeMap<String, String>,
    pub created_at: DateTime<Utc>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub phase: Phase,
    /// The last generation that a job brought about; 0 before the first.
    pub observed_generation: i64,
    /// The latest job that reconciles, corrects, restores or deletes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub job_id: Option<Uuid>,
    #[serde(flatten)]
    pub health: Health,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    Creating,
    Updating,
    Restoring,
    Ready,
    Degraded,
    Failed,
    Paused,
    Deleting,
}

/// The part of the status that comes from observing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    /// `Ready`, `ApiAvailable`, `EtcdHealthy`, `HostsReachable`, `CertificatesValid`, `ComponentsHealthy`,
    /// `SecretsAvailable`, `PodNetworkAvailable`, `ServicesAvailable`, `DnsAvailable` and `ChartsAvailable`, where they apply.
    pub conditions: Vec<Condition>,
    /// What the API server says that it runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The URL of the API.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<String>,
    pub pools: Vec<PoolStatus>,
    /// The last answer of the channel that the cluster follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<ChannelStatus>,
    /// When the first of the controllers' certificates expires.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certificates_expire_at: Option<DateTime<Utc>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_backup_at: Option<DateTime<Utc>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub defaults: Option<DefaultsStatus>,
    /// Of Secrets at rest. Absent for a cluster without hosts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encryption: Option<EncryptionState>,
    /// The last day on which Kubernetes supports its minor. Absent for a cluster without hosts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_of_life: Option<NaiveDate>,
    /// What its owner should know of its release. None of it stops a job.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// The cluster's revision of the defaults, and the latest. Set `spec.defaults` to take that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DefaultsStatus {
    pub revision: u32,
    pub latest: u32,
    /// What the latest would give this cluster instead. What its spec sets itself is never among them.
    pub changes: Vec<DefaultsChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DefaultsChange {
    /// A JSON Pointer into the spec, with pools by name.
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub current: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latest: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChannelStatus {
    pub version: String,
    pub resolved_at: DateTime<Utc>,
    pub state: ChannelState,
    /// Why it is refused, or which later release is held back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// `pending` waits for a healthy cluster, the window and its turn in the fleet. `refused` is never applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum ChannelState {
    Current,
    Pending,
    Refused,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    #[serde(rename = "type")]
    pub kind: String,
    pub status: ConditionStatus,
    pub reason: String,
    pub message: String,
    pub observed_generation: i64,
    pub last_transition_time: DateTime<Utc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum ConditionStatus {
    True,
    False,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PoolStatus {
    pub name: String,
    pub desired: usize,
    pub ready: usize,
    /// That of its nodes' image, where a managed service says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub release_version: Option<String>,
}

/// One machine of a cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    /// The Node's name, once it has been chosen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub pool: String,
    pub role: Role,
    /// Where SSH connects.
    pub address: String,
    /// Where other nodes connect.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node_address: Option<String>,
    /// The fingerprint of the SSH host key that is enforced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host_key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub health: NodeHealth,
}

/// `pending` has not joined yet. `leaving` is no longer in the spec, and has not been reset yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum NodeHealth {
    Ready,
    NotReady,
    Pending,
    Leaving,
    Unknown,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeList {
    pub items: Vec<Node>,
}

/// What one observation says about one generation of the spec.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub drift: Drift,
    pub health: Health,
    pub nodes: Vec<Node>,
}

impl Health {
    pub fn condition(&self, kind: &str) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.kind == kind)
    }

    /// The condition that keeps a rollout from counting the cluster as healthy, or else since when it has been.
    pub fn healthy_since(&self) -> Result<DateTime<Utc>, Option<&Condition>> {
        let judged =
            [Some(self.condition("Ready").ok_or(None)?), self.condition("ChartsAvailable")].into_iter().flatten();
        match judged.clone().find(|it| it.status != ConditionStatus::True) {
            None => judged.map(|it| it.last_transition_time).max().ok_or(None),
            failing => Err(failing),
        }
    }

    pub fn is_ready(&self) -> bool {
        self.condition("Ready").is_some_and(|condition| condition.status == ConditionStatus::True)
    }
}
