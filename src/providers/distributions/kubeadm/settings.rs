//! What kubeadm makes of a spec.

use super::{
    Kubeadm, rules,
    rules::{ARGUMENT_HOLDERS, IGNORED_CHECKS},
};
use crate::{
    distributions::{Config, KUBELET_ROOT, Profile},
    document::Faults,
    spec::{
        AUDIT_DIRECTORY, CONTAINERD_DROP_INS, Cni, Distribution, ENCRYPTION_FLAG, File, Flags, PROXY_FILE, Pool,
        REGISTRIES_DROP_IN, Spec, SystemAddon, flag_name, normalise_fields, normalise_kubelet, scalar_text,
    },
};
use kubewright_core::{
    desired::{DistributionCapabilities, Holds},
    record::Record,
    spec::{CONTROL_PLANE_PROGRAMS, ComponentFlags},
    version::Version,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::HashSet;

pub const PROFILE: Profile = Profile {
    capabilities: DistributionCapabilities {
        name: "kubeadm",
        has_hosts: true,
        is_bundled: false,
        node_program: "kubelet",
        controller_has_node: true,
        runs_on_openrc: false,
        controller_cpus: 2,
        controller_memory_mib: 1700,
        controller_ports: &[2379, 2380, 6443, 10257, 10259],
        endpoint_ports: &[],
        fallback_directory: None,
        has_minor_channels: true,
        workers_renew_at_start: false,
        needs_both_families: false,
        registry_logins_from: 0,
        dns_name: "coredns",
        cgroup_v1_waiver: "set config.kubeletConfiguration.failCgroupV1 to false",
        etcd: None,
        release_fault,
        reader_of: |path| (path == PROXY_DROP_IN || path.ends_with(REGISTRIES_DROP_IN)).then_some("containerd"),
    },
    default_cni: Cni::Routed,
    default_ranges: ("10.244.0.0/16", "10.96.0.0/12"),
    // The first that reads `v1beta4`.
    oldest_minor: 31,
    revision_mark: None,
    named_channels: &["stable"],
    data_dir: "/var/lib/kubeadm",
    reserved_paths: "/usr/local/bin/kubeadm /var/lib/kubelet/kubeadm-flags.env",
    is_own_key: is_kubeadm_key,
    controller_manager_flags: "/spec/config/clusterConfiguration/controllerManager/extraArgs",
    // kubeadm mounts this directory into the API server's pod.
    encryption_file: Some((ENCRYPTION_FILE, "0600")),
    pool_kubelet_from: 0,
    recovers_pool_kubelet: true,
    copies_proxy_into_pods: false,
    has_upgrade_controller: false,
};

const ENCRYPTION_FILE: &str = "/etc/kubernetes/pki/kubewright-encryption.json";
const PROXY_DROP_IN: &str = "/etc/systemd/system/containerd.service.d/kubewright-proxy.conf";
const PKI: &str = "/etc/kubernetes/pki/";

fn is_kubeadm_key(path: &str) -> bool {
    const NAMES: &str = "ca apiserver apiserver-etcd-client apiserver-kubelet-client front-proxy-ca front-proxy-client \
        sa etcd/ca etcd/server etcd/peer etcd/healthcheck-client";
    let name = path.strip_prefix(PKI).and_then(|rest| rest.rsplit_once('.'));
    name.is_some_and(|(name, kind)| ["crt", "key", "pub"].contains(&kind) && NAMES.split(' ').any(|own| own == name))
}

fn release_fault(version: &Version) -> Option<&'static str> {
    let fault = "its etcd image cannot restore a snapshot, and its upgrade fails on a node that is not named \
                 after its host: take v1.34.2 or later";
    (version.minor == 34 && version.patch < 2).then_some(fault)
}

impl Config for Kubeadm {
    fn check(&self, spec: &Spec, faults: &mut Faults) {
        rules::check(&spec.config, faults);
        if spec.cni() == Cni::Builtin {
            faults.add("/spec/network/cni", "kubeadm has no pod network of its own: choose `routed` or `none`");
        }
    }

