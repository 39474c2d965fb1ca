//! Rancher: its entry for the cluster, and its agents there. tests/clouds cites its source for these facts.

use super::{
    history::{History, Sabotage},
    world::World,
};
use kubewright_core::{
    desired::DesiredState,
    failure::{Effect, Failure},
    hub::{Agent, Entry, HubAction, HubFacts, Link, Placement},
    observation::{Fact, Unknown, UnknownCode},
};
use kubewright_providers::{ResolvedCluster, spec::Spec};
use rand::RngExt;
use serde_json::{Value, json};
use std::collections::BTreeMap;

const OWNED_ID: &str = "c-m-abcd1234";

pub struct Hub {
    /// Rancher has built the cluster, and would destroy it with its entry.
    owns_cluster: bool,
    entry: Option<Registration>,
    pub is_down: bool,
}

#[derive(Default)]
struct Registration {
    id: Option<String>,
    /// Another cluster has the name.
    is_foreign: bool,
    is_deleting: bool,
    may_upgrade: bool,
    customizations: BTreeMap<Agent, Placement>,
    /// What each agent was last deployed with. Rancher never undoes an edit to a running one.
    applied: BTreeMap<Agent, Placement>,
    is_forced: bool,
}

/// What the cluster's etcd holds of Rancher.
#[derive(Clone, Default)]
pub struct Agents {
    running: BTreeMap<Agent, Placement>,
    /// The entry that they connect to.
    entry: Option<String>,
}

fn customization(choice: usize) -> Value {
    let toleration = |key: &str| json!([{"key": key, "operator": "Exists"}]);
    let resources = json!({"requests": {"cpu": "1"}});
    match choice {
        0 => Value::Null,
        1 => json!({"appendTolerations": toleration("a")}),
        2 => json!({"appendTolerations": toleration("b")}),
        _ => json!({"appendTolerations": toleration("a"), "overrideResourceRequirements": resources}),
    }
}

pub fn attached_spec() -> Spec {
    let rancher = json!({"credential": "rancher", "clusterId": OWNED_ID, "clusterAgent": customization(1)});
    serde_json::from_value(json!({"distribution": "attached", "rancher": rancher})).unwrap()
}

impl Hub {
    /// One history in eleven has one, whose owner may come to register the cluster there.
    pub fn of(seed: u64, spec: &Spec) -> Option<Self> {
        let owns_cluster = spec.rancher.is_some();
        let entry = owns_cluster.then(|| Registration { id: Some(OWNED_ID.into()), ..Registration::default() });
        (owns_cluster || seed % 11 == 3).then_some(Self { owns_cluster, entry, is_down: false })
    }
}

impl Registration {
    fn asked(&self, agent: Agent) -> Placement {
        self.customizations.get(&agent).cloned().unwrap_or_default()
    }

    fn is_applied(&self, agent: Agent) -> bool {
        self.applied.get(&agent) == Some(&self.asked(agent))
    }

    /// Rancher overlooks a field that has been added or removed, unless it is told to deploy.
    fn is_overlooked(&self) -> bool {
        let fields = |it: &Placement| it.fields().map(|(_, value)| value.is_some());
        !self.is_forced
            && self.applied.get(&Agent::Cluster).is_some_and(|it| fields(it) != fields(&self.asked(Agent::Cluster)))
    }
}

impl World {
    fn is_connected(&self) -> bool {
        let Some(Hub { owns_cluster, entry: Some(entry), .. }) = &self.hub else { return false };
        let Agents { running, entry: id } = &self.cluster.agents;
        let has_api = || if self.hosts.is_empty() { self.api().is_ok() } else { self.has_quorum() };
        *owns_cluster || (running.contains_key(&Agent::Cluster) && *id == entry.id && has_api())
    }

