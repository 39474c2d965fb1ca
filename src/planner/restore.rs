//! Plans a restore: the snapshot goes to one controller, all are wiped, and that one starts around it. The others
//! then join as they would any cluster.

use super::{
    Goal, busy,
    diff::HostDiff,
    encryption, grow,
    input::{PlanningInput, Standing, Wanted},
    prepare::{Releases, claim, hooks, prepare},
    refusal, unseen, waiting,
};
use kubewright_core::{
    action::{Action, Blocker, ClusterAction, MachineAction, PlanGraph, RecordChange},
    code::Code,
    desired::{Rendering, digest},
    observation::{HostFacts, Membership},
    operation::RestoreOrder,
    record::{AppliedRevision, Machine, MachineId, ResolvedVersion, Restoring},
    spec::HookPoint,
};

pub fn plan(
    input: &PlanningInput,
    rendering: &dyn Rendering,
    order: &RestoreOrder,
    goal: Goal,
    graph: &mut PlanGraph,
) -> Result<(), Blocker> {
    let restoring = input.desired.record.restoring.filter(|restoring| restoring.job == goal.job);
    if restoring.is_none_or(|restoring| !restoring.cleared) {
        account_for_controllers(input, goal, restoring.is_some(), graph);
    }
    match restoring {
        _ if !graph.is_empty() => Ok(()),
        _ if let Some(change) = encryption::for_restore(input, order) => {
            graph.add(change, []);
            Ok(())
        }
        None => begin(input, rendering, order, goal, graph),
        Some(Restoring { cleared: false, init_machine, .. }) => {
            clear(input, order, init_machine, graph);
            Ok(())
        }
        Some(restoring) => seed(input, rendering, order, restoring, graph),
    }
}

/// Controllers that came back with the old data would be a second cluster with the same keys.
fn account_for_controllers(input: &PlanningInput, goal: Goal, has_begun: bool, graph: &mut PlanGraph) {
    let mut abandoned = Vec::new();
    for (machine, facts) in input.machines().filter(|(machine, _)| machine.role.is_controller()) {
        let is_leaving = input.leaving.iter().any(|leaver| leaver.machine.id == machine.id);
        match facts {
            Ok(facts) if facts.busy => graph.blockers.push(busy(&machine.login)),
            Ok(_) => {}
            Err(_) if is_leaving && goal.abandon_unreachable => abandoned.push(machine.id),
            Err(unknown) => {
                let mut blocker = unseen(&machine.login, unknown);
                blocker.terminal |= !has_begun;
                blocker.message += "; a restore wipes every controller. If this one is gone for good, drop it from \
                    the spec with beforeRestore, and restore with abandonUnreachable";
                graph.blockers.push(blocker);
            }
        }
    }
    if !abandoned.is_empty() && graph.blockers.is_empty() {
        graph.add(Action::Record(RecordChange::Forget(abandoned)), []);
    }
}

/// What would be lost for good, or live on as a second cluster.
fn check(input: &PlanningInput, order: &RestoreOrder, goal: Goal) -> Result<(), Blocker> {
    if let Some(path) = input.desired.spec.components.files_lost_at_reset.first() {
        let message = format!("spec.config names {path}, which a restore deletes and no backup holds: add it to files");
        return Err(refusal(Code::FileNotInSpec, None, message));
    }
    let (distribution, version) = (input.desired.spec.distribution, order.applied_revision.version.to_string());
    let is_unfit = |it: &HostFacts| it.packaged && it.programs.get(distribution.name) != Some(&version);
    let mut controllers = input.machines().filter(|(it, _)| it.role.is_controller() && distribution.is_bundled);
    if let Some((machine, _)) = controllers.find(|(_, facts)| facts.is_ok_and(is_unfit)) {
        let message = format!(
            "{} on {} is a package: install that of the backup's {version} first",
            distribution.name, machine.node_name
        );
        return Err(refusal(Code::UnsupportedHost, Some(&machine.login), message));
    }
    let mut seats = input.etcd.iter().flat_map(|etcd| &etcd.seats);
    match seats.find(|seat| seat.machine.is_none() && !goal.abandon_unreachable) {
        Some(seat) => {
            let remedy = "add its host to the spec, or shut it down and pass abandonUnreachable";
            Err(refusal(
                Code::UnknownMember,
                None,
                format!("the etcd member {} would not be wiped: {remedy}", seat.name()),
            ))
        }
        None => Ok(()),
    }
}