    fn normalise(&self, config: &mut Map<String, Value>) {
        if let Some(cluster) = config.get_mut("clusterConfiguration") {
            for holder in ARGUMENT_HOLDERS {
                if let Some(Value::Array(arguments)) = cluster.pointer_mut(&format!("{holder}/extraArgs")) {
                    arguments.iter_mut().filter_map(Value::as_object_mut).for_each(normalise_argument);
                    // The sort is stable, as the order of a repeated flag matters.
                    arguments.sort_by(|a, b| a["name"].as_str().cmp(&b["name"].as_str()));
                }
            }
            drop_empty_lists(cluster);
        }
        if let Some(kubelet) = config.get_mut("kubeletConfiguration").and_then(Value::as_object_mut) {
            normalise_kubelet(kubelet);
        }
        normalise_fields(config);
    }

    fn component_flags(&self, spec: &Spec, _: Flags) -> ComponentFlags {
        let flag = |flag: &Value| {
            let value = scalar_text(&flag["value"]).unwrap_or_else(|| "true".into());
            Some((flag_name(flag["name"].as_str()?).to_owned(), value))
        };
        let flags = |place| spec.kubeadm_list(place, "extraArgs").filter_map(flag).collect();
        CONTROL_PLANE_PROGRAMS.into_iter().zip(ARGUMENT_HOLDERS.map(flags)).collect()
    }

    fn mounts(&self, spec: &Spec) -> Vec<(&'static str, String)> {
        let of_program = |(program, place)| {
            let volumes = spec.kubeadm_list(place, "extraVolumes");
            volumes.filter_map(move |volume| Some((program, volume["hostPath"].as_str()?.to_owned())))
        };
        CONTROL_PLANE_PROGRAMS.into_iter().zip(ARGUMENT_HOLDERS).flat_map(of_program).collect()
    }

    fn kubelet_config(&self, spec: &Spec, _: &Pool) -> Option<Value> {
        spec.normal_config().remove("kubeletConfiguration")
    }

    fn kubelet_root(&self, _: &Spec, _: &Pool) -> String {
        KUBELET_ROOT.into()
    }

    fn allows_cgroup_v1(&self, spec: &Spec, pool: &Pool) -> bool {
        spec.kubelet_allows(Some(pool), "failCgroupV1")
    }

    fn dns_domain(&self, spec: &Spec) -> Option<Value> {
        spec.setting("clusterConfiguration", "/networking/dnsDomain")
    }

    fn disables(&self, spec: &Spec, addon: SystemAddon) -> bool {
        let switch = match addon {
            SystemAddon::KubeProxy => "/proxy/disabled",
            SystemAddon::CoreDns => "/dns/disabled",
        };
        spec.setting("clusterConfiguration", switch).is_some_and(|it| it == true)
    }

    fn addon_names(&self, addon: SystemAddon) -> Option<(&'static str, &'static str)> {
        let other = match addon {
            SystemAddon::KubeProxy => "kubeadm:node-proxier",
            SystemAddon::CoreDns => "kube-dns",
        };
        Some((addon.as_str(), other))
    }

    fn proxy_uses_nftables(&self, spec: &Spec) -> bool {
        spec.setting("kubeProxyConfiguration", "/mode").is_some_and(|mode| mode == "nftables")
    }

    fn etcd_tag(&self, spec: &Spec) -> Option<String> {
        scalar_text(&spec.setting("clusterConfiguration", "/etcd/local/imageTag")?).filter(|tag| !tag.is_empty())
    }

    fn critical_settings(&self, _: &Spec) -> Option<String> {
        None
    }

    fn has_settings_to_check(&self, spec: &Spec) -> bool {
        spec.has_own_config()
    }

    fn network_plugins(&self, _: &Spec) -> Vec<String> {
        Vec::new()
    }

