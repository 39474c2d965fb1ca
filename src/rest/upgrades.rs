//! `/upgrades`: the upgrades that channels have started, in all projects.

use super::{Routes, Shared, extract::NoParameters};
use crate::{
    model::upkeep::FleetUpgrades,
    service::{Caller, Result},
};
use axum::{
    Extension, Json,
    extract::{Query, State},
};
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_upgrades)).routes(routes!(resume_upgrades))
}

/// List the channel upgrades that are under way or have failed
#[utoipa::path(get, path = "/v1/upgrades", tag = "upgrades",
    responses((status = 200, description = "All of them.", body = FleetUpgrades)))]
async fn list_upgrades(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    _: Query<NoParameters>,
) -> Result<Json<FleetUpgrades>> {
    service.fleet_upgrades(&caller).await.map(Json)
}

/// Let channel upgrades go on after a failure
#[utoipa::path(post, path = "/v1/upgrades/resume", tag = "upgrades",
    responses((status = 200, description = "Those that are under way.", body = FleetUpgrades)))]
async fn resume_upgrades(
    State(service): State<Shared>,
    Extension(caller): Extension<Caller>,
    _: Query<NoParameters>,
) -> Result<Json<FleetUpgrades>> {
    service.resume_fleet_upgrades(&caller).await.map(Json)
}
