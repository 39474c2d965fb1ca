//! Every subset of a template's five parts, each in a pool of its own.

use super::shop::Shop;
use serde_json::{Value, json};
use std::time::Duration;

const SUBSETS: usize = 32;

/// Which subset each pool gets, and the word in its values.
type Round = (fn(usize) -> usize, &'static str);

fn template(subset: usize, word: &str) -> Value {
    let parts = [
        (
            "labels",
            json!({"example.com/kept": word, format!("example.com/{word}"): "", "node-role.kubernetes.io/web": word}),
        ),
        ("annotations", json!({format!("example.com/{word}"): "it's \"$HOME\" é\n"})),
        (
            "taints",
            json!([{"key": "example.com/kept", "value": word, "effect": "NoSchedule"}, {"key": word, "effect": "NoExecute"}]),
        ),
        ("finalizers", json!([format!("example.com/{word}")])),
        ("unschedulable", json!(word == "first")),
    ];
    parts.into_iter().enumerate().filter(|(bit, _)| subset >> bit & 1 == 1).map(|(_, part)| part).collect()
}

/// What a Node has beyond what its service gives every one.
fn template_on(node: &Value) -> Value {
    let ours = |entries: &Value| -> Value {
        let all = entries.as_object().into_iter().flatten();
        all.filter(|(key, _)| key.starts_with("example.com/") || key.ends_with("/web"))
            .map(|(key, it)| (key, it.clone()))
            .collect()
    };
    let mut taints = node["spec"]["taints"].as_array().cloned().unwrap_or_default();
    taints.retain(|taint| !taint["key"].as_str().unwrap().starts_with("node.kubernetes.io/"));
    taints.iter_mut().for_each(|taint| drop(taint.as_object_mut().unwrap().remove("timeAdded")));
    taints.sort_by_key(|taint| taint["key"] != "example.com/kept");
    let parts = [
        ("labels", ours(&node["metadata"]["labels"])),
        ("annotations", ours(&node["metadata"]["annotations"])),
        ("taints", taints.into()),
        ("finalizers", node["metadata"]["finalizers"].clone()),
        ("unschedulable", node["spec"]["unschedulable"].clone()),
    ];
    parts.into_iter().filter(|(_, part)| ![json!({}), json!([]), Value::Null].contains(part)).collect()
}

async fn every_subset(name: &'static str, label: &str) {
    let shop = Shop::open(name).await;
    let mut manifest = shop.example();
    shop.pool(&mut manifest)["desired"] = 1.into();
    let pool = manifest["spec"]["pools"][0].clone();
    // Created with it, changed, swapped for the other parts, removed, and added.
    let rounds: [Round; 5] =
        [(|n| n, "first"), (|n| n, "second"), (|n| SUBSETS - 1 - n, "first"), (|_| 0, ""), (|n| n, "first")];
    for (subset_of, word) in rounds {
        let pools = (0..SUBSETS).map(|n| json!({"name": format!("p{n}"), "role": "worker", name: pool[name], "template": template(subset_of(n), word)}));
        manifest["spec"]["pools"] = pools.collect();
        shop.succeeded(&shop.submit(&manifest).await).await;
        let mut cluster = shop.read().await;
        // So many pools can use up the rate budget, and then reads are left out.
        if cluster.to_string().contains("rate limit") {
            tokio::time::sleep(Duration::from_secs(20)).await;
            cluster = shop.read().await;
        }
        assert_eq!(cluster["drift"]["state"], "inSync", "{:#}", cluster["drift"]);
        assert_eq!(cluster["status"]["phase"], "ready");
        let nodes = shop.kubectl().await.get("nodes")["items"].take();
        assert_eq!(nodes.as_array().unwrap().len(), SUBSETS);
        for node in nodes.as_array().unwrap() {
            let n: usize = node["metadata"]["labels"][label].as_str().unwrap()[1..].parse().unwrap();
            let mut expected = template(subset_of(n), word);
            expected.as_object_mut().unwrap().retain(|_, part| *part != false);
            assert_eq!(template_on(node), expected, "{word}, p{n}");
        }
        let pools = json!(shop.cloud.all("nodePools").await).to_string();
        assert_eq!(["first", "second"].map(|it| pools.contains(it)), ["first", "second"].map(|it| it == word));
        shop.cloud.assert_no_violations().await;
    }
    shop.clear().await;
}

#[tokio::test]
#[ignore = "long; needs postgres, lab, managed-clients, test-data"]
async fn on_ovh() {
    every_subset("ovh", "nodepool").await;
}

#[tokio::test]
#[ignore = "long; needs postgres, lab, managed-clients"]
async fn on_eks() {
    every_subset("eks", "eks.amazonaws.com/nodegroup").await;
}
