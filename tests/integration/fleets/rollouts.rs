//! Rollouts in the real service and Postgres, over clusters whose jobs the test ends.

use super::{await_states, cluster, end_jobs, start, template};
use crate::support::{client::Client, postgres::Postgres, process::eventually, seeding, service::Service, sse};
use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

/// The canary `a`, and these in production, all healthy. The template has a second revision.
async fn fleet(production: &str) -> (Postgres, Service) {
    let (postgres, api) = start().await;
    for (name, ring) in [("a", "canary")].into_iter().chain(production.split_whitespace().map(|name| (name, "prod"))) {
        api.put(&format!("clusters/{name}"), cluster(name, ring)).await.expect(202);
    }
    end_jobs(&postgres, "%", "succeeded", true).await;
    api.put("templates/edge", template("two")).await.expect(201);
    (postgres, api)
}

fn rollout(production: Value) -> Value {
    let mut later = json!({"name": "prod", "selector": "ring=prod"});
    json_patch::merge(&mut later, &production);
    json!({"spec": {"clusterTemplate": {"name": "edge"}, "stages": [{"name": "canary", "selector": "ring=canary"}, later]}})
}

fn of_all(spec: Value) -> Value {
    let mut rollout = json!({"spec": {"stages": [{"name": "all", "maxConcurrent": 9}]}});
    json_patch::merge(&mut rollout["spec"], &spec);
    rollout
}

async fn revisions(api: &Client) -> Value {
    let templates = api.column("fleet", "clusterTemplate").await;
    templates.as_array().unwrap().iter().map(|it| it["revision"].clone()).collect()
}

