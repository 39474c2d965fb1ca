//! Starts a rollout's next step on one cluster, by the calls that anyone else would make.

use super::{
    Templates,
    inheritance::inherits_version,
    proposal::{has_moved_on, identity, in_words, overridden, patch, patched, steps_of_operation, steps_to},
};
use crate::{
    StoredCluster,
    service::{
        Caller, ChangeOptions, Conflict, Edit, Error, Name, NodeAction, Precondition, Result, Service,
        edits::Alteration, history::going_back, reads::etag,
    },
};
use chrono::Utc;
use futures::FutureExt;
use kubewright_core::{
    api::rollout::{RolloutClusterState, RolloutOperation, RolloutState},
    rollout::{Target, TargetStep},
};
use kubewright_planner::fleet::Attempt;
use kubewright_providers::spec::Spec;
use kubewright_store::{Earlier, StoredRollout, TargetStart};
use serde_json::json;

/// In place of a digest, once a revert would also undo someone else's edit.
const EDITED: &str = "edited";

/// One step on one cluster, which commits only if neither has changed since it was read.
struct Start<'a> {
    service: &'a Service,
    rollout: &'a StoredRollout,
    cluster: &'a StoredCluster,
    target: Target,
    earlier: Option<Earlier<Spec>>,
}

impl Service {
    pub(super) async fn start_step(&self, rollout: &StoredRollout, target: &Target) -> Result<Attempt> {
        let gone = || Attempt::Skipped("the cluster has been deleted or released".into());
        let mut session = self.reads.session().await?;
        let Some(cluster) = session.cluster(target.uid).await? else { return Ok(gone()) };
        let earlier = session.earlier(rollout.id, target.uid).await?;
        drop(session);
        let target = Target {
            message: "waiting for its job".into(),
            started_at: Some(Utc::now()),
            healthy_since: None,
            unhealthy_since: None,
            lapses: 0,
            not_before: None,
            ..target.clone()
        };
        let start = Start { service: self, rollout, cluster: &cluster, target, earlier };
        let started = match rollout.progress.state {
            RolloutState::Reverting => start.revert().boxed().await,
            _ => start.advance().boxed().await,
        };
        started.or_else(|error| match error {
            Error::PreconditionFailed(_) | Error::Conflict(Conflict::ClusterPaused) => Ok(Attempt::Overtaken),
            Error::NotFound { kind: "cluster", .. } | Error::Conflict(Conflict::ClusterDeleting(_)) => Ok(gone()),
            Error::RateLimited(..) | Error::NewerFormat(_) => Ok(Attempt::Later(error.to_string())),
            _ if error.status() >= 500 => Err(error),
            _ => Ok(Attempt::Refused(in_words(&error))),
        })
    }
}

