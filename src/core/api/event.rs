//! What has happened to clusters, jobs, templates and rollouts.

use super::{
    drift::DriftItem,
    job::{JobError, JobKind, JobState},
    rollout::RolloutChange,
    selector::LabelSelector,
    template::TemplateReference,
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use utoipa::ToSchema;
use uuid::Uuid;

pub const CLUSTER_READY: &str = "cluster.ready";
pub const CLUSTER_DEGRADED: &str = "cluster.degraded";
pub const CLUSTER_DELETED: &str = "cluster.deleted";
pub const DRIFT_APPEARED: &str = "drift.appeared";
pub const DRIFT_CLEARED: &str = "drift.cleared";
pub const VERSION_AVAILABLE: &str = "version.available";
pub const CERTIFICATE_EXPIRING: &str = "certificate.expiring";

pub const TEMPLATE_CHANGED: &str = "template.changed";
pub const TEMPLATE_DELETED: &str = "template.deleted";
pub const ROLLOUT_PROGRESSED: &str = "rollout.progressed";

pub const TYPES: [&str; 26] = [
    "job.queued",
    "job.running",
    "job.waiting",
    "job.succeeded",
    "job.failed",
    "job.cancelled",
    "job.superseded",
    CLUSTER_READY,
    CLUSTER_DEGRADED,
    CLUSTER_DELETED,
    DRIFT_APPEARED,
    DRIFT_CLEARED,
    VERSION_AVAILABLE,
    CERTIFICATE_EXPIRING,
    TEMPLATE_CHANGED,
    TEMPLATE_DELETED,
    ROLLOUT_PROGRESSED,
    "rollout.running",
    "rollout.waiting",
    "rollout.paused",
    "rollout.failed",
    "rollout.succeeded",
    "rollout.aborted",
    "rollout.reverting",
    "rollout.reverted",
    "rollout.partlyReverted",
];

/// The `data` of a server-sent event, and the body of a webhook.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    /// A stream resumes after it.
    pub id: String,
    /// Such as `job.succeeded` or `drift.appeared`.
    #[serde(rename = "type")]
    pub kind: String,
    pub timestamp: DateTime<Utc>,
    pub project: String,
    /// Empty for an event of a template, or of a whole rollout.
    pub cluster: String,
    /// The cluster's, at the time.
    pub labels: BTreeMap<String, String>,
    pub data: EventData,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct EventData {
    /// For people.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub job: Option<JobChange>,
    /// With `drift.appeared`: the differences that are new, or as many as fit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drift: Vec<DriftItem>,
    /// With `version.available`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// With `certificate.expiring`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<DateTime<Utc>>,
    /// With `rollout.*`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rollout: Option<RolloutChange>,
    /// With `template.*`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster_template: Option<TemplateReference>,
}

impl EventData {
    pub fn saying(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct JobChange {
    pub id: Uuid,
    pub kind: JobKind,
    pub state: JobState,
    pub requested_by: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting_for: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<JobError>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub superseded_by: Option<Uuid>,
}

/// An empty list lets everything through. This is a stored format, which the SQL function `event_matches` reads.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EventFilter {
    pub types: Vec<String>,
    pub clusters: Vec<String>,
    pub selector: LabelSelector,
}

/// A type, or a family such as `job.*`.
pub fn is_type_pattern(pattern: &str) -> bool {
    let family = pattern.strip_suffix('*').filter(|family| family.ends_with('.'));
    TYPES.iter().any(|known| *known == pattern || family.is_some_and(|family| known.starts_with(family)))
}

pub fn expected_types() -> String {
    format!("expected families such as job.*, or any of {}", TYPES.join(", "))
}
