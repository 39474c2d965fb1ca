//! How one host differs from what it should be. Drift describes this, and the plan repairs it.

use super::{preflight, survey::Survey};
use crate::model::{
    desired::{ManagedFile, NetworkTable, Rendering, Runs},
    observation::{HostFacts, Membership, NodeFacts},
    record::Machine,
};
use std::sync::Arc;

pub struct HostDiff {
    pub files: Vec<Arc<ManagedFile>>,
    /// A service's name, and `active` or `enabled`.
    pub services: Vec<(&'static str, &'static str)>,
    pub programs: Vec<&'static str>,
}

impl HostDiff {
    pub fn new(rendering: &dyn Rendering, machine: &Machine, facts: &HostFacts) -> Self {
        let joined = facts.membership == Membership::Joined;
        let mut services = Vec::new();
        for need in rendering.services() {
            let service = facts.services.get(need.name).copied().unwrap_or_default();
            let should_run = need.runs == Runs::Always || (need.runs == Runs::OnceJoined && joined);
            services.extend((should_run && !service.active).then_some((need.name, "active")));
            services.extend((!service.enabled).then_some((need.name, "enabled")));
        }
        let version = rendering.version().to_string();
        let programs = rendering.programs(machine.role.is_controller()).iter().copied();
        Self {
            files: rendering.host_files(facts).iter().filter(|file| differs(file, facts)).cloned().collect(),
            services,
            programs: programs.filter(|name| facts.programs.get(*name) != Some(&version)).collect(),
        }
    }

    pub fn needs_configuring(&self) -> bool {
        !self.files.is_empty() || !self.services.is_empty()
    }

    /// Someone seems to have upgraded by hand. Putting our version back could roll etcd back with it.
    pub fn was_upgraded_by_hand(&self, survey: &Survey, rendering: &dyn Rendering, facts: &HostFacts) -> bool {
        let api_moved = survey.api.is_ok_and(|api| api.version != rendering.version().to_string());
        let manifests_moved = facts.altered.iter().any(|file| file.disruptive);
        let programs_moved = self.programs.iter().any(|name| facts.programs.contains_key(*name));
        (programs_moved && (api_moved || manifests_moved)) || (api_moved && manifests_moved)
    }
}

fn differs(file: &ManagedFile, facts: &HostFacts) -> bool {
    facts.files.get(&file.path) != Some(&file.digest)
}

/// The network table that every node should hold. It follows the live Nodes, so it is known only when they are.
pub fn network_table(survey: &Survey, rendering: &dyn Rendering) -> Option<Arc<ManagedFile>> {
    let api = survey.api.ok()?;
    let is_member = |machine: &Machine| survey.etcd.as_ref().is_none_or(|etcd| etcd.member_of(machine).is_some());
    let serves =
        |machine: &&Arc<Machine>| machine.role.is_controller() && survey.node(machine).is_some() && is_member(machine);
    let staying = survey.wanted.iter().filter_map(|host| host.machine.as_ref());
    let mut controllers: Vec<_> = staying.filter(serves).map(|machine| machine.node_address).collect();
    if controllers.is_empty() {
        let leaving = survey.leaving.iter().map(|leaver| &leaver.machine);
        controllers = leaving.filter(serves).map(|machine| machine.node_address).collect();
    }
    controllers.sort();
    // The kernel would refuse a route through a stranger's Node on another segment.
    let segment = preflight::segment(survey);
    let routes = api.nodes.values().filter_map(|node| Some((node.pod_range?, node.address?)));
    let routes = routes.filter(|(_, address)| segment.is_none_or(|segment| segment.contains(address))).collect();
    // With no controller in it, the table would cut every node off.
    (!controllers.is_empty()).then(|| Arc::new(rendering.network_table(&NetworkTable { controllers, routes })))
}

pub fn network_files(
    rendering: &dyn Rendering,
    table: Option<&Arc<ManagedFile>>,
    node: Option<&NodeFacts>,
    facts: &HostFacts,
) -> Vec<Arc<ManagedFile>> {
    let pods = node.and_then(|node| rendering.pod_network(node.pod_range?)).map(Arc::new);
    table.cloned().into_iter().chain(pods).filter(|file| differs(file, facts)).collect()
}

/// A controller whose etcd member has been removed holds data that can never be used again.
pub fn was_expelled(survey: &Survey, machine: &Machine, facts: &HostFacts) -> bool {
    machine.role.is_controller()
        && facts.membership == Membership::Joined
        && survey.etcd.as_ref().is_some_and(|etcd| etcd.member_of(machine).is_none())
        && !facts.control_plane.as_ref().is_some_and(|plane| plane.etcd_healthy)
}

pub fn needs_joining(survey: &Survey, machine: &Machine, facts: &HostFacts) -> bool {
    facts.membership != Membership::Joined || was_expelled(survey, machine, facts)
}
