//! Observes a cluster that a service runs, and takes the steps there.

use super::{Live, charts, checks, observer, waits};
use crate::engine::{Adopted, Clients, ClusterScope};
use chrono::{DateTime, Utc};
use kubewright_core::{
    api::problem::{FieldError, some_of},
    checks::Checks,
    desired::DesiredState,
    failure::{Effect, Failure, FailureKind},
    managed::{ManagedAction, ManagedFacts, State},
    observation::{ApiFacts, Fact, NodeFacts, Unknown, UnknownCode},
    template,
};
use kubewright_planner as planner;
use kubewright_providers::{
    client,
    client::Urgency,
    managed::{Client, ManagedService, Pools},
    spec::Template,
};
use kubewright_transport::kubernetes::{Api, api::ApiAccess, drain, leftovers, nodes, volumes};
use std::{collections::BTreeMap, time::Duration};
use tokio::time::{Instant, sleep, timeout};

const READ_LIMIT: Duration = Duration::from_secs(15);
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

fn service<'a>(
    clients: &'a Clients,
    scope: &'a ClusterScope,
    urgency: Urgency,
) -> Result<Box<dyn ManagedService + 'a>, client::Error> {
    let client = Client { owner: scope.owner(), record: &scope.record.managed, is_importing: false };
    clients.clouds.service(client, &scope.secrets, urgency)
}

/// Absent for a cluster without a service.
pub async fn observe(clients: &Clients, scope: &ClusterScope, urgency: Urgency) -> Option<Fact<ManagedFacts>> {
    scope.spec.service_credential()?;
    let inventory = async { service(clients, scope, urgency)?.inventory(Pools::All).await };
    let late = |_| Unknown::new(UnknownCode::CloudUnavailable, format!("no inventory in {} s", READ_LIMIT.as_secs()));
    let facts = match timeout(if urgency == Urgency::Read { READ_LIMIT } else { Duration::MAX }, inventory).await {
        Ok(facts) => facts.map_err(Unknown::from),
        Err(elapsed) => Err(late(elapsed)),
    };
    let lag_seconds = clients.clouds.lag().as_secs().try_into().unwrap_or(u32::MAX);
    let facts = facts.map(|facts| ManagedFacts { lag_seconds, ..facts });
    Some(facts.map_err(|unknown| Unknown { reason: scope.secrets.redact(unknown.reason), ..unknown }))
}

pub async fn api_access(clients: &Clients, scope: &ClusterScope, urgency: Urgency) -> Result<ApiAccess, String> {
    let api_access = timeout(READ_LIMIT, async { service(clients, scope, urgency)?.api_access().await }).await;
    let api_access =
        api_access.map_err(|_| format!("the service gave no way to the API in {} s", READ_LIMIT.as_secs()))?;
    api_access.map_err(|error| scope.secrets.redact(error.to_string()))
}

pub async fn api(clients: &Clients, scope: &ClusterScope, urgency: Urgency) -> Result<Api, String> {
    Api::at(&api_access(clients, scope, urgency).await?).map_err(|error| error.to_string())
}

pub async fn observe_api(clients: &Clients, scope: &ClusterScope, urgency: Urgency) -> Fact<(ApiFacts, Api)> {
    let unavailable = |reason| Unknown::new(UnknownCode::ApiUnavailable, reason);
    let api = api(clients, scope, urgency).await.map_err(unavailable)?;
    let nodes = nodes::list(&api).await.map_err(|error| unavailable(error.message))?;
    let local_volumes = volumes::local(&api, &nodes, &[]).await.map_err(|error| unavailable(error.message))?;
    let objects = observer::observe_objects(scope, &api).await;
    let secrets = [(String::new(), checks::try_secrets(scope, &api, None).await)].into();
    let checks = Some(Checks { secrets, ..Checks::default() });
    let releases = charts::observe(scope, &api).await;
    Ok((ApiFacts { nodes, objects, releases, local_volumes, checks, ..ApiFacts::default() }, api))
}

