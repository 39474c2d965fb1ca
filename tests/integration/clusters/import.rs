//! A cluster that someone else built.

use super::site::{Site, started};
use crate::support::{lab::Lab, service::Service};
use serde_json::json;
use std::process::Command;

const WRITTEN: &str = "find /etc /usr /opt -cnewer /root/mark; systemctl show -p MainPID containerd kubelet; ip route";

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_cluster_built_by_hand_is_adopted_grown_and_released() {
    let lab = Lab::up(4);
    let by_hand = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/kubeadm-by-hand"));
    assert!({ by_hand }.args(["2", "1", "1.32.3"]).status().unwrap().success());
    let service = Service::start().await;
    let site = Site::new(&lab, &service).await;
    let written = || (1..=3).map(|host| lab.ssh(host, WRITTEN)).collect::<Vec<_>>();
    let objects = "kubectl --kubeconfig /etc/kubernetes/admin.conf get -A deploy,ds,cm,clusterrolebinding \
        -o jsonpath='{range .items[*]}{.metadata.name} {.metadata.generation} {.data}{end}' | sha256sum";
    (1..=3).for_each(|host| drop(lab.ssh(host, "touch /root/mark")));
    let before = (written(), lab.ssh(1, objects));

    let worker = json!({"address": lab.address(3), "ssh": {"credential": "lab"}});
    assert!(service.post("discover", worker).await.expect(422)["detail"].as_str().unwrap().contains("no controller"));
    let text = site.cli(&format!("import {} --credential lab --user ops", lab.address(2)));
    println!("{text}");
    lab.ssh(2, "test ! -e /var/lib/kubewright");
    let wrong = text.replace("v1.32.3", "v1.33.4");
    assert_eq!(service.put("clusters/demo?adopt=true", wrong).await.expect(422)["errors"][0]["path"], "/spec/version");
    let digest = service.post("clusters/demo/plan?adopt=true", &text).await.expect(200)["digest"].clone();
    let adopting = format!("clusters/demo?adopt=true&expectPlan={}", digest.as_str().unwrap());
    let job = site.succeeded(&service.put(&adopting, &text).await.job_id()).await;
    assert!(started(&job).iter().all(|id| id.starts_with("claim/") || id.starts_with("applyTemplate/")), "{job:#}");
    let cluster = site.read().await;
    assert_eq!(cluster["drift"]["state"], "inSync", "{cluster:#}");
    assert_eq!((written(), lab.ssh(1, objects)), before);
    service.put("clusters/twin?adopt=true", &text).await.problem(409, "alreadyManaged");

    let mut spec = json!({"spec": cluster["spec"]});
    spec["spec"]["pools"][0]["hosts"].as_array_mut().unwrap().remove(0);
    service.put("clusters/demo?allowRemoval=true", spec).await.problem(409, "endpointInUse");

    let mut spec = json!({"spec": cluster["spec"]});
    spec["spec"]["artifacts"] = json!({"mirror": Lab::MIRROR});
    spec["spec"]["pools"][1]["hosts"].as_array_mut().unwrap().push(json!({"address": lab.address(4)}));
    site.apply(&spec).await;
    let kubectl = site.kubectl("admin").await;
    kubectl.assert_service_is_reached("inward", "n3", "n4").await;
    kubectl.assert_service_is_reached("outward", "n4", "n3").await;
    kubectl.run("delete pods --all");

    // Its settings go through a rollout unharmed, and an adopted host can become one like any other.
    let arguments = "cat /etc/kubernetes/manifests/*.yaml | grep -e '- --' | grep -v initial-cluster";
    let before = lab.ssh(1, arguments);
    site.patch(json!({"config": {"kubeletConfiguration": {"maxPods": 42}}})).await;
    assert_eq!(lab.ssh(1, arguments), before);
    site.cli("node replace demo n3 --yes");
    site.assert_one_healthy_cluster(&[1, 2], &["n1", "n2", "n3", "n4"]).await;
    assert_eq!(kubectl.run("get nodes -o jsonpath={..capacity.pods}"), "42 42 42 42");
    kubectl.assert_service_is_reached("again", "n4", "n3").await;

    let commands = || (1..=4).map(|host| lab.commands_run(host, "ops")).collect::<Vec<_>>();
    let before = commands();
    site.cli("release demo --yes");
    service.get("clusters/demo").await.expect(404);
    assert_eq!((commands(), kubectl.ready_nodes().len()), (before, 4));
}
