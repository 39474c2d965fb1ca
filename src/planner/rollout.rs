//! Plans upgrades and changes of config.
//!
//! A rollout begins with a change to the record, after which every node with an older revision is outdated. So one that
//! was interrupted goes on from the facts alone.

use super::{
    Goal,
    diff::{api_version, files_with_upgrade, is_ahead, needs_joining},
    input::{PlanningInput, Standing},
    prepare::{Releases, claim, hooks},
    quorum,
    quorum::membership_is_still,
    refusal, requirements, waiting,
};
use kubewright_core::{
    action::{Action, Blocker, ClusterAction, MachineAction, PlanGraph, RecordChange},
    code::Code,
    desired::Rendering,
    observation::{HostFacts, Readiness},
    operation::BackupReason,
    record::{AppliedRevision, Machine, ResolvedVersion},
    spec::HookPoint,
    version::Version,
};
use std::sync::Arc;

type Node<'a> = (&'a Arc<Machine>, &'a HostFacts);

/// Comes last, since everything else in the plan goes first.
pub fn plan(input: &PlanningInput, rendering: &dyn Rendering, goal: Goal, graph: &mut PlanGraph) {
    let (Ok(_), Some(in_force)) = (input.api, input.in_force()) else { return };
    let outdated: Vec<_> = nodes(input).filter(|(machine, facts)| input.is_outdated(machine, facts)).collect();
    let target = target(input, goal).filter(|target| target.version != in_force.version);
    let only_waits = graph.tasks.iter().all(|task| task.action.is_wait());
    if let Some(back) = target.clone().filter(|target| is_withdrawal(input, &target.version)) {
        match may_withdraw(input) {
            Ok(()) => drop(graph.add(Action::Record(RecordChange::WithdrawUpgrade(back)), [])),
            Err(blocker) => graph.blockers.push(blocker),
        }
    } else if let Some(running) = ahead_of(input, &in_force.version) {
        // Any other rollout would take it back.
        match target {
            Some(target) => begin_upgrade(input, target, in_force, graph),
            None if graph.tasks.is_empty() && !graph.blockers.iter().any(|blocker| blocker.terminal) => {
                let message = format!("part of the cluster runs {running} already: set spec.version to match");
                graph.blockers.push(refusal(Code::VersionMismatch, None, message));
            }
            None => {}
        }
    } else if input.asked != in_force.settings {
        // Health is not asked for: the new config may be there to mend what the last one broke.
        let mut blockers = requirements::of_rollout(input, &in_force.version, &in_force.version);
        // No node is drained for a spec whose version is then refused.
        if let Some(to) = target.filter(|to| blockers.is_empty() && in_force.version.may_become(&to.version).is_ok()) {
            blockers = requirements::of_rollout(input, &in_force.version, &to.version);
            blockers.retain(|blocker| blocker.terminal);
        }
        if !blockers.is_empty() {
            graph.blockers.extend(blockers);
        } else if only_waits {
            let checked = check_on_controller(input, &in_force.version, Vec::new(), graph);
            graph.add(Action::Record(RecordChange::BeginRollout(input.asked.clone())), checked);
        }
    } else if outdated.is_empty() {
        target.into_iter().for_each(|target| begin_upgrade(input, target, in_force.clone(), graph));
    } else if let Some(to) = target.filter(|it| takes_over(input, &it.version, &in_force)) {
        if only_waits {
            let from = input.desired.record.previous_version.clone();
            graph.add(Action::Record(RecordChange::BeginUpgrade { from, to }), []);
        }
    } else if (graph.tasks.is_empty() || (only_waits && may_mend(input, &outdated)))
        && let Err(reason) = go_on(input, rendering, outdated, &in_force, graph)
    {
        graph.blockers.push(waiting(Code::RolloutHalted, None, format!("no further node is upgraded: {reason}")));
    }
}

/// Whether `target` replaces the version of an upgrade that is under way: as a later patch, or as the way back.
pub fn takes_over(input: &PlanningInput, target: &Version, in_force: &AppliedRevision) -> bool {
    let outdated = || nodes(input).filter(|(machine, facts)| input.is_outdated(machine, facts)).collect::<Vec<_>>();
    let is_later_patch = target.minor == in_force.version.minor && target.is_newer_than(&in_force.version);
    (is_later_patch && is_moving(input, &outdated())) || (is_withdrawal(input, target) && may_withdraw(input).is_ok())
}

