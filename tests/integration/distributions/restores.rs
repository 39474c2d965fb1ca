//! What a restore of k3s and RKE2 keeps, so that it needs nothing from outside once it has wiped a server.

use super::target::Target;
use crate::{
    clusters::site::{Site, started},
    support::{lab::Lab, service::Service},
};
use serde_json::json;

async fn start(directory: &tempfile::TempDir) -> Service {
    Service::start_with(&["--backup-destination", &format!("disk={}", directory.path().display())]).await
}

async fn restore_without_downloads(site: &Site<'_>, backup: &str) {
    site.cli(&format!("backup restore demo {backup} --yes"));
    let jobs = site.client.get("jobs?cluster=demo").await.expect(200);
    let job = jobs["items"].as_array().unwrap().iter().find(|it| it["kind"] == "restore").unwrap();
    let job = site.client.job(job["id"].as_str().unwrap()).await;
    let steps = started(&job);
    assert!(steps.contains(&"wipe/n1") && !steps.iter().any(|it| it.starts_with("install")), "{steps:?}");
    site.await_in_sync().await;
    site.kubectl("admin").await.run("get configmap before");
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn k3s_goes_back_a_version_with_its_owners_settings_and_images() {
    let (lab, directory) = (Lab::up(1), tempfile::tempdir().unwrap());
    let (target, service) = (Target::choose(&lab, "k3s"), start(&directory).await);
    let (site, mut manifest) =
        (Site::new(&lab, &service).await, target.manifest(&lab, &[("all", "controller+worker", &[1])]));
    manifest["spec"]["backup"] = site.backup_to("disk").await;
    site.apply(&manifest).await;
    site.kubectl("admin").await.run("create configmap before");
    site.cli("backup create demo");
    let backup = site.backups().await.remove(0);
    site.patch(json!({"version": target.new})).await;

    let own = "/var/lib/rancher/k3s/agent/images/own.txt /var/lib/rancher/k3s/agent/etc/containerd/own.tmpl";
    lab.ssh(1, &format!("mkdir -p $(dirname {own}); touch {own}"));
    lab.write(
        1,
        "/etc/rancher/k3s/config.yaml.d/own.yaml",
        "kube-controller-manager-arg: [terminated-pod-gc-threshold=77]",
    );
    restore_without_downloads(&site, &backup).await;
    assert_eq!(site.read().await["status"]["version"], target.old);
    lab.ssh(1, &format!("ls {own}; pgrep -f 'gc-threshold=7[7]'; rm /etc/rancher/k3s/config.yaml.d/own.yaml"));

    // As k3s leaves it without `cluster-init`.
    let request = json!({"address": lab.address(1), "ssh": {"user": "ops", "credential": "lab"}});
    lab.ssh(1, "cd /var/lib/rancher/k3s/server/db; touch state.db etcd/name; mv etcd/member aside");
    let refusal = service.post("discover", request).await.expect(422).to_string();
    lab.ssh(1, "cd /var/lib/rancher/k3s/server/db; rm state.db; mv aside etcd/member");
    assert!(refusal.contains("SQLite"), "{refusal}");
    site.delete().await;
    target.assert_reset(&lab, 1);
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn rke2_that_is_a_package_is_imported_and_restored() {
    let (lab, directory) = (Lab::up(1), tempfile::tempdir().unwrap());
    let (target, service) = (Target::choose(&lab, "rke2"), start(&directory).await);
    let site = Site::new(&lab, &service).await;
    site.apply(&target.manifest(&lab, &[("all", "controller+worker", &[1])])).await;
    site.cli("release demo --yes");
    // The layout of rancher/rke2-packaging's RPMs.
    lab.ssh(
        1,
        "systemctl disable --now rke2-server; mv /usr/local/bin/rke2* /usr/bin; \
         mv /usr/local/lib/systemd/system/rke2* /usr/lib/systemd/system; sed -i s,/usr/local,/usr, /usr/lib/systemd/system/rke2*; \
         mkdir -p /var/lib/rancher/rke2/agent/images; rm -r /var/lib/kubewright; systemctl daemon-reload; systemctl enable --now rke2-server",
    );
    let request = json!({"address": lab.address(1), "ssh": {"user": "ops", "credential": "lab"}});
    let mut spec = service.post("discover", request).await.expect(200)["manifest"]["spec"].take();
    spec["backup"] = site.backup_to("disk").await;
    site.succeeded(&service.put("clusters/demo?adopt=true", json!({"spec": spec})).await.job_id()).await;
    site.kubectl("admin").await.run("create configmap before");
    site.cli("backup create demo");
    // Its spec names no mirror, and the lab reaches no other source.
    restore_without_downloads(&site, &site.backups().await[0]).await;
    lab.ssh(1, "test ! -e /usr/local/bin/rke2");
}
