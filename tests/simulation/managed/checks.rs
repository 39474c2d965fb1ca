//! The rules that no history of a managed cluster may break.

use super::{
    Account, FOREIGN_POOL,
    account::{Cluster, Pool, addon_version},
    calls::Call,
};
use crate::simulation::world::World;
use kubewright_core::{
    desired::{DesiredPool, DesiredState},
    managed::{ManagedAction, State},
    observation::Readiness,
};
use kubewright_providers::ResolvedCluster;

/// The spec's name, without the number of a replacement.
pub fn pool_of(name: &str) -> &str {
    name.split('-').next().unwrap()
}

fn stands_for(asked: &DesiredPool, name: &str, pool: &Pool) -> bool {
    pool_of(name) == asked.name && pool.facts.fixed == asked.managed.as_ref().unwrap().fixed
}

impl Account {
    pub fn breakage(&self) -> Option<String> {
        self.api().err().map(|unknown| unknown.reason)
    }
}

impl World {
    fn recorded_cluster(&self) -> Option<&Cluster> {
        let id = self.database.record.managed.id.as_ref()?;
        self.account.as_ref()?.clusters.iter().find(|it| it.facts.id == *id)
    }

    pub fn check_call(&mut self, Call { action, scope, epoch, .. }: &Call) {
        let (is_deleting, is_current) = (self.database.deleting, *epoch == self.database.epoch);
        let highest = self.account().highest_minor;
        let Some(cluster) = self.recorded_cluster() else {
            let is_again = matches!(action, ManagedAction::CreateCluster) && scope.record.established;
            return self.require(!is_again, || "the cluster is created a second time".into());
        };
        let fault = match action {
            _ if action.pool() == Some(FOREIGN_POOL) && !is_deleting => "someone else's pool is changed",
            _ if cluster.facts.minor > highest => "the cluster has been upgraded too far",
            ManagedAction::DeleteCluster(id)
                if *id == cluster.facts.id && !is_deleting && !cluster.pools.is_empty() =>
            {
                "a cluster in use is deleted"
            }
            ManagedAction::DeleteCluster(_)
                if cluster.has_load_balancer && cluster.facts.state != State::Deleting && is_deleting =>
            {
                "a load balancer is left behind"
            }
            ManagedAction::DeletePool { name, id } if !is_deleting && is_current => {
                let pool = cluster.pools.get(name).filter(|it| it.facts.id == *id && it.facts.state != State::Deleting);
                let was_drained = |it: &Pool| it.nodes.values().any(|node| node.unschedulable);
                let is_undrained = pool.is_some_and(|it| it.has_served && !it.nodes.is_empty() && !was_drained(it));
                if is_undrained && self.is_calm { "a pool is deleted without a drain" } else { return }
            }
            _ => return,
        };
        self.require(false, || format!("{fault}: {}", action.summary()));
    }

    /// A pool that works goes only once each of the spec's has had all its nodes.
    pub fn check_successors(&mut self, scope: &ResolvedCluster, name: &str, is_foreseeable: bool) {
        let Some(cluster) = self.recorded_cluster().filter(|_| is_foreseeable) else { return };
        let works = cluster
            .pools
            .get(name)
            .is_some_and(|it| it.has_served && it.nodes.values().any(|it| it.readiness == Readiness::Ready));
        // After a late call, a new pool may have the machines of an earlier spec. It serves, and is replaced in turn.
        let has_lagged = self.account.as_ref().unwrap().has_lagged;
        let has_successor = |asked: &DesiredPool| {
            let has_nodes = |it: &Pool| it.has_served || it.nodes.len() == it.facts.size.desired as usize;
            cluster.pools.iter().any(|(other, it)| {
                other != name
                    && (stands_for(asked, other, it) || has_lagged && pool_of(other) == asked.name)
                    && has_nodes(it)
            })
        };
        let is_covered = scope.desired().spec.pools.iter().all(has_successor);

        self.require(!works || is_covered, || format!("the pool {name} is drained before its successor serves"));
    }

    pub fn check_service(&mut self, scope: &ResolvedCluster) {
        let Some(account) = &self.account else { return };
        let (asked, staying) =
            (scope.desired().spec, account.clusters.iter().filter(|it| it.facts.state != State::Deleting));
        let [cluster] = Vec::from_iter(staying)[..] else {
            return self.require(false, || "the account does not have one cluster".into());
        };
        let (service, minor) = (asked.service.as_ref().unwrap(), cluster.facts.minor);
        let pools: Vec<_> = cluster.pools.iter().filter(|(name, _)| *name != FOREIGN_POOL).collect();
        let is_whole = |asked: &DesiredPool| {
            let Some((_, pool)) = pools.iter().find(|(name, it)| stands_for(asked, name, it)) else { return false };
            let scaling = asked.scaling().unwrap();
            let sizes = if scaling.autoscale {
                scaling.min.unwrap()..=scaling.max.unwrap()
            } else {
                scaling.desired..=scaling.desired
            };
            sizes.contains(&(pool.nodes.len() as u32))
                && pool.nodes.values().all(|node| {
                    let labels = node.labels.iter().filter(|(key, _)| *key != account.vendor.pool_label);
                    // A write that rests on a stale read can bring back a label that is no longer on record as ours.
                    labels
                        .filter(|(key, _)| !account.has_lagged || asked.template.labels.contains_key(*key))
                        .eq(&asked.template.labels)
                        && (node.readiness, node.unschedulable) == (Readiness::Ready, false)
                        && node.version == addon_version(minor)
                })
        };
        let addons = cluster.addons.iter().map(|(name, it)| (name, it.version.clone()));
        let checks = [
            ("version", service.minor.is_none_or(|it| it == minor) && minor <= account.highest_minor),
            ("pools", pools.len() == asked.pools.len() && asked.pools.iter().all(is_whole)),
            ("add-ons", addons.eq(service.addons.iter().map(|name| (name, addon_version(minor))))),
            (
                "update policy",
                service.update_policy.is_none_or(|it| cluster.facts.update_policy.as_deref() == Some(it)),
            ),
        ];
        let Some((what, _)) = checks.into_iter().find(|(_, holds)| !holds) else { return };
        let labels = |pool: &Pool| Vec::from_iter(pool.nodes.values().map(|it| (it.labels.clone(), it.unschedulable)));
        let pools = Vec::from_iter(cluster.pools.iter().map(|(name, it)| (name.clone(), labels(it))));
        self.require(false, || format!("the {what} of the managed cluster, which has {pools:?}"));
    }

    pub fn check_service_deleted(&mut self) {
        let left = self.account.iter().flat_map(|it| &it.clusters).any(|it| it.facts.state != State::Deleting);
        self.require(!left, || "a cluster is left at the service".into());
    }
}
