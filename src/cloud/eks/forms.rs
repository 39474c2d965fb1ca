//! Between EKS's objects and ours.

use crate::{
    cloud::{
        items,
        managed::{count, read},
        text,
    },
    model::{
        managed::{ClusterFacts, PoolChange, PoolFacts, Size, State, minor_in},
        observation::{NodeFacts, NodeTaint},
        spec::{Fixed, given},
    },
};
use serde_json::{Value, json};

const EFFECTS: [(&str, &str); 3] =
    [("NoSchedule", "NO_SCHEDULE"), ("PreferNoSchedule", "PREFER_NO_SCHEDULE"), ("NoExecute", "NO_EXECUTE")];

fn state(object: &Value) -> State {
    let issues = items(&object["health"]["issues"])
        .iter()
        .map(|it| format!("; {}: {}", text(&it["code"]), text(&it["message"])));
    let words = format!("{}{}", text(&object["status"]), issues.collect::<String>());
    match text(&object["status"]) {
        "ACTIVE" => State::Ready,
        "DELETING" => State::Deleting,
        "FAILED" | "CREATE_FAILED" | "DELETE_FAILED" | "DEGRADED" => State::Failed(words),
        _ => State::Busy(words),
    }
}

fn sorted(list: &Value) -> Vec<&str> {
    let mut names: Vec<_> = items(list).iter().map(text).collect();
    names.sort_unstable();
    names
}

/// A name can be used again, so the ID holds the time of creation.
pub fn cluster(cluster: &Value) -> Option<ClusterFacts> {
    let (network, created) = (&cluster["resourcesVpcConfig"], &cluster["createdAt"]);
    let created =
        created.as_f64().map_or_else(|| text(created).to_owned(), |seconds| format!("{:.0}", seconds.floor()));
    Some(ClusterFacts {
        id: format!("{}@{created}", cluster["arn"].as_str()?),
        state: state(cluster),
        minor: minor_in(text(&cluster["version"]))?,
        endpoint: cluster["endpoint"].as_str().map(String::from),
        fixed: given(json!({
            "roleArn": cluster["roleArn"],
            "subnets": sorted(&network["subnetIds"]),
            "securityGroups": sorted(&network["securityGroupIds"]),
        })),
        update_policy: None,
        is_protected: cluster["deletionProtection"] == true,
    })
}

pub fn pool(group: &Value) -> (String, PoolFacts) {
    let taint = |it: &Value| NodeTaint {
        key: text(&it["key"]).into(),
        value: text(&it["value"]).into(),
        effect: EFFECTS.iter().find(|(_, theirs)| it["effect"] == *theirs).map_or("", |(ours, _)| ours).into(),
        time_added: None,
    };
    let [desired, min, max] = ["desiredSize", "minSize", "maxSize"].map(|field| count(&group["scalingConfig"][field]));
    let taints = items(&group["taints"]).iter().map(taint).collect();
    let facts = PoolFacts {
        id: text(&group["nodegroupArn"]).into(),
        state: state(group),
        fixed: given(json!({
            "instanceTypes": sorted(&group["instanceTypes"]),
            "spot": group["capacityType"] == "SPOT",
            "diskSize": group["diskSize"],
            "amiType": group["amiType"],
            "subnets": sorted(&group["subnets"]),
            "nodeRoleArn": group["nodeRole"],
        })),
        size: Size { desired, min, max, autoscale: None },
        template: NodeFacts { labels: read(&group["labels"]), taints, ..NodeFacts::default() },
        minor: minor_in(text(&group["version"])),
    };
    (text(&group["nodegroupName"]).into(), facts)
}

pub fn taint(taint: &NodeTaint) -> Value {
    let effect = EFFECTS.iter().find(|(ours, _)| taint.effect == *ours).map(|(_, theirs)| theirs);
    filled(json!({"key": taint.key, "value": taint.value, "effect": effect})).into()
}

/// Without its empty fields, of which EKS refuses several.
pub fn filled(object: Value) -> Fixed {
    let mut fields = given(object);
    fields.retain(|_, it| it != "" && *it != json!([]) && *it != json!({}));
    fields
}

/// EKS takes only what changes.
pub fn deltas(change: &PoolChange) -> Fixed {
    let (old, new, size) = (&change.before.template, &change.template, change.size);
    let set = new.labels.iter().filter(|(key, value)| old.labels.get(*key) != Some(value));
    let unset = old.labels.keys().filter(|key| !new.labels.contains_key(*key));
    let added = new.taints.iter().filter(|it| !old.taints.contains(it));
    let removed =
        old.taints.iter().filter(|it| !new.taints.iter().any(|kept| kept.key == it.key && kept.effect == it.effect));
    let sizes = json!({"minSize": size.min, "maxSize": size.max, "desiredSize": change.desired()});
    filled(json!({
        "labels": filled(json!({
            "addOrUpdateLabels": set.map(|(key, value)| (key, value.as_str())).collect::<Value>(),
            "removeLabels": unset.collect::<Vec<_>>(),
        })),
        "taints": filled(json!({
            "addOrUpdateTaints": added.map(taint).collect::<Value>(),
            "removeTaints": removed.map(taint).collect::<Value>(),
        })),
        "scalingConfig": (size != change.before.size).then(|| filled(sizes)),
    }))
}
