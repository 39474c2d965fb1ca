//! kubeadm, with stacked etcd and containerd.

mod config;
mod containerd;
mod discovery;
mod releases;
mod rendering;
mod rules;
mod settings;
mod steps;
mod stored;

pub use rules::IGNORED_CHECKS;
pub use settings::{KubeadmDefaults, PROFILE};

use super::{
    BootstrapMode, Change, Cluster, Driver, HostScript, JoinConfiguration, Script, StoredSettings,
    discovery::{Description, Sighting},
    host::network,
};
use crate::{
    artifacts::Artifact,
    spec::{Spec, SystemAddon},
};
use async_trait::async_trait;
use kubewright_core::{action::Entry, desired::Rendering, failure::Failure, record::Machine, version::Version};
use kubewright_transport::kubernetes::{Api, pki::Pki};
use serde_json::{Value, json};

const CONTROL_PLANE_IMAGES: [&str; 4] = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"];

pub struct Kubeadm;

#[async_trait]
impl Driver for Kubeadm {
    fn rendering(&self, spec: &Spec, version: Version) -> Box<dyn Rendering> {
        Box::new(rendering::Rendered::new(spec, version))
    }

    fn new_keys(&self) -> anyhow::Result<Pki> {
        Pki::generate(&[("ca", "kubernetes"), ("front-proxy-ca", "front-proxy-ca"), ("etcd/ca", "etcd-ca")])
    }

