//! A real S3-compatible server, with one empty bucket.

use super::{process::eventually, tools};
use std::{
    fs,
    net::{TcpListener, TcpStream},
    process::{Child, Command, Stdio},
};
use tempfile::TempDir;

const USER: &str = "the-test-user";
const PASSWORD: &str = "the-test-password";

pub struct Minio {
    port: u16,
    process: Child,
    _directory: TempDir,
}

impl Minio {
    pub async fn start() -> Self {
        let directory = tempfile::tempdir().unwrap();
        fs::create_dir(directory.path().join("backups")).unwrap();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command = Command::new(tools::find("minio", "minio/bin/minio"));
        command.args(["server", "--address", &format!("127.0.0.1:{port}")]).arg(directory.path()).stdout(Stdio::null());
        command.envs([
            ("MINIO_ROOT_USER", USER),
            ("MINIO_ROOT_PASSWORD", PASSWORD),
            ("MINIO_BROWSER", "off"),
            ("MINIO_UPDATE", "off"),
        ]);
        let process = command.spawn().unwrap();
        let minio = Self { port, process, _directory: directory };
        eventually("minio to listen", async || TcpStream::connect(("127.0.0.1", port)).ok()).await;
        minio
    }

    /// Makes it the service's destination `bucket`.
    pub fn environment(&self) -> [(&'static str, String); 3] {
        let place = format!("bucket=s3://backups/of/tests?region=us-east-1&endpoint=http://127.0.0.1:{}", self.port);
        [
            ("KUBEWRIGHT_BACKUP_DESTINATIONS", place),
            ("KUBEWRIGHT_BACKUP_BUCKET_ACCESS_KEY_ID", USER.into()),
            ("KUBEWRIGHT_BACKUP_BUCKET_SECRET_ACCESS_KEY", PASSWORD.into()),
        ]
    }
}

impl Drop for Minio {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
