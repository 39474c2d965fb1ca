//! A cluster's link with a hub: a server that manages many clusters through agents in them.

mod agent;

pub use agent::{Agent, MEANT_IF_EMPTY, Placement};

use super::{observation::Fact, record::Record};
use crate::desired::DesiredHub;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use strum::IntoStaticStr;

/// Noted before anything is written there, so that it can be undone once the spec has dropped it. A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Link {
    pub credential: String,
    /// Absent for a cluster that we register.
    pub cluster_id: Option<String>,
    /// The agents whose customization is ours.
    pub agents: BTreeSet<Agent>,
    /// The hub's ID in the registration manifest that we have applied. Empty while the cluster may have any of ours.
    pub installed: Option<String>,
}

impl Link {
    /// The one to observe and act on. One that is on record is undone before another is made.
    pub fn current(hub: &DesiredHub, record: &Record) -> Option<Self> {
        match (hub.link.clone(), &record.hub) {
            (Some(asked), Some(known)) if asked.cluster_id == known.cluster_id => {
                Some(Self { agents: &asked.agents | &known.agents, installed: known.installed.clone(), ..asked })
            }
            (asked, known) => known.clone().or(asked),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HubFacts {
    pub entry: Option<Entry>,
    /// The agents that the cluster has.
    pub workloads: Fact<BTreeMap<Agent, Placement>>,
}

/// What the hub holds for a cluster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Entry {
    /// The path of the object that owns it.
    pub owner: String,
    /// Absent until the hub has given it one.
    pub id: Option<String>,
    /// It has the name that we would register under, and is not ours.
    pub is_foreign: bool,
    pub is_deleting: bool,
    /// The hub's words for why it is not ready.
    pub trouble: Option<String>,
    pub version: Option<String>,
    pub may_upgrade: bool,
    pub customizations: BTreeMap<Agent, Placement>,
    /// The hub has deployed the cluster agent with the customization that it holds.
    pub is_applied: bool,
    /// It has not, and has not been told to.
    pub is_redeployment_due: bool,
}

#[derive(Clone, Debug, IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum HubAction {
    #[strum(serialize = "registerWithRancher")]
    Register,
    #[strum(serialize = "disableRancherUpgrades")]
    DisableUpgrades {
        owner: String,
        id: String,
    },
    #[strum(serialize = "installRancherAgent")]
    InstallAgent {
        id: String,
    },
    #[strum(serialize = "customizeAgents")]
    Customize {
        owner: String,
        id: Option<String>,
        agents: BTreeMap<Agent, Placement>,
    },
    RepairAgent {
        id: String,
        agent: Agent,
        placement: Placement,
    },
    #[strum(serialize = "redeployAgent")]
    Redeploy {
        id: String,
    },
    #[strum(serialize = "deregisterFromRancher")]
    Deregister {
        owner: String,
    },
    #[strum(serialize = "removeRancherAgent")]
    RemoveAgent,
}

impl HubAction {
    pub fn name(&self) -> &'static str {
        self.into()
    }

    pub fn summary(&self, hub: &str) -> String {
        match self {
            Self::Register => format!("Register the cluster with {hub}, then plan its agent"),
            Self::DisableUpgrades { .. } => format!("Switch {hub}'s version management off"),
            Self::InstallAgent { .. } => format!("Apply {hub}'s registration manifest"),
            Self::Customize { agents, .. } => {
                format!("Set {} in {hub}", Vec::from_iter(agents.keys().map(|it| it.field())).join(" and "))
            }
            Self::RepairAgent { agent, .. } => format!("Put the running {} right", agent.field()),
            Self::Redeploy { .. } => format!("Have {hub} deploy its cluster agent anew"),
            Self::Deregister { .. } => format!("Remove the cluster from {hub}"),
            Self::RemoveAgent => format!("Remove {hub}'s agent and its rights from the cluster"),
        }
    }
}

/// The reasons that the `Ready` condition of an attached cluster gives.
#[derive(Clone, Copy, IntoStaticStr)]
pub enum HubVerdict {
    #[strum(serialize = "ReadyInRancher")]
    Ready,
    #[strum(serialize = "NotReadyInRancher")]
    NotReady,
}
