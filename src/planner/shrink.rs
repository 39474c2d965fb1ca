//! Plans the departure of machines from an established cluster.

use super::{
    Goal, busy, cloud, diff,
    input::{Leaving, PlanningInput, Standing, Wanted},
    prepare,
    quorum::{Etcd, membership_is_still},
    refusal, waiting,
};
use kubewright_core::{
    action::{Action, ClusterAction, MachineAction, PlanGraph, RecordChange},
    code::Code,
    observation::{Readiness, UnknownCode},
    record::Machine,
};
use std::collections::HashSet;

/// `leavers` are some or all of the planning input's.
pub fn plan(input: &PlanningInput, leavers: &[Leaving], goal: Goal, graph: &mut PlanGraph) {
    if leavers.is_empty() {
        return;
    }
    let Some(etcd) = input.etcd.as_ref().filter(|_| input.api.is_ok()) else {
        let message = "no host is removed while the API or etcd has no quorum that can be seen".into();
        return graph.blockers.push(waiting(Code::QuorumUnknown, None, message));
    };
    // A host that has never been seen may be one of those leaving, at an address that is spelt anew.
    let unseen = |host: &&Wanted| !matches!(host.standing, Standing::Seen(_) | Standing::Displaced);
    let stranger = input.wanted.iter().filter(unseen).find(|host| host.recorded.is_none()).map(has_to_join);
    // A cloud's servers are known by name. One that is not retired is only between two specs.
    let in_cloud = input.desired.spec.cloud.is_some();
    let stranger = stranger.filter(|_| !in_cloud);
    let leavers = leavers.iter().filter(|leaver| !in_cloud || input.is_expendable(&leaver.machine));
    let rebuilding = input.wanted.iter().any(|host| matches!(host.standing, Standing::Displaced));
    let mut not_yet = cloud::shortfall(input).or_else(|| unready_successors(input, etcd, graph));
    // A name or an address that a staying machine has taken over brings the Node or the etcd member with it.
    let staying = || input.wanted.iter().filter_map(|host| host.machine.as_deref());
    let names: HashSet<_> = staying().map(|machine| &machine.node_name).collect();
    let addresses: HashSet<_> = staying().map(|machine| machine.node_address).collect();

    let (mut previous, mut gone) = (None, Vec::new());
    let (alive, dead): (Vec<_>, Vec<_>) = leavers.partition(|leaver| is_alive(input, etcd, leaver));
    for (leaver, alive) in dead.into_iter().map(|it| (it, false)).chain(alive.into_iter().map(|it| (it, true))) {
        let machine = &leaver.machine;
        let hold = |code, reason: &str| {
            waiting(code, Some(&machine.login), format!("{} cannot leave yet: {reason}", machine.node_name))
        };
        let held_on_host = leaver.facts.ok().filter(|facts| input.is_ours(machine, facts));
        let node = input.node(machine).filter(|_| !names.contains(&machine.node_name));
        let owns_address = machine.role.is_controller() && !addresses.contains(&machine.node_address);
        let is_member = owns_address && etcd.member_of(machine).is_some();
        let planned = graph.tasks.len() + gone.len();
        if leaver.facts.is_ok_and(|facts| facts.busy) {
            graph.blockers.push(busy(&machine.login));
        } else if let Err(blocker) =
            goal.may_destroy(&machine.node_name, &cloud::doomed_volumes(input, &machine.node_name))
        {
            graph.blockers.push(blocker);
        } else if held_on_host.is_none() && node.is_none() && !is_member {
            // One that does not answer stays on record, to be reset when it comes back.
            if leaver.facts.is_ok() || goal.abandon_unreachable || input.is_expendable(machine) {
                gone.push(machine.id);
            } else if rebuilding {
                let reason = "it does not answer, so it cannot be reset; abandonUnreachable gives that up";
                graph.blockers.push(hold(UnknownCode::Unreachable.into(), reason));
            }
        } else if owns_address && input.desired.spec.has_endpoint_at(machine) {
            graph.blockers.push(refusal(Code::EndpointInUse, Some(&machine.login), endpoint_in_use(machine)));
        } else if let Some(reason) = stranger.as_ref().or(not_yet.as_ref().filter(|_| alive)) {
            graph.blockers.push(hold(Code::AddBeforeRemove, reason));
        } else {
            let asks_etcd = is_member || (owns_address && held_on_host.is_some());
            let leave_etcd = match asks_etcd.then(|| leave_etcd(input, etcd, leaver, graph)).transpose() {
                Ok(action) => action,
                Err(reason) => {
                    graph.blockers.push(hold(Code::QuorumAtRisk, &reason));
                    continue;
                }
            };
            // Pods on a silent node cannot be evicted; deleting the Node is what frees them.
            let may_run_pods = !leaver.facts.is_ok_and(|facts| !input.has_joined(machine, facts));
            let drains = may_run_pods && node.is_some_and(|node| node.readiness != Readiness::Silent);
            let drain = drains.then_some(MachineAction::Drain { keep: false });
            // A dead member goes at once, since it only endangers the quorum.
            let detach = (drains && in_cloud).then_some(MachineAction::AwaitDetached);
            let order = if alive { [drain, detach, leave_etcd] } else { [leave_etcd, drain, detach] };
            let delete =
                node.map(|_| MachineAction::DeleteNode { local_volumes: input.local_volumes(&machine.node_name) });
            let last = graph.chain(machine, previous.filter(|_| drains), order.into_iter().chain([delete]));
            previous = if drains { last } else { previous };
            if let Some(facts) = held_on_host {
                prepare::release(input, machine, facts, last, graph);
            }
        }
        if rebuilding && graph.tasks.len() + gone.len() > planned {
            not_yet.get_or_insert_with(|| "hosts are rebuilt one at a time".into());
        }
    }
    if !gone.is_empty() {
        graph.add(Action::Record(RecordChange::Forget(gone)), []);
    }
}

