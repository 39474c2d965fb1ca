//! The files, programs and services that make a host a kubeadm node.

use super::{ENDPOINT_NAME, FAILOVER_ENVIRONMENT, script};
use crate::model::{
    desired::{ManagedFile, NetworkTable, Rendering, Runs, ServiceNeed, digest},
    observation::{Adjustment, HostFacts},
    record::{Machine, Settings},
    secrets,
    spec::{Cni, Spec, canonical_address},
    version::Version,
};
use ipnet::IpNet;
use serde_json::json;
use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock},
};

const CONTAINERD_CONFIG: &str = "/etc/containerd/config.toml";
const KUBELET_UNIT: &str = "/etc/systemd/system/kubelet.service";
const NETWORK_UNIT: &str = "/etc/systemd/system/kubewright-network.service";
const NETWORK_PROGRAM: &str = "/usr/local/lib/kubewright/network";
const NETWORKD_CONFIG: &str = "/etc/systemd/networkd.conf.d/kubewright.conf";
const SYSCTL_CONFIG: &str = "/etc/sysctl.d/99-zz-kubewright.conf";
const NETWORK_TABLE: &str = "/etc/kubewright/network";
const POD_NETWORK: &str = "/etc/cni/net.d/10-kubewright.conflist";
pub(super) const MANAGED_PATHS: [&str; 8] = [
    CONTAINERD_CONFIG,
    KUBELET_UNIT,
    NETWORK_UNIT,
    NETWORK_PROGRAM,
    NETWORKD_CONFIG,
    SYSCTL_CONFIG,
    NETWORK_TABLE,
    POD_NETWORK,
];
const HEADER: &str = "# Managed by Kubewright: an edit shows as drift, and is undone by the next reconcile.\n";

static KUBELET_FILE: LazyLock<Arc<ManagedFile>> = LazyLock::new(|| file(KUBELET_UNIT, kubelet_unit(), Some("kubelet")));
static NETWORK_FILES: LazyLock<[Arc<ManagedFile>; 4]> = LazyLock::new(|| {
    [
        file(NETWORK_UNIT, network_unit(), None),
        file(NETWORK_PROGRAM, format!("{}\napply_network\n", script!("network")), None),
        file(NETWORKD_CONFIG, "[Network]\nManageForeignRoutes=no\n".into(), None),
        file(SYSCTL_CONFIG, "net.ipv4.ip_forward = 1\n".into(), None),
    ]
});

fn file(path: &str, text: String, read_by: Option<&'static str>) -> Arc<ManagedFile> {
    Arc::new(ManagedFile::new(path, 0o644, HEADER.to_owned() + &text, read_by))
}

pub struct Kubeadm {
    version: Version,
    own_endpoint: bool,
    /// Absent where the pod network is the caller's to bring.
    routed: Option<IpNet>,
    /// By whether the host is a container, and whether it has the newer pause image.
    files: [[Vec<Arc<ManagedFile>>; 2]; 2],
    /// The text of each part of `Settings`.
    settings: [String; 3],
}

impl Kubeadm {
    pub fn new(spec: &Spec, version: Version) -> Self {
        let files = |container, pause| {
            let containerd = file(CONTAINERD_CONFIG, containerd_config(spec, pause, container), Some("containerd"));
            [KUBELET_FILE.clone()].into_iter().chain(NETWORK_FILES.clone()).chain([containerd]).collect()
        };
        let config = spec.normal_config();
        let sans: BTreeSet<_> = spec.endpoint.iter().flat_map(|it| &it.sans).map(|it| canonical_address(it)).collect();
        let of_cluster = |field| config.get("clusterConfiguration").map(|it| &it[field]).filter(|it| !it.is_null());
        let addons = json!((config.get("kubeProxyConfiguration"), ["dns", "proxy", "imageRepository"].map(of_cluster)));
        let parts = [json!([config, sans]), json!(config.get("kubeletConfiguration")), addons];
        Self {
            files: [false, true].map(|container| ["3.10", "3.10.1"].map(|pause| files(container, pause))),
            settings: parts.map(|mut part| {
                part.sort_all_objects();
                part.to_string()
            }),
            own_endpoint: spec.api_endpoint().is_none(),
            routed: (spec.cni() == Cni::Routed).then(|| spec.pod_cidr()),
            version,
        }
    }
}

