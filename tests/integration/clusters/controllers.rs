//! Controllers leave and join, and the cluster's data stays.

use super::site::{SETTLING, Site, manifest, started};
use crate::support::{lab::Lab, service::Service};

#[tokio::test]
#[ignore = "long"]
async fn three_controllers_become_two_then_one_then_three() {
    let Some(lab) = Lab::up(3) else { return };
    let service = Service::start().await;
    let site = Site::new(&lab, &service).await;
    let shrink = async |controllers: &[usize]| {
        service.put("clusters/demo?allowRemoval=true", manifest(&lab, controllers, &[])).await.job_id()
    };
    let assert_is = async |controllers: &[usize], nodes: &[&str]| {
        site.assert_one_healthy_cluster(controllers, nodes).await;
        assert_eq!(site.kubectl("admin").await.get("configmap kept")["data"]["since"], "the-start");
    };
    site.apply(manifest(&lab, &[1, 2, 3], &[])).await;
    site.kubectl("admin").await.run("create configmap kept --from-literal since=the-start");

    // The founder goes while it is dead, and is reset when it comes back.
    lab.stop(1);
    let job = site.succeeded(&shrink(&[2, 3]).await).await;
    assert!(started(&job).contains(&"leaveEtcd/n1"), "{job:#}");
    lab.start(1);
    assert!(started(&site.reconcile().await).contains(&"release/n1"));
    assert_is(&[2, 3], &["n2", "n3"]).await;

    // A dead one of two cannot be removed.
    lab.stop(2);
    let removal = shrink(&[3]).await;
    let job = service.job_when(&removal, SETTLING, |job| job["waitingFor"].is_string()).await;
    assert!(job["waitingFor"].as_str().unwrap().contains("no host is removed") && started(&job).is_empty(), "{job:#}");
    lab.start(2);
    site.succeeded(&removal).await;
    assert_is(&[3], &["n3"]).await;

    site.apply(manifest(&lab, &[1, 2, 3], &[])).await;
    assert_is(&[1, 2, 3], &["n1", "n2", "n3"]).await;
}
