//! Observes a cluster: one command on each host, and a few reads from one API server.

use super::access;
use crate::{
    distribution::{adjustments, host::probe},
    engine::Subject,
    kubernetes::{Api, ApiError, nodes, objects::Objects, volumes},
    model::{
        desired::digest,
        observation::{ApiFacts, Fact, HostFacts, ObjectFacts, Observation, Unknown, UnknownCode},
        record::Machine,
        spec::{File, Login, ObjectId},
    },
    ssh,
};
use chrono::Utc;
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    time::Duration,
};

const CONCURRENT_PROBES: usize = 256;
const CONCURRENT_OBJECTS: usize = 8;

#[derive(Clone, Copy)]
pub enum Patience<'a> {
    /// A caller is waiting.
    Read,
    /// Gives hosts longer, except the `silent` ones, which have had their chance.
    Job { silent: &'a HashSet<String>, fence: Option<i64> },
}

impl Patience<'_> {
    fn connecting(self, route: &str) -> Duration {
        Duration::from_secs(match self {
            Self::Read => 5,
            Self::Job { silent, .. } if silent.contains(route) => 2,
            Self::Job { .. } => 10,
        })
    }

    fn probing(self) -> Duration {
        Duration::from_secs(if matches!(self, Self::Read) { 20 } else { 60 })
    }
}

/// Also gives the API client that answered.
pub async fn observe(pool: &ssh::Pool, subject: &Subject, patience: Patience<'_>) -> (Observation, Option<Api>) {
    let observed_at = Utc::now();
    let routes = subject.routes();
    let probing = async {
        let mut probes = Vec::new();
        for (route, (login, machine)) in &routes {
            probes.push(async move { (route.clone(), observe_host(pool, subject, login, *machine, patience).await) });
        }
        stream::iter(probes).buffer_unordered(CONCURRENT_PROBES).collect::<BTreeMap<_, _>>().await
    };
    let (hosts, api) = match patience {
        Patience::Read => {
            let controllers = routes.values().filter_map(|(login, machine)| Some(((*machine)?, login.clone())));
            let controllers = controllers.filter(|(machine, _)| machine.role.is_controller()).collect();
            tokio::join!(probing, observe_api(pool, subject, controllers, Duration::from_secs(5)))
        }
        // After the hosts, so that the API shows whatever the steps that they have finished did.
        Patience::Job { .. } => {
            let hosts = probing.await;
            let controllers = serving_first(subject, &routes, &hosts);
            let api = observe_api(pool, subject, controllers, Duration::from_secs(10)).await;
            (hosts, api)
        }
    };
    let client = api.as_ref().ok().map(|(_, client)| client.clone());
    let (api, scope) = (api.map(|(facts, _)| facts), subject.spec.scope());
    (
        Observation {
            observed_at,
            hosts,
            api,
            cloud: None,
            managed: None,
            rancher: None,
            scope,
            config_secrets: config_secrets(subject),
        },
        client,
    )
}

fn config_secrets(subject: &Subject) -> String {
    let texts = subject.spec.config_texts_with_secrets().into_iter();
    let filled: Vec<_> = texts.map(|text| subject.secrets.fill(text).ok()).collect();
    if filled.is_empty() { String::new() } else { digest(json!([subject.uid, filled]).to_string().as_bytes()) }
}

/// The recorded controllers that answered, at whatever address.
fn serving_first<'a>(
    subject: &'a Subject,
    routes: &BTreeMap<String, (Login, Option<&Machine>)>,
    hosts: &BTreeMap<String, Fact<HostFacts>>,
) -> Vec<(&'a Machine, Login)> {
    let controllers: Vec<_> = subject.record.machines.iter().filter(|machine| machine.role.is_controller()).collect();
    let mut found = Vec::new();
    for (route, facts) in hosts {
        let Ok(HostFacts { control_plane: Some(plane), host_key, .. }) = facts else { continue };
        let (login, recorded) = &routes[route];
        let is_it = |machine: &&&Machine| recorded.map_or(machine.host_key == *host_key, |it| it.id == machine.id);
        found.extend(controllers.iter().find(is_it).map(|machine| (!plane.api_ready, *machine, login.clone())));
    }
    // One that stays is still there at the end of the plan.
    let staying: HashSet<_> = subject.spec.hosts().map(|(pool, host)| subject.spec.login(pool, host).route()).collect();
    found.sort_by_cached_key(|(not_ready, _, login)| (*not_ready, !staying.contains(&login.route())));
    found.into_iter().map(|(_, machine, login)| (machine, login)).collect()
}

