//! What a cloud will not do is heard once, and said plainly.

use super::yard::Yard;
use crate::support::process::eventually;
use reqwest::Method;
use serde_json::{Value, json};

#[tokio::test]
#[ignore = "needs postgres, cloud-clients, test-data"]
async fn c4_a_refused_create_is_not_repeated_unasked() {
    for (cloud, path, words) in
        [("hetzner", "/servers", "resource_limit_exceeded"), ("gce", "/createInstances", "forbidden")]
    {
        let yard = Yard::open(cloud, &["--observe-interval", "1s"]).await;
        let mut manifest = yard.example(json!({"driftPolicy": "correct"}));
        manifest["spec"]["pools"][0][cloud]["count"] = 1.into();
        manifest["spec"]["pools"][1][cloud]["count"] = 0.into();
        let refusal = json!([{"mode": "refuse", "method": "POST", "path": format!("{path}$"), "times": 100}]);
        yard.cloud.set("faults", refusal).await;
        let message = yard.failure(&yard.submit(&manifest).await).await;
        assert!(message.contains(words) && (cloud == "gce" || message.contains("(request ")), "{message}");
        let calls = async || yard.cloud.read("calls").await.as_array().unwrap().len();
        let before = calls().await;
        eventually("some observations", async || (calls().await > before + 40).then_some(())).await;
        assert_eq!(yard.cloud.read("faults").await[0]["fired"], 1);

        yard.cloud.set("faults", json!([])).await;
        yard.build(&manifest).await;
        assert_eq!(yard.cloud.machines().await, ["demo-control-1"]);
        yard.clear().await;
    }
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients, test-data"]
async fn c4_a_stranger_with_our_name_is_neither_adopted_nor_deleted() {
    let strangers = [
        ("hetzner", "firewalls", json!({"name": "demo-firewall"})),
        ("gce", "global/networks", json!({"name": "demo-network", "autoCreateSubnetworks": false})),
    ];
    for (cloud, collection, body) in strangers {
        let mut yard = Yard::open(cloud, &[]).await;
        yard.cloud.by_hand(Method::POST, collection, body).await;
        yard.bare = yard.cloud.read("state").await;
        let message = yard.failure(&yard.submit(&yard.example(json!({}))).await).await;
        assert!(message.contains("exists, and is not this cluster's"), "{message}");
        assert_eq!(yard.cloud.writes().await.iter().filter(|call| call.ends_with(collection)).count(), 2);
        yard.clear().await;
    }
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients, test-data"]
async fn nothing_is_created_for_a_pool_that_the_catalogue_lacks() {
    let cases: [(_, &[(Value, &str)]); 2] = [
        (
            "hetzner",
            &[
                (json!({"type": "cx99"}), "no server type cx99, only "),
                (json!({"type": "cx11"}), "cx11 "),
                (json!({"image": "plan9"}), "no image plan9 for x86"),
                (json!({"location": "mars1"}), "no location mars1"),
                (json!({"location": "ash"}), "outside the cluster's network zone"),
            ],
        ),
        (
            "gce",
            &[
                (json!({"type": "e9-huge"}), "no machine type e9-huge"),
                (json!({"image": "debian-cloud/debian-1"}), "no image "),
                (json!({"type": "t2a-standard-1"}), "is ARM64"),
                (json!({"zone": "europe-west1-z"}), "no zone europe-west1-z"),
            ],
        ),
    ];
    for (cloud, cases) in cases {
        let yard = Yard::open(cloud, &[]).await;
        for (change, words) in cases {
            let mut manifest = yard.example(json!({}));
            json_patch::merge(&mut manifest["spec"]["pools"][1][cloud], change);
            let message = yard.refusal(&manifest).await;
            assert!(message.contains("pool apps: ") && message.contains(words), "{message}");
        }
        yard.clear().await;
        assert_eq!(yard.cloud.writes().await, [""; 0]);
    }
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients"]
async fn a_group_that_gets_no_machines_fails_the_job_with_googles_reason() {
    let yard = Yard::open("gce", &[]).await;
    yard.cloud.set("settings", json!({"stockout": true})).await;
    let message = yard.failure(&yard.submit(&yard.example(json!({}))).await).await;
    assert!(message.contains("ZONE_RESOURCE_POOL_EXHAUSTED"), "{message}");
    yard.clear().await;
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients, test-data"]
async fn a_wrong_token_or_an_empty_project_deletes_and_forgets_nothing() {
    let yard = Yard::open("hetzner", &[]).await;
    yard.build(&yard.example(json!({}))).await;
    yard.service.delete("credentials/hcloud").await.problem(409, "credentialInUse");
    yard.service.put("credentials/hcloud", json!({"hetzner": {"token": "8675309"}})).await.expect(200);
    let unknown = yard.read().await["drift"]["unknown"].take();
    assert_eq!((&unknown[0]["resource"]["kind"], &unknown[0]["code"]), (&json!("cloud"), &json!("cloudRefused")));
    assert!(yard.failure(&yard.service.delete("clusters/demo").await.job_id()).await.contains("unauthorized"));

    let token = format!("\u{feff}{}\r\n", yard.cloud.credential["hetzner"]["token"].as_str().unwrap());
    yard.service.put("credentials/hcloud", json!({"hetzner": {"token": token}})).await.expect(200);
    yard.cloud.set("reset", json!({})).await;
    assert!(
        yard.failure(&yard.service.post("clusters/demo/reconcile", "").await.job_id()).await.contains("right project")
    );
    assert!(yard.failure(&yard.service.delete("clusters/demo").await.job_id()).await.contains("right project"));
    assert_eq!(yard.cloud.writes().await, [""; 0]);
    yard.service
        .job_in(&yard.service.delete("clusters/demo?abandonUnreachable=true").await.job_id(), "succeeded")
        .await;
    assert!(!yard.service.log().contains(token.trim_matches(|c: char| !c.is_alphanumeric())));
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients, test-data"]
async fn what_machines_were_made_with_cannot_change_and_removals_need_leave() {
    let yard = Yard::open("hetzner", &[]).await;
    let reply = yard.service.put("clusters/demo", yard.example(json!({"hetzner": {"credential": "deploy"}}))).await;
    assert_eq!(reply.expect(422)["errors"][0]["path"], "/spec/hetzner/credential");
    let manifest = yard.example(json!({}));
    let plan = yard.service.post("clusters/demo/plan", &manifest).await.expect(200);
    let path = format!("clusters/demo?expectPlan={}", plan["digest"].as_str().unwrap());
    yard.settle(&yard.service.put(&path, &manifest).await.job_id()).await;

    let refusal = async |pointer: &str, change: Value, status| {
        let mut changed = manifest.clone();
        json_patch::merge(changed.pointer_mut(pointer).unwrap(), &change);
        yard.service.put("clusters/demo", changed).await.expect(status)
    };
    for (change, removals) in [
        (json!({"count": 1}), json!(["demo-apps-2"])),
        (json!({"count": 1, "remove": ["DEMO-apps-1"]}), json!(["demo-apps-1"])),
        (json!({"image": "ubuntu-24.04"}), json!(["demo-apps-1", "demo-apps-2"])),
    ] {
        assert_eq!(refusal("/spec/pools/1/hetzner", change, 409).await["removals"], removals);
    }
    for (pointer, change, path) in [
        ("/spec/hetzner", json!({"location": "nbg1"}), "/spec/hetzner/location"),
        ("/spec/hetzner", json!({"network": {"nodeCidr": "10.1.0.0/16"}}), "/spec/hetzner/network/nodeCidr"),
        ("/spec/pools/1/hetzner", json!({"remove": ["demo-control-1"]}), "/spec/pools/1/hetzner/remove/0"),
        ("/spec/pools/1", json!({"role": "controller"}), "/spec/pools/1"),
    ] {
        assert_eq!(refusal(pointer, change, 422).await["errors"][0]["path"], path);
    }
    yard.clear().await;
}
