//! What k0s makes of a spec.

use super::{K0s, rules};
use crate::{
    distributions::{Config, Profile},
    document::Faults,
    spec::{
        Cni, ENCRYPTION_FLAG, File, Flags, Pool, REGISTRIES_DROP_IN, Role, Spec, SystemAddon, drop_empty, scalar_text,
        scalar_texts,
    },
};
use kubewright_core::{
    desired::{BundledEtcd, DistributionCapabilities, Holds},
    record::Record,
    spec::{API_SERVER, ComponentFlags, KUBE_PROXY, KUBELET, split_flag},
};
use serde_json::{Map, Value, json};

pub const PROFILE: Profile = Profile {
    capabilities: DistributionCapabilities {
        name: "k0s",
        has_hosts: true,
        is_bundled: true,
        node_program: "k0s",
        controller_has_node: false,
        runs_on_openrc: true,
        controller_cpus: 1,
        controller_memory_mib: 850,
        controller_ports: &[2379, 2380, 6443, 9443],
        // Konnectivity's.
        endpoint_ports: &[8132],
        fallback_directory: None,
        has_minor_channels: false,
        workers_renew_at_start: false,
        needs_both_families: false,
        registry_logins_from: K0S_WITH_CONTAINERD_2,
        dns_name: "coredns",
        cgroup_v1_waiver: "give its pool kubelet.failCgroupV1: false and the flag --ignore-pre-flight-checks",
        etcd: Some(BundledEtcd { first_with_3_6: (34, 0), first_with_late_3_5: "v1.33.8+k0s.1" }),
        release_fault: |_| None,
        reader_of: |path| path.ends_with(REGISTRIES_DROP_IN).then_some("containerd"),
    },
    default_cni: Cni::Builtin,
    default_ranges: ("10.244.0.0/16", "10.96.0.0/12"),
    // The first with etcd 3.5.
    oldest_minor: 22,
    revision_mark: Some("+k0s."),
    named_channels: &["stable", "latest"],
    data_dir: "/var/lib/k0s",
    reserved_paths: "/usr/local/bin/k0s /etc/k0s/k0s.yaml /etc/k0s/k0stoken /var/lib/k0s/etcd",
    is_own_key: |_| false,
    controller_manager_flags: "/spec/config",
    // k0s runs the API server as a user of its own, in root's group.
    encryption_file: Some((ENCRYPTION_FILE, "0640")),
    pool_kubelet_from: 0,
    recovers_pool_kubelet: true,
    copies_proxy_into_pods: false,
    has_upgrade_controller: false,
};

const ENCRYPTION_FILE: &str = "/etc/k0s/kubewright-encryption.json";
/// The objects of the ClusterConfig's `spec` that take `extraArgs`, by program.
const ARGUMENT_HOLDERS: [(&str, &str); 5] = [
    ("etcd", "/storage/etcd"),
    (API_SERVER, "/api"),
    ("kube-controller-manager", "/controllerManager"),
    ("kube-scheduler", "/scheduler"),
    (KUBE_PROXY, "/network/kubeProxy"),
];
/// Before this minor, k0s has containerd 1, and copies drop-ins to a file that every user can read.
const K0S_WITH_CONTAINERD_2: u32 = 36;

impl Config for K0s {
    fn check(&self, spec: &Spec, faults: &mut Faults) {
        rules::check(spec, faults);
    }

