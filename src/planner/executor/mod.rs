//! The loop: observe, plan, execute, until a fresh observation leaves nothing that this run can do.

mod effects;
mod failure_tracker;
mod round;
mod run;
pub mod versions;

pub use effects::{Effects, Keys};
pub use run::{Journal, JournalError, Outcome, Run, StepResult};

use crate::Goal;
use failure_tracker::FailureTracker;
use kubewright_core::{
    action::{Action, ClusterAction, PlanGraph},
    api::job::{JobError, JobKind},
    code::Code,
    desired::{Desired, DesiredState},
    observation::Observation,
    record::Record,
};
use std::sync::Arc;

struct Executor<'a, E: Effects> {
    effects: &'a E,
    run: &'a Run,
    journal: &'a dyn Journal,
    scope: Arc<E::Scope>,
    failure_tracker: FailureTracker,
}

pub async fn converge<E: Effects>(
    effects: &E,
    scope: E::Scope,
    run: &Run,
    journal: &dyn Journal,
) -> Result<Outcome, JournalError> {
    let mut executor =
        Executor { effects, run, journal, scope: Arc::new(scope), failure_tracker: FailureTracker::default() };
    executor.repeat().await
}

impl<E: Effects> Executor<'_, E> {
    async fn repeat(&mut self) -> Result<Outcome, JournalError> {
        // Unless an earlier run left the record unsettled, none of its commands can still be on their way.
        let fence = self.scope.record().unsettled;
        let run = self.run;
        let mut goal = Goal {
            delete: run.kind == JobKind::Delete,
            abandon_unreachable: run.abandon_unreachable,
            allow_removal: run.allow_removal,
            adopt: run.adopt,
            correcting: run.kind == JobKind::Correct,
            follow_channel: false,
            operation: run.operation.as_ref(),
            job: run.job,
        };
        let mut remaining = Vec::new();
        let mut is_first = true;
        loop {
            // Until it is initialised, a cluster's version can be corrected as soon as its init machine has been reset.
            if run.kind != JobKind::Delete
                && (std::mem::take(&mut is_first) || !self.scope.record().may_be_initialised())
                && let Some(error) = self.take_in_spec().await?
            {
                return Ok(Outcome::Retry { error, remaining });
            }
            let observing = self.effects.observe(&self.scope, fence);
            let Some(observation) = self.run.stop.run_until_cancelled(observing).await else {
                return Ok(Outcome::Stopped { remaining });
            };
            self.journal.save_observation(&observation, self.scope.record()).await?;
            if let Some(error) = self.outdated(&observation) {
                return Ok(Outcome::Failed { error, remaining });
            }
            let graph = crate::plan(&self.scope.desired(), &observation, goal);
            if graph.is_empty() && run.kind == JobKind::Reconcile {
                self.note_settled(&observation).await?;
                if !goal.follow_channel && self.may_follow_channel(&observation).await? {
                    goal.follow_channel = true;
                    continue;
                }
            }
            let chosen = self.failure_tracker.choose(&graph, self.run.kind);
            if chosen.is_empty() {
                if self.scope.record().unsettled
                    && !self.failure_tracker.lost_a_reply()
                    && (!fence || self.all_idle(&observation))
                {
                    self.amend(|record| record.unsettled = false).await?;
                }
                return Ok(self.outcome(&graph, &observation));
            }
            if !self.scope.record().unsettled {
                self.amend(|record| record.unsettled = true).await?;
            }
            let done = self.round(&graph, &chosen).await?;
            if done.iter().any(|it| matches!(graph.tasks[*it].action, Action::Cluster(ClusterAction::Chart(_)))) {
                self.failure_tracker.allow_waiting_objects();
            }
            remaining = left_of(&graph, |position| !done.contains(&position));
            if self.run.stop.is_cancelled() {
                return Ok(Outcome::Stopped { remaining });
            }
        }
    }

    /// A correction leaves what it cannot do safely, and does not call that a success on a broken cluster.
    fn outcome(&self, graph: &PlanGraph, observation: &Observation) -> Outcome {
        let outcome = self.failure_tracker.outcome(graph, self.run.kind);
        let has_left_work = outcome == Outcome::Succeeded && !graph.is_empty();
        match has_left_work.then(|| crate::trouble(&self.scope.desired(), observation)).flatten() {
            Some(trouble) => {
                Outcome::Failed { error: unhealthy(&trouble.message), remaining: left_of(graph, |_| true) }
            }
            None => outcome,
        }
    }

    /// Records the version and what the spec owns. It gives the error of a server that has to answer and does not.
    async fn take_in_spec(&mut self) -> Result<Option<JobError>, JournalError> {
        let since = (self.run.kind == JobKind::Reconcile).then_some(self.run.requested_at);
        let mut record = match versions::take_in(self.effects, &self.scope, since).await {
            Ok(record) => record,
            Err(error) => return Ok(Some(error)),
        };
        // The record has a say in which files and objects the spec comes to.
        let mut resolved = E::Scope::clone(&self.scope);
        resolved.amend(|known| known.clone_from(&record));
        record.own(resolved.desired().spec);
        self.replace_record(record).await.map(|()| None)
    }

    /// Asked only of a cluster that is as it should be, so that nothing but the upgrade can fail and halt the fleet.
    async fn may_follow_channel(&self, observation: &Observation) -> Result<bool, JournalError> {
        let Desired { spec, record, .. } = self.scope.desired();
        let is_fit = || crate::can_take_offer(&self.scope.desired(), observation);
        match record
            .pending_offer(spec.followed_channel())
            .filter(|_| spec.upgrade.is_open(chrono::Utc::now()) && is_fit())
        {
            Some(offer) => self.journal.admit_upgrade(&offer.version).await,
            None => Ok(false),
        }
    }

    /// After an empty plan, no upgrade is under way, the add-ons are as they should be, and no file, object or release is left
    /// that the spec has dropped.
    async fn note_settled(&mut self, observation: &Observation) -> Result<(), JournalError> {
        let mut record = self.scope.record().clone();
        (record.files, record.secret_files, record.objects, record.releases, record.previous_version) =
            Default::default();
        let addons = crate::installed_addons(&self.scope.desired(), observation);
        record.system_addons = addons.or(record.system_addons);
        record.settled_critical_digest = record.critical_digest(self.scope.desired().spec);
        record.own(self.scope.desired().spec);
        self.replace_record(record).await
    }

    async fn replace_record(&mut self, new: Record) -> Result<(), JournalError> {
        if new == *self.scope.record() { Ok(()) } else { self.amend(|record| *record = new).await }
    }

    /// Postgres has just accepted our epoch, so a host that has seen a later one knows more than Postgres does.
    fn outdated(&self, observation: &Observation) -> Option<JobError> {
        let mut hosts = observation.hosts.iter();
        let (host, _) = hosts.find(|(_, facts)| facts.as_ref().is_ok_and(|facts| facts.epoch > self.run.epoch))?;
        let message = format!(
            "{host} has taken orders from a later job than this database knows of: another service manages the \
             cluster, or the database was restored without `kubewright admin restore`"
        );
        Some(JobError::new(Code::StaleEpoch, message))
    }

    fn all_idle(&self, observation: &Observation) -> bool {
        let mut machines = self.scope.record().machines.iter();
        machines.all(|machine| {
            let facts = observation.hosts.get(&machine.login.route()).and_then(|facts| facts.as_ref().ok());
            facts.is_some_and(|facts| !facts.busy)
        })
    }

    async fn amend(&mut self, change: impl FnOnce(&mut Record)) -> Result<(), JournalError> {
        Arc::make_mut(&mut self.scope).amend(change);
        self.journal.save_record(self.scope.record()).await
    }
}

fn unhealthy(causes: &str) -> JobError {
    JobError::new(Code::ClusterUnhealthy, format!("the cluster does not work: {causes}"))
}

fn left_of(graph: &PlanGraph, is_left: impl Fn(usize) -> bool) -> Vec<String> {
    let tasks = graph.tasks.iter().enumerate().filter(|(position, _)| is_left(*position));
    tasks.map(|(_, task)| task.action.summary()).collect()
}
