//! Forgets what is old, a batch at a time.

use super::{Result, Session, Store};
use std::time::Duration;

const JOBS_PER_CLUSTER: i64 = 500;
const BATCH: i64 = 200;
const DAY: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Copy)]
pub struct Retention {
    pub jobs: Duration,
    pub output: Duration,
    pub events: Duration,
    pub audit: Duration,
}

impl Retention {
    pub fn shortest(self) -> Duration {
        self.jobs.min(self.output).min(self.events).min(self.audit)
    }
}

impl Session {
    /// Gives the number of rows changed. A cluster's latest job always stays, as its status names it.
    pub async fn prune(&mut self, retention: Retention) -> Result<u64> {
        let old = "delete from jobs where id = any(array(
            select id from jobs j where finished_at < now() - make_interval(secs => least($1, 1e9))
            and not exists (select from clusters c where c.uid = j.cluster_uid and c.latest_job = j.id)
            limit $2 for update skip locked))";
        let surplus = "delete from jobs where id = any(array(
            select old.id from (select cluster_uid from jobs group by 1 having count(*) > $1) busy, lateral (
                select id, finished_at from jobs where cluster_uid = busy.cluster_uid order by position desc offset $1) old
            where old.finished_at is not null
            and not exists (select from clusters c where c.uid = busy.cluster_uid and c.latest_job = old.id) limit $2))";
        let output = "update job_steps set output = '' where (job_id, position) in (
            select job_id, position from job_steps
            where output <> '' and finished_at < now() - make_interval(secs => least($1, 1e9))
            limit $2 for update skip locked)";
        Ok(self.execute(sqlx::query(old).bind(retention.jobs.as_secs_f64()).bind(BATCH)).await?
            + self.execute(sqlx::query(surplus).bind(JOBS_PER_CLUSTER).bind(BATCH)).await?
            + self.execute(sqlx::query(output).bind(retention.output.as_secs_f64()).bind(BATCH)).await?)
    }
}

impl Store {
    /// Everything but jobs. One kind that fails holds up no other.
    pub async fn prune_records(&self, retention: Retention) -> Result<()> {
        // Behind a receiver that hangs, a queue can grow faster than its attempts are used up.
        let deliveries = "update deliveries set state = 'failed', due_at = null where id = any(array(
            select id from deliveries where due_at is not null and queued_at < now() - make_interval(secs => $1)
            limit $2 for update skip locked))";
        let events = "with old as (
                delete from events where id = any(array(
                    select id from events e where created_at < now() - make_interval(secs => $1) and position is not null
                    and not exists (select from deliveries where event_position = e.position and due_at is not null)
                    limit $2 for update skip locked))
                returning position)
            update event_log set horizon = greatest(horizon, (select max(position) from old))
            where exists (select from old)";
        let audit = "delete from audit_entries where position = any(array(
            select position from audit_entries where created_at < now() - make_interval(secs => $1) limit $2))";
        let tokens = "delete from tokens where id = any(array(
            select id from tokens where least(expires_at, revoked_at) < now() - make_interval(secs => $1) limit $2))";
        let replies = "delete from idempotency_keys where key = any(array(
            select key from idempotency_keys where created_at < now() - make_interval(secs => $1) limit $2))";
        let receipts = "delete from trigger_receipts where digest = any(array(
            select digest from trigger_receipts where expires_at < now() - make_interval(secs => $1) limit $2))";
        let kubeconfigs = "delete from kubeconfigs where id = any(array(
            select id from kubeconfigs k where expires_at < now() - make_interval(secs => $1)
            and (sync_at is null or not exists (select from clusters where uid = k.cluster_uid)) limit $2))";
        let ages = [
            (deliveries, DAY * 4),
            (events, retention.events),
            (audit, retention.audit),
            (tokens, DAY * 30),
            (replies, DAY),
            (receipts, Duration::ZERO),
            (kubeconfigs, DAY),
        ];
        let mut result = Ok(());
        for (sql, age) in ages {
            result = result.and(self.exhaust(sql, age).await);
        }
        result
    }

    async fn exhaust(&self, sql: &'static str, age: Duration) -> Result<()> {
        while self.session().await?.execute(sqlx::query(sql).bind(age.as_secs_f64()).bind(BATCH)).await? > 0 {}
        Ok(())
    }
}
