//! Rules for Helm charts.

use super::{
    Faults, check_name, optional,
    settings::{check_certificates, check_login},
    syntax::{is_word, require},
};
use crate::spec::{Cni, Spec};
use std::{collections::HashSet, time::Duration};
use url::Url;

/// Helm's own limit.
const LONGEST_NAME: usize = 53;
const LONGEST_TIMEOUT: Duration = Duration::from_secs(3600);

pub fn check(spec: &Spec, faults: &mut Faults) {
    let mut names = HashSet::new();
    for (index, chart) in spec.charts.iter().enumerate() {
        let at = |field: &str| format!("/spec/charts/{index}/{field}");
        let name = check_name(&chart.name)
            .and(require(chart.name.len() <= LONGEST_NAME, "Helm takes at most 53 characters"))
            .and(require(names.insert(&chart.name), "an earlier chart has this name"));
        faults.check(&at("name"), name);
        optional(faults, &at("namespace"), &chart.namespace, check_name);
        faults.check(&at("repository"), check_repository(&chart.repository));
        let is_name = is_word(&chart.chart, "-_.") && chart.chart.starts_with(|c: char| c.is_ascii_alphanumeric());
        faults.check(&at("chart"), require(is_name, "expected the chart's bare name, such as cert-manager"));
        let is_exact = semver::Version::parse(chart.version.strip_prefix('v').unwrap_or(&chart.version)).is_ok();
        faults.check(&at("version"), require(is_exact, "expected an exact version, such as 1.17.2, and no range"));
        check_login(&chart.username, &chart.password, &format!("/spec/charts/{index}"), faults);
        optional(faults, &at("ca"), &chart.ca, check_certificates);
        optional(faults, &at("timeout"), &chart.timeout, |text| {
            let fits = humantime::parse_duration(text)
                .is_ok_and(|it| (Duration::from_secs(1)..=LONGEST_TIMEOUT).contains(&it));
            require(fits, "expected a duration from 1s to 1h with its unit, such as 10m")
        });
        for (position, field) in chart.ignore_fields.iter().enumerate() {
            let pointer =
                require(field.len() > 1 && field.starts_with('/'), "expected a JSON Pointer, such as /spec/replicas");
            faults.check(&at(&format!("ignoreFields/{position}")), pointer);
        }
        if chart.network_plugin && faults.can_trust(&["distribution", "cni"]) {
            let is_wanted = spec.distribution.has_hosts() && spec.cni() == Cni::None;
            faults.check(&at("networkPlugin"), require(is_wanted, "needs `network.cni: none`"));
        }
    }
}

fn check_repository(text: &str) -> Result<(), String> {
    let url = Url::parse(text).ok().filter(|url| ["http", "https", "oci"].contains(&url.scheme()) && url.has_host());
    let url = url.ok_or("expected a URL that starts with https://, http:// or oci://")?;
    require(
        url.username().is_empty() && url.password().is_none(),
        "must not hold a login: use `username` and `password`",
    )?;
    require(url.query().is_none() && url.fragment().is_none(), "takes no query and no fragment")
}
