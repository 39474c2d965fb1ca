//! What callers can ask of a rollout. Pure.

use kubewright_core::{
    api::rollout::{RolloutClusterState, RolloutSpec, RolloutState},
    rollout::{Progress, Target},
};

pub enum Verb {
    Approve(String),
    Pause,
    Resume,
    Abort,
    Revert { allow_removal: bool },
}

/// Asking for what is the case already changes nothing. The error says why it cannot be done.
pub fn apply(
    verb: &Verb,
    caller: &str,
    spec: &RolloutSpec,
    progress: &mut Progress,
    targets: &mut [Target],
) -> Result<(), String> {
    use RolloutState::*;
    let (state, done) = match (verb, progress.state) {
        (Verb::Pause, Paused)
        | (Verb::Resume, Running | Waiting)
        | (Verb::Abort, Aborted)
        | (Verb::Revert { .. }, Reverted) => return Ok(()),
        (Verb::Approve(stage), _) if progress.notes.approvals.contains_key(stage) => return Ok(()),
        (Verb::Approve(stage), Running | Waiting | Paused | Failed) => {
            progress.notes.approvals.insert(stage.clone(), caller.into());
            if progress.state != Waiting || spec.stages[progress.stage].name != *stage {
                return Ok(());
            }
            (Running, "approved")
        }
        (Verb::Pause, Running | Waiting) => (Paused, "paused"),
        (Verb::Resume, Paused) => (Running, "resumed"),
        (Verb::Resume, Failed) => {
            again(
                targets.iter_mut().filter(|it| it.stage == progress.stage && it.state == RolloutClusterState::Failed),
            );
            (Running, "resumed")
        }
        (Verb::Abort, Running | Waiting | Paused | Failed | Reverting) => (Aborted, "aborted"),
        (Verb::Revert { .. }, _) if !spec.changes_specs() => return Err("an operation cannot be reverted".into()),
        (&Verb::Revert { allow_removal }, _) => {
            again(targets.iter_mut().filter(|it| it.state == RolloutClusterState::NotReverted));
            targets.iter_mut().for_each(|target| target.not_before = None);
            progress.notes.revert_allows_removal = allow_removal;
            (Reverting, "a revert was asked for")
        }
        (_, state) => return Err(format!("the rollout's state is {}", state.as_str())),
    };
    (progress.state, progress.notes.message) = (state, format!("{done} by {caller}"));
    Ok(())
}

fn again<'a>(targets: impl Iterator<Item = &'a mut Target>) {
    targets.for_each(|target| (target.state, target.message) = (RolloutClusterState::Pending, String::new()));
}
