//! The commands for webhooks and triggers.

use super::{name, seconds};
use clap::{Args, Subcommand};
use std::path::PathBuf;
use uuid::Uuid;

#[derive(Args)]
pub struct Named {
    #[arg(value_parser = name)]
    pub name: String,
}

#[derive(Args)]
pub struct WithSecret {
    #[arg(value_parser = name)]
    pub name: String,
    /// Use the secret in this file, instead of a generated one; - reads standard input
    #[arg(long, value_name = "FILE")]
    pub secret_file: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum WebhookCommand {
    /// Create a webhook and print its secret, or replace its settings
    Set {
        #[command(flatten)]
        webhook: WithSecret,
        /// The receiver's URL
        #[arg(value_name = "URL")]
        receiver: String,
        /// Only these events, such as drift.appeared,job.*
        #[arg(long, value_delimiter = ',')]
        types: Vec<String>,
        /// Only those of these clusters
        #[arg(long, value_delimiter = ',')]
        clusters: Vec<String>,
        /// Only those of clusters with these labels, such as env=prod,team
        #[arg(short = 'l', long, value_name = "LABELS")]
        selector: Option<String>,
        /// Send nothing for now
        #[arg(long)]
        disabled: bool,
    },
    /// List the webhooks
    List,
    /// Delete a webhook, with its deliveries
    Delete(Named),
    /// Give a webhook a new secret, and print it
    RotateSecret {
        #[command(flatten)]
        webhook: WithSecret,
        /// How long the old secret signs too [default: 1d]
        #[arg(long, value_name = "DURATION", value_parser = seconds)]
        overlap: Option<u32>,
    },
    /// List a webhook's deliveries, newest first
    Deliveries {
        #[command(flatten)]
        webhook: Named,
        /// Only those that are pending, succeeded or failed
        #[arg(long)]
        state: Option<String>,
        /// The most deliveries to list
        #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
        limit: u32,
    },
    /// Send a delivery again
    Redeliver {
        #[command(flatten)]
        webhook: Named,
        id: Uuid,
    },
}

#[derive(Subcommand)]
pub enum TriggerCommand {
    /// Create a trigger and print its secret, or replace its settings
    Set {
        #[command(flatten)]
        trigger: WithSecret,
        #[arg(long, value_parser = name)]
        cluster: String,
        /// reconcile, observe or apply
        #[arg(long)]
        action: String,
        /// standardWebhooks or github
        #[arg(long, default_value = "standardWebhooks")]
        signature: String,
        /// Let an applied spec remove or replace machines, and delete data
        #[arg(long)]
        allow_removal: bool,
    },
    /// List the triggers
    List,
    /// Delete a trigger
    Delete(Named),
}
