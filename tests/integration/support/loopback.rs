//! Hosts that never answer, for tests that need no cluster.

use serde_json::{Value, json};
use std::{
    fs,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};
use tokio::{
    net::TcpSocket,
    task::{JoinHandle, JoinSet},
};

/// A port on the loopback address, which no one else can take while this lives.
pub struct DeadHost {
    pub port: u16,
    connections: Arc<AtomicUsize>,
    task: JoinHandle<()>,
}

impl DeadHost {
    pub fn refusing() -> Self {
        Self::new(false)
    }

    /// It accepts connections, and says nothing until it is dropped.
    pub fn hanging() -> Self {
        Self::new(true)
    }

    fn new(listens: bool) -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let (port, connections) = (socket.local_addr().unwrap().port(), Arc::new(AtomicUsize::new(0)));
        let counter = connections.clone();
        let task = tokio::spawn(async move {
            if !listens {
                return std::future::pending().await;
            }
            let (listener, mut held) = (socket.listen(1024).unwrap(), JoinSet::new());
            while let Ok((mut connection, _)) = listener.accept().await {
                counter.fetch_add(1, Ordering::Relaxed);
                held.spawn(async move { tokio::io::copy(&mut connection, &mut tokio::io::sink()).await });
            }
        });
        Self { port, connections, task }
    }

    pub fn connections(&self) -> usize {
        self.connections.load(Ordering::Relaxed)
    }

    /// How plans, drift and errors name it.
    pub fn name(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub fn entry(&self) -> Value {
        json!({"address": "127.0.0.1", "ssh": {"port": self.port}})
    }

    /// A cluster of this one controller, reached with the credential `key`.
    pub fn manifest(&self) -> Value {
        json!({"spec": {
            "distribution": "kubeadm",
            "version": "v1.32.3",
            "artifacts": {"mirror": "http://127.0.0.1:1"},
            "ssh": {"credential": "key"},
            "pools": [{"name": "control", "role": "controller", "hosts": [self.entry()]}],
        }})
    }
}

impl Drop for DeadHost {
    fn drop(&mut self) {
        self.task.abort();
    }
}

pub fn new_private_key() -> String {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("key");
    let status = Command::new("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(&path).status();
    assert!(status.expect("ssh-keygen is installed").success());
    fs::read_to_string(path).unwrap()
}
