//! A server that plays back replies which the real service gives rarely, or which only a newer one would give.

use super::*;
use axum::{Router, extract::Request, http::StatusCode};
use serde_json::json;
use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};
use tokio::{net::TcpListener, runtime::Runtime};

pub const JOB: &str = "00000000-0000-0000-0000-000000000001";
pub const NEXT_JOB: &str = "00000000-0000-0000-0000-000000000002";
pub const TIME: &str = "2026-12-25T10:00:00Z";

pub struct Scripted {
    url: String,
    requests: Arc<Mutex<Vec<String>>>,
    _runtime: Runtime,
}

impl Scripted {
    pub fn new(replies: impl IntoIterator<Item = (u16, Value)>) -> Self {
        let replies = Arc::new(Mutex::new(VecDeque::from_iter(replies)));
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let log = requests.clone();
        let answer = move |request: Request| async move {
            let line = format!("{} {}", request.method(), request.uri());
            axum::body::to_bytes(request.into_body(), usize::MAX).await.unwrap();
            log.lock().unwrap().push(line.replace("/v1/projects/default", ""));
            let (status, body) = replies.lock().unwrap().pop_front().unwrap_or((400, problem("the script has ended")));
            (StatusCode::from_u16(status).unwrap(), body.as_str().map_or_else(|| body.to_string(), str::to_owned))
        };
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
        Self { url, requests, _runtime: runtime }
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = kubewright(arguments);
        command.envs(self.environment());
        command
    }

    /// Runs a command with [`SPEC`] as its input.
    pub fn run(&self, arguments: &str) -> Outcome {
        run(&mut self.command(arguments), SPEC)
    }

    /// Runs a command on a pseudo-terminal, and types `keys` into it.
    pub fn run_on_terminal(&self, arguments: &str, keys: &str) -> Outcome {
        let mut script = Command::new("script");
        script.args(["--quiet", "--return", "--command", &format!(r#""$PROGRAM" {arguments}"#), "/dev/null"]);
        script.env_clear().envs(self.environment()).env("PROGRAM", PROGRAM).env("TERM", "xterm");
        run(script.stdin(Stdio::piped()).stdout(Stdio::piped()), keys)
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    fn environment(&self) -> [(&str, &str); 2] {
        [("KUBEWRIGHT_URL", &self.url), ("KUBEWRIGHT_TOKEN", "token")]
    }
}

pub fn with(mut base: Value, changes: Value) -> Value {
    json_patch::merge(&mut base, &changes);
    base
}

pub fn problem(detail: &str) -> Value {
    json!({"code": "scripted", "detail": detail})
}

pub fn cluster() -> Value {
    json!({
        "metadata": {"name": "demo", "generation": 1, "createdAt": TIME},
        "spec": {"distribution": "kubeadm"},
        "status": {"phase": "ready", "observedGeneration": 1, "jobId": JOB, "conditions": [], "pools": []},
        "drift": {"state": "inSync", "observedAt": TIME, "items": [], "unknown": []},
    })
}

pub fn step(state: &str) -> Value {
    json!({"id": "join/a", "action": "join", "host": "a", "summary": "Join the cluster", "dependsOn": [],
           "disruptive": false, "destructive": false, "state": state, "startedAt": TIME})
}

pub fn job(state: &str, steps: &[Value]) -> Value {
    json!({"id": JOB, "cluster": "demo", "kind": "reconcile", "state": state, "requestedBy": "admin",
           "createdAt": TIME, "steps": steps})
}
