//! A worker's steps at the service, as `Live::at_service` takes them.

use super::calls::Call;
use crate::simulation::{
    worker::{Backend, next_tick},
    world::World,
};
use kubewright_core::{
    failure::{Effect, Failure, FailureKind},
    managed::{ManagedAction, ManagedFacts, State},
    observation::{NodeFacts, Readiness},
    template,
};
use kubewright_providers::ResolvedCluster;
use rand::RngExt;

const PATIENCE: usize = 12;

impl Backend {
    pub async fn at_service(&self, scope: &ResolvedCluster, action: &ManagedAction) -> Effect {
        let is_late = self.epoch != self.world().database.epoch;
        self.world().account().has_lagged |= is_late;
        let is_busy = |state: &State| matches!(state, State::Busy(_));
        match action {
            ManagedAction::AwaitCluster => {
                self.poll(scope, |facts| Ok(!facts.cluster.as_ref().is_some_and(|it| is_busy(&it.state)))).await
            }
            ManagedAction::AwaitAddon(name) => {
                self.poll(scope, |facts| {
                    Ok(!facts.addons.iter().filter_map(|it| it.get(name)).any(|it| is_busy(&it.state)))
                })
                .await
            }
            ManagedAction::AwaitPool { name, .. } => self.poll(scope, |facts| self.serves(facts, name)).await,
            ManagedAction::ApplyTemplate { name, nodes, owned, template, .. } => {
                self.world().edit_nodes(name, |name, node| {
                    if nodes.iter().any(|it| it == name) {
                        template::applied_over(owned, template, node)
                    } else {
                        node.clone()
                    }
                })
            }
            ManagedAction::DrainPool(name) => {
                let mut world = self.world();
                if world.budget_blocks {
                    world.edit_nodes(name, |_, node| template::uncordoned(node))?;
                    return Err(Failure::terminal("a disruption budget keeps a pod"));
                }
                let label = world.account().vendor.pool_label;
                let works =
                    |node: &NodeFacts| node.readiness == Readiness::Ready && node.labels.get(label) == Some(name);
                let is_foreseeable = self
                    .with_observation(|seen| seen.api.iter().flat_map(|api| api.nodes.values()).any(works))
                    && self.is_foreseeable(&world);
                world.check_successors(scope, name, is_foreseeable);
                world.edit_nodes(name, |_, node| template::cordoned(node))
            }
            ManagedAction::DeleteLoadBalancers => {
                let mut world = self.world();
                world.api().map_err(|unknown| Failure::waiting(unknown.reason))?;
                world.account().own().into_iter().for_each(|it| it.has_load_balancer = false);
                Ok(String::new())
            }
            write => {
                let planned_at = self.with_observation(|seen| seen.observed_at.timestamp() as u32);
                self.send(Call { action: write.clone(), scope: scope.clone(), epoch: self.epoch, planned_at })?;
                self.moment().await;
                self.poll(scope, |facts| write.shows_in(facts).map_err(Failure::retryable)).await
            }
        }
    }

    fn send(&self, call: Call) -> Result<(), Failure> {
        let (is_late, mut world) = (self.goes_wrong(), self.world());
        if world.account().is_down {
            return Err(Failure::waiting("the service does not answer"));
        }

        if !is_late {
            return world.take_call(&call);
        }
        let delay = world.random.random_range(1..20);
        world.account().has_lagged = true;
        world.account().late.push((delay, call));
        Err(Failure::new(FailureKind::Lost, "no reply"))
    }

    async fn poll(&self, scope: &ResolvedCluster, is_done: impl Fn(&ManagedFacts) -> Result<bool, Failure>) -> Effect {
        for _ in 0..PATIENCE {
            let facts = self.world().read_service(&scope.record.managed).unwrap();
            if is_done(&facts.map_err(|unknown| Failure::waiting(unknown.reason))?)? {
                return Ok(String::new());
            }
            next_tick().await;
        }
        Err(Failure::waiting("the service to finish"))
    }

    fn serves(&self, facts: &ManagedFacts, name: &str) -> Result<bool, Failure> {
        let (cluster, pool) =
            facts.cluster.as_ref().zip(facts.pools.get(name)).ok_or(Failure::waiting("it is gone"))?;
        let mut world = self.world();
        let (api, label) =
            (world.api().map_err(|unknown| Failure::waiting(unknown.reason))?, world.account().vendor.pool_label);
        let nodes: Vec<_> =
            api.nodes.iter().filter(|(_, node)| node.labels.get(label).is_some_and(|it| it == name)).collect();
        let is_behind = pool.state == State::Ready && pool.minor.is_some_and(|minor| minor < cluster.minor);
        match pool.shortfall(&nodes, cluster.minor) {
            Some(words) if is_behind || matches!(pool.state, State::Failed(_)) => Err(Failure::waiting(words)),
            shortfall => Ok(shortfall.is_none()),
        }
    }
}

impl World {
    fn edit_nodes(&mut self, pool: &str, edit: impl Fn(&str, &NodeFacts) -> NodeFacts) -> Effect {
        self.api().map_err(|unknown| Failure::waiting(unknown.reason))?;
        let pools = self.account().clusters.iter_mut().filter_map(|cluster| cluster.pools.get_mut(pool));
        pools.flat_map(|pool| &mut pool.nodes).for_each(|(name, node)| *node = edit(name, node));
        Ok(String::new())
    }
}
