//! Commands and flags.

mod access;
mod automation;
mod fleet;
mod upkeep;

pub use access::*;
pub use automation::*;
pub use fleet::*;
pub use upkeep::*;

use super::connection::DEFAULT_URL;
use clap::{Args, Parser, Subcommand, ValueEnum};
use kubewright_core::version::Version;
use kubewright_providers::{credential::FORMS, document::check_name};
use std::path::PathBuf;
use uuid::Uuid;

#[derive(Parser)]
#[command(name = "kubewright", version, about)]
#[command(after_help = "The API token comes from KUBEWRIGHT_TOKEN, or from --token-file.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
#[command(next_help_heading = "Client options")]
pub struct Options {
    /// Where the service listens
    #[arg(long, global = true, env = "KUBEWRIGHT_URL", hide_env_values = true, default_value = DEFAULT_URL)]
    pub url: String,
    /// Read the API token from this file instead of KUBEWRIGHT_TOKEN
    #[arg(long, global = true, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// The project to work in
    #[arg(long, global = true, env = "KUBEWRIGHT_PROJECT", default_value = "default", value_parser = name)]
    pub project: String,
    /// How to print the result
    #[arg(id = "output_format", short = 'o', long = "output", global = true, value_name = "FORMAT")]
    #[arg(default_value = "text")]
    pub format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Service(kubewright_server::serve::Command),
    #[command(flatten)]
    Client(ClientCommand),
    #[command(flatten)]
    Offline(OfflineCommand),
}

#[derive(Subcommand)]
pub enum ClientCommand {
    /// Create or change clusters, templates and rollouts: show the plan, store them and follow the work
    Apply(Apply),
    /// Show what applying a spec, or reconciling a cluster, would do
    Plan(Preview),
    /// List the clusters, or show one
    Get {
        #[arg(value_parser = name)]
        name: Option<String>,
        /// Accept an observation this old, such as 0 or 5m [default: 30s]
        #[arg(long, value_name = "DURATION", value_parser = seconds, requires = "name")]
        max_age: Option<u32>,
        /// List only clusters with these labels, such as env=prod,team
        #[arg(short = 'l', long, value_name = "LABELS", conflicts_with = "name")]
        selector: Option<String>,
    },
    /// List a cluster's machines
    Nodes {
        #[arg(value_parser = name)]
        name: String,
    },
    /// Show how a live cluster differs from its spec
    #[command(after_help = "Exits with 0 if it is in sync, 2 if it has drifted, 3 if that is unknown, 1 on an error.")]
    Drift {
        #[arg(value_parser = name)]
        name: String,
        /// Accept an observation this old, such as 5m
        #[arg(long, value_name = "DURATION", value_parser = seconds, default_value = "0")]
        max_age: u32,
    },
    /// Print the end of a component's log on a node
    Logs {
        #[arg(value_parser = name)]
        name: String,
        /// The Node's name
        node: String,
        /// Such as kubelet, containerd, etcd, kube-apiserver, or k0s, k3s or rke2
        component: String,
        /// How many lines [default: 200]
        #[arg(short = 'n', long)]
        lines: Option<u32>,
    },
    /// Write a cluster's facts, logs and recent jobs to a folder, without secrets
    SupportBundle {
        #[arg(value_parser = name)]
        name: String,
        #[command(flatten)]
        folder: Folder,
    },
    /// Bring a cluster back to its stored spec
    Reconcile {
        #[command(flatten)]
        change: Change,
        #[command(flatten)]
        guard: Guard,
    },
    /// Print a kubeconfig that expires
    Kubeconfig {
        #[arg(value_parser = name)]
        name: String,
        /// What it may do: view, edit or admin
        #[arg(long, default_value = "view")]
        role: String,
        /// How long it lasts, such as 30m or 7d [default: 8h]
        #[arg(long, value_name = "DURATION", value_parser = seconds)]
        ttl: Option<u32>,
        /// For an admin: one that cannot be revoked, and needs nothing written to the cluster
        #[arg(long)]
        irrevocable: bool,
    },
    /// Reset a cluster's hosts and forget it
    Delete(Change),
    /// Print a cluster in another tool's format
    #[command(subcommand)]
    Export(ExportCommand),
    #[command(flatten)]
    Upkeep(UpkeepCommand),
    /// Inspect and delete templates, which `apply` stores
    #[command(subcommand)]
    Template(TemplateCommand),
    /// Follow and steer rollouts, which `apply` starts
    #[command(subcommand)]
    Rollout(RolloutCommand),
    /// Find the clusters that meet all the conditions given
    Fleet(FleetQuestion),
    /// Store and inspect credentials
    #[command(subcommand)]
    Credential(CredentialCommand),
    /// Inspect, follow and cancel jobs
    #[command(subcommand)]
    Job(JobCommand),
    #[command(flatten)]
    Access(AccessCommand),
    /// Send events to other services
    #[command(subcommand)]
    Webhook(WebhookCommand),
    /// Let signed messages act on a cluster
    #[command(subcommand)]
    Trigger(TriggerCommand),
}

