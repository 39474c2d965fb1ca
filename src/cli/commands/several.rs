//! `plan` and `apply` for several documents. All are checked before any is stored.

use super::{
    Context,
    change::{declined, exit_for, with_flag},
};
use crate::cli::{
    Exit,
    arguments::{Apply, Conduct},
    client::Reply,
    documents::Documents,
    failure::Failure,
    follow::{conclude, follow},
    reply::{Cluster, Rollout},
    spec_file::SpecFile,
    terminal::{Line, Tone},
    view,
};
use kubewright_core::{
    api::{
        plan::{Blocker, Plan},
        problem::some_of,
        rollout::RolloutPlan,
        template::TemplatePlan,
    },
    code::Code,
};
use reqwest::{Method, RequestBuilder, header::CONTENT_TYPE};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use uuid::Uuid;

/// A document's name, the document, and what storing it would do.
type Planned<'a, T> = (&'a str, &'a SpecFile, Reply<T>);

struct Plans<'a> {
    templates: Vec<Planned<'a, TemplatePlan>>,
    clusters: Vec<Planned<'a, Plan>>,
    /// Those that would start.
    rollouts: Vec<Planned<'a, RolloutPlan>>,
    /// Those that exist already, and have not come to an end that someone wanted.
    unfinished: Vec<Rollout>,
    /// The clusters that are not stored yet.
    new: Vec<&'a str>,
}

#[derive(Default)]
struct Ended {
    jobs: Vec<Value>,
    rollouts: Vec<Value>,
    failures: Vec<String>,
}

