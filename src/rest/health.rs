//! Probes, which need no token.

use super::{Routes, Shared};
use crate::service::Result;
use axum::extract::State;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_health)).routes(routes!(get_readiness))
}

/// Check that the process is alive
#[utoipa::path(get, path = "/healthz", tag = "health", security(()),
    responses((status = 200, description = "It is alive.", body = str)))]
async fn get_health() -> &'static str {
    "ok\n"
}

/// Check that the database answers
#[utoipa::path(get, path = "/readyz", tag = "health", security(()),
    responses((status = 200, description = "It can serve requests.", body = str)))]
async fn get_readiness(State(service): State<Shared>) -> Result<&'static str> {
    service.check_ready().await.map(|()| "ok\n")
}
