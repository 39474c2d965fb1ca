//! Earlier specs, and the fleet's channel upgrades.

use super::{Alteration, AuditedAction, Caller, ChangeOptions, Edit, Error, Name, Result, Service, Written};
use crate::{
    StoredCluster,
    api::{Revision, RevisionList},
};
use kubewright_core::api::{access::AccessRole, template::Inheritance, upkeep::FleetUpgrades};
use kubewright_providers::spec::{Login, Spec};
use kubewright_store::StoredJob;
use std::collections::HashSet;
use uuid::Uuid;

const SPECS_AT_ONCE: usize = 20;
const MAX_CHANGES: usize = 50;

impl Service {
    pub async fn revisions(&self, caller: &Caller, name: Name<'_>) -> Result<RevisionList> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let uid = self.stored(name).await?.uid;
        let mut items = Vec::<Revision>::new();
        loop {
            let some = self
                .revisions_from(name.project, uid, items.last().map_or(i64::MAX, |it| it.generation - 1), SPECS_AT_ONCE)
                .await?;
            let is_last = some.len() < SPECS_AT_ONCE;
            items.extend(some.into_iter().map(|revision| Revision { spec: None, ..revision }));
            if is_last {
                return Ok(RevisionList { items });
            }
        }
    }

    pub async fn revision(&self, caller: &Caller, name: Name<'_>, generation: i64) -> Result<Revision> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let uid = self.stored(name).await?.uid;
        let revision =
            self.revisions_from(name.project, uid, generation, 1).await?.pop().filter(|it| it.generation == generation);
        let mut revision = revision.ok_or_else(|| Error::not_found("revision", &generation.to_string()))?;
        // Spelt out, since a spec that is applied without it keeps the cluster's present revision.
        revision.spec.iter_mut().for_each(|spec| spec.defaults = Some(spec.defaults_revision()));
        Ok(revision)
    }

    /// From `newest` backwards, each with what it changed and with its job.
    async fn revisions_from(&self, project: &str, cluster: Uuid, newest: i64, count: usize) -> Result<Vec<Revision>> {
        let mut session = self.reads.session().await?;
        let stored = session.revisions::<Spec>(cluster, newest, count + 1).await?;
        let jobs = session.jobs_of_generations(cluster, &Vec::from_iter(stored.iter().map(|it| it.generation))).await?;
        drop(session);
        self.compute(project, move || {
            let changes: Vec<_> = stored.windows(2).map(|pair| pair[0].spec.changes_from(&pair[1].spec)).collect();
            let changes = changes.into_iter().chain([Vec::new()]);
            let revisions = stored.into_iter().zip(changes).take(count).map(|(stored, changes)| Revision {
                generation: stored.generation,
                changed_by: stored.changed_by,
                changed_at: stored.changed_at,
                spec: Some(stored.spec),
                changes: changes.into_iter().take(MAX_CHANGES).collect(),
                job: jobs.iter().find(|it| it.job.generation == stored.generation).cloned().map(StoredJob::into_job),
            });
            Ok(revisions.collect())
        })
        .await
    }

    /// It passes the same checks as any new spec, and becomes a new generation.
    pub async fn apply_revision(
        &self,
        caller: &Caller,
        name: Name<'_>,
        generation: i64,
        options: &ChangeOptions,
    ) -> Result<Written> {
        caller.needs(AccessRole::Operator, name.project)?;
        let current = self.stored(name).await?;
        let earlier = self.reads.session().await?.revisions::<Spec>(current.uid, generation, 1).await?.pop();
        let earlier = earlier.filter(|it| it.generation == generation);
        let earlier = earlier.ok_or_else(|| Error::not_found("revision", &generation.to_string()))?;
        self.edit_cluster(caller, name, going_back(&current, earlier.spec, earlier.inheritance)?, options).await
    }

    /// Without a project, of all of them.
    pub async fn upgrades(&self, caller: &Caller, project: Option<&str>) -> Result<FleetUpgrades> {
        caller.needs_in(AccessRole::Viewer, project)?;
        let items = self.read_in(project).await?.channel_upgrades(project).await?;
        Ok(FleetUpgrades { halted: items.iter().any(|upgrade| upgrade.failed), items })
    }

    pub async fn resume_upgrades(&self, caller: &Caller, project: Option<&str>) -> Result<FleetUpgrades> {
        caller.needs_in(AccessRole::Operator, project)?;
        let mut transaction = self.write_in(project).await?;
        transaction.forgive_failed_upgrades(project).await?;
        let action = if project.is_some() { "resume_project_upgrades" } else { "resume_upgrades" };
        caller.commit(transaction, AuditedAction::new(action, project, "upgrades".into())).await?;
        tracing::info!(caller = caller.name, project, "channel upgrades were resumed");
        self.upgrades(caller, project).await
    }
}

/// The edit that gives a cluster an earlier spec.
pub fn going_back(current: &StoredCluster, mut spec: Spec, inheritance: Option<Inheritance>) -> Result<Edit> {
    // Its key may have been revoked since.
    let in_use: HashSet<_> =
        current.spec.kinds_of_login().map(|login| login.credential).chain(current.record.credentials()).collect();
    if let Some(Login { credential, .. }) = spec.kinds_of_login().find(|login| !in_use.contains(&login.credential)) {
        let message =
            format!("it logs in with {credential}, as the cluster no longer does: apply it as a file instead");
        return Err(Error::invalid("/spec/ssh/credential", message));
    }
    spec.defaults = Some(spec.defaults_revision());
    Ok(Edit::Alter(Alteration::SetSpec(Box::new(spec), inheritance)))
}
