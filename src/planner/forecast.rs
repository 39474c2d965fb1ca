//! The disruptive and destructive steps that a job will come to only after it has planned again.
//!
//! Replaying the planner would cost the square of the nodes, so this derives them from one observation. The simulation
//! holds it to what jobs really do. Where that depends on facts still to come, the step is listed.

use super::{
    Goal, addons, charts, cloud,
    diff::{HostDiff, changes_encapsulation, kernel_differences, needs_joining},
    encryption, frozen,
    grow::controllers_lag,
    input::{Leaving, PlanningInput, Wanted},
    managed, objects,
    objects::{Object, objects},
    preflight,
    prepare::hooks,
    restart, rollout,
};
use kubewright_core::{
    action::{Action, ClusterAction, Impact, MachineAction, PlanGraph, RecordChange},
    cloud::{CloudAction, ServerFacts},
    desired::{DesiredPool, Rendering},
    observation::{HostFacts, Membership, ObjectFacts, Readiness},
    record::{AppliedRevision, Machine, MachineId},
    spec::{HookPoint, KERNEL, Login, canonical_address},
};
use std::{
    collections::{BTreeSet, HashSet},
    net::Ipv4Addr,
    sync::Arc,
};
use uuid::Uuid;

/// Appends to a plan.
pub struct Later<'a> {
    graph: &'a mut PlanGraph,
    /// The IDs of its steps that have yet to be met here.
    planned: HashSet<String>,
    /// The servers whose deletion is listed.
    deleted: HashSet<String>,
    /// What the next step follows.
    last: Vec<usize>,
}

impl Later<'_> {
    pub fn add(&mut self, action: Action) {
        if action.impact() != Impact::None && !self.planned.remove(&action.id()) {
            self.last = vec![self.graph.add(action, std::mem::take(&mut self.last))];
        }
    }

    pub fn delete_server(&mut self, server: &ServerFacts) {
        if self.deleted.insert(server.name.clone()) {
            self.add(Action::Cloud(CloudAction::DeleteServers(vec![server.clone()])));
        }
    }

    fn on(&mut self, machine: &Arc<Machine>, actions: impl IntoIterator<Item = Option<MachineAction>>) {
        actions.into_iter().flatten().for_each(|action| self.add(Action::Machine(machine.clone(), action)));
    }
}

/// A machine that is a node, or is about to be one.
struct Node<'a> {
    machine: Arc<Machine>,
    /// Absent unless it has joined, and stays joined.
    facts: Option<&'a HostFacts>,
    /// Its host cannot be seen, so it may be at any stage of a rollout.
    is_unseen: bool,
}

pub fn append(input: &PlanningInput, goal: Goal, graph: &mut PlanGraph) {
    let followed: HashSet<_> = graph.tasks.iter().flat_map(|task| task.after.iter().copied()).collect();
    let last = (0..graph.tasks.len()).filter(|position| !followed.contains(position)).collect();
    let planned = graph.tasks.iter().map(|task| task.action.id()).collect();
    let deleted = graph.tasks.iter().flat_map(|task| match &task.action {
        Action::Cloud(CloudAction::DeleteServers(servers)) => &servers[..],
        _ => &[],
    });
    let deleted = deleted.map(|server| server.name.clone()).collect();
    let later = &mut Later { graph, planned, deleted, last };
    match input.desired.rendering {
        _ if !input.desired.spec.distribution.has_hosts => {
            managed::forecast(input, goal, later);
            manifests(input, later);
        }
        Some(rendering) if frozen(input).is_none() && preflight::node_refusals(input).is_empty() => {
            on_hosts(input, rendering, goal, later)
        }
        _ => return,
    }
    super::hub::forecast(input).into_iter().for_each(|step| later.add(step));
}

