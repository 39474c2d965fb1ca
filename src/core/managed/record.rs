//! What a cluster has ordered from its service. This is a stored format.

use crate::spec::Template;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ManagedRecord {
    /// How often a service that does not refuse a repeated order has been given one. After a second time, there may be a twin.
    pub orders: u32,
    /// Set once it has been seen.
    pub id: Option<String>,
    /// Set once it has been seen ready, after which it is never created again.
    pub minor: Option<u32>,
    pub attempt: Option<Attempt>,
    /// We have switched the service's own updates off.
    pub is_pinned: bool,
    /// We have asked for its deletion, which explains its absence.
    pub is_deleted: bool,
    /// Oldest first.
    pub pools: Vec<PoolRecord>,
}

/// A call that must not be repeated blindly, noted before it is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    /// The minor of an upgrade. Absent for the cluster's creation.
    pub minor: Option<u32>,
    pub job: Uuid,
    pub at: DateTime<Utc>,
    /// The service has been seen at work on it.
    pub has_begun: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PoolRecord {
    /// The service's name for it: the spec's, or that with a number.
    pub name: String,
    pub pool: String,
    /// The template entries that we may have set, in the pool or on its Nodes.
    pub owned: Template,
    /// It has once had all its nodes Ready.
    pub has_served: bool,
    /// The job that is waiting for that, and since when.
    pub awaited: Option<(Uuid, DateTime<Utc>)>,
    /// The job that found it failed, and said so. Any later one replaces it.
    pub failed_in: Option<Uuid>,
    /// Since when it has been neither wanted nor seen, although its order may still take effect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub withdrawn_at: Option<DateTime<Utc>>,
}

impl ManagedRecord {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
