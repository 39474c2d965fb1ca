//! The `credential` commands.

use super::Context;
use crate::cli::{
    arguments::{CredentialCommand, SecretFiles},
    failure::Failure,
    input::{is_standard_input, secret},
    terminal::Line,
    view,
};
use kubewright_core::api::credential::CredentialSummary;
use reqwest::{Method, RequestBuilder};
use serde_json::{Map, Value, json};
use std::path::Path;

impl Context<'_> {
    pub fn credential(&self, command: CredentialCommand) -> Result<(), Failure> {
        let request = |method, name: &str| self.client.request(method, &["credentials", name]);
        match command {
            CredentialCommand::Set { name, secrets } => {
                let body = match (secrets.hetzner_token.as_deref(), secrets.gce_key.as_deref()) {
                    (file @ Some(_), _) => json!({"hetzner": {"token": secret("--hetzner-token", file, "")?}}),
                    (_, file @ Some(_)) => json!({"gce": {"serviceAccountKey": secret("--gce-key", file, "")?}}),
                    _ if secrets.value.is_empty() => ssh_credential(&secrets)?,
                    _ => match &secrets.kind {
                        Some(kind) => json!({kind: values(&secrets.value)?}),
                        None => json!({"opaque": {"values": values(&secrets.value)?}}),
                    },
                };
                self.show_credential(request(Method::PUT, &name).json(&body))?;
            }
            CredentialCommand::Get { name } => self.show_credential(request(Method::GET, &name))?,
            CredentialCommand::List => {
                let reply = self.client.list(|| self.client.get(&["credentials"]), usize::MAX)?;
                self.terminal.result(&reply.json, table(&reply.body));
            }
            CredentialCommand::Delete { name } => {
                self.show_deletion(request(Method::DELETE, &name), "credential", &name)?
            }
        }
        Ok(())
    }

    fn show_credential(&self, request: RequestBuilder) -> Result<(), Failure> {
        let reply = self.client.send(request)?;
        self.terminal.result(&reply.json, table(&[reply.body]));
        Ok(())
    }
}

fn ssh_credential(files: &SecretFiles) -> Result<Value, Failure> {
    let [key, passphrase, password] =
        [&files.ssh_key, &files.passphrase_file, &files.sudo_password_file].map(Option::as_deref);
    if [key, passphrase, password].into_iter().flatten().filter(|path| is_standard_input(path)).count() > 1 {
        return Err(Failure::new("usage", "only one secret can come from standard input"));
    }
    let key = secret("--ssh-key", key, "KUBEWRIGHT_SSH_KEY")?;
    let key = key.ok_or_else(|| Failure::new("usage", "give the key with --ssh-key FILE, or in KUBEWRIGHT_SSH_KEY"))?;
    with_key(key, passphrase, password)
}

/// The secrets that go with a key come from these files, or else from the environment.
pub fn with_key(key: String, passphrase: Option<&Path>, password: Option<&Path>) -> Result<Value, Failure> {
    Ok(json!({"ssh": {
        "privateKey": key,
        "passphrase": secret("--passphrase-file", passphrase, "KUBEWRIGHT_SSH_PASSPHRASE")?,
        "sudoPassword": secret("--sudo-password-file", password, "KUBEWRIGHT_SUDO_PASSWORD")?,
    }}))
}

fn values(given: &[String]) -> Result<Value, Failure> {
    let mut values = Map::new();
    for pair in given {
        let (key, file) = pair.split_once('=').ok_or_else(|| Failure::new("usage", "--value takes KEY=FILE"))?;
        if values.insert(key.into(), secret(&format!("--value {key}"), Some(Path::new(file)), "")?.into()).is_some() {
            return Err(Failure::new("usage", "two values have the same key"));
        }
    }
    Ok(values.into())
}

fn table(credentials: &[CredentialSummary]) -> Vec<Line> {
    let rows = credentials.iter().map(|CredentialSummary { name, kind, fingerprint, used_by, updated_at, .. }| {
        [name.clone(), kind.clone(), fingerprint.clone(), view::time(*updated_at), used_by.join(",")]
    });
    view::table(["NAME", "KIND", "FINGERPRINT", "UPDATED", "USED BY"], rows)
}
