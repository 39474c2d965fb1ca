//! Credentials, and which clusters use them.

use super::{Result, Sealed, Session, columns::check_format};
use kubewright_core::api::credential::CredentialSummary;
use sqlx::{FromRow, Row};
use std::collections::{BTreeMap, BTreeSet};
use uuid::Uuid;

#[derive(FromRow)]
pub struct StoredCredential {
    pub name: String,
    #[sqlx(flatten)]
    pub sealed: Sealed,
}

impl Session {
    /// Says whether it is new.
    pub async fn put_credential(
        &mut self,
        project: &str,
        credential: &StoredCredential,
        kind: &str,
        fingerprint: &str,
    ) -> Result<bool> {
        let sql = "insert into credentials (project, name, kind, fingerprint, key_id, ciphertext)
            values ($1, $2, $3, $4, $5, $6) on conflict (project, name)
            do update set kind = $3, fingerprint = $4, key_id = $5, ciphertext = $6, updated_at = now()
            returning xmax = 0 as is_new";
        let query = sqlx::query(sql).bind(project).bind(&credential.name).bind(kind).bind(fingerprint);
        let row = self.one(query.bind(&credential.sealed.key_id).bind(&credential.sealed.ciphertext)).await?;
        Ok(row.try_get("is_new")?)
    }

    pub async fn credential_summary(&mut self, project: &str, name: &str) -> Result<Option<CredentialSummary>> {
        Ok(self.summaries(project, Some(name), "", 1).await?.pop())
    }

    /// In order of name.
    pub async fn credential_summaries(
        &mut self,
        project: &str,
        after: &str,
        limit: u32,
    ) -> Result<Vec<CredentialSummary>> {
        self.summaries(project, None, after, limit).await
    }

    async fn summaries(
        &mut self,
        project: &str,
        name: Option<&str>,
        after: &str,
        limit: u32,
    ) -> Result<Vec<CredentialSummary>> {
        let sql = "select name, kind, fingerprint, updated_at, array(
                select c.name from credential_uses u join clusters c on c.uid = u.cluster_uid
                where u.project = k.project and u.credential = k.name order by c.name) as used_by
            from credentials k where project = $1 and ($2::text is null or name = $2) and name > $3 order by name limit $4";
        let rows = self.all(sqlx::query(sql).bind(project).bind(name).bind(after).bind(i64::from(limit))).await?;
        rows.iter()
            .map(|row| {
                Ok(CredentialSummary {
                    name: row.try_get("name")?,
                    kind: row.try_get("kind")?,
                    fingerprint: row.try_get("fingerprint")?,
                    used_by: row.try_get("used_by")?,
                    updated_at: row.try_get("updated_at")?,
                })
            })
            .collect()
    }

    /// Those of `names` that exist.
    pub async fn credentials(&mut self, project: &str, names: &BTreeSet<String>) -> Result<Vec<StoredCredential>> {
        let sql = "select name, format, key_id, ciphertext from credentials where project = $1 and name = any($2)";
        let rows = self.all(sqlx::query(sql).bind(project).bind(Vec::from_iter(names.iter().cloned()))).await?;
        rows.iter().try_for_each(check_format)?;
        rows.iter().map(|row| Ok(StoredCredential::from_row(row)?)).collect()
    }

    /// The kinds of those of `names` that exist. None can be deleted until the transaction ends.
    pub async fn credential_kinds(
        &mut self,
        project: &str,
        names: &BTreeSet<String>,
    ) -> Result<BTreeMap<String, String>> {
        let sql = "select name, kind from credentials where project = $1 and name = any($2) for key share";
        let query = sqlx::query(sql).bind(project).bind(Vec::from_iter(names.iter().cloned()));
        self.all_as(query).await.map(BTreeMap::from_iter)
    }

    /// Waits for those who are about to use the credential, and keeps others from starting to.
    pub async fn lock_credential(&mut self, project: &str, name: &str) -> Result<()> {
        let sql = "select from credentials where project = $1 and name = $2 for update";
        self.execute(sqlx::query(sql).bind(project).bind(name)).await.map(drop)
    }

    pub async fn delete_credential(&mut self, project: &str, name: &str) -> Result<()> {
        let sql = "delete from credentials where project = $1 and name = $2";
        self.execute(sqlx::query(sql).bind(project).bind(name)).await.map(drop)
    }

    /// None is given up while a run holds the cluster: it may still record a machine from an older spec.
    pub async fn set_credential_uses(&mut self, project: &str, cluster: Uuid, names: &BTreeSet<String>) -> Result<()> {
        let sql = "with unused as (
                delete from credential_uses where cluster_uid = $2 and credential <> all($3)
                and not exists (select from leases where cluster_uid = $2))
            insert into credential_uses (project, cluster_uid, credential) select $1, $2, unnest($3)
            on conflict do nothing";
        let query = sqlx::query(sql).bind(project).bind(cluster).bind(Vec::from_iter(names.iter().cloned()));
        self.execute(query).await.map(drop)
    }

    /// Locks up to `limit` of the clusters that use a credential and have a job to finish.
    pub async fn lock_busy_users(&mut self, project: &str, credential: &str, limit: i64) -> Result<Vec<Uuid>> {
        let sql = "select uid from clusters
            where uid in (select cluster_uid from credential_uses where project = $1 and credential = $2)
            and uid in (select cluster_uid from jobs where finished_at is null)
            order by uid limit $3 for no key update";
        let rows = self.all(sqlx::query(sql).bind(project).bind(credential).bind(limit)).await?;
        rows.iter().map(|row| Ok(row.try_get("uid")?)).collect()
    }
}
