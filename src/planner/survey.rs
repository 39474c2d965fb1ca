//! Matches the spec's hosts, the record's machines and what was observed.

use super::{preflight, quorum::Etcd, refusal};
use crate::model::{
    desired::Desired,
    observation::{ApiFacts, Claim, HostFacts, Membership, NodeFacts, Observation, Unknown, UnknownCode},
    plan::Blocker,
    record::{Machine, MachineId},
    spec::{Host, Login, Pool, Role, Template},
    template,
};
use chrono::{DateTime, Utc};
use std::{
    collections::{HashMap, HashSet},
    net::IpAddr,
    sync::{Arc, LazyLock},
};

static NOT_OBSERVED: LazyLock<Unknown> =
    LazyLock::new(|| Unknown::new(UnknownCode::NotObserved, "it has not been observed yet"));

pub struct Survey<'a> {
    pub desired: &'a Desired<'a>,
    pub observed_at: Option<DateTime<Utc>>,
    /// The spec's hosts, in its order.
    pub wanted: Vec<Wanted<'a>>,
    /// Machines on record that the spec no longer has.
    pub leaving: Vec<Leaving<'a>>,
    pub api: Result<&'a ApiFacts, &'a Unknown>,
    /// Known if some controller could make a quorum read.
    pub etcd: Option<Etcd>,
}

pub struct Wanted<'a> {
    pub login: Login,
    pub pool: &'a Pool,
    pub host: &'a Host,
    pub template: Arc<Template>,
    pub facts: Result<&'a HostFacts, &'a Unknown>,
    /// What the record holds for it.
    pub recorded: Option<&'a Machine>,
    /// What the record should hold. Always set for a host that is `Seen`.
    pub machine: Option<Arc<Machine>>,
    pub standing: Standing<'a>,
}

pub enum Standing<'a> {
    Unknown(&'a Unknown),
    Refused(Vec<Blocker>),
    Busy,
    /// A machine that is leaving still holds its host, name or address.
    Displaced,
    Seen(&'a HostFacts),
}

pub struct Leaving<'a> {
    pub machine: Arc<Machine>,
    pub facts: Result<&'a HostFacts, &'a Unknown>,
}

impl<'a> Wanted<'a> {
    pub fn seen(&self) -> Option<(&Arc<Machine>, &'a HostFacts)> {
        match self.standing {
            Standing::Seen(facts) => Some((self.machine.as_ref()?, facts)),
            _ => None,
        }
    }

    /// The Node's name once there is one, else the address.
    pub fn name(&self) -> String {
        self.recorded.map_or_else(|| self.login.name(), |machine| machine.node_name.clone())
    }

    /// Whether it is neither on record nor marked as ours.
    pub fn is_newcomer(&self) -> bool {
        self.recorded.is_none() && self.seen().is_none_or(|(_, facts)| facts.claim.is_none())
    }
}

impl<'a> Survey<'a> {
    pub fn new(desired: &'a Desired<'a>, observation: Option<&'a Observation>) -> Self {
        let facts_at = |login: &Login| {
            observation.and_then(|seen| seen.hosts.get(&login.route())).map_or(Err(&*NOT_OBSERVED), Result::as_ref)
        };
        let mut wanted = Vec::new();
        for pool in &desired.spec.pools {
            let template = Arc::new(template::effective(pool));
            wanted.extend(pool.hosts.iter().map(|host| {
                let login = desired.spec.login(pool, host);
                let facts = facts_at(&login);
                let standing = match facts {
                    Ok(facts) if facts.busy => Standing::Busy,
                    Ok(facts) => Standing::Seen(facts),
                    Err(unknown) => Standing::Unknown(unknown),
                };
                Wanted { login, pool, host, template: template.clone(), facts, recorded: None, machine: None, standing }
            }));
        }
        pair(desired, &mut wanted);
        let mut leaving: Vec<_> = wanted.iter_mut().filter_map(|host| identify(desired, host)).collect();
        let placed: HashSet<_> = (wanted.iter().filter_map(|host| Some(host.recorded?.id)))
            .chain(leaving.iter().map(|leaver| leaver.machine.id))
            .collect();
        let dropped = desired.record.machines.iter().filter(|machine| !placed.contains(&machine.id));
        leaving.extend(
            dropped.map(|machine| Leaving { facts: facts_at(&machine.login), machine: Arc::new(machine.clone()) }),
        );
        let api = observation.map_or(Err(&*NOT_OBSERVED), |seen| seen.api.as_ref());
        let observed_at = observation.map(|seen| seen.observed_at);
        let mut survey = Self { desired, observed_at, wanted, leaving, api, etcd: None };
        survey.etcd = Etcd::observed(&survey);
        survey.displace();
        preflight::check(&mut survey);
        survey
    }

