//! `/clusters`.

mod changes;
mod reads;

use super::Routes;
use crate::service::Tagged;
use axum::{
    Json,
    http::header,
    response::{IntoResponse, Response},
};

pub fn routes() -> Routes {
    reads::routes().merge(changes::routes())
}

impl IntoResponse for Tagged {
    fn into_response(self) -> Response {
        ([(header::ETAG, self.etag)], Json(self.cluster)).into_response()
    }
}
