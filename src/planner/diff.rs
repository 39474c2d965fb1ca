//! How one host differs from what it should be. Drift describes this, and the plan repairs it.

use super::{input::PlanningInput, preflight};
use ipnet::IpNet;
use kubewright_core::{
    api::problem::pointer_segment,
    desired::{ManagedFile, NetworkTable, Rendering, Runs},
    difference::Difference,
    observation::{Adjustment, AlteredFile, HostFacts, Membership, NodeFacts},
    record::{AppliedRevision, Machine},
    spec::{KERNEL, RuntimeVersions},
    version::Version,
};
use std::{collections::BTreeSet, net::IpAddr, sync::Arc};

pub struct HostDiff<'a> {
    /// The node's own version, which only an upgrade moves.
    pub version: Version,
    pub files: Vec<Arc<ManagedFile>>,
    /// The files that are written together with the restart of what reads them.
    pub read_at_start: Vec<Arc<ManagedFile>>,
    /// What has to start anew although no file is to be written for it.
    other_restarts: BTreeSet<String>,
    /// The node's own runtime, if that has to be installed.
    pub runtime: Option<RuntimeVersions>,
    /// Files that the spec once had for it.
    pub dropped_files: Vec<String>,
    /// A service's name, and `active` or `enabled`.
    pub services: Vec<(&'static str, &'static str)>,
    pub programs: Vec<&'static str>,
    pub packages: &'a [String],
    pub altered: &'a [AlteredFile],
    /// Putting our version back could roll etcd back with it.
    pub upgraded_by_hand: bool,
}

impl<'a> HostDiff<'a> {
    pub fn new(input: &PlanningInput, rendering: &dyn Rendering, machine: &Machine, facts: &'a HostFacts) -> Self {
        let joined = facts.membership == Membership::Joined;
        // An upgrade that was cut off starts the service again itself, but it cannot go on without a quorum.
        let awaits_upgrade = facts.upgrading && !(machine.role.is_controller() && input.etcd.is_none());
        let mut services = Vec::new();
        for need in rendering.services(machine, facts) {
            let service = facts.services.get(need.name).copied().unwrap_or_default();
            let should_run = matches!(need.runs, Runs::Always | Runs::Watching)
                || (need.runs == Runs::OnceJoined && joined && !awaits_upgrade);
            services.extend((should_run && !service.active).then_some((need.name, "active")));
            services.extend((!service.enabled).then_some((need.name, "enabled")));
        }
        let own = input.full_revision_of(machine, facts);
        let mut applied_revision =
            own.unwrap_or_else(|| AppliedRevision::new(rendering.version().clone(), Default::default()));
        let (version, goal) = (applied_revision.version.clone(), input.runtime_of(machine, rendering.version()));
        applied_revision.runtime.take_if(|_| goal.is_none());
        // An upgrade that was cut off may have installed the next one already.
        let is_intact =
            facts.altered_runtime.is_empty() && [&applied_revision.runtime, &goal].contains(&&facts.runtime);
        // Half-way through an upgrade, programs and manifests are expected to differ.
        let (spelt, is_settled) = (version.to_string(), !(joined && facts.upgrading));
        let programs = rendering.programs(machine).iter().copied();
        let programs: Vec<_> =
            programs.filter(|name| is_settled && facts.programs.get(*name) != Some(&spelt)).collect();
        let altered = if is_settled { &facts.altered[..] } else { &[] };

        let api_moved = api_version(input).is_some_and(|running| running.is_newer_than(rendering.version()));
        let manifests_moved = altered.iter().any(|file| file.disruptive);
        let programs_moved = programs.iter().any(|name| facts.programs.contains_key(*name));
        let is_replaced_by_newer = input.desired.spec.distribution.is_bundled
            && joined
            && input.installed(facts).is_some_and(|installed| installed.is_newer_than(&version));
        let upgraded_by_hand = is_ahead(machine, &version, rendering.version())
            || (programs_moved && (api_moved || manifests_moved || machine.adopted || is_replaced_by_newer))
            || (api_moved && manifests_moved);

        let own = &input.index.files;
        let (mut files, mut read_at_start) = (Vec::new(), Vec::new());
        for file in rendering.host_files(machine, facts, &applied_revision).iter().filter(|it| differs(it, facts)) {
            if joined && facts.files.get(&file.path).is_some_and(|actual| rendering.needs_trial(file, actual)) {
                let restart = file.read_by.into_iter().map(Into::into).collect();
                read_at_start.push(Arc::new(ManagedFile { restart, read_by: None, ..ManagedFile::clone(file) }));
            } else {
                files.push(file.clone());
            }
        }
        for (position, file) in own.of_pool(&machine.pool).filter(|(_, file)| differs(file, facts)) {
            let (restart, is_asked_for) = input.index.readers_of(&machine.pool, &file.path);
            let (actual, was_ours) = (facts.files.get(&file.path), facts.placed.contains(&file.path));
            let is_asked_for = is_asked_for || input.desired.spec.is_containerd_drop_in(&file.path);
            let is_unread = actual.is_none() && !was_ours && !is_asked_for;
            if restart.is_empty() || is_unread || actual == Some(&file.digest) {
                files.push(file.clone());
                continue;
            }
            // One that has been deleted is put back at once, since its reader could not start without it.
            let list = if !joined || (actual.is_none() && was_ours) { &mut files } else { &mut read_at_start };
            list.push(own.restarting(position, restart));
        }
        let dropped_files: Vec<_> =
            facts.placed.iter().filter(|path| own.find(&machine.pool, path).is_none()).cloned().collect();
        let of_dropped = dropped_files.iter().filter_map(|path| input.desired.spec.reader_of_dropped(path));
        let of_kernel = (!kernel_differences(input, machine, facts).is_empty()).then_some(KERNEL);
        Self {
            files,
            read_at_start,
            other_restarts: of_dropped.chain(of_kernel).map(Into::into).chain(facts.restarts_due.clone()).collect(),
            runtime: applied_revision.runtime.filter(|_| !is_intact),
            dropped_files,
            packages: if machine.adopted { &[] } else { &facts.missing_packages },
            version,
            services,
            programs,
            altered,
            upgraded_by_hand,
        }
    }

