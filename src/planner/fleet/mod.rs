//! Takes a rollout through its stages. Any replica may take a turn at any time, and be cut off in the middle of one.

mod judge;
mod stages;
pub mod verbs;

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use kubewright_core::{
    api::rollout::{RolloutClusterState, RolloutSpec, RolloutState},
    rollout::{Progress, Target, TargetFacts},
};
use uuid::Uuid;

/// Bounds one turn, however many clusters have a closed window.
const ATTEMPTS: usize = 50;
const ASK_AGAIN_AFTER: TimeDelta = TimeDelta::seconds(20);

#[derive(Clone)]
pub struct Snapshot {
    pub spec: RolloutSpec,
    pub progress: Progress,
    /// At least those of the current stage, until that begins those of the one before, and in a revert all.
    /// One without facts is gone.
    pub targets: Vec<(Target, Option<TargetFacts>)>,
    pub now: DateTime<Utc>,
}

/// What came of asking a cluster to take its next step.
pub enum Attempt {
    /// The step and the target's new state have been stored together, and the version has risen by one.
    Started,
    /// The rollout or the cluster has changed since it was read, and nothing was stored.
    Overtaken,
    Later(String),
    Refused(String),
    Skipped(String),
}

/// One rollout, and its clusters.
#[async_trait]
pub trait Fleet: Sync {
    type Error;

    async fn read(&self) -> Result<Snapshot, Self::Error>;

    /// Stores both, and raises the version by one. False, and nothing is stored, unless the version is still this one.
    async fn save(&self, snapshot: &Snapshot, changed: &[&Target]) -> Result<bool, Self::Error>;

    /// Only if the version is still this one, no other rollout has the cluster, and no job of this one has failed unseen.
    async fn start(&self, snapshot: &Snapshot, target: &Target) -> Result<Attempt, Self::Error>;

    fn observe(&self, cluster: Uuid);
}

/// When the next turn is due.
#[derive(Debug, PartialEq)]
pub enum Due {
    Now,
    Soon,
    /// Once someone asks for something.
    Never,
}

pub async fn take_turn<F: Fleet>(fleet: &F) -> Result<Due, F::Error> {
    let mut snapshot = fleet.read().await?;
    let mut stored = snapshot.clone();
    let next = stages::advance(&mut snapshot);
    if !save(fleet, &mut snapshot, &mut stored).await? {
        return Ok(Due::Now);
    }
    next.observe.into_iter().for_each(|cluster| fleet.observe(cluster));
    let (mut room, mut due) = (next.room, next.due);
    for position in next.candidates.into_iter().take(ATTEMPTS) {
        let is_reverting = snapshot.progress.state == RolloutState::Reverting;
        let needs_room = is_reverting || snapshot.targets[position].0.state != RolloutClusterState::Updating;
        if needs_room && room == 0 {
            break;
        }
        let attempt = fleet.start(&snapshot, &snapshot.targets[position].0).await?;
        let target = &mut snapshot.targets[position].0;
        (target.state, target.message) = match attempt {
            Attempt::Started => {
                snapshot.progress.version += 1;
                room -= usize::from(needs_room);
                continue;
            }
            Attempt::Overtaken => return Ok(Due::Soon),
            Attempt::Later(reason) => {
                (target.message, target.not_before) = (reason, Some(snapshot.now + ASK_AGAIN_AFTER));
                continue;
            }
            Attempt::Refused(cause) | Attempt::Skipped(cause) if is_reverting => {
                (RolloutClusterState::NotReverted, cause)
            }
            Attempt::Refused(cause) => (RolloutClusterState::Failed, cause),
            Attempt::Skipped(cause) => (RolloutClusterState::Skipped, cause),
        };
        // A failure has to be counted before another cluster starts.
        due = Due::Now;
        break;
    }
    save(fleet, &mut snapshot, &mut stored).await.map(|_| due)
}

async fn save<F: Fleet>(fleet: &F, snapshot: &mut Snapshot, stored: &mut Snapshot) -> Result<bool, F::Error> {
    let pairs = snapshot.targets.iter().zip(&stored.targets);
    let changed: Vec<_> = pairs.filter(|(now, before)| now.0 != before.0).map(|(now, _)| &now.0).collect();
    stored.progress.version = snapshot.progress.version;
    if changed.is_empty() && snapshot.progress == stored.progress {
        return Ok(true);
    }
    let is_saved = fleet.save(snapshot, &changed).await?;
    snapshot.progress.version += 1;
    stored.clone_from(snapshot);
    Ok(is_saved)
}
