//! Clusters: their specs, records and keys.

use super::{
    Error, Result, Sealed, Session,
    columns::{check_format, document, optional_document},
};
use kubewright_budget::Footprint;
use kubewright_core::{api::template::Inheritance, record::Record, spec::SpecDocument};
use sqlx::{Row, postgres::PgRow, types::Json};
use std::collections::{BTreeMap, BTreeSet};
use uuid::Uuid;

#[derive(Clone)]
pub struct StoredCluster<S> {
    pub uid: Uuid,
    pub project: String,
    pub name: String,
    pub labels: BTreeMap<String, String>,
    /// With a template, the merged one.
    pub spec: S,
    pub inheritance: Option<Inheritance>,
    pub generation: i64,
    pub revision: i64,
    pub observed_generation: i64,
    pub record: Record,
    pub pki: Option<Sealed>,
}

impl<S: SpecDocument> StoredCluster<S> {
    /// A cluster that has not been saved yet.
    pub fn new(project: &str, name: &str, spec: S) -> Self {
        Self {
            uid: Uuid::new_v4(),
            project: project.to_owned(),
            name: name.to_owned(),
            labels: BTreeMap::new(),
            spec,
            inheritance: None,
            generation: 1,
            revision: 1,
            observed_generation: 0,
            record: Record::default(),
            pki: None,
        }
    }

    pub fn credentials(&self) -> BTreeSet<String> {
        self.spec.credential_names().into_iter().chain(self.record.credentials()).collect()
    }
}

impl Session {
    pub async fn cluster<S: SpecDocument>(&mut self, uid: Uuid) -> Result<Option<StoredCluster<S>>> {
        let query = sqlx::query("select * from clusters where uid = $1").bind(uid);
        self.optional(query).await?.as_ref().map(stored).transpose()
    }

    pub async fn cluster_named<S: SpecDocument>(
        &mut self,
        project: &str,
        name: &str,
    ) -> Result<Option<StoredCluster<S>>> {
        let query = sqlx::query("select * from clusters where project = $1 and name = $2").bind(project).bind(name);
        self.optional(query).await?.as_ref().map(stored).transpose()
    }

    /// With its project. Neither of these two reads the cluster's documents.
    pub async fn footprint(&mut self, uid: Uuid) -> Result<Option<(String, Footprint)>> {
        let sql =
            "select project, hosts, octet_length(spec) + octet_length(record) as bytes from clusters where uid = $1";
        let Some(row) = self.optional(sqlx::query(sql).bind(uid)).await? else { return Ok(None) };
        Ok(Some((row.try_get("project")?, footprint(&row)?)))
    }

    pub async fn footprint_named(&mut self, project: &str, name: &str) -> Result<Option<Footprint>> {
        let sql = "select hosts, octet_length(spec) + octet_length(record) as bytes from clusters
            where project = $1 and name = $2";
        self.optional(sqlx::query(sql).bind(project).bind(name)).await?.as_ref().map(footprint).transpose()
    }

    pub async fn lock_cluster<S: SpecDocument>(&mut self, uid: Uuid) -> Result<Option<StoredCluster<S>>> {
        let query = sqlx::query("select * from clusters where uid = $1 for no key update").bind(uid);
        self.optional(query).await?.as_ref().map(stored).transpose()
    }

    /// Locks the name too, so that of two callers who find it free, the second sees what the first created.
    pub async fn lock_cluster_named<S: SpecDocument>(
        &mut self,
        project: &str,
        name: &str,
    ) -> Result<Option<StoredCluster<S>>> {
        let lock = "select from pg_advisory_xact_lock(hashtext($1), hashtext($2))";
        self.execute(sqlx::query(lock).bind(project).bind(name)).await?;
        let sql = "select * from clusters where project = $1 and name = $2 for no key update";
        self.optional(sqlx::query(sql).bind(project).bind(name)).await?.as_ref().map(stored).transpose()
    }

    /// Of two callers who import one cluster under different names, the second sees what the first stored.
    pub async fn lock_identity(&mut self, ca_digest: &str) -> Result<()> {
        self.execute(sqlx::query("select from pg_advisory_xact_lock(hashtext($1))").bind(ca_digest)).await.map(drop)
    }

    /// The project and name of a cluster that has this UID or this certificate authority.
    pub async fn same_cluster(&mut self, uid: Uuid, ca_digest: Option<&str>) -> Result<Option<(String, String)>> {
        let sql = "select project, name from clusters where uid = $1 or ca_digest = $2 limit 1";
        Ok(self.all_as(sqlx::query(sql).bind(uid).bind(ca_digest)).await?.pop())
    }

