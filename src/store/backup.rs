//! Copies the service's own data to and from a file.
//!
//! The file is a line of JSON, then each table in `COPY`'s text format followed by `\.`, then a line with the SHA-256
//! of everything before it. Admin tokens are left out, as each start sets them anew, and so are events, which would be
//! delivered twice.

use super::{
    schema,
    schema::{MIGRATOR, latest_version},
};
use anyhow::{Context, Result, bail, ensure};
use chrono::{DateTime, Utc};
use futures::TryStreamExt;
use kubewright_core::{api::template::Inheritance, format};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use sqlx::{AssertSqlSafe, Connection, PgConnection, postgres::PgConnectOptions};
use std::io::{BufRead, Read, Seek, Write};
use uuid::Uuid;

const FORMAT: &str = "kubewright-backup/1";
const END_OF_TABLE: &[u8] = b"\\.\n";
/// Each comes after those that it refers to.
const TABLES: [&str; 19] = [
    "projects",
    "encryption_keys",
    "credentials",
    "templates",
    "template_revisions",
    "clusters",
    "credential_uses",
    "observations",
    "jobs",
    "job_steps",
    "spec_revisions",
    "tokens",
    "audit_entries",
    "kubeconfigs",
    "webhooks",
    "triggers",
    "trigger_receipts",
    "rollouts",
    "rollout_clusters",
];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    format: String,
    schema_version: i64,
    tables: Vec<String>,
    pub created_at: DateTime<Utc>,
    pub key_id: String,
    pub clusters: i64,
}

/// Writes one consistent snapshot, while the service carries on.
pub async fn write(options: &PgConnectOptions, file: &mut impl Write) -> Result<Header> {
    let mut connection = PgConnection::connect_with(options).await.context("cannot connect to the database")?;
    let mut snapshot = connection.begin_with("begin isolation level repeatable read read only").await?;
    sqlx::raw_sql("set local datestyle = iso; set local statement_timeout = 0").execute(&mut *snapshot).await?;
    let sql = "select (select max(version) from _sqlx_migrations), (select count(*) from clusters), id
        from encryption_keys order by created_at desc limit 1";
    let (schema_version, clusters, key_id) =
        sqlx::query_as(sql).fetch_one(&mut *snapshot).await.context("the database holds no Kubewright data")?;
    ensure!(
        schema_version == latest_version(),
        "the database is at schema version {schema_version}: back it up with the Kubewright that serves it"
    );
    let keys: i64 = sqlx::query_scalar("select count(*) from encryption_keys").fetch_one(&mut *snapshot).await?;
    ensure!(keys == 1, "a rotation of the encryption key is unfinished: run `admin rotate-key` first");
    let tables = TABLES.map(String::from).into();
    let header = Header { format: FORMAT.into(), schema_version, tables, created_at: Utc::now(), key_id, clusters };

    let mut digest = Sha256::new();
    let mut put = |bytes: &[u8]| {
        digest.update(bytes);
        file.write_all(bytes)
    };
    put(format!("{}\n", serde_json::to_string(&header)?).as_bytes())?;
    for table in TABLES {
        let mut rows = snapshot.copy_out_raw(&format!("copy {table} to stdout")).await?;
        while let Some(row) = rows.try_next().await? {
            put(&row)?;
        }
        put(END_OF_TABLE)?;
    }
    file.write_all(trailer(digest).as_bytes())?;
    Ok(header)
}

/// Reads the whole file, to be sure that it is all there.
pub fn verify(file: &mut (impl BufRead + Seek)) -> Result<Header> {
    let mut line = Vec::new();
    file.by_ref().take(64 * 1024).read_until(b'\n', &mut line)?;
    let header = serde_json::from_slice::<Header>(&line).ok().context("it is not a Kubewright backup")?;
    ensure!(header.format == FORMAT && header.schema_version <= latest_version(), "a newer Kubewright wrote it");
    let mut digest = Sha256::new();
    while !file.fill_buf()?.is_empty() {
        digest.update(&line);
        line.clear();
        file.read_until(b'\n', &mut line)?;
    }
    ensure!(line == trailer(digest).as_bytes(), "it is truncated or damaged");
    ensure!(header.tables.iter().all(|table| TABLES.contains(&table.as_str())), "it holds an unknown table");
    file.rewind()?;
    Ok(header)
}

/// Loads a verified file into a database that holds nothing yet: all of it, or nothing.
pub async fn restore(options: &PgConnectOptions, header: &Header, file: &mut impl BufRead) -> Result<()> {
    let mut connection = PgConnection::connect_with(options).await.context("cannot connect to the database")?;
    let mut transaction = connection.begin().await?;
    sqlx::raw_sql(AssertSqlSafe(format!("set local kubewright.format = {}", format::FORMAT)))
        .execute(&mut *transaction)
        .await?;
    schema::lock(&mut transaction).await?;
    MIGRATOR.run_to(header.schema_version, &mut *transaction).await?;
    make_room(&mut transaction, header).await?;
    file.skip_until(b'\n')?;
    for table in &header.tables {
        load_table(&mut transaction, table, file).await.with_context(|| format!("cannot load the table {table}"))?;
    }
    MIGRATOR.run(&mut *transaction).await?;
    hold_clusters(&mut transaction).await?;
    Ok(transaction.commit().await?)
}

