//! Flags, and the environment variables that stand for them.

use super::logging::Format;
use kubewright_providers::client::{ChannelServers, Endpoints, http_url};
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
    /// The key that encrypts secrets, or several during a rotation, unless KUBEWRIGHT_ENCRYPTION_KEY holds it
    /// [default: DIR/encryption-key]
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
    /// Serve REST and gRPC here
    #[arg(long, env = "KUBEWRIGHT_LISTEN", default_value = "127.0.0.1:7480", value_name = "ADDRESS")]
    pub listen: String,
    #[command(flatten)]
    pub storage: Storage,
    #[command(flatten)]
    pub front: Front,
    #[command(flatten)]
    pub oidc: Oidc,
    #[command(flatten)]
    pub clouds: Clouds,
    /// What this replica does
    #[arg(long, env = "KUBEWRIGHT_ROLE", value_enum, default_value = "all")]
    pub role: Role,
    /// The memory to plan for, such as 2Gi. With more, more jobs, observations and requests run at once
    #[arg(long, env = "KUBEWRIGHT_MEMORY_LIMIT", default_value = "512Mi", value_name = "SIZE", value_parser = memory)]
    pub memory_limit: usize,
    #[command(flatten)]
    pub channels: ChannelServers,
    /// How many clusters may be taking an upgrade from their channel at once; 0 for none
    #[arg(long, env = "KUBEWRIGHT_MAX_CHANNEL_UPGRADES", default_value = "1", value_name = "COUNT")]
    pub max_channel_upgrades: u32,
    /// Where Helm is fetched from, when a chart first needs it
    #[arg(long, env = "KUBEWRIGHT_HELM_URL", default_value = "https://get.helm.sh", value_name = "URL", value_parser = http_url)]
    pub helm_url: Url,
    /// Where backups may go: NAME=/DIRECTORY, or NAME=s3://BUCKET/PREFIX?region=REGION&endpoint=URL
    #[arg(long, env = "KUBEWRIGHT_BACKUP_DESTINATIONS", value_delimiter = ',', value_name = "NAME=PLACE")]
    pub backup_destination: Vec<String>,
    /// How often each cluster is observed in the background; 0 for never
    #[arg(long, env = "KUBEWRIGHT_OBSERVE_INTERVAL", default_value = "1m")]
    #[arg(value_name = "DURATION", value_parser = duration)]
    pub observe_interval: Duration,
    /// How long jobs are kept after they end
    #[arg(long, env = "KUBEWRIGHT_JOB_RETENTION", default_value = "90d")]
    #[arg(value_name = "DURATION", value_parser = above_zero)]
    pub job_retention: Duration,
    /// How long the output of steps is kept
    #[arg(long, env = "KUBEWRIGHT_OUTPUT_RETENTION", default_value = "14d")]
    #[arg(value_name = "DURATION", value_parser = above_zero)]
    pub output_retention: Duration,
    /// How long events and the delivery log are kept
    #[arg(long, env = "KUBEWRIGHT_EVENT_RETENTION", default_value = "30d")]
    #[arg(value_name = "DURATION", value_parser = above_zero)]
    pub event_retention: Duration,
    /// How long the audit log is kept
    #[arg(long, env = "KUBEWRIGHT_AUDIT_RETENTION", default_value = "400d")]
    #[arg(value_name = "DURATION", value_parser = above_zero)]
    pub audit_retention: Duration,
    /// Loopback or private addresses that webhooks may be sent to, such as 10.0.0.0/8
    #[arg(long, env = "KUBEWRIGHT_WEBHOOK_ALLOW", value_delimiter = ',', value_name = "CIDR")]
    pub webhook_allow: Vec<String>,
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

/// How callers are met.
#[derive(clap::Args)]
pub struct Front {
    /// Serve TLS with this certificate chain, in PEM. It is read again when it changes
    #[arg(long, env = "KUBEWRIGHT_TLS_CERT_FILE", value_name = "FILE", requires = "tls_key_file")]
    pub tls_cert_file: Option<PathBuf>,
    /// Its private key, in PEM
    #[arg(long, env = "KUBEWRIGHT_TLS_KEY_FILE", value_name = "FILE", requires = "tls_cert_file")]
    pub tls_key_file: Option<PathBuf>,
    /// Let pages from this origin call the API, such as https://portal.example; * for any
    #[arg(long, env = "KUBEWRIGHT_CORS_ORIGINS", value_delimiter = ',', value_name = "ORIGIN")]
    pub cors_origin: Vec<String>,
    /// Requests a second for each caller; 0 for no limit [default: 100, and none for the admin token]
    #[arg(long, env = "KUBEWRIGHT_RATE_LIMIT", value_name = "COUNT")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    pub rate_limit: Option<u32>,
}

