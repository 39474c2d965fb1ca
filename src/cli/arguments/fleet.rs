//! The commands for templates, rollouts and the fleet.

use super::{Named, name};
use clap::{Args, Subcommand};
use serde::Serialize;

#[derive(Subcommand)]
pub enum TemplateCommand {
    /// List the templates
    List,
    /// Print a template
    Get {
        #[command(flatten)]
        template: Named,
        /// By default the newest
        #[arg(long)]
        revision: Option<u32>,
    },
    /// List a template's revisions, newest first
    Revisions(Named),
    /// Delete a template that nothing uses
    Delete(Named),
}

#[derive(Subcommand)]
pub enum RolloutCommand {
    /// List the rollouts
    List,
    /// Show a rollout, with its stages and clusters
    Get(Named),
    /// Show what a rollout has left to do to each cluster
    Plan(Named),
    /// Follow a rollout until it ends, or waits for someone
    Watch(Named),
    /// Let a stage begin
    Approve {
        #[command(flatten)]
        rollout: Followed,
        #[arg(value_parser = name)]
        stage: String,
    },
    /// Start no further cluster for now
    Pause(Named),
    /// Go on after a pause, or try the failed clusters again
    Resume(Followed),
    /// Start no further cluster, for good
    Abort(Named),
    /// Give each changed cluster its earlier spec
    Revert {
        #[command(flatten)]
        rollout: Followed,
        /// Allow an earlier spec that removes or replaces machines, or deletes data
        #[arg(long)]
        allow_removal: bool,
    },
    /// Forget a rollout that has ended or failed
    Delete(Named),
}

#[derive(Args)]
pub struct Followed {
    #[arg(value_parser = name)]
    pub name: String,
    /// Return at once, instead of following it
    #[arg(long)]
    pub no_wait: bool,
}

/// Each field is the API's parameter of the same name.
#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FleetQuestion {
    /// Ask in all the projects that you may see
    #[arg(short = 'A', long)]
    #[serde(skip)]
    pub all_projects: bool,
    /// With these labels, such as env=prod,team
    #[arg(short = 'l', long = "selector", value_name = "LABELS")]
    label_selector: Option<String>,
    /// In this phase, such as degraded
    #[arg(long)]
    phase: Option<String>,
    /// inSync, drifted or unknown
    #[arg(long, value_name = "STATE")]
    drift: Option<String>,
    /// Running this minor, such as v1.33, or this exact version
    #[arg(long)]
    version: Option<String>,
    /// Using this template
    #[arg(long, value_name = "NAME")]
    template: Option<String>,
    /// Whose template has a newer revision
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    behind_template: bool,
    /// Whose minor's support ends within this long, such as 90d
    #[arg(long, value_name = "DURATION")]
    end_of_life_within: Option<String>,
    /// With a certificate that expires within this long, such as 30d
    #[arg(long, value_name = "DURATION")]
    certificates_expire_within: Option<String>,
    /// With no backup younger than this, such as 1d
    #[arg(long, value_name = "DURATION")]
    no_backup_within: Option<String>,
}
