//! The history of each cluster's spec.

use super::{Result, Session, StoredCluster, columns::document};
use crate::model::{spec::Spec, upkeep::Revision};
use sqlx::{Row, postgres::PgRow};
use uuid::Uuid;

const KEPT: i64 = 200;

impl Session {
    /// A generation that is there already takes the new text, which means the same, and keeps its author and time.
    pub(super) async fn add_revision(&mut self, cluster: &StoredCluster, spec: &str, changed_by: &str) -> Result<()> {
        let sql = "with old as (delete from spec_revisions where cluster_uid = $1 and generation <= $2 - $5)
            insert into spec_revisions (cluster_uid, generation, spec, changed_by) values ($1, $2, $3, $4)
            on conflict (cluster_uid, generation) do update set spec = excluded.spec";
        let query = sqlx::query(sql).bind(cluster.uid).bind(cluster.generation).bind(spec).bind(changed_by);
        self.execute(query.bind(KEPT)).await.map(drop)
    }

    /// Newest first, without their specs.
    pub async fn revisions(&mut self, cluster: Uuid) -> Result<Vec<Revision>> {
        let sql = "select generation, changed_by, changed_at from spec_revisions where cluster_uid = $1
            order by generation desc";
        self.all(sqlx::query(sql).bind(cluster)).await?.iter().map(summary).collect()
    }

    pub async fn revision(&mut self, cluster: Uuid, generation: i64) -> Result<Option<Revision>> {
        let query = sqlx::query("select * from spec_revisions where cluster_uid = $1 and generation = $2");
        let row = self.optional(query.bind(cluster).bind(generation)).await?;
        let Some(row) = row else { return Ok(None) };
        // Spelt out, since a spec that is applied without it keeps the cluster's present revision.
        let spec: Spec = document(&row, "spec")?;
        Ok(Some(Revision { spec: Some(Spec { defaults: Some(spec.defaults_revision()), ..spec }), ..summary(&row)? }))
    }
}

fn summary(row: &PgRow) -> Result<Revision> {
    Ok(Revision {
        generation: row.try_get("generation")?,
        changed_by: row.try_get("changed_by")?,
        changed_at: row.try_get("changed_at")?,
        spec: None,
    })
}