#[derive(Args)]
pub struct Preview {
    /// The cluster; by default the file's metadata.name
    #[arg(value_parser = name, required_unless_present = "file")]
    pub name: Option<String>,
    /// A file or a folder of them; - reads standard input. It may be repeated. By default the stored spec
    #[arg(short, long)]
    pub file: Vec<PathBuf>,
    /// The spec describes a cluster that is running already
    #[arg(long, requires = "file")]
    pub adopt: bool,
    /// Show what `take-defaults` would do
    #[arg(long, conflicts_with_all = ["file", "adopt"])]
    pub latest_defaults: bool,
    /// Exit with 0 if there is nothing to do, 2 if there is, and 1 if something is blocked
    #[arg(long)]
    pub detailed_exitcode: bool,
}

#[derive(Args)]
pub struct Apply {
    /// The cluster; by default the file's metadata.name
    #[arg(value_parser = name)]
    pub name: Option<String>,
    /// A YAML or JSON file, or a folder of YAML files; - reads standard input. It may be repeated
    #[arg(short, long, required = true)]
    pub file: Vec<PathBuf>,
    /// Allow a change that removes or replaces machines, or deletes data
    #[arg(long)]
    pub allow_removal: bool,
    /// Let lost controllers be dropped although etcd has no quorum, because a restore follows
    #[arg(long)]
    pub before_restore: bool,
    /// Take over the cluster that runs on these hosts, instead of building one; or others' pools at OVH or EKS
    #[arg(long)]
    pub adopt: bool,
    #[command(flatten)]
    pub guard: Guard,
    #[command(flatten)]
    pub conduct: Conduct,
}

#[derive(Args)]
pub struct Folder {
    /// The folder to write to. It is created if it does not exist
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Replace files there that differ
    #[arg(long)]
    pub overwrite: bool,
}

#[derive(Args)]
pub struct Guard {
    /// Fail unless the plan is still the one that `plan` printed with this digest
    #[arg(long, value_name = "DIGEST")]
    pub expect_plan: Option<String>,
}

#[derive(Args)]
pub struct Change {
    #[arg(value_parser = name)]
    pub name: String,
    #[command(flatten)]
    pub conduct: Conduct,
}

#[derive(Args)]
pub struct Conduct {
    /// Go ahead without asking
    #[arg(short, long)]
    pub yes: bool,
    /// Return once the job is queued
    #[arg(long)]
    pub no_wait: bool,
    /// Forget leaving hosts that do not answer, instead of waiting to reset them
    #[arg(long)]
    pub abandon_unreachable: bool,
}

#[derive(Subcommand)]
pub enum ExportCommand {
    /// Print a k0s cluster's k0sctl.yaml, which holds no secrets
    K0sctl {
        #[arg(value_parser = name)]
        name: String,
        /// Where k0sctl will find a key file named after each credential [default: ~/.ssh]
        #[arg(long, value_name = "DIR")]
        key_dir: Option<String>,
    },
    /// Write a cloud cluster's infrastructure as a Terraform module, with imports and without secrets
    Terraform {
        #[arg(value_parser = name)]
        name: String,
        #[command(flatten)]
        folder: Folder,
    },
}

#[derive(Subcommand)]
pub enum CredentialCommand {
    /// Store a credential, or replace it
    Set {
        #[arg(value_parser = name)]
        name: String,
        #[command(flatten)]
        secrets: SecretFiles,
    },
    /// Show a credential's fingerprint and the clusters that use it
    Get {
        #[arg(value_parser = name)]
        name: String,
    },
    /// List the credentials
    List,
    /// Delete a credential that no cluster uses
    Delete {
        #[arg(value_parser = name)]
        name: String,
    },
}

