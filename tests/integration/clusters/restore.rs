//! A cluster that loses its controllers, its service, or both.

use super::site::{BACKUP_KEY, Site, manifest, started, workload};
use crate::support::{
    lab::Lab,
    minio::Minio,
    service::{PROGRAM, Service},
};
use serde_json::json;

const NODES: [&str; 4] = ["n1", "n2", "n3", "n4"];

async fn new_service(minio: &Minio) -> Service {
    let mut service = Service::prepare(PROGRAM.as_ref(), &[]);
    service.command.envs(minio.environment());
    service.restart().await;
    service
}

async fn assert_is_back(site: &Site<'_>, probe: &str) {
    site.assert_one_healthy_cluster(&[1, 2, 3], &NODES).await;
    let kubectl = site.kubectl("admin").await;
    assert_eq!(kubectl.run("get configmaps -o name"), "configmap/before\nconfigmap/kube-root-ca.crt\n");
    assert_eq!(kubectl.get("secret token")["data"]["value"], "c2VjcmV0");
    kubectl.await_workload().await;
    kubectl.assert_service_is_reached(probe, "n2", "n4").await;
    kubectl.run("create configmap after");
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster, minio"]
async fn wiped_controllers_are_restored_also_by_a_new_service() {
    let lab = Lab::up(4);
    let minio = Minio::start().await;
    let service = new_service(&minio).await;
    let site = Site::new(&lab, &service).await;
    let mut spec = manifest(&lab, &[1, 2, 3], &[4]);
    spec["spec"]["backup"] = site.backup_to("bucket").await;
    spec["spec"]["config"] = json!({"kubeletConfiguration": {"maxPods": 42}});
    spec["spec"]["pools"][1]["template"] = json!({"labels": {"tier": "web"}});
    site.apply(&spec).await;
    let kubectl = site.kubectl("admin").await;
    kubectl.apply(&workload(1)).await;
    kubectl.run("create configmap before");
    kubectl.run("create secret generic token --from-literal value=secret");
    kubectl.await_workload().await;
    let revoked = service.post("clusters/demo/kubeconfig", "").await.expect(200);
    site.cli("backup create demo");
    service.delete(&format!("clusters/demo/kubeconfigs/{}", revoked["id"].as_str().unwrap())).await.expect(200);
    let later = site.kubectl("view").await;
    let backup = site.backups().await.remove(0);
    kubectl.run("create configmap after");

    for host in 1..=3 {
        lab.wipe(host);
        // As a new machine comes, with a disk for etcd.
        lab.ssh(host, "echo 0 >/proc/sys/net/ipv4/ip_forward && mkdir -p /var/lib/etcd/lost+found");
    }
    let job = service.post("clusters/demo/reconcile", "").await.job_id();
    assert_eq!(site.failed(&job).await.0, "controlPlaneLost");
    site.succeeded(&service.post("clusters/demo/restore", json!({"backup": backup})).await.job_id()).await;
    assert_is_back(&site, "first").await;
    later.run("get pods");
    assert!(String::from_utf8_lossy(&site.kubectl_with(&revoked).attempt("get pods", "").stderr).contains("Forbidden"));
    let uid = site.read().await["metadata"]["uid"].clone();
    drop(service);

    // The database is lost, and the cluster is not.
    let service = new_service(&minio).await;
    let site = Site::new(&lab, &service).await;
    let request = json!({"address": lab.address(3), "ssh": {"user": "ops", "credential": "lab"}});
    let found = service.post("discover", request).await.expect(200)["manifest"].clone();
    assert_eq!((&found["metadata"]["name"], &found["spec"]["pools"]), (&json!("demo"), &spec["spec"]["pools"]));
    let job = site.succeeded(&service.put("clusters/demo?adopt=true", found).await.job_id()).await;
    let cluster = site.read().await;
    assert_eq!(
        (started(&job), &cluster["drift"]["state"], &cluster["metadata"]["uid"]),
        (vec![], &json!("inSync"), &uid)
    );
    drop(service);

    // Both are lost. The new service is given no SSH key.
    (1..=3).for_each(|host| lab.wipe(host));
    let service = new_service(&minio).await;
    let site = Site { lab: &lab, client: service.clone() };
    assert!(site.cli("backup list demo --destination bucket").contains(&backup));
    let request = json!({"backup": backup, "destination": "bucket", "credential": "found"});
    service.put("credentials/found", json!({"opaque": {"values": {"key": "00".repeat(32)}}})).await.expect(201);
    assert!(service.post("clusters/demo/restore", &request).await.expect(422).to_string().contains("the key is not"));
    service.put("credentials/found", json!({"opaque": {"values": {"key": BACKUP_KEY}}})).await.expect(200);
    site.succeeded(&service.post("clusters/demo/restore", &request).await.job_id()).await;
    assert_is_back(&site, "second").await;
    assert!(!service.log().contains("PRIVATE KEY") && !service.log().contains(BACKUP_KEY));
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster, minio"]
async fn a_backup_with_other_settings_ends_with_those_of_the_spec() {
    let (lab, minio) = (Lab::up(1), Minio::start().await);
    let service = new_service(&minio).await;
    let site = Site::new(&lab, &service).await;
    let config = |pods: u32| json!({"kubeletConfiguration": {"maxPods": pods}});
    let mut spec = manifest(&lab, &[1], &[]);
    spec["spec"]["pools"][0]["role"] = json!("controller+worker");
    (spec["spec"]["backup"], spec["spec"]["config"]) = (site.backup_to("bucket").await, config(42));
    site.apply(&spec).await;
    site.cli("backup create demo");
    let backup = site.backups().await.remove(0);
    site.patch(json!({"config": config(50)})).await;
    site.succeeded(&service.post("clusters/demo/restore", json!({"backup": backup})).await.job_id()).await;
    assert_eq!(site.kubectl("admin").await.get("node n1")["status"]["capacity"]["pods"], "50");
    assert_eq!(site.read().await["drift"]["state"], "inSync");
}
