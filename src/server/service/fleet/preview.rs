//! Previews a rollout for each of its clusters, from their stored observations. It reaches no host.

use super::{
    Templates,
    proposal::{has_moved_on, in_words, overridden, patch, patched, steps_of_operation, steps_to},
    rollouts::{empty_stages, find, located, select, settle},
};
use crate::{
    StoredCluster,
    service::{
        Caller, ChangeOptions, Error, Name, Result, Service, check_new_name, dry_run::DryRun, fields::is_blank,
        removals,
    },
};
use bytes::Bytes;
use chrono::Utc;
use futures::FutureExt;
use kubewright_core::{
    api::{
        access::AccessRole,
        plan::{Blocker, Plan, Step},
        rollout::{ClusterPreview, RolloutOperation, RolloutPlan, RolloutSpec},
    },
    desired::DesiredState,
    observation::Observation,
    operation::Operation,
    rollout::{Target, TargetStep},
};
use kubewright_planner::{self as planner, Goal};
use kubewright_providers::{ResolvedCluster, document::Document, spec::Spec};
use kubewright_store::Session;
use std::sync::Arc;

const LISTED: usize = 20;

impl Service {
    /// For the rollout in `text`, or for the stored one if `text` is blank.
    pub async fn plan_rollout(&self, caller: &Caller, name: Name<'_>, text: Bytes) -> Result<RolloutPlan> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let mut templates = Templates::of(name.project);
        let (spec, targets) = self.rollout_to_preview(name, text, &mut templates).await?;
        let empty_stages =
            empty_stages(&spec, &targets).into_iter().map(|stage| spec.stages[stage].name.clone()).collect();
        let (spec, mut clusters) = (Arc::new(spec), Vec::new());
        for stage in 0..spec.stages.len() {
            for target in targets.iter().filter(|target| target.stage == stage) {
                let mut preview = ClusterPreview {
                    name: target.name.clone(),
                    stage: spec.stages[stage].name.clone(),
                    ..Default::default()
                };
                match self.preview_cluster(&spec, target, &mut templates, &mut preview).boxed().await {
                    Err(error) if error.status() < 500 => {
                        preview.blockers.push(blocker(error.code(), in_words(&error), true))
                    }
                    other => other?,
                }
                clusters.push(preview);
            }
        }
        Ok(RolloutPlan { clusters, empty_stages })
    }

    async fn rollout_to_preview(
        &self,
        name: Name<'_>,
        text: Bytes,
        templates: &mut Templates<'_>,
    ) -> Result<(RolloutSpec, Vec<Target>)> {
        let given = match is_blank(&text) {
            true => None,
            false => {
                check_new_name(name.name)?;
                let own = name.name.to_owned();
                let read = move || {
                    Ok(Document::parse_with_templates(&text)
                        .and_then(|(it, rest)| Ok((it.rollout(Some(&own))?, it, rest)))?)
                };
                Some(self.compute(name.project, read).await?)
            }
        };
        let mut session = self.read_in(name.project).await?;
        if let Some((mut spec, document, unsaved)) = given {
            let existing = session.rollout(name.project, name.name).await?;
            templates.assume(&mut session, unsaved).await?;
            settle(&mut session, templates, &mut spec, existing.as_ref())
                .await
                .map_err(|error| located(error, &document))?;
            if existing.is_none() {
                return select(&mut session, name.project, &spec).await.map(|targets| (spec, targets));
            }
        }
        let stored = find(&mut session, name).await?;
        Ok((stored.spec, session.targets(stored.id, None, "", None).await?))
    }

