//! `/sign-in` and `/tickets`: how a browser comes by its token.

use super::{Routes, Shared, extract::NoParameters};
use crate::service::{Caller, Error, Result, SMALL_BODY};
use axum::{
    Extension, Json,
    body::{Body, to_bytes},
    extract::{Query, State},
    http::StatusCode,
};
use kubewright_core::api::sign_in::{SignIn, SignInMethods, SignInRequest, Ticket};
use std::time::Duration;
use tokio::time::timeout;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_sign_in, sign_in))
}

pub fn guarded_routes() -> Routes {
    Routes::new().routes(routes!(create_ticket))
}

/// Read how a browser can sign in
#[utoipa::path(get, path = "/v1/sign-in", tag = "tokens", security(()),
    responses((status = 200, description = "The OIDC client, if there is a provider.", body = SignInMethods)))]
async fn get_sign_in(State(service): State<Shared>, _: Query<NoParameters>) -> Result<Json<SignInMethods>> {
    service.sign_in_methods().await.map(Json)
}

/// Exchange a ticket, an authorization code or a refresh token for a bearer token
#[utoipa::path(post, path = "/v1/sign-in", tag = "tokens", security(()), request_body = SignInRequest,
    responses((status = 200, description = "The token.", body = SignIn)))]
async fn sign_in(State(service): State<Shared>, _: Query<NoParameters>, body: Body) -> Result<Json<SignIn>> {
    let text = timeout(Duration::from_secs(10), to_bytes(body, SMALL_BODY)).await;
    let text = text.map_err(|_| Error::TooSlow("the body did not arrive within 10 s".into()))?;
    let text =
        text.map_err(|_| Error::TooLarge(format!("the body must be whole, and {} KiB at most", SMALL_BODY >> 10)))?;
    service.sign_in(&text).await.map(Json)
}

/// Create a ticket, with which one browser can sign in as the caller within a minute
#[utoipa::path(post, path = "/v1/tickets", tag = "tokens",
    responses((status = 201, description = "It works once.", body = Ticket)))]
async fn create_ticket(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    _: Query<NoParameters>,
) -> Result<(StatusCode, Json<Ticket>)> {
    Ok((StatusCode::CREATED, Json(service.create_ticket(&caller).await?)))
}
