//! The logs of a node's own programs.

use super::spec::Distribution;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use utoipa::ToSchema;

pub const DEFAULT_LINES: u32 = 200;
pub const LINES: RangeInclusive<u32> = 1..=10_000;
/// Kubernetes' own programs, those that others depend on first.
pub const COMPONENTS: [&str; 8] = [
    "etcd",
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
    "containerd",
    "kubelet",
    "kube-proxy",
    "coredns",
];

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Log {
    /// The last lines, oldest first, without secrets. Empty if the node has no log of the component.
    pub text: String,
}

/// The name of what runs a node: the kubelet, or the distribution's own program.
pub fn agent(distribution: Distribution) -> &'static str {
    if distribution.is_bundled() { distribution.as_str() } else { "kubelet" }
}

pub fn components(distribution: Distribution) -> Vec<&'static str> {
    let own = distribution.is_bundled().then(|| agent(distribution));
    COMPONENTS.into_iter().chain(own).chain(["kubewright-network"]).collect()
}
