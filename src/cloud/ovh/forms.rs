//! Between OVH's objects and ours.

use crate::{
    cloud::{
        managed::{count, read},
        text,
    },
    model::{
        managed::{ClusterFacts, PoolFacts, Size, State, minor_in},
        observation::NodeFacts,
        spec::given,
    },
};
use serde_json::{Value, json};

/// A status that is new to us is waited out.
fn state(object: &Value) -> State {
    match text(&object["status"]) {
        "READY" => State::Ready,
        "DELETING" | "DELETED" => State::Deleting,
        status if status == "ERROR" || status == "SUSPENDED" || status.starts_with("USER_") => {
            State::Failed(status.into())
        }
        status => State::Busy(status.into()),
    }
}

pub fn cluster(cluster: &Value) -> Option<ClusterFacts> {
    let url = text(&cluster["url"]).trim_start_matches("https://");
    let fixed = ["region", "privateNetworkId", "nodesSubnetId"].map(|field| (field, cluster[field].clone()));
    Some(ClusterFacts {
        id: cluster["id"].as_str()?.into(),
        state: state(cluster),
        minor: minor_in(text(&cluster["version"]))?,
        endpoint: (!url.is_empty()).then(|| format!("https://{url}")),
        fixed: given(fixed.into_iter().collect()),
        update_policy: Some(text(&cluster["updatePolicy"]).into()),
        is_protected: false,
    })
}

pub fn pool(pool: &Value) -> (String, PoolFacts) {
    let (metadata, spec) = (&pool["template"]["metadata"], &pool["template"]["spec"]);
    let facts = PoolFacts {
        id: text(&pool["id"]).into(),
        state: state(pool),
        fixed: given(json!({
            "flavor": pool["flavor"],
            "antiAffinity": pool["antiAffinity"] == true,
            "monthlyBilled": pool["monthlyBilled"] == true,
            "zone": pool["availabilityZones"][0],
        })),
        size: Size {
            desired: count(&pool["desiredNodes"]),
            min: count(&pool["minNodes"]),
            max: count(&pool["maxNodes"]),
            autoscale: Some(pool["autoscale"] == true),
        },
        template: NodeFacts {
            labels: read(&metadata["labels"]),
            annotations: read(&metadata["annotations"]),
            finalizers: read(&metadata["finalizers"]),
            taints: read(&spec["taints"]),
            unschedulable: spec["unschedulable"] == true,
            ..NodeFacts::default()
        },
        minor: None,
    };
    (text(&pool["name"]).into(), facts)
}

/// OVH wants every part, and a value in every taint.
pub fn template(template: &NodeFacts) -> Value {
    let taints = template.taints.iter().map(|it| json!({"key": it.key, "value": it.value, "effect": it.effect}));
    json!({
        "metadata": {"labels": template.labels, "annotations": template.annotations, "finalizers": template.finalizers},
        "spec": {"taints": taints.collect::<Value>(), "unschedulable": template.unschedulable},
    })
}
