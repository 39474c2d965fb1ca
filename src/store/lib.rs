//! All SQL, and the encryption of secrets.
//!
//! Queries are methods of [`Session`], so that a caller can put several in one transaction.

mod audit;
pub mod backup;
mod batches;
mod census;
mod clusters;
mod columns;
mod credentials;
mod deliveries;
mod events;
mod fleet;
mod idempotency;
mod jobs;
mod keyring;
mod keys;
mod kubeconfigs;
mod leases;
mod observations;
mod pool;
mod projects;
mod quotas;
mod retention;
mod revisions;
mod rollouts;
mod rotation;
mod schema;
mod steps;
mod targets;
mod templates;
mod tickets;
mod tokens;
mod triggers;
mod upgrades;
mod views;
mod wakeups;
mod webhooks;

pub use audit::NewAuditEntry;
pub use batches::Batches;
pub use clusters::StoredCluster;
pub use credentials::StoredCredential;
pub use deliveries::{DueDelivery, Turn};
pub use events::{EventRange, EventScope};
pub use fleet::FleetFilter;
pub use idempotency::{Attempt, EarlierAttempt};
pub use jobs::{Ending, JobFilter, JobParameters, Postponement, StoredJob};
pub use keyring::Keyring;
pub use keys::{EncryptionKey, Place, Sealed};
pub use kubeconfigs::StoredKubeconfig;
pub use leases::Lease;
pub use pool::{Session, Store};
pub use retention::Retention;
pub use revisions::StoredRevision;
pub use rollouts::StoredRollout;
pub use schema::{migrate, require_current_schema};
pub use targets::{Candidate, Earlier, TargetStart};
pub use tokens::Bearer;
pub use triggers::{Receipt, StoredTrigger};
pub use views::{ClusterFilter, ClusterView};
pub use wakeups::DueCluster;
pub use webhooks::StoredWebhook;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Trying again later may work.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    /// Only a newer replica can use it.
    #[error("{0}")]
    NewerFormat(String),
    #[error("{0}")]
    Internal(String),
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        // SQLSTATE classes: connection, a prepared statement that a newer replica's migration has outdated, idle or
        // read-only transaction, deadlock, resources, locks, shutdown, system.
        const PASSING: [&str; 9] = ["08", "0A000", "25P03", "25006", "40", "53", "55P03", "57", "58"];
        // Raised by `guard_format()`.
        const NEWER_FORMAT: &str = "KW001";
        let passing = match &error {
            sqlx::Error::Database(error) if error.code().is_some_and(|code| code == NEWER_FORMAT) => {
                return Self::NewerFormat(error.message().into());
            }
            sqlx::Error::Io(_) | sqlx::Error::Protocol(_) | sqlx::Error::PoolTimedOut => true,
            sqlx::Error::Database(error) => {
                error.code().is_some_and(|code| PASSING.iter().any(|class| code.starts_with(class)))
            }
            _ => false,
        };
        if passing { Self::Unavailable(error.to_string()) } else { Self::Internal(error.to_string()) }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Internal(format!("a stored document cannot be read or written: {error}"))
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Internal(error.to_string())
    }
}
