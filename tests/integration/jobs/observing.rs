//! Observing for reads and in the background, and what hung hosts may hold up.

use super::start;
use crate::support::{client::Reply, loopback::DeadHost, process::eventually, service::Service};
use chrono::{DateTime, Utc};
use futures::future::join_all;
use std::collections::BTreeSet;

fn observed_at(reply: &Reply) -> DateTime<Utc> {
    serde_json::from_value(reply.expect(200)["drift"]["observedAt"].clone()).unwrap()
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn concurrent_reads_share_an_observation_unless_it_began_too_early_for_them() {
    let (_postgres, api) = start(&["--role", "api"]).await;
    let host = DeadHost::hanging();
    api.put("clusters/demo", host.manifest()).await.expect(202);
    let read = async |path| join_all((0..20).map(async |_| observed_at(&api.get(path).await))).await;
    let late = async {
        eventually("an observation to begin", async || (host.connections() > 0).then_some(())).await;
        (Utc::now(), read("clusters/demo?maxAge=0").await)
    };
    let (early, (arrival, late)) = tokio::join!(read("clusters/demo?maxAge=3600"), late);
    assert!(late.iter().all(|observed| *observed >= arrival), "{late:?} against {arrival}");
    // A straggler on a busy machine may miss the second.
    assert!(host.connections() <= 3, "{} connections for 40 reads", host.connections());
    assert!(BTreeSet::from_iter(early.into_iter().chain(late)).len() <= 3);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn hung_jobs_and_reads_hold_up_no_other_cluster() {
    const HUNG: usize = 40;
    let (postgres, service) = start(&[]).await;
    let (hosts, other) = (Vec::from_iter((0..HUNG).map(|_| DeadHost::hanging())), DeadHost::refusing());
    for (number, host) in hosts.iter().enumerate() {
        service.put(&format!("clusters/hung-{number}"), host.manifest()).await.expect(202);
    }
    let all_run = async || (postgres.number("select count(*) from leases").await == HUNG as i64).then_some(());
    eventually("every job to run at once", all_run).await;

    let hung_reads = join_all((0..HUNG).map(async |n| service.get(&format!("clusters/hung-{n}?maxAge=0")).await));
    let meanwhile = async {
        service.job_in(&service.put("clusters/other", other.manifest()).await.job_id(), "waiting").await;
        service.get("clusters/other?maxAge=0").await.expect(200);
        service.job_in(&service.delete("clusters/other").await.job_id(), "succeeded").await;
    };
    let (replies, ()) = tokio::join!(hung_reads, meanwhile);
    assert!(replies.iter().all(|reply| reply.expect(200)["drift"]["unknown"][0]["code"] == "unreachable"));
    let first_to_end = &service.events("job will run again")[0];
    assert_eq!(first_to_end["span"]["cluster"], "other", "it had to wait for a hung job");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn workers_observe_in_the_background_and_serve_no_api() {
    let (postgres, api) = start(&["--role", "api", "--observe-interval", "1s"]).await;
    let host = DeadHost::refusing();
    let mut manifest = host.manifest();
    manifest["spec"]["paused"] = true.into();
    api.put("clusters/demo", manifest).await.expect(202);

    let worker = Service::replica(&postgres, &["--role", "worker", "--observe-interval", "1s"]).await;
    worker.get("/readyz").await.expect(200);
    worker.get("clusters").await.problem(404, "notFound");
    let mut seen = BTreeSet::new();
    eventually("three observations", async || {
        seen.extend(api.get("clusters").await.body["items"][0]["drift"]["observedAt"].as_str().map(str::to_owned));
        (seen.len() == 3).then_some(())
    })
    .await;
}