impl Start<'_> {
    async fn advance(mut self) -> Result<Attempt> {
        let (spec, cluster) = (&self.rollout.spec, self.cluster);
        if let Some(reason) = has_moved_on(spec, &self.target, cluster) {
            return Ok(Attempt::Skipped(reason));
        }
        if cluster.spec.paused {
            return Ok(Attempt::Overtaken);
        }
        if !cluster.spec.upgrade.is_open(Utc::now()) {
            return Ok(Attempt::Later("waiting for the cluster's upgrade window".into()));
        }
        self.target.state = RolloutClusterState::Updating;
        if spec.changes_specs() { self.change().await } else { self.operate().await }
    }

    async fn change(mut self) -> Result<Attempt> {
        let (spec, cluster) = (&self.rollout.spec, self.cluster);
        let mut change = patch(spec);
        // A version on the way that was written into the cluster's own spec would hide its template's.
        if let Some(earlier) = self.earlier.as_ref().filter(|_| !spec.via.is_empty() && change.get("version").is_none())
        {
            change["version"] = earlier
                .inheritance
                .as_ref()
                .map_or(json!(earlier.spec.version), |it| it.written_spec["version"].clone());
        }
        let (mut session, mut templates) = (self.service.reads.session().await?, Templates::of(&cluster.project));
        let goal = patched(&mut session, &mut templates, cluster, &change).await?;
        if self.target.steps.is_empty() {
            self.target.steps = steps_to(spec, cluster, &goal.manifest.spec)?;
            self.target.is_overridden |=
                !overridden(&mut session, &mut templates, spec, cluster, &goal).await?.is_empty();
        }
        let as_edit = |change| Edit::Patch(json!({"spec": change}).to_string().into());
        let (next, edit) = match &self.target.steps[0] {
            // It is not written down, or a rollout that is aborted would leave the cluster pinned to it.
            TargetStep::Upgrade(version) if inherits_version(&cluster.inheritance) => {
                let next = Spec { version: Some(version.clone()), ..cluster.spec.clone() };
                (next.clone(), Edit::Alter(Alteration::SetSpec(next.into(), cluster.inheritance.clone())))
            }
            TargetStep::Upgrade(version) => {
                let change = json!({"version": version});
                (patched(&mut session, &mut templates, cluster, &change).await?.manifest.spec, as_edit(change))
            }
            _ => (goal.manifest.spec, as_edit(change)),
        };
        drop(session);
        let (before, after) = (identity(&cluster.spec), identity(&next));
        self.target.applied = match self.target.applied.take() {
            Some(applied) if applied != before => Some(EDITED.into()),
            None if before == after => None,
            _ => Some(after),
        };
        self.edit(edit, spec.allow_removal).await
    }

    async fn operate(mut self) -> Result<Attempt> {
        let (service, spec, cluster) = (self.service, &self.rollout.spec, self.cluster);
        self.target
            .steps
            .retain(|step| !matches!(step, TargetStep::Reboot(node) if cluster.record.machine_named(node).is_none()));
        if self.target.steps.is_empty() && self.target.job.is_some() && spec.operation == Some(RolloutOperation::Reboot)
        {
            return Ok(Attempt::Skipped("no node is left that it has not rebooted".into()));
        } else if self.target.steps.is_empty() {
            self.target.steps = steps_of_operation(spec, cluster)?;
        }
        let (step, name) = (self.target.steps[0].clone(), Name { project: &cluster.project, name: &cluster.name });
        let (caller, options) = self.call(false);
        match (step, spec.operation) {
            (TargetStep::Reboot(node), _) => {
                service.act_on_node(&caller, name, &node, NodeAction::Reboot, &options).await
            }
            (_, Some(RolloutOperation::RotateEncryptionKey)) => {
                service.rotate_encryption_key(&caller, name, &options).await
            }
            _ => service.renew_certificates(&caller, name, &options).await,
        }
        .map(|_| Attempt::Started)
    }

    async fn revert(mut self) -> Result<Attempt> {
        let cluster = self.cluster;
        let earlier = self.earlier.take().filter(|_| self.target.applied == Some(identity(&cluster.spec)));
        let Some(Earlier { spec, inheritance, version }) = earlier else {
            return Ok(Attempt::Refused(
                "the cluster has been edited since; `kubewright rollback` can give it an earlier spec".into(),
            ));
        };
        let running =
            cluster.record.version.as_ref().map(|it| &it.version).filter(|_| cluster.record.previous_version.is_none());
        let has_other_release = (&spec.version, &spec.channel) != (&cluster.spec.version, &cluster.spec.channel);
        if let Some(running) =
            running.filter(|now| has_other_release && version.as_ref().is_some_and(|then| now.is_newer_than(then)))
        {
            return Ok(Attempt::Refused(format!("the cluster runs {running}, and Kubernetes cannot be downgraded")));
        }
        if cluster.spec.paused {
            return Ok(Attempt::Overtaken);
        }
        let mut restored = spec.clone();
        restored.deletion_protection = restored.deletion_protection.or(cluster.spec.deletion_protection);
        (self.target.state, self.target.steps, self.target.applied) =
            (RolloutClusterState::Reverting, Vec::new(), Some(identity(&restored)));
        let allow_removal = self.rollout.progress.notes.revert_allows_removal;
        self.edit(going_back(cluster, spec, inheritance)?, allow_removal).await
    }

    async fn edit(self, edit: Edit, allow_removal: bool) -> Result<Attempt> {
        let (service, name) = (self.service, Name { project: &self.cluster.project, name: &self.cluster.name });
        let (caller, options) = self.call(allow_removal);
        service.edit_cluster(&caller, name, edit, &options).await.map(|_| Attempt::Started)
    }

    fn call(self, allow_removal: bool) -> (Caller, ChangeOptions) {
        let StoredCluster { uid, revision, spec, inheritance, record, .. } = self.cluster;
        let earlier = Earlier {
            spec,
            inheritance: inheritance.clone(),
            version: record.version.as_ref().map(|it| it.version.clone()),
        };
        let earlier = self.target.applied.is_some().then(|| json!(earlier).to_string());
        let start = TargetStart { rollout: self.rollout.clone(), target: self.target, earlier };
        let precondition = Precondition { one_of: Some(vec![etag(*uid, *revision)]), none_of: Vec::new() };
        (
            Caller { rollout: Some(start.into()), ..Caller::rollout(self.rollout) },
            ChangeOptions { allow_removal, precondition, ..ChangeOptions::default() },
        )
    }
}
