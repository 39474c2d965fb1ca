//! Makes a prepared host a node: the first by `kubeadm init`, the others by `kubeadm join`.

use super::{
    Host, Kubeadm,
    config::{self, Entrant},
    host::Step,
    script, steps,
};
use crate::{
    distribution::Script,
    kubernetes::{
        Api,
        pki::{CA_CERTIFICATE, Pki},
    },
    model::{
        action::Entry,
        desired::{NetworkTable, Rendering},
        failure::{Effect, Failure},
        spec::{Spec, host_and_port},
    },
};
use base64::{Engine, engine::general_purpose::STANDARD};
use chrono::{SecondsFormat, TimeDelta, Utc};
use rand::distr::{Alphanumeric, SampleString};
use serde_json::json;
use std::{net::IpAddr, sync::Arc};

const SECRETS: &str = "/api/v1/namespaces/kube-system/secrets";
const PEER_PORT: u16 = 2380;
const JOIN_MINUTES: u64 = 12;
/// Outlasts the join, on a host whose clock is as far ahead as preflight allows.
const TOKEN_LIFETIME: TimeDelta = TimeDelta::minutes(20);

pub struct Cluster {
    pub name: String,
    /// With the secrets in its config filled in.
    pub spec: Spec,
    pub rendering: Kubeadm,
    pub pki: Pki,
}

pub async fn initialize(host: &Host<'_>, cluster: &Cluster, entry: &Entry, from_backup: bool) -> Effect {
    let config = config::init(&cluster.name, &cluster.spec, &entry.stamp.version, &entrant(host, entry));
    let (verb, files) =
        (if from_backup { "restore" } else { "init" }, files(host, cluster, &[host.machine.node_address]));
    let peer = format!("https://{}", host_and_port(&host.machine.node_address.to_string(), PEER_PORT));
    let given = Script::default().set("node", &host.machine.node_name).set("peer", peer).code(script!("snapshot"));
    host.run(step(given, verb, config, entry, files)).await
}

fn entrant<'a>(host: &Host<'a>, entry: &'a Entry) -> Entrant<'a> {
    Entrant { machine: host.machine, container: entry.container, template: &entry.template }
}

/// Each join gets a fresh token, which is revoked whatever the outcome.
pub async fn join(host: &Host<'_>, cluster: &Cluster, entry: &Entry, controllers: &[IpAddr], api: &Api) -> Effect {
    let random = |length| Alphanumeric.sample_string(&mut rand::rng(), length).to_ascii_lowercase();
    let (id, secret) = (random(6), random(16));
    let token = json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "type": "bootstrap.kubernetes.io/token",
        "metadata": {"name": format!("bootstrap-token-{id}")},
        "stringData": {
            "description": format!("Kubewright, for {}", host.machine.node_name),
            "token-id": id,
            "token-secret": secret,
            "expiration": (Utc::now() + TOKEN_LIFETIME).to_rfc3339_opts(SecondsFormat::Secs, true),
            "usage-bootstrap-authentication": "true",
            "auth-extra-groups": "system:bootstrappers:kubeadm:default-node-token",
        },
    });
    api.create(SECRETS, &token).await?;
    let discovery = json!({"apiVersion": "v1", "kind": "Config", "clusters": [{"name": "", "cluster": {
        "server": format!("https://{}", config::endpoint(&cluster.spec)),
        "certificate-authority-data": STANDARD.encode(cluster.pki.ca()),
    }}]});
    let files = files(host, cluster, controllers).call("put", [config::DISCOVERY_FILE, "600", &discovery.to_string()]);
    let config = config::join(&entrant(host, entry), &format!("{id}.{secret}"));
    let result = host.run(step(Script::default(), "join", config, entry, files)).await;
    if let Err(error) = api.delete(&format!("{SECRETS}/bootstrap-token-{id}")).await {
        tracing::warn!(%error, "a join token could not be revoked, and is left to expire");
    }
    let redact = |text: String| text.replace(&secret, "[redacted]");
    result.map(redact).map_err(|it| Failure { kind: it.kind, message: redact(it.message), output: redact(it.output) })
}

/// A way to the API and, for a controller, the cluster's keys.
fn files(host: &Host, cluster: &Cluster, controllers: &[IpAddr]) -> Script {
    let table =
        cluster.rendering.network_table(&NetworkTable { controllers: controllers.to_vec(), routes: Vec::new() });
    let keys = cluster.pki.files.iter().filter(|_| host.machine.role.is_controller());
    keys.fold(steps::writes(&[Arc::new(table)]), |script, (name, text)| {
        let mode = if name == CA_CERTIFICATE { "644" } else { "600" };
        script.call("put", [&format!("/etc/kubernetes/pki/{name}"), mode, text])
    })
}

fn step(given: Script, verb: &str, config: String, entry: &Entry, files: Script) -> Step {
    let given =
        given.set("verb", verb).set("config", config).set("stamp", json!(entry.stamp)).function("write_files", files);
    Step::new(JOIN_MINUTES, given.code(script!("network")).code(script!("join")))
}
