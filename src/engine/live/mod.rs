//! Effects on real hosts and API servers.

mod access;
mod backups;
pub mod cloud;
pub mod import;
mod nodes;
mod observer;
mod steps;
mod waits;

pub use access::any_api;
pub use observer::{Patience, observe};

use super::{Effects, Fleet, Run, Subject, effects::Keys};
use crate::{
    artifacts::Release,
    cloud::{Urgency, addons},
    distribution::driver,
    kubernetes::Api,
    model::{
        action::Action,
        cloud::InstalledAddon,
        failure::{Effect, Failure},
        observation::Observation,
        spec::Distribution,
        version::Version,
    },
    telemetry::{TRACE, traced},
};
use async_trait::async_trait;
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};
use tokio::sync::Mutex;

/// What one run remembers between steps. None of it is needed after a crash.
pub struct Live<'a> {
    fleet: &'a Fleet,
    run: &'a Run,
    api: Mutex<Option<Api>>,
    /// By version and architecture.
    releases: Mutex<HashMap<String, Arc<Release>>>,
    /// Routes that did not answer the last time.
    silent: Mutex<HashSet<String>>,
}

impl<'a> Live<'a> {
    pub fn new(fleet: &'a Fleet, run: &'a Run) -> Self {
        Self { fleet, run, api: Mutex::default(), releases: Mutex::default(), silent: Mutex::default() }
    }
}

#[async_trait]
impl Effects for Live<'_> {
    async fn resolve_channel(&self, distribution: Distribution, channel: &str) -> Result<Version, Failure> {
        self.fleet.resolve_channel(distribution, channel).await
    }

    async fn new_keys(&self, distribution: Distribution) -> Result<Keys, Failure> {
        let generate = move || {
            driver(distribution)
                .new_keys()
                .and_then(|pki| Ok(Keys { stored: pki.to_bytes()?, ca_digest: pki.ca_digest() }))
        };
        let keys = tokio::task::spawn_blocking(generate).await.unwrap_or_else(|error| Err(error.into()));
        keys.map_err(|error| Failure::retryable(format!("cannot make the cluster's keys: {error}")))
    }

    async fn resolve_addons(&self, subject: &Subject) -> Result<BTreeMap<String, InstalledAddon>, Failure> {
        addons::resolve(&self.fleet.http, subject.owner(), &subject.record.cloud.addons).await
    }

    async fn observe(&self, subject: &Subject, fence: bool) -> Observation {
        let mut silent = self.silent.lock().await;
        let patience = Patience::Job { silent: &silent, fence: fence.then_some(self.run.epoch) };
        let in_cloud = cloud::observe(self.fleet, subject, Urgency::Job);
        let ((observation, api), cloud) = tokio::join!(observer::observe(&self.fleet.ssh, subject, patience), in_cloud);
        *silent =
            observation.hosts.iter().filter(|(_, facts)| facts.is_err()).map(|(route, _)| route.clone()).collect();
        *self.api.lock().await = api;
        Observation { cloud, ..observation }
    }

    async fn perform(&self, subject: &Subject, action: &Action) -> Effect {
        let span = tracing::info_span!(target: TRACE, "step", step = action.id());
        let effect = match action {
            Action::Record(_) => Ok(String::new()),
            Action::Cluster(action) => traced(span, self.on_cluster(subject, action)).await,
            Action::Cloud(action) => traced(span, self.in_cloud(subject, action)).await,
            Action::Machine(machine, action) => traced(span, self.on_machine(subject, machine, action)).await,
        };
        if effect.is_err() {
            *self.api.lock().await = None;
        }
        let redact = |text| subject.secrets.redact(text);
        effect.map(redact).map_err(|it| Failure {
            kind: it.kind,
            message: redact(it.message),
            output: redact(it.output),
        })
    }
}
