//! A service with something in it, for tests that need no cluster.

use super::{
    loopback::{DeadHost, new_private_key},
    postgres::Postgres,
    service::Service,
};
use serde_json::{Value, json};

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
    set_record(
        postgres,
        json!({"established": true, "machines": [machine("control", "controller", "127.0.0.1", port)]}),
    )
    .await;
}

/// The same for a host of the pool `apps` that has answered, but has yet to join.
pub async fn enroll_worker(postgres: &Postgres, address: &str, port: u16) {
    set_record(postgres, json!({"machines": [machine("apps", "worker", address, port)]})).await;
}

pub async fn set_record(postgres: &Postgres, record: Value) {
    postgres.execute(&format!("update clusters set record = '{record}'")).await;
}

fn machine(pool: &str, role: &str, address: &str, port: u16) -> Value {
    let login = json!({"address": address, "port": port, "user": "root", "credential": "key"});
    json!({"id": uuid::Uuid::nil(), "login": login, "hostKey": "", "pool": pool, "role": role, "nodeName": "n1",
        "nodeAddress": "192.0.2.1"})
}