    fn normalise(&self, config: &mut Map<String, Value>) {
        config.retain(|name, _| name != "apiVersion" && name != "kind");
        for (_, holder) in ARGUMENT_HOLDERS {
            let arguments = config.get_mut("spec").and_then(|spec| spec.pointer_mut(&format!("{holder}/extraArgs")));
            for value in arguments.and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut) {
                *value = scalar_text(value).map_or(value.take(), Value::from);
            }
        }
        config.retain(|_, value| drop_empty(value));
    }

    fn component_flags(&self, spec: &Spec, own: Flags) -> ComponentFlags {
        let flags = |(program, place)| {
            let holder = spec.config.get("spec").and_then(|spec| spec.pointer(place));
            let given = holder.and_then(|holder| holder["extraArgs"].as_object()).into_iter().flatten();
            (program, given.filter_map(|(name, value)| Some((name.clone(), scalar_text(value)?))).collect())
        };
        let of_kubelet = own.get("kubelet-extra-args").into_iter().flat_map(str::split_whitespace).map(split_flag);
        ARGUMENT_HOLDERS.into_iter().map(flags).chain([(KUBELET, of_kubelet.collect())]).collect()
    }

    fn mounts(&self, _: &Spec) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    fn kubelet_config(&self, spec: &Spec, pool: &Pool) -> Option<Value> {
        spec.worker_profile(pool)
    }

    fn kubelet_root(&self, spec: &Spec, pool: &Pool) -> String {
        format!("{}/kubelet", spec.data_dir(pool))
    }

    fn allows_cgroup_v1(&self, spec: &Spec, pool: &Pool) -> bool {
        pool.role == Role::Controller
            || (pool.flags().has("ignore-pre-flight-checks") && spec.kubelet_takes_cgroup_v1(pool))
    }

    fn dns_domain(&self, spec: &Spec) -> Option<Value> {
        spec.setting("spec", "/network/clusterDomain")
    }

    fn disables(&self, spec: &Spec, addon: SystemAddon) -> bool {
        spec.controller_settings("disable-components").iter().any(|it| it == addon.as_str())
            || (addon == SystemAddon::KubeProxy
                && spec.setting("spec", "/network/kubeProxy/disabled").is_some_and(|it| it == true))
    }

    fn addon_names(&self, addon: SystemAddon) -> Option<(&'static str, &'static str)> {
        let other = match addon {
            SystemAddon::KubeProxy => "node-proxier",
            SystemAddon::CoreDns => "kube-dns",
        };
        Some((addon.as_str(), other))
    }

    fn proxy_uses_nftables(&self, spec: &Spec) -> bool {
        texts(spec, "/network/kubeProxy/mode") == ["nftables"]
    }

    fn etcd_tag(&self, _: &Spec) -> Option<String> {
        None
    }

    fn critical_settings(&self, _: &Spec) -> Option<String> {
        None
    }

    fn has_settings_to_check(&self, spec: &Spec) -> bool {
        spec.has_own_config()
    }

    fn network_plugins(&self, spec: &Spec) -> Vec<String> {
        Some(texts(spec, "/network/provider")).filter(|it| !it.is_empty()).unwrap_or_else(|| vec!["kuberouter".into()])
    }

    fn ranges(&self, spec: &Spec) -> Vec<String> {
        let fields = ["IPv6podCIDR", "IPv6serviceCIDR"].into_iter();
        let fields = fields.filter(|_| texts(spec, "/network/dualStack/enabled") == ["true"]);
        fields.flat_map(|it| texts(spec, &format!("/network/dualStack/{it}"))).collect()
    }

    fn directories(&self, spec: &Spec, pool: &Pool) -> Vec<(String, Holds)> {
        vec![(spec.data_dir(pool), Holds::Programs)]
    }

    fn add_api_server_flags(&self, spec: &mut Spec, flags: Vec<(String, String)>) {
        spec.merge_config(&json!({"spec": {"api": {"extraArgs": Value::from_iter(flags)}}}));
    }

    fn add_kubelet_settings(&self, spec: &mut Spec) {
        spec.add_worker_profiles();
    }

    fn make_way_for_cloud(&self, _: &mut Spec) {}

    fn files(&self, spec: &Spec, record: &Record) -> Vec<File> {
        let version = record.version_in_force(spec.pinned_version());
        let has_containerd_2 = version.is_none_or(|it| it.minor >= K0S_WITH_CONTAINERD_2);
        let drop_in =
            (!spec.registries.is_empty()).then(|| spec.registries_drop_in("/etc/k0s/containerd.d", has_containerd_2));
        spec.registry_files(spec.hosts_files().into_iter().chain(drop_in))
    }

    fn has_files_by_record(&self) -> bool {
        false
    }

    fn add_encryption(&self, spec: &mut Spec) {
        self.add_api_server_flags(spec, vec![(ENCRYPTION_FLAG.into(), ENCRYPTION_FILE.into())]);
    }

    fn remove_encryption(&self, config: &mut Value) {
        if let Some(Value::Object(flags)) = config.pointer_mut("/spec/api/extraArgs") {
            flags.remove(ENCRYPTION_FLAG);
        }
    }

    fn encrypts(&self, _: &Spec) -> Option<bool> {
        None
    }
}

fn texts(spec: &Spec, pointer: &str) -> Vec<String> {
    spec.setting("spec", pointer).as_ref().map(scalar_texts).unwrap_or_default()
}

impl Spec {
    /// The values of the k0s worker profile that a pool names.
    fn worker_profile(&self, pool: &Pool) -> Option<Value> {
        let (profiles, flags) = (self.config.get("spec")?.get("workerProfiles")?, pool.flags());
        let name = flags.get("profile").unwrap_or("default");
        Some(profiles.as_array()?.iter().find(|profile| profile["name"] == name)?["values"].clone())
    }

    /// Each is the profile that the pool names, with the pool's settings merged over it.
    fn add_worker_profiles(&mut self) {
        let mut added = std::collections::BTreeMap::new();
        for index in 0..self.pools.len() {
            let pool = &self.pools[index];
            if pool.kubelet.is_empty() {
                continue;
            }
            let (name, mut flags) = (format!("pool-{}", pool.name), pool.flags());
            let mut values = self.worker_profile(pool).unwrap_or_default();
            json_patch::merge(&mut values, &pool.kubelet_settings().into());
            flags.0.insert("profile".into(), vec![name.clone()]);
            self.pools[index].install_flags = flags.entries();
            added.insert(name, values);
        }
        if !added.is_empty() {
            let own = self.setting("spec", "/workerProfiles").and_then(|it| it.as_array().cloned()).unwrap_or_default();
            let added = added.into_iter().map(|(name, values)| json!({"name": name, "values": values}));
            self.merge_config(&json!({"spec": {"workerProfiles": own.into_iter().chain(added).collect::<Vec<_>>()}}));
        }
    }
}
