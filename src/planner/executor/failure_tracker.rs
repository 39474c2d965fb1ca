//! What has gone wrong in a run, which steps it still allows, and how the run ends.

use super::{left_of, unhealthy};
use crate::executor::Outcome;
use kubewright_core::{
    action::{Action, Blocker, ClusterAction, Impact, MachineAction, PlanGraph},
    api::{
        job::{JobError, JobKind},
        problem::some_of,
    },
    code::Code,
    failure::{Failure, FailureKind},
    record::MachineId,
};
use std::collections::{HashMap, HashSet};

/// How often one run repeats a step that keeps succeeding without its effect being seen.
const REPETITIONS: u32 = 3;

#[derive(Default)]
pub struct FailureTracker {
    failures: Vec<Failure>,
    steps: HashSet<String>,
    machines: HashSet<MachineId>,
    /// How often each step has been chosen, by its fingerprint and whether it is an upgrade.
    chosen_before: HashMap<(String, bool), u32>,
    /// The objects that wait for their kind, their namespace or a webhook, each with the words for that.
    waiting_objects: Vec<(Action, String)>,
    rollout_halted: bool,
    /// A cloud takes it badly if a refused create is repeated, under whatever name.
    creation_halted: bool,
    /// Why the cluster did not come to work.
    trouble: Option<String>,
}

impl FailureTracker {
    pub fn failed(&mut self, action: &Action, mut failure: Failure) {
        if action.awaits_health() && failure.kind == FailureKind::Terminal {
            self.trouble = Some(failure.message.clone());
            failure.kind = FailureKind::Waiting;
        } else if failure.kind != FailureKind::Waiting {
            failure.message = format!("{}: {}", action.summary(), failure.message);
        }
        self.creation_halted |= failure.kind == FailureKind::Terminal && matches!(action, Action::Cloud(_));
        if failure.kind == FailureKind::Waiting && matches!(action, Action::Cluster(ClusterAction::ApplyObject(_))) {
            self.waiting_objects.push((action.clone(), failure.message.clone()));
        }
        self.failures.push(failure);
        self.steps.insert(action.id());
        self.rollout_halted |= action.rolls_a_node();
        self.machines.extend(action.machine().map(|machine| machine.id));
    }

    /// A chart may have brought what they waited for.
    pub fn allow_waiting_objects(&mut self) {
        for (action, message) in self.waiting_objects.drain(..) {
            self.steps.remove(&action.id());
            self.chosen_before.remove(&(action.fingerprint(), false));
            self.failures.retain(|it| it.message != message);
        }
    }

    pub fn lost_a_reply(&self) -> bool {
        self.failures.iter().any(|failure| failure.kind == FailureKind::Lost)
    }

    /// The positions of the tasks to run now. One host's trouble holds up only what depends on that host.
    pub fn choose(&mut self, graph: &PlanGraph, kind: JobKind) -> Vec<usize> {
        // Only the next run's fence makes sure that a lost command will not take effect after all.
        let cautious = self.lost_a_reply();
        let dependents = |of| (0..graph.tasks.len()).filter(move |&later| graph.tasks[later].after.contains(&of));
        // A check leaves no trace, so it is planned for as long as what needs it is, and is worth nothing by itself.
        let serves_others =
            |position: usize| graph.tasks[position].action.is_check() && dependents(position).next().is_some();
        let mut chosen = vec![false; graph.tasks.len()];
        for (position, task) in graph.tasks.iter().enumerate() {
            let action = &task.action;
            // A node whose change was taken back is to get its pods again.
            let needs_host = !matches!(action, Action::Machine(_, MachineAction::ApplyTemplate { evicts: false, .. }));
            let withheld = self.steps.contains(&action.id())
                || action.machine().is_some_and(|machine| needs_host && self.machines.contains(&machine.id))
                || (self.rollout_halted && action.rolls_a_node())
                || (self.creation_halted && matches!(action, Action::Cloud(it) if it.creates()))
                || (cautious && action.needs_settled_facts())
                || (kind == JobKind::Correct && action.impact() != Impact::None);
            let is_ready = !withheld && task.after.iter().all(|&earlier| chosen[earlier]);
            chosen[position] = is_ready && (serves_others(position) || self.is_fresh(action));
        }
        for position in (0..chosen.len()).filter(|&position| serves_others(position)) {
            chosen[position] &= dependents(position).any(|later| chosen[later]);
        }
        (0..chosen.len()).filter(|&position| chosen[position]).collect()
    }

