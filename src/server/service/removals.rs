//! Judges what a new spec would destroy: machines, the volumes on them, and objects that hold data.
//! A host that is only reached in a new way is not among them.

use super::{ChangeOptions, Conflict, Result, dry_run::DryRun};
use crate::StoredCluster;
use kubewright_core::record::Machine;
use kubewright_planner::{RemovalImpact, endpoint_in_use};
use kubewright_providers::spec::{Chart, ObjectId, ReleaseId, Spec, may_hold_data};
use std::collections::HashSet;

/// Gives nothing if only a look at the cluster can tell, and there has been none.
pub fn check(
    cluster: &StoredCluster,
    spec: &Spec,
    options: &ChangeOptions,
    dry_run: Option<&DryRun>,
) -> Result<Option<()>> {
    let removal_impact = dry_run.and_then(|dry_run| dry_run.removal_impact.as_ref());
    let lists_hosts = spec.cloud().is_none() && spec.distribution.has_hosts();
    let machines =
        if lists_hosts { hosts(cluster, spec, removal_impact) } else { Some(servers_and_pools(cluster, spec)) };
    let Some(machines) = machines else { return Ok(None) };
    let leaves = |machine: &&Machine| machine.role.is_controller() && machines.contains(&machine.login.name());
    let controllers: Vec<_> =
        cluster.record.machines.iter().filter(leaves).filter(|_| lists_hosts && cluster.record.established).collect();
    if let Some(machine) = controllers.iter().find(|machine| spec.has_endpoint_at(machine)) {
        return Err(Conflict::EndpointInUse(endpoint_in_use(machine)).into());
    }
    if !options.allow_removal {
        let Some(data) = data(cluster, spec, &machines, removal_impact) else { return Ok(None) };
        if !machines.is_empty() || !data.is_empty() {
            return Err(Conflict::RemovalNotAllowed([machines, data].concat()).into());
        }
    }
    // Before a restore, lost controllers have to be dropped although there is no quorum. No job removes them without.
    if controllers.is_empty() || options.before_restore {
        return Ok(Some(()));
    }
    Ok(removal_impact
        .map(|removal_impact| removal_impact.quorum.clone().map_err(Conflict::QuorumAtRisk))
        .transpose()?)
}

fn servers_and_pools(cluster: &StoredCluster, spec: &Spec) -> Vec<String> {
    let mut removals = cluster.record.cloud.removals(&cluster.spec.machine_pools(), &spec.machine_pools());
    if !cluster.record.managed.pools.is_empty() {
        removals.extend(spec.pools_cut_from(&cluster.spec));
    }
    removals
}

fn hosts(cluster: &StoredCluster, spec: &Spec, removal_impact: Option<&RemovalImpact>) -> Option<Vec<String>> {
    let routes = |spec: &Spec| -> HashSet<_> { spec.logins().map(|login| login.route()).collect() };
    let (before, after, recorded) = (routes(&cluster.spec), routes(spec), &cluster.record.machines);
    let mut removals = spec.removals_from(&cluster.spec);
    // Nothing of ours is on a host that is not on record, unless it may be a recorded one under a new address.
    if recorded.iter().all(|machine| before.contains(&machine.login.route())) {
        let names: HashSet<_> = recorded.iter().map(|machine| machine.login.name()).collect();
        removals.retain(|name| names.contains(name));
    }
    let lost_its_route = |it: &&Machine| before.contains(&it.login.route()) && !after.contains(&it.login.route());
    let rerouted: Vec<_> = recorded.iter().filter(lost_its_route).collect();
    if rerouted.is_empty() || after.is_subset(&before) {
        return Some(removals);
    }
    let staying = &removal_impact?.staying;
    let judged: HashSet<_> = rerouted.iter().map(|machine| machine.login.name()).collect();
    removals.retain(|name| !judged.contains(name));
    removals.extend(rerouted.iter().filter(|it| !staying.contains(&it.id)).map(|machine| machine.login.name()));
    Some(removals)
}

/// The claims that would go with `machines`, and the objects and releases that would be deleted with what they hold.
fn data(
    cluster: &StoredCluster,
    spec: &Spec,
    machines: &[String],
    removal_impact: Option<&RemovalImpact>,
) -> Option<Vec<String>> {
    let StoredCluster { spec: previous, record, .. } = cluster;
    let key = |object| ObjectId::of(object).key();
    let kept: HashSet<_> = spec.manifests.iter().map(key).collect();
    // Only its download tells what a changed add-on still has.
    let of_addons =
        record.cloud.addons.values().flat_map(|addon| &addon.objects).filter(|_| spec.addons != previous.addons);
    let at_risk = previous.manifests.iter().chain(of_addons).filter(|object| may_hold_data(object)).map(key);
    let at_risk = at_risk.filter(|key| !kept.contains(key) && record.objects.contains_key(key));
    let is_dropped = |id: &ReleaseId| record.releases.contains(id) && spec.charts.iter().all(|it| it.release() != *id);
    let releases = previous.charts.iter().map(Chart::release).filter(is_dropped);
    let at_risk: Vec<_> = at_risk.chain(releases.map(|id| id.to_string())).collect();
    if at_risk.is_empty() && (machines.is_empty() || !record.established) {
        return Some(Vec::new());
    }
    let RemovalImpact { local_volumes, pruned, .. } = removal_impact?;
    let claims = machines.iter().filter_map(|name| local_volumes.get(name)).flatten().cloned();
    Some(claims.chain(at_risk.into_iter().filter(|key| pruned.contains(key))).collect())
}
