//! Plans the upkeep of nodes that have joined.

use super::{
    diff,
    diff::HostDiff,
    input::{Leaving, PlanningInput, Wanted},
    prepare,
    prepare::Releases,
    quorum, refusal, waiting,
};
use kubewright_core::{
    action::{Action, ClusterAction, MachineAction, PlanGraph},
    code::Code,
    desired::{Rendering, Runs, ServiceNeed},
    observation::{Adjustment, HostFacts, Membership, Readiness},
    record::Machine,
    spec::{Cni, HookPoint, Role},
    template,
    version::Version,
};

pub fn plan(
    input: &PlanningInput,
    rendering: &dyn Rendering,
    enrolled: Option<usize>,
    releases: &mut Releases,
    graph: &mut PlanGraph,
) {
    let cni = input.desired.spec.network.cni;
    let table = diff::network_table(input, rendering);
    let (mut unregistered, mut unready) = (Awaited::new(), Awaited::new());
    let (mut control_plane_disturbed, mut uncertified) = (false, Awaited::new());
    for host in &input.wanted {
        let joined = host.seen().filter(|(machine, facts)| !diff::needs_joining(input, machine, facts));
        // A Node takes its template even while its host is out of reach. That also lifts the cordon of an upgrade.
        if joined.is_some_and(|(_, facts)| !facts.upgrading) || host.facts.is_err() {
            apply_template(input, host, graph);
        }
        let Some((machine, facts)) = joined else { continue };
        let diff = HostDiff::new(input, rendering, machine, facts);
        if diff.upgraded_by_hand {
            if !spec_catches_up(input, rendering, &diff.version) {
                let message = format!(
                    "{} seems to have been upgraded by hand, so it is left as it is: set spec.version to match",
                    host.name()
                );
                graph.blockers.push(refusal(Code::VersionMismatch, Some(&host.login), message));
            }
            continue;
        }
        let mut last = prepare::prepare(input, rendering, host, enrolled, releases, graph);
        let disruptive = diff.altered.iter().any(|file| file.disruptive);
        let may_disrupt = disruptive && !control_plane_disturbed && may_restart_control_plane(input, machine, facts);
        control_plane_disturbed |= may_disrupt;
        if disruptive && !may_disrupt {
            let message = format!("{} has altered files, to be put back once the others are healthy", host.name());
            graph.blockers.push(waiting(Code::ControlPlaneNotReady, Some(&host.login), message));
        } else if machine.role.is_controller() && !facts.is_serving() {
            let message = format!("etcd or the API server on {} is not healthy", host.name());
            graph.blockers.push(waiting(Code::ControlPlaneNotReady, Some(&host.login), message));
        }
        let must_restart = quorum::registers_by_restart(input, machine);
        let may_register = !must_restart
            || may_disrupt
            || (!control_plane_disturbed && quorum::may_restart(input, machine, facts).is_ok());
        control_plane_disturbed |= must_restart && may_register;
        let mut then = |action| last = Some(graph.add(Action::Machine(machine.clone(), action), last));
        let node = input.node(machine);
        let network_files = diff::network_files(rendering, table.as_ref(), machine, node, facts);
        if !network_files.is_empty() || !facts.network_faults.is_empty() {
            let interrupts = table.is_some() && diff::changes_encapsulation(input, facts);
            then(MachineAction::ConfigureNetwork { files: network_files, interrupts });
        }
        if may_disrupt || diff.altered.iter().any(|file| !file.disruptive) {
            then(MachineAction::RestoreFiles { disruptive: may_disrupt });
        }
        let is_outdated = input.is_outdated(machine, facts);
        let due = |point: &HookPoint| facts.hooks_due.contains(point.as_str());
        let upgraded = Some(HookPoint::AfterUpgrade).filter(|_| !is_outdated);
        [HookPoint::AfterJoin].into_iter().chain(upgraded).filter(due).map(MachineAction::Hooks).for_each(&mut then);
        let name = machine.node_name.clone();
        let registration = node.is_none().then(|| registration(input, machine, facts, &diff));
        match node {
            None if input.api.is_err() || !input.has_node(machine) => {}
            // A controller without a Node that has become a worker too gets its kubelet with its new flags.
            None if is_outdated
                && !input.desired.spec.distribution.has_node(Role::Controller)
                && machine.role.is_controller() => {}
            None if !may_register => {
                let message = format!("{} has no Node, and registers once it can restart safely", host.name());
                graph.blockers.push(waiting(Code::ControlPlaneNotReady, Some(&host.login), message));
            }
            None => {
                registration.into_iter().flatten().for_each(then);
                unregistered.add(name, last);
            }
            // From a time when it was a worker too, or from a backup of that time.
            Some(node)
                if !input.has_node(machine)
                    && !is_outdated
                    && (!machine.adopted || node.readiness == Readiness::Silent) =>
            {
                then(MachineAction::DeleteNode { local_volumes: input.local_volumes(&name) });
            }
            Some(_) if facts.is_turned_away() => {
                then(MachineAction::Register { restarts: false });
                unready.add((name, diff.version), last);
            }
            Some(node) if cni == Cni::Routed && node.pod_range.is_none() => unregistered.add(name, last),
            // Its upgrade may be just what it needs.
            Some(_) if is_outdated => {}
            Some(node) if !node.is_ready(cni) || !diff.version.is_reported_as(&node.version) => {
                unready.add((name, diff.version), last);
            }
            Some(_) => {}
        }
        if awaits_approval(input, machine, facts) {
            uncertified.add(machine.clone(), None);
        }
    }
    uncertified.finish(ClusterAction::ApproveCertificates, graph);
    let all_registered = unregistered.finish(ClusterAction::AwaitRegistered, graph).is_none();
    let ready = unready.finish(ClusterAction::AwaitReady, graph);
    adjust(input, rendering, all_registered, ready, graph);
    start_leaving_controllers(input, rendering, graph);
    report_lost_api(input, graph);
}

