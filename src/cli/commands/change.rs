//! Commands that preview or start work on a cluster.

use super::Context;
use crate::{
    cli::{
        arguments::{Apply, Change, Conduct},
        client::Reply,
        failure::Failure,
        follow::{conclude, follow},
        input::SpecFile,
        reply::{Cluster, Job},
        terminal::{Line, Tone},
        view,
    },
    model::plan::Plan,
};
use reqwest::{Method, RequestBuilder, StatusCode, header::CONTENT_TYPE};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::Path;
use uuid::Uuid;

impl Context<'_> {
    pub fn plan(&self, name: Option<String>, file: Option<&Path>) -> Result<(), Failure> {
        let plan = match file.map(SpecFile::read).transpose()? {
            Some(file) => self.preview(&file.cluster_name(name)?, Some(&file))?,
            None => self.preview(&name.unwrap_or_default(), None)?,
        };
        self.terminal.result(&plan.json, view::plan::steps(&plan.body));
        Ok(())
    }

    pub fn apply(&self, Apply { name, file, allow_removal, conduct }: Apply) -> Result<(), Failure> {
        let file = SpecFile::read(&file)?;
        let name = file.cluster_name(name)?;
        let plan = self.approved_plan(&name, Some(&file), &conduct)?;
        let request = self.change(Method::PUT, &["clusters", &name], &conduct);
        let stored: Reply<Cluster> = self.send_file(with_flag(request, "allowRemoval", allow_removal), &file)?;

        let document = |job: &Value| json!({"plan": plan.json, "job": job});
        let note = if stored.body.spec.paused {
            Line(Tone::Warning, format!("The spec is stored, but cluster {name} is paused: its hosts are left alone."))
        } else if let Some(job) = self.job_for(&name, &stored, &plan.body, &conduct)? {
            return self.see_through(job, &conduct, document);
        } else {
            Line(Tone::Good, format!("Cluster {name} is up to date."))
        };
        self.terminal.result(&document(&Value::Null), [note]);
        Ok(())
    }

    pub fn reconcile(&self, Change { name, conduct }: &Change) -> Result<(), Failure> {
        let plan = self.approved_plan(name, None, conduct)?;
        let job = self.start_reconcile(name, conduct)?;
        self.see_through(job, conduct, |job| json!({"plan": plan.json, "job": job}))
    }

    pub fn delete(&self, Change { name, conduct }: &Change) -> Result<(), Failure> {
        if !conduct.yes {
            let question = format!("This resets every host of {name}, and its data is lost. Type its name to go on:");
            match self.terminal.ask(&question) {
                Some(answer) if answer == *name => {}
                Some(_) => return Err(declined()),
                None => {
                    return Err(Failure::new("usage", format!("deleting {name} resets its hosts; confirm with --yes")));
                }
            }
        }
        let reply: Reply<Cluster> = self.client.send(self.change(Method::DELETE, &["clusters", name], conduct))?;
        let job =
            reply.body.status.job_id.ok_or_else(|| Failure::new("unexpectedReply", "the service named no job"))?;
        self.see_through(job, conduct, |job| json!({"job": job}))
    }

    /// The job that carries out the plan that was shown. An unchanged spec starts none, even if the cluster drifted.
    fn job_for(
        &self,
        name: &str,
        stored: &Reply<Cluster>,
        plan: &Plan,
        conduct: &Conduct,
    ) -> Result<Option<Uuid>, Failure> {
        if let Some(latest) = stored.body.status.job_id
            && (stored.status == StatusCode::ACCEPTED
                || (!conduct.abandon_unreachable && self.is_converging(latest)?))
        {
            return Ok(Some(latest));
        }
        if plan.steps.is_empty() && plan.blockers.is_empty() && !conduct.abandon_unreachable {
            return Ok(None);
        }
        self.start_reconcile(name, conduct).map(Some)
    }

    fn is_converging(&self, id: Uuid) -> Result<bool, Failure> {
        let job = self.read_job(id)?.body;
        Ok(job.kind == "reconcile" && !job.has_ended())
    }

    fn start_reconcile(&self, name: &str, conduct: &Conduct) -> Result<Uuid, Failure> {
        let request = self.change(Method::POST, &["clusters", name, "reconcile"], conduct);
        Ok(self.client.send::<Job>(request)?.body.id)
    }

    fn see_through(&self, id: Uuid, conduct: &Conduct, document: impl Fn(&Value) -> Value) -> Result<(), Failure> {
        if conduct.no_wait {
            let note = Line::plain(format!("Follow the job with: kubewright job watch {id}"));
            self.terminal.result(&document(&self.read_job(id)?.json), [note]);
            return Ok(());
        }
        let job = follow(&self.client, self.terminal, id)?;
        self.terminal.result(&document(&job.json), []);
        conclude(self.terminal, &job.body)
    }

    fn approved_plan(&self, name: &str, file: Option<&SpecFile>, conduct: &Conduct) -> Result<Reply<Plan>, Failure> {
        let plan = self.preview(name, file)?;
        self.terminal.progress(view::plan::steps(&plan.body));
        if let Some(risks) = view::plan::risks(&plan.body).filter(|_| !conduct.yes)
            && let Some(answer) = self.terminal.ask(&format!("The plan for {name} has {risks}. Go ahead? [y/N]"))
            && !["y", "yes"].contains(&answer.to_lowercase().as_str())
        {
            return Err(declined());
        }
        Ok(plan)
    }

    fn preview(&self, name: &str, file: Option<&SpecFile>) -> Result<Reply<Plan>, Failure> {
        let request = self.client.request(Method::POST, &["clusters", name, "plan"]).query(&[("maxAge", 0)]);
        match file {
            Some(file) => self.send_file(request, file),
            None => self.client.send(request),
        }
    }

    fn change(&self, method: Method, path: &[&str], conduct: &Conduct) -> RequestBuilder {
        with_flag(self.client.request(method, path), "abandonUnreachable", conduct.abandon_unreachable)
    }

    /// The file goes as it is, so that the service's lines and columns are the file's own. JSON is YAML too.
    fn send_file<T: DeserializeOwned>(&self, request: RequestBuilder, file: &SpecFile) -> Result<Reply<T>, Failure> {
        let request = request.header(CONTENT_TYPE, "application/yaml").body(file.bytes.clone());
        self.client.send(request).map_err(|failure| failure.in_file(&file.label))
    }
}

fn with_flag(request: RequestBuilder, name: &str, is_set: bool) -> RequestBuilder {
    if is_set { request.query(&[(name, true)]) } else { request }
}

fn declined() -> Failure {
    Failure::new("declined", "not confirmed; nothing was changed")
}
