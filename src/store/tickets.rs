//! Tickets, each of which hands a bearer token to one browser.

use super::{Result, Session};
use chrono::{DateTime, Utc};
use sqlx::Row;

impl Session {
    /// Gives the time at which it expires, a minute from now.
    pub async fn add_ticket(&mut self, digest: &[u8], sealed_token: &[u8]) -> Result<DateTime<Utc>> {
        let sql = "with expired as (delete from tickets where digest = any(array(
                select digest from tickets where expires_at < now() for update skip locked)))
            insert into tickets values ($1, $2, now() + interval '1 minute') returning expires_at";
        Ok(self.one(sqlx::query(sql).bind(digest).bind(sealed_token)).await?.try_get(0)?)
    }

    /// Only one caller gets its sealed token.
    pub async fn take_ticket(&mut self, digest: &[u8]) -> Result<Option<Vec<u8>>> {
        let sql = "delete from tickets where digest = $1 and expires_at > now() returning sealed_token";
        Ok(self.optional(sqlx::query(sql).bind(digest)).await?.map(|row| row.try_get(0)).transpose()?)
    }
}
