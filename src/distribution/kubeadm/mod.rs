//! kubeadm, with stacked etcd and containerd.

pub mod adjustments;
mod config;
pub mod discovery;
pub mod etcd;
mod host;
pub mod join;
pub mod probe;
mod rendering;
pub mod steps;
#[cfg(test)]
mod tests;
pub mod upkeep;

pub use host::Host;
pub use rendering::Kubeadm;

/// Without the caller's own endpoint, each node's /etc/hosts maps this name to every controller.
const ENDPOINT_NAME: &str = "control-plane.kubewright.internal";

/// Makes a Kubernetes client notice a dead API server in 10 s, not 45, and read /etc/hosts in order.
const FAILOVER_ENVIRONMENT: [(&str, &str); 3] =
    [("HTTP2_READ_IDLE_TIMEOUT_SECONDS", "5"), ("HTTP2_PING_TIMEOUT_SECONDS", "5"), ("GODEBUG", "netdns=go")];

macro_rules! script {
    ($name:literal) => {
        include_str!(concat!("scripts/", $name, ".sh"))
    };
}
use script;
