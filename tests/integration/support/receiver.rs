//! A receiver of webhooks.

use super::{process::eventually, tools::Python};
use axum::{
    Router,
    extract::Path,
    http::{HeaderMap, StatusCode},
    routing::any,
};
use serde_json::{Value, json};
use std::{
    collections::HashMap,
    net::SocketAddr,
    sync::{Arc, Mutex},
};
use tokio::net::TcpSocket;

/// Hangs instead of answering.
pub const SILENCE: u16 = 0;

pub struct Receiver {
    port: u16,
    socket: Option<TcpSocket>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    messages: Vec<Message>,
    /// By path. Others get 204.
    statuses: HashMap<String, u16>,
}

#[derive(Clone, Debug)]
pub struct Message {
    path: String,
    pub headers: HashMap<String, String>,
    pub text: String,
    pub event: Value,
}

impl Receiver {
    /// It refuses connections until `start`.
    pub fn down() -> Self {
        Self::bound_to(([127, 0, 0, 1], 0).into())
    }

    /// For a webhook that has been stored already.
    pub fn at(address: SocketAddr) -> Self {
        let mut receiver = Self::bound_to(address);
        receiver.start();
        receiver
    }

    fn bound_to(address: SocketAddr) -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(address).unwrap();
        Self { port: socket.local_addr().unwrap().port(), socket: Some(socket), state: Arc::default() }
    }

    pub fn up() -> Self {
        let mut receiver = Self::down();
        receiver.start();
        receiver
    }

    pub fn start(&mut self) {
        let state = self.state.clone();
        let take = async move |Path(path): Path<String>, headers: HeaderMap, text: String| {
            let status = state.lock().unwrap().statuses.get(&path).copied().unwrap_or(204);
            let headers = headers.iter().map(|(name, it)| (name.to_string(), it.to_str().unwrap().into())).collect();
            let event = serde_json::from_str(&text).unwrap_or_default();
            state.lock().unwrap().messages.push(Message { path, headers, text, event });
            if status == SILENCE {
                std::future::pending::<()>().await;
            }
            (StatusCode::from_u16(status).unwrap(), [("location", "/redirected")])
        };
        let listener = self.socket.take().unwrap().listen(128).unwrap();
        tokio::spawn(axum::serve(listener, Router::new().route("/{path}", any(take))).into_future());
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    pub fn answer(&self, path: &str, status: u16) {
        self.state.lock().unwrap().statuses.insert(path.into(), status);
    }

    pub fn messages(&self, path: &str) -> Vec<Message> {
        self.state.lock().unwrap().messages.iter().filter(|message| message.path == path).cloned().collect()
    }

    /// Waits until there are at least `count`.
    pub async fn await_messages(&self, path: &str, count: usize) -> Vec<Message> {
        let what = format!("{count} messages at {path}");
        eventually(&what, async || Some(self.messages(path)).filter(|all| all.len() >= count)).await
    }
}

impl Message {
    pub fn id(&self) -> &str {
        &self.headers["webhook-id"]
    }

    /// Judged by the `standardwebhooks` package.
    pub fn is_signed_with(&self, python: &Python, secret: &Value) -> bool {
        python.call("verify", json!([secret, self.text, self.headers])) == true
    }
}
