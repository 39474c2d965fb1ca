//! Clusters, and a store with the guards of `Fleet`. The rules are checked against what really happened to the clusters,
//! never against a rollout's own account of it.

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use kubewright_core::{
    api::{
        cluster::Phase,
        job::JobState,
        rollout::{RolloutClusterState as State, RolloutSpec, RolloutStage, RolloutState},
    },
    rollout::{Progress, Target, TargetFacts, TargetStep},
};
use kubewright_planner::fleet::{Attempt, Due, Fleet, Snapshot, verbs, verbs::Verb};
use rand::{RngExt, rngs::StdRng};
use serde_json::json;
use std::{
    collections::BTreeSet,
    convert::Infallible,
    sync::{Arc, Mutex},
};
use uuid::Uuid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sabotage {
    StartsIgnoreTheVersion,
    StartsIgnoreFailedJobs,
    StartsIgnoreOtherRollouts,
    HealthIsNotRead,
}

#[derive(Default)]
struct Cluster {
    generation: i64,
    is_gone: bool,
    is_paused: bool,
    is_closed: bool,
    is_sick: bool,
    /// Which rollouts' changes its spec has.
    has: [bool; 2],
    latest_job: Option<usize>,
    /// When it was last observed, and since when it had then been seen to be healthy.
    seen: Option<(DateTime<Utc>, Option<DateTime<Utc>>)>,
    is_asked_for: bool,
}

struct Job {
    cluster: usize,
    state: JobState,
    /// The rollout that started it, if it is no revert, and how often that had been resumed from a failure.
    of: Option<(usize, usize)>,
}

struct Rollout {
    spec: RolloutSpec,
    progress: Progress,
    targets: Vec<Target>,
    /// When the next turn is due.
    wake_at: Option<DateTime<Utc>>,
    // What people have asked for.
    approved: BTreeSet<String>,
    is_stopped: bool,
    retries: usize,
}

pub struct World {
    now: DateTime<Utc>,
    clusters: Vec<Cluster>,
    jobs: Vec<Job>,
    rollouts: Vec<Rollout>,
    sabotage: Option<Sabotage>,
    pub broken: Option<String>,
}

fn position(uid: Uuid) -> usize {
    uid.as_u128() as usize
}

impl World {
    pub fn new(rng: &mut StdRng, sabotage: Option<Sabotage>) -> Self {
        let (count, now) = (rng.random_range(3..10), DateTime::UNIX_EPOCH);
        let rollout = |_| {
            let stages = (0..3).map(|stage| json!({"name": format!("s{stage}"), "approval": rng.random_ratio(1, 3), "readyTimeout": "40s",
                "soak": format!("{}s", rng.random_range(0..3) * 15), "maxConcurrent": rng.random_range(1..4), "maxFailures": rng.random_range(0..2)}));
            let spec = serde_json::from_value(json!({"patch": {}, "stages": Vec::from_iter(stages)})).unwrap();
            let target = |index| Target {
                uid: Uuid::from_u128(index as u128),
                name: format!("c{index}"),
                stage: rng.random_range(0..3),
                ..Target::default()
            };
            let progress = Progress { state: RolloutState::Running, stage: 0, version: 0, notes: Default::default() };
            Rollout {
                spec,
                progress,
                targets: (0..count).map(target).collect(),
                wake_at: Some(now),
                approved: BTreeSet::new(),
                is_stopped: false,
                retries: 0,
            }
        };
        let (rollouts, clusters) = ((0..2).map(rollout).collect(), (0..count).map(|_| Cluster::default()).collect());
        Self { now, clusters, jobs: Vec::new(), rollouts, sabotage, broken: None }
    }

    pub fn stage_name(&self, rollout: usize, stage: usize) -> String {
        self.rollouts[rollout].spec.stages[stage].name.clone()
    }

    /// A turn lapses soon, so that several workers can be in one at once.
    pub fn take_turn(&mut self, rollout: usize) -> bool {
        let lapses_at = self.now + TimeDelta::seconds(2);
        self.rollouts[rollout].wake_at.as_mut().filter(|at| **at <= self.now).map(|at| *at = lapses_at).is_some()
    }

