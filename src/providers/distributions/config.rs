//! What a distribution makes of a spec. This is pure, and `Driver` has what happens on hosts.

use crate::{
    artifacts::publisher::Publisher,
    document::Faults,
    spec::{Cni, File, Flags, Pool, Spec, SystemAddon},
};
use kubewright_core::{
    desired::{DistributionCapabilities, Holds},
    record::Record,
    spec::ComponentFlags,
};
use serde_json::{Map, Value};

/// The kubelet's own default.
pub const KUBELET_ROOT: &str = "/var/lib/kubelet";

pub struct Profile {
    pub capabilities: DistributionCapabilities,
    pub default_cni: Cni,
    /// Of pods, and of services.
    pub default_ranges: (&'static str, &'static str),
    pub oldest_minor: u32,
    /// What stands between a release's Kubernetes version and its own revision.
    pub revision_mark: Option<&'static str>,
    pub named_channels: &'static [&'static str],
    /// Where its service keeps its data by default.
    pub data_dir: &'static str,
    /// What it writes itself, separated by spaces. Each stands for everything below it, too.
    pub reserved_paths: &'static str,
    /// Whether a path is that of one of the cluster's keys or certificates, which `files` must not replace.
    pub is_own_key: fn(&str) -> bool,
    /// Where in a manifest the controller manager's flags are.
    pub controller_manager_flags: &'static str,
    /// The path and the mode of the file with our keys of Secrets. Absent if it keeps its own.
    pub encryption_file: Option<(&'static str, &'static str)>,
    /// The first minor in which a pool can have its own `kubelet`.
    pub pool_kubelet_from: u32,
    /// A pool's `kubelet` is kept where an import can read it back.
    pub recovers_pool_kubelet: bool,
    /// It copies its own proxy into pods' specs, where a login is no secret.
    pub copies_proxy_into_pods: bool,
    /// system-upgrade-controller can upgrade it.
    pub has_upgrade_controller: bool,
}

impl Profile {
    pub const fn without_hosts(name: &'static str) -> Self {
        Self {
            capabilities: DistributionCapabilities::without_hosts(name),
            default_cni: Cni::Builtin,
            default_ranges: ("10.244.0.0/16", "10.96.0.0/12"),
            oldest_minor: 0,
            revision_mark: None,
            named_channels: &[],
            data_dir: "",
            reserved_paths: "",
            is_own_key: |_| false,
            controller_manager_flags: "",
            encryption_file: None,
            pool_kubelet_from: 0,
            recovers_pool_kubelet: false,
            copies_proxy_into_pods: false,
            has_upgrade_controller: false,
        }
    }
}

/// No method has a default, so that a new distribution does not compile until it has answered every question.
pub trait Config: Publisher {
    fn check(&self, spec: &Spec, faults: &mut Faults);
    /// Gives `spec.config` one spelling, so that a respelt spec renders the same files.
    fn normalise(&self, config: &mut Map<String, Value>);

    /// `own` are a pool's `installFlags`.
    fn component_flags(&self, spec: &Spec, own: Flags) -> ComponentFlags;
    /// The host paths that each program of the control plane mounts.
    fn mounts(&self, spec: &Spec) -> Vec<(&'static str, String)>;
    /// The KubeletConfiguration over which a pool's own is merged.
    fn kubelet_config(&self, spec: &Spec, pool: &Pool) -> Option<Value>;
    /// Its kubelets' directory, unless a flag names another.
    fn kubelet_root(&self, spec: &Spec, pool: &Pool) -> String;
    fn allows_cgroup_v1(&self, spec: &Spec, pool: &Pool) -> bool;
    fn dns_domain(&self, spec: &Spec) -> Option<Value>;
    fn disables(&self, spec: &Spec, addon: SystemAddon) -> bool;
    /// The names of the add-on's workload and of CoreDNS's Service or kube-proxy's ClusterRoleBinding. Absent if it has no objects.
    fn addon_names(&self, addon: SystemAddon) -> Option<(&'static str, &'static str)>;
    fn proxy_uses_nftables(&self, spec: &Spec) -> bool;
    fn etcd_tag(&self, spec: &Spec) -> Option<String>;
    fn has_settings_to_check(&self, spec: &Spec) -> bool;
    /// See `DesiredComponents::critical_settings`.
    fn critical_settings(&self, spec: &Spec) -> Option<String>;
    /// The plugins of its own pod network.
    fn network_plugins(&self, spec: &Spec) -> Vec<String>;
    /// Those of pods and Services that its own settings name.
    fn ranges(&self, spec: &Spec) -> Vec<String>;
    fn directories(&self, spec: &Spec, pool: &Pool) -> Vec<(String, Holds)>;

    fn add_api_server_flags(&self, spec: &mut Spec, flags: Vec<(String, String)>);
    /// Turns pools' `kubelet` into its own settings.
    fn add_kubelet_settings(&self, spec: &mut Spec);
    /// Has it leave nodes and load balancers to the cloud's controller manager.
    fn make_way_for_cloud(&self, spec: &mut Spec);
    /// Those that `spec.registries`, the proxy, pools' `kubelet` and its pod network come to.
    fn files(&self, spec: &Spec, record: &Record) -> Vec<File>;
    /// Whether `files` may give others once the record has changed, apart from those of registries.
    fn has_files_by_record(&self) -> bool;

    /// Turns the encryption of Secrets on, for a spec that has no flag for it.
    fn add_encryption(&self, spec: &mut Spec);
    /// The reverse, for a spec that has our flag.
    fn remove_encryption(&self, config: &mut Value);
    /// Where it keeps its own keys: whether it encrypts whatever we do. Absent if that is for us to decide.
    fn encrypts(&self, spec: &Spec) -> Option<bool>;
}