    fn ranges(&self, _: &Spec) -> Vec<String> {
        Vec::new()
    }

    fn directories(&self, spec: &Spec, pool: &Pool) -> Vec<(String, Holds)> {
        let plugins = if spec.installs_runtime() { Holds::Programs } else { Holds::Files };
        let all = [("/opt/cni/bin", plugins), ("/var/lib/containerd", Holds::Images), (KUBELET_ROOT, Holds::Files)];
        let etcd = pool.role.is_controller().then_some(("/var/lib/etcd", Holds::Files));
        all.into_iter().chain(etcd).map(|(path, holds)| (path.into(), holds)).collect()
    }

    fn add_api_server_flags(&self, spec: &mut Spec, flags: Vec<(String, String)>) {
        let with = |list, more: Vec<Value>| Vec::from_iter(spec.kubeadm_list("/apiServer", list).cloned().chain(more));
        let flags = flags.into_iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
        let server =
            json!({"extraArgs": with("extraArgs", flags), "extraVolumes": with("extraVolumes", spec.volumes())});
        spec.merge_config(&json!({"clusterConfiguration": {"apiServer": server}}));
    }

    /// A pool's are merged in as each node joins.
    fn add_kubelet_settings(&self, _: &mut Spec) {}

    fn make_way_for_cloud(&self, _: &mut Spec) {}

    /// The kubelet and the control plane are given no proxy: they talk only to the cluster.
    fn files(&self, spec: &Spec, _: &Record) -> Vec<File> {
        let proxy = spec.proxy.as_ref().map(|_| format!("[Service]\nEnvironmentFile=-{PROXY_FILE}\n"));
        let proxy = proxy.map(|text| File::new(PROXY_DROP_IN, text).restarting("containerd"));
        let logins = spec.has_registry_logins().then(|| spec.registries_drop_in(CONTAINERD_DROP_INS, true));
        proxy.into_iter().chain(spec.registry_files(spec.hosts_files().into_iter().chain(logins))).collect()
    }

    fn has_files_by_record(&self) -> bool {
        false
    }

    fn add_encryption(&self, spec: &mut Spec) {
        let given = spec.kubeadm_list("/apiServer", "extraArgs").cloned();
        let flags: Vec<_> = given.chain([json!({"name": ENCRYPTION_FLAG, "value": ENCRYPTION_FILE})]).collect();
        spec.merge_config(&json!({"clusterConfiguration": {"apiServer": {"extraArgs": flags}}}));
    }

    fn remove_encryption(&self, config: &mut Value) {
        if let Some(Value::Array(flags)) = config.pointer_mut("/clusterConfiguration/apiServer/extraArgs") {
            flags.retain(|flag| flag["name"].as_str().map(flag_name) != Some(ENCRYPTION_FLAG));
        }
    }

    fn encrypts(&self, _: &Spec) -> Option<bool> {
        None
    }
}

impl Spec {
    fn kubeadm_list(&self, place: &str, field: &str) -> impl Iterator<Item = &Value> {
        let holder = self.config.get("clusterConfiguration").and_then(|config| config.pointer(place));
        holder.and_then(|holder| holder[field].as_array()).into_iter().flatten()
    }

    /// Those of kubeadm's preflight checks that may fail on a pool's hosts.
    pub fn ignored_checks(&self, pool: &str) -> Vec<&str> {
        let named = self.config.get(IGNORED_CHECKS).and_then(Value::as_array).into_iter().flatten();
        // It is the one that refuses cgroup v1.
        let implied = self.kubelet_allows(self.pool(pool), "failCgroupV1").then_some("SystemVerification");
        named.filter_map(Value::as_str).chain(implied).collect()
    }

