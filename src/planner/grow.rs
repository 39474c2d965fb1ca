//! Plans the founding of a cluster, and the joining of hosts to it.

use super::{
    Goal,
    diff::needs_joining,
    input::{PlanningInput, Standing, Wanted},
    objects,
    prepare::{Releases, claim, hooks, prepare},
    quorum::{membership_is_still, restarts_a_controller},
    refusal, rollout, teardown, waiting,
};
use kubewright_core::{
    action::{Action, ClusterAction, Entry, MachineAction, PlanGraph, RecordChange},
    code::Code,
    desired::Rendering,
    observation::{Adjustment, HostFacts, Membership},
    record::{AppliedRevision, Machine, MachineId},
    spec::HookPoint,
};
use std::{collections::BTreeMap, net::IpAddr, sync::Arc};

/// Plans a cluster that is not on record as established.
pub fn found(input: &PlanningInput, rendering: &dyn Rendering, goal: Goal, graph: &mut PlanGraph) {
    let record = input.desired.record;
    let Some(applied_revision) = input.in_force() else { return };
    let has_joined = |machine, facts: &HostFacts| !facts.busy && input.has_joined(machine, facts);
    if let Some(facts) = input.machines().find_map(|(it, facts)| facts.ok().filter(|facts| has_joined(it, facts))) {
        if record.ca_digest.is_none() {
            let message =
                "hosts have joined this cluster, but its keys are not in the database: restore a newer backup";
            graph.blockers.push(refusal(Code::KeysMissing, None, message.into()));
        } else {
            // The spec may have changed since.
            let settings = input.revision_of(facts).unwrap_or(applied_revision).settings;
            graph.add(Action::Record(RecordChange::Establish(settings)), []);
        }
        return;
    }
    // A controller that cannot be seen may have been initialised.
    let leaving = input.leaving.iter().map(|leaver| (&leaver.machine, leaver.facts));
    let in_the_way = input.wanted.iter().any(|host| matches!(host.standing, Standing::Displaced));
    let to_settle = leaving.filter(|(machine, facts)| {
        facts.is_ok()
            || machine.role.is_controller()
            || goal.abandon_unreachable
            || in_the_way
            || input.is_expendable(machine)
    });
    teardown::release(input, to_settle, goal, graph);
    if !graph.tasks.is_empty() || !graph.blockers.is_empty() {
        return;
    }
    let hosts: Vec<_> = input.wanted.iter().filter_map(|host| Some((host, host.seen()?))).collect();
    let controllers = || hosts.iter().map(|(_, (machine, _))| machine).filter(|machine| machine.role.is_controller());
    let chosen = controllers().find(|machine| Some(machine.id) == record.init_machine);
    let Some(init_machine) = chosen.or_else(|| controllers().next()) else { return };

    // First, so that a version that does not exist leaves nothing on record, and can simply be corrected.
    let mut releases = Releases::default();
    for (_, (machine, facts)) in hosts.iter().filter(|_| record.init_machine.is_none()) {
        releases.check(rendering.version(), machine, facts, None, graph);
    }
    let enrolled = enroll(input, Some(init_machine.id), graph);
    // The init machine has the mirror to itself. The others install while it initialises, each controller in its turn.
    let mut in_turn: Vec<_> = hosts.iter().collect();
    in_turn.sort_by_key(|(_, (machine, _))| (machine.id != init_machine.id, machine.role.is_controller()));
    let mut prepared = Vec::new();
    for (host, (machine, facts)) in in_turn {
        let last = prepare(input, rendering, host, enrolled, &mut releases, graph);
        if machine.role.is_controller() {
            releases.install_after = last;
        }
        prepared.push((host, facts, last));
    }
    let (host, facts, init_machine_prepared) = prepared.remove(0);
    let initialize =
        MachineAction::Initialize { entry: entry(input, host, facts, &applied_revision), from_backup: false };
    // The others check theirs as they start.
    let check =
        rollout::check(input, &applied_revision.version).filter(|_| !input.desired.spec.distribution.is_bundled);
    let steps = [hooks(input, init_machine, HookPoint::BeforeJoin), check, Some(initialize)];
    let initialized = graph.chain(init_machine, init_machine_prepared, steps);
    let established =
        graph.add(Action::Record(RecordChange::Establish(applied_revision.settings.clone())), initialized);
    for adjustment in rendering.adjustments().into_iter().filter(|which| *which != Adjustment::DnsSpread) {
        graph.add(Action::Cluster(ClusterAction::Adjust(adjustment)), [established]);
    }
    let mut joins = Joins::new(vec![init_machine.node_address], applied_revision, graph);
    joins.groundwork.extend(objects::apply_controller_manager(input, established, graph));
    joins.done.extend(input.has_node(init_machine).then(|| (established, init_machine.node_name.clone())));
    for (host, _, prepared) in prepared {
        joins.add(input, host, prepared, Some(established), graph);
    }
    joins.finish(graph);
}

