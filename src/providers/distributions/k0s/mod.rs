//! k0s, installed by its own `k0s install`.

pub mod config;
mod discovery;
pub mod k0sctl;
mod releases;
mod rules;
mod settings;

pub use settings::PROFILE;

use super::{
    BootstrapMode, JoinConfiguration, Script,
    bundled::{Flavour, Node},
    discovery::{Description, Sighting},
    host::network::Network,
};
use crate::spec::{API_PORT, AUDIT_DIRECTORY, Distribution, FAILOVER_NAME, Flags, Role, Spec, host_and_port};
use async_trait::async_trait;
use base64::{Engine, engine::general_purpose::STANDARD};
use kubewright_core::record::Machine;
use kubewright_transport::kubernetes::{Api, pki::Pki};
use serde_json::{Value, json};

/// Its flags that take no value, all of which are off unless given.
pub const SWITCHES: &str = "debug verbose single enable-worker no-taints enable-cloud-provider enable-dynamic-config \
    enable-k0s-cloud-provider enable-metrics-scraper ignore-pre-flight-checks force";
const JOIN_PORT: u16 = 9443;
/// Well formed, and known to no cluster.
const SPENT_TOKEN: &str = "000000.0000000000000000";
const DYNAMIC_CONFIG: &str = "/apis/k0s.k0sproject.io/v1beta1/namespaces/kube-system/clusterconfigs/k0s";

pub struct K0s;

#[async_trait]
impl Flavour for K0s {
    fn distribution(&self) -> Distribution {
        Distribution::K0s
    }

    fn service(&self, controller: bool) -> &'static str {
        if controller { "k0scontroller" } else { "k0sworker" }
    }

    fn packages(&self, _: &Spec) -> &'static str {
        ""
    }

    fn network(&self, spec: &Spec) -> Network {
        Network::new(spec, spec.needs_failover())
    }

    /// A worker fetches these parts from the cluster, but only when it starts.
    fn shared_settings(&self, spec: &Spec) -> [Value; 2] {
        let config = spec.k0s_config();
        let parts = ["/workerProfiles", "/featureGates", "/images/pause", "/network/nodeLocalLoadBalancing"];
        let of_workers = json!(parts.map(|pointer| config["spec"].pointer(pointer)));
        [config, of_workers]
    }

    /// k0s renews only the certificates of CAs with these names.
    fn new_keys(&self) -> anyhow::Result<Pki> {
        Pki::generate(&[
            ("ca", "kubernetes-ca"),
            ("front-proxy-ca", "kubernetes-front-proxy-ca"),
            ("etcd/ca", "etcd-ca"),
        ])
    }

    fn essential_keys(&self, has_etcd: bool) -> Vec<&'static str> {
        let all =
            "ca.crt ca.key front-proxy-ca.crt front-proxy-ca.key sa.key sa.pub etcd/ca.crt etcd/ca.key".split(' ');
        all.filter(|name| has_etcd || !name.starts_with("etcd/")).collect()
    }

    fn key_path(&self, name: &str, _: BootstrapMode) -> Option<String> {
        Some(format!("pki/{name}"))
    }

    fn scripts(&self) -> [&'static str; 3] {
        [script!("library"), script!("node"), script!("discover")]
    }

    fn settings(&self, node: &Node) -> Script {
        let (spec, controller) = (&node.cluster.spec, node.machine.role.is_controller());
        let api_user = spec.setting("spec", "/installConfig/users/kubeAPIserverUser");
        let with_flags = Script::default().call("\"$@\"", flags(node).words());
        (Script::default().set("config", if controller { format!("{:#}\n", config(node)) } else { String::new() }))
            .set("spent_ticket", kubeconfig(node, &host_and_port("127.0.0.1", JOIN_PORT), SPENT_TOKEN))
            .set("audit_directory", spec.audit.as_ref().filter(|_| controller).map_or("", |_| AUDIT_DIRECTORY))
            .set("api_user", api_user.as_ref().and_then(Value::as_str).unwrap_or("kube-apiserver"))
            .function("with_flags", with_flags)
    }

    fn ticket(&self, node: &Node, join_configuration: Option<&JoinConfiguration>) -> String {
        let Some(JoinConfiguration { token: Some(token), controllers }) = join_configuration else {
            return String::new();
        };
        let (spec, first) = (&node.cluster.spec, controllers[0].to_string());
        let server = match spec.api_endpoint() {
            _ if node.machine.role.is_controller() => host_and_port(&first, JOIN_PORT),
            Some(endpoint) => endpoint,
            // The certificates of a cluster that someone else built need not have the name.
            None if spec.needs_failover() && !node.cluster.is_foreign => host_and_port(FAILOVER_NAME, API_PORT),
            None => host_and_port(&first, API_PORT),
        };
        kubeconfig(node, &server, token)
    }

    fn token_usage(&self, controller: bool) -> Option<Value> {
        Some(match controller {
            true => json!({"usage-controller-join": "true", "usage-bootstrap-controller-join": "true"}),
            false => json!({"usage-bootstrap-authentication": "true"}),
        })
    }

    fn checks_node_passwords(&self) -> bool {
        false
    }

    fn leftovers(&self, machine: &Machine) -> Vec<String> {
        let kinds = ["autopilot.k0sproject.io/v1beta2/controlnodes", "etcd.k0sproject.io/v1beta1/etcdmembers"];
        kinds.map(|kind| format!("/apis/{kind}/{}", machine.node_name)).into()
    }

    /// With dynamic configuration, the file only seeds the cluster-wide settings.
    fn published_settings(&self, spec: &Spec) -> Option<(&'static str, Value)> {
        spec.pools.iter().find(|pool| pool.flags().has("enable-dynamic-config"))?;
        let mut config = spec.k0s_config();
        config["metadata"] = json!({"name": "k0s", "namespace": "kube-system"});
        json_patch::merge(&mut config["spec"], &without_node_settings());
        Some((DYNAMIC_CONFIG, config))
    }

    async fn describe(&self, api: &Api, sighting: &Sighting<'_>) -> Result<Description, String> {
        discovery::description(api, sighting).await
    }
}

