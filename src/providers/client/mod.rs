//! Calls to the APIs of clouds and managed services, within each credential's rate limit.

pub mod api;
pub mod budget;
mod endpoints;

pub use api::Error;
pub use budget::Urgency;
pub use endpoints::{ChannelServers, Endpoints, http_url};

use api::{Api, Dialect};
use budget::{Allowance, Budget};
use kubewright_core::desired::digest;
use kubewright_transport::net;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

/// What all users of one credential share.
pub(crate) struct Account {
    budget: Budget,
    /// An access token, a role's session or the offset of the vendor's clock, and when it expires.
    pub token: tokio::sync::Mutex<Option<(String, Instant)>>,
    /// Held for edits that the cloud takes one at a time.
    pub turn: tokio::sync::Mutex<()>,
}

pub struct Clouds {
    pub(crate) endpoints: Endpoints,
    /// For one call.
    timeout: Duration,
    pub(crate) http: net::Client,
    /// By the digest of their secret.
    accounts: Mutex<HashMap<String, Arc<Account>>>,
}

impl Clouds {
    pub fn new(endpoints: Endpoints, timeout: Duration, http: net::Client) -> Self {
        Self { endpoints, timeout, http, accounts: Mutex::default() }
    }

    /// How long a write may take to show in reads. OVH allows two minutes.
    pub fn lag(&self) -> Duration {
        self.timeout * 4
    }

    pub(crate) fn api(&self, dialect: &'static Dialect, secret: &str, urgency: Urgency) -> Api<'_> {
        let account = self.account(secret, dialect.allowance);
        Api { http: &self.http, dialect, account, urgency, timeout: self.timeout }
    }

    fn account(&self, secret: &str, allowance: Allowance) -> Arc<Account> {
        let mut accounts = self.accounts.lock().unwrap_or_else(PoisonError::into_inner);
        accounts.retain(|_, account| Arc::strong_count(account) > 1 || !account.budget.is_long_unused());
        let new = || Arc::new(Account { budget: Budget::new(allowance), token: None.into(), turn: ().into() });
        accounts.entry(digest(secret.as_bytes())).or_insert_with(new).clone()
    }
}
