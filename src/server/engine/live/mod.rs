//! Effects on real hosts and API servers.

mod access;
mod backups;
mod charts;
mod checks;
pub mod cloud;
pub mod cloud_import;
mod hosts;
pub mod import;
mod keys;
mod logs;
pub mod managed;
mod nodes;
mod observer;

mod releases;
mod steps;
mod waits;

pub use hosts::Patience;

use super::{Clients, ClusterScope};
use async_trait::async_trait;
use futures::FutureExt;
use kubewright_core::{
    action::Action,
    cloud::InstalledAddon,
    encryption::Encryption,
    failure::{Effect, Failure},
    observation::Observation,
    operation::RestoreOrder,
    version::Version,
};
use kubewright_planner::{
    NOT_OBSERVED,
    executor::{Effects, Keys, Run},
};
use kubewright_providers::{client::Urgency, clouds::addons, hub};
use kubewright_telemetry::{TRACE, traced};
use kubewright_transport::kubernetes::Api;
use std::collections::{BTreeMap, HashMap, HashSet};
use tokio::sync::Mutex;

/// What one run remembers between steps. None of it is needed after a crash.
pub struct Live<'a> {
    clients: &'a Clients,
    run: &'a Run,
    api: Mutex<Option<Api>>,
    /// By URL.
    checksums: Mutex<HashMap<String, String>>,
    /// Routes that did not answer the last time.
    silent: Mutex<HashSet<String>>,
}

impl<'a> Live<'a> {
    pub fn new(clients: &'a Clients, run: &'a Run) -> Self {
        Self { clients, run, api: Mutex::default(), checksums: Mutex::default(), silent: Mutex::default() }
    }
}

/// All of a cluster: its hosts, its API, and whichever outside systems it has. Also gives the API client that answered.
pub async fn observe(clients: &Clients, scope: &ClusterScope, patience: Patience<'_>) -> (Observation, Option<Api>) {
    let urgency = if matches!(patience, Patience::Read) { Urgency::Read } else { Urgency::Job };
    let ((mut observation, mut api), cloud, managed) = tokio::join!(
        observer::observe(&clients.ssh, scope, patience).boxed(),
        cloud::observe(clients, scope, urgency).boxed(),
        managed::observe(clients, scope, urgency).boxed(),
    );
    if managed.is_some() && scope.record.established {
        let seen = managed::observe_api(clients, scope, urgency).boxed().await;
        (api, observation.api) = (seen.as_ref().ok().map(|(_, api)| api.clone()), seen.map(|(facts, _)| facts));
    }
    let unseen = observation.api.as_ref().err().unwrap_or(&NOT_OBSERVED);
    let hub = hub::observe(scope, &scope.secrets, api.as_ref().ok_or(unseen)).boxed().await;
    (Observation { cloud, managed, hub, ..observation }, api)
}

pub async fn any_api(clients: &Clients, scope: &ClusterScope) -> Result<Api, String> {
    match scope.spec.distribution.has_hosts() {
        true => access::any_api(&clients.ssh, scope).boxed().await,
        false => managed::api(clients, scope, Urgency::Job).boxed().await,
    }
}

#[async_trait]
impl Effects for Live<'_> {
    type Scope = ClusterScope;

    async fn resolve_channel(&self, scope: &ClusterScope, channel: &str) -> Result<Version, Failure> {
        self.clients.resolve_channel(scope.spec.distribution, channel).await
    }

    async fn new_keys(&self, scope: &ClusterScope) -> Result<Keys, Failure> {
        keys::generate(scope.spec.distribution).await
    }

    async fn keys_for(
        &self,
        scope: &ClusterScope,
        encryption: &Encryption,
        backup: Option<&RestoreOrder>,
    ) -> Result<Vec<u8>, Failure> {
        keys::extend(self.clients, scope, encryption, backup).await
    }

    fn use_keys(&self, scope: &mut ClusterScope, stored: Vec<u8>) {
        scope.set_keys(stored.into());
    }

    async fn resolve_addons(&self, scope: &ClusterScope) -> Result<BTreeMap<String, InstalledAddon>, Failure> {
        addons::resolve(&self.clients.http, scope.owner(), &scope.record.cloud.addons).await
    }

    async fn observe(&self, scope: &ClusterScope, fence: bool) -> Observation {
        let mut silent = self.silent.lock().await;
        let patience = Patience::Job { silent: &silent, fence: fence.then_some(self.run.epoch) };
        let (observation, api) = observe(self.clients, scope, patience).await;
        *silent =
            observation.hosts.iter().filter(|(_, facts)| facts.is_err()).map(|(route, _)| route.clone()).collect();
        *self.api.lock().await = api;
        observation
    }

    async fn perform(&self, scope: &ClusterScope, action: &Action) -> Effect {
        let span = tracing::info_span!(target: TRACE, "step", step = action.id());
        let effect = match action {
            Action::Record(_) => Ok(String::new()),
            Action::Cluster(action) => traced(span, self.on_cluster(scope, action)).await,
            Action::Cloud(action) => traced(span, self.in_cloud(scope, action)).await,
            Action::Managed(action) => traced(span, self.at_service(scope, action)).await,
            Action::Hub(_, action) => {
                let api = || self.api(scope).boxed();
                traced(span, hub::perform(scope, &scope.secrets, &api, action)).await
            }
            Action::Machine(machine, action) => traced(span, self.on_machine(scope, machine, action)).await,
        };
        if effect.is_err() {
            *self.api.lock().await = None;
        }
        let redact = |text| scope.secrets.redact(text);
        effect.map(redact).map_err(|it| Failure {
            kind: it.kind,
            message: redact(it.message),
            // It may end with a log.
            output: scope.redaction().text(it.output),
        })
    }
}
