//! Controllers leave and join, and the cluster's data stays.

use super::site::{Site, manifest, started};
use crate::support::{lab::Lab, service::Service};

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn three_controllers_become_two_then_one_then_three() {
    let lab = Lab::up(3);
    let service = Service::start().await;
    let site = Site::new(&lab, &service).await;
    let shrink = async |to: &[usize]| service.put("clusters/demo?allowRemoval=true", manifest(&lab, to, &[])).await;
    let assert_is = async |controllers: &[usize], nodes: &[&str]| {
        site.assert_one_healthy_cluster(controllers, nodes).await;
        assert_eq!(site.kubectl("admin").await.get("configmap kept")["data"]["since"], "the-start");
    };
    let about = |job: &serde_json::Value, node: &str| -> Vec<String> {
        started(job).iter().filter_map(|id| id.strip_suffix(node)?.strip_suffix('/')).map(str::to_owned).collect()
    };
    site.apply(manifest(&lab, &[1, 2, 3], &[])).await;
    site.kubectl("admin").await.run("create configmap kept --from-literal since=the-start");

    // The founder goes while it is dead, and is reset when it comes back. A healthy one cannot go instead.
    lab.stop(1);
    site.await_etcd().await;
    let refusal = shrink(&[1, 2]).await.problem(409, "quorumAtRisk");
    assert!(refusal["detail"].as_str().unwrap().contains("mend or drop n1"), "{refusal}");
    let job = site.succeeded(&shrink(&[2, 3]).await.job_id()).await;
    assert!(started(&job).contains(&"leaveEtcd/n1"), "{job:#}");
    lab.start(1);
    assert!(started(&site.reconcile().await).contains(&"release/n1"));
    assert_is(&[2, 3], &["n2", "n3"]).await;

    lab.stop(2);
    let refusal = shrink(&[3]).await.problem(409, "quorumAtRisk");
    assert!(refusal["detail"].as_str().unwrap().contains("no quorum without n2"), "{refusal}");
    lab.start(2);
    assert_is(&[2, 3], &["n2", "n3"]).await;

    // From two to one, the membership goes before the machine.
    let job = site.succeeded(&shrink(&[3]).await.job_id()).await;
    assert_eq!(about(&job, "n2"), ["drain", "leaveEtcd", "deleteNode", "release"]);
    assert_is(&[3], &["n3"]).await;

    // The blank first controller joins. The second joins only after it.
    let job = site.apply(manifest(&lab, &[1, 2, 3], &[])).await;
    let step = |id: &str| job["steps"].as_array().unwrap().iter().rfind(|step| step["id"] == id).unwrap().clone();
    let time = |id, field: &str| step(id)[field].as_str().unwrap().parse::<chrono::DateTime<chrono::Utc>>().unwrap();
    assert!(time("join/n1", "finishedAt") <= time("join/n2", "startedAt"), "{job:#}");
    assert!(started(&job).iter().all(|id| !id.starts_with("initialize/")), "{job:#}");
    assert_is(&[1, 2, 3], &["n1", "n2", "n3"]).await;

    // A controller that was wiped, and is still in the spec, joins again.
    lab.wipe(3);
    site.await_etcd().await;
    let steps = about(&site.reconcile().await, "n3");
    assert!(steps[0] == "leaveEtcd" && steps.contains(&"join".into()), "{steps:?}");
    assert_is(&[1, 2, 3], &["n1", "n2", "n3"]).await;

    let serials = || {
        let served = |host, port| {
            let command = format!(
                "openssl s_client -connect {}:{port} </dev/null | openssl x509 -serial -noout",
                lab.address(host)
            );
            std::process::Command::new("sh").args(["-c", &command]).output().unwrap().stdout
        };
        (1..=3).flat_map(|host| [6443, 2379].map(|port| served(host, port))).collect::<Vec<_>>()
    };
    let before = serials();
    site.cli("renew-certificates demo");
    assert!(before.iter().zip(serials()).all(|(old, new)| new.starts_with(b"serial=") && *old != new));
    assert_is(&[1, 2, 3], &["n1", "n2", "n3"]).await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn dropping_a_dead_leader_waits_out_the_election() {
    let (lab, service) = (Lab::up(3), Service::start().await);
    let site = Site::new(&lab, &service).await;
    site.apply(manifest(&lab, &[1, 2, 3], &[])).await;
    site.make_etcd_leader(1);
    lab.stop(1);
    // An election can be over before the request arrives, so the quorum is kept away a little longer.
    lab.ssh(2, "pkill -STOP -x etcd; systemd-run -q sh -c 'sleep 5; pkill -CONT -x etcd'");
    service.put("clusters/demo?allowRemoval=true", manifest(&lab, &[2, 3], &[])).await.expect(202);
}
