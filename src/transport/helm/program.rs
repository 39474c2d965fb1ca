//! Fetches Helm when a chart first needs it, and runs it.

use super::{download::Download, proxy::Proxy, sandbox};
use crate::{kubernetes::Api, net};
use flate2::read::GzDecoder;
use http::HeaderMap;
use kubewright_core::{desired::digest, failure::Failure};
use serde_json::json;
use std::{
    env, fs, io,
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};
use tempfile::NamedTempFile;
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    process::Command,
    sync::OnceCell,
};

pub const VERSION: &str = "v4.2.0";
const LONGEST_OUTPUT: u64 = 32 << 20;
const LONGEST_COMPLAINT: usize = 2_000;

pub struct Helm {
    /// Serves Helm's releases, as get.helm.sh does.
    url: String,
    data_dir: PathBuf,
    program: OnceCell<PathBuf>,
}

/// What one run of Helm is given.
pub struct Invocation<'a> {
    pub arguments: Vec<String>,
    /// It finds this as `chart.tgz`.
    pub chart: &'a [u8],
    /// Its standard input, since no secret may reach a disk.
    pub values: &'a str,
    pub limit: Duration,
}

impl Helm {
    pub fn new(url: &str, data_dir: &Path) -> Self {
        Self { url: url.trim_end_matches('/').to_owned(), data_dir: data_dir.to_owned(), program: OnceCell::new() }
    }

    async fn install(&self, http: &net::Client) -> Result<PathBuf, Failure> {
        let kept = self.data_dir.join(format!("helm-{VERSION}"));
        if kept.is_file() {
            return Ok(kept);
        }
        let system = if cfg!(target_os = "macos") { "darwin" } else { env::consts::OS };
        let arch = if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" };
        let url = format!("{}/helm-{VERSION}-{system}-{arch}.tar.gz", self.url);
        let checksum = Download::new(http).fetch(&format!("{url}.sha256sum"), HeaderMap::new(), 1).await?;
        let archive = Download::new(http).fetch(&url, HeaderMap::new(), 100).await?;
        if !checksum.starts_with(digest(&archive).as_bytes()) {
            return Err(Failure::retryable(format!("{url} does not have its published checksum")));
        }
        let unpacked = tokio::task::spawn_blocking(move || unpack(&archive, kept)).await.map_err(io::Error::other);
        unpacked.flatten().map_err(|error| Failure::retryable(format!("{url} cannot be unpacked: {error}")))
    }

    /// Gives what it printed. It is killed if this is dropped.
    pub(super) async fn run(
        &self,
        http: &net::Client,
        api: &Api,
        invocation: Invocation<'_>,
    ) -> Result<String, Failure> {
        let program = self.program.get_or_try_init(|| self.install(http)).await.map_err(|failure| Failure {
            message: format!("Helm cannot be fetched (see the service's --helm-url): {failure}"),
            ..failure
        })?;
        let unstarted = |error: io::Error| Failure::retryable(format!("Helm cannot be run: {error}"));
        let proxy = Proxy::start(api).await.map_err(unstarted)?;
        let late = |_| Failure::terminal(format!("Helm did not end in {} s", invocation.limit.as_secs()));
        let ended = tokio::time::timeout(invocation.limit, execute(program, &proxy, &invocation)).await;
        let (status, printed, log) = ended.map_err(late)?.map_err(unstarted)?;
        let log = proxy.redact(&log);
        if status.success() {
            return Ok(printed);
        }
        let complaint = match log.find("Error: ") {
            _ if log.contains("out of memory") || log.contains("cannot allocate memory") => {
                "Helm needed more than 1 GiB of memory".into()
            }
            Some(start) => log[start + "Error: ".len()..].trim().chars().take(LONGEST_COMPLAINT).collect(),
            None => format!("Helm ended with {status}"),
        };
        // The way to the API broke, which says nothing of the chart.
        let is_passing = complaint.contains("the API at ") || complaint.contains("cluster unreachable");
        let failure = if is_passing { Failure::retryable(complaint) } else { Failure::terminal(complaint) };
        Err(Failure { output: log, ..failure })
    }
}

/// Into the data directory or, since a container may have none, into a temporary file.
fn unpack(archive: &[u8], kept: PathBuf) -> io::Result<PathBuf> {
    let folder = kept.parent().unwrap_or(&kept);
    let beside =
        fs::DirBuilder::new().recursive(true).mode(0o700).create(folder).and_then(|()| NamedTempFile::new_in(folder));
    let (can_keep, mut file) = (beside.is_ok(), beside.or_else(|_| NamedTempFile::new())?);
    let mut archive = tar::Archive::new(GzDecoder::new(archive));
    let mut programs = archive.entries()?.flatten().filter(|it| it.path().is_ok_and(|path| path.ends_with("helm")));
    io::copy(&mut programs.next().ok_or_else(|| io::Error::other("it has no file `helm`"))?, &mut file)?;
    file.as_file().set_permissions(fs::Permissions::from_mode(0o700))?;
    file.as_file().sync_all()?;
    if can_keep { Ok(file.persist(&kept).map(|_| kept)?) } else { Ok(file.keep()?.1) }
}

async fn execute(
    program: &Path,
    proxy: &Proxy,
    invocation: &Invocation<'_>,
) -> io::Result<(std::process::ExitStatus, String, String)> {
    let home =
        tempfile::Builder::new().prefix("kubewright-helm-").permissions(fs::Permissions::from_mode(0o700)).tempdir()?;
    let kubeconfig = json!({
        "clusters": [{"name": "it", "cluster": {"server": proxy.api_url()}}],
        "contexts": [{"name": "it", "context": {"cluster": "it"}}],
        "current-context": "it",
    });
    tokio::fs::write(home.path().join("kubeconfig"), kubeconfig.to_string()).await?;
    tokio::fs::write(home.path().join("chart.tgz"), invocation.chart).await?;
    // The program's file may have been replaced since the service started.
    let own = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
    let mut command = Command::new(own);
    command.arg(sandbox::COMMAND).arg(program).arg(proxy.port.to_string()).arg("--").args(&invocation.arguments);
    command.env_clear().current_dir(home.path()).env("HOME", home.path()).env("TMPDIR", home.path());
    command.env("KUBECONFIG", home.path().join("kubeconfig")).env("GOMEMLIMIT", "256MiB").env("GOMAXPROCS", "2");
    command.env("HTTP_PROXY", proxy.proxy_url()).env("HTTPS_PROXY", proxy.proxy_url());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn()?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    // If it does not take its input, its own words say why.
    let feeding = async move { stdin?.write_all(invocation.values.as_bytes()).await.ok() };
    let (_, printed, log) = tokio::join!(feeding, text(stdout), text(stderr));
    Ok((child.wait().await?, printed?, log?))
}

async fn text(stream: Option<impl AsyncRead + Unpin>) -> io::Result<String> {
    let mut bytes = Vec::new();
    stream.ok_or(io::ErrorKind::BrokenPipe)?.take(LONGEST_OUTPUT).read_to_end(&mut bytes).await?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
