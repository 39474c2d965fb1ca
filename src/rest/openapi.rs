//! The API's description of itself, and the page that shows it.

use super::{Shared, problem::MEDIA_TYPE};
use crate::model::problem::Problem;
use axum::{Router, http::header, response::Html, routing::get};
use bytes::Bytes;
use serde_json::{Value, json};
use utoipa::OpenApi;
use utoipa_swagger_ui::{Config, SwaggerUi};

#[derive(OpenApi)]
#[openapi(components(schemas(Problem)))]
struct Common;

pub fn routes(paths: utoipa::openapi::OpenApi) -> Router<Shared> {
    let text = Bytes::from(format!("{:#}\n", describe(paths)));
    // By default the page would send the description to a validator on the internet.
    let assets = SwaggerUi::new("/docs/assets").config(Config::new(["/openapi.json"]).validator_url("none"));
    let description = get(async move || ([(header::CONTENT_TYPE, "application/json")], text));
    let page = get(async || Html(include_str!("docs.html")));
    Router::new().route("/openapi.json", description).route("/docs", page.clone()).route("/docs/", page).merge(assets)
}

/// Adds what holds for every route.
fn describe(paths: utoipa::openapi::OpenApi) -> Value {
    let mut api = json!(Common::openapi().merge_from(paths));
    api["info"] = json!({
        "title": "Kubewright",
        "version": "v1",
        "description": "Provisions Kubernetes clusters and reports their live drift. \
            Replies may gain fields and enum values.",
    });
    api["security"] = json!([{"bearer": []}]);
    api["components"]["securitySchemes"] = json!({"bearer": {"type": "http", "scheme": "bearer"}});
    api["components"]["responses"] = json!({"Problem": {
        "description": "An error, with a stable `code`.",
        "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }});
    for operation in members(&mut api["paths"]).flat_map(members) {
        operation["responses"]["default"] = json!({"$ref": "#/components/responses/Problem"});
    }
    api
}

fn members(object: &mut Value) -> impl Iterator<Item = &mut Value> {
    object.as_object_mut().into_iter().flat_map(|members| members.values_mut())
}
