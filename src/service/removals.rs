//! Which hosts a new spec would remove. A host that is only reached in a new way is not among them.

use super::{Result, Service};
use crate::{
    model::{
        record::{Machine, MachineId},
        spec::Spec,
    },
    store::StoredCluster,
};
use std::collections::HashSet;

/// The machines that were found in a new spec's hosts.
pub struct Sighting {
    /// Of the cluster that the spec was to replace.
    pub revision: i64,
    staying: HashSet<MachineId>,
}

/// Gives nothing if only a look at the new spec's hosts can tell, and `sighting` is not one.
pub fn removals(cluster: &StoredCluster, spec: &Spec, sighting: Option<&Sighting>) -> Option<Vec<String>> {
    let routes =
        |spec: &Spec| -> HashSet<_> { spec.hosts().map(|(pool, host)| spec.login(pool, host).route()).collect() };
    let (before, after) = (routes(&cluster.spec), routes(spec));
    let lost_its_route = |it: &&Machine| before.contains(&it.login.route()) && !after.contains(&it.login.route());
    let rerouted: Vec<_> = cluster.record.machines.iter().filter(lost_its_route).collect();
    let mut removals = spec.removals_from(&cluster.spec);
    if rerouted.is_empty() || after.is_subset(&before) {
        return Some(removals);
    }
    let staying = &sighting.filter(|sighting| sighting.revision == cluster.revision)?.staying;
    let judged: HashSet<_> = rerouted.iter().map(|machine| machine.login.name()).collect();
    removals.retain(|name| !judged.contains(name));
    removals.extend(rerouted.iter().filter(|it| !staying.contains(&it.id)).map(|machine| machine.login.name()));
    Some(removals)
}

impl Service {
    /// `proposed` is the stored cluster with the new spec.
    pub(super) async fn sight(&self, proposed: StoredCluster) -> Result<Sighting> {
        let revision = proposed.revision;
        let subject = self.subjects.load(&self.reads, proposed).await?;
        Ok(Sighting { revision, staying: self.fleet.staying(&subject).await })
    }
}