pub async fn adopt(clients: &Clients, scope: &ClusterScope) -> Result<Adopted, Vec<FieldError>> {
    let path = format!("/spec/{}", scope.spec.distribution.as_str());
    if let Some(fault) = scope.spec.service().and_then(|it| it.import_fault(true)) {
        return Err(vec![fault]);
    }
    let client = Client { owner: scope.owner(), record: &scope.record.managed, is_importing: true };
    let facts =
        async { clients.clouds.service(client, &scope.secrets, Urgency::Read)?.inventory(Pools::All).await }.await;
    let facts = facts.map_err(|error| vec![FieldError::new(path, scope.secrets.redact(error.to_string()))])?;
    let record = planner::managed::adopt(scope.desired().spec, &facts)?;
    Ok(Adopted { uid: scope.uid, record, pki: Vec::new(), defaults: None })
}

/// Asks less and less often until there is no reason to wait, and gives the last one if there still is.
async fn poll<F>(limit: Duration, mut reason_to_wait: impl FnMut() -> F) -> Effect
where
    F: Future<Output = Result<Option<String>, Failure>>,
{
    let (deadline, mut pause) = (Instant::now() + limit, FIRST_PAUSE);
    while let Some(reason) = reason_to_wait().await? {
        if Instant::now() >= deadline {
            return Err(Failure::waiting(reason));
        }
        sleep(pause.min(deadline - Instant::now())).await;
        pause = LONGEST_PAUSE.min(pause.mul_f64(1.5));
    }
    Ok(String::new())
}

