//! Plans upgrades and changes of config.
//!
//! A rollout begins with a change to the record, after which every node with an older stamp is outdated. So one that
//! was interrupted goes on from the facts alone.

use super::{
    Goal,
    diff::{api_version, files_with_upgrade, is_ahead, needs_joining},
    grow::membership_is_still,
    prepare::{Releases, claim, hooks},
    quorum, refusal, requirements,
    survey::{Standing, Survey},
    waiting,
};
use crate::model::{
    action::{Action, ClusterAction, MachineAction, Program, RecordChange},
    desired::Rendering,
    errand::BackupReason,
    observation::{HostFacts, Readiness},
    plan::Blocker,
    record::{Machine, ResolvedVersion, Stamp},
    spec::HookPoint,
    version::Version,
};
use std::sync::Arc;

type Node<'a> = (&'a Arc<Machine>, &'a HostFacts);

/// Comes last, since everything else in the plan goes first.
pub fn plan(survey: &Survey, rendering: &dyn Rendering, goal: Goal, program: &mut Program) {
    let (Ok(_), Some(in_force)) = (survey.api, survey.in_force()) else { return };
    let outdated: Vec<_> = nodes(survey).filter(|(machine, facts)| survey.is_outdated(machine, facts)).collect();
    let target = target(survey, goal).filter(|target| target.version != in_force.version);
    let only_waits = program.tasks.iter().all(|task| task.action.is_wait());
    if let Some(back) = target.clone().filter(|target| is_withdrawal(survey, &target.version)) {
        match may_withdraw(survey) {
            Ok(()) => drop(program.add(Action::Record(RecordChange::WithdrawUpgrade(back)), [])),
            Err(blocker) => program.blockers.push(blocker),
        }
    } else if let Some(running) = ahead_of(survey, &in_force.version) {
        // Any other rollout would take it back.
        match target {
            Some(target) => begin_upgrade(survey, target, in_force, program),
            None if program.tasks.is_empty() && !program.blockers.iter().any(|blocker| blocker.terminal) => {
                let message = format!("part of the cluster runs {running} already: set spec.version to match");
                program.blockers.push(refusal("versionMismatch", None, message));
            }
            None => {}
        }
    } else if survey.asked != in_force.settings {
        // Health is not asked for: the new config may be there to mend what the last one broke.
        let mut blockers = requirements::of_rollout(survey, &in_force.version, &in_force.version);
        // No node is drained for a spec whose version is then refused.
        if let Some(to) = target.filter(|to| blockers.is_empty() && in_force.version.may_become(&to.version).is_ok()) {
            blockers = requirements::of_rollout(survey, &in_force.version, &to.version);
            blockers.retain(|blocker| blocker.terminal);
        }
        if !blockers.is_empty() {
            program.blockers.extend(blockers);
        } else if only_waits {
            let checked = check_on_controller(survey, &in_force.version, Vec::new(), program);
            program.add(Action::Record(RecordChange::BeginRollout(survey.asked.clone())), checked);
        }
    } else if outdated.is_empty() {
        target.into_iter().for_each(|target| begin_upgrade(survey, target, in_force.clone(), program));
    } else if let Some(to) = target.filter(|it| takes_over(survey, &it.version, &in_force)) {
        if only_waits {
            let from = survey.desired.record.previous_version.clone();
            program.add(Action::Record(RecordChange::BeginUpgrade { from, to }), []);
        }
    } else if (program.tasks.is_empty() || (only_waits && may_mend(survey, &outdated)))
        && let Err(reason) = go_on(survey, rendering, outdated, &in_force, program)
    {
        program.blockers.push(waiting("rolloutHalted", None, format!("no further node is upgraded: {reason}")));
    }
}

/// Whether `target` replaces the version of an upgrade that is under way: as a later patch, or as the way back.
pub fn takes_over(survey: &Survey, target: &Version, in_force: &Stamp) -> bool {
    let outdated = || nodes(survey).filter(|(machine, facts)| survey.is_outdated(machine, facts)).collect::<Vec<_>>();
    let is_later_patch = target.minor == in_force.version.minor && target.is_newer_than(&in_force.version);
    (is_later_patch && is_moving(survey, &outdated()))
        || (is_withdrawal(survey, target) && may_withdraw(survey).is_ok())
}

