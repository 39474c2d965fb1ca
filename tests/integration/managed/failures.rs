//! What a service fails to make stays on record, and the next apply gets past it.

use super::shop::Shop;
use crate::clusters::site::started;
use serde_json::json;

async fn fail_and_recover(name: &'static str, reason: &str) {
    let Some(shop) = Shop::open(name).await else { return };
    let (mut manifest, set) = (shop.example(), async |settings| shop.cloud.set("settings", settings).await);
    shop.cloud.set("faults", json!([{"mode": "actionFails", "nth": 1}])).await;
    assert!(shop.failure(&shop.submit(&manifest).await).await.contains("clusterFailed"));

    set(json!({"poolsFail": if name == "ovh" { json!(reason) } else { json!(true) }})).await;
    for pools in [["apps"], ["apps-2"]] {
        let error = shop.failure(&shop.submit(&manifest).await).await;
        assert!(error.contains("poolFailed") && error.contains(reason), "{error}");
        assert_eq!((shop.cloud.all("clusters").await.len(), shop.pools().await), (1, pools.map(String::from).into()));
        assert_eq!(shop.drift().await, ["pool apps /status"]);
    }
    set(json!({"poolsFail": false})).await;
    shop.apply(&manifest).await;
    assert_eq!(shop.pools().await.len(), 1);

    // The old pool stays for as long as its replacement does not serve.
    set(json!({"stuck": true})).await;
    shop.enlarge(&mut manifest);
    manifest["spec"]["pools"][0]["timeouts"] = json!({"create": "4s"});
    assert!(shop.failure(&shop.submit(&manifest).await).await.contains("poolTimedOut"));
    let kubectl = shop.kubectl().await;
    assert_eq!((shop.pools().await.len(), kubectl.ready_nodes().len()), (2, 2));
    set(json!({"stuck": false})).await;
    manifest["spec"]["pools"][0]["timeouts"].take();
    let job = shop.apply(&manifest).await;
    assert!(!started(&job).iter().any(|step| step.starts_with("createPool")), "{job:#}");
    assert_eq!(shop.pools().await.len(), 1);

    // A credential that is refused, or that shows nothing, deletes and forgets nothing.
    let mut wrong = shop.cloud.credential.clone();
    wrong[name][if name == "ovh" { "applicationSecret" } else { "secretAccessKey" }] = "wrong".into();
    shop.service.put(&format!("credentials/{name}"), &wrong).await.expect(200);
    assert!(shop.failure(&shop.service.delete("clusters/demo").await.job_id()).await.contains("cloudRefused"));
    shop.service.put(&format!("credentials/{name}"), &shop.cloud.credential).await.expect(200);
    shop.cloud.set("reset", json!({})).await;
    assert!(shop.failure(&shop.service.delete("clusters/demo").await.job_id()).await.contains("clusterGone"));
    shop.succeeded(&shop.service.delete("clusters/demo?abandonUnreachable=true").await.job_id()).await;
    assert_eq!(shop.cloud.writes().await, [""; 0]);
}

#[tokio::test]
async fn on_ovh() {
    fail_and_recover("ovh", "USER_QUOTA_ERROR").await;
}

#[tokio::test]
async fn on_eks() {
    fail_and_recover("eks", "NodeCreationFailure").await;
}

#[tokio::test]
async fn an_ovh_pool_that_a_change_broke_is_mended_by_the_next() {
    let Some(shop) = Shop::open("ovh").await else { return };
    let mut manifest = shop.example();
    shop.apply(&manifest).await;
    shop.cloud.set("faults", json!([{"mode": "actionFails", "nth": 1, "code": "USER_QUOTA_ERROR"}])).await;
    shop.pool(&mut manifest)["desired"] = 50.into();
    assert!(shop.failure(&shop.submit(&manifest).await).await.contains("USER_QUOTA_ERROR"));
    shop.apply(&shop.example()).await;
    assert_eq!(shop.pools().await, ["apps"]);
    shop.clear().await;
}

#[tokio::test]
async fn an_eks_upgrade_that_fails_is_reported_and_not_repeated_unasked() {
    let Some(shop) = Shop::open("eks").await else { return };
    let mut manifest = shop.example();
    shop.apply(&manifest).await;
    shop.cloud.set("faults", json!([{"mode": "actionFails", "nth": 1, "code": "InsufficientFreeAddresses"}])).await;
    manifest["spec"]["version"] = "v1.33".into();
    assert!(shop.failure(&shop.submit(&manifest).await).await.contains("InsufficientFreeAddresses"));
    assert_eq!(shop.drift().await, ["cluster eks /version"]);
    shop.apply(&manifest).await;
    shop.clear().await;
}
