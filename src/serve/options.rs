//! Flags, and the environment variables that stand for them.

use super::logging::Format;
use std::{path::PathBuf, time::Duration};
use url::Url;

/// Where the service's own data is.
#[derive(clap::Args)]
pub struct Storage {
    /// Holds the encryption key, the generated admin token and the private Postgres [default: ~/.local/share/kubewright]
    #[arg(long, env = "KUBEWRIGHT_DATA_DIR", value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// Use this Postgres instead of a private one
    #[arg(long, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    pub database_url: Option<String>,
    /// The key that encrypts secrets, unless KUBEWRIGHT_ENCRYPTION_KEY holds it [default: DIR/encryption-key]
    #[arg(long, env = "KUBEWRIGHT_ENCRYPTION_KEY_FILE", value_name = "FILE")]
    pub encryption_key_file: Option<PathBuf>,
    /// Where `initdb` and `postgres` are, if they are in no usual place
    #[arg(long, env = "KUBEWRIGHT_POSTGRES_BIN_DIR", value_name = "DIR")]
    pub postgres_bin_dir: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(
    after_help = "KUBEWRIGHT_ADMIN_TOKEN sets the admin token. Without it, one is generated into DIR/admin-token."
)]
pub struct Serve {
    /// Serve plain HTTP here
    #[arg(long, env = "KUBEWRIGHT_LISTEN", default_value = "127.0.0.1:7480", value_name = "ADDRESS")]
    pub listen: String,
    #[command(flatten)]
    pub storage: Storage,
    /// What this replica does
    #[arg(long, env = "KUBEWRIGHT_ROLE", value_enum, default_value = "all")]
    pub role: Role,
    /// Serves `stable.txt` and `stable-1.33.txt`
    #[arg(long, env = "KUBEWRIGHT_KUBEADM_CHANNEL_URL", default_value = "https://dl.k8s.io/release")]
    #[arg(value_name = "URL", value_parser = http_url)]
    pub kubeadm_channel_url: Url,
    /// How many clusters may be taking an upgrade from their channel at once; 0 for none
    #[arg(long, env = "KUBEWRIGHT_MAX_CHANNEL_UPGRADES", default_value = "1", value_name = "COUNT")]
    pub max_channel_upgrades: u32,
    /// Where backups may go: NAME=/DIRECTORY, or NAME=s3://BUCKET/PREFIX?region=REGION&endpoint=URL
    #[arg(long, env = "KUBEWRIGHT_BACKUP_DESTINATIONS", value_delimiter = ',', value_name = "NAME=PLACE")]
    pub backup_destination: Vec<String>,
    /// How often each cluster is observed in the background; 0 for never
    #[arg(long, env = "KUBEWRIGHT_OBSERVE_INTERVAL", default_value = "1m")]
    #[arg(value_name = "DURATION", value_parser = duration)]
    pub observe_interval: Duration,
    /// How long jobs are kept after they end
    #[arg(long, env = "KUBEWRIGHT_JOB_RETENTION", default_value = "90d")]
    #[arg(value_name = "DURATION", value_parser = retention)]
    pub job_retention: Duration,
    /// How long the output of steps is kept
    #[arg(long, env = "KUBEWRIGHT_OUTPUT_RETENTION", default_value = "14d")]
    #[arg(value_name = "DURATION", value_parser = retention)]
    pub output_retention: Duration,
    /// How long requests and steps under way get to finish at shutdown
    #[arg(long, env = "KUBEWRIGHT_SHUTDOWN_GRACE", default_value = "5s")]
    #[arg(value_name = "DURATION", value_parser = duration)]
    pub shutdown_grace: Duration,
    /// How logs are written to standard error
    #[arg(long, env = "KUBEWRIGHT_LOG_FORMAT", value_enum, default_value = "text")]
    pub log_format: Format,
    /// error, warn, info or debug
    #[arg(long, env = "KUBEWRIGHT_LOG_LEVEL", default_value = "info", value_name = "LEVEL")]
    pub log_level: tracing::Level,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Role {
    All,
    /// Answer requests, and run no jobs
    Api,
    /// Run jobs and background observation, and answer only /healthz and /readyz
    Worker,
}

fn duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(duration) if duration.as_secs() <= 1_000_000_000 => Ok(duration),
        _ => Err("expected a duration such as 30s, 5m or 14d, of 30 years at most".into()),
    }
}

/// Someone who writes 0 may well mean "for ever".
fn retention(text: &str) -> Result<Duration, String> {
    Some(duration(text)?).filter(|kept| !kept.is_zero()).ok_or_else(|| "it cannot be zero".into())
}

fn http_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| "expected an http or https URL".into())
}
