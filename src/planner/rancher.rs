//! Plans a cluster's link with Rancher, and describes its drift.

use super::{
    Goal,
    drift::Findings,
    refusal,
    survey::{NOT_OBSERVED, Survey},
    unavailable, waiting,
};
use crate::model::{
    action::{Action, Program, RecordChange},
    drift::{Repair, ResourceKind},
    observation::{Difference, Unknown},
    problem::pointer_segment,
    rancher::{Entry, Link, RancherAction, RancherFacts},
    spec::{Agent, Distribution, Placement},
};
use serde_json::json;
use std::collections::BTreeMap;

/// The link that is to be acted on, beside what Rancher holds.
struct Standing<'a> {
    link: Link,
    facts: Result<&'a RancherFacts, &'a Unknown>,
    /// Empty for an agent whose customization is ours to remove.
    placements: BTreeMap<Agent, Placement>,
    is_asked_for: bool,
    is_attached: bool,
    /// The spec's `clusterId`, which may not be the link's.
    named_id: Option<&'a String>,
}

impl<'a> Standing<'a> {
    fn take(survey: &Survey<'a>, is_leaving: bool) -> Option<Self> {
        let (spec, record) = (survey.desired.spec, survey.desired.record);
        let is_attached = spec.distribution == Distribution::Attached;
        let link = Link::current(spec, record).filter(|_| record.established || is_attached)?;
        let asked = spec.rancher.as_ref().filter(|it| it.cluster_id == link.cluster_id && !is_leaving);
        let placement = |agent| asked.and_then(|it| Some(it.customization(agent)?.placement())).unwrap_or_default();
        let placements = link.agents.iter().map(|agent| (*agent, placement(*agent))).collect();
        let facts = survey.rancher.filter(|_| survey.in_scope).map_or(Err(&*NOT_OBSERVED), Result::as_ref);
        let named_id = spec.rancher.as_ref().and_then(|it| it.cluster_id.as_ref());
        Some(Self { link, facts, placements, is_asked_for: asked.is_some(), is_attached, named_id })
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
        let redeploy = id.clone().filter(|_| is_due).map(|id| RancherAction::Redeploy { id });
        (!agents.is_empty()).then_some(RancherAction::Customize { owner, id, agents }).or(redeploy).map(Action::Rancher)
    }
}

/// What a running agent lacks. Rancher adds tolerations and defaults of its own.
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

fn note(link: Option<Link>, after: Option<usize>, program: &mut Program) -> usize {
    program.add(Action::Record(RecordChange::Rancher(link)), after)
}

pub fn plan(survey: &Survey, goal: Goal, program: &mut Program) {
    let Some(standing) = Standing::take(survey, false) else { return };
    if !standing.is_asked_for {
        return undo(&standing, goal, program);
    }
    let facts = match standing.facts {
        Ok(facts) => facts,
        Err(unknown) => return program.blockers.push(unavailable(unknown)),
    };
    let refuse =
        |program: &mut Program, code, message: &str| program.blockers.push(refusal(code, None, message.into()));
    let wait =
        |program: &mut Program, message: &str| program.blockers.push(waiting("rancherBusy", None, message.into()));
    match (&facts.entry, &standing.link.cluster_id) {
        (None, Some(id)) => return refuse(program, "rancherClusterMissing", &format!("Rancher has no cluster {id}")),
        (Some(entry), _) if entry.is_foreign => {
            return refuse(
                program,
                "nameTaken",
                "Rancher has another cluster of this name; if it is this one, set `rancher.clusterId`",
            );
        }
        (Some(entry), _) if entry.is_deleting => return wait(program, "Rancher is removing the cluster"),
        _ => {}
    }
    let known = survey.desired.record.rancher.as_ref();
    let is_connected = facts.entry.as_ref().is_some_and(|entry| entry.trouble.is_none());
    if known.is_none() && standing.named_id.is_some() && !standing.is_attached && is_connected {
        match &facts.workloads {
            Err(unknown) => return program.blockers.push(unavailable(unknown)),
            Ok(workloads) if workloads.contains_key(&Agent::Cluster) => {}
            Ok(_) => {
                let message = "`rancher.clusterId` is another cluster's: that is connected, and this one has no agent";
                return refuse(program, "rancherClusterMismatch", message);
            }
        }
    }
    let noted = (known != Some(&standing.link)).then(|| note(Some(standing.link.clone()), None, program));
    let Some(entry) = &facts.entry else {
        program.add(Action::Rancher(RancherAction::Register), noted);
        return;
    };
    let customized = standing.customize(entry).map(|action| program.add(action, noted));
    let Some(id) = entry.id.clone() else { return wait(program, "Rancher has yet to give the cluster an ID") };
    let is_upgradable = entry.may_upgrade && !standing.is_attached;
    let held = is_upgradable.then(|| {
        program
            .add(Action::Rancher(RancherAction::DisableUpgrades { owner: entry.owner.clone(), id: id.clone() }), noted)
    });
    let workloads = match &facts.workloads {
        Ok(workloads) => workloads,
        Err(unknown) => return program.blockers.push(unavailable(unknown)),
    };
    // An agent that is there already may be from an earlier registration.
    let is_stale = standing.link.cluster_id.is_none() && standing.link.installed.as_ref() != Some(&id);
    if !standing.is_attached && (is_stale || !workloads.contains_key(&Agent::Cluster)) {
        let link = Link { installed: Some(id.clone()), ..standing.link.clone() };
        let action = Action::Rancher(RancherAction::InstallAgent { id });
        let installed = program.add(action, [noted, customized, held].into_iter().flatten());
        if is_stale && noted.is_none() {
            note(Some(link), Some(installed), program);
        }
        return;
    }
    if customized.is_some() {
        return;
    }
    for (&agent, asked) in standing.placements.iter().filter(|(_, asked)| **asked != Placement::default()) {
        match workloads.get(&agent) {
            None => wait(program, &format!("Rancher has yet to deploy the {}", agent.field())),
            Some(live) if lacks(asked, live).is_empty() => {}
            Some(_) => {
                program.add(
                    Action::Rancher(RancherAction::RepairAgent { id: id.clone(), agent, placement: asked.clone() }),
                    noted,
                );
            }
        }
    }
    if let Some(trouble) = &entry.trouble {
        wait(program, &format!("the cluster is not ready in Rancher: {trouble}"));
    } else if !entry.is_applied && standing.placements.contains_key(&Agent::Cluster) {
        wait(program, "Rancher has yet to redeploy its cluster agent");
    } else if let Some(asked) =
        Link::asked(survey.desired.spec).filter(|asked| asked.agents != standing.link.agents && noted.is_none())
    {
        note(Some(Link { agents: asked.agents, ..standing.link.clone() }), None, program);
    }
}

