//! Secrets go in, and only facts about them come out.

use super::{AuditedAction, Caller, Conflict, Error, Name, Page, Result, Service, check_new_name, requests};
use crate::StoredCluster;
use bytes::Bytes;
use kubewright_core::{
    api::{
        access::AccessRole,
        credential::{CredentialList, CredentialSummary},
    },
    secrets,
    secrets::{Reference, Secrets, key_bytes},
};
use kubewright_providers::{
    credential::Credential,
    spec::{BACKUP_KEY, Spec},
};
use kubewright_store::{Place, Session, StoredCredential};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

/// The rest try the new secret when their back-off ends.
const MAX_HURRIED_CLUSTERS: i64 = 200;

pub struct SealedCredential {
    pub credential: StoredCredential,
    pub kind: &'static str,
    pub fingerprint: String,
}

impl Service {
    /// Also says whether the credential is new. With `create_only`, it replaces only one with the same secret.
    pub async fn put_credential(
        &self,
        caller: &Caller,
        name: Name<'_>,
        text: Bytes,
        create_only: bool,
    ) -> Result<(CredentialSummary, bool)> {
        caller.needs(AccessRole::Operator, name.project)?;
        check_new_name(name.name)?;
        let SealedCredential { credential, kind, fingerprint } = self.sealed_credential(name, text).await?;
        let mut transaction = self.write_in(name.project).await?;
        let earlier = transaction.credentials(name.project, &[name.name.to_owned()].into()).await?.pop();
        let place = || Place::Credential { project: name.project, name: name.name };
        let open = |it: &StoredCredential| self.scopes.keys().open(place(), &it.sealed);
        let taken = Error::PreconditionFailed("another credential has that name");
        if create_only
            && let Some(earlier) = &earlier
            && open(earlier)?.expose_secret() != open(&credential)?.expose_secret()
        {
            return Err(taken);
        }
        self.check_replacement(&mut transaction, name, &credential, kind).await?;
        let is_new = transaction.put_credential(name.project, &credential, kind, &fingerprint).await?;
        // Someone else may have stored one since it was looked for.
        if create_only && !is_new && earlier.is_none() {
            return Err(taken);
        }
        let summary = summary(&mut transaction, name).await?;
        caller
            .commit(transaction, AuditedAction::on("put_credential", "credentials", name).noting(fingerprint))
            .await?;
        if !is_new && let Err(error) = self.hurry_users(name).await {
            tracing::warn!(?error, "cannot wake the jobs that use a changed credential");
        }
        Ok((summary, is_new))
    }

    /// What clusters take from a credential has to stay there. A backup key stays as it is, or old backups would not open.
    async fn check_replacement(
        &self,
        session: &mut Session,
        name: Name<'_>,
        new: &StoredCredential,
        kind: &str,
    ) -> Result<()> {
        let Some(earlier) = session.credential_summary(name.project, name.name).await? else {
            return Ok(());
        };
        if earlier.kind != kind && !earlier.used_by.is_empty() {
            return Err(Conflict::CredentialInUse(earlier.used_by).into());
        }
        let old = session.credentials(name.project, &[name.name.to_owned()].into()).await?;
        let old = self.scopes.secrets(name.project, &old)?;
        let new = self.scopes.secrets(name.project, std::slice::from_ref(new))?;
        for user in earlier.used_by.iter().filter(|_| kind == "opaque") {
            let Some(StoredCluster { spec, .. }) = session.cluster_named::<Spec>(name.project, user).await? else {
                continue;
            };
            let texts = spec.texts_with_secrets();
            let mut taken = texts.iter().flat_map(|(_, text)| secrets::references(text).unwrap_or_default());
            if let Some(lost) = taken.find(|it| it.credential == name.name && new.get(*it).is_err()) {
                return Err(Conflict::ValueInUse(format!("{user} takes the value {}; keep it", lost.key)).into());
            }
            let key = |secrets: &Secrets| {
                secrets.get(Reference { credential: name.name, key: BACKUP_KEY }).ok().map(key_bytes)
            };
            if spec.backup.is_some_and(|backup| backup.credential == name.name) && key(&old) != key(&new) {
                let message =
                    format!("the backups of {user} open only with this key; store a new one under another name");
                return Err(Conflict::ValueInUse(message).into());
            }
        }
        Ok(())
    }

