//! What a preview finds out beyond the hosts.

use super::start;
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
