//! Calls to the API, within one project.

use super::{arguments::Options, connection, failure::Failure, reply::Page};
use bytes::Bytes;
use reqwest::{Method, RequestBuilder, Response, StatusCode, header::RETRY_AFTER};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::{collections::HashSet, time::Duration};
use tokio::runtime::{Builder, Runtime};
use url::Url;

/// A read may observe thousands of hosts before it answers.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(300);
const PAGE_SIZE: usize = 100;
const RETRIES_WHEN_LIMITED: usize = 5;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub struct Client {
    runtime: Runtime,
    http: reqwest::Client,
    url: Url,
    project: String,
}

pub struct Reply<T> {
    pub status: StatusCode,
    /// All that the service said, also what this client does not know.
    pub json: Value,
    pub body: T,
}

impl Client {
    pub fn new(options: &Options) -> Result<Self, Failure> {
        let url = connection::service_url(&options.url)?;
        // A thread of its own notices connections closing while the user thinks about a question.
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|error| Failure::new("internal", format!("cannot start: {error}")))?;
        Ok(Self { runtime, http: connection::http_client(&url, options)?, url, project: options.project.clone() })
    }

    pub fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        self.outside_projects(method, &[&["projects", &self.project], path].concat())
    }

    pub fn outside_projects(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.url.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().push("v1").extend(path);
        }
        self.http.request(method, url).timeout(REQUEST_TIMEOUT)
    }

    /// The project's first screen in the web console.
    pub fn console_url(&self) -> Url {
        let mut url = self.url.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(["console", "projects", &self.project]);
        }
        url
    }

    pub fn get(&self, path: &[&str]) -> RequestBuilder {
        self.request(Method::GET, path)
    }

    pub fn send<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<Reply<T>, Failure> {
        let (status, bytes) = self.exchange(request)?;
        let json = if status == StatusCode::NO_CONTENT { Ok(Value::Null) } else { serde_json::from_slice(&bytes) };
        let json = json.map_err(|_| self.unexpected(&format!("{status} without JSON")))?;
        Ok(Reply { status, body: self.decode(&json)?, json })
    }

    /// For a reply that is a file.
    pub fn text(&self, request: RequestBuilder) -> Result<String, Failure> {
        String::from_utf8(self.exchange(request)?.1.into()).map_err(|_| self.unexpected("what is not text"))
    }

    fn exchange(&self, request: RequestBuilder) -> Result<(StatusCode, Bytes), Failure> {
        let exchange = self.runtime.block_on(async {
            let response = send_within_limit(request).await?;
            Ok((response.status(), response.bytes().await?))
        });
        let (status, bytes) = exchange.map_err(|error| self.no_answer(&error))?;
        if !status.is_success() {
            return Err(self.refusal(status, serde_json::from_slice(&bytes).unwrap_or_default()));
        }
        Ok((status, bytes))
    }

    /// Reads page after page, up to `limit` items or to the end.
    pub fn list<T: DeserializeOwned>(
        &self,
        request: impl Fn() -> RequestBuilder,
        limit: usize,
    ) -> Result<Reply<Vec<T>>, Failure> {
        let (mut items, mut cursor, mut seen) = (Vec::new(), None, HashSet::new());
        while items.len() < limit {
            let size = PAGE_SIZE.min(limit - items.len());
            let (status, bytes) = self.exchange(request().query(&[("limit", size)]).query(&[("cursor", cursor)]))?;
            let page: Page<Value> = serde_json::from_slice(&bytes).map_err(|error| match error.is_data() {
                true => self.unexpected(&format!("JSON of another form ({error})")),
                false => self.unexpected(&format!("{status} without JSON")),
            })?;
            items.extend(page.items);
            cursor = page.next_cursor;
            match &cursor {
                None => break,
                Some(next) if !seen.insert(next.clone()) => return Err(self.unexpected("the same page twice")),
                Some(_) => {}
            }
        }
        let json = Value::from_iter([("items", items)]);
        Ok(Reply { status: StatusCode::OK, body: self.decode(&json["items"])?, json })
    }

    fn decode<T: DeserializeOwned>(&self, json: &Value) -> Result<T, Failure> {
        T::deserialize(json).map_err(|error| self.unexpected(&format!("JSON of another form ({error})")))
    }

    fn no_answer(&self, error: &reqwest::Error) -> Failure {
        let mut detail = format!("no answer from {}: {}", self.url, connection::root_cause(error));
        if error.is_connect() {
            detail.push_str("\nIs `kubewright serve` running there? KUBEWRIGHT_URL sets the address.");
        }
        Failure::new("unreachable", detail).passing(true)
    }

    fn refusal(&self, status: StatusCode, body: Value) -> Failure {
        let is_problem = body["code"].is_string() && body["detail"].is_string();
        let failure = if is_problem { Failure::from_problem(body) } else { self.unexpected(&status.to_string()) };
        failure.passing(status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS)
    }

    fn unexpected(&self, answer: &str) -> Failure {
        Failure::new("unexpectedReply", format!("{} answered with {answer}; is that Kubewright's address?", self.url))
    }
}

/// A request that was over the rate limit has had no effect, so it can always be sent again.
async fn send_within_limit(request: RequestBuilder) -> reqwest::Result<Response> {
    for copy in (0..RETRIES_WHEN_LIMITED).map_while(|_| request.try_clone()) {
        let response = copy.send().await?;
        let asked = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        match asked.map(Duration::from_secs) {
            Some(wait) if response.status() == StatusCode::TOO_MANY_REQUESTS && wait <= LONGEST_WAIT => {
                tokio::time::sleep(wait).await
            }
            _ => return Ok(response),
        }
    }
    request.send().await
}
