//! Bearer tokens, of which only hashes are stored.

use super::{Result, Session};
use sha2::{Digest, Sha256};

/// The first of a stored read's two queries. The other is `views::READ_CLUSTER`.
const FIND_TOKEN: &str = "select 1 from admin_tokens where hash = $1";

impl Session {
    pub async fn is_admin_token(&mut self, token: &str) -> Result<bool> {
        Ok(self.optional(sqlx::query(FIND_TOKEN).bind(hash(token))).await?.is_some())
    }

    /// Replaces the token that came from `origin`, and no other.
    pub async fn set_admin_token(&mut self, origin: &str, token: &str) -> Result<()> {
        let sql = "insert into admin_tokens (origin, hash) values ($1, $2)
            on conflict (origin) do update set hash = $2, created_at = now() where admin_tokens.hash <> $2";
        self.execute(sqlx::query(sql).bind(origin).bind(hash(token))).await.map(drop)
    }

    pub async fn revoke_admin_token(&mut self, origin: &str) -> Result<()> {
        self.execute(sqlx::query("delete from admin_tokens where origin = $1").bind(origin)).await.map(drop)
    }
}

fn hash(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}
