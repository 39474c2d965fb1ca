//! Commands that preview or start work on a cluster.

use super::Context;
use crate::cli::{
    Exit,
    arguments::{Apply, Change, Conduct, Guard, Preview},
    client::Reply,
    documents::Given,
    failure::Failure,
    follow::{conclude, follow},
    reply::{Cluster, Job},
    spec_file::SpecFile,
    terminal::{Line, Tone},
    view,
};
use kubewright_core::{api::plan::Plan, code::Code};
use reqwest::{Method, RequestBuilder, StatusCode, header::CONTENT_TYPE};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use uuid::Uuid;

impl Context<'_> {
    pub fn plan(
        &self,
        Preview { name, file, adopt, latest_defaults, detailed_exitcode }: Preview,
    ) -> Result<Exit, Failure> {
        let plan = if latest_defaults {
            self.preview_latest_defaults(&name.unwrap_or_default())?.1
        } else if file.is_empty() {
            self.preview(&name.unwrap_or_default(), None, false)?
        } else {
            let file = match Given::read(&file, name.as_deref(), self.terminal)? {
                Given::Cluster(file) => file,
                Given::Several(documents) => return self.plan_several(&documents, adopt, detailed_exitcode),
            };
            self.require_keys(&file)?;
            self.preview(&file.cluster_name(name)?, Some(&file), adopt)?
        };
        let digest = Some(&plan.body.digest).filter(|it| !it.is_empty()).map(|it| Line::plain(format!("Digest: {it}")));
        self.terminal.result(&plan.json, view::plan::steps(&plan.body).into_iter().chain(digest));
        Ok(if detailed_exitcode { exit_for(&plan.body) } else { Exit::Success })
    }

    pub fn apply(&self, apply: Apply) -> Result<(), Failure> {
        let file = match Given::read(&apply.file, apply.name.as_deref(), self.terminal)? {
            Given::Cluster(file) => file,
            Given::Several(documents) => return self.apply_several(&documents, &apply),
        };
        let Apply { name, allow_removal, before_restore, adopt, guard, conduct, .. } = apply;
        let name = file.cluster_name(name)?;
        self.store_keys(&file)?;
        let plan = self.preview(&name, Some(&file), adopt)?;
        let guard = self.approve(&name, &plan.body, &conduct, guard)?;
        let request = self.change(Method::PUT, &["clusters", &name], &conduct).query(&[("expectPlan", guard)]);
        let request = [("allowRemoval", allow_removal), ("beforeRestore", before_restore), ("adopt", adopt)]
            .into_iter()
            .fold(request, |request, (flag, is_set)| with_flag(request, flag, is_set));
        self.follow_edit(&name, &self.send_file(request, &file)?, &plan, &conduct)
    }

    pub fn rollback(&self, change: &Change, generation: u32, allow_removal: bool, guard: Guard) -> Result<(), Failure> {
        let (Change { name, conduct }, generation) = (change, generation.to_string());
        let mut revision =
            self.client.send::<Value>(self.client.get(&["clusters", name, "revisions", &generation]))?.body;
        // It is merged already, and its template may be gone.
        revision["spec"]["clusterTemplate"] = Value::Null;
        let plan: Reply<Plan> = self.client.send(self.previewing(name).json(&json!({"spec": revision["spec"]})))?;
        let guard = self.approve(name, &plan.body, conduct, guard)?;
        let request = self.change(Method::POST, &["clusters", name, "revisions", &generation, "apply"], conduct);
        let request = with_flag(request.query(&[("expectPlan", guard)]), "allowRemoval", allow_removal);
        self.follow_edit(name, &self.client.send(request)?, &plan, conduct)
    }

    pub fn take_defaults(
        &self,
        Change { name, conduct }: &Change,
        allow_removal: bool,
        guard: Guard,
    ) -> Result<(), Failure> {
        let (latest, plan) = self.preview_latest_defaults(name)?;
        let guard = self.approve(name, &plan.body, conduct, guard)?;
        let request =
            self.change(Method::PATCH, &["clusters", name], conduct).json(&json!({"spec": {"defaults": latest}}));
        let request = with_flag(request.query(&[("expectPlan", guard)]), "allowRemoval", allow_removal);
        self.follow_edit(name, &self.client.send(request)?, &plan, conduct)
    }

    /// Also gives their revision.
    fn preview_latest_defaults(&self, name: &str) -> Result<(u32, Reply<Plan>), Failure> {
        let cluster: Cluster = self.client.send(self.client.get(&["clusters", name]).query(&[("maxAge", 0)]))?.body;
        let unversioned =
            || Failure::new("unexpectedReply", "the service has no revisions of its defaults: upgrade it");
        let defaults = cluster.status.defaults.ok_or_else(unversioned)?;
        if !defaults.changes.is_empty() {
            self.terminal.progress(view::cluster::default_changes(&defaults).into_iter().chain([Line::plain("")]));
        }
        let latest = defaults.latest;
        let request = self.client.request(Method::POST, &["clusters", name, "plan"]).query(&[("defaults", latest)]);
        Ok((latest, self.client.send(request)?))
    }

    fn follow_edit(
        &self,
        name: &str,
        stored: &Reply<Cluster>,
        plan: &Reply<Plan>,
        conduct: &Conduct,
    ) -> Result<(), Failure> {
        let document = |job: &Value| json!({"plan": plan.json, "job": job});
        let note = if stored.body.spec.paused {
            Line(Tone::Warning, format!("The spec is stored, but cluster {name} is paused: its hosts are left alone."))
        } else if let Some(job) = self.job_for(name, stored, &plan.body, conduct)? {
            return self.see_through(job, conduct, document);
        } else {
            Line(Tone::Good, format!("Cluster {name} is up to date."))
        };
        self.terminal.result(&document(&Value::Null), [note]);
        Ok(())
    }

    pub fn reconcile(&self, Change { name, conduct }: &Change, guard: Guard) -> Result<(), Failure> {
        let plan = self.preview(name, None, false)?;
        let job = self.start_reconcile(name, conduct, self.approve(name, &plan.body, conduct, guard)?)?;
        self.see_through(job, conduct, |job| json!({"plan": plan.json, "job": job}))
    }

    pub fn delete(&self, Change { name, conduct }: &Change) -> Result<(), Failure> {
        self.confirm(&format!("resets every host of {name}, and its data is lost"), name, conduct)?;
        let job = self.job_of(self.change(Method::DELETE, &["clusters", name], conduct))?;
        self.see_through(job, conduct, |job| json!({"job": job}))
    }

    /// For what cannot be undone. Without a terminal, it takes `--yes`.
    pub(super) fn confirm(&self, consequence: &str, name: &str, conduct: &Conduct) -> Result<(), Failure> {
        if conduct.yes {
            return Ok(());
        }
        match self.terminal.ask(&format!("This {consequence}. Type its name to go on:")) {
            Some(answer) if answer == name => Ok(()),
            Some(_) => Err(declined()),
            None => Err(Failure::new("usage", format!("this {consequence}; confirm with --yes"))),
        }
    }

    /// Sends a request that is answered with the cluster.
    pub(super) fn job_of(&self, request: RequestBuilder) -> Result<Uuid, Failure> {
        let job = self.client.send::<Cluster>(request)?.body.status.job_id;
        job.ok_or_else(|| Failure::new("unexpectedReply", "the service named no job"))
    }

    /// The job that carries out the plan that was shown. An unchanged spec starts none, even if the cluster drifted.
    pub(super) fn job_for(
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
        self.start_reconcile(name, conduct, None).map(Some)
    }

    fn is_converging(&self, id: Uuid) -> Result<bool, Failure> {
        let job = self.read_job(id)?.body;
        Ok(job.kind == "reconcile" && !job.has_ended())
    }

    fn start_reconcile(&self, name: &str, conduct: &Conduct, guard: Option<String>) -> Result<Uuid, Failure> {
        let request = self.change(Method::POST, &["clusters", name, "reconcile"], conduct);
        Ok(self.client.send::<Job>(request.query(&[("expectPlan", guard)]))?.body.id)
    }

    pub(super) fn see_through(
        &self,
        id: Uuid,
        conduct: &Conduct,
        document: impl Fn(&Value) -> Value,
    ) -> Result<(), Failure> {
        if conduct.no_wait {
            let note = Line::plain(format!("Follow the job with: kubewright job watch {id}"));
            self.terminal.result(&document(&self.read_job(id)?.json), [note]);
            return Ok(());
        }
        let job = follow(&self.client, self.terminal, id)?;
        self.terminal.result(&document(&job.json), []);
        conclude(self.terminal, &job.body)
    }

    /// Shows the plan, and gives the digest that the change is to expect: a person's yes is to this plan only.
    fn approve(&self, name: &str, plan: &Plan, conduct: &Conduct, guard: Guard) -> Result<Option<String>, Failure> {
        self.terminal.progress(view::plan::steps(plan));
        let risks = view::plan::risks(plan).filter(|_| !conduct.yes);
        match risks.and_then(|risks| self.terminal.ask(&format!("The plan for {name} has {risks}. Go ahead? [y/N]"))) {
            Some(answer) if !["y", "yes"].contains(&answer.to_lowercase().as_str()) => Err(declined()),
            Some(_) => Ok(guard.expect_plan.or(Some(plan.digest.clone()).filter(|digest| !digest.is_empty()))),
            None => Ok(guard.expect_plan),
        }
    }

    pub(super) fn previewing(&self, name: &str) -> RequestBuilder {
        self.client.request(Method::POST, &["clusters", name, "plan"]).query(&[("maxAge", 0)])
    }

    fn preview(&self, name: &str, file: Option<&SpecFile>, adopt: bool) -> Result<Reply<Plan>, Failure> {
        let request = with_flag(self.previewing(name), "adopt", adopt);
        match file {
            Some(file) => self.send_file(request, file),
            None => self.client.send(request),
        }
    }

    pub(super) fn change(&self, method: Method, path: &[&str], conduct: &Conduct) -> RequestBuilder {
        with_flag(self.client.request(method, path), "abandonUnreachable", conduct.abandon_unreachable)
    }

    /// The file goes as it is, so that the service's lines and columns are the file's own. JSON is YAML too.
    pub(super) fn send_file<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
        file: &SpecFile,
    ) -> Result<Reply<T>, Failure> {
        let request = request.header(CONTENT_TYPE, "application/yaml").body(file.bytes.clone());
        self.client.send(request).map_err(|failure| failure.in_file(&file.label))
    }
}

pub(super) fn with_flag(request: RequestBuilder, name: &str, is_set: bool) -> RequestBuilder {
    if is_set { request.query(&[(name, true)]) } else { request }
}

/// For `--detailed-exitcode`.
pub(super) fn exit_for(plan: &Plan) -> Exit {
    let is_refused = plan.refusal.as_ref().is_some_and(|it| it.code != Code::RemovalNotAllowed.as_str());
    match () {
        () if is_refused || plan.blockers.iter().any(|blocker| blocker.terminal) => Exit::Error,
        () if plan.steps.is_empty() && plan.blockers.is_empty() && plan.changes.is_empty() => Exit::Success,
        () => Exit::Differs,
    }
}

pub(super) fn declined() -> Failure {
    Failure::new("declined", "not confirmed; nothing was changed")
}