fn is_withdrawal(survey: &Survey, target: &Version) -> bool {
    survey.desired.record.previous_version.as_ref().is_some_and(|previous| previous.version == *target)
}

/// An upgrade can be withdrawn while every controller is seen not to have begun it.
pub fn may_withdraw(survey: &Survey) -> Result<(), Blocker> {
    let Some(previous) = &survey.desired.record.previous_version else { return Ok(()) };
    let controllers =
        survey.machines().filter(|(it, _)| it.role.is_controller() && survey.is_member(it) != Some(false));
    for (machine, facts) in controllers {
        let hold = |words| format!("the upgrade cannot be withdrawn: the controller {} {words}", machine.node_name);
        match facts {
            Ok(facts) if facts.upgrading || facts.stamp.as_ref().is_some_and(|it| it.version != previous.version) => {
                let message = hold("has begun it, and a cluster cannot be downgraded; finish it, or restore a backup");
                return Err(refusal("versionRefused", Some(&machine.login), message));
            }
            Ok(facts) if !facts.busy => {}
            _ => return Err(waiting("rolloutHalted", Some(&machine.login), hold("may have begun it"))),
        }
    }
    Ok(())
}

/// Absent if the spec has no settings of its own, or the distribution no way to check them.
pub fn check(survey: &Survey, version: &Version) -> Option<MachineAction> {
    let spec = survey.desired.spec;
    let mut own = spec.clone();
    own.remove_encryption_flag();
    (!own.config.is_empty() && !spec.distribution.is_like_k3s()).then(|| MachineAction::CheckSettings(version.clone()))
}

/// Returns the tasks that later ones must follow.
fn check_on_controller(survey: &Survey, version: &Version, after: Vec<usize>, program: &mut Program) -> Vec<usize> {
    match survey.serving_controller().zip(check(survey, version)) {
        Some(((machine, _), check)) => vec![program.add(Action::Machine(machine.clone(), check), after)],
        None => after,
    }
}

/// Whether an upgrade is under way, rather than a change of config. Its backup has then been taken.
fn is_moving(survey: &Survey, outdated: &[Node]) -> bool {
    let is_older = |(goal, own): (Stamp, Stamp)| goal.version.is_newer_than(&own.version);
    outdated.iter().any(|(_, facts)| survey.in_force().zip(survey.stamp_of(facts)).is_some_and(is_older))
}

/// The controllers' new config may be just what an unwell worker needs.
fn may_mend(survey: &Survey, outdated: &[Node]) -> bool {
    !is_moving(survey, outdated) && outdated.iter().any(|(machine, _)| machine.role.is_controller())
}

/// The nodes that stay, and the controllers that still vote while they wait to leave.
fn nodes<'a>(survey: &'a Survey) -> impl Iterator<Item = Node<'a>> {
    let staying = survey.wanted.iter().filter_map(|host| host.seen());
    let votes = |machine: &Machine| survey.is_member(machine) == Some(true);
    let leaving = survey.leaving.iter().filter(move |it| it.machine.role.is_controller() && votes(&it.machine));
    let all = staying.chain(leaving.filter_map(|leaver| Some((&leaver.machine, leaver.facts.ok()?))));
    all.filter(|(machine, facts)| survey.has_joined(machine, facts) && !needs_joining(survey, machine, facts))
}

/// What some part of the cluster runs, if that cannot be taken back to `version`.
fn ahead_of(survey: &Survey, version: &Version) -> Option<Version> {
    let on_node = |(machine, facts): Node| {
        let own = [
            survey.stamp_of(facts).map(|it| it.version),
            survey.node(machine).and_then(|it| version.meant_by(&it.version)),
        ];
        own.into_iter().flatten().find(|own| is_ahead(machine, own, version))
    };
    api_version(survey).filter(|running| running.is_newer_than(version)).or_else(|| nodes(survey).find_map(on_node))
}

pub fn target(survey: &Survey, goal: Goal) -> Option<ResolvedVersion> {
    let (spec, resolved_at) = (survey.desired.spec, survey.observed_at.unwrap_or_default());
    let pinned = spec.pinned_version().map(|version| ResolvedVersion::pinned(version, resolved_at));
    let offer = survey.desired.record.pending_offer(spec);
    pinned.or_else(|| offer.filter(|_| goal.follow_channel && requirements::of_offer(survey).is_none()).cloned())
}

