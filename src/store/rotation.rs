//! Which encryption key is the database's, and how its secrets move to another.

use super::{Keyring, Place, Result, Sealed, Session, Store};
use secrecy::ExposeSecret;
use sqlx::{AssertSqlSafe, FromRow, Row, postgres::PgRow};
use uuid::Uuid;

const BATCH: i64 = 50;

/// A table with secrets. The columns `{prefix}key_id` and `{prefix}ciphertext` hold them.
struct Vault {
    table: &'static str,
    prefix: &'static str,
    place: fn(&PgRow) -> sqlx::Result<Place<'_>>,
}

const VAULTS: [Vault; 5] = [
    Vault {
        table: "credentials",
        prefix: "",
        place: |row| Ok(Place::Credential { project: row.try_get("project")?, name: row.try_get("name")? }),
    },
    Vault { table: "clusters", prefix: "pki_", place: |row| Ok(Place::Pki { cluster: row.try_get("uid")? }) },
    Vault { table: "webhooks", prefix: "", place: |row| row.try_get("id").map(Place::Webhook) },
    Vault { table: "triggers", prefix: "", place: |row| row.try_get("id").map(Place::Trigger) },
    Vault { table: "idempotency_keys", prefix: "", place: |row| row.try_get("id").map(Place::Reply) },
];

#[derive(FromRow)]
pub struct Replica {
    pub host: String,
    pub key_ids: Vec<String>,
    pub current_key_id: String,
}

impl Session {
    /// The keys that the database's secrets may need. The first is the one to encrypt with.
    pub async fn key_ids(&mut self) -> Result<Vec<String>> {
        let rows = self.all(sqlx::query("select id from encryption_keys order by created_at desc")).await?;
        rows.iter().map(|row| Ok(row.try_get("id")?)).collect()
    }

    pub async fn make_key_current(&mut self, id: &str) -> Result<()> {
        let sql = "insert into encryption_keys (id, created_at)
            select $1, greatest(now(), max(created_at) + interval '1 ms') from encryption_keys
            on conflict (id) do update set created_at = excluded.created_at";
        self.execute(sqlx::query(sql).bind(id)).await.map(drop)
    }

    /// Fails while any secret still needs one of the others.
    pub async fn retire_keys_but(&mut self, id: &str) -> Result<()> {
        self.execute(sqlx::query("delete from encryption_keys where id <> $1").bind(id)).await.map(drop)
    }

    pub async fn report_replica(&mut self, id: Uuid, host: &str, keys: &Keyring) -> Result<()> {
        let sql = "with gone as (delete from replicas where id <> $1 and seen_at < now() - interval '1 hour')
            insert into replicas (id, host, key_ids, current_key_id) values ($1, $2, $3, $4)
            on conflict (id) do update set key_ids = $3, current_key_id = $4, seen_at = now()";
        self.execute(sqlx::query(sql).bind(id).bind(host).bind(keys.ids()).bind(keys.current().id())).await.map(drop)
    }

    pub async fn live_replicas(&mut self) -> Result<Vec<Replica>> {
        self.all_as(sqlx::query("select * from replicas where seen_at > now() - interval '10 s'")).await
    }
}

impl Store {
    /// Makes `id` the database's key, unless it has one.
    pub async fn register_key(&self, id: &str) -> Result<()> {
        let mut transaction = self.begin().await?;
        transaction.execute(sqlx::query("lock table encryption_keys in share row exclusive mode")).await?;
        if transaction.key_ids().await?.is_empty() {
            transaction.make_key_current(id).await?;
        }
        transaction.commit().await
    }

    /// Encrypts every secret anew that is not under the current key, a few at a time. Gives their number.
    pub async fn reseal(&self, keys: &Keyring) -> Result<usize> {
        let mut count = 0;
        for vault in &VAULTS {
            while let moved @ 1.. = self.reseal_some(vault, keys).await? {
                count += moved;
            }
        }
        Ok(count)
    }

    async fn reseal_some(&self, Vault { table, prefix, place }: &Vault, keys: &Keyring) -> Result<usize> {
        let (key, mut transaction) = (keys.current(), self.begin().await?);
        let read = format!(
            "select *, ctid::text as tuple, {prefix}key_id as key_id, {prefix}ciphertext as ciphertext from {table}
            where {prefix}key_id <> $1 limit $2 for no key update"
        );
        // An opaque credential's fingerprint is keyed too.
        let also = if *table == "credentials" {
            ", fingerprint = case kind when 'opaque' then $4 else fingerprint end"
        } else {
            ""
        };
        let write = format!(
            "update {table} set {prefix}key_id = $2, {prefix}ciphertext = $3 {also} where ctid = $1::text::tid"
        );
        let rows = transaction.all(sqlx::query(AssertSqlSafe(read)).bind(key.id()).bind(BATCH)).await?;
        for row in &rows {
            let secret = keys.open(place(row)?, &Sealed::from_row(row)?)?;
            let Sealed { key_id, ciphertext } = key.seal(place(row)?, secret.expose_secret())?;
            let query = sqlx::query(AssertSqlSafe(write.clone())).bind(row.try_get::<&str, _>("tuple")?);
            transaction
                .execute(query.bind(key_id).bind(ciphertext).bind(key.fingerprint(secret.expose_secret())))
                .await?;
        }
        transaction.commit().await?;
        Ok(rows.len())
    }
}

#[cfg(test)]
mod tests {
    use super::{super::schema::MIGRATOR, *};

    #[test]
    fn every_table_with_secrets_is_rotated() {
        let sql: String = MIGRATOR.iter().map(|migration| migration.sql.as_str()).collect();
        let with_secrets = sql.split("create table ").filter(|table| table.contains("references encryption_keys"));
        let mut tables: Vec<_> = with_secrets.filter_map(|table| table.split_whitespace().next()).collect();
        tables.retain(|table| VAULTS.iter().all(|vault| vault.table != *table));
        assert_eq!(tables, [""; 0]);
    }
}
