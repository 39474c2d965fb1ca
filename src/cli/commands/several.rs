//! `plan` and `apply` for several documents. All are checked before any is stored.

use super::{
    Context,
    change::{declined, exit_for, with_flag},
};
use crate::cli::{
    Exit,
    arguments::Apply,
    client::Reply,
    documents::Documents,
    failure::Failure,
    follow::{conclude, follow},
    reply::{Cluster, Rollout},
    spec_file::SpecFile,
    terminal::{Line, Tone},
    view,
};
use kubewright_core::api::{
    plan::{Blocker, Plan},
    problem::some_of,
    rollout::RolloutPlan,
    template::TemplatePlan,
};
use reqwest::{Method, RequestBuilder, header::CONTENT_TYPE};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// A document's name, the document, and what storing it would do.
type Planned<'a, T> = (&'a str, &'a SpecFile, Reply<T>);

struct Plans<'a> {
    templates: Vec<Planned<'a, TemplatePlan>>,
    clusters: Vec<Planned<'a, Plan>>,
    /// Those that would start. One that exists already is only checked.
    rollouts: Vec<Planned<'a, RolloutPlan>>,
    /// The clusters that are not stored yet.
    new: Vec<&'a str>,
}

impl Context<'_> {
    pub(super) fn plan_several(&self, documents: &Documents, adopt: bool, is_detailed: bool) -> Result<Exit, Failure> {
        let plans = self.preview_several(documents, adopt)?;
        self.terminal.result(&plans.json(), plans.lines());
        // Whoever applies them can still give their consent.
        let obstacles = plans.obstacles(true, true);
        Failure::gather(obstacles.into_iter().map(Err::<(), _>))
            .map(drop)
            .or_else(|failure| if is_detailed { Err(failure) } else { Ok(()) })?;
        let has_work = plans.templates.iter().any(|(.., it)| it.body.is_new)
            || !plans.rollouts.is_empty()
            || !plans.new.is_empty();
        let differs = has_work || plans.clusters.iter().any(|(.., it)| !matches!(exit_for(&it.body), Exit::Success));
        Ok(if is_detailed && differs { Exit::Differs } else { Exit::Success })
    }

    pub(super) fn apply_several(&self, documents: &Documents, apply: &Apply) -> Result<(), Failure> {
        let Apply { allow_removal, before_restore, adopt, guard, conduct, .. } = apply;
        if guard.expect_plan.is_some() {
            return Err(Failure::new("usage", "--expect-plan is the digest of one cluster's plan"));
        }
        let plans = self.preview_several(documents, *adopt)?;
        self.terminal.progress(plans.lines());
        Failure::gather(plans.obstacles(*allow_removal, *before_restore).into_iter().map(Err::<(), _>))?;
        let question = Some(plans.risky()).filter(|names| !names.is_empty() && !conduct.yes);
        let answer = question.and_then(|names| {
            self.terminal
                .ask(&format!("This disrupts or destroys something in {}. Go ahead? [y/N]", some_of(&names, 5, ", ")))
        });
        if answer.as_ref().is_some_and(|answer| !["y", "yes"].contains(&answer.to_lowercase().as_str())) {
            return Err(declined());
        }

        let mut jobs = Vec::new();
        for (name, file, plan) in plans.templates.iter().filter(|(.., plan)| plan.body.is_new) {
            self.send_file::<Value>(self.client.request(Method::PUT, &["templates", name]), file)?;
            self.terminal
                .progress([Line::plain(format!("Stored revision {} of template {name}.", plan.body.revision))]);
        }
        for (name, file, plan) in &plans.clusters {
            // A person's yes is to these plans only.
            let guard = answer.as_ref().filter(|_| view::plan::risks(&plan.body).is_some()).map(|_| &plan.body.digest);
            let request = self.change(Method::PUT, &["clusters", name], conduct).query(&[("expectPlan", guard)]);
            let consents = [("allowRemoval", allow_removal), ("beforeRestore", before_restore), ("adopt", adopt)];
            let request =
                consents.into_iter().fold(request, |request, (flag, is_set)| with_flag(request, flag, *is_set));
            let stored: Reply<Cluster> = self.send_file(request, file)?;
            let job = if stored.body.spec.paused { None } else { self.job_for(name, &stored, &plan.body, conduct)? };
            self.terminal.progress(job.map(|id| Line::plain(format!("Cluster {name} has the job {id}."))));
            jobs.extend(job);
        }
        let (mut ended, mut failures) = (json!({"plan": plans.json(), "jobs": [], "rollouts": []}), Vec::new());
        let mut note = |list: &str, json: Value| ended[list].as_array_mut().map(|all| all.push(json));
        for id in jobs {
            let job = if conduct.no_wait { self.read_job(id)? } else { follow(&self.client, self.terminal, id)? };
            failures.extend((!conduct.no_wait).then(|| conclude(self.terminal, &job.body).err()).flatten());
            note("jobs", job.json);
        }
        let may_start = failures.is_empty();
        for (name, file, _) in plans.rollouts.iter().filter(|_| may_start) {
            let mut rollout: Reply<Rollout> =
                self.send_file(self.client.request(Method::PUT, &["rollouts", name]), file)?;
            self.terminal.progress([Line::plain(format!("Started rollout {name}."))]);
            if !conduct.no_wait {
                rollout = self.follow_rollout(name)?;
                failures.extend(self.conclude_rollout(&rollout.body, "succeeded").err());
            }
            note("rollouts", rollout.json);
        }
        self.terminal.result(&ended, []);
        let unstarted = (!may_start && !plans.rollouts.is_empty()).then_some("no rollout was started");
        let causes: Vec<_> = failures.iter().map(Failure::detail).chain(unstarted).collect();
        if causes.is_empty() { Ok(()) } else { Err(Failure::new("jobUnsuccessful", causes.join("\n"))) }
    }

    fn preview_several<'a>(&self, documents: &'a Documents, adopt: bool) -> Result<Plans<'a>, Failure> {
        let plan_of = |collection: &str, name: &str| self.client.request(Method::POST, &[collection, name, "plan"]);
        // Every document that uses a faulty template would repeat its faults.
        let templates = self.previews(documents, &documents.templates, |name| plan_of("templates", name));
        let templates = Failure::gather(templates)?;
        let mut clusters =
            self.previews(documents, &documents.clusters, |name| with_flag(self.previewing(name), "adopt", adopt));
        let mut rollouts = self.previews(documents, &documents.rollouts, |name| plan_of("rollouts", name));
        let faults = [
            clusters.extract_if(.., |it| it.is_err()).filter_map(Result::err).collect::<Vec<_>>(),
            rollouts.extract_if(.., |it| it.is_err()).filter_map(Result::err).collect(),
        ];
        Failure::gather(faults.into_iter().flatten().map(Err::<(), _>))?;
        let (known_clusters, known_rollouts) =
            (self.names("fleet", "/name")?, self.names("rollouts", "/metadata/name")?);
        let new = documents
            .clusters
            .iter()
            .map(|(name, _)| name)
            .filter(|name| !known_clusters.contains(name))
            .map(String::as_str)
            .collect();
        let rollouts = rollouts
            .into_iter()
            .flatten()
            .filter(|(name, ..)| known_rollouts.iter().all(|known| known != name))
            .collect();
        Ok(Plans { templates, clusters: clusters.into_iter().flatten().collect(), rollouts, new })
    }

    fn previews<'a, T: DeserializeOwned>(
        &self,
        documents: &Documents,
        files: &'a [(String, SpecFile)],
        request: impl Fn(&str) -> RequestBuilder,
    ) -> Vec<Result<Planned<'a, T>, Failure>> {
        let preview = |(name, file): &'a (String, SpecFile)| {
            let request = request(name).header(CONTENT_TYPE, "application/yaml").body(documents.with_template(file));
            Ok((name.as_str(), file, self.client.send(request).map_err(|failure| failure.in_file(&file.label))?))
        };
        files.iter().map(preview).collect()
    }

    fn names(&self, collection: &str, field: &str) -> Result<Vec<String>, Failure> {
        let items = self.client.list::<Value>(|| self.client.get(&[collection]), usize::MAX)?.body;
        Ok(items.iter().filter_map(|item| Some(item.pointer(field)?.as_str()?.to_owned())).collect())
    }
}

