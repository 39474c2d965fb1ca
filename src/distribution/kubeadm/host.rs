//! Runs steps on a host: one at a time, only under its claim, and never for an epoch that has passed.

use super::script;
use crate::{
    distribution::Script,
    model::{
        failure::{Effect, Failure, FailureKind},
        record::Machine,
    },
    ssh,
};
use bytes::Bytes;
use futures::stream::BoxStream;
use std::{io, time::Duration};
use uuid::Uuid;

/// What guard.sh may add to a step's own time: the wait for the lock, and the grace before a kill.
const GUARD_TIME: Duration = Duration::from_secs(140);

pub struct Host<'a> {
    pub session: ssh::Session,
    pub cluster: Uuid,
    pub machine: &'a Machine,
    pub epoch: i64,
}

pub struct Step {
    pub body: Script,
    pub limit: Duration,
    /// It may run on a host that has no claim.
    pub claiming: bool,
}

impl Step {
    pub fn new(minutes: u64, body: Script) -> Self {
        Self { body, limit: Duration::from_secs(minutes * 60), claiming: false }
    }
}

impl Host<'_> {
    pub async fn run(&self, step: Step) -> Effect {
        self.verdict(&step, self.session.run(self.guarded(&step).text(), step.limit + GUARD_TIME).await)
    }

    pub async fn run_with_input(&self, step: Step, input: BoxStream<'_, io::Result<Bytes>>) -> Effect {
        let script = self.guarded(&step);
        self.verdict(&step, self.session.run_with_input(script.text(), input, step.limit + GUARD_TIME).await)
    }

    /// The first word of the claim file.
    pub fn holder(&self) -> String {
        format!("{}/{}", self.cluster, self.machine.id.0)
    }

    fn guarded(&self, step: &Step) -> Script {
        let body = Script::default().code(script!("common")).then(step.body.clone());
        (Script::default().set("cluster", self.cluster).set("machine", self.machine.id.0).set("epoch", self.epoch))
            .flag("claiming", step.claiming)
            .set("limit", step.limit.as_secs())
            .set("body", body.text())
            .code(script!("epoch"))
            .code(script!("guard"))
    }

    fn verdict(&self, step: &Step, result: Result<ssh::Output, ssh::Error>) -> Effect {
        let output = result?;
        let printed = output.stdout + &output.stderr;
        let (kind, cause) = match output.status {
            0 => return Ok(printed),
            65 => (FailureKind::Terminal, last_words(&printed)),
            75 => (FailureKind::Waiting, "it is still running an earlier step".into()),
            76 => (FailureKind::Retryable, "it has taken orders from a later job".into()),
            77 => (FailureKind::Retryable, "it does not carry this cluster's claim".into()),
            124 => (FailureKind::Retryable, format!("it did not finish in {}", humantime::format_duration(step.limit))),
            1 => (FailureKind::Retryable, last_words(&printed)),
            // The guard itself was killed, and the step may live on.
            _ => (FailureKind::Lost, last_words(&printed)),
        };
        Err(Failure { kind, message: format!("{}: {cause}", self.machine.login.name()), output: printed })
    }
}

impl From<ssh::Error> for Failure {
    fn from(error: ssh::Error) -> Self {
        let kind = match error {
            ssh::Error::Unreachable(_) | ssh::Error::TimedOut(_) => FailureKind::Lost,
            _ => FailureKind::Terminal,
        };
        Self::new(kind, error.to_string())
    }
}

/// The lines that say what went wrong. kubeadm ends on advice, so its errors are picked out.
fn last_words(printed: &str) -> String {
    let lines =
        || printed.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("To see the stack"));
    let errors: Vec<_> = lines().filter(|line| line.starts_with("[ERROR") || line.starts_with("error")).collect();
    let words =
        if errors.is_empty() { lines().next_back().unwrap_or("it failed").to_owned() } else { errors.join(" ") };
    words.chars().filter(|c| !c.is_control()).take(1000).collect()
}
