//! Tokens, calls, lists and operations.

use super::ServiceAccount;
use crate::cloud::{
    Endpoints,
    api::{Api, Call, Cause, Dialect, Error, unless},
    budget::Allowance,
    items, text,
};
use http::Method;
use serde_json::Value;
use std::time::{Duration, Instant};
use url::form_urlencoded;
use uuid::Uuid;

/// A token is renewed this long before it expires.
const MARGIN: Duration = Duration::from_secs(300);

pub static DIALECT: Dialect = Dialect {
    name: "GCE",
    allowance: Allowance { burst: 1200.0, per_second: 20.0 },
    request_id: "x-goog-request-id",
    explain: |status, body| match &body["error"] {
        Value::String(code) => (judge(status, code), format!("{code}: {}", text(&body["error_description"]))),
        error => {
            let reason = text(&error["errors"][0]["reason"]);
            (judge(status, reason), format!("{reason}: {}", text(&error["message"])))
        }
    },
    next_page: |page| Some(("pageToken", page["nextPageToken"].as_str().filter(|it| !it.is_empty())?.to_owned())),
};

/// Operations spell their codes in capitals.
fn judge(status: u16, code: &str) -> Cause {
    match (code.replace('_', "").to_ascii_lowercase().as_str(), status) {
        ("ratelimitexceeded" | "userratelimitexceeded" | "resourceoperationrateexceeded", _) | (_, 429) => {
            Cause::Throttled
        }
        ("resourcenotready", _) => Cause::Busy,
        ("resourceinusebyanotherresource", _) => Cause::Failed,
        ("alreadyexists" | "resourcealreadyexists", _) | (_, 409) => Cause::Exists,
        ("zoneresourcepoolexhausted" | "quotaexceeded", _) => Cause::Refused,
        (_, 404) => Cause::NotFound,
        (_, 412) => Cause::Stale,
        (_, 400..500) => Cause::Refused,
        _ => Cause::Unclear,
    }
}

/// A link without its server, as requests may spell it. No link from a reply is ever dialled.
pub fn path_of(link: &str) -> &str {
    link.split_once("/compute/v1/").filter(|_| link.starts_with("http")).map_or(link, |(_, path)| path)
}

pub fn last_segment(link: &Value) -> &str {
    text(link).rsplit('/').next().unwrap_or_default()
}

pub struct Client<'a> {
    pub api: Api<'a>,
    pub endpoints: &'a Endpoints,
    pub key: ServiceAccount,
}

impl Client<'_> {
    async fn token(&self) -> Result<String, Error> {
        let mut cached = self.api.account.token.lock().await;
        if let Some((token, _)) = cached.as_ref().filter(|(_, expiry)| Instant::now() + MARGIN < *expiry) {
            return Ok(token.clone());
        }
        let form = form_urlencoded::Serializer::new(String::new())
            .append_pair("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer")
            .append_pair("assertion", &self.key.assertion().map_err(Error::refused)?)
            .finish();
        let call = Call::to(Method::POST, self.endpoints.gce_token.clone());
        let reply = self.api.send(&call.with_body("application/x-www-form-urlencoded", form).repeatable()).await?;
        let lifetime = Duration::from_secs(reply["expires_in"].as_u64().unwrap_or_default().min(3600));
        Ok(cached.insert((text(&reply["access_token"]).into(), Instant::now() + lifetime)).0.clone())
    }

    pub async fn call(&self, method: Method, path: &str) -> Result<Call, Error> {
        Ok(Call::new(method, &self.endpoints.gce, path).bearer(&self.token().await?))
    }

    pub async fn get(&self, path: &str) -> Result<Value, Error> {
        self.api.send(&self.call(Method::GET, path).await?).await
    }

    pub async fn find(&self, path: &str) -> Result<Option<Value>, Error> {
        unless(Cause::NotFound, self.get(path).await)
    }

    pub async fn list(&self, path: &str, filter: Option<&str>) -> Result<Vec<Value>, Error> {
        let call = self.call(Method::GET, path).await?;
        self.api.list(&filter.into_iter().fold(call, |call, filter| call.query("filter", filter)), "items").await
    }

    pub async fn members(&self, group: &str) -> Result<Vec<Value>, Error> {
        let call = self.call(Method::POST, &format!("{group}/listManagedInstances")).await?.repeatable();
        Ok(unless(Cause::NotFound, self.api.list(&call, "managedInstances").await)?.unwrap_or_default())
    }

    /// GCE ignores a second call with the same request ID, which makes the retries of one step safe.
    pub async fn write(&self, method: Method, path: &str, body: &Value) -> Result<(), Error> {
        let call = self.call(method, path).await?.query("requestId", &Uuid::new_v4().to_string());
        let operation = self.api.send(&call.json(body).repeatable()).await?;
        if is_done(&operation)? {
            return Ok(());
        }
        let link = path_of(text(&operation["selfLink"]));
        self.api.follow(text(&operation["name"]), || async { is_done(&self.get(link).await?) }).await
    }

    pub async fn delete(&self, path: &str) -> Result<(), Error> {
        unless(Cause::NotFound, self.write(Method::DELETE, path, &Value::Null).await).map(drop)
    }

    /// Below the service account's own OS Login profile. All of its calls can be repeated.
    pub async fn os_login(
        &self,
        method: Method,
        rest: &str,
        project: Option<&str>,
        body: &Value,
    ) -> Result<Value, Error> {
        let call = Call::new(method, &self.endpoints.gce_os_login, &format!("users/{}{rest}", self.key.email));
        let call = project.into_iter().fold(call, |call, project| call.query("projectId", project));
        self.api.send(&call.bearer(&self.token().await?).json(body).repeatable()).await
    }
}

/// `DONE` includes failure.
fn is_done(operation: &Value) -> Result<bool, Error> {
    let Some(first) = items(&operation["error"]["errors"]).first() else { return Ok(operation["status"] == "DONE") };
    let status = operation["httpErrorStatusCode"].as_u64().and_then(|it| u16::try_from(it).ok()).unwrap_or(500);
    let cause = Some(judge(status, text(&first["code"]))).filter(|it| *it != Cause::Unclear).unwrap_or(Cause::Failed);
    let (kind, name) = (text(&operation["operationType"]), text(&operation["name"]));
    Err(Error::new(cause, format!("GCE: {kind} failed: {} (operation {name})", reasons(&operation["error"]))))
}

pub fn reasons(holder: &Value) -> String {
    let reason = |error: &Value| format!("{}: {}", text(&error["code"]), text(&error["message"]));
    items(&holder["errors"]).iter().map(reason).collect::<Vec<_>>().join("; ")
}
