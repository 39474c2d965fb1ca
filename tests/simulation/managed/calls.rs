//! What the service does with a call that writes.

use super::account::{Cluster, Pool, addon_version, busy};
use crate::simulation::{history::Sabotage, world::World};
use kubewright_core::{
    desired::DesiredState,
    failure::Failure,
    managed::{AddonFacts, ClusterFacts, ManagedAction, PoolFacts, Size, State},
    observation::NodeFacts,
    spec::Template,
    template,
};
use kubewright_providers::ResolvedCluster;
use rand::RngExt;

pub struct Call {
    pub action: ManagedAction,
    /// What its sender knew.
    pub scope: ResolvedCluster,
    pub epoch: i64,
    /// The tick of the observation that it was planned from.
    pub planned_at: u32,
}

impl World {
    pub fn take_call(&mut self, call: &Call) -> Result<(), Failure> {
        // A real pool takes longer to come into service than a call can be late.
        if matches!(&call.action, ManagedAction::CreatePool { name, .. } if self.account.iter().any(|it| it.served_at.get(name) >= Some(&call.planned_at)))
        {
            return Ok(());
        }
        let (Call { action, scope, .. }, vendor) = (call, self.account().vendor);
        let (id, is_doomed) = (self.next_serial().to_string(), self.random.random_ratio(self.flakiness, 100));
        let asked = scope.desired().spec;
        let service = asked.service.as_ref().unwrap();
        self.check_call(call);
        let looks_first = self.sabotage != Some(Sabotage::UpgradesLookUndone);
        let clusters = &mut self.account().clusters;
        if matches!(action, ManagedAction::CreateCluster) {
            let facts = ClusterFacts {
                id,
                state: busy(),
                minor: service.minor.unwrap_or(33),
                endpoint: None,
                fixed: service.fixed.clone(),
                update_policy: vendor.first_update_policy.map(|it| service.update_policy.unwrap_or(it).into()),
                is_protected: false,
            };
            let (pools, addons, target, has_served, has_load_balancer) = Default::default();
            let new = Cluster { facts, pools, addons, target, has_served, has_load_balancer };
            clusters.extend((clusters.is_empty() || !vendor.has_unique_names).then_some(new));
            return Ok(());
        }
        // Where a deletion goes by name, the client takes a last look.
        let meant =
            if let ManagedAction::DeleteCluster(id) = action { Some(id) } else { scope.record.managed.id.as_ref() };
        let Some(cluster) = clusters.iter_mut().find(|it| Some(&it.facts.id) == meant) else {
            let is_deletion = matches!(action, ManagedAction::DeleteCluster(_) | ManagedAction::DeletePool { .. });
            return if is_deletion { Ok(()) } else { Err(Failure::retryable("there is no such cluster")) };
        };
        let (is_ready, minor) = (cluster.facts.state == State::Ready, cluster.facts.minor);

        let in_use = || Err(Failure::waiting("it is in use"));
        match action {
            ManagedAction::DeleteCluster(_) if !vendor.pools_follow_cluster && !cluster.pools.is_empty() => {
                return in_use();
            }
            ManagedAction::DeleteCluster(_) => cluster.facts.state = State::Deleting,
            ManagedAction::DeletePool { name, id } => cluster
                .pools
                .get_mut(name)
                .filter(|it| it.facts.id == *id)
                .into_iter()
                .for_each(|it| it.facts.state = State::Deleting),
            _ if !is_ready => return in_use(),
            ManagedAction::SetUpdatePolicy(policy) => cluster.facts.update_policy = Some((*policy).into()),
            // Where the call names no version, the client takes a last look.
            ManagedAction::UpgradeCluster(target) if *target != minor + 1 && looks_first => {}
            ManagedAction::UpgradeCluster(_) => (cluster.facts.state, cluster.target) = (busy(), Some(minor + 1)),
            ManagedAction::CreateAddon(name) => {
                let new =
                    AddonFacts { state: busy(), version: addon_version(minor), default: None, failed_to_create: false };
                cluster.addons.entry(name.clone()).or_insert(new);
            }
            ManagedAction::UpgradeAddon { name, version } => {
                let addon = cluster.addons.get_mut(name).ok_or(Failure::retryable("there is no such add-on"))?;
                (addon.state, addon.version) = (busy(), version.clone());
            }
            ManagedAction::CreatePool { name, pool, size } => {
                let pool = asked.pool(pool).unwrap();
                let carried = (service.capabilities.carried)(&pool.template);
                let facts = PoolFacts {
                    id,
                    state: busy(),
                    fixed: pool.managed.as_ref().unwrap().fixed.clone(),
                    size: Size { autoscale: size.autoscale.filter(|_| vendor.has_autoscaler), ..*size },
                    template: template::applied_over(&Template::default(), &carried, &NodeFacts::default()),
                    minor: Some(minor).filter(|_| !vendor.pools_follow_cluster),
                    release: None,
                    failed_to_delete: false,
                };
                let new = Pool { facts, minor, nodes: Default::default(), has_served: false, is_doomed };
                cluster.pools.entry(name.clone()).or_insert(new);
            }
            ManagedAction::UpdatePool(change) => {
                let pool = cluster
                    .pools
                    .get_mut(&change.name)
                    .filter(|it| vendor.has_unique_names || it.facts.id == change.before.id);
                let Pool { facts, .. } = pool.ok_or(Failure::retryable("there is no such pool"))?;
                if matches!(facts.state, State::Busy(_) | State::Deleting) {
                    return in_use();
                }
                facts.size = Size { desired: change.desired().unwrap_or(facts.size.desired), ..change.size };
                (facts.state, facts.template) = (busy(), change.template.clone());
            }
            ManagedAction::UpgradePool { name, minor: target, .. } => {
                let pool = cluster.pools.get_mut(name).ok_or(Failure::retryable("there is no such pool"))?;
                if pool.facts.state != State::Ready {
                    return in_use();
                }
                (pool.facts.state, pool.minor) = (busy(), pool.minor.max(*target));
            }
            other => panic!("{other:?} is no call to the service"),
        }
        Ok(())
    }
}
