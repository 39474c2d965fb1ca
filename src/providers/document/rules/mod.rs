//! What a manifest's values must mean, beyond having the right types.

pub mod affinity;
pub mod charts;
pub mod extras;
pub mod hosts;
pub mod kubernetes;
pub mod network;
pub mod service;
pub mod settings;
pub mod syntax;

pub use syntax::{check_name, check_node_name};

use super::{faults::Faults, scalar};
use crate::spec::{
    API_PORT, API_VERSION, Defaults, Distribution, Endpoint, KIND, Manifest, Spec, UpgradeMethod, canonical_address,
};
use kubewright_core::version::Version;
use std::{collections::HashSet, net::IpAddr, time::Duration};

const LONGEST_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub fn check(manifest: &Manifest, faults: &mut Faults) {
    let heading = serde_json::json!({"apiVersion": manifest.api_version, "kind": manifest.kind, "metadata": {"name": manifest.metadata.name}});
    check_heading(&heading, KIND, None, faults);
    kubernetes::check_labels(&manifest.metadata.labels, "/metadata/labels", faults);

    let spec = &manifest.spec;
    // What follows from the distribution would be judged by one that was not meant.
    if faults.can_trust(&["distribution"]) {
        check_for_distribution(spec, faults);
        crate::managed::rules::check(spec, faults);
    }
    faults.check("/spec/defaults", Defaults::check_revision(spec.defaults_revision()));
    optional(faults, "/spec/artifacts/mirror", &spec.artifacts.mirror, syntax::check_mirror);
    optional(faults, "/spec/timeouts/create", &spec.timeouts.create, check_timeout);
    optional(faults, "/spec/timeouts/update", &spec.timeouts.update, check_timeout);
    optional(faults, "/spec/timeouts/delete", &spec.timeouts.delete, check_timeout);
    if let Some(endpoint) = &spec.endpoint {
        check_endpoint(endpoint, faults);
    }
    check_pools(spec, faults);
    check_upkeep(spec, faults);
    extras::check(spec, faults);
    charts::check(spec, faults);
    crate::hub::rules::check(spec, faults);
    if spec.distribution.has_hosts() && (spec.service_credential().is_none() || faults.can_trust(&["distribution"])) {
        crate::clouds::rules::check(spec, faults);
        hosts::check(spec, faults);
        network::check(spec, faults);
    }
}

/// For a manifest of any kind, as JSON. `name` is the one in the URL.
pub fn check_heading(manifest: &serde_json::Value, kind: &str, name: Option<&str>, faults: &mut Faults) {
    for (field, expected) in [("apiVersion", API_VERSION), ("kind", kind)] {
        if manifest[field].as_str().is_some_and(|given| !given.is_empty() && given != expected) {
            faults.add(&format!("/{field}"), format!("expected `{expected}`"));
        }
    }
    if let Some(given) = manifest["metadata"]["name"].as_str().filter(|given| !given.is_empty()) {
        let agrees = syntax::require(name.is_none_or(|name| name == given), "differs from the name in the URL");
        faults.check("/metadata/name", check_name(given).and(agrees));
    }
}

pub fn optional(faults: &mut Faults, path: &str, value: &Option<String>, rule: impl Fn(&str) -> Result<(), String>) {
    if let Some(value) = value {
        faults.check(path, rule(value));
    }
}

fn check_for_distribution(spec: &Spec, faults: &mut Faults) {
    let distribution = spec.distribution;
    let Some(config) = distribution.config() else { return };
    config.check(spec, faults);
    optional(faults, "/spec/version", &spec.version, |text| check_version(distribution, text));
    optional(faults, "/spec/channel", &spec.channel, |text| check_channel(distribution, text));
    service::check(spec, faults);
    settings::check(spec, faults);
    if spec.upgrade.method == UpgradeMethod::Controller && !distribution.profile().has_upgrade_controller {
        faults.add("/spec/upgrade/method", "system-upgrade-controller upgrades only k3s and RKE2");
    }
}

fn check_version(distribution: Distribution, text: &str) -> Result<(), String> {
    let example =
        format!("v1.33.4{}", distribution.profile().revision_mark.map(|mark| format!("{mark}1")).unwrap_or_default());
    let expected = format!("expected an exact version such as {example}");
    match text.parse::<Version>() {
        Ok(version) if distribution.could_release(&version) => {
            check_release(distribution, version.major, version.minor)
        }
        Err(_) if minor_of(text).is_some() && distribution.capabilities().has_minor_channels => {
            Err(format!("{expected}; for a minor's newest release, use `channel`"))
        }
        _ => Err(expected),
    }
}

