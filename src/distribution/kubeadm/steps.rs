//! The steps that prepare, repair and reset a host.

use super::{Host, host::Step, script};
use crate::{
    artifacts::{Artifact, Release},
    distribution::Script,
    model::{
        desired::{ManagedFile, Rendering},
        failure::{Effect, Failure},
        observation::Claim,
    },
    net,
};
use futures::{StreamExt, TryStreamExt};
use std::{io, sync::Arc};

const CONTROL_PLANE_IMAGES: [&str; 4] = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"];

pub async fn claim(host: &Host<'_>, cluster_name: &str, ca_digest: &str) -> Effect {
    let machine = host.machine;
    let claim = Claim {
        cluster: host.cluster,
        cluster_name: cluster_name.to_owned(),
        machine: machine.id,
        node_name: machine.node_name.clone(),
        node_address: machine.node_address,
        controller: machine.role.is_controller(),
    };
    let file = format!("{} {}\n{}\n", host.holder(), machine.node_address, serde_json::json!(claim));
    let body = Script::default().set("claim", file).set("ca_digest", ca_digest).code(script!("claim"));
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
    let body = Script::default().function("write_files", writes(files)).code(script!("lacking"));
    host.run(Step::new(5, body.code(script!("configure")))).await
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
pub async fn install_release(
    host: &Host<'_>,
    rendering: &dyn Rendering,
    release: &Release,
    upload: Option<&reqwest::Client>,
) -> Effect {
    let controller = host.machine.role.is_controller();
    let programs = release.programs.iter().filter(|it| rendering.programs(controller).contains(&it.name.as_str()));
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
    let body = Script::default().set("version", rendering.version()).function("artifacts", calls);
    host.run(Step::new(30, body.code(script!("download")).code(script!("install")))).await
}

async fn send(host: &Host<'_>, client: &reqwest::Client, artifact: &Artifact) -> Effect {
    let response = net::get(client, &artifact.url).await.map_err(|error| Failure::retryable(error.to_string()))?;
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
