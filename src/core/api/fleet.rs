//! Answers to questions about many clusters, from what is stored.

use super::{cluster::Phase, drift::DriftState};
use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fleet {
    /// By project and name; with `attentionFirst`, by `attention` before that.
    pub items: Vec<FleetCluster>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FleetCluster {
    pub project: String,
    pub name: String,
    pub labels: BTreeMap<String, String>,
    pub phase: Phase,
    pub drift: DriftState,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed_at: Option<DateTime<Utc>>,
    /// The last that its API server has been seen to run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_of_life: Option<NaiveDate>,
    /// The last that has been seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certificates_expire_at: Option<DateTime<Utc>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_backup_at: Option<DateTime<Utc>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster_template: Option<TemplateUse>,
    /// The most pressing reason to look at it, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attention: Option<Attention>,
}

/// The most pressing comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Attention {
    Failed,
    Degraded,
    /// Within 30 days, or already.
    CertificatesExpiring,
    Drifted,
    /// Within 90 days, or already.
    EndOfLife,
    /// It has backups, but none from the last two days.
    BackupOld,
    BehindTemplate,
}

impl Attention {
    pub const ALL: [Self; 7] = [
        Self::Failed,
        Self::Degraded,
        Self::CertificatesExpiring,
        Self::Drifted,
        Self::EndOfLife,
        Self::BackupOld,
        Self::BehindTemplate,
    ];

    /// Its place in `ALL`. A cluster that needs none comes after those.
    pub fn rank(of: Option<Self>) -> u8 {
        of.map_or(Self::ALL.len() as u8, |it| it as u8)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TemplateUse {
    pub name: String,
    pub revision: u32,
    /// The template's newest revision.
    pub latest: u32,
}
