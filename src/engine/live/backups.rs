//! Moves snapshots between a controller and a backup destination, through the service, where they are encrypted.

use super::Live;
use crate::{
    backups::{Shelf, archive::Description},
    distribution::host::{Host, snapshots},
    engine::{Fleet, Subject, fleet::backup_key},
    model::{
        errand::{BackupReason, RestoreOrder},
        failure::{Effect, Failure},
        format::FORMAT,
        spec::Spec,
    },
};
use futures::{StreamExt, TryStreamExt};
use secrecy::ExposeSecret;
use std::{io, sync::OnceLock};
use tokio::sync::mpsc;

const CHUNKS_IN_FLIGHT: usize = 32;

pub async fn take(live: &Live<'_>, subject: &Subject, host: &Host<'_>, reason: BackupReason) -> Effect {
    let settings = subject.spec.backup.as_ref().ok_or_else(|| Failure::terminal("spec.backup is not set"))?;
    let shelf = live.fleet.shelf(&settings.destination, &subject.project, &subject.name)?;
    let key = backup_key(&subject.secrets, &settings.credential)?;
    let credentials = subject
        .credentials
        .iter()
        .map(|(name, text)| (name.clone(), serde_json::from_slice(text.expose_secret()).unwrap_or_default()));
    let pki = subject.keys().map_err(|error| Failure::terminal(error.to_string()))?;
    let description = Description {
        format: Some(FORMAT),
        uid: subject.uid,
        labels: subject.labels.clone(),
        spec: Spec::clone(&subject.given),
        record: subject.record.clone(),
        pki: pki.files,
        encryption_keys: pki.encryption_keys,
        encryption_config: snapshots::own_encryption_config(host).await?,
        credentials: credentials.collect(),
        snapshot_sha256: snapshots::save_snapshot(host).await?,
    };
    let name = Shelf::name(live.run.requested_at, reason, subject.uid, live.run.job);
    let (sender, receiver) = mpsc::channel(CHUNKS_IN_FLIGHT);
    let (read, written) =
        tokio::join!(snapshots::read_snapshot(host, sender), shelf.write(&name, &key, &description, receiver));
    let discarded = snapshots::discard_snapshot(host).await;
    if let Err(error) = written {
        return Err(Failure { output: read.err().map(|failure| failure.message).unwrap_or_default(), ..error.into() });
    }
    // The backup is stored, whatever becomes of the tidying.
    let mut lines = vec![format!("stored {name}")];
    lines.extend(discarded.err().map(|failure| format!("the snapshot is left on the host: {failure}")));
    match shelf.prune(subject.uid, reason, settings.kept()).await {
        Ok(pruned) => lines.extend(pruned.iter().map(|old| format!("deleted {old}"))),
        Err(error) => {
            tracing::warn!(%error, "cannot delete old backups");
            lines.push(format!("cannot delete old backups: {error}"));
        }
    }
    Ok(lines.join("\n"))
}

pub async fn describe(fleet: &Fleet, subject: &Subject, order: &RestoreOrder) -> Result<Description, Failure> {
    let shelf = fleet.shelf(&order.destination, &subject.project, &subject.name)?;
    Ok(shelf.open(&order.backup, &backup_key(&subject.secrets, &order.credential)?).await?.0)
}

pub async fn stage(live: &Live<'_>, subject: &Subject, host: &Host<'_>, order: &RestoreOrder) -> Effect {
    let shelf = live.fleet.shelf(&order.destination, &subject.project, &subject.name)?;
    let (description, chunks) = shelf.open(&order.backup, &backup_key(&subject.secrets, &order.credential)?).await?;
    // To SSH, a damaged backup is merely an upload that broke off.
    let fault = OnceLock::new();
    let chunks = chunks.map_err(|error| io::Error::other(fault.get_or_init(|| error).clone()));
    let effect = snapshots::receive_snapshot(host, &description.snapshot_sha256, chunks.boxed()).await;
    fault.into_inner().map_or(effect, |error| Err(error.into()))
}