fn is_withdrawal(input: &PlanningInput, target: &Version) -> bool {
    input.desired.record.previous_version.as_ref().is_some_and(|previous| previous.version == *target)
}

/// An upgrade can be withdrawn while every controller is seen not to have begun it.
pub fn may_withdraw(input: &PlanningInput) -> Result<(), Blocker> {
    let Some(previous) = &input.desired.record.previous_version else { return Ok(()) };
    let controllers = input.machines().filter(|(it, _)| it.role.is_controller() && input.is_member(it) != Some(false));
    for (machine, facts) in controllers {
        let hold = |words| format!("the upgrade cannot be withdrawn: the controller {} {words}", machine.node_name);
        match facts {
            Ok(facts)
                if facts.upgrading
                    || facts.applied_revision.as_ref().is_some_and(|it| it.version != previous.version) =>
            {
                let message = hold("has begun it, and a cluster cannot be downgraded; finish it, or restore a backup");
                return Err(refusal(Code::VersionRefused, Some(&machine.login), message));
            }
            Ok(facts) if !facts.busy => {}
            _ => return Err(waiting(Code::RolloutHalted, Some(&machine.login), hold("may have begun it"))),
        }
    }
    Ok(())
}

/// Absent if the spec has no settings of its own, or the distribution no way to check them.
pub fn check(input: &PlanningInput, version: &Version) -> Option<MachineAction> {
    input.desired.spec.components.has_settings_to_check.then(|| MachineAction::CheckSettings(version.clone()))
}

/// Returns the tasks that later ones must follow.
fn check_on_controller(
    input: &PlanningInput,
    version: &Version,
    after: Vec<usize>,
    graph: &mut PlanGraph,
) -> Vec<usize> {
    match input.serving_controller().zip(check(input, version)) {
        Some(((machine, _), check)) => vec![graph.add(Action::Machine(machine.clone(), check), after)],
        None => after,
    }
}

/// Whether an upgrade is under way, rather than a change of config. Its backup has then been taken.
fn is_moving(input: &PlanningInput, outdated: &[Node]) -> bool {
    let is_older = |(goal, own): (AppliedRevision, AppliedRevision)| goal.version.is_newer_than(&own.version);
    outdated.iter().any(|(_, facts)| input.in_force().zip(input.revision_of(facts)).is_some_and(is_older))
}

/// The controllers' new config may be just what an unwell worker needs.
fn may_mend(input: &PlanningInput, outdated: &[Node]) -> bool {
    !is_moving(input, outdated) && outdated.iter().any(|(machine, _)| machine.role.is_controller())
}

/// The nodes that stay, and the controllers that still vote while they wait to leave.
fn nodes<'a>(input: &'a PlanningInput) -> impl Iterator<Item = Node<'a>> {
    let staying = input.wanted.iter().filter_map(|host| host.seen());
    let votes = |machine: &Machine| input.is_member(machine) == Some(true);
    let leaving = input.leaving.iter().filter(move |it| it.machine.role.is_controller() && votes(&it.machine));
    let all = staying.chain(leaving.filter_map(|leaver| Some((&leaver.machine, leaver.facts.ok()?))));
    all.filter(|(machine, facts)| input.has_joined(machine, facts) && !needs_joining(input, machine, facts))
}

/// What some part of the cluster runs, if that cannot be taken back to `version`.
fn ahead_of(input: &PlanningInput, version: &Version) -> Option<Version> {
    let on_node = |(machine, facts): Node| {
        let own = [
            input.revision_of(facts).map(|it| it.version),
            input.node(machine).and_then(|it| version.meant_by(&it.version)),
        ];
        own.into_iter().flatten().find(|own| is_ahead(machine, own, version))
    };
    api_version(input).filter(|running| running.is_newer_than(version)).or_else(|| nodes(input).find_map(on_node))
}

pub fn target(input: &PlanningInput, goal: Goal) -> Option<ResolvedVersion> {
    let (spec, resolved_at) = (input.desired.spec, input.observed_at.unwrap_or_default());
    let pinned = spec.pinned_version().map(|version| ResolvedVersion::pinned(version, resolved_at));
    let offer = input.desired.record.pending_offer(spec.followed_channel());
    pinned.or_else(|| offer.filter(|_| goal.follow_channel && requirements::of_offer(input).is_none()).cloned())
}

