//! Which changes etcd's membership can safely take.

use super::input::PlanningInput;
use kubewright_core::{
    action::{Action, MachineAction, PlanGraph},
    api::problem::some_of,
    observation::{EtcdMember, HostFacts, Membership},
    record::Machine,
};
use std::{borrow::Cow, sync::Arc};

pub struct Etcd {
    pub seats: Vec<Seat>,
}

pub struct Seat {
    pub member: EtcdMember,
    /// Absent for a member that is not ours.
    pub machine: Option<Arc<Machine>>,
    /// Absent where its host could not be asked, which never counts as healthy.
    pub healthy: Option<bool>,
    /// Its join was cut short, so its data is about to be wiped, however well it votes.
    is_half_joined: bool,
}

impl Seat {
    pub fn name(&self) -> String {
        match &self.machine {
            Some(machine) => machine.node_name.clone(),
            None if self.member.name.is_empty() => format!("{:x}", self.member.id),
            None => self.member.name.clone(),
        }
    }

    pub fn is_healthy_voter(&self) -> bool {
        self.healthy == Some(true) && !self.member.learner
    }

    fn belongs_to(&self, machine: &Machine) -> bool {
        self.member.peer_address == Some(machine.node_address)
    }
}

impl Etcd {
    pub fn observed(input: &PlanningInput) -> Option<Self> {
        let controllers: Vec<_> = input.machines().filter(|(machine, _)| machine.role.is_controller()).collect();
        let mut lists = controllers.iter().filter_map(|(machine, facts)| {
            let facts = facts.ok().filter(|facts| input.has_joined(machine, facts))?;
            let plane = facts.control_plane.as_ref().filter(|plane| plane.etcd_healthy)?;
            let (name, peer_address) = (machine.node_name.clone(), Some(machine.node_address));
            let lone = plane.lone_datastore.then(|| vec![EtcdMember { id: 0, name, peer_address, learner: false }]);
            lone.map(Cow::Owned).or(plane.etcd_members.as_ref().map(Cow::Borrowed))
        });
        let members = lists.next()?;
        // Either the membership is changing, or there is more than one etcd.
        if lists.any(|other| other.len() != members.len() || other.iter().any(|member| !members.contains(member))) {
            return None;
        }
        let seat = |member: &EtcdMember| {
            let owner = controllers.iter().find(|(machine, _)| member.peer_address == Some(machine.node_address));
            let healthy = owner.and_then(|(machine, facts)| {
                let facts = facts.ok()?;
                Some(facts.has_healthy_etcd() && input.is_ours(machine, facts))
            });
            let is_half_joined =
                owner.is_some_and(|(_, facts)| facts.is_ok_and(|it| it.membership == Membership::Partial));
            let machine = owner.map(|(machine, _)| Arc::clone(machine));
            Seat { member: member.clone(), machine, healthy, is_half_joined }
        };
        Some(Self { seats: members.iter().map(seat).collect() })
    }

    pub fn member_of(&self, machine: &Machine) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.belongs_to(machine))
    }

    /// A member is added only to a cluster that is whole.
    pub fn may_add(&self) -> Result<(), String> {
        match self.seats.iter().find(|seat| !seat.is_healthy_voter()) {
            Some(seat) => Err(format!("the etcd member {} is not known to be a healthy voter", seat.name())),
            None => Ok(()),
        }
    }

    /// The healthy survivor through which `machine` can be removed, or why it cannot be.
    pub fn may_remove(&self, machine: &Machine) -> Result<Arc<Machine>, String> {
        let voters = || self.seats.iter().filter(|seat| !seat.member.learner);
        let survivors = || voters().filter(|seat| !seat.belongs_to(machine));
        let healthy = survivors().filter(|seat| seat.is_healthy_voter()).count();
        if let Some(own) = self.member_of(machine).filter(|seat| seat.is_healthy_voter()) {
            if let Some(seat) = survivors().find(|seat| seat.is_half_joined && !own.is_half_joined) {
                return Err(format!("the etcd member {} has yet to finish joining", seat.name()));
            }
            if let Some(seat) = survivors().find(|seat| !seat.is_healthy_voter()) {
                return Err(format!("the etcd member {} is not known to be healthy", seat.name()));
            }
        } else if healthy <= voters().count() / 2 {
            return Err(format!("only {healthy} of {} etcd members are known to be healthy", voters().count()));
        }
        let via = survivors().find(|seat| seat.is_healthy_voter()).and_then(|seat| seat.machine.clone());
        via.ok_or_else(|| "it is the last etcd member".to_owned())
    }
}