impl Context<'_> {
    pub(super) fn plan_several(&self, documents: &Documents, adopt: bool, is_detailed: bool) -> Result<Exit, Failure> {
        let plans = self.preview_several(documents, adopt)?;
        self.terminal.result(&plans.json(), plans.lines());
        let mut obstacles = plans.obstacles(None);
        let failed = plans.unfinished.iter().filter(|it| it.status.state == "failed");
        obstacles.extend(failed.filter_map(|it| self.conclude_rollout(it, "succeeded").err()));
        if !is_detailed {
            self.terminal.warn(obstacles.drain(..).map(|it| Line(Tone::Warning, format!("blocked: {}", it.detail()))));
        }
        Failure::gather(obstacles.into_iter().map(Err::<(), _>))?;
        let has_work = plans.templates.iter().any(|(.., it)| it.body.is_new)
            || !plans.rollouts.is_empty()
            || !plans.unfinished.is_empty()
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
        Failure::gather(plans.obstacles(Some(apply)).into_iter().map(Err::<(), _>))?;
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
            // Its old spec may be just what the rollout is to mend.
            let is_left = !plans.is_edited(name, &plan.body) && plans.will_roll(name);
            let job = if stored.body.spec.paused || is_left {
                None
            } else {
                self.job_for(name, &stored, &plan.body, conduct)?
            };
            self.terminal.progress(job.map(|id| Line::plain(format!("Cluster {name} has the job {id}."))));
            jobs.extend(job.map(|id| (id, plans.is_edited(name, &plan.body))));
        }
        let mut ended = Ended::default();
        let (edits, repairs): (Vec<_>, Vec<_>) = jobs.into_iter().partition(|(_, is_edited)| *is_edited);
        self.follow_jobs(edits, conduct, &mut ended)?;
        self.start_rollouts(&plans, conduct, &mut ended)?;
        // A cluster that nobody has edited holds up no rollout.
        self.follow_jobs(repairs, conduct, &mut ended)?;
        self.terminal.result(&json!({"plan": plans.json(), "jobs": ended.jobs, "rollouts": ended.rollouts}), []);
        if ended.failures.is_empty() { Ok(()) } else { Err(Failure::new("jobUnsuccessful", ended.failures.join("\n"))) }
    }

    fn follow_jobs(&self, jobs: Vec<(Uuid, bool)>, conduct: &Conduct, ended: &mut Ended) -> Result<(), Failure> {
        for (id, _) in jobs {
            let job = if conduct.no_wait { self.read_job(id)? } else { follow(&self.client, self.terminal, id)? };
            let failure = (!conduct.no_wait).then(|| conclude(self.terminal, &job.body).err()).flatten();
            ended.failures.extend(failure.map(|it| it.detail().to_owned()));
            ended.jobs.push(job.json);
        }
        Ok(())
    }

    /// Those that have begun come first, so that a second `apply` ends as the first did. None starts after a failure.
    fn start_rollouts(&self, plans: &Plans, conduct: &Conduct, ended: &mut Ended) -> Result<(), Failure> {
        let begun = plans.unfinished.iter().map(|it| (it.metadata.name.as_str(), None));
        for (name, file) in begun.chain(plans.rollouts.iter().map(|(name, file, _)| (*name, Some(file)))) {
            let mut rollout: Reply<Rollout> = match file {
                None => self.client.send(self.client.get(&["rollouts", name]))?,
                Some(_) if !ended.failures.is_empty() => {
                    ended.failures.push(format!("rollout {name} was not started"));
                    continue;
                }
                Some(file) => {
                    let started = self.send_file(self.client.request(Method::PUT, &["rollouts", name]), file)?;
                    self.terminal.progress([Line::plain(format!("Started rollout {name}."))]);
                    started
                }
            };
            if !conduct.no_wait {
                rollout = self.follow_rollout(name)?;
            }
            if rollout.body.status.state != "running" {
                ended
                    .failures
                    .extend(self.conclude_rollout(&rollout.body, "succeeded").err().map(|it| it.detail().to_owned()));
            }
            ended.rollouts.push(rollout.json);
        }
        Ok(())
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
        let known_clusters = self.client.list::<Value>(|| self.client.get(&["fleet"]), usize::MAX)?.body;
        let mut known_rollouts = self.client.list::<Rollout>(|| self.client.get(&["rollouts"]), usize::MAX)?.body;
        let new = documents
            .clusters
            .iter()
            .map(|(name, _)| name)
            .filter(|name| known_clusters.iter().all(|known| known["name"] != **name))
            .map(String::as_str)
            .collect();
        let rollouts = rollouts
            .into_iter()
            .flatten()
            .filter(|(name, ..)| known_rollouts.iter().all(|known| known.metadata.name != *name))
            .collect();
        known_rollouts.retain(|it| {
            ["running", "waiting", "paused", "failed"].contains(&it.status.state.as_str())
                && documents.rollouts.iter().any(|(name, _)| *name == it.metadata.name)
        });
        Ok(Plans {
            templates,
            clusters: clusters.into_iter().flatten().collect(),
            rollouts,
            unfinished: known_rollouts,
            new,
        })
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
            let text = match plan.revision {
                1 => format!("Template {name} is new."),
                later => format!("Template {name}: revision {later} changes {}.", some_of(&plan.changes, 10, ", ")),
            };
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
        for Rollout { metadata, status } in &self.unfinished {
            lines.push(Line(
                Tone::Heading,
                format!("Rollout {} has begun, and its state is {}.", metadata.name, status.state),
            ));
        }
        for (name, _, plan) in &self.rollouts {
            lines.push(Line(
                Tone::Heading,
                format!("Rollout {name} starts, with {}:", view::count(plan.body.clusters.len(), "cluster")),
            ));
            lines.extend(view::rollout::plan(&plan.body));
        }
        let lead = if lines.is_empty() { "Up to date" } else { "Unchanged" };
        lines.extend((unchanged > 0).then(|| Line::plain(format!("{lead}: {}.", view::count(unchanged, "document")))));
        lines
    }

    /// What would be refused, or is known to fail. After a mere plan, consent can still be given. In an `apply`, a
    /// cluster that is broken and has not been edited holds up no other.
    fn obstacles(&self, apply: Option<&Apply>) -> Vec<Failure> {
        let (allow_removal, before_restore) = apply.map_or((true, true), |it| (it.allow_removal, it.before_restore));
        let mut found = Vec::new();
        let mut add =
            |file: &SpecFile, message: String| found.push(Failure::new("blocked", message).in_file(&file.label));
        let terminal = |blockers: &[Blocker]| blockers.iter().find(|it| it.terminal).map(|it| it.message.clone());
        for (name, file, Reply { body: plan, .. }) in &self.clusters {
            let is_lifted = |code: &str| {
                (code == Code::RemovalNotAllowed.as_str() && allow_removal)
                    || (code == Code::QuorumAtRisk.as_str() && before_restore)
            };
            let refusal = plan
                .refusal
                .as_ref()
                .filter(|it| !is_lifted(&it.code))
                .map(|it| it.message.replace("allowRemoval=true", "--allow-removal"));
            let is_edited = self.is_edited(name, plan);
            refusal
                .or(terminal(&plan.blockers).filter(|_| apply.is_none() || (is_edited && !before_restore)))
                .into_iter()
                .for_each(|it| add(file, format!("cluster {name}: {it}")));
        }
        for (name, file, Reply { body: plan, .. }) in &self.rollouts {
            self.conflicts(file, plan).iter().for_each(|it| add(file, format!("rollout {name}: {it}")));
            for (cluster, cause) in plan.clusters.iter().filter_map(|it| Some((&it.name, terminal(&it.blockers)?))) {
                add(file, format!("rollout {name}, cluster {cluster}: {cause}"));
            }
        }
        found
    }

    fn will_roll(&self, name: &str) -> bool {
        let mut rolled = self.rollouts.iter().flat_map(|(.., plan)| &plan.body.clusters);
        rolled.any(|it| it.name == name && !it.changes.is_empty())
    }

    fn is_edited(&self, name: &str, plan: &Plan) -> bool {
        !plan.changes.is_empty() || self.new.contains(&name)
    }

    /// A preview knows the clusters as they are stored, and the rollout starts once these documents are.
    fn conflicts(&self, rollout: &SpecFile, plan: &RolloutPlan) -> Vec<String> {
        let Ok(spec) = rollout.document.rollout(None) else { return Vec::new() };
        let (stage_of, template) = (spec.stage_finder(), spec.cluster_template.as_ref().map(|it| it.name.as_str()));
        let (mut found, mut empty) = (Vec::new(), plan.empty_stages.clone());
        for (name, SpecFile { document, .. }, _) in &self.clusters {
            let uses_it = template.is_none() || document.text_at(&["spec", "clusterTemplate", "name"]) == template;
            let stage = stage_of(&document.labels()).filter(|_| uses_it).map(|position| &spec.stages[position].name);
            empty.retain(|it| Some(it) != stage);
            if !self.new.contains(name) && stage != plan.clusters.iter().find(|it| it.name == *name).map(|it| &it.stage)
            {
                found.push(format!("these documents also change the stage of cluster {name}: apply that first"));
            } else if stage.is_some() && spec.patch.is_some() {
                found.push(format!(
                    "the next apply of cluster {name} would undo the patch: roll out a template instead"
                ));
            }
        }
        found.extend(empty.iter().map(|stage| format!("the stage {stage} selects no cluster")));
        found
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
