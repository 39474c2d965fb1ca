//! The HTTP API: a thin adapter over the service.

mod clusters;
mod credentials;
mod extract;
mod health;
mod jobs;
mod layers;
mod openapi;
mod problem;
mod upgrades;

use crate::service::Service;
use axum::{Router, http::StatusCode, middleware};
use std::sync::Arc;
use tower_http::catch_panic::CatchPanicLayer;
use utoipa_axum::router::OpenApiRouter;

type Shared = Arc<Service>;
type Routes = OpenApiRouter<Shared>;

pub fn api(service: Shared) -> Router {
    let guarded = Routes::new()
        .merge(clusters::routes())
        .merge(credentials::routes())
        .merge(jobs::routes())
        .merge(upgrades::routes())
        .fallback(async || (StatusCode::NOT_FOUND, "there is no such route; /docs lists them"))
        .layer(middleware::from_fn_with_state(service.clone(), layers::authenticate));
    let (router, description) = guarded.merge(health::routes()).split_for_parts();
    finish(router.merge(openapi::routes(description)), service)
}

/// What a replica that only runs jobs answers.
pub fn health_only(service: Shared) -> Router {
    let elsewhere = async || (StatusCode::NOT_FOUND, "this replica runs with --role worker, and serves no API");
    finish(health::routes().fallback(elsewhere).into(), service)
}

fn finish(router: Router<Shared>, service: Shared) -> Router {
    router
        .layer((middleware::from_fn(layers::account), CatchPanicLayer::custom(problem::from_panic)))
        .with_state(service)
}