impl Plans<'_> {
    fn json(&self) -> Value {
        fn by_name<T>(all: &[Planned<T>]) -> Value {
            all.iter().map(|(name, _, plan)| (*name, plan.json.clone())).collect()
        }
        json!({"templates": by_name(&self.templates), "clusters": by_name(&self.clusters), "rollouts": by_name(&self.rollouts)})
    }

    fn lines(&self) -> Vec<Line> {
        let (mut lines, mut unchanged) = (Vec::new(), 0);
        for (name, _, Reply { body: plan, .. }) in &self.templates {
            unchanged += usize::from(!plan.is_new);
            let text =
                format!("Template {name}: revision {} changes {}.", plan.revision, some_of(&plan.changes, 10, ", "));
            lines.extend(plan.is_new.then_some(Line(Tone::Heading, text)));
        }
        for (name, _, Reply { body: plan, .. }) in &self.clusters {
            if matches!(exit_for(plan), Exit::Success) && !self.new.contains(name) {
                unchanged += 1;
                continue;
            }
            lines.push(Line(
                Tone::Heading,
                format!("Cluster {name}{}:", if self.new.contains(name) { " is new" } else { "" }),
            ));
            lines.extend(view::plan::steps(plan).into_iter().map(|Line(tone, text)| Line(tone, format!("  {text}"))));
        }
        for (name, _, plan) in &self.rollouts {
            lines.push(Line(
                Tone::Heading,
                format!("Rollout {name} starts, with {}:", view::count(plan.body.clusters.len(), "cluster")),
            ));
            lines.extend(view::rollout::plan(&plan.body));
        }
        lines.extend(
            (unchanged > 0).then(|| Line::plain(format!("Up to date: {}.", view::count(unchanged, "document")))),
        );
        lines
    }

    /// What would be refused, or is known to fail. A cluster that is broken and has not been edited holds up no other.
    fn obstacles(&self, allow_removal: bool, before_restore: bool) -> Vec<Failure> {
        let mut found = Vec::new();
        let mut add =
            |file: &SpecFile, message: String| found.push(Failure::new("blocked", message).in_file(&file.label));
        let terminal = |blockers: &[Blocker]| blockers.iter().find(|it| it.terminal).map(|it| it.message.clone());
        for (name, file, Reply { body: plan, .. }) in &self.clusters {
            let is_lifted = |code: &str| {
                (code == "removalNotAllowed" && allow_removal) || (code == "quorumAtRisk" && before_restore)
            };
            let refusal = plan
                .refusal
                .as_ref()
                .filter(|it| !is_lifted(&it.code))
                .map(|it| it.message.replace("allowRemoval=true", "--allow-removal"));
            let is_edited = !plan.changes.is_empty() || self.new.contains(name);
            refusal
                .or(terminal(&plan.blockers).filter(|_| is_edited && !before_restore))
                .into_iter()
                .for_each(|it| add(file, format!("cluster {name}: {it}")));
        }
        for (name, file, Reply { body: plan, .. }) in &self.rollouts {
            for stage in plan.empty_stages.iter().filter(|stage| !self.will_fill(file, stage)) {
                add(file, format!("rollout {name}: the stage {stage} selects no cluster"));
            }
            for (cluster, cause) in plan.clusters.iter().filter_map(|it| Some((&it.name, terminal(&it.blockers)?))) {
                add(file, format!("rollout {name}, cluster {cluster}: {cause}"));
            }
        }
        found
    }

    /// Whether one of these clusters belongs to the stage, once it has been stored.
    fn will_fill(&self, rollout: &SpecFile, stage: &str) -> bool {
        let Ok(spec) = rollout.document.rollout(None) else { return true };
        let (stage_of, template) = (spec.stage_finder(), spec.cluster_template.as_ref().map(|it| it.name.as_str()));
        self.clusters.iter().any(|(_, SpecFile { document, .. }, _)| {
            let uses_it = template.is_none() || document.text_at(&["spec", "clusterTemplate", "name"]) == template;
            uses_it && stage_of(&document.labels()).is_some_and(|position| spec.stages[position].name == stage)
        })
    }

    /// The clusters that something would disrupt or destroy in.
    fn risky(&self) -> Vec<&str> {
        let own =
            self.clusters.iter().filter(|(.., plan)| view::plan::risks(&plan.body).is_some()).map(|(name, ..)| *name);
        let rolled = self.rollouts.iter().flat_map(|(.., plan)| &plan.body.clusters);
        own.chain(
            rolled.filter(|it| !it.disruptive.is_empty() || !it.destructive.is_empty()).map(|it| it.name.as_str()),
        )
        .collect()
    }
}
