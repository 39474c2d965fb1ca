//! Projects.

use super::{Result, Session};
use kubewright_core::api::access::Project;
use sqlx::{Row, postgres::PgRow};

impl Session {
    pub async fn project(&mut self, name: &str) -> Result<Option<Project>> {
        let query = sqlx::query("select * from projects where name = $1").bind(name);
        self.optional(query).await?.as_ref().map(project).transpose()
    }

    /// In a transaction, the project then cannot be deleted before that ends.
    pub async fn project_exists(&mut self, name: &str) -> Result<bool> {
        let sql = match self.in_transaction {
            true => "select from projects where name = $1 for key share",
            false => "select from projects where name = $1",
        };
        Ok(self.execute(sqlx::query(sql).bind(name)).await? == 1)
    }

    /// In order of name. `among` leaves out all others.
    pub async fn projects(&mut self, among: Option<Vec<&str>>, after: &str, limit: u32) -> Result<Vec<Project>> {
        let sql = "select * from projects where ($1::text[] is null or name = any($1)) and name > $2
            order by name limit $3";
        self.all_planned_anew(sqlx::query(sql).bind(among).bind(after).bind(i64::from(limit)))
            .await?
            .iter()
            .map(project)
            .collect()
    }

    /// Says whether it is new.
    pub async fn add_project(&mut self, name: &str) -> Result<bool> {
        let sql = "insert into projects (name) values ($1) on conflict do nothing";
        Ok(self.execute(sqlx::query(sql).bind(name)).await? == 1)
    }

    /// Keeps anything new out of the project, and names some of the clusters, credentials and templates that it has.
    pub async fn lock_project_contents(&mut self, name: &str) -> Result<Vec<String>> {
        self.execute(sqlx::query("select from projects where name = $1 for update").bind(name)).await?;
        let sql = "select 'clusters/' || name as path from clusters where project = $1
            union all select 'credentials/' || name from credentials where project = $1
            union all select 'templates/' || name from templates where project = $1 order by 1 limit 1000";
        self.all(sqlx::query(sql).bind(name)).await?.iter().map(|row| Ok(row.try_get("path")?)).collect()
    }

    /// Its jobs, events, tokens, webhooks, triggers and rollouts go with it.
    pub async fn delete_project(&mut self, name: &str) -> Result<()> {
        let batches = [
            "delete from jobs where id = any(array(select id from jobs where project = $1 limit 200))",
            "delete from events where id = any(array(select id from events where project = $1 limit 2000))",
            "delete from projects where name = $1",
        ];
        for sql in batches {
            while self.execute(sqlx::query(sql).bind(name)).await? > 0 {}
        }
        Ok(())
    }
}

fn project(row: &PgRow) -> Result<Project> {
    Ok(Project { name: row.try_get("name")?, created_at: row.try_get("created_at")? })
}
