//! What a new spec would cost a cluster, for the service to judge before it stores that spec.

use super::{charts, input::PlanningInput, managed, objects::objects, quorum, rollout};
use kubewright_core::{
    desired::Desired,
    observation::{ObjectFacts, Observation},
    record::MachineId,
};
use std::collections::{HashMap, HashSet};

pub struct RemovalImpact {
    pub staying: HashSet<MachineId>,
    /// Why etcd cannot do without the controllers that would leave.
    pub quorum: Result<(), String>,
    /// Why the upgrade that is under way cannot be withdrawn.
    pub withdrawal: Result<(), String>,
    /// The claims that would be lost with each host, server or pool, by the name that a refusal gives it.
    pub local_volumes: HashMap<String, Vec<String>>,
    /// The dropped objects that would be deleted and releases that hold data, or that could not be seen.
    pub pruned: HashSet<String>,
}

pub fn removal_impact(desired: &Desired, observation: &Observation) -> RemovalImpact {
    let input = PlanningInput::new(desired, Some(observation));
    let staying = input.wanted.iter().filter_map(|host| Some(host.recorded?.id)).collect();
    let mut local_volumes = HashMap::<_, Vec<_>>::new();
    for machine in &desired.record.machines {
        let name = if desired.spec.cloud.is_some() { machine.node_name.clone() } else { machine.login.name() };
        local_volumes.entry(name).or_default().extend(input.local_volumes(&machine.node_name));
    }
    for pool in &desired.record.managed.pools {
        let claims = managed::local_volumes(&input, &pool.name);
        local_volumes.entry(format!("pool {}", pool.pool)).or_default().extend(claims);
    }
    let pruned =
        objects(&input).into_iter().filter(|it| it.wanted.is_none() && it.facts != Some(&ObjectFacts::Missing));
    let pruned = pruned.map(|object| object.id.key()).chain(charts::dropped_with_data(&input)).collect();
    let withdrawal = rollout::may_withdraw(&input).map_err(|blocker| blocker.message);
    RemovalImpact { staying, withdrawal, quorum: quorum::check_departures(&input), local_volumes, pruned }
}
