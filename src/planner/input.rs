//! Matches the spec's hosts, the record's machines and what was observed.
//!
//! Cycle: its constructor pairs and checks the hosts, with functions that take the input built so far.

use super::{
    firewall,
    identity::{identify, our_claim, pair, trusts_our_ca},
    index::Index,
    preflight,
    quorum::Etcd,
};
use chrono::{DateTime, Utc};
use kubewright_core::{
    action::Blocker,
    checks::Checks,
    cloud::{CloudFacts, Server, Stage},
    desired::{Desired, DesiredHost, DesiredPool},
    hub::HubFacts,
    managed::ManagedFacts,
    observation::{ApiFacts, Fact, HostFacts, Membership, NodeFacts, Observation, Unknown, UnknownCode},
    record::{AppliedRevision, Machine, Settings},
    spec::{Login, RuntimeVersions, Template},
    version::Version,
};
use std::{
    cell::OnceCell,
    collections::{HashMap, HashSet},
    sync::{Arc, LazyLock},
};

pub static NOT_OBSERVED: LazyLock<Unknown> =
    LazyLock::new(|| Unknown::new(UnknownCode::NotObserved, "it has not been observed yet"));

pub struct PlanningInput<'a> {
    pub desired: &'a Desired<'a>,
    pub observed_at: Option<DateTime<Utc>>,
    /// The spec's hosts, in its order.
    pub wanted: Vec<Wanted<'a>>,
    /// Machines on record that the spec no longer has.
    pub leaving: Vec<Leaving<'a>>,
    pub api: Result<&'a ApiFacts, &'a Unknown>,
    pub cloud: Option<&'a Fact<CloudFacts>>,
    pub managed: Result<&'a ManagedFacts, &'a Unknown>,
    pub hub: Option<&'a Fact<HubFacts>>,
    /// Known if some controller could make a quorum read.
    pub etcd: Option<Etcd>,
    /// The spec's settings, as applied revisions name them.
    pub asked: Settings,
    /// Whether the observation looked for this spec's files and objects.
    pub in_scope: bool,
    pub index: Index<'a>,
    pub firewall_rules: OnceCell<firewall::Rules>,
    /// The record's, by name.
    machines: HashMap<&'a str, &'a Machine>,
    servers: HashMap<&'a str, &'a Server>,
}

pub struct Wanted<'a> {
    pub login: Login,
    pub pool: &'a DesiredPool,
    pub host: &'a DesiredHost,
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

impl<'a> PlanningInput<'a> {
    pub fn new(desired: &'a Desired<'a>, observation: Option<&'a Observation>) -> Self {
        let facts_at = |login: &Login| {
            observation.and_then(|seen| seen.hosts.get(&login.route())).map_or(Err(&*NOT_OBSERVED), Result::as_ref)
        };
        let mut wanted = Vec::new();
        for pool in &desired.spec.pools {
            wanted.extend(pool.hosts.iter().map(|host| {
                let login = host.login.clone();
                let facts = facts_at(&login);
                let standing = match facts {
                    Ok(facts) if facts.busy => Standing::Busy,
                    Ok(facts) => Standing::Seen(facts),
                    Err(unknown) => Standing::Unknown(unknown),
                };
                Wanted {
                    login,
                    pool,
                    host,
                    template: pool.template.clone(),
                    facts,
                    recorded: None,
                    machine: None,
                    standing,
                }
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
        let cloud = observation.and_then(|seen| seen.cloud.as_ref());
        let observed_at = observation.map(|seen| seen.observed_at);
        let in_scope = observation.is_some_and(|seen| seen.scope == desired.spec.scope);
        let asked = asked_settings(desired, observation.map_or("", |seen| &seen.config_secrets));
        let mut input = Self {
            desired,
            observed_at,
            wanted,
            leaving,
            api,
            cloud,
            managed: observation.and_then(|it| it.managed.as_ref()).map_or(Err(&*NOT_OBSERVED), Result::as_ref),
            hub: observation.and_then(|it| it.hub.as_ref()),
            etcd: None,
            asked,
            in_scope,
            index: Index::new(desired.spec),
            firewall_rules: OnceCell::new(),
            machines: desired.record.machines.iter().rev().map(|it| (it.node_name.as_str(), it)).collect(),
            servers: desired.record.cloud.servers.iter().map(|it| (it.name.as_str(), it)).collect(),
        };
        input.etcd = Etcd::observed(&input);
        input.displace();
        preflight::check(&mut input);
        input
    }

    /// Every machine, staying or leaving, with what is known of its host.
    pub fn machines(&self) -> impl Iterator<Item = (&Arc<Machine>, Result<&'a HostFacts, &'a Unknown>)> {
        let staying = self.wanted.iter().filter_map(|host| Some((host.machine.as_ref()?, host.facts)));
        staying.chain(self.leaving.iter().map(|leaver| (&leaver.machine, leaver.facts)))
    }

    pub fn node(&self, machine: &Machine) -> Option<&'a NodeFacts> {
        self.api.ok()?.nodes.get(&machine.node_name)
    }

    /// The one on record.
    pub fn machine_named(&self, node: &str) -> Option<&'a Machine> {
        self.machines.get(node).copied()
    }

    /// The one on record.
    pub fn server(&self, name: &str) -> Option<&'a Server> {
        self.servers.get(name).copied()
    }

    pub fn checks(&self) -> Option<&'a Checks> {
        self.api.ok()?.checks.as_ref()
    }