fn on_hosts(input: &PlanningInput, rendering: &dyn Rendering, goal: Goal, later: &mut Later) {
    let turnover = cloud::forecast::Turnover::of(input);
    let goes = |it: &&Wanted| it.host.node_name.as_ref().is_some_and(|name| turnover.retires(name));
    let (going, staying): (Vec<_>, Vec<_>) = input.wanted.iter().partition(goes);
    let retired: Vec<_> =
        going.iter().map(|it| Leaving { machine: node(input, it).machine, facts: it.facts }).collect();
    // A server may be joined once more before it is retired.
    let joining: HashSet<_> = retired.iter().filter(|it| it.facts.is_ok()).map(|it| it.machine.id).collect();
    let leavers: Vec<_> = input.leaving.iter().chain(&retired).collect();
    let ordered = turnover.ordered.iter().filter_map(|(name, pool)| Some(placeholder(input.index.pool(pool)?, name)));
    let newcomers = ordered.map(|machine| Node { machine, facts: None, is_unseen: false });
    let nodes: Vec<_> = staying.iter().map(|host| node(input, host)).chain(newcomers).collect();
    let machines = nodes.iter().map(|node| &node.machine).chain(leavers.iter().map(|it| &it.machine));
    let controllers: Vec<_> = machines.filter(|it| it.role.is_controller()).collect();
    let via = |machine: &Machine| controllers.iter().copied().find(|other| other.id != machine.id).cloned();
    let has_cluster = has_cluster(input);

    for (machine, facts) in input.wanted.iter().filter_map(|host| host.seen()) {
        repairs(input, rendering, machine, facts, has_cluster, via(machine), later);
    }
    // A plan that first takes a host back has none of these yet.
    let publisher = input.serving_controller().map(|(machine, _)| machine).or(controllers.first().copied());
    addons::steps(input, publisher).into_iter().for_each(|step| later.add(step));
    manifests(input, later);
    // A rollout may reach a controller that is waiting for its successor.
    let waits = |it: &&&Leaving| {
        let leaves_now = later.planned.contains(&format!("leaveEtcd/{}", it.machine.node_name));
        let stays_on = input.is_member(&it.machine) != Some(false) && !leaves_now;
        it.machine.role.is_controller() && (stays_on || joining.contains(&it.machine.id))
    };
    let waiting = leavers.iter().filter(waits).filter_map(|it| Some((it.machine.clone(), it.facts.ok()?)));
    let waiting: Vec<_> =
        waiting.map(|(machine, facts)| Node { machine, facts: Some(facts), is_unseen: false }).collect();
    let Some(rollouts) = Rollouts::of(input, goal, &turnover, later.graph) else { return };
    let is_first = controllers_lag(input) || !waiting.is_empty();
    if is_first {
        rollouts.settings(waiting.iter().chain(&nodes), later);
    }
    // A worker is kept in order for as long as it waits for its successor.
    let mut restarted = HashSet::new();
    for (machine, facts) in going.iter().filter_map(|it| it.seen()).filter(|(_, it)| it.control_plane.is_none()) {
        let diff = HostDiff::new(input, rendering, machine, facts);
        let programs = diff.restarts();
        if !programs.is_empty() && !needs_joining(input, machine, facts) {
            restarted.insert(machine.id);
            later.on(machine, [Some(MachineAction::Restart { files: diff.read_at_start, programs })]);
        }
    }
    for leaver in &leavers {
        departure(input, leaver, has_cluster, joining.contains(&leaver.machine.id), via(&leaver.machine), later);
        turnover.delete(&leaver.machine.node_name, later);
    }
    turnover.finish(later);
    if !is_first {
        rollouts.settings(nodes.iter(), later);
    }
    for due in restart::due(input, rendering)
        .into_iter()
        .filter(|it| is_first || !turnover.retires(&it.machine.node_name) || it.facts.control_plane.is_some())
        .filter(|it| !restarted.contains(&it.machine.id) || !matches!(it.action, MachineAction::Restart { .. }))
    {
        later.on(due.machine, [Some(due.action)]);
    }
    rollouts.restarts(rendering, &nodes, later);
    rollouts.version(&nodes, later);
}