/// A member that is down can only gain; one that is up goes down only while all the others are up.
pub fn may_restart(input: &PlanningInput, machine: &Machine, facts: &HostFacts) -> Result<(), String> {
    if !facts.has_healthy_etcd() {
        return Ok(());
    }
    let is_member = |other: &Machine| input.is_member(other) != Some(false);
    let mut others = input.machines().filter(|(it, _)| it.role.is_controller() && it.id != machine.id && is_member(it));
    if let Some((other, _)) = others.find(|(_, facts)| !facts.is_ok_and(|it| !it.busy && it.is_serving())) {
        return Err(format!("the controller {} is not known to be healthy", other.node_name));
    }
    match input.etcd.iter().flat_map(|etcd| &etcd.seats).find(|seat| seat.machine.is_none()) {
        Some(seat) => Err(format!("the etcd member {} is not ours, so its health is not known", seat.name())),
        None => Ok(()),
    }
}

/// Why etcd would be left without a quorum if the controllers that are leaving did.
pub fn check_departures(input: &PlanningInput) -> Result<(), String> {
    let Some(etcd) = &input.etcd else {
        let controllers = input.machines().filter(|(machine, _)| machine.role.is_controller());
        let unseen: Vec<_> = controllers.filter(|(_, facts)| facts.is_err()).map(|(it, _)| &it.node_name).collect();
        let cause = if unseen.is_empty() { String::new() } else { format!(" without {}", some_of(&unseen, 10, ", ")) };
        return Err(format!("etcd has no quorum{cause}, and needs one to remove a member"));
    };
    let staying = input.wanted.iter().filter_map(|host| Some((etcd.member_of(host.machine.as_ref()?)?, host.facts)));
    // One that was wiped will join again.
    let is_sound = |(seat, facts): &(&Seat, Result<&HostFacts, _>)| {
        seat.is_healthy_voter() || facts.is_ok_and(|facts| facts.membership != Membership::Joined)
    };
    let (sound, unwell): (Vec<_>, Vec<_>) = staying.partition(is_sound);
    if unwell.is_empty() || sound.len() > unwell.len() {
        return Ok(());
    }
    let names: Vec<_> = unwell.iter().map(|(seat, _)| seat.name()).collect();
    let (sound, all) = (sound.len(), sound.len() + unwell.len());
    Err(format!(
        "only {sound} of the {all} etcd members that would stay are healthy: mend or drop {}",
        names.join(", ")
    ))
}

/// Whether one of the repairs that are planned takes a control plane down for a moment.
pub fn restarts_a_controller(graph: &PlanGraph) -> bool {
    use MachineAction::{Register, RestoreFiles};
    graph.tasks.iter().any(|task| {
        matches!(task.action, Action::Machine(_, Register { restarts: true } | RestoreFiles { disruptive: true }))
    })
}

/// It lacks its Node, and its kubelet is part of the same service as its etcd.
pub fn registers_by_restart(input: &PlanningInput, machine: &Machine) -> bool {
    let lacks_node = input.api.is_ok() && input.has_node(machine) && input.node(machine).is_none();
    lacks_node && input.desired.spec.distribution.is_bundled && machine.role.is_controller()
}

/// Fails while something under way, or already planned, may take an etcd member away.
pub fn membership_is_still(input: &PlanningInput, graph: &PlanGraph) -> Result<(), String> {
    let busy = input.machines().find(|(machine, facts)| machine.role.is_controller() && facts.is_ok_and(|it| it.busy));
    if let Some((machine, _)) = busy {
        return Err(format!("the controller {} is still running an earlier step", machine.node_name));
    }
    let is_leaving = |action: &Action| matches!(action, Action::Machine(_, MachineAction::LeaveEtcd { .. }));
    if graph.tasks.iter().any(|task| is_leaving(&task.action)) || restarts_a_controller(graph) {
        return Err("etcd takes one change at a time".into());
    }
    Ok(())
}
