//! Looks at the live hosts, for a change that cannot be judged from what is stored.

use super::{ChangeOptions, Conflict, Name, Result, Service};
use crate::{
    StoredCluster,
    engine::{Adopted, Clients, ClusterScope},
};
use kubewright_core::{api::problem::FieldError, desired::DesiredState};
use kubewright_planner::RemovalImpact;
use kubewright_providers::spec::Spec;
use uuid::Uuid;

/// A cluster with the spec that it is to get.
pub struct Proposal {
    pub cluster: StoredCluster,
    pub is_new: bool,
}

pub struct DryRun {
    /// The UID and revision of the cluster that the spec was to replace.
    basis: Option<(Uuid, i64)>,
    pub removal_impact: Option<RemovalImpact>,
    pub adopted: Option<Result<Adopted, Vec<FieldError>>>,
    plan_digest: Option<String>,
}

impl Proposal {
    pub fn new(name: Name<'_>, current: Option<StoredCluster>, spec: Spec) -> Self {
        match current {
            Some(current) => Self { cluster: StoredCluster { spec, ..current }, is_new: false },
            None => Self { cluster: StoredCluster::new(name.project, name.name, spec), is_new: true },
        }
    }
}

impl DryRun {
    /// For a preview, which judges by an observation that it has already.
    pub fn seen(removal_impact: RemovalImpact) -> Self {
        Self { basis: None, removal_impact: Some(removal_impact), adopted: None, plan_digest: None }
    }

    pub fn is_of(&self, current: Option<&StoredCluster>) -> bool {
        self.basis == current.map(|cluster| (cluster.uid, cluster.revision))
    }

    pub fn check_plan(&self, options: &ChangeOptions) -> Result<()> {
        let was_refused = matches!(self.adopted, Some(Err(_)));
        if was_refused || self.plan_digest == options.expect_plan { Ok(()) } else { Err(Conflict::PlanChanged.into()) }
    }
}

impl Service {
    pub(super) async fn dry_run(
        &self,
        Proposal { cluster, is_new }: Proposal,
        options: &ChangeOptions,
    ) -> Result<DryRun> {
        let basis = (!is_new).then_some((cluster.uid, cluster.revision));
        let mut scope = self.scopes.load(&self.reads, cluster).await?;
        let mut dry_run = DryRun { basis, removal_impact: None, adopted: None, plan_digest: None };
        if is_new && options.adopt {
            dry_run.adopted = Some(self.as_if_adopted(&mut scope).await);
        }
        if !scope.record.cloud.addons.is_empty() {
            // What cannot be downloaded is not known to keep any of its objects.
            let addons = self.clients.take_in(&scope).await.map(|record| record.cloud.addons).unwrap_or_default();
            scope.amend(|record| record.cloud.addons = addons);
        }
        let observation = if is_new { None } else { Some(self.clients.observe(&scope).await) };
        dry_run.removal_impact = observation.as_ref().map(|observation| Clients::removal_impact(&scope, observation));
        if options.expect_plan.is_some() {
            dry_run.plan_digest = Some(self.clients.digested_plan(&scope, observation, options.adopt).await.digest);
        }
        Ok(dry_run)
    }

    pub(super) async fn as_if_adopted(&self, scope: &mut ClusterScope) -> Result<Adopted, Vec<FieldError>> {
        let adopted = self.clients.adopt(scope).await?;
        scope.cluster = scope.cluster.with_uid(adopted.uid);
        scope.cluster.edit_spec(|spec| spec.defaults = adopted.defaults.or(spec.defaults));
        scope.amend(|record| record.clone_from(&adopted.record));
        scope.set_keys(adopted.pki.clone().into());
        Ok(adopted)
    }
}
