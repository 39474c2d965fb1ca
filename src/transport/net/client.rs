//! HTTP under the outbound policy.

use super::{Denied, Policy, Trust, policy::leads_inward, root_cause};
use kubewright_telemetry::TRACE;
use reqwest::{
    Method, RequestBuilder, Response,
    header::{AUTHORIZATION, HeaderMap, LOCATION},
    redirect,
};
use std::{error::Error, time::Duration};
use tracing::{Instrument, field::Empty};
use url::Url;

const MAX_REDIRECTS: usize = 10;
const PROXY_VARIABLES: [&str; 6] = ["HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    policy: Policy,
    /// A proxy resolves names by itself, out of our resolver's sight.
    is_proxied: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error("{0}")]
    NoAnswer(String),
    #[error("{url} answered {status}")]
    Status { url: String, status: u16 },
    #[error("{0} is larger than expected")]
    TooLarge(String),
    #[error(transparent)]
    Denied(#[from] Denied),
}

impl Client {
    pub fn new(policy: Policy) -> reqwest::Result<Self> {
        Self::build(reqwest::Client::builder(), policy)
    }

    /// Another under the same policy, which believes no public authority.
    pub fn trusting(&self, trust: Trust) -> reqwest::Result<Self> {
        Self::build(trust.apply(reqwest::Client::builder())?, self.policy.clone())
    }

    fn build(builder: reqwest::ClientBuilder, policy: Policy) -> reqwest::Result<Self> {
        let mut builder = builder
            .user_agent(concat!("kubewright/", env!("CARGO_PKG_VERSION")))
            .dns_resolver(policy.clone())
            .redirect(redirect::Policy::none())
            .connect_timeout(Duration::from_secs(5))
            .read_timeout(Duration::from_secs(30));
        let is_proxied = matches!(policy, Policy::Infrastructure)
            && PROXY_VARIABLES.iter().any(|name| std::env::var_os(name).is_some());
        if !is_proxied {
            builder = builder.no_proxy();
        }
        Ok(Self { http: builder.build()?, policy, is_proxied })
    }

    /// Follows redirects, each under the policy.
    pub async fn get(&self, url: &str) -> Result<Response, FetchError> {
        let response = self.get_with(url, HeaderMap::new(), &mut None).await?;
        let status = response.status();
        if status.is_success() {
            Ok(response)
        } else {
            Err(FetchError::Status { url: url.to_owned(), status: status.as_u16() })
        }
    }

    /// The same, but it gives the last answer whatever its status. No other origin gets the `Authorization` header.
    pub async fn get_with(
        &self,
        url: &str,
        mut headers: HeaderMap,
        first_server: &mut Option<std::net::IpAddr>,
    ) -> Result<Response, FetchError> {
        let mut next = Url::parse(url).map_err(|error| FetchError::NoAnswer(error.to_string()).at(url))?;
        for _ in 0..=MAX_REDIRECTS {
            let response = self
                .send("GET", &next, self.http.get(next.clone()).headers(headers.clone()))
                .await
                .map_err(|error| error.at(url))?;
            // With `artifacts.upload`, a caller's mirror could otherwise have us copy any inner page to the caller's host.
            if let Some(server) = response.remote_addr().map(|it| it.ip()).filter(|_| !self.is_proxied)
                && leads_inward(*first_server.get_or_insert(server), server)
            {
                return Err(Denied::Inward(server).into());
            }
            let location = response.headers().get(LOCATION).and_then(|value| next.join(value.to_str().ok()?).ok());
            let Some(location) = location.filter(|_| response.status().is_redirection()) else { return Ok(response) };
            if location.origin() != next.origin() {
                headers.remove(AUTHORIZATION);
            }
            next = location;
        }
        Err(FetchError::NoAnswer("too many redirects".into()).at(url))
    }

    /// A small text file, in at most 15 seconds.
    pub async fn text(&self, url: &str) -> Result<String, FetchError> {
        const MAX_BYTES: usize = 256 * 1024;
        let read = async {
            let (mut response, mut body) = (self.get(url).await?, Vec::new());
            while let Some(chunk) = response.chunk().await.map_err(|error| failure(&error).at(url))? {
                body.extend(chunk);
                if body.len() > MAX_BYTES {
                    return Err(FetchError::TooLarge(url.to_owned()));
                }
            }
            Ok(String::from_utf8_lossy(&body).trim_start_matches('\u{feff}').to_owned())
        };
        let late = |_| Err(FetchError::NoAnswer(format!("{url}: no answer in 15 s")));
        tokio::time::timeout(Duration::from_secs(15), read).await.unwrap_or_else(late)
    }

