//! Keeps one caller from crowding out the others. Each replica counts for itself.

use super::{Caller, caller::Identity};
use crate::service::{Error, Result};
use governor::{DefaultKeyedRateLimiter, Quota, clock::Clock};
use std::{
    collections::HashMap,
    num::NonZeroU32,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

const DEFAULT_RATE: u32 = 100;
const MAX_STREAMS: usize = 256;

/// Requests a second for each caller, and 0 for no limit. The default spares the admin token.
#[derive(Clone, Copy)]
pub struct RateLimit(pub Option<u32>);

pub struct Limits {
    requests: Option<DefaultKeyedRateLimiter<Identity>>,
    spares_admin: bool,
    /// Each open stream holds a clone.
    streams: Mutex<HashMap<Identity, Arc<()>>>,
}

impl Limits {
    pub fn new(RateLimit(rate): RateLimit) -> Self {
        let quota = |rate: NonZeroU32| Quota::per_second(rate).allow_burst(rate.saturating_add(rate.get()));
        let requests = NonZeroU32::new(rate.unwrap_or(DEFAULT_RATE)).map(quota).map(DefaultKeyedRateLimiter::keyed);
        Self { requests, spares_admin: rate.is_none(), streams: Mutex::default() }
    }

    pub fn count_request(&self, caller: &Caller) -> Result<()> {
        let applies = !(self.spares_admin && caller.is_admin_token());
        let Some(limiter) = self.requests.as_ref().filter(|_| applies) else { return Ok(()) };
        if rand::random_ratio(1, 10_000) {
            limiter.retain_recent();
        }
        limiter.check_key(&caller.identity).map_err(|until| {
            Error::RateLimited("too many requests; wait, and try again", until.wait_time_from(limiter.clock().now()))
        })
    }

    /// The place is held until the result is dropped.
    pub fn open_stream(&self, caller: &Caller) -> Result<Arc<()>> {
        let mut streams = self.streams.lock().unwrap_or_else(PoisonError::into_inner);
        streams.retain(|_, open| Arc::strong_count(open) > 1);
        let open = streams.entry(caller.identity.clone()).or_default();
        if Arc::strong_count(open) > MAX_STREAMS {
            return Err(Error::RateLimited(
                "too many streams are open; watch the project instead",
                Duration::from_secs(15),
            ));
        }
        Ok(open.clone())
    }
}
