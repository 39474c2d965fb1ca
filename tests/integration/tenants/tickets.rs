//! Tickets, by which `kubewright console` signs a browser in.

use crate::support::{client::Client, seeding};
use serde_json::{Value, json};

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_ticket_works_once_for_a_minute_and_gives_no_more_than_its_maker_has() {
    let (postgres, api, _) = seeding::start().await;
    let stranger = Client::new(&api.url, "");
    let ticket_of = async |maker: &Client| maker.post("/v1/tickets", "").await.expect(201)["ticket"].take();
    let redeem = async |ticket: &Value| stranger.post("/v1/sign-in", json!({"ticket": ticket})).await;
    stranger.post("/v1/tickets", "").await.problem(401, "unauthenticated");
    assert_eq!(stranger.get("/v1/sign-in").await.expect(200), json!({}));

    let viewer = api.with_token("tokens", "viewer").await;
    let ticket = ticket_of(&viewer).await;
    let stored = postgres.dump();
    for secret in [ticket.as_str().unwrap(), &viewer.token] {
        assert!(!stored.contains(secret) && !stored.contains(&hex::encode(secret)));
    }
    let replies = futures::future::join_all([&ticket; 8].map(&redeem)).await;
    let given = Vec::from_iter(replies.iter().filter(|it| it.status != 403).map(|it| it.expect(200)));
    assert_eq!(given, [json!({"token": viewer.token})]);

    let late = ticket_of(&viewer).await;
    postgres.execute("update tickets set expires_at = expires_at - interval '1 minute'").await;
    redeem(&late).await.problem(403, "forbidden");

    // The admin token never expires, so a browser gets another.
    let token = redeem(&ticket_of(&api).await).await.expect(200)["token"].take();
    let me = Client::new(&api.url, token.as_str().unwrap()).get("/v1/me").await.expect(200);
    assert!(token != api.token && me["expiresAt"].is_string() && me["grants"] == json!([{"role": "admin"}]), "{me}");

    for wrong in [json!({}), json!({"ticket": "secret", "refreshToken": "secret"}), json!({"code": ["secret"]})] {
        let reply = stranger.post("/v1/sign-in", wrong).await;
        reply.problem(400, "badRequest");
        assert!(!reply.text.contains("secret"));
    }
}
