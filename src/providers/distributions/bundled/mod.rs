//! Distributions that come as one program, run as one service, and read their settings only when they start.

mod rendering;

use super::{
    BootstrapMode, Change, Cluster, Driver, HostScript, JoinConfiguration, Script, StoredSettings,
    discovery::{Description, Sighting},
    host::{network, network::Network},
};
use crate::{
    artifacts::Artifact,
    spec::{Cni, Distribution, ObjectId, PROXY_FILE, Pool, ServiceSettings, Spec, SystemAddon, Taint},
};
use async_trait::async_trait;
use kubewright_core::{
    action::Entry,
    desired::Rendering,
    failure::Failure,
    record::{AppliedRevision, Machine},
    template,
    template::node_taint,
    version::Version,
};
use kubewright_transport::kubernetes::{Api, pki::Pki};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// What is left to tell k0s from k3s.
#[async_trait]
pub trait Flavour: Sync {
    fn distribution(&self) -> Distribution;
    fn service(&self, controller: bool) -> &'static str;
    /// Those that it needs beyond what all do, each after a space.
    fn packages(&self, spec: &Spec) -> &'static str;
    fn network(&self, spec: &Spec) -> Network;
    /// What all controllers are configured with, and all workers.
    fn shared_settings(&self, spec: &Spec) -> [Value; 2];
    fn new_keys(&self) -> anyhow::Result<Pki>;
    fn essential_keys(&self, has_etcd: bool) -> Vec<&'static str>;
    /// Where a stored key goes below the data directory, if a controller that comes this way is given it.
    fn key_path(&self, name: &str, mode: BootstrapMode) -> Option<String>;
    /// Its library, the functions that `scripts/node.sh` and the steps call, and what importing runs.
    fn scripts(&self) -> [&'static str; 3];
    /// Sets what `write_settings` and `settle` take.
    fn settings(&self, node: &Node) -> Script;
    /// What `admit` takes.
    fn ticket(&self, node: &Node, join_configuration: Option<&JoinConfiguration>) -> String;
    fn token_usage(&self, controller: bool) -> Option<Value>;
    /// Whether its controllers know each node by a password, and let one that has left etcd join again by itself.
    fn checks_node_passwords(&self) -> bool;
    fn leftovers(&self, machine: &Machine) -> Vec<String>;
    fn published_settings(&self, spec: &Spec) -> Option<(&'static str, Value)>;
    /// For a cluster that someone else has configured.
    async fn describe(&self, api: &Api, sighting: &Sighting<'_>) -> Result<Description, String>;
}

/// One machine, with its pool as the spec has it now.
pub struct Node<'a> {
    pub machine: &'a Machine,
    pub cluster: &'a Cluster,
    pub pool: Pool,
}

impl<'a> Node<'a> {
    fn new(machine: &'a Machine, cluster: &'a Cluster) -> Self {
        let pool = cluster.spec.pool(&machine.pool).cloned();
        Self { machine, cluster, pool: pool.unwrap_or_else(|| Pool::new(machine.pool.clone(), machine.role)) }
    }

    /// Set from the start, so that no pod lands before them. A kubelet refuses one that is also among `given`.
    pub fn taints_beyond(&self, given: &str) -> Vec<String> {
        let is_given = |taint: &&Taint| {
            let effect = format!(":{}", node_taint(taint).effect);
            given.split(',').any(|it| it.split(['=', ':']).next() == Some(&taint.key) && it.ends_with(&effect))
        };
        let spelt = |taint: &Taint| {
            let value = if taint.value.is_empty() { String::new() } else { format!("={}", taint.value) };
            format!("{}{value}:{}", taint.key, node_taint(taint).effect)
        };
        let template =
            template::effective(self.cluster.spec.distribution.capabilities(), self.pool.role, &self.pool.template);
        template.taints.iter().filter(|taint| !is_given(taint)).map(spelt).collect()
    }
}

pub struct Bundled<F>(pub F);

impl<F: Flavour> Bundled<F> {
    fn tools(&self) -> Script {
        Script::default().code(self.0.scripts()[1]).code(script!("scripts/node"))
    }

    fn settings(&self, node: &Node) -> Script {
        let (spec, stored) = (&node.cluster.spec, &node.cluster.stored_spec);
        let failover = super::FAILOVER_ENVIRONMENT.iter().filter(|_| self.0.network(spec).names_controllers);
        let own = node.pool.environment.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let environment: BTreeMap<_, _> = failover.copied().chain(own).collect();
        // Both systemd and a shell read this as the text itself.
        let escaped = |value: &str| {
            ['\\', '"', '$', '`'].iter().fold(value.to_owned(), |text, c| text.replace(*c, &format!("\\{c}")))
        };
        let environment: String =
            environment.iter().map(|(name, it)| format!("{name}=\"{}\"\n", escaped(it))).collect();
        // What importing the cluster again would otherwise have to guess.
        let shared = json!({"defaults": stored.defaults, "endpoint": stored.endpoint, "network": stored.network,
            "config": stored.config});
        let origin =
            json!({"service": node.pool.service(), "spec": node.machine.role.is_controller().then_some(shared)});
        (Script::default().set("environment", environment).set("origin", origin))
            .set("proxy_file", spec.proxy.as_ref().map_or("", |_| PROXY_FILE))
            .set("wanted_data", spec.data_dir(&node.pool))
            .then(self.0.settings(node))
    }

    fn keys(&self, node: &Node, mode: BootstrapMode) -> Script {
        let keys = node.cluster.pki.files.iter().filter(|_| node.machine.role.is_controller());
        let data = node.cluster.spec.data_dir(&node.pool);
        keys.filter_map(|(name, text)| Some((self.0.key_path(name, mode)?, text))).fold(
            Script::default(),
            |all, (path, text)| {
                all.call(
                    "put",
                    [format!("{data}/{path}").as_str(), if path.ends_with(".key") { "600" } else { "644" }, text],
                )
            },
        )
    }
}

#[async_trait]
impl<F: Flavour> Driver for Bundled<F> {
    fn rendering(&self, spec: &Spec, version: Version) -> Box<dyn Rendering> {
        Box::new(rendering::Rendered::new(&self.0, spec, version))
    }

    fn new_keys(&self) -> anyhow::Result<Pki> {
        self.0.new_keys()
    }

    fn essential_keys(&self, has_etcd: bool) -> Vec<&'static str> {
        self.0.essential_keys(has_etcd)
    }

    fn packages(&self, spec: &Spec) -> String {
        let of_network = if spec.cni() == Cni::Routed { " iproute2 iptables containernetworking-plugins" } else { "" };
        format!("curl gzip tar{of_network}{}", self.0.packages(spec))
    }

    fn managed_paths(&self) -> Vec<&'static str> {
        network::PATHS.into()
    }

