//! Whatever becomes of a call, there ends up being one of each resource, and at last none.

use super::yard::Yard;
use crate::{clusters::site::paths, support::process::eventually};
use futures::future::join_all;
use serde_json::{Value, json};

/// The last is a call that is accepted, and whose action or operation then fails.
const MODES: [&str; 4] = ["fail", "timeout", "lostReply", "actionFails"];

#[tokio::test]
#[ignore = "long; needs postgres, cloud-clients, test-data"]
async fn hetzner_survives_a_fault_in_each_mutating_call() {
    join_all(MODES.map(|mode| sweep("hetzner", mode, json!({})))).await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cloud-clients"]
async fn gce_survives_a_fault_in_each_mutating_call() {
    join_all(MODES.map(|mode| sweep("gce", mode, json!({"gce": {"sshAccess": "projectMetadata"}})))).await;
}

async fn sweep(cloud: &'static str, mode: &str, changes: Value) {
    let yard = Yard::open(cloud, &["--cloud-timeout", "2s"]).await;
    let manifest = yard.example(changes);
    yard.build(&manifest).await;
    let (census, machines, creating) =
        (yard.census().await, yard.cloud.machines().await, yard.cloud.writes().await.len());
    yard.clear().await;
    let deleting = yard.cloud.writes().await.len() - creating;
    let fired = async || yard.cloud.read("faults").await[0]["fired"] == 1;
    for nth in 1..=creating.max(deleting) {
        let fault = json!([{"mode": mode, "nth": nth}]);
        yard.cloud.set("faults", fault.clone()).await;
        yard.build(&manifest).await;
        assert!(fired().await || nth > creating, "{fault}");
        assert_eq!((yard.census().await, yard.cloud.machines().await), (census.clone(), machines.clone()), "{fault}");
        assert_eq!(paths(&yard.read().await), [""; 0], "{fault}");
        yard.cloud.set("faults", fault.clone()).await;
        yard.clear().await;
        assert!(fired().await || nth > deleting, "{fault}");
    }
    println!("note: {cloud}, {mode}: {creating} calls to create and {deleting} to delete");
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients, test-data"]
async fn c1_a_create_that_takes_effect_after_its_retry_leaves_one_of_each() {
    let yard = Yard::open("hetzner", &[]).await;
    let late = |path| json!({"mode": "lateEffect", "method": "POST", "path": path, "delaySeconds": 12});
    yard.cloud.set("faults", json!([late("/placement_groups$"), late("/servers$")])).await;
    yard.build(&yard.example(json!({}))).await;
    // Both calls have been made by now. A server that came during the delete would hold up its group's.
    tokio::time::sleep(std::time::Duration::from_secs(13)).await;
    // Only a group's name need not be unique.
    eventually("the late call", async || (yard.cloud.all("placement_groups").await.len() == 3).then_some(())).await;
    assert_eq!(yard.read().await["drift"]["items"][0]["resource"]["kind"], "placementGroup");
    yard.reconcile().await;
    assert_eq!((yard.cloud.all("placement_groups").await.len(), yard.cloud.machines().await.len()), (2, 5));
    yard.clear().await;
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients, test-data"]
async fn c1_a_job_that_is_killed_between_calls_is_taken_over() {
    for cloud in ["hetzner", "gce"] {
        let mut yard = Yard::open(cloud, &[]).await;
        let hang = json!([{"mode": "timeout", "method": "POST", "path": "/servers$|/createInstances$"}]);
        yard.cloud.set("faults", hang).await;
        let job = yard.submit(&yard.example(json!({}))).await;
        eventually("the call", async || (yard.cloud.read("faults").await[0]["fired"] == 1).then_some(())).await;
        yard.service.kill();
        yard.service.restart().await;
        yard.settle(&job).await;
        assert_eq!(yard.cloud.machines().await.len(), if cloud == "gce" { 3 } else { 5 });
        yard.clear().await;
    }
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients, test-data"]
async fn c2_a_job_waits_out_the_rate_limit_and_reads_leave_it_a_reserve() {
    let yard = Yard::open("hetzner", &[]).await;
    let job = yard.submit(&yard.example(json!({}))).await;
    eventually("a first call", async || yard.cloud.writes().await.pop()).await;
    yard.cloud.set("faults", json!([{"mode": "throttle", "seconds": 6}])).await;
    yard.settle(&job).await;
    let calls = async || yard.cloud.read("calls").await.as_array().unwrap().clone();
    let throttled = calls().await.iter().filter(|call| call["status"] == 429).count();
    assert!((1..=20).contains(&throttled), "{throttled}");
    assert_eq!(yard.cloud.machines().await.len(), 5);

    // Another cluster with the same token learns of the shortage from this one.
    yard.cloud.set("settings", json!({"rateRemaining": 200})).await;
    yard.read().await;
    let mut other = yard.example(json!({"paused": true}));
    other["metadata"]["name"] = "other".into();
    yard.service.put("clusters/other", other).await.expect(202);
    let before = calls().await.len();
    let unknown = yard.service.get("clusters/other?maxAge=0").await.expect(200)["drift"]["unknown"].take();
    assert!(unknown[0]["reason"].as_str().unwrap().contains("rate limit"), "{unknown}");
    assert_eq!(calls().await.len(), before);
    yard.clear().await;
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients, test-data"]
async fn c3_every_list_is_read_to_its_end() {
    for cloud in ["hetzner", "gce"] {
        let yard = Yard::open(cloud, &[]).await;
        yard.cloud.set("settings", json!({"maxPerPage": 1})).await;
        let mut manifest = yard.example(json!({}));
        manifest["spec"]["pools"][1][cloud]["count"] = 12.into();
        yard.build(&manifest).await;
        assert_eq!(paths(&yard.read().await), [""; 0]);
        let writes = yard.cloud.writes().await;
        yard.reconcile().await;
        assert_eq!(yard.cloud.writes().await, writes);
        if cloud == "hetzner" {
            let groups = yard.cloud.all("placement_groups").await;
            let mut sizes: Vec<_> = groups.iter().map(|group| group["servers"].as_array().unwrap().len()).collect();
            sizes.sort_unstable();
            assert_eq!(sizes, [2, 3, 10]);
        }
        yard.clear().await;
    }
}