/// Says whether a delete may go on.
pub fn leave(survey: &Survey, goal: Goal, program: &mut Program) -> bool {
    if let Some(standing) = Standing::take(survey, true).filter(|_| survey.desired.record.rancher.is_some()) {
        undo(&standing, goal, program);
    }
    program.is_empty()
}

/// Only a cluster that we registered is removed from Rancher, which would destroy one that it had built.
fn undo(standing: &Standing, goal: Goal, program: &mut Program) {
    let is_registered = standing.link.cluster_id.is_none();
    let must_clean = is_registered && standing.link.installed.is_some() && !goal.delete;
    let action = match standing.facts {
        _ if goal.correcting => return,
        Err(_) if goal.abandon_unreachable => None,
        Err(unknown) => {
            let mut blocker = unavailable(unknown);
            blocker.message.push_str("; the cluster has to leave Rancher, unless abandonUnreachable gives that up");
            return program.blockers.push(blocker);
        }
        Ok(RancherFacts { entry: Some(entry), .. }) if !is_registered => standing.customize(entry),
        Ok(RancherFacts { entry: Some(entry), .. }) if entry.is_foreign => None,
        Ok(RancherFacts { entry: Some(Entry { id: Some(id), .. }), .. }) if standing.named_id == Some(id) => {
            Some(Action::Record(RecordChange::Rancher(Some(Link {
                cluster_id: Some(id.clone()),
                ..standing.link.clone()
            }))))
        }
        Ok(RancherFacts { entry: Some(entry), .. }) if entry.is_deleting && goal.abandon_unreachable => None,
        Ok(RancherFacts { entry: Some(entry), .. }) if entry.is_deleting => {
            return program.blockers.push(waiting("rancherBusy", None, "Rancher is removing the cluster".into()));
        }
        Ok(RancherFacts { entry: Some(entry), .. }) => {
            Some(Action::Rancher(RancherAction::Deregister { owner: entry.owner.clone() }))
        }
        Ok(RancherFacts { workloads: Ok(workloads), .. }) if must_clean && !workloads.is_empty() => {
            Some(Action::Rancher(RancherAction::RemoveAgent))
        }
        Ok(RancherFacts { workloads: Err(unknown), .. }) if must_clean => {
            return program.blockers.push(unavailable(unknown));
        }
        Ok(_) => None,
    };
    program.add(action.unwrap_or(Action::Record(RecordChange::Rancher(None))), []);
}

pub fn describe(survey: &Survey, findings: &mut Findings) {
    let Some(standing) = Standing::take(survey, false) else { return };
    let mut about =
        findings.about(ResourceKind::Rancher, standing.link.cluster_id.as_deref().unwrap_or(survey.desired.name));
    let (entry, workloads) = match standing.facts {
        _ if !standing.is_asked_for => return about.unexpected("", Repair::Disruptive),
        Err(unknown) => return about.unseen(unknown),
        Ok(RancherFacts { entry: Some(entry), workloads }) if !entry.is_foreign => (entry, workloads),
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