    fn is_fresh(&mut self, action: &Action) -> bool {
        // Each controller's upgrade may undo the same things anew.
        let is_upgrade = matches!(action, Action::Machine(_, MachineAction::Upgrade { .. }));
        if is_upgrade {
            self.chosen_before.retain(|(_, is_upgrade), _| *is_upgrade);
        }
        let times = self.chosen_before.entry((action.fingerprint(), is_upgrade)).or_default();
        *times += 1;
        let applies_again =
            matches!(action, Action::Machine(it, MachineAction::Upgrade { from, to, .. }) if from.suits(to, it.role));
        if *times <= if applies_again { 1 } else { REPETITIONS } {
            return true;
        }
        let failure = if applies_again {
            Failure::terminal("it was applied, and some value is still not in force: see the drift")
        } else if action.awaits_health() {
            Failure::waiting("the cluster keeps changing between working and not")
        } else if action.is_wait() {
            Failure::waiting("the nodes keep changing between Ready and not Ready")
        } else {
            Failure::retryable("it succeeded, but its effect does not last; is something else undoing it?")
        };
        self.failed(action, failure);
        false
    }

    /// For a plan of which nothing can be run.
    pub fn outcome(&self, graph: &PlanGraph, kind: JobKind) -> Outcome {
        let remaining = left_of(graph, |_| true);
        // A correction does what it safely can, and leaves the rest to be reported.
        let blockers = if kind == JobKind::Correct { &[][..] } else { &graph.blockers };
        if graph.tasks.is_empty() && blockers.is_empty() {
            return Outcome::Succeeded;
        }
        if let Some(trouble) = self.trouble.as_ref().filter(|_| graph.tasks.iter().any(|it| it.action.awaits_health()))
        {
            return Outcome::Failed { error: unhealthy(trouble), remaining };
        }
        let error = JobError::new;
        let failures = |worst: FailureKind| {
            let alike =
                self.failures.iter().filter(|it| (it.kind == FailureKind::Waiting) == (worst == FailureKind::Waiting));
            sentences(alike.map(|failure| failure.message.as_str()))
        };
        let (terminal, passing): (Vec<&Blocker>, Vec<_>) = blockers.iter().partition(|blocker| blocker.terminal);
        let messages = |blockers: &[&Blocker]| sentences(blockers.iter().map(|blocker| blocker.message.as_str()));
        match (self.failures.iter().map(|failure| failure.kind).max(), terminal.first()) {
            (Some(worst @ FailureKind::Terminal), _) => {
                Outcome::Failed { error: error(Code::StepFailed, failures(worst)), remaining }
            }
            (Some(worst @ FailureKind::Retryable), _) => {
                Outcome::Retry { error: error(Code::StepFailed, failures(worst)), remaining }
            }
            (Some(worst @ FailureKind::Lost), _) => {
                Outcome::Retry { error: error(Code::ConnectionLost, failures(worst)), remaining }
            }
            (_, Some(first)) => Outcome::Failed { error: error(first.code, messages(&terminal)), remaining },
            _ if kind == JobKind::Correct => Outcome::Succeeded,
            (Some(worst), None) if passing.is_empty() => Outcome::Waiting { reason: failures(worst), remaining },
            (Some(worst), None) => {
                Outcome::Waiting { reason: format!("{}; {}", failures(worst), messages(&passing)), remaining }
            }
            (None, None) => Outcome::Waiting { reason: messages(&passing), remaining },
        }
    }
}

fn sentences<'a>(messages: impl Iterator<Item = &'a str>) -> String {
    some_of(&messages.collect::<Vec<_>>(), 20, "; ")
}
