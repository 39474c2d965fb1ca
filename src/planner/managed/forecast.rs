//! The pools that a job will come to drain and delete, and the upgrades that will follow.

use super::{
    addons, nodes_of,
    pools::{is_beyond_repair, next_name, up_to_date_pool},
};
use crate::{forecast::Later, input::PlanningInput};
use kubewright_core::{
    action::Action,
    managed::{ManagedAction, PoolRecord, State, may_reach},
};

pub fn forecast(input: &PlanningInput, later: &mut Later) {
    let (spec, record) = (input.desired.spec, &input.desired.record.managed);
    let Some(service) = &spec.service else { return };
    let Some((facts, cluster)) = input.managed.ok().and_then(|facts| Some((facts, facts.cluster.as_ref()?))) else {
        return;
    };
    let kept = |pool| up_to_date_pool(pool, record, facts, |known, it| is_beyond_repair(spec, pool, known, it));
    let up_to_date: Vec<_> = spec.pools.iter().map(|pool| (pool, kept(pool))).collect();
    let mut add = |action| later.add(Action::Managed(action));
    for (position, PoolRecord { name, .. }) in record.pools.iter().enumerate() {
        let Some(pool) = facts.pools.get(name) else { continue };
        let kept = up_to_date.iter().find(|(_, kept)| *kept == Some(position));
        let release = kept.and_then(|(pool, _)| service.release_at(pool, cluster.minor));
        if kept.is_none() {
            if pool.state != State::Deleting && nodes_of(input, name).is_none_or(|nodes| !nodes.is_empty()) {
                add(ManagedAction::DrainPool(name.clone()));
            }
            add(ManagedAction::DeletePool { name: name.clone(), id: pool.id.clone() });
        } else if pool.is_behind(cluster.minor, release) {
            add(ManagedAction::UpgradePool {
                name: name.clone(),
                minor: cluster.minor,
                release: release.map(String::from),
            });
        }
    }
    for (name, version) in addons::wanted(service, facts).filter_map(|(name, found)| Some((name, found?.due()?))) {
        add(ManagedAction::UpgradeAddon { name: name.clone(), version: version.into() });
    }
    let target = service.minor.filter(|minor| *minor != cluster.minor && may_reach(cluster.minor, *minor).is_ok());
    let Some(minor) = target else { return };
    add(ManagedAction::UpgradeCluster(minor));
    for (pool, kept) in up_to_date.into_iter().filter(|_| !service.capabilities.pools_follow_cluster) {
        let name = kept.map_or_else(|| next_name(spec, pool, record, facts), |it| record.pools[it].name.clone());
        add(ManagedAction::UpgradePool { name, minor, release: service.release_at(pool, minor).map(String::from) });
    }
    for name in &service.addons {
        add(ManagedAction::UpgradeAddon { name: name.clone(), version: format!("the default for v1.{minor}") });
    }
}