    pub fn tick(&mut self, rng: &mut StdRng, is_quiet: bool) {
        self.now += TimeDelta::seconds(1);
        for job in self
            .jobs
            .iter_mut()
            .filter(|job| job.state == JobState::Running && rng.random_ratio(1, 8))
            .collect::<Vec<_>>()
        {
            job.state = if !is_quiet && rng.random_ratio(1, 5) { JobState::Failed } else { JobState::Succeeded };
            self.clusters[job.cluster].is_asked_for = true;
        }
        for cluster in &mut self.clusters {
            cluster.is_sick =
                !is_quiet && cluster.is_sick != rng.random_ratio(1, if cluster.is_sick { 30 } else { 200 });
            (cluster.is_paused, cluster.is_closed) = (cluster.is_paused && !is_quiet, cluster.is_closed && !is_quiet);
            if std::mem::take(&mut cluster.is_asked_for) {
                let since = cluster.seen.and_then(|(_, since)| since).unwrap_or(self.now);
                cluster.seen = Some((self.now, (!cluster.is_sick).then_some(since)));
            }
        }
    }

    pub fn disturb(&mut self, rng: &mut StdRng) {
        let index = rng.random_range(0..self.clusters.len());
        let cluster = &mut self.clusters[index];
        match rng.random_range(0..20) {
            0 => cluster.is_gone = true,
            1..4 => cluster.is_closed = !cluster.is_closed,
            4..10 => cluster.is_asked_for = true,
            edit => {
                cluster.is_paused = edit == 10;
                cluster.has = if edit == 11 { [false; 2] } else { cluster.has };
                self.submit(index, None);
            }
        }
    }

    fn submit(&mut self, index: usize, of: Option<(usize, usize)>) -> Uuid {
        let cluster = &mut self.clusters[index];
        if let Some(earlier) =
            cluster.latest_job.replace(self.jobs.len()).filter(|it| self.jobs[*it].state == JobState::Running)
        {
            self.jobs[earlier].state = JobState::Superseded;
        }
        cluster.generation += 1;
        self.jobs.push(Job { cluster: index, state: JobState::Running, of });
        Uuid::from_u128(self.jobs.len() as u128 - 1)
    }

    pub fn ask(&mut self, rollout: usize, verb: Verb) {
        let it = &mut self.rollouts[rollout];
        let had_failed = it.progress.state == RolloutState::Failed;
        if verbs::apply(&verb, "someone", &it.spec, &mut it.progress, &mut it.targets).is_ok() {
            (it.progress.version, it.wake_at) = (it.progress.version + 1, Some(self.now));
            match verb {
                Verb::Approve(stage) => drop(it.approved.insert(stage)),
                Verb::Resume => (it.is_stopped, it.retries) = (false, it.retries + usize::from(had_failed)),
                Verb::Pause | Verb::Abort | Verb::Revert { .. } => it.is_stopped = true,
            }
        }
    }

    /// Someone gives each rollout whatever it says that it waits for.
    pub fn attend(&mut self) {
        for rollout in 0..2 {
            match self.rollouts[rollout].progress {
                Progress { state: RolloutState::Waiting, stage, .. } => {
                    self.ask(rollout, Verb::Approve(self.stage_name(rollout, stage)))
                }
                Progress { state: RolloutState::Paused | RolloutState::Failed, .. } => self.ask(rollout, Verb::Resume),
                _ => {}
            }
        }
    }

    pub fn ends(&self) -> Option<Vec<RolloutState>> {
        let is_at_rest = |it: &Rollout| {
            it.progress.state.has_ended()
                && it.targets.iter().all(|it| !matches!(it.state, State::Updating | State::Reverting))
        };
        self.rollouts.iter().map(|it| is_at_rest(it).then_some(it.progress.state)).collect()
    }

    pub fn describe(&self) -> String {
        self.rollouts.iter().map(|it| format!("{:?} {:?} {:#?}", it.progress, it.wake_at, it.targets)).collect()
    }

    fn require(&mut self, holds: bool, rule: &str) {
        self.broken = self.broken.take().or((!holds).then(|| format!("broken rule: {rule}")));
    }

    fn holder(&self, rollout: usize, cluster: usize) -> Option<String> {
        let (own, other) = (&self.rollouts[rollout], &self.rollouts[1 - rollout]);
        let held = &other.targets[cluster];
        let is_in_its_stage = matches!(held.state, State::Pending | State::Updated)
            && other.progress.state == RolloutState::Running
            && other.progress.stage == held.stage;
        let must_wait = rollout == 1
            && own.targets[cluster].state == State::Pending
            && own.progress.state != RolloutState::Reverting;
        (matches!(held.state, State::Updating | State::Reverting) || (must_wait && is_in_its_stage))
            .then(|| "other".into())
    }