    fn essential_keys(&self, _: bool) -> Vec<&'static str> {
        "ca.crt ca.key front-proxy-ca.crt front-proxy-ca.key etcd/ca.crt etcd/ca.key sa.key sa.pub".split(' ').collect()
    }

    fn packages(&self, spec: &Spec) -> String {
        let of_runtime = if spec.installs_runtime() { "gzip tar" } else { "containerd containernetworking-plugins" };
        // A reset needs them to remove kube-proxy's rules. Clusters of the first revision are not made to take them.
        let mode =
            spec.setting("kubeProxyConfiguration", "/mode").filter(|_| spec.defaults().kubeadm.proxy_mode.is_some());
        let of_proxy = match mode.as_ref().and_then(Value::as_str) {
            Some("nftables") => "nftables",
            Some("ipvs") => "ipvsadm ipset",
            _ => "",
        };
        format!("{of_runtime} iptables conntrack curl {of_proxy}")
    }

    fn managed_paths(&self) -> Vec<&'static str> {
        [containerd::CONFIG, containerd::UNIT, rendering::KUBELET_UNIT].into_iter().chain(network::PATHS).collect()
    }

    fn library(&self, spec: &Spec, pool: &str) -> Script {
        let resolver = spec.setting("kubeletConfiguration", "/resolvConf").filter(|it| !it.is_null());
        (Script::default().flag("has_resolver", resolver.is_some()))
            .set("resolver", resolver.as_ref().and_then(Value::as_str).unwrap_or_default())
            .flag("never_evicts", spec.setting("kubeletConfiguration", "/evictionHard") == Some(json!({})))
            .set("ignored_checks", spec.ignored_checks(pool).join(","))
            .flag("installs_runtime", spec.installs_runtime())
            .code(script!("scripts/library"))
    }

    fn script(&self, host_script: HostScript) -> Script {
        let script = Script::default();
        match host_script {
            HostScript::Facts => script.code(script!("scripts/facts")),
            HostScript::Discover => script.code(script!("scripts/discover")),
            HostScript::Configure => script.code(script!("scripts/configure")),
            HostScript::Install => script.code(script!("scripts/programs")).code(script!("scripts/install")),
            HostScript::Tools => script.code(script!("scripts/node")).code(script!("scripts/snapshot")),
            HostScript::RestoreFiles => script.code(script!("scripts/restore")),
            HostScript::Renew => script.code(script!("scripts/components")).code(script!("scripts/renew")),
            HostScript::Restart => script.code(script!("scripts/components")),
            HostScript::RestartWorkloads => {
                script.code(script!("scripts/node")).code("kill_pods\nsystemctl restart kubelet")
            }
            HostScript::Wipe => script.code(script!("scripts/node")).code(script!("scripts/wipe")),
        }
    }

    fn reaches_other_members(&self) -> bool {
        true
    }

    fn needs(&self, artifact: &Artifact, machine: &Machine) -> bool {
        let is_for_controllers = artifact.name == "kubectl"
            || CONTROL_PLANE_IMAGES.iter().any(|name| artifact.name == format!("images/{name}.tar"));
        machine.role.is_controller() || !is_for_controllers
    }

    fn stage(&self, machine: &Machine, cluster: &Cluster, version: &Version, has_images: bool) -> Script {
        let pulls = machine.role.is_controller() && !has_images;
        let config = pulls.then(|| config::for_node(&cluster.name, &cluster.spec, version, machine));
        let given = Script::default().set("config", config.unwrap_or_default());
        given.code(script!("scripts/programs")).code(script!("scripts/stage"))
    }

    fn token_usage(&self, _: &Machine) -> Option<Value> {
        let group = "system:bootstrappers:kubeadm:default-node-token";
        Some(json!({"usage-bootstrap-authentication": "true", "auth-extra-groups": group}))
    }

    fn returns_by_token(&self, _: &Machine) -> bool {
        false
    }

    fn enter(
        &self,
        machine: &Machine,
        cluster: &Cluster,
        entry: &Entry,
        mode: BootstrapMode,
    ) -> Result<Script, Failure> {
        let tools = steps::enter(machine, cluster, entry, mode).then(self.script(HostScript::Tools));
        Ok(tools.code(script!("scripts/components")).code(script!("scripts/join")))
    }

    fn check_restore(&self, machine: &Machine, cluster: &Cluster, entry: &Entry) -> Script {
        let given = steps::enter(machine, cluster, entry, BootstrapMode::Restore);
        given.then(self.script(HostScript::Tools)).code(script!("scripts/check-restore"))
    }

    fn upgrade(&self, machine: &Machine, cluster: &Cluster, change: &Change) -> Script {
        let tools =
            steps::upgrade(machine, cluster, change).code(script!("scripts/node")).code(script!("scripts/programs"));
        let tools = tools.code(script!("scripts/components")).code(script!("scripts/publish"));
        tools.then(steps::upgrade_runtime(machine, cluster, change)).code(script!("scripts/upgrade"))
    }

    fn check_settings(&self, machine: &Machine, cluster: &Cluster, version: &Version) -> Script {
        steps::with_config(machine, cluster, version)
            .code(script!("scripts/node"))
            .code(script!("scripts/check-settings"))
    }

    fn publish(
        &self,
        machine: &Machine,
        cluster: &Cluster,
        version: &Version,
        addons: &[SystemAddon],
    ) -> Option<Script> {
        let given = steps::with_config(machine, cluster, version).call("set --", addons.iter().map(|it| it.as_str()));
        Some(given.code(script!("scripts/node")).code(script!("scripts/republish")))
    }

    fn stored_settings(&self, spec: &Spec) -> Vec<StoredSettings> {
        stored::settings(spec)
    }

    fn register(&self, _: &Machine, _: &Cluster, _: Option<&JoinConfiguration>) -> Script {
        Script::default().code("systemctl restart kubelet")
    }

    fn bar_return(&self, _: &Machine, _: &Cluster) -> Option<Script> {
        None
    }

    fn leftovers(&self, _: &Machine) -> Vec<String> {
        Vec::new()
    }

    fn published_settings(&self, _: &Cluster) -> Option<(&'static str, Value)> {
        None
    }

    async fn describe(&self, api: &Api, sighting: &Sighting<'_>) -> Result<Description, String> {
        discovery::description(api, sighting).await
    }
}
