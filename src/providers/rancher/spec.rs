//! A cluster's place in Rancher, and the customization of Rancher's agents in it.

use crate::{
    rancher::rules::read_affinity,
    spec::{Affinity, ResourceRequirements, Spec, Toleration},
};
use kubewright_core::{
    desired::DesiredHub,
    hub::{Agent, Link, Placement},
    spec::is_default,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeMap;
use utoipa::ToSchema;

/// Its field in a spec, which is also the kind of its credential.
pub const FIELD: &str = "rancher";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rancher {
    /// The name of a stored Rancher credential, which also holds the server's address.
    pub credential: String,
    /// Such as `c-m-abcd1234`, for a cluster that Rancher knows already. Without it, the cluster is registered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster_agent: Option<AgentCustomization>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fleet_agent: Option<AgentCustomization>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AgentCustomization {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub append_tolerations: Vec<Toleration>,
    /// Replaces Rancher's default. An empty one removes it. A patch replaces it whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub override_affinity: Option<Affinity>,
    /// The same as JSON text, in its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub override_affinity_json: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub override_resource_requirements: ResourceRequirements,
}

impl Rancher {
    pub fn customization(&self, agent: Agent) -> Option<&AgentCustomization> {
        if agent == Agent::Cluster { self.cluster_agent.as_ref() } else { self.fleet_agent.as_ref() }
    }
}

impl Spec {
    pub fn hub(&self) -> Option<&Rancher> {
        self.rancher.as_ref()
    }

    /// See `Spec::canonical`.
    pub(crate) fn make_hub_canonical(&mut self) {
        for it in self.rancher.iter_mut().flat_map(|it| [&mut it.cluster_agent, &mut it.fleet_agent]).flatten() {
            let fields = it.placement().fields().into_iter().filter_map(|(name, value)| Some((name, value?)));
            if let Ok(canonical) = serde_json::from_value(fields.collect()) {
                *it = canonical;
            }
        }
    }
}

impl AgentCustomization {
    pub fn placement(&self) -> Placement {
        let mut fields = json!(self);
        if let Some(text) = &self.override_affinity_json {
            fields["overrideAffinity"] = json!(read_affinity(text));
        }
        Placement::of(&fields)
    }
}

pub(crate) fn lower(spec: &Spec) -> DesiredHub {
    let placement = |agent| Some((agent, spec.rancher.as_ref()?.customization(agent)?.placement()));
    let placements: BTreeMap<_, _> = Agent::ALL.into_iter().filter_map(placement).collect();
    let link = spec.rancher.as_ref().map(|it| Link {
        credential: it.credential.clone(),
        cluster_id: it.cluster_id.clone(),
        agents: placements.keys().copied().collect(),
        installed: None,
    });
    DesiredHub { field: FIELD, title: "Rancher", link, placements }
}

/// A patch replaces an affinity whole, in whichever of its two forms.
pub(crate) fn clear_replaced(spec: &mut Spec, patch: &crate::document::Node) {
    let Some(rancher) = &mut spec.rancher else { return };
    for (agent, stored) in Agent::ALL.into_iter().zip([&mut rancher.cluster_agent, &mut rancher.fleet_agent]) {
        let is_given = |form| patch.at(&["spec", "rancher", agent.field(), form]).is_some_and(|it| !it.is_null());
        if let Some(stored) =
            stored.as_mut().filter(|_| is_given("overrideAffinity") || is_given("overrideAffinityJson"))
        {
            (stored.override_affinity, stored.override_affinity_json) = (None, None);
        }
    }
}
