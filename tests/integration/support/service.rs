//! The real `kubewright serve`. It is a `Client` of itself, and prints the end of its log if the test fails.

use super::{
    client::Client,
    postgres::Postgres,
    process::{eventually, is_running, signal},
};
use nix::sys::signal::Signal;
use serde_json::Value;
use std::{
    env,
    fs::{self, File},
    ops::Deref,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::Duration,
};
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_kubewright");
pub const TOKEN: &str = "the-admin-token-of-these-tests";
pub const ENCRYPTION_KEY: &str = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";

pub struct Service {
    /// What `restart` runs.
    pub command: Command,
    client: Client,
    process: Option<Child>,
    directory: TempDir,
}

impl Service {
    /// With a private Postgres, a generated key and a generated token.
    pub async fn start() -> Self {
        Self::start_with(&[]).await
    }

    /// `flags` may also override the guard's own settings, such as `--kubeadm-channel-url`.
    pub async fn start_with(flags: &[&str]) -> Self {
        let mut service = Self::prepare(Path::new(PROGRAM), flags);
        service.restart().await;
        service
    }

    pub async fn replica(postgres: &Postgres, flags: &[&str]) -> Self {
        let mut service = Self::prepare_replica(postgres, flags);
        service.restart().await;
        service
    }

    pub fn prepare_replica(postgres: &Postgres, flags: &[&str]) -> Self {
        let mut service = Self::prepare(Path::new(PROGRAM), flags);
        service.command.env("DATABASE_URL", postgres.url());
        service.command.env("KUBEWRIGHT_ADMIN_TOKEN", TOKEN).env("KUBEWRIGHT_ENCRYPTION_KEY", ENCRYPTION_KEY);
        service
    }

    /// Runs nothing until `restart`. Background observation is off, so that tests can count what hosts see.
    pub fn prepare(program: &Path, flags: &[&str]) -> Self {
        super::needs::require("postgres");
        let directory = tempfile::Builder::new().prefix("kubewright-").tempdir().unwrap();
        let mut command = clean_command(program);
        command.arg("serve").args(flags).current_dir(directory.path()).stdout(Stdio::null()).envs([
            ("KUBEWRIGHT_LISTEN", "127.0.0.1:0"),
            ("KUBEWRIGHT_DATA_DIR", "data"),
            ("KUBEWRIGHT_LOG_FORMAT", "json"),
            ("KUBEWRIGHT_OBSERVE_INTERVAL", "0s"),
        ]);
        for server in
            ["KUBEADM_CHANNEL", "HETZNER", "GCE", "GCE_TOKEN", "GCE_OS_LOGIN", "OVH", "OVH_TOKEN", "EKS", "HELM"]
        {
            command.env(format!("KUBEWRIGHT_{server}_URL"), "http://127.0.0.1:1");
        }
        Self { command, client: Client::new("", ""), process: None, directory }
    }

    /// Starts it with the data that it had, on a new port.
    pub async fn restart(&mut self) {
        if let Err(log) = self.try_restart().await {
            panic!("the service did not start: {log}");
        }
    }

    /// The error is what it logged before it failed.
    pub async fn try_restart(&mut self) -> Result<(), String> {
        assert!(self.process.is_none(), "it is still running");
        let (path, start) = (self.directory.path().join("log"), self.log().len());
        let log = File::options().create(true).append(true).open(path).unwrap();
        self.process = Some(self.command.stderr(log).spawn().unwrap());
        let url = eventually("the service to listen", async || {
            let exit = self.process.as_mut().unwrap().try_wait().unwrap();
            let log = self.log().split_off(start);
            let url = events(&log, "listening").pop().map(|event| event["url"].as_str().unwrap().to_owned());
            exit.inspect(|status| assert!(!status.success(), "{log}")).map(|_| Err(log)).or(url.map(Ok))
        });
        let url = url.await.inspect_err(|_| self.process = None)?;
        let token = fs::read_to_string(self.data_dir().join("admin-token")).unwrap_or(TOKEN.into());
        self.client = Client::new(&url, token.trim());
        Ok(())
    }

    pub fn directory(&self) -> &Path {
        self.directory.path()
    }

    pub fn data_dir(&self) -> PathBuf {
        self.directory.path().join("data")
    }

    /// The command line, set up to talk to this service, and with its environment for `admin`.
    pub fn cli(&self) -> Command {
        let mut command = clean_command(Path::new(self.command.get_program()));
        command.envs(self.command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.env("KUBEWRIGHT_DATA_DIR", self.data_dir());
        command.env("KUBEWRIGHT_URL", &self.url).env("KUBEWRIGHT_TOKEN", &self.token);
        command
    }

    /// One JSON object a line, across restarts.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.directory.path().join("log")).unwrap_or_default()).into_owned()
    }

    /// The logged events whose message starts with this, such as `run started` or `step finished`.
    pub fn events(&self, message: &str) -> Vec<Value> {
        events(&self.log(), message)
    }

    pub async fn await_event(&self, message: &str) -> Value {
        eventually(message, async || self.events(message).pop()).await
    }

    pub fn pid(&self) -> u32 {
        self.process.as_ref().expect("it is running").id()
    }

    /// The private Postgres, if it is running.
    pub fn postgres_pid(&self) -> Option<u32> {
        fs::read_to_string(self.data_dir().join("postgres/data/postmaster.pid")).ok()?.lines().next()?.parse().ok()
    }

    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().unwrap();
            process.wait().unwrap();
        }
    }

    pub fn freeze(&self) {
        signal(self.pid(), Signal::SIGSTOP);
        // On a busy machine, threads run on for a while after the signal.
        let threads = || fs::read_dir(format!("/proc/{}/task", self.pid())).unwrap().flatten();
        let runs =
            |task: fs::DirEntry| fs::read_to_string(task.path().join("stat")).is_ok_and(|it| !it.contains(") T "));
        while threads().any(runs) {
            thread::sleep(Duration::from_millis(5));
        }
    }

    pub fn thaw(&self) {
        signal(self.pid(), Signal::SIGCONT);
    }

    pub async fn terminate(&mut self) -> ExitStatus {
        signal(self.pid(), Signal::SIGTERM);
        let process = self.process.as_mut().unwrap();
        let status = eventually("the service to stop", async || process.try_wait().unwrap()).await;
        self.process = None;
        status
    }
}

impl Deref for Service {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let postgres = self.postgres_pid();
        self.kill();
        // It follows its parent, and needs its directory until then.
        for _ in (0..500).take_while(|_| postgres.is_some_and(is_running)) {
            thread::sleep(Duration::from_millis(20));
        }
        if thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log.lines().collect();
            eprintln!("--- the log of {}\n{}", self.url, lines[lines.len().saturating_sub(60)..].join("\n"));
        }
    }
}

/// Nothing of the developer's own settings reaches it, such as a real `DATABASE_URL`.
fn clean_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("PATH", env::var_os("PATH").unwrap_or_default()).stdin(Stdio::null());
    command
}

fn events(log: &str, message: &str) -> Vec<Value> {
    let events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    events.filter(|event| event["message"].as_str().is_some_and(|text| text.starts_with(message))).collect()
}
