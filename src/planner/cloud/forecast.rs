//! The servers and resources that a job will come to delete, and the servers that it will bring in their place.

use super::{InfrastructureState, pools, resources::Comparison};
use crate::{diff::needs_joining, forecast::Later, input::PlanningInput};
use kubewright_core::{
    action::{Action, ClusterAction},
    cloud::{CloudAction, Found, MachinePool, Server, ServerFacts},
};
use std::collections::{BTreeMap, HashSet};

#[derive(Default)]
pub struct Turnover {
    /// Each server's name and pool, for those that are no hosts yet.
    pub ordered: Vec<(String, String)>,
    /// The API's certificates will get, or lose, the address of a load balancer.
    pub moves_api_address: bool,
    /// By name, with what the cloud has of each.
    going: BTreeMap<String, Option<ServerFacts>>,
    spare: Vec<Found>,
    /// The Nodes of servers that are no hosts any more.
    left: Vec<String>,
}

impl Turnover {
    pub fn of(input: &PlanningInput) -> Self {
        let Some(state) = InfrastructureState::take(input).and_then(Result::ok).filter(|state| state.doubt().is_none())
        else {
            return Self::default();
        };
        let (desired, machine_pools) = (input.desired, input.desired.spec.machine_pools());
        let (mut kept, mut new) = (HashSet::new(), Vec::new());
        for machine_pool in machine_pools {
            let up_to_date = pools::up_to_date(&state, machine_pool);
            let count = machine_pool.count - up_to_date.len();
            let order = |pool| state.record.order(desired.name, pool, count, &state.facts.inventory, &new);
            // The servers that go give their addresses back.
            let unaddressed = MachinePool { addresses: None, ..machine_pool.clone() };
            let ordered =
                Some(order(machine_pool)).filter(|it| it.len() == count).unwrap_or_else(|| order(&unaddressed));
            new.extend(ordered);
            new.extend(up_to_date.iter().filter(|server| !server.admitted).map(|server| Server::clone(server)));
            kept.extend(up_to_date.into_iter().map(|server| server.name.clone()));
        }
        let going = state.record.servers.iter().filter(|server| !kept.contains(&server.name)).map(|server| {
            // A create that came late may have made it anew.
            (server.name.clone(), state.facts.inventory.servers.get(&server.name).cloned())
        });
        let mut going: BTreeMap<_, _> = going.collect();
        // A stray is spared while an etcd member has its address, but not after that member has left.
        let leavers = desired.record.machines.iter().filter(|it| !kept.contains(&it.node_name));
        let freed: HashSet<_> = leavers.map(|machine| machine.node_address).collect();
        let strays = state.strays().filter(|stray| {
            state.record.has_ordered(desired.name, &stray.name)
                && stray.private_address.is_some_and(|address| freed.contains(&address))
        });
        going.extend(strays.map(|stray| (stray.name.clone(), Some(stray.clone()))));
        let is_left = |name: &&String| {
            input.machine_named(name).is_none() && input.api.is_ok_and(|api| api.nodes.contains_key(*name))
        };

        let (mut record, mut facts) = (state.record.clone(), state.facts.clone());
        // A node that joins anew gets another pod range, and the route to its old one goes.
        let rejoining =
            input.wanted.iter().filter_map(|host| host.seen()).filter(|(it, facts)| needs_joining(input, it, facts));
        let rejoining: HashSet<_> = rejoining.map(|(machine, _)| &machine.node_name).collect();
        record.servers.retain(|server| kept.contains(&server.name) && !rejoining.contains(&server.name));
        record.servers.extend(new.iter().filter(|server| !kept.contains(&server.name)).cloned());
        facts.inventory.servers.retain(|name, _| kept.contains(name) || input.server(name).is_none());
        let afterwards = InfrastructureState { facts: &facts, ..state };
        Self {
            ordered: new.into_iter().map(|server| (server.name, server.pool)).collect(),
            moves_api_address: desired.record.established
                && state.cloud.has_api_balancer != state.record.api_address.is_some(),
            left: going.keys().filter(is_left).cloned().collect(),
            going,
            spare: Comparison::new(&afterwards, &record).unexpected.into_iter().cloned().collect(),
        }
    }

    pub fn retires(&self, name: &str) -> bool {
        self.going.contains_key(name)
    }

    pub fn delete(&self, name: &str, later: &mut Later) {
        self.going.get(name).into_iter().flatten().for_each(|server| later.delete_server(server));
    }

    /// The servers that never were nodes, and what the others leave behind.
    pub fn finish(&self, later: &mut Later) {
        self.going.values().flatten().for_each(|server| later.delete_server(server));
        if !self.left.is_empty() {
            later.add(Action::Cluster(ClusterAction::DeleteNodes(self.left.clone())));
        }
        self.spare.iter().for_each(|found| later.add(Action::Cloud(CloudAction::Delete(found.clone()))));
    }
}
