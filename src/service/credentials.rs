//! Secrets go in, and only facts about them come out.

use super::{Conflict, Error, Name, Result, Service, requests, require_project};
use crate::{
    model::{
        credential::{CredentialList, CredentialSummary, SshCredential},
        document::check_name,
    },
    ssh::Identity,
    store::{Place, Session, StoredCredential},
};
use bytes::Bytes;
use secrecy::{ExposeSecret, SecretString};
use serde_json::json;

/// The rest try the new secret when their back-off ends.
const MAX_HURRIED_CLUSTERS: i64 = 200;

impl Service {
    /// Also says whether the credential is new.
    pub async fn put_credential(&self, name: Name<'_>, text: Bytes) -> Result<(CredentialSummary, bool)> {
        check_name(name.name).map_err(|rule| Error::invalid("", format!("the name in the URL is invalid: {rule}")))?;
        let decode = move || {
            let ssh = requests::credential(&text)?;
            let fingerprint = Identity::decode(&ssh).map_err(|error| vec![error])?.fingerprint();
            Ok((ssh, fingerprint))
        };
        let (ssh, fingerprint) = self.compute(decode).await?;
        let place = Place::Credential { project: name.project, name: name.name };
        let sealed = self.subjects.key().seal(place, plaintext(&ssh).expose_secret().as_bytes())?;

        let mut transaction = self.writes.begin().await?;
        require_project(&mut transaction, name.project).await?;
        let credential = StoredCredential { name: name.name.into(), sealed };
        let is_new = transaction.put_credential(name.project, &credential, "ssh", &fingerprint).await?;
        let summary = summary(&mut transaction, name).await?;
        transaction.commit().await?;
        if !is_new && let Err(error) = self.hurry_users(name).await {
            tracing::warn!(?error, "cannot wake the jobs that use a changed credential");
        }
        Ok((summary, is_new))
    }

    pub async fn credential(&self, name: Name<'_>) -> Result<CredentialSummary> {
        name.could_exist("credential")?;
        summary(&mut self.reads.session().await?, name).await
    }

    pub async fn credentials(&self, project: &str) -> Result<CredentialList> {
        let mut session = self.reads.session().await?;
        require_project(&mut session, project).await?;
        Ok(CredentialList { items: session.credential_summaries(project, None).await? })
    }

    pub async fn delete_credential(&self, name: Name<'_>) -> Result<()> {
        name.could_exist("credential")?;
        let mut transaction = self.writes.begin().await?;
        transaction.lock_credential(name.project, name.name).await?;
        let used_by = summary(&mut transaction, name).await?.used_by;
        if !used_by.is_empty() {
            return Err(Conflict::CredentialInUse(used_by).into());
        }
        transaction.delete_credential(name.project, name.name).await?;
        transaction.commit().await?;
        self.subjects.forget(name.project, name.name);
        Ok(())
    }

    /// A job may be waiting for just this secret.
    async fn hurry_users(&self, name: Name<'_>) -> Result<()> {
        let mut transaction = self.writes.begin().await?;
        let clusters = transaction.lock_busy_users(name.project, name.name, MAX_HURRIED_CLUSTERS).await?;
        transaction.hurry_jobs(&clusters).await?;
        Ok(transaction.commit().await?)
    }
}

async fn summary(session: &mut Session, name: Name<'_>) -> Result<CredentialSummary> {
    let found = session.credential_summaries(name.project, Some(name.name)).await?.pop();
    found.ok_or_else(|| Error::not_found("credential", name.name))
}

fn plaintext(ssh: &SshCredential) -> SecretString {
    let ssh = json!({
        "privateKey": ssh.private_key.expose_secret(),
        "passphrase": ssh.passphrase.as_ref().map(ExposeSecret::expose_secret),
        "sudoPassword": ssh.sudo_password.as_ref().map(ExposeSecret::expose_secret),
    });
    json!({"ssh": ssh}).to_string().into()
}
