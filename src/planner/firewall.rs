//! What a host's own firewall has to let in.
//!
//! Nodes trust each other on every port, since each distribution and each pod network has ports of its own.

use super::survey::Survey;
use crate::model::{
    observation::HostFacts,
    record::Machine,
    spec::{API_PORT, HostFirewall},
};
use std::{collections::BTreeSet, sync::Arc};

pub struct FirewallDiff {
    pub wanted: Arc<BTreeSet<String>>,
    pub missing: Vec<String>,
    pub unexpected: Vec<String>,
}

/// Absent if there is nothing to do.
pub fn diff(survey: &Survey, machine: &Machine, facts: &HostFacts) -> Option<FirewallDiff> {
    let spec = survey.desired.spec;
    let firewall = facts.firewall.as_ref().filter(|_| spec.host_firewall() == Some(HostFirewall::Manage))?;
    let nodes = survey.machines().map(|(it, _)| it.node_address.to_string());
    let ranges = [spec.pod_cidr(), spec.service_cidr()].map(|range| range.to_string());
    let port = machine.role.is_controller().then(|| format!("{API_PORT}/tcp"));
    let wanted: BTreeSet<_> = nodes.chain(ranges).chain(port).filter(|rule| !firewall.others.contains(rule)).collect();
    let missing: Vec<_> = wanted.difference(&firewall.ours).cloned().collect();
    let unexpected: Vec<_> = firewall.ours.difference(&wanted).cloned().collect();
    (!missing.is_empty() || !unexpected.is_empty()).then(|| FirewallDiff { wanted: wanted.into(), missing, unexpected })
}
