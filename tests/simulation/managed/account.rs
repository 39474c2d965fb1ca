//! What the account holds, what the service does with it by itself, and what a read shows.

use super::{VENDORS, Vendor, calls::Call};
use crate::simulation::{history::Sabotage, world::World};
use kubewright_core::{
    checks::{Checks, SecretCheck},
    managed::{AddonFacts, ClusterFacts, ManagedFacts, ManagedRecord, PoolFacts, State},
    observation::{ApiFacts, Fact, NodeFacts, Readiness, Unknown, UnknownCode},
};
use kubewright_providers::spec::Spec;
use rand::RngExt;
use std::collections::{BTreeMap, VecDeque};

/// Longer than a worker stays frozen, its call is late, and a read is stale, all together.
pub const LAG: u32 = 100;
const STALEST_READ: usize = 4;

#[derive(Clone)]
pub struct Cluster {
    pub facts: ClusterFacts,
    pub pools: BTreeMap<String, Pool>,
    pub addons: BTreeMap<String, AddonFacts>,
    /// The minor that it is being upgraded to.
    pub target: Option<u32>,
    pub has_served: bool,
    pub has_load_balancer: bool,
}

#[derive(Clone)]
pub struct Pool {
    pub facts: PoolFacts,
    /// What new nodes run.
    pub minor: u32,
    pub nodes: BTreeMap<String, NodeFacts>,
    /// It has once had all its nodes.
    pub has_served: bool,
    /// Its machines never come up.
    pub is_doomed: bool,
}

pub struct Account {
    pub vendor: &'static Vendor,
    /// Oldest first.
    pub clusters: Vec<Cluster>,
    /// `clusters` at the last few ticks, if reads may be stale.
    past: VecDeque<Vec<Cluster>>,
    /// Each with the ticks until it arrives.
    pub late: Vec<(u32, Call)>,
    /// By name, the last tick at which a pool came into service.
    pub served_at: BTreeMap<String, u32>,
    /// A read has been stale, or a call late.
    pub has_lagged: bool,
    pub is_down: bool,
    pub api_is_down: bool,
    /// The highest that a spec has asked for.
    pub highest_minor: u32,
}

pub fn busy() -> State {
    State::Busy("UPDATING".into())
}

pub fn addon_version(minor: u32) -> String {
    format!("v1.{minor}.0")
}

impl Account {
    pub fn of(spec: &Spec) -> Option<Self> {
        let vendor = VENDORS.iter().find(|it| it.field == spec.distribution.as_str())?;
        let (clusters, past, late, served_at) = Default::default();
        Some(Self {
            vendor,
            clusters,
            past,
            late,
            served_at,
            has_lagged: false,
            is_down: false,
            api_is_down: false,
            highest_minor: 33,
        })
    }

    pub fn end_outage(&mut self) {
        (self.is_down, self.api_is_down) = (false, false);
    }

    pub fn is_still(&self) -> bool {
        self.late.is_empty() && self.past.is_empty()
    }

    /// The one that has been put to use.
    pub fn own(&mut self) -> Option<&mut Cluster> {
        self.clusters.iter_mut().find(|it| it.has_served && it.facts.state != State::Deleting)
    }

    pub fn api(&self) -> Fact<ApiFacts> {
        let serving = self.clusters.iter().filter(|it| it.has_served && it.facts.state != State::Deleting);
        let cluster = serving.max_by_key(|it| it.pools.len()).filter(|_| !self.api_is_down);
        let cluster = cluster.ok_or_else(|| Unknown::new(UnknownCode::ApiUnavailable, "the API does not answer"))?;
        let nodes = cluster.pools.values().flat_map(|pool| pool.nodes.clone()).collect();
        let checks = Checks { secrets: [(String::new(), SecretCheck::Works)].into(), ..Checks::default() };
        Ok(ApiFacts { nodes, checks: Some(checks), ..ApiFacts::default() })
    }
}

impl World {
    pub fn account(&mut self) -> &mut Account {
        self.account.as_mut().expect("only a managed cluster has an account")
    }

    /// As the clients' `inventory` does.
    pub fn read_service(&mut self, record: &ManagedRecord) -> Option<Fact<ManagedFacts>> {
        let account = self.account.as_mut()?;
        if account.is_down {
            return Some(Err(Unknown::new(UnknownCode::CloudUnavailable, "the service does not answer")));
        }
        let stale = account.past.get(self.random.random_range(0..4 * STALEST_READ));
        account.has_lagged |= stale.is_some();
        let clusters = stale.unwrap_or(&account.clusters);
        let id = record.id.as_ref().filter(|_| !account.vendor.has_unique_names);
        let own = clusters.iter().find(|it| id.is_none_or(|id| it.facts.id == *id));
        let others = clusters.iter().filter(|it| own.is_none_or(|own| own.facts.id != it.facts.id));
        let twins = others.filter(|it| (id.is_none() || record.orders > 1) && it.pools.is_empty());
        let mut facts = ManagedFacts {
            twins: twins.map(|it| it.facts.id.clone()).collect(),
            lag_seconds: LAG,
            ..Default::default()
        };
        if let Some(own) = own {
            facts.pools = own.pools.iter().map(|(name, pool)| (name.clone(), pool.facts.clone())).collect();
            facts.addons = Some(own.addons.clone()).filter(|_| own.facts.state == State::Ready);
            let default = Some(addon_version(own.facts.minor));
            facts.addons.iter_mut().flat_map(|it| it.values_mut()).for_each(|it| it.default.clone_from(&default));
            facts.cluster = Some(own.facts.clone());
        }
        match self.sabotage {
            Some(Sabotage::PoolsLookReady) => {
                facts.pools.values_mut().for_each(|it| (it.state, it.size.desired) = (State::Ready, 0))
            }
            Some(Sabotage::UpgradesLookUndone) => facts.cluster.iter_mut().for_each(|it| it.minor = 33),
            _ => {}
        }
        Some(Ok(facts))
    }

