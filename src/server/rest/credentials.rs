//! `/credentials`.

use super::{
    Routes, Shared,
    extract::{NamePath, NoParameters, Paging, ProjectPath, Text},
    put_status,
};
use crate::service::{Caller, Result};
use axum::{
    Extension, Json,
    extract::{Path, Query, State},
    http::StatusCode,
};
use kubewright_core::api::credential::{CredentialList, CredentialSummary};
use kubewright_providers::credential::Credential;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_credentials)).routes(routes!(get_credential, put_credential, delete_credential))
}

/// List credentials
#[utoipa::path(get, path = "/v1/projects/{project}/credentials", tag = "credentials", params(ProjectPath, Paging),
    responses((status = 200, description = "By name, without their secrets.", body = CredentialList)))]
async fn list_credentials(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<ProjectPath>,
    Query(paging): Query<Paging>,
) -> Result<Json<CredentialList>> {
    service.credentials(&caller, &path.project, &paging.into()).await.map(Json)
}

/// Read a credential's fingerprint and users
#[utoipa::path(get, path = "/v1/projects/{project}/credentials/{name}", tag = "credentials", params(NamePath),
    responses((status = 200, description = "The credential, without its secrets.", body = CredentialSummary)))]
async fn get_credential(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
) -> Result<Json<CredentialSummary>> {
    service.credential(&caller, path.name()).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct PutParameters {
    /// Answer 412 if a credential with another secret has that name.
    create_only: Option<bool>,
}

/// Store a credential
#[utoipa::path(put, path = "/v1/projects/{project}/credentials/{name}", tag = "credentials", params(NamePath, PutParameters),
    request_body = Credential,
    responses(
        (status = 200, description = "It replaced one of the same name.", body = CredentialSummary),
        (status = 201, description = "It is new.", body = CredentialSummary)))]
async fn put_credential(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    Query(query): Query<PutParameters>,
    Text(text): Text,
) -> Result<(StatusCode, Json<CredentialSummary>)> {
    service.put_credential(&caller, path.name(), text, query.create_only.unwrap_or_default()).await.map(put_status)
}

/// Delete a credential that no cluster uses
#[utoipa::path(delete, path = "/v1/projects/{project}/credentials/{name}", tag = "credentials", params(NamePath),
    responses((status = 204, description = "It is gone.")))]
async fn delete_credential(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
) -> Result<StatusCode> {
    service.delete_credential(&caller, path.name()).await.map(|()| StatusCode::NO_CONTENT)
}
