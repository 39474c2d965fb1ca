//! Which changes etcd's membership can safely take.

use super::survey::Survey;
use crate::model::{observation::EtcdMember, record::Machine};
use std::sync::Arc;

pub struct Etcd {
    pub seats: Vec<Seat>,
}

pub struct Seat {
    pub member: EtcdMember,
    /// Absent for a member that is not ours.
    pub machine: Option<Arc<Machine>>,
    /// Absent where its host could not be asked, which never counts as healthy.
    pub healthy: Option<bool>,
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
    pub fn observed(survey: &Survey) -> Option<Self> {
        let controllers: Vec<_> = survey.machines().filter(|(machine, _)| machine.role.is_controller()).collect();
        let mut lists = controllers.iter().filter_map(|(machine, facts)| {
            let facts = facts.ok().filter(|facts| survey.has_joined(machine, facts))?;
            facts.control_plane.as_ref().filter(|plane| plane.etcd_healthy)?.etcd_members.as_ref()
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
                let serving = facts.control_plane.as_ref().is_some_and(|plane| plane.etcd_healthy);
                Some(serving && survey.is_ours(machine, facts))
            });
            Seat { member: member.clone(), machine: owner.map(|(machine, _)| Arc::clone(machine)), healthy }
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
        if self.member_of(machine).is_some_and(Seat::is_healthy_voter) {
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