    /// What has to start anew on a node for its files to be in force.
    pub fn restarts(&self) -> BTreeSet<String> {
        let readers = self.files.iter().chain(&self.read_at_start).flat_map(|file| &file.restart);
        readers.chain(&self.other_restarts).cloned().collect()
    }

    pub fn needs_configuring(&self) -> bool {
        !self.files.is_empty() || !self.services.is_empty() || self.runtime.is_some()
    }
}

/// How the running kernel differs from the spec. The host compares it with its files, which are compared like any.
pub fn kernel_differences(input: &PlanningInput, machine: &Machine, facts: &HostFacts) -> Vec<Difference> {
    let has_any = !facts.sysctls.is_empty() || !facts.unloaded_modules.is_empty();
    let Some(pool) = input.index.pool(&machine.pool).filter(|_| has_any) else { return Vec::new() };
    let wanted = &pool.kernel;
    let sysctls = facts.sysctls.iter().filter_map(|(name, actual)| {
        let desired = wanted.sysctls.get(name).filter(|desired| *desired != actual)?;
        let (desired, actual) = (Some(desired.as_str().into()), (!actual.is_empty()).then(|| actual.as_str().into()));
        Some(Difference { path: format!("/sysctls/{}", pointer_segment(name)), desired, actual })
    });
    let modules = facts.unloaded_modules.iter().filter(|name| wanted.modules.contains(name));
    sysctls
        .chain(modules.map(|name| Difference { path: format!("/modules/{name}"), desired: None, actual: None }))
        .collect()
}

/// The files that a node's upgrade writes. Those with a reader go with its new runtime.
pub fn files_with_upgrade(
    input: &PlanningInput,
    rendering: &dyn Rendering,
    (machine, facts): (&Machine, &HostFacts),
    (from, to): (&AppliedRevision, &AppliedRevision),
) -> Vec<Arc<ManagedFile>> {
    let mut files = HostDiff::new(input, rendering, machine, facts).read_at_start;
    if from.runtime_change(to).is_some() {
        let with_runtime =
            rendering.host_files(machine, facts, &AppliedRevision { runtime: to.runtime.clone(), ..from.clone() });
        for file in with_runtime.iter().filter(|file| file.read_by == Some("containerd")) {
            files.retain(|other| other.path != file.path);
            files.push(file.clone());
        }
    }
    files
}

pub fn api_version(input: &PlanningInput) -> Option<Version> {
    input.desired.rendering?.version().meant_by(&input.api.ok()?.version)
}

/// Whether a node at `own` cannot be taken back to `version`. A worker can, within its minor.
pub fn is_ahead(machine: &Machine, own: &Version, version: &Version) -> bool {
    own.is_newer_than(version) && (machine.role.is_controller() || own.minor != version.minor)
}

fn differs(file: &ManagedFile, facts: &HostFacts) -> bool {
    facts.files.get(&file.path) != Some(&file.digest)
        || facts.modes.get(&file.path).is_some_and(|it| *it != file.mode)
        || other_owner(file, facts).is_some()
}

/// The file's owner on the host, if that is not the one asked for.
pub fn other_owner(file: &ManagedFile, facts: &HostFacts) -> Option<String> {
    let (wanted, [user, uid, group, gid]) = (file.owner.as_ref()?, &facts.owners.get(&file.path)?[..]) else {
        return None;
    };
    let (wanted_user, wanted_group) = wanted.split_once(':').unwrap_or((wanted, ""));
    let is = |wanted: &str, name: &str, number: &str| ["", name, number].contains(&wanted);
    (!is(wanted_user, user, uid) || !is(wanted_group, group, gid)).then(|| format!("{user}:{group}"))
}

/// The add-ons of a cluster that someone else built stay as they are.
pub fn adjustments(input: &PlanningInput, rendering: &dyn Rendering) -> Vec<Adjustment> {
    if input.is_foreign() { Vec::new() } else { rendering.adjustments() }
}

pub struct Table {
    file: Arc<ManagedFile>,
    routes: Vec<(IpNet, IpAddr)>,
}

