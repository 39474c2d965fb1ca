//! The requests that came with an idempotency key, and their replies.

use super::{Result, Sealed, Session};
use sqlx::{FromRow, Row};
use uuid::Uuid;

#[derive(Clone, Copy)]
pub struct Attempt(pub Uuid);

pub struct EarlierAttempt {
    pub attempt: Attempt,
    pub request_digest: Vec<u8>,
    pub audit_position: Option<i64>,
    pub reply: Option<Sealed>,
    /// So old that its replica has probably been lost.
    pub is_stale: bool,
}

impl Session {
    /// False if the key is taken. An attempt that has committed nothing in half a minute gives way.
    pub async fn begin_attempt(&mut self, attempt: Attempt, key: &[u8], request_digest: &[u8]) -> Result<bool> {
        let sql = "insert into idempotency_keys as k (id, key, request_digest) values ($1, $2, $3) on conflict (key)
            do update set id = $1, request_digest = $3, created_at = now()
            where k.audit_position is null and k.ciphertext is null and k.created_at < now() - interval '30 s'";
        Ok(self.execute(sqlx::query(sql).bind(attempt.0).bind(key).bind(request_digest)).await? == 1)
    }

    pub async fn earlier_attempt(&mut self, key: &[u8]) -> Result<Option<EarlierAttempt>> {
        let sql = "select *, created_at < now() - interval '30 s' as is_stale from idempotency_keys where key = $1";
        let Some(row) = self.optional(sqlx::query(sql).bind(key)).await? else { return Ok(None) };
        Ok(Some(EarlierAttempt {
            attempt: Attempt(row.try_get("id")?),
            request_digest: row.try_get("request_digest")?,
            audit_position: row.try_get("audit_position")?,
            reply: row.try_get::<Option<&str>, _>("key_id")?.map(|_| Sealed::from_row(&row)).transpose()?,
            is_stale: row.try_get("is_stale")?,
        }))
    }

    /// In the transaction of the write. False if another attempt has taken its place.
    pub async fn mark_applied(&mut self, attempt: Attempt, audit_position: i64) -> Result<bool> {
        let sql = "update idempotency_keys set audit_position = $2, created_at = now() where id = $1";
        Ok(self.execute(sqlx::query(sql).bind(attempt.0).bind(audit_position)).await? == 1)
    }

    pub async fn save_reply(&mut self, attempt: Attempt, reply: &Sealed) -> Result<()> {
        let query = sqlx::query("update idempotency_keys set key_id = $2, ciphertext = $3 where id = $1");
        self.execute(query.bind(attempt.0).bind(&reply.key_id).bind(&reply.ciphertext)).await.map(drop)
    }

    /// Frees the key, unless the write has committed after all.
    pub async fn abandon_attempt(&mut self, attempt: Attempt) -> Result<()> {
        let sql = "delete from idempotency_keys where id = $1 and audit_position is null";
        self.execute(sqlx::query(sql).bind(attempt.0)).await.map(drop)
    }
}
