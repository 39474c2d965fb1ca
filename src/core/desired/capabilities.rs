//! What the planner may ask about a vendor, in place of its name.
//!
//! None of these has a default, so that a new vendor does not compile until it has answered every question.

use crate::{
    spec::{Role, Template},
    version::Version,
};

pub struct DistributionCapabilities {
    /// For messages, and for the names of its program and its services.
    pub name: &'static str,
    /// Whether we log in to its machines. All that follows concerns only such a distribution.
    pub has_hosts: bool,
    /// It is one program and one service, which holds a controller's etcd and containerd too. Such a one allows swap,
    /// installs its own add-ons, and restores a snapshot without moving etcd's revision ahead.
    pub is_bundled: bool,
    /// The program whose version is the node's.
    pub node_program: &'static str,
    /// Whether a machine with the plain role `controller` runs a kubelet.
    pub controller_has_node: bool,
    pub runs_on_openrc: bool,
    pub controller_cpus: u32,
    pub controller_memory_mib: u64,
    /// What a controller listens on, apart from a kubelet's port.
    pub controller_ports: &'static [u16],
    /// What workers reach through the caller's endpoint, apart from the API.
    pub endpoint_ports: &'static [u16],
    /// Where it is installed if `/usr/local` is read-only, or a mount of its own.
    pub fallback_directory: Option<&'static str>,
    /// Whether each minor has a channel, such as `v1.33`.
    pub has_minor_channels: bool,
    /// A worker renews its certificates only when it starts.
    pub workers_renew_at_start: bool,
    /// A node of a dual-stack cluster does not start without an address of each family.
    pub needs_both_families: bool,
    /// The first minor that keeps a registry's login from a node's other users.
    pub registry_logins_from: u32,
    /// Of the Deployment and the ConfigMap of cluster DNS.
    pub dns_name: &'static str,
    /// How to let a node start on cgroup v1, as the end of a sentence.
    pub cgroup_v1_waiver: &'static str,
    /// Absent unless it is bundled.
    pub etcd: Option<BundledEtcd>,
    /// Why a release is not to be used.
    pub release_fault: fn(&Version) -> Option<&'static str>,
    /// What goes on using a file of its own after that has been removed.
    pub reader_of: fn(&str) -> Option<&'static str>,
}

pub struct BundledEtcd {
    /// The minor and the patch of the first release with etcd 3.6.
    pub first_with_3_6: (u32, u32),
    /// The first release with etcd 3.5.26, from which etcd can go to 3.6.
    pub first_with_late_3_5: &'static str,
}

impl DistributionCapabilities {
    /// For a cluster that a managed service or a hub runs.
    pub const fn without_hosts(name: &'static str) -> Self {
        Self {
            name,
            has_hosts: false,
            is_bundled: true,
            node_program: "kubelet",
            controller_has_node: true,
            runs_on_openrc: false,
            controller_cpus: 0,
            controller_memory_mib: 0,
            controller_ports: &[],
            endpoint_ports: &[],
            fallback_directory: None,
            has_minor_channels: false,
            workers_renew_at_start: false,
            needs_both_families: false,
            registry_logins_from: 0,
            dns_name: "coredns",
            cgroup_v1_waiver: "",
            etcd: None,
            release_fault: |_| None,
            reader_of: |_| None,
        }
    }

    pub fn has_node(&self, role: Role) -> bool {
        self.controller_has_node || role != Role::Controller
    }
}

pub struct ServiceCapabilities {
    /// Its field in a spec and in a pool.
    pub field: &'static str,
    /// For messages.
    pub title: &'static str,
    /// The label that holds the service's name for a Node's pool.
    pub pool_label: &'static str,
    /// It refuses a second order for the same cluster or upgrade. Otherwise a repeated call makes a twin, or goes a
    /// minor too far.
    pub refuses_repeated_orders: bool,
    /// It upgrades and deletes a cluster's pools with the cluster.
    pub pools_follow_cluster: bool,
    /// It would leave the load balancers of a deleted cluster's Services behind.
    pub leaves_load_balancers: bool,
    /// Those of a pool's fixed settings that the spec has for the whole cluster.
    pub shared_pool_settings: &'static [&'static str],
    /// The part of a template that its pools can hold. The rest reaches Nodes only through the Kubernetes API.
    pub carried: fn(&Template) -> Template,
    /// Absent unless it applies patch releases by itself.
    pub update_policies: Option<UpdatePolicies>,
}

pub struct UpdatePolicies {
    pub default: &'static str,
    /// The one that switches the service's own updates off.
    pub off: &'static str,
}