fn begin_upgrade(survey: &Survey, target: ResolvedVersion, in_force: Stamp, program: &mut Program) {
    let running = ahead_of(survey, &target.version).unwrap_or_else(|| in_force.version.clone());
    if let Err(reason) = running.may_become(&target.version).and(in_force.version.may_become(&target.version)) {
        let message = format!("{} is not applied: {reason}; correct spec.version", target.version);
        return program.blockers.push(refusal("versionRefused", None, message));
    }
    // What has been upgraded by hand cannot be held back.
    if ahead_of(survey, &in_force.version).is_none() {
        program.blockers.extend(requirements::of_rollout(survey, &in_force.version, &target.version));
    }
    if !program.is_empty() {
        return;
    }
    if survey.desired.spec.upgrade.delegates(&in_force.version, &target.version) {
        program.add(Action::Cluster(ClusterAction::CheckUpgradeController), []);
    }
    stage(survey, nodes(survey), &target.version, program);
    let current = ahead_of(survey, &in_force.version).unwrap_or(in_force.version);
    let staged = check_on_controller(survey, &target.version, (0..program.tasks.len()).collect(), program);
    let after = match survey.desired.spec.backup {
        Some(_) => backup(survey, BackupReason::Upgrade, staged, program),
        None => snapshot_source(survey, BackupReason::Upgrade, program)
            .map(|via| program.add(Action::Machine(via, MachineAction::KeepSnapshot(current.clone())), staged)),
    };
    if program.blockers.is_empty() {
        let from = survey.desired.record.version.clone().filter(|from| from.version == current);
        program.add(Action::Record(RecordChange::BeginUpgrade { from, to: target }), after);
    }
}

/// Returns the task that later ones must follow, unless no backup can be taken.
pub fn backup(survey: &Survey, reason: BackupReason, after: Vec<usize>, program: &mut Program) -> Option<usize> {
    let via = snapshot_source(survey, reason, program)?;
    let taken = program.add(Action::Cluster(ClusterAction::Backup { via, reason }), after);
    Some(program.add(Action::Record(RecordChange::NoteBackup(survey.observed_at.unwrap_or_default())), [taken]))
}

/// The controller that takes a snapshot. Without one, an upgrade waits, as it may be during an election.
fn snapshot_source(survey: &Survey, reason: BackupReason, program: &mut Program) -> Option<Arc<Machine>> {
    let mut controllers = survey.machines().filter(|(machine, _)| machine.role.is_controller());
    let has_data = |machine: &Machine, facts: &HostFacts| {
        facts.has_healthy_etcd()
            && !facts.busy
            && survey.is_claimed(machine, facts)
            && survey.has_joined(machine, facts)
    };
    // Unless the members agree, one of them may have started an empty etcd of its own.
    let via = controllers.find(|(machine, facts)| facts.is_ok_and(|facts| has_data(machine, facts)));
    let Some((via, _)) = via.filter(|_| survey.etcd.is_some()) else {
        let message = "there is nothing to back up: the controllers gave no quorum read, or differing ones".into();
        let blocker = if reason == BackupReason::Upgrade { waiting } else { refusal };
        program.blockers.push(blocker("etcdUnavailable", None, message));
        return None;
    };
    Some(via.clone())
}

fn stage<'a>(survey: &Survey, nodes: impl Iterator<Item = Node<'a>>, version: &Version, program: &mut Program) {
    let mut releases = Releases::default();
    let gets_it_otherwise =
        |own: Stamp| own.version == *version || survey.desired.spec.upgrade.delegates(&own.version, version);
    let has_it = |facts: &HostFacts| survey.stamp_of(facts).is_some_and(gets_it_otherwise);
    for (machine, facts) in nodes {
        let (arch, own) = (|| facts.arch.clone(), survey.full_stamp_of(machine, facts).and_then(|it| it.runtime));
        let runtime = survey
            .runtime_of(machine, version)
            .filter(|it| ![&own, &facts.staged_runtime].iter().any(|has| has.as_ref() == Some(it)));
        let lacks_release = facts.staged.as_ref() != Some(version) && !has_it(facts);
        let steps = [
            lacks_release.then(|| MachineAction::Stage { version: version.clone(), arch: arch() }),
            runtime.map(|runtime| MachineAction::StageRuntime { runtime, arch: arch() }),
        ];
        if steps.iter().any(Option::is_some) {
            let checked = releases.check(version, machine, facts, None, program);
            let claimed = claim(survey, machine, facts, Some(checked), program);
            program.chain(machine, claimed, steps);
        }
    }
}

