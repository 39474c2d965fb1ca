//! The routes that start jobs.

use crate::{
    model::{
        cluster::Cluster,
        job::Job,
        spec::{Manifest, Pool},
    },
    rest::{
        Routes, Shared,
        extract::{NamePath, Text, precondition},
    },
    service::{Caller, ChangeOptions, Edit, Name, Result, Tagged, Written},
};
use axum::{
    Extension, Json,
    extract::{FromRequestParts, Path, Query, State, rejection::QueryRejection},
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use utoipa::{IntoParams, IntoResponses};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(put_cluster, patch_cluster, delete_cluster))
        .routes(routes!(put_pool, delete_pool))
        .routes(routes!(reconcile_cluster))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct PoolPath {
    /// The project `default` always exists.
    project: String,
    name: String,
    pool: String,
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Consent {
    /// Accept a change to the spec that removes or replaces machines.
    allow_removal: Option<bool>,
    /// Forget hosts that should be reset but do not answer, instead of waiting for them.
    abandon_unreachable: Option<bool>,
}

impl<S: Sync> FromRequestParts<S> for ChangeOptions {
    type Rejection = QueryRejection;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, QueryRejection> {
        let Query(consent) = Query::<Consent>::try_from_uri(&parts.uri)?;
        Ok(Self {
            allow_removal: consent.allow_removal.unwrap_or_default(),
            abandon_unreachable: consent.abandon_unreachable.unwrap_or_default(),
            precondition: precondition(&parts.headers),
        })
    }
}

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
#[expect(dead_code, reason = "it only describes the API")]
struct Conditions {
    /// Act only if the cluster still has one of these entity tags.
    #[param(rename = "If-Match", nullable = false)]
    if_match: Option<String>,
    /// With `*`, act only if the cluster does not exist.
    #[param(rename = "If-None-Match", nullable = false)]
    if_none_match: Option<String>,
}

#[derive(IntoResponses)]
#[expect(dead_code, reason = "it only describes the API")]
enum Edited {
    /// The spec means what it did, and no job was started.
    #[response(status = 200, headers(("ETag" = String)))]
    Unchanged(Cluster),
    /// `status.jobId` names the new job.
    #[response(status = 202, headers(("ETag" = String)))]
    Accepted(Cluster),
}

impl IntoResponse for Written {
    fn into_response(self) -> Response {
        (if self.accepted { StatusCode::ACCEPTED } else { StatusCode::OK }, self.cluster).into_response()
    }
}

/// Create a cluster, or replace its spec
#[utoipa::path(put, path = "/v1/projects/{project}/clusters/{name}", tag = "clusters",
    params(NamePath, Consent, Conditions),
    request_body(content((Manifest = "application/json"), (Manifest = "application/yaml"))),
    responses(Edited))]
async fn put_cluster(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    options: ChangeOptions,
    Text(text): Text,
) -> Result<Written> {
    service.edit_cluster(&caller, path.name(), Edit::Replace(text), &options).await
}

/// Change a cluster with a merge patch
#[utoipa::path(patch, path = "/v1/projects/{project}/clusters/{name}", tag = "clusters",
    params(NamePath, Consent, Conditions),
    request_body(content = Object, content_type = "application/merge-patch+json"),
    responses(Edited))]
async fn patch_cluster(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    options: ChangeOptions,
    Text(text): Text,
) -> Result<Written> {
    service.edit_cluster(&caller, path.name(), Edit::Patch(text), &options).await
}

/// Delete a cluster, resetting its hosts
#[utoipa::path(delete, path = "/v1/projects/{project}/clusters/{name}", tag = "clusters",
    params(NamePath, Consent, Conditions),
    responses((status = 202, description = "`status.jobId` names the job.", body = Cluster)))]
async fn delete_cluster(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    options: ChangeOptions,
) -> Result<(StatusCode, Tagged)> {
    Ok((StatusCode::ACCEPTED, service.delete_cluster(&caller, path.name(), &options).await?))
}

/// Add or replace one pool
#[utoipa::path(put, path = "/v1/projects/{project}/clusters/{name}/pools/{pool}", tag = "clusters",
    params(PoolPath, Consent, Conditions),
    request_body(content((Pool = "application/json"), (Pool = "application/yaml"))),
    responses(Edited))]
async fn put_pool(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(PoolPath { project, name, pool }): Path<PoolPath>,
    options: ChangeOptions,
    Text(text): Text,
) -> Result<Written> {
    service.edit_cluster(&caller, Name { project: &project, name: &name }, Edit::PutPool(pool, text), &options).await
}

/// Remove one pool
#[utoipa::path(delete, path = "/v1/projects/{project}/clusters/{name}/pools/{pool}", tag = "clusters",
    params(PoolPath, Consent, Conditions),
    responses((status = 202, description = "`status.jobId` names the new job.", body = Cluster)))]
async fn delete_pool(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(PoolPath { project, name, pool }): Path<PoolPath>,
    options: ChangeOptions,
) -> Result<Written> {
    service.edit_cluster(&caller, Name { project: &project, name: &name }, Edit::DeletePool(pool), &options).await
}

/// Converge now
///
/// If a reconcile is under way, that job looks at the cluster afresh and is the one returned.
#[utoipa::path(post, path = "/v1/projects/{project}/clusters/{name}/reconcile", tag = "clusters",
    params(NamePath, Consent, Conditions),
    responses((status = 202, description = "The job.", body = Job)))]
async fn reconcile_cluster(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    options: ChangeOptions,
) -> Result<(StatusCode, Json<Job>)> {
    Ok((StatusCode::ACCEPTED, Json(service.reconcile(&caller, path.name(), &options).await?)))
}
