//! Today's build takes over a live cluster from the last release, or from the commit that `COMMIT` names.

use super::{Installation, release, succeed};
use crate::{
    clusters::site::{SETTLING, Site, manifest, started, workload},
    support::{
        lab::Lab,
        process::within,
        service::{PROGRAM, Service},
    },
};
use serde_json::json;
use std::{fs, path::Path, process::Command};

const NODES: [&str; 3] = ["n1", "n2", "n3"];
const PROCESSES: &str = "ctr -n k8s.io tasks list | sort; systemctl show -p MainPID containerd kubelet";

#[tokio::test]
#[ignore = "long; needs postgres, cluster, last-release"]
async fn todays_build_takes_over_a_live_cluster_and_restarts_nothing() {
    let (lab, old, folder) = (Lab::up(3), release("last-release"), tempfile::tempdir().unwrap());
    let installation = Installation::of(&old);
    let destination = format!("--backup-destination=disk={}", folder.path().display());
    let mut service = Service::prepare(&installation.program(), &[&destination]);
    service.restart().await;
    let site = Site::new(&lab, &service).await;
    let mut spec = manifest(&lab, &[1], &[2, 3]);
    let more = json!({
        "backup": site.backup_to("disk").await,
        "config": {"kubeletConfiguration": {"maxPods": 50}},
        "files": [{"path": "/etc/motd", "content": "managed\n"}],
        "manifests": workload(1),
    });
    json_patch::merge(&mut spec["spec"], &more);
    site.apply(&spec).await;
    let kubectl = site.kubectl("admin").await;
    kubectl.await_workload().await;
    kubectl.run("rollout status deployment coredns -n kube-system");
    let is_ending = || kubectl.run("get pods -A").contains("Terminating");
    assert!(within(SETTLING, async || (!is_ending()).then_some(())).await.is_some(), "the old pods of DNS end");
    site.await_in_sync().await;
    site.succeeded(&service.post("clusters/demo/backups", "").await.job_id()).await;
    let processes = || [1, 2, 3].map(|host| lab.ssh(host, PROCESSES));
    let before = processes();
    assert!(before.iter().all(|listed| listed.matches("RUNNING").count() >= 4), "{before:?}");

    installation.replace(&mut service, Path::new(PROGRAM)).await;
    let site = Site { lab: &lab, client: service.clone() };
    let plan = service.post("clusters/demo/plan?maxAge=0", "").await.expect(200);
    assert_eq!((&plan["steps"], plan.get("blockers")), (&json!([]), None));
    assert_eq!(started(&site.reconcile().await), [""; 0]);
    site.assert_one_healthy_cluster(&[1], &NODES).await;

    let file = folder.path().join("demo.json");
    let old_cli = |arguments: &str| {
        let mut command = Command::new(&old);
        command.env_clear().env("KUBEWRIGHT_URL", &service.url).env("KUBEWRIGHT_TOKEN", &service.token);
        succeed(command.current_dir(&folder).args(arguments.split(' ')))
    };
    fs::write(&file, spec.to_string()).unwrap();
    assert!(old_cli("apply demo -f demo.json").contains("up to date"));
    spec["spec"]["pools"][1]["template"] = json!({"labels": {"tier": "web"}});
    fs::write(&file, spec.to_string()).unwrap();
    old_cli("apply demo -f demo.json --yes");
    assert_eq!(kubectl.get("node n2")["metadata"]["labels"]["tier"], "web", "by the old release's kubeconfig");
    old_cli("rollback demo 1 --yes");
    assert_eq!(kubectl.get("node n2")["metadata"]["labels"].get("tier"), None);
    for (arguments, expected) in [
        ("get", "inSync"),
        ("get demo", "v1.32.3"),
        ("nodes demo", "n3"),
        ("plan demo", "Digest"),
        ("drift demo -o json", "inSync"),
        ("history demo 2", "tier"),
        ("job list", "succeeded"),
        ("backup list demo", "manual"),
        ("kubeconfig demo", "client-key-data"),
    ] {
        let printed = old_cli(arguments);
        assert!(printed.contains(expected), "{arguments}: {printed}");
    }
    assert_eq!(processes(), before);

    // The backup that the old release took is restored by this one.
    kubectl.run("create configmap later");
    old_cli(&format!("backup restore demo {} --yes", site.backups().await[0]));
    site.assert_one_healthy_cluster(&[1], &NODES).await;
    let kubectl = site.kubectl("admin").await;
    assert_eq!(kubectl.run("get configmap later --ignore-not-found"), "");
    kubectl.await_workload().await;
    old_cli("delete demo --yes");
}
