//! Runs scripts as root on hosts, over pooled SSH connections.

use crate::model::{credential::SshCredential, problem::FieldError};
use bytes::Bytes;
use futures::stream::BoxStream;
use std::{io, sync::Arc, time::Duration};
use tokio::io::{AsyncRead, AsyncWrite};

/// A decoded private key, with the sudo password that goes with it.
pub struct Identity;

impl Identity {
    /// Slow for a key with a passphrase. The error's path is relative to the credential, such as `/ssh/passphrase`.
    pub fn decode(credential: &SshCredential) -> Result<Self, FieldError> {
        Ok(Self)
    }

    pub fn fingerprint(&self) -> String {
        String::new()
    }
}

/// The `SHA256:` fingerprint of a public key line. A fingerprint is returned as it is.
pub fn fingerprint(host_key: &str) -> Option<String> {
    unimplemented!()
}

#[derive(Clone)]
pub struct Target {
    pub address: String,
    pub port: u16,
    pub user: String,
    pub identity: Arc<Identity>,
    /// A public key line or a `SHA256:` fingerprint. `None` accepts any key.
    pub host_key: Option<String>,
    pub bastion: Option<Box<Target>>,
}

/// Each message names the host and the cause.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// No answer, a refused connection, or one lost on the way.
    #[error("{0}")]
    Unreachable(String),
    /// The host took the command, but it did not end in time.
    #[error("{0}")]
    TimedOut(String),
    #[error("{0}")]
    HostKeyChanged(String),
    #[error("{0}")]
    LoginRefused(String),
    /// The user could log in, but not become root.
    #[error("{0}")]
    NoRoot(String),
    #[error("{0}")]
    ForwardingRefused(String),
}

pub struct Output {
    pub status: u32,
    /// Only what the script printed.
    pub stdout: String,
    pub stderr: String,
}

#[derive(Clone, Default)]
pub struct Pool;

impl Pool {
    /// A session on a pooled connection, or on a new one. `patience` bounds connecting, and later each wait for the
    /// host to open a channel.
    pub async fn connect(&self, target: &Target, patience: Duration) -> Result<Session, Error> {
        unimplemented!()
    }
}

pub trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}

#[derive(Clone)]
pub struct Session;

impl Session {
    /// The key that the host showed, as a public key line without a comment.
    pub fn host_key(&self) -> String {
        unimplemented!()
    }

    pub fn bastion_key(&self) -> Option<String> {
        unimplemented!()
    }

    /// Runs a POSIX shell script as root in a clean environment, with nothing on its input. A script that arrives
    /// only in part does not run.
    pub async fn run(&self, script: &str, limit: Duration) -> Result<Output, Error> {
        unimplemented!()
    }

    /// The same, with `input` streamed to the script.
    pub async fn run_with_input(
        &self,
        script: &str,
        input: BoxStream<'_, io::Result<Bytes>>,
        limit: Duration,
    ) -> Result<Output, Error> {
        unimplemented!()
    }

    /// A TCP connection made from the host.
    pub async fn tunnel(&self, address: &str, port: u16) -> Result<Box<dyn Duplex>, Error> {
        unimplemented!()
    }
}

/// Quotes text so that a POSIX shell reads it as one word, unchanged.
pub fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