    /// Someone else built the cluster, so its add-ons are not ours.
    pub fn is_foreign(&self) -> bool {
        self.desired.record.adoption.as_ref().is_some_and(|adoption| adoption.foreign)
    }

    /// One that can take a step, and whose API server is up.
    pub fn serving_controller(&self) -> Option<(&Arc<Machine>, &'a HostFacts)> {
        let serves = |(it, facts): &(&Arc<Machine>, &HostFacts)| {
            self.is_claimed(it, facts) && self.has_joined(it, facts) && facts.is_serving()
        };
        let leaving =
            self.leaving.iter().filter_map(|it| Some((&it.machine, it.facts.ok().filter(|facts| !facts.busy)?)));
        self.wanted.iter().filter_map(Wanted::seen).chain(leaving).find(serves)
    }

    /// The claims whose data is lost with this Node.
    pub fn local_volumes(&self, node: &str) -> Vec<String> {
        self.api.ok().and_then(|api| api.local_volumes.get(node)).into_iter().flatten().cloned().collect()
    }

    pub fn has_node(&self, machine: &Machine) -> bool {
        self.desired.spec.distribution.has_node(machine.role)
    }

    /// Whether the cluster knows it: by its Node, or by its etcd member where it is to have no Node.
    pub fn is_registered(&self, machine: &Machine) -> bool {
        if self.has_node(machine) { self.node(machine).is_some() } else { self.is_member(machine) == Some(true) }
    }

    /// A controller that is to have no Node has none to wait for.
    pub fn node_is_ready(&self, machine: &Machine) -> bool {
        !self.has_node(machine) || self.node(machine).is_some_and(|node| node.is_ready(self.desired.spec.network.cni))
    }

    /// Unknown while etcd's members are.
    pub fn is_member(&self, machine: &Machine) -> Option<bool> {
        self.etcd.as_ref().map(|etcd| etcd.member_of(machine).is_some())
    }

    /// The version of the program that makes the host a node.
    pub fn installed(&self, facts: &HostFacts) -> Option<Version> {
        facts.programs.get(self.desired.spec.distribution.node_program)?.parse().ok()
    }

    /// An init machine that loses its etcd data starts an empty etcd, which looks healthy and knows no other member.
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

    /// What nodes are brought to. Absent until a channel has been resolved.
    pub fn in_force(&self) -> Option<AppliedRevision> {
        let settings = self.desired.record.settings.as_ref().unwrap_or(&self.asked).clone();
        Some(AppliedRevision::new(self.desired.rendering?.version().clone(), settings))
    }

    /// The same with a machine's runtime, and its pool's own settings. An adopted node keeps its runtime.
    pub fn for_machine(&self, applied_revision: &AppliedRevision, machine: &Machine) -> AppliedRevision {
        let pool = self.index.pool(&machine.pool).map(|pool| pool.digest.clone()).unwrap_or_default();
        AppliedRevision {
            pool,
            runtime: self.runtime_of(machine, &applied_revision.version),
            ..applied_revision.clone()
        }
    }

    pub fn runtime_of(&self, machine: &Machine, version: &Version) -> Option<RuntimeVersions> {
        self.desired.spec.runtime_at(version).filter(|_| !machine.adopted)
    }

