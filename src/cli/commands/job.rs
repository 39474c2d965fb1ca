//! The `job` commands.

use super::Context;
use crate::cli::{
    arguments::JobCommand,
    client::Reply,
    failure::Failure,
    follow::{conclude, follow},
    reply::Job,
    terminal::Line,
    view,
};
use reqwest::Method;
use uuid::Uuid;

impl Context<'_> {
    pub fn job(&self, command: JobCommand) -> Result<(), Failure> {
        match command {
            JobCommand::Get { id } => {
                let reply = self.read_job(id)?;
                self.terminal.result(&reply.json, view::job::details(&reply.body));
            }
            JobCommand::List { cluster, state, limit } => {
                let request = || self.client.get(&["jobs"]).query(&[("cluster", &cluster), ("state", &state)]);
                let reply = self.client.list(request, limit as usize)?;
                self.terminal.result(&reply.json, view::job::list(&reply.body));
            }
            JobCommand::Cancel { id } => {
                let request = self.client.request(Method::POST, &["jobs", &id.to_string(), "cancel"]);
                let Reply::<Job> { json, body: job, .. } = self.client.send(request)?;
                let fate = if job.has_ended() {
                    format!("ended as {}", job.state)
                } else {
                    "stops at its next safe point".into()
                };
                self.terminal.result(&json, [Line::plain(format!("Job {id} {fate}."))]);
            }
            JobCommand::Watch { id } => {
                // A wrong address or ID fails now, rather than being waited out as an outage.
                self.read_job(id)?;
                let reply = follow(&self.client, self.terminal, id)?;
                self.terminal.result(&reply.json, []);
                conclude(self.terminal, &reply.body)?;
            }
        }
        Ok(())
    }

    pub fn read_job(&self, id: Uuid) -> Result<Reply<Job>, Failure> {
        self.client.send(self.client.get(&["jobs", &id.to_string()]))
    }
}
