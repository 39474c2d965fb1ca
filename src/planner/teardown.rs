//! Plans the resetting of hosts where there is no cluster to keep.

use super::{Goal, busy, cloud, prepare, survey::Survey, unseen};
use crate::model::{
    action::{Action, Program, RecordChange},
    observation::{HostFacts, Unknown},
    record::Machine,
};
use std::{collections::HashSet, sync::Arc};

/// Deletes the cluster. A host of the spec that was never enrolled or claimed is none of its business.
pub fn plan(survey: &Survey, goal: Goal, program: &mut Program) {
    if !cloud::teardown::may_begin(survey, goal, program) {
        return;
    }
    let goal = Goal { abandon_unreachable: goal.abandon_unreachable || survey.desired.spec.cloud().is_some(), ..goal };
    let on_record: HashSet<_> = survey.desired.record.machines.iter().map(|machine| machine.id).collect();
    let ours = survey.machines().filter(|(machine, facts)| {
        on_record.contains(&machine.id) || facts.is_ok_and(|facts| survey.is_claimed(machine, facts))
    });
    release(survey, ours, goal, program);
    if program.is_empty() {
        cloud::teardown::plan(survey, program);
    }
}

pub fn release<'a>(
    survey: &Survey,
    machines: impl Iterator<Item = (&'a Arc<Machine>, Result<&'a HostFacts, &'a Unknown>)>,
    goal: Goal,
    program: &mut Program,
) {
    let mut gone = Vec::new();
    for (machine, facts) in machines {
        match facts {
            Ok(facts) if facts.busy => program.blockers.push(busy(&machine.login)),
            Ok(facts) if survey.is_ours(machine, facts) => prepare::release(survey, machine, facts, None, program),
            Err(unknown) if !goal.abandon_unreachable && !survey.is_expendable(machine) => {
                let mut blocker = unseen(&machine.login, unknown);
                blocker.message.push_str("; it has to be reset, unless abandonUnreachable gives that up");
                program.blockers.push(blocker);
            }
            Ok(_) | Err(_) => gone.push(machine.id),
        }
    }
    if !gone.is_empty() {
        program.add(Action::Record(RecordChange::Forget(gone)), []);
    }
}
