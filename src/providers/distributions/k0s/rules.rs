//! Rules for k0s's ClusterConfig and flags. `k0s config validate` checks the rest, on each host before it is used.

use crate::{
    document::{
        Faults,
        rules::{
            owned,
            settings::{needs_minor, unread_beside},
        },
        with_suggestion,
    },
    spec::{API_PORT, Cni, Flags, Pool, Role, Spec},
};
use kubewright_core::{api::problem::pointer_segment, spec::require};
use serde_json::Value;

const CONTAINERD_CONFIG: &str = "/etc/k0s/containerd.toml";
/// The first minor whose containerd reads drop-ins.
const FIRST_WITH_DROP_INS: u32 = 27;
const TOP: &str = "apiVersion kind metadata spec";
/// k0s still takes `podSecurityPolicy`, and ignores it.
const SECTIONS: &str = "api controllerManager extensions featureGates images installConfig konnectivity \
    metricsServer network podSecurityPolicy scheduler storage telemetry workerProfiles";
/// k0s passes over unknown fields in these without a word. Later releases add some, so only near misses are refused.
const LENIENT: [(&str, &str); 3] = [
    ("api", "address ca externalAddress extraArgs k0sApiPort onlyBindToAddress port rawArgs sans"),
    ("storage", "etcd kine type"),
    (
        "network",
        "calico clusterDomain controlPlaneLoadBalancing coreDNS dualStack kubeProxy kuberouter nodeLocalLoadBalancing \
         podCIDR primaryAddressFamily provider serviceCIDR",
    ),
];
/// Anything but an object here would replace the owned settings inside it.
const HOLDERS: [&str; 5] = ["", "/api", "/network", "/storage", "/storage/etcd"];

const OWNED: [(&str, &str); 6] = [
    ("/api/address", "nodeAddress"),
    ("/api/externalAddress", "spec.endpoint.host"),
    ("/api/sans", "spec.endpoint.sans"),
    ("/network/podCIDR", "spec.network.podCidr"),
    ("/network/serviceCIDR", "spec.network.serviceCidr"),
    ("/storage/etcd/peerAddress", "nodeAddress"),
];

const OWNED_FLAGS: [(&str, Option<&str>); 8] = [
    ("config", Some("spec.config")),
    ("enable-worker", Some("role: controller+worker")),
    ("no-taints", Some("template.taints")),
    ("env", Some("environment")),
    ("token-file", None),
    ("force", None),
    ("start", None),
    ("init-only", None),
];

pub fn check(spec: &Spec, faults: &mut Faults) {
    check_keys(spec.config.keys(), TOP, "/spec/config", faults);
    if let Some(config) = spec.config.get("spec") {
        check_config(spec, config, faults);
    }
    if spec.endpoint.as_ref().and_then(|endpoint| endpoint.port).is_some_and(|port| port != API_PORT) {
        faults.add("/spec/endpoint/port", format!("k0s takes an endpoint only on port {API_PORT}"));
    }
    check_registries(spec, faults);
    let (hosts, listed_controllers) = (spec.size(), spec.hosts().filter(|(pool, _)| pool.role.is_controller()).count());
    for (index, pool) in spec.pools.iter().enumerate() {
        let path = format!("/spec/pools/{index}");
        faults.check(&format!("{path}/installFlags"), check_flags(hosts, pool, &pool.flags()));
        if pool.role == Role::Controller && pool.template != Default::default() {
            faults.add(&format!("{path}/template"), "a k0s controller has no Node; `controller+worker` has");
        }
        if !pool.kubelet.is_empty() && pool.role != Role::Controller {
            faults.check(&format!("{path}/kubelet"), check_worker_profile(pool, listed_controllers == 1));
        }
    }
}

fn check_registries(spec: &Spec, faults: &mut Faults) {
    for index in 0..spec.registries.len() {
        faults.check(&format!("/spec/registries/{index}"), needs_minor(spec, FIRST_WITH_DROP_INS));
    }
    if !spec.registries.is_empty() && spec.files.iter().any(|file| file.path == CONTAINERD_CONFIG) {
        faults.add("/spec/registries", unread_beside(CONTAINERD_CONFIG));
    }
}