    /// Every machine, staying or leaving, with what is known of its host.
    pub fn machines(&self) -> impl Iterator<Item = (&Arc<Machine>, Result<&'a HostFacts, &'a Unknown>)> {
        let staying = self.wanted.iter().filter_map(|host| Some((host.machine.as_ref()?, host.facts)));
        staying.chain(self.leaving.iter().map(|leaver| (&leaver.machine, leaver.facts)))
    }

    pub fn node(&self, machine: &Machine) -> Option<&'a NodeFacts> {
        self.api.ok()?.nodes.get(&machine.node_name)
    }

    /// A founder that loses its etcd data starts an empty etcd, which looks healthy and knows no other member.
    pub fn state_was_replaced(&self) -> bool {
        self.api.is_ok_and(|api| self.desired.record.state_id.as_ref().is_some_and(|known| *known != api.state_id))
    }

    /// Whether the host carries this machine's claim.
    pub fn is_claimed(&self, machine: &Machine, facts: &HostFacts) -> bool {
        our_claim(self.desired, facts).is_some_and(|claim| claim.machine == machine.id)
    }

    /// Whether the host holds anything of this machine, even if its claim has been deleted.
    pub fn is_ours(&self, machine: &Machine, facts: &HostFacts) -> bool {
        self.is_claimed(machine, facts) || (facts.claim.is_none() && trusts_our_ca(self.desired, facts))
    }

    pub fn has_joined(&self, machine: &Machine, facts: &HostFacts) -> bool {
        facts.membership == Membership::Joined && self.is_ours(machine, facts)
    }

    /// Holds back newcomers that would take a name or an address that is not free yet.
    fn displace(&mut self) {
        let names: HashSet<_> = self.leaving.iter().map(|leaver| leaver.machine.node_name.as_str()).collect();
        let addresses: HashSet<_> = self.leaving.iter().map(|leaver| leaver.machine.node_address).collect();
        for host in self.wanted.iter_mut().filter(|host| host.is_newcomer()) {
            let taken =
                |new: &mut Arc<Machine>| names.contains(&*new.node_name) || addresses.contains(&new.node_address);
            if host.machine.take_if(taken).is_some() {
                host.standing = Standing::Displaced;
            }
        }
    }
}

fn our_claim<'a>(desired: &Desired, facts: &'a HostFacts) -> Option<&'a Claim> {
    facts.claim.as_ref().filter(|claim| claim.cluster == desired.uid)
}

fn trusts_our_ca(desired: &Desired, facts: &HostFacts) -> bool {
    facts.ca_digest.is_some() && facts.ca_digest == desired.record.ca_digest
}

