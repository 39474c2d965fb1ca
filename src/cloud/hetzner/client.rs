//! Calls, lists and actions.

use crate::cloud::{
    api::{Api, Call, Cause, Dialect, Error, unless},
    budget::Allowance,
    items, text,
};
use http::Method;
use serde_json::Value;
use url::Url;

const ACTIONS_A_CALL: usize = 25;

pub static DIALECT: Dialect = Dialect {
    name: "Hetzner",
    allowance: Allowance { burst: 3600.0, per_second: 1.0 },
    request_id: "x-correlation-id",
    explain: |status, body| explain(status, &body["error"]),
    next_page: |page| Some(("page", page["meta"]["pagination"]["next_page"].as_u64()?.to_string())),
};

fn explain(status: u16, error: &Value) -> (Cause, String) {
    let cause = match (text(&error["code"]), status) {
        ("rate_limit_exceeded", _) | (_, 429) => Cause::Throttled,
        ("conflict" | "locked", _) => Cause::Busy,
        ("not_found", _) => Cause::NotFound,
        ("uniqueness_error" | "server_already_attached" | "target_already_defined" | "firewall_already_applied", _) => {
            Cause::Exists
        }
        ("resource_in_use" | "action_failed", _) => Cause::Failed,
        ("resource_limit_exceeded" | "resource_unavailable" | "placement_error" | "no_subnet_available", _) => {
            Cause::Refused
        }
        (_, 200) => Cause::Failed,
        (_, 400..500) => Cause::Refused,
        _ => Cause::Unclear,
    };
    let fields =
        items(&error["details"]["fields"]).iter().map(|it| format!("; {}: {}", text(&it["name"]), it["messages"]));
    (cause, format!("{}: {}{}", text(&error["code"]), text(&error["message"]), fields.collect::<String>()))
}

pub struct Client<'a> {
    pub api: Api<'a>,
    pub base: &'a Url,
    pub token: &'a str,
}

impl Client<'_> {
    fn call(&self, method: Method, path: &str) -> Call {
        Call::new(method, self.base, path).bearer(self.token)
    }

    /// The one resource that a reply wraps.
    pub async fn find(&self, collection: &str, id: &str) -> Result<Option<Value>, Error> {
        let reply =
            unless(Cause::NotFound, self.api.send(&self.call(Method::GET, &format!("{collection}/{id}"))).await)?;
        Ok(reply.map(|reply| reply[collection.trim_end_matches('s')].clone()))
    }

    /// The oldest first.
    pub async fn list(&self, collection: &str, query: &[(&str, &str)]) -> Result<Vec<Value>, Error> {
        let call = self.call(Method::GET, collection).query("per_page", "50");
        let mut all =
            self.api.list(&query.iter().fold(call, |call, (name, it)| call.query(name, it)), collection).await?;
        all.sort_by_key(|item| item["id"].as_u64());
        all.dedup_by_key(|item| item["id"].as_u64());
        Ok(all)
    }

    /// Returns the actions that it began.
    pub async fn post(&self, path: &str, body: &Value) -> Result<Vec<Value>, Error> {
        Ok(actions(&self.api.send(&self.call(Method::POST, path).json(body)).await?))
    }

    pub async fn begin_deleting(&self, path: &str) -> Result<Vec<Value>, Error> {
        let reply = unless(Cause::NotFound, self.api.send(&self.call(Method::DELETE, path)).await)?;
        Ok(reply.as_ref().map(actions).unwrap_or_default())
    }

    pub async fn delete(&self, path: &str) -> Result<(), Error> {
        self.finish(self.begin_deleting(path).await?).await
    }

    /// What is so already counts as done.
    pub async fn act(&self, path: &str, verb: &str, body: &Value) -> Result<(), Error> {
        let actions = unless(Cause::Exists, self.post(&format!("{path}/actions/{verb}"), body).await)?;
        self.finish(actions.unwrap_or_default()).await
    }

    pub async fn finish(&self, actions: Vec<Value>) -> Result<(), Error> {
        actions.iter().try_for_each(check)?;
        let running: Vec<_> = actions.iter().filter(|it| it["status"] == "running").collect();
        for batch in running.chunks(ACTIONS_A_CALL) {
            let call = batch
                .iter()
                .fold(self.call(Method::GET, "actions"), |call, it| call.query("id", &it["id"].to_string()));
            let is_done = || async {
                let reply = self.api.send(&call).await?;
                items(&reply["actions"]).iter().try_for_each(check)?;
                Ok(items(&reply["actions"]).iter().all(|action| action["status"] != "running"))
            };
            self.api.follow(text(&batch[0]["command"]), is_done).await?;
        }
        Ok(())
    }
}

fn actions(reply: &Value) -> Vec<Value> {
    let one = Some(&reply["action"]).filter(|action| action.is_object());
    one.into_iter().chain(items(&reply["actions"])).chain(items(&reply["next_actions"])).cloned().collect()
}

fn check(action: &Value) -> Result<(), Error> {
    if action["status"] != "error" {
        return Ok(());
    }
    let (cause, words) = explain(200, &action["error"]);
    let cause = if cause == Cause::Refused { cause } else { Cause::Failed };
    Err(Error::new(cause, format!("Hetzner: {} failed: {words} (action {})", text(&action["command"]), action["id"])))
}
