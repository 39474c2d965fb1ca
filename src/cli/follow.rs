//! Follows a job to its end, through outages and the jobs that supersede it.

use super::{
    client::{Client, Reply},
    failure::Failure,
    reply::Job,
    terminal::{Line, Terminal, Tone},
    view,
    view::progress::Progress,
};
use std::{
    thread::sleep,
    time::{Duration, Instant},
};
use uuid::Uuid;

const POLL_INTERVAL: Duration = Duration::from_millis(400);
const POLL_TIMEOUT: Duration = Duration::from_secs(30);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_OUTAGE: Duration = Duration::from_secs(15 * 60);

/// The job that ended the work, however it ended.
pub fn follow(client: &Client, terminal: &Terminal, mut id: Uuid) -> Result<Reply<Job>, Failure> {
    let mut progress = Progress::new(terminal);
    progress.say([Line::plain(format!("Following job {id}. Interrupting this command does not stop it."))]);
    let mut superseded: Option<Reply<Job>> = None;
    loop {
        let asked = Instant::now();
        let ask = || client.send(client.get(&["jobs", &id.to_string()]).timeout(POLL_TIMEOUT));
        let reply: Reply<Job> = through_outages(ask, |line| progress.say([line]))?;
        let job = &reply.body;
        // A deletion that succeeds is not the success that the caller is waiting for.
        if let Some(earlier) = superseded.take_if(|earlier| earlier.body.kind != "delete" && job.kind == "delete") {
            progress.say([Line(Tone::Warning, format!("Cluster {} is being deleted.", job.cluster))]);
            return Ok(earlier);
        }
        progress.show(job);
        if let Some(earlier) = superseded.take_if(|_| was_paused(job)) {
            progress.say([Line(Tone::Warning, format!("Cluster {} has been paused.", job.cluster))]);
            return Ok(earlier);
        }
        if let Some(successor) = job.superseded_by.filter(|_| job.has_ended()) {
            progress.say([Line(Tone::Warning, format!("A newer request superseded it; following job {successor}."))]);
            (id, superseded) = (successor, Some(reply));
        } else if job.has_ended() {
            return Ok(reply);
        }
        // The slower the service, the less often it is asked.
        sleep((asked.elapsed() * 4).clamp(POLL_INTERVAL, POLL_INTERVAL * 10));
    }
}

/// Only the job of a paused spec succeeds with work left.
fn was_paused(job: &Job) -> bool {
    job.state == "succeeded" && !job.remaining.is_empty()
}

/// Says how a job ended, and fails unless it succeeded.
pub fn conclude(terminal: &Terminal, job: &Job) -> Result<(), Failure> {
    if job.state == "succeeded" {
        let done = match job.kind.as_str() {
            "delete" => "is deleted",
            "correct" => "has had its automatic repairs",
            _ if was_paused(job) => "is paused, so nothing was changed",
            "reconcile" => "matches its spec",
            "backup" => "has a new backup",
            "restore" => "is restored",
            _ => "has had what was asked for",
        };
        let took = view::job::run_time(job);
        terminal.progress([Line(Tone::Good, format!("Job succeeded in {took}: cluster {} {done}.", job.cluster))]);
        return Ok(());
    }
    let mut detail = format!("job {} ended as {}", job.id, job.state);
    if let Some(error) = &job.error {
        detail.push_str(&format!(": {}", error.message));
    }
    terminal.progress(view::job::remaining(job));
    Err(Failure::new("jobUnsuccessful", detail))
}

pub fn through_outages<T>(ask: impl Fn() -> Result<T, Failure>, say: impl Fn(Line)) -> Result<T, Failure> {
    let mut outcome = ask();
    let since = Instant::now();
    if let Some(failure) = outcome.as_ref().err().filter(|failure| failure.is_passing) {
        let cause = failure.detail().lines().next().unwrap_or_default();
        say(Line(Tone::Warning, format!("Waiting for the service: {cause}")));
    }
    while outcome.as_ref().is_err_and(|failure| failure.is_passing) && since.elapsed() < LONGEST_OUTAGE {
        sleep(RETRY_INTERVAL);
        outcome = ask();
        if outcome.is_ok() {
            say(Line::plain("The service is back."));
        }
    }
    outcome
}
