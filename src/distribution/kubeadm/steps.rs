//! The steps that prepare, repair and reset a host.

use super::{Host, config, host::Step, join::Cluster, rendering, script};
use crate::{
    artifacts::{Artifact, Release},
    distribution::Script,
    model::{
        desired::ManagedFile,
        failure::{Effect, Failure},
        observation::Claim,
        record::Stamp,
        spec::HookPoint,
        version::Version,
    },
    net,
};
use futures::{StreamExt, TryStreamExt};
use serde_json::json;
use std::{collections::BTreeMap, io, sync::Arc};

const CONTROL_PLANE_IMAGES: [&str; 4] = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"];

pub async fn claim(host: &Host<'_>, cluster_name: &str, ca_digest: &str, stamp: Option<&Stamp>) -> Effect {
    let machine = host.machine;
    let claim = Claim {
        cluster: host.cluster,
        cluster_name: cluster_name.to_owned(),
        machine: machine.id,
        node_name: machine.node_name.clone(),
        node_address: machine.node_address,
        controller: machine.role.is_controller(),
        pool: machine.pool.clone(),
    };
    let file = format!("{} {}\n{}\n", host.holder(), machine.node_address, json!(claim));
    let given = Script::default().set("claim", file).set("ca_digest", ca_digest).flag("adopted", machine.adopted);
    let body =
        given.set("stamp", stamp.map(|stamp| json!(stamp).to_string()).unwrap_or_default()).code(script!("claim"));
    host.run(Step { claiming: true, ..Step::new(1, body) }).await
}

pub async fn install_packages(host: &Host<'_>) -> Effect {
    host.run(Step::new(20, Script::default().code(script!("lacking")).code(script!("packages")))).await
}

pub(super) fn writes(files: &[Arc<ManagedFile>]) -> Script {
    files.iter().fold(Script::default(), |script, file| {
        script.call("write_file", [&file.path, &format!("{:o}", file.mode), &file.content, file.read_by.unwrap_or("")])
    })
}

pub async fn configure(host: &Host<'_>, files: &[Arc<ManagedFile>]) -> Effect {
    let given = Script::default().flag("adopted", host.machine.adopted).function("write_files", writes(files));
    host.run(Step::new(5, given.code(script!("lacking")).code(script!("configure")))).await
}

pub async fn remove_files(host: &Host<'_>, paths: &[String]) -> Effect {
    host.run(Step::new(1, Script::default().call("set --", paths).code(script!("remove")))).await
}

/// A script, and its environment.
pub type Hook<'a> = (&'a str, BTreeMap<&'a str, String>);

pub async fn run_hooks(host: &Host<'_>, point: HookPoint, hooks: &[Hook<'_>]) -> Effect {
    let mut body = Script::default();
    for (run, environment) in hooks {
        let exports = environment.iter().map(|(name, value)| format!("{name}={value}"));
        // A daemon that it starts must not keep the host's lock.
        body = (body.code("(").call("export", exports.chain([format!("KUBEWRIGHT_NODE={}", host.machine.node_name)])))
            .call("/bin/sh -ec", [run])
            .code(") </dev/null 9>&-");
    }
    let due = |point: HookPoint| format!("due/{}", point.as_str());
    body = match point.counterpart() {
        Some(later) => body.call("note", [due(later), String::new()]),
        None => body.set("due", due(point)).code(r#"rm -f "$state/$due""#),
    };
    host.run(Step::new(15, body)).await
}

/// Keys are public key lines without a comment.
pub async fn authorize_key(host: &Host<'_>, old: &str, new: &str) -> Effect {
    host.run(Step::new(1, keys(host).call("authorize", [old, new]))).await
}

pub async fn revoke_key(host: &Host<'_>, old: &str) -> Effect {
    host.run(Step::new(1, keys(host).call("revoke", [old]))).await
}

fn keys(host: &Host) -> Script {
    Script::default().set("user", &host.machine.login.user).code(script!("keys"))
}

pub async fn configure_network(host: &Host<'_>, files: &[Arc<ManagedFile>]) -> Effect {
    // Routes first: the pod network's own file is what makes the node Ready.
    let (table, rest): (Vec<_>, Vec<_>) = files.iter().cloned().partition(|file| !file.path.starts_with("/etc/cni/"));
    host.run(Step::new(
        5,
        writes(&table).code(script!("network")).code("apply_network").then(writes(&rest)).code(script!("renumber")),
    ))
    .await
}

/// With `upload`, the files pass through the service instead of being fetched by the host.
pub struct Delivery<'a> {
    pub version: &'a Version,
    pub release: &'a Release,
    pub upload: Option<&'a net::Client>,
}

pub async fn install_release(host: &Host<'_>, delivery: &Delivery<'_>) -> Effect {
    let body = fetching(host, delivery).await?.code(script!("programs")).code(script!("install"));
    host.run(Step::new(30, body)).await
}

pub async fn stage_release(host: &Host<'_>, delivery: &Delivery<'_>, cluster: &Cluster) -> Effect {
    let pulls = host.machine.role.is_controller() && delivery.release.images.is_empty();
    let config = pulls.then(|| config::for_node(&cluster.name, &cluster.spec, delivery.version, host.machine));
    let body = fetching(host, delivery).await?.set("config", config.unwrap_or_default());
    host.run(Step::new(30, body.code(script!("stage")))).await
}

async fn fetching(host: &Host<'_>, &Delivery { version, release, upload }: &Delivery<'_>) -> Result<Script, Failure> {
    let controller = host.machine.role.is_controller();
    let programs = release.programs.iter().filter(|it| rendering::programs(host.machine).contains(&it.name.as_str()));
    let for_controllers =
        |it: &Artifact| CONTROL_PLANE_IMAGES.iter().any(|name| it.name == format!("images/{name}.tar"));
    let images = release.images.iter().filter(|it| controller || !for_controllers(it));
    let mut calls = Script::default();
    for (kind, artifact) in programs.map(|it| ("program", it)).chain(images.map(|it| ("image", it))) {
        if let Some(client) = upload {
            send(host, client, artifact).await?;
        }
        calls = calls.call(kind, [&artifact.name, &artifact.sha256, &artifact.url]);
    }
    Ok(Script::default().set("version", version).function("artifacts", calls).code(script!("download")))
}

async fn send(host: &Host<'_>, client: &net::Client, artifact: &Artifact) -> Effect {
    let response = client.get(&artifact.url).await.map_err(|error| Failure::retryable(error.to_string()))?;
    let body = Script::default().code(script!("download")).call("receive", [&artifact.sha256, &artifact.url]);
    host.run_with_input(Step::new(30, body), response.bytes_stream().map_err(io::Error::other).boxed()).await
}

pub async fn restore_files(host: &Host<'_>, manifests: bool) -> Effect {
    host.run(Step::new(5, Script::default().flag("manifests", manifests).code(script!("restore")))).await
}

pub async fn restart_kubelet(host: &Host<'_>) -> Effect {
    host.run(Step::new(5, Script::default().code("systemctl restart kubelet"))).await
}

fn wiping() -> Script {
    Script::default().code(script!("network")).code(script!("wipe"))
}

pub async fn wipe(host: &Host<'_>) -> Effect {
    host.run(Step::new(10, wiping())).await
}

pub async fn release(host: &Host<'_>) -> Effect {
    host.run(Step::new(10, wiping().code(script!("release")))).await
}