/// Secrets are never arguments, which every user of the machine can read.
#[derive(Args)]
pub struct SecretFiles {
    /// The private key; - reads standard input. Otherwise its text is taken from KUBEWRIGHT_SSH_KEY
    // A key pasted here by mistake starts with hyphens, and clap would print it as an unknown flag.
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    pub ssh_key: Option<PathBuf>,
    /// The key's passphrase. Otherwise it is taken from KUBEWRIGHT_SSH_PASSPHRASE
    #[arg(long, value_name = "FILE")]
    pub passphrase_file: Option<PathBuf>,
    /// The password that sudo asks for. Otherwise it is taken from KUBEWRIGHT_SUDO_PASSWORD
    #[arg(long, value_name = "FILE")]
    pub sudo_password_file: Option<PathBuf>,
    /// Store an opaque credential instead, with this value from this file. It may be repeated
    #[arg(long, value_name = "KEY=FILE", conflicts_with_all = ["ssh_key", "passphrase_file", "sudo_password_file"])]
    pub value: Vec<String>,
    /// Store a Hetzner Cloud API token instead, from this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ssh_key", "passphrase_file", "sudo_password_file", "value"])]
    pub hetzner_token: Option<PathBuf>,
    /// Store a Google service account's JSON key instead, from this file
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["ssh_key", "passphrase_file", "sudo_password_file", "value", "hetzner_token"])]
    pub gce_key: Option<PathBuf>,
    /// Store the values as the fields of a credential of this kind
    #[arg(long, requires = "value", value_parser = Vec::from_iter(FORMS.iter().map(|form| form.kind)))]
    pub kind: Option<String>,
}

#[derive(Subcommand)]
pub enum JobCommand {
    /// Show a job, with each step's timing and output
    Get { id: Uuid },
    /// List jobs, newest first
    List {
        /// Only this cluster's jobs
        #[arg(long, value_parser = name)]
        cluster: Option<String>,
        /// Only jobs that are queued, running, waiting, succeeded, failed, cancelled or superseded
        #[arg(long)]
        state: Option<String>,
        /// The most jobs to list
        #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
        limit: u32,
    },
    /// Stop a job at its next safe point
    Cancel { id: Uuid },
    /// Follow a job until it ends
    Watch { id: Uuid },
}

#[derive(Subcommand)]
pub enum OfflineCommand {
    /// Check clusters, templates and rollouts, without the service
    Validate {
        /// YAML or JSON files, or folders of YAML files; - reads standard input
        #[arg(required = true)]
        file: Vec<PathBuf>,
    },
    /// Print the spec for a k0sctl.yaml, without the service
    Convert {
        /// k0sctl's files, or directories of them; - reads standard input
        #[arg(required = true)]
        file: Vec<PathBuf>,
    },
    /// Decrypt a backup into a new directory, without the service
    Unpack {
        /// The backup, as it is at its destination
        backup: PathBuf,
        directory: PathBuf,
        /// The backup's key. Otherwise it is taken from KUBEWRIGHT_BACKUP_KEY
        #[arg(long, value_name = "FILE")]
        key_file: Option<PathBuf>,
    },
    /// Download all that a cluster's hosts would fetch into a folder, to serve as `artifacts.mirror`
    Mirror(Mirror),
    /// Print the spec's JSON Schema
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Mirror {
    /// The spec, which names the distribution, its version, its runtime and its images
    #[arg(short, long, required = true)]
    pub file: Vec<PathBuf>,
    /// The mirror's top folder. What it holds already stays
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// An exact version, in place of the spec's
    #[arg(long, value_name = "VERSION")]
    pub release: Option<Version>,
    /// The hosts' architectures
    #[arg(long, value_delimiter = ',', default_value = "amd64", value_parser = ["amd64", "arm64"])]
    pub arch: Vec<String>,
    /// Copy from this mirror, instead of the makers' servers
    #[arg(long, value_name = "URL")]
    pub from: Option<String>,
    /// Leave the images out, for hosts that pull them from a registry
    #[arg(long)]
    pub no_images: bool,
}

fn name(text: &str) -> Result<String, String> {
    check_name(text).map(|()| text.to_owned())
}

fn seconds(text: &str) -> Result<u32, &'static str> {
    let with_unit = || humantime::parse_duration(text).ok()?.as_secs().try_into().ok();
    text.parse().ok().or_else(with_unit).ok_or("expected seconds, or a duration such as 90s, 30m or 7d")
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::CommandFactory;

    #[test]
    fn no_two_flags_clash() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn a_duration_is_seconds_or_has_a_unit() {
        let read = ["0", "90", "1h30m", "7d", "soon", "-1", "200y"].map(|text| seconds(text).ok());
        assert_eq!(read, [Some(0), Some(90), Some(5400), Some(604_800), None, None, None]);
    }
}
