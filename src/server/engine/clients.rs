//! The way to live clusters.

use super::{
    ClusterScope, live,
    live::{Live, Patience, import},
};
use crate::{
    api::Discovery,
    backups,
    backups::{BackupStore, Destinations, archive},
};
use futures::FutureExt;
use kubewright_budget::Budgets;
use kubewright_core::{
    api::{
        cluster::{Health, Report},
        problem::FieldError,
    },
    cloud::InfrastructureSnapshot,
    desired::DesiredState,
    failure::Failure,
    observation::Observation,
    record::Record,
    secrets::{Reference, Secrets},
    version::Version,
};
use kubewright_planner as planner;
use kubewright_planner::{
    RemovalImpact, executor,
    executor::{Journal, JournalError, Outcome, Run},
};
use kubewright_providers::{
    ResolvedCluster, artifacts,
    client::{ChannelServers, Clouds, Endpoints},
    spec::{BACKUP_KEY, Distribution, Spec, host_key_fingerprint},
};
use kubewright_transport::{helm::Helm, kubernetes::certificates, net, ssh};
use std::{
    collections::HashMap,
    time::{Duration, Instant},
};
use tokio::sync::Mutex;
use uuid::Uuid;

pub struct ClientSettings {
    pub channels: ChannelServers,
    /// How many clusters may be taking an upgrade from their channel at once.
    pub max_channel_upgrades: u32,
    pub backup_destinations: Destinations,
    pub budgets: Budgets,
    pub helm: Helm,
}

pub fn backup_key(secrets: &Secrets, credential: &str) -> Result<archive::Key, backups::Error> {
    archive::Key::parse(secrets.get(Reference { credential, key: BACKUP_KEY }).map_err(backups::Error::Unusable)?)
}

/// When a channel was last asked, and what it answered.
type Answer = (Instant, Option<Version>);

/// Holds the connections that reads and jobs share.
pub struct Clients {
    pub(super) settings: ClientSettings,
    pub(super) ssh: ssh::Pool,
    pub(super) http: net::Client,
    pub(super) clouds: Clouds,
    channels: Mutex<HashMap<(Distribution, String), Answer>>,
}

impl Clients {
    pub fn new(settings: ClientSettings, clouds: Endpoints, cloud_timeout: Duration) -> anyhow::Result<Self> {
        let http = net::Client::new(net::Policy::Infrastructure)?;
        Ok(Self {
            settings,
            ssh: ssh::Pool::default(),
            clouds: Clouds::new(clouds, cloud_timeout, http.clone()),
            http,
            channels: Mutex::default(),
        })
    }

    pub fn budgets(&self) -> &Budgets {
        &self.settings.budgets
    }

    /// Leaves nothing changed and never fails: what could not be seen is unknown in the result.
    pub async fn observe(&self, scope: &ClusterScope) -> Observation {
        live::observe(self, scope, Patience::Read).boxed().await.0
    }

    /// A kubelet renews its certificate when it sees fit, and would lose it if that waited for someone's job.
    pub(super) async fn approve_renewals(&self, scope: &ClusterScope, observation: &Observation) {
        let checks = observation.api.as_ref().ok().and_then(|api| api.checks.as_ref());
        if scope.spec.paused || checks.is_none_or(|checks| checks.certificate_requests.is_empty()) {
            return;
        }
        let approving = async {
            let api = live::any_api(self, scope).await?;
            certificates::approve(&api, &scope.record.machines).await.map_err(|error| error.message)
        };
        if let Err(error) = approving.boxed().await {
            tracing::warn!(%error, "kubelets' serving certificates could not be approved");
        }
    }

    pub(super) async fn resolve_channel(&self, distribution: Distribution, channel: &str) -> Result<Version, Failure> {
        let answer = artifacts::channel::resolve(&self.http, &self.settings.channels, distribution, channel).await;
        self.channels.lock().await.insert((distribution, channel.into()), (Instant::now(), answer.clone().ok()));
        answer
    }

    /// For the background, where any number of clusters share one question. Absent while the channel gives no answer.
    pub(super) async fn recent_answer(
        &self,
        distribution: Distribution,
        channel: &str,
        max_age: Duration,
    ) -> Option<Version> {
        let mut channels = self.channels.lock().await;
        match channels.get_mut(&(distribution, channel.into())) {
            Some((asked_at, answer)) if asked_at.elapsed() < max_age => return answer.clone(),
            Some((asked_at, _)) => *asked_at = Instant::now(),
            None => drop(channels.insert((distribution, channel.into()), (Instant::now(), None))),
        }
        drop(channels);
        self.resolve_channel(distribution, channel)
            .await
            .inspect_err(|error| tracing::warn!(%error, "no channel upgrades"))
            .ok()
    }

    pub fn backup_store(&self, destination: &str, project: &str, cluster: &str) -> Result<BackupStore, backups::Error> {
        self.settings.backup_destinations.backup_store(destination, project, cluster)
    }

    /// What the cluster has in its cloud, and is yet to have there.
    pub async fn snapshot(&self, scope: &ClusterScope) -> Result<InfrastructureSnapshot, String> {
        let observation = self.observe(scope).await;
        planner::snapshot(&scope.desired(), &observation)
    }

    pub fn removal_impact(scope: &ClusterScope, observation: &Observation) -> RemovalImpact {
        planner::removal_impact(&scope.desired(), observation)
    }

    /// Describes the cluster of the one controller that `scope` has.
    pub async fn discover(&self, scope: &ClusterScope) -> Result<Discovery, String> {
        import::discover(&self.ssh, scope).boxed().await
    }

    /// Changes nothing: the job that follows writes the claims.
    pub async fn adopt(&self, scope: &ClusterScope) -> Result<import::Adopted, Vec<FieldError>> {
        match scope.spec.distribution {
            Distribution::Attached => {
                Err(vec![FieldError::new("/spec/distribution", "an attached cluster needs no import")])
            }
            _ if scope.spec.service().is_some() => live::managed::adopt(self, scope).boxed().await,
            _ if scope.spec.cloud().is_some() => live::cloud_import::adopt(self, scope).boxed().await,
            _ => import::adopt(&self.ssh, scope).boxed().await,
        }
    }

    /// Observes, plans and executes until the job's goal is seen or the run has to end.
    pub async fn converge(
        &self,
        scope: ClusterScope,
        run: &Run,
        journal: &dyn Journal,
    ) -> Result<Outcome, JournalError> {
        executor::converge(&Live::new(self, run), scope, run, journal).boxed().await
    }

    /// Pure. `observation` may predate the spec, or be absent: what it does not cover is unknown. Conditions keep
    /// their transition times from `previous`.
    pub fn report(
        uid: Uuid,
        name: &str,
        generation: i64,
        spec: &Spec,
        record: &Record,
        observation: Option<&Observation>,
        previous: Option<&Health>,
    ) -> Report {
        let cluster = ResolvedCluster::new(uid, name.into(), spec.clone().into(), record.clone());
        let mut report = planner::report(&cluster.desired(), observation, generation, previous);
        report.health.defaults = Some(spec.defaults_status());
        for node in &mut report.nodes {
            node.host_key = node.host_key.as_deref().and_then(host_key_fingerprint);
        }
        report
    }
}
