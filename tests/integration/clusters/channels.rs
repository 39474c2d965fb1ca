//! A cluster that follows a channel.

use super::site::{JOB_LIMIT, SETTLING, Site, manifest, started};
use crate::support::{lab::Lab, process::within, service::Service};
use axum::{Router, http::StatusCode, routing::get};
use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};

/// Its answer, or none while it is down, and how often it was asked.
type Channel = Arc<Mutex<(Option<&'static str>, usize)>>;

async fn serve(channel: Channel) -> String {
    let answer = async move || {
        let mut channel = channel.lock().unwrap();
        channel.1 += 1;
        channel.0.ok_or(StatusCode::BAD_GATEWAY)
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().route("/stable.txt", get(answer))).into_future());
    url
}

fn window(opens_in_hours: i64) -> Value {
    let start = (Utc::now() + TimeDelta::hours(opens_in_hours)).with_timezone(&chrono_tz::Asia::Kolkata);
    json!({"window": {"start": start.format("%H:%M").to_string(), "duration": "2h", "timeZone": "Asia/Kolkata"}})
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_channel_upgrades_in_its_window_and_a_restore_undoes_it() {
    let lab = Lab::up(2);
    let (channel, directory) = (Channel::default(), tempfile::tempdir().unwrap());
    let (url, disk) = (serve(channel.clone()).await, format!("disk={}", directory.path().display()));
    let flags = ["--kubeadm-channel-url", &url, "--backup-destination", &disk, "--observe-interval", "5s"];
    let service = Service::start_with(&flags).await;
    let site = Site::new(&lab, &service).await;
    let answer = |version| channel.lock().unwrap().0 = version;
    let offered = async |version: &str, state: &str| {
        let is_it =
            |it: &Value| it["status"]["channel"]["version"] == version && it["status"]["channel"]["state"] == state;
        let read = async || Some(service.get("clusters/demo").await.expect(200)).filter(is_it);
        let cluster = within(JOB_LIMIT, read).await.unwrap_or_else(|| panic!("{version} never became {state}"));
        site.succeeded(cluster["status"]["jobId"].as_str().unwrap()).await
    };

    // An outage, or a channel's name for an answer, touches no host.
    let mut spec = manifest(&lab, &[1], &[2]);
    (spec["spec"]["version"], spec["spec"]["channel"]) = (Value::Null, json!("stable"));
    (spec["spec"]["upgrade"], spec["spec"]["backup"]) = (window(3), site.backup_to("disk").await);
    for wrong in [None, Some("v1.29")] {
        answer(wrong);
        assert_eq!(site.failed(&site.submit(&spec).await).await.0, "channelUnavailable");
        lab.ssh(1, "test ! -e /var/lib/kubewright");
    }
    answer(Some("v1.32.3\n"));
    site.apply(&spec).await;
    site.kubectl("admin").await.run("create configmap before");

    // A downgrade, and a skipped minor. Then a true upgrade, outside the window.
    for (version, state) in [("v1.22.0", "refused"), ("v1.34.0", "refused"), ("v1.33.99", "pending")] {
        answer(Some(version));
        assert_eq!(started(&offered(version, state).await), [""; 0]);
    }

    // The mirror has no such release, and that failure halts the fleet.
    let job = service.patch("clusters/demo", json!({"spec": {"upgrade": window(-1)}})).await.job_id();
    assert!(site.failed(&job).await.1.contains("there is no release v1.33.99"));
    let fleet = service.get("/v1/upgrades").await.expect(200);
    assert_eq!((&fleet["halted"], &fleet["items"][0]["jobId"]), (&json!(true), &json!(job)));
    assert!(site.cli("upgrades").contains("v1.33.99"));

    // A pin wins, and never asks.
    site.patch(json!({"version": "v1.32.3"})).await;
    answer(Some("v1.33.4"));
    let asked = channel.lock().unwrap().1;
    site.reconcile().await;
    assert_eq!(channel.lock().unwrap().1, asked);
    assert_eq!(site.read().await["status"]["version"], "v1.32.3");
    assert_eq!(started(&site.patch(json!({"version": null})).await), [""; 0], "the fleet is still halted");
    assert_eq!(service.post("/v1/upgrades/resume", "").await.expect(200), json!({"halted": false, "items": []}));

    let job = offered("v1.33.4", "current").await;
    assert!(job["requestedBy"] == "channel" && started(&job).contains(&"upgrade/n2"), "{job:#}");
    site.assert_one_healthy_cluster(&[1], &["n1", "n2"]).await;
    let kubectl = site.kubectl("admin").await;
    kubectl.run("create configmap after");

    site.cli(&format!("backup restore demo {} --yes", site.backups().await[0]));
    site.assert_one_healthy_cluster(&[1], &["n1", "n2"]).await;
    assert_eq!(kubectl.run("get nodes -o jsonpath={..kubeletVersion}"), "v1.32.3 v1.32.3");
    assert_eq!(kubectl.run("get configmaps -o name"), "configmap/before\nconfigmap/kube-root-ca.crt\n");
    assert_eq!(site.read().await["spec"]["version"], "v1.32.3");

    // On a schedule, the oldest of the scheduled ones go, and no other.
    site.patch(json!({"backup": {"interval": "1s", "keep": 2}})).await;
    let pruned = within(SETTLING, async || {
        let jobs = service.get("jobs?state=succeeded").await.expect(200);
        (jobs["items"].as_array().unwrap().iter().filter(|job| job["kind"] == "backup").count() >= 3).then_some(())
    });
    assert!(pruned.await.is_some());
    site.patch(json!({"backup": {"interval": null}})).await;
    let reasons: Vec<_> = site.backups().await.iter().map(|name| name.split('-').nth(1).unwrap().to_owned()).collect();
    assert_eq!(reasons, ["scheduled", "scheduled", "upgrade"]);
}
