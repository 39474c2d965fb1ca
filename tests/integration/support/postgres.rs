//! A Postgres of the test's own, for several replicas to share.

use super::process::{eventually, signal};
use nix::{
    sys::signal::Signal,
    unistd::{User, geteuid},
};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use std::{
    env, fs,
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};
use tempfile::TempDir;

/// It listens on a Unix socket, and so is in reach from any network namespace.
pub struct Postgres {
    directory: TempDir,
    server: Option<Child>,
}

impl Postgres {
    pub async fn start() -> Self {
        super::needs::require("postgres");
        let directory = tempfile::Builder::new().prefix("kubewright-pg-").tempdir_in("/tmp").unwrap();
        if let Some(user) = unprivileged_user() {
            std::os::unix::fs::chown(directory.path(), Some(user.uid.as_raw()), None).unwrap();
        }
        let mut postgres = Self { directory, server: None };
        let mut initdb = postgres.command("initdb");
        let output = initdb.args(["--no-sync", "--locale=C", "-EUTF8", "-Atrust", "-Utest"]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        postgres.resume().await;
        postgres
    }

    pub fn url(&self) -> String {
        format!("postgres://test@localhost:5432/postgres?host={}", self.directory.path().display())
    }

    pub async fn connect(&self) -> PgConnection {
        PgConnection::connect(&self.url()).await.unwrap()
    }

    /// The one `bigint` that a query gives.
    pub async fn number(&self, sql: &str) -> i64 {
        sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&mut self.connect().await).await.unwrap()
    }

    pub async fn execute(&self, sql: &str) {
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut self.connect().await).await.unwrap();
    }

    /// Until the one cluster has been observed anew.
    pub async fn await_observation(&self) {
        let sql = "select coalesce(extract(epoch from observed_at) * 1000, 0)::bigint from observations";
        let before = self.number(sql).await;
        eventually("another observation", async || (self.number(sql).await > before).then_some(())).await;
    }

    /// Everything in the database, as text.
    pub fn dump(&self) -> String {
        let mut dump = self.command("pg_dump");
        let output = dump.arg("-h").arg(self.directory.path()).args(["-Utest", "postgres"]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs what `pg_dump` wrote.
    pub fn load(&self, dump: &Path) {
        let mut psql = self.command("psql");
        psql.arg("-h").arg(self.directory.path()).args(["-Utest", "-Xq", "-vON_ERROR_STOP=1", "postgres"]);
        let output = psql.stdin(fs::File::open(dump).unwrap()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    /// Makes it listen on 127.0.0.1:5432 too, with TLS. Each test has a network of its own.
    pub async fn listen_with_tls(&mut self, certificate: &str, key: &str) {
        let data = self.directory.path().join("data");
        for (name, text) in [("server.crt", certificate), ("server.key", key)] {
            fs::write(data.join(name), text).unwrap();
            fs::set_permissions(data.join(name), fs::Permissions::from_mode(0o600)).unwrap();
            std::os::unix::fs::chown(data.join(name), Some(data.metadata().unwrap().uid()), None).unwrap();
        }
        self.crash();
        self.resume_with(&["--listen_addresses=127.0.0.1", "--ssl=on"]).await;
    }

    /// Stops it without a checkpoint, so that it has to recover.
    pub fn crash(&mut self) {
        if let Some(mut server) = self.server.take() {
            signal(server.id(), Signal::SIGQUIT);
            server.wait().unwrap();
        }
    }

    pub async fn resume(&mut self) {
        self.resume_with(&["--listen_addresses="]).await;
    }

    async fn resume_with(&mut self, settings: &[&str]) {
        let mut server = self.command("postgres");
        server.arg("-k").arg(self.directory.path()).arg("--fsync=off").args(settings);
        self.server = Some(server.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        eventually("Postgres to start", async || PgConnection::connect(&self.url()).await.ok()).await;
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(programs().join(program));
        command.env_clear().env("PGDATA", self.directory.path().join("data")).current_dir("/");
        if let Some(user) = unprivileged_user() {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}

/// Who to become, if the tests run as root.
pub fn unprivileged_user() -> Option<User> {
    geteuid().is_root().then(|| User::from_name("nobody").unwrap().expect("there is a user `nobody`"))
}

fn programs() -> PathBuf {
    let debian =
        fs::read_dir("/usr/lib/postgresql").into_iter().flatten().map(|entry| entry.unwrap().path().join("bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    debian.chain(env::split_paths(&path)).find(|place| place.join("initdb").exists()).expect("Postgres is installed")
}
