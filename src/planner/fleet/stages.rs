//! Decides which clusters may start, and when a stage has ended. Pure.

use super::{
    Due, Snapshot,
    judge::{is_active, judge},
};
use kubewright_core::{
    api::{
        cluster::Phase,
        problem::some_of,
        rollout::{RolloutClusterState as State, RolloutState},
    },
    rollout::{Target, TargetFacts},
};
use uuid::Uuid;

const OBSERVATIONS: usize = 32;

pub struct Next {
    /// Positions of the targets that may start. Those that are between two steps come first, and need no room.
    pub candidates: Vec<usize>,
    pub room: usize,
    pub observe: Vec<Uuid>,
    pub due: Due,
}

pub fn advance(snapshot: &mut Snapshot) -> Next {
    let mut next = Next { candidates: Vec::new(), room: 0, observe: Vec::new(), due: Due::Soon };
    let (mut have_soaked, mut stale) = (true, Vec::new());
    for (target, facts) in &mut snapshot.targets {
        let verdict = judge(&snapshot.spec, target, facts.as_ref(), snapshot.now);
        have_soaked &= verdict.has_soaked || target.state != State::Updated;
        stale.extend(verdict.needs_observing.then(|| (facts.as_ref().and_then(|it| it.observed_at), target.uid)));
    }
    stale.sort();
    next.observe = stale.into_iter().take(OBSERVATIONS).map(|(_, cluster)| cluster).collect();
    match snapshot.progress.state {
        RolloutState::Running => run_stage(snapshot, have_soaked, &mut next),
        RolloutState::Reverting => revert(snapshot, &mut next),
        state => {
            let is_stranded =
                |it: &&mut Target| it.state == State::Updating && it.started_at.is_none() && state.has_ended();
            for target in snapshot.targets.iter_mut().map(|(target, _)| target).filter(is_stranded) {
                (target.state, target.message) = (State::Failed, "the rollout ended between two of its steps".into());
            }
            if snapshot.targets.iter().all(|(target, _)| target.started_at.is_none()) {
                next.due = Due::Never;
            }
        }
    }
    next
}

fn run_stage(Snapshot { spec, progress, targets, now }: &mut Snapshot, have_soaked: bool, next: &mut Next) {
    let (position, stage, notes) = (progress.stage, &spec.stages[progress.stage], &mut progress.notes);
    if (stage.approval || notes.is_unproven) && !notes.approvals.contains_key(&stage.name) {
        let why = if notes.is_unproven {
            ", since no cluster came through the stage before with the whole change"
        } else {
            ""
        };
        (progress.state, notes.message) =
            (RolloutState::Waiting, format!("the stage {} waits for approval{why}", stage.name));
        return;
    }
    let own = || targets.iter().map(|(target, _)| target).filter(|target| target.stage == position);
    // Days may have passed at an approval, so the stage before has to be healthy still.
    if own().all(|it| matches!(it.state, State::Pending | State::Skipped)) {
        let proof = targets.iter().filter(|(it, _)| it.stage + 1 == position && it.state == State::Succeeded);
        let unwell: Vec<_> = proof.filter_map(|(it, facts)| Some((it, facts.as_ref()?.trouble()?))).collect();
        if let Some(earlier) =
            unwell.first().map(|(it, _)| &spec.stages[it.stage]).filter(|it| it.limits().is_halted(unwell.len()))
        {
            next.observe.extend(unwell.iter().take(OBSERVATIONS).map(|(it, _)| it.uid));
            let causes =
                some_of(&Vec::from_iter(unwell.iter().map(|(it, cause)| format!("{}: {cause}", it.name))), 3, "; ");
            (progress.state, notes.message) =
                (RolloutState::Failed, format!("the stage {} is no longer healthy: {causes}", earlier.name));
            return;
        }
    }
    let failed: Vec<_> =
        own().filter(|it| it.state == State::Failed).map(|it| format!("{}: {}", it.name, it.message)).collect();
    let has_only_failures = !failed.is_empty() && own().all(|it| matches!(it.state, State::Failed | State::Skipped));
    if stage.limits().is_halted(failed.len()) || (has_only_failures && position + 1 == spec.stages.len()) {
        let causes = some_of(&failed, 3, "; ");
        (progress.state, notes.message) =
            (RolloutState::Failed, format!("the stage {} has failed: {causes}", stage.name));
        return;
    }
    if have_soaked && own().all(|it| !matches!(it.state, State::Pending | State::Updating)) {
        notes.is_unproven = own().all(|it| it.state != State::Updated || it.is_overridden);
        for (target, _) in targets.iter_mut().filter(|(it, _)| it.state == State::Updated) {
            let note = if target.is_overridden { "part of the change is overridden" } else { "" };
            (target.state, target.message) = (State::Succeeded, note.into());
        }
        (progress.state, notes.message) = match spec.stages.get(position + 1) {
            Some(later) => (RolloutState::Running, format!("the stage {} is next", later.name)),
            None => (RolloutState::Succeeded, "every stage has ended".into()),
        };
        (progress.stage, next.due) = ((position + 1).min(spec.stages.len() - 1), Due::Now);
        return;
    }
    // One that has the change and is unwell may yet fail, so it keeps its place.
    let running =
        own().filter(|it| it.state == State::Updating || (is_active(it) && it.healthy_since.is_none())).count();
    let is_soaking = own().all(|it| !matches!(it.state, State::Pending | State::Updating));
    notes.message = format!("the stage {} is {}", stage.name, if is_soaking { "soaking" } else { "under way" });
    next.room = stage.limits().room(running, failed.len());
    for state in [State::Updating, State::Pending] {
        for (index, (target, facts)) in targets.iter_mut().enumerate() {
            let is_due = target.stage == position && target.state == state && target.started_at.is_none();
            match facts.as_ref().filter(|_| is_due).map(obstacle) {
                Some(Some(reason)) => (target.message, target.not_before) = (reason, None),
                Some(None) if target.not_before.is_none_or(|at| at <= *now) => next.candidates.push(index),
                _ => {}
            }
        }
    }
}

