//! A spec as the planner sees it: with every default resolved, and every vendor's settings in the same terms.

use crate::{
    cloud::MachinePool,
    desired::{DesiredCloud, DesiredHub, DesiredPool, DesiredService, DistributionCapabilities},
    encryption::{Encryption, EncryptionState},
    record::Machine,
    spec::{
        Chart, Cni, Encapsulation, File, Hook, NoProxy, ObjectId, RuntimeVersions, SystemAddon, Upgrade, host_and_port,
        is_containerd_drop_in,
    },
    version::Version,
};
use ipnet::IpNet;
use serde_json::Value;

pub struct DesiredCluster {
    pub distribution: &'static DistributionCapabilities,
    /// The exact version that the spec pins.
    pub version: Option<Version>,
    /// The channel that it follows instead.
    pub channel: Option<String>,
    /// The host and the port of the caller's own address for the API.
    pub endpoint: Option<(String, u16)>,
    pub network: DesiredNetwork,
    pub runtime: DesiredRuntime,
    pub components: DesiredComponents,
    pub encryption: DesiredEncryption,
    pub pools: Vec<DesiredPool>,
    pub files: Vec<File>,
    pub hooks: Vec<Hook>,
    pub manifests: Vec<Value>,
    /// In the order in which they are installed.
    pub charts: Vec<Chart>,
    pub upgrade: Upgrade,
    pub is_backed_up: bool,
    /// See `Observation::scope`.
    pub scope: String,
    /// Absent where the hosts are listed.
    pub cloud: Option<DesiredCloud>,
    pub service: Option<DesiredService>,
    pub hub: DesiredHub,
}

pub struct DesiredNetwork {
    pub cni: Cni,
    pub pod_cidr: IpNet,
    pub service_cidr: IpNet,
    pub is_dual_stack: bool,
    /// Absent unless the hosts hold the routes between pods.
    pub encapsulation: Option<Encapsulation>,
    pub manages_host_firewall: bool,
    /// Absent unless the distribution's service takes a proxy.
    pub no_proxy: Option<NoProxy>,
}

pub struct DesiredRuntime {
    /// What nodes get from each minor of Kubernetes on, oldest first. Empty where they keep their own.
    pub releases: Vec<(u32, RuntimeVersions)>,
    /// Whether containerd reads `CONTAINERD_DROP_INS`, where it can.
    pub imports_drop_ins: bool,
    pub has_registries: bool,
    pub has_registry_logins: bool,
}

/// What the distribution's own settings come to.
pub struct DesiredComponents {
    pub addons: Vec<SystemAddon>,
    /// The objects that the add-ons may have, each add-on's workload last, apart from those among the manifests.
    pub addon_objects: Vec<(SystemAddon, ObjectId)>,
    pub proxy_uses_nftables: bool,
    /// That of etcd's image, in place of the release's.
    pub etcd_tag: Option<String>,
    /// One controller keeps the state in SQLite, where no other can join it.
    pub has_lone_datastore: bool,
    /// Kubelets ask the cluster for the certificates that they serve, and we approve them.
    pub kubelets_request_certificates: bool,
    /// The spec has settings of its own, and the distribution a way to check them.
    pub has_settings_to_check: bool,
    /// Those of the settings for which controllers turn away a new one that has others. Absent if they never do.
    pub critical_settings: Option<String>,
    /// The settings take values from credentials.
    pub takes_secrets: bool,
    /// The files that the settings name, that a reset deletes, and that nothing would put back.
    pub files_lost_at_reset: Vec<String>,
}

pub struct DesiredEncryption {
    /// What a new cluster starts with.
    pub first: Option<Encryption>,
    /// Absent for a cluster without hosts.
    pub state: Option<EncryptionState>,
}

impl DesiredCluster {
    pub fn pinned_version(&self) -> Option<Version> {
        self.version.clone()
    }

    pub fn followed_channel(&self) -> Option<&str> {
        self.channel.as_deref()
    }

    pub fn pool(&self, name: &str) -> Option<&DesiredPool> {
        self.pools.iter().find(|pool| pool.name == name)
    }

    /// Empty without a cloud.
    pub fn machine_pools(&self) -> &[MachinePool] {
        self.cloud.as_ref().map_or(&[], |cloud| &cloud.machine_pools)
    }

    /// A cluster that only a hub knows the nodes of.
    pub fn is_attached(&self) -> bool {
        !self.distribution.has_hosts && self.service.is_none()
    }

    /// As `host:port`.
    pub fn api_endpoint(&self) -> Option<String> {
        self.endpoint.as_ref().map(|(host, port)| host_and_port(host, *port))
    }

    pub fn has_endpoint_at(&self, machine: &Machine) -> bool {
        self.endpoint.as_ref().is_some_and(|(host, _)| machine.is_endpoint(host))
    }

    pub fn has_vxlan(&self) -> bool {
        self.network.encapsulation == Some(Encapsulation::Vxlan)
    }

    pub fn has_addon(&self, addon: SystemAddon) -> bool {
        self.components.addons.contains(&addon)
    }

    /// Whether it is the ConfigMap of cluster DNS, whose Deployment has the same name.
    pub fn is_corefile(&self, id: &ObjectId) -> bool {
        let names = [SystemAddon::CoreDns.as_str(), self.distribution.dns_name];
        names.contains(&id.name.as_str()) && *id == ObjectId::in_kube_system("v1", "ConfigMap", &id.name)
    }

    pub fn installs_runtime(&self) -> bool {
        !self.runtime.releases.is_empty()
    }

    /// What a node at `version` gets, unless it keeps its own.
    pub fn runtime_at(&self, version: &Version) -> Option<RuntimeVersions> {
        Some(self.runtime.releases.iter().rfind(|(from_minor, _)| *from_minor <= version.minor)?.1.clone())
    }

    pub fn is_containerd_drop_in(&self, path: &str) -> bool {
        self.runtime.imports_drop_ins && is_containerd_drop_in(path)
    }

    /// What goes on using a file that has been removed, until it starts anew.
    pub fn reader_of_dropped(&self, path: &str) -> Option<&'static str> {
        self.is_containerd_drop_in(path).then_some("containerd").or_else(|| (self.distribution.reader_of)(path))
    }
}
