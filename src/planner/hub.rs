//! Plans a cluster's link with its hub, and describes its drift.

use super::{
    Goal,
    findings::Findings,
    input::{NOT_OBSERVED, PlanningInput},
    refusal, unavailable, waiting,
};
use kubewright_core::{
    action::{Action, PlanGraph, RecordChange},
    api::{
        drift::{Repair, ResourceKind},
        problem::pointer_segment,
    },
    code::Code,
    desired::DesiredHub,
    difference::Difference,
    hub::{Agent, Entry, HubAction, HubFacts, Link, Placement},
    observation::Unknown,
};
use serde_json::json;
use std::collections::BTreeMap;

/// The link that is to be acted on, beside what the hub holds.
struct Standing<'a> {
    hub: &'a DesiredHub,
    link: Link,
    facts: Result<&'a HubFacts, &'a Unknown>,
    /// Empty for an agent whose customization is ours to remove.
    placements: BTreeMap<Agent, Placement>,
    is_asked_for: bool,
    is_attached: bool,
    /// The spec's `clusterId`, which may not be the link's.
    named_id: Option<&'a String>,
}

impl<'a> Standing<'a> {
    fn take(input: &PlanningInput<'a>, is_leaving: bool) -> Option<Self> {
        let (spec, record) = (input.desired.spec, input.desired.record);
        let is_attached = spec.is_attached();
        let link = Link::current(&spec.hub, record).filter(|_| record.established || is_attached)?;
        let asked = spec.hub.link.as_ref().filter(|it| it.cluster_id == link.cluster_id && !is_leaving);
        let placement = |agent| asked.and(spec.hub.placements.get(&agent).cloned()).unwrap_or_default();
        let placements = link.agents.iter().map(|agent| (*agent, placement(*agent))).collect();
        let facts = input.hub.filter(|_| input.in_scope).map_or(Err(&*NOT_OBSERVED), Result::as_ref);
        let named_id = spec.hub.link.as_ref().and_then(|it| it.cluster_id.as_ref());
        Some(Self { hub: &spec.hub, link, facts, placements, is_asked_for: asked.is_some(), is_attached, named_id })
    }

    fn act(&self, action: HubAction) -> Action {
        Action::Hub(self.hub.title, action)
    }

    fn note(&self, link: Option<Link>) -> Action {
        Action::Record(RecordChange::Hub(self.hub.title, link))
    }

    fn miscustomized(&self, entry: &Entry) -> BTreeMap<Agent, Placement> {
        let differs =
            |agent: &Agent, it: &Placement| entry.customizations.get(agent).cloned().unwrap_or_default() != *it;
        self.placements
            .iter()
            .filter(|(agent, it)| differs(agent, it))
            .map(|(agent, it)| (*agent, it.clone()))
            .collect()
    }

    fn customize(&self, entry: &Entry) -> Option<Action> {
        let (owner, id, agents) = (entry.owner.clone(), entry.id.clone(), self.miscustomized(entry));
        let is_due = entry.is_redeployment_due && self.placements.contains_key(&Agent::Cluster);
        let redeploy = id.clone().filter(|_| is_due).map(|id| HubAction::Redeploy { id });
        (!agents.is_empty())
            .then_some(HubAction::Customize { owner, id, agents })
            .or(redeploy)
            .map(|action| self.act(action))
    }
}

/// What a running agent lacks. The hub adds tolerations and defaults of its own.
fn lacks(asked: &Placement, live: &Placement) -> Vec<Difference> {
    let missing = asked.tolerations.iter().filter(|it| !live.tolerations.contains(it));
    let missing = missing.map(|it| Difference {
        path: format!("/tolerations/{}", pointer_segment(it["key"].as_str().unwrap_or_default())),
        desired: Some(it.clone()),
        actual: None,
    });
    let parts = [("/affinity", &asked.affinity, &live.affinity), ("/resources", &asked.resources, &live.resources)];
    let or_empty = |it: &Option<_>| it.clone().unwrap_or(json!({}));
    let changed = parts.into_iter().filter(|(_, asked, live)| asked.is_some() && or_empty(asked) != or_empty(live));
    missing
        .chain(changed.map(|(path, asked, live)| Difference {
            path: path.into(),
            desired: asked.clone(),
            actual: live.clone(),
        }))
        .collect()
}