fn manifests(input: &PlanningInput, later: &mut Later) {
    for Object { id, wanted, facts } in objects(input) {
        match (wanted, facts) {
            (Some(_), Some(ObjectFacts::Present(differences))) if differences.is_empty() => {}
            (Some(object), _) => later.add(Action::Cluster(objects::apply(input, object))),
            (None, Some(ObjectFacts::Missing)) => {}
            (None, _) => later.add(Action::Cluster(ClusterAction::PruneObject(id))),
        }
    }
    charts::steps(input).for_each(|step| later.add(step));
}

fn node<'a>(input: &PlanningInput, host: &Wanted<'a>) -> Node<'a> {
    let machine = host.machine.clone().unwrap_or_else(|| {
        let seen = host.facts.ok().map(|facts| facts.hostname.to_ascii_lowercase());
        let name = host.host.node_name.clone().or(seen).unwrap_or_else(|| host.login.name());
        Arc::new(Machine { login: host.login.clone(), ..Machine::clone(&placeholder(host.pool, &name)) })
    });
    let facts = host.facts.ok().filter(|facts| host.machine.is_some() && !needs_joining(input, &machine, facts));
    Node { is_unseen: host.recorded.is_some() && host.facts.is_err(), machine, facts }
}

/// For a machine that has no identity yet.
fn placeholder(pool: &DesiredPool, name: &str) -> Arc<Machine> {
    let (address, role) = (Ipv4Addr::UNSPECIFIED.into(), pool.role);
    Arc::new(Machine {
        id: MachineId::derive(Uuid::nil(), "", name, address, role),
        login: Login { address: canonical_address(name), ..pool.login.clone() },
        host_key: String::new(),
        pool: pool.name.clone(),
        role,
        node_name: name.into(),
        node_address: address,
        adopted: false,
    })
}

/// The record may have yet to learn of it.
fn has_cluster(input: &PlanningInput) -> bool {
    input.desired.record.established
        || input.machines().any(|(it, facts)| facts.is_ok_and(|facts| input.has_joined(it, facts)))
}

fn repairs(
    input: &PlanningInput,
    rendering: &dyn Rendering,
    machine: &Arc<Machine>,
    facts: &HostFacts,
    has_cluster: bool,
    via: Option<Arc<Machine>>,
    later: &mut Later,
) {
    if !needs_joining(input, machine, facts) {
        let diff = HostDiff::new(input, rendering, machine, facts);
        let is_altered = !diff.upgraded_by_hand && diff.altered.iter().any(|file| file.disruptive);
        let network = MachineAction::ConfigureNetwork { files: Vec::new(), interrupts: true };
        let network = changes_encapsulation(input, facts).then_some(network);
        let register = MachineAction::Register { restarts: super::quorum::registers_by_restart(input, machine) };
        return later.on(
            machine,
            [network, is_altered.then_some(MachineAction::RestoreFiles { disruptive: true }), Some(register)],
        );
    }
    let has_remnants = facts.membership != Membership::Blank;
    let has_seat = machine.role.is_controller() && (has_remnants || input.is_member(machine) == Some(true));
    let has_cluster = (has_remnants || has_seat) && has_cluster;
    let may_have_node = input.node(machine).is_some() || (has_remnants && has_cluster && input.has_node(machine));
    let steps = [
        via.filter(|_| has_seat && has_cluster).map(|via| MachineAction::LeaveEtcd { via }),
        has_remnants.then_some(MachineAction::Wipe),
        may_have_node.then(|| MachineAction::DeleteNode { local_volumes: Vec::new() }),
    ];
    later.on(machine, steps);
}