fn begin_upgrade(input: &PlanningInput, target: ResolvedVersion, in_force: AppliedRevision, graph: &mut PlanGraph) {
    let running = ahead_of(input, &target.version).unwrap_or_else(|| in_force.version.clone());
    if let Err(reason) = running.may_become(&target.version).and(in_force.version.may_become(&target.version)) {
        let message = format!("{} is not applied: {reason}; correct spec.version", target.version);
        return graph.blockers.push(refusal(Code::VersionRefused, None, message));
    }
    // What has been upgraded by hand cannot be held back.
    if ahead_of(input, &in_force.version).is_none() {
        graph.blockers.extend(requirements::of_rollout(input, &in_force.version, &target.version));
    }
    if !graph.is_empty() {
        return;
    }
    if input.desired.spec.upgrade.delegates(&in_force.version, &target.version) {
        graph.add(Action::Cluster(ClusterAction::CheckUpgradeController), []);
    }
    stage(input, nodes(input), &target.version, graph);
    let current = ahead_of(input, &in_force.version).unwrap_or(in_force.version);
    let staged = check_on_controller(input, &target.version, (0..graph.tasks.len()).collect(), graph);
    let after = match input.desired.spec.is_backed_up {
        true => backup(input, BackupReason::Upgrade, staged, graph),
        false => snapshot_source(input, BackupReason::Upgrade, graph)
            .map(|via| graph.add(Action::Machine(via, MachineAction::KeepSnapshot(current.clone())), staged)),
    };
    if graph.blockers.is_empty() {
        let from = input.desired.record.version.clone().filter(|from| from.version == current);
        graph.add(Action::Record(RecordChange::BeginUpgrade { from, to: target }), after);
    }
}

/// Returns the task that later ones must follow, unless no backup can be taken.
pub fn backup(input: &PlanningInput, reason: BackupReason, after: Vec<usize>, graph: &mut PlanGraph) -> Option<usize> {
    let via = snapshot_source(input, reason, graph)?;
    let taken = graph.add(Action::Cluster(ClusterAction::Backup { via, reason }), after);
    Some(graph.add(Action::Record(RecordChange::NoteBackup(input.observed_at.unwrap_or_default())), [taken]))
}

/// The controller that takes a snapshot. Without one, an upgrade waits, as it may be during an election.
fn snapshot_source(input: &PlanningInput, reason: BackupReason, graph: &mut PlanGraph) -> Option<Arc<Machine>> {
    let mut controllers = input.machines().filter(|(machine, _)| machine.role.is_controller());
    let has_data = |machine: &Machine, facts: &HostFacts| {
        facts.has_healthy_etcd() && !facts.busy && input.is_claimed(machine, facts) && input.has_joined(machine, facts)
    };
    // Unless the members agree, one of them may have started an empty etcd of its own.
    let via = controllers.find(|(machine, facts)| facts.is_ok_and(|facts| has_data(machine, facts)));
    let Some((via, _)) = via.filter(|_| input.etcd.is_some()) else {
        let message = "there is nothing to back up: the controllers gave no quorum read, or differing ones".into();
        let blocker = if reason == BackupReason::Upgrade { waiting } else { refusal };
        graph.blockers.push(blocker(Code::EtcdUnavailable, None, message));
        return None;
    };
    Some(via.clone())
}

fn stage<'a>(input: &PlanningInput, nodes: impl Iterator<Item = Node<'a>>, version: &Version, graph: &mut PlanGraph) {
    let mut releases = Releases::default();
    let gets_it_otherwise =
        |own: AppliedRevision| own.version == *version || input.desired.spec.upgrade.delegates(&own.version, version);
    let has_it = |facts: &HostFacts| input.revision_of(facts).is_some_and(gets_it_otherwise);
    for (machine, facts) in nodes {
        let (arch, own) = (|| facts.arch.clone(), input.full_revision_of(machine, facts).and_then(|it| it.runtime));
        let runtime = input
            .runtime_of(machine, version)
            .filter(|it| ![&own, &facts.staged_runtime].iter().any(|has| has.as_ref() == Some(it)));
        let lacks_release = facts.staged.as_ref() != Some(version) && !has_it(facts);
        let steps = [
            lacks_release.then(|| MachineAction::Stage { version: version.clone(), arch: arch() }),
            runtime.map(|runtime| MachineAction::StageRuntime { runtime, arch: arch() }),
        ];
        if steps.iter().any(Option::is_some) {
            let checked = releases.check(version, machine, facts, None, graph);
            let claimed = claim(input, machine, facts, Some(checked), graph);
            graph.chain(machine, claimed, steps);
        }
    }
}

