//! Inbound triggers, signed by the `standardwebhooks` package and by OpenSSL.

use crate::support::{
    client::{Client, Reply},
    process::eventually,
    seeding::start,
    service::Service,
    tools::Python,
};
use futures::future::join_all;
use serde_json::{Value, json};
use std::{fs, process::Command};

async fn fire(api: &Client, trigger: &Value, headers: &[(&str, String)], body: &str) -> Reply {
    let request = api.http.post(format!("{}{}", api.url, trigger["path"].as_str().unwrap())).body(body.to_owned());
    Reply::to(headers.iter().fold(request, |request, (name, value)| request.header(*name, value))).await
}

#[tokio::test]
#[ignore = "needs postgres, standardwebhooks"]
async fn a_standard_message_acts_once_and_only_as_it_was_signed() {
    let python = Python::find();
    let (postgres, api, host) = start().await;
    let other = Service::replica(&postgres, &["--role", "api"]).await;
    let create = async |action: &str| {
        api.put(&format!("triggers/{action}"), json!({"cluster": "demo", "action": action})).await.expect(201)
    };
    let (apply, reconcile, observe) = (create("apply").await, create("reconcile").await, create("observe").await);
    let signed = |trigger: &Value, id: &str, age: i64, body: &str| {
        let time = chrono::Utc::now().timestamp() - age;
        let signature = python.call("sign", json!([trigger["secret"], id, time, body])).as_str().unwrap().to_owned();
        [("webhook-id", id.to_owned()), ("webhook-timestamp", time.to_string()), ("webhook-signature", signature)]
    };

    let spec = host.manifest().to_string();
    let early = signed(&reconcile, "early", 0, "");
    fire(&api, &reconcile, &early, "").await.problem(404, "notFound");
    let wrong = [signed(&apply, "m", 600, &spec), signed(&apply, "m", 0, "{}"), signed(&observe, "m", 0, &spec)];
    for headers in wrong.iter().map(|it| &it[..]).chain([&[][..]]) {
        fire(&api, &apply, headers, &spec).await.problem(401, "badSignature");
    }
    fire(&api, &json!({"path": "/v1/projects/default/triggers/none/fire"}), &wrong[0], "")
        .await
        .problem(401, "badSignature");

    let headers = signed(&apply, "m", 0, &spec);
    let replies = join_all([&api, &other].repeat(4).into_iter().map(|it| fire(it, &apply, &headers, &spec))).await;
    let (taken, refused): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply.status == 202);
    assert!(taken.len() == 1 && refused.iter().all(|reply| reply.body["code"] == "replayed"), "{replies:?}");
    let job = taken[0].body["jobId"].as_str().unwrap();
    assert_eq!(api.job(job).await["requestedBy"], "trigger:apply");
    fire(&api, &apply, &signed(&apply, "m", 9, &spec), &spec).await.problem(409, "replayed");
    fire(&api, &reconcile, &early, "").await.problem(409, "replayed");

    assert_eq!(fire(&api, &reconcile, &signed(&reconcile, "early", -60, ""), "").await.expect(202)["jobId"], job);
    fire(&api, &observe, &signed(&observe, "m", 0, "{}"), "{}").await.expect(202);
    let observed = async || api.get("clusters").await.body["items"][0]["drift"].get("observedAt").cloned();
    eventually("an observation", observed).await;
    assert_eq!(
        api.column("audit?limit=3", "action").await,
        json!(["fire_trigger", "reconcile_cluster", "put_cluster"])
    );
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_github_message_is_known_by_its_body_and_removes_machines_only_with_leave() {
    const SECRET: &str = "a secret typed into a form";
    let (postgres, api, host) = start().await;
    let mut settings = json!({"cluster": "demo", "action": "apply", "signature": "github", "secret": SECRET});
    let trigger = api.put("triggers/push", &settings).await.expect(201);
    assert_eq!(trigger.get("secret"), None);
    let send = async |event: &str, body: &str, secret: &str| {
        let file = api.directory().join("body");
        fs::write(&file, body).unwrap();
        let sum =
            Command::new("openssl").args(["dgst", "-sha256", "-r", "-hmac", secret]).arg(file).output().unwrap().stdout;
        let headers = [
            ("x-hub-signature-256", format!("sha256={}", String::from_utf8_lossy(&sum[..64]))),
            ("x-github-event", event.into()),
            ("x-github-delivery", uuid::Uuid::new_v4().to_string()),
        ];
        fire(&api, &trigger, &headers, body).await
    };
    assert_eq!(send("ping", r#"{"zen": ""}"#, SECRET).await.expect(202), json!({}));
    let (small, mut large) = (host.manifest(), host.manifest());
    let apps = json!({"name": "apps", "role": "worker", "hosts": [{"address": "127.0.0.2"}]});
    large["spec"]["pools"].as_array_mut().unwrap().push(apps);
    send("push", &large.to_string(), "another secret, as long").await.problem(401, "badSignature");
    send("push", &large.to_string(), SECRET).await.expect(202);
    crate::support::seeding::enroll_worker(&postgres, "127.0.0.2", 22).await;
    send("push", &small.to_string(), SECRET).await.problem(409, "removalNotAllowed");

    api.delete("triggers/push").await.expect(204);
    settings["allowRemoval"] = true.into();
    api.put("triggers/push", &settings).await.expect(201);
    send("push", &format!("{small}\n"), SECRET).await.expect(202);
    send("push", &large.to_string(), SECRET).await.problem(409, "replayed");
}
