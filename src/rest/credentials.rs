//! `/credentials`.

use super::{
    Routes, Shared,
    extract::{NamePath, NoParameters, ProjectPath, Text},
};
use crate::{
    model::credential::{Credential, CredentialList, CredentialSummary},
    service::Result,
};
use axum::{
    Json,
    extract::{Path, Query, State},
    http::StatusCode,
};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_credentials)).routes(routes!(get_credential, put_credential, delete_credential))
}

/// List credentials
#[utoipa::path(get, path = "/v1/projects/{project}/credentials", tag = "credentials", params(ProjectPath),
    responses((status = 200, description = "All of them, by name, without their secrets.", body = CredentialList)))]
async fn list_credentials(
    State(service): State<Shared>,
    Path(path): Path<ProjectPath>,
    _: Query<NoParameters>,
) -> Result<Json<CredentialList>> {
    service.credentials(&path.project).await.map(Json)
}

/// Read a credential's fingerprint and users
#[utoipa::path(get, path = "/v1/projects/{project}/credentials/{name}", tag = "credentials", params(NamePath),
    responses((status = 200, description = "The credential, without its secrets.", body = CredentialSummary)))]
async fn get_credential(
    State(service): State<Shared>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
) -> Result<Json<CredentialSummary>> {
    service.credential(path.name()).await.map(Json)
}

/// Store a credential
#[utoipa::path(put, path = "/v1/projects/{project}/credentials/{name}", tag = "credentials", params(NamePath),
    request_body = Credential,
    responses(
        (status = 200, description = "It replaced one of the same name.", body = CredentialSummary),
        (status = 201, description = "It is new.", body = CredentialSummary)))]
async fn put_credential(
    State(service): State<Shared>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
    Text(text): Text,
) -> Result<(StatusCode, Json<CredentialSummary>)> {
    let (summary, is_new) = service.put_credential(path.name(), text).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(summary)))
}

/// Delete a credential that no cluster uses
#[utoipa::path(delete, path = "/v1/projects/{project}/credentials/{name}", tag = "credentials", params(NamePath),
    responses((status = 204, description = "It is gone.")))]
async fn delete_credential(
    State(service): State<Shared>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
) -> Result<StatusCode> {
    service.delete_credential(path.name()).await.map(|()| StatusCode::NO_CONTENT)
}
