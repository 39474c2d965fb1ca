//! The way to live clusters.

use super::{
    Effects, Journal, JournalError, Outcome, Run, Subject, executor,
    live::{self, Live, Patience},
    subject::with_desired,
};
use crate::{
    kubernetes::access::{self, Grant},
    model::{
        cluster::{Health, Kubeconfig, KubeconfigRole, Report},
        observation::Observation,
        plan::{Blocker, Plan},
        record::{MachineId, Record, ResolvedVersion},
        spec::{Spec, host_key_fingerprint},
    },
    net,
    planner::{self, Goal},
    ssh,
};
use std::{collections::HashSet, time::Duration};
use uuid::Uuid;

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
pub struct Fleet {
    pub(super) settings: FleetSettings,
    pub(super) ssh: ssh::Pool,
    pub(super) http: reqwest::Client,
}

impl Fleet {
    pub fn new(settings: FleetSettings) -> anyhow::Result<Self> {
        Ok(Self { settings, ssh: ssh::Pool::default(), http: net::client()? })
    }

    /// Changes nothing and never fails: what could not be seen is unknown in the result.
    pub async fn observe(&self, subject: &Subject) -> Observation {
        live::observe(&self.ssh, subject, Patience::Read).await.0
    }

    /// The plan for `subject`. It observes anew unless `recent` covers all its hosts.
    pub async fn preview(&self, subject: &Subject, recent: Option<Observation>) -> Plan {
        let mut subject = subject.clone();
        if subject.version().is_none() {
            let channel = subject.spec.channel.clone().unwrap_or_else(|| "stable".into());
            match Live::new(self, 0).resolve_channel(&channel).await {
                Ok(version) => {
                    let (channel, resolved_at) = (Some(channel), chrono::Utc::now());
                    subject.record.version = Some(ResolvedVersion { version, channel, resolved_at });
                }
                Err(failure) => {
                    let (code, message) = ("channelUnavailable".into(), failure.message);
                    let blockers = vec![Blocker { code, host: None, message, terminal: false }];
                    return Plan { steps: Vec::new(), blockers };
                }
            }
        }
        let covers = |seen: &Observation| subject.routes().keys().all(|route| seen.covers(route));
        let observation = match recent.filter(covers) {
            Some(observation) => observation,
            None => self.observe(&subject).await,
        };
        subject.with_desired(|desired| planner::plan(desired, &observation, Goal::default()).plan())
    }

    /// The machines on record that are among the spec's hosts, as far as a fresh look shows.
    pub async fn staying(&self, subject: &Subject) -> HashSet<MachineId> {
        let observation = self.observe(subject).await;
        subject.with_desired(|desired| planner::staying(desired, &observation))
    }

    /// Observes, plans and executes until the job's goal is seen or the run has to end.
    pub async fn converge(&self, subject: Subject, run: &Run, journal: &dyn Journal) -> Result<Outcome, JournalError> {
        executor::converge(&Live::new(self, run.epoch), subject, run, journal).await
    }

    /// Without `spec.endpoint`, it points at a controller that `observation` shows to be serving.
    pub fn kubeconfig(
        subject: &Subject,
        observation: &Observation,
        caller: &str,
        role: KubeconfigRole,
        lifetime: Duration,
    ) -> Result<Kubeconfig, KubeconfigError> {
        let address = subject.with_desired(|desired| planner::api_address(desired, observation));
        let (address, address_is_certified) =
            address.filter(|_| subject.record.established).ok_or(KubeconfigError::NotEstablished)?;
        let grant = Grant { cluster: &subject.name, address: &address, address_is_certified, caller, role, lifetime };
        let kubeconfig = subject.keys().and_then(|pki| access::kubeconfig(&pki, &grant));
        kubeconfig.map_err(|error| KubeconfigError::Internal(error.to_string()))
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
        let mut report = with_desired(uid, spec, record, |it| planner::report(it, observation, generation, previous));
        for node in &mut report.nodes {
            node.host_key = node.host_key.as_deref().and_then(host_key_fingerprint);
        }
        report
    }
}
