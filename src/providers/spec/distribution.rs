//! The registry of distributions.

use super::Role;
use crate::{
    artifacts::publisher::Publisher,
    distributions::{Config, Profile, k0s, k3s, kubeadm},
};
use kubewright_core::{desired::DistributionCapabilities, version::Version};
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
    /// Stands in until an import has found out which one a host runs.
    pub const DISCOVERING: Self = Self::Kubeadm;

    /// Absent for a cluster without hosts.
    pub fn config(self) -> Option<&'static dyn Config> {
        match self {
            Self::Kubeadm => Some(&kubeadm::Kubeadm),
            Self::K0s => Some(&k0s::K0s),
            Self::K3s => Some(&k3s::K3s::K3s),
            Self::Rke2 => Some(&k3s::K3s::Rke2),
            Self::Ovh | Self::Eks | Self::Attached => None,
        }
    }

    pub fn publisher(self) -> Option<&'static dyn Publisher> {
        self.config().map(|it| it as &dyn Publisher)
    }

    pub fn profile(self) -> &'static Profile {
        const OVH: Profile = Profile::without_hosts("ovh");
        const EKS: Profile = Profile::without_hosts("eks");
        const ATTACHED: Profile = Profile::without_hosts("attached");
        match self {
            Self::Kubeadm => &kubeadm::PROFILE,
            Self::K0s => &k0s::PROFILE,
            Self::K3s => &k3s::K3S,
            Self::Rke2 => &k3s::RKE2,
            Self::Ovh => &OVH,
            Self::Eks => &EKS,
            Self::Attached => &ATTACHED,
        }
    }

    pub fn capabilities(self) -> &'static DistributionCapabilities {
        &self.profile().capabilities
    }

    pub fn as_str(self) -> &'static str {
        self.capabilities().name
    }

    pub fn has_hosts(self) -> bool {
        self.capabilities().has_hosts
    }

    pub fn is_bundled(self) -> bool {
        self.capabilities().is_bundled
    }

    pub fn has_node(self, role: Role) -> bool {
        self.capabilities().has_node(role)
    }

    /// Whether the version is spelt as its releases are.
    pub fn could_release(self, version: &Version) -> bool {
        let is_revision = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        self.profile()
            .revision_mark
            .is_none_or(|mark| version.suffix.split_once(mark).is_some_and(|(_, it)| is_revision(it)))
    }
}
