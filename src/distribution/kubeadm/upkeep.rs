//! The steps that upgrade, reboot and back up a node that has joined.

use super::{Host, config, host::Step, join::Cluster, script};
use crate::{
    distribution::Script,
    model::{
        failure::{Effect, Failure},
        record::Stamp,
    },
};
use bytes::Bytes;
use futures::stream::BoxStream;
use serde_json::json;
use std::{io, time::Duration};
use tokio::sync::mpsc;
use uuid::Uuid;

/// kubeadm gives each of four programs five minutes to come up, and puts the old ones back if one does not.
const UPGRADE_MINUTES: u64 = 40;
const TRANSFER_MINUTES: u64 = 60;

pub async fn upgrade(host: &Host<'_>, cluster: &Cluster, from: &Stamp, to: &Stamp, lead: bool) -> Effect {
    let (controller, moves) = (host.machine.role.is_controller(), from.version != to.version);
    let config = |spec| controller.then(|| config::for_node(&cluster.name, spec, &to.version, host.machine));
    let mut in_scratch = cluster.spec.clone();
    let section = in_scratch.config.entry("clusterConfiguration").or_insert(json!({}));
    section["certificatesDir"] = "/var/lib/kubewright/pki".into();
    let body = (Script::default().set("version", &to.version).set("stamp", json!(to)))
        .set("config", config(&cluster.spec).unwrap_or_default())
        .set("scratch_config", config(&in_scratch).unwrap_or_default())
        .flag("moves", moves)
        .flag("lead", controller && moves && lead)
        .flag("reconfigure", controller && from.settings != to.settings)
        .flag("addons", controller && from.settings.addons != to.settings.addons);
    let body = body.code(script!("programs")).code(script!("components")).code(script!("publish"));
    host.run(Step::new(UPGRADE_MINUTES, body.code(script!("upgrade")))).await
}

pub async fn reboot(host: &Host<'_>, job: Uuid) -> Effect {
    host.run(Step::new(1, Script::default().set("job", job).code(script!("reboot")))).await
}

pub async fn renew_certificates(host: &Host<'_>, job: Uuid) -> Effect {
    let given = Script::default().set("job", job).set("node", &host.machine.node_name);
    host.run(Step::new(10, given.code(script!("components")).code(script!("renew")))).await
}

fn snapshots() -> Script {
    Script::default().code(script!("snapshot"))
}

/// Leaves a snapshot on the host, and gives its SHA-256.
pub async fn save_snapshot(host: &Host<'_>) -> Result<String, Failure> {
    let printed = host.run(Step::new(TRANSFER_MINUTES, snapshots().code("save_snapshot"))).await?;
    let digest = printed.lines().rev().find_map(|line| line.strip_prefix("snapshot ")).filter(|it| it.len() == 64);
    digest.map(str::to_owned).ok_or_else(|| Failure::retryable("the snapshot's checksum was not printed"))
}

/// What arrives may be cut short, so the caller checks it against the digest.
pub async fn read_snapshot(host: &Host<'_>, chunks: mpsc::Sender<Bytes>) -> Result<(), Failure> {
    let (script, limit) = ("cat /var/lib/kubewright/backup/snapshot.db", Duration::from_secs(TRANSFER_MINUTES * 60));
    Ok(host.session.run_with_output(script, chunks, limit).await.map(drop)?)
}

pub async fn discard_snapshot(host: &Host<'_>) -> Effect {
    host.run(Step::new(1, Script::default().code(r#"rm -rf "$state/backup""#))).await
}

pub async fn receive_snapshot(host: &Host<'_>, digest: &str, chunks: BoxStream<'_, io::Result<Bytes>>) -> Effect {
    host.run_with_input(Step::new(TRANSFER_MINUTES, snapshots().call("receive_snapshot", [digest])), chunks).await
}
