//! A service with something in it, for tests that need no cluster.

use super::{
    loopback::{DeadHost, new_private_key},
    postgres::Postgres,
    service::Service,
};
use serde_json::json;

/// It holds the credential `key`.
pub async fn start_with(flags: &[&str]) -> (Postgres, Service, DeadHost) {
    let postgres = Postgres::start().await;
    let service = Service::replica(&postgres, flags).await;
    service.put_key("key", &new_private_key()).await;
    (postgres, service, DeadHost::refusing())
}

/// It runs no jobs, so each stays as it was queued.
pub async fn start() -> (Postgres, Service, DeadHost) {
    start_with(&["--role", "api"]).await
}

/// Puts the node `n1` on the record of every cluster, as a worker would have.
pub async fn establish(postgres: &Postgres, port: u16) {
    let login = json!({"address": "127.0.0.1", "port": port, "user": "root", "credential": "key"});
    let machine = json!({"id": uuid::Uuid::nil(), "login": login, "hostKey": "", "pool": "control",
        "role": "controller", "nodeName": "n1", "nodeAddress": "192.0.2.1"});
    let record = json!({"established": true, "machines": [machine]});
    postgres.execute(&format!("update clusters set record = '{record}'")).await;
}
