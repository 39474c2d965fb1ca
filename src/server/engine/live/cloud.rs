//! Observes a cluster's cloud, and takes the steps there.

use super::{Live, access, waits};
use crate::engine::{Clients, ClusterScope};
use futures::{StreamExt, stream};
use kubewright_core::{
    action::{Action, Blocker, PlanGraph},
    api::problem::some_of,
    cloud::{Arrival, CloudAction, CloudFacts, CloudRecord, Power, Server, Stage},
    failure::{Effect, Failure, FailureKind},
    observation::{Fact, Unknown, UnknownCode},
};
use kubewright_providers::{
    client::Urgency,
    clouds::{HostKeys, Provider, ProviderScope, arrival},
    spec::Login,
};
use kubewright_transport::ssh;
use std::{collections::BTreeMap, time::Duration};
use tokio::time::{Instant, sleep, timeout};

pub(super) const CONCURRENT_LOGINS: usize = 128;
pub(super) const CONNECTING: Duration = Duration::from_secs(5);
const READ_LIMIT: Duration = Duration::from_secs(15);

pub(super) fn public_key(scope: &ClusterScope) -> String {
    let identity = scope.spec.ssh.credential.as_ref().and_then(|name| scope.identities.get(name));
    identity.map(|identity| identity.public_key()).unwrap_or_default()
}

pub(super) fn provider<'a>(
    clients: &'a Clients,
    scope: &'a ClusterScope,
    public_key: &'a str,
    urgency: Urgency,
) -> Result<Box<dyn Provider + 'a>, kubewright_providers::client::Error> {
    let provider_scope = ProviderScope { owner: scope.owner(), record: &scope.record.cloud, public_key };
    let cloud = scope.spec.cloud().expect("only a cluster in a cloud has steps there");
    cloud.provider(&clients.clouds, provider_scope, &scope.secrets, urgency)
}

/// Absent for a cluster without a cloud.
pub async fn observe(clients: &Clients, scope: &ClusterScope, urgency: Urgency) -> Option<Fact<CloudFacts>> {
    scope.spec.cloud()?;
    let facts = facts(clients, scope, urgency).await;
    Some(facts.map_err(|unknown| Unknown { reason: scope.secrets.redact(unknown.reason), ..unknown }))
}

async fn facts(clients: &Clients, scope: &ClusterScope, urgency: Urgency) -> Fact<CloudFacts> {
    let public_key = public_key(scope);
    let provider = provider(clients, scope, &public_key, urgency)?;
    let late = |_| Unknown::new(UnknownCode::CloudUnavailable, format!("no inventory in {} s", READ_LIMIT.as_secs()));
    let inventory = match urgency {
        Urgency::Read => timeout(READ_LIMIT, provider.inventory()).await.map_err(late)??,
        Urgency::Job => provider.inventory().await?,
    };
    drop(provider);
    let record = &CloudRecord { user: inventory.user.clone(), ..scope.record.cloud.clone() };
    let running = record.servers.iter().filter(|it| !it.admitted && it.stage != Stage::Retired).filter_map(|server| {
        let facts = inventory.servers.get(&server.name).filter(|it| it.power == Power::Running && !it.unmarked)?;
        server.id.as_ref().is_none_or(|id| Some(id) == facts.id.as_ref()).then(|| server.with_facts(facts))
    });
    let arrivals = arrivals(&clients.ssh, scope, record, running.collect()).await;
    Ok(CloudFacts { inventory, public_key, arrivals })
}

/// Makes a plan's check of the catalogue, which only reads, ahead of its job. A cloud that does not answer has refused nothing.
pub async fn catalogue_refusal(clients: &Clients, scope: &ClusterScope, graph: &PlanGraph) -> Option<Blocker> {
    let check = graph.tasks.iter().find_map(|task| match &task.action {
        Action::Cloud(check @ CloudAction::CheckCatalogue(_)) => Some(check),
        _ => None,
    })?;
    let public_key = public_key(scope);
    let provider = provider(clients, scope, &public_key, Urgency::Read).ok()?;
    let failure = Failure::from(timeout(READ_LIMIT, provider.perform(check)).await.ok()?.err()?);
    let (code, message) = (UnknownCode::CloudRefused.into(), scope.secrets.redact(failure.message));
    (failure.kind == FailureKind::Terminal).then_some(Blocker { code, host: None, message, terminal: true })
}

