//! Gives kubeconfigs their rights in a cluster, and takes them away.
//!
//! Kubernetes cannot revoke a certificate. So each kubeconfig is in a group of its own, and loses its role binding.

use super::{Clients, ClusterScope, live, schedule::ClusterScopes};
use anyhow::{Context, Result, anyhow};
use kubewright_core::{
    api::kubeconfig::{Kubeconfig, KubeconfigRole},
    desired::DesiredState,
    observation::Observation,
};
use kubewright_planner as planner;
use kubewright_providers::client::Urgency;
use kubewright_store as store;
use kubewright_store::{Store, StoredKubeconfig};
use kubewright_transport::kubernetes::{
    Api, access,
    access::{Grant, Holder},
};
use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, SystemTime},
};
use tokio::task::JoinSet;
use uuid::Uuid;

const ROUND: Duration = Duration::from_secs(2);

pub struct Order<'a> {
    pub id: Uuid,
    pub caller: &'a str,
    pub role: KubeconfigRole,
    pub not_after: SystemTime,
    pub revocable: bool,
}

impl Clients {
    /// Without `spec.endpoint`, it points at a controller that `observation` shows to be serving.
    pub async fn kubeconfig(
        &self,
        scope: &ClusterScope,
        observation: &Observation,
        order: &Order<'_>,
    ) -> Result<Kubeconfig> {
        if holder(scope) == Holder::ServiceAccount {
            let api_access =
                live::managed::api_access(self, scope, Urgency::Job).await.map_err(|cause| anyhow!(cause))?;
            return access::token_kubeconfig(&api_access, order.id, &scope.name, order.caller, order.not_after).await;
        }
        let address = planner::api_address(&scope.desired(), observation);
        let (address, address_is_certified) = address.context("the cluster has no controller on record")?;
        let &Order { id, caller, role, not_after, revocable } = order;
        let cluster = &scope.name;
        let grant = Grant { id, revocable, cluster, address: &address, address_is_certified, caller, role, not_after };
        access::kubeconfig(&scope.keys()?, &grant)
    }

    pub async fn bind_kubeconfig(&self, scope: &ClusterScope, order: &Order<'_>) -> Result<()> {
        Ok(access::bind(&self.api(scope).await?, holder(scope), order.id, order.role, order.caller).await?)
    }

    /// A cluster that someone else built gets these only once a kubeconfig needs them.
    pub async fn bind_shared_groups(&self, scope: &ClusterScope) -> Result<()> {
        Ok(access::bind_roles(&self.api(scope).await?).await?)
    }

    /// Makes or removes the role binding of each, as its record says.
    pub async fn settle_kubeconfigs(
        &self,
        store: &Store,
        scope: &ClusterScope,
        due: &[StoredKubeconfig],
    ) -> Result<()> {
        let api = self.api(scope).await?;
        for StoredKubeconfig { issued, is_wanted, .. } in due {
            let is_bound = *is_wanted && issued.revocable;
            match is_bound {
                true => access::bind(&api, holder(scope), issued.id, issued.role, &issued.issued_to).await?,
                false => access::unbind(&api, holder(scope), issued.id).await?,
            }
            store.session().await?.settle_kubeconfig(issued.id, is_bound).await?;
        }
        Ok(())
    }

    async fn api(&self, scope: &ClusterScope) -> Result<Api> {
        live::any_api(self, scope).await.map_err(|cause| anyhow!(cause))
    }
}

fn holder(scope: &ClusterScope) -> Holder {
    if scope.spec.distribution.has_hosts() { Holder::Group } else { Holder::ServiceAccount }
}

/// Carries out revocations and expiries, and mends role bindings after a restore. Runs until it is dropped.
pub async fn sweep(store: Store, clients: Arc<Clients>, scopes: Arc<ClusterScopes>) {
    let mut under_way = JoinSet::new();
    loop {
        while under_way.try_join_next().is_some() {}
        // The dispatcher reports an outage.
        for (cluster, due) in take_due(&store).await.unwrap_or_default() {
            let (store, clients, scopes) = (store.clone(), clients.clone(), scopes.clone());
            under_way.spawn(async move {
                let settle = async {
                    let Some(cluster) = store.session().await?.cluster(cluster).await? else { return Ok(()) };
                    clients.settle_kubeconfigs(&store, &scopes.load(&store, cluster).await?, &due).await
                };
                if let Err(error) = settle.await {
                    tracing::warn!(%cluster, %error, "cannot change the role bindings of kubeconfigs; trying again");
                }
            });
        }
        tokio::time::sleep(ROUND).await;
    }
}

async fn take_due(store: &Store) -> store::Result<HashMap<Uuid, Vec<StoredKubeconfig>>> {
    let mut by_cluster: HashMap<_, Vec<_>> = HashMap::new();
    for (cluster, kubeconfig) in store.session().await?.take_due_kubeconfigs().await? {
        by_cluster.entry(cluster).or_default().push(kubeconfig);
    }
    Ok(by_cluster)
}