    pub fn hub_facts(&self, scope: &ResolvedCluster, no_api: Option<&Unknown>) -> Option<Fact<HubFacts>> {
        let hub = self.hub.as_ref()?;
        Link::current(&scope.desired().spec.hub, &scope.record)?;
        if hub.is_down {
            return Some(Err(Unknown::new(UnknownCode::HubUnavailable, "Rancher does not answer")));
        }
        let entry = hub.entry.as_ref().map(|it| Entry {
            owner: "owner".into(),
            id: it.id.clone(),
            is_foreign: it.is_foreign && self.sabotage != Some(Sabotage::HubLooksOurs),
            is_deleting: it.is_deleting,
            trouble: (!self.is_connected()).then(|| "its agent has not connected".into()),
            version: None,
            may_upgrade: it.may_upgrade,
            customizations: it.customizations.clone(),
            is_applied: it.is_applied(Agent::Cluster),
            is_redeployment_due: it.applied.contains_key(&Agent::Cluster)
                && !it.is_applied(Agent::Cluster)
                && !it.is_forced,
        });
        let unseen = no_api.filter(|_| !hub.owns_cluster).cloned();
        Some(Ok(HubFacts { entry, workloads: unseen.map_or_else(|| Ok(self.cluster.agents.running.clone()), Err) }))
    }

    pub fn tick_hub(&mut self) {
        if self.hub.as_ref().is_none_or(|hub| hub.is_down) || !self.random.random_ratio(1, 3) {
            return;
        }
        let (is_connected, id) = (self.is_connected(), format!("c-{}", self.ticks));
        let entry = &mut self.hub.as_mut().unwrap().entry;
        entry.take_if(|it| it.is_deleting);
        let Some(entry) = entry else { return };
        entry.id.get_or_insert(id);
        for agent in Agent::ALL.into_iter().filter(|_| is_connected) {
            let is_due = !entry.is_applied(agent) && (agent == Agent::Fleet || !entry.is_overlooked());
            if is_due || !self.cluster.agents.running.contains_key(&agent) {
                entry.applied.insert(agent, entry.asked(agent));
                self.cluster.agents.running.insert(agent, entry.asked(agent));
            }
        }
        entry.is_forced &= !is_connected;
    }

    pub fn at_hub(&mut self, scope: &ResolvedCluster, action: &HubAction, epoch: i64) -> Effect {
        // Nothing fences a call to Rancher, or finds what a frozen worker has made for a link that is off the record.
        if epoch != self.database.epoch && self.database.record.hub != scope.record.hub {
            return Err(Failure::retryable("it has come too late"));
        }
        let Hub { owns_cluster, is_down, entry } = self.hub.as_ref().unwrap();
        let (is_down, is_foreign) = (*is_down, entry.as_ref().is_some_and(|it| it.is_foreign));
        let may_edit = matches!(action, HubAction::Register | HubAction::RemoveAgent) || !is_foreign;
        let would_destroy = *owns_cluster && matches!(action, HubAction::Deregister { .. } | HubAction::RemoveAgent);
        let needs_api = !*owns_cluster
            && matches!(
                action,
                HubAction::InstallAgent { .. } | HubAction::RepairAgent { .. } | HubAction::RemoveAgent
            );
        self.require(may_edit && !would_destroy, || format!("{} on what is not ours", action.name()));
        if is_down || (needs_api && self.api().is_err()) {
            return Err(Failure::waiting("no answer"));
        }
        let (slot, agents) = (&mut self.hub.as_mut().unwrap().entry, &mut self.cluster.agents);
        match (action, slot.as_mut()) {
            (HubAction::RemoveAgent, _) => *agents = Agents::default(),
            (HubAction::RepairAgent { agent, placement, .. }, _) => {
                agents.running.get_mut(agent).into_iter().for_each(|it| it.clone_from(placement))
            }
            (HubAction::Register, None) => {
                let customizations = scope.desired().spec.hub.placements.clone();
                *slot = Some(Registration { customizations, ..Registration::default() });
            }
            (HubAction::Register, Some(_)) | (HubAction::Deregister { .. }, None) => {}
            (_, None) => return Err(Failure::retryable("Rancher has no such cluster")),
            (HubAction::InstallAgent { id }, Some(entry)) if entry.id.as_ref() != Some(id) => {
                return Err(Failure::waiting("there is no manifest"));
            }
            (HubAction::InstallAgent { id }, Some(entry)) => {
                entry.applied.insert(Agent::Cluster, entry.asked(Agent::Cluster));
                agents.running.insert(Agent::Cluster, entry.asked(Agent::Cluster));
                agents.entry = Some(id.clone());
            }
            (HubAction::DisableUpgrades { .. }, Some(entry)) => entry.may_upgrade = false,
            (HubAction::Customize { agents, .. }, Some(entry)) => entry.customizations.extend(agents.clone()),
            (HubAction::Redeploy { .. }, Some(entry)) => entry.is_forced = true,
            (HubAction::Deregister { .. }, Some(entry)) => entry.is_deleting = true,
        }
        Ok(String::new())
    }

