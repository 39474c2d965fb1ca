//! The types that have a field for each vendor.
//!
//! Cycle: it is made of the parts beside it, whose methods resolve them against the whole spec.

use super::Network;
use crate::{
    clouds::{
        gce::{Gce, GcePool},
        hetzner::{Hetzner, HetznerPool},
        proxmox::{Proxmox, ProxmoxPool},
        spec::Addons,
    },
    managed::{
        eks::{Eks, EksPool},
        ovh::{Ovh, OvhPool},
        spec::PoolTimeouts,
    },
    rancher::Rancher,
    spec::{
        Artifacts, Audit, Backup, Chart, Distribution, DriftPolicy, Endpoint, File, Hook, Host, Oidc, Proxy, Registry,
        Role, Runtime, Ssh, Timeouts,
    },
};
use kubewright_core::{
    api::template::TemplateReference,
    spec::{Kernel, Template, Upgrade, is_default},
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use utoipa::ToSchema;

/// A cluster as it is written in a file or sent in a request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Manifest {
    /// Always `kubewright/v1`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub api_version: Option<String>,
    /// Always `Cluster`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(default)]
    pub metadata: ManifestMetadata,
    pub spec: Spec,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ManifestMetadata {
    /// A DNS label. A request may leave it to the URL.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// For finding the cluster in lists. They are not put on nodes.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Spec {
    /// The template that gives whatever this spec leaves out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster_template: Option<TemplateReference>,
    pub distribution: Distribution,
    /// An exact version, such as `v1.33.4` or `v1.33.4+k3s1`. It wins over `channel`. For OVH and EKS, a minor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// `stable`, or a minor such as `v1.33`, to follow. With neither, `stable` is resolved once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// The revision of the defaults. A new cluster gets the latest, and keeps it until another is named here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub defaults: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<Endpoint>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ssh: Ssh,
    #[serde(default, skip_serializing_if = "is_default")]
    pub artifacts: Artifacts,
    #[serde(default, skip_serializing_if = "is_default")]
    pub network: Network,
    #[serde(default, skip_serializing_if = "is_default")]
    pub runtime: Runtime,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proxy: Option<Proxy>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub registries: Vec<Registry>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kernel: Kernel,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audit: Option<Audit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub oidc: Option<Oidc>,
    /// The distribution's own settings. For kubeadm: `clusterConfiguration`, `kubeletConfiguration` and
    /// `kubeProxyConfiguration`. For k0s: a ClusterConfig. For k3s and RKE2: the keys of `config.yaml`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[schema(value_type = Object)]
    pub config: Map<String, Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<File>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hooks: Vec<Hook>,
    /// Kubernetes objects to keep applied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Object>)]
    pub manifests: Vec<Value>,
    /// Helm releases to keep installed, in this order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub charts: Vec<Chart>,
    /// Takes every pool's machines from Hetzner Cloud.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hetzner: Option<Hetzner>,
    /// Takes every pool's machines from Google Compute Engine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gce: Option<Gce>,
    /// Takes every pool's machines from Proxmox VE.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proxmox: Option<Proxmox>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub addons: Addons,
    /// For `distribution: ovh`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ovh: Option<Ovh>,
    /// For `distribution: eks`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub eks: Option<Eks>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rancher: Option<Rancher>,
    #[serde(default)]
    #[schema(required = true)]
    pub pools: Vec<Pool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub upgrade: Upgrade,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backup: Option<Backup>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub timeouts: Timeouts,
    #[serde(default, skip_serializing_if = "is_default")]
    pub drift_policy: DriftPolicy,
    /// Observe the cluster, but change nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub paused: bool,
    /// Refuses `DELETE`. Once true, it stays so until it is explicitly set to false.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deletion_protection: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Pool {
    pub name: String,
    pub role: Role,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ssh: Ssh,
    #[serde(default)]
    pub hosts: Vec<Host>,
    /// In place of `hosts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hetzner: Option<HetznerPool>,
    /// In place of `hosts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gce: Option<GcePool>,
    /// In place of `hosts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proxmox: Option<ProxmoxPool>,
    /// In place of `hosts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ovh: Option<OvhPool>,
    /// In place of `hosts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub eks: Option<EksPool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub timeouts: PoolTimeouts,
    #[serde(default, skip_serializing_if = "is_default")]
    pub template: Template,
    /// Fields of a KubeletConfiguration, such as `maxPods`, merged over the cluster's.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[schema(value_type = Object)]
    pub kubelet: Map<String, Value>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kernel: Kernel,
    /// For k0s, k3s and RKE2: further flags for the service on its hosts, such as `--kubelet-arg=max-pods=200`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub install_flags: Vec<String>,
    /// For k0s, k3s and RKE2: that service's environment, such as `HTTPS_PROXY`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub environment: BTreeMap<String, String>,
}

impl Pool {
    pub fn new(name: String, role: Role) -> Self {
        let plain = serde_json::from_value(json!({"name": "", "role": role}));
        Self { name, ..plain.expect("all other fields are optional") }
    }
}