pub fn plan(input: &PlanningInput, goal: Goal, graph: &mut PlanGraph) {
    let Some(standing) = Standing::take(input, false) else { return };
    let DesiredHub { field, title: hub, .. } = standing.hub;
    let note = |link, after: Option<usize>, graph: &mut PlanGraph| graph.add(standing.note(link), after);
    if !standing.is_asked_for {
        return undo(&standing, goal, graph);
    }
    let facts = match standing.facts {
        Ok(facts) => facts,
        Err(unknown) => return graph.blockers.push(unavailable(unknown)),
    };
    let refuse = |graph: &mut PlanGraph, code, message: &str| graph.blockers.push(refusal(code, None, message.into()));
    let wait = |graph: &mut PlanGraph, message: &str| graph.blockers.push(waiting(Code::HubBusy, None, message.into()));
    match (&facts.entry, &standing.link.cluster_id) {
        (None, Some(id)) => return refuse(graph, Code::HubClusterMissing, &format!("{hub} has no cluster {id}")),
        (Some(entry), _) if entry.is_foreign => {
            return refuse(
                graph,
                Code::NameTaken,
                &format!("{hub} has another cluster of this name; if it is this one, set `{field}.clusterId`"),
            );
        }
        (Some(entry), _) if entry.is_deleting => return wait(graph, &format!("{hub} is removing the cluster")),
        _ => {}
    }
    let known = input.desired.record.hub.as_ref();
    let is_connected = facts.entry.as_ref().is_some_and(|entry| entry.trouble.is_none());
    if known.is_none() && standing.named_id.is_some() && !standing.is_attached && is_connected {
        match &facts.workloads {
            Err(unknown) => return graph.blockers.push(unavailable(unknown)),
            Ok(workloads) if workloads.contains_key(&Agent::Cluster) => {}
            Ok(_) => {
                let message =
                    &format!("`{field}.clusterId` is another cluster's: that is connected, and this one has no agent");
                return refuse(graph, Code::HubClusterMismatch, message);
            }
        }
    }
    let noted = (known != Some(&standing.link)).then(|| note(Some(standing.link.clone()), None, graph));
    let Some(entry) = &facts.entry else {
        graph.add(standing.act(HubAction::Register), noted);
        return;
    };
    let customized = standing.customize(entry).map(|action| graph.add(action, noted));
    let Some(id) = entry.id.clone() else { return wait(graph, &format!("{hub} has yet to give the cluster an ID")) };
    let is_upgradable = entry.may_upgrade && !standing.is_attached;
    let held = is_upgradable.then(|| {
        graph.add(standing.act(HubAction::DisableUpgrades { owner: entry.owner.clone(), id: id.clone() }), noted)
    });
    let workloads = match &facts.workloads {
        Ok(workloads) => workloads,
        Err(unknown) => return graph.blockers.push(unavailable(unknown)),
    };
    // An agent that is there already may be from an earlier registration.
    let is_stale = standing.link.cluster_id.is_none() && standing.link.installed.as_ref() != Some(&id);
    if !standing.is_attached && (is_stale || !workloads.contains_key(&Agent::Cluster)) {
        // It goes on record first, or a job that stops half-way would leave an agent that nobody removes. One that is
        // there already is not ours until it has been replaced.
        if is_stale && standing.link.installed.is_none() && workloads.is_empty() {
            if noted.is_none() {
                note(Some(Link { installed: Some(String::new()), ..standing.link.clone() }), None, graph);
            }
            return;
        }
        let link = Link { installed: Some(id.clone()), ..standing.link.clone() };
        let action = standing.act(HubAction::InstallAgent { id });
        let installed = graph.add(action, [noted, customized, held].into_iter().flatten());
        if is_stale && noted.is_none() {
            note(Some(link), Some(installed), graph);
        }
        return;
    }
    if customized.is_some() {
        return;
    }
    for (&agent, asked) in standing.placements.iter().filter(|(_, asked)| **asked != Placement::default()) {
        match workloads.get(&agent) {
            None => wait(graph, &format!("{hub} has yet to deploy the {}", agent.field())),
            Some(live) if lacks(asked, live).is_empty() => {}
            Some(_) => {
                graph.add(
                    standing.act(HubAction::RepairAgent { id: id.clone(), agent, placement: asked.clone() }),
                    noted,
                );
            }
        }
    }
    if let Some(trouble) = &entry.trouble {
        wait(graph, &format!("the cluster is not ready in {hub}: {trouble}"));
    } else if !entry.is_applied && standing.placements.contains_key(&Agent::Cluster) {
        wait(graph, &format!("{hub} has yet to redeploy its cluster agent"));
    } else if let Some(asked) =
        standing.hub.link.clone().filter(|asked| asked.agents != standing.link.agents && noted.is_none())
    {
        note(Some(Link { agents: asked.agents, ..standing.link.clone() }), None, graph);
    }
}

/// What undoing a link that the spec has dropped will come to destroy.
pub fn forecast(input: &PlanningInput) -> Option<Action> {
    let is_dropped = |it: &Standing| !it.is_asked_for && it.link.cluster_id.is_none();
    let standing = Standing::take(input, false).filter(is_dropped)?;
    let entry = standing.facts.ok().and_then(|facts| facts.entry.as_ref());
    let is_kept = entry.is_some_and(|it| it.is_foreign || (it.id.is_some() && it.id.as_ref() == standing.named_id));
    (standing.link.installed.is_some() && !is_kept).then(|| standing.act(HubAction::RemoveAgent))
}

