//! Secrets at rest, judged by what etcd holds.

use super::{
    health::condition,
    site::{JOB_LIMIT, Site, manifest, started},
};
use crate::support::{lab::Lab, process::within, service::Service};
use serde_json::{Value, json};
use std::{process::Command, time::Duration};

const VALUE: &str = "bm90aGluZy10by1zZWU=";

/// How the Secret `token` begins in etcd, such as `k8s:enc:secretbox:v1:first`.
fn stored(lab: &Lab) -> String {
    let read =
        "cd /etc/kubernetes/pki/etcd; etcdctl --cacert ca.crt --cert peer.crt --key peer.key get --print-value-only";
    lab.ssh(
        1,
        &format!("{read} /registry/secrets/default/token | grep -ao -e '^k8s:enc:[^:]*:v1:[^:]*' -e nothing-to-see"),
    )
}

async fn with_backups() -> (Service, tempfile::TempDir) {
    let directory = tempfile::tempdir().unwrap();
    (Service::start_with(&["--backup-destination", &format!("disk={}", directory.path().display())]).await, directory)
}

async fn store_token(site: &Site<'_>) {
    site.kubectl("admin").await.run("create secret generic token --from-literal value=nothing-to-see");
}

async fn restore(site: &Site<'_>) {
    site.cli(&format!("backup restore demo {} --yes", site.backups().await[0]));
    site.await_in_sync().await;
    assert_eq!(site.kubectl("admin").await.get("secret token")["data"]["value"], VALUE);
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_new_cluster_encrypts_and_a_backup_outlives_its_key() {
    let (lab, (service, _directory)) = (Lab::up(1), with_backups().await);
    let (site, mut spec) = (Site::new(&lab, &service).await, manifest(&lab, &[1], &[]));
    spec["spec"]["backup"] = site.backup_to("disk").await;
    site.apply(&spec).await;
    store_token(&site).await;
    assert_eq!(stored(&lab), "k8s:enc:secretbox:v1:first");
    let keys =
        || serde_json::from_str::<Value>(&lab.ssh(1, "cat /etc/kubernetes/pki/kubewright-encryption.json")).unwrap();
    let key = keys()["resources"][0]["providers"][0]["secretbox"]["keys"][0]["secret"].as_str().unwrap().to_owned();
    site.cli("backup create demo");

    let own = json!({"clusterConfiguration": {"apiServer": {"extraArgs": [{"name": "encryption-provider-config", "value": "/kms"}]}}});
    site.patch(json!({"paused": true, "config": own})).await;
    let refusal = service.post("clusters/demo/restore", json!({"backup": site.backups().await[0]})).await.expect(422);
    assert!(refusal["detail"].as_str().unwrap().contains("could not be read"), "{refusal}");
    site.apply(&spec).await;

    site.cli("rotate-encryption-key demo");
    let rotated = stored(&lab);
    assert!(rotated.starts_with("k8s:enc:secretbox:v1:key-") && !keys().to_string().contains(&key), "{rotated}");
    restore(&site).await;
    assert_eq!((stored(&lab), &site.read().await["status"]["encryption"]), (rotated, &json!("enabled")));
    let shown = [service.log(), service.get("jobs").await.text, site.read().await.to_string()];
    assert!(shown.iter().all(|text| !text.contains(&key)));
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn an_imported_cluster_turns_encryption_on_through_crashes_with_its_secrets_readable() {
    let lab = Lab::up(3);
    let by_hand = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/kubeadm-by-hand");
    assert!(Command::new(by_hand).args(["3", "0", "1.32.3"]).status().unwrap().success());
    let mut service = Service::start().await;
    let site = Site::new(&lab, &service).await;
    let text = site.cli(&format!("import {} --credential lab --user ops", lab.address(1)));
    site.succeeded(&service.put("clusters/demo?adopt=true", &text).await.job_id()).await;
    store_token(&site).await;
    assert_eq!(
        (stored(&lab).as_str(), &site.read().await["status"]["encryption"]),
        ("nothing-to-see", &json!("disabled"))
    );

    let kubectl = site.kubectl("admin").await;
    let job = service.post("clusters/demo/rotate-encryption-key", "").await.job_id();
    let (mut crashes, mut reads) = (vec!["rewriteSecrets", "restart/n2", "upgrade/n2"], 0);
    let ended = within(JOB_LIMIT, async || {
        for host in 1..=3 {
            let ask = |words: &str| {
                kubectl
                    .attempt(&format!("--server https://{}:6443 --request-timeout 5s {words}", lab.address(host)), "")
            };
            ask(&format!("annotate secret token --overwrite read={reads}"));
            let answer = ask("get secret token");
            assert!(!String::from_utf8_lossy(&answer.stderr).contains("transform"), "{answer:?}");
            reads += usize::from(answer.status.success());
        }
        let job = service.job(&job).await;
        if crashes.pop_if(|step| started(&job).contains(step)).is_some() {
            service.kill();
            service.restart().await;
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
        job["finishedAt"].is_string().then_some(job)
    });
    let job = ended.await.unwrap();
    println!("note: {reads} reads, none of which failed to decrypt");
    assert!(job["state"] == "succeeded" && crashes.is_empty() && reads > 30, "{job:#}");
    assert!(stored(&lab).starts_with("k8s:enc:secretbox:v1:key-"));
    Site { lab: &lab, client: service.clone() }.await_in_sync().await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_key_of_the_owners_that_cannot_read_is_taken_back_and_a_backup_brings_its_own() {
    const PATH: &str = "/etc/kubernetes/pki/own-keys.json";
    let (lab, (service, _directory)) = (Lab::up(1), with_backups().await);
    let (site, mut spec) = (Site::new(&lab, &service).await, manifest(&lab, &[1], &[]));
    let put_key = async |letter: &str| {
        service.put("credentials/own", json!({"opaque": {"values": {"key": letter.repeat(43) + "="}}})).await
    };
    put_key("A").await.expect(201);
    let keys = json!({"apiVersion": "apiserver.config.k8s.io/v1", "kind": "EncryptionConfiguration", "resources": [
        {"resources": ["secrets"], "providers": [{"secretbox": {"keys": [{"name": "own", "secret": "${secret:own/key}"}]}}]}]});
    let flag = json!({"name": "encryption-provider-config", "value": PATH});
    let more = json!({"backup": site.backup_to("disk").await, "files": [{"path": PATH, "content": keys.to_string()}],
        "config": {"clusterConfiguration": {"apiServer": {"extraArgs": [flag]}}}});
    json_patch::merge(&mut spec["spec"], &more);
    site.apply(&spec).await;
    store_token(&site).await;

    put_key("E").await.expect(200);
    let (_, message) = site.failed(&service.post("clusters/demo/reconcile", "").await.job_id()).await;
    assert!(message.contains("taken back") && message.contains("cannot read the stored Secrets"), "{message}");
    assert_eq!(condition(&site.read().await, "SecretsAvailable")["status"], "True");
    site.cli("backup create demo");
    restore(&site).await;
    assert_eq!(stored(&lab), "k8s:enc:secretbox:v1:own");
    service.post("clusters/demo/rotate-encryption-key", "").await.problem(422, "validationFailed");
}
