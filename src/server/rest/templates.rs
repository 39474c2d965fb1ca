//! `/templates`.

use super::{
    Routes, Shared,
    extract::{NamePath, NoParameters, Paging, ProjectPath, Text},
    put_status,
};
use crate::service::{Caller, Name, Result};
use axum::{
    Extension, Json,
    extract::{Path, Query, State},
    http::StatusCode,
};
use kubewright_core::api::template::{ClusterTemplate, ClusterTemplateList, TemplateManifest, TemplatePlan};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_templates))
        .routes(routes!(get_template, put_template, delete_template))
        .routes(routes!(plan_template))
        .routes(routes!(list_template_revisions))
        .routes(routes!(get_template_revision))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct RevisionPath {
    /// The project `default` always exists.
    project: String,
    name: String,
    revision: u32,
}

/// List templates
#[utoipa::path(get, path = "/v1/projects/{project}/templates", tag = "templates", params(ProjectPath, Paging),
    responses((status = 200, description = "One page, by name: the newest revision of each, without its spec.", body = ClusterTemplateList)))]
async fn list_templates(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<ProjectPath>,
    Query(paging): Query<Paging>,
) -> Result<Json<ClusterTemplateList>> {
    service.templates(&caller, &path.project, &paging.into()).await.map(Json)
}

/// Read a template's newest revision
#[utoipa::path(get, path = "/v1/projects/{project}/templates/{name}", tag = "templates", params(NamePath),
    responses((status = 200, description = "The revision.", body = ClusterTemplate)))]
async fn get_template(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
) -> Result<Json<ClusterTemplate>> {
    service.template(&caller, path.name(), None).await.map(Json)
}

/// Create a template, or give it a new revision
///
/// It changes no cluster.
#[utoipa::path(put, path = "/v1/projects/{project}/templates/{name}", tag = "templates", params(NamePath),
    request_body(content((TemplateManifest = "application/json"), (TemplateManifest = "application/yaml"))),
    responses((status = 200, description = "Its newest revision means the same.", body = ClusterTemplate),
        (status = 201, description = "The new revision.", body = ClusterTemplate)))]
async fn put_template(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
    Text(text): Text,
) -> Result<(StatusCode, Json<ClusterTemplate>)> {
    service.put_template(&caller, path.name(), text).await.map(put_status)
}

/// Check a template
///
/// Says which revision it would be, and stores nothing.
#[utoipa::path(post, path = "/v1/projects/{project}/templates/{name}/plan", tag = "templates", params(NamePath),
    request_body(content((TemplateManifest = "application/json"), (TemplateManifest = "application/yaml"))),
    responses((status = 200, description = "It is valid.", body = TemplatePlan)))]
async fn plan_template(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
    Text(text): Text,
) -> Result<Json<TemplatePlan>> {
    service.plan_template(&caller, path.name(), text).await.map(Json)
}

/// Delete a template that nothing uses
#[utoipa::path(delete, path = "/v1/projects/{project}/templates/{name}", tag = "templates", params(NamePath),
    responses((status = 204, description = "It is gone, with all its revisions.")))]
async fn delete_template(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
) -> Result<StatusCode> {
    service.delete_template(&caller, path.name()).await.map(|()| StatusCode::NO_CONTENT)
}

/// List a template's revisions
#[utoipa::path(get, path = "/v1/projects/{project}/templates/{name}/revisions", tag = "templates", params(NamePath, Paging),
    responses((status = 200, description = "One page, newest first, without their specs.", body = ClusterTemplateList)))]
async fn list_template_revisions(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    Query(paging): Query<Paging>,
) -> Result<Json<ClusterTemplateList>> {
    service.template_revisions(&caller, path.name(), &paging.into()).await.map(Json)
}

/// Read one revision of a template
#[utoipa::path(get, path = "/v1/projects/{project}/templates/{name}/revisions/{revision}", tag = "templates", params(RevisionPath),
    responses((status = 200, description = "The revision.", body = ClusterTemplate)))]
async fn get_template_revision(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(RevisionPath { project, name, revision }): Path<RevisionPath>,
    _: Query<NoParameters>,
) -> Result<Json<ClusterTemplate>> {
    service.template(&caller, Name { project: &project, name: &name }, Some(revision)).await.map(Json)
}