    /// Stores what callers own: the labels and the spec.
    pub async fn save_cluster<S: SpecDocument>(&mut self, cluster: &StoredCluster<S>, changed_by: &str) -> Result<()> {
        let spec = serde_json::to_string(&cluster.spec)?;
        let sql = "insert into clusters (uid, project, name, labels, spec, paused, generation, revision, hosts,
                inheritance, template, template_revision)
            values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) on conflict (uid)
            do update set labels = $4, spec = $5, paused = $6, generation = $7, revision = $8, hosts = $9,
                inheritance = $10, template = $11, template_revision = $12";
        let query = sqlx::query(sql).bind(cluster.uid).bind(&cluster.project).bind(&cluster.name);
        let query = query.bind(Json(&cluster.labels)).bind(&spec).bind(cluster.spec.is_paused());
        let query = query.bind(cluster.generation).bind(cluster.revision).bind(cluster.spec.machine_count() as i32);
        let inheritance = cluster.inheritance.as_ref().map(serde_json::to_string).transpose()?;
        let (template, revision) = cluster.spec.template().map(|(name, revision)| (name, revision as i32)).unzip();
        self.execute(query.bind(&inheritance).bind(template).bind(revision)).await?;
        self.add_revision(cluster, &spec, inheritance.as_deref(), changed_by).await?;
        self.set_credential_uses(&cluster.project, cluster.uid, &cluster.credentials()).await
    }

    pub async fn save_record(&mut self, cluster: Uuid, record: &Record) -> Result<()> {
        let query = sqlx::query("update clusters set record = $2 where uid = $1").bind(cluster);
        self.execute(query.bind(serde_json::to_string(record)?)).await.map(drop)
    }

    pub async fn save_pki(&mut self, cluster: Uuid, pki: &Sealed) -> Result<()> {
        let sql = "update clusters set pki_key_id = $2, pki_ciphertext = $3 where uid = $1";
        self.execute(sqlx::query(sql).bind(cluster).bind(&pki.key_id).bind(&pki.ciphertext)).await.map(drop)
    }

    /// For a cluster that another database has managed. Epochs rise by one a run, so none there has reached the time
    /// in milliseconds. Revisions move too, so that no old ETag matches by chance.
    pub async fn outrun_other_services(&mut self, cluster: Uuid) -> Result<()> {
        let sql = "update clusters set epoch = greatest(epoch, now), revision = greatest(revision, now)
            from (select (extract(epoch from clock_timestamp()) * 1000)::bigint as now) clock where uid = $1";
        self.execute(sqlx::query(sql).bind(cluster)).await.map(drop)
    }

    pub async fn set_observed_generation(&mut self, cluster: Uuid, generation: i64) -> Result<()> {
        let sql = "update clusters set observed_generation = $2 where uid = $1";
        self.execute(sqlx::query(sql).bind(cluster).bind(generation)).await.map(drop)
    }

    /// Its secrets, observation and lease go with it. Its jobs stay.
    pub async fn delete_cluster(&mut self, cluster: Uuid) -> Result<()> {
        self.execute(sqlx::query("delete from clusters where uid = $1").bind(cluster)).await.map(drop)
    }
}

pub(super) fn footprint(row: &PgRow) -> Result<Footprint> {
    let count = |column| row.try_get::<i32, _>(column).map(|count| count as usize);
    Ok(Footprint { document_bytes: count("bytes")?, hosts: count("hosts")? })
}

fn stored<S: SpecDocument>(row: &PgRow) -> Result<StoredCluster<S>> {
    check_format(row)?;
    let spec: S = document(row, "spec")?;
    spec.check_known().map_err(Error::NewerFormat)?;
    let pki = row.try_get::<Option<_>, _>("pki_key_id")?.zip(row.try_get("pki_ciphertext")?);
    Ok(StoredCluster {
        uid: row.try_get("uid")?,
        project: row.try_get("project")?,
        name: row.try_get("name")?,
        labels: row.try_get::<Json<_>, _>("labels")?.0,
        spec,
        inheritance: optional_document(row, "inheritance")?,
        generation: row.try_get("generation")?,
        revision: row.try_get("revision")?,
        observed_generation: row.try_get("observed_generation")?,
        record: document(row, "record")?,
        pki: pki.map(|(key_id, ciphertext)| Sealed { key_id, ciphertext }),
    })
}