fn check_worker_profile(pool: &Pool, has_one_controller: bool) -> Result<(), String> {
    require(
        pool.name.len() <= 58,
        "needs a pool's name of up to 58 characters, since k0s makes a label of `pool-NAME`",
    )?;
    // Only the leader writes profiles, and the first controller to restart is not the leader.
    let is_written = !pool.role.is_controller() || has_one_controller || pool.flags().has("enable-dynamic-config");
    require(is_written, "needs --enable-dynamic-config among the installFlags of several k0s controllers")
}

fn check_keys<'a>(keys: impl Iterator<Item = &'a String>, known: &str, path: &str, faults: &mut Faults) {
    for key in keys.filter(|key| !known.split_whitespace().any(|name| name == *key)) {
        let message = with_suggestion("unknown field in a k0s ClusterConfig", key, known.split_whitespace());
        faults.add(&format!("{path}/{}", pointer_segment(key)), message);
    }
}

fn check_config(spec: &Spec, config: &Value, faults: &mut Faults) {
    const PATH: &str = "/spec/config/spec";
    check_keys(config.as_object().into_iter().flat_map(|fields| fields.keys()), SECTIONS, PATH, faults);
    for (section, known) in LENIENT {
        let keys = config[section].as_object().into_iter().flat_map(|fields| fields.keys());
        let near = keys.filter(|key| !with_suggestion("", key, known.split_whitespace()).is_empty());
        check_keys(near, known, &format!("{PATH}/{section}"), faults);
    }
    let mut judge = |pointer: &str, rule: &dyn Fn(&Value) -> Result<(), String>| {
        if let Some(value) = config.pointer(pointer).filter(|value| !value.is_null()) {
            faults.check(&format!("{PATH}{pointer}"), rule(value));
        }
    };
    for pointer in HOLDERS {
        judge(pointer, &|holder| require(holder.is_object(), "expected an object"));
    }
    for (pointer, field) in OWNED {
        judge(pointer, &|_| Err(owned(Some(field))));
    }
    for (pointer, only) in [("/api/port", API_PORT), ("/api/k0sApiPort", 9443)] {
        judge(pointer, &|port| require(port == only, &format!("only the number {only} is supported")));
    }
    judge("/network/provider", &|provider| match provider.as_str() {
        Some("kuberouter" | "calico") => require(spec.cni() == Cni::Builtin, "needs `spec.network.cni: builtin`"),
        _ => Err("expected `kuberouter` or `calico`; for your own, set `spec.network.cni` to `none`".into()),
    });
    judge("/storage/etcd/externalCluster", &|_| Err("an external etcd is not supported".into()));
    judge("/storage/kine/dataSource", &|source| {
        require(
            source.as_str().is_some_and(|it| it.is_empty() || it.starts_with("sqlite:")),
            "only SQLite is supported",
        )
    });
    let controllers = spec.controllers();
    judge("/storage/type", &|kind| match kind.as_str() {
        Some("kine") => require(controllers <= 1, "kine serves only one controller; for more, use etcd"),
        Some("etcd") => require(!spec.is_single_node(), "`--single` uses kine; for etcd, leave that flag out"),
        _ => Err("expected `etcd` or `kine`".into()),
    });
}

fn check_flags(hosts: usize, pool: &Pool, flags: &Flags) -> Result<(), String> {
    if let Some((name, field)) = OWNED_FLAGS.into_iter().find(|(name, _)| flags.has(name)) {
        return Err(format!("--{name} {}", owned(field)));
    }
    if flags.of_kubelet("hostname-override").is_some() {
        return Err(format!("--hostname-override {}", owned(Some("nodeName"))));
    }
    let is_alone = pool.role == Role::ControllerWorker && hosts == 1;
    require(
        !flags.has("single") || is_alone,
        "--single is for a cluster of one host, with the role controller+worker",
    )?;
    // k0s writes its service's file without escaping them.
    let is_special = |c: char| "\"'`$\\".contains(c);
    require(!flags.words().concat().contains(is_special), "k0s cannot take quotes, `$` or `\\` inside a flag's value")
}
