//! The commands for webhooks and triggers.

use super::Context;
use crate::cli::{
    arguments::{Named, TriggerCommand, WebhookCommand, WithSecret},
    failure::Failure,
    input,
};
use reqwest::Method;
use serde_json::json;

const WEBHOOK: [(&str, &str); 6] = [
    ("NAME", "name"),
    ("URL", "url"),
    ("TYPES", "types"),
    ("CLUSTERS", "clusters"),
    ("LABELS", "labelSelector"),
    ("DISABLED", "disabled"),
];
const DELIVERY: [(&str, &str); 6] = [
    ("ID", "id"),
    ("TIME", "event/timestamp"),
    ("CLUSTER", "event/cluster"),
    ("TYPE", "event/type"),
    ("STATE", "state"),
    ("NEXT ATTEMPT", "nextAttemptAt"),
];
const TRIGGER: [(&str, &str); 5] =
    [("NAME", "name"), ("CLUSTER", "cluster"), ("ACTION", "action"), ("SIGNATURE", "signature"), ("PATH", "path")];

impl Context<'_> {
    pub fn webhook(&self, command: WebhookCommand) -> Result<(), Failure> {
        let request = |method, path: &[&str]| self.client.request(method, &[&["webhooks"], path].concat());
        match command {
            WebhookCommand::Set { webhook, receiver, types, clusters, selector, disabled } => {
                let body = json!({"url": receiver, "types": types, "clusters": clusters, "labelSelector": selector,
                    "disabled": disabled, "secret": secret(&webhook)?});
                self.show_item(request(Method::PUT, &[&webhook.name]).json(&body), WEBHOOK)
            }
            WebhookCommand::List => self.show_pages(|| request(Method::GET, &[]), u32::MAX, WEBHOOK),
            WebhookCommand::Delete(Named { name }) => {
                self.show_deletion(request(Method::DELETE, &[&name]), "webhook", &name)
            }
            WebhookCommand::RotateSecret { webhook, overlap } => {
                let body = json!({"overlapSeconds": overlap, "secret": secret(&webhook)?});
                self.show_item(request(Method::POST, &[&webhook.name, "rotate-secret"]).json(&body), WEBHOOK)
            }
            WebhookCommand::Deliveries { webhook, state, limit } => self.show_pages(
                || request(Method::GET, &[&webhook.name, "deliveries"]).query(&[("state", &state)]),
                limit,
                DELIVERY,
            ),
            WebhookCommand::Redeliver { webhook, id } => self.show_item(
                request(Method::POST, &[&webhook.name, "deliveries", &id.to_string(), "redeliver"]),
                DELIVERY,
            ),
        }
    }

    pub fn trigger(&self, command: TriggerCommand) -> Result<(), Failure> {
        let request = |method, name: &str| self.client.request(method, &["triggers", name]);
        match command {
            TriggerCommand::Set { trigger, cluster, action, signature, allow_removal } => {
                let body = json!({"cluster": cluster, "action": action, "signature": signature,
                    "allowRemoval": allow_removal, "secret": secret(&trigger)?});
                self.show_item(request(Method::PUT, &trigger.name).json(&body), TRIGGER)
            }
            TriggerCommand::List => self.show_pages(|| self.client.get(&["triggers"]), u32::MAX, TRIGGER),
            TriggerCommand::Delete(Named { name }) => {
                self.show_deletion(request(Method::DELETE, &name), "trigger", &name)
            }
        }
    }
}

fn secret(given: &WithSecret) -> Result<Option<String>, Failure> {
    input::secret("--secret-file", given.secret_file.as_deref(), "")
}
