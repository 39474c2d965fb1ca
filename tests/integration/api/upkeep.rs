//! What the routes for running clusters check before any host is touched.

use super::start;
use crate::{
    clusters::site::BACKUP_KEY,
    support::{
        client::{Client, Reply},
        seeding::{establish, start_with},
    },
};
use serde_json::{Value, json};

const DEMO: &str = "clusters/demo";

fn paths(problem: &Value) -> Vec<&str> {
    problem["errors"].as_array().unwrap().iter().map(|error| error["path"].as_str().unwrap()).collect()
}

async fn put_values(api: &Client, values: Value) -> Reply {
    api.put("credentials/app", json!({"opaque": {"values": values}})).await
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn history_says_who_changed_what_and_an_earlier_spec_comes_back() {
    let (_postgres, api, host) = start().await;
    let first = api.put(DEMO, host.manifest()).await.expect(202)["spec"].clone();
    api.patch(DEMO, "{metadata: {labels: {team: web}}, spec: {driftPolicy: correct}}").await.expect(202);
    let applied = api.post("clusters/demo/revisions/1/apply", "").await.expect(202);
    assert_eq!((&applied["spec"], &applied["metadata"]["labels"]["team"]), (&first, &json!("web")));

    let history = api.get("clusters/demo/revisions").await.expect(200)["items"].clone();
    let told = history
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["generation"], it["changedBy"], it["changedAt"].is_string()]));
    assert_eq!(told.collect::<Value>(), json!([[3, "admin", true], [2, "admin", true], [1, "admin", true]]));
    assert_eq!(api.get("clusters/demo/revisions/2").await.expect(200)["spec"]["driftPolicy"], "correct");
    assert_eq!((&history[1]["changes"], &history[1]["job"]["state"]), (&json!(["/driftPolicy"]), &json!("superseded")));
    api.post("clusters/demo/revisions/4/apply", "").await.problem(404, "notFound");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_guard_holds_only_for_the_spec_that_was_previewed() {
    let (_postgres, api, host) = start().await;
    let mut manifest = host.manifest();
    let digest = api.post("clusters/demo/plan", &manifest).await.expect(200)["digest"].clone();
    let guarded = format!("{DEMO}?expectPlan={}", digest.as_str().unwrap());
    manifest["spec"]["driftPolicy"] = json!("correct");
    api.put(&guarded, &manifest).await.problem(409, "planChanged");
    api.get(DEMO).await.expect(404);
    api.put(&guarded, host.manifest()).await.expect(202);
    api.post("clusters/demo/reconcile?expectPlan=0", "").await.problem(409, "planChanged");
    api.delete(&guarded).await.problem(400, "badRequest");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn secrets_must_exist_and_stay_while_a_spec_takes_them() {
    let (_postgres, api, host) = start().await;
    let mut manifest = host.manifest();
    manifest["spec"]["files"] = json!([{"path": "/srv/a", "content": "${secret:app/word}"}]);
    assert_eq!(paths(&api.put(DEMO, &manifest).await.expect(422)), ["/spec/files/0/content"]);
    let stored = put_values(&api, json!({"word": "hush"})).await;
    assert!(stored.expect(201)["kind"] == "opaque" && !stored.text.contains("hush"));
    api.put(DEMO, &manifest).await.expect(202);

    put_values(&api, json!({"other": "hush"})).await.problem(409, "credentialInUse");
    api.delete("credentials/app").await.problem(409, "credentialInUse");
    assert_ne!(put_values(&api, json!({"word": "quiet"})).await.expect(200)["fingerprint"], stored.body["fingerprint"]);
    let misused =
        json!({"spec": {"ssh": {"credential": "app"}, "backup": {"destination": "nowhere", "credential": "app"}}});
    let expected = ["/spec/ssh/credential", "/spec/backup/destination", "/spec/backup/credential"];
    assert_eq!(paths(&api.patch(DEMO, misused).await.expect(422)), expected);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn an_action_is_queued_once_and_swallows_nothing() {
    let (postgres, api, host) = start().await;
    let reconcile = api.put(DEMO, host.manifest()).await.job_id();
    api.post("clusters/demo/renew-certificates", "").await.problem(409, "clusterNotEstablished");
    establish(&postgres, host.port).await;
    api.post("clusters/demo/nodes/n2/reboot", "").await.problem(404, "notFound");
    api.post("clusters/demo/nodes/n1/approve-host-key", json!({"hostKey": "yes"})).await.expect(422);
    api.post("clusters/demo/restore", json!({"backup": "../x"})).await.expect(422);

    let reboot = api.post("clusters/demo/nodes/N1/reboot", "").await.job_id();
    assert_eq!(api.post("clusters/demo/nodes/n1/reboot", "").await.job_id(), reboot);
    assert_eq!(api.job(&reconcile).await["state"], "queued");
    let changed = api.patch(DEMO, "spec: {paused: true}").await.job_id();
    assert_eq!(
        (api.job(&reboot).await["state"].clone(), api.job(&changed).await["kind"].clone()),
        (json!("queued"), json!("reconcile"))
    );
    api.post("clusters/demo/nodes/n1/drain", "").await.problem(409, "clusterPaused");

    api.post("clusters/demo/release", "").await.expect(202);
    api.patch(DEMO, "spec: {paused: false}").await.problem(409, "clusterDeleting");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_delete_goes_ahead_of_every_action_but_a_backup() {
    let directory = tempfile::tempdir().unwrap();
    let destination = format!("disk={}", directory.path().display());
    let (postgres, api, host) = start_with(&["--role", "api", "--backup-destination", &destination]).await;
    put_values(&api, json!({"key": BACKUP_KEY})).await.expect(201);
    let mut manifest = host.manifest();
    manifest["spec"]["backup"] = json!({"destination": "disk", "credential": "app"});
    api.put(DEMO, manifest).await.expect(202);
    establish(&postgres, host.port).await;
    let mut jobs = Vec::new();
    for action in ["nodes/n1/reboot", "nodes/n1/replace", "backups", "renew-certificates", "rotate-encryption-key"] {
        jobs.push(api.post(&format!("{DEMO}/{action}"), "").await.job_id());
    }
    api.delete(DEMO).await.expect(202);
    for (job, state) in jobs.iter().zip(["superseded", "superseded", "queued", "superseded", "superseded"]) {
        assert_eq!(api.job(job).await["state"], state);
    }
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_release_lets_an_action_that_has_begun_finish() {
    let (postgres, api, host) = start().await;
    api.put(DEMO, host.manifest()).await.expect(202);
    establish(&postgres, host.port).await;
    let begun = api.post("clusters/demo/nodes/n1/replace", "").await.job_id();
    postgres.execute("update jobs set started_at = now()").await;
    let queued = api.post("clusters/demo/nodes/n1/reboot", "").await.job_id();
    api.post("clusters/demo/release", "").await.expect(202);
    assert!(api.job(&begun).await["finishedAt"].is_null());
    assert_eq!(api.job(&queued).await["state"], "superseded");
}

/// V1. The URLs that follow from it are tested beside `artifacts::Source`.
#[tokio::test]
#[ignore = "needs postgres"]
async fn a_plus_in_a_version_survives_the_api() {
    let (_postgres, api, host) = start().await;
    api.put(DEMO, host.manifest()).await.expect(202);
    api.patch(DEMO, "spec: {version: 1.32.3+ours2}").await.expect(202);
    assert_eq!(api.get("clusters/demo/revisions/2").await.expect(200)["spec"]["version"], "v1.32.3+ours2");
}
