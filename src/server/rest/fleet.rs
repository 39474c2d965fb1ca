//! `/fleet`: questions about many clusters.

use super::{Routes, Shared, extract::ProjectPath};
use crate::service::{Caller, ClusterQuery, FleetQuery, Page, Result};
use axum::{
    Extension, Json,
    extract::{Path, Query, State},
};
use kubewright_core::api::{cluster::Phase, drift::DriftState, fleet::Fleet};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_fleet)).routes(routes!(list_project_fleet))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Question {
    /// `key=value` and `key` terms, joined by commas. All must hold.
    label_selector: Option<String>,
    phase: Option<Phase>,
    drift: Option<DriftState>,
    /// A minor, such as `v1.33`, or an exact version.
    version: Option<String>,
    /// The name of a template that they use.
    template: Option<String>,
    /// Whether their template has a newer revision than theirs.
    behind_template: Option<bool>,
    /// Their minor's support has ended, or ends within this long, such as `90d`.
    end_of_life_within: Option<String>,
    /// A certificate has expired, or expires within this long, such as `30d`.
    certificates_expire_within: Option<String>,
    /// They have no backup that is younger than this, such as `1d`.
    no_backup_within: Option<String>,
    /// A part of their name.
    search: Option<String>,
    /// Put those that need attention first, the most pressing at the top.
    attention_first: Option<bool>,
    /// 100 by default.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<u32>,
    /// The `nextCursor` of the page before.
    cursor: Option<String>,
}

impl Question {
    async fn ask(self, service: &Shared, caller: &Caller, project: Option<&str>) -> Result<Json<Fleet>> {
        let query = FleetQuery {
            clusters: ClusterQuery { label_selector: self.label_selector, phase: self.phase, drift: self.drift },
            version: self.version,
            template: self.template,
            behind_template: self.behind_template,
            end_of_life_within: self.end_of_life_within,
            certificates_expire_within: self.certificates_expire_within,
            no_backup_within: self.no_backup_within,
            search: self.search,
            attention_first: self.attention_first.unwrap_or_default(),
        };
        service.fleet(caller, project, query, &Page { limit: self.limit, cursor: self.cursor }).await.map(Json)
    }
}

/// Find clusters in all the projects that the caller may see
#[utoipa::path(get, path = "/v1/fleet", tag = "fleet", params(Question),
    responses((status = 200, description = "One page of those that meet every condition, from stored observations.", body = Fleet)))]
async fn list_fleet(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Query(question): Query<Question>,
) -> Result<Json<Fleet>> {
    question.ask(&service, &caller, None).await
}

/// Find clusters in one project
#[utoipa::path(get, path = "/v1/projects/{project}/fleet", tag = "fleet", params(ProjectPath, Question),
    responses((status = 200, description = "One page of those that meet every condition, from stored observations.", body = Fleet)))]
async fn list_project_fleet(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    Path(path): Path<ProjectPath>,
    Query(question): Query<Question>,
) -> Result<Json<Fleet>> {
    question.ask(&service, &caller, Some(&path.project)).await
}
