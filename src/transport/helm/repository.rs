//! Fetches a chart. Helm could, but not under our outbound policy, and it would have to be given the login.

use super::download::{Download, body};
use crate::net::{self, Trust};
use base64::{Engine, engine::general_purpose::STANDARD};
use http::{HeaderMap, HeaderValue, StatusCode, header};
use kubewright_core::{desired::digest, failure::Failure, secrets::Secrets, spec::Chart};
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashMap;
use url::Url;

const INDEX_MEBIBYTES: usize = 64;
const CHART_MEBIBYTES: usize = 20;
const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const LAYER: &str = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";

#[derive(Deserialize)]
struct Index {
    entries: Option<HashMap<String, Option<Vec<Entry>>>>,
}

#[derive(Deserialize)]
struct Entry {
    version: Option<String>,
    urls: Option<Vec<String>>,
    digest: Option<String>,
}

/// Its archive, held to the checksum that the repository gives.
pub async fn pull(http: &net::Client, chart: &Chart, secrets: &Secrets) -> Result<Vec<u8>, Failure> {
    let trusting = chart.ca.as_deref().map(|pem| http.trusting(Trust::Authority(pem))).transpose();
    let trusting = trusting.map_err(|error| Failure::terminal(format!("`ca` cannot be used: {error}")))?;
    let (http, mut login) = (&mut Download::new(trusting.as_ref().unwrap_or(http)), HeaderMap::new());
    if let Some((username, password)) = chart.username.as_ref().zip(chart.password.as_ref()) {
        let password = secrets.fill(password).map_err(Failure::terminal)?;
        let pair = format!("{username}:{}", password.trim_end_matches(['\r', '\n']));
        login = authorization(&format!("Basic {}", STANDARD.encode(pair)))?;
    }
    let repository = chart.repository.trim_end_matches('/');
    let (archive, expected) = match repository.split_once("://") {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("oci") => from_registry(http, rest, chart, login).await?,
        _ => from_index(http, repository, chart, login).await?,
    };
    match expected.filter(|it| !it.trim_start_matches("sha256:").eq_ignore_ascii_case(&digest(&archive))) {
        Some(_) => {
            Err(Failure::terminal(format!("the chart does not have the checksum that {repository} gives for it")))
        }
        None => Ok(archive),
    }
}

type Pulled = Result<(Vec<u8>, Option<String>), Failure>;

async fn from_index(http: &mut Download<'_>, repository: &str, chart: &Chart, login: HeaderMap) -> Pulled {
    let address = format!("{repository}/index.yaml");
    let (text, wanted) = (http.fetch(&address, login.clone(), INDEX_MEBIBYTES).await?, chart.clone());
    let entry = tokio::task::spawn_blocking(move || find(&text, &wanted)).await;
    let entry = entry.map_err(|error| Failure::retryable(error.to_string()))?;
    let entry = entry.map_err(|cause| Failure::terminal(format!("{address} {cause}")))?;
    let index = Url::parse(&address).map_err(|error| Failure::terminal(error.to_string()))?;
    let url = entry.urls.iter().flatten().find_map(|url| index.join(url).ok());
    let url = url.ok_or_else(|| Failure::terminal(format!("{address} gives no URL for the chart")))?;
    // Some indexes only point into a registry, as `oci://HOST/PATH/CHART:TAG`.
    if let Some((folder, _)) = url.as_str().strip_prefix("oci://").and_then(|rest| rest.rsplit_once('/')) {
        return from_registry(http, folder, chart, HeaderMap::new()).await;
    }
    let login = if url.origin() == index.origin() { login } else { HeaderMap::new() };
    Ok((http.fetch(url.as_str(), login, CHART_MEBIBYTES).await?, entry.digest.filter(|it| !it.is_empty())))
}

/// The parser's own errors are left out: they would quote a page that the caller may have no other way to read.
fn find(index: &[u8], chart: &Chart) -> Result<Entry, String> {
    let options = serde_saphyr::options! { budget: serde_saphyr::budget! { max_nodes: 20_000_000, max_events: 40_000_000, max_depth: 100 } };
    let index: Index = serde_saphyr::from_slice_with_options(index, options).map_err(|_| "is no index of charts")?;
    let versions = index.entries.and_then(|mut entries| entries.remove(&chart.chart)?);
    let is_it = |entry: &Entry| entry.version.as_deref().is_some_and(|it| is_same_version(it, &chart.version));
    let versions = versions.ok_or_else(|| format!("has no chart {}", chart.chart))?;
    versions.into_iter().find(is_it).ok_or_else(|| format!("has no version {} of {}", chart.version, chart.chart))
}

pub fn is_same_version(one: &str, other: &str) -> bool {
    one.trim_start_matches('v') == other.trim_start_matches('v')
}

async fn from_registry(http: &mut Download<'_>, folder: &str, chart: &Chart, login: HeaderMap) -> Pulled {
    let name = format!("{folder}/{}", chart.chart);
    let (host, name) = name.split_once('/').unwrap_or_default();
    let host = if host == "docker.io" { "registry-1.docker.io" } else { host };
    // A tag cannot hold a plus.
    let address = format!("https://{host}/v2/{name}/manifests/{}", chart.version.replace('+', "_"));
    let mut headers = HeaderMap::from_iter([(header::ACCEPT, HeaderValue::from_static(MANIFEST))]);
    let mut response = http.get(&address, headers.clone()).await?;
    if response.status() == StatusCode::UNAUTHORIZED {
        let challenge = response.headers().get(header::WWW_AUTHENTICATE).and_then(|it| it.to_str().ok());
        headers.extend(match challenge.and_then(|challenge| token_url(challenge, name)) {
            Some(url) => token(http, &url, login).await?,
            None => login,
        });
        response = http.get(&address, headers.clone()).await?;
    }
    let manifest: Value = serde_json::from_slice(&body(response, &address, 1).await?).unwrap_or_default();
    let layer = manifest["layers"].as_array().into_iter().flatten().find(|layer| layer["mediaType"] == LAYER);
    let checksum = layer.and_then(|layer| layer["digest"].as_str());
    let checksum = checksum.ok_or_else(|| Failure::terminal(format!("{address} is no Helm chart")))?;
    headers.remove(header::ACCEPT);
    let archive = http.fetch(&format!("https://{host}/v2/{name}/blobs/{checksum}"), headers, CHART_MEBIBYTES).await?;
    Ok((archive, Some(checksum.to_owned())))
}

