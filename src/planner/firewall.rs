//! What a host's own firewall has to let in.
//!
//! Nodes trust each other on every port, since each distribution and each pod network has ports of its own.

use super::survey::Survey;
use crate::model::{
    action::MachineAction,
    observation::{HostFacts, Membership},
    record::Machine,
    spec::{API_PORT, Distribution, HostFirewall},
};
use std::{collections::BTreeSet, sync::Arc};

/// Where k0s's workers reach a controller, through the endpoint if there is one.
const KONNECTIVITY_PORT: u16 = 8132;

pub struct FirewallDiff {
    wanted: BTreeSet<String>,
    pub missing: Vec<String>,
    pub unexpected: Vec<String>,
    /// firewalld takes our first rules only by a reload, which a running node feels.
    pub reloads: bool,
}

impl FirewallDiff {
    pub fn action(self) -> MachineAction {
        MachineAction::ConfigureFirewall { rules: Arc::new(self.wanted), reloads: self.reloads }
    }
}

/// Absent if there is nothing to do.
pub fn diff(survey: &Survey, machine: &Machine, facts: &HostFacts) -> Option<FirewallDiff> {
    let spec = survey.desired.spec;
    let firewall = facts.firewall.as_ref().filter(|_| spec.host_firewall() == Some(HostFirewall::Manage))?;
    let nodes = survey.machines().map(|(it, _)| it.node_address.to_string());
    let ranges = [spec.pod_cidr(), spec.service_cidr()].map(|range| range.to_string());
    let of_balancer = spec.api_endpoint().filter(|_| spec.distribution == Distribution::K0s).map(|_| KONNECTIVITY_PORT);
    let ports = [API_PORT].into_iter().chain(of_balancer).filter(|_| machine.role.is_controller());
    let all = nodes.chain(ranges).chain(ports.map(|port| format!("{port}/tcp")));
    let wanted: BTreeSet<_> = all.filter(|rule| !firewall.others.contains(rule)).collect();
    let missing: Vec<_> = wanted.difference(&firewall.ours).cloned().collect();
    let unexpected: Vec<_> = firewall.ours.difference(&wanted).cloned().collect();
    let reloads = firewall.is_firewalld && firewall.ours.is_empty() && facts.membership == Membership::Joined;
    (!missing.is_empty() || !unexpected.is_empty()).then_some(FirewallDiff { wanted, missing, unexpected, reloads })
}