/// The network table that every node should hold. It follows the live Nodes, so it is known only when they are.
pub fn network_table(input: &PlanningInput, rendering: &dyn Rendering) -> Option<Table> {
    let api = input.api.ok()?;
    let serves = |machine: &&Arc<Machine>| {
        machine.role.is_controller() && input.is_registered(machine) && input.is_member(machine) != Some(false)
    };
    let staying = input.wanted.iter().filter_map(|host| host.machine.as_ref());
    let mut controllers: Vec<_> = staying.filter(serves).map(|machine| machine.node_address).collect();
    if controllers.is_empty() {
        let leaving = input.leaving.iter().map(|leaver| &leaver.machine);
        controllers = leaving.filter(serves).map(|machine| machine.node_address).collect();
    }
    controllers.sort();
    let spec = input.desired.spec;
    // The kernel would refuse a route through a stranger's Node on another segment, or of another family.
    let segment = preflight::segment(input).filter(|_| !spec.has_vxlan());
    let is_ipv4 = spec.network.pod_cidr.addr().is_ipv4();
    let is_of_family = |address: IpAddr| address.is_ipv4() == is_ipv4;
    let routes = api.nodes.values().filter_map(|node| Some((node.pod_range?, node.address?)));
    let routes = routes.filter(|(_, address)| segment.is_none_or(|segment| segment.contains(address)));
    let routes = routes.filter(|(range, address)| is_of_family(range.addr()) && is_of_family(*address));
    let routes = if spec.network.encapsulation.is_some() { routes.collect() } else { Vec::new() };
    // With no controller in it, the table would cut every node off.
    let table = Some(NetworkTable { controllers, routes }).filter(|table| !table.controllers.is_empty())?;
    Some(Table { file: Arc::new(rendering.network_table(&table)?), routes: table.routes })
}

pub fn changes_encapsulation(input: &PlanningInput, facts: &HostFacts) -> bool {
    facts.encapsulation.zip(input.desired.spec.network.encapsulation).is_some_and(|(actual, desired)| actual != desired)
}

/// An adopted node keeps its own routes until it lacks one.
pub fn network_files(
    rendering: &dyn Rendering,
    table: Option<&Table>,
    machine: &Machine,
    node: Option<&NodeFacts>,
    facts: &HostFacts,
) -> Vec<Arc<ManagedFile>> {
    let has_route =
        |(range, via): &(IpNet, IpAddr)| *via == machine.node_address || facts.routes.get(range) == Some(via);
    let manages_alone = |table: &&Table| {
        machine.adopted && !facts.files.contains_key(&table.file.path) && table.routes.iter().all(has_route)
    };
    let table = table.filter(|table| !manages_alone(table)).map(|table| table.file.clone());
    let pods = node.and_then(|node| rendering.pod_network(machine, facts, node.pod_range?));
    table.into_iter().chain(pods.map(Arc::new)).filter(|file| differs(file, facts)).collect()
}

/// A controller whose etcd member has been removed holds data that can never be used again.
pub fn was_expelled(input: &PlanningInput, machine: &Machine, facts: &HostFacts) -> bool {
    machine.role.is_controller()
        && facts.membership == Membership::Joined
        && input.is_member(machine) == Some(false)
        && !facts.has_healthy_etcd()
}

/// A worker that we took to a later minor than a restore has put the control plane back to.
fn outran_control_plane(input: &PlanningInput, machine: &Machine, facts: &HostFacts) -> bool {
    let Some(version) = input.desired.rendering.map(Rendering::version) else { return false };
    let half_way = input.installed(facts).filter(|_| facts.upgrading);
    let mut own = facts.applied_revision.iter().map(|applied_revision| &applied_revision.version).chain(&half_way);
    !machine.role.is_controller()
        && own.any(|own| is_ahead(machine, own, version))
        && api_version(input).is_some_and(|running| !running.is_newer_than(version))
}

/// For a worker without a Node, whose pool has other settings now: its applied revision, and the same with those.
pub fn awaits_pool_settings(
    input: &PlanningInput,
    machine: &Machine,
    facts: &HostFacts,
) -> Option<(AppliedRevision, AppliedRevision)> {
    if machine.role.is_controller() || input.api.is_err() || input.node(machine).is_some() {
        return None;
    }
    let (own, goal) = input.full_revision_of(machine, facts).zip(input.goal_of(machine, facts))?;
    let is_moving = facts.upgrading && own.version != goal.version;
    (own.pool != goal.pool && !is_moving).then(|| (own.clone(), AppliedRevision { pool: goal.pool, ..own }))
}

pub fn needs_joining(input: &PlanningInput, machine: &Machine, facts: &HostFacts) -> bool {
    // Only a bundled distribution changes the settings of a node that has no Node.
    let can_only_rejoin = !input.desired.spec.distribution.is_bundled && !machine.adopted;
    facts.membership != Membership::Joined
        || was_expelled(input, machine, facts)
        || outran_control_plane(input, machine, facts)
        || (can_only_rejoin && awaits_pool_settings(input, machine, facts).is_some())
}
