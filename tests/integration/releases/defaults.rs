//! A cluster keeps the defaults that it was made with, until its owner asks for others.

use super::{Installation, release, succeed};
use crate::{
    clusters::site::{Site, started},
    support::{
        cloud::Cloud,
        lab::Lab,
        loopback::DeadHost,
        seeding::start,
        service::{PROGRAM, Service},
    },
};
use serde_json::{Value, json};
use std::path::Path;

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_new_cluster_is_stored_with_the_latest_revision_and_takes_none_that_is_unknown() {
    let (postgres, api, host) = start().await;
    let cluster = api.put("clusters/demo", host.manifest()).await.expect(202);
    let latest = cluster["status"]["defaults"]["latest"].as_u64().unwrap();
    assert_eq!(cluster["status"]["defaults"], json!({"revision": latest, "latest": latest, "changes": []}));
    assert_eq!(cluster["spec"]["defaults"], latest);
    assert_eq!(api.put("clusters/demo", host.manifest()).await.expect(200)["spec"], cluster["spec"]);
    assert_eq!(api.patch("clusters/demo", "spec: {defaults: null}").await.expect(200)["spec"], cluster["spec"]);
    assert!(succeed(api.cli().args(["get", "demo"])).contains(&format!("revision {latest}, the latest")));

    for unknown in [0, latest + 1] {
        let refusal = api.patch("clusters/demo", json!({"spec": {"defaults": unknown}})).await;
        let errors = refusal.problem(422, "validationFailed")["errors"].take();
        assert_eq!((&errors[0]["path"], errors.get(1)), (&json!("/spec/defaults"), None));
        api.post(&format!("clusters/demo/plan?defaults={unknown}"), "").await.problem(400, "badRequest");
    }
    let stored = format!(r#"update clusters set spec = replace(spec, '"defaults":{latest}', '"defaults":1000')"#);
    postgres.execute(&stored).await;
    api.post("clusters/demo/reconcile", "").await.problem(503, "newerFormat");
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster, cloud-clients, test-data, next-release"]
async fn a_release_with_another_image_and_setting_plans_nothing_until_the_owner_asks() {
    let (lab, installation) = (Lab::up(0), Installation::of(Path::new(PROGRAM)));
    let cloud = Cloud::start_in(&lab, "hetzner").await;
    let mut service = Service::prepare(&installation.program(), &["--hetzner-url", &cloud.url]);
    service.restart().await;
    service.put("credentials/hcloud", &cloud.credential).await.expect(201);
    let mut manifest = json!({"spec": {
        "distribution": "kubeadm",
        "version": "v1.32.3",
        "artifacts": {"mirror": Lab::MIRROR},
        "ssh": {"credential": "lab"},
        "hetzner": {"credential": "hcloud", "location": "fsn1"},
        "pools": [
            {"name": "control", "role": "controller", "hetzner": {"count": 1, "type": "cx23"}},
            {"name": "apps", "role": "worker", "hetzner": {"count": 1, "type": "cx23"}},
        ],
    }});
    let site = Site::new(&lab, &service).await;
    site.apply(&manifest).await;
    site.await_in_sync().await;
    let (first, writes) = (site.read().await["spec"]["defaults"].as_u64().unwrap(), cloud.writes().await);
    let image = async |server: &str| cloud.named("servers", server).await["image"]["name"].take();
    let first_image = image("demo-apps-1").await;

    installation.replace(&mut service, &release("next-release")).await;
    let site = Site { lab: &lab, client: service.clone() };
    assert_eq!(site.read().await["status"]["defaults"]["changes"][2]["path"], "/pools/control/hetzner/image");
    // The controllers are to keep theirs.
    manifest["spec"]["pools"][0]["hetzner"]["image"] = first_image.clone();
    assert_eq!(service.put("clusters/demo", &manifest).await.expect(200)["metadata"]["generation"], 1);
    let changes = json!([
        {"path": "/config/kubeletConfiguration/maxPods", "latest": 123},
        {"path": "/pools/apps/hetzner/image", "current": first_image, "latest": "ubuntu-24.04"},
    ]);
    let cluster = site.read().await;
    assert_eq!(cluster["status"]["defaults"], json!({"revision": first, "latest": first + 1, "changes": changes}));
    assert_eq!(cluster["drift"]["state"], "inSync");
    for body in [String::new(), manifest.to_string()] {
        assert_eq!(service.post("clusters/demo/plan", body).await.expect(200)["steps"], json!([]));
    }
    service.put("clusters/demo", &manifest).await.expect(200);
    assert_eq!(started(&site.reconcile().await), [""; 0]);
    let new = service.put("clusters/new", with_key(DeadHost::refusing().manifest())).await.expect(202);
    assert_eq!(new["spec"]["defaults"], first + 1);

    let cli = |arguments: &str| succeed(service.cli().args(arguments.split(' ')));
    assert!(cli("get demo").contains("ubuntu-24.04"));
    let preview = cli("plan demo --latest-defaults");
    assert!(preview.contains("demo-apps-2") && preview.contains("ubuntu-24.04"), "{preview}");
    let take = json!({"spec": {"defaults": first + 1}});
    let refusal = service.patch("clusters/demo", take).await.problem(409, "removalNotAllowed");
    assert_eq!(refusal["removals"], json!(["demo-apps-1"]));
    assert_eq!(cloud.writes().await, writes);

    cli("take-defaults demo --allow-removal --yes");
    site.await_in_sync().await;
    assert_eq!(cloud.machines().await, ["demo-apps-2", "demo-control-1"]);
    assert_eq!(image("demo-apps-2").await, "ubuntu-24.04");
    let kubectl = site.kubectl("admin").await;
    for node in ["demo-apps-2", "demo-control-1"] {
        assert_eq!(kubectl.get(&format!("node {node}"))["status"]["capacity"]["pods"], "123", "{node}");
    }
    let cluster = service.put("clusters/demo", &manifest).await.expect(200);
    assert_eq!(cluster["status"]["defaults"], json!({"revision": first + 1, "latest": first + 1, "changes": []}));
    let refusal = service.post("clusters/demo/revisions/1/apply", "").await.problem(409, "removalNotAllowed");
    assert_eq!(refusal["removals"], json!(["demo-apps-2"]), "a rollback takes the defaults back too");
}

fn with_key(mut manifest: Value) -> Value {
    manifest["spec"]["ssh"]["credential"] = "lab".into();
    manifest
}
