//! The pod network on listed hosts: across routers, on small links, and after what takes its routes and rules away.

use super::site::{Kubectl, SETTLING, Site, disruptive, manifest, paths};
use crate::support::{lab::Lab, process::within, service::Service};
use serde_json::json;
use std::time::Duration;

const MEGABYTE: &str = "1048576";
const MENDED_WITHIN: Duration = Duration::from_secs(30);

/// On each node, a pod named after it that serves 1 MB, and a Service of that name.
async fn serve_on(kubectl: &Kubectl, nodes: &[&str]) {
    let serve = format!("busybox head -c {MEGABYTE} /dev/urandom >/index.html; exec busybox httpd -f -p 8080 -h /");
    for node in nodes {
        let container = json!({"name": "main", "image": "lab.test/busybox:1", "args": ["sh", "-c", serve]});
        let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": node, "labels": {"on": node}},
            "spec": {"nodeName": node, "terminationGracePeriodSeconds": 0, "containers": [container]}});
        let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": node},
            "spec": {"selector": {"on": node}, "ports": [{"port": 80, "targetPort": 8080}]}});
        kubectl.apply(&[pod, service]).await;
    }
}

fn in_pod(kubectl: &Kubectl, pod: &str, script: &str) -> String {
    let output = kubectl.attempt(&format!("exec -i {pod} -- busybox sh"), script);
    String::from_utf8(output.stdout).unwrap().trim().into()
}

fn fetches(kubectl: &Kubectl, from: &str, to: &str) -> bool {
    let fetch = format!("busybox timeout 4 busybox wget -qO- http://{to}.default.svc.cluster.local./ | busybox wc -c");
    in_pod(kubectl, from, &fetch) == MEGABYTE
}

async fn await_traffic(kubectl: &Kubectl, limit: Duration, after: &str) {
    let flows = within(limit, async || (fetches(kubectl, "n1", "n2") && fetches(kubectl, "n2", "n1")).then_some(()));
    assert!(flows.await.is_some(), "after {after}: {}", kubectl.run("get pods -A -o wide"));
}

