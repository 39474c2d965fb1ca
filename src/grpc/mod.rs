use crate::service::Service;
use std::sync::Arc;
pub fn api(_: Arc<Service>) -> anyhow::Result<axum::Router> {
    Ok(axum::Router::new())
}
pub fn health_only(_: Arc<Service>) -> axum::Router {
    axum::Router::new()
}
