//! What a preview finds out beyond the hosts.

use super::start;
use crate::{
    clusters::site::{Site, manifest, started},
    support::{lab::Lab, service::Service},
};
use axum::{Router, routing::get};
use serde_json::json;

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_release_that_the_mirror_lacks_is_refused() {
    let (_postgres, api, host) = start().await;
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mirror = format!("http://{}", listener.local_addr().unwrap());
    let only_arm = Router::new().route("/kubeadm/v1.32.3/arm64/SHA256SUMS", get(async || ""));
    tokio::spawn(axum::serve(listener, only_arm).into_future());
    let refusal = async |mirror: &str, version: &str| {
        let mut manifest = host.manifest();
        json_patch::merge(&mut manifest["spec"], &json!({"version": version, "artifacts": {"mirror": mirror}}));
        let plan = api.post("clusters/demo/plan", manifest).await.expect(200);
        plan["blockers"].as_array().unwrap().iter().find(|it| it["code"] == "releaseNotFound").cloned()
    };
    let blocker = refusal(&mirror, "v1.32.99").await.expect("it is refused");
    assert!(blocker["terminal"] == true && blocker["message"].as_str().unwrap().contains("v1.32.99"), "{blocker}");
    assert_eq!(refusal(&mirror, "v1.32.3").await, None);
    assert_eq!(refusal("http://127.0.0.1:1", "v1.32.99").await, None, "only the hosts may reach that mirror");
}

#[tokio::test]
#[ignore = "needs postgres, lab"]
async fn a_job_whose_plan_has_changed_while_it_was_queued_does_nothing() {
    let (lab, (postgres, api, _)) = (Lab::up(1), start().await);
    let (site, manifest) = (Site::new(&lab, &api).await, manifest(&lab, &[1], &[]));
    let digest = api.post("clusters/demo/plan", &manifest).await.expect(200)["digest"].clone();
    let job = api.put(&format!("clusters/demo?expectPlan={}", digest.as_str().unwrap()), &manifest).await.job_id();
    lab.ssh(1, "hostname other");
    let _worker = Service::replica(&postgres, &["--role", "worker"]).await;
    assert_eq!(site.failed(&job).await.0, "planChanged");
    assert_eq!(started(&api.job(&job).await), [""; 0]);
}