/// Says whether a delete may go on.
pub fn leave(input: &PlanningInput, goal: Goal, graph: &mut PlanGraph) -> bool {
    if let Some(standing) = Standing::take(input, true).filter(|_| input.desired.record.hub.is_some()) {
        undo(&standing, goal, graph);
    }
    graph.is_empty()
}

/// Only a cluster that we registered is removed from the hub, which would destroy one that it had built.
fn undo(standing: &Standing, goal: Goal, graph: &mut PlanGraph) {
    let hub = standing.hub.title;
    let is_registered = standing.link.cluster_id.is_none();
    let must_clean = is_registered && standing.link.installed.is_some() && !goal.delete;
    let action = match standing.facts {
        _ if goal.correcting => return,
        Err(_) if goal.abandon_unreachable => None,
        Err(unknown) => {
            let mut blocker = unavailable(unknown);
            blocker
                .message
                .push_str(&format!("; the cluster has to leave {hub}, unless abandonUnreachable gives that up"));
            return graph.blockers.push(blocker);
        }
        Ok(HubFacts { entry: Some(entry), .. }) if !is_registered => standing.customize(entry),
        Ok(HubFacts { entry: Some(entry), .. }) if entry.is_foreign => None,
        Ok(HubFacts { entry: Some(Entry { id: Some(id), .. }), .. }) if standing.named_id == Some(id) => {
            Some(standing.note(Some(Link { cluster_id: Some(id.clone()), ..standing.link.clone() })))
        }
        Ok(HubFacts { entry: Some(entry), .. }) if entry.is_deleting && goal.abandon_unreachable => None,
        Ok(HubFacts { entry: Some(entry), .. }) if entry.is_deleting => {
            return graph.blockers.push(waiting(Code::HubBusy, None, format!("{hub} is removing the cluster")));
        }
        Ok(HubFacts { entry: Some(entry), .. }) => {
            Some(standing.act(HubAction::Deregister { owner: entry.owner.clone() }))
        }
        Ok(HubFacts { workloads: Ok(workloads), .. }) if must_clean && !workloads.is_empty() => {
            Some(standing.act(HubAction::RemoveAgent))
        }
        Ok(HubFacts { workloads: Err(unknown), .. }) if must_clean => {
            return graph.blockers.push(unavailable(unknown));
        }
        Ok(_) => None,
    };
    graph.add(action.unwrap_or(standing.note(None)), []);
}

pub fn describe(input: &PlanningInput, findings: &mut Findings) {
    let Some(standing) = Standing::take(input, false) else { return };
    let mut about =
        findings.about(ResourceKind::Hub, standing.link.cluster_id.as_deref().unwrap_or(input.desired.name));
    let (entry, workloads) = match standing.facts {
        _ if !standing.is_asked_for => return about.unexpected("", Repair::Disruptive),
        Err(unknown) => return about.unseen(unknown),
        Ok(HubFacts { entry: Some(entry), workloads }) if !entry.is_foreign => (entry, workloads),
        Ok(facts) if facts.entry.is_none() && standing.link.cluster_id.is_none() => {
            return about.missing("", Repair::Automatic);
        }
        Ok(_) => return about.missing("", Repair::Manual),
    };
    for (agent, asked) in standing.miscustomized(entry) {
        let actual = entry.customizations.get(&agent).cloned().unwrap_or_default().fields();
        for ((field, desired), (_, actual)) in asked.fields().into_iter().zip(actual).filter(|(a, b)| a != b) {
            about.differs(format!("/{}/{field}", agent.field()), desired, actual, Repair::Automatic);
        }
    }
    if entry.may_upgrade && !standing.is_attached {
        about.differs("/versionManagement", Some(false.into()), Some(true.into()), Repair::Automatic);
    }
    if let Some(trouble) = &entry.trouble {
        about.differs("/ready", Some(true.into()), Some(trouble.as_str().into()), Repair::Manual);
    }
    for agent in Agent::ALL {
        let (asked, is_ours) = (standing.placements.get(&agent), agent == Agent::Cluster && !standing.is_attached);
        let mut about = findings.about(ResourceKind::Agent, agent.field());
        match (workloads.as_ref().map(|it| it.get(&agent)), asked) {
            (_, None) if !is_ours => {}
            (Err(unknown), _) => about.unseen(unknown),
            (Ok(None), _) => about.missing("", if is_ours { Repair::Automatic } else { Repair::Manual }),
            (Ok(Some(live)), asked) => {
                about.has(asked.map(|it| lacks(it, live)).unwrap_or_default(), "", Repair::Automatic)
            }
        }
    }
}