    pub(super) async fn sealed_credential(&self, name: Name<'_>, text: Bytes) -> Result<SealedCredential> {
        let credential = self.compute(name.project, move || requests::credential(&text)).await?;
        let (plaintext, kind) = (plaintext(&credential), credential.vendor_values().map_or("opaque", |(kind, _)| kind));
        let mut key_fingerprint = None;
        if let Some(ssh) = credential.ssh {
            let identity = self.scopes.decode(name.project, ssh).await?.map_err(|error| vec![error])?;
            key_fingerprint = Some(identity.fingerprint());
        }
        let key = self.scopes.keys().current();
        let plaintext = plaintext.expose_secret().as_bytes();
        let sealed = key.seal(Place::Credential { project: name.project, name: name.name }, plaintext)?;
        let (kind, fingerprint) = key_fingerprint.map_or_else(|| (kind, key.fingerprint(plaintext)), |it| ("ssh", it));
        Ok(SealedCredential { credential: StoredCredential { name: name.name.into(), sealed }, kind, fingerprint })
    }

    pub async fn credential(&self, caller: &Caller, name: Name<'_>) -> Result<CredentialSummary> {
        caller.needs(AccessRole::Viewer, name.project)?;
        name.could_exist("credential")?;
        summary(&mut self.reads.session().await?, name).await
    }

    pub async fn credentials(&self, caller: &Caller, project: &str, page: &Page) -> Result<CredentialList> {
        caller.needs(AccessRole::Viewer, project)?;
        let mut session = self.read_in(project).await?;

        let mut items = session.credential_summaries(project, &page.after_name()?, page.rows_to_fetch()?).await?;
        let next_cursor = page.cut(&mut items, |it| it.name.clone());
        Ok(CredentialList { items, next_cursor })
    }

    pub async fn delete_credential(&self, caller: &Caller, name: Name<'_>) -> Result<()> {
        caller.needs(AccessRole::Operator, name.project)?;
        name.could_exist("credential")?;
        let mut transaction = self.writes.begin_for(name.project).await?;
        transaction.lock_credential(name.project, name.name).await?;
        let used_by = summary(&mut transaction, name).await?.used_by;
        if !used_by.is_empty() {
            return Err(Conflict::CredentialInUse(used_by).into());
        }
        transaction.delete_credential(name.project, name.name).await?;
        caller.commit(transaction, AuditedAction::on("delete_credential", "credentials", name)).await?;
        self.scopes.forget(name.project, name.name);
        Ok(())
    }

    /// A job may be waiting for just this secret.
    async fn hurry_users(&self, name: Name<'_>) -> Result<()> {
        let mut transaction = self.writes.begin_for(name.project).await?;
        let clusters = transaction.lock_busy_users(name.project, name.name, MAX_HURRIED_CLUSTERS).await?;
        transaction.hurry_jobs(&clusters).await?;
        Ok(transaction.commit().await?)
    }
}

async fn summary(session: &mut Session, name: Name<'_>) -> Result<CredentialSummary> {
    let found = session.credential_summary(name.project, name.name).await?;
    found.ok_or_else(|| Error::not_found("credential", name.name))
}

fn plaintext(credential @ Credential { ssh, opaque, .. }: &Credential) -> SecretString {
    if let Some((kind, values)) = credential.vendor_values() {
        return json!({kind: values.iter().map(|(field, it)| (field, it.expose_secret())).collect::<Value>()})
            .to_string()
            .into();
    }
    let ssh = ssh.as_ref().map(|ssh| {
        json!({
            "privateKey": ssh.private_key.expose_secret(),
            "passphrase": ssh.passphrase.as_ref().map(ExposeSecret::expose_secret),
            "sudoPassword": ssh.sudo_password.as_ref().map(ExposeSecret::expose_secret),
        })
    });
    let opaque = opaque.as_ref().map(|opaque| {
        json!({"values": opaque.values.iter().map(|(key, value)| (key, value.expose_secret())).collect::<Value>()})
    });
    json!({"ssh": ssh, "opaque": opaque}).to_string().into()
}
