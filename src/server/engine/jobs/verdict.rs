//! What becomes of a job when a run ends. Pure.

use kubewright_core::{
    api::job::{JobError, JobState},
    code::Code,
};
use kubewright_planner::executor::Outcome;
use kubewright_store::{Ending, Postponement, StoredJob};
use std::time::Duration;

const MAX_RETRIES: i32 = 5;
const FIRST_DELAY: Duration = Duration::from_secs(1);
const LONGEST_DELAY: Duration = Duration::from_secs(12);

#[derive(Debug, PartialEq)]
pub enum Verdict {
    End(Ending),
    Postpone(Postponement),
}

pub fn after_run(job: &StoredJob, outcome: Outcome) -> Verdict {
    let postpone = |waiting_for, remaining, waits, retries| {
        let delay = if job.run_again { Duration::ZERO } else { back_off(waits + retries) };
        Verdict::Postpone(Postponement { waiting_for, remaining, delay, waits, retries })
    };
    let fail = |error, remaining| Verdict::End(Ending { state: JobState::Failed, error: Some(error), remaining });
    let interrupted = match &outcome {
        Outcome::Succeeded => None,
        Outcome::Failed { .. } if !job.is_stopping() => None,
        Outcome::Waiting { reason, remaining } => interruption(job, Some(reason), remaining),
        Outcome::Retry { error, remaining } | Outcome::Failed { error, remaining } => {
            interruption(job, Some(&error.message), remaining)
        }
        Outcome::Stopped { remaining } => {
            // A run that was stopped before it had a plan knows less than the one before it.
            let remaining = if remaining.is_empty() { &job.job.remaining } else { remaining };
            interruption(job, job.job.waiting_for.as_deref(), remaining)
        }
    };
    if let Some(ending) = interrupted {
        return Verdict::End(ending);
    }
    // What the run saw may be older than the latest request. One more run is the limit, and counts as a retry, so
    // that a caller who keeps asking cannot keep the job from ending.
    let again = job.run_again && job.retries == 0 && !job.is_stopping() && !job.overdue;
    match outcome {
        Outcome::Succeeded if again => postpone(None, Vec::new(), 0, 1),
        Outcome::Succeeded => Verdict::End(Ending { state: JobState::Succeeded, error: None, remaining: Vec::new() }),
        Outcome::Failed { remaining, .. } if again => postpone(None, remaining, 0, 1),
        Outcome::Failed { error, remaining } => fail(error, remaining),
        Outcome::Waiting { reason, remaining } => postpone(Some(reason), remaining, job.waits.saturating_add(1), 0),
        Outcome::Retry { error, remaining } if job.retries + 1 >= MAX_RETRIES => fail(error, remaining),
        Outcome::Retry { error, remaining } => {
            postpone(Some(format!("another try, after: {}", error.message)), remaining, 0, job.retries + 1)
        }
        // The replica is shutting down, and another takes over at once.
        Outcome::Stopped { remaining } => postpone(None, remaining, 0, 0),
    }
}

/// How a job ends if it has been superseded or cancelled, or is out of time. `obstacle` is what last held it up.
pub fn interruption(job: &StoredJob, obstacle: Option<&str>, remaining: &[String]) -> Option<Ending> {
    let error = |code, message| Some(JobError::new(code, message));
    let (state, error) = if job.job.superseded_by.is_some() {
        (JobState::Superseded, None)
    } else if let Some(caller) = &job.cancelled_by {
        (JobState::Cancelled, error(Code::Cancelled, format!("cancelled by {caller}")))
    } else if job.overdue {
        let obstacle = obstacle.map(|obstacle| format!("; it was held up by: {obstacle}")).unwrap_or_default();
        (JobState::Failed, error(Code::Timeout, format!("the job timed out (see spec.timeouts){obstacle}")))
    } else {
        return None;
    };
    Some(Ending { state, error, remaining: remaining.to_vec() })
}

/// The pause after this many fruitless runs in a row.
fn back_off(runs: i32) -> Duration {
    if runs == 0 { Duration::ZERO } else { LONGEST_DELAY.min(FIRST_DELAY * (1 << (runs - 1).min(8))) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;
    use uuid::Uuid;

    fn job() -> StoredJob {
        let job = json!({"id": Uuid::nil(), "cluster": "demo", "kind": "reconcile", "state": "running", "generation": 1,
            "requestedBy": "admin", "createdAt": "2026-01-01T00:00:00Z", "steps": []});
        StoredJob {
            job: serde_json::from_value(job).unwrap(),
            position: 1,
            cluster_uid: Uuid::nil(),
            parameters: Default::default(),
            cancelled_by: None,
            overdue: false,
            due_in: Duration::ZERO,
            run_again: false,
            waits: 0,
            retries: 0,
            crashes: 0,
        }
    }

    fn left() -> Vec<String> {
        vec!["join n2".into()]
    }

    /// The delays in seconds between runs that all end alike, and how the job ends, if it does in eight.
    fn repeat(outcome: &Outcome) -> (Vec<u64>, Option<Ending>) {
        let (mut job, mut delays) = (job(), Vec::new());
        for _ in 0..8 {
            match after_run(&job, outcome.clone()) {
                Verdict::End(ending) => return (delays, Some(ending)),
                Verdict::Postpone(later) => {
                    (job.waits, job.retries) = (later.waits, later.retries);
                    delays.push(later.delay.as_secs());
                }
            }
        }
        (delays, None)
    }

    #[test]
    fn waiting_backs_off_and_never_fails_the_job() {
        let waiting = Outcome::Waiting { reason: "n2".into(), remaining: left() };
        assert_eq!(repeat(&waiting), (vec![1, 2, 4, 8, 12, 12, 12, 12], None));
    }

    #[test]
    fn the_fifth_passing_error_in_a_row_fails_the_job() {
        let error = JobError::new(Code::StepFailed, "no".into());
        let failed = Ending { state: JobState::Failed, error: Some(error.clone()), remaining: left() };
        assert_eq!(repeat(&Outcome::Retry { error, remaining: left() }), (vec![1, 2, 4, 8], Some(failed)));
    }

    #[test]
    fn a_stopped_run_ends_its_job_by_why_it_was_stopped() {
        let ending = |job: StoredJob| match after_run(&job, Outcome::Stopped { remaining: left() }) {
            Verdict::End(ending) => Some((ending.state, ending.remaining)),
            Verdict::Postpone(_) => None,
        };
        let mut superseded = job();
        superseded.job.superseded_by = Some(Uuid::max());
        assert_eq!(ending(superseded), Some((JobState::Superseded, left())));
        assert_eq!(
            ending(StoredJob { cancelled_by: Some("ada".into()), ..job() }),
            Some((JobState::Cancelled, left()))
        );
        assert_eq!(ending(StoredJob { overdue: true, ..job() }), Some((JobState::Failed, left())));
        assert_eq!(ending(job()), None);
    }

    #[test]
    fn success_does_not_answer_a_request_that_came_during_the_run() {
        let verdict = after_run(&StoredJob { run_again: true, ..job() }, Outcome::Succeeded);
        assert!(matches!(verdict, Verdict::Postpone(Postponement { delay: Duration::ZERO, retries: 1, .. })));
        let verdict = after_run(&StoredJob { run_again: true, retries: 1, ..job() }, Outcome::Succeeded);
        assert!(matches!(verdict, Verdict::End(_)));
    }
}
