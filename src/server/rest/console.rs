//! Serves the web console's files. The console itself is an ordinary client of the API.

use super::Shared;
use axum::{
    Router,
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Response},
    routing::get,
};

/// What the console's build puts wherever the page needs its nonce.
const NONCE: &str = "CSP_NONCE";

#[derive(Clone, Copy)]
pub struct Console {
    pub page: &'static str,
    /// Each file's name, its content, and the same in gzip. A name holds a hash of the content.
    pub assets: &'static [(&'static str, &'static [u8], &'static [u8])],
}

pub fn routes(console: Console) -> Router<Shared> {
    let page = get(async move || page(console.page));
    let asset = get(async move |Path(name): Path<String>, headers: HeaderMap| asset(console, &name, &headers));
    // The console's own router reads the rest of the path.
    let pages = ["/", "/console", "/console/", "/console/{*screen}"];
    pages.iter().fold(Router::new(), |all, path| all.route(path, page.clone())).route("/console/assets/{name}", asset)
}

fn page(text: &str) -> Response {
    // The editor and the dialogs add style elements as they run, and the browser adds style attributes as one types.
    let nonce = hex::encode(rand::random::<[u8; 16]>());
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; style-src-attr 'unsafe-inline'; \
        img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    let text = text.replace(&format!(" nonce=\"{NONCE}\""), &format!(" nonce=\"{nonce}\""));
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, Html(text)).into_response()
}

fn asset(console: Console, name: &str, request: &HeaderMap) -> Response {
    let Some((_, plain, packed)) = console.assets.iter().find(|(own, ..)| *own == name) else {
        return (StatusCode::NOT_FOUND, "this build of the console has no such file; reload the page").into_response();
    };
    let media_type = mime_guess::from_path(name).first_or_octet_stream();
    let headers = [
        (header::CONTENT_TYPE, media_type.as_ref()),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
        (header::VARY, "accept-encoding"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let accepted = super::extract::text(request, "accept-encoding").unwrap_or_default();
    if accepted.split(',').any(|coding| coding.trim() == "gzip") {
        (headers, [(header::CONTENT_ENCODING, "gzip")], *packed).into_response()
    } else {
        (headers, *plain).into_response()
    }
}
