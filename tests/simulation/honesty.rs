//! Holds a job to its preview, and its success to the state of the cluster.

use super::{
    managed::pool_of,
    world::{World, host_at},
};
use kubewright_core::{
    action::{Action, Impact, MachineAction, PlanGraph},
    cloud::CloudAction,
    managed::ManagedAction,
    observation::{Membership, Observation},
};
use kubewright_providers::ResolvedCluster;

pub struct Preview {
    /// Its disruptive and destructive steps that are yet to be done.
    listed: Vec<String>,
    /// `World::serial` when it was made.
    made_at: u64,
}

fn harms(action: &Action) -> Vec<String> {
    match action {
        _ if action.impact() == Impact::None => Vec::new(),
        Action::Cloud(CloudAction::DeleteServers(servers)) => {
            servers.iter().map(|it| format!("deleteServer/{}", it.name)).collect()
        }
        // A replacement takes the first number that is free when it is made.
        Action::Managed(ManagedAction::UpgradePool { name, .. }) => vec![format!("upgradePool/{}", pool_of(name))],
        _ => vec![action.id()],
    }
}

/// Of what no preview can name, if the job itself has made it: the route to a node that is leaving, and the second cluster of a
/// repeated order.
fn deleted_serial(action: &Action) -> Option<u64> {
    match action {
        Action::Cloud(CloudAction::Delete(it)) => Some(it.id.parse().unwrap()),
        Action::Managed(ManagedAction::DeleteCluster(id)) => Some(id.parse().unwrap()),
        _ => None,
    }
}

impl Preview {
    pub fn of(graph: &PlanGraph, made_at: u64) -> Self {
        Self { listed: graph.tasks.iter().flat_map(|task| harms(&task.action)).collect(), made_at }
    }
}

impl World {
    /// For a step that has been done.
    pub fn check_previewed(&mut self, action: &Action) {
        use MachineAction::{Restart, Upgrade, Wipe};
        for id in harms(action) {
            let Some(Preview { listed, made_at }) = &mut self.preview else { return };
            match listed.iter().position(|it| *it == id) {
                // Repeating one of the others costs nothing more.
                Some(at) if matches!(action, Action::Machine(_, Restart { .. } | Upgrade { .. } | Wipe)) => {
                    drop(listed.remove(at))
                }
                Some(_) => {}
                None if deleted_serial(action).is_some_and(|serial| serial > *made_at) => {}
                None => self.require(false, || format!("{id} was not in the preview")),
            }
        }
    }

    /// What is broken in the cluster itself, or on one of the nodes that were idle enough to be looked at.
    pub fn breakage(&self, scope: &ResolvedCluster, seen: &Observation) -> Option<String> {
        if !scope.record.established {
            return None;
        }
        if self.hosts.is_empty() {
            return self.account.as_ref()?.breakage();
        }
        let routes = scope.spec.logins().map(|login| login.route());
        let idle = routes
            .filter(|route| seen.hosts[route].as_ref().is_ok_and(|it| !it.busy && it.membership == Membership::Joined));
        let is_node = |host: &usize| {
            let claim =
                self.hosts[*host].facts.claim.as_ref().filter(|it| self.cluster.nodes.contains_key(&it.node_name));
            let pool = scope.spec.hosts().find(|(_, it)| host_at(&it.address) == *host).map(|(pool, _)| pool.role);
            claim.and_then(|it| scope.record.machine_named(&it.node_name)).is_some_and(|it| Some(it.role) == pool)
        };
        let nodes: Vec<_> = idle.map(|route| host_at(&route)).filter(is_node).collect();
        let hung =
            nodes.iter().find(|host| self.hosts[**host].is_hung).map(|host| format!("a program on n{host} hangs"));
        let lacks_dns = !self.cluster.has_dns && nodes.iter().any(|host| self.is_ready(*host));
        hung.or(lacks_dns.then(|| "there is no DNS".into())).or((!self.has_quorum()).then(|| "there is no API".into()))
    }
}
