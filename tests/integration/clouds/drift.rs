//! What people do at a cloud's console is reported, and put right where that is safe.

use super::yard::Yard;
use crate::{clusters::site::paths, support::loopback::new_private_key};
use reqwest::Method;
use serde_json::{Value, json};

#[tokio::test]
#[ignore = "needs postgres, cloud-clients, test-data"]
async fn hetzner() {
    let yard = Yard::open("hetzner", &[]).await;
    yard.build(&yard.example(json!({}))).await;
    let cloud = &yard.cloud;
    let id = async |kind: &str, name| format!("{kind}/{}", cloud.named(kind, name).await["id"]);
    let act =
        async |path: &str, verb: &str, body| cloud.by_hand(Method::POST, &format!("{path}/actions/{verb}"), body).await;
    let (resized, unmarked) = (id("servers", "demo-apps-2").await, id("servers", "demo-control-3").await);
    cloud.by_hand(Method::DELETE, &id("servers", "demo-apps-1").await, Value::Null).await;
    act(&resized, "poweroff", Value::Null).await;
    act(&resized, "change_type", json!({"server_type": "cpx22", "upgrade_disk": false})).await;
    let open = json!({"direction": "in", "protocol": "tcp", "port": "1-65535", "source_ips": ["0.0.0.0/0"]});
    act(&id("firewalls", "demo-firewall").await, "set_rules", json!({"rules": [open]})).await;
    act(&id("load_balancers", "demo-api").await, "delete_service", json!({"listen_port": 6443})).await;
    let labels = cloud.named("servers", "demo-control-3").await["labels"].take();
    let key = cloud.all("ssh_keys").await[0]["id"].take();
    let stray =
        json!({"name": "copy", "server_type": "cx23", "image": "debian-13", "labels": labels, "ssh_keys": [key]});
    cloud.by_hand(Method::POST, "servers", stray).await;
    cloud.by_hand(Method::PUT, &unmarked, json!({"labels": {}})).await;
    cloud.by_hand(Method::PUT, &id("servers", "demo-control-2").await, json!({"name": "renamed"})).await;

    let manual = ["server copy ", "server demo-apps-2 /type", "server demo-control-3 /labels"];
    let repairable = [
        "firewall demo-firewall /rules",
        "loadBalancer demo-api /service",
        "server demo-apps-1 ",
        "server demo-apps-2 /running",
    ];
    let mut all = [&manual[..], &repairable].concat();
    all.sort_unstable();
    assert_eq!(paths(&yard.read().await), all);
    yard.reconcile().await;
    assert_eq!(paths(&yard.read().await), manual);
    assert_eq!(
        cloud.machines().await,
        ["copy", "demo-apps-2", "demo-apps-3", "demo-control-1", "demo-control-3", "renamed"]
    );

    // A delete takes the stray, which has our mark, and leaves the server that has lost it.
    act(&unmarked, "poweroff", Value::Null).await;
    act(&unmarked, "remove_from_placement_group", Value::Null).await;
    yard.delete().await;
    assert_eq!(yard.census().await, [("servers".into(), 1)].into());
    assert_eq!(cloud.machines().await, ["demo-control-3"]);
    yard.cloud.assert_no_violations().await;
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients, test-data"]
async fn a_key_that_the_hetzner_project_has_already_is_used_and_left() {
    let mut yard = Yard::open("hetzner", &[]).await;
    yard.build(&yard.example(json!({}))).await;
    let key = format!("{} laptop", yard.cloud.all("ssh_keys").await[0]["public_key"].as_str().unwrap());
    yard.clear().await;
    yard.cloud.by_hand(Method::POST, "ssh_keys", json!({"name": "mine", "public_key": key})).await;
    yard.bare = yard.cloud.read("state").await;
    yard.build(&yard.example(json!({}))).await;
    assert_eq!(paths(&yard.read().await), [""; 0]);
    yard.clear().await;
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients"]
async fn gce() {
    for forgets in [false, true] {
        let yard = Yard::open("gce", &[]).await;
        let cloud = &yard.cloud;
        cloud.set("settings", json!({"forgetDeleted": forgets})).await;
        let mut manifest = yard.example(json!({}));
        yard.build(&manifest).await;
        let instance = |rest: &str| format!("zones/europe-west1-c/instances/demo-apps-{rest}");
        cloud.by_hand(Method::DELETE, &instance("1"), Value::Null).await;
        cloud.by_hand(Method::POST, &instance("2/stop"), Value::Null).await;
        let small = json!({"machineType": "zones/europe-west1-c/machineTypes/e2-small"});
        cloud.by_hand(Method::POST, &instance("2/setMachineType"), small).await;
        let open = json!({"allowed": [{"IPProtocol": "all"}], "sourceRanges": ["192.0.2.0/24"]});
        cloud.by_hand(Method::PATCH, "global/firewalls/demo-tcp22", open).await;
        cloud.by_hand(Method::DELETE, "regions/europe-west1/forwardingRules/demo-api", Value::Null).await;
        let expected = [
            "firewall demo-tcp22 /allowed",
            "firewall demo-tcp22 /sourceRanges",
            "loadBalancer demo-api ",
            "server demo-apps-1 ",
            "server demo-apps-2 /running",
            "server demo-apps-2 /type",
        ];
        assert_eq!(paths(&yard.read().await), expected);
        yard.reconcile().await;
        assert_eq!(paths(&yard.read().await), ["server demo-apps-2 /type"]);
        assert_eq!(cloud.machines().await, ["demo-apps-2", "demo-apps-3", "demo-control-1"]);

        // The resized one suits the new spec as it is, and its old template stays for as long as it does.
        manifest["spec"]["pools"][1]["gce"]["type"] = "e2-small".into();
        manifest["spec"]["pools"][0]["gce"]["zone"] = "europe-west1-d".into();
        yard.build(&manifest).await;
        assert_eq!(paths(&yard.read().await), [""; 0]);
        assert_eq!(cloud.machines().await, ["demo-apps-2", "demo-apps-4", "demo-control-2"]);
        assert_eq!(
            (cloud.all("instanceTemplates").await.len(), cloud.all("instanceGroupManagers").await.len()),
            (3, 2)
        );
        yard.clear().await;
    }
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients"]
async fn other_peoples_keys_stay_in_the_projects_metadata() {
    let yard = Yard::open("gce", &[]).await;
    let keys = async || {
        let items = yard.cloud.all("projectMetadata").await;
        items.iter().find(|item| item["key"] == "ssh-keys").unwrap()["value"].as_str().unwrap().to_owned()
    };
    let theirs = keys().await;
    yard.build(&yard.example(json!({"gce": {"sshAccess": "projectMetadata"}}))).await;
    let before = keys().await;
    assert!(before.starts_with(&theirs) && before.lines().last().unwrap().starts_with("kubewright:ssh-"), "{before}");

    yard.service.put_key("next", &new_private_key()).await;
    yard.settle(&yard.service.patch("clusters/demo", json!({"spec": {"ssh": {"credential": "next"}}})).await.job_id())
        .await;
    let after = keys().await;
    assert!(
        after != before && after.starts_with(&theirs) && after.lines().count() == before.lines().count(),
        "{after}"
    );
    yard.clear().await;
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients"]
async fn a_gce_instance_that_has_lost_its_label_stops_a_delete() {
    let yard = Yard::open("gce", &[]).await;
    yard.build(&yard.example(json!({}))).await;
    let label = async |labels: Value| {
        let fingerprint = yard.cloud.named("instances", "demo-apps-1").await["labelFingerprint"].take();
        let body = json!({"labels": labels, "labelFingerprint": fingerprint});
        yard.cloud.by_hand(Method::POST, "zones/europe-west1-c/instances/demo-apps-1/setLabels", body).await
    };
    let ours = yard.cloud.named("instances", "demo-apps-1").await["labels"].take();
    label(json!({})).await;
    let message = yard.failure(&yard.service.delete("clusters/demo").await.job_id()).await;
    assert!(message.contains("demo-apps-1 has lost the cluster's label"), "{message}");
    assert_eq!(yard.cloud.machines().await, ["demo-apps-1"]);
    let refused = yard.service.get("clusters/demo/export/terraform").await;
    assert!(refused.text.contains("demo-apps-1 is on its way out"), "{}", refused.text);
    label(ours).await;
    yard.clear().await;
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients"]
async fn on_gce_a_new_cluster_asks_for_ssds_and_one_of_the_first_defaults_does_not() {
    for (defaults, expected) in [(json!(1), json!(null)), (json!(null), json!("pd-balanced"))] {
        let yard = Yard::open("gce", &[]).await;
        yard.build(&yard.example(json!({"defaults": defaults}))).await;
        let templates = yard.cloud.all("instanceTemplates").await;
        let types = templates.iter().map(|it| &it["properties"]["disks"][0]["initializeParams"]["diskType"]);
        assert_eq!(types.collect::<Vec<_>>(), [&expected; 2]);
    }
}