    fn facts(&self, rollout: usize, target: &Target) -> Option<TargetFacts> {
        let cluster = Some(&self.clusters[position(target.uid)]).filter(|it| !it.is_gone)?;
        let latest = cluster.latest_job.map(|job| self.jobs[job].state);
        let since = cluster.seen.and_then(|(at, since)| {
            since.or((self.sabotage == Some(Sabotage::HealthIsNotRead)).then_some(at - TimeDelta::days(1)))
        });
        Some(TargetFacts {
            generation: cluster.generation,
            phase: match latest {
                _ if cluster.is_paused => Phase::Paused,
                Some(JobState::Running) => Phase::Updating,
                Some(JobState::Failed) => Phase::Failed,
                _ => Phase::Ready,
            },
            is_busy: latest == Some(JobState::Running),
            held_by: self.holder(rollout, position(target.uid)),
            job: target.job.map(|job| self.jobs[position(job)].state),
            job_error: None,
            observed_at: cluster.seen.map(|(at, _)| at),
            health: since.ok_or_else(|| "sick".into()),
            has_change: cluster.has[rollout] || target.state == State::Reverting,
        })
    }

    /// What holds whenever a rollout starts a step, judged by the jobs and by what people have asked for.
    fn check_start(&mut self, rollout: usize, target: &Target) {
        let (it, cluster) = (&self.rollouts[rollout], position(target.uid));
        let stage = &it.spec.stages[target.stage];
        let jobs = || self.jobs.iter().filter(|job| !self.clusters[job.cluster].is_gone);
        let own = |state| jobs().filter(move |job| job.state == state && job.of.is_some_and(|(of, _)| of == rollout));
        let failed = own(JobState::Failed)
            .filter(|job| job.of == Some((rollout, it.retries)) && it.targets[job.cluster].stage == target.stage);
        let is_approved = |stage: &RolloutStage| !stage.approval || it.approved.contains(&stage.name);
        let has_ended = |other: &Target| {
            other.stage >= target.stage || matches!(other.state, State::Succeeded | State::Failed | State::Skipped)
        };
        let rules = [
            (it.spec.stages[..=target.stage].iter().all(is_approved), "a cluster started beyond an unapproved stage"),
            (own(JobState::Running).count() < stage.limits().max_concurrent, "more than maxConcurrent ran at once"),
            (failed.count() <= stage.limits().max_failures, "a cluster started past maxFailures"),
            (!it.is_stopped, "a cluster started in a rollout that was paused, aborted or reverted"),
            (it.targets.iter().all(has_ended), "a stage began before the last had ended"),
            (
                jobs().all(|job| job.cluster != cluster || job.state != JobState::Running || job.of.is_none()),
                "two rollouts had one cluster",
            ),
            (it.targets[cluster].state != State::Skipped, "a skipped cluster was changed"),
        ];
        rules.into_iter().for_each(|(holds, rule)| self.require(holds, rule));
    }
}

pub struct Worker {
    pub world: Arc<Mutex<World>>,
    pub rollout: usize,
    pub read_version: Mutex<i64>,
}

/// Where another worker can get in between, or this one can crash.
async fn gap() {
    let mut has_waited = false;
    std::future::poll_fn(
        |_| if std::mem::replace(&mut has_waited, true) { ().into() } else { std::task::Poll::Pending },
    )
    .await
}

impl Worker {
    pub fn end_turn(&self, Ok(due): Result<Due, Infallible>) {
        let world = &mut *self.world.lock().unwrap();
        let it = &mut world.rollouts[self.rollout];
        // As in the store, a request that came meanwhile is not forgotten.
        if due == Due::Never && *self.read_version.lock().unwrap() == it.progress.version {
            it.wake_at = None;
        }
    }
}

#[async_trait]
impl Fleet for Worker {
    type Error = Infallible;

    async fn read(&self) -> Result<Snapshot, Infallible> {
        let (spec, progress) = {
            let it = &self.world.lock().unwrap().rollouts[self.rollout];
            (it.spec.clone(), it.progress.clone())
        };
        *self.read_version.lock().unwrap() = progress.version;
        gap().await;
        let world = self.world.lock().unwrap();
        let is_read = |it: &&Target| {
            (it.stage..=it.stage + 1).contains(&progress.stage)
                || progress.state == RolloutState::Reverting
                || matches!(it.state, State::Updating | State::Reverting)
        };
        let targets = world.rollouts[self.rollout]
            .targets
            .iter()
            .filter(is_read)
            .map(|it| (it.clone(), world.facts(self.rollout, it)))
            .collect();
        Ok(Snapshot { spec, progress, targets, now: world.now })
    }

