//! Outbound webhooks, checked by the `standardwebhooks` package.

use crate::support::{
    client::Client,
    process::eventually,
    receiver::{Receiver, SILENCE},
    seeding::{start, start_with},
    service::Service,
    tools::Python,
};
use serde_json::{Value, json};
use std::collections::HashSet;

const ALLOW: &str = "--webhook-allow=127.0.0.1";

/// Gives its secret.
async fn subscribe(api: &Client, receiver: &Receiver, name: &str, mut settings: Value) -> Value {
    settings["url"] = receiver.url(name).into();
    api.put(&format!("webhooks/{name}"), settings).await.expect(201)["secret"].clone()
}

async fn await_state(api: &Client, webhook: &str, state: &str) -> Value {
    let path = format!("webhooks/{webhook}/deliveries?state={state}");
    eventually(&path, async || api.get(&path).await.body["items"].get(0).cloned()).await
}

#[tokio::test]
#[ignore = "needs postgres, standardwebhooks"]
async fn a_message_is_signed_retried_and_redelivered_under_one_id_and_secrets_overlap() {
    let python = Python::find();
    let ((_postgres, api, host), receiver) = (start_with(&[ALLOW]).await, Receiver::up());
    let first = subscribe(&api, &receiver, "portal", json!({"types": ["job.queued"]})).await;
    assert!(!api.get("webhooks").await.text.contains(first.as_str().unwrap()));
    receiver.answer("portal", 302);
    let job = api.put("clusters/demo", host.manifest()).await.job_id();
    let message = receiver.await_messages("portal", 1).await.remove(0);
    assert!(message.is_signed_with(&python, &first) && message.event["data"]["job"]["id"] == job);
    receiver.answer("portal", 200);
    let delivery = await_state(&api, "portal", "succeeded").await;
    let attempts = delivery["attempts"].as_array().unwrap();
    assert_eq!(
        json!([delivery["id"], attempts[0]["status"], attempts.last().unwrap()["status"]]),
        json!([message.id(), 302, 200])
    );
    assert_eq!((&delivery["event"], receiver.messages("redirected").len()), (&message.event, 0));

    let redeliver = async || {
        let count = receiver.messages("portal").len();
        api.post(&format!("webhooks/portal/deliveries/{}/redeliver", message.id()), "").await.expect(202);
        receiver.await_messages("portal", count + 1).await.remove(count)
    };
    let second = api.post("webhooks/portal/rotate-secret", "").await.expect(200)["secret"].clone();
    let again = redeliver().await;
    assert!(again.is_signed_with(&python, &first) && again.is_signed_with(&python, &second));
    let third = json!(format!("whsec_{}", "QUJD".repeat(8)));
    api.post("webhooks/portal/rotate-secret", json!({"overlapSeconds": 0, "secret": third})).await.expect(200);
    let again = redeliver().await;
    assert_eq!([&first, &second, &third].map(|secret| again.is_signed_with(&python, secret)), [false, false, true]);
    assert!(receiver.messages("portal").iter().all(|it| (it.id(), &it.text) == (message.id(), &message.text)));
    assert!(api.get("/metrics").await.text.contains(r#"attempt_duration_seconds_count{outcome="retried"}"#));
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn receivers_that_hang_or_are_gone_delay_no_other_and_each_gets_what_it_asked_for() {
    let ((postgres, api, host), receiver) = (start_with(&[ALLOW]).await, Receiver::up());
    let _second = Service::replica(&postgres, &[ALLOW]).await;
    receiver.answer("gone", 410);
    for number in 0..30 {
        receiver.answer(&format!("hung{number}"), SILENCE);
        subscribe(&api, &receiver, &format!("hung{number}"), json!({})).await;
    }
    let queued = ["job.queued"];
    let filters = [
        ("gone", json!({})),
        ("all", json!({"types": queued})),
        ("named", json!({"types": queued, "clusters": ["c1", "c2"]})),
        ("labelled", json!({"types": queued, "labelSelector": "odd=1"})),
        ("quiet", json!({"types": ["drift.*"]})),
    ];
    for (name, filter) in filters {
        subscribe(&api, &receiver, name, filter).await;
    }
    for number in 0..6 {
        let mut manifest = host.manifest();
        manifest["metadata"] = json!({"labels": {"odd": (number % 2).to_string()}});
        api.put(&format!("clusters/c{number}"), manifest).await.expect(202);
    }
    for (name, clusters) in [("all", "c0 c1 c2 c3 c4 c5"), ("named", "c1 c2"), ("labelled", "c1 c3 c5")] {
        let messages = receiver.await_messages(name, clusters.split(' ').count()).await;
        assert_eq!(Vec::from_iter(messages.iter().map(|it| it.event["cluster"].as_str().unwrap())).join(" "), clusters);
        assert_eq!(messages.iter().map(|it| it.id()).collect::<HashSet<_>>().len(), messages.len());
    }
    let given_up = "select count(*) from deliveries d join webhooks w on w.id = webhook_id
        where name like 'hung%' and failures > 0";
    assert_eq!(postgres.number(given_up).await, 0, "the others waited for an attempt to time out");
    await_state(&api, "gone", "failed").await;
    assert_eq!(
        (api.get("webhooks/gone").await.body["disabled"].clone(), receiver.messages("gone").len()),
        (json!(true), 1)
    );
    assert_eq!(api.column("webhooks/quiet/deliveries", "id").await, json!([]));
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn loopback_needs_the_allow_list_when_it_is_stored_and_again_when_it_is_called() {
    let ((postgres, strict, host), receiver) = (start().await, Receiver::up());
    let lenient = Service::replica(&postgres, &["--role=api", "--webhook-allow=127.0.0.0/8,::1"]).await;
    for (name, spelling) in [("address", "127.0.0.1"), ("name", "localhost"), ("number", "2130706433")] {
        let (path, settings) =
            (format!("webhooks/{name}"), json!({"url": receiver.url(name).replace("127.0.0.1", spelling)}));
        assert_eq!(strict.put(&path, &settings).await.expect(422)["errors"][0]["path"], "/url");
        lenient.put(&path, &settings).await.expect(201);
    }
    let _worker = Service::replica(&postgres, &["--role=worker"]).await;
    strict.put("clusters/demo", host.manifest()).await.expect(202);
    for name in ["address", "name", "number"] {
        let log = format!("webhooks/{name}/deliveries");
        eventually(&log, async || {
            strict.get(&log).await.text.contains("--webhook-allow does not list it").then_some(())
        })
        .await;
        assert_eq!(receiver.messages(name).len(), 0);
    }

    let sloppy = json!({"url": "ftp://x", "types": ["drift"], "labelSelector": "a!=b", "secret": "hunter2"});
    let refusal = strict.put("webhooks/sloppy", sloppy).await;
    assert!(refusal.expect(422)["errors"].as_array().unwrap().len() == 4 && !refusal.text.contains("hunter2"));
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn an_event_is_kept_while_it_is_being_delivered_and_a_backlog_is_not_kept_for_ever() {
    let ((postgres, api, host), receiver) = (start_with(&[ALLOW, "--event-retention=1s"]).await, Receiver::down());
    subscribe(&api, &receiver, "portal", json!({"types": ["job.queued"]})).await;
    api.job_in(&api.put("clusters/demo", host.manifest()).await.job_id(), "waiting").await;
    let await_events = async |count| {
        eventually("pruning", async || (postgres.number("select count(*) from events").await == count).then_some(()))
            .await;
    };
    await_events(1).await;
    await_state(&api, "portal", "pending").await;
    postgres.execute("update deliveries set queued_at = now() - interval '5 days'").await;
    await_events(0).await;
}
