//! How each distribution behaves on the model's hosts. It repeats some of the product's capabilities on purpose, so
//! that a wrong one breaks a rule. tests/stand-ins cites the vendors' sources for these facts.

use kubewright_core::version::Version;
use serde_json::{Value, json};

pub struct Distribution {
    pub name: &'static str,
    /// The first gives the node its version.
    pub programs: &'static [&'static str],
    /// What runs the kubelet on a worker, and on a controller.
    pub services: [&'static str; 2],
    /// One service holds all of a node, so a controller's etcd stops and starts with it.
    pub is_bundled: bool,
    pub plain_controller_has_kubelet: bool,
    /// Otherwise a new member of etcd votes at once.
    pub joins_as_learner: bool,
    /// Deleting a controller's Node removes its member from etcd.
    pub ties_members_to_nodes: bool,
    /// A key of `config`. Controllers turn away a new one that has another value for it.
    pub critical_setting: Option<&'static str>,
    /// Oldest first: two patches of one minor, and the next two minors.
    pub versions: [&'static str; 4],
    /// Merge patches of `config`: one for all nodes, and one for controllers.
    pub settings: fn(usize) -> [Value; 2],
    pub dns: &'static str,
}

pub const KUBEADM: Distribution = Distribution {
    name: "kubeadm",
    programs: &["kubelet", "kubeadm", "kubectl"],
    services: ["kubelet", "kubelet"],
    is_bundled: false,
    plain_controller_has_kubelet: true,
    joins_as_learner: true,
    ties_members_to_nodes: false,
    critical_setting: None,
    versions: ["v1.33.4", "v1.33.5", "v1.34.3", "v1.35.0"],
    settings: |it| {
        [json!({"kubeletConfiguration": {"maxPods": it}}), json!({"clusterConfiguration": {"featureGates": it}})]
    },
    dns: "coredns",
};

const K0S: Distribution = Distribution {
    name: "k0s",
    programs: &["k0s"],
    services: ["k0sworker", "k0scontroller"],
    is_bundled: true,
    plain_controller_has_kubelet: false,
    joins_as_learner: false,
    versions: ["v1.33.8+k0s.1", "v1.33.9+k0s.0", "v1.34.3+k0s.0", "v1.35.0+k0s.0"],
    settings: |it| {
        [
            json!({"spec": {"workerProfiles": [{"name": "default", "values": {"maxPods": it}}]}}),
            json!({"spec": {"scheduler": {"extraArgs": {"v": it.to_string()}}}}),
        ]
    },
    ..KUBEADM
};

const K3S: Distribution = Distribution {
    name: "k3s",
    programs: &["k3s"],
    services: ["k3s-agent", "k3s"],
    is_bundled: true,
    ties_members_to_nodes: true,
    critical_setting: Some("disable-cloud-controller"),
    versions: ["v1.33.7+k3s3", "v1.33.8+k3s1", "v1.34.3+k3s1", "v1.35.0+k3s1"],
    settings: |it| [json!({"kubelet-arg": [format!("max-pods={it}")]}), json!({"disable-cloud-controller": it == 1})],
    ..KUBEADM
};

const RKE2: Distribution = Distribution {
    name: "rke2",
    programs: &["rke2"],
    services: ["rke2-agent", "rke2-server"],
    versions: ["v1.33.7+rke2r3", "v1.33.8+rke2r1", "v1.34.3+rke2r1", "v1.35.0+rke2r1"],
    dns: "rke2-coredns-rke2-coredns",
    ..K3S
};

pub const DISTRIBUTIONS: &[Distribution] = &[KUBEADM, K0S, K3S, RKE2];

impl Distribution {
    pub fn version(&self, position: usize) -> Version {
        self.versions[position].parse().unwrap()
    }

    /// k0s leaves its own revision out.
    pub fn as_reported(version: &str) -> String {
        version.split_once("+k0s").map_or_else(|| version.into(), |(kubernetes, _)| format!("{kubernetes}+k0s"))
    }
}
