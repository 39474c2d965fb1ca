//! Observes a cluster's link with Rancher, and takes the steps there.

use super::Live;
use crate::{
    engine::Subject,
    kubernetes::{Api, ApiError},
    model::{
        failure::{Effect, Failure},
        observation::{Fact, Unknown, UnknownCode},
        rancher::{Link, RancherAction, RancherFacts},
        spec::{Agent, Distribution, Placement},
    },
    rancher::{Server, agents},
};
use std::{collections::BTreeMap, time::Duration};
use tokio::time::{Instant, sleep};

/// How long a step gives Rancher to act on what it has written.
const ROLLOUT: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_millis(500);
const LOCAL: &str = "local";

/// Absent for a cluster without a link. An agent that is down takes Rancher's proxy with it, so `own` comes first.
pub async fn observe(subject: &Subject, own: Result<&Api, &Unknown>) -> Option<Fact<RancherFacts>> {
    let link = Link::current(&subject.spec, &subject.record)?;
    let unknown = |error: ApiError| {
        let is_final = matches!(error.status, Some(400 | 401 | 403 | 404));
        let code = if is_final { UnknownCode::RancherRefused } else { UnknownCode::RancherUnavailable };
        Unknown::new(code, subject.secrets.redact(format!("Rancher: {error}")))
    };
    let facts = async {
        let server = Server::new(&subject.secrets, &link.credential)
            .map_err(|it| Unknown::new(UnknownCode::RancherRefused, it))?;
        let entry = match &link.cluster_id {
            Some(id) => server.entry_by_id(id).await.map_err(unknown)?,
            None => server.registered_entry(&subject.name, subject.uid).await.map_err(unknown)?,
        };
        let api = match link.cluster_id.as_deref().filter(|_| subject.spec.distribution == Distribution::Attached) {
            Some(id) => server.downstream(id).map_err(unknown),
            None => own.cloned().map_err(Unknown::clone),
        };
        let unseen = |error: ApiError| Unknown::new(UnknownCode::ApiUnavailable, format!("Rancher's agents: {error}"));
        let workloads =
            async { agents::observe(&api?, link.cluster_id.as_deref() == Some(LOCAL)).await.map_err(unseen) }.await;
        Ok(RancherFacts { entry, workloads })
    };
    Some(facts.await)
}

fn failure(error: ApiError) -> Failure {
    match error.status {
        Some(401 | 403) => Failure::terminal(error.message),
        Some(429) => Failure::waiting(error.message),
        _ => error.into(),
    }
}

impl Live<'_> {
    pub(super) async fn in_rancher(&self, subject: &Subject, action: &RancherAction) -> Effect {
        let link = Link::current(&subject.spec, &subject.record).unwrap_or_default();
        let server = Server::new(&subject.secrets, &link.credential).map_err(Failure::terminal)?;
        let done = match action {
            RancherAction::Register => {
                let asked = |agent| Some((agent, subject.spec.rancher.as_ref()?.customization(agent)?.placement()));
                server.register(&subject.name, subject.uid, &Agent::ALL.into_iter().filter_map(asked).collect()).await
            }
            RancherAction::DisableUpgrades { owner, id } => server.disable_upgrades(owner, id).await,
            RancherAction::InstallAgent { id } => {
                let manifest = server.manifest(id).await.map_err(failure)?;
                let manifest =
                    manifest.ok_or_else(|| Failure::waiting("Rancher has yet to make the registration manifest"))?;
                return agents::install(&self.api(subject).await?, &manifest).await;
            }
            RancherAction::Customize { owner, id, agents } => {
                self.customize(subject, &server, owner, id.as_deref(), agents).await
            }
            RancherAction::RepairAgent { id, agent, placement } => {
                agents::repair(&self.downstream(subject, &server, id).await?, *agent, id == LOCAL, placement).await
            }
            RancherAction::Redeploy { id } => server.redeploy_if_due(id).await,
            RancherAction::Deregister { owner } => server.deregister(owner).await,
            RancherAction::RemoveAgent => agents::remove(&self.api(subject).await?).await,
        };
        done.map(|()| String::new()).map_err(failure)
    }

    async fn downstream(&self, subject: &Subject, server: &Server, id: &str) -> Result<Api, Failure> {
        match subject.spec.distribution {
            Distribution::Attached => Ok(server.downstream(id)?),
            _ => self.api(subject).await,
        }
    }

    /// No status tells that Fleet has dropped a setting, so this watches the agents change.
    async fn customize(
        &self,
        subject: &Subject,
        server: &Server,
        owner: &str,
        id: Option<&str>,
        asked: &BTreeMap<Agent, Placement>,
    ) -> Result<(), ApiError> {
        let running = || async {
            agents::observe(&self.downstream(subject, server, id?).await.ok()?, id == Some(LOCAL)).await.ok()
        };
        let before = running().await.unwrap_or_default();
        server.customize(owner, asked).await?;
        let deadline = Instant::now() + ROLLOUT;
        let is_unchanged =
            |now: BTreeMap<_, _>| asked.keys().any(|it| before.contains_key(it) && now.get(it) == before.get(it));
        while Instant::now() < deadline && running().await.is_some_and(is_unchanged) {
            if let Some(id) = id.filter(|_| asked.contains_key(&Agent::Cluster)) {
                server.redeploy_if_due(id).await?;
            }
            sleep(PAUSE).await;
        }
        Ok(())
    }
}
