//! A service backup from before there were projects and events.

use crate::support::{
    client::Client,
    postgres::Postgres,
    service::Service,
    sse::{Stream, types},
};
use serde_json::json;

/// Written by `admin backup` at schema version 2, under the tests' key. Restoring it runs the later migrations on it.
const SCHEMA_2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/releases/schema-2.backup");

#[tokio::test]
#[ignore = "needs postgres"]
async fn data_of_schema_2_opens_whole_and_is_backed_up_with_what_came_since() {
    let postgres = Postgres::start().await;
    let mut api = Service::prepare_replica(&postgres, &[]);
    let admin = |api: &Service, action: &str, file: &str| {
        let output = api.cli().args(["admin", action, file]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    admin(&api, "restore", SCHEMA_2);
    api.restart().await;
    assert_eq!(api.column("credentials", "usedBy").await, json!([["demo"], ["demo"]]));
    assert_eq!(api.column("jobs", "state").await, json!(["cancelled"]));
    let job = api.patch("clusters/demo", "spec: {paused: false}").await.job_id();
    assert!(api.job_in(&job, "waiting").await["waitingFor"].as_str().unwrap().contains("127.0.0.1:1"));
    let events = Stream::history(&api, "events").await;
    assert_eq!(types(&events), ["job.queued", "job.running", "job.waiting"]);

    let viewer = api.with_token("tokens", "viewer").await.token;
    api.put("webhooks/portal", json!({"url": "http://192.0.2.1/", "disabled": true})).await.expect(201);
    api.put("triggers/look", json!({"cluster": "demo", "action": "observe"})).await.expect(201);
    let (file, second) = (api.directory().join("backup").display().to_string(), Postgres::start().await);
    admin(&api, "backup", &file);
    let mut copy = Service::prepare_replica(&second, &[]);
    admin(&copy, "restore", &file);
    copy.restart().await;
    for list in ["tokens", "webhooks", "triggers", "audit"] {
        assert_eq!(copy.get(list).await.body, api.get(list).await.body, "{list}");
    }
    Client::new(&copy.url, &viewer).get("jobs").await.expect(200);
    copy.delete("triggers/look").await.expect(204);
    copy.get(&format!("events?after={}", events[2]["id"].as_str().unwrap())).await.problem(410, "eventsExpired");
}
