//! Webhooks.

use super::{Result, Sealed, Session, columns::check_format};
use chrono::{DateTime, Utc};
use kubewright_core::api::event::EventFilter;
use sqlx::{FromRow, postgres::PgRow, types::Json};
use uuid::Uuid;

#[derive(FromRow)]
pub struct StoredWebhook {
    pub id: Uuid,
    pub name: String,
    #[sqlx(json)]
    pub filter: EventFilter,
    pub disabled: bool,
    /// Its address and secret.
    #[sqlx(flatten)]
    pub receiver: Sealed,
    pub updated_at: DateTime<Utc>,
}

impl Session {
    /// Until the transaction ends, no other changes the project's webhooks or triggers.
    pub async fn lock_hooks(&mut self, project: &str) -> Result<()> {
        let sql = "select from pg_advisory_xact_lock(hashtext($1), hashtext('/hooks'))";
        self.execute(sqlx::query(sql).bind(project)).await.map(drop)
    }

    pub async fn webhook(&mut self, project: &str, name: &str) -> Result<Option<StoredWebhook>> {
        let query = sqlx::query("select * from webhooks where project = $1 and name = $2").bind(project).bind(name);
        self.optional(query).await?.as_ref().map(stored).transpose()
    }

    pub async fn webhooks(&mut self, project: &str, after: &str, limit: u32) -> Result<Vec<StoredWebhook>> {
        let query = sqlx::query("select * from webhooks where project = $1 and name > $2 order by name limit $3");
        self.all(query.bind(project).bind(after).bind(i64::from(limit))).await?.iter().map(stored).collect()
    }

    pub async fn save_webhook(&mut self, project: &str, webhook: &StoredWebhook) -> Result<StoredWebhook> {
        let sql = "insert into webhooks (id, project, name, filter, disabled, key_id, ciphertext)
            values ($1, $2, $3, $4, $5, $6, $7) on conflict (id)
            do update set filter = $4, disabled = $5, key_id = $6, ciphertext = $7, updated_at = now() returning *";
        let StoredWebhook { id, name, filter, disabled, receiver, .. } = webhook;
        let query = sqlx::query(sql).bind(id).bind(project).bind(name).bind(Json(filter)).bind(disabled);
        stored(&self.one(query.bind(&receiver.key_id).bind(&receiver.ciphertext)).await?)
    }

    pub async fn disable_webhook(&mut self, id: Uuid) -> Result<()> {
        let sql = "update webhooks set disabled = true, updated_at = now() where id = $1";
        self.execute(sqlx::query(sql).bind(id)).await.map(drop)
    }

    /// Its deliveries go with it.
    pub async fn delete_webhook(&mut self, id: Uuid) -> Result<()> {
        let batch =
            "delete from deliveries where id = any(array(select id from deliveries where webhook_id = $1 limit 5000))";
        while self.execute(sqlx::query(batch).bind(id)).await? > 0 {}
        self.execute(sqlx::query("delete from webhooks where id = $1").bind(id)).await.map(drop)
    }
}

fn stored(row: &PgRow) -> Result<StoredWebhook> {
    check_format(row)?;
    Ok(StoredWebhook::from_row(row)?)
}