/// Nothing is wiped until one host has fetched the release, and has the whole snapshot, decrypted and checked.
fn begin(
    input: &PlanningInput,
    rendering: &dyn Rendering,
    order: &RestoreOrder,
    goal: Goal,
    graph: &mut PlanGraph,
) -> Result<(), Blocker> {
    check(input, order, goal)?;
    let controllers = || input.wanted.iter().filter(|host| host.pool.role.is_controller());
    let seen = controllers().filter_map(|host| Some((host, host.seen()?)));
    let Some((host, (machine, facts))) = seen.min_by_key(|(_, (it, _))| !input.desired.spec.has_endpoint_at(it)) else {
        for host in controllers() {
            if let Standing::Refused(blockers) = &host.standing {
                graph.blockers.extend(blockers.iter().cloned());
            }
        }
        return Err(refusal(Code::NoController, None, "none of the spec's controllers can take the backup".into()));
    };
    let enrolled = grow::enroll_hosts(input, &[host], None, graph);
    let is_blank = facts.membership == Membership::Blank;
    let mut prepared = match is_blank {
        true => prepare(input, rendering, host, enrolled, &mut Releases::default(), graph),
        false => claim(input, machine, facts, enrolled, graph),
    };
    let (version, arch) = (order.applied_revision.version.clone(), facts.arch.clone());
    let mut has_release = input.revision_of(facts).is_some_and(|applied_revision| applied_revision.version == version);
    // The check runs on the host as it is, and must not stumble over what the restore would put right first.
    if !input.desired.spec.distribution.is_bundled {
        let diff = HostDiff::new(input, rendering, machine, facts);
        let steps = [
            (!is_blank && !diff.packages.is_empty()).then_some(MachineAction::InstallPackages),
            (diff.runtime.clone().filter(|_| !is_blank))
                .map(|runtime| MachineAction::InstallRuntime { runtime, arch: arch.clone() }),
            (!is_blank && diff.needs_configuring()).then(|| MachineAction::Configure(diff.files.clone())),
            hooks(input, machine, HookPoint::BeforeJoin).filter(|_| is_blank),
        ];
        prepared = graph.chain(machine, prepared, steps);
        has_release &=
            is_blank || facts.programs.get(input.desired.spec.distribution.name) == Some(&version.to_string());
    } else {
        has_release = facts.programs.get(input.desired.spec.distribution.name) == Some(&version.to_string());
    }
    let entry = grow::entry(input, host, facts, &order.applied_revision);
    let has_runtime =
        entry.applied_revision.runtime == input.full_revision_of(machine, facts).and_then(|own| own.runtime);
    let runtime = entry.applied_revision.runtime.clone().filter(|_| !has_runtime);
    let steps = [
        runtime.map(|runtime| MachineAction::StageRuntime { runtime, arch: arch.clone() }),
        (!has_release).then_some(MachineAction::Stage { version, arch }),
        Some(MachineAction::StageBackup { order: Box::new(order.clone()), entry }),
    ];
    let staged = graph.chain(machine, prepared, steps);
    let restoring = Restoring { job: goal.job, init_machine: machine.id, cleared: false };
    graph.add(Action::Record(RecordChange::BeginRestore(restoring)), staged);
    Ok(())
}

