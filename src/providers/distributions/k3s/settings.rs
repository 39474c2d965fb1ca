//! What k3s and RKE2 make of a spec.

use super::{K3s, config, rules};
use crate::{
    distributions::{Config, KUBELET_ROOT, Profile},
    document::Faults,
    spec::{Cni, File, Flags, Pool, Registry, Spec, SystemAddon, given},
};
use kubewright_core::{
    desired::{BundledEtcd, DistributionCapabilities, Holds},
    record::Record,
    secrets::{Encoding, encoded},
    spec::{CONTROL_PLANE_PROGRAMS, ComponentFlags, KUBE_PROXY, KUBELET, split_flag},
};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

pub const K3S: Profile = Profile {
    capabilities: DistributionCapabilities {
        name: "k3s",
        has_hosts: true,
        is_bundled: true,
        node_program: "k3s",
        controller_has_node: true,
        runs_on_openrc: true,
        controller_cpus: 1,
        controller_memory_mib: 850,
        controller_ports: &[2379, 2380, 2382, 6443],
        endpoint_ports: &[],
        fallback_directory: None,
        has_minor_channels: true,
        workers_renew_at_start: true,
        needs_both_families: true,
        registry_logins_from: 0,
        dns_name: "coredns",
        cgroup_v1_waiver: "set its pool's kubelet.failCgroupV1 to false",
        etcd: Some(BundledEtcd { first_with_3_6: (34, 0), first_with_late_3_5: "v1.33.7+k3s3" }),
        release_fault: |_| None,
        reader_of,
    },
    default_cni: Cni::Builtin,
    default_ranges: ("10.42.0.0/16", "10.43.0.0/16"),
    // The first with tokens that expire.
    oldest_minor: 27,
    revision_mark: Some("+k3s"),
    named_channels: &["stable", "latest", "testing"],
    data_dir: "/var/lib/rancher/k3s",
    reserved_paths: "/usr/local/bin/k3s /etc/rancher/k3s/config.yaml /var/lib/rancher/k3s/server/db",
    is_own_key: |_| false,
    controller_manager_flags: "/spec/config",
    encryption_file: None,
    pool_kubelet_from: 32,
    recovers_pool_kubelet: false,
    copies_proxy_into_pods: true,
    has_upgrade_controller: true,
};

/// RKE2 is built on k3s, and is configured in the same way.
pub const RKE2: Profile = Profile {
    capabilities: DistributionCapabilities {
        name: "rke2",
        node_program: "rke2",
        runs_on_openrc: false,
        controller_cpus: 2,
        controller_memory_mib: 3700,
        controller_ports: &[2379, 2380, 2382, 6443, 9345],
        fallback_directory: Some("/opt/rke2"),
        dns_name: "rke2-coredns-rke2-coredns",
        // It took etcd 3.6 in a patch release.
        etcd: Some(BundledEtcd { first_with_3_6: (33, 11), first_with_late_3_5: "v1.33.7+rke2r3" }),
        ..K3S.capabilities
    },
    revision_mark: Some("+rke2r"),
    data_dir: "/var/lib/rancher/rke2",
    reserved_paths: "/usr/local/bin/rke2 /etc/rancher/rke2/config.yaml /var/lib/rancher/rke2/server/db",
    ..K3S
};

const ENCRYPTION_SWITCH: &str = "secrets-encryption";
/// Below the data directory of k3s and RKE2. A file named by a flag would be copied there, and outlast the flag.
const KUBELET_DROP_IN: &str = "agent/etc/kubelet.conf.d/50-kubewright.conf";

fn reader_of(path: &str) -> Option<&'static str> {
    let is_containerds = path.starts_with("/etc/rancher/") && path.ends_with("/registries.yaml");
    is_containerds.then_some("containerd").or(path.ends_with(KUBELET_DROP_IN).then_some(KUBELET))
}

impl Config for K3s {
    fn check(&self, spec: &Spec, faults: &mut Faults) {
        rules::check(spec, faults);
    }

    fn normalise(&self, config: &mut Map<String, Value>) {
        config::normalise(config);
    }

