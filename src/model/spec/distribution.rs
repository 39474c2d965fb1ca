//! The distributions, and what the spec and the planner need to know of each.

use super::{Cni, Role};
use crate::model::version::Version;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Without the caller's own endpoint, /etc/hosts maps this name to every controller, where a distribution needs that.
pub const FAILOVER_NAME: &str = "control-plane.kubewright.internal";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Distribution {
    Kubeadm,
    K0s,
    K3s,
    Rke2,
    Ovh,
    Eks,
    Attached,
}

impl Distribution {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Kubeadm => "kubeadm",
            Self::K0s => "k0s",
            Self::K3s => "k3s",
            Self::Rke2 => "rke2",
            Self::Ovh => "ovh",
            Self::Eks => "eks",
            Self::Attached => "attached",
        }
    }

    /// Whether we log in to its machines. All that follows concerns only such a one.
    pub fn has_hosts(self) -> bool {
        !matches!(self, Self::Ovh | Self::Eks | Self::Attached)
    }

    /// The program whose version is the node's.
    pub fn node_program(self) -> &'static str {
        if self == Self::Kubeadm { "kubelet" } else { self.as_str() }
    }

    /// RKE2 is built on k3s, and is configured in the same way.
    pub fn is_like_k3s(self) -> bool {
        matches!(self, Self::K3s | Self::Rke2)
    }

    /// A plain k0s controller runs no kubelet.
    pub fn has_node(self, role: Role) -> bool {
        self != Self::K0s || role != Role::Controller
    }

    pub fn default_cni(self) -> Cni {
        if self == Self::Kubeadm { Cni::Routed } else { Cni::Builtin }
    }

    /// Of pods, and of services.
    pub fn default_ranges(self) -> (&'static str, &'static str) {
        if self.is_like_k3s() { ("10.42.0.0/16", "10.43.0.0/16") } else { ("10.244.0.0/16", "10.96.0.0/12") }
    }

    /// kubeadm reads `v1beta4` from v1.31, k0s has etcd 3.5 from v1.22, and k3s has expiring tokens from v1.27.
    pub fn oldest_minor(self) -> u32 {
        match self {
            Self::Kubeadm => 31,
            Self::K0s => 22,
            Self::K3s | Self::Rke2 => 27,
            Self::Ovh | Self::Eks | Self::Attached => 0,
        }
    }

    /// What stands between a release's Kubernetes version and its own revision.
    pub fn revision_mark(self) -> Option<&'static str> {
        match self {
            Self::Kubeadm | Self::Ovh | Self::Eks | Self::Attached => None,
            Self::K0s => Some("+k0s."),
            Self::K3s => Some("+k3s"),
            Self::Rke2 => Some("+rke2r"),
        }
    }

    /// Whether the version is spelt as its releases are.
    pub fn could_release(self, version: &Version) -> bool {
        let is_revision = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        self.revision_mark().is_none_or(|mark| version.suffix.split_once(mark).is_some_and(|(_, it)| is_revision(it)))
    }

    /// Its channels with a name. All but k0s also have one for each minor.
    pub fn named_channels(self) -> &'static [&'static str] {
        match self {
            Self::Kubeadm => &["stable"],
            Self::K0s => &["stable", "latest"],
            Self::K3s | Self::Rke2 => &["stable", "latest", "testing"],
            Self::Ovh | Self::Eks | Self::Attached => &[],
        }
    }
}

/// What a host must offer.
pub struct Demands {
    pub cpus: u32,
    pub memory_mib: u64,
    pub free_ports: &'static [u16],
}

impl Distribution {
    pub fn demands(self, role: Role) -> Demands {
        let (cpus, memory_mib, free_ports): (_, _, &[u16]) = match (self, role) {
            (_, Role::Worker) | (Self::Ovh | Self::Eks | Self::Attached, _) => (0, 0, &[10250]),
            (Self::Kubeadm, _) => (2, 1700, &[2379, 2380, 6443, 10250, 10257, 10259]),
            (Self::K0s, Role::Controller) => (1, 850, &[2379, 2380, 6443, 9443]),
            (Self::K0s, _) => (1, 850, &[2379, 2380, 6443, 9443, 10250]),
            (Self::K3s, _) => (1, 850, &[2379, 2380, 2382, 6443, 10250]),
            (Self::Rke2, _) => (2, 3700, &[2379, 2380, 2382, 6443, 9345, 10250]),
        };
        Demands { cpus, memory_mib, free_ports }
    }

    pub fn runs_on_openrc(self) -> bool {
        matches!(self, Self::K0s | Self::K3s)
    }

    /// Whether it is one program and one service, which holds a controller's etcd too. Such a one allows swap, and
    /// restores a snapshot without moving etcd's revision ahead.
    pub fn is_bundled(self) -> bool {
        self != Self::Kubeadm
    }
}
