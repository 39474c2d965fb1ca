//! Judges one cluster of a rollout by its job, and by its measured health. Pure.

use chrono::{DateTime, TimeDelta, Utc};
use kubewright_core::{
    api::{
        cluster::Phase,
        job::JobState,
        rollout::{RolloutClusterState as State, RolloutSpec},
    },
    rollout::{Target, TargetFacts},
};

/// An observation that is older proves nothing about now.
const FRESH: TimeDelta = TimeDelta::minutes(2);
const RENEW_HEALTHY: TimeDelta = TimeDelta::seconds(70);
const RENEW_UNHEALTHY: TimeDelta = TimeDelta::seconds(5);
/// A cluster that keeps failing and recovering would otherwise soak for ever.
const MAX_LAPSES: u32 = 3;

#[derive(Default)]
pub struct Verdict {
    /// It has been seen to be healthy for the whole soak, and lately.
    pub has_soaked: bool,
    pub needs_observing: bool,
}

pub fn is_active(target: &Target) -> bool {
    matches!(target.state, State::Updating | State::Updated | State::Reverting)
}

/// Brings the target's state up to date.
pub fn judge(spec: &RolloutSpec, target: &mut Target, facts: Option<&TargetFacts>, now: DateTime<Utc>) -> Verdict {
    if !is_active(target) && target.state != State::Pending {
        return Verdict::default();
    }
    let Some(facts) = facts.filter(|facts| facts.phase != Phase::Deleting) else {
        (target.state, target.message) = (State::Skipped, "the cluster has been deleted or released".into());
        return Verdict::default();
    };
    if target.state == State::Pending || (target.state == State::Updating && target.started_at.is_none()) {
        return Verdict::default();
    }
    let verdict = job_has_ended(spec, target, facts).and_then(|has_ended| match has_ended {
        true => health(spec, target, facts, now),
        false => Ok(Verdict::default()),
    });
    verdict.unwrap_or_else(|cause| {
        let state = if target.state == State::Reverting { State::NotReverted } else { State::Failed };
        (target.state, target.message, target.started_at) = (state, cause, None);
        Verdict::default()
    })
}

/// A job that supersedes ours brings about the same change, unless an edit has taken that out.
fn job_has_ended(spec: &RolloutSpec, target: &mut Target, facts: &TargetFacts) -> Result<bool, String> {
    let failure = || format!("its job did not succeed: {}", facts.job_error.as_deref().unwrap_or("it was stopped"));
    if matches!(facts.job, Some(JobState::Failed | JobState::Cancelled)) {
        return Err(failure());
    }
    if !facts.has_change {
        return Err("someone has edited the rollout's change out of its spec".into());
    }
    if std::mem::replace(&mut target.generation, facts.generation) != facts.generation {
        target.healthy_since = None;
    }
    let awaited = match (facts.job, facts.phase) {
        (Some(JobState::Queued | JobState::Running | JobState::Waiting), _) => "its job",
        _ if !spec.changes_specs() => return Ok(true),
        (_, Phase::Failed) => return Err(failure()),
        (_, Phase::Paused) => "the cluster to be unpaused",
        (_, Phase::Creating | Phase::Updating | Phase::Restoring | Phase::Deleting) => "a later job",
        (_, Phase::Ready | Phase::Degraded) => return Ok(true),
    };
    // Its soak starts anew, on whatever that job leaves.
    (target.message, target.healthy_since, target.unhealthy_since) = (format!("waiting for {awaited}"), None, None);
    Ok(false)
}

fn health(spec: &RolloutSpec, target: &mut Target, facts: &TargetFacts, now: DateTime<Utc>) -> Result<Verdict, String> {
    let stage = &spec.stages[target.stage];
    let is_telling = |at: &DateTime<Utc>| now - *at < FRESH && target.started_at.is_none_or(|start| *at >= start);
    let Some(observed_at) = facts.observed_at.filter(is_telling) else {
        return Ok(Verdict { needs_observing: true, has_soaked: false });
    };
    let has_lapsed = target.healthy_since.take_if(|known| !facts.health.as_ref().is_ok_and(|since| since <= known));
    target.lapses += u32::from(has_lapsed.is_some());
    if target.lapses >= MAX_LAPSES {
        return Err(format!("it has stopped being healthy {MAX_LAPSES} times"));
    }
    if let Err(cause) = &facts.health {
        if observed_at - *target.unhealthy_since.get_or_insert(observed_at) >= stage.ready_limit() {
            return Err(format!("it has not been healthy for its readyTimeout: {cause}"));
        }
        target.message = format!("not healthy: {cause}");
        return Ok(Verdict { needs_observing: now - observed_at >= RENEW_UNHEALTHY, has_soaked: false });
    }
    let since = *target.healthy_since.get_or_insert(observed_at);
    target.unhealthy_since = None;
    if target.started_at.take().is_some() {
        target.steps = target.steps.split_off(target.steps.len().min(1));
    }
    let soaked_at = since + stage.soak_time();
    match target.state {
        State::Reverting => (target.state, target.message) = (State::Reverted, String::new()),
        _ if !target.steps.is_empty() => (target.message, target.healthy_since) = ("between two steps".into(), None),
        _ if observed_at >= soaked_at => (target.state, target.message) = (State::Updated, "healthy".into()),
        _ => (target.state, target.message) = (State::Updated, format!("soaking until {}", soaked_at.format("%FT%TZ"))),
    }
    let has_soaked = target.state == State::Updated && observed_at >= soaked_at;
    let is_due = now - observed_at >= RENEW_HEALTHY || (!has_soaked && now >= soaked_at);
    Ok(Verdict { has_soaked, needs_observing: target.state == State::Updated && is_due })
}