    async fn preview_cluster(
        &self,
        rollout: &Arc<RolloutSpec>,
        target: &Target,
        templates: &mut Templates<'_>,
        preview: &mut ClusterPreview,
    ) -> Result<()> {
        let skipped = |reason: String| blocker("skipped", reason, false);
        let _memory = self.observer.admit(target.uid, "").await?;
        let mut session = self.reads.session().await?;
        let Some(cluster) = session.cluster::<Spec>(target.uid).await? else {
            preview.blockers.push(skipped("the cluster has been deleted or released".into()));
            return Ok(());
        };
        if let Some(reason) = has_moved_on(rollout, target, &cluster) {
            preview.blockers.push(skipped(reason));
            return Ok(());
        }
        preview.blockers.extend(
            cluster
                .spec
                .paused
                .then(|| blocker("clusterPaused", "it waits until the cluster is unpaused".into(), false)),
        );
        let is_closed = !cluster.spec.upgrade.is_open(Utc::now());
        preview.blockers.extend(
            is_closed.then(|| blocker("windowClosed", "it waits for the cluster's upgrade window".into(), false)),
        );
        let next = match rollout.changes_specs() {
            true => Some(self.next_spec(&mut session, templates, rollout, &cluster, preview).await?),
            false => None,
        };
        let Some(observation) = session.observation(cluster.uid).await? else {
            preview.blockers.push(blocker("notObserved", "the cluster has not been observed yet".into(), false));
            return Ok(());
        };
        drop(session);
        preview.observed_at = Some(observation.observed_at);
        let (project, rollout) = (cluster.project.clone(), rollout.clone());
        let plan = self.compute(&project, move || plan(&rollout, cluster, next, &observation)).await?;
        let listed = |is_it: fn(&&Step) -> bool| {
            plan.steps.iter().filter(is_it).take(LISTED).map(|it| it.summary.clone()).collect()
        };
        (preview.disruptive, preview.destructive) =
            (listed(|it| it.disruptive && !it.destructive), listed(|it| it.destructive));
        preview.steps = plan.steps.len() as u32;
        preview.blockers.extend(plan.blockers.into_iter().take(LISTED));
        Ok(())
    }

    /// With the first version on its way, since no later one can be planned yet.
    async fn next_spec(
        &self,
        session: &mut Session,
        templates: &mut Templates<'_>,
        rollout: &RolloutSpec,
        cluster: &StoredCluster,
        preview: &mut ClusterPreview,
    ) -> Result<Spec> {
        let mut next = patched(session, templates, cluster, &patch(rollout)).await?;
        preview.overridden = overridden(session, templates, rollout, cluster, &next).await?;
        preview.overridden.truncate(LISTED);
        let spec = &mut next.manifest.spec;
        preview.changes = spec
            .changes_from(&cluster.spec)
            .into_iter()
            .filter(|it| !it.starts_with("/clusterTemplate"))
            .take(LISTED)
            .collect();
        for step in steps_to(rollout, cluster, spec)? {
            preview.via.extend(if let TargetStep::Upgrade(version) = step { Some(version) } else { None });
        }
        spec.version = preview.via.first().cloned().or(spec.version.take());
        let name = Name { project: &cluster.project, name: &cluster.name };
        let errors = self.admit(session, name, Some(cluster), &mut next.manifest, false).await?;
        if errors.is_empty() { Ok(next.manifest.spec) } else { Err(Error::Invalid(next.attribution.of(errors))) }
    }
}

fn plan(rollout: &RolloutSpec, cluster: StoredCluster, next: Option<Spec>, observation: &Observation) -> Result<Plan> {
    let resolved = |spec: &Spec| {
        ResolvedCluster::new(cluster.uid, cluster.name.clone(), spec.clone().into(), cluster.record.clone())
    };
    let Some(next) = next else {
        let (resolved, mut whole) = (resolved(&cluster.spec), Plan::default());
        // A plan for every node of a large cluster would cost the square of their number.
        for step in steps_of_operation(rollout, &cluster)?.into_iter().take(LISTED) {
            let operation = match (step, rollout.operation) {
                (TargetStep::Reboot(node), _) => Operation::Reboot { node },
                (_, Some(RolloutOperation::RotateEncryptionKey)) => Operation::RotateEncryptionKey,
                _ => Operation::RenewCertificates,
            };
            let plan = planner::plan(
                &resolved.desired(),
                observation,
                Goal { operation: Some(&operation), ..Goal::default() },
            )
            .plan();
            whole.steps.extend(plan.steps);
            whole.blockers.extend(plan.blockers);
        }
        whole.blockers.dedup();
        return Ok(whole);
    };
    let resolved = resolved(&next);
    let mut plan =
        planner::preview(&resolved.desired(), observation, Goal { allow_removal: true, ..Goal::default() }).plan();
    let dry_run = DryRun::seen(planner::removal_impact(&resolved.desired(), observation));
    let options = ChangeOptions { allow_removal: rollout.allow_removal, ..ChangeOptions::default() };
    let refusal = removals::check(&cluster, &next, &options, Some(&dry_run)).err();
    plan.blockers.splice(..0, refusal.map(|error| blocker(error.code(), error.to_string(), true)));
    Ok(plan)
}

fn blocker(code: &str, message: String, terminal: bool) -> Blocker {
    Blocker { code: code.into(), host: None, message, terminal }
}