    /// Files that the control plane's flags name, and that neither kubeadm nor `files` would put on a controller.
    pub fn unsupplied_files(&self) -> Vec<&str> {
        let flags =
            |holder| self.config.get("clusterConfiguration")?.pointer(&format!("{holder}/extraArgs"))?.as_array();
        let flags = ARGUMENT_HOLDERS.into_iter().filter_map(flags).flatten();
        let read = flags.filter(|flag| !flag["name"].as_str().is_some_and(|name| name.ends_with("log-path")));
        let paths = read.filter_map(|flag| flag["value"].as_str()).filter(|value| value.starts_with('/'));
        let supplied: HashSet<_> = self.files.iter().map(|file| file.path.as_str()).collect();
        paths.filter(|path| !is_kubeadm_key(path) && !supplied.contains(path)).collect()
    }

    /// Those of them that a reset deletes.
    pub fn files_lost_at_reset(&self) -> Vec<&str> {
        self.unsupplied_files().into_iter().filter(|path| path.starts_with(PKI)).collect()
    }

    /// Whether one of the kubelet's `fail…` settings is turned off for a pool of kubeadm's.
    pub fn kubelet_allows(&self, pool: Option<&Pool>, field: &str) -> bool {
        let own = pool.and_then(|pool| pool.kubelet.get(field).cloned());
        own.or_else(|| self.setting("kubeletConfiguration", &format!("/{field}"))).is_some_and(|fails| fails == false)
    }

    /// Whether kubeadm's kubelets ask the cluster for the certificates that they serve, and we approve them.
    pub fn kubelets_request_certificates(&self) -> bool {
        let given = self.setting("kubeletConfiguration", "/serverTLSBootstrap").and_then(|it| it.as_bool());
        // A cloud's add-on gives a Node further names, which no record vouches for.
        let is_on = given.unwrap_or(self.cloud().is_none_or(|cloud| cloud.addons().is_none()));
        self.distribution == Distribution::Kubeadm && self.defaults().kubeadm.serving_certificates && is_on
    }

    /// Whether kubeadm's nodes read `CONTAINERD_DROP_INS` where their containerd can.
    pub fn imports_containerd_drop_ins(&self) -> bool {
        !self.distribution.is_bundled()
            && (self.defaults().kubeadm.containerd_drop_ins || self.installs_runtime() || self.has_registry_logins())
    }

    /// For kubeadm's static pod.
    fn volumes(&self) -> Vec<Value> {
        let volume = |path: &str, kind: &str| {
            let name = path.rsplit('/').next().and_then(|it| it.split('.').next()).unwrap_or_default();
            json!({"name": format!("kubewright-{name}"), "hostPath": path, "mountPath": path, "pathType": kind, "readOnly": kind == "File"})
        };
        let files = self.api_server_files().into_iter().map(|file| volume(&file.path, "File"));
        files.chain(self.audit.as_ref().map(|_| volume(AUDIT_DIRECTORY, "DirectoryOrCreate"))).collect()
    }
}

/// A flag without a value is `--flag`, which means `--flag=true`.
fn normalise_argument(argument: &mut Map<String, Value>) {
    if let Some(Value::String(name)) = argument.get_mut("name") {
        *name = flag_name(name).to_owned();
    }
    let value = argument.entry("value").or_insert(true.into());
    if let Some(text) = scalar_text(value) {
        *value = text.into();
    }
}

fn drop_empty_lists(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !field.as_array().is_some_and(Vec::is_empty));
        fields.values_mut().for_each(drop_empty_lists);
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct KubeadmDefaults {
    /// The pause image is that of the minor's kubeadm, also after 1.35.
    pub pause_of_minor: bool,
    /// The kubelet's unit reads `KUBELET_EXTRA_ARGS`, and takes no proxy from systemd.
    pub kubelet_extra_args: bool,
    pub containerd_drop_ins: bool,
    /// Kubelets on listed hosts serve certificates of the cluster's CA.
    pub serving_certificates: bool,
    /// kube-proxy's mode, whatever a later Kubernetes would choose.
    pub proxy_mode: Option<String>,
}