    /// What a node is brought to. One that is leaving keeps what its pool gave it.
    pub fn goal_of(&self, machine: &Machine, facts: &HostFacts) -> Option<AppliedRevision> {
        let is_leaving = machine.role.is_controller() && self.leaving.iter().any(|it| it.machine.id == machine.id);
        match facts.applied_revision.as_ref().filter(|_| is_leaving) {
            Some(own) => {
                Some(AppliedRevision { pool: own.pool.clone(), ..self.for_machine(&self.in_force()?, machine) })
            }
            None => Some(self.for_machine(&self.in_force()?, machine)),
        }
    }

    /// What a node has been brought to, or what a host would join with.
    pub fn revision_of(&self, facts: &HostFacts) -> Option<AppliedRevision> {
        let in_force = self.in_force()?;
        if facts.membership != Membership::Joined {
            return Some(in_force);
        }
        facts.applied_revision.clone().or_else(|| {
            Some(AppliedRevision { version: self.installed(facts).unwrap_or(in_force.version), ..in_force })
        })
    }

    /// The same, taking a node without an applied revision to have its pool's settings.
    pub fn full_revision_of(&self, machine: &Machine, facts: &HostFacts) -> Option<AppliedRevision> {
        let applied_revision = self.revision_of(facts)?;
        let is_own = facts.applied_revision.is_some() && facts.membership == Membership::Joined;
        Some(if is_own { applied_revision } else { self.for_machine(&applied_revision, machine) })
    }

    /// Whether the node has yet to get the version or the settings in force.
    pub fn is_outdated(&self, machine: &Machine, facts: &HostFacts) -> bool {
        let applied_revisions = self.full_revision_of(machine, facts).zip(self.goal_of(machine, facts));
        self.has_joined(machine, facts)
            && (applied_revisions.is_some_and(|(own, goal)| !own.suits(&goal, machine.role)) || facts.upgrading)
    }

    /// Whether the rollout of the spec's settings has at least begun.
    pub fn has_settings_in_force(&self) -> bool {
        self.desired.record.settings.as_ref().is_none_or(|settings| *settings == self.asked)
    }

    /// Whether no rollout of settings, begun or not, is still to reach the node.
    pub fn is_current(&self, machine: &Machine, facts: &HostFacts) -> bool {
        self.has_settings_in_force() && !self.is_outdated(machine, facts)
    }

    /// Its server will be deleted, so that it need not be reset if it does not answer.
    pub fn is_expendable(&self, machine: &Machine) -> bool {
        self.server(&machine.node_name).is_some_and(|server| server.stage == Stage::Retired)
    }

    /// Makes a staying machine one that has to leave before its host joins anew.
    pub fn condemn(&mut self, node: &str) {
        let is_it = |host: &&mut Wanted| host.recorded.is_some_and(|machine| machine.node_name == node);
        let Some(host) = self.wanted.iter_mut().find(is_it) else { return };
        self.leaving.extend(host.machine.take().map(|machine| Leaving { machine, facts: host.facts }));
        (host.recorded, host.standing) = (None, Standing::Displaced);
    }

    /// Holds back newcomers that would take a name or an address that is not free yet.
    fn displace(&mut self) {
        let names: HashSet<_> = self.leaving.iter().map(|leaver| leaver.machine.node_name.as_str()).collect();
        let addresses: HashSet<_> = self.leaving.iter().map(|leaver| leaver.machine.node_address).collect();
        let routes: HashSet<_> = self.leaving.iter().map(|leaver| leaver.machine.login.route()).collect();
        for host in self.wanted.iter_mut().filter(|host| host.is_newcomer()) {
            let taken = |new: &mut Arc<Machine>| {
                names.contains(&*new.node_name)
                    || addresses.contains(&new.node_address)
                    || routes.contains(&new.login.route())
            };
            if host.machine.take_if(taken).is_some() {
                host.standing = Standing::Displaced;
            }
        }
    }
}

fn asked_settings(desired: &Desired, secrets: &str) -> Settings {
    let mut asked = desired.rendering.map(|rendering| rendering.settings(secrets)).unwrap_or_default();
    if let Some(adoption) = &desired.record.adoption {
        let (discovered, applied) = (&adoption.discovered, &adoption.applied);
        for (part, discovered, applied) in [
            (&mut asked.cluster, &discovered.cluster, &applied.cluster),
            (&mut asked.node, &discovered.node, &applied.node),
            (&mut asked.addons, &discovered.addons, &applied.addons),
        ] {
            if part == discovered {
                part.clone_from(applied);
            }
        }
    }
    asked
}