pub(super) fn programs(machine: &Machine) -> &'static [&'static str] {
    if machine.role.is_controller() { &["kubeadm", "kubelet", "kubectl"] } else { &["kubeadm", "kubelet"] }
}

impl Rendering for Kubeadm {
    fn version(&self) -> &Version {
        &self.version
    }

    fn settings(&self, values: &str) -> Settings {
        let [cluster, node, addons] = self.settings.each_ref().map(|text| {
            let values = if secrets::occur_in(text) { values } else { "" };
            digest(format!("{text}{values}").as_bytes())[..16].to_owned()
        });
        Settings { cluster, node, addons }
    }

    fn programs(&self, machine: &Machine) -> &'static [&'static str] {
        if machine.adopted { &["kubelet"] } else { programs(machine) }
    }

    fn services(&self, machine: &Machine, host: &HostFacts) -> &'static [ServiceNeed] {
        const ALL: &[ServiceNeed] = &[
            ServiceNeed { name: "containerd", runs: Runs::Always },
            ServiceNeed { name: "kubelet", runs: Runs::OnceJoined },
            ServiceNeed { name: "kubewright-network", runs: Runs::AtBoot },
        ];
        if machine.adopted && !host.files.contains_key(NETWORK_TABLE) { &ALL[..2] } else { ALL }
    }

    fn host_files(&self, machine: &Machine, host: &HostFacts, version: &Version) -> &[Arc<ManagedFile>] {
        match machine.adopted {
            false => &self.files[usize::from(host.container)][usize::from(version.minor >= 34)],
            true if host.files.contains_key(NETWORK_TABLE) => &*NETWORK_FILES,
            true => &[],
        }
    }

    fn network_table(&self, table: &NetworkTable) -> ManagedFile {
        let mut text = HEADER.to_owned();
        if self.own_endpoint {
            text += &format!("endpoint {ENDPOINT_NAME}\n");
            text.extend(table.controllers.iter().map(|address| format!("controller {address}\n")));
        }
        if let Some(pods) = self.routed {
            text += &format!("pods {pods}\n");
            text.extend(table.routes.iter().map(|(range, address)| format!("route {range} {address}\n")));
        }
        ManagedFile::new(NETWORK_TABLE, 0o644, text, None)
    }

    fn pod_network(&self, pod_range: IpNet) -> Option<ManagedFile> {
        self.routed?;
        // 0.4.0 is the newest that the plugins of every supported distribution speak.
        let config = json!({"cniVersion": "0.4.0", "name": "kubewright", "plugins": [
            {"type": "bridge", "bridge": "cni0", "isDefaultGateway": true, "hairpinMode": true,
             "ipam": {"type": "host-local", "dataDir": "/run/cni-ipam", "ranges": [[{"subnet": pod_range}]]}},
            {"type": "portmap", "capabilities": {"portMappings": true}},
        ]});
        Some(ManagedFile::new(POD_NETWORK, 0o644, format!("{config:#}\n"), None))
    }

    fn adjustments(&self) -> Vec<Adjustment> {
        let failover = self.own_endpoint.then_some(Adjustment::ProxyFailover);
        [Adjustment::AccessRoles, Adjustment::DnsSpread].into_iter().chain(failover).collect()
    }

    fn ports(&self, controller: bool) -> &'static [u16] {
        if controller { &[2379, 2380, 6443, 10250, 10257, 10259] } else { &[10250] }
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

fn kubelet_unit() -> String {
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
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
ExecStart=/usr/local/bin/kubelet --config=/var/lib/kubelet/config.yaml --kubeconfig=/etc/kubernetes/kubelet.conf \
--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf $KUBELET_KUBEADM_ARGS
Restart=always
RestartSec=1

[Install]
WantedBy=multi-user.target
"
    )
}

fn network_unit() -> String {
    format!(
        "[Unit]
Description=Routes to pods and to the Kubernetes API
Wants=network-online.target
After=network-online.target

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/bin/sh -e {NETWORK_PROGRAM}
Restart=on-failure
RestartSec=2

[Install]
WantedBy=multi-user.target
"
    )
}
