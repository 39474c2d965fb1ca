//! Forgets old jobs and their output, a batch at a time.

use super::{Result, Session};
use std::time::Duration;

const JOBS_PER_CLUSTER: i64 = 500;
const BATCH: i64 = 200;

#[derive(Clone, Copy)]
pub struct Retention {
    pub jobs: Duration,
    pub output: Duration,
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
