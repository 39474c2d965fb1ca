//! VMs on the Proxmox test server.

use super::{
    hetzner::{assert_consists_of, change, site},
    yard::Yard,
};
use crate::{
    clusters::site::{SETTLING, paths},
    support::{cloud::Cloud, lab::Lab, process::eventually},
};
use serde_json::{Value, json};
use std::process::Command;

const MACHINES: [&str; 5] = ["demo-apps-1", "demo-apps-2", "demo-control-1", "demo-control-2", "demo-control-3"];

/// With the test server's own addresses.
async fn example(cloud: &Cloud, changes: Value) -> Value {
    let network = cloud.read("site").await["network"].take();
    let addresses = json!({"subnet": network["cidr"], "gateway": network["gateway"], "first": network["first"], "last": network["last"]});
    let mut manifest = super::example("proxmox", &json!({"proxmox": {"network": {"addresses": addresses}}}));
    json_patch::merge(&mut manifest["spec"], &changes);
    manifest
}

/// Its VMs never boot, so no agent would tell a host key.
async fn without_agent(yard: &Yard) -> Value {
    example(&yard.cloud, json!({"proxmox": {"guestAgent": false}})).await
}

async fn drift_of_servers(yard: &Yard) -> Vec<String> {
    paths(&yard.read().await).into_iter().filter(|path| path.starts_with("server ")).collect()
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients"]
async fn vms_are_made_as_asked_and_spread_in_spite_of_races_for_their_ids() {
    let yard = Yard::open("proxmox", &[]).await;
    yard.cloud.set("take-next-id", json!({"when": "nextid"})).await;
    let mut manifest = without_agent(&yard).await;
    let network = json!({"vlan": 20, "nameservers": ["192.0.2.53"]});
    json_patch::merge(&mut manifest["spec"]["proxmox"], &json!({"storage": "ceph", "network": network}));
    yard.build(&manifest).await;
    yard.cloud.set("take-next-id", json!({"when": "clone"})).await;
    manifest["spec"]["pools"][1]["proxmox"]["count"] = 3.into();
    yard.build(&manifest).await;

    let (ours, others): (Vec<_>, Vec<_>) = yard
        .cloud
        .all("vms")
        .await
        .into_iter()
        .partition(|vm| vm["name"].as_str().is_some_and(|it| it.starts_with("demo-")));
    assert_eq!((ours.len(), others.len()), (6, 2), "{others:#?}");
    for pool in ["control", "apps"] {
        let of_pool = ours.iter().filter(|vm| vm["name"].as_str().unwrap().contains(pool));
        let mut nodes: Vec<_> = of_pool.map(|vm| vm["node"].as_str().unwrap()).collect();
        nodes.sort();
        assert_eq!(nodes, ["pve1", "pve2", "pve3"]);
    }
    let config = yard.cloud.named("vms", "demo-apps-3").await["config"].take();
    let text = |option: &str| config[option].as_str().unwrap();
    assert_eq!((&config["cores"], text("memory"), text("nameserver")), (&json!(4), "8192", "192.0.2.53"));
    assert!(text("scsi0").starts_with("ceph:") && text("scsi0").ends_with("size=50G"), "{config}");
    assert!(text("net0").ends_with("bridge=vmbr0,tag=20") && !text("tags").contains("template"), "{config}");
    assert_eq!(text("ipconfig0"), "ip=127.64.128.55/16,gw=127.64.255.254");
    assert_eq!(drift_of_servers(&yard).await, [""; 0]);

    manifest["metadata"]["name"] = "copied".into();
    let message = yard.failure(&yard.service.put("clusters/copied", &manifest).await.job_id()).await;
    assert!(message.contains("give the cluster a range of addresses of its own"), "{message}");

    yard.delete().await;
    assert_eq!(yard.cloud.all("vms").await, others);
    yard.cloud.assert_no_violations().await;
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients"]
async fn a_create_that_is_cut_off_anywhere_makes_each_vm_once() {
    let yard = Yard::open("proxmox", &[]).await;
    let faults = [("lostReply", "/clone$"), ("fail", "/resize$"), ("actionFails", "/status/start$")];
    let faults =
        faults.map(|(mode, path)| json!({"mode": mode, "path": path, "times": if mode == "fail" { 3 } else { 1 }}));
    yard.cloud.set("faults", json!(faults)).await;
    yard.build(&without_agent(&yard).await).await;
    let running = yard.cloud.all("vms").await.into_iter().filter(|vm| vm["status"] == "running");
    let mut running: Vec<_> = running.map(|vm| vm["name"].as_str().unwrap().to_owned()).collect();
    running.sort();
    assert_eq!(running, MACHINES);
    yard.clear().await;
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients"]
async fn drift_is_seen_and_only_the_clusters_own_vms_are_touched() {
    let yard = Yard::open("proxmox", &[]).await;
    yard.build(&without_agent(&yard).await).await;
    let id = async |name: &str| yard.cloud.named("vms", name).await["vmid"].take();
    let mut copy = yard.cloud.named("vms", "demo-apps-1").await["config"].take();
    copy["name"] = "copy".into();
    yard.cloud.set("plant", json!({"kind": "vms", "resource": {"running": false, "config": copy}})).await;
    yard.cloud.set("vm", json!({"vmid": id("demo-apps-1").await, "running": false, "config": {"cores": 8}})).await;
    yard.cloud.set("vm", json!({"vmid": id("demo-apps-2").await, "config": {"tags": null}})).await;
    let freed = id("demo-control-1").await;
    yard.cloud.set("vm", json!({"vmid": freed, "removed": true})).await;
    let container = json!({"vmid": freed, "type": "lxc", "config": {"name": "container"}});
    yard.cloud.set("plant", json!({"kind": "vms", "resource": container})).await;
    yard.cloud.set("vm", json!({"vmid": id("demo-control-2").await, "node": "pve1"})).await;
    let renamed = json!({"name": "mine", "description": "Mine now"});
    yard.cloud.set("vm", json!({"vmid": id("demo-control-2").await, "config": renamed})).await;
    yard.cloud.set("node", json!({"node": "pve3", "online": false})).await;
    let expected = ["demo-apps-1 /running", "demo-apps-1 /type", "demo-apps-2 /labels", "demo-control-1 "];
    assert_eq!(drift_of_servers(&yard).await, expected.map(|it| format!("server {it}")));

    yard.cloud.set("node", json!({"node": "pve3", "online": true})).await;
    yard.reconcile().await;
    assert_eq!(drift_of_servers(&yard).await, ["server demo-apps-1 /type", "server demo-apps-2 /labels"]);
    assert_eq!(yard.cloud.named("vms", "demo-control-4").await["status"], "running");
    let protect =
        async |on: u8| yard.cloud.set("vm", json!({"vmid": id("mine").await, "config": {"protection": on}})).await;
    protect(1).await;
    let refused = yard.service.delete("clusters/demo").await.job_id();
    assert!(yard.failure(&refused).await.contains("is protected"));
    let refused = yard.service.finished_job(&refused, SETTLING).await;
    assert_eq!(yard.cloud.named("vms", "mine").await["status"], "running");
    protect(0).await;
    let jobs = [yard.delete().await, refused].map(|job| job["steps"].to_string()).concat();
    assert!(jobs.contains("demo-apps-2 lost the cluster's mark, and is not deleted"), "{jobs}");
    assert_eq!(yard.cloud.machines().await, ["container", "copy", "demo-apps-2"]);
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients"]
async fn what_proxmox_lacks_is_named_before_anything_is_made() {
    let yard = Yard::open("proxmox", &[]).await;
    yard.cloud.set("settings", json!({"errorMessages": false})).await;
    let small = json!([{"name": "all", "role": "controller", "proxmox": {"count": 1, "cores": 2, "memoryMb": 2048, "diskGb": 2}}]);
    for (changes, words) in [
        (
            json!({"proxmox": {"template": "debian-31"}}),
            "no template debian-31 that the token may use; it shows debian-13",
        ),
        (json!({"proxmox": {"nodes": ["pve9"]}}), "no node pve9"),
        (json!({"proxmox": {"storage": "local"}}), "no storage local for disks"),
        (json!({"proxmox": {"network": {"bridge": "vmbr9"}}}), "no bridge vmbr9"),
        (
            json!({"pools": small}),
            "pool all: the template debian-13 (VM 9000) has a larger disk than diskGb: ask for 3 or more",
        ),
        (
            json!({"proxmox": {"nodes": ["pve1"], "template": "debian-31", "network": {"bridge": "vmbr9"}}}),
            "it shows vmbr0. pool apps: Proxmox has no template debian-31",
        ),
    ] {
        let message = yard.refusal(&example(&yard.cloud, changes).await).await;
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(yard.cloud.writes().await, [""; 0]);
    // Older servers give the cause only as the reason phrase.
    yard.cloud.set("settings", json!({"deniedPrivileges": ["VM.Clone"]})).await;
    let message = yard.failure(&yard.submit(&without_agent(&yard).await).await).await;
    assert!(message.contains("Permission check failed") && message.contains("VM.Clone"), "{message}");
    yard.clear().await;
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients"]
async fn the_server_is_known_by_its_authority_or_its_fingerprint_and_never_unchecked() {
    let yard = Yard::open("proxmox", &[]).await;
    yard.build(&without_agent(&yard).await).await;
    let address = yard.cloud.url.trim_start_matches("https://").split('/').next().unwrap();
    let ask = format!("openssl s_client -connect {address} </dev/null | openssl x509 -noout -fingerprint -sha256");
    let shown = String::from_utf8(Command::new("sh").args(["-c", &ask]).output().unwrap().stdout).unwrap();
    let (right, wrong) = (shown.trim().split_once('=').unwrap().1, "00".repeat(32));
    for (fingerprint, is_trusted) in [(json!(right), true), (json!(wrong), false), (Value::Null, false)] {
        let mut credential = yard.cloud.credential.clone();
        json_patch::merge(&mut credential["proxmox"], &json!({"caCertificate": null, "fingerprint": fingerprint}));
        yard.service.put("credentials/proxmox", &credential).await.expect(200);
        yard.cloud.set("forget-calls", json!({})).await;
        let drift = yard.read().await["drift"].to_string();
        assert_eq!(drift.contains("cloudUnavailable"), !is_trusted, "{drift}");
        assert_eq!(drift.contains("caCertificate or fingerprint"), !is_trusted, "{drift}");
        assert!(is_trusted || yard.cloud.read("calls").await == json!([]), "the token was sent");
    }
}

#[tokio::test]
#[ignore = "needs postgres, cloud-clients"]
async fn a_cluster_that_is_deleted_in_the_middle_of_a_clone_leaves_nothing() {
    let yard = Yard::open("proxmox", &[]).await;
    yard.cloud.set("settings", json!({"cloneSeconds": 4})).await;
    let job = yard.submit(&without_agent(&yard).await).await;
    eventually("a clone", async || yard.cloud.all("vms").await.pop()).await;
    yard.service.post(&format!("jobs/{job}/cancel"), "").await;
    yard.service.finished_job(&job, SETTLING).await;
    yard.clear().await;
}

async fn life(changes: Value) {
    let lab = Lab::up(0);
    let cloud = Cloud::start_in(&lab, "proxmox").await;
    let (bare, service) = (cloud.read("state").await, cloud.service(&[]).await);
    let site = site(&lab, &service).await;
    let mut manifest = example(&cloud, changes).await;
    manifest["spec"]["artifacts"] = json!({"mirror": Lab::MIRROR});
    manifest["spec"]["pools"][0]["proxmox"]["count"] = 1.into();
    manifest["spec"]["pools"][1]["proxmox"]["count"] = 1.into();
    site.apply(&manifest).await;
    assert_consists_of(&site, &cloud, &["apps-1", "control-1"]).await;
    site.kubectl("admin").await.assert_service_is_reached("first", "demo-apps-1", "demo-control-1").await;
    site.kubectl("admin").await.run("delete pods --all");

    manifest["spec"]["pools"][0]["proxmox"]["memoryMb"] = 6144.into();
    change(&site, &manifest).await;
    assert_consists_of(&site, &cloud, &["apps-1", "control-2"]).await;
    site.cli("node replace demo demo-apps-1 --yes");
    assert_consists_of(&site, &cloud, &["apps-2", "control-2"]).await;

    site.delete().await;
    assert_eq!(cloud.read("state").await, bare);
    cloud.assert_no_violations().await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster, cloud-clients"]
async fn a_kubeadm_cluster_with_static_addresses_is_created_rolled_and_deleted() {
    life(json!({})).await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster, cloud-clients"]
async fn a_kubeadm_cluster_with_leased_addresses_is_created_rolled_and_deleted() {
    life(json!({"proxmox": {"network": {"addresses": null}}})).await;
}
