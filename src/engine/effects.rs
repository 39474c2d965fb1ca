//! Everything that the executor does to the world outside Postgres.

use super::Subject;
use crate::model::{
    action::Action,
    cloud::InstalledAddon,
    encryption::Encryption,
    errand::RestoreOrder,
    failure::{Effect, Failure},
    observation::Observation,
    spec::Distribution,
    version::Version,
};
use async_trait::async_trait;
use std::collections::BTreeMap;

pub struct Keys {
    pub stored: Vec<u8>,
    pub ca_digest: String,
}

#[async_trait]
pub trait Effects: Send + Sync {
    async fn resolve_channel(&self, distribution: Distribution, channel: &str) -> Result<Version, Failure>;
    async fn new_keys(&self, distribution: Distribution) -> Result<Keys, Failure>;
    /// The cluster's keys as they are to be stored, with those that `encryption` adds: the backup's, or else new ones.
    async fn keys_for(
        &self,
        subject: &Subject,
        encryption: &Encryption,
        backup: Option<&RestoreOrder>,
    ) -> Result<Vec<u8>, Failure>;
    async fn resolve_addons(&self, subject: &Subject) -> Result<BTreeMap<String, InstalledAddon>, Failure>;
    /// With `fence`, each recorded host that answers refuses earlier epochs from then on.
    async fn observe(&self, subject: &Subject, fence: bool) -> Observation;
    /// Safe to repeat, and to drop at any point.
    async fn perform(&self, subject: &Subject, action: &Action) -> Effect;
}
