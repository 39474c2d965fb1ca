//! Upgrades that channels start: a cap for the whole service, and a halt for each project.

use super::{Result, Session};
use kubewright_core::{api::upkeep::FleetUpgrade, rollout::Limits};
use sqlx::Row;
use uuid::Uuid;

impl Session {
    /// They pass the limits that a rollout's stage does. A cluster that has its turn keeps it, even if another fails
    /// meanwhile, and none gets one while a rollout is changing or judging it.
    pub async fn has_upgrade_turn(&mut self, cluster: Uuid, cap: u32) -> Result<bool> {
        let sql = "select coalesce(bool_or(cluster_uid = $1 and not failed), false) as has_turn,
                count(*) filter (where not failed) as running,
                count(*) filter (where failed and project = (select project from clusters where uid = $1)) as failed,
                exists (select from rollout_clusters t join rollouts r on r.id = t.rollout_id where t.cluster_uid = $1
                    and (t.state in ('updating', 'reverting') or (t.state = 'updated' and r.state = 'running'))) as is_held
            from channel_upgrades join clusters on uid = cluster_uid";
        let row = self.one(sqlx::query(sql).bind(cluster)).await?;
        let count = |column| row.try_get::<i64, _>(column).map(|count| count as usize);
        let room = Limits { max_concurrent: cap as usize, max_failures: 0 }.room(count("running")?, count("failed")?);
        Ok(row.try_get("has_turn")? || (room > 0 && !row.try_get::<bool, _>("is_held")?))
    }

    pub async fn take_upgrade_turn(&mut self, cluster: Uuid, job: Uuid, version: &str, cap: u32) -> Result<bool> {
        self.execute(sqlx::query("select from pg_advisory_xact_lock(hashtext('kubewright'), 2)")).await?;
        if !self.has_upgrade_turn(cluster, cap).await? {
            return Ok(false);
        }
        let sql = "insert into channel_upgrades (cluster_uid, job_id, version) values ($1, $2, $3)
            on conflict (cluster_uid) do update set job_id = $2, version = $3";
        self.execute(sqlx::query(sql).bind(cluster).bind(job).bind(version)).await.map(|_| true)
    }

    /// For a job that has ended. One that was superseded leaves the turn to its successor, and one that was cancelled
    /// or paused counts as failed. A failure is made good only by reaching the version.
    pub(super) async fn settle_upgrade_turn(&mut self, job: Uuid) -> Result<()> {
        let sql = "with ended as (
                select j.id, j.cluster_uid, j.state = 'succeeded' and not c.paused as converged, c.kubernetes_version
                from jobs j join clusters c on c.uid = j.cluster_uid
                where j.id = $1 and j.kind in ('reconcile', 'restore', 'delete') and j.state <> 'superseded'),
            freed as (delete from channel_upgrades u using ended j where u.cluster_uid = j.cluster_uid and converged
                and (not failed or kubernetes_version = version))
            update channel_upgrades u set failed = true, job_id = j.id from ended j
            where u.cluster_uid = j.cluster_uid and not converged and not failed";
        self.execute(sqlx::query(sql).bind(job)).await.map(drop)
    }

    /// Without a project, in all of them.
    pub async fn forgive_failed_upgrades(&mut self, project: Option<&str>) -> Result<()> {
        let sql = "delete from channel_upgrades using clusters
            where uid = cluster_uid and failed and ($1::text is null or project = $1)";
        self.execute(sqlx::query(sql).bind(project)).await.map(drop)
    }

    pub async fn channel_upgrades(&mut self, project: Option<&str>) -> Result<Vec<FleetUpgrade>> {
        let sql = "select project, name, u.* from channel_upgrades u join clusters on uid = cluster_uid
            where $1::text is null or project = $1 order by 1, 2";
        let rows = self.all(sqlx::query(sql).bind(project)).await?;
        rows.iter()
            .map(|row| {
                Ok(FleetUpgrade {
                    project: row.try_get("project")?,
                    cluster: row.try_get("name")?,
                    version: row.try_get("version")?,
                    job_id: row.try_get("job_id")?,
                    failed: row.try_get("failed")?,
                })
            })
            .collect()
    }
}
