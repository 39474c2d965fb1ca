//! The rules that no history may break. They are judged on the model's own state, not on what the planner believes.

use super::{
    commands::Command,
    managed::FOREIGN_POOL,
    worker::{observation, scope},
    world::{World, address, host_at},
};
use kubewright_core::{
    action::{Action, Impact, MachineAction},
    api::{
        drift::{DriftItem, DriftState},
        plan::Step,
    },
    desired::DesiredState,
    observation::{Membership, Observation},
    spec::Role,
    version::Version,
};
use kubewright_planner as planner;
use kubewright_planner::Goal;
use kubewright_providers::{
    ResolvedCluster,
    spec::{Host, ObjectId},
};
use std::collections::{BTreeSet, HashSet};

/// Whether etcd had a quorum, and whether it would have had one with every host powered.
#[derive(Clone, Copy)]
pub struct Quorum(bool, bool);

impl World {
    fn must_be_kept(&self) -> bool {
        self.was_established && !self.database.deleting && !self.database.restoring
    }

    pub fn before_change(&self) -> Quorum {
        Quorum(self.has_quorum(), self.majority(|_| true))
    }

    pub fn check_change(&mut self, Quorum(live, intact): Quorum, command: &Command) {
        let foreseeable = self.mishaps == command.planned_after && command.saw_api;
        // With fewer than three members, no restart can keep the quorum.
        let must_pause = self.hosts.iter().any(|host| host.restarting && host.member.is_some()) && self.voters() < 3;
        let lost = (intact && !self.majority(|_| true)) || (live && foreseeable && !must_pause && !self.has_quorum());
        let id = || Action::Machine(command.machine.clone(), command.action.clone()).id();
        self.require(!(lost && self.must_be_kept()), || format!("{} cost etcd its quorum", id()));
    }

    fn voters(&self) -> usize {
        self.cluster.members.iter().filter(|member| !member.learner).count()
    }

    pub fn check_kubelet_skew(&mut self, host: usize, version: &Version, command: &Command) {
        let is_newer = self.api_versions().first().is_some_and(|oldest| version.minor > oldest.minor);
        let was_hidden = self.mishaps != command.planned_after || self.hosts.iter().any(|host| !host.up);
        self.require(!is_newer || was_hidden, || format!("the kubelet on n{host} is newer than an API server"));
    }

    pub fn check_upgrade(&mut self, host: usize, command: &Command, version: &Version, leads: bool) {
        let is_upgrading = |other: &usize| *other != host && self.hosts[*other].facts.upgrading;
        let spec = scope(self).spec;
        let is_wanted = |other: &usize| spec.hosts().any(|(_, it)| host_at(&it.address) == *other);
        let others = (0..self.hosts.len())
            .filter(is_upgrading)
            .filter(|other| self.hosts[*other].running.is_some() && is_wanted(other));
        let others: Vec<_> = others.collect();
        if let Some(own) = self.hosts[host].control_plane.clone() {
            self.require(own.may_become(version).is_ok(), || format!("n{host} goes from {own} to {version}"));
            self.require(others.is_empty(), || format!("n{host} is upgraded beside {others:?}"));
            let is_first = !self.api_versions().contains(version) && self.mishaps == command.planned_after;
            self.require(!is_first || leads, || format!("n{host} is the first at {version}, and does not lead"));
        } else {
            self.check_kubelet_skew(host, version, command);
            let limit = self.database.spec.upgrade.batch();
            self.require(others.len() < limit, || format!("n{host} is upgraded beside {others:?}"));
        }
    }

    pub fn check_reboot(&mut self, host: usize, job: uuid::Uuid, command: &Command) {
        self.require(!self.reboots.contains(&job), || format!("n{host} is rebooted twice"));
        self.reboots.push(job);
        let survives = self.voters() < 3
            || !self.has_quorum()
            || self.majority(|it| {
                it != host && self.hosts[it].up && (!self.distribution.is_bundled || self.service_runs(it))
            });
        self.require(survives || self.mishaps != command.planned_after, || {
            format!("rebooting n{host} costs the quorum")
        });
    }

