//! The files, programs and services that make a host a kubeadm node.

use crate::{
    distribution::{
        FAILOVER_ENVIRONMENT,
        host::network::{self, Network, file},
    },
    model::{
        desired::{ManagedFile, NetworkTable, Rendering, Runs, ServiceNeed},
        observation::{Adjustment, HostFacts},
        record::{Machine, Settings},
        spec::{IGNORED_CHECKS, Spec, canonical_address},
        version::Version,
    },
};
use ipnet::IpNet;
use serde_json::json;
use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock},
};

pub const CONTAINERD_CONFIG: &str = "/etc/containerd/config.toml";
pub const KUBELET_UNIT: &str = "/etc/systemd/system/kubelet.service";

/// By whether it reads `KUBELET_EXTRA_ARGS`.
static KUBELET_FILES: LazyLock<[Arc<ManagedFile>; 2]> =
    LazyLock::new(|| [false, true].map(|reads| file(KUBELET_UNIT, kubelet_unit(reads), Some("kubelet"))));

/// The tags of the pause image that kubeadm names, each with the first minor that has it.
const PAUSE_TAGS: [(u32, &str); 3] = [(0, "3.10"), (34, "3.10.1"), (36, "3.10.2")];

pub struct Rendered {
    version: Version,
    network: Network,
    /// By whether the host is a container, and by `PAUSE_TAGS`.
    files: [[Vec<Arc<ManagedFile>>; PAUSE_TAGS.len()]; 2],
    /// The text of each part of `Settings`.
    settings: [String; 3],
}

impl Rendered {
    pub fn new(spec: &Spec, version: Version) -> Self {
        let (network, defaults) = (network_of(spec), &spec.defaults().kubeadm);
        let kubelet = &KUBELET_FILES[usize::from(defaults.kubelet_extra_args)];
        let files = |container, (minor, pause)| {
            let pause = if minor > 34 && !defaults.pause_of_minor { "3.10.1" } else { pause };
            let containerd = file(CONTAINERD_CONFIG, containerd_config(spec, pause, container), Some("containerd"));
            [kubelet.clone()].into_iter().chain(network.files(false).to_vec()).chain([containerd]).collect()
        };
        let mut config = spec.normal_config();
        config.remove(IGNORED_CHECKS);
        let sans: BTreeSet<_> = spec.endpoint.iter().flat_map(|it| &it.sans).map(|it| canonical_address(it)).collect();
        let of_cluster = |field| config.get("clusterConfiguration").map(|it| &it[field]).filter(|it| !it.is_null());
        let addons = json!((config.get("kubeProxyConfiguration"), ["dns", "proxy", "imageRepository"].map(of_cluster)));
        let parts = [json!([config, sans]), json!(config.get("kubeletConfiguration")), addons];
        Self {
            files: [false, true].map(|container| PAUSE_TAGS.map(|pause| files(container, pause))),
            settings: parts.map(|mut part| {
                part.sort_all_objects();
                part.to_string()
            }),
            network,
            version,
        }
    }

    fn own_files(&self, host: &HostFacts, version: &Version) -> &[Arc<ManagedFile>] {
        let pause = PAUSE_TAGS.iter().rposition(|(minor, _)| *minor <= version.minor).unwrap_or_default();
        &self.files[usize::from(host.container)][pause]
    }
}

pub fn network_of(spec: &Spec) -> Network {
    Network::new(spec, spec.api_endpoint().is_none())
}

fn programs(machine: &Machine) -> &'static [&'static str] {
    if machine.role.is_controller() { &["kubeadm", "kubelet", "kubectl"] } else { &["kubeadm", "kubelet"] }
}

impl Rendering for Rendered {
    fn version(&self) -> &Version {
        &self.version
    }

    fn settings(&self, values: &str) -> Settings {
        Settings::of(&self.settings, values)
    }