    fn component_flags(&self, spec: &Spec, own: Flags) -> ComponentFlags {
        let arguments = spec.config.iter().filter(|(key, _)| key.ends_with("-arg"));
        let mut config = arguments.map(|(key, value)| (key.clone(), value.clone())).collect();
        config::normalise(&mut config);
        config::apply_flags(&mut config, own);
        let flags = |program| {
            let words = config.get(&format!("{program}-arg")).map(crate::spec::scalar_texts).unwrap_or_default();
            // `name+=value` and `name-=value` add to what the distribution gives. The last of any other wins.
            let plain = words.iter().map(|word| split_flag(word)).filter(|(name, _)| !name.ends_with(['+', '-']));
            // These become files of the kubelet's settings.
            let plain =
                plain.filter(|(name, _)| program != KUBELET || !["config", "config-dir"].contains(&name.as_str()));
            plain.collect::<BTreeMap<_, _>>().into_iter().collect()
        };
        // Their etcd takes its settings from a file.
        let programs = CONTROL_PLANE_PROGRAMS[1..].iter().copied().chain([KUBELET, KUBE_PROXY]);
        programs.map(|program| (program, flags(program))).collect()
    }

    fn mounts(&self, _: &Spec) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    fn kubelet_config(&self, _: &Spec, _: &Pool) -> Option<Value> {
        None
    }

    fn kubelet_root(&self, _: &Spec, _: &Pool) -> String {
        KUBELET_ROOT.into()
    }

    fn allows_cgroup_v1(&self, spec: &Spec, pool: &Pool) -> bool {
        spec.kubelet_takes_cgroup_v1(pool)
    }

    fn dns_domain(&self, spec: &Spec) -> Option<Value> {
        spec.controller_settings("cluster-domain").pop().map(Value::from)
    }

    fn disables(&self, spec: &Spec, addon: SystemAddon) -> bool {
        let (flag, value) = match (addon, self) {
            (SystemAddon::KubeProxy, _) => ("disable-kube-proxy", "true"),
            (SystemAddon::CoreDns, Self::K3s) => ("disable", "coredns"),
            (SystemAddon::CoreDns, Self::Rke2) => ("disable", "rke2-coredns"),
        };
        spec.controller_settings(flag).iter().any(|it| it == value)
    }

    fn addon_names(&self, addon: SystemAddon) -> Option<(&'static str, &'static str)> {
        match (addon, self) {
            (SystemAddon::KubeProxy, _) => None,
            (SystemAddon::CoreDns, Self::K3s) => Some((K3S.capabilities.dns_name, "kube-dns")),
            (SystemAddon::CoreDns, Self::Rke2) => Some((RKE2.capabilities.dns_name, RKE2.capabilities.dns_name)),
        }
    }

    fn proxy_uses_nftables(&self, spec: &Spec) -> bool {
        let flags = spec.component_flags(None).remove(KUBE_PROXY).unwrap_or_default();
        flags.contains(&("proxy-mode".into(), "nftables".into()))
    }

    fn etcd_tag(&self, _: &Spec) -> Option<String> {
        None
    }

    /// Neither program can judge its settings without starting.
    fn critical_settings(&self, spec: &Spec) -> Option<String> {
        // How the keys of `CriticalControlArgs` begin, in k3s's pkg/daemons/config/types.go.
        const KEYS: &str =
            "cluster- disable egress-selector embedded-registry flannel- secrets-encryption service-cidr supervisor-";
        let mut config = spec.normal_config();
        config.retain(|key, _| KEYS.split(' ').any(|it| key.starts_with(it)));
        config.sort_keys();
        Some(Value::Object(config).to_string())
    }

    fn has_settings_to_check(&self, _: &Spec) -> bool {
        false
    }

    /// Without Multus, which runs beside them.
    fn network_plugins(&self, spec: &Spec) -> Vec<String> {
        let (flag, default) = match self {
            Self::K3s => ("flannel-backend", "vxlan"),
            Self::Rke2 => ("cni", "canal"),
        };
        let mut named = spec.controller_settings(flag);
        named.retain(|it| it.trim() != "multus");
        if named.is_empty() { vec![default.into()] } else { named }
    }