/// Nothing else on a machine that is leaving is mended, but etcd needs its vote to let it go.
fn start_leaving_controllers(input: &PlanningInput, rendering: &dyn Rendering, graph: &mut PlanGraph) {
    for Leaving { machine, facts } in
        input.leaving.iter().filter(|it| it.machine.role.is_controller() && input.etcd.is_none())
    {
        let Some(facts) =
            facts.ok().filter(|it| !it.busy && input.is_claimed(machine, it) && input.has_joined(machine, it))
        else {
            continue;
        };
        let is_stopped = |need: &ServiceNeed| {
            need.runs == Runs::OnceJoined && facts.services.get(need.name).is_some_and(|it| !it.active)
        };
        if rendering.services(machine, facts).iter().any(is_stopped) {
            graph.add(Action::Machine(machine.clone(), MachineAction::Configure(Vec::new())), []);
        }
    }
}

/// A worker may have failed to register for the very setting that the spec now corrects. It has no pods to wait its turn for.
fn registration(input: &PlanningInput, machine: &Machine, facts: &HostFacts, diff: &HostDiff) -> Vec<MachineAction> {
    let (files, programs) = (diff.read_at_start.clone(), diff.restarts());
    let register = MachineAction::Register { restarts: quorum::registers_by_restart(input, machine) };
    match diff::awaits_pool_settings(input, machine, facts) {
        // Its service would be awaited in vain with its old settings, and registers as it starts with the new.
        Some((from, to)) if input.desired.spec.distribution.is_bundled => {
            vec![MachineAction::Upgrade { from, to, lead: false, files }]
        }
        _ if files.is_empty() || machine.role.is_controller() || facts.upgrading => vec![register],
        _ => vec![register, MachineAction::Restart { files, programs }],
    }
}

/// A kubelet that is down is mended first.
pub fn awaits_approval(input: &PlanningInput, machine: &Machine, facts: &HostFacts) -> bool {
    let has_asked = input.checks().is_some_and(|checks| checks.certificate_requests.contains_key(&machine.node_name));
    let runs = input.node(machine).is_some_and(|it| matches!(it.readiness, Readiness::Ready | Readiness::NoNetwork));
    (facts.awaits_certificate || has_asked) && runs && input.desired.spec.components.kubelets_request_certificates
}

