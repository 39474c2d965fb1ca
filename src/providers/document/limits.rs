//! How much a spec may hold. These are checked before the rules, and each takes one pass over the spec.
//!
//! A stored spec that is past a limit may keep its count, or lower it.

use crate::spec::{Manifest, ObjectId, Pool, Spec, Template};
use kubewright_core::{api::problem::FieldError, secrets, secrets::Secrets};
use serde::Serialize;
use std::collections::{HashMap, HashSet};

const MIB: usize = 1024 * 1024;

struct Limit {
    path: &'static str,
    most: usize,
    /// What follows the number in a refusal.
    of: &'static str,
    count: fn(&Manifest) -> usize,
}

const fn limit(path: &'static str, most: usize, of: &'static str, count: fn(&Manifest) -> usize) -> Limit {
    Limit { path, most, of, count }
}

const COUNTS: &[Limit] = &[
    limit("/spec/pools", 2_000, "hosts", |it| hosts(&it.spec)),
    // An import from k0sctl can make a pool for each host, with files and hooks of its own.
    limit("/spec/pools", 2_000, "pools", |it| it.spec.pools.len()),
    limit("/spec/files", 5_000, "files", |it| it.spec.files.len()),
    limit("/spec/hooks", 5_000, "hooks", |it| it.spec.hooks.len()),
    limit("/spec", 5_000, "references to secrets", |it| secret_references(&it.spec)),
    // Each is decrypted for every job, and an SSH key's passphrase is slow on purpose.
    limit("/spec", 250, "different credentials", |it| it.spec.credentials().len()),
    // Each is read from the API in every observation.
    limit("/spec/manifests", 1_000, "manifests", |it| it.spec.manifests.len()),
    limit("/spec/charts", 50, "charts", |it| it.spec.charts.len()),
    limit("/spec/pools", 200, "pools in a cloud or a managed service", |it| vendor_pools(&it.spec)),
    limit("/spec/pools", 2_000, "names in `remove`", |it| it.spec.pools.iter().map(|it| it.removals().len()).sum()),
    limit("/spec/pools", 1_000, "labels, annotations, taints and finalizers in one pool", |it| {
        largest(&it.spec.pools, |pool| entries(&pool.template))
    }),
    limit("/spec/files", 32, "names in one file's `restart`", |it| largest(&it.spec.files, |it| it.restart.len())),
    limit("/spec/registries", 100, "registries", |it| it.spec.registries.len()),
    limit("/spec/registries", 32, "mirrors of one registry", |it| largest(&it.spec.registries, |it| it.mirrors.len())),
    limit("/spec/endpoint/sans", 1_000, "names in `sans`", |it| largest(&it.spec.endpoint, |it| it.sans.len())),
    limit("/spec/proxy/noProxy", 5_000, "entries in `noProxy`", |it| largest(&it.spec.proxy, |it| it.no_proxy.len())),
    limit("/metadata/labels", 250, "labels of its own", |it| it.metadata.labels.len()),
];

/// Observations, drift or plans hold an entry for each pair, however short the spec is.
const PRODUCTS: &[Limit] = &[
    limit("/spec/files", 50_000, "files on hosts, counting a file once for each host that gets it", |it| {
        on_hosts(&it.spec, it.spec.files.iter().map(|file| &file.pools)) + registry_files(&it.spec)
    }),
    limit("/spec/hooks", 50_000, "hooks on hosts, counting a hook once for each host that runs it", |it| {
        on_hosts(&it.spec, it.spec.hooks.iter().map(|hook| &hook.pools))
    }),
    limit("/spec/pools", 100_000, "labels, annotations, taints and finalizers on all its nodes together", |it| {
        it.spec.pools.iter().map(|pool| entries(&pool.template) * pool.size()).sum()
    }),
    limit("/spec/pools", 32 * MIB, "bytes of pools' settings, counting a pool's once for each of its hosts", |it| {
        let settings = |it: &Pool| bytes(&(&it.template, &it.kubelet, &it.kernel, &it.install_flags, &it.environment));
        it.spec.pools.iter().map(|pool| settings(pool) * pool.size()).sum()
    }),
    limit("/spec", 32 * MIB, "bytes of `config` and `kernel`, counting them once for each pool", |it| {
        bytes(&(it.spec.normal_config(), &it.spec.kernel)) * it.spec.pools.len()
    }),
    // In a plan, each of the others names each of these as a step that it follows.
    limit(
        "/spec/manifests",
        100_000,
        "pairs of a Namespace or a CustomResourceDefinition and another manifest",
        |it| {
            let first = it.spec.manifests.iter().filter(|object| ObjectId::of(object).is_groundwork()).count();
            first * (it.spec.manifests.len() - first)
        },
    ),
];