    async fn save(&self, snapshot: &Snapshot, changed: &[&Target]) -> Result<bool, Infallible> {
        let succeeded = changed.iter().filter(|it| it.state == State::Succeeded);
        let soaks: Vec<_> = {
            let world = self.world.lock().unwrap();
            // Against what had been observed when the turn read it.
            let has_soaked = |it: &&&Target| {
                let facts = snapshot
                    .targets
                    .iter()
                    .find(|(target, _)| target.uid == it.uid)
                    .and_then(|(_, facts)| facts.as_ref())
                    .unwrap();
                let (at, since) = world.clusters[position(it.uid)].seen.unwrap();
                Some(at) != facts.observed_at
                    || since.is_some_and(|since| at - since >= snapshot.spec.stages[it.stage].soak_time())
            };
            // In a revert, one that succeeded long ago may only have a new message.
            let is_new =
                |it: &&&Target| world.rollouts[self.rollout].targets[position(it.uid)].state != State::Succeeded;
            succeeded.filter(is_new).map(|it| has_soaked(&it)).collect()
        };
        gap().await;
        let world = &mut *self.world.lock().unwrap();
        let it = &mut world.rollouts[self.rollout];
        if it.progress.version != snapshot.progress.version {
            return Ok(false);
        }
        it.progress = Progress { version: snapshot.progress.version + 1, ..snapshot.progress.clone() };
        changed.iter().for_each(|target| it.targets[position(target.uid)] = Target::clone(target));
        world.require(soaks.into_iter().all(|it| it), "a cluster succeeded that had not soaked");
        Ok(true)
    }

    async fn start(&self, snapshot: &Snapshot, target: &Target) -> Result<Attempt, Infallible> {
        let (index, rollout) = (position(target.uid), self.rollout);
        gap().await;
        let world = &mut *self.world.lock().unwrap();
        let (cluster, it, is_revert) =
            (&world.clusters[index], &world.rollouts[rollout], snapshot.progress.state == RolloutState::Reverting);
        let has_unseen_failure = it.targets.iter().any(|it| {
            it.state == State::Updating && it.job.is_some_and(|job| world.jobs[position(job)].state == JobState::Failed)
        });
        let guards = [
            (it.progress.version != snapshot.progress.version, Sabotage::StartsIgnoreTheVersion),
            (has_unseen_failure && !is_revert, Sabotage::StartsIgnoreFailedJobs),
            (world.holder(rollout, index).is_some(), Sabotage::StartsIgnoreOtherRollouts),
        ];
        match () {
            () if cluster.is_gone => return Ok(Attempt::Skipped("gone".into())),
            () if cluster.is_closed && !is_revert => return Ok(Attempt::Later("closed".into())),
            () if is_revert && !cluster.has[rollout] && target.steps.len() < 2 => {
                return Ok(Attempt::Refused("edited".into()));
            }
            () if cluster.is_paused || guards.iter().any(|(stops, bug)| *stops && world.sabotage != Some(*bug)) => {
                return Ok(Attempt::Overtaken);
            }
            () if is_revert => {}
            () => world.check_start(rollout, target),
        }
        // Every third cluster is a minor behind.
        let all = [TargetStep::Upgrade(String::new()), TargetStep::Change][usize::from(index % 3 != 0)..].to_vec();
        let steps = if is_revert {
            Vec::new()
        } else if target.steps.is_empty() {
            all
        } else {
            target.steps.clone()
        };
        let job = Some(world.submit(index, (!is_revert).then_some((rollout, world.rollouts[rollout].retries))));
        let (cluster, it) = (&mut world.clusters[index], &mut world.rollouts[rollout]);
        cluster.has[rollout] = !is_revert;
        it.progress.version += 1;
        it.targets[index] = Target {
            state: if is_revert { State::Reverting } else { State::Updating },
            started_at: Some(world.now),
            generation: cluster.generation,
            applied: Some(String::new()),
            healthy_since: None,
            unhealthy_since: None,
            lapses: 0,
            steps,
            job,
            ..target.clone()
        };
        Ok(Attempt::Started)
    }

    fn observe(&self, cluster: Uuid) {
        self.world.lock().unwrap().clusters[position(cluster)].is_asked_for = true;
    }
}
