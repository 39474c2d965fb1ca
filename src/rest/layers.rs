//! What happens around every request.

use super::{Shared, problem};
use crate::service::{Error, Result};
use axum::{
    extract::{Request, State},
    http::{HeaderValue, Method, header},
    middleware::Next,
    response::Response,
};
use std::time::Instant;

pub async fn authenticate(State(service): State<Shared>, mut request: Request, next: Next) -> Result<Response> {
    let credentials = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let bearer = credentials.and_then(|text| text.split_once(' ')).filter(|(s, _)| s.eq_ignore_ascii_case("bearer"));
    let (_, token) = bearer.ok_or(Error::Unauthenticated)?;
    let caller = service.authenticate(token.trim()).await?;
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

/// Gives the reply an id and, if it is an error, the form of a problem. Logs it without its query, headers or body.
pub async fn account(request: Request, next: Next) -> Response {
    let (started, method, uri) = (Instant::now(), request.method().clone(), request.uri().clone());
    let mut response = problem::ensure(next.run(request).await).await;

    let request_id = format!("{:016x}", rand::random::<u64>());
    let (path, status, ms) = (uri.path(), response.status().as_u16(), started.elapsed().as_millis() as u64);
    match response.extensions().get::<problem::Cause>() {
        Some(problem::Cause(cause)) => tracing::error!(request_id, %method, path, status, ms, cause, "request failed"),
        None if method == Method::GET && status != 401 => {
            tracing::debug!(request_id, %method, path, status, ms, "request");
        }
        None => tracing::info!(request_id, %method, path, status, ms, "request"),
    }
    let headers = response.headers_mut();
    headers.extend(HeaderValue::try_from(request_id).map(|id| (header::HeaderName::from_static("x-request-id"), id)));
    // Entity tags do not cover status, so a cache that went by them would serve stale drift.
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