/// Finds each host's machine: by its route, or, where that is spelt anew, by its host key and a mark of ours.
fn pair<'a>(desired: &Desired<'a>, wanted: &mut [Wanted<'a>]) {
    let machines = &desired.record.machines;
    let mut by_route: HashMap<_, _> = machines.iter().map(|machine| (machine.login.route(), machine)).collect();
    for host in wanted.iter_mut() {
        host.recorded = by_route.remove(&host.login.route());
    }
    let mut unpaired: HashMap<_, _> = by_route.into_values().map(|machine| (machine.id, machine)).collect();
    let on_record: HashMap<_, _> = machines.iter().map(|machine| (machine.id, machine)).collect();
    let by_key: HashMap<_, _> = machines.iter().map(|machine| (&machine.host_key, machine.id)).collect();
    for host in wanted {
        let Ok(facts) = host.facts else { continue };
        if host.recorded.is_none() && facts.claim.is_none() && trusts_our_ca(desired, facts) {
            host.recorded = by_key.get(&facts.host_key).and_then(|id| unpaired.remove(id));
        }
        let Some(&claimed) = our_claim(desired, facts).and_then(|claim| on_record.get(&claim.machine)) else {
            continue;
        };
        if host.recorded.is_none() && claimed.host_key == facts.host_key {
            host.recorded = unpaired.remove(&claimed.id);
        }
        if host.recorded.is_none_or(|machine| machine.id != claimed.id) {
            let (name, other) = (host.login.name(), claimed.login.name());
            let message = format!(
                "{name} carries the claim of {} at {other}: list a host once, and reset a clone before adding it",
                claimed.node_name
            );
            host.standing = Standing::Refused(vec![refusal("duplicateIdentity", Some(&host.login), message)]);
        }
    }
}

/// Works out what the record should hold for a host. Returns the machine that must leave it first, if any.
fn identify<'a>(desired: &Desired, host: &mut Wanted<'a>) -> Option<Leaving<'a>> {
    let facts = match host.standing {
        Standing::Seen(facts) => facts,
        _ => {
            host.machine = host.recorded.cloned().map(Arc::new);
            return None;
        }
    };
    let identity = match (our_claim(desired, facts), host.recorded) {
        (Some(claim), _) => Ok((claim.machine, claim.node_name.clone(), claim.node_address, claim.controller)),
        (None, Some(known)) => Ok((known.id, known.node_name.clone(), known.node_address, known.role.is_controller())),
        (None, None) => preflight::choose_names(desired.spec, host, facts).map(|(name, address)| {
            (
                MachineId::derive(desired.uid, &facts.host_key, &name, address, host.pool.role),
                name,
                address,
                host.pool.role.is_controller(),
            )
        }),
    };
    let foreign = match &facts.claim {
        Some(claim) if claim.cluster != desired.uid => {
            Some(format!("the cluster {} ({}); remove it from there first", claim.cluster_name, claim.cluster))
        }
        None if facts.membership != Membership::Blank
            && !(host.recorded.is_some() && trusts_our_ca(desired, facts)) =>
        {
            Some("another Kubernetes cluster (it has files in /etc/kubernetes); reset it first".to_owned())
        }
        _ => None,
    };
    let identity = foreign.map_or(identity, |owner| {
        Err(refusal("hostInUse", Some(&host.login), format!("{} belongs to {owner}", host.login.name())))
    });
    let (id, node_name, node_address, controller) = match identity {
        Ok(identity) => identity,
        Err(blocker) => {
            host.standing = Standing::Refused(vec![blocker]);
            host.machine = host.recorded.cloned().map(Arc::new);
            return None;
        }
    };
    let (login, host_key, pool) = (host.login.clone(), facts.host_key.clone(), host.pool.name.clone());
    let machine = Machine { id, login, host_key, pool, role: host.pool.role, node_name, node_address };
    if fits(host, &machine, controller) {
        host.machine = Some(Arc::new(machine));
        return None;
    }
    // It is not torn down for an address that it could never join with.
    if let (Some(_), Err(blocker)) = (&host.host.node_address, preflight::choose_names(desired.spec, host, facts)) {
        host.standing = Standing::Refused(vec![blocker]);
        host.machine = host.recorded.cloned().map(Arc::new);
        return None;
    }
    let pool = host.recorded.take().map_or(machine.pool, |known| known.pool.clone());
    host.standing = Standing::Displaced;
    let role = if controller { Role::Controller } else { Role::Worker };
    Some(Leaving { machine: Arc::new(Machine { role, pool, ..machine }), facts: Ok(facts) })
}

/// A node cannot change its name, its address or whether it is a controller: it has to leave and join again.
fn fits(host: &Wanted, machine: &Machine, controller: bool) -> bool {
    let address = host.host.node_address.as_deref().and_then(preflight::parse_address);
    controller == host.pool.role.is_controller()
        && host.host.node_name.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(&machine.node_name))
        && address.is_none_or(|address: IpAddr| address == machine.node_address)
}
