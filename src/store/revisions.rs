//! The history of each cluster's spec.

use super::{Result, Session, StoredCluster, columns::document};
use crate::model::upkeep::Revision;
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

    /// From the generation `newest` backwards. Their specs are as they were stored.
    pub async fn revisions(&mut self, cluster: Uuid, newest: i64, limit: usize) -> Result<Vec<Revision>> {
        let sql = "select * from spec_revisions where cluster_uid = $1 and generation <= $2 order by generation desc limit $3";
        self.all(sqlx::query(sql).bind(cluster).bind(newest).bind(limit as i64)).await?.iter().map(revision).collect()
    }
}

fn revision(row: &PgRow) -> Result<Revision> {
    Ok(Revision {
        generation: row.try_get("generation")?,
        changed_by: row.try_get("changed_by")?,
        changed_at: row.try_get("changed_at")?,
        spec: Some(document(row, "spec")?),
        changes: Vec::new(),
        job: None,
    })
}
