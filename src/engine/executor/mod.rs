//! The loop: observe, plan, execute, until a fresh observation leaves nothing that this run can do.

mod round;
mod setbacks;
pub mod versions;

use super::{Effects, Journal, JournalError, Outcome, Run, Subject};
use crate::{
    model::{
        action::Program,
        job::{JobError, JobKind},
        observation::Observation,
        record::Record,
    },
    planner::{self, Goal},
};
use setbacks::Setbacks;
use std::sync::Arc;

struct Executor<'a> {
    effects: &'a dyn Effects,
    run: &'a Run,
    journal: &'a dyn Journal,
    subject: Arc<Subject>,
    setbacks: Setbacks,
}

pub async fn converge(
    effects: &dyn Effects,
    subject: Subject,
    run: &Run,
    journal: &dyn Journal,
) -> Result<Outcome, JournalError> {
    let mut executor = Executor { effects, run, journal, subject: Arc::new(subject), setbacks: Setbacks::default() };
    executor.repeat().await
}

impl Executor<'_> {
    async fn repeat(&mut self) -> Result<Outcome, JournalError> {
        // Unless an earlier run left the record unsettled, none of its commands can still be on their way.
        let fence = self.subject.record.unsettled;
        let run = self.run;
        let mut goal = Goal {
            delete: run.kind == JobKind::Delete,
            abandon_unreachable: run.abandon_unreachable,
            allow_removal: run.allow_removal,
            adopt: run.adopt,
            correcting: run.kind == JobKind::Correct,
            follow_channel: false,
            errand: run.errand.as_ref(),
            job: run.job,
        };
        let mut remaining = Vec::new();
        let mut is_first = true;
        loop {
            // Until it is initialised, a cluster's version can be corrected as soon as its founder has been reset.
            if run.kind != JobKind::Delete
                && (std::mem::take(&mut is_first) || !self.subject.record.may_be_initialised())
                && let Some(error) = self.take_in_spec().await?
            {
                return Ok(Outcome::Retry { error, remaining });
            }
            let observing = self.effects.observe(&self.subject, fence);
            let Some(observation) = self.run.stop.run_until_cancelled(observing).await else {
                return Ok(Outcome::Stopped { remaining });
            };
            self.journal.save_observation(&observation, &self.subject.record).await?;
            if let Some(error) = self.outdated(&observation) {
                return Ok(Outcome::Failed { error, remaining });
            }
            let program = self.subject.with_desired(|desired| planner::plan(desired, &observation, goal));
            if program.is_empty() && run.kind == JobKind::Reconcile {
                self.note_settled(&observation).await?;
                if !goal.follow_channel && self.may_follow_channel(&observation).await? {
                    goal.follow_channel = true;
                    continue;
                }
            }
            let chosen = self.setbacks.choose(&program, self.run.kind);
            if chosen.is_empty() {
                if self.subject.record.unsettled
                    && !self.setbacks.lost_a_reply()
                    && (!fence || self.all_idle(&observation))
                {
                    self.amend(|record| record.unsettled = false).await?;
                }
                return Ok(self.outcome(&program, &observation));
            }
            if !self.subject.record.unsettled {
                self.amend(|record| record.unsettled = true).await?;
            }
            let done = self.round(&program, &chosen).await?;
            remaining = left_of(&program, |position| !done.contains(&position));
            if self.run.stop.is_cancelled() {
                return Ok(Outcome::Stopped { remaining });
            }
        }
    }

    /// A correction leaves what it cannot do safely, and does not call that a success on a broken cluster.
    fn outcome(&self, program: &Program, observation: &Observation) -> Outcome {
        let outcome = self.setbacks.outcome(program, self.run.kind);
        let has_left_work = outcome == Outcome::Succeeded && !program.is_empty();
        match has_left_work
            .then(|| self.subject.with_desired(|desired| planner::trouble(desired, observation)))
            .flatten()
        {
            Some(trouble) => {
                Outcome::Failed { error: unhealthy(&trouble.message), remaining: left_of(program, |_| true) }
            }
            None => outcome,
        }
    }

    /// Records the version and what the spec owns. It gives the error of a server that has to answer and does not.
    async fn take_in_spec(&mut self) -> Result<Option<JobError>, JournalError> {
        let since = (self.run.kind == JobKind::Reconcile).then_some(self.run.requested_at);
        let mut record = match versions::take_in(self.effects, &self.subject, since).await {
            Ok(record) => record,
            Err(error) => return Ok(Some(error)),
        };
        record.own(&self.subject.given.supplied(&record));
        self.replace_record(record).await.map(|()| None)
    }

    /// Asked only of a cluster that is as it should be, so that nothing but the upgrade can fail and halt the fleet.
    async fn may_follow_channel(&self, observation: &Observation) -> Result<bool, JournalError> {
        let Subject { spec, record, .. } = &*self.subject;
        let is_fit = || self.subject.with_desired(|desired| planner::can_take_offer(desired, observation));
        match record.pending_offer(spec).filter(|_| spec.upgrade.is_open(chrono::Utc::now()) && is_fit()) {
            Some(offer) => self.journal.admit_upgrade(&offer.version).await,
            None => Ok(false),
        }
    }

    /// After an empty plan, no upgrade is under way, the add-ons are as they should be, and no file or object is left
    /// that the spec has dropped.
    async fn note_settled(&mut self, observation: &Observation) -> Result<(), JournalError> {
        let mut record = self.subject.record.clone();
        (record.files, record.secret_files, record.objects, record.previous_version) = Default::default();
        let addons = self.subject.with_desired(|desired| planner::installed_addons(desired, observation));
        record.system_addons = addons.or(record.system_addons);
        record.own(&self.subject.spec);
        self.replace_record(record).await
    }

    async fn replace_record(&mut self, new: Record) -> Result<(), JournalError> {
        if new == self.subject.record { Ok(()) } else { self.amend(|record| *record = new).await }
    }

    /// Postgres has just accepted our epoch, so a host that has seen a later one knows more than Postgres does.
    fn outdated(&self, observation: &Observation) -> Option<JobError> {
        let mut hosts = observation.hosts.iter();
        let (host, _) = hosts.find(|(_, facts)| facts.as_ref().is_ok_and(|facts| facts.epoch > self.run.epoch))?;
        let message = format!(
            "{host} has taken orders from a later job than this database knows of: another service manages the \
             cluster, or the database was restored without `kubewright admin restore`"
        );
        Some(JobError { code: "staleEpoch".into(), message })
    }

    fn all_idle(&self, observation: &Observation) -> bool {
        let mut machines = self.subject.record.machines.iter();
        machines.all(|machine| {
            let facts = observation.hosts.get(&machine.login.route()).and_then(|facts| facts.as_ref().ok());
            facts.is_some_and(|facts| !facts.busy)
        })
    }

    async fn amend(&mut self, change: impl FnOnce(&mut Record)) -> Result<(), JournalError> {
        Arc::make_mut(&mut self.subject).amend(change);
        self.journal.save_record(&self.subject.record).await
    }
}

fn unhealthy(causes: &str) -> JobError {
    JobError { code: "clusterUnhealthy".into(), message: format!("the cluster does not work: {causes}") }
}

fn left_of(program: &Program, is_left: impl Fn(usize) -> bool) -> Vec<String> {
    let tasks = program.tasks.iter().enumerate().filter(|(position, _)| is_left(*position));
    tasks.map(|(_, task)| task.action.summary()).collect()
}
