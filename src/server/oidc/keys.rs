//! Keeps the provider's signing keys.

use super::{Unavailable, describe, json};
use anyhow::Context;
use jsonwebtoken::{DecodingKey, jwk::Jwk};
use kubewright_transport::net;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::sync::{Mutex, watch};
use url::Url;

const REFRESH_AFTER: Duration = Duration::from_secs(5 * 60);
/// A provider that is down locks nobody out for this long.
const TRUST_FOR: Duration = Duration::from_secs(24 * 3600);
/// Anyone can send a token with an unknown key, and must not make us flood the provider.
const BETWEEN_FETCHES: Duration = Duration::from_secs(5);

/// When it ended, and how.
type Fetch = (Instant, Result<(), Unavailable>);

pub struct KeyCache(Arc<Inner>);

struct Inner {
    client: net::Client,
    issuer: String,
    jwks_url: Option<Url>,
    keys: watch::Sender<Option<KeySet>>,
    /// It is locked during the next.
    last_fetch: Arc<Mutex<Option<Fetch>>>,
}

struct KeySet {
    fetched_at: Instant,
    keys: Vec<(Option<String>, DecodingKey)>,
}

impl KeyCache {
    pub fn new(client: net::Client, issuer: &str, jwks_url: Option<Url>) -> Self {
        let (keys, last_fetch) = (watch::Sender::new(None), Arc::default());
        Self(Arc::new(Inner { client, issuer: issuer.to_owned(), jwks_url, keys, last_fetch }))
    }

    /// The keys with this id, or all of them.
    pub async fn find(&self, id: Option<&str>) -> Result<Vec<DecodingKey>, Unavailable> {
        let (keys, age) = self.0.known(id);
        if !keys.is_empty() && age < REFRESH_AFTER {
            return Ok(keys);
        }
        let turn = match self.0.last_fetch.clone().try_lock_owned() {
            Ok(turn) => turn,
            Err(_) if !keys.is_empty() => return Ok(keys),
            Err(_) => self.0.last_fetch.clone().lock_owned().await,
        };
        let inner = self.0.clone();
        // A task of its own, so that a caller who hangs up does not cut it short.
        let fetching = tokio::spawn(async move {
            let mut last = turn;
            if let Some((_, result)) = last.as_ref().filter(|(at, _)| at.elapsed() < BETWEEN_FETCHES) {
                return result.clone();
            }
            let result = inner.fetch().await.map_err(|error| Unavailable(format!("{error:#}")));
            let result = result.inspect_err(|error| tracing::warn!(%error, "OIDC"));
            last.insert((Instant::now(), result)).1.clone()
        });
        let result = fetching.await.unwrap_or_else(|error| Err(Unavailable(error.to_string())));
        let (keys, _) = self.0.known(id);
        if keys.is_empty() { result.map(|()| keys) } else { Ok(keys) }
    }
}

impl Inner {
    fn known(&self, id: Option<&str>) -> (Vec<DecodingKey>, Duration) {
        let set = self.keys.borrow();
        let Some(set) = set.as_ref().filter(|set| set.fetched_at.elapsed() < TRUST_FOR) else {
            return Default::default();
        };
        let named = set.keys.iter().filter(|(own, _)| id.is_none() || own.as_deref() == id);
        (named.map(|(_, key)| key.clone()).collect(), set.fetched_at.elapsed())
    }

    async fn fetch(&self) -> anyhow::Result<()> {
        let url = match &self.jwks_url {
            Some(url) => url.to_string(),
            None => {
                let description = describe(&self.client, &self.issuer).await?;
                description["jwks_uri"].as_str().context("the discovery document gives no jwks_uri")?.to_owned()
            }
        };
        let set = json(&self.client, &url).await?;
        // One key of a kind that we do not know must not spoil the others.
        let listed = set["keys"].as_array().with_context(|| format!("{url} is no key set"))?.iter();
        let keys = listed.filter(|key| key["use"] != "enc").filter_map(|key| {
            let key: Jwk = serde_json::from_value(key.clone()).ok()?;
            Some((key.common.key_id.clone(), DecodingKey::from_jwk(&key).ok()?))
        });
        self.keys.send_replace(Some(KeySet { fetched_at: Instant::now(), keys: keys.collect() }));
        Ok(())
    }
}
