//! Plans each server's way from its order to its admission, and from its retirement to its end.

use super::{InfrastructureState, Sighting, record, unavailable};
use crate::{Goal, refusal, waiting};
use kubewright_core::{
    action::{Action, Blocker, ClusterAction, PlanGraph},
    api::problem::some_of,
    cloud::{CloudAction, CloudChange, CloudRecord, Kind, Power, Server, ServerFacts, Stage},
    code::Code,
};
use std::collections::{BTreeMap, HashSet};

/// As many as a cloud reports on in one call.
const BATCH: usize = 25;

/// The first batch of a pool goes alone, so that a refusal is heard once.
pub fn create(due: &[&Server], after: Vec<usize>, graph: &mut PlanGraph) {
    let mut pools: BTreeMap<&str, Vec<Server>> = BTreeMap::new();
    due.iter().for_each(|server| pools.entry(&server.pool).or_default().push(Server::clone(server)));
    for servers in pools.values() {
        let mut after = after.clone();
        for (index, batch) in servers.chunks(BATCH).enumerate() {
            let task = graph.add(Action::Cloud(CloudAction::CreateServers(batch.to_vec())), after.clone());
            if index == 0 {
                after = vec![task];
            }
        }
    }
}

/// What the record should hold for a server that exists.
pub fn noted(state: &InfrastructureState, server: &Server, facts: &ServerFacts) -> Server {
    let server = server.with_facts(facts);
    let Some(Ok(arrival)) = state.facts.arrivals.get(&server.name).filter(|_| !server.admitted) else { return server };
    let admitted = !arrival.on_first_key && predecessor(state, &server).is_none();
    Server {
        host_key: Some(arrival.lasting_key.clone()),
        first_key: server.first_key.clone().filter(|_| !admitted),
        interface: Some(arrival.interface.clone()),
        admitted,
        ..server
    }
}

/// One that is gone, is still taken for a host, and had an address that the cloud has given out again.
fn predecessor<'a>(state: &InfrastructureState<'a>, server: &Server) -> Option<&'a Server> {
    let shares = |other: &Server| {
        other.private_address == server.private_address
            || (other.public_address.is_some() && other.public_address == server.public_address)
    };
    state.record.servers.iter().find(|it| it.name != server.name && it.serves() && !it.is_bastion() && shares(it))
}

/// `next` is the record as this plan leaves it. `groundwork` mends the network that a server is attached to.
pub fn tend(state: &InfrastructureState, next: &CloudRecord, goal: Goal, groundwork: &[usize], graph: &mut PlanGraph) {
    let sighted = next.servers.iter().filter(|it| it.stage != Stage::Retired).filter_map(|it| match state.sight(it) {
        Sighting::There(facts) => Some((it, noted(state, it, facts), facts)),
        Sighting::Unmade | Sighting::Gone => None,
    });
    let sighted: Vec<_> = sighted.collect();
    let servers: Vec<_> = sighted.iter().filter(|(old, new, _)| *old != new).map(|(_, new, _)| new.clone()).collect();
    let inventory = &state.facts.inventory;
    let api_address = inventory.api_address.filter(|_| state.cloud.has_api_balancer);
    let user = inventory.user.clone().or(next.user.clone());
    let has_news = !servers.is_empty() || api_address != next.api_address || user != next.user;
    let noted = has_news.then(|| record(CloudChange::Note { servers, api_address, user }, None, graph));

    let keys = state.infrastructure.server_keys(&state.facts.public_key);
    let (mut awaited, mut unreachable) = (Vec::new(), Vec::new());
    for (_, server, facts) in sighted.iter().filter(|(_, _, facts)| !facts.unmarked) {
        let is_made = facts.id.is_some() && facts.power != Power::Changing;
        let mends = [
            (facts.private_address.is_none() && state.cloud.network.is_some())
                .then(|| CloudAction::Attach(ServerFacts::clone(facts))),
            (keys.is_some() && facts.keys != keys).then(|| CloudAction::SetKeys(ServerFacts::clone(facts))),
            (facts.power == Power::Off).then(|| CloudAction::Start(ServerFacts::clone(facts))),
        ];
        let mends = mends.into_iter().flatten().filter(|_| is_made);
        let mended = mends.fold(None, |last: Option<usize>, action| {
            let needed = if matches!(action, CloudAction::Attach(_)) { groundwork } else { &[] };
            Some(graph.add(Action::Cloud(action), last.into_iter().chain(needed.iter().copied())))
        });
        let name = server.name.clone();
        match (state.facts.arrivals.get(&name), &facts.fault) {
            _ if server.admitted || mended.is_some() => {}
            (_, Some(fault)) => graph.blockers.push(refusal(Code::ServerFailed, None, format!("{name}: {fault}"))),
            (Some(Ok(arrival)), _) if arrival.on_first_key => {
                graph.add(Action::Cloud(CloudAction::ReplaceHostKey(Box::new(server.clone()))), noted);
            }
            (Some(Ok(_)), _) => {
                let other = predecessor(state, server).map_or("", |other| &other.name);
                let message = format!("{name} has the address of {other}, which a reconcile has to remove first");
                // An operation that waited would keep that reconcile from its turn.
                let terminal = goal.operation.is_some();
                graph.blockers.push(Blocker { terminal, ..waiting(Code::AddressInUse, None, message) });
            }
            (Some(Err(unknown)), _) if unknown.code.is_terminal() => graph.blockers.push(unavailable(unknown)),
            (Some(Err(_)), _) => awaited.push(name),
            (None, _) => unreachable.push(name),
        }
    }
    // A round ends with its last step, so a long boot would hold up whatever follows from the others.
    let is_idle = graph.tasks.iter().enumerate().all(|(position, it)| it.action.is_wait() || Some(position) == noted);
    if !awaited.is_empty() && is_idle && !goal.correcting {
        graph.add(Action::Cloud(CloudAction::AwaitServers(awaited)), noted);
    }
    if !unreachable.is_empty() {
        let message = format!("the cloud is still starting {}, or the way there", some_of(&unreachable, 10, ", "));
        graph.blockers.push(waiting(Code::ServersStarting, None, message));
    }
}

