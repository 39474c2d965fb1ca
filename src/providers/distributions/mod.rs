//! Distributions turn hosts into nodes. `host` has all that is done alike for each, and a `Driver` has the rest.

/// The text of a script next to the calling file.
macro_rules! script {
    ($name:literal) => {
        include_str!(concat!($name, ".sh"))
    };
}

pub mod adjustments;
pub mod adoption;
mod bundled;
mod config;
pub mod discovery;
mod driver;
pub mod host;
pub mod k0s;
pub mod k3s;
pub mod kubeadm;
mod script;

pub use config::{Config, KUBELET_ROOT, Profile};
pub use driver::{BootstrapMode, Change, Cluster, Driver, HostScript, JoinConfiguration, StoredSettings};
// A pool parses its flags without knowing its distribution.
pub use k0s::SWITCHES;
pub use k3s::plans;
pub use script::Script;

use crate::spec::Distribution;

/// Makes a Kubernetes client notice a dead API server in 10 s, not 45, and read /etc/hosts in order.
const FAILOVER_ENVIRONMENT: [(&str, &str); 3] =
    [("HTTP2_READ_IDLE_TIMEOUT_SECONDS", "5"), ("HTTP2_PING_TIMEOUT_SECONDS", "5"), ("GODEBUG", "netdns=go")];

pub fn driver(distribution: Distribution) -> &'static dyn Driver {
    match distribution {
        Distribution::Kubeadm => &kubeadm::Kubeadm,
        Distribution::K0s => &bundled::Bundled(k0s::K0s),
        Distribution::K3s => &bundled::Bundled(k3s::K3s::K3s),
        Distribution::Rke2 => &bundled::Bundled(k3s::K3s::Rke2),
        Distribution::Ovh | Distribution::Eks | Distribution::Attached => unreachable!("only a host has a driver"),
    }
}
