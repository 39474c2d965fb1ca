//! Templates, and their revisions.

use super::{
    Result, Session,
    columns::{check_format, document, optional_document},
};
use kubewright_core::{
    api::template::{ClusterTemplate, TemplateMetadata, TemplateStatus},
    spec::{API_VERSION, TEMPLATE_KIND},
};
use serde_json::Value;
use sqlx::{FromRow, Row, postgres::PgRow};

macro_rules! select_revisions {
    ($spec:literal, $rest:literal) => {
        sqlx::query(concat!(
            "select name, revision, changes, created_by, created_at, format, uses.*, ",
            $spec,
            " as spec from templates t join template_revisions r using (project, name), lateral (
                select count(*) filter (where template_revision = r.revision) as clusters,
                    count(*) filter (where template_revision < r.revision) as behind
                from clusters c where c.project = t.project and c.template = t.name) uses
            where project = $1 and ",
            $rest
        ))
    };
}

impl Session {
    /// The newest revision unless one is named. In a transaction, the template then cannot be deleted before that ends.
    pub async fn template_spec(
        &mut self,
        project: &str,
        name: &str,
        revision: Option<u32>,
    ) -> Result<Option<(u32, Value)>> {
        if self.in_transaction {
            let lock = "select from templates where project = $1 and name = $2 for key share";
            self.execute(sqlx::query(lock).bind(project).bind(name)).await?;
        }
        let sql = "select revision, spec, format from templates join template_revisions using (project, name)
            where project = $1 and name = $2 and revision = coalesce($3, latest)";
        let query = sqlx::query(sql).bind(project).bind(name).bind(revision.map(i64::from));
        let Some(row) = self.optional(query).await? else { return Ok(None) };
        check_format(&row)?;
        Ok(Some((row.try_get::<i32, _>("revision")?.unsigned_abs(), document(&row, "spec")?)))
    }

    pub async fn template(
        &mut self,
        project: &str,
        name: &str,
        revision: Option<u32>,
    ) -> Result<Option<ClusterTemplate>> {
        let query = select_revisions!("spec", "name = $2 and revision = coalesce($3, latest)");
        self.optional(query.bind(project).bind(name).bind(revision.map(i64::from)))
            .await?
            .as_ref()
            .map(template)
            .transpose()
    }

    /// The newest revision of each, in order of name, and without specs.
    pub async fn templates(&mut self, project: &str, after: &str, limit: u32) -> Result<Vec<ClusterTemplate>> {
        let query = select_revisions!("null::text", "name > $2 and revision = latest order by name limit $3");
        self.all(query.bind(project).bind(after).bind(i64::from(limit))).await?.iter().map(template).collect()
    }

    /// Newest first, and without specs.
    pub async fn template_revisions(
        &mut self,
        project: &str,
        name: &str,
        before: i64,
        limit: u32,
    ) -> Result<Vec<ClusterTemplate>> {
        let query = select_revisions!("null::text", "name = $2 and revision < $3 order by revision desc limit $4");
        self.all(query.bind(project).bind(name).bind(before).bind(i64::from(limit)))
            .await?
            .iter()
            .map(template)
            .collect()
    }

    /// Of two callers who write templates or rollouts in one project, the second sees what the first stored.
    pub async fn lock_fleet(&mut self, project: &str) -> Result<()> {
        self.execute(sqlx::query("select from pg_advisory_xact_lock(hashtext($1), 4)").bind(project)).await.map(drop)
    }

    /// How many revisions of templates, and how many rollouts.
    pub async fn count_revisions_and_rollouts(&mut self, project: &str) -> Result<(i64, i64)> {
        let sql = "select (select count(*) from template_revisions where project = $1) as revisions,
            (select count(*) from rollouts where project = $1) as rollouts";
        Ok(FromRow::from_row(&self.one(sqlx::query(sql).bind(project)).await?)?)
    }

    pub async fn add_template_revision(
        &mut self,
        project: &str,
        name: &str,
        spec: &Value,
        changes: &[String],
        created_by: &str,
    ) -> Result<()> {
        let sql = "with raised as (
                insert into templates as t values ($1, $2, 1) on conflict (project, name) do update set latest = t.latest + 1
                returning latest)
            insert into template_revisions (project, name, revision, spec, changes, created_by)
            select $1, $2, latest, $3, $4, $5 from raised";
        let query =
            sqlx::query(sql).bind(project).bind(name).bind(spec.to_string()).bind(serde_json::to_string(changes)?);
        self.execute(query.bind(created_by)).await.map(drop)
    }

    /// Keeps others from starting to use the template, and names some that do. Absent if there is no such template.
    pub async fn lock_template_users(&mut self, project: &str, name: &str) -> Result<Option<Vec<String>>> {
        let lock = "select from templates where project = $1 and name = $2 for update";
        let exists = self.execute(sqlx::query(lock).bind(project).bind(name)).await? == 1;
        let sql = "select 'clusters/' || name as path from clusters where project = $1 and template = $2
            union all select 'rollouts/' || name from rollouts where project = $1 and template = $2
                and state in ('running', 'waiting', 'paused', 'failed', 'reverting')
            order by 1 limit 1000";
        let rows = self.all(sqlx::query(sql).bind(project).bind(name)).await?;
        exists.then(|| rows.iter().map(|row| Ok(row.try_get("path")?)).collect()).transpose()
    }

    pub async fn delete_template(&mut self, project: &str, name: &str) -> Result<()> {
        let sql = "delete from templates where project = $1 and name = $2";
        self.execute(sqlx::query(sql).bind(project).bind(name)).await.map(drop)
    }
}

fn template(row: &PgRow) -> Result<ClusterTemplate> {
    let count = |column| row.try_get::<i64, _>(column).map(|count| count as u32);
    Ok(ClusterTemplate {
        api_version: API_VERSION.into(),
        kind: TEMPLATE_KIND.into(),
        metadata: TemplateMetadata {
            name: row.try_get("name")?,
            revision: row.try_get::<i32, _>("revision")?.unsigned_abs(),
            created_by: row.try_get("created_by")?,
            created_at: row.try_get("created_at")?,
        },
        spec: optional_document(row, "spec")?,
        status: TemplateStatus {
            changes: document(row, "changes")?,
            clusters: count("clusters")?,
            clusters_behind: count("behind")?,
        },
    })
}
