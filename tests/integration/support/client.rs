//! An HTTP client of the API.

use super::process::{PATIENCE, within};
use reqwest::{Method, RequestBuilder, header::HeaderMap};
use serde_json::{Value, json};
use std::{fmt::Display, time::Duration};

#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub token: String,
    pub http: reqwest::Client,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// Null unless the text is JSON.
    pub body: Value,
}

impl Client {
    pub fn new(url: &str, token: &str) -> Self {
        let http = reqwest::Client::builder().no_proxy().timeout(PATIENCE).build().expect("a client can be built");
        Self { url: url.into(), token: token.into(), http }
    }

    /// A path without a leading `/` is in the default project, such as `clusters/demo?maxAge=0`.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let project = if path.starts_with('/') { "" } else { "/v1/projects/default/" };
        self.http.request(method, format!("{}{project}{path}", self.url)).bearer_auth(&self.token)
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::DELETE, path)).await
    }

    pub async fn put(&self, path: &str, body: impl Display) -> Reply {
        Reply::to(self.request(Method::PUT, path).body(body.to_string())).await
    }

    pub async fn patch(&self, path: &str, body: impl Display) -> Reply {
        Reply::to(self.request(Method::PATCH, path).body(body.to_string())).await
    }

    pub async fn post(&self, path: &str, body: impl Display) -> Reply {
        Reply::to(self.request(Method::POST, path).body(body.to_string())).await
    }

    pub async fn put_key(&self, credential: &str, private_key: &str) {
        let reply = self.put(&format!("credentials/{credential}"), json!({"ssh": {"privateKey": private_key}})).await;
        assert!(matches!(reply.status, 200 | 201), "{}", reply.text);
    }

    /// A client with a new token. `tokens` is the path that makes one.
    pub async fn with_token(&self, tokens: &str, role: &str) -> Self {
        let token = self.post(tokens, json!({"name": role, "role": role})).await.expect(201);
        Self { token: token["token"].as_str().unwrap().into(), ..self.clone() }
    }

    /// One field of each item of a list.
    pub async fn column(&self, path: &str, field: &str) -> Value {
        self.get(path).await.expect(200)["items"].as_array().unwrap().iter().map(|item| item[field].clone()).collect()
    }

    pub async fn job(&self, id: &str) -> Value {
        self.get(&format!("jobs/{id}")).await.expect(200)
    }

    /// Waits for the job to end, however it does.
    pub async fn finished_job(&self, id: &str, limit: Duration) -> Value {
        self.job_when(id, limit, |job| job["finishedAt"].is_string()).await
    }

    /// Waits for the job to be in `state`. It fails at once if the job ends in another.
    pub async fn job_in(&self, id: &str, state: &str) -> Value {
        let job = self.job_when(id, PATIENCE, |job| job["state"] == state || job["finishedAt"].is_string()).await;
        assert_eq!(job["state"], state, "{job:#}");
        job
    }

    /// Waits out a database that is down, too.
    pub async fn job_when(&self, id: &str, limit: Duration, is_there: impl Fn(&Value) -> bool) -> Value {
        let mut last = Value::Null;
        let arrived = within(limit, async || {
            let reply = self.get(&format!("jobs/{id}")).await;
            last = (reply.status != 503).then(|| reply.expect(200))?;
            is_there(&last).then_some(())
        });
        assert!(arrived.await.is_some(), "gave up waiting for the job: {last:#}");
        last
    }
}

impl Reply {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.expect("the service answers");
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = response.text().await.expect("the whole reply arrives");
        Self { status, headers, body: serde_json::from_str(&text).unwrap_or_default(), text }
    }

    #[track_caller]
    pub fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        self.body.clone()
    }

    /// The id of the job that a 202 names, as a cluster or as a job.
    #[track_caller]
    pub fn job_id(&self) -> String {
        let body = self.expect(202);
        body["status"]["jobId"].as_str().or(body["id"].as_str()).expect("the reply names a job").into()
    }

    /// Checks that this is an RFC 9457 problem.
    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> Value {
        let body = self.expect(status);
        assert_eq!(self.header("content-type"), "application/problem+json");
        assert_eq!((&body["status"], &body["code"]), (&json!(status), &json!(code)), "{body}");
        assert!(["type", "title", "detail"].iter().all(|field| body[field].as_str().is_some_and(|s| !s.is_empty())));
        body
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).unwrap_or_else(|| panic!("no {name} header")).to_str().expect("headers are text")
    }
}
