//! Reads a rollout.

use super::{
    Document, Faults,
    conform::conform,
    rules::{self, check_name, check_timeout, minor_of, optional, syntax::require},
    schema,
};
use crate::spec::ROLLOUT_KIND;
use kubewright_core::api::{
    problem::FieldError,
    rollout::{RolloutManifest, RolloutSpec},
    selector::LabelSelector,
};
use std::collections::HashSet;

const MAX_STAGES: usize = 50;
const LARGEST_PATCH: usize = 64 << 10;

impl Document {
    /// The spec of a rollout, whose name is `name` if that is given.
    pub fn rollout(&self, name: Option<&str>) -> Result<RolloutSpec, Vec<FieldError>> {
        let mut faults = self.faults.clone();
        let manifest = conform(&self.root, &schema::ROLLOUT, &mut faults);
        rules::check_heading(&manifest, ROLLOUT_KIND, name, &mut faults);
        match serde_json::from_value::<RolloutManifest>(manifest) {
            Ok(RolloutManifest { mut spec, .. }) => {
                check(&spec, &mut faults);
                spec.via.iter_mut().filter(|it| !it.starts_with('v')).for_each(|it| it.insert(0, 'v'));
                if faults.is_empty() {
                    return Ok(spec);
                }
            }
            Err(error) => faults.push(FieldError::new("", error.to_string())),
        }
        Err(faults.into_errors(&self.root))
    }
}

fn check(spec: &RolloutSpec, faults: &mut Faults) {
    let given = [spec.cluster_template.is_some(), spec.patch.is_some(), spec.operation.is_some()];
    if faults.can_trust(&["clusterTemplate", "patch", "operation"]) {
        let is_one = given.into_iter().filter(|it| *it).count() == 1;
        faults.check("/spec", require(is_one, "expected exactly one of `clusterTemplate`, `patch` and `operation`"));
    }
    spec.cluster_template.iter().for_each(|it| faults.check("/spec/clusterTemplate/name", check_name(&it.name)));
    if spec.patch.as_ref().is_some_and(|patch| patch.get("paused").is_some()) {
        faults
            .add("/spec/patch/paused", "a rollout waits for a paused cluster, so it can neither pause nor unpause one");
    }
    let size = spec.patch.as_ref().map_or(0, |patch| patch.to_string().len());
    faults.check("/spec/patch", require(size <= LARGEST_PATCH, "is larger than 64 KiB: put it in a template"));
    faults.check(
        "/spec/via",
        require(spec.via.is_empty() || spec.operation.is_none(), "an operation changes no version"),
    );
    let mut minors = HashSet::new();
    for (index, version) in spec.via.iter().enumerate() {
        let rule = match minor_in(version) {
            Some(minor) => require(minors.insert(minor), "an earlier entry has this minor"),
            None => Err("expected a version as `spec.version` takes it, such as v1.33.4".into()),
        };
        faults.check(&format!("/spec/via/{index}"), rule);
    }
    faults.check("/spec/stages", require((1..=MAX_STAGES).contains(&spec.stages.len()), "expected 1 to 50 stages"));
    let mut names = HashSet::new();
    for (index, stage) in spec.stages.iter().enumerate() {
        let at = |field: &str| format!("/spec/stages/{index}/{field}");
        faults.check(
            &at("name"),
            check_name(&stage.name).and(require(names.insert(&stage.name), "an earlier stage has this name")),
        );
        optional(faults, &at("selector"), &stage.selector, |text| {
            text.parse::<LabelSelector>().map(drop).map_err(String::from)
        });
        optional(faults, &at("soak"), &stage.soak.clone().filter(|it| it != "0" && it != "0s"), check_timeout);
        optional(faults, &at("readyTimeout"), &stage.ready_timeout, check_timeout);
    }
}

/// That of an exact version, or of a managed cluster's.
pub fn minor_in(version: &str) -> Option<u32> {
    let exact = version.parse::<kubewright_core::version::Version>().ok();
    exact.map(|it| it.minor).or_else(|| minor_of(version).map(|(_, minor)| minor))
}
