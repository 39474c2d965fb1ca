//! One writer per cluster: a lease says who it is, and the epoch refuses everyone before it.

use super::{Result, Session, columns::check_format};
use sqlx::{FromRow, Row};
use std::time::Duration;
use uuid::Uuid;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromRow)]
pub struct Lease {
    #[sqlx(rename = "cluster_uid")]
    pub cluster: Uuid,
    pub epoch: i64,
}

/// A lease that is still its holder's.
#[derive(FromRow)]
pub struct Renewal {
    #[sqlx(flatten)]
    pub lease: Lease,
    /// False if someone had it locked.
    pub extended: bool,
    /// Its job has been cancelled or superseded, or is out of time.
    pub stop: bool,
}

impl Session {
    pub async fn is_leased(&mut self, cluster: Uuid) -> Result<bool> {
        let sql = "select expires_at > clock_timestamp() as live from leases where cluster_uid = $1 for update";
        Ok(self.optional(sqlx::query(sql).bind(cluster)).await?.map(|row| row.try_get("live")).transpose()?
            == Some(true))
    }

    pub async fn take_lease(&mut self, cluster: Uuid, job: Uuid, term: Duration) -> Result<Lease> {
        let sql =
            "with raised as (update clusters set epoch = epoch + 1, wake_at = null where uid = $1 returning epoch)
            insert into leases (cluster_uid, epoch, job_id, expires_at)
            select $1, epoch, $2, clock_timestamp() + make_interval(secs => $3) from raised returning epoch";
        let row = self.one(sqlx::query(sql).bind(cluster).bind(job).bind(term.as_secs_f64())).await?;
        Ok(Lease { cluster, epoch: row.try_get("epoch")? })
    }

    pub async fn end_lease(&mut self, cluster: Uuid) -> Result<()> {
        self.execute(sqlx::query("delete from leases where cluster_uid = $1").bind(cluster)).await.map(drop)
    }

    /// Whether the lease still stands. If so, the cluster is locked, so it stands until the transaction ends.
    pub async fn fence(&mut self, lease: Lease) -> Result<bool> {
        let lock = sqlx::query("select format from clusters where uid = $1 and epoch = $2 for no key update");
        let Some(row) = self.optional(lock.bind(lease.cluster).bind(lease.epoch)).await? else { return Ok(false) };
        if let Err(error) = check_format(&row) {
            tracing::warn!(%error, "leaving the cluster to a newer replica");
            return Ok(false);
        }
        // A statement of its own, to see what whoever held the lock before has done.
        let check = "select from leases where cluster_uid = $1 and epoch = $2";
        Ok(self.execute(sqlx::query(check).bind(lease.cluster).bind(lease.epoch)).await? == 1)
    }

    pub async fn is_told_to_stop(&mut self, job: Uuid) -> Result<bool> {
        let sql = "select 1 from jobs where id = $1
            and (cancelled_by is not null or superseded_by is not null or deadline <= now())";
        Ok(self.optional(sqlx::query(sql).bind(job)).await?.is_some())
    }

    /// Renews any number of leases without waiting for a lock. Those left out of the result have been lost.
    pub async fn renew_leases(&mut self, leases: &[Lease], term: Duration) -> Result<Vec<Renewal>> {
        let sql = "with held as (select * from unnest($1, $2) as held (cluster_uid, epoch)),
            extended as (
                update leases set expires_at = now() + make_interval(secs => $3) where cluster_uid in (
                    select cluster_uid from leases join held using (cluster_uid, epoch) for update of leases skip locked)
                returning cluster_uid)
            select l.cluster_uid, l.epoch, l.cluster_uid in (select cluster_uid from extended) as extended,
                j.cancelled_by is not null or j.superseded_by is not null or j.deadline <= now() as stop
            from leases l join held using (cluster_uid, epoch) join jobs j on j.id = l.job_id";
        let (clusters, epochs): (Vec<_>, Vec<_>) = leases.iter().map(|lease| (lease.cluster, lease.epoch)).unzip();
        self.all_as(sqlx::query(sql).bind(clusters).bind(epochs).bind(term.as_secs_f64())).await
    }

    /// Ends our sessions whose client froze halfway through a message, which none of Postgres's own timeouts covers.
    pub async fn end_frozen_sessions(&mut self) -> Result<u64> {
        let sql = "select pg_terminate_backend(pid) from pg_stat_activity
            where datname = current_database() and usename = current_user and application_name = 'kubewright'
            and wait_event_type = 'Client' and xact_start is not null and state_change < now() - interval '6 s'";
        self.execute(sqlx::query(sql)).await
    }
}
