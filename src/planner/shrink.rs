//! Plans the departure of machines from an established cluster.

use super::{
    Goal, busy, diff,
    grow::{self, membership_is_still},
    survey::{Leaving, Standing, Survey},
    waiting,
};
use crate::model::{
    action::{Action, MachineAction, Program, RecordChange},
    observation::Readiness,
    record::Machine,
};

pub fn plan(survey: &Survey, goal: Goal, program: &mut Program) {
    if survey.leaving.is_empty() {
        return;
    }
    let Some(etcd) = survey.etcd.as_ref().filter(|_| survey.api.is_ok()) else {
        let message = "no host is removed while the API or etcd has no quorum that can be seen".into();
        return program.blockers.push(waiting("quorumUnknown", None, message));
    };
    // A host that has never been seen may be one of those leaving, at an address that is spelt anew.
    let stranger = survey.wanted.iter().find(|host| {
        host.recorded.is_none()
            && (host.facts.is_err() || matches!(host.standing, Standing::Busy | Standing::Refused(_)))
    });
    let joining =
        survey.wanted.iter().find(|host| host.seen().is_some_and(|(it, facts)| diff::needs_joining(survey, it, facts)));
    // Nodes must know the controllers that stay, and new ones must be Ready for the pods, before any goes.
    let settling =
        program.tasks.iter().any(|task| !matches!(task.action, Action::Machine(_, MachineAction::ApplyTemplate(_))));
    let (mut previous, mut gone) = (None, Vec::new());
    let (alive, dead): (Vec<_>, Vec<_>) = survey.leaving.iter().partition(|leaver| is_alive(survey, leaver));
    for (leaver, alive) in dead.into_iter().map(|it| (it, false)).chain(alive.into_iter().map(|it| (it, true))) {
        let machine = &leaver.machine;
        let hold = |code, reason: String| {
            waiting(code, Some(&machine.login), format!("{} cannot leave yet: {reason}", machine.node_name))
        };
        let held_on_host = leaver.facts.ok().filter(|facts| survey.is_ours(machine, facts));
        let node = survey.node(machine).filter(|_| !is_succeeded(survey, |it| it.node_name == machine.node_name));
        let owns_address =
            machine.role.is_controller() && !is_succeeded(survey, |it| it.node_address == machine.node_address);
        let is_member = owns_address && etcd.member_of(machine).is_some();
        if leaver.facts.is_ok_and(|facts| facts.busy) {
            program.blockers.push(busy(&machine.login));
            continue;
        }
        if held_on_host.is_none() && node.is_none() && !is_member {
            // One that does not answer stays on record, to be reset when it comes back.
            let replaced = survey.wanted.iter().any(|host| matches!(host.standing, Standing::Displaced));
            if leaver.facts.is_ok() || goal.abandon_unreachable {
                gone.push(machine.id);
            } else if replaced {
                let reason = "it does not answer, so it cannot be reset; abandonUnreachable gives that up".into();
                program.blockers.push(hold("unreachable", reason));
            }
            continue;
        }
        if let Some(host) = stranger.or(joining.filter(|_| alive)) {
            program.blockers.push(hold("addBeforeRemove", format!("{} has to join first", host.name())));
            continue;
        }
        if alive && settling {
            program.blockers.push(hold("addBeforeRemove", "the nodes that stay are brought up to date first".into()));
            continue;
        }
        let mut leave_etcd = None;
        if is_member || (owns_address && held_on_host.is_some()) {
            let alone = if program.tasks.iter().any(|task| task.action.changes_membership()) {
                Err("etcd takes one change at a time".to_owned())
            } else {
                membership_is_still(survey, program)
            };
            match alone.and_then(|()| etcd.may_remove(machine)) {
                Ok(via) => leave_etcd = Some(MachineAction::LeaveEtcd { via }),
                Err(reason) => {
                    program.blockers.push(hold("quorumAtRisk", reason));
                    continue;
                }
            }
        }
        // Pods on a silent node cannot be evicted; deleting the Node is what frees them.
        let drain = node.is_some_and(|node| node.readiness != Readiness::Silent) && (alive || leaver.facts.is_err());
        let mut last = previous.filter(|_| drain);
        let actions = [drain.then_some(MachineAction::Drain), leave_etcd, node.map(|_| MachineAction::DeleteNode)];
        for action in actions.into_iter().flatten() {
            last = Some(program.add(Action::Machine(machine.clone(), action), last));
        }
        if drain {
            previous = last;
        }
        if let Some(facts) = held_on_host {
            let claimed = grow::claim(survey, machine, facts, last, program);
            program.add(Action::Machine(machine.clone(), MachineAction::Release), claimed);
        }
    }
    if !gone.is_empty() {
        program.add(Action::Record(RecordChange::Forget(gone)), []);
    }
}

/// Whether it still does work that its replacement should be there to take over.
fn is_alive(survey: &Survey, leaver: &Leaving) -> bool {
    let machine = &leaver.machine;
    let seat = survey.etcd.as_ref().map(|etcd| etcd.member_of(machine));
    let votes = !machine.role.is_controller() || seat.flatten().is_some_and(|seat| seat.is_healthy_voter());
    votes && leaver.facts.is_ok_and(|facts| survey.has_joined(machine, facts))
}

/// Whether a machine that stays has the name or address, and with it the Node or the etcd member.
fn is_succeeded(survey: &Survey, same: impl Fn(&Machine) -> bool) -> bool {
    survey.wanted.iter().filter_map(|host| host.machine.as_deref()).any(same)
}
