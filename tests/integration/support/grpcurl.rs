//! The gRPC API, as grpcurl sees it through reflection.

use super::{client::Client, tools};
use serde_json::Value;
use std::{path::PathBuf, process::Stdio};
use tokio::process::Command;

pub struct Grpcurl(PathBuf);

#[derive(Debug)]
pub struct Messages(pub Vec<Value>);

impl Grpcurl {
    pub fn find() -> Self {
        Self(tools::find("grpcurl", "bin/grpcurl"))
    }

    /// `flags` go before the address.
    pub fn command(&self, client: &Client, flags: &[&str]) -> Command {
        let mut command = Command::new(&self.0);
        let (scheme, address) = client.url.split_once("://").unwrap();
        command.env_clear().args((scheme == "http").then_some("-plaintext")).args(["-max-time", "600"]);
        command.args(["-H", &format!("authorization: Bearer {}", client.token)]).args(flags).arg(address);
        command.stdin(Stdio::null()).kill_on_drop(true);
        command
    }

    /// The error is a `google.rpc.Status`.
    pub async fn try_call(
        &self,
        client: &Client,
        method: &str,
        request: &Value,
        flags: &[&str],
    ) -> Result<Messages, Value> {
        let request = request.to_string();
        let mut command = self.command(client, &[&["-format-error", "-d", &request], flags].concat());
        let method = if method.contains('/') { method.into() } else { format!("kubewright.v1.Kubewright/{method}") };
        let output = command.arg(method).output().await.unwrap();
        if !output.status.success() {
            return Err(serde_json::from_slice(&output.stderr).unwrap_or_else(|_| panic!("{output:?}")));
        }
        Ok(Messages(serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()))
    }

    pub async fn call(&self, client: &Client, method: &str, request: Value) -> Value {
        self.try_call(client, method, &request, &[])
            .await
            .unwrap_or_else(|status| panic!("{method}: {status:#}"))
            .0
            .remove(0)
    }
}

/// The detail of this type, such as `ErrorInfo`.
pub fn detail<'a>(status: &'a Value, kind: &str) -> &'a Value {
    let mut details = status["details"].as_array().into_iter().flatten();
    details
        .find(|it| it["@type"].as_str().unwrap().ends_with(kind))
        .unwrap_or_else(|| panic!("no {kind} in {status:#}"))
}
