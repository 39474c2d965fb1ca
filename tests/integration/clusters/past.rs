//! Hosts with a past: what they have had before, and what happens to them beside Kubewright.

use super::site::{Site, manifest, paths};
use crate::support::{lab::Lab, service::Service};
use serde_json::json;

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn each_node_gets_its_own_resolver_and_a_setting_that_kubeadm_drops() {
    let (lab, service) = (Lab::up(2), Service::start().await);
    lab.ssh(
        1,
        "systemd-run -q -u systemd-resolved busybox sleep infinity; install -D /etc/resolv.conf /run/systemd/resolve/resolv.conf; \
         echo 'nameserver 127.0.0.53' >/etc/resolv.conf",
    );
    let (site, mut spec) = (Site::new(&lab, &service).await, manifest(&lab, &[1], &[2]));
    spec["spec"]["config"] = json!({"kubeletConfiguration": {"evictionHard": {}}});
    site.apply(spec).await;
    let kubectl = site.kubectl("admin").await;
    let running = |node| {
        let settings = kubectl.kubelet(node);
        json!([settings["resolvConf"], settings["evictionHard"]])
    };
    let expected = [json!(["/run/systemd/resolve/resolv.conf", null]), json!(["/etc/resolv.conf", null])];
    assert_eq!(["n1", "n2"].map(running), expected);
    site.patch(json!({"config": {"kubeletConfiguration": {"maxPods": 42}}})).await;
    assert_eq!(["n1", "n2"].map(running), expected);
    kubectl.assert_service_is_reached("across", "n2", "n1").await;

    // As on a machine of its own, where the next boot would bring swap back.
    lab.ssh(2, "mv /run/systemd/container /root; touch /swap; echo '/swap none swap sw 0 0' >>/etc/fstab");
    assert!(paths(&site.read().await).contains(&"host n2 /swap".into()));
    let (code, message) = site.failed(&service.post("clusters/demo/nodes/n2/reboot", "").await.job_id()).await;
    assert!(code == "swapEnabled" && message.contains("/etc/fstab names /swap"), "{message}");
    lab.ssh(2, "systemctl -q mask swap.swap");
    assert!(!paths(&site.read().await).contains(&"host n2 /swap".into()));
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_busy_volume_holds_up_no_reset_and_keeps_its_data() {
    let (lab, service) = (Lab::up(1), Service::start().await);
    let site = Site::new(&lab, &service).await;
    site.apply(manifest(&lab, &[1], &[])).await;
    lab.ssh(
        1,
        "mkdir /srv/volume; echo kept >/srv/volume/data; for name in busy 'with space'; do \
           place=\"/var/lib/kubelet/pods/gone/volumes/$name\"; mkdir -p \"$place\"; mount --bind /srv/volume \"$place\"; \
           systemd-run -q --working-directory \"$place\" busybox sleep infinity; done",
    );
    let job = site.succeeded(&service.delete("clusters/demo").await.job_id()).await;
    assert_eq!(lab.ssh(1, "cat /srv/volume/data; ls -A /var/lib/kubelet"), "kept");
    assert!(job["steps"].to_string().contains("busybox"), "it names what held the volume: {job:#}");
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_node_whose_address_has_changed_is_refused_until_it_is_replaced() {
    let (lab, service) = (Lab::up(2), Service::start().await);
    let (site, mut spec) = (Site::new(&lab, &service).await, manifest(&lab, &[1], &[2]));
    site.apply(&spec).await;
    let (old, new) = (lab.address(2), lab.address(3));
    lab.enter(
        "n2",
        &format!(
            "route=$(ip route show default); ip address delete {old}/24 dev eth0; ip address add {new}/24 dev eth0; \
             [ -z \"$route\" ] || ip route add $route"
        ),
    );
    spec["spec"]["pools"][1]["hosts"][0]["address"] = json!(new);
    let (code, message) = site.failed(&service.put("clusters/demo?allowRemoval=true", &spec).await.job_id()).await;
    assert!(code == "nodeAddressLost" && message.contains(&old), "{message}");
    lab.enter("n2", "test -e /etc/kubernetes/kubelet.conf");

    site.cli("node replace demo n2 --yes");
    site.reconcile().await;
    site.assert_one_healthy_cluster(&[1], &["n1", "n2"]).await;
    assert!(site.kubectl("admin").await.run("get node n2 -o wide").contains(&new));
}