fn departure(
    input: &PlanningInput,
    leaver: &Leaving,
    has_cluster: bool,
    may_join: bool,
    via: Option<Arc<Machine>>,
    later: &mut Later,
) {
    let machine = &leaver.machine;
    let held = leaver.facts.ok().filter(|facts| may_join || input.is_ours(machine, facts));
    let is_joined = held.is_some_and(|facts| may_join || facts.membership == Membership::Joined);
    let has_cluster = has_cluster || is_joined;
    let may_register = held.is_some_and(|facts| facts.membership != Membership::Blank) && has_cluster;
    let node = input.node(machine);
    // A restore can bring back the Node of a machine that has since become a controller without one.
    let has_node = node.is_some() || (input.has_node(machine) && (is_joined || may_register));
    let has_pods =
        has_node && (is_joined || (leaver.facts.is_err() && node.is_some_and(|it| it.readiness != Readiness::Silent)));
    let has_seat =
        machine.role.is_controller() && has_cluster && (held.is_some() || input.is_member(machine) != Some(false));
    let steps = [
        has_pods.then_some(MachineAction::Drain { keep: false }),
        via.filter(|_| has_seat).map(|via| MachineAction::LeaveEtcd { via }),
        has_node.then(|| MachineAction::DeleteNode { local_volumes: input.local_volumes(&machine.node_name) }),
        hooks(input, machine, HookPoint::BeforeReset).filter(|_| is_joined),
        held.map(|_| MachineAction::Release),
    ];
    later.on(machine, steps);
}

struct Rollouts<'a> {
    input: &'a PlanningInput<'a>,
    in_force: AppliedRevision,
    /// What the first rollout brings nodes to.
    settled: AppliedRevision,
    /// The version of a second one.
    upgrade: Option<RecordChange>,
}

impl<'a> Rollouts<'a> {
    fn of(
        input: &'a PlanningInput<'a>,
        goal: Goal,
        turnover: &cloud::forecast::Turnover,
        graph: &PlanGraph,
    ) -> Option<Self> {
        let (mut in_force, record) = (input.in_force()?, input.desired.record);
        // An init machine may turn out to have been initialised with earlier settings.
        for task in &graph.tasks {
            if let Action::Record(RecordChange::Establish(settings)) = &task.action {
                in_force.settings = settings.clone();
            }
        }
        let mut settled = AppliedRevision::new(in_force.version.clone(), input.asked.clone());
        if turnover.moves_api_address {
            settled.settings.cluster.push('+');
        }
        let once_founded = record
            .offer_for(input.desired.spec.followed_channel())
            .filter(|_| goal.follow_channel && !record.established);
        let mut target =
            rollout::target(input, goal).or(once_founded.cloned()).filter(|target| target.version != in_force.version);
        if let Some(at_once) = target.take_if(|it| rollout::takes_over(input, &it.version, &in_force)) {
            settled.version = at_once.version;
        }
        let target = target.filter(|it| in_force.version.may_become(&it.version).is_ok());
        Some(Self { input, in_force, settled, upgrade: target.map(|to| RecordChange::BeginUpgrade { from: None, to }) })
    }

    /// What it has, and what it is brought to, if the first rollout reaches it.
    fn change(&self, node: &Node) -> Option<(AppliedRevision, AppliedRevision)> {
        let (input, machine) = (self.input, &node.machine);
        let own = node.facts.and_then(|facts| input.full_revision_of(machine, facts));
        let pool = node.facts.and_then(|facts| input.goal_of(machine, facts));
        let pool = pool.unwrap_or_else(|| input.for_machine(&self.in_force, machine));
        let own = own.unwrap_or_else(|| pool.clone());
        let goal = AppliedRevision { pool: pool.pool, ..input.for_machine(&self.settled, machine) };
        let may_lag = node.is_unseen && input.desired.record.previous_version.is_some();
        (may_lag || !own.suits(&goal, machine.role) || node.facts.is_some_and(|it| it.upgrading)).then_some((own, goal))
    }