/// Whether an upgrade that the spec asks for will take over from what was done by hand to a node at `own`.
fn spec_catches_up(input: &PlanningInput, rendering: &dyn Rendering, own: &Version) -> bool {
    let pinned = input.desired.spec.pinned_version();
    pinned.is_some_and(|pinned| pinned.is_newer_than(own) || (pinned == *own && pinned != *rendering.version()))
}

/// Puts back the claims that someone has deleted from controllers, and says whether there were any.
pub fn reclaim_controllers(input: &PlanningInput, graph: &mut PlanGraph) -> bool {
    for (machine, facts) in input.machines().filter(|(machine, _)| machine.role.is_controller()) {
        if let Some(facts) = facts.ok().filter(|facts| !facts.busy && input.has_joined(machine, facts)) {
            prepare::claim(input, machine, facts, None, graph);
        }
    }
    !graph.tasks.is_empty()
}

pub fn apply_template(input: &PlanningInput, host: &Wanted, graph: &mut PlanGraph) {
    let Some(machine) = &host.machine else { return };
    let differences = input.node(machine).map(|node| template::differences(&host.template, node)).unwrap_or_default();
    if !differences.is_empty() {
        let (template, evicts) = (host.template.clone(), template::evicts(&differences));
        graph.add(Action::Machine(machine.clone(), MachineAction::ApplyTemplate { template, evicts }), []);
    }
}

/// A member that is down can only gain; one that is up goes down only while all the others are up.
fn may_restart_control_plane(input: &PlanningInput, machine: &Machine, facts: &HostFacts) -> bool {
    let etcd_altered = facts.altered.iter().any(|file| file.disruptive && !file.path.contains("/kube-"));
    (!etcd_altered && !facts.is_serving()) || quorum::may_restart(input, machine, facts).is_ok()
}

fn adjust(
    input: &PlanningInput,
    rendering: &dyn Rendering,
    registered: bool,
    ready: Option<usize>,
    graph: &mut PlanGraph,
) {
    let Ok(api) = input.api else { return };
    for adjustment in diff::adjustments(input, rendering).into_iter().filter(|which| !api.adjustments.contains(which)) {
        let action = Action::Cluster(ClusterAction::Adjust(adjustment));
        if adjustment != Adjustment::DnsSpread {
            graph.add(action, []);
        } else if registered && api.nodes.len() > 1 {
            // The rollout that this starts places the pods, so there must be somewhere to spread them to.
            graph.add(action, ready);
        }
    }
}

fn report_lost_api(input: &PlanningInput, graph: &mut PlanGraph) {
    let Err(unknown) = input.api else {
        if input.etcd.is_none() {
            graph.blockers.push(waiting(Code::EtcdUnavailable, None, "etcd's members are not known".into()));
        }
        return;
    };
    let mut controllers = input.machines().filter(|(machine, _)| machine.role.is_controller());
    if controllers.all(|(_, facts)| facts.is_ok_and(|facts| !facts.busy && facts.membership == Membership::Blank)) {
        let message = "no controller holds the cluster's state any more, and an established cluster is never \
            initialised again: restore a backup, or delete it";
        graph.blockers.push(refusal(Code::ControlPlaneLost, None, message.into()));
    } else {
        graph.blockers.push(waiting(unknown.code.into(), None, unknown.reason.clone()));
    }
}

struct Awaited<T> {
    nodes: Vec<T>,
    after: Vec<usize>,
}

impl<T> Awaited<T> {
    fn new() -> Self {
        Self { nodes: Vec::new(), after: Vec::new() }
    }

    fn add(&mut self, node: T, after: Option<usize>) {
        self.nodes.push(node);
        self.after.extend(after);
    }

    fn finish(mut self, wait: fn(Vec<T>) -> ClusterAction, graph: &mut PlanGraph) -> Option<usize> {
        self.after.sort_unstable();
        self.after.dedup();
        (!self.nodes.is_empty()).then(|| graph.add(Action::Cluster(wait(self.nodes)), self.after))
    }
}
