//! Plans the deleting of all that carries a cluster's mark.

use super::{Stock, record, resources, servers, unavailable};
use crate::{
    model::{
        action::{Action, Program},
        cloud::{CloudAction, CloudChange, Found, Kind, Stage},
        spec::OnDelete,
    },
    planner::{Goal, survey::Survey},
};

/// Says whether the hosts may be reset: not while nothing is known of the cloud, which would leave them running.
pub fn may_begin(survey: &Survey, goal: Goal, program: &mut Program) -> bool {
    let blocker = match Stock::take(survey) {
        Some(Err(unknown)) if survey.desired.record.cloud.has_begun() => Some(unavailable(unknown)),
        Some(Ok(stock)) if !goal.abandon_unreachable => stock.doubt(),
        _ => None,
    };
    program.blockers.extend(blocker.clone());
    blocker.is_none()
}

/// For when no host is left on record. Each stage is planned from an observation that shows the one before as done.
pub fn plan(survey: &Survey, program: &mut Program) {
    let Some(Ok(stock)) = Stock::take(survey) else { return };
    let active = stock.record.servers.iter().filter(|server| server.stage != Stage::Retired);
    let active: Vec<_> = active.map(|server| server.name.clone()).collect();
    if !active.is_empty() {
        record(CloudChange::Retire(active), None, program);
        return;
    }
    servers::dispose(&stock, |_| true, program);
    if !program.is_empty() {
        return;
    }
    let inventory = &stock.facts.inventory;
    let (purged, retained) = match survey.desired.spec.addons.on_delete {
        OnDelete::Delete => (&inventory.leftovers[..], &[][..]),
        OnDelete::Retain => (&[][..], &inventory.leftovers[..]),
    };
    let purge = |last, leftover: &_| Some(program.add(Action::Cloud(CloudAction::Purge(Clone::clone(leftover))), last));
    let purged = purged.iter().fold(None, purge);
    let is_held = |it: &&Found| it.resource.kind == Kind::Network && retained.iter().any(|it| it.holds_network);
    let (held, spare): (Vec<_>, Vec<_>) = inventory.resources.iter().filter(|it| !it.borrowed).partition(is_held);
    resources::delete(spare.into_iter(), purged.into_iter().collect(), program);
    if program.is_empty() && stock.record.has_begun() {
        let held = held.iter().map(|found| format!("network {}", found.resource.name));
        let names = retained.iter().map(|leftover| format!("{} {}", leftover.kind, leftover.name));
        record(CloudChange::Leave(names.chain(held).collect()), None, program);
    }
}
