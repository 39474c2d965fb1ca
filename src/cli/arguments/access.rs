//! The commands for projects, and for who may use them.

use super::{name, seconds};
use clap::{Args, Subcommand};
use uuid::Uuid;

#[derive(Subcommand)]
pub enum AccessCommand {
    /// Show who the service takes you for, and your roles
    Whoami,
    /// Open the web console in a browser, signed in as you
    Console {
        /// Only print the link, which works once, within a minute
        #[arg(long)]
        no_browser: bool,
    },
    /// Create, list and delete projects, and set their quotas
    #[command(subcommand)]
    Project(ProjectCommand),
    /// Create, list and revoke API tokens
    Token {
        #[command(subcommand)]
        command: TokenCommand,
        #[command(flatten)]
        reach: Reach,
    },
    /// List the writes, and the secrets that were handed out, newest first
    Audit {
        #[command(flatten)]
        reach: Reach,
        /// The most entries to list
        #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
        limit: u32,
    },
    /// List a cluster's kubeconfigs, or revoke one
    Kubeconfigs {
        #[arg(value_parser = name)]
        name: String,
        /// Take this one's rights away
        #[arg(long, value_name = "ID")]
        revoke: Option<Uuid>,
    },
}

#[derive(Args)]
pub struct Reach {
    /// For the whole service, instead of one project
    #[arg(long, global = true)]
    pub service_wide: bool,
}

#[derive(Subcommand)]
pub enum ProjectCommand {
    /// Create a project, unless it is there
    Create {
        #[arg(value_parser = name)]
        name: String,
    },
    /// List the projects in which you have a role
    List,
    /// Show a project's quota and what it uses, or change the parts that are given
    Quota {
        #[arg(value_parser = name)]
        name: String,
        /// The most clusters that it may have
        #[arg(long, value_name = "COUNT")]
        clusters: Option<u32>,
        /// The most listed hosts and cloud machines, in all its clusters
        #[arg(long, value_name = "COUNT")]
        hosts: Option<u32>,
        /// The most jobs that may be queued or waiting
        #[arg(long, value_name = "COUNT")]
        waiting_jobs: Option<u32>,
    },
    /// Delete a project that has no clusters or credentials
    Delete {
        #[arg(value_parser = name)]
        name: String,
    },
}

#[derive(Subcommand)]
pub enum TokenCommand {
    /// Create a token, and print it
    Create {
        #[arg(value_parser = name)]
        name: String,
        /// viewer, operator or admin
        #[arg(long)]
        role: String,
        /// How long it lasts [default: 90d]
        #[arg(long, value_name = "DURATION", value_parser = seconds)]
        ttl: Option<u32>,
    },
    /// List the tokens
    List,
    /// Revoke a token, and the kubeconfigs that it was given
    Revoke { id: Uuid },
}
