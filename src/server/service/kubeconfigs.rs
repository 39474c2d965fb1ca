//! Issues kubeconfigs, and revokes them.

use super::{AuditedAction, Caller, Conflict, Error, Name, Page, Result, Service, requests};
use crate::engine::{ClusterScope, kubeconfigs::Order};
use kubewright_core::{
    api::{
        access::AccessRole,
        kubeconfig::{IssuedKubeconfig, IssuedKubeconfigList, Kubeconfig, KubeconfigRequest},
    },
    observation::{Adjustment, Observation},
};
use kubewright_providers::spec::Distribution;
use kubewright_store::{Session, StoredKubeconfig};
use std::time::{Duration, SystemTime};
use uuid::Uuid;

/// Keeps a script in a loop from filling the cluster's etcd.
const MAX_BINDINGS: i64 = 500;
const DEFAULT_SECONDS: u32 = 8 * 3600;
/// We never learn that the provider has removed a user, and its tokens last only minutes.
const LONGEST_WITH_OIDC: Duration = Duration::from_secs(24 * 3600);

impl Service {
    pub async fn create_kubeconfig(&self, caller: &Caller, name: Name<'_>, text: &[u8]) -> Result<Kubeconfig> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let KubeconfigRequest { role, ttl_seconds, revocable } = requests::kubeconfig(text)?;
        caller.needs(if revocable == Some(false) { AccessRole::Admin } else { role.needs() }, name.project)?;
        let (scope, observation) = self.established(name).await?;
        let has_keys = scope.spec.distribution.has_hosts();
        if !has_keys && revocable == Some(false) {
            return Err(Error::invalid("/revocable", "a managed cluster's kubeconfigs can always be revoked"));
        }
        let lifetime = Duration::from_secs(ttl_seconds.unwrap_or(DEFAULT_SECONDS).into());
        let not_after = latest_for(caller).into_iter().fold(SystemTime::now() + lifetime, SystemTime::min);
        let mut order =
            Order { id: Uuid::now_v7(), caller: &caller.name, role, not_after, revocable: revocable != Some(false) };
        let owner = caller.identity.key();
        // The admin token is the way in when the cluster is paused, or no binding can be written to it.
        let may_fall_back = revocable.is_none() && caller.is_admin_token() && has_keys;
        let or_shared = |bound| match bound {
            Err(Error::Upstream(_) | Error::Conflict(_)) if may_fall_back => Ok(false),
            bound => bound,
        };
        order.revocable = order.revocable && or_shared(self.may_bind(&scope, &owner).await)?;
        self.writes.session().await?.reserve_kubeconfig(scope.uid, order.id, role, &caller.name, &owner).await?;
        order.revocable = order.revocable
            && or_shared(self.clients.bind_kubeconfig(&scope, &order).await.map(|()| true).map_err(upstream))?;
        if !order.revocable {
            self.bind_shared_groups(&scope, &observation).await?;
        }
        let kubeconfig = self.clients.kubeconfig(&scope, &observation, &order).await;
        let kubeconfig =
            kubeconfig.map_err(|it| if has_keys { Error::Internal(it.to_string()) } else { upstream(it) })?;

        let mut transaction = self.writes.begin_for(name.project).await?;
        caller.hold_token(&mut transaction).await?;
        transaction.confirm_kubeconfig(&kubeconfig).await?;
        let (revocable, expires_at) = (order.revocable, kubeconfig.expires_at);
        let detail = format!(
            "{} until {expires_at}, revocable: {revocable}",
            serde_json::json!(role).as_str().unwrap_or_default()
        );
        caller.commit(transaction, entry("create_kubeconfig", name, order.id).noting(detail)).await?;
        tracing::info!(cluster = name.name, caller = caller.name, ?role, %expires_at, revocable, "issued a kubeconfig");
        Ok(kubeconfig)
    }

    /// An admin sees everyone's, and others see their own.
    pub async fn kubeconfigs(&self, caller: &Caller, name: Name<'_>, page: &Page) -> Result<IssuedKubeconfigList> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let (cluster, owner) = (self.stored(name).await?.uid, only_own(caller, name));
        let (before, rows) = (page.before(Uuid::max())?, page.rows_to_fetch()?);
        let mut items = self.reads.session().await?.kubeconfigs(cluster, owner.as_deref(), before, rows).await?;
        Ok(IssuedKubeconfigList { next_cursor: page.cut(&mut items, |it| it.id.to_string()), items })
    }

