//! Tokens from an OpenID Connect provider, signed by PyJWT.

use crate::support::{client::Client, process::eventually, service::Service, tools::Python};
use axum::{Json, Router, routing::get};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};

#[tokio::test]
#[ignore = "needs postgres, standardwebhooks"]
async fn only_sound_tokens_get_in_with_the_roles_of_their_groups_and_new_keys_are_found() {
    let python = Python::find();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (issuer, now) = (format!("http://{}", listener.local_addr().unwrap()), chrono::Utc::now().timestamp());
    let claims = |changes: Value| {
        let mut claims = json!({"iss": issuer, "aud": ["other", "kubewright"], "sub": "u1", "email": "u1@example.org",
            "exp": now + 600, "realm": {"roles": ["readers", "cn=ops"]}});
        json_patch::merge(&mut claims, &changes);
        claims
    };
    let flaws = [
        json!({"exp": now - 120}),
        json!({"exp": null}),
        json!({"nbf": now + 600}),
        json!({"aud": "other"}),
        json!({"aud": null}),
        json!({"iss": "http://127.0.0.1:1"}),
        json!({"email_verified": false}),
    ];
    let mut wishes =
        vec![json!(["rsa", "rsa", claims(json!({}))]), json!(["ec", "ec", claims(json!({"realm": null}))])];
    wishes.extend(flaws.map(|flaw| json!(["rsa", "rsa", claims(flaw)])));
    let forgeries = [("forged", "rsa"), ("none", "rsa"), ("shared", "rsa"), ("shared", "shared"), ("forged", "other")];
    wishes.extend(forgeries.map(|(key, named)| json!([key, named, claims(json!({}))])));
    let issued = python.call("issue", json!([wishes]));

    // The keys, and how often they were fetched.
    let published =
        Arc::new(Mutex::new((json!([{"kty": "future"}, issued["keys"]["rsa"], issued["keys"]["shared"]]), 0)));
    let (keys, description) = (published.clone(), json!({"issuer": issuer, "jwks_uri": format!("{issuer}/keys")}));
    let serve_keys = async move || {
        let mut keys = keys.lock().unwrap();
        keys.1 += 1;
        Json(json!({"keys": keys.0}))
    };
    let provider = Router::new()
        .route("/.well-known/openid-configuration", get(Json(description)))
        .route("/keys", get(serve_keys));
    let provider = tokio::spawn(axum::serve(listener, provider).into_future());
    let roles = "--oidc-role=readers=viewer,cn=ops=operator@default,bosses=admin";
    let more = ["--log-level=debug", "--oidc-name-claim=email", "--oidc-groups-claim=realm.roles"];
    let api =
        Service::start_with(&[&["--oidc-issuer", &issuer, "--oidc-audience=kubewright", roles], &more[..]].concat())
            .await;
    let users: Vec<_> =
        issued["tokens"].as_array().unwrap().iter().map(|it| Client::new(&api.url, it.as_str().unwrap())).collect();

    let me = users[0].get("/v1/me").await.expect(200);
    assert_eq!(me["grants"], json!([{"role": "viewer"}, {"role": "operator", "project": "default"}]));
    users[0].put("credentials/a", json!({"opaque": {"values": {"a": "b"}}})).await.expect(201);
    users[0].get("tokens").await.problem(403, "forbidden");
    assert_eq!(api.column("audit", "caller").await, json!(["oidc:u1@example.org"]));
    for (user, wish) in users.iter().zip(&wishes).skip(1) {
        assert_eq!(user.get("/v1/me").await.status, 401, "{wish}");
    }

    let started = std::time::Instant::now();
    published.lock().unwrap().0.as_array_mut().unwrap().push(issued["keys"]["ec"].clone());
    eventually("the new key", async || (users[1].get("/v1/me").await.status == 200).then_some(())).await;
    users[1].get("clusters").await.problem(403, "forbidden");
    assert!(published.lock().unwrap().1 <= 4 + started.elapsed().as_secs() / 5, "unknown keys flood the provider");
    assert!(users.iter().all(|user| !api.log().contains(&user.token)));
    provider.abort();
    users[0].get("clusters").await.expect(200);
}
