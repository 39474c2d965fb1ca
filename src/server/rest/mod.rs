//! The HTTP API: a thin adapter over the service.

mod clusters;
mod console;
mod credentials;
mod events;
mod extract;
mod fleet;
mod health;
mod idempotency;
mod intake;
mod jobs;
mod layers;
mod openapi;
mod problem;
mod projects;
mod rollouts;
mod sign_in;
mod templates;
mod tokens;
mod triggers;
mod upgrades;
mod webhooks;

pub use console::Console;

use crate::service::Service;
use axum::{
    Json, Router,
    http::{HeaderValue, StatusCode},
    middleware,
};
use kubewright_telemetry::requests;
use std::sync::Arc;
use tower_http::catch_panic::CatchPanicLayer;
use utoipa_axum::router::OpenApiRouter;

type Shared = Arc<Service>;
type Routes = OpenApiRouter<Shared>;

pub fn api(service: Shared, cors_origins: &[HeaderValue], console: Console) -> Router {
    let guarded = Routes::new()
        .merge(clusters::routes())
        .merge(credentials::routes())
        .merge(events::routes())
        .merge(fleet::routes())
        .merge(health::guarded_routes())
        .merge(jobs::routes())
        .merge(projects::routes())
        .merge(rollouts::routes())
        .merge(sign_in::guarded_routes())
        .merge(templates::routes())
        .merge(tokens::routes())
        .merge(triggers::routes())
        .merge(upgrades::routes())
        .merge(webhooks::routes())
        .fallback(async || (StatusCode::NOT_FOUND, "there is no such route; /docs lists them"))
        .layer((
            middleware::from_fn_with_state(service.clone(), layers::authenticate),
            middleware::from_fn_with_state(service.clone(), intake::admit),
            middleware::from_fn_with_state(service.clone(), idempotency::remember),
        ));
    let open = health::routes().merge(triggers::signed_routes()).merge(sign_in::routes());
    let (router, description) = guarded.merge(open).split_for_parts();
    let router = finish(router.merge(openapi::routes(description)).merge(console::routes(console)), service);
    if cors_origins.is_empty() { router } else { router.layer(layers::cors(cors_origins)) }
}

/// What a replica that only runs jobs answers.
pub fn health_only(service: Shared) -> Router {
    let elsewhere = async || (StatusCode::NOT_FOUND, "this replica runs with --role worker, and serves no API");
    let guarded = health::guarded_routes().layer(middleware::from_fn_with_state(service.clone(), layers::authenticate));
    finish(health::routes().merge(guarded).fallback(elsewhere).into(), service)
}

fn finish(router: Router<Shared>, service: Shared) -> Router {
    let (account, polish) = (middleware::from_fn(requests::account), middleware::map_response(layers::polish));
    router.layer(CatchPanicLayer::custom(problem::from_panic)).layer((account, polish)).with_state(service)
}

fn put_status<T>((stored, is_new): (T, bool)) -> (StatusCode, Json<T>) {
    (if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(stored))
}
