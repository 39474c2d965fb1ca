//! Rules for clusters without hosts. What a service would accept and then fail on is refused here.

use crate::{
    document::{
        Faults,
        rules::{check_timeout, minor_of, optional},
    },
    spec::{Distribution, Pool, Role, Scaling, Spec},
};
use kubewright_core::{
    api::problem::pointer_segment,
    spec::{is_word, require},
};
use serde_json::{Value, json};

const FOR_ALL: [&str; 9] = [
    "clusterTemplate",
    "distribution",
    "defaults",
    crate::hub::FIELD,
    "pools",
    "timeouts",
    "driftPolicy",
    "paused",
    "deletionProtection",
];
const FOR_MANAGED: [&str; 4] = ["version", "manifests", "charts", "upgrade"];
/// Leaves room for a replacement's number.
const LONGEST_POOL_NAME: usize = 56;

pub fn check(spec: &Spec, faults: &mut Faults) {
    let (name, is_attached) = (spec.distribution.as_str(), spec.distribution == Distribution::Attached);
    if spec.distribution.has_hosts() {
        return refuse_service_fields(spec, faults);
    }
    let is_taken = |key: &str| FOR_ALL.contains(&key) || (!is_attached && (key == name || FOR_MANAGED.contains(&key)));
    refuse_others(&json!(spec), "/spec", is_taken, name, faults);
    if is_attached {
        return faults
            .check("/spec/pools", require(spec.pools.is_empty(), "an attached cluster's nodes are Rancher's"));
    }
    refuse_others(&json!(spec.upgrade), "/spec/upgrade", |key| key.starts_with("drain"), name, faults);
    let is_minor =
        |text: &str| minor_of(text).is_some_and(|(major, minor)| major == 1 && text == format!("v1.{minor}"));
    optional(faults, "/spec/version", &spec.version, |it| {
        require(is_minor(it), "expected a minor such as v1.33: the service chooses the patch")
    });
    let service = spec.service().filter(|it| it.capabilities().field == name);
    match service {
        Some(service) => service.check(spec, faults),
        None if json!(spec)[name].is_object() => {}
        None => faults.add(&format!("/spec/{name}"), format!("is required with `distribution: {name}`")),
    }
    for (index, pool) in spec.pools.iter().enumerate() {
        check_pool(spec, pool, &format!("/spec/pools/{index}"), faults);
    }
}

fn refuse_service_fields(spec: &Spec, faults: &mut Faults) {
    let mut refuse =
        |owner: &str, field| faults.add(&format!("{owner}/{field}"), format!("needs `distribution: {field}`"));
    spec.service_fields().for_each(|field| refuse("/spec", field));
    for (index, pool) in spec.pools.iter().enumerate() {
        pool.service_fields().for_each(|field| refuse(&format!("/spec/pools/{index}"), field));
    }
    for (index, _) in spec.pools.iter().enumerate().filter(|(_, pool)| pool.timeouts.create.is_some()) {
        faults.add(&format!("/spec/pools/{index}/timeouts"), "is for OVH and EKS; use `spec.timeouts`");
    }
}

fn refuse_others(object: &Value, path: &str, is_taken: impl Fn(&str) -> bool, name: &str, faults: &mut Faults) {
    for (key, _) in object.as_object().into_iter().flatten().filter(|(key, it)| !is_taken(key) && **it != json!([])) {
        faults.add(&format!("{path}/{key}"), format!("has no meaning with `distribution: {name}`"));
    }
}

/// Each goes into a URL.
pub fn check_id(text: &str) -> Result<(), String> {
    require(text.len() <= 100 && is_word(text, "-_"), "expected up to 100 letters, digits, `-` and `_`")
}

pub fn check_type(text: &str) -> Result<(), String> {
    require(text.len() <= 100 && is_word(text, "-_."), "expected a name from the service's catalogue")
}

fn check_pool(spec: &Spec, pool: &Pool, path: &str, faults: &mut Faults) {
    let name = spec.distribution.as_str();
    refuse_others(
        &json!(pool),
        path,
        |key| ["name", "role", "template", "timeouts", name].contains(&key),
        name,
        faults,
    );
    faults.check(
        &format!("{path}/role"),
        require(pool.role == Role::Worker, "must be `worker`: the service runs the control plane"),
    );
    faults.check(
        &format!("{path}/name"),
        require(pool.name.len() <= LONGEST_POOL_NAME, "a managed pool's name has at most 56 characters"),
    );
    optional(faults, &format!("{path}/timeouts/create"), &pool.timeouts.create, check_timeout);
    if let Some(label) = spec.service().map(|it| it.capabilities().pool_label) {
        let is_free =
            require(!pool.template.labels.contains_key(label), "is set by the service, and tells a node's pool");
        faults.check(&format!("{path}/template/labels/{}", pointer_segment(label)), is_free);
    }

    let path = format!("{path}/{name}");
    let Some(Scaling { desired, min, max, autoscale }) = pool.scaling().filter(|_| json!(pool)[name].is_object())
    else {
        return faults.add(&path, format!("is required with `distribution: {name}`"));
    };
    if min.zip(max).is_some_and(|(min, max)| min > max) {
        faults.add(&format!("{path}/min"), "is above `max`");
    } else if desired < min.unwrap_or(0) || desired > max.unwrap_or(u32::MAX) {
        faults.add(&format!("{path}/desired"), "must lie between `min` and `max`");
    }
    faults.check(&format!("{path}/max"), require(!autoscale || max.is_some(), "is required with `autoscale`"));
}