    fn programs(&self, machine: &Machine) -> &'static [&'static str] {
        if machine.adopted { &["kubelet"] } else { programs(machine) }
    }

    fn services(&self, machine: &Machine, host: &HostFacts) -> Vec<ServiceNeed> {
        let all = [
            ServiceNeed { name: "containerd", runs: Runs::Always },
            ServiceNeed { name: "kubelet", runs: Runs::OnceJoined },
            self.network.service(),
        ];
        if machine.adopted && !host.files.contains_key(network::TABLE) { all[..2].to_vec() } else { all.to_vec() }
    }

    fn host_files(&self, machine: &Machine, host: &HostFacts, version: &Version) -> &[Arc<ManagedFile>] {
        match machine.adopted {
            false => self.own_files(host, version),
            true if host.files.contains_key(network::TABLE) => self.network.files(false),
            true => &[],
        }
    }

    fn needs_trial(&self, digest: &str) -> bool {
        KUBELET_FILES.iter().any(|file| file.digest == digest)
    }

    fn network_table(&self, table: &NetworkTable) -> Option<ManagedFile> {
        Some(self.network.table(table))
    }

    fn pod_network(&self, machine: &Machine, host: &HostFacts, pod_range: IpNet) -> Option<ManagedFile> {
        self.network.pod_network(machine, host, pod_range).filter(|_| !machine.adopted)
    }

    fn adjustments(&self) -> Vec<Adjustment> {
        let failover = self.network.names_controllers.then_some(Adjustment::ProxyFailover);
        [Adjustment::AccessRoles, Adjustment::DnsSpread].into_iter().chain(failover).collect()
    }
}

fn containerd_config(spec: &Spec, tag: &str, container: bool) -> String {
    let registry = spec.config.get("clusterConfiguration").and_then(|config| config["imageRepository"].as_str());
    // A JSON string is a TOML string.
    let pause = json!(format!("{}/pause:{tag}", registry.unwrap_or("registry.k8s.io")));
    format!(
        r#"version = 2

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = {pause}
restrict_oom_score_adj = {container}
cni.bin_dir = "/opt/cni/bin"
registry.config_path = "/etc/containerd/certs.d"
containerd.runtimes.runc.runtime_type = "io.containerd.runc.v2"
containerd.runtimes.runc.options.SystemdCgroup = true
"#
    )
}

fn kubelet_unit(reads_extra_args: bool) -> String {
    let (files, extra_args) = match reads_extra_args {
        true => {
            ("\nEnvironmentFile=-/etc/default/kubelet\nEnvironmentFile=-/etc/sysconfig/kubelet", " $KUBELET_EXTRA_ARGS")
        }
        false => ("", ""),
    };
    let environment = FAILOVER_ENVIRONMENT.map(|(name, value)| format!("{name}={value}")).join(" ");
    format!(
        "[Unit]
Description=Kubernetes node agent
Wants=network-online.target containerd.service
After=network-online.target containerd.service kubewright-network.service
ConditionPathExists=/var/lib/kubelet/config.yaml
StartLimitIntervalSec=0

[Service]
Environment={environment}
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env{files}
ExecStart=/usr/local/bin/kubelet --config=/var/lib/kubelet/config.yaml --kubeconfig=/etc/kubernetes/kubelet.conf \
--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf $KUBELET_KUBEADM_ARGS{extra_args}
Restart=always
RestartSec=1

[Install]
WantedBy=multi-user.target
"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pause_image_follows_the_minor_and_the_first_revision_keeps_its_own() {
        for (defaults, minor, tag) in [(2, 33, "3.10"), (2, 35, "3.10.1"), (2, 36, "3.10.2"), (1, 36, "3.10.1")] {
            let spec = serde_json::from_value(json!({"distribution": "kubeadm", "defaults": defaults})).unwrap();
            let version: Version = format!("v1.{minor}.2").parse().unwrap();
            let rendered = Rendered::new(&spec, version.clone());
            let config = &rendered.own_files(&HostFacts::default(), &version).last().unwrap().content;
            assert!(config.contains(&format!("/pause:{tag}\"")), "{defaults} {minor}: {config}");
        }
    }
}
