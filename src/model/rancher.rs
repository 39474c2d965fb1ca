//! A cluster's link with Rancher: what is on record of it, what is seen of it, and the steps that change it.

use super::{
    action::Harm,
    observation::Fact,
    record::Record,
    spec::{Agent, Placement, Spec},
};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Noted before anything is written there, so that it can be undone once the spec has dropped it. A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Link {
    pub credential: String,
    /// Absent for a cluster that we register.
    pub cluster_id: Option<String>,
    /// The agents whose customization is ours.
    pub agents: BTreeSet<Agent>,
    /// Rancher's ID in the registration manifest that we have applied.
    pub installed: Option<String>,
}

impl Link {
    pub fn asked(spec: &Spec) -> Option<Self> {
        let rancher = spec.rancher.as_ref()?;
        let agents = Agent::ALL.into_iter().filter(|agent| rancher.customization(*agent).is_some()).collect();
        Some(Self {
            credential: rancher.credential.clone(),
            cluster_id: rancher.cluster_id.clone(),
            agents,
            installed: None,
        })
    }

    /// The one to observe and act on. One that is on record is undone before another is made.
    pub fn current(spec: &Spec, record: &Record) -> Option<Self> {
        match (Self::asked(spec), &record.rancher) {
            (Some(asked), Some(known)) if asked.cluster_id == known.cluster_id => {
                Some(Self { agents: &asked.agents | &known.agents, installed: known.installed.clone(), ..asked })
            }
            (asked, known) => known.clone().or(asked),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RancherFacts {
    pub entry: Option<Entry>,
    /// The agents that the cluster has.
    pub workloads: Fact<BTreeMap<Agent, Placement>>,
}

/// What Rancher holds for a cluster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Entry {
    /// The path of the object that owns it.
    pub owner: String,
    /// Absent until Rancher has given it one.
    pub id: Option<String>,
    /// It has the name that we would register under, and is not ours.
    pub is_foreign: bool,
    pub is_deleting: bool,
    /// Rancher's words for why it is not ready.
    pub trouble: Option<String>,
    pub version: Option<String>,
    pub may_upgrade: bool,
    pub customizations: BTreeMap<Agent, Placement>,
    /// Rancher has deployed the cluster agent with the customization that it holds.
    pub is_applied: bool,
    /// It has not, and has not been told to.
    pub is_redeployment_due: bool,
}

#[derive(Clone, Debug)]
pub enum RancherAction {
    Register,
    DisableUpgrades { owner: String, id: String },
    InstallAgent { id: String },
    Customize { owner: String, id: Option<String>, agents: BTreeMap<Agent, Placement> },
    RepairAgent { id: String, agent: Agent, placement: Placement },
    Redeploy { id: String },
    Deregister { owner: String },
    RemoveAgent,
}

impl RancherAction {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Register => "registerWithRancher",
            Self::DisableUpgrades { .. } => "disableRancherUpgrades",
            Self::InstallAgent { .. } => "installRancherAgent",
            Self::Customize { .. } => "customizeAgents",
            Self::RepairAgent { .. } => "repairAgent",
            Self::Redeploy { .. } => "redeployAgent",
            Self::Deregister { .. } => "deregisterFromRancher",
            Self::RemoveAgent => "removeRancherAgent",
        }
    }

    pub fn summary(&self) -> String {
        match self {
            Self::Register => "Register the cluster with Rancher, then plan its agent".into(),
            Self::DisableUpgrades { .. } => "Switch Rancher's version management off".into(),
            Self::InstallAgent { .. } => "Apply Rancher's registration manifest".into(),
            Self::Customize { agents, .. } => {
                format!("Set {} in Rancher", Vec::from_iter(agents.keys().map(|it| it.field())).join(" and "))
            }
            Self::RepairAgent { agent, .. } => format!("Put the running {} right", agent.field()),
            Self::Redeploy { .. } => "Have Rancher deploy its cluster agent anew".into(),
            Self::Deregister { .. } => "Remove the cluster from Rancher".into(),
            Self::RemoveAgent => "Remove Rancher's agent and its rights from the cluster".into(),
        }
    }

    pub fn harm(&self) -> Harm {
        if matches!(self, Self::Deregister { .. } | Self::RemoveAgent) { Harm::Destructive } else { Harm::None }
    }
}
