//! The HTTP API, on a replica that runs no jobs, so that each stays as it was queued.

mod clusters;
mod credentials;
mod protocol;
mod upkeep;

use crate::support::{
    loopback::{DeadHost, new_private_key},
    postgres::Postgres,
    service::Service,
};

/// It holds the credential `key`.
async fn start() -> (Postgres, Service, DeadHost) {
    let postgres = Postgres::start().await;
    let service = Service::replica(&postgres, &["--role", "api"]).await;
    service.put_key("key", &new_private_key()).await;
    (postgres, service, DeadHost::refusing())
}
