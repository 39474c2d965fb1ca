//! Logs and the support bundle, as a chapter of a cluster's life.

use super::site::Site;
use serde_json::json;
use std::fs;

const SECRETS: [&str; 4] = ["from-a-credential", "in-a-file", "in-a-manifest", "0123456789abcdef"];

/// n1 is a controller, and n4 a worker.
pub async fn logs_and_the_bundle_hold_no_secret(site: &Site<'_>) {
    let (lab, client) = (site.lab, &site.client);
    client.put("credentials/db", json!({"opaque": {"values": {"word": SECRETS[0]}}})).await.expect(201);
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db", "namespace": "default"},
        "stringData": {"a": SECRETS[2], "b": "${secret:db/word}"}});
    site.patch(json!({"files": [{"path": "/etc/note", "content": SECRETS[1]}], "manifests": [secret]})).await;
    lab.ssh(4, "echo edited >/etc/note");
    let said = format!("marker {} {} abcdef.{}", SECRETS[0], SECRETS[2], SECRETS[3]);
    lab.ssh(
        4,
        &format!(
            "mkdir /run/systemd/system/kubelet.service.d; cd /run/systemd/system/kubelet.service.d; \
             printf '[Service]\\nExecStartPre=/bin/sh -c \"echo {said}; sleep 1\"\\n' >say.conf; systemctl daemon-reload; \
             systemctl restart kubelet; rm -r $PWD; systemctl daemon-reload; systemctl stop kubelet"
        ),
    );
    let redacted = "marker [redacted] [redacted] abcdef.[redacted]";
    assert!(site.cli("logs demo n4 kubelet --lines 1000").contains(redacted));
    assert_eq!(site.cli("logs demo n1 etcd --lines 3").lines().count(), 3);
    assert_eq!(client.get("clusters/demo/nodes/n4/logs/etcd").await.expect(200)["text"], "");
    let unknown = client.get("clusters/demo/nodes/n4/logs/sshd").await.problem(400, "badRequest");
    assert!(unknown["detail"].to_string().contains("kube-apiserver"), "{unknown}");

    let folder = tempfile::tempdir().unwrap();
    let written = site.cli(&format!("support-bundle demo --out {}", folder.path().display()));
    let all: String = written.lines().map(|path| fs::read_to_string(path).unwrap()).collect();
    for secret in SECRETS.into_iter().chain(["PRIVATE KEY", "LS0tLS1CRUdJTi"]) {
        assert!(!all.contains(secret), "{secret}");
    }
    let read = |path| fs::read_to_string(folder.path().join(path)).unwrap();
    assert!(
        read("cluster.json").contains("kubelet on n4 is not running") && read("cluster.json").contains("/etc/note")
    );
    assert!(read("jobs.json").contains("initialize/n1") && read("facts.json").contains("10.213.0.14/24"));
    assert!(read("logs/n4/kubelet.log").contains("Stopped") && !read("logs/n1/kube-apiserver.log").is_empty());

    let without = json!({"spec": {"files": null, "manifests": null}});
    site.succeeded(&client.patch("clusters/demo?allowRemoval=true", without).await.job_id()).await;
}