    pub fn tick_service(&mut self) {
        let Some(mut account) = self.account.take() else { return };
        if self.flakiness > 0 {
            account.past.push_front(account.clusters.clone());
            account.past.truncate(STALEST_READ);
        } else {
            account.past.pop_back();
        }
        let vendor = account.vendor;
        let is_gone = |it: &Cluster, world: &mut Self| it.facts.state == State::Deleting && world.is_time();
        account.clusters.retain_mut(|cluster| {
            let new =
                Vec::from_iter(cluster.pools.iter().filter(|(_, it)| !it.has_served).map(|(name, _)| name.clone()));
            self.advance_cluster(vendor, cluster);
            let served = new.into_iter().filter(|name| cluster.pools.get(name).is_some_and(|it| it.has_served));
            account.served_at.extend(served.map(|name| (name, self.ticks)));
            !is_gone(cluster, self)
        });
        account.late.iter_mut().for_each(|(ticks, _)| *ticks -= 1);
        let arrived: Vec<_> = account.late.extract_if(.., |(ticks, _)| *ticks == 0).collect();
        self.account = Some(account);
        for (_, call) in arrived {
            let said = self.take_call(&call).map_or_else(|failure| failure.message, |()| "done".into());
            self.story.push(format!("  a late {} arrives: {said}", call.action.summary()));
        }
    }

    fn is_time(&mut self) -> bool {
        self.random.random_ratio(1, 3)
    }

    fn advance_cluster(&mut self, vendor: &Vendor, cluster: &mut Cluster) {
        let has_old_nodes = |it: &Cluster| vendor.pools_follow_cluster && it.pools.values().any(|it| it.is_rolling());
        if matches!(cluster.facts.state, State::Busy(_)) && self.is_time() {
            if let Some(minor) = cluster.target.take() {
                cluster.facts.minor = minor;
                cluster.pools.values_mut().filter(|_| vendor.pools_follow_cluster).for_each(|it| it.minor = minor);
            } else if !cluster.has_served && self.random.random_ratio(self.flakiness, 100) {
                cluster.facts.state = State::Failed("ERROR".into());
            } else if !has_old_nodes(cluster) {
                (cluster.facts.state, cluster.has_served) = (State::Ready, true);
            }
        }
        for addon in cluster.addons.values_mut().filter(|it| it.state != State::Ready) {
            addon.state = if self.is_time() { State::Ready } else { busy() };
        }
        cluster.pools.retain(|name, pool| !self.is_time() || self.advance_pool(vendor, name, pool));
    }

    /// One node at a time. False once the pool is gone.
    fn advance_pool(&mut self, vendor: &Vendor, name: &str, pool: &mut Pool) -> bool {
        let (count, desired) = (pool.nodes.len(), pool.facts.size.desired as usize);
        let version = addon_version(pool.minor);
        match pool.facts.state {
            State::Deleting => return pool.nodes.pop_first().is_some(),
            State::Failed(_) => {}
            _ if pool.is_doomed => pool.facts.state = State::Failed("CREATE_FAILED".into()),
            _ if let Some(node) = pool.nodes.values_mut().find(|it| it.readiness != Readiness::Ready) => {
                node.readiness = Readiness::Ready;
            }
            _ if count > desired => drop(pool.nodes.pop_first()),
            _ if count < desired => {
                let mut node = NodeFacts { version, readiness: Readiness::NotReady, ..pool.facts.template.clone() };
                node.labels.insert(vendor.pool_label.into(), name.into());
                pool.nodes.insert(format!("{name}-node-{}", self.next_serial()), node);
            }
            _ if let Some(old) = pool.nodes.iter().find(|(_, it)| it.version != version) => {
                pool.nodes.remove(&old.0.clone());
            }
            _ => {
                (pool.facts.state, pool.has_served) = (State::Ready, true);
                pool.facts.minor = pool.facts.minor.map(|_| pool.minor);
            }
        }
        true
    }
}

impl Pool {
    fn is_rolling(&self) -> bool {
        let is_alive = matches!(self.facts.state, State::Ready | State::Busy(_));
        is_alive && self.nodes.values().any(|it| it.version != addon_version(self.minor))
    }
}