    fn library(&self, spec: &Spec, _: &str) -> Script {
        let ports = spec.controllers_with_health_ports().into_iter().map(|(program, port)| format!("{program}:{port}"));
        Script::default()
            .set("health_ports", Vec::from_iter(ports).join(" "))
            .code(self.0.scripts()[0])
            .code(script!("scripts/library"))
    }

    fn script(&self, host_script: HostScript) -> Script {
        match host_script {
            HostScript::Facts => Script::default().code(script!("scripts/facts")),
            HostScript::Discover => Script::default().code(script!("scripts/discover")).code(self.0.scripts()[2]),
            HostScript::Configure => Script::default().code(script!("scripts/configure")),
            HostScript::Install => {
                self.tools().code(script!("scripts/stage")).code(script!("scripts/install")).code("install_alone")
            }
            HostScript::Tools => self.tools(),
            HostScript::RestoreFiles => self.tools().code(script!("scripts/restore")),
            HostScript::Renew => self.tools().code(script!("scripts/renew")),
            HostScript::Restart => self.tools().code(script!("scripts/components")),
            HostScript::RestartWorkloads => {
                self.tools().code("stop_service \"$service\"\nkill_containers\nstart_service \"$service\"")
            }
            HostScript::Wipe => self.tools().code(script!("scripts/install")).code(script!("scripts/wipe")),
        }
    }

    fn reaches_other_members(&self) -> bool {
        false
    }

    fn needs(&self, _: &Artifact, _: &Machine) -> bool {
        true
    }

    fn stage(&self, _: &Machine, _: &Cluster, _: &Version, _: bool) -> Script {
        Script::default().code(script!("scripts/stage")).code(script!("scripts/preload"))
    }

    fn token_usage(&self, machine: &Machine) -> Option<Value> {
        self.0.token_usage(machine.role.is_controller())
    }

    fn returns_by_token(&self, machine: &Machine) -> bool {
        self.0.checks_node_passwords() && !machine.role.is_controller()
    }

    fn node_password(&self, machine: &Machine) -> Option<String> {
        let (node, distribution) = (&machine.node_name, self.0.distribution());
        let path = format!("/api/v1/namespaces/kube-system/secrets/{node}.node-password.{}", distribution.as_str());
        self.0.checks_node_passwords().then_some(path)
    }

