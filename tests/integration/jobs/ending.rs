//! The ways in which a job that cannot succeed comes to an end.

use super::start;
use crate::support::{
    loopback::DeadHost,
    process::{PATIENCE, eventually},
};
use serde_json::json;

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_waiting_job_says_what_for_and_fails_at_its_timeout() {
    let (_postgres, service) = start(&[]).await;
    let host = DeadHost::refusing();
    let mut manifest = host.manifest();
    manifest["spec"]["timeouts"] = json!({"create": "8s"});
    let id = service.put("clusters/demo", &manifest).await.job_id();
    let waiting = service.job_in(&id, "waiting").await;
    assert!(waiting["waitingFor"].as_str().unwrap().contains(&host.name()), "{waiting}");

    let failed = service.finished_job(&id, PATIENCE).await;
    assert_eq!((&failed["state"], &failed["error"]["code"]), (&json!("failed"), &json!("timeout")));
    assert!(failed["error"]["message"].as_str().unwrap().contains(&host.name()), "{failed}");
    assert!(service.events("run started").len() > 1);
    assert_eq!(service.get("clusters/demo").await.body["status"]["phase"], "failed");
    assert_ne!(service.put("clusters/demo", &manifest).await.job_id(), id);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_running_job_gives_way_to_a_newer_spec_a_cancel_a_pause_and_a_delete() {
    let (postgres, service) = start(&[]).await;
    let host = DeadHost::hanging();
    let first = service.put("clusters/demo", host.manifest()).await.job_id();
    service.job_in(&first, "running").await;
    let second = service.patch("clusters/demo", "spec: {driftPolicy: correct}").await.job_id();
    assert_eq!(service.job_in(&first, "superseded").await["supersededBy"], second);

    service.job_in(&second, "running").await;
    assert_eq!(service.post(&format!("jobs/{second}/cancel"), "").await.expect(202)["state"], "running");
    assert_eq!(service.job_in(&second, "cancelled").await["error"]["message"], "cancelled by admin");

    let third = service.post("clusters/demo/reconcile", "").await.job_id();
    service.job_in(&third, "running").await;
    let pause = service.patch("clusters/demo", "spec: {paused: true}").await.job_id();
    service.job_in(&pause, "succeeded").await;
    assert_eq!(service.job(&third).await["state"], "superseded");
    assert!(service.events("run started").iter().all(|run| run["span"]["job"] != pause));

    service.patch("clusters/demo", "spec: {paused: false}").await.expect(202);
    let delete = service.delete("clusters/demo").await.job_id();
    service.job_in(&delete, "succeeded").await;
    service.get("clusters/demo").await.problem(404, "notFound");
    service.delete("credentials/key").await.expect(204);
    let overlaps = "select count(*) from jobs a, jobs b where a.position < b.position and b.started_at < a.finished_at";
    assert_eq!(postgres.number(overlaps).await, 0);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn jobs_that_have_ended_are_forgotten_in_time() {
    let (_postgres, service) = start(&["--job-retention", "1s"]).await;
    let host = DeadHost::refusing();
    let first = service.put("clusters/demo", host.manifest()).await.job_id();
    let second = service.patch("clusters/demo", "spec: {driftPolicy: correct}").await.job_id();
    let path = format!("jobs/{first}");
    eventually("the old job to go", async || (service.get(&path).await.status == 404).then_some(())).await;
    service.job_in(&second, "waiting").await;
}
