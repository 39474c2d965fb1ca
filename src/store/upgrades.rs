//! Upgrades that channels start: a cap for the whole service, and a halt for each project.

use super::{Result, Session};
use kubewright_core::api::upkeep::FleetUpgrade;
use sqlx::Row;
use uuid::Uuid;

const HAS_TURN: &str = "select coalesce(bool_or(cluster_uid = $1 and not failed), false)
    or (count(*) filter (where not failed) < $2
        and count(*) filter (where failed and project = (select project from clusters where uid = $1)) = 0)
    as granted from channel_upgrades join clusters on uid = cluster_uid";

impl Session {
    /// A cluster that has its turn keeps it, even if another fails meanwhile.
    pub async fn has_upgrade_turn(&mut self, cluster: Uuid, cap: u32) -> Result<bool> {
        Ok(self.one(sqlx::query(HAS_TURN).bind(cluster).bind(i64::from(cap))).await?.try_get("granted")?)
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