const MAX_SECRET_BYTES: usize = 16 * MIB;

/// The limits that `manifest` is past, and further past than the `stored` one that it would replace.
pub fn check(manifest: &Manifest, stored: Option<&Manifest>) -> Vec<FieldError> {
    let refusal =
        |Limit { path, most, of, count }: &Limit| excess(path, *most, of, count(manifest), || stored.map(count));
    let errors: Vec<_> = COUNTS.iter().filter_map(refusal).collect();
    // A product would only repeat what one of its factors has said.
    if errors.is_empty() { PRODUCTS.iter().filter_map(refusal).collect() } else { errors }
}

/// The same for what the references to secrets stand for, which only the stored credentials tell.
pub fn check_secret_bytes(spec: &Spec, stored: Option<&Spec>, values: &Secrets) -> Option<FieldError> {
    let count = |spec: &Spec| {
        let mut total = 0;
        spec.visit_texts_with_secrets(|_, text| {
            let references = secrets::references(text).into_iter().flatten();
            total += references.filter_map(|it| values.get(it).ok()).map(str::len).sum::<usize>();
        });
        total
    };
    let of = "bytes of secrets, counting a value once for each reference to it";
    excess("/spec", MAX_SECRET_BYTES, of, count(spec), || stored.map(count))
}

fn excess(path: &str, most: usize, of: &str, count: usize, stored: impl Fn() -> Option<usize>) -> Option<FieldError> {
    if count <= most {
        return None;
    }
    let note = match stored().filter(|stored| *stored > most) {
        Some(stored) if count <= stored => return None,
        Some(stored) => format!(", and may not grow beyond the {stored} that are stored"),
        None => String::new(),
    };
    Some(FieldError::new(path, format!("a cluster has at most {most} {of}; this one has {count}{note}")))
}

fn largest<'a, T: 'a>(items: impl IntoIterator<Item = &'a T>, count: impl Fn(&T) -> usize) -> usize {
    items.into_iter().map(count).max().unwrap_or(0)
}

fn bytes(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |text| text.len())
}

fn entries(Template { labels, annotations, taints, finalizers, .. }: &Template) -> usize {
    labels.len() + annotations.len() + taints.len() + finalizers.len()
}

/// A managed service has limits of its own.
fn hosts(spec: &Spec) -> usize {
    let listed = spec.hosts().count();
    if spec.distribution.has_hosts() { spec.size().max(listed) } else { listed }
}

fn vendor_pools(spec: &Spec) -> usize {
    if spec.cloud().is_some() || spec.service_credential().is_some() { spec.pools.len() } else { 0 }
}

/// A text whose references are malformed counts as one.
fn secret_references(spec: &Spec) -> usize {
    let mut total = 0;
    spec.visit_texts_with_secrets(|_, text| total += secrets::references(text).map_or(1, |all| all.len().max(1)));
    total
}

/// Each of `lists` names the pools that get something, and is empty for all.
fn on_hosts<'a>(spec: &Spec, lists: impl Iterator<Item = &'a Vec<String>>) -> usize {
    let sizes: HashMap<_, _> = spec.pools.iter().map(|pool| (&pool.name, pool.size())).collect();
    let all = spec.size();
    let of_named =
        |names: &Vec<String>| HashSet::<&String>::from_iter(names).iter().filter_map(|it| sizes.get(*it)).sum();
    lists.map(|names| if names.is_empty() { all } else { of_named(names) }).sum()
}

/// A registry becomes up to two files, which name every pool, even one without hosts.
fn registry_files(spec: &Spec) -> usize {
    2 * spec.registries.len() * spec.pools.iter().map(|pool| pool.size().max(1)).sum::<usize>()
}
