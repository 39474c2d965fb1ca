//! The container runtime, from its makers' releases or the host's own.

use super::site::{Site, disruptive, manifest, paths, started};
use crate::support::{lab::Lab, service::Service};
use serde_json::json;

const DROP_IN: &str = "/etc/containerd/conf.d/other.toml";
const RUNTIMES: &str = "version = 3\n[plugins.\"io.containerd.cri.v1.runtime\".containerd]\n";

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_cluster_keeps_its_hosts_runtime_until_it_asks_for_the_releases() {
    let (lab, service) = (Lab::up(2), Service::start().await);
    let (site, mut spec) = (Site::new(&lab, &service).await, manifest(&lab, &[1], &[2]));
    spec["spec"]["runtime"] = json!({"source": "host"});
    site.apply(&spec).await;
    let kubectl = site.kubectl("admin").await;
    assert_eq!(kubectl.runtimes(), ["containerd://1"; 2]);
    let refusal = async |spec| {
        let job = service.patch("clusters/demo", json!({"spec": spec})).await.job_id();
        let (_, message) = site.failed(&job).await;
        (message, started(&service.job(&job).await).join(" "))
    };

    let other = format!(
        "{RUNTIMES}runtimes.other = {{runtime_type = \"io.containerd.runc.v2\", options.SystemdCgroup = true}}\n"
    );
    let files = json!([{"path": DROP_IN, "content": other}]);
    let (message, steps) = refusal(json!({"files": files})).await;
    assert!(message.contains("needs containerd 2") && steps.is_empty(), "{message}: {steps}");
    let (message, steps) = refusal(json!({"files": null, "runtime": {"source": null, "runc": "1.0.0"}})).await;
    assert!(message.contains("kubewright mirror") && steps == "checkRelease/v1.32.3/amd64", "{message}: {steps}");

    // Left by an earlier life, and never read so far.
    lab.ssh(1, "mkdir -p /etc/containerd/conf.d");
    lab.write(1, "/etc/containerd/conf.d/old.toml", format!("{RUNTIMES}default_runtime_name = \"gone\"\n"));
    let (message, steps) = refusal(json!({"runtime": null})).await;
    assert!(
        message.contains("taken back") && message.contains("gone") && !steps.contains("drain/n2"),
        "{message}: {steps}"
    );
    lab.ssh(1, "test ! -e /usr/local/bin/containerd; ctr version | grep -c 'Version: *1.7'; rm /etc/containerd/conf.d/old.toml");

    let plan = service.post("clusters/demo/plan", "").await.expect(200);
    assert_eq!(disruptive(&plan), ["drain/n1", "upgrade/n1", "drain/n2", "upgrade/n2"], "{plan:#}");
    assert!(paths(&site.read().await).contains(&"host n2 /runtime/containerd".into()));
    site.reconcile().await;
    site.await_in_sync().await;
    assert_eq!(kubectl.runtimes(), ["containerd://2"; 2]);

    lab.ssh(2, "rm /opt/cni/bin/bridge; cp --remove-destination /usr/sbin/runc /usr/local/sbin/runc");
    let expected =
        ["~1opt~1cni~1bin~1bridge", "~1usr~1local~1sbin~1runc"].map(|it| format!("host n2 /runtime/intact/{it}"));
    assert_eq!(paths(&site.read().await), expected);
    site.reconcile().await;

    site.patch(json!({"files": files})).await;
    let class = json!({"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "other"}, "handler": "other"});
    let container = json!({"name": "main", "image": "lab.test/busybox:1", "args": ["sleep", "infinity"]});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "other"},
        "spec": {"runtimeClassName": "other", "terminationGracePeriodSeconds": 0, "containers": [container]}});
    kubectl.apply(&[class, pod]).await;
    kubectl.run("wait pod other --for condition=Ready --timeout 2m");
    kubectl.assert_service_is_reached("across", "n2", "n1").await;
    let job = site.patch(json!({"files": null})).await;
    assert!(started(&job).contains(&"restart/n2"), "a drop-in that is removed goes out of force: {job:#}");

    site.delete().await;
    let left = "ls /usr/local/bin /usr/local/sbin /etc/systemd/system /opt | grep -E 'containerd|ctr|runc|cni' || true";
    assert_eq!(lab.ssh(2, left), "");
    assert_eq!(lab.ssh(2, "readlink /proc/$(systemctl show -P MainPID containerd)/exe"), "/usr/bin/containerd");
}