/// Workers keep running.
fn clear(input: &PlanningInput, order: &RestoreOrder, init_machine: MachineId, graph: &mut PlanGraph) {
    let must_go = |machine: &Machine, facts: &HostFacts| {
        // The wipe also installs what has been staged for the init machine of a bundled distribution.
        let is_staged = machine.id == init_machine && facts.staged.as_ref() == Some(&order.applied_revision.version);
        let is_due = facts.membership != Membership::Blank || (is_staged && input.desired.spec.distribution.is_bundled);
        machine.role.is_controller() && is_due && input.is_ours(machine, facts)
    };
    for (machine, facts) in input.machines() {
        let Some(facts) = facts.ok().filter(|facts| must_go(machine, facts)) else { continue };
        let claimed = claim(input, machine, facts, None, graph);
        graph.chain(machine, claimed, [Some(MachineAction::Wipe)]);
    }
    if graph.tasks.is_empty() {
        let (AppliedRevision { version, settings, .. }, resolved_at) =
            (restored_revision(input, order), input.observed_at.unwrap_or_default());
        let (version, state_id) = (ResolvedVersion::pinned(version, resolved_at), order.state_id.clone());
        graph.add(Action::Record(RecordChange::ClearForRestore { version, settings, state_id }), []);
    }
}

/// Controllers start with the spec's settings on the backup's data. Where those differ, they have the settings of
/// neither, and must be rolled even if the spec goes back to the backup's.
fn restored_revision(input: &PlanningInput, order: &RestoreOrder) -> AppliedRevision {
    let mut revision = order.applied_revision.clone();
    if revision.settings != input.asked {
        revision.settings.cluster = digest(format!("restored {}", revision.settings.cluster).as_bytes())[..16].into();
    }
    revision
}

fn seed(
    input: &PlanningInput,
    rendering: &dyn Rendering,
    order: &RestoreOrder,
    restoring: Restoring,
    graph: &mut PlanGraph,
) -> Result<(), Blocker> {
    let lost = || refusal(Code::NoController, None, "the controller with the snapshot is lost: restore again".into());
    let is_init_machine = |machine: &Machine| machine.id == restoring.init_machine;
    let host =
        input.wanted.iter().find(|host| host.machine.as_deref().is_some_and(is_init_machine)).ok_or_else(lost)?;
    let (machine, facts) = match (&host.standing, host.seen()) {
        (_, Some(seen)) => seen,
        (Standing::Unknown(unknown), _) => return Err(unseen(&host.login, unknown)),
        (Standing::Busy, _) => return Err(busy(&host.login)),
        _ => return Err(lost()),
    };
    let enrolled = grow::enroll_hosts(input, &[host], None, graph);
    if facts.membership != Membership::Joined {
        let prepared = prepare(input, rendering, host, enrolled, &mut Releases::default(), graph);
        let initialize = MachineAction::Initialize {
            entry: grow::entry(input, host, facts, &restored_revision(input, order)),
            from_backup: true,
        };
        graph.chain(machine, prepared, [hooks(input, machine, HookPoint::BeforeJoin), Some(initialize)]);
        return Ok(());
    }
    let api = input.api.map_err(|unknown| waiting(unknown.code.into(), None, unknown.reason.clone()))?;

    let has_left = |name: &&String| api.nodes.contains_key(*name) && input.machine_named(name).is_none();
    let gone: Vec<_> = order.nodes.iter().filter(has_left).cloned().collect();
    if !gone.is_empty() {
        graph.add(Action::Cluster(ClusterAction::DeleteNodes(gone)), []);
    }
    // Their watches start at revisions that the restored etcd has yet to reach, and would miss every change until then.
    let joined = input.wanted.iter().filter_map(Wanted::seen).filter(|(it, facts)| input.has_joined(it, facts));
    for (machine, facts) in
        joined.filter(|(it, _)| !it.role.is_controller() && input.desired.spec.distribution.is_bundled)
    {
        let claimed = claim(input, machine, facts, None, graph);
        graph.chain(machine, claimed, [Some(MachineAction::RestartWorkloads)]);
    }
    graph.add(Action::Record(RecordChange::Checkpoint(restoring.job)), 0..graph.tasks.len());
    Ok(())
}
