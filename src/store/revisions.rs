//! The history of each cluster's spec.

use super::{
    Result, Session, StoredCluster,
    columns::{document, optional_document},
};
use chrono::{DateTime, Utc};
use kubewright_core::{api::template::Inheritance, spec::SpecDocument};
use sqlx::{Row, postgres::PgRow};
use uuid::Uuid;

const KEPT: i64 = 200;

pub struct StoredRevision<S> {
    pub generation: i64,
    pub changed_by: String,
    pub changed_at: DateTime<Utc>,
    pub spec: S,
    pub inheritance: Option<Inheritance>,
}

impl Session {
    /// A generation that is there already takes the new text, which means the same, and keeps its author and time.
    pub(super) async fn add_revision<S>(
        &mut self,
        cluster: &StoredCluster<S>,
        spec: &str,
        inheritance: Option<&str>,
        changed_by: &str,
    ) -> Result<()> {
        let sql = "with old as (delete from spec_revisions where cluster_uid = $1 and generation <= $2 - $5)
            insert into spec_revisions (cluster_uid, generation, spec, changed_by, inheritance)
            values ($1, $2, $3, $4, $6)
            on conflict (cluster_uid, generation) do update set spec = $3, inheritance = $6";
        let query = sqlx::query(sql).bind(cluster.uid).bind(cluster.generation).bind(spec).bind(changed_by);
        self.execute(query.bind(KEPT).bind(inheritance)).await.map(drop)
    }

    /// From the generation `newest` backwards. Their specs are as they were stored.
    pub async fn revisions<S: SpecDocument>(
        &mut self,
        cluster: Uuid,
        newest: i64,
        limit: usize,
    ) -> Result<Vec<StoredRevision<S>>> {
        let sql = "select * from spec_revisions where cluster_uid = $1 and generation <= $2 order by generation desc limit $3";
        self.all(sqlx::query(sql).bind(cluster).bind(newest).bind(limit as i64)).await?.iter().map(revision).collect()
    }
}

fn revision<S: SpecDocument>(row: &PgRow) -> Result<StoredRevision<S>> {
    Ok(StoredRevision {
        generation: row.try_get("generation")?,
        changed_by: row.try_get("changed_by")?,
        changed_at: row.try_get("changed_at")?,
        spec: document(row, "spec")?,
        inheritance: optional_document(row, "inheritance")?,
    })
}
