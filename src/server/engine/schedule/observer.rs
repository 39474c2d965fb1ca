//! Lets concurrent reads of a cluster share one observation.

use super::{ClusterScopes, correction, replacement, store_observation};
use crate::engine::{Clients, events::announce_report};
use futures::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use kubewright_budget::Permit;
use kubewright_providers::spec::Spec;
use kubewright_store::{Result, Store};
use kubewright_telemetry::TRACE;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
    time::{Duration, Instant},
};
use tracing::Instrument;
use uuid::Uuid;

/// How long readers who came too late for one observation gather for the next. They do not wait out a hung host twice.
const GATHER: Duration = Duration::from_secs(1);
/// Follows the name of a project, for its second share.
pub(super) const BACKGROUND: &str = "/background";

pub struct Observer {
    pub(super) store: Store,
    pub(super) clients: Arc<Clients>,
    scopes: Arc<ClusterScopes>,
    /// Each cluster's newest observation that has not ended.
    flights: Mutex<HashMap<Uuid, Flight>>,
}

struct Flight {
    started: Arc<OnceLock<Instant>>,
    result: Shared<BoxFuture<'static, Result<()>>>,
}

impl Observer {
    pub fn new(store: Store, clients: Arc<Clients>, scopes: Arc<ClusterScopes>) -> Arc<Self> {
        Arc::new(Self { store, clients, scopes, flights: Mutex::default() })
    }

    /// Sees to it that the stored observation began at most `max_age` before this call.
    pub async fn refresh(self: &Arc<Self>, cluster: Uuid, max_age: Duration) -> Result<()> {
        self.join_or_start(cluster, max_age, "").await
    }

    /// The same with a share of the memory that the project's readers cannot take, since backups depend on it.
    pub(super) async fn refresh_in_background(self: &Arc<Self>, cluster: Uuid, max_age: Duration) -> Result<()> {
        self.join_or_start(cluster, max_age, BACKGROUND).await
    }

    /// The same, without waiting for it.
    pub fn start(self: &Arc<Self>, cluster: Uuid, max_age: Duration) {
        drop(self.join_or_start(cluster, max_age, ""));
    }

    fn join_or_start(
        self: &Arc<Self>,
        cluster: Uuid,
        max_age: Duration,
        share: &'static str,
    ) -> Shared<BoxFuture<'static, Result<()>>> {
        let mut flights = self.flights();
        let current = flights.get(&cluster);
        if let Some(flight) = current.filter(|flight| flight.started.get().is_none_or(|at| at.elapsed() < max_age)) {
            return flight.result.clone();
        }
        let earlier = current.map(|flight| flight.result.clone());
        let started = Arc::new(OnceLock::new());
        let landing = Landing { observer: self.clone(), cluster, started: started.clone() };
        // A task of its own, so that it goes on when the reader who started it hangs up.
        let observing = async move {
            if let Some(earlier) = earlier {
                let _ = tokio::time::timeout(GATHER, earlier).await;
            }
            let (observer, admitted) = (landing.observer.clone(), landing.observer.admit(cluster, share).await);
            landing.started.get_or_init(Instant::now);
            let Some(permit) = admitted? else { return Ok(()) };
            permit.run(async move { observer.observe(cluster).await }.boxed()).await
        };
        let task = tokio::spawn(observing.instrument(tracing::info_span!(target: TRACE, "observation", %cluster)));
        let result = async { task.await? }.boxed().shared();
        flights.insert(cluster, Flight { started, result: result.clone() });
        result
    }

    /// Waits for memory. Gives nothing if the cluster is gone.
    pub async fn admit(&self, uid: Uuid, share: &str) -> Result<Option<Permit>> {
        let Some((project, footprint)) = self.store.session().await?.footprint(uid).await? else { return Ok(None) };
        Ok(Some(self.clients.budgets().observations.take(&(project + share), footprint.cost()).await))
    }

    async fn observe(&self, uid: Uuid) -> Result<()> {
        let store = &self.store;
        let Some(cluster) = store.session().await?.cluster(uid).await? else { return Ok(()) };
        let scope = self.scopes.load(store, cluster).await?;
        let observation = self.clients.observe(&scope).await;
        self.clients.approve_renewals(&scope, &observation).await;

        let mut transaction = store.begin().await?;
        let Some(cluster) = transaction.lock_cluster::<Spec>(uid).await? else { return Ok(()) };
        if let Some(report) = store_observation(&mut transaction, &cluster, &observation).await? {
            announce_report(&mut transaction, &cluster, &report).await?;
            replacement::consider(&mut transaction, &cluster, &report.drift).await?;
            correction::consider(&mut transaction, &cluster, &report.drift).await?;
        }
        transaction.commit().await
    }

    fn flights(&self) -> MutexGuard<'_, HashMap<Uuid, Flight>> {
        self.flights.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Takes a flight off the list however it ends.
struct Landing {
    observer: Arc<Observer>,
    cluster: Uuid,
    started: Arc<OnceLock<Instant>>,
}

impl Drop for Landing {
    fn drop(&mut self) {
        // A runtime that is shutting down drops a task inside `spawn`, where the list is locked.
        if self.started.get().is_none() {
            return;
        }
        let mut flights = self.observer.flights();
        if flights.get(&self.cluster).is_some_and(|flight| Arc::ptr_eq(&flight.started, &self.started)) {
            flights.remove(&self.cluster);
        }
    }
}
