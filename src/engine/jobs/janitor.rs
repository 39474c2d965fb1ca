//! Makes up for lost workers and lost wake-ups, and forgets what is old. Every worker runs one.

use crate::store::{Result, Retention, Store};
use std::time::Duration;

const ROUND: Duration = Duration::from_secs(1);
const CLUSTERS_PER_ROUND: i64 = 500;

/// Runs until it is dropped.
pub async fn rescue(store: Store) {
    let mut failing = false;
    loop {
        let result = wake_neglected(&store).await;
        match &result {
            Err(error) if !failing => tracing::warn!(%error, "jobs are on hold"),
            Ok(()) if failing => tracing::info!("the database is back"),
            _ => {}
        }
        failing = result.is_err();
        tokio::time::sleep(ROUND).await;
    }
}

async fn wake_neglected(store: &Store) -> Result<()> {
    if store.session().await?.end_frozen_sessions().await? > 0 {
        tracing::warn!("ended the database session of a frozen replica");
    }
    let mut transaction = store.begin().await?;
    let clusters = transaction.lock_neglected_clusters(CLUSTERS_PER_ROUND).await?;
    if !clusters.is_empty() {
        transaction.wake(&clusters, Duration::ZERO).await?;
    }
    transaction.commit().await
}

/// Runs until it is dropped.
pub async fn tidy(store: Store, retention: Retention) {
    let interval = (retention.shortest() / 2).clamp(ROUND, Duration::from_secs(600));
    loop {
        if let Err(error) = prune(&store, retention).await.and(store.prune_records(retention).await) {
            tracing::warn!(%error, "cannot delete what is old");
        }
        tokio::time::sleep(interval).await;
    }
}

async fn prune(store: &Store, retention: Retention) -> Result<()> {
    while store.session().await?.prune(retention).await? > 0 {}
    store.session().await?.delete_dead_wakeups().await
}