/// From `Bearer realm="…",service="…"`. The login goes there, so it has to be encrypted.
fn token_url(challenge: &str, name: &str) -> Option<Url> {
    let parameter = |key: &str| challenge.split_once(&format!("{key}=\""))?.1.split('"').next();
    let realm = parameter("realm").filter(|_| challenge.to_ascii_lowercase().starts_with("bearer "))?;
    let mut url = Url::parse(realm).ok().filter(|url| url.scheme() == "https")?;
    let service = parameter("service").map(|service| ("service", service));
    url.query_pairs_mut().extend_pairs(service).append_pair("scope", &format!("repository:{name}:pull"));
    Some(url)
}

async fn token(http: &mut Download<'_>, url: &Url, login: HeaderMap) -> Result<HeaderMap, Failure> {
    let reply: Value = serde_json::from_slice(&http.fetch(url.as_str(), login, 1).await?).unwrap_or_default();
    let token = reply["token"].as_str().or(reply["access_token"].as_str());
    authorization(&format!("Bearer {}", token.ok_or_else(|| Failure::terminal(format!("{url} gave no token")))?))
}

fn authorization(value: &str) -> Result<HeaderMap, Failure> {
    let mut value = HeaderValue::from_str(value).map_err(|_| Failure::terminal("the registry's token is not text"))?;
    value.set_sensitive(true);
    Ok(HeaderMap::from_iter([(header::AUTHORIZATION, value)]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use axum::{Router, extract::Request, response::Redirect, routing::get};
    use serde_json::json;

    fn chart(repository: &str, version: &str) -> Chart {
        let chart = json!({"name": "web", "repository": repository, "chart": "web", "version": version,
            "username": "ci", "password": "hush"});
        serde_json::from_value(chart).unwrap()
    }

    async fn serve(router: Router) -> String {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, router).into_future());
        url
    }

    #[test]
    fn an_index_is_read_however_it_was_saved() {
        let yaml = "apiVersion: v1\nentries:\n  old: null\n  web:\n  - {version: 1.10, urls: []}\n  - version: v1.2.0\n    urls: [a.tgz]\n";
        let json = json!({"entries": {"web": [{"version": "1.2.0", "urls": ["a.tgz"]}]}}).to_string();
        for text in [yaml.to_owned(), format!("\u{feff}{}", yaml.replace('\n', "\r\n")), json] {
            assert_eq!(find(text.as_bytes(), &chart("", "1.2.0")).unwrap().urls.unwrap(), ["a.tgz"]);
        }
        assert_eq!(find(yaml.as_bytes(), &chart("", "1.3.0")).err().unwrap(), "has no version 1.3.0 of web");
        assert_eq!(find(b"<html>private</html>", &chart("", "1.3.0")).err().unwrap(), "is no index of charts");
    }

    #[test]
    fn a_token_is_asked_for_only_over_tls() {
        let url = token_url(r#"Bearer realm="https://auth.example/token",service="registry.example",scope="x""#, "a/b");
        assert_eq!(
            url.unwrap().as_str(),
            "https://auth.example/token?service=registry.example&scope=repository%3Aa%2Fb%3Apull"
        );
        assert_eq!(token_url(r#"Bearer realm="http://auth.example/token""#, "a/b"), None);
        assert_eq!(token_url(r#"Basic realm="https://registry.example""#, "a/b"), None);
    }

    #[tokio::test]
    async fn the_login_stays_with_the_repository_and_the_checksum_is_held() {
        let echo = async |request: Request| format!("{:?}", request.headers().get(header::AUTHORIZATION).is_some());
        let elsewhere = serve(Router::new().route("/web.tgz", get(echo))).await + "/web.tgz";
        let index = json!({"entries": {"web": [
            {"version": "1.0.0", "urls": ["web.tgz"], "digest": digest(b"true")},
            {"version": "2.0.0", "urls": [elsewhere]},
            {"version": "3.0.0", "urls": ["moved.tgz"]},
            {"version": "4.0.0", "urls": ["web.tgz"], "digest": digest(b"other")},
        ]}});
        let router = Router::new()
            .route("/charts/index.yaml", get(async move || index.to_string()))
            .route("/charts/web.tgz", get(echo))
            .route("/charts/moved.tgz", get(async move || Redirect::temporary(&elsewhere)));
        let (repository, http) =
            (serve(router).await + "/charts/", net::Client::new(net::Policy::Infrastructure).unwrap());
        let pulled = async |version| pull(&http, &chart(&repository, version), &Secrets::default()).await;
        for (version, had_login) in [("1.0.0", "true"), ("2.0.0", "false"), ("3.0.0", "false")] {
            assert_eq!(pulled(version).await.unwrap(), had_login.as_bytes(), "{version}");
        }
        assert!(pulled("4.0.0").await.unwrap_err().message.contains("checksum"));
    }
}
