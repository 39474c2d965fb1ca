//! `/rollouts`.

use super::{
    Routes, Shared,
    extract::{NamePath, NoParameters, Paging, ProjectPath, Text},
    put_status,
};
use crate::service::{Caller, Page, Result, read_request};
use axum::{
    Extension, Json,
    extract::{Path, Query, State},
    http::StatusCode,
};
use kubewright_core::api::rollout::{
    Approval, Rollout, RolloutClusterList, RolloutClusterState, RolloutList, RolloutManifest, RolloutPlan,
};
use kubewright_planner::fleet::verbs::Verb;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_rollouts))
        .routes(routes!(get_rollout, put_rollout, delete_rollout))
        .routes(routes!(list_rollout_clusters))
        .routes(routes!(plan_rollout))
        .routes(routes!(approve_rollout))
        .routes(routes!(pause_rollout))
        .routes(routes!(resume_rollout))
        .routes(routes!(abort_rollout))
        .routes(routes!(revert_rollout))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ClusterParameters {
    state: Option<RolloutClusterState>,
    /// 100 by default.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<u32>,
    /// The `nextCursor` of the page before.
    cursor: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct RevertParameters {
    /// Accept that an earlier spec removes or replaces machines, or deletes data.
    allow_removal: Option<bool>,
}

/// List rollouts
#[utoipa::path(get, path = "/v1/projects/{project}/rollouts", tag = "rollouts", params(ProjectPath, Paging),
    responses((status = 200, description = "One page, by name.", body = RolloutList)))]
async fn list_rollouts(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<ProjectPath>,
    Query(paging): Query<Paging>,
) -> Result<Json<RolloutList>> {
    service.rollouts(&caller, &path.project, &paging.into()).await.map(Json)
}

/// Read a rollout
#[utoipa::path(get, path = "/v1/projects/{project}/rollouts/{name}", tag = "rollouts", params(NamePath),
    responses((status = 200, description = "The rollout.", body = Rollout)))]
async fn get_rollout(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
) -> Result<Json<Rollout>> {
    service.rollout(&caller, path.name()).await.map(Json)
}

/// Start a rollout
///
/// Its spec and its clusters are fixed from then on.
#[utoipa::path(put, path = "/v1/projects/{project}/rollouts/{name}", tag = "rollouts", params(NamePath),
    request_body(content((RolloutManifest = "application/json"), (RolloutManifest = "application/yaml"))),
    responses((status = 200, description = "It exists already, with this spec.", body = Rollout),
        (status = 201, description = "It has started.", body = Rollout)))]
async fn put_rollout(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
    Text(text): Text,
) -> Result<(StatusCode, Json<Rollout>)> {
    service.put_rollout(&caller, path.name(), text).await.map(put_status)
}

/// Forget a rollout that has ended or failed
#[utoipa::path(delete, path = "/v1/projects/{project}/rollouts/{name}", tag = "rollouts", params(NamePath),
    responses((status = 204, description = "It is gone, and its clusters are as they were.")))]
async fn delete_rollout(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
) -> Result<StatusCode> {
    service.delete_rollout(&caller, path.name()).await.map(|()| StatusCode::NO_CONTENT)
}

/// List a rollout's clusters
#[utoipa::path(get, path = "/v1/projects/{project}/rollouts/{name}/clusters", tag = "rollouts", params(NamePath, ClusterParameters),
    responses((status = 200, description = "One page, by name.", body = RolloutClusterList)))]
async fn list_rollout_clusters(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    Query(ClusterParameters { state, limit, cursor }): Query<ClusterParameters>,
) -> Result<Json<RolloutClusterList>> {
    service.rollout_clusters(&caller, path.name(), state, &Page { limit, cursor }).await.map(Json)
}

/// Preview a rollout
///
/// Plans for the rollout in the body, or else for the stored one, from stored observations. It changes nothing.
#[utoipa::path(post, path = "/v1/projects/{project}/rollouts/{name}/plan", tag = "rollouts", params(NamePath),
    request_body(content((Option<RolloutManifest> = "application/json"), (Option<RolloutManifest> = "application/yaml"))),
    responses((status = 200, description = "Every cluster, by stage and name.", body = RolloutPlan)))]
async fn plan_rollout(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
    Text(text): Text,
) -> Result<Json<RolloutPlan>> {
    service.plan_rollout(&caller, path.name(), text).await.map(Json)
}

/// Let a stage begin
#[utoipa::path(post, path = "/v1/projects/{project}/rollouts/{name}/approve", tag = "rollouts", params(NamePath),
    request_body = Approval,
    responses((status = 200, description = "The rollout.", body = Rollout)))]
async fn approve_rollout(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
    Text(text): Text,
) -> Result<Json<Rollout>> {
    service.steer_rollout(&caller, path.name(), Verb::Approve(read_request::<Approval>(&text)?.stage)).await.map(Json)
}

/// Start no further cluster for now
#[utoipa::path(post, path = "/v1/projects/{project}/rollouts/{name}/pause", tag = "rollouts", params(NamePath),
    responses((status = 200, description = "The rollout.", body = Rollout)))]
async fn pause_rollout(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
) -> Result<Json<Rollout>> {
    service.steer_rollout(&caller, path.name(), Verb::Pause).await.map(Json)
}

/// Go on after a pause, or try the failed clusters again
#[utoipa::path(post, path = "/v1/projects/{project}/rollouts/{name}/resume", tag = "rollouts", params(NamePath),
    responses((status = 200, description = "The rollout.", body = Rollout)))]
async fn resume_rollout(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
) -> Result<Json<Rollout>> {
    service.steer_rollout(&caller, path.name(), Verb::Resume).await.map(Json)
}

/// Start no further cluster, for good
#[utoipa::path(post, path = "/v1/projects/{project}/rollouts/{name}/abort", tag = "rollouts", params(NamePath),
    responses((status = 200, description = "The rollout.", body = Rollout)))]
async fn abort_rollout(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    _: Query<NoParameters>,
) -> Result<Json<Rollout>> {
    service.steer_rollout(&caller, path.name(), Verb::Abort).await.map(Json)
}

/// Give each changed cluster its earlier spec
#[utoipa::path(post, path = "/v1/projects/{project}/rollouts/{name}/revert", tag = "rollouts", params(NamePath, RevertParameters),
    responses((status = 200, description = "The rollout.", body = Rollout)))]
async fn revert_rollout(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<NamePath>,
    Query(RevertParameters { allow_removal }): Query<RevertParameters>,
) -> Result<Json<Rollout>> {
    service
        .steer_rollout(&caller, path.name(), Verb::Revert { allow_removal: allow_removal.unwrap_or_default() })
        .await
        .map(Json)
}