/// Plans the joining of hosts to an established cluster. No path from here initialises one.
pub fn extend(
    input: &PlanningInput,
    rendering: &dyn Rendering,
    enrolled: Option<usize>,
    releases: &mut Releases,
    graph: &mut PlanGraph,
) {
    let Some(applied_revision) = input.in_force() else { return };
    let servers_wait = servers_change_first(input, &applied_revision);
    let serving = input.machines().filter(|(it, facts)| facts.is_ok_and(|f| f.is_serving() && input.has_joined(it, f)));
    let mut joins = Joins::new(serving.map(|(machine, _)| machine.node_address).collect(), applied_revision, graph);
    let controllers_lag = controllers_lag(input);
    let (admitted, is_restarting) = (admits_newcomers(input), restarts_a_controller(graph));
    for host in input.wanted.iter().filter(|host| admitted || !host.is_newcomer()) {
        let Some((machine, facts)) = host.seen().filter(|(machine, facts)| needs_joining(input, machine, facts)) else {
            continue;
        };
        let mut hold = |reason: String| {
            let message = format!("{} cannot join yet: {reason}", host.name());
            graph.blockers.push(waiting(Code::CannotJoin, Some(&host.login), message));
        };
        if input.api.is_err() || joins.controllers.is_empty() {
            hold("no controller is serving the API".into());
            continue;
        }
        if is_restarting && !machine.role.is_controller() {
            hold("a controller restarts first".into());
            continue;
        }
        if machine.role.is_controller() {
            match admit_controller(input, machine, facts, graph) {
                Admission::Join => {}
                Admission::Clearing => continue,
                Admission::Held(reason) => {
                    let message = format!("{} cannot join yet: {reason}", host.name());
                    graph.blockers.push(waiting(Code::EtcdNotReady, Some(&host.login), message));
                    continue;
                }
            }
        }
        if controllers_lag || (machine.role.is_controller() && servers_wait) {
            let message = format!("{} joins once the controllers have been upgraded", host.name());
            graph.blockers.push(waiting(Code::CannotJoin, Some(&host.login), message));
            continue;
        }
        let last = prepare(input, rendering, host, enrolled, releases, graph);
        let last = graph.chain(
            machine,
            last,
            [input.node(machine).map(|_| MachineAction::DeleteNode { local_volumes: Vec::new() })],
        );
        joins.add(input, host, last, None, graph);
    }
    joins.finish(graph);
}

/// A node may be no newer than any API server, and takes its settings from what the controllers have published.
pub fn controllers_lag(input: &PlanningInput) -> bool {
    let mut controllers =
        input.machines().filter(|(machine, _)| machine.role.is_controller() && input.is_member(machine) != Some(false));
    controllers.any(|(machine, facts)| facts.is_ok_and(|facts| input.is_outdated(machine, facts)))
}

/// Where controllers turn away one with other settings, it joins after their rollout. One that takes the place of
/// another joins first if it is sure to be let in, so that etcd is whole when its members restart.
fn servers_change_first(input: &PlanningInput, in_force: &AppliedRevision) -> bool {
    let record = input.desired.record;
    let Some(digest) = record.critical_digest(input.desired.spec) else { return false };
    let goes_first = !input.leaving.is_empty() && record.settled_critical_digest == Some(digest);
    input.asked.cluster != in_force.settings.cluster && !goes_first
}

pub fn entry(input: &PlanningInput, host: &Wanted, facts: &HostFacts, applied_revision: &AppliedRevision) -> Entry {
    let applied_revision = host
        .machine
        .as_ref()
        .map_or_else(|| applied_revision.clone(), |machine| input.for_machine(applied_revision, machine));
    Entry { container: facts.container, template: host.template.clone(), applied_revision }
}

enum Admission {
    Join,
    /// Its old membership is being cleared; the join is planned from the next observation.
    Clearing,
    Held(String),
}

fn admit_controller(
    input: &PlanningInput,
    machine: &Arc<Machine>,
    facts: &HostFacts,
    graph: &mut PlanGraph,
) -> Admission {
    let Some(etcd) = &input.etcd else { return Admission::Held("etcd's members are not known".into()) };
    if let Err(reason) = membership_is_still(input, graph) {
        return Admission::Held(reason);
    }
    if facts.membership == Membership::Blank && etcd.member_of(machine).is_none() {
        let unseen = input
            .wanted
            .iter()
            .find(|host| host.facts.is_err() && host.recorded.is_some_and(|known| known.role.is_controller()));
        return match (etcd.may_add(), unseen) {
            (Err(reason), _) => Admission::Held(reason),
            (Ok(()), Some(host)) => Admission::Held(format!("the controller {} may be half-way in", host.name())),
            (Ok(()), None) => Admission::Join,
        };
    }
    if graph.tasks.iter().any(|task| task.action.changes_membership()) {
        return Admission::Held("etcd takes one change at a time".into());
    }
    // Asked even when the list shows no member: that list may predate the end of an interrupted join.
    match etcd.may_remove(machine) {
        Ok(via) => {
            let left = graph.add(Action::Machine(machine.clone(), MachineAction::LeaveEtcd { via }), []);
            if facts.membership != Membership::Blank {
                let claimed = claim(input, machine, facts, Some(left), graph);
                graph.add(Action::Machine(machine.clone(), MachineAction::Wipe), claimed);
            }
            Admission::Clearing
        }
        Err(reason) => Admission::Held(reason),
    }
}