    fn enter(
        &self,
        machine: &Machine,
        cluster: &Cluster,
        entry: &Entry,
        mode: BootstrapMode,
    ) -> Result<Script, Failure> {
        let join_configuration =
            if let BootstrapMode::Join(join_configuration) = mode { Some(join_configuration) } else { None };
        if join_configuration.is_some() && machine.role.is_controller() && cluster.spec.has_lone_datastore() {
            let remedy = "to move it to another host, restore a backup there";
            return Err(Failure::terminal(format!(
                "the cluster's state is in SQLite, so no controller can join: {remedy}"
            )));
        }
        let (node, network) = (Node::new(machine, cluster), self.0.network(&cluster.spec));
        let controllers = join_configuration.map_or(std::slice::from_ref(&machine.node_address), |it| &it.controllers);
        let table = if network.is_needed() { network.first_table(controllers) } else { Script::default() };
        let given = (self.settings(&node).set("ticket", self.0.ticket(&node, join_configuration)))
            .flag("controller", machine.role.is_controller())
            .set("release", entry.applied_revision.version.number())
            .function("write_files", table.then(self.keys(&node, mode)));
        Ok(given.then(self.tools()).code(script!("scripts/join")))
    }

    /// Their programs restore only into the place of a node that has stopped, so this only readies the wipe.
    fn check_restore(&self, _: &Machine, _: &Cluster, _: &Entry) -> Script {
        Script::default().code(r#"note restore/version "$version""#)
    }

    fn upgrade(&self, machine: &Machine, cluster: &Cluster, change: &Change) -> Script {
        let (node, Change { from, to, .. }) = (Node::new(machine, cluster), change);
        let same_version = AppliedRevision { version: to.version.clone(), ..(*from).clone() };
        let given = (self.settings(&node).set("release", to.version.number()))
            .set("ticket", change.join_configuration.map(|it| self.0.ticket(&node, Some(it))).unwrap_or_default())
            .flag("moves", from.version != to.version && !change.delivered)
            .flag("delivered", change.delivered)
            .flag("reconfigure", !same_version.suits(to, machine.role))
            // A controller that is leaving may have no pool any more.
            .flag("keep_settings", cluster.spec.pool(&machine.pool).is_none_or(|pool| pool.role != machine.role));
        given.then(self.script(HostScript::Restart)).code(script!("scripts/install")).code(script!("scripts/upgrade"))
    }

    fn check_settings(&self, machine: &Machine, cluster: &Cluster, _: &Version) -> Script {
        self.settings(&Node::new(machine, cluster)).then(self.tools()).code(script!("scripts/check-settings"))
    }

    fn publish(&self, _: &Machine, _: &Cluster, _: &Version, _: &[SystemAddon]) -> Option<Script> {
        None
    }

    fn stored_settings(&self, spec: &Spec) -> Vec<StoredSettings> {
        let stored = |(_, mut object): (_, Value)| {
            // k0s drops those that are its defaults.
            json_patch::merge(&mut object["spec"], &json!({"images": null}));
            let read = |mut live: Value| live["spec"].take();
            StoredSettings { id: ObjectId::of(&object), place: "/spec".into(), wanted: object["spec"].take(), read }
        };
        self.0.published_settings(spec).map(stored).into_iter().collect()
    }

    fn register(&self, machine: &Machine, cluster: &Cluster, join_configuration: Option<&JoinConfiguration>) -> Script {
        let ticket = join_configuration.map(|it| self.0.ticket(&Node::new(machine, cluster), Some(it)));
        self.tools().set("ticket", ticket.unwrap_or_default()).code(script!("scripts/register"))
    }

    fn bar_return(&self, machine: &Machine, cluster: &Cluster) -> Option<Script> {
        let returns = self.0.checks_node_passwords();
        returns.then(|| self.0.settings(&Node::new(machine, cluster)).then(self.tools()).code("settle"))
    }

    fn leftovers(&self, machine: &Machine) -> Vec<String> {
        self.0.leftovers(machine)
    }

    fn published_settings(&self, cluster: &Cluster) -> Option<(&'static str, Value)> {
        self.0.published_settings(&cluster.spec)
    }

    async fn describe(&self, api: &Api, sighting: &Sighting<'_>) -> Result<Description, String> {
        let origin = |answers: &BTreeMap<String, String>| serde_json::from_str::<Value>(answers.get("origin")?).ok();
        let mut description = self.0.describe(api, sighting).await?;
        if let Some(shared) = origin(sighting.first).map(|mut origin| origin["spec"].take()).filter(Value::is_object) {
            (description.spec, description.notes) = (shared, Vec::new());
        }
        for (address, answers) in sighting.hosts {
            let own =
                origin(answers).and_then(|mut it| serde_json::from_value::<ServiceSettings>(it["service"].take()).ok());
            description.services.extend(own.map(|own| (*address, own)));
        }
        if sighting.first.get("network").is_some_and(|table| table.contains("\npods ")) {
            description.spec["network"]["cni"] = json!(Cni::Routed);
        }
        let name = self.0.distribution().as_str();
        let applied =
            sighting.first_facts.applied_revision.as_ref().map(|applied_revision| applied_revision.version.to_string());
        let version = applied.or_else(|| sighting.first_facts.programs.get(name).cloned());
        json_patch::merge(&mut description.spec, &json!({"distribution": name, "version": version}));
        Ok(Description { name: name.into(), ..description })
    }
}