fn mtus(kubectl: &Kubectl) -> [String; 2] {
    ["n1", "n2"].map(|pod| in_pod(kubectl, pod, "busybox cat /sys/class/net/eth0/mtu"))
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn pods_talk_through_a_router_that_drops_unknown_sources() {
    let (lab, service) = (Lab::up(3), Service::start().await);
    // n3 is the router. It passes only what the nodes send from their own addresses.
    let (first, router, second) = (lab.address(1), lab.address(3), "192.168.2.12");
    let link = "ip link add data link eth0 mtu 1400 up type macvlan mode bridge";
    lab.ssh(
        3,
        &format!(
            "{link}; ip address add 192.168.2.1/24 dev data; sysctl -w net.ipv4.ip_forward=1; iptables -P FORWARD DROP; \
             for source in {first} {second}; do iptables -A FORWARD -s $source -j ACCEPT; done"
        ),
    );
    // As a network manager would, whenever the link comes up.
    let connect = format!("ip route replace {first} via 192.168.2.1 src {second}");
    lab.ssh(2, &format!("{link}; ip address add {second}/24 dev data; {connect}"));
    lab.ssh(1, &format!("ip link set eth0 mtu 1400; ip route add 192.168.2.0/24 via {router}"));
    let (site, mut spec) = (Site::new(&lab, &service).await, manifest(&lab, &[1], &[2]));
    spec["spec"]["pools"][1]["hosts"][0]["nodeAddress"] = json!(second);
    site.apply(&spec).await;
    let kubectl = site.kubectl("admin").await;
    serve_on(&kubectl, &["n1", "n2"]).await;
    await_traffic(&kubectl, SETTLING, "the create").await;
    assert_eq!(mtus(&kubectl), ["1350", "1350"]);

    // The router is no node, so what it sends to the VXLAN port reaches no pod.
    let dropped = || lab.ssh(1, "iptables -vxL KUBEWRIGHT-VXLAN | awk '$3 == \"DROP\" { print $1 }'");
    assert_eq!(dropped(), "0");
    lab.ssh(3, &format!("bash -c 'echo >/dev/udp/{first}/8472'"));
    assert_eq!(dropped(), "1");

    let plain = json!({"spec": {"network": {"encapsulation": "none"}}});
    let (code, message) = site.failed(&service.patch("clusters/demo", plain).await.job_id()).await;
    assert!(code == "notOneSegment" && message.contains(second), "{message}");
    await_traffic(&kubectl, MENDED_WITHIN, "the refusal").await;
    assert_eq!(mtus(&kubectl), ["1350", "1350"]);
    site.apply(&spec).await;

    drop(service);
    for damage in [
        &format!("ip link set data down; ip link set data up; {connect}"),
        "ip link set kubewright0 down",
        "ip link delete kubewright0",
        "iptables -F; iptables -X; iptables -P FORWARD DROP; sysctl -w net.ipv4.ip_forward=0",
    ] {
        lab.ssh(2, damage);
        await_traffic(&kubectl, MENDED_WITHIN, damage).await;
    }
    lab.ssh(2, "iptables -C KUBEWRIGHT-VXLAN -j DROP");
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_cluster_with_plain_routes_takes_the_later_defaults_and_changes_back() {
    let (lab, service) = (Lab::up(2), Service::start().await);
    let (site, mut spec) = (Site::new(&lab, &service).await, manifest(&lab, &[1], &[2]));
    spec["spec"]["defaults"] = json!(1);
    lab.ssh(2, "echo KUBELET_EXTRA_ARGS=--container-runtime=remote >/etc/default/kubelet");
    site.apply(&spec).await;
    let kubectl = site.kubectl("admin").await;
    serve_on(&kubectl, &["n1", "n2"]).await;
    await_traffic(&kubectl, SETTLING, "the create").await;
    let flap = "ip link set eth0 down; ip link set eth0 up";
    lab.enter("n2", flap);
    tokio::time::sleep(Duration::from_secs(10)).await;
    assert_eq!(paths(&site.read().await), ["host n2 /network/routes"], "the first revision only reports it");
    site.reconcile().await;

    // Its pods have no controller, so a drain would not bring them back.
    site.patch(json!({"upgrade": {"drain": false}})).await;
    let plan = service.post("clusters/demo/plan?defaults=2", "").await.expect(200);
    let expected = ["configureNetwork/n1", "configureNetwork/n2", "beginRollout", "upgrade/n1", "upgrade/n2"];
    assert_eq!(disruptive(&plan), expected, "{plan:#}");
    let (_, message) = site.failed(&service.patch("clusters/demo", "spec: {defaults: 2}").await.job_id()).await;
    assert!(message.contains("taken back") && message.contains("--container-runtime"), "{message}");
    lab.ssh(2, "systemctl is-active kubelet; echo KUBELET_EXTRA_ARGS=--max-pods=77 >/etc/default/kubelet");
    site.reconcile().await;
    await_traffic(&kubectl, MENDED_WITHIN, "the change to VXLAN").await;
    assert_eq!(mtus(&kubectl), ["1450", "1450"]);
    assert!(lab.ssh(2, "ip route show 10.244.0.0/24").contains("dev kubewright0"));
    assert_eq!((&kubectl.kubelet("n2")["maxPods"], &kubectl.runtimes()[1][..]), (&json!(77), "containerd://2"));

    // Its own file names no revision, and describes it all the same.
    site.succeeded(&service.post("clusters/demo/release", "").await.job_id()).await;
    let mut file = manifest(&lab, &[1], &[2]);
    file["spec"]["upgrade"] = json!({"drain": false});
    site.succeeded(&service.put("clusters/demo?adopt=true", &file).await.job_id()).await;
    assert_eq!(site.read().await["spec"]["defaults"], 2);

    site.patch(json!({"network": {"encapsulation": "none", "mtu": 1420}})).await;
    await_traffic(&kubectl, MENDED_WITHIN, "the change to plain routes").await;
    assert_eq!(mtus(&kubectl), ["1420", "1420"]);
    assert_eq!(lab.ssh(2, "{ ip link; iptables-save; } | grep -i -e kubewright0 -e vxlan || true"), "");
    lab.enter("n2", flap);
    await_traffic(&kubectl, MENDED_WITHIN, "a flap").await;
    site.await_in_sync().await;

    site.patch(json!({"defaults": 1, "network": null})).await;
    assert_eq!(mtus(&kubectl), ["1500", "1500"]);
    assert_eq!(lab.ssh(2, "pgrep -fc '[m]end; done' || true"), "0");
    let restarts = kubectl.run("get pods -o jsonpath={..restartCount}");
    assert_eq!(restarts, "0 0");
}