    /// If the cluster does not answer now, a worker goes on trying.
    pub async fn revoke_kubeconfig(&self, caller: &Caller, name: Name<'_>, id: &str) -> Result<IssuedKubeconfig> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let cluster = self.stored(name).await?;
        let (uid, owner) = (cluster.uid, only_own(caller, name));
        let mut transaction = self.writes.begin_for(name.project).await?;
        let found = find(&mut transaction, uid, id, owner.as_deref()).await?;
        if !found.issued.revocable {
            return Err(Conflict::NotRevocable.into());
        }
        transaction.revoke_kubeconfigs(Some(found.issued.id), &found.owner).await?;
        caller.commit(transaction, entry("revoke_kubeconfig", name, found.issued.id)).await?;

        let (scope, due) =
            (self.scopes.load(&self.reads, cluster).await?, [StoredKubeconfig { is_wanted: false, ..found }]);
        if let Err(error) = self.clients.settle_kubeconfigs(&self.writes, &scope, &due).await {
            tracing::warn!(cluster = name.name, %error, "a kubeconfig is not revoked yet");
        }
        Ok(find(&mut self.reads.session().await?, uid, id, None).await?.issued)
    }

    async fn established(&self, name: Name<'_>) -> Result<(ClusterScope, Observation)> {
        let cluster = self.stored(name).await?;
        if cluster.spec.distribution == Distribution::Attached {
            return Err(Error::invalid(
                "",
                "the server that an attached cluster is attached to issues its kubeconfigs",
            ));
        }
        if !cluster.record.established {
            return Err(Conflict::ClusterNotEstablished.into());
        }
        // The controller that it names has to be serving now.
        let is_fixed = cluster.spec.api_endpoint().is_some() || !cluster.spec.distribution.has_hosts();
        let max_age = if is_fixed { Duration::MAX } else { Duration::ZERO };
        self.fresh(name, Some(max_age)).await?;
        let stored = self.reads.session().await?.observation(cluster.uid).await?;
        let scope = self.scopes.load(&self.reads, cluster).await?;
        let observation = match stored {
            Some(observation) => observation,
            None => self.clients.observe(&scope).await,
        };
        Ok((scope, observation))
    }

    async fn may_bind(&self, scope: &ClusterScope, owner: &str) -> Result<bool> {
        if scope.spec.paused {
            return Err(Conflict::ClusterPaused.into());
        }
        match self.reads.session().await?.bound_kubeconfigs(scope.uid, owner).await? {
            ..MAX_BINDINGS => Ok(true),
            _ => Err(Conflict::LimitReached(format!(
                "a caller has at most {MAX_BINDINGS} kubeconfigs for a cluster; revoke some"
            ))
            .into()),
        }
    }

    async fn bind_shared_groups(&self, scope: &ClusterScope, observation: &Observation) -> Result<()> {
        let has_roles = observation.api.as_ref().is_ok_and(|api| api.adjustments.contains(&Adjustment::AccessRoles));
        match scope.record.adoption.as_ref().is_some_and(|adoption| adoption.foreign) && !has_roles {
            false => Ok(()),
            true if scope.spec.paused => Err(Conflict::ClusterPaused.into()),
            true => self.clients.bind_shared_groups(scope).await.map_err(upstream),
        }
    }
}

fn latest_for(caller: &Caller) -> Option<SystemTime> {
    let with_oidc = || (!caller.is_admin_token()).then(|| SystemTime::now() + LONGEST_WITH_OIDC);
    caller.token_expiry().map(SystemTime::from).or_else(with_oidc)
}

fn only_own(caller: &Caller, name: Name<'_>) -> Option<String> {
    (!caller.has(AccessRole::Admin, Some(name.project))).then(|| caller.identity.key())
}

async fn find(session: &mut Session, cluster: Uuid, id: &str, owner: Option<&str>) -> Result<StoredKubeconfig> {
    let missing = || Error::not_found("kubeconfig", id);
    let found = session.kubeconfig(cluster, id.parse().map_err(|_| missing())?).await?;
    found.filter(|it| owner.is_none_or(|owner| it.owner == owner)).ok_or_else(missing)
}

fn entry<'a>(action: &'static str, name: Name<'a>, id: Uuid) -> AuditedAction<'a> {
    AuditedAction::new(action, Some(name.project), format!("clusters/{}/kubeconfigs/{id}", name.name))
}

fn upstream(error: anyhow::Error) -> Error {
    Error::Upstream(error.to_string())
}