#[derive(clap::Args)]
pub struct Oidc {
    /// Accept the bearer tokens of this OpenID Connect issuer
    #[arg(long, env = "KUBEWRIGHT_OIDC_ISSUER", value_name = "URL", requires = "oidc_audience")]
    pub oidc_issuer: Option<String>,
    /// The audience that they must name
    #[arg(long, env = "KUBEWRIGHT_OIDC_AUDIENCE", value_name = "TEXT", requires = "oidc_issuer")]
    pub oidc_audience: Option<String>,
    /// Where its keys are [default: as the issuer says]
    #[arg(long, env = "KUBEWRIGHT_OIDC_JWKS_URL", value_name = "URL", value_parser = http_url, requires = "oidc_issuer")]
    pub oidc_jwks_url: Option<Url>,
    /// The claim that names the user
    #[arg(long, env = "KUBEWRIGHT_OIDC_NAME_CLAIM", default_value = "sub", value_name = "CLAIM")]
    pub oidc_name_claim: String,
    /// The claim that lists the user's groups, such as realm_access.roles
    #[arg(long, env = "KUBEWRIGHT_OIDC_GROUPS_CLAIM", default_value = "groups", value_name = "CLAIM")]
    pub oidc_groups_claim: String,
    /// Gives a group a role in one project or, without @PROJECT, in the whole service
    #[arg(long, env = "KUBEWRIGHT_OIDC_ROLES", value_delimiter = ',', value_name = "GROUP=ROLE@PROJECT")]
    #[arg(requires = "oidc_issuer")]
    pub oidc_role: Vec<String>,
    /// The console's client at the provider. A secret goes in KUBEWRIGHT_OIDC_CLIENT_SECRET [default: the audience]
    #[arg(long, env = "KUBEWRIGHT_OIDC_CLIENT_ID", value_name = "TEXT", requires = "oidc_issuer")]
    pub oidc_client_id: Option<String>,
    /// What the console asks for [default: openid, and those of profile, email and groups that the provider lists]
    #[arg(long, env = "KUBEWRIGHT_OIDC_SCOPE", value_name = "SCOPES", requires = "oidc_issuer")]
    pub oidc_scope: Option<String>,
}

/// Where the clouds' APIs are. No caller has a say in that.
#[derive(clap::Args)]
pub struct Clouds {
    #[command(flatten)]
    pub endpoints: Endpoints,
    /// How long one call to a cloud may take
    #[arg(long, env = "KUBEWRIGHT_CLOUD_TIMEOUT", default_value = "30s")]
    #[arg(value_name = "DURATION", value_parser = above_zero)]
    pub cloud_timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Role {
    All,
    /// Answer requests, and run no jobs
    Api,
    /// Run jobs, background observation and webhooks, and answer only the probes and /metrics
    Worker,
}

fn duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(duration) if duration.as_secs() <= 1_000_000_000 => Ok(duration),
        _ => Err("expected a duration such as 30s, 5m or 14d, of 30 years at most".into()),
    }
}

/// Someone who writes 0 may well mean "for ever".
fn above_zero(text: &str) -> Result<Duration, String> {
    Some(duration(text)?).filter(|kept| !kept.is_zero()).ok_or_else(|| "it cannot be zero".into())
}

/// As Kubernetes or Docker writes it.
fn memory(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let size = match unit.strip_suffix(['B', 'b']).unwrap_or(unit) {
        "" => Some(1.0),
        "M" => Some(1e6),
        "G" => Some(1e9),
        "Mi" | "m" => Some(f64::from(1 << 20)),
        "Gi" | "g" => Some(f64::from(1 << 30)),
        _ => None,
    };
    let bytes = number.parse::<f64>().ok().zip(size).map(|(number, size)| number * size);
    let bytes = bytes.filter(|bytes| (f64::from(128 << 20)..1e15).contains(bytes));
    bytes.map(|bytes| bytes as usize).ok_or_else(|| "expected 128Mi or more, in bytes, M, Mi, G or Gi".into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn memory_is_read_as_kubernetes_and_docker_write_it() {
        let read = |texts: &str| Vec::from_iter(texts.split(' ').map(|text| super::memory(text).ok()));
        assert_eq!(read("512Mi 512MiB 0.5Gi 512m 536870912"), [Some(512 << 20); 5]);
        assert_eq!(read("2G 2GB 2000M"), [Some(2_000_000_000); 3]);
        assert_eq!(read("512 64Mi -1Gi Gi 1e99 inf"), [None; 6]);
    }
}
