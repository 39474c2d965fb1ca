//! Judges the removals that a new spec asks for. A host that is only reached in a new way is not among them.

use super::{ChangeOptions, Conflict, Result, look::Look};
use crate::{
    model::{record::Machine, spec::Spec},
    planner::{Outlook, endpoint_in_use},
    store::StoredCluster,
};
use std::collections::HashSet;

/// Gives nothing if only a look at the hosts can tell, and there has been none.
pub fn check(cluster: &StoredCluster, spec: &Spec, options: &ChangeOptions, look: Option<&Look>) -> Result<Option<()>> {
    if spec.cloud().is_some() || !spec.distribution.has_hosts() {
        let mut removals = cluster.record.cloud.removals(&cluster.spec, spec);
        if !cluster.record.managed.pools.is_empty() {
            removals.extend(spec.pools_cut_from(&cluster.spec));
        }
        let is_allowed = removals.is_empty() || options.allow_removal;
        return if is_allowed { Ok(Some(())) } else { Err(Conflict::RemovalNotAllowed(removals).into()) };
    }
    let outlook = look.and_then(|look| look.outlook.as_ref());
    let Some(removals) = removals(cluster, spec, outlook) else { return Ok(None) };
    let leaves = |machine: &&Machine| machine.role.is_controller() && removals.contains(&machine.login.name());
    let controllers: Vec<_> =
        cluster.record.machines.iter().filter(leaves).filter(|_| cluster.record.established).collect();
    if let Some(machine) = controllers.iter().find(|machine| spec.has_endpoint_at(machine)) {
        return Err(Conflict::EndpointInUse(endpoint_in_use(machine)).into());
    }
    if !removals.is_empty() && !options.allow_removal {
        return Err(Conflict::RemovalNotAllowed(removals).into());
    }
    // Before a restore, lost controllers have to be dropped although there is no quorum. No job removes them without.
    if controllers.is_empty() || options.before_restore {
        return Ok(Some(()));
    }
    Ok(outlook.map(|outlook| outlook.quorum.clone().map_err(Conflict::QuorumAtRisk)).transpose()?)
}

fn removals(cluster: &StoredCluster, spec: &Spec, outlook: Option<&Outlook>) -> Option<Vec<String>> {
    let routes = |spec: &Spec| -> HashSet<_> { spec.logins().map(|login| login.route()).collect() };
    let (before, after) = (routes(&cluster.spec), routes(spec));
    let lost_its_route = |it: &&Machine| before.contains(&it.login.route()) && !after.contains(&it.login.route());
    let rerouted: Vec<_> = cluster.record.machines.iter().filter(lost_its_route).collect();
    let mut removals = spec.removals_from(&cluster.spec);
    if rerouted.is_empty() || after.is_subset(&before) {
        return Some(removals);
    }
    let staying = &outlook?.staying;
    let judged: HashSet<_> = rerouted.iter().map(|machine| machine.login.name()).collect();
    removals.retain(|name| !judged.contains(name));
    removals.extend(rerouted.iter().filter(|it| !staying.contains(&it.id)).map(|machine| machine.login.name()));
    Some(removals)
}