fn obstacle(facts: &TargetFacts) -> Option<String> {
    match &facts.held_by {
        _ if facts.phase == Phase::Paused => Some("waiting for the cluster to be unpaused".into()),
        Some(other) => Some(format!("waiting for the rollout {other}")),
        None => facts.is_busy.then(|| "waiting for another job of the cluster".into()),
    }
}

/// The last stage first, within its `maxConcurrent`. No failure halts it.
fn revert(Snapshot { spec, progress, targets, now }: &mut Snapshot, next: &mut Next) {
    let is_left = |it: &Target| {
        it.applied.is_some() && !matches!(it.state, State::Reverted | State::NotReverted | State::Skipped)
    };
    for (target, facts) in targets.iter_mut().filter(|(it, _)| is_left(it) && it.state != State::Reverting) {
        match facts.as_ref().map(|facts| facts.phase) {
            None | Some(Phase::Deleting) => {
                (target.state, target.message) = (State::Skipped, "the cluster has been deleted or released".into())
            }
            Some(Phase::Paused) => {
                (target.state, target.message) = (State::NotReverted, "the cluster is paused".into())
            }
            Some(_) => {}
        }
    }
    let Some(stage) = targets.iter().filter(|(it, _)| is_left(it)).map(|(it, _)| it.stage).max() else {
        let left = targets.iter().filter(|(it, _)| it.state == State::NotReverted);
        let left: Vec<_> = left.map(|(it, _)| format!("{}: {}", it.name, it.message)).collect();
        (progress.state, progress.notes.message) = match left.is_empty() {
            true => (RolloutState::Reverted, "every cluster that it changed has its earlier spec".into()),
            false => (RolloutState::PartlyReverted, format!("not reverted: {}", some_of(&left, 3, "; "))),
        };
        return;
    };
    progress.notes.message = format!("the stage {} is being reverted", spec.stages[stage].name);
    next.room =
        spec.stages[stage].limits().room(targets.iter().filter(|(it, _)| it.state == State::Reverting).count(), 0);
    let is_due = |it: &Target| {
        it.stage == stage && is_left(it) && it.state != State::Reverting && it.not_before.is_none_or(|at| at <= *now)
    };
    for (index, (target, facts)) in targets.iter_mut().enumerate().filter(|(_, (it, _))| is_due(it)) {
        match facts.as_ref().and_then(|facts| facts.held_by.as_ref()) {
            Some(other) => target.message = format!("waiting for the rollout {other}"),
            None => next.candidates.push(index),
        }
    }
}