/// Plans the next controller, or the next batch of workers. The error says what halts the rollout.
fn go_on(
    survey: &Survey,
    rendering: &dyn Rendering,
    mut outdated: Vec<Node>,
    in_force: &Stamp,
    program: &mut Program,
) -> Result<(), String> {
    let is_unseen = |standing: &Standing| !matches!(standing, Standing::Seen(_) | Standing::Displaced);
    if let Some(host) = survey.wanted.iter().find(|host| host.recorded.is_some() && is_unseen(&host.standing)) {
        return Err(format!("{} is not known to be healthy", host.name()));
    }
    membership_is_still(survey, program)?;
    let etcd = survey.etcd.as_ref().ok_or("etcd's members are not known")?;
    let is_done = |(machine, facts): &Node| machine.role.is_controller() && !survey.is_outdated(machine, facts);
    let is_ready = |machine: &Machine| survey.node_is_ready(machine);
    let stays = |machine: &Machine| survey.leaving.iter().all(|leaver| leaver.machine.id != machine.id);
    let is_unwell = |(machine, facts): &Node| !facts.is_serving() || (stays(machine) && !is_ready(machine));
    if let Some((machine, _)) = nodes(survey).filter(is_done).find(is_unwell) {
        return Err(format!("the controller {} is not healthy", machine.node_name));
    }
    let planned = program.tasks.len();
    stage(survey, outdated.iter().copied(), &in_force.version, program);
    if program.tasks.len() > planned {
        return Ok(());
    }
    // Those that are out of service already go first, and so count against the limit.
    outdated.sort_by_cached_key(|(it, facts)| {
        (!it.role.is_controller(), !facts.upgrading, is_ready(it) && (facts.is_serving() || !it.role.is_controller()))
    });
    let (first, facts) = outdated[0];
    if first.role.is_controller() {
        quorum::may_restart(survey, first, facts)?;
        outdated.truncate(1);
    } else {
        etcd.may_add()?;
        outdated.retain(|(_, other)| other.upgrading == facts.upgrading);
        outdated.truncate(survey.desired.spec.upgrade.batch());
    }
    let is_at_version = |facts| survey.stamp_of(facts).is_some_and(|stamp| stamp.version == in_force.version);
    let lead = !nodes(survey).any(|(machine, facts)| machine.role.is_controller() && is_at_version(facts));
    for (machine, facts) in outdated {
        let Some((from, to)) = survey.full_stamp_of(machine, facts).zip(survey.goal_of(machine, facts)) else {
            continue;
        };
        let has_pods = survey.node(machine).is_some_and(|node| node.readiness != Readiness::Silent);
        let before = before_turn(survey, machine, has_pods, facts.upgrading, &from, &to);
        let files = files_with_upgrade(survey, rendering, (machine, facts), (&from, &to));
        let claimed = claim(survey, machine, facts, None, program);
        program.chain(
            machine,
            claimed,
            before.into_iter().chain([Some(MachineAction::Upgrade { from, to, lead, files })]),
        );
    }
    Ok(())
}

/// What precedes a node's upgrade.
pub fn before_turn(
    survey: &Survey,
    machine: &Machine,
    has_pods: bool,
    is_resumed: bool,
    from: &Stamp,
    to: &Stamp,
) -> [Option<MachineAction>; 2] {
    let upgrade = &survey.desired.spec.upgrade;
    // A drain would evict the very pod that is upgrading it.
    let is_handed_over = is_resumed && upgrade.delegates(&from.version, &to.version);
    [
        (has_pods && upgrade.drains() && !is_handed_over).then_some(MachineAction::Drain { keep: false }),
        hooks(survey, machine, HookPoint::BeforeUpgrade).filter(|_| !is_handed_over),
    ]
}
