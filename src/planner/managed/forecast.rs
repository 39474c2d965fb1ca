//! The pools that a job will come to drain and delete, and the upgrades that will follow.

use super::{
    Draft, addons, nodes_of,
    pools::{is_beyond_repair, next_name, up_to_date_pool},
};
use crate::{Goal, forecast::Later, input::PlanningInput};
use kubewright_core::{
    action::Action,
    desired::DesiredService,
    managed::{ManagedAction, ManagedFacts, PoolRecord, State, may_reach},
};

pub fn forecast(input: &PlanningInput, goal: Goal, later: &mut Later) {
    let (spec, record) = (input.desired.spec, &input.desired.record.managed);
    let Some(service) = &spec.service else { return };
    let Ok(facts) = input.managed else { return };
    let mut add = |action| later.add(Action::Managed(action));
    // Until the cluster is ready, its add-ons cannot be seen.
    let unseen = || service.addons.iter().filter(|_| facts.addons.is_none());
    let missing = addons::wanted(service, facts).filter(|(_, found)| found.is_none()).map(|(name, _)| name);
    unseen().chain(missing).for_each(|name| add(ManagedAction::CreateAddon(name.clone())));
    let Some(cluster) = &facts.cluster else { return };
    changes_once_ready(input, service, facts, goal).for_each(&mut add);
    let kept = |pool| up_to_date_pool(pool, record, facts, |known, it| is_beyond_repair(spec, pool, known, it));
    let up_to_date: Vec<_> = spec.pools.iter().map(|pool| (pool, kept(pool))).collect();
    for (position, PoolRecord { name, .. }) in record.pools.iter().enumerate() {
        let Some(pool) = facts.pools.get(name) else { continue };
        let kept = up_to_date.iter().find(|(_, kept)| *kept == Some(position));
        let release = kept.and_then(|(pool, _)| service.release_at(pool, cluster.minor));
        if kept.is_none() {
            let may_have_nodes = pool.size.desired > 0 || nodes_of(input, name).is_none_or(|nodes| !nodes.is_empty());
            if pool.state != State::Deleting && may_have_nodes {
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
    for name in unseen().filter(|_| record.minor.is_some()) {
        add(upgrade_addon(name, cluster.minor));
    }
    let target = service.minor.filter(|minor| *minor != cluster.minor && may_reach(cluster.minor, *minor).is_ok());
    let Some(minor) = target else { return };
    add(ManagedAction::UpgradeCluster(minor));
    for (pool, kept) in up_to_date.into_iter().filter(|_| !service.capabilities.pools_follow_cluster) {
        let name = kept.map_or_else(|| next_name(spec, pool, record, facts), |it| record.pools[it].name.clone());
        add(ManagedAction::UpgradePool { name, minor, release: service.release_at(pool, minor).map(String::from) });
    }
    for name in &service.addons {
        add(upgrade_addon(name, minor));
    }
}

fn upgrade_addon(name: &str, minor: u32) -> ManagedAction {
    ManagedAction::UpgradeAddon { name: name.into(), version: format!("the default for v1.{minor}") }
}

/// The changes to sizes and templates, which wait while the cluster or their pool is busy.
fn changes_once_ready(
    input: &PlanningInput,
    service: &DesiredService,
    facts: &ManagedFacts,
    goal: Goal,
) -> impl Iterator<Item = ManagedAction> {
    let mut facts = facts.clone();
    let states =
        facts.cluster.iter_mut().map(|it| &mut it.state).chain(facts.pools.values_mut().map(|it| &mut it.state));
    let busy = states.filter(|it| matches!(it, State::Busy(_))).map(|it| *it = State::Ready).count();
    let mut draft = Draft::new(input, service, &facts, goal);
    if busy > 0 {
        draft.converge();
    }
    let actions = draft.tasks.into_iter().map(|(action, _)| action);
    actions.filter(|it| matches!(it, ManagedAction::UpdatePool(_) | ManagedAction::ApplyTemplate { .. }))
}