impl Live<'_> {
    pub(super) async fn at_service(&self, scope: &ClusterScope, action: &ManagedAction) -> Effect {
        let service = &*service(self.clients, scope, Urgency::Job)?;
        match action {
            ManagedAction::AwaitCluster => {
                let reason = |facts: ManagedFacts| match facts.cluster?.state {
                    State::Busy(words) => Some(format!("the cluster is {words}")),
                    _ => None,
                };
                poll(waits::LIMIT, || async { Ok(reason(service.inventory(Pools::Only(None)).await?)) }).await
            }
            ManagedAction::AwaitAddon(name) => {
                let reason = |facts: ManagedFacts| match facts.addons?.remove(name)?.state {
                    state @ (State::Busy(_) | State::Deleting) => {
                        Some(format!("the add-on {name} is {}", state.words()))
                    }
                    _ => None,
                };
                poll(waits::LIMIT, || async { Ok(reason(service.inventory(Pools::Only(None)).await?)) }).await
            }
            ManagedAction::AwaitPool { name, until } => self.await_pool(scope, service, name, *until).await,
            ManagedAction::ApplyTemplate { nodes, owned, template, .. } => {
                let api = self.api(scope).await?;
                for name in nodes {
                    nodes::update(&api, name, |node| template::applied_over(owned, template, node)).await?;
                }
                Ok(String::new())
            }
            ManagedAction::DrainPool(name) => self.drain_pool(scope, name).await,
            ManagedAction::DeleteLoadBalancers => self.delete_load_balancers(scope).await.map_err(|failure| Failure {
                message: format!("{}; with abandonUnreachable, load balancers are left behind", failure.message),
                ..failure
            }),
            write => {
                service.perform(write, self.run.requested_at).await?;
                let reason = || async {
                    let facts = service.inventory(Pools::Only(write.pool())).await?;
                    let shows = write.shows_in(&facts).map_err(Failure::retryable)?;
                    Ok((!shows).then(|| format!("the service to finish: {}", write.summary())))
                };
                poll(self.clients.clouds.lag(), reason).await
            }
        }
    }

    async fn delete_load_balancers(&self, scope: &ClusterScope) -> Effect {
        let api = self.api(scope).await?;
        let deleted = leftovers::delete_load_balancers(&api).await?;
        let reason = || async {
            let left = leftovers::delete_load_balancers(&api).await?;
            Ok((!left.is_empty()).then(|| format!("the load balancers of {} to go", some_of(&left, 10, ", "))))
        };
        poll(waits::LIMIT, reason).await?;
        let retained = leftovers::volumes(&api).await?.into_iter().map(|it| format!("retained the volume {it}\n"));
        Ok(deleted.iter().map(|it| format!("deleted {it}\n")).chain(retained).collect())
    }

    async fn nodes_of(&self, scope: &ClusterScope, pool: &str) -> Result<BTreeMap<String, NodeFacts>, Failure> {
        let mut nodes = nodes::list(&self.api(scope).await?).await?;
        let label = scope.spec.service().map(|service| service.capabilities().pool_label);
        nodes.retain(|_, node| label.and_then(|label| node.labels.get(label)).is_some_and(|it| it == pool));
        Ok(nodes)
    }

    /// What follows it may drain another pool, so it succeeds only on seeing this one serve.
    async fn await_pool(
        &self,
        scope: &ClusterScope,
        service: &dyn ManagedService,
        name: &str,
        until: Option<DateTime<Utc>>,
    ) -> Effect {
        let left = until.map_or(Duration::MAX, |until| (until - Utc::now()).to_std().unwrap_or_default());
        let reason = || async {
            let facts = service.inventory(Pools::Only(Some(name))).await?;
            let stop = |words: &str| Failure::waiting(format!("the pool {name}: {words}"));
            let (cluster, pool) =
                facts.cluster.as_ref().zip(facts.pools.get(name)).ok_or_else(|| stop("it is gone"))?;
            let nodes = self.nodes_of(scope, name).await.map_err(|failure| stop(&failure.message))?;
            let is_behind = pool.state == State::Ready && pool.minor.is_some_and(|minor| minor < cluster.minor);
            match pool.shortfall(&nodes.iter().collect::<Vec<_>>(), cluster.minor) {
                Some(words) if is_behind || matches!(pool.state, State::Failed(_)) => Err(stop(&words)),
                shortfall => Ok(shortfall.map(|words| stop(&words).message)),
            }
        };
        poll(waits::LIMIT.min(left), reason).await
    }

    /// All are cordoned first, so that no pod moves twice. A pool that cannot be emptied goes on working.
    async fn drain_pool(&self, scope: &ClusterScope, pool: &str) -> Effect {
        let nodes = self.nodes_of(scope, pool).await?;
        let drained = self.drain_each(scope, pool, &nodes).await;
        if drained.as_ref().is_err_and(|failure| failure.kind == FailureKind::Terminal) {
            self.forget_api().await;
            for name in nodes.keys() {
                nodes::update(&self.api(scope).await?, name, template::uncordoned).await?;
            }
        }
        drained
    }

    async fn drain_each(&self, scope: &ClusterScope, pool: &str, nodes: &BTreeMap<String, NodeFacts>) -> Effect {
        let (api, upgrade, mut evicted) = (self.api(scope).await?, &scope.spec.upgrade, String::new());
        let known = scope.record.managed.pools.iter().find(|known| known.name == pool);
        let ours = known.map_or_else(Template::default, |known| known.owned.clone()).finalizers;
        for name in nodes.keys() {
            nodes::update(&api, name, template::cordoned).await?;
        }
        for name in nodes.keys() {
            if upgrade.drains() {
                // A service's token may expire sooner than a long drain ends.
                self.forget_api().await;
                evicted += &drain::drain(&self.api(scope).await?, name, upgrade).await?;
            }
            let released = |node: &NodeFacts| NodeFacts {
                finalizers: node.finalizers.iter().filter(|it| !ours.contains(it)).cloned().collect(),
                ..node.clone()
            };
            nodes::update(&self.api(scope).await?, name, released).await?;
        }
        Ok(evicted)
    }
}
