//! Rules for files, hooks, manifests and the secrets that they take.

use super::{
    Faults, optional,
    syntax::{check_variable, is_word, require},
};
use crate::spec::{Distribution, KUBE_PROXY, ObjectId, Spec};
use kubewright_core::{api::problem::pointer_segment, secrets};
use serde_json::Value;
use std::collections::{HashMap, HashSet};

/// What Kubewright or Kubernetes writes, and what is no file. Each stands for everything below it, too.
const RESERVED_PATHS: &str = "/dev /proc /sys /run/kubewright /var/lib/kubewright /etc/kubewright \
    /usr/local/lib/kubewright /var/lib/etcd /etc/hosts /etc/containerd/config.toml /etc/systemd/system/kubelet.service \
    /etc/systemd/system/kubewright-network.service /etc/systemd/networkd.conf.d/kubewright.conf \
    /etc/sysctl.d/99-zz-kubewright.conf /etc/cni/net.d/10-kubewright.conflist \
    /etc/kubernetes/kubelet.conf /etc/kubernetes/bootstrap-kubelet.conf /etc/kubernetes/admin.conf \
    /etc/kubernetes/super-admin.conf /etc/kubernetes/controller-manager.conf /etc/kubernetes/scheduler.conf \
    /etc/kubernetes/manifests/etcd.yaml /etc/kubernetes/manifests/kube-apiserver.yaml \
    /etc/kubernetes/manifests/kube-controller-manager.yaml /etc/kubernetes/manifests/kube-scheduler.yaml \
    /var/lib/kubelet/config.yaml /var/lib/kubelet/pki \
    /usr/local/bin/kubelet /usr/local/bin/kubectl \
    /etc/systemd/system/containerd.service.d/kubewright-proxy.conf /etc/firewalld/policies/kubewright-in.xml \
    /etc/firewalld/policies/kubewright-fwd.xml";

const RUNTIME_PATHS: &str = "/etc/systemd/system/containerd.service /usr/local/bin/containerd /usr/local/bin/ctr \
    /usr/local/bin/containerd-shim-runc-v2 /usr/local/sbin/runc";

/// Linux takes no longer argument.
const LONGEST_HOOK: usize = 100 * 1024;

pub fn check(spec: &Spec, faults: &mut Faults) {
    let pools: HashSet<_> = spec.pools.iter().map(|pool| pool.name.as_str()).collect();
    let mut by_path: HashMap<&str, Taken> = HashMap::new();
    for (index, file) in spec.files.iter().enumerate() {
        let path = format!("/spec/files/{index}");
        faults.check(&format!("{path}/path"), check_path(spec.distribution, &file.path));
        let is_runtimes = spec.installs_runtime() && RUNTIME_PATHS.split_whitespace().any(|it| it == file.path);
        faults.check(
            &format!("{path}/path"),
            require(!is_runtimes, "belongs to the runtime; set `runtime.source: host`"),
        );
        optional(faults, &format!("{path}/owner"), &file.owner, check_owner);
        faults.check(&format!("{path}/mode"), require(file.permissions().is_some(), "expected octal, such as 0644"));
        check_pools(&pools, &file.pools, &path, faults);
        for (position, name) in file.restart.iter().enumerate() {
            faults.check(&format!("{path}/restart/{position}"), check_restart(name));
        }
        if by_path.entry(&file.path).or_default().clashes_with(&file.pools, &pools) {
            faults.add(&format!("{path}/path"), "an earlier file has this path on the same hosts");
        }
    }
    for (index, hook) in spec.hooks.iter().enumerate() {
        let path = format!("/spec/hooks/{index}");
        let run = require(!hook.run.trim().is_empty() && hook.run.len() <= LONGEST_HOOK, "expected 1 to 100 KiB")
            .and(require(!secrets::occur_in(&hook.run), "a secret would be read as shell here: pass it in `env`"));
        faults.check(&format!("{path}/run"), run);
        check_pools(&pools, &hook.pools, &path, faults);
        for name in hook.env.keys() {
            faults.check(&format!("{path}/env/{}", pointer_segment(name)), check_variable(name));
        }
    }
    let mut keys = HashSet::new();
    for (index, object) in spec.manifests.iter().enumerate() {
        let (path, key) = (format!("/spec/manifests/{index}"), ObjectId::of(object).key());
        if check_object(object, &path, faults) && !keys.insert(key.clone()) {
            faults.add(&path, format!("{key} is already among the manifests"));
        }
    }
    spec.visit_texts_with_secrets(|path, text| faults.check(path, secrets::references(text).map(drop)));
}

