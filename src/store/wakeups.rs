//! Wakes a worker for a cluster, through `graphile_worker`.
//!
//! A wake-up carries only the cluster's id, so one that is late or repeated does no harm. It names no queue: the
//! lease keeps runs apart, and a queue can be left locked for good by a worker that was frozen.

use super::{Result, Session, pool::SESSION_SETTINGS};
use sqlx::{
    PgPool, Row,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use std::time::Duration;
use uuid::Uuid;

pub const WAKE_TASK: &str = "wake_cluster";

/// The connections on which `graphile_worker` listens and fetches.
pub fn queue_pool(options: &PgConnectOptions) -> PgPool {
    PgPoolOptions::new()
        .max_connections(3)
        .acquire_timeout(Duration::from_secs(5))
        .after_connect(|connection, _| {
            Box::pin(async move { sqlx::Executor::execute(connection, SESSION_SETTINGS.as_str()).await.map(drop) })
        })
        .connect_lazy_with(options.clone())
}

impl Session {
    /// Replaces the pending wake-ups of clusters that this transaction has locked.
    pub async fn wake(&mut self, clusters: &[Uuid], delay: Duration) -> Result<()> {
        let sql = "with due as (
                update clusters set wake_at = clock_timestamp() + make_interval(secs => $2) where uid = any($1)
                returning uid, wake_at)
            select (graphile_worker.add_job($3, json_build_object('cluster', uid),
                run_at => wake_at, max_attempts => 1, job_key => uid::text)).id from due";
        self.execute(sqlx::query(sql).bind(clusters).bind(delay.as_secs_f64()).bind(WAKE_TASK)).await.map(drop)
    }

    pub async fn clear_wake(&mut self, cluster: Uuid) -> Result<()> {
        let sql = "update clusters set wake_at = null where uid = $1 and wake_at is not null";
        self.execute(sqlx::query(sql).bind(cluster)).await.map(drop)
    }

    /// Locks clusters whose lease has lapsed or whose wake-up was lost, and for which none is on its way.
    pub async fn lock_neglected_clusters(&mut self, limit: i64) -> Result<Vec<Uuid>> {
        let sql = "select uid from clusters c where uid = any(array(
                select cluster_uid from leases where expires_at < now()
                union select uid from clusters where wake_at < now() - interval '2 s'))
            and not exists (select from graphile_worker._private_jobs j
                where j.key = c.uid::text and j.is_available and j.run_at <= now())
            limit $1 for no key update skip locked";
        self.all(sqlx::query(sql).bind(limit)).await?.iter().map(|row| Ok(row.try_get("uid")?)).collect()
    }

    /// Deletes the wake-ups that died with the worker that had fetched them.
    pub async fn delete_dead_wakeups(&mut self) -> Result<()> {
        let sql = "delete from graphile_worker._private_jobs
            where not is_available and coalesce(locked_at, updated_at) < now() - interval '5 min'";
        self.execute(sqlx::query(sql)).await.map(drop)
    }
}