    /// Where a URL redirects to, in at most 15 seconds. Any other answer is an error, and the redirect is not followed.
    pub async fn location(&self, url: &str) -> Result<String, FetchError> {
        let parsed = Url::parse(url).map_err(|error| FetchError::NoAnswer(error.to_string()).at(url))?;
        let request = self.http.get(parsed.clone()).timeout(Duration::from_secs(15));
        let response = self.send("GET", &parsed, request).await.map_err(|error| error.at(url))?;
        let location = response.headers().get(LOCATION).and_then(|value| value.to_str().ok());
        let location = location.filter(|_| response.status().is_redirection()).map(str::to_owned);
        location.ok_or(FetchError::Status { url: url.to_owned(), status: response.status().as_u16() })
    }

    /// Gives any answer as it is, a redirect too. Its errors leave out the URL, which may hold a secret.
    pub async fn post(&self, url: &str, headers: HeaderMap, body: Vec<u8>) -> Result<Response, FetchError> {
        let url = Url::parse(url).map_err(|error| FetchError::NoAnswer(error.to_string()))?;
        self.send("POST", &url, self.http.post(url.clone()).headers(headers).body(body)).await
    }

    /// The same with any method. `limit` covers the body of the answer too.
    pub async fn call(
        &self,
        method: Method,
        url: &Url,
        headers: HeaderMap,
        body: Vec<u8>,
        limit: Duration,
    ) -> Result<Response, FetchError> {
        let request = self.http.request(method.clone(), url.clone()).headers(headers).timeout(limit);
        self.send(method.as_str(), url, if method == Method::GET { request } else { request.body(body) }).await
    }

    /// Refuses a URL that the policy would refuse now. A name that does not resolve may yet come to.
    pub async fn vet(&self, url: &Url) -> Result<(), Denied> {
        self.policy.check_literal(url.host_str().unwrap_or_default())?;
        let Some(name) = url.domain() else { return Ok(()) };
        match tokio::time::timeout(Duration::from_secs(2), self.policy.addresses(name, 0)).await {
            Ok(Ok(Err(denied))) => Err(denied),
            _ => Ok(()),
        }
    }

    async fn send(&self, method: &str, url: &Url, request: RequestBuilder) -> Result<Response, FetchError> {
        let host = url.host_str().unwrap_or_default();
        if self.is_proxied { self.vet(url).await } else { self.policy.check_literal(host) }?;
        let span = tracing::info_span!(target: TRACE, "http", otel.kind = "client", http.request.method = method,
            server.address = host, http.response.status_code = Empty);
        let response = request.send().instrument(span.clone()).await.map_err(|error| failure(&error.without_url()))?;
        span.record("http.response.status_code", i64::from(response.status().as_u16()));
        Ok(response)
    }
}

impl FetchError {
    fn at(self, url: &str) -> Self {
        match self {
            Self::NoAnswer(cause) => Self::NoAnswer(format!("{url}: {cause}")),
            other => other,
        }
    }
}

fn failure(error: &(dyn Error + 'static)) -> FetchError {
    let denial = std::iter::successors(Some(error), |&error| error.source()).find_map(|error| error.downcast_ref());
    denial.cloned().map_or_else(|| FetchError::NoAnswer(root_cause(error)), FetchError::Denied)
}

#[cfg(test)]
mod tests {
    use super::*;
    use axum::{Router, response::Redirect, routing::get};
    use tokio::net::TcpListener;

    async fn serve(address: &str, router: Router) -> u16 {
        let listener = TcpListener::bind((address, 0)).await.unwrap();
        let port = listener.local_addr().unwrap().port();
        tokio::spawn(axum::serve(listener, router).into_future());
        port
    }

    #[tokio::test]
    async fn the_policy_holds_after_a_redirect_and_after_a_name_is_resolved() {
        let inner = serve("127.0.0.1", Router::new().route("/", get("inner"))).await;
        let to = |host: &str| get(Redirect::temporary(&format!("http://{host}:{inner}/")));
        let outer =
            serve("127.0.0.2", Router::new().route("/ip", to("127.0.0.1")).route("/name", to("localhost"))).await;
        let client = |allowed: &str| Client::new(Policy::Webhooks([allowed.parse().unwrap()].into())).unwrap();
        for path in ["ip", "name"] {
            let url = format!("http://127.0.0.2:{outer}/{path}");
            assert_eq!(client("127.0.0.0/8").text(&url).await.unwrap(), "inner");
            let refused = client("127.0.0.2/32").text(&url).await;
            assert!(matches!(refused, Err(FetchError::Denied(Denied::Internal(_)))), "{path}: {refused:?}");
        }
    }
}
