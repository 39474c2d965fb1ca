//! Server-sent events.

use crate::support::{
    process::eventually,
    seeding::{start, start_with},
    service::Service,
    sse::{Stream, types},
};
use axum::{Router, routing::get};
use futures::future::join_all;
use serde_json::json;

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_reader_that_hops_between_replicas_misses_nothing_and_sees_nothing_twice() {
    const WRITERS: usize = 6;
    const CHANGES: usize = 10;
    let (postgres, api, host) = start().await;
    let replicas = [api, Service::replica(&postgres, &["--role", "api"]).await];
    let mut stream = Stream::open(&replicas[0], "events", None).await;
    assert!(stream.frame().await.unwrap().is_null());
    // This event is written first, and commits last.
    let mut slow = postgres.connect().await;
    let insert = r#"begin; insert into events (project, cluster, labels, type, data)
        values ('default', 'slow', '{}', 'cluster.ready', '{"message": ""}')"#;
    sqlx::raw_sql(insert).execute(&mut slow).await.unwrap();

    let write = async |writer: usize| {
        for change in 0..CHANGES {
            let mut manifest = host.manifest();
            manifest["spec"]["timeouts"] = json!({"create": format!("{}m", change + 1)});
            replicas[change % 2].put(&format!("clusters/c{writer}"), manifest).await.expect(202);
        }
    };
    let read = async {
        let mut seen = Vec::new();
        while seen.len() < WRITERS * (2 * CHANGES - 1) {
            if seen.len() % 7 == 0 {
                stream = Stream::open(&replicas[seen.len() % 2], "events", stream.last_id.as_deref()).await;
            }
            seen.push(stream.next().await.unwrap());
        }
        seen
    };
    let (_, mut seen) = tokio::join!(join_all((0..WRITERS).map(write)), read);
    sqlx::raw_sql("commit").execute(&mut slow).await.unwrap();
    seen.push(stream.next().await.unwrap());
    assert_eq!(seen.last().unwrap()["cluster"], "slow");
    assert_eq!(seen, Stream::history(&replicas[1], "events").await);
    let of_one = Stream::history(&replicas[0], "clusters/c3/events?types=job.*").await;
    assert_eq!(
        (of_one.len(), &types(&of_one)[..3]),
        (2 * CHANGES - 1, &["job.queued", "job.queued", "job.superseded"][..])
    );
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_jobs_stream_tells_each_state_once_and_ends_with_the_job() {
    let (postgres, api, host) = start_with(&[]).await;
    let mut manifest = host.manifest();
    manifest["metadata"] = json!({"labels": {"team": "web"}});
    let job = api.put("clusters/demo", manifest).await.job_id();
    let path = format!("jobs/{job}/events");
    let mut stream = Stream::open(&api, &path, None).await;
    eventually("a second look", async || (postgres.number("select waits::bigint from jobs").await >= 2).then_some(()))
        .await;
    api.post(&format!("jobs/{job}/cancel"), "").await;
    let events = stream.rest().await;
    assert_eq!(types(&events), ["job.queued", "job.running", "job.waiting", "job.cancelled"]);
    assert!(events[2]["data"]["job"]["waitingFor"].as_str().unwrap().contains(&host.name()));
    api.get(&format!("{path}?after={}", stream.last_id.unwrap())).await.expect(204);

    let mut stream = Stream::open(&api, "clusters/demo/events?types=cluster.deleted", None).await;
    stream.frame().await;
    api.job_in(&api.delete("clusters/demo").await.job_id(), "succeeded").await;
    let mut stream = Stream::open(&api, "clusters/demo/events?types=cluster.deleted", stream.last_id.as_deref()).await;
    assert_eq!(stream.next().await.unwrap()["labels"]["team"], "web");
    assert_eq!(Stream::history(&api, "events?labelSelector=team=db").await.len(), 0);
    assert_eq!(Stream::history(&api, "events?labelSelector=team&types=job.queued").await.len(), 2);
    api.get("events?types=jobs").await.problem(400, "badRequest");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_gap_is_an_error_a_refused_write_is_no_event_and_a_shutdown_ends_streams() {
    let (_postgres, mut api, host) = start_with(&["--event-retention", "1s", "--shutdown-grace", "10m"]).await;
    api.put("clusters/demo?expectPlan=0", host.manifest()).await.expect(409);
    assert_eq!(Stream::history(&api, "events").await.len(), 0);
    api.get("events?after=5").await.problem(410, "eventsExpired");
    api.put("clusters/demo", host.manifest()).await.expect(202);
    // Only the status is read, since a stream breaks off if its events are pruned while it is sent.
    let resume = "events?after=0&follow=false";
    let status = async || api.request(reqwest::Method::GET, resume).send().await.unwrap().status();
    eventually("pruning", async || (status().await != 200).then_some(())).await;
    api.get(resume).await.problem(410, "eventsExpired");

    let mut stream = Stream::open(&api, "events", None).await;
    assert!(api.terminate().await.success());
    stream.rest().await;
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn an_outage_is_told_once_also_while_a_job_waits_and_a_rare_event_is_found_in_a_long_history() {
    let (postgres, api, host) = start_with(&["--observe-interval=1s"]).await;
    let noise = r#"insert into events (project, cluster, labels, type, data)
        select 'default', 'other', '{}', 'job.queued', '{"message": ""}' from generate_series(1, 10500)"#;
    postgres.execute(noise).await;
    let job = api.put("clusters/demo", host.manifest()).await.job_id();
    api.job_in(&job, "waiting").await;
    let mut stream = Stream::open(&api, "events?types=cluster.*,drift.*", Some("0")).await;
    postgres.execute("update clusters set observed_generation = 1").await;
    assert_eq!(stream.next().await.unwrap()["type"], "cluster.degraded");
    api.get("clusters/demo?maxAge=0").await.expect(200);
    assert_eq!(types(&Stream::history(&api, "events?types=cluster.*,drift.*").await), ["cluster.degraded"]);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_channels_newer_version_is_told_once_also_to_a_paused_cluster() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let channel = format!("--kubeadm-channel-url=http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().route("/stable.txt", get("v1.32.9"))).into_future());
    let (postgres, api, host) = start_with(&["--observe-interval=1s", &channel]).await;
    let mut manifest = host.manifest();
    json_patch::merge(&mut manifest["spec"], &json!({"version": null, "channel": "stable", "paused": true}));
    api.put("clusters/demo", manifest).await.expect(202);
    let mut stream = Stream::open(&api, "events?types=version.*", None).await;
    let running = json!({"version": "v1.32.3", "channel": "stable", "resolvedAt": "2026-01-01T00:00:00Z"});
    postgres
        .execute(&format!("update clusters set record = '{}'", json!({"established": true, "version": running})))
        .await;
    assert_eq!(stream.next().await.unwrap()["data"]["version"], "v1.32.9");
    for _ in 0..3 {
        postgres.await_observation().await;
    }
    assert_eq!(Stream::history(&api, "events?types=version.*").await.len(), 1);
}