    /// Rancher has the cluster if and only if the spec asks for that, and the agents are as it says.
    pub fn check_hub(&mut self) {
        let Some(hub) = &self.hub else { return };
        let (asked, is_deleted) = (self.database.spec.lower(&self.database.record).hub, self.database.deleting);
        let running = &self.cluster.agents.running;
        let holds = match hub.entry.as_ref().filter(|it| !it.is_foreign) {
            None => !hub.owns_cluster && (is_deleted || (asked.link.is_none() && running.is_empty())),
            Some(entry) if is_deleted => hub.owns_cluster && entry.asked(Agent::Cluster) == Placement::default(),
            Some(entry) => {
                let is_in_force = |(agent, it): (&Agent, &Placement)| {
                    entry.asked(*agent) == *it
                        && running
                            .get(agent)
                            .is_some_and(|live| it.tolerations.iter().all(|it| live.tolerations.contains(it)))
                };
                asked.link.is_some()
                    && self.is_connected()
                    && asked.placements.iter().all(is_in_force)
                    && !entry.may_upgrade
            }
        };
        let (has_entry, running) = (hub.entry.is_some(), running.clone());
        self.require(holds, || {
            format!("Rancher is not as the spec has it: its entry is there: {has_entry}; agents: {running:?}")
        });
    }

    /// The owner of the other cluster takes it away, if ours needs the name.
    pub fn end_hub_outage(&mut self) {
        let Some(hub) = &mut self.hub else { return };
        hub.is_down = false;
        hub.entry.take_if(|it| it.is_foreign);
    }
}

impl History {
    pub fn disturb_hub(&mut self) {
        let (choice, value, agent) = (self.roll(10), self.roll(4), Agent::ALL[self.roll(2)]);
        let mut spec = json!(self.world().database.spec);
        let owns_cluster = self.world().hub.as_ref().unwrap().owns_cluster;
        match choice {
            0..=2 => json_patch::merge(
                &mut spec,
                &json!({"rancher": {"credential": "rancher", agent.field(): customization(value)}}),
            ),
            3 if !owns_cluster => json_patch::merge(&mut spec, &json!({"rancher": null})),
            _ => return self.tamper_with_hub(choice, value, agent),
        }
        let what = spec["rancher"].to_string();
        self.store(serde_json::from_value(spec).unwrap(), what);
    }

    fn tamper_with_hub(&self, choice: usize, value: usize, agent: Agent) {
        let mut guard = self.world();
        let world = &mut *guard;
        let (hub, agents) = (world.hub.as_mut().unwrap(), &mut world.cluster.agents);
        let is_named = world.database.record.hub.as_ref().is_some_and(|it| it.agents.contains(&agent));
        match (choice, &mut hub.entry) {
            (4, _) => hub.is_down = value == 0,
            (5, _) => agents.running.get_mut(&agent).into_iter().for_each(|it| *it = Placement::default()),
            (6, Some(entry)) if is_named && !world.database.deleting => {
                drop(entry.customizations.insert(agent, Placement::of(&customization(value))))
            }
            _ if hub.owns_cluster => return,
            (7, _) => drop(agents.running.remove(&agent)),
            (8, Some(entry)) => entry.may_upgrade = true,
            (9, Some(entry)) => entry.is_deleting = true,
            (_, None) if world.database.record.hub.is_none() => {
                hub.entry = Some(Registration { is_foreign: true, ..Registration::default() })
            }
            _ => return,
        }
        world.story.push(format!("Rancher is tampered with, in way {choice}, with {value} and {agent:?}"));
    }
}