/// A merge patch that removes what always comes from a controller's own file.
fn without_node_settings() -> Value {
    json!({"api": null, "storage": null, "installConfig": null, "podSecurityPolicy": null,
        "network": {"serviceCIDR": null, "clusterDomain": null, "controlPlaneLoadBalancing": null}})
}

fn config(node: &Node) -> Value {
    let (spec, address) = (&node.cluster.spec, node.machine.node_address);
    // `k0s restore` does not know of `--single`.
    let storage =
        if spec.has_lone_datastore() { json!({"type": "kine"}) } else { json!({"etcd": {"peerAddress": address}}) };
    let mut config = spec.k0s_config();
    json_patch::merge(&mut config, &json!({"spec": {"api": {"address": address}, "storage": storage}}));
    config
}

fn flags(node: &Node) -> Flags {
    let (machine, spec, mut flags) = (node.machine, &node.cluster.spec, node.pool.flags());
    if machine.role.is_controller() {
        flags.add("config", "/etc/k0s/k0s.yaml");
    }
    if machine.role == Role::ControllerWorker && !flags.has("single") {
        flags.add("enable-worker", "true");
        flags.add("no-taints", "true");
    }
    // It also names a controller without a Node.
    flags.set_of_kubelet("hostname-override", Some(&machine.node_name));
    if machine.role != Role::Controller {
        flags.add("taints", &node.taints_beyond(flags.get("taints").unwrap_or_default()).join(","));
        for (name, value) in node.cluster.kubelet_flags(machine) {
            flags.set_of_kubelet(name, Some(value));
        }
        let is_dual_stack = spec.config.get("spec").is_some_and(|it| it["network"]["dualStack"]["enabled"] == true);
        if flags.of_kubelet("node-ip").is_none() && !is_dual_stack && !flags.has("enable-cloud-provider") {
            flags.set_of_kubelet("node-ip", Some(&machine.node_address.to_string()));
        }
    }
    flags
}

/// A join token, before it is compressed.
fn kubeconfig(node: &Node, server: &str, token: &str) -> String {
    let user = if node.machine.role.is_controller() { "controller-bootstrap" } else { "kubelet-bootstrap" };
    let authority = STANDARD.encode(node.cluster.pki.ca());
    json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "k0s", "cluster": {"server": format!("https://{server}"), "certificate-authority-data": authority}}],
        "users": [{"name": user, "user": {"token": token}}],
        "contexts": [{"name": "k0s", "context": {"cluster": "k0s", "user": user}}],
        "current-context": "k0s",
    })
    .to_string()
}