async fn await_message(api: &Client, rollout: &str, cluster: usize, text: &str) {
    let has_it = |all: &Value| all[cluster].as_str().unwrap().contains(text);
    eventually(text, async || {
        Some(api.column(&format!("rollouts/{rollout}/clusters"), "message").await).filter(has_it)
    })
    .await;
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn stages_keep_their_limits_on_two_replicas_and_a_revert_gives_the_earlier_specs() {
    let (postgres, api) = fleet("b c d e").await;
    let mut other = Service::replica(&postgres, &["--role", "worker"]).await;
    let spring = rollout(json!({"approval": true, "maxConcurrent": 2, "maxFailures": 1}));
    let refused =
        api.put("rollouts/spring", rollout(json!({"selector": "ring=prd"}))).await.problem(422, "validationFailed");
    assert_eq!(refused["errors"][0]["path"], "/spec/stages/1/selector");
    assert_eq!(api.put("rollouts/spring", &spring).await.expect(201)["spec"]["clusterTemplate"]["revision"], 2);
    api.put("templates/edge", template("three")).await.expect(201);
    api.put("rollouts/spring", &spring).await.expect(200);
    api.put("rollouts/spring", rollout(json!({}))).await.problem(409, "rolloutExists");
    api.delete("rollouts/spring").await.problem(409, "rolloutState");

    await_states(&api, "spring", "running updating pending pending pending pending").await;
    end_jobs(&postgres, "a", "succeeded", true).await;
    await_states(&api, "spring", "waiting succeeded pending pending pending pending").await;
    api.post("rollouts/spring/approve", json!({"stage": "prd"})).await.problem(422, "validationFailed");
    api.post("rollouts/spring/approve", json!({"stage": "prod"})).await.expect(200);
    await_states(&api, "spring", "running succeeded updating updating pending pending").await;
    end_jobs(&postgres, "b", "failed", true).await;
    await_states(&api, "spring", "running succeeded failed updating updating pending").await;
    other.kill();
    end_jobs(&postgres, "c", "failed", true).await;
    let failed = await_states(&api, "spring", "failed succeeded failed failed updating pending").await;
    assert!(failed["message"].as_str().unwrap().contains("b: its job did not succeed: it broke"), "{failed}");
    end_jobs(&postgres, "d", "succeeded", true).await;
    await_states(&api, "spring", "failed succeeded failed failed updated pending").await;
    assert_eq!(revisions(&api).await, json!([2, 2, 2, 2, 1]));

    api.post("rollouts/spring/resume", "").await.expect(200);
    await_states(&api, "spring", "running succeeded updating updating updated pending").await;
    api.patch("clusters/d", "spec: {timeouts: {update: 1h}}").await.expect(202);
    api.post("rollouts/spring/revert", "").await.expect(200);
    await_states(&api, "spring", "reverting succeeded reverting reverting updated pending").await;
    end_jobs(&postgres, "%", "succeeded", true).await;
    await_states(&api, "spring", "reverting reverting reverted reverted notReverted pending").await;
    end_jobs(&postgres, "a", "succeeded", true).await;
    await_states(&api, "spring", "partlyReverted reverted reverted reverted notReverted pending").await;
    assert_eq!(revisions(&api).await, json!([1, 1, 1, 2, 1]));

    assert_eq!(
        api.column("clusters/a/revisions", "changedBy").await,
        json!(["rollout:spring", "rollout:spring", "admin"])
    );
    assert!(api.column("audit", "caller").await.as_array().unwrap().contains(&json!("rollout:spring")));
    let events = sse::Stream::history(&api, "events?types=rollout.*").await;
    let told: Vec<_> = sse::types(&events)
        .into_iter()
        .filter_map(|it| it.strip_prefix("rollout."))
        .filter(|it| *it != "progressed")
        .collect();
    assert_eq!(told.join(" "), "running running waiting running failed running reverting partlyReverted");
    api.delete("rollouts/spring").await.expect(204);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_cluster_that_is_paused_edited_deleted_or_wanted_twice_says_so() {
    let (postgres, api) = fleet("b c d e").await;
    let later = (Utc::now() + TimeDelta::hours(5)).format("%H:%M").to_string();
    api.patch("clusters/b", "spec: {paused: true}").await.expect(202);
    api.patch(
        "clusters/c",
        json!({"spec": {"upgrade": {"window": {"start": later, "duration": "1h", "timeZone": "UTC"}}}}),
    )
    .await
    .expect(202);
    end_jobs(&postgres, "%", "succeeded", true).await;
    api.put("rollouts/first", of_all(json!({"clusterTemplate": {"name": "edge"}}))).await.expect(201);
    await_states(&api, "first", "running updating pending pending updating updating").await;
    await_message(&api, "first", 1, "unpaused").await;
    await_message(&api, "first", 2, "upgrade window").await;
    api.put("rollouts/second", of_all(json!({"patch": {"driftPolicy": "correct"}}))).await.expect(201);
    await_message(&api, "second", 0, "waiting for the rollout first").await;

    // An edit that keeps the change is judged like it, and one that undoes it must not pass for a healthy canary.
    api.patch("clusters/a", "spec: {timeouts: {update: 1h}}").await.expect(202);
    api.delete("clusters/d").await.expect(202);
    api.post("clusters/e/revisions/1/apply", "").await.expect(202);
    end_jobs(&postgres, "a", "succeeded", true).await;
    await_states(&api, "first", "failed updated pending pending skipped failed").await;
    await_message(&api, "first", 4, "edited the rollout's change out").await;
    await_states(&api, "second", "running updating pending pending skipped pending").await;
    await_message(&api, "second", 4, "another job").await;

    api.post("rollouts/second/pause", "").await.expect(200);
    end_jobs(&postgres, "a", "succeeded", true).await;
    end_jobs(&postgres, "e", "succeeded", true).await;
    await_states(&api, "second", "paused updated pending pending skipped pending").await;
    api.post("rollouts/second/abort", "").await.expect(200);
    api.post("rollouts/second/resume", "").await.problem(409, "rolloutState");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_stage_is_judged_by_health_and_one_that_proved_nothing_lets_no_other_begin() {
    let (postgres, api) = fleet("b").await;
    let mut manifest = rollout(json!({}));
    json_patch::merge(&mut manifest["spec"]["stages"][0], &json!({"maxFailures": 1, "readyTimeout": "1s"}));
    api.put("rollouts/r", manifest).await.expect(201);
    await_states(&api, "r", "running updating pending").await;
    end_jobs(&postgres, "a", "succeeded", false).await;
    await_message(&api, "r", 0, "not healthy: DNS is down").await;
    postgres.execute("update observations set observed_at = observed_at + interval '2s'").await;
    let status = await_states(&api, "r", "waiting failed pending").await;
    assert!(status["message"].as_str().unwrap().contains("no cluster came through"), "{status}");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_fleet_goes_up_one_minor_at_a_time_and_an_operation_one_node_at_a_time() {
    let (postgres, api) = fleet("").await;
    let runs = async |version: &str| {
        let version = json!({"version": version, "resolvedAt": "2026-01-01T00:00:00Z"});
        postgres
            .execute(&format!(
                "update clusters set record = (record::jsonb || '{}')::text",
                json!({"version": version})
            ))
            .await;
        end_jobs(&postgres, "a", "succeeded", true).await;
    };
    seeding::establish(&postgres, 1).await;
    runs("v1.32.3").await;
    let mut newer = template("one");
    newer["spec"]["version"] = json!("v1.34.3");
    api.put("templates/edge", newer).await.expect(201);
    let preview = async |via: Value| {
        let manifest = of_all(json!({"clusterTemplate": {"name": "edge"}, "via": via}));
        (api.post("rollouts/up/plan", &manifest).await.expect(200)["clusters"][0].take(), manifest)
    };
    assert!(preview(json!([])).await.0["blockers"][0]["message"].as_str().unwrap().contains("no version of v1.33"));
    let (plan, manifest) = preview(json!(["v1.33.4"])).await;
    assert_eq!((&plan["via"], &plan["changes"]), (&json!(["v1.33.4"]), &json!(["/version"])));
    let gets = async |version: &str| {
        let spec = async || api.get("clusters").await.body["items"][0]["spec"].take();
        eventually(version, async || (spec().await["version"] == version).then_some(())).await;
    };
    // Aborted half-way, it neither goes back with its own file, nor is pinned to where it is.
    api.put("rollouts/half", &manifest).await.expect(201);
    gets("v1.33.4").await;
    api.post("rollouts/half/abort", "").await.expect(200);
    runs("v1.33.4").await;
    await_states(&api, "half", "aborted failed").await;
    assert_eq!(api.put("clusters/a", cluster("a", "canary")).await.expect(200)["spec"]["version"], "v1.33.4");
    let mut newest = template("one");
    newest["spec"]["version"] = json!("v1.35.0");
    api.put("templates/edge", newest).await.expect(201);
    api.put("rollouts/up", preview(json!(["v1.33.4", "v1.34.3"])).await.1).await.expect(201);
    for version in ["v1.34.3", "v1.35.0"] {
        gets(version).await;
        runs(version).await;
    }
    await_states(&api, "up", "succeeded succeeded").await;
    assert_eq!(api.get("clusters").await.body["items"][0]["writtenSpec"], cluster("a", "")["spec"]);
    api.post("rollouts/up/revert", "").await.expect(200);
    await_message(&api, "up", 0, "cannot be downgraded").await;

    postgres.execute(r#"update clusters set record = jsonb_set(record::jsonb, '{machines,1}', (record::jsonb#>'{machines,0}') || '{"nodeName": "n0", "role": "worker"}')::text"#).await;
    api.put("rollouts/boot", of_all(json!({"operation": "reboot"}))).await.expect(201);
    for (node, count) in [("n1", 1), ("n0", 2)] {
        let sql = format!(
            "select count(*) from jobs where kind = 'reboot' and finished_at is null and parameters like '%{node}%'"
        );
        eventually(node, async || (postgres.number(&sql).await == 1).then_some(())).await;
        assert_eq!(postgres.number("select count(*) from jobs where kind = 'reboot'").await, count);
        end_jobs(&postgres, "a", "succeeded", true).await;
    }
    await_states(&api, "boot", "succeeded succeeded").await;
    api.post("rollouts/boot/revert", "").await.problem(409, "rolloutState");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn no_cluster_starts_beside_a_failure_that_the_rollout_has_yet_to_count() {
    let (postgres, api) = fleet("b").await;
    // The first cluster's job fails in the very transaction that starts it, in the middle of a turn.
    let sql = "create function fail() returns trigger language plpgsql as $$ begin
            update jobs set state = 'failed', finished_at = now() where id = new.job_id; return new; end $$;
        create trigger fail after update on rollout_clusters for each row execute function fail()";
    postgres.execute(sql).await;
    api.put("rollouts/r", of_all(json!({"clusterTemplate": {"name": "edge"}}))).await.expect(201);
    await_states(&api, "r", "failed failed pending").await;
    assert_eq!(revisions(&api).await, json!([2, 1]));
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_canary_that_overrides_the_change_proves_nothing_and_a_last_stage_of_failures_is_no_success() {
    let (postgres, api) = fleet("b").await;
    api.patch("clusters/a", "spec: {files: [{path: /etc/motd, content: own}]}").await.expect(202);
    end_jobs(&postgres, "a", "succeeded", true).await;
    let overridden =
        async |rollout| api.post("rollouts/r/plan", rollout).await.expect(200)["clusters"][0]["overridden"].take();
    assert_eq!(overridden(rollout(json!({}))).await, json!(["/files/~1etc~1motd/content"]));
    assert_eq!(overridden(of_all(json!({"patch": {"driftPolicy": "correct"}}))).await, json!([]));
    let dropping = json!({"spec": {"patch": {"artifacts": null}, "stages": [{"name": "all"}]}});
    assert_eq!(overridden(dropping).await, json!(["/artifacts"]));

    api.put("rollouts/r", rollout(json!({"maxFailures": 1}))).await.expect(201);
    await_states(&api, "r", "running updating pending").await;
    end_jobs(&postgres, "a", "succeeded", true).await;
    await_states(&api, "r", "waiting succeeded pending").await;
    // The canary breaks while the approval is awaited.
    end_jobs(&postgres, "a", "succeeded", false).await;
    api.post("rollouts/r/approve", json!({"stage": "prod"})).await.expect(200);
    let held = await_states(&api, "r", "failed succeeded pending").await;
    assert_eq!(held["message"], "the stage canary is no longer healthy: a: DNS is down");
    // It has the canary observed again, so that a resume goes by what is so by then.
    let seeded = "select count(*) from observations where health like '%DNS is down%' and not ready";
    eventually("an observation", async || (postgres.number(seeded).await == 0).then_some(())).await;
    end_jobs(&postgres, "a", "succeeded", true).await;
    api.post("rollouts/r/resume", "").await.expect(200);
    await_states(&api, "r", "running succeeded updating").await;
    end_jobs(&postgres, "b", "failed", true).await;
    await_states(&api, "r", "failed succeeded failed").await;
}
