//! Observes a cluster: one command on each host, and a few reads from one API server.

use super::{access, charts, checks, hosts, hosts::Patience};
use crate::engine::ClusterScope;
use chrono::Utc;
use futures::{FutureExt, StreamExt, stream};
use kubewright_core::{
    desired::{DesiredState, digest},
    observation::{ApiFacts, Fact, HostFacts, ObjectFacts, Observation, Unknown, UnknownCode},
    record::Machine,
};
use kubewright_planner as planner;
use kubewright_providers::{
    distributions::{adjustments, host::traffic::Targets},
    spec::{Login, ObjectId},
};
use kubewright_transport::{
    kubernetes::{Api, ApiError, nodes, objects::Objects, volumes},
    ssh,
};
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::Duration,
};
use tokio::time::timeout;

const CONCURRENT_PROBES: usize = 256;
const CONCURRENT_OBJECTS: usize = 8;
/// How long the nodes wait to hear from the API where to send their packets.
const FIRST_ANSWER: Duration = Duration::from_secs(5);

/// Also gives the API client that answered.
pub async fn observe(pool: &ssh::Pool, scope: &ClusterScope, patience: Patience<'_>) -> (Observation, Option<Api>) {
    let observed_at = Utc::now();
    let routes = scope.routes();
    let recorded = routes.iter().filter(|(route, _)| !patience.has_given_up_on(route));
    let recorded = recorded.filter_map(|(_, (login, machine))| Some(((*machine)?, login.clone())));
    let controllers = recorded.filter(|(machine, _)| machine.role.is_controller()).collect();
    let first_api = connect(pool, scope, controllers, FIRST_ANSWER).boxed().shared();
    let finding = first_api
        .clone()
        .then(async |api| Targets::find(&api.ok()?, &scope.spec.dns_domain()).await.ok()?.map(Arc::new));
    let targets = timeout(FIRST_ANSWER, finding).map(|found| found.ok().flatten()).boxed().shared();
    let asked = &hosts::OfNodes::new(scope, targets.clone());
    let of_hosts = &hosts::OfHosts::new(scope);
    let probing = async {
        let mut probes = Vec::new();
        for (route, (login, machine)) in &routes {
            let node = machine.map(|machine| (machine, asked));
            probes.push(
                async move { (route.clone(), hosts::observe(pool, scope, of_hosts, login, node, patience).await) },
            );
        }
        tokio::join!(
            stream::iter(probes).buffer_unordered(CONCURRENT_PROBES).collect::<BTreeMap<_, _>>(),
            targets.clone()
        )
        .0
    };
    let (hosts, mut api) = match patience {
        Patience::Read => tokio::join!(probing, async { observe_api(scope, first_api.await?).boxed().await }),
        // After the hosts, so that the API shows whatever the steps that they have finished did.
        Patience::Job { .. } => {
            let hosts = probing.await;
            let connecting = connect(pool, scope, serving_first(scope, &routes, &hosts), Duration::from_secs(10));
            let api = async { observe_api(scope, connecting.await?).await }.boxed().await;
            (hosts, api)
        }
    };
    if let Ok((facts, client)) = &mut api {
        let seen = routes
            .iter()
            .filter_map(|(route, (login, machine))| Some(((*machine)?, login, hosts[route].as_ref().ok()?)));
        let seen: Vec<_> = seen.collect();
        checks::complete(pool, scope, client, &seen, facts).boxed().await;
        facts.checks.iter_mut().zip(targets.await).for_each(|(checks, targets)| checks.dns_asked = targets.places());
    }
    let client = api.as_ref().ok().map(|(_, client)| client.clone());
    let (api, config_secrets) = (api.map(|(facts, _)| facts), config_secrets(scope));
    let mut observation = Observation {
        observed_at,
        hosts,
        api,
        cloud: None,
        managed: None,
        hub: None,
        scope: scope.spec.scope(),
        config_secrets,
    };
    planner::compare_texts(&scope.desired(), &mut observation, &scope.secrets);
    (observation, client)
}

fn config_secrets(scope: &ClusterScope) -> String {
    let texts = scope.spec.config_texts_with_secrets().into_iter();
    let filled: Vec<_> = texts.map(|text| scope.secrets.fill(text).ok()).collect();
    if filled.is_empty() { String::new() } else { digest(json!([scope.uid, filled]).to_string().as_bytes()) }
}