    fn settings<'n>(&self, nodes: impl Iterator<Item = &'n Node<'n>>, later: &mut Later) {
        if self.settled.settings != self.in_force.settings {
            later.add(Action::Record(RecordChange::BeginRollout(self.settled.settings.clone())));
        }
        self.roll(nodes.filter_map(|node| Some((node, self.change(node)?))).collect(), later);
    }

    /// Those that `restart::due` shows only after the first rollout or once a busy host is idle, and those of a key's later stages.
    fn restarts(&self, rendering: &dyn Rendering, nodes: &[Node], later: &mut Later) {
        let input = self.input;
        for node in nodes.iter().filter(|node| self.change(node).is_none()) {
            let is_later = |facts: &&HostFacts| facts.busy || !input.is_current(&node.machine, facts);
            let Some(facts) = node.facts.filter(is_later) else { continue };
            let diff = HostDiff::new(input, rendering, &node.machine, facts);
            let programs = Some(diff.restarts()).filter(|programs| !programs.is_empty());
            let restart = programs.map(|programs| MachineAction::Restart { files: diff.read_at_start, programs });
            let kubelet = input.checks().and_then(|checks| checks.kubelets.get(&node.machine.node_name)?.as_ref().ok());
            let differs = kubelet.is_some_and(|it| !it.is_empty()) && !node.machine.adopted;
            let (from, to) = (self.settled.clone(), self.settled.clone());
            later.on(
                &node.machine,
                [restart, differs.then(|| MachineAction::Upgrade { from, to, lead: false, files: Vec::new() })],
            );
        }
        // Files are removed only once the rollout has passed.
        for (node, facts) in
            nodes.iter().filter_map(|node| Some((node, node.facts.filter(|_| self.change(node).is_some())?)))
        {
            let dropped = HostDiff::new(input, rendering, &node.machine, facts).dropped_files;
            let readers = dropped.iter().filter_map(|path| input.desired.spec.reader_of_dropped(path));
            let of_kernel = (!kernel_differences(input, &node.machine, facts).is_empty()).then_some(KERNEL);
            let programs: BTreeSet<_> = readers.chain(of_kernel).map(String::from).collect();
            later.on(
                &node.machine,
                [(!programs.is_empty()).then(|| MachineAction::Restart { files: Vec::new(), programs })],
            );
        }
        if let Some((controller, _)) = input.serving_controller() {
            later.on(controller, [Some(MachineAction::Publish(addons::due_after_rollout(input)))]);
        }
        for restart in encryption::later_restarts(input) {
            for node in nodes.iter().filter(|node| node.machine.role.is_controller()) {
                later.on(&node.machine, [Some(restart.clone())]);
            }
        }
    }

    fn version(&self, nodes: &[Node], later: &mut Later) {
        let Some(begin @ RecordChange::BeginUpgrade { to, .. }) = &self.upgrade else { return };
        later.add(Action::Record(begin.clone()));
        let applied_revisions =
            (self.settled.clone(), AppliedRevision { version: to.version.clone(), ..self.settled.clone() });
        let own = |node: &Node| {
            [&applied_revisions.0, &applied_revisions.1].map(|it| self.input.for_machine(it, &node.machine)).into()
        };
        self.roll(nodes.iter().map(|node| (node, own(node))).collect(), later);
    }

    fn roll(&self, mut nodes: Vec<(&Node, (AppliedRevision, AppliedRevision))>, later: &mut Later) {
        let input = self.input;
        nodes.sort_by_key(|(it, _)| (!it.machine.role.is_controller(), !it.facts.is_some_and(|facts| facts.upgrading)));
        let (controllers, workers) = nodes.split_at(nodes.partition_point(|(it, _)| it.machine.role.is_controller()));
        for batch in controllers.chunks(1).chain(workers.chunks(input.desired.spec.upgrade.batch())) {
            let (before, mut ends) = (later.last.clone(), Vec::new());
            for (Node { machine, facts, .. }, (from, to)) in batch {
                later.last.clone_from(&before);
                let planned = later.graph.tasks.len();
                let is_resumed = facts.is_some_and(|facts| facts.upgrading && to.version == self.in_force.version);
                let loses_node = !input.has_node(machine) && input.node(machine).is_some();
                let has_pods = input.has_node(machine) || loses_node;
                let before_upgrade = rollout::before_turn(input, machine, has_pods, is_resumed, from, to);
                let delete = loses_node
                    .then(|| MachineAction::DeleteNode { local_volumes: input.local_volumes(&machine.node_name) });
                let upgrade =
                    MachineAction::Upgrade { from: from.clone(), to: to.clone(), lead: false, files: Vec::new() };
                later.on(machine, before_upgrade.into_iter().chain([Some(upgrade), delete]));
                ends.extend(later.last.iter().filter(|end| **end >= planned));
            }
            later.last = if ends.is_empty() { before } else { ends };
        }
    }
}
