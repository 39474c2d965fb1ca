//! The parts of replies that the client reads. Enums are text here, as a newer service may send new values.

use chrono::{DateTime, Utc};
use kubewright_core::api::{
    cluster::{DefaultsStatus, PoolStatus},
    drift::{Resource, UnknownItem},
    job::JobError,
    plan::Step,
    rollout::{RolloutMetadata, StageStatus},
};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use uuid::Uuid;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    pub items: Vec<T>,
    pub next_cursor: Option<String>,
}

#[derive(Deserialize)]
pub struct Cluster {
    pub metadata: Metadata,
    pub spec: Spec,
    pub status: Status,
    pub drift: Drift,
    #[serde(default)]
    pub sources: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Metadata {
    pub name: String,
    pub generation: i64,
    pub created_at: DateTime<Utc>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Spec {
    pub cluster_template: Option<Value>,
    pub distribution: String,
    #[serde(default)]
    pub paused: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub phase: String,
    pub observed_generation: i64,
    pub job_id: Option<Uuid>,
    pub version: Option<String>,
    pub endpoint: Option<String>,
    pub conditions: Vec<Condition>,
    pub pools: Vec<PoolStatus>,
    pub channel: Option<Channel>,
    pub certificates_expire_at: Option<DateTime<Utc>>,
    pub last_backup_at: Option<DateTime<Utc>>,
    pub defaults: Option<DefaultsStatus>,
    pub encryption: Option<String>,
    pub end_of_life: Option<String>,
    #[serde(default)]
    pub warnings: Vec<String>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub version: String,
    pub state: String,
    pub message: Option<String>,
}

#[derive(Deserialize)]
pub struct Condition {
    #[serde(rename = "type")]
    pub kind: String,
    pub status: String,
    pub reason: String,
    pub message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Drift {
    pub state: String,
    pub observed_at: Option<DateTime<Utc>>,
    pub items: Vec<DriftItem>,
    pub unknown: Vec<UnknownItem>,
}

#[derive(Deserialize)]
pub struct DriftItem {
    pub resource: Resource,
    pub path: String,
    pub change: String,
    pub desired: Option<Value>,
    pub actual: Option<Value>,
    pub repair: String,
    #[serde(default)]
    pub lines: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub name: Option<String>,
    pub pool: String,
    pub role: String,
    pub address: Option<String>,
    pub node_address: Option<String>,
    pub version: Option<String>,
    pub health: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Job {
    pub id: Uuid,
    pub cluster: String,
    pub kind: String,
    pub state: String,
    pub requested_by: String,
    pub created_at: DateTime<Utc>,
    pub started_at: Option<DateTime<Utc>>,
    pub finished_at: Option<DateTime<Utc>>,
    #[serde(default)]
    pub steps: Vec<JobStep>,
    pub waiting_for: Option<String>,
    pub error: Option<JobError>,
    #[serde(default)]
    pub remaining: Vec<String>,
    pub superseded_by: Option<Uuid>,
}

impl Job {
    pub fn has_ended(&self) -> bool {
        self.finished_at.is_some() || matches!(self.state.as_str(), "succeeded" | "failed" | "cancelled" | "superseded")
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct JobStep {
    #[serde(flatten)]
    pub step: Step,
    pub state: String,
    pub started_at: Option<DateTime<Utc>>,
    pub duration_ms: Option<i64>,
    #[serde(default)]
    pub output: String,
    pub error: Option<String>,
}

impl JobStep {
    pub fn host(&self) -> &str {
        self.step.host.as_deref().unwrap_or(WHOLE_CLUSTER)
    }
}

#[derive(Deserialize)]
pub struct Rollout {
    pub metadata: RolloutMetadata,
    pub status: RolloutStatus,
}

#[derive(Deserialize)]
pub struct RolloutStatus {
    pub state: String,
    pub message: String,
    pub stage: String,
    pub stages: Vec<StageStatus>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RolloutCluster {
    pub name: String,
    pub stage: String,
    pub state: String,
    pub message: String,
    pub job_id: Option<Uuid>,
}

/// Stands in the place of a host for a step that has none.
pub const WHOLE_CLUSTER: &str = "cluster";