pub async fn observe_host(
    pool: &ssh::Pool,
    subject: &Subject,
    login: &Login,
    machine: Option<&Machine>,
    patience: Patience<'_>,
) -> Fact<HostFacts> {
    let fence = match patience {
        Patience::Job { fence, .. } => fence.filter(|_| machine.is_some()),
        Patience::Read => None,
    };
    let known_key = machine.map(|machine| &machine.host_key);
    let (session, on_previous_key) =
        access::log_in(pool, subject, login, known_key, patience.connecting(&login.route())).await?;
    let paths: BTreeSet<_> = subject.spec.files.iter().map(|file| &file.path).chain(&subject.record.files).collect();
    let files = paths.into_iter().map(String::as_str).collect::<Vec<_>>().join("\n");
    let public_key = |credential| subject.identities.get(credential).map(|identity| identity.public_key());
    // Two credentials may hold one key, and differ only in their sudo password.
    let previous_key = login.previous_credential.as_ref().and_then(public_key);
    let previous_key = previous_key.filter(|key| Some(key) != public_key(&login.credential).as_ref());
    let questions = probe::Questions {
        cluster: subject.uid,
        spec: &subject.spec,
        fence,
        files: &files,
        user: &login.user,
        previous_key,
    };
    let output = session.run(probe::command(questions).text(), patience.probing()).await?;
    let failed = |cause| Unknown::new(UnknownCode::ProbeFailed, format!("cannot observe {}: {cause}", login.name()));
    let mut facts = probe::read(&output.stdout, Utc::now().timestamp()).map_err(failed)?;
    if fence.is_some_and(|epoch| facts.epoch < epoch) {
        return Err(failed("its epoch cannot be written to /var/lib/kubewright; is the disk full?".into()));
    }
    hide_secret_files(subject, &mut facts);
    Ok(HostFacts { host_key: session.host_key(), bastion_key: session.bastion_key(), on_previous_key, ..facts })
}

/// A file that is as the spec says gets the digest of its text there. Of any other that may hold a secret, none is kept.
fn hide_secret_files(subject: &Subject, facts: &mut HostFacts) {
    for (path, mode) in &facts.modes {
        let Some(actual) = facts.files.get_mut(path) else { continue };
        let mut wanted = subject.spec.files.iter().filter(|file| file.path == *path);
        let may_be_secret = mode & 0o004 == 0 || wanted.clone().any(File::is_secret);
        match wanted.find(|file| subject.secrets.fill(&file.content).is_ok_and(|it| digest(it.as_bytes()) == *actual)) {
            Some(file) => *actual = digest(file.content.as_bytes()),
            None if may_be_secret => actual.clear(),
            None => {}
        }
    }
}

impl From<ssh::Error> for Unknown {
    fn from(error: ssh::Error) -> Self {
        let code = match error {
            ssh::Error::Unreachable(_) | ssh::Error::TimedOut(_) => UnknownCode::Unreachable,
            ssh::Error::HostKeyChanged(_) => UnknownCode::HostKeyChanged,
            ssh::Error::LoginRefused(_) | ssh::Error::ForwardingRefused(_) => UnknownCode::LoginRefused,
            ssh::Error::NoRoot(_) => UnknownCode::NoRoot,
        };
        Self::new(code, error.to_string())
    }
}

async fn observe_api(
    pool: &ssh::Pool,
    subject: &Subject,
    controllers: Vec<(&Machine, Login)>,
    patience: Duration,
) -> Fact<(ApiFacts, Api)> {
    let unavailable = |reason| Unknown::new(UnknownCode::ApiUnavailable, reason);
    if !subject.record.established {
        return Err(unavailable("the cluster has not been created yet".into()));
    }
    if controllers.is_empty() {
        return Err(unavailable("no controller that runs an API server could be observed".into()));
    }
    let api = access::api(pool, subject, controllers, patience).await.map_err(unavailable)?;
    let facts = api_facts(&api).await.map_err(|error| unavailable(error.message))?;
    let local_volumes = volumes::local(&api, &facts.nodes, &subject.record.machines).await;
    let local_volumes = local_volumes.map_err(|error| unavailable(error.message))?;
    Ok((ApiFacts { objects: observe_objects(subject, &api).await, local_volumes, ..facts }, api))
}

pub async fn observe_objects(subject: &Subject, api: &Api) -> BTreeMap<String, ObjectFacts> {
    let objects = &Objects::new(api);
    let mut all: BTreeMap<_, _> =
        subject.record.objects.iter().map(|(key, id)| (key.clone(), (id.clone(), None))).collect();
    all.extend(subject.spec.manifests.iter().map(|it| (ObjectId::of(it).key(), (ObjectId::of(it), Some(it)))));
    let mut reads = Vec::new();
    for (key, (id, wanted)) in all {
        reads.push(async move {
            let facts = match wanted.map(|object| (object, subject.secrets.fill_all(object))) {
                Some((object, Ok(filled))) => {
                    objects.observe(&filled, filled != *object).await.map_err(|it| it.message)
                }
                Some((_, Err(reason))) => Err(reason),
                None => objects.observe_dropped(&id).await.map_err(|error| error.message),
            };
            (key, facts.unwrap_or_else(|reason| ObjectFacts::Unknown(subject.secrets.redact(reason))))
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