    fn ranges(&self, spec: &Spec) -> Vec<String> {
        ["cluster-cidr", "service-cidr"].map(|it| spec.controller_settings(it)).concat()
    }

    fn directories(&self, spec: &Spec, pool: &Pool) -> Vec<(String, Holds)> {
        let fallback = spec.distribution.capabilities().fallback_directory.map(String::from);
        [spec.data_dir(pool)].into_iter().chain(fallback).map(|path| (path, Holds::Programs)).collect()
    }

    fn add_api_server_flags(&self, spec: &mut Spec, flags: Vec<(String, String)>) {
        config::append(
            &mut spec.config,
            "kube-apiserver-arg",
            flags.iter().map(|(name, value)| format!("{name}={value}")),
        );
    }

    /// They are among its `files`.
    fn add_kubelet_settings(&self, _: &mut Spec) {}

    fn make_way_for_cloud(&self, spec: &mut Spec) {
        spec.config.insert("disable-cloud-controller".into(), true.into());
        if *self == Self::K3s {
            config::append(&mut spec.config, "disable", ["servicelb".into()]);
        }
    }

    fn files(&self, spec: &Spec, record: &Record) -> Vec<File> {
        let registries = Some(spec.sorted_registries()).filter(|all| !all.is_empty()).map(|all| {
            let path = format!("/etc/rancher/{}/registries.yaml", spec.distribution.as_str());
            File::new(&path, k3s_registries(&all)).restarting("containerd")
        });
        let of_pools = spec.pools.iter().filter_map(|pool| kubelet_file(spec, pool));
        spec.registry_files(registries).into_iter().chain(of_pools).chain(spec.canal_file(record)).collect()
    }

    /// Canal's settings name the nodes' links or addresses.
    fn has_files_by_record(&self) -> bool {
        *self == Self::Rke2
    }

    fn add_encryption(&self, spec: &mut Spec) {
        if *self == Self::K3s && spec.config.get(ENCRYPTION_SWITCH).is_none_or(Value::is_null) {
            spec.config.insert(ENCRYPTION_SWITCH.into(), true.into());
        }
    }

    fn remove_encryption(&self, _: &mut Value) {}

    fn encrypts(&self, spec: &Spec) -> Option<bool> {
        let in_pools = || spec.pools.iter().find_map(|pool| pool.flags().get(ENCRYPTION_SWITCH).map(|it| it == "true"));
        match self {
            Self::K3s => in_pools().or_else(|| spec.normal_config().get(ENCRYPTION_SWITCH).map(|it| it == true)),
            Self::Rke2 => Some(true),
        }
    }
}

fn kubelet_file(spec: &Spec, pool: &Pool) -> Option<File> {
    let mut settings = Some(pool.kubelet_settings()).filter(|it| !it.is_empty())?;
    settings.extend(given(json!({"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration"})));
    let file = File::new(&format!("{}/{KUBELET_DROP_IN}", spec.data_dir(pool)), format!("{:#}\n", json!(settings)));
    Some(file.restarting(KUBELET).for_pools(vec![pool.name.clone()]))
}

fn k3s_registries(registries: &[&Registry]) -> String {
    let (mut mirrors, mut configs) = (Map::new(), Map::new());
    for registry in registries {
        let password = registry.password.as_ref().map(|it| encoded(it, Encoding::Json));
        let auth = password.map(|password| json!({"username": registry.username, "password": password}));
        let mut config = json!({});
        json_patch::merge(
            &mut config,
            &json!({"auth": auth, "tls": registry.ca_path().map(|it| json!({"ca_file": it}))}),
        );
        mirrors.extend(
            (!registry.mirrors.is_empty()).then(|| (registry.host.clone(), json!({"endpoint": registry.mirrors}))),
        );
        configs.extend((config != json!({})).then(|| (registry.server().to_owned(), config)));
    }
    format!("{:#}\n", json!({"mirrors": Value::from(mirrors), "configs": configs}))
}