/// The recorded controllers that answered, at whatever address.
fn serving_first<'a>(
    scope: &'a ClusterScope,
    routes: &BTreeMap<String, (Login, Option<&Machine>)>,
    hosts: &BTreeMap<String, Fact<HostFacts>>,
) -> Vec<(&'a Machine, Login)> {
    let controllers: Vec<_> = scope.record.machines.iter().filter(|machine| machine.role.is_controller()).collect();
    let mut found = Vec::new();
    for (route, facts) in hosts {
        let Ok(HostFacts { control_plane: Some(plane), host_key, .. }) = facts else { continue };
        let (login, recorded) = &routes[route];
        let is_it = |machine: &&&Machine| recorded.map_or(machine.host_key == *host_key, |it| it.id == machine.id);
        found.extend(controllers.iter().find(is_it).map(|machine| (!plane.api_ready, *machine, login.clone())));
    }
    // One that stays is still there at the end of the plan.
    let staying: HashSet<_> = scope.spec.hosts().map(|(pool, host)| scope.spec.login(pool, host).route()).collect();
    found.sort_by_cached_key(|(not_ready, _, login)| (*not_ready, !staying.contains(&login.route())));
    found.into_iter().map(|(_, machine, login)| (machine, login)).collect()
}

fn unavailable(reason: impl ToString) -> Unknown {
    Unknown::new(UnknownCode::ApiUnavailable, reason.to_string())
}

async fn connect(
    pool: &ssh::Pool,
    scope: &ClusterScope,
    controllers: Vec<(&Machine, Login)>,
    patience: Duration,
) -> Fact<Api> {
    if !scope.record.established {
        return Err(unavailable("the cluster has not been created yet"));
    }
    if controllers.is_empty() {
        return Err(unavailable("no controller that runs an API server could be observed"));
    }
    access::api(pool, scope, controllers, patience).await.map_err(unavailable)
}

async fn observe_api(scope: &ClusterScope, api: Api) -> Fact<(ApiFacts, Api)> {
    let facts = api_facts(&api).await.map_err(unavailable)?;
    let local_volumes = volumes::local(&api, &facts.nodes, &scope.record.machines).await.map_err(unavailable)?;
    let checks = Some(checks::stored(scope, &api).await.map_err(unavailable)?);
    let releases = charts::observe(scope, &api).boxed().await;
    Ok((ApiFacts { objects: observe_objects(scope, &api).await, releases, local_volumes, checks, ..facts }, api))
}

pub async fn observe_objects(scope: &ClusterScope, api: &Api) -> BTreeMap<String, ObjectFacts> {
    let objects = &Objects::new(api);
    let mut all: BTreeMap<_, _> =
        scope.record.objects.iter().map(|(key, id)| (key.clone(), (id.clone(), None))).collect();
    all.extend(scope.spec.manifests.iter().map(|it| (ObjectId::of(it).key(), (ObjectId::of(it), Some(it)))));
    let mut reads = Vec::new();
    for (key, (id, wanted)) in all {
        reads.push(async move {
            let facts = match wanted.map(|object| (object, scope.secrets.fill_all(object))) {
                Some((object, Ok(filled))) => {
                    objects.observe(&filled, filled != *object).await.map_err(|it| it.message)
                }
                Some((_, Err(reason))) => Err(reason),
                None => objects.observe_dropped(&id).await.map_err(|error| error.message),
            };
            (key, facts.unwrap_or_else(|reason| ObjectFacts::Unknown(scope.secrets.redact(reason))))
        });
    }
    stream::iter(reads).buffer_unordered(CONCURRENT_OBJECTS).collect().await
}

pub async fn api_facts(api: &Api) -> Result<ApiFacts, ApiError> {
    let version = api.get::<Value>("/version").await?["gitVersion"].as_str().unwrap_or_default().to_owned();
    let namespace: Value = api.get("/api/v1/namespaces/kube-system").await?;
    let state_id = namespace["metadata"]["uid"].as_str().unwrap_or_default().to_owned();
    let (nodes, adjustments) = (nodes::list(api).await?, adjustments::in_place(api).await?);
    Ok(ApiFacts { state_id, version, nodes, adjustments, ..ApiFacts::default() })
}