/// Leaves out those that cannot be asked yet.
async fn arrivals(
    pool: &ssh::Pool,
    scope: &ClusterScope,
    record: &CloudRecord,
    servers: Vec<Server>,
) -> BTreeMap<String, Fact<Arrival>> {
    let Some(cloud) = scope.spec.cloud() else { return BTreeMap::new() };
    let mut questions = Vec::new();
    for server in servers {
        let Some((login, address)) = scope.given.login_of(record, &server).zip(server.private_address) else {
            continue;
        };
        if server.first_key.is_some() || cloud.host_keys() == HostKeys::FirstSeen {
            questions.push(async move {
                let asking = async {
                    let booting =
                        |error: ssh::Error| Unknown::new(UnknownCode::Booting, format!("{}: {error}", server.name));
                    let session = log_in(pool, scope, &login, &server).await.map_err(booting)?;
                    arrival::ask(&session, &server.name, address, cloud).await
                };
                (server.name.clone(), asking.await)
            });
        }
    }
    stream::iter(questions).buffer_unordered(CONCURRENT_LOGINS).collect().await
}

/// Under its lasting key if that is known and in place, else under the one that the cloud vouches for.
async fn log_in(
    pool: &ssh::Pool,
    scope: &ClusterScope,
    login: &Login,
    server: &Server,
) -> Result<ssh::Session, ssh::Error> {
    if server.host_key.is_none() && scope.spec.cloud().is_some_and(|it| it.host_keys() == HostKeys::FirstSeen) {
        return access::connect(pool, scope, login, None, CONNECTING).await;
    }
    let mut result = Err(ssh::Error::HostKeyChanged(format!("no host key of {} is known", server.name)));
    for key in server.host_key.iter().chain(&server.first_key) {
        if matches!(result, Err(ssh::Error::HostKeyChanged(_))) {
            let pinned = Login { host_key: Some(key.clone()), ..login.clone() };
            result = access::connect(pool, scope, &pinned, None, CONNECTING).await;
        }
    }
    result
}

impl Live<'_> {
    pub(super) async fn in_cloud(&self, scope: &ClusterScope, action: &CloudAction) -> Effect {
        match action {
            CloudAction::AwaitServers(names) => self.await_servers(scope, names).await,
            CloudAction::ReplaceHostKey(server) => self.replace_host_key(scope, server).await,
            _ => {
                let public_key = public_key(scope);
                provider(self.clients, scope, &public_key, Urgency::Job)?.perform(action).await?;
                Ok(String::new())
            }
        }
    }

    /// Asks only the servers, so that a long boot costs no calls to the cloud.
    async fn await_servers(&self, scope: &ClusterScope, names: &[String]) -> Effect {
        let (record, deadline) = (&scope.record.cloud, Instant::now() + waits::LIMIT);
        let mut awaited: Vec<_> = record.servers.iter().filter(|it| names.contains(&it.name)).cloned().collect();
        loop {
            let answers = arrivals(&self.clients.ssh, scope, record, awaited.clone()).await;
            let reason =
                |server: &Server| answers.get(&server.name)?.as_ref().err().filter(|it| !it.code.is_terminal());
            awaited.retain(|server| reason(server).is_some());
            if awaited.is_empty() {
                return Ok(String::new());
            }
            if Instant::now() >= deadline {
                let reasons: Vec<_> = awaited.iter().filter_map(|server| Some(&reason(server)?.reason)).collect();
                return Err(Failure::waiting(some_of(&reasons, 5, "; ")));
            }
            sleep(Duration::from_millis(500 + 10 * awaited.len() as u64)).await;
        }
    }

    async fn replace_host_key(&self, scope: &ClusterScope, server: &Server) -> Effect {
        let login = scope.given.login_of(&scope.record.cloud, server);
        let login = login.ok_or_else(|| Failure::waiting(format!("there is no way to {} yet", server.name)))?;
        let output = arrival::replace_host_key(&log_in(&self.clients.ssh, scope, &login, server).await?).await?;
        if output.status != 0 {
            return Err(Failure { output: output.stderr, ..Failure::retryable("sshd did not take the key") });
        }
        // sshd is deaf for a moment while it reloads.
        let deadline = Instant::now() + CONNECTING * 4;
        loop {
            match access::connect(&self.clients.ssh, scope, &login, None, CONNECTING).await {
                Ok(session) => return Ok(session.host_key()),
                Err(error) if Instant::now() >= deadline => return Err(Failure::retryable(error.to_string())),
                Err(_) => sleep(Duration::from_millis(250)).await,
            }
        }
    }
}
