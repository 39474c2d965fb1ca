//! What happens around every request.

use super::{Shared, extract, idempotency, problem};
use crate::service::Result;
use axum::{
    Extension,
    extract::{Request, State},
    http::{HeaderName, HeaderValue, Method, header},
    middleware::Next,
    response::Response,
};
use kubewright_telemetry::requests::Origin;
use std::time::Duration;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

pub async fn authenticate(
    State(service): State<Shared>,
    Extension(origin): Extension<Origin>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let caller = service.authenticate(extract::text(request.headers(), "authorization"), origin).await?;
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

pub async fn polish(response: Response) -> Response {
    let mut response = problem::ensure(response).await;
    // Entity tags do not cover status, so a cache that went by them would serve stale drift.
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

/// No cookie is ever used, so a page can do only what its own token allows.
pub fn cors(origins: &[HeaderValue]) -> CorsLayer {
    let any = origins.iter().any(|origin| origin == "*");
    CorsLayer::new()
        .allow_origin(if any { AllowOrigin::any() } else { AllowOrigin::list(origins.to_vec()) })
        .allow_methods([Method::GET, Method::PUT, Method::PATCH, Method::POST, Method::DELETE])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([
            header::ETAG,
            header::RETRY_AFTER,
            HeaderName::from_static("x-request-id"),
            idempotency::REPLAYED,
        ])
        .max_age(Duration::from_secs(3600))
}