    pub fn check_access(&mut self, host: usize) {
        let recorded = self.database.record.machines.iter().filter(|it| host_at(&it.login.address) == host);
        let has_key = recorded.into_iter().all(|it| self.hosts[host].keys.contains(&it.login.credential));
        self.require(has_key, || format!("the record is locked out of n{host}"));
    }

    pub fn check_initialisation(&mut self, host: usize, from_backup: bool) {
        let another_exists = self.hosts.iter().any(|host| host.member.is_some());
        let may = if from_backup {
            self.database.restoring && self.hosts[host].snapshot.is_some()
        } else {
            !self.was_established
        };
        self.require(may && !another_exists, || format!("a second initialisation, on n{host}"));
        self.require(self.database.has_keys, || "an initialisation with keys that are not stored".into());
    }

    pub fn check_wipe(&mut self, host: usize) {
        let is_member = self.cluster.members.iter().any(|member| Some(member.id) == self.hosts[host].member);
        self.require(!(is_member && self.must_be_kept()), || format!("n{host} was reset while still an etcd member"));
    }

    /// The API's steps are not fenced, so a worker that has lost the cluster may still take one.
    pub fn check_node_deletion(&mut self, name: &str, is_current: bool) {
        let is_member =
            self.distribution.ties_members_to_nodes && self.cluster.members.iter().any(|it| it.name == name);
        self.require(!(is_member && is_current && self.must_be_kept()), || {
            format!("the Node of the etcd member {name} was deleted")
        });
    }

    /// Only the departure of a host that the caller has dropped or given up may go ahead without seeing it, and only in the cluster.
    pub fn check_basis(
        &mut self,
        scope: &ResolvedCluster,
        seen: &Observation,
        action: &Action,
        given_up: Option<usize>,
    ) {
        let Action::Machine(machine, step) = action else { return };
        let host = host_at(&machine.login.address);
        let is_recorded = self.database.record.machines.iter().any(|it| it.id == machine.id);
        let is_current = self.database.record == scope.record;
        // A delete in a cloud gives up a silent machine, which may yet come back with its claim.
        let is_doomed = self.database.deleting && self.cloud.is_some() && self.hosts[host].facts.claim.is_some();
        self.require(is_recorded || is_doomed || !is_current, || {
            format!("{} on a host that is not on record", action.id())
        });
        let was_seen = seen.hosts.iter().any(|(route, facts)| host_at(route) == host && facts.is_ok());
        let is_it =
            |it: &Host| host_at(&it.address) == host && it.node_name.as_ref().is_none_or(|it| *it == machine.node_name);
        let is_wanted = scope.spec.hosts().any(|(_, it)| is_it(it)) && given_up != Some(host);
        let in_the_cluster = matches!(step, MachineAction::LeaveEtcd { .. } | MachineAction::DeleteNode { .. });
        let is_blind = !was_seen && (is_wanted || !in_the_cluster || seen.api.is_err());
        self.require(action.impact() != Impact::Destructive || !is_blind, || {
            format!("{} on unknown facts", action.id())
        });
    }

    pub fn check_plan(&mut self, steps: &[Step]) {
        let mut earlier = HashSet::new();
        for step in steps {
            let in_order = step.depends_on.iter().all(|id| earlier.contains(id)) && earlier.insert(&step.id);
            self.require(in_order, || format!("the step {} is repeated or out of order", step.id));
        }
    }

