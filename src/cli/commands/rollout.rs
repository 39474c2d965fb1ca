//! The `rollout` commands.

use super::{Context, change::with_flag};
use crate::cli::{
    arguments::{Followed, Named, RolloutCommand},
    client::Reply,
    failure::Failure,
    follow::through_outages,
    reply::{Rollout, RolloutCluster},
    terminal::{Line, Tone},
    view,
};
use kubewright_core::api::rollout::RolloutPlan;
use reqwest::{Method, RequestBuilder};
use serde_json::json;
use std::{
    collections::HashMap,
    thread::sleep,
    time::{Duration, Instant},
};

const POLL_INTERVAL: Duration = Duration::from_millis(700);
const ROLLOUT: [(&str, &str); 5] = [
    ("NAME", "metadata/name"),
    ("STATE", "status/state"),
    ("STAGE", "status/stage"),
    ("STARTED", "metadata/createdAt"),
    ("MESSAGE", "status/message"),
];

impl Context<'_> {
    pub fn rollout(&self, command: RolloutCommand) -> Result<(), Failure> {
        let verb = |name: &str, verb: &str| self.client.request(Method::POST, &["rollouts", name, verb]);
        match command {
            RolloutCommand::List => self.show_pages(|| self.client.get(&["rollouts"]), u32::MAX, ROLLOUT),
            RolloutCommand::Get(Named { name }) => {
                let (mut rollout, clusters) = self.read_rollout(&name)?;
                rollout.json["clusters"] = clusters.json["items"].clone();
                self.terminal.result(&rollout.json, view::rollout::details(&rollout.body, &clusters.body));
                Ok(())
            }
            RolloutCommand::Plan(Named { name }) => {
                let plan: Reply<RolloutPlan> = self.client.send(verb(&name, "plan"))?;
                self.terminal.result(&plan.json, view::rollout::plan(&plan.body));
                Ok(())
            }
            RolloutCommand::Watch(Named { name }) => {
                self.steer(self.client.get(&["rollouts", &name]), Followed { name, no_wait: false }, "succeeded")
            }
            RolloutCommand::Approve { rollout, stage } => {
                self.steer(verb(&rollout.name, "approve").json(&json!({"stage": stage})), rollout, "succeeded")
            }
            RolloutCommand::Pause(Named { name }) => self.show_item(verb(&name, "pause"), ROLLOUT),
            RolloutCommand::Resume(rollout) => self.steer(verb(&rollout.name, "resume"), rollout, "succeeded"),
            RolloutCommand::Abort(Named { name }) => self.show_item(verb(&name, "abort"), ROLLOUT),
            RolloutCommand::Revert { rollout, allow_removal } => {
                self.steer(with_flag(verb(&rollout.name, "revert"), "allowRemoval", allow_removal), rollout, "reverted")
            }
            RolloutCommand::Delete(Named { name }) => {
                self.show_deletion(self.client.request(Method::DELETE, &["rollouts", &name]), "rollout", &name)
            }
        }
    }

    fn steer(&self, request: RequestBuilder, Followed { name, no_wait }: Followed, goal: &str) -> Result<(), Failure> {
        if no_wait {
            return self.show_item(request, ROLLOUT);
        }
        self.client.send::<Rollout>(request)?;
        let rollout = self.follow_rollout(&name)?;
        self.terminal.result(&rollout.json, []);
        self.conclude_rollout(&rollout.body, goal)
    }

    fn read_rollout(&self, name: &str) -> Result<(Reply<Rollout>, Reply<Vec<RolloutCluster>>), Failure> {
        let rollout = self.client.send(self.client.get(&["rollouts", name]))?;
        Ok((rollout, self.client.list(|| self.client.get(&["rollouts", name, "clusters"]), usize::MAX)?))
    }

    /// Until it ends, or waits for someone.
    pub(super) fn follow_rollout(&self, name: &str) -> Result<Reply<Rollout>, Failure> {
        self.terminal
            .progress([Line::plain(format!("Following rollout {name}. Interrupting this command does not stop it."))]);
        let mut shown = HashMap::new();
        loop {
            let asked = Instant::now();
            let (rollout, clusters) =
                through_outages(|| self.read_rollout(name), |line| self.terminal.progress([line]))?;
            for cluster in clusters.body.iter().filter(|it| it.state != "pending" || !it.message.is_empty()) {
                let line = view::rollout::progress(cluster);
                if shown.insert(cluster.name.clone(), line.1.clone()).is_none_or(|before| before != line.1) {
                    self.terminal.progress([line]);
                }
            }
            if !["running", "reverting"].contains(&rollout.body.status.state.as_str()) {
                return Ok(rollout);
            }
            sleep(POLL_INTERVAL.max(asked.elapsed() * 4));
        }
    }

    /// One that waits for someone has not failed.
    pub(super) fn conclude_rollout(&self, Rollout { metadata, status }: &Rollout, goal: &str) -> Result<(), Failure> {
        let (name, said) = (&metadata.name, format!("{}: {}", status.state, status.message));
        let counts = status.stages.iter().flat_map(|stage| &stage.clusters);
        let left_out = counts
            .filter(|(state, _)| ["failed", "skipped"].contains(&state.as_str()))
            .map(|(_, it)| *it as usize)
            .sum();
        let line = match status.state.as_str() {
            state if state == goal && left_out > 0 => Line(
                Tone::Warning,
                format!("Rollout {name} {said}, and {} failed or skipped.", view::count(left_out, "cluster")),
            ),
            state if state == goal => Line(Tone::Good, format!("Rollout {name} {said}.")),
            "waiting" => Line(
                Tone::Warning,
                format!(
                    "Rollout {name}: {}. Go on with: kubewright rollout approve {name} {}",
                    status.message, status.stage
                ),
            ),
            "paused" => Line(
                Tone::Warning,
                format!("Rollout {name} is {}. Go on with: kubewright rollout resume {name}", status.message),
            ),
            state => {
                let ways = if state == "failed" { "; `kubewright rollout` can resume, revert or abort it" } else { "" };
                return Err(Failure::new("rolloutUnsuccessful", format!("rollout {name} ended as {said}{ways}")));
            }
        };
        self.terminal.progress([line]);
        Ok(())
    }
}