/// The pools that have a file at one path.
#[derive(Default)]
struct Taken<'a> {
    in_all: bool,
    named: HashSet<&'a str>,
}

impl<'a> Taken<'a> {
    /// Adds a file's pools, and says whether one of those that exist had the path already.
    fn clashes_with(&mut self, names: &'a [String], pools: &HashSet<&str>) -> bool {
        if names.is_empty() {
            return (std::mem::replace(&mut self.in_all, true) && !pools.is_empty()) || !self.named.is_empty();
        }
        let existing = names.iter().map(String::as_str).filter(|name| pools.contains(name));
        let clashes = existing.clone().any(|name| self.in_all || self.named.contains(name));
        self.named.extend(existing);
        clashes
    }
}

fn check_restart(name: &str) -> Result<(), String> {
    let is_name = name.len() <= 200 && is_word(name, "-_.@") && !name.starts_with(['-', '.']);
    require(is_name, "expected the name of a service, or such as `kube-apiserver`")?;
    require(!name.ends_with(".service"), "leave out `.service`")?;
    require(name != KUBE_PROXY, "kube-proxy runs in the cluster, and restarts with its own settings")
}

fn check_owner(owner: &str) -> Result<(), String> {
    let is_name = |name: &str| {
        !name.is_empty()
            && !name.starts_with('-')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let (user, group) = owner.split_once(':').map_or((owner, None), |(user, group)| (user, Some(group)));
    let is_sound = group.map_or(is_name(user), |group| is_name(group) && (user.is_empty() || is_name(user)));
    require(is_sound, "expected USER, USER:GROUP or :GROUP")
}

fn check_path(distribution: Distribution, path: &str) -> Result<(), String> {
    let is_plain = |part: &str| !matches!(part, "" | "." | "..") && part == part.trim() && part.len() <= 255;
    let is_normal = path.strip_prefix('/').is_some_and(|rest| rest.split('/').all(is_plain));
    require(is_normal && path.len() <= 1024, "expected the absolute path of a file, without `.`, `..` or `//`")?;
    require(!path.contains(|c: char| c.is_control() || c == '\\'), "must not hold control characters or `\\`")?;
    let profile = distribution.profile();
    require(!(profile.is_own_key)(path), "is one of the cluster's own keys or certificates")?;
    let is_within =
        |outer: &str, inner: &str| inner.strip_prefix(outer).is_some_and(|it| it.is_empty() || it.starts_with('/'));
    let own = profile.reserved_paths.split_whitespace().chain(profile.encryption_file.map(|(path, _)| path));
    match RESERVED_PATHS.split(' ').chain(own).find(|reserved| is_within(reserved, path) || is_within(path, reserved)) {
        Some(reserved) => Err(format!("{reserved} belongs to Kubewright, Kubernetes or the system")),
        None => Ok(()),
    }
}

fn check_pools(pools: &HashSet<&str>, names: &[String], path: &str, faults: &mut Faults) {
    for (index, name) in names.iter().enumerate() {
        if !pools.contains(name.as_str()) && faults.can_trust(&["pools", "name"]) {
            faults.add(&format!("{path}/pools/{index}"), "there is no such pool");
        }
    }
}

/// These fields become parts of URLs. Says whether they are all sound.
fn check_object(object: &Value, path: &str, faults: &mut Faults) -> bool {
    let is_segment = |text: &str| {
        !matches!(text, "" | "." | "..") && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:@".contains(c))
    };
    let mut is_sound = true;
    for field in ["/apiVersion", "/kind", "/metadata/name", "/metadata/namespace"] {
        let parts = if field == "/apiVersion" { 2 } else { 1 };
        let message = match object.pointer(field) {
            None if field == "/metadata/namespace" => continue,
            None => "is required",
            Some(Value::String(text)) if text.splitn(parts, '/').all(is_segment) => continue,
            Some(_) => "expected a name of letters, digits, `-`, `_`, `.`, `:` or `@`",
        };
        faults.add(&format!("{path}{field}"), message);
        is_sound = false;
    }
    for field in ["resourceVersion", "uid", "managedFields"].into_iter().filter(|it| !object["metadata"][it].is_null())
    {
        faults.add(&format!("{path}/metadata/{field}"), "is set by Kubernetes; remove it");
    }
    is_sound
}
