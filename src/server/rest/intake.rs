//! Decides whether a caller may send a body before any of it is read, and gives each request its memory.

use super::Shared;
use crate::service::{Caller, PAGE_WEIGHT, Result};
use axum::{
    Extension, RequestExt,
    body::Body,
    extract::{MatchedPath, RawPathParams, Request, State},
    http::Method,
    middleware::Next,
    response::Response,
};
use http_body::Body as _;
use kubewright_core::api::access::AccessRole;

const CLUSTER: &str = "/v1/projects/{project}/clusters/{name}";

pub async fn admit(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let route = request.extensions().get::<MatchedPath>().cloned();
    let Some((route, parameters)) = route.zip(request.extract_parts::<RawPathParams>().await.ok()) else {
        // It will be refused.
        return Ok(next.run(request.map(|_| Body::empty())).await);
    };
    let parameter = |name| parameters.iter().find(|(key, _)| *key == name).map(|(_, value)| value);
    let (route, project) = (route.as_str(), parameter("project"));
    let cluster = parameter("name").filter(|_| route.starts_with(CLUSTER));
    let is_read = request.method().is_safe();
    let is_page = route.ends_with("{project}/clusters");

    let (mut response, memory) = if is_read
        && !is_page
        && (cluster.is_none() || route == CLUSTER || route.ends_with("/events"))
    {
        // These pass on what is stored.
        (next.run(request).await, None)
    } else {
        let (mut parts, mut body) = request.into_parts();
        if is_read || parts.method == Method::DELETE || route == "/v1/tickets" {
            body = Body::empty();
        } else {
            caller.needs_in(role_to_send(route), project)?;
        }
        let received = service.receive(&caller, project, body, caller.needs_in(AccessRole::Operator, project)).await?;
        let weight = if is_page { PAGE_WEIGHT } else { service.weigh(&caller, project, &received.bytes).await? };
        let permit = service.admit_request(&caller, project, cluster, weight).await?;
        parts.extensions.get_mut::<Caller>().into_iter().for_each(|caller| caller.memory = Some(permit.clone()));
        let response = permit.clone().run(next.run(Request::from_parts(parts, received.bytes.clone().into()))).await;
        (response, Some(permit).filter(|_| !is_read))
    };
    if let Some(memory) = service.admit_reply(&caller, project, response.size_hint().lower() as usize, memory)? {
        response.extensions_mut().insert(memory);
    }
    Ok(response)
}

/// The use case checks again, and may ask for more once it has seen the body.
fn role_to_send(route: &str) -> AccessRole {
    let has = |segments: &[&str]| route.split('/').any(|segment| segments.contains(&segment));
    if has(&["plan", "kubeconfig"]) {
        AccessRole::Viewer
    } else if has(&["tokens", "webhooks", "triggers", "quota"]) || route.ends_with("{project}") {
        AccessRole::Admin
    } else {
        AccessRole::Operator
    }
}
