//! An upgrade under a workload.

use super::site::{Site, manifest, started, workload};
use crate::support::{lab::Lab, service::Service};
use serde_json::{Value, json};
use std::{collections::BTreeMap, time::Duration};

const NODES: [&str; 4] = ["n1", "n2", "n3", "n4"];

fn is_ready(pod: &Value) -> bool {
    let mut conditions = pod["status"]["conditions"].as_array().into_iter().flatten();
    pod["metadata"]["deletionTimestamp"].is_null()
        && conditions.any(|it| it["type"] == "Ready" && it["status"] == "True")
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
    let mut samples = BTreeMap::<usize, usize>::new();
    while service.job(&job).await["finishedAt"].is_null() {
        // Whichever API server is up is asked.
        let ask = |host| kubectl.attempt(&format!("--server https://{}:6443 get pods -o json", lab.address(host)), "");
        let answer = (1..=3).map(ask).find(|output| output.status.success()).expect("some API server answers");
        let pods: Value = serde_json::from_slice(&answer.stdout).unwrap();
        let ready = pods["items"].as_array().unwrap().iter().filter(|pod| is_ready(pod)).count();
        assert!(ready > 0, "{}", kubectl.run("get nodes,pods -A -o wide"));
        *samples.entry(ready).or_default() += 1;
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    let job = site.succeeded(&job).await;
    let evicted =
        job["steps"].as_array().unwrap().iter().filter(|it| it["output"].to_string().contains("default/web-"));
    assert!(evicted.count() >= 2, "{job:#}");
    println!("samples, by the number of ready pods: {samples:?}");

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

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn an_old_etcd_stays_in_its_minor_through_an_upgrade_and_a_restore() {
    let (lab, directory) = (Lab::up(2), tempfile::tempdir().unwrap());
    let service = Service::start_with(&["--backup-destination", &format!("disk={}", directory.path().display())]).await;
    let (site, mut spec) = (Site::new(&lab, &service).await, manifest(&lab, &[1], &[2]));
    (spec["spec"]["version"], spec["spec"]["backup"]) = (json!("v1.33.4"), site.backup_to("disk").await);
    spec["spec"]["config"] = json!({"ignorePreflightErrors": ["FileExisting-conntrack"]});
    site.apply(&spec).await;
    let job = service.patch("clusters/demo", json!({"spec": {"version": "v1.34.3"}})).await.job_id();
    let (code, message) = site.failed(&job).await;
    assert!(code == "etcdVersionRefused" && message.contains("etcd on n1 is 3.5.16"), "{message}");
    assert_eq!(started(&service.job(&job).await), [""; 0]);

    // The image that came with v1.33.4.
    site.patch(json!({"config": {"clusterConfiguration": {"etcd": {"local": {"imageTag": "3.5.21-0"}}}}})).await;
    let kubectl = site.kubectl("admin").await;
    assert_eq!(kubectl.run("get nodes -o jsonpath={..kubeletVersion}"), "v1.34.3 v1.34.3");
    let shown = site.cli("get demo --max-age 0");
    assert!(shown.contains("2026-10-27") && shown.contains("makers recommend 1.7.28"), "{shown}");

    kubectl.run("create configmap kept");
    site.cli("backup create demo");
    kubectl.run("delete configmap kept");
    let backups = site.backups().await;
    site.cli(&format!("backup restore demo {} --yes", backups.iter().find(|it| !it.contains("-upgrade-")).unwrap()));
    site.assert_one_healthy_cluster(&[1], &["n1", "n2"]).await;
    kubectl.run("get configmap kept");
}
