//! What a preview finds out beyond the hosts.

use super::start;
use crate::{
    clusters::site::{Site, manifest, started},
    support::{lab::Lab, process::eventually, seeding::start_with, service::Service},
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
#[ignore = "needs postgres"]
async fn the_default_release_stops_at_the_newest_known_minor_and_a_later_pin_is_warned_of() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let answers = [
        ("stable", "v1.60.1"),
        ("stable-1.37", "v1.37.5"),
        ("stable-1.60", "v1.60.1"),
        ("k0s/stable", "v1.60.1+k0s.0"),
    ];
    let channels = answers
        .into_iter()
        .fold(Router::new(), |all, (name, it)| all.route(&format!("/{name}.txt"), get(async move || it)));
    tokio::spawn(axum::serve(listener, channels).into_future());
    let (_postgres, service, host) =
        start_with(&["--kubeadm-channel-url", &url, "--k0s-channel-url", &format!("{url}/k0s")]).await;
    let with = |fields| {
        let mut manifest = host.manifest();
        json_patch::merge(&mut manifest["spec"], &json!({"version": null, "artifacts": {"mirror": url}}));
        json_patch::merge(&mut manifest["spec"], &fields);
        manifest
    };
    let plan = async |fields| service.post("clusters/demo/plan", with(fields)).await.expect(200);

    assert!(plan(json!({})).await["blockers"].to_string().contains("there is no release v1.37.5"));
    assert!(plan(json!({"distribution": "k0s"})).await["blockers"].to_string().contains("v1.60.1+k0s.0 is held back"));
    for later in [json!({"version": "v1.60.1"}), json!({"channel": "v1.60"})] {
        assert!(plan(later).await["warnings"][0].as_str().unwrap().contains("1.60 is newer than 1.37"));
    }
    assert!(plan(json!({"version": "v1.32.3"})).await["warnings"][0].as_str().unwrap().contains("end of life"));

    service.put("clusters/demo", with(json!({"channel": "stable"}))).await.expect(202);
    let read = async || service.get("clusters/demo?maxAge=0").await.expect(200)["status"].take();
    let status =
        eventually("the channel's answer", async || Some(read().await).filter(|it| it["channel"].is_object())).await;
    assert_eq!((&status["channel"]["version"], &status["endOfLife"]), (&json!("v1.37.5"), &json!("2027-10-28")));
    assert!(status["channel"]["message"].as_str().unwrap().contains("v1.60.1 is held back"), "{status}");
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
