use super::start;
use crate::support::{loopback::new_private_key, service::TOKEN};
use serde_json::json;

#[tokio::test]
#[ignore = "needs postgres"]
async fn secrets_are_never_shown_logged_or_stored_in_the_clear() {
    let (postgres, api, _) = start().await;
    let (key, password) = (new_private_key(), "correct horse battery");
    let stored = api.put("credentials/other", json!({"ssh": {"privateKey": key, "sudoPassword": password}})).await;
    let first = stored.expect(201)["fingerprint"].clone();
    assert!(first.as_str().unwrap().starts_with("SHA256:"), "{first}");
    assert_eq!(api.get("credentials/other").await.expect(200), stored.body);
    let listed = api.get("credentials").await;
    assert_eq!(listed.body["items"][1], stored.body);

    let damaged = api.put("credentials/other", json!({"ssh": {"privateKey": key[..200]}})).await;
    assert_eq!(damaged.problem(422, "validationFailed")["errors"][0]["path"], "/ssh/privateKey");
    assert_eq!(api.get("credentials/other").await.expect(200), stored.body);

    let everything = [stored.text, listed.text, damaged.text, api.log(), postgres.dump()].concat();
    for secret in [key.lines().nth(2).unwrap(), password, TOKEN] {
        assert!(!everything.contains(secret) && !everything.contains(&hex::encode(secret)), "{secret} got out");
    }
    let replaced = api.put("credentials/other", json!({"ssh": {"privateKey": new_private_key()}})).await;
    assert_ne!(replaced.expect(200)["fingerprint"], first);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_credential_is_in_use_while_the_spec_or_a_recorded_machine_needs_it() {
    let (postgres, api, host) = start().await;
    for name in ["old", "new"] {
        api.put_key(name, &new_private_key()).await;
    }
    api.put("clusters/demo", host.manifest()).await.expect(202);
    assert_eq!(api.get("credentials/key").await.body["usedBy"], json!(["demo"]));
    api.delete("credentials/key").await.problem(409, "credentialInUse");

    let machine = json!({
        "id": uuid::Uuid::nil(), "hostKey": "", "pool": "control", "role": "controller",
        "nodeName": "n1", "nodeAddress": "127.0.0.1",
        "login": {"address": "127.0.0.1", "port": host.port, "user": "root", "credential": "old"},
    });
    postgres.execute(&format!("update clusters set record = '{}'", json!({"machines": [machine]}))).await;
    api.patch("clusters/demo", json!({"spec": {"ssh": {"credential": "new"}}})).await.expect(202);
    api.delete("credentials/old").await.problem(409, "credentialInUse");
    api.delete("credentials/key").await.expect(204);
    api.get("credentials/key").await.problem(404, "notFound");
}
