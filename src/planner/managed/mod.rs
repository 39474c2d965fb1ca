//! Plans a cluster that a service runs. An attached one has no service, and nothing to plan here.

mod addons;
mod adoption;
mod cluster;
mod drift;
mod forecast;
mod health;
mod pools;

pub use adoption::adopt;
pub(super) use drift::describe;
pub(super) use forecast::forecast;
pub(super) use health::{health, warnings};

use super::{Goal, charts, input::PlanningInput, objects, refusal, unavailable, waiting};
use chrono::{DateTime, TimeDelta, Utc};
use kubewright_core::{
    action::{Action, Blocker, PlanGraph, RecordChange},
    code::Code,
    desired::{DesiredCluster, DesiredService},
    managed::{ManagedAction, ManagedFacts, ManagedRecord},
    observation::NodeFacts,
};

/// A plan in the making. The record is written first, since it has to tell of every call that may have been made.
struct Draft<'a> {
    input: &'a PlanningInput<'a>,
    spec: &'a DesiredCluster,
    service: &'a DesiredService,
    facts: &'a ManagedFacts,
    goal: Goal<'a>,
    now: DateTime<Utc>,
    record: ManagedRecord,
    tasks: Vec<(ManagedAction, Vec<usize>)>,
    blockers: Vec<Blocker>,
}

impl<'a> Draft<'a> {
    fn new(input: &'a PlanningInput<'a>, service: &'a DesiredService, facts: &'a ManagedFacts, goal: Goal<'a>) -> Self {
        let (spec, now, record) =
            (input.desired.spec, input.observed_at.unwrap_or_default(), input.desired.record.managed.clone());
        Self { input, spec, service, facts, goal, now, record, tasks: Vec::new(), blockers: Vec::new() }
    }
    fn add(&mut self, action: ManagedAction, after: impl IntoIterator<Item = usize>) -> usize {
        self.tasks.push((action, after.into_iter().collect()));
        self.tasks.len() - 1
    }

    fn wait(&mut self, code: Code, message: String) {
        self.blockers.push(waiting(code, None, message));
    }

    /// Whether a call from that time may be yet to show, for which the plan then waits.
    fn may_lag(&mut self, called_at: DateTime<Utc>) -> bool {
        let is_recent = self.now - called_at < TimeDelta::seconds(self.facts.lag_seconds.into());
        if is_recent && self.blockers.iter().all(|it| it.code != Code::ServiceLagging) {
            let title = self.service.capabilities.title;
            self.wait(Code::ServiceLagging, format!("{title} may be yet to show the effect of an earlier call"));
        }
        is_recent
    }

    fn refuse(&mut self, code: Code, message: String) {
        self.blockers.push(refusal(code, None, message));
    }
}

pub(super) fn plan(input: &PlanningInput, goal: Goal, graph: &mut PlanGraph) {
    let (spec, known) = (input.desired.spec, &input.desired.record.managed);
    let Some(service) = &spec.service else { return };
    let facts = match input.managed {
        _ if goal.delete && known.is_empty() => return,
        // An order that was never seen to take effect must not keep a cluster with a wrong setting for ever.
        Err(unknown) if goal.delete && goal.abandon_unreachable && known.id.is_none() && unknown.code.is_terminal() => {
            return;
        }
        Err(unknown) => return graph.blockers.push(unavailable(unknown)),
        Ok(facts) => facts,
    };
    let mut draft = Draft::new(input, service, facts, goal);
    if goal.delete {
        draft.delete()
    } else {
        draft.converge()
    }

    let noted = (draft.record != *known).then(|| graph.add(Action::Record(RecordChange::Managed(draft.record)), []));
    let first = graph.tasks.len();
    for (action, after) in draft.tasks {
        let noted = noted.filter(|_| after.is_empty());
        graph.add(Action::Managed(action), after.into_iter().map(|earlier| first + earlier).chain(noted));
    }
    graph.blockers.extend(draft.blockers);
    if !goal.delete {
        spare_local_volumes(input, goal, graph);
    }
    if !goal.delete && known.minor.is_some() {
        objects::plan(input, graph);
        charts::plan(input, graph);
    }
}

/// Withholds the steps by which the service would delete Nodes that have some.
fn spare_local_volumes(input: &PlanningInput, goal: Goal, graph: &mut PlanGraph) {
    let refusal = |action: &Action| {
        let Action::Managed(action) = action else { return None };
        let pool = action.pool().filter(|_| action.costs_nodes())?;
        goal.may_destroy(&format!("the pool {pool}"), &local_volumes(input, pool)).err()
    };
    let mut refusals: Vec<_> = graph.tasks.iter().filter_map(|task| refusal(&task.action)).collect();
    refusals.dedup();
    graph.blockers.extend(refusals);
    graph.retain(|action| refusal(action).is_none());
}

pub(super) fn local_volumes(input: &PlanningInput, pool: &str) -> Vec<String> {
    nodes_of(input, pool).into_iter().flatten().flat_map(|(node, _)| input.local_volumes(node)).collect()
}

/// By the service's name for their pool. Absent while the API cannot be seen.
fn nodes_of<'a>(input: &PlanningInput<'a>, name: &str) -> Option<Vec<(&'a String, &'a NodeFacts)>> {
    let label = input.desired.spec.service.as_ref()?.capabilities.pool_label;
    Some(input.api.ok()?.nodes.iter().filter(|(_, node)| node.labels.get(label).is_some_and(|it| it == name)).collect())
}