async fn make_room(transaction: &mut PgConnection, header: &Header) -> Result<()> {
    let tables = header.tables.join(", ");
    sqlx::raw_sql(AssertSqlSafe(format!("lock table {tables} in exclusive mode"))).execute(&mut *transaction).await?;
    let filled_at_start = ["projects", "encryption_keys"];
    let others = header.tables.iter().filter(|table| !filled_at_start.contains(&table.as_str()));
    let in_use: String = others.map(|table| format!(" or exists (select from {table})")).collect();
    let sql = AssertSqlSafe(format!("select (select max(version) from _sqlx_migrations), false{in_use}"));
    let (version, in_use): (i64, bool) = sqlx::query_as(sql).fetch_one(&mut *transaction).await?;
    ensure!(!in_use, "the database is not empty: restore into a new database or data directory");
    ensure!(version == header.schema_version, "the backup is older than the database: restore into a new one");
    sqlx::raw_sql("truncate projects, encryption_keys cascade").execute(transaction).await?;
    Ok(())
}

async fn load_table(transaction: &mut PgConnection, table: &str, file: &mut impl BufRead) -> Result<()> {
    let mut copy = transaction.copy_in_raw(&format!("copy {table} from stdin")).await?;
    let mut rows = Vec::new();
    loop {
        let start = rows.len();
        if file.read_until(b'\n', &mut rows)? == 0 {
            bail!("the file ends early");
        }
        if &rows[start..] == END_OF_TABLE {
            copy.send(&rows[..start]).await?;
            copy.finish().await?;
            return Ok(());
        }
        if rows.len() > 256 * 1024 {
            copy.send(std::mem::take(&mut rows)).await?;
        }
    }
}

/// Keeps old specs and jobs from undoing newer work.
async fn hold_clusters(transaction: &mut PgConnection) -> Result<()> {
    let newest: Option<i32> =
        sqlx::query_scalar("select max(format) from clusters").fetch_one(&mut *transaction).await?;
    newest.map_or(Ok(()), format::check).map_err(anyhow::Error::msg)?;
    let running: Vec<Uuid> =
        sqlx::query_scalar("select uid from clusters where not paused").fetch_all(&mut *transaction).await?;
    for uid in running {
        let read = sqlx::query_as("select spec, inheritance from clusters where uid = $1").bind(uid);
        let (spec, inheritance): (String, Option<String>) = read.fetch_one(&mut *transaction).await?;
        let mut inheritance: Option<Inheritance> = inheritance.as_deref().map(serde_json::from_str).transpose()?;
        if let Some(Inheritance { written_spec, sources }) = &mut inheritance {
            written_spec["paused"] = true.into();
            sources.insert("/paused".into(), "cluster".into());
        }
        let mut spec: Map<String, Value> = serde_json::from_str(&spec)?;
        spec.insert("paused".into(), true.into());
        let sql = "with held as (
                update clusters set spec = $2, inheritance = $3, paused = true, generation = generation + 1
                where uid = $1 returning *)
            insert into spec_revisions (cluster_uid, generation, spec, inheritance, changed_by)
            select uid, generation, spec, inheritance, 'admin restore' from held";
        let inheritance = inheritance.as_ref().map(serde_json::to_string).transpose()?;
        sqlx::query(sql)
            .bind(uid)
            .bind(serde_json::to_string(&spec)?)
            .bind(inheritance)
            .execute(&mut *transaction)
            .await?;
    }
    // Epochs rise by one a run, so the time in milliseconds is past any that a host has seen since the backup.
    // Revisions and events move likewise, so that no ETag or event id from the lost stretch of history matches by chance.
    let statements = "
        update clusters set wake_at = null,
            epoch = greatest(epoch + 1, (extract(epoch from clock_timestamp()) * 1000)::bigint),
            revision = greatest(revision + 1, (extract(epoch from clock_timestamp()) * 1000)::bigint);
        update rollouts set state = case state when 'reverting' then 'aborted' else 'paused' end,
            notes = jsonb_set(notes::jsonb, '{message}', '\"stopped, since the service was restored from a backup\"')
        where state in ('running', 'waiting', 'reverting');
        update job_steps set state = case state when 'pending' then 'skipped' else 'interrupted' end
            where state in ('pending', 'running');
        update event_log set (head, horizon) = (
            select now, now from (select (extract(epoch from clock_timestamp()) * 1000)::bigint as now) clock);
        select setval(pg_get_serial_sequence('audit_entries', 'position'), max(position)) from audit_entries;
        select setval(pg_get_serial_sequence('jobs', 'position'), max(position)) from jobs";
    sqlx::raw_sql(statements).execute(&mut *transaction).await?;
    let cancel = "update jobs set state = 'cancelled', error = $1, finished_at = now(), run_at = null,
        waiting_for = null, superseded_by = null where finished_at is null";
    let error = json!({"code": "restored", "message": "the service was restored from a backup"});
    sqlx::query(cancel).bind(error.to_string()).execute(transaction).await?;
    Ok(())
}

fn trailer(digest: Sha256) -> String {
    format!("sha256 {}\n", hex::encode(digest.finalize()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_is_backed_up_or_left_out_on_purpose() {
        let sql: String = MIGRATOR.iter().map(|migration| migration.sql.as_str()).collect();
        let created = sql.split("create table ").skip(1).filter_map(|rest| rest.split_whitespace().next());
        let left_out: Vec<_> = created.filter(|table| !TABLES.contains(table)).collect();
        assert_eq!(
            left_out,
            [
                "admin_tokens",
                "leases",
                "channel_upgrades",
                "idempotency_keys",
                "replicas",
                "events",
                "event_log",
                "deliveries",
                "tickets"
            ]
        );
    }
}