/// One unfit newcomer holds back all of them, and so does not knowing which names are taken.
fn admits_newcomers(input: &PlanningInput) -> bool {
    let unfit = |host: &Wanted| match host.standing {
        Standing::Refused(_) => true,
        Standing::Unknown(unknown) => unknown.code.is_terminal(),
        _ => false,
    };
    let known = !input.desired.record.established || (input.api.is_ok() && input.etcd.is_some());
    known && !input.wanted.iter().any(|host| host.is_newcomer() && unfit(host))
}

/// Puts hosts on record before anything is written to them, so that none is ever lost track of.
pub fn enroll(input: &PlanningInput, init_machine: Option<MachineId>, graph: &mut PlanGraph) -> Option<usize> {
    let admitted = admits_newcomers(input);
    let is_refused = |host: &Wanted| matches!(host.standing, Standing::Refused(_)) && host.recorded.is_some();
    let seen = input.wanted.iter().filter(|host| host.seen().is_some() || is_refused(host));
    let (hosts, held): (Vec<_>, Vec<_>) = seen.partition(|host| admitted || !host.is_newcomer());
    for host in held {
        let message = format!("{} is held until the cluster can be seen and every new host is fit", host.name());
        graph.blockers.push(waiting(Code::Held, Some(&host.login), message));
    }
    enroll_hosts(input, &hosts, init_machine, graph)
}

pub fn enroll_hosts(
    input: &PlanningInput,
    hosts: &[&Wanted],
    init_machine: Option<MachineId>,
    graph: &mut PlanGraph,
) -> Option<usize> {
    let record = input.desired.record;
    let (mut machines, mut bastion_keys) = (Vec::new(), BTreeMap::new());
    for host in hosts {
        let Some((machine, facts)) = host.machine.as_ref().zip(host.facts.ok()) else { continue };
        if host.recorded != Some(machine) {
            machines.push(machine.clone());
        }
        if let Some((bastion, key)) = host.login.bastion.as_ref().zip(facts.bastion_key.as_ref())
            && record.bastion_keys.get(&bastion.name()) != Some(key)
        {
            bastion_keys.insert(bastion.name(), key.clone());
        }
    }
    let init_machine = init_machine.filter(|init_machine| Some(*init_machine) != record.init_machine);
    (!machines.is_empty() || !bastion_keys.is_empty() || init_machine.is_some()).then(|| {
        graph.add(Action::Record(RecordChange::Enroll { machines, bastion_keys, init_machine }), 0..graph.tasks.len())
    })
}

/// Workers join at once; controllers one after another, since each changes etcd's membership.
struct Joins {
    controllers: Vec<IpAddr>,
    applied_revision: AppliedRevision,
    /// What every join follows, such as the opening of the controllers' firewalls.
    groundwork: Vec<usize>,
    last_controller: Option<usize>,
    done: Vec<(usize, String)>,
}

impl Joins {
    fn new(controllers: Vec<IpAddr>, applied_revision: AppliedRevision, graph: &PlanGraph) -> Self {
        let opens = |position: &usize| {
            matches!(&graph.tasks[*position].action,
            Action::Machine(it, MachineAction::ConfigureFirewall { .. }) if it.role.is_controller())
        };
        let groundwork = (0..graph.tasks.len()).filter(opens).collect();
        Self { controllers, applied_revision, groundwork, last_controller: None, done: Vec::new() }
    }

    fn add(
        &mut self,
        input: &PlanningInput,
        host: &Wanted,
        prepared: Option<usize>,
        established: Option<usize>,
        graph: &mut PlanGraph,
    ) {
        let Some((machine, facts)) = host.seen() else { return };
        let controller = machine.role.is_controller();
        let prepared = graph.chain(machine, prepared, [hooks(input, machine, HookPoint::BeforeJoin)]);
        let join = MachineAction::Join {
            entry: entry(input, host, facts, &self.applied_revision),
            controllers: self.controllers.clone(),
        };
        let after = [prepared, established, self.last_controller.filter(|_| controller)];
        let after = after.into_iter().flatten().chain(self.groundwork.iter().copied());
        let joined = graph.add(Action::Machine(machine.clone(), join), after);
        if controller {
            self.last_controller = Some(joined);
        }
        self.done.extend(input.has_node(machine).then(|| (joined, machine.node_name.clone())));
    }

    fn finish(self, graph: &mut PlanGraph) {
        let (after, nodes): (Vec<_>, Vec<_>) = self.done.into_iter().unzip();
        let planned = |action: &Action| matches!(action, Action::Cluster(ClusterAction::AwaitRegistered(_)));
        if !nodes.is_empty() && !graph.tasks.iter().any(|task| planned(&task.action)) {
            graph.add(Action::Cluster(ClusterAction::AwaitRegistered(nodes)), after);
        }
    }
}