    /// Everything that the spec asks for exists once, nothing else is left, and a second plan is empty.
    pub fn check_converged(&mut self) {
        let scope = scope(self);
        if !self.hosts.is_empty() {
            self.check_nodes(&scope);
        }
        self.check_service(&scope);
        self.check_hub();
        let seen = observation(self, &scope);
        let plan = planner::plan(&scope.desired(), &seen, Goal::default()).plan();
        self.require(plan == Default::default(), || format!("the second plan is not empty: {plan:?}"));
        let drift = planner::report(&scope.desired(), Some(&seen), 1, None).drift;
        let is_foreign = |it: &DriftItem| it.resource.name == FOREIGN_POOL;
        let is_in_sync = drift.state == DriftState::InSync
            || (drift.unknown.is_empty() && !drift.items.is_empty() && drift.items.iter().all(is_foreign));
        self.require(is_in_sync, || format!("drift remains: {drift:?}"));
    }

    fn check_nodes(&mut self, scope: &ResolvedCluster) {
        let hosts = |is_meant: &dyn Fn(Role) -> bool| -> BTreeSet<usize> {
            scope.spec.hosts().filter(|(pool, _)| is_meant(pool.role)).map(|(_, host)| host_at(&host.address)).collect()
        };
        let (wanted, controllers) = (hosts(&|_| true), hosts(&|role| role.is_controller()));
        let with_kubelet = hosts(&|role| self.distribution.plain_controller_has_kubelet || role != Role::Controller);
        let nodes: Vec<_> = self.cluster.nodes.keys().cloned().collect();
        let names: BTreeSet<_> = with_kubelet.iter().map(|&it| self.node_name(it)).collect();
        self.require(nodes.iter().eq(&names), || format!("nodes: {nodes:?}"));
        let mut members: Vec<_> = self.cluster.members.iter().map(|it| (it.peer_address, it.learner)).collect();
        members.sort();
        let voters = controllers.iter().map(|&host| (Some(address(host)), false));
        self.require(members.iter().copied().eq(voters), || format!("etcd members: {members:?}"));
        self.check_nothing_leaked(&wanted);

        self.check_up_to_date(scope, &wanted);
        self.check_encrypted();
    }

    fn check_up_to_date(&mut self, scope: &ResolvedCluster, wanted: &BTreeSet<usize>) {
        let version = scope.spec.pinned_version().or(scope.record.version.clone().map(|resolved| resolved.version));
        for (pool, listed) in scope.spec.hosts() {
            let (number, login) = (host_at(&listed.address), scope.spec.login(pool, listed));
            let host = &self.hosts[number];
            let files = scope.spec.files.iter().filter(|file| file.is_for(&pool.name)).map(|file| file.path.clone());
            let checks = [
                ("version", self.node_version(number).cloned() == version.as_ref().map(Version::to_string)),
                ("control plane", host.control_plane == version.clone().filter(|_| pool.role.is_controller())),
                ("files", host.facts.placed == files.collect()),
                ("restarts", host.facts.restarts_due.is_empty()),
                ("hooks", host.facts.hooks_due.is_empty()),
                ("keys", host.keys == [login.credential].into()),
                ("cordon", self.cluster.nodes.get(&self.node_name(number)).is_none_or(|node| !node.unschedulable)),
            ];
            for (what, holds) in checks {
                self.require(holds, || format!("the {what} of n{number}, among {wanted:?}"));
            }
        }
        let objects = scope.spec.manifests.iter().map(|object| (ObjectId::of(object).key(), object.clone()));
        self.require(self.cluster.objects == objects.collect(), || "the objects differ".into());
    }

    pub fn check_nothing_leaked(&mut self, wanted: &BTreeSet<usize>) {
        for host in 0..self.hosts.len() {
            let facts = &self.hosts[host].facts;
            let state = (facts.claim.is_some(), facts.membership);
            let expected = if wanted.contains(&host) { (true, Membership::Joined) } else { (false, Membership::Blank) };
            self.require(state == expected, || format!("n{host} is left as {state:?}"));
        }
        self.check_cloud();
        let recorded = self.database.record.machines.len();
        self.require(recorded == wanted.len(), || format!("{recorded} machines are on record"));
    }
}