fn check_channel(distribution: Distribution, text: &str) -> Result<(), String> {
    let (named, has_minors) = (distribution.profile().named_channels, distribution.capabilities().has_minor_channels);
    match minor_of(text).filter(|_| has_minors) {
        Some((major, minor)) => check_release(distribution, major, minor),
        None if named.contains(&text) => Ok(()),
        None if has_minors => Err(format!("expected `{}`, or a minor such as v1.33", named.join("`, `"))),
        None => Err(format!("expected `{}`", named.join("` or `"))),
    }
}

pub fn minor_of(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.strip_prefix('v').unwrap_or(text).split_once('.')?;
    let number = |digits| u32::try_from(scalar::integer(digits)?).ok();
    Some((number(major)?, number(minor)?))
}

fn check_release(distribution: Distribution, major: u32, minor: u32) -> Result<(), String> {
    let (name, oldest) = (distribution.as_str(), distribution.profile().oldest_minor);
    if major != 1 || minor < oldest {
        return Err(format!("v{major}.{minor} is not supported; {name} clusters need v1.{oldest} or a later v1"));
    }
    Ok(())
}

/// Says that Kubewright sets something, and which field of the manifest decides it, if any does.
pub fn owned(field: Option<&str>) -> String {
    format!("is set by Kubewright; {}", field.map_or_else(|| "remove it".into(), |it| format!("use `{it}` instead")))
}

pub fn check_timeout(text: &str) -> Result<(), String> {
    match humantime::parse_duration(text) {
        Ok(duration) if (Duration::from_secs(1)..=LONGEST_TIMEOUT).contains(&duration) => Ok(()),
        _ => Err("expected a duration from 1s to 7d with its unit, such as 45m or 1h30m".into()),
    }
}

fn check_endpoint(endpoint: &Endpoint, faults: &mut Faults) {
    optional(faults, "/spec/endpoint/host", &endpoint.host, syntax::check_certificate_name);
    if endpoint.host.is_none() && endpoint.port.is_some_and(|port| port != API_PORT) && faults.can_trust(&["host"]) {
        faults.add("/spec/endpoint/port", format!("needs `host`; the controllers themselves listen on {API_PORT}"));
    }
    for (index, name) in endpoint.sans.iter().enumerate() {
        let domain = name.strip_prefix("*.").filter(|rest| canonical_address(rest).parse::<IpAddr>().is_err());
        faults.check(&format!("/spec/endpoint/sans/{index}"), syntax::check_certificate_name(domain.unwrap_or(name)));
    }
}

fn check_pools(spec: &Spec, faults: &mut Faults) {
    let mut names = HashSet::new();
    for (index, pool) in spec.pools.iter().enumerate() {
        let path = format!("/spec/pools/{index}");
        if let Err(message) = check_name(&pool.name) {
            faults.add(&format!("{path}/name"), message);
        } else if !names.insert(&pool.name) {
            faults.add(&format!("{path}/name"), format!("there is already a pool `{}`", pool.name));
        }
        kubernetes::check_template(&pool.template, &format!("{path}/template"), faults);
    }
}

fn check_upkeep(spec: &Spec, faults: &mut Faults) {
    optional(faults, "/spec/upgrade/drainTimeout", &spec.upgrade.drain_timeout, check_timeout);
    if let Some(window) = &spec.upgrade.window {
        let start = syntax::require(window.start_time().is_some(), "expected a time of day, such as 02:30");
        faults.check("/spec/upgrade/window/start", start);
        faults.check("/spec/upgrade/window/duration", check_timeout(&window.duration));
        let zone = syntax::require(window.zone().is_some(), "expected an IANA name, such as Europe/Paris or UTC");
        faults.check("/spec/upgrade/window/timeZone", zone);
    }
    if let Some(backup) = &spec.backup {
        faults.check("/spec/backup/destination", check_name(&backup.destination));
        faults.check("/spec/backup/credential", check_name(&backup.credential));
        optional(faults, "/spec/backup/interval", &backup.interval, check_timeout);
    }
}
