//! The way back is there before anything is given up.

use super::site::{Site, manifest, started};
use crate::support::{lab::Lab, service::Service};
use serde_json::json;

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_restore_that_cannot_succeed_wipes_nothing() {
    let lab = Lab::up(1);
    let directory = tempfile::tempdir().unwrap();
    let service = Service::start_with(&["--backup-destination", &format!("disk={}", directory.path().display())]).await;
    let site = Site::new(&lab, &service).await;
    let mut spec = manifest(&lab, &[1], &[]);
    spec["spec"]["backup"] = site.backup_to("disk").await;
    site.apply(&spec).await;
    let kubectl = site.kubectl("admin").await;
    kubectl.run("create configmap before");
    site.cli("backup create demo");
    kubectl.run("create configmap after");
    let request = json!({"backup": site.backups().await[0]});
    let restore = async || service.post("clusters/demo/restore", &request).await.job_id();
    let is_refused_for = async |cause: &str| {
        let job = restore().await;
        let (_, message) = site.failed(&job).await;
        assert!(!started(&service.job(&job).await).contains(&"wipe/n1"), "{message}");
        assert!(message.contains(cause) && message.contains("has wiped nothing"), "{message}");
        kubectl.run("get configmap after");
    };

    // An image without the program that restores, as some releases of etcd's are.
    let image = |name: &str| lab.ssh(1, &format!("ctr -n k8s.io images list -q | grep /{name}:")).trim().to_owned();
    let (etcd, pause) = (image("etcd"), image("pause"));
    let tag = |from: &str, to: &str| lab.ssh(1, &format!("ctr -n k8s.io images tag --force {from} {to}"));
    tag(&etcd, "example.com/kept:1");
    tag(pause.lines().next().unwrap(), &etcd);
    is_refused_for(&etcd).await;
    tag("example.com/kept:1", &etcd);

    // A host that kubeadm would no longer take.
    lab.ssh(1, "mv /usr/bin/mount /root");
    is_refused_for("mount not found").await;
    lab.ssh(1, "mv /root/mount /usr/bin");

    // Neither a disk's own directory nor what the restore puts right is in the way.
    lab.ssh(1, "mkdir /var/lib/etcd/lost+found && mv /usr/local/bin/kubeadm /root");
    lab.ssh(1, "echo '[broken' >/etc/containerd/config.toml && systemctl stop containerd");
    site.succeeded(&restore().await).await;
    site.assert_one_healthy_cluster(&[1], &["n1"]).await;
    assert_eq!(kubectl.run("get configmaps -o name"), "configmap/before\nconfigmap/kube-root-ca.crt\n");
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn an_upgrade_without_backups_leaves_a_snapshot_on_a_controller() {
    const KEPT: &str = "/var/lib/kubewright/before-upgrade";
    let lab = Lab::up(1);
    let service = Service::start().await;
    let site = Site::new(&lab, &service).await;
    site.apply(manifest(&lab, &[1], &[])).await;
    site.kubectl("admin").await.run("create configmap before");

    let job = site.patch(json!({"version": "v1.33.4"})).await;
    let order: Vec<_> = started(&job).into_iter().filter(|id| ["keepSnapshot/n1", "upgrade/n1"].contains(id)).collect();
    assert_eq!(order, ["keepSnapshot/n1", "upgrade/n1"]);
    assert_eq!(lab.ssh(1, &format!("cat {KEPT}/version; stat -c %a {KEPT}")), "v1.32.3\n700");
    lab.ssh(1, &format!("etcdutl snapshot restore {KEPT}/snapshot.db --data-dir /root/unpacked"));
    lab.ssh(1, "grep -qa /registry/configmaps/default/before /root/unpacked/member/snap/db");

    site.delete().await;
    lab.ssh(1, &format!("test ! -e {KEPT}"));
}
