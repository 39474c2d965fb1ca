//! The files that route pods' traffic between nodes, and that name the controllers to a node.

use super::steps;
use crate::{
    distribution::Script,
    model::{
        desired::{ManagedFile, NetworkTable},
        spec::{Cloud, Cni, FAILOVER_NAME, Spec},
    },
};
use ipnet::IpNet;
use serde_json::json;
use std::{
    net::IpAddr,
    sync::{Arc, LazyLock},
};

pub const SERVICE: &str = "kubewright-network";
pub const TABLE: &str = "/etc/kubewright/network";
const NETWORK_UNIT: &str = "/etc/systemd/system/kubewright-network.service";
const OPENRC_SCRIPT: &str = "/etc/init.d/kubewright-network";
const NETWORK_PROGRAM: &str = "/usr/local/lib/kubewright/network";
const NETWORKD_CONFIG: &str = "/etc/systemd/networkd.conf.d/kubewright.conf";
const SYSCTL_CONFIG: &str = "/etc/sysctl.d/99-zz-kubewright.conf";
const POD_NETWORK: &str = "/etc/cni/net.d/10-kubewright.conflist";
pub const PATHS: [&str; 7] =
    [NETWORK_UNIT, OPENRC_SCRIPT, NETWORK_PROGRAM, NETWORKD_CONFIG, SYSCTL_CONFIG, TABLE, POD_NETWORK];
const HEADER: &str = "# Managed by Kubewright: an edit shows as drift, and is undone by the next reconcile.\n";

/// For systemd, and for OpenRC.
static FILES: LazyLock<[Vec<Arc<ManagedFile>>; 2]> = LazyLock::new(|| {
    let program = file(NETWORK_PROGRAM, format!("{}\napply_network\n", script!("scripts/network")), None);
    let sysctl = file(SYSCTL_CONFIG, "net.ipv4.ip_forward = 1\n".into(), None);
    let networkd = file(NETWORKD_CONFIG, "[Network]\nManageForeignRoutes=no\n".into(), None);
    let functions = format!("depend() {{\n  need net\n}}\n\nstart() {{\n  /bin/sh -e {NETWORK_PROGRAM}\n}}\n");
    let openrc = ManagedFile::new(OPENRC_SCRIPT, 0o755, format!("#!/sbin/openrc-run\n{HEADER}{functions}"), None);
    let systemd = vec![file(NETWORK_UNIT, network_unit(), None), program.clone(), networkd, sysctl.clone()];
    [systemd, vec![Arc::new(openrc), program, sysctl]]
});

pub fn file(path: &str, text: String, read_by: Option<&'static str>) -> Arc<ManagedFile> {
    Arc::new(ManagedFile::new(path, 0o644, HEADER.to_owned() + &text, read_by))
}

/// What applies the table at each boot.
pub fn files(openrc: bool) -> &'static [Arc<ManagedFile>] {
    &FILES[usize::from(openrc)]
}

#[derive(Clone, Copy)]
pub struct Network {
    pub names_controllers: bool,
    /// Absent where the pod network is not ours.
    routed: Option<IpNet>,
    /// That of a cloud's private network.
    mtu: Option<u16>,
}

impl Network {
    pub fn new(spec: &Spec, names_controllers: bool) -> Self {
        let mtu = spec.cloud().map(|cloud| if matches!(cloud, Cloud::Hetzner(_)) { 1450 } else { 1460 });
        Self { names_controllers, mtu, routed: (spec.cni() == Cni::Routed).then(|| spec.pod_cidr()) }
    }

    pub fn is_needed(self) -> bool {
        self.names_controllers || self.routed.is_some()
    }

    pub fn table(self, table: &NetworkTable) -> ManagedFile {
        let mut text = HEADER.to_owned();
        if self.names_controllers {
            text += &format!("endpoint {FAILOVER_NAME}\n");
            text.extend(table.controllers.iter().map(|address| format!("controller {address}\n")));
        }
        if let Some(pods) = self.routed {
            text += &format!("pods {pods}\n");
            text.extend(table.routes.iter().map(|(range, address)| format!("route {range} {address}\n")));
        }
        ManagedFile::new(TABLE, 0o644, text, None)
    }

    /// Writes the table that a node joins with.
    pub fn first_table(self, controllers: &[IpAddr]) -> Script {
        steps::writes(&[Arc::new(self.table(&NetworkTable { controllers: controllers.to_vec(), routes: Vec::new() }))])
    }

    pub fn pod_network(self, pod_range: IpNet) -> Option<ManagedFile> {
        self.routed?;
        // 0.4.0 is the newest that the plugins of every supported distribution speak.
        let mut config = json!({"cniVersion": "0.4.0", "name": "kubewright", "plugins": [
            {"type": "bridge", "bridge": "cni0", "isDefaultGateway": true, "hairpinMode": true,
             "ipam": {"type": "host-local", "dataDir": "/run/cni-ipam", "ranges": [[{"subnet": pod_range}]]}},
            {"type": "portmap", "capabilities": {"portMappings": true}},
        ]});
        json_patch::merge(&mut config["plugins"][0], &json!({"mtu": self.mtu}));
        Some(ManagedFile::new(POD_NETWORK, 0o644, format!("{config:#}\n"), None))
    }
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
