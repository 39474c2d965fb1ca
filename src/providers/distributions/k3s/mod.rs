//! k3s, and RKE2, which is built on it. Both always run with their embedded etcd.

pub mod config;
mod discovery;
mod network;
pub mod plans;
mod releases;
mod rules;
mod settings;

pub use settings::{K3S, RKE2};

use super::{
    BootstrapMode, JoinConfiguration, Script,
    bundled::{Flavour, Node},
    discovery::{Description, Sighting},
    host::network::Network,
};
use crate::spec::{API_PORT, Cni, Distribution, Spec, host_and_port, scalar_texts};
use async_trait::async_trait;
use kubewright_core::record::Machine;
use kubewright_transport::kubernetes::{Api, pki::Pki};
use rand::distr::{Alphanumeric, SampleString};
use serde_json::{Value, json};

/// Each CA's name among the stored keys, and below `server/tls`.
const AUTHORITIES: [(&str, &str); 5] = [
    ("ca", "server-ca"),
    ("client-ca", "client-ca"),
    ("front-proxy-ca", "request-header-ca"),
    ("etcd/ca", "etcd/server-ca"),
    ("etcd/peer-ca", "etcd/peer-ca"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum K3s {
    K3s,
    Rke2,
}

/// What stands between `@`s is filled in on the host.
fn config(spec: &Spec, server: bool) -> config::Config {
    let mut config = spec.k3s_config(server);
    config.extend(spec.gives_flannel_the_nodes_link().then(|| ("flannel-iface".into(), "@LINK@".into())));
    config
}

impl K3s {
    fn join_url(&self, host: &str) -> String {
        format!("https://{}", host_and_port(host, if *self == Self::Rke2 { 9345 } else { API_PORT }))
    }

    /// The server token also encrypts the keys inside etcd, so no agent is ever given it.
    fn server_ticket(&self, node: &Node, server: Option<&str>) -> Value {
        let stored = |name| node.cluster.pki.files.get(name).map(|text: &String| text.trim());
        let token = stored("token").unwrap_or_default();
        // A new cluster takes only the password.
        let password = token.split_once("::").and_then(|(_, rest)| rest.split_once(':')).map_or(token, |(_, it)| it);
        let mut ticket = match server {
            Some(server) => json!({"server": self.join_url(server), "token": token}),
            None if *self == Self::K3s => json!({"cluster-init": true, "token": password}),
            None => json!({"token": password}),
        };
        let for_agents = stored("agent-token").map(|token| token.split_once("::node:").map_or(token, |(_, it)| it));
        json_patch::merge(&mut ticket, &json!({"agent-token": for_agents}));
        ticket
    }
}

#[async_trait]
impl Flavour for K3s {
    fn distribution(&self) -> Distribution {
        match self {
            Self::K3s => Distribution::K3s,
            Self::Rke2 => Distribution::Rke2,
        }
    }

    fn service(&self, controller: bool) -> &'static str {
        match (self, controller) {
            (Self::Rke2, true) => "rke2-server",
            (Self::Rke2, false) => "rke2-agent",
            (_, true) => "k3s",
            (_, false) => "k3s-agent",
        }
    }

    fn packages(&self, spec: &Spec) -> &'static str {
        match self {
            Self::K3s => "",
            // Its network plugins call the host's iptables, for pods with host ports.
            Self::Rke2 if spec.cni() == Cni::Builtin => " iptables apparmor",
            Self::Rke2 => " apparmor",
        }
    }

    /// Agents balance among the servers by themselves.
    fn network(&self, spec: &Spec) -> Network {
        Network::new(spec, false)
    }

    fn shared_settings(&self, spec: &Spec) -> [Value; 2] {
        [true, false].map(|server| config(spec, server).into())
    }

    fn new_keys(&self) -> anyhow::Result<Pki> {
        let mut pki = Pki::generate(&AUTHORITIES.map(|(stored, name)| (stored, name.trim_start_matches("etcd/"))))?;
        let password = Alphanumeric.sample_string(&mut rand::rng(), 43);
        pki.files.insert("token".into(), format!("K10{}::server:{password}", pki.ca_digest()));
        Ok(pki)
    }

    /// The others are in etcd, and so in every snapshot.
    fn essential_keys(&self, _: bool) -> Vec<&'static str> {
        vec!["ca.crt", "ca.key", "client-ca.crt", "client-ca.key", "token"]
    }

    fn key_path(&self, name: &str, mode: BootstrapMode) -> Option<String> {
        let (stem, kind) = name.rsplit_once('.').filter(|_| matches!(mode, BootstrapMode::Found))?;
        let authority = AUTHORITIES.iter().find(|(stored, _)| *stored == stem).map(|(_, own)| *own);
        Some(format!("server/tls/{}.{kind}", authority.or((name == "sa.key").then_some("service"))?))
    }

    fn scripts(&self) -> [&'static str; 3] {
        [script!("library"), script!("node"), script!("discover")]
    }

    fn settings(&self, node: &Node) -> Script {
        let (machine, server) = (node.machine, node.machine.role.is_controller());
        let mut config = config(&node.cluster.spec, server);
        config.insert("node-name".into(), json!(machine.node_name));
        let second = if node.cluster.spec.dual_stack_ranges().is_empty() { "" } else { ",@SECOND_ADDRESS@" };
        config.insert("node-ip".into(), json!(format!("{}{second}", machine.node_address)));
        let of_cloud = node.cluster.kubelet_flags(machine).into_iter();
        config::append(&mut config, "kubelet-arg", of_cloud.map(|(name, value)| format!("{name}={value}")));
        // Flannel would take the default route's interface, which may be the public one.
        let has_flannel = *self == Self::K3s && node.cluster.spec.cni() == Cni::Builtin;
        if let Some(interface) =
            node.cluster.server(machine).and_then(|it| it.interface.as_ref()).filter(|_| has_flannel)
        {
            config.entry("flannel-iface").or_insert(json!(interface));
        }
        config::apply_flags(&mut config, node.pool.flags());
        let given = config.get("node-taint").map(scalar_texts).unwrap_or_default().join(",");
        config::append(&mut config, "node-taint", node.taints_beyond(&given));
        config::normalise(&mut config);
        let spent = server.then(|| self.server_ticket(node, Some("127.0.0.1")).to_string());
        let fill = |text: &str| {
            text.replace("@COMMAND@", if server { "server" } else { "agent" })
                .replace("@SERVICE@", self.service(server))
        };
        (Script::default().flag("from_bucket", config.contains_key("etcd-s3")))
            .set("config", format!("{:#}\n", Value::Object(config)))
            .set("node_address", machine.node_address)
            .set("spent_ticket", spent.unwrap_or_default())
            .set("systemd_unit", fill(include_str!("k3s.service")))
            .set("openrc_script", fill(include_str!("k3s.openrc")))
    }

    fn ticket(&self, node: &Node, join_configuration: Option<&JoinConfiguration>) -> String {
        let server = join_configuration.map(|it| it.controllers[0].to_string());
        match (join_configuration.and_then(|it| it.token.as_ref()), &server) {
            (Some(token), Some(server)) => {
                // The part that authenticates the server.
                let whole = node.cluster.pki.files.get("token").map_or("", String::as_str);
                let authority = whole.split_once("::").map(|(hash, _)| format!("{hash}::")).unwrap_or_default();
                json!({"server": self.join_url(server), "token": format!("{authority}{token}")}).to_string()
            }
            _ => self.server_ticket(node, server.as_deref()).to_string(),
        }
    }

    fn token_usage(&self, controller: bool) -> Option<Value> {
        let group = format!("system:bootstrappers:{}:default-node-token", self.distribution().as_str());
        (!controller).then(|| json!({"usage-bootstrap-authentication": "true", "auth-extra-groups": group}))
    }

    fn checks_node_passwords(&self) -> bool {
        true
    }

    fn leftovers(&self, _: &Machine) -> Vec<String> {
        Vec::new()
    }

    fn published_settings(&self, _: &Spec) -> Option<(&'static str, Value)> {
        None
    }

    async fn describe(&self, _: &Api, sighting: &Sighting<'_>) -> Result<Description, String> {
        if sighting.first_facts.control_plane.as_ref().is_some_and(|plane| plane.lone_datastore) {
            return Err("its state is in SQLite: restart it with `cluster-init: true`, which moves that to etcd".into());
        }
        discovery::description(self.distribution(), sighting.api)
    }
}
