//! Real creates, with the worker, SSH, Postgres and a host failing under them.

use super::site::{JOB_LIMIT, Site, manifest, started};
use crate::support::{lab::Lab, postgres::Postgres, process::within, service::Service};
use chrono::{DateTime, Utc};
use std::time::Duration;

const TAKE_OVER: chrono::TimeDelta = chrono::TimeDelta::seconds(15);

async fn await_step(workers: &[&Service], step: &str) {
    let has_started = |worker: &&Service| {
        worker.events("step started").iter().any(|event| event["step"].as_str().unwrap().starts_with(step))
    };
    let begun = async {
        while !workers.iter().any(has_started) {
            tokio::time::sleep(Duration::from_millis(30)).await;
        }
    };
    tokio::time::timeout(JOB_LIMIT, begun).await.unwrap_or_else(|_| panic!("{step} never started"));
}

/// Until kubeadm itself is running on the host.
async fn await_kubeadm(lab: &Lab, host: usize) {
    let running = within(JOB_LIMIT, async || lab.try_ssh(host, "pgrep -x kubeadm").status.success().then_some(()));
    assert!(running.await.is_some(), "kubeadm never ran on n{host}");
}

fn last_run(worker: &Service) -> Option<DateTime<Utc>> {
    worker.events("run started").pop().map(|event| event["timestamp"].as_str().unwrap().parse().unwrap())
}

/// The worker that started the latest run, then the other.
fn by_turn(workers: &mut [Service; 2]) -> [&mut Service; 2] {
    let [first, second] = workers;
    if last_run(first) > last_run(second) { [first, second] } else { [second, first] }
}

async fn assert_takes_over(successor: &Service, since: DateTime<Utc>, step: &str) {
    let run = within(JOB_LIMIT, async || last_run(successor).filter(|started| *started > since)).await.unwrap();
    println!("taken over during {step} after {:.1} s", (run - since).as_seconds_f32());
    assert!(run - since < TAKE_OVER, "{}", run - since);
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn the_worker_is_killed_or_frozen_in_each_phase_of_a_create() {
    let lab = Lab::up(4);
    let postgres = Postgres::start().await;
    let api = Service::replica(&postgres, &["--role", "api"]).await;
    let worker = async || Service::replica(&postgres, &["--role", "worker"]).await;
    let mut workers = [worker().await, worker().await];
    let site = Site::new(&lab, &api).await;
    let job = site.submit(manifest(&lab, &[1, 2, 3], &[4])).await;

    let phases =
        ["enroll", "claim/", "configure/", "installRelease/", "initialize/", "join/n2", "join/n3", "configureNetwork/"];
    for step in phases {
        await_step(&workers.each_ref(), step).await;
        match step {
            "initialize/" => await_kubeadm(&lab, 1).await,
            "join/n2" => await_kubeadm(&lab, 2).await,
            _ => {}
        }
        let ([holder, successor], now) = (by_turn(&mut workers), Utc::now());
        if step == "join/n3" {
            holder.freeze();
            assert_takes_over(successor, now, step).await;
            holder.thaw();
            holder.await_event("the lease was lost").await;
        } else {
            holder.kill();
            assert_takes_over(successor, now, step).await;
            holder.restart().await;
        }
    }

    let job = site.succeeded(&job).await;
    let once = |id| started(&job).iter().filter(|started| **started == id).count() == 1;
    assert!(once("initialize/n1") && once("join/n2"), "what was in flight is awaited: {:?}", started(&job));
    site.assert_one_healthy_cluster(&[1, 2, 3], &["n1", "n2", "n3", "n4"]).await;
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn postgres_ssh_and_a_host_fail_during_a_create() {
    let lab = Lab::up(4);
    let mut postgres = Postgres::start().await;
    let service = Service::replica(&postgres, &[]).await;
    let site = Site::new(&lab, &service).await;
    let job = site.submit(manifest(&lab, &[1, 2, 3], &[4])).await;

    await_step(&[&service], "installRelease/").await;
    postgres.crash();
    service.get("clusters/demo").await.expect(503);
    tokio::time::sleep(Duration::from_secs(20)).await;
    postgres.resume().await;

    await_kubeadm(&lab, 1).await;
    lab.ssh(1, "pkill -KILL -u ops sshd");

    // Its member has been added to etcd by now, and may have been promoted.
    let etcd_starts = async || lab.try_ssh(2, "pgrep -x etcd").status.success().then_some(());
    assert!(within(JOB_LIMIT, etcd_starts).await.is_some());
    lab.stop(2);
    tokio::time::sleep(Duration::from_secs(10)).await;
    lab.start(2);

    let job = site.succeeded(&job).await;
    println!("{:?}", started(&job));
    assert_eq!(started(&job).iter().filter(|id| id.starts_with("initialize/")).count(), 1);
    site.assert_one_healthy_cluster(&[1, 2, 3], &["n1", "n2", "n3", "n4"]).await;
    site.kubectl("admin").await.assert_service_is_reached("after", "n4", "n2").await;
}