/// Deletes the retired servers that have left the cluster, and the strays that `may_go`. Forgets what is gone.
pub fn dispose(state: &InfrastructureState, may_go: impl Fn(&ServerFacts) -> bool, graph: &mut PlanGraph) {
    let machines: HashSet<_> = state.input.desired.record.machines.iter().map(|it| &it.node_name).collect();
    let retired = state.record.servers.iter().filter(|it| it.stage == Stage::Retired && !machines.contains(&it.name));
    let (mut doomed, mut gone): (Vec<_>, Vec<_>) =
        (state.strays().filter(|it| may_go(it)).cloned().collect(), Vec::new());
    for server in retired {
        match state.facts.inventory.servers.get(&server.name) {
            Some(facts) if !facts.unmarked => doomed.push(facts.clone()),
            // It would go with its group.
            Some(facts) if facts.uses.iter().any(|(kind, _)| *kind == Kind::InstanceGroup) => {
                let message =
                    format!("{} has lost the cluster's label: put it back, or abandon the instance", facts.name);
                graph.blockers.push(refusal(Code::ServerUnmarked, None, message));
            }
            _ => gone.push(server.name.clone()),
        }
    }
    for batch in doomed.chunks(BATCH) {
        graph.add(Action::Cloud(CloudAction::DeleteServers(batch.to_vec())), []);
    }
    // A silent machine that came back just before its end has registered its Node again, which only the API can tell.
    let cluster_stays = state.record.servers.iter().any(|it| it.stage != Stage::Retired);
    let is_blind = cluster_stays && state.input.desired.record.established && state.input.api.is_err();
    if !gone.is_empty() && !is_blind {
        let is_left = |name: &&String| cluster_stays && state.input.api.is_ok_and(|api| api.nodes.contains_key(*name));
        let left: Vec<_> = gone.iter().filter(is_left).cloned().collect();
        let deleted = (!left.is_empty()).then(|| graph.add(Action::Cluster(ClusterAction::DeleteNodes(left)), []));
        let unmarked = gone.iter().filter(|it| state.facts.inventory.servers.contains_key(*it)).cloned().collect();
        record(CloudChange::Forget { names: gone, unmarked }, deleted, graph);
    }
}

/// A stray is the late effect of our own call only if we gave it its name, and it is no part of the cluster.
pub fn is_disposable(state: &InfrastructureState, stray: &ServerFacts) -> bool {
    let input = state.input;
    let is_outside = match (input.api, &input.etcd) {
        (Ok(api), Some(etcd)) => {
            !api.nodes.contains_key(&stray.name)
                && etcd.seats.iter().all(|seat| seat.member.peer_address != stray.private_address)
        }
        _ => !input.desired.record.established,
    };
    is_outside && state.record.has_ordered(input.desired.name, &stray.name)
}
