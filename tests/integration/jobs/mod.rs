//! Jobs and observations of hosts that never answer. A run on a hanging host lasts long enough to be interrupted.

mod ending;
mod observing;
mod surviving;

use crate::support::{loopback::new_private_key, postgres::Postgres, service::Service};

/// It holds the credential `key`.
async fn start(flags: &[&str]) -> (Postgres, Service) {
    let postgres = Postgres::start().await;
    let service = Service::replica(&postgres, flags).await;
    service.put_key("key", &new_private_key()).await;
    (postgres, service)
}
