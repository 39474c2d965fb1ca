//! Jobs that do one thing on request, rather than bring about the spec. This is a stored format.

use super::{encryption::Encryption, job::JobKind, record::Stamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Errand {
    Drain {
        node: String,
    },
    Uncordon {
        node: String,
    },
    Reboot {
        node: String,
    },
    /// `host` is `Login::name`, since the node's own name is forgotten half-way.
    Replace {
        node: String,
        host: String,
    },
    /// For a cloud's server. With `if_dead`, nobody has asked for it but the pool.
    ReplaceServer {
        node: String,
        if_dead: bool,
    },
    ApproveHostKey {
        node: String,
        host_key: String,
    },
    RenewCertificates,
    RotateEncryptionKey,
    Backup(BackupReason),
    Restore(Box<RestoreOrder>),
}

impl Errand {
    pub fn kind(&self) -> JobKind {
        match self {
            Self::Drain { .. } => JobKind::Drain,
            Self::Uncordon { .. } => JobKind::Uncordon,
            Self::Reboot { .. } => JobKind::Reboot,
            Self::Replace { .. } | Self::ReplaceServer { .. } => JobKind::Replace,
            Self::ApproveHostKey { .. } => JobKind::ApproveHostKey,
            Self::RenewCertificates => JobKind::RenewCertificates,
            Self::RotateEncryptionKey => JobKind::RotateEncryptionKey,
            Self::Backup(_) => JobKind::Backup,
            Self::Restore(_) => JobKind::Restore,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum BackupReason {
    Manual,
    Scheduled,
    Upgrade,
}

impl BackupReason {
    pub const ALL: [Self; 3] = [Self::Manual, Self::Scheduled, Self::Upgrade];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Manual => "manual",
            Self::Scheduled => "scheduled",
            Self::Upgrade => "upgrade",
        }
    }
}

/// A backup, and what it said of itself when the restore was asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RestoreOrder {
    pub destination: String,
    pub credential: String,
    pub backup: String,
    pub stamp: Stamp,
    pub state_id: Option<String>,
    /// The Nodes that were ours when it was taken.
    pub nodes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encryption: Option<Encryption>,
}
