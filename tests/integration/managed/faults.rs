//! Whatever becomes of each kind of call, there ends up being one cluster with one pool, one minor on.

use super::shop::Shop;
use crate::support::process::eventually;
use serde_json::{Value, json};

/// The last is a lost reply, at which the service is killed.
const MODES: [&str; 5] = ["fail", "timeout", "lostReply", "lateEffect", "crash"];

/// Every mutating call there is, by the change that makes it.
fn calls(service: &str) -> [&'static [&'static str]; 6] {
    match service {
        "ovh" => [
            &["POST /kube$", "POST /nodepool$"],
            &["PUT /nodepool/"],
            &["POST /nodepool$", "DELETE /nodepool/"],
            &["POST /update$"],
            &["PUT /updatePolicy$"],
            &["DELETE /kube/[^/]+$"],
        ],
        _ => [
            &["POST /clusters$", "POST /node-groups$"],
            &["POST /update-config$"],
            &["POST /node-groups$", "DELETE /node-groups/"],
            &["POST /updates$", "POST /update-version$"],
            &[],
            &["DELETE /node-groups/", "DELETE /clusters/[^/]+$"],
        ],
    }
}

async fn sweep(name: &'static str, modes: &[&str]) {
    let mut shop = Shop::open(name).await;
    shop.cloud.set("settings", json!({"lagSeconds": 0.5})).await;
    for &mode in modes {
        let mut manifest = shop.example();
        for (phase, calls) in calls(name).into_iter().enumerate() {
            let fault = |call: &&str| {
                let (method, path) = call.split_once(' ').unwrap();
                let mut fault = json!({"mode": mode.replace("crash", "lostReply"), "method": method, "path": path});
                json_patch::merge(&mut fault, &json!({"delaySeconds": (mode == "lateEffect").then_some(2)}));
                fault
            };
            shop.cloud.set("faults", calls.iter().map(fault).collect()).await;
            match phase {
                1 => shop.pool(&mut manifest)["desired"] = 1.into(),
                2 => shop.enlarge(&mut manifest),
                3 => manifest["spec"]["version"] = "v1.33".into(),
                4 => manifest["spec"]["version"] = Value::Null,
                _ => {}
            }
            let job = if phase == 5 {
                shop.service.delete("clusters/demo").await.job_id()
            } else {
                shop.submit(&manifest).await
            };
            for position in (0..calls.len()).filter(|_| mode == "crash") {
                eventually("the call", async || {
                    (shop.cloud.read("faults").await[position]["fired"] == 1).then_some(())
                })
                .await;
                shop.service.kill();
                shop.service.restart().await;
            }
            shop.succeeded(&job).await;
            let faults = shop.cloud.read("faults").await;
            assert!(faults.as_array().unwrap().iter().all(|fault| fault["fired"] == 1), "{faults}");
            let (clusters, expected) = (shop.cloud.all("clusters").await, usize::from(phase < 5));
            assert_eq!((clusters.len(), shop.pools().await.len()), (expected, expected), "{faults}");
            let minor = if phase < 3 { "1.32" } else { "1.33" };
            assert!(
                clusters.iter().all(|it| it["version"].as_str().unwrap().starts_with(minor)),
                "{faults}: {clusters:?}"
            );
        }
        shop.cloud.assert_no_violations().await;
    }
}

#[tokio::test]
#[ignore = "long; needs postgres, lab, managed-clients, test-data"]
async fn ovh_survives_lost_replies() {
    sweep("ovh", &["lostReply"]).await;
}

#[tokio::test]
#[ignore = "long; needs postgres, lab, managed-clients"]
async fn eks_survives_lost_replies() {
    sweep("eks", &["lostReply"]).await;
}

#[tokio::test]
#[ignore = "long; needs postgres, lab, managed-clients, test-data"]
async fn ovh_survives_every_fault_and_a_crash() {
    sweep("ovh", &MODES).await;
}

#[tokio::test]
#[ignore = "long; needs postgres, lab, managed-clients"]
async fn eks_survives_every_fault_and_a_crash() {
    sweep("eks", &MODES).await;
}

#[tokio::test]
#[ignore = "needs postgres, lab, managed-clients, test-data"]
async fn a_twin_from_a_very_late_create_on_ovh_is_deleted() {
    let shop = Shop::open("ovh").await;
    shop.cloud.set("faults", json!([{"mode": "lateEffect", "nth": 1, "delaySeconds": 40}])).await;
    shop.succeeded(&shop.submit(&shop.example()).await).await;
    let has_come = async || {
        shop.cloud.writes().await.iter().filter(|it| it.ends_with("/kube")).count() == 2
            && shop.cloud.all("clusters").await.len() == 2
    };
    eventually("the late call", async || has_come().await.then_some(())).await;
    assert_eq!(shop.read().await["drift"]["items"][0]["change"], "unexpected");
    shop.reconcile().await;
    assert_eq!((shop.cloud.all("clusters").await.len(), shop.pools().await.len()), (1, 1));
    shop.clear().await;
}
