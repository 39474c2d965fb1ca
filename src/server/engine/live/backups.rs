//! Moves snapshots between a controller and a backup destination, through the service, where they are encrypted.

use super::Live;
use crate::{
    backups::{BackupStore, archive::Description},
    engine::{Clients, ClusterScope, clients::backup_key},
};
use futures::{StreamExt, TryStreamExt};
use kubewright_core::{
    failure::{Effect, Failure},
    format::FORMAT,
    operation::{BackupReason, RestoreOrder},
};
use kubewright_providers::{
    distributions::host::{Host, snapshots},
    spec::Spec,
};
use secrecy::ExposeSecret;
use std::{io, sync::OnceLock};
use tokio::sync::mpsc;

const CHUNKS_IN_FLIGHT: usize = 32;

pub async fn take(live: &Live<'_>, scope: &ClusterScope, host: &Host<'_>, reason: BackupReason) -> Effect {
    let settings = scope.spec.backup.as_ref().ok_or_else(|| Failure::terminal("spec.backup is not set"))?;
    let backup_store = live.clients.backup_store(&settings.destination, &scope.project, &scope.name)?;
    let key = backup_key(&scope.secrets, &settings.credential)?;
    let credentials = scope
        .credentials
        .iter()
        .map(|(name, text)| (name.clone(), serde_json::from_slice(text.expose_secret()).unwrap_or_default()));
    let pki = scope.keys().map_err(|error| Failure::terminal(error.to_string()))?;
    let description = Description {
        format: Some(FORMAT),
        uid: scope.uid,
        labels: scope.labels.clone(),
        // Whoever restores it may have no such template.
        spec: Spec { cluster_template: None, ..Spec::clone(&scope.given) },
        record: scope.record.clone(),
        pki: pki.files,
        encryption_keys: pki.encryption_keys,
        encryption_config: snapshots::own_encryption_config(host).await?,
        credentials: credentials.collect(),
        snapshot_sha256: snapshots::save_snapshot(host).await?,
    };
    let name = BackupStore::name(live.run.requested_at, reason, scope.uid, live.run.job);
    let (sender, receiver) = mpsc::channel(CHUNKS_IN_FLIGHT);
    let (read, written) =
        tokio::join!(snapshots::read_snapshot(host, sender), backup_store.write(&name, &key, &description, receiver));
    let discarded = snapshots::discard_snapshot(host).await;
    if let Err(error) = written {
        return Err(Failure { output: read.err().map(|failure| failure.message).unwrap_or_default(), ..error.into() });
    }
    // The backup is stored, whatever becomes of the tidying.
    let mut lines = vec![format!("stored {name}")];
    lines.extend(discarded.err().map(|failure| format!("the snapshot is left on the host: {failure}")));
    match backup_store.prune(scope.uid, reason, settings.kept()).await {
        Ok(pruned) => lines.extend(pruned.iter().map(|old| format!("deleted {old}"))),
        Err(error) => {
            tracing::warn!(%error, "cannot delete old backups");
            lines.push(format!("cannot delete old backups: {error}"));
        }
    }
    Ok(lines.join("\n"))
}

pub async fn describe(clients: &Clients, scope: &ClusterScope, order: &RestoreOrder) -> Result<Description, Failure> {
    let backup_store = clients.backup_store(&order.destination, &scope.project, &scope.name)?;
    Ok(backup_store.open(&order.backup, &backup_key(&scope.secrets, &order.credential)?).await?.0)
}

pub async fn stage(live: &Live<'_>, scope: &ClusterScope, host: &Host<'_>, order: &RestoreOrder) -> Effect {
    let backup_store = live.clients.backup_store(&order.destination, &scope.project, &scope.name)?;
    let (description, chunks) =
        backup_store.open(&order.backup, &backup_key(&scope.secrets, &order.credential)?).await?;
    // To SSH, a damaged backup is merely an upload that broke off.
    let fault = OnceLock::new();
    let chunks = chunks.map_err(|error| io::Error::other(fault.get_or_init(|| error).clone()));
    let effect = snapshots::receive_snapshot(host, &description.snapshot_sha256, chunks.boxed()).await;
    fault.into_inner().map_or(effect, |error| Err(error.into()))
}