pub fn endpoint_in_use(machine: &Machine) -> String {
    format!(
        "{} cannot leave: spec.endpoint is its own address, and every node reaches the API there",
        machine.node_name
    )
}

fn has_to_join(host: &Wanted) -> String {
    format!("{} has to join first", host.name())
}

/// Why a machine that still does work cannot go yet: all that stay must be there to take it over.
fn unready_successors(input: &PlanningInput, etcd: &Etcd, graph: &PlanGraph) -> Option<String> {
    let has_arrived = |host: &&Wanted| {
        let is_in = host.machine.as_ref().is_some_and(|machine| {
            let votes = etcd.member_of(machine).is_some_and(|seat| !seat.member.learner);
            input.is_registered(machine) && (votes || !machine.role.is_controller())
        });
        let is_half_way = matches!(host.standing, Standing::Busy)
            || host.seen().is_some_and(|(machine, facts)| diff::needs_joining(input, machine, facts));
        (is_in && !is_half_way) || matches!(host.standing, Standing::Displaced)
    };
    if let Some(host) = input.wanted.iter().find(|host| !has_arrived(host)) {
        return Some(has_to_join(host));
    }
    // Nodes must also know the controllers that stay, and be Ready for the pods.
    let is_cosmetic = |action: &Action| {
        use ClusterAction::{ApplyCorefile, ApplyObject, Chart, PruneObject};
        matches!(
            action,
            Action::Machine(_, MachineAction::ApplyTemplate { .. })
                | Action::Cluster(ApplyObject(_) | ApplyCorefile(_) | PruneObject(_) | Chart(_))
        )
    };
    let settling = graph.tasks.iter().any(|task| !is_cosmetic(&task.action));
    settling.then(|| "the nodes that stay are brought up to date first".into())
}

fn leave_etcd(
    input: &PlanningInput,
    etcd: &Etcd,
    leaver: &Leaving,
    graph: &PlanGraph,
) -> Result<MachineAction, String> {
    if graph.tasks.iter().any(|task| task.action.changes_membership()) {
        return Err("etcd takes one change at a time".into());
    }
    membership_is_still(input, graph)?;
    Ok(MachineAction::LeaveEtcd { via: etcd.may_remove(&leaver.machine)? })
}

/// Whether it still does work that its replacement should be there to take over.
fn is_alive(input: &PlanningInput, etcd: &Etcd, leaver: &Leaving) -> bool {
    let machine = &leaver.machine;
    let votes = !machine.role.is_controller() || etcd.member_of(machine).is_some_and(|seat| seat.is_healthy_voter());
    votes && leaver.facts.is_ok_and(|facts| input.has_joined(machine, facts))
}
