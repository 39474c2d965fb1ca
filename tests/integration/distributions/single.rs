//! k0s on one host, with its state in SQLite.

use super::target::Target;
use crate::{
    clusters::site::{Site, started},
    support::{lab::Lab, service::Service},
};
use serde_json::json;

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_single_k0s_node_checks_its_config_and_is_restored() {
    let lab = Lab::up(1);
    let (target, directory) = (Target::choose(&lab, "k0s"), tempfile::tempdir().unwrap());
    let service = Service::start_with(&["--backup-destination", &format!("disk={}", directory.path().display())]).await;
    let site = Site::new(&lab, &service).await;
    let mut manifest = target.manifest(&lab, &[("all", "controller+worker", &[1])]);
    let spec = &mut manifest["spec"];
    spec["pools"][0]["installFlags"]
        .as_array_mut()
        .unwrap()
        .extend([json!("--single"), json!("--data-dir /var/lib/own-k0s")]);
    spec["files"].as_array_mut().unwrap().push(json!({"path": "/etc/motd", "content": "ours", "owner": "ops:1000"}));
    spec["backup"] = site.backup_to("disk").await;

    let mut misspelt = manifest.clone();
    misspelt["spec"]["config"]["spec"]["network"]["kubeProxy"] = json!({"mode": "iptabels"});
    let (_, message) = site.failed(&site.submit(&misspelt).await).await;
    assert!(message.contains("k0s refuses spec.config") && message.contains("iptabels"), "{message}");

    site.apply(&manifest).await;
    site.await_in_sync().await;
    assert_eq!(
        lab.ssh(1, "stat -c %U /etc/motd; ls /var/lib/own-k0s/db/state.db; test ! -e /var/lib/own-k0s/etcd"),
        "ops\n/var/lib/own-k0s/db/state.db"
    );
    lab.ssh(1, "chown root /etc/motd");
    assert_eq!(site.read().await["drift"]["items"][0]["path"], "/files/~1etc~1motd/owner");
    assert_eq!(started(&site.reconcile().await), ["configure/n1"]);

    let kubectl = site.kubectl("admin").await;
    kubectl.run("create configmap before");
    kubectl.run("create secret generic token --from-literal value=secret");
    site.cli("backup create demo");
    site.cli("rotate-encryption-key demo");
    lab.ssh(1, "grep -rqa k8s:enc:secretbox:v1:key- /var/lib/own-k0s/db");
    kubectl.run("create configmap after");
    site.cli(&format!("backup restore demo {} --yes", site.backups().await[0]));
    site.await_in_sync().await;
    assert_eq!(kubectl.run("get configmaps -o name"), "configmap/before\nconfigmap/kube-root-ca.crt\n");
    assert_eq!(kubectl.get("secret token")["data"]["value"], "c2VjcmV0");
    assert_eq!(kubectl.ready_nodes(), ["n1"]);

    site.delete().await;
    target.assert_reset(&lab, 1);
    lab.ssh(1, "test ! -e /var/lib/own-k0s/db");
}
