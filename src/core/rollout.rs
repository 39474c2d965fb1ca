//! How far a rollout has come, and what it needs to know of its clusters.

use crate::api::{
    cluster::Phase,
    job::JobState,
    rollout::{RolloutClusterState, RolloutOperation, RolloutSpec, RolloutStage, RolloutState},
    selector::LabelSelector,
};
use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use uuid::Uuid;

const DEFAULT_READY_TIMEOUT: TimeDelta = TimeDelta::minutes(5);

/// What holds back a stage of a rollout, and the upgrades that channels start.
#[derive(Clone, Copy)]
pub struct Limits {
    pub max_concurrent: usize,
    pub max_failures: usize,
}

impl Limits {
    pub fn is_halted(self, failed: usize) -> bool {
        failed > self.max_failures
    }

    /// How many more clusters may start.
    pub fn room(self, running: usize, failed: usize) -> usize {
        if self.is_halted(failed) { 0 } else { self.max_concurrent.saturating_sub(running) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub state: RolloutState,
    pub stage: usize,
    /// Rises with every write, and no write is taken that set out from an older one.
    pub version: i64,
    pub notes: ProgressNotes,
}

/// This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ProgressNotes {
    pub message: String,
    /// Who has approved each stage.
    pub approvals: BTreeMap<String, String>,
    /// No cluster came through the stage before with the whole change, so this one takes an approval.
    pub is_unproven: bool,
    pub revert_allows_removal: bool,
}

/// One cluster of a rollout. This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Target {
    pub uid: Uuid,
    pub name: String,
    pub stage: usize,
    pub state: RolloutClusterState,
    pub message: String,
    /// That of its template, when the rollout began.
    pub revision: Option<u32>,
    /// Those that are left. The first is under way while `started_at` is set.
    pub steps: Vec<TargetStep>,
    pub started_at: Option<DateTime<Utc>>,
    pub job: Option<Uuid>,
    /// That of the spec which is known to hold the rollout's change.
    pub generation: i64,
    /// A digest of the spec that the rollout gave it. Absent if it has changed none.
    pub applied: Option<String>,
    /// Some of the change has not reached it, so it proves nothing of that part.
    pub is_overridden: bool,
    pub healthy_since: Option<DateTime<Utc>>,
    pub unhealthy_since: Option<DateTime<Utc>>,
    /// How often it has stopped being healthy.
    pub lapses: u32,
    /// It could not start, and is not asked again before this.
    pub not_before: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum TargetStep {
    /// To a version on the way.
    Upgrade(String),
    /// The rollout's own change or operation.
    Change,
    /// Of the node with this name.
    Reboot(String),
}

/// Of a cluster that still exists.
#[derive(Clone, Debug)]
pub struct TargetFacts {
    pub generation: i64,
    pub phase: Phase,
    /// It has a job that has not ended, other than a backup.
    pub is_busy: bool,
    /// Another rollout that has it now, or that is older and has it in its current stage.
    pub held_by: Option<String>,
    /// That of the target's own job.
    pub job: Option<JobState>,
    /// The error of that job, or else of the cluster's latest.
    pub job_error: Option<String>,
    pub observed_at: Option<DateTime<Utc>>,
    /// Since when it has been healthy, or why it is not.
    pub health: Result<DateTime<Utc>, String>,
    /// False if someone has edited the rollout's change out of its spec.
    pub has_change: bool,
}

impl TargetFacts {
    /// Why it is unhealthy, unless a job or a pause accounts for that.
    pub fn trouble(&self) -> Option<&String> {
        self.health.as_ref().err().filter(|_| matches!(self.phase, Phase::Ready | Phase::Degraded | Phase::Failed))
    }
}

impl RolloutSpec {
    /// Otherwise it runs an operation, which cannot be reverted.
    pub fn changes_specs(&self) -> bool {
        self.operation.is_none_or(|it| it == RolloutOperation::TakeDefaults)
    }

    /// Finds the stage of a cluster with these labels.
    pub fn stage_finder(&self) -> impl Fn(&BTreeMap<String, String>) -> Option<usize> + use<> {
        let parsed = |stage: &RolloutStage| stage.selector.as_deref().unwrap_or_default().parse::<LabelSelector>().ok();
        let selectors: Vec<_> = self.stages.iter().map(parsed).collect();
        move |labels| selectors.iter().position(|it| it.as_ref().is_some_and(|selector| selector.matches(labels)))
    }
}

impl RolloutStage {
    pub fn limits(&self) -> Limits {
        Limits {
            max_concurrent: self.max_concurrent.unwrap_or(1) as usize,
            max_failures: self.max_failures.unwrap_or(0) as usize,
        }
    }

    pub fn soak_time(&self) -> TimeDelta {
        duration(&self.soak).unwrap_or_default()
    }

    pub fn ready_limit(&self) -> TimeDelta {
        duration(&self.ready_timeout).unwrap_or(DEFAULT_READY_TIMEOUT)
    }
}

fn duration(text: &Option<String>) -> Option<TimeDelta> {
    TimeDelta::from_std(humantime::parse_duration(text.as_ref()?).ok()?).ok()
}
