//! Earlier specs, and the fleet's channel upgrades.

use super::{Alteration, Caller, ChangeOptions, Deed, Edit, Error, Name, Result, Service, Written};
use crate::{
    model::{
        access::AccessRole,
        spec::Login,
        upkeep::{FleetUpgrades, Revision, RevisionList},
    },
    store::StoredCluster,
};
use std::collections::HashSet;

impl Service {
    pub async fn revisions(&self, caller: &Caller, name: Name<'_>) -> Result<RevisionList> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let uid = self.stored(name).await?.uid;
        Ok(RevisionList { items: self.reads.session().await?.revisions(uid).await? })
    }

    pub async fn revision(&self, caller: &Caller, name: Name<'_>, generation: i64) -> Result<Revision> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let uid = self.stored(name).await?.uid;
        let revision = self.reads.session().await?.revision(uid, generation).await?;
        revision.ok_or_else(|| Error::not_found("revision", &generation.to_string()))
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