/// Plans the next controller, or the next batch of workers. The error says what halts the rollout.
fn go_on(
    input: &PlanningInput,
    rendering: &dyn Rendering,
    mut outdated: Vec<Node>,
    in_force: &AppliedRevision,
    graph: &mut PlanGraph,
) -> Result<(), String> {
    let is_unseen = |standing: &Standing| !matches!(standing, Standing::Seen(_) | Standing::Displaced);
    if let Some(host) = input.wanted.iter().find(|host| host.recorded.is_some() && is_unseen(&host.standing)) {
        return Err(format!("{} is not known to be healthy", host.name()));
    }
    membership_is_still(input, graph)?;
    let etcd = input.etcd.as_ref().ok_or("etcd's members are not known")?;
    let is_done = |(machine, facts): &Node| machine.role.is_controller() && !input.is_outdated(machine, facts);
    let is_ready = |machine: &Machine| input.node_is_ready(machine);
    let stays = |machine: &Machine| input.leaving.iter().all(|leaver| leaver.machine.id != machine.id);
    let is_unwell = |(machine, facts): &Node| !facts.is_serving() || (stays(machine) && !is_ready(machine));
    if let Some((machine, _)) = nodes(input).filter(is_done).find(is_unwell) {
        return Err(format!("the controller {} is not healthy", machine.node_name));
    }
    let planned = graph.tasks.len();
    stage(input, outdated.iter().copied(), &in_force.version, graph);
    if graph.tasks.len() > planned {
        return Ok(());
    }
    // Those that are out of service already go first, and so count against the limit.
    outdated.sort_by_cached_key(|(it, facts)| {
        (!it.role.is_controller(), !facts.upgrading, is_ready(it) && (facts.is_serving() || !it.role.is_controller()))
    });
    let (first, facts) = outdated[0];
    if first.role.is_controller() {
        quorum::may_restart(input, first, facts)?;
        outdated.truncate(1);
    } else {
        etcd.may_add()?;
        outdated.retain(|(_, other)| other.upgrading == facts.upgrading);
        outdated.truncate(input.desired.spec.upgrade.batch());
    }
    let is_at_version =
        |facts| input.revision_of(facts).is_some_and(|applied_revision| applied_revision.version == in_force.version);
    let lead = !nodes(input).any(|(machine, facts)| machine.role.is_controller() && is_at_version(facts));
    for (machine, facts) in outdated {
        let Some((from, to)) = input.full_revision_of(machine, facts).zip(input.goal_of(machine, facts)) else {
            continue;
        };
        let has_pods = input.node(machine).is_some_and(|node| node.readiness != Readiness::Silent);
        let before = before_turn(input, machine, has_pods, facts.upgrading, &from, &to);
        let files = files_with_upgrade(input, rendering, (machine, facts), (&from, &to));
        let claimed = claim(input, machine, facts, None, graph);
        graph.chain(
            machine,
            claimed,
            before.into_iter().chain([Some(MachineAction::Upgrade { from, to, lead, files })]),
        );
    }
    Ok(())
}

/// What precedes a node's upgrade.
pub fn before_turn(
    input: &PlanningInput,
    machine: &Machine,
    has_pods: bool,
    is_resumed: bool,
    from: &AppliedRevision,
    to: &AppliedRevision,
) -> [Option<MachineAction>; 2] {
    let upgrade = &input.desired.spec.upgrade;
    // A drain would evict the very pod that is upgrading it.
    let is_handed_over = is_resumed && upgrade.delegates(&from.version, &to.version);
    [
        (has_pods && upgrade.drains() && !is_handed_over).then_some(MachineAction::Drain { keep: false }),
        hooks(input, machine, HookPoint::BeforeUpgrade).filter(|_| !is_handed_over),
    ]
}
