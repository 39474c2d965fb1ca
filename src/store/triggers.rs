//! Triggers, and the messages that they have taken.

use super::{
    Result, Sealed, Session,
    columns::{check_format, document},
};
use chrono::{DateTime, Utc};
use kubewright_core::api::trigger::TriggerSettings;
use sqlx::{FromRow, Row, postgres::PgRow};
use uuid::Uuid;

pub struct StoredTrigger {
    pub id: Uuid,
    pub name: String,
    pub settings: TriggerSettings,
    pub secret: Sealed,
    pub updated_at: DateTime<Utc>,
}

#[derive(Clone, Copy)]
pub struct Receipt {
    pub digest: [u8; 32],
    /// Whether the message is refused for its age, long before the receipt is forgotten.
    pub expires: bool,
}

impl Session {
    pub async fn trigger(&mut self, project: &str, name: &str) -> Result<Option<StoredTrigger>> {
        let query = sqlx::query("select * from triggers where project = $1 and name = $2").bind(project).bind(name);
        self.optional(query).await?.as_ref().map(stored).transpose()
    }

    pub async fn triggers(&mut self, project: &str, after: &str, limit: u32) -> Result<Vec<StoredTrigger>> {
        let query = sqlx::query("select * from triggers where project = $1 and name > $2 order by name limit $3");
        self.all(query.bind(project).bind(after).bind(i64::from(limit))).await?.iter().map(stored).collect()
    }

    pub async fn save_trigger(&mut self, project: &str, trigger: &StoredTrigger) -> Result<StoredTrigger> {
        let sql =
            "insert into triggers (id, project, name, settings, key_id, ciphertext) values ($1, $2, $3, $4, $5, $6)
            on conflict (id) do update set settings = $4, key_id = $5, ciphertext = $6, updated_at = now() returning *";
        let StoredTrigger { id, name, settings, secret, .. } = trigger;
        let query = sqlx::query(sql).bind(id).bind(project).bind(name).bind(serde_json::to_string(settings)?);
        stored(&self.one(query.bind(&secret.key_id).bind(&secret.ciphertext)).await?)
    }

    pub async fn delete_trigger(&mut self, project: &str, name: &str) -> Result<bool> {
        let query = sqlx::query("delete from triggers where project = $1 and name = $2").bind(project).bind(name);
        Ok(self.execute(query).await? == 1)
    }

    pub async fn has_receipt(&mut self, any_of: &[Receipt]) -> Result<bool> {
        let digests: Vec<_> = any_of.iter().map(|receipt| receipt.digest.to_vec()).collect();
        Ok(self.execute(sqlx::query("select from trigger_receipts where digest = any($1)").bind(digests)).await? > 0)
    }

    /// False if the message has been taken before.
    pub async fn add_receipt(&mut self, receipt: Receipt) -> Result<bool> {
        let sql = "insert into trigger_receipts (digest, expires_at)
            values ($1, case when $2 then now() + interval '7 days' end) on conflict do nothing";
        Ok(self.execute(sqlx::query(sql).bind(receipt.digest).bind(receipt.expires)).await? == 1)
    }
}

fn stored(row: &PgRow) -> Result<StoredTrigger> {
    check_format(row)?;
    Ok(StoredTrigger {
        id: row.try_get("id")?,
        name: row.try_get("name")?,
        settings: document(row, "settings")?,
        secret: Sealed::from_row(row)?,
        updated_at: row.try_get("updated_at")?,
    })
}
