//! An upgrade under a workload.

use super::site::{Kubectl, Site, manifest, started, workload};
use crate::support::{lab::Lab, service::Service};
use serde_json::{Value, json};
use std::{collections::BTreeMap, time::Duration};

const NODES: [&str; 4] = ["n1", "n2", "n3", "n4"];

fn is_ready(pod: &Value) -> bool {
    let mut conditions = pod["status"]["conditions"].as_array().into_iter().flatten();
    pod["metadata"]["deletionTimestamp"].is_null()
        && conditions.any(|it| it["type"] == "Ready" && it["status"] == "True")
}

/// Holds a job on three controllers to moving the workload, and to leaving it a ready pod at all times.
async fn follow_under_workload(site: &Site<'_>, kubectl: &Kubectl, job: &str) -> Value {
    let mut samples = BTreeMap::<usize, usize>::new();
    while site.client.job(job).await["finishedAt"].is_null() {
        // Whichever API server is up is asked.
        let ask =
            |host| kubectl.attempt(&format!("--server https://{}:6443 get pods -o json", site.lab.address(host)), "");
        let answer = (1..=3).map(ask).find(|output| output.status.success()).expect("some API server answers");
        let pods: Value = serde_json::from_slice(&answer.stdout).unwrap();
        let ready = pods["items"].as_array().unwrap().iter().filter(|pod| is_ready(pod)).count();
        assert!(ready > 0, "{}", kubectl.run("get nodes,pods -A -o wide"));
        *samples.entry(ready).or_default() += 1;
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    let job = site.succeeded(job).await;
    let evicted =
        job["steps"].as_array().unwrap().iter().filter(|it| it["output"].to_string().contains("default/web-"));
    assert!(evicted.count() >= 2, "{job:#}");
    println!("note: samples, by the number of ready pods: {samples:?}");
    job
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_workload_with_a_budget_keeps_a_ready_pod_through_an_upgrade() {
    let lab = Lab::up(4);
    let directory = tempfile::tempdir().unwrap();
    let service = Service::start_with(&["--backup-destination", &format!("disk={}", directory.path().display())]).await;
    let site = Site::new(&lab, &service).await;
    let mut spec = manifest(&lab, &[1, 2, 3], &[4]);
    spec["spec"]["pools"][0]["role"] = json!("controller+worker");
    spec["spec"]["backup"] = site.backup_to("disk").await;
    site.apply(&spec).await;
    let kubectl = site.kubectl("admin").await;
    kubectl.apply(&workload(1)).await;
    kubectl.await_workload().await;

    for (version, reason) in [("v1.32.2", "downgraded"), ("v1.34.0", "skipped")] {
        let refusal = service.patch("clusters/demo", json!({"spec": {"version": version}})).await.expect(422);
        assert!(refusal["detail"].as_str().unwrap().contains(reason), "{refusal}");
    }
    let job = service.patch("clusters/demo", json!({"spec": {"version": "v1.33.4"}})).await.job_id();
    let job = follow_under_workload(&site, &kubectl, &job).await;
    let is_telling = |id: &&str| ["stage/", "backup", "drain/", "upgrade/"].iter().any(|start| id.starts_with(start));
    let order: Vec<_> = started(&job).into_iter().filter(is_telling).collect();
    let each = NODES.iter().flat_map(|node| [format!("drain/{node}"), format!("upgrade/{node}")]);
    let expected = NODES.iter().map(|node| format!("stage/{node}")).chain(["backup".into()]).chain(each);
    assert_eq!(order, expected.collect::<Vec<_>>());
    site.assert_one_healthy_cluster(&[1, 2, 3], &NODES).await;
    let versions = kubectl.run("get nodes -o jsonpath={..kubeletVersion}");
    let images = kubectl.run("get pods -n kube-system -o jsonpath={..spec.containers..image}");
    assert!(versions == ["v1.33.4"; 4].join(" ") && !images.contains("v1.32"), "{versions} {images}");
    assert!(matches!(&site.backups().await[..], [only] if only.contains("-upgrade-")));
    kubectl.assert_service_is_reached("after", "n4", "n1").await;
}

/// As a registry would serve it.
fn import_etcd(lab: &Lab, tag: &str) {
    for host in 1..=3 {
        lab.ssh(host, &format!("curl -fsS {}/etcd/{tag}.tar | ctr -n k8s.io images import -", Lab::MIRROR));
    }
}

fn assert_etcd_runs(lab: &Lab, version: &str) {
    let ask = "cd /etc/kubernetes/pki/etcd; curl -fsS --cacert ca.crt --cert peer.crt --key peer.key https://localhost:2379/version";
    for host in 1..=3 {
        assert_eq!(serde_json::from_str::<Value>(&lab.ssh(host, ask)).unwrap()["etcdserver"], version);
    }
}

async fn back_up_and_restore(site: &Site<'_>, name: &str) {
    let (kubectl, before) = (site.kubectl("admin").await, site.backups().await);
    kubectl.run(&format!("create configmap {name}"));
    site.cli("backup create demo");
    kubectl.run(&format!("delete configmap {name}"));
    let backup = site.backups().await.into_iter().find(|it| !before.contains(it)).unwrap();
    site.cli(&format!("backup restore demo {backup} --yes"));
    site.assert_one_healthy_cluster(&[1, 2, 3], &NODES[..3]).await;
    kubectl.run(&format!("get configmap {name}"));
    kubectl.await_workload().await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn etcd_reaches_a_late_release_before_its_next_minor_and_each_is_restored() {
    let (lab, directory) = (Lab::up(3), tempfile::tempdir().unwrap());
    let service = Service::start_with(&["--backup-destination", &format!("disk={}", directory.path().display())]).await;
    let (site, mut spec) = (Site::new(&lab, &service).await, manifest(&lab, &[1, 2, 3], &[]));
    (spec["spec"]["version"], spec["spec"]["backup"]) = (json!("v1.33.4"), site.backup_to("disk").await);
    spec["spec"]["pools"][0]["role"] = json!("controller+worker");
    spec["spec"]["config"] = json!({"ignorePreflightErrors": ["FileExisting-conntrack"]});
    site.apply(&spec).await;
    let kubectl = site.kubectl("admin").await;
    assert_eq!(kubectl.runtimes(), ["containerd://2"; 3]);
    kubectl.apply(&workload(1)).await;
    kubectl.await_workload().await;
    let job = service.patch("clusters/demo", json!({"spec": {"version": "v1.34.3"}})).await.job_id();
    let (code, message) = site.failed(&job).await;
    assert!(code == "etcdVersionRefused" && message.contains("etcd on n1 is 3.5.16"), "{message}");
    assert_eq!(started(&service.job(&job).await), [""; 0]);

    let tagged = |tag| json!({"spec": {"config": {"clusterConfiguration": {"etcd": {"local": {"imageTag": tag}}}}}});
    import_etcd(&lab, "3.5.30-0");
    follow_under_workload(&site, &kubectl, &service.patch("clusters/demo", tagged(Some("3.5.30-0"))).await.job_id())
        .await;
    assert_eq!(kubectl.run("get nodes -o jsonpath={..kubeletVersion}"), ["v1.34.3"; 3].join(" "));
    assert_etcd_runs(&lab, "3.5.30");
    let shown = site.cli("get demo --max-age 0");
    assert!(shown.contains("2026-10-27") && !shown.contains("makers recommend"), "{shown}");
    back_up_and_restore(&site, "on-the-old-minor").await;

    if !lab.mirror_path().join("etcd/3.6.5-0.tar").exists() {
        return println!("note: the lab has no etcd 3.6, so etcd did NOT go to its next minor");
    }
    import_etcd(&lab, "3.6.5-0");
    follow_under_workload(&site, &kubectl, &service.patch("clusters/demo", tagged(None)).await.job_id()).await;
    assert_etcd_runs(&lab, "3.6.5");
    back_up_and_restore(&site, "on-the-new-minor").await;
}
