//! The way to live clusters.

use super::{Journal, JournalError, Outcome, Run};
use crate::{
    model::{
        cluster::{Health, Kubeconfig, KubeconfigRole, Report},
        drift::{Drift, DriftState},
        observation::Observation,
        plan::Plan,
        record::Record,
        spec::Spec,
    },
    ssh,
};
use secrecy::SecretSlice;
use std::{collections::HashMap, sync::Arc, time::Duration};
use uuid::Uuid;

/// A cluster, with the secrets needed to reach it.
#[derive(Clone)]
pub struct Subject {
    pub uid: Uuid,
    pub name: String,
    pub spec: Spec,
    pub record: Record,
    /// By credential name: those of the spec and those of the record.
    pub identities: HashMap<String, Arc<ssh::Identity>>,
    /// What `Journal::save_pki` stored.
    pub pki: Option<Arc<SecretSlice<u8>>>,
}

pub struct FleetSettings {
    /// Serves `stable.txt` and `stable-1.33.txt`; upstream is `https://dl.k8s.io/release`.
    pub kubeadm_channel_url: url::Url,
}

#[derive(Debug, thiserror::Error)]
pub enum KubeconfigError {
    #[error("the cluster has not been created yet")]
    NotEstablished,
    #[error("{0}")]
    Internal(String),
}

/// Holds the connections that reads and jobs share.
pub struct Fleet;

impl Fleet {
    pub fn new(settings: FleetSettings) -> anyhow::Result<Self> {
        Ok(Self)
    }

    /// Changes nothing and never fails: what could not be seen is unknown in the result.
    pub async fn observe(&self, subject: &Subject) -> Observation {
        Observation { observed_at: chrono::Utc::now() }
    }

    /// The plan for `subject`. It observes anew unless `recent` covers all its hosts.
    pub async fn preview(&self, subject: &Subject, recent: Option<Observation>) -> Plan {
        Plan::default()
    }

    /// Observes, plans and executes until the job's goal is seen or the run has to end.
    pub async fn converge(&self, subject: Subject, run: &Run, journal: &dyn Journal) -> Result<Outcome, JournalError> {
        Ok(Outcome::Waiting { reason: "hosts".into(), remaining: Vec::new() })
    }

    /// Without `spec.endpoint`, it points at a controller that `observation` shows to be serving.
    pub fn kubeconfig(
        subject: &Subject,
        observation: &Observation,
        caller: &str,
        role: KubeconfigRole,
        lifetime: Duration,
    ) -> Result<Kubeconfig, KubeconfigError> {
        Err(KubeconfigError::NotEstablished)
    }

    /// Pure. `observation` may predate the spec, or be absent: what it does not cover is unknown. Conditions keep
    /// their transition times from `previous`.
    pub fn report(
        uid: Uuid,
        generation: i64,
        spec: &Spec,
        record: &Record,
        observation: Option<&Observation>,
        previous: Option<&Health>,
    ) -> Report {
        let observed_at = observation.map(|observation| observation.observed_at);
        let drift = Drift { state: DriftState::Unknown, observed_at, items: Vec::new(), unknown: Vec::new() };
        Report { drift, health: Health::default(), nodes: Vec::new() }
    }
}
