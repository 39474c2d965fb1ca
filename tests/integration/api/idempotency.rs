//! `Idempotency-Key`.

use super::start;
use crate::support::{
    client::{Client, Reply},
    process::eventually,
    service::Service,
};
use futures::future::join_all;
use reqwest::Method;
use serde_json::json;

const TOKEN: &str = r#"{"name": "ci", "role": "viewer"}"#;

async fn post(client: &Client, path: &str, key: &str, body: &str) -> Reply {
    Reply::to(client.request(Method::POST, path).header("idempotency-key", key).body(body.to_owned())).await
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn of_many_copies_on_two_replicas_one_takes_effect_and_all_can_have_its_reply() {
    let (postgres, api, _) = start().await;
    let other = Service::replica(&postgres, &["--role", "api"]).await;
    let replies = join_all([&api, &other].repeat(8).into_iter().map(|it| post(it, "tokens", "k", TOKEN))).await;
    let again = post(&other, "tokens", "k", TOKEN).await;
    assert_eq!((again.status, again.header("idempotent-replayed")), (201, "true"));
    for reply in replies.iter().filter(|reply| reply.body != again.body) {
        reply.problem(409, "requestInProgress");
    }
    assert_eq!(api.column("tokens", "id").await, json!([again.body["id"]]));
    assert_eq!(api.column("audit?limit=1", "action").await, json!(["repeat_reply"]));
    assert!(!postgres.dump().contains(&hex::encode(again.body["token"].as_str().unwrap())));

    post(&api, "tokens", "k", &TOKEN.replace("viewer", "admin")).await.problem(422, "idempotencyKeyReused");
    post(&api, "/v1/tokens", "k", TOKEN).await.problem(422, "idempotencyKeyReused");
    post(&api, "tokens", &"k".repeat(256), TOKEN).await.problem(400, "badRequest");
    let colleague = api.with_token("tokens", "admin").await;
    assert_ne!(post(&colleague, "tokens", "k", TOKEN).await.expect(201)["token"], again.body["token"]);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_refusal_frees_the_key_and_a_job_that_has_ended_is_not_started_again() {
    let (_postgres, api, host) = start().await;
    post(&api, "clusters/demo/reconcile", "k", "").await.problem(404, "notFound");
    api.put("clusters/demo", host.manifest()).await.expect(202);
    let job = post(&api, "clusters/demo/reconcile", "k", "").await.job_id();
    api.post(&format!("jobs/{job}/cancel"), "").await.expect(200);
    assert_eq!(post(&api, "clusters/demo/reconcile", "k", "").await.job_id(), job);
    assert_eq!(api.column("jobs", "state").await, json!(["cancelled"]));
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn an_attempt_that_was_lost_is_made_again_only_if_it_had_no_effect() {
    let (postgres, api, _) = start().await;
    let age = "update idempotency_keys set key_id = null, ciphertext = null, created_at = now() - interval '1 min'";
    post(&api, "tokens", "k", TOKEN).await.expect(201);
    postgres.execute(age).await;
    post(&api, "tokens", "k", TOKEN).await.problem(409, "replyLost");

    // The first attempt hangs before its write, and goes on when the second has taken its place.
    let mut blocker = postgres.connect().await;
    sqlx::raw_sql("begin; select from projects for update").execute(&mut blocker).await.unwrap();
    let attempts = async || {
        postgres.number("select count(*) from idempotency_keys where created_at > now() - interval '30 s'").await
    };
    let take_over = async {
        eventually("the first attempt", async || (attempts().await == 1).then_some(())).await;
        postgres.execute(age).await;
        let release = async {
            eventually("the second attempt", async || (attempts().await == 1).then_some(())).await;
            sqlx::raw_sql("commit").execute(&mut blocker).await.unwrap();
        };
        tokio::join!(post(&api, "tokens", "slow", TOKEN), release).0
    };
    let (first, second) = tokio::join!(post(&api, "tokens", "slow", TOKEN), take_over);
    first.problem(409, "requestInProgress");
    second.expect(201);
    assert_eq!(postgres.number("select count(*) from tokens").await, 2);
}
