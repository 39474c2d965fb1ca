//! Lists a cluster's backups and restores one, also where the service has never known the cluster.

use super::{
    Caller, ChangeOptions, Conflict, Error, Name, Result, Service, credentials::SealedCredential, fleet::Templates,
    operations, requests,
};
use crate::{
    StoredCluster, backups,
    backups::archive::Description,
    engine::{Adopted, backup_key, schedule::refresh_report},
};
use kubewright_core::{
    api::{
        access::AccessRole,
        job::Job,
        upkeep::{BackupList, RestoreRequest},
    },
    operation::{Operation, RestoreOrder},
    record::{AppliedRevision, Record},
    secrets::Secrets,
};
use kubewright_providers::{
    credential::Credential,
    document::check_name,
    spec::{Backup, File, Spec},
};
use kubewright_store::Session;
use kubewright_transport::kubernetes::pki::Pki;
use serde_json::{Value, json};

fn refused(path: &'static str) -> impl Fn(backups::Error) -> Error {
    move |error| match error {
        backups::Error::Unusable(message) => Error::invalid(path, message),
        backups::Error::Unavailable(_) => Error::Upstream(error.to_string()),
    }
}

fn required(path: &str, value: Option<String>) -> Result<String> {
    let value = value.ok_or_else(|| Error::invalid(path, "is required, as the cluster has no spec.backup here"))?;
    check_name(&value).map_err(|rule| Error::invalid(path, rule))?;
    Ok(value)
}

impl Service {
    pub async fn backups(&self, caller: &Caller, name: Name<'_>, destination: Option<String>) -> Result<BackupList> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let settings = self.backup_settings(name).await?;
        let destination = required("/destination", destination.or(settings.map(|it| it.destination)))?;
        let backup_store =
            self.clients.backup_store(&destination, name.project, name.name).map_err(refused("/destination"))?;
        Ok(BackupList { items: backup_store.list().await.map_err(refused(""))? })
    }

    pub async fn restore(&self, caller: &Caller, name: Name<'_>, text: &[u8], options: &ChangeOptions) -> Result<Job> {
        caller.needs(AccessRole::Operator, name.project)?;
        let (order, description) = self.open_backup(name, requests::plain(text)?).await?;
        let (own_keys, had_own_config) =
            (OwnKeys::of(&description, name.name), description.spec.own_encryption_config().is_some());
        let Description { uid, labels, spec, record, pki, encryption_keys, credentials, .. } = description;
        let mut carried = Vec::new();
        for (credential, value) in credentials {
            carried.push(self.sealed_credential(Name { name: &credential, ..name }, value.to_string().into()).await?);
        }

        let mut transaction = self.write_in(name.project).await?;
        let current = transaction.lock_cluster_named::<Spec>(name.project, name.name).await?;
        options.precondition.check(current.as_ref())?;
        let cluster = match current {
            Some(current) if current.record.ca_digest != record.ca_digest => {
                return Err(Conflict::BackupOfAnotherCluster.into());
            }
            Some(mut cluster) => {
                check_readable(&cluster.spec, had_own_config, &order)?;
                let before = cluster.spec.clone();
                let has_other_keys = self.take_keys(&mut transaction, name, own_keys, &mut cluster.spec).await?;
                if pin_to(&order, &mut cluster.spec, &cluster.record) || has_other_keys {
                    (cluster.generation, cluster.revision) = (cluster.generation + 1, cluster.revision + 1);
                    Templates::of(name.project).write_down(&mut transaction, &before, &mut cluster).await?;
                    transaction.save_cluster(&cluster, &caller.name).await?;
                    refresh_report(&mut transaction, &cluster).await?;
                }
                cluster
            }
            None => {
                let mut cluster = StoredCluster { labels, ..StoredCluster::new(name.project, name.name, spec) };
                pin_to(&order, &mut cluster.spec, &record);
                cluster.spec.backup.iter_mut().for_each(|backup| backup.destination.clone_from(&order.destination));
                for carried in &carried {
                    put_unless_there(&mut transaction, name.project, carried).await?;
                }
                self.take_keys(&mut transaction, name, own_keys, &mut cluster.spec).await?;
                let pki = Pki { files: pki, encryption_keys }
                    .to_bytes()
                    .map_err(|error| Error::Internal(error.to_string()))?;
                let adopted = Adopted { uid, record: Record { unsettled: true, ..record }, pki, defaults: None };
                self.create(&mut transaction, caller, cluster, Some(adopted)).await?
            }
        };
        operations::submit(transaction, caller, &cluster, Operation::Restore(Box::new(order)), options).await
    }

