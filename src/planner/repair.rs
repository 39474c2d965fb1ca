//! Plans the upkeep of nodes that have joined.

use super::{
    diff::{self, HostDiff},
    grow::{self, Releases},
    refusal,
    survey::{Survey, Wanted},
    waiting,
};
use crate::model::{
    action::{Action, ClusterAction, MachineAction, Program},
    desired::Rendering,
    observation::{Adjustment, HostFacts, Membership},
    record::Machine,
    spec::Cni,
    template,
};
use std::sync::Arc;

pub fn plan(
    survey: &Survey,
    rendering: &dyn Rendering,
    enrolled: Option<usize>,
    releases: &mut Releases,
    program: &mut Program,
) {
    let cni = survey.desired.spec.network.cni;
    let table = diff::network_table(survey, rendering);
    let (mut unregistered, mut unready) = (Awaited::default(), Awaited::default());
    let mut control_plane_disturbed = false;
    for host in &survey.wanted {
        let joined = host.seen().filter(|(machine, facts)| !diff::needs_joining(survey, machine, facts));
        // A Node takes its template even while its host is out of reach.
        if joined.is_some() || host.facts.is_err() {
            apply_template(survey, host, program);
        }
        let Some((machine, facts)) = joined else { continue };
        if HostDiff::new(rendering, machine, facts).was_upgraded_by_hand(survey, rendering, facts) {
            let message = format!("{} seems to have been upgraded by hand, so it is left as it is", host.name());
            program.blockers.push(refusal("versionMismatch", Some(&host.login), message));
            continue;
        }
        let mut last = grow::prepare(survey, rendering, machine, facts, enrolled, releases, program);
        let disruptive = facts.altered.iter().any(|file| file.disruptive);
        let may_disrupt = disruptive && !control_plane_disturbed && may_restart_control_plane(survey, machine, facts);
        control_plane_disturbed |= may_disrupt;
        if disruptive && !may_disrupt {
            let message = format!("{} has altered manifests, to be put back once the others are healthy", host.name());
            program.blockers.push(waiting("controlPlaneNotReady", Some(&host.login), message));
        } else if machine.role.is_controller() && !is_serving(facts) {
            let message = format!("etcd or the API server on {} is not healthy", host.name());
            program.blockers.push(waiting("controlPlaneNotReady", Some(&host.login), message));
        }
        let mut then = |action| last = Some(program.add(Action::Machine(machine.clone(), action), last));
        let node = survey.node(machine);
        let network_files = diff::network_files(rendering, table.as_ref(), node, facts);
        if !network_files.is_empty() || !facts.network_faults.is_empty() {
            then(MachineAction::ConfigureNetwork(network_files));
        }
        if may_disrupt || facts.altered.iter().any(|file| !file.disruptive) {
            then(MachineAction::RestoreFiles { disruptive: may_disrupt });
        }
        let version = rendering.version().to_string();
        match node {
            None if survey.api.is_err() => {}
            None => {
                then(MachineAction::Register);
                unregistered.add(machine, last);
            }
            Some(node) if cni == Cni::Routed && node.pod_range.is_none() => unregistered.add(machine, last),
            Some(node) if !node.is_ready(cni) || node.version != version => unready.add(machine, last),
            Some(_) => {}
        }
    }
    let all_registered = unregistered.finish(ClusterAction::AwaitRegistered, program).is_none();
    let ready = unready.finish(ClusterAction::AwaitReady, program);
    adjust(survey, rendering, all_registered, ready, program);
    report_lost_api(survey, program);
}

/// Puts back the claims that someone has deleted from controllers, and says whether there were any.
pub fn reclaim_controllers(survey: &Survey, program: &mut Program) -> bool {
    for (machine, facts) in survey.machines().filter(|(machine, _)| machine.role.is_controller()) {
        if let Some(facts) = facts.ok().filter(|facts| !facts.busy && survey.has_joined(machine, facts)) {
            grow::claim(survey, machine, facts, None, program);
        }
    }
    !program.tasks.is_empty()
}

fn apply_template(survey: &Survey, host: &Wanted, program: &mut Program) {
    let Some(machine) = &host.machine else { return };
    if survey.node(machine).is_some_and(|node| !template::differences(&host.template, node).is_empty()) {
        program.add(Action::Machine(machine.clone(), MachineAction::ApplyTemplate(host.template.clone())), []);
    }
}

fn is_serving(facts: &HostFacts) -> bool {
    facts.control_plane.as_ref().is_some_and(|plane| plane.api_ready && plane.etcd_healthy)
}

/// A member that is down can only gain; one that is up goes down only while all the others are up.
fn may_restart_control_plane(survey: &Survey, machine: &Machine, facts: &HostFacts) -> bool {
    let etcd_altered = facts.altered.iter().any(|file| file.path.contains("etcd"));
    let etcd_up = facts.control_plane.as_ref().is_some_and(|plane| plane.etcd_healthy);
    let mut others = survey.machines().filter(|(other, _)| other.role.is_controller() && other.id != machine.id);
    let is_member = |other: &Machine| survey.etcd.as_ref().is_none_or(|etcd| etcd.member_of(other).is_some());
    let nothing_to_lose = if etcd_altered { !etcd_up } else { !is_serving(facts) };
    nothing_to_lose
        || others.all(|(other, facts)| !is_member(other) || facts.is_ok_and(|it| !it.busy && is_serving(it)))
}

fn adjust(survey: &Survey, rendering: &dyn Rendering, registered: bool, ready: Option<usize>, program: &mut Program) {
    let Ok(api) = survey.api else { return };
    for adjustment in rendering.adjustments().into_iter().filter(|which| !api.adjustments.contains(which)) {
        let action = Action::Cluster(ClusterAction::Adjust(adjustment));
        if adjustment != Adjustment::DnsSpread {
            program.add(action, []);
        } else if registered && api.nodes.len() > 1 {
            // The rollout that this starts places the pods, so there must be somewhere to spread them to.
            program.add(action, ready);
        }
    }
}

fn report_lost_api(survey: &Survey, program: &mut Program) {
    let Err(unknown) = survey.api else {
        if survey.etcd.is_none() {
            program.blockers.push(waiting("etcdUnavailable", None, "etcd's members are not known".into()));
        }
        return;
    };
    let mut controllers = survey.machines().filter(|(machine, _)| machine.role.is_controller());
    if controllers.all(|(_, facts)| facts.is_ok_and(|facts| !facts.busy && facts.membership == Membership::Blank)) {
        let message = "no controller holds the cluster's state any more, and an established cluster is never \
            initialised again: restore its etcd, or delete it";
        program.blockers.push(refusal("controlPlaneLost", None, message.into()));
    } else {
        program.blockers.push(waiting(unknown.code.as_str(), None, unknown.reason.clone()));
    }
}

#[derive(Default)]
struct Awaited {
    nodes: Vec<String>,
    after: Vec<usize>,
}

impl Awaited {
    fn add(&mut self, machine: &Arc<Machine>, after: Option<usize>) {
        self.nodes.push(machine.node_name.clone());
        self.after.extend(after);
    }

    fn finish(mut self, wait: fn(Vec<String>) -> ClusterAction, program: &mut Program) -> Option<usize> {
        self.after.sort_unstable();
        self.after.dedup();
        (!self.nodes.is_empty()).then(|| program.add(Action::Cluster(wait(self.nodes)), self.after))
    }
}
