//! Rotating the encryption key.

use super::refused;
use crate::support::{
    client::Reply,
    loopback::{DeadHost, new_private_key},
    postgres::Postgres,
    receiver::Receiver,
    service::{ENCRYPTION_KEY, Service},
};
use reqwest::Method;
use serde_json::json;
use std::fs;

#[tokio::test]
#[ignore = "needs postgres"]
async fn the_key_is_rotated_under_running_replicas_once_all_have_the_new_one() {
    let (postgres, host, receiver) = (Postgres::start().await, DeadHost::refusing(), Receiver::up());
    let (mut api, mut behind) = (
        Service::prepare_replica(&postgres, &["--webhook-allow=127.0.0.1"]),
        Service::replica(&postgres, &["--role=api"]).await,
    );
    let (file, new_key) = (api.directory().join("keys"), "ab".repeat(32));
    fs::write(&file, ENCRYPTION_KEY).unwrap();
    api.command.env_remove("KUBEWRIGHT_ENCRYPTION_KEY").env("KUBEWRIGHT_ENCRYPTION_KEY_FILE", &file);
    api.restart().await;
    api.put_key("key", &new_private_key()).await;
    let values = json!({"opaque": {"values": {"a": "b"}}});
    for number in 0..60 {
        api.put(&format!("credentials/c{number}"), &values).await.expect(201);
    }
    api.put("webhooks/portal", json!({"url": receiver.url("portal")})).await.expect(201);
    let trigger = json!({"cluster": "demo", "action": "observe"});
    api.put("triggers/look", &trigger).await.expect(201);
    let create_token = async |api: &Service| {
        let request = api.request(Method::POST, "tokens").header("idempotency-key", "k");
        Reply::to(request.json(&json!({"name": "ci", "role": "viewer"}))).await.expect(201)
    };
    let token = create_token(&api).await;

    let rotate = |api: &Service| {
        let mut command = api.cli();
        command.args(["admin", "rotate-key"]);
        command
    };
    assert!(refused(&mut rotate(&api)).contains("add a new one"));
    fs::write(&file, format!("\u{feff}{ENCRYPTION_KEY}\r\n\r\n{new_key}\r\n")).unwrap();
    assert!(refused(&mut rotate(&api)).contains("does not have the new key"));
    assert_eq!(postgres.number("select count(*) from encryption_keys").await, 1);
    behind.terminate().await;
    behind.command.env("KUBEWRIGHT_ENCRYPTION_KEY", format!("{ENCRYPTION_KEY},{new_key}"));
    behind.restart().await;

    let (mut rotation, mut written) = (rotate(&api).spawn().unwrap(), 0);
    while rotation.try_wait().unwrap().is_none() {
        behind.put(&format!("credentials/d{written}"), &values).await.expect(201);
        written += 1;
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    assert!(rotation.wait().unwrap().success());
    assert_eq!(postgres.number("select count(distinct fingerprint) from credentials where kind = 'opaque'").await, 1);
    assert_eq!(
        api.column("/v1/audit?limit=1000", "action").await.to_string().matches("rotate_encryption_key").count(),
        1
    );

    api.kill();
    behind.kill();
    fs::write(&file, ENCRYPTION_KEY).unwrap();
    assert!(api.try_restart().await.unwrap_err().contains("need the encryption key"));
    fs::write(&file, new_key).unwrap();
    api.restart().await;
    let mut manifest = host.manifest();
    manifest["spec"]["files"] = json!([{"path": "/srv/a", "content": "${secret:c59/a} ${secret:d0/a}"}]);
    api.job_in(&api.put("clusters/demo", manifest).await.job_id(), "waiting").await;
    receiver.await_messages("portal", 1).await;
    api.put("triggers/look", &trigger).await.expect(200);
    assert_eq!(create_token(&api).await, token);
}