    /// Has the spec's file take the backup's keys from a new credential, if it has others. Says whether it had.
    async fn take_keys(
        &self,
        session: &mut Session,
        name: Name<'_>,
        keys: Option<OwnKeys>,
        spec: &mut Spec,
    ) -> Result<bool> {
        let Some(OwnKeys { credential, text }) = keys else { return Ok(false) };
        let lacking =
            "its Secrets are encrypted by one of its spec's files: put that file and the API server's flag back first";
        let path = spec.own_encryption_file().ok_or_else(|| Error::invalid("/backup", lacking))?.path.clone();
        let secrets =
            self.scopes.secrets(name.project, &session.credentials(name.project, &spec.credentials()).await?)?;
        let is_other = |file: &&mut File| file.path == path && secrets.fill(&file.content).as_ref() != Ok(&text);
        let others: Vec<_> = spec.files.iter_mut().filter(is_other).collect();
        if others.is_empty() {
            return Ok(false);
        }
        for file in others {
            file.mode = file.permissions().map(|mode| format!("{mode:04o}"));
            file.content = format!("${{secret:{credential}/config}}");
        }
        let value = json!({"opaque": {"values": {"config": text}}}).to_string().into();
        put_unless_there(
            session,
            name.project,
            &self.sealed_credential(Name { name: &credential, ..name }, value).await?,
        )
        .await?;
        Ok(true)
    }

    async fn backup_settings(&self, name: Name<'_>) -> Result<Option<Backup>> {
        name.could_exist("cluster")?;
        let mut session = self.read_in(name.project).await?;
        Ok(session.cluster_named::<Spec>(name.project, name.name).await?.and_then(|cluster| cluster.spec.backup))
    }

    async fn open_backup(&self, name: Name<'_>, request: RestoreRequest) -> Result<(RestoreOrder, Description)> {
        let (own_destination, own_credential) =
            self.backup_settings(name).await?.map(|it| (it.destination, it.credential)).unzip();
        let destination = required("/destination", request.destination.or(own_destination))?;
        let credential = required("/credential", request.credential.or(own_credential))?;
        let backup_store =
            self.clients.backup_store(&destination, name.project, name.name).map_err(refused("/destination"))?;
        let stored = self.reads.session().await?.credentials(name.project, &[credential.clone()].into()).await?;
        let key =
            backup_key(&self.scopes.secrets(name.project, &stored)?, &credential).map_err(refused("/credential"))?;
        let (description, _) = backup_store.open(&request.backup, &key).await.map_err(refused("/backup"))?;

        let record = &description.record;
        let version = record.version.as_ref().ok_or_else(|| Error::invalid("/backup", "it names no version"))?;
        let applied_revision =
            AppliedRevision::new(version.version.clone(), record.settings.clone().unwrap_or_default());
        let (state_id, nodes) =
            (record.state_id.clone(), record.machines.iter().map(|it| it.node_name.clone()).collect());
        let (backup, encryption) = (request.backup, record.encryption.clone());
        Ok((
            RestoreOrder { destination, credential, backup, applied_revision, state_id, nodes, encryption },
            description,
        ))
    }
}

/// Refuses a backup whose Secrets the API servers would be given no way to read.
fn check_readable(spec: &Spec, had_own_config: bool, order: &RestoreOrder) -> Result<()> {
    let reads_the_clear = spec.own_encryption_file().is_none_or(|file| file.content.contains("identity"));
    let remedy = match (had_own_config, spec.own_encryption_config().is_some()) {
        (true, false) => "put the API server's encryption-provider-config of that time back",
        (false, true) if order.encryption.is_some() || !reads_the_clear => {
            "take your own encryption-provider-config out"
        }
        _ => return Ok(()),
    };
    Err(Error::invalid("/backup", format!("its Secrets could not be read with the present spec: first {remedy}")))
}

/// The file by which a backup's spec had its Secrets encrypted.
struct OwnKeys {
    /// A name to store it under.
    credential: String,
    text: String,
}

impl OwnKeys {
    fn of(backup: &Description, cluster: &str) -> Option<Self> {
        let file = backup.spec.own_encryption_file()?;
        let values = |(name, value): (&String, &Value)| {
            Some((name.clone(), serde_json::from_value::<Credential>(value.clone()).ok()?.opaque?.values))
        };
        let filled = || Secrets(backup.credentials.iter().filter_map(values).collect()).fill(&file.content).ok();
        let credential = format!("{cluster:.40}-keys-{:.8}", backup.snapshot_sha256);
        Some(Self { credential, text: backup.encryption_config.clone().or_else(filled)? })
    }
}

/// An SSH key or a cloud's token that is there already may be newer than the backup's. Values that differ may be another cluster's.
async fn put_unless_there(session: &mut Session, project: &str, carried: &SealedCredential) -> Result<()> {
    let SealedCredential { credential, kind, fingerprint } = carried;
    match session.credential_summary(project, &credential.name).await? {
        None => Ok(session.put_credential(project, credential, kind, fingerprint).await.map(drop)?),
        Some(there) if there.kind == *kind && (*kind != "opaque" || there.fingerprint == *fingerprint) => Ok(()),
        Some(there) => {
            let message = format!("the credential {} is not the backup's: store it under another name", there.name);
            Err(Conflict::ValueInUse(message).into())
        }
    }
}

/// Keeps the upgrade that a backup precedes from following its restore at once. Says whether the spec has changed.
fn pin_to(order: &RestoreOrder, spec: &mut Spec, record: &Record) -> bool {
    let heading_for = spec
        .pinned_version()
        .or(record.pending_offer(spec.followed_channel()).or(record.version.as_ref()).map(|it| it.version.clone()));
    let differs = heading_for.as_ref() != Some(&order.applied_revision.version);
    if differs {
        spec.version = Some(order.applied_revision.version.to_string());
    }
    differs
}
