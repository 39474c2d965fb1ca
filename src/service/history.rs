//! Earlier specs, and the fleet's channel upgrades.

use super::{Alteration, Caller, ChangeOptions, Deed, Edit, Error, Name, Result, Service, Written};
use crate::{
    model::{
        access::AccessRole,
        spec::Login,
        upkeep::{FleetUpgrades, Revision, RevisionList},
    },
    store::{StoredCluster, StoredJob},
};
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
            let some =
                self.revisions_from(uid, items.last().map_or(i64::MAX, |it| it.generation - 1), SPECS_AT_ONCE).await?;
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
        let revision = self.revisions_from(uid, generation, 1).await?.pop().filter(|it| it.generation == generation);
        let mut revision = revision.ok_or_else(|| Error::not_found("revision", &generation.to_string()))?;
        // Spelt out, since a spec that is applied without it keeps the cluster's present revision.
        revision.spec.iter_mut().for_each(|spec| spec.defaults = Some(spec.defaults_revision()));
        Ok(revision)
    }

    /// From `newest` backwards, each with what it changed and with its job.
    async fn revisions_from(&self, cluster: Uuid, newest: i64, count: usize) -> Result<Vec<Revision>> {
        let mut session = self.reads.session().await?;
        let mut revisions = session.revisions(cluster, newest, count + 1).await?;
        let jobs =
            session.jobs_of_generations(cluster, &Vec::from_iter(revisions.iter().map(|it| it.generation))).await?;
        drop(session);
        self.compute(move || {
            let changes = |pair: &[Revision]| Some(pair[0].spec.as_ref()?.changes_from(pair[1].spec.as_ref()?));
            let changes: Vec<_> = revisions.windows(2).filter_map(changes).collect();
            revisions
                .iter_mut()
                .zip(changes)
                .for_each(|(it, paths)| it.changes = paths.into_iter().take(MAX_CHANGES).collect());
            revisions.truncate(count);
            for revision in &mut revisions {
                revision.job =
                    jobs.iter().find(|it| it.job.generation == revision.generation).cloned().map(StoredJob::into_job);
            }
            Ok(revisions)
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
        let spec = self.revision(caller, name, generation).await?.spec;
        let spec = spec.ok_or_else(|| Error::Internal("a revision has no spec".into()))?;
        // Its key may have been revoked since.
        let StoredCluster { spec: current, record, .. } = self.stored(name).await?;
        let in_use: HashSet<_> =
            current.kinds_of_login().map(|login| login.credential).chain(record.credentials()).collect();
        if let Some(Login { credential, .. }) = spec.kinds_of_login().find(|login| !in_use.contains(&login.credential))
        {
            let message =
                format!("it logs in with {credential}, as the cluster no longer does: apply it as a file instead");
            return Err(Error::invalid("/spec/ssh/credential", message));
        }
        self.edit_cluster(caller, name, Edit::Alter(Alteration::SetSpec(Box::new(spec))), options).await
    }

    pub async fn fleet_upgrades(&self, caller: &Caller) -> Result<FleetUpgrades> {
        caller.needs_everywhere(AccessRole::Viewer)?;
        let items = self.reads.session().await?.channel_upgrades().await?;
        Ok(FleetUpgrades { halted: items.iter().any(|upgrade| upgrade.failed), items })
    }

    pub async fn resume_fleet_upgrades(&self, caller: &Caller) -> Result<FleetUpgrades> {
        caller.needs_everywhere(AccessRole::Operator)?;
        let mut transaction = self.writes.begin().await?;
        transaction.forgive_failed_upgrades().await?;
        caller.commit(transaction, Deed::new("resume_upgrades", None, "upgrades".into())).await?;
        tracing::info!(caller = caller.name, "channel upgrades were resumed");
        self.fleet_upgrades(caller).await
    }
}
