//! A cluster's place in Rancher, and the customization of Rancher's agents in it.

use super::{Affinity, ResourceRequirements, Toleration, is_default, quantity::shortest_quantity};
use crate::model::document::read_affinity;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

/// The fields in which an empty object means something else than none.
pub const MEANT_IF_EMPTY: [&str; 3] = ["overrideAffinity", "labelSelector", "namespaceSelector"];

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Agent {
    Cluster,
    Fleet,
}

impl Agent {
    pub const ALL: [Self; 2] = [Self::Cluster, Self::Fleet];

    pub fn field(self) -> &'static str {
        if self == Self::Cluster { "clusterAgent" } else { "fleetAgent" }
    }
}

/// An agent's three settings in one spelling, whoever wrote them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    pub tolerations: Vec<Value>,
    pub affinity: Option<Value>,
    pub resources: Option<Value>,
}

impl Placement {
    pub fn new(tolerations: &Value, affinity: &Value, resources: &Value) -> Self {
        let toleration = |given: &Value| {
            let mut toleration = pruned(given);
            toleration
                .as_object_mut()
                .into_iter()
                .for_each(|it| it.retain(|key, it| key != "operator" || it != "Equal"));
            toleration
        };
        let amounts = |side: &str| {
            let amount = |it: &Value| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
            let all = resources[side].as_object().into_iter().flatten();
            all.map(|(name, it)| (name, shortest_quantity(&amount(it)).unwrap_or_else(|| amount(it))))
                .collect::<Value>()
        };
        let resources = pruned(&json!({"limits": amounts("limits"), "requests": amounts("requests")}));
        let mut tolerations: Vec<_> = tolerations.as_array().into_iter().flatten().map(toleration).collect();
        tolerations.sort_by_cached_key(|it| {
            ["key", "operator", "value", "effect", "tolerationSeconds"].map(|field| it[field].to_string())
        });
        Self {
            tolerations,
            affinity: affinity.is_object().then(|| pruned(affinity)),
            resources: Some(resources).filter(|it| *it != json!({})),
        }
    }

    /// From Rancher's fields, which are also the spec's.
    pub fn of(fields: &Value) -> Self {
        Self::new(&fields["appendTolerations"], &fields["overrideAffinity"], &fields["overrideResourceRequirements"])
    }

    pub fn fields(&self) -> [(&'static str, Option<Value>); 3] {
        [
            ("appendTolerations", Some(json!(self.tolerations)).filter(|_| !self.tolerations.is_empty())),
            ("overrideAffinity", self.affinity.clone()),
            ("overrideResourceRequirements", self.resources.clone()),
        ]
    }
}

/// Without the fields that mean the same as their absence.
fn pruned(value: &Value) -> Value {
    let is_blank = |key: &str, it: &Value| {
        it.is_null()
            || it == ""
            || *it == json!([])
            || (*it == json!({}) && !MEANT_IF_EMPTY.contains(&key) && key != "preference")
    };
    match value {
        Value::Array(items) => items.iter().map(pruned).collect(),
        Value::Object(fields) => (fields.iter())
            .map(|(key, it)| (key, if key == "matchLabels" { it.clone() } else { pruned(it) }))
            .filter(|(key, it)| !is_blank(key, it))
            .collect(),
        other => other.clone(),
    }
}

impl Rancher {
    pub fn customization(&self, agent: Agent) -> Option<&AgentCustomization> {
        if agent == Agent::Cluster { self.cluster_agent.as_ref() } else { self.fleet_agent.as_ref() }
    }

    /// See `Spec::canonical`.
    pub(super) fn make_canonical(&mut self) {
        for it in [&mut self.cluster_agent, &mut self.fleet_agent].into_iter().flatten() {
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
