//! The files, programs and services that make a host a kubeadm node.

use super::{ENDPOINT_NAME, FAILOVER_ENVIRONMENT, script};
use crate::model::{
    desired::{ManagedFile, NetworkTable, Rendering, Runs, ServiceNeed},
    observation::{Adjustment, HostFacts},
    spec::{Cni, Spec},
    version::Version,
};
use ipnet::IpNet;
use serde_json::json;
use std::sync::Arc;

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

pub struct Kubeadm {
    version: Version,
    own_endpoint: bool,
    /// Absent where the pod network is the caller's to bring.
    routed: Option<IpNet>,
    machine_files: Vec<Arc<ManagedFile>>,
    container_files: Vec<Arc<ManagedFile>>,
}

impl Kubeadm {
    pub fn new(spec: &Spec, version: Version) -> Self {
        let file =
            |path, text: String, read_by| Arc::new(ManagedFile::new(path, 0o644, HEADER.to_owned() + &text, read_by));
        let shared = [
            file(KUBELET_UNIT, kubelet_unit(), Some("kubelet")),
            file(NETWORK_UNIT, network_unit(), None),
            file(NETWORK_PROGRAM, format!("{}\napply_network\n", script!("network")), None),
            file(NETWORKD_CONFIG, "[Network]\nManageForeignRoutes=no\n".into(), None),
            file(SYSCTL_CONFIG, "net.ipv4.ip_forward = 1\n".into(), None),
        ];
        let files = |container| {
            let containerd = file(CONTAINERD_CONFIG, containerd_config(spec, &version, container), Some("containerd"));
            shared.iter().cloned().chain([containerd]).collect()
        };
        Self {
            machine_files: files(false),
            container_files: files(true),
            own_endpoint: spec.api_endpoint().is_none(),
            routed: (spec.network.cni == Cni::Routed).then(|| spec.pod_cidr()),
            version,
        }
    }
}

impl Rendering for Kubeadm {
    fn version(&self) -> &Version {
        &self.version
    }

    fn programs(&self, controller: bool) -> &'static [&'static str] {
        if controller { &["kubeadm", "kubelet", "kubectl"] } else { &["kubeadm", "kubelet"] }
    }

    fn services(&self) -> &'static [ServiceNeed] {
        &[
            ServiceNeed { name: "containerd", runs: Runs::Always },
            ServiceNeed { name: "kubelet", runs: Runs::OnceJoined },
            ServiceNeed { name: "kubewright-network", runs: Runs::AtBoot },
        ]
    }

    fn host_files(&self, host: &HostFacts) -> &[Arc<ManagedFile>] {
        if host.container { &self.container_files } else { &self.machine_files }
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

fn containerd_config(spec: &Spec, version: &Version, container: bool) -> String {
    let registry = spec.config.get("clusterConfiguration").and_then(|config| config["imageRepository"].as_str());
    let tag = if version.minor >= 34 { "3.10.1" } else { "3.10" };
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
