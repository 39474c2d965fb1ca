//! Observes every cluster on an interval.

use super::Observer;
use crate::store::{Result, Store};
use std::{sync::Arc, time::Duration};
use tokio::task::JoinSet;
use uuid::Uuid;

/// The limit is on how many start, 64 a second, so that clusters with hung hosts take no one else's turn.
const BATCH: usize = 16;
const BETWEEN_BATCHES: Duration = Duration::from_millis(250);
/// Reached only when this replica is overloaded. It then leaves the turns to others.
const MAX_UNDER_WAY: usize = 1024;

/// Runs until it is dropped.
pub async fn observe_in_background(observer: Arc<Observer>, interval: Duration) {
    let mut under_way = JoinSet::new();
    loop {
        while under_way.try_join_next().is_some() {}
        // The janitor reports an outage.
        let room = BATCH.min(MAX_UNDER_WAY - under_way.len());
        let turns = take_turns(&observer.store, interval, room).await.unwrap_or_default();
        let pause = if turns.len() == BATCH { BETWEEN_BATCHES } else { Duration::from_secs(1) };
        for cluster in turns {
            let observer = observer.clone();
            under_way.spawn(async move {
                let observed = observer.refresh(cluster, interval).await;
                if let Err(error) = observed.and(observer.attend(cluster, interval).await) {
                    tracing::warn!(%cluster, %error, "background observation failed");
                }
            });
        }
        tokio::time::sleep(pause.mul_f64(rand::random_range(0.8..1.2))).await;
    }
}

async fn take_turns(store: &Store, interval: Duration, limit: usize) -> Result<Vec<Uuid>> {
    store.session().await?.take_observation_turns(interval, limit).await
}
