//! The rules that no history may break. They are judged on the model's own state, not on what the planner believes.

use super::{
    commands::Command,
    worker::{observe_api, subject},
    world::{HOSTS, World, address, host_at, node_name},
};
use crate::{
    engine::Subject,
    model::{
        action::{Action, Harm, MachineAction},
        drift::DriftState,
        observation::{Membership, Observation},
        plan::Step,
    },
    planner::{self, Goal},
};
use std::collections::{BTreeSet, HashSet};

/// Whether etcd had a quorum, and whether it would have had one with every host powered.
#[derive(Clone, Copy)]
pub struct Quorum(bool, bool);

impl World {
    fn must_be_kept(&self) -> bool {
        self.was_established && !self.database.deleting
    }

    pub fn before_change(&self) -> Quorum {
        Quorum(self.has_quorum(), self.majority(|_| true))
    }

    pub fn check_change(&mut self, Quorum(live, intact): Quorum, command: &Command) {
        let foreseeable = self.mishaps == command.planned_after;
        let lost = (intact && !self.majority(|_| true)) || (live && foreseeable && !self.has_quorum());
        let id = || Action::Machine(command.machine.clone(), command.action.clone()).id();
        self.require(!(lost && self.must_be_kept()), || format!("{} cost etcd its quorum", id()));
    }

    pub fn check_initialisation(&mut self, host: usize) {
        let another_exists = self.hosts.iter().any(|host| host.member.is_some());
        self.require(!self.was_established && !another_exists, || format!("a second initialisation, on n{host}"));
        self.require(self.database.has_keys, || "an initialisation with keys that are not stored".into());
    }

    pub fn check_wipe(&mut self, host: usize) {
        let is_member = self.cluster.members.iter().any(|member| Some(member.id) == self.hosts[host].member);
        self.require(!(is_member && self.must_be_kept()), || format!("n{host} was reset while still an etcd member"));
    }

    /// Only the departure of a host that the caller has dropped may go ahead without seeing it, and only in the cluster.
    pub fn check_basis(&mut self, subject: &Subject, seen: &Observation, action: &Action) {
        let Action::Machine(machine, step) = action else { return };
        let host = host_at(&machine.login.address);
        let is_recorded = self.database.record.machines.iter().any(|it| it.id == machine.id);
        let is_current = self.database.record == subject.record;
        self.require(is_recorded || !is_current, || format!("{} on a host that is not on record", action.id()));
        let was_seen = seen.hosts.iter().any(|(route, facts)| host_at(route) == host && facts.is_ok());
        let is_wanted = subject.spec.hosts().any(|(_, wanted)| host_at(&wanted.address) == host);
        let in_the_cluster = matches!(step, MachineAction::LeaveEtcd { .. } | MachineAction::DeleteNode);
        let is_blind = !was_seen && (is_wanted || !in_the_cluster || seen.api.is_err());
        self.require(action.harm() != Harm::Destructive || !is_blind, || format!("{} on unknown facts", action.id()));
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
        let subject = subject(self);
        let hosts = |controllers_only: bool| -> BTreeSet<usize> {
            let chosen = subject.spec.hosts().filter(|(pool, _)| pool.role.is_controller() || !controllers_only);
            chosen.map(|(_, host)| host_at(&host.address)).collect()
        };
        let (wanted, controllers) = (hosts(false), hosts(true));
        let nodes: Vec<_> = self.cluster.nodes.keys().cloned().collect();
        self.require(nodes.iter().cloned().eq(wanted.iter().map(|&it| node_name(it))), || format!("nodes: {nodes:?}"));
        let mut members: Vec<_> = self.cluster.members.iter().map(|it| (it.peer_address, it.learner)).collect();
        members.sort();
        let voters = controllers.iter().map(|&host| (Some(address(host)), false));
        self.require(members.iter().copied().eq(voters), || format!("etcd members: {members:?}"));
        self.check_nothing_leaked(&wanted);

        let hosts = subject.routes().into_iter().map(|(route, (login, _))| (route, self.probe(&login, None))).collect();
        let seen = Observation { observed_at: Default::default(), hosts, api: observe_api(self, &subject) };
        let (plan, report) = subject.with_desired(|desired| {
            (planner::plan(desired, &seen, Goal::default()).plan(), planner::report(desired, Some(&seen), 1, None))
        });
        self.require(plan == Default::default(), || format!("the second plan is not empty: {plan:?}"));
        self.require(report.drift.state == DriftState::InSync, || format!("drift remains: {:?}", report.drift));
    }

    pub fn check_nothing_leaked(&mut self, wanted: &BTreeSet<usize>) {
        for host in 0..HOSTS {
            let facts = &self.hosts[host].facts;
            let state = (facts.claim.is_some(), facts.membership);
            let expected = if wanted.contains(&host) { (true, Membership::Joined) } else { (false, Membership::Blank) };
            self.require(state == expected, || format!("n{host} is left as {state:?}"));
        }
        let recorded = self.database.record.machines.len();
        self.require(recorded == wanted.len(), || format!("{recorded} machines are on record"));
    }
}
