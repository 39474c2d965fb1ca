//! The defaults that a release may improve. A cluster keeps its revision of them until its owner names another.
//!
//! What can never change in a cluster, such as its address ranges, has one default in all revisions and is not here.

use super::{Distribution, Encapsulation, HostFirewall, RuntimeSource, RuntimeVersions, Spec};
use crate::{
    clouds::{gce::GceDefaults, hetzner::HetznerDefaults},
    distributions::kubeadm::KubeadmDefaults,
    managed::eks::EksDefaults,
};
use kubewright_core::api::{
    cluster::{DefaultsChange, DefaultsStatus},
    problem::pointer_segment,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::{
    collections::{BTreeSet, HashMap},
    sync::LazyLock,
};

static REVISIONS: LazyLock<Vec<Defaults>> = LazyLock::new(|| {
    let patches: Vec<Value> = serde_saphyr::from_str(include_str!("defaults.yaml")).expect("the defaults are YAML");
    let revisions = patches.iter().scan(Value::Null, |merged, patch| {
        json_patch::merge(merged, patch);
        Some(serde_json::from_value(merged.clone()).expect("each revision of the defaults is whole"))
    });
    revisions.collect()
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Defaults {
    pub hetzner: HetznerDefaults,
    pub gce: GceDefaults,
    #[serde(default)]
    pub eks: EksDefaults,
    #[serde(default)]
    pub network: NetworkDefaults,
    #[serde(default)]
    pub kubeadm: KubeadmDefaults,
    pub runtime: RuntimeDefaults,
    config: HashMap<Distribution, Map<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NetworkDefaults {
    /// For listed hosts.
    pub encapsulation: Encapsulation,
    /// Pods get the MTU of their node's link, and not the kernel's default.
    pub mtu_of_link: bool,
    /// Hosts put their routes and rules back by themselves, and not only at boot.
    pub watched: bool,
    /// Flannel and Canal use the link that has the node address, and not that of the default route.
    pub follows_node_address: bool,
    pub host_firewall: HostFirewall,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuntimeDefaults {
    pub source: RuntimeSource,
    /// Oldest first.
    pub releases: Vec<RuntimeRelease>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RuntimeRelease {
    /// Of Kubernetes.
    pub from_minor: u32,
    #[serde(flatten)]
    pub versions: RuntimeVersions,
}

impl Defaults {
    /// That of a spec which was stored without one. It adds no setting, so it also suits any imported cluster.
    pub const FIRST: u32 = 1;

    pub fn latest() -> u32 {
        REVISIONS.len() as u32
    }

    pub fn check_revision(revision: u32) -> Result<(), String> {
        match Self::latest() {
            latest if (Self::FIRST..=latest).contains(&revision) => Ok(()),
            latest => Err(format!("there is no revision {revision} of the defaults; the latest is {latest}")),
        }
    }
}

impl Spec {
    pub fn defaults_revision(&self) -> u32 {
        self.defaults.unwrap_or(Defaults::FIRST)
    }

    /// An invalid spec gets the nearest revision, so that its other faults can be found.
    pub fn defaults(&self) -> &'static Defaults {
        &REVISIONS[self.defaults_revision().clamp(Defaults::FIRST, Defaults::latest()) as usize - 1]
    }

    /// Puts the default settings beneath its own.
    pub fn apply_default_config(&mut self) {
        if let Some(defaults) = self.defaults().config.get(&self.distribution) {
            let mut merged = Value::Object(defaults.clone());
            json_patch::merge(&mut merged, &Value::Object(std::mem::take(&mut self.config)));
            self.config = super::given(merged);
        }
    }

    pub fn defaults_status(&self) -> DefaultsStatus {
        let (revision, latest, mut changes) = (self.defaults_revision(), Defaults::latest(), Vec::new());
        if revision != latest {
            compare("", &self.resolved_under(revision), &self.resolved_under(latest), &mut changes);
        }
        DefaultsStatus { revision, latest, changes }
    }

    /// The innermost paths at which the two differ as they are written.
    pub fn changes_from(&self, earlier: &Spec) -> Vec<String> {
        let mut changes = Vec::new();
        compare("", &earlier.with_pools_by_name(), &self.with_pools_by_name(), &mut changes);
        changes.into_iter().map(|change| change.path).collect()
    }

    fn with_pools_by_name(&self) -> Value {
        let mut tree = json!(Spec { defaults: self.defaults.filter(|it| *it != Defaults::FIRST), ..self.clone() });
        tree["pools"] = self.pools.iter().map(|pool| (pool.name.as_str(), json!(pool))).collect();
        tree["charts"] = self.charts.iter().map(|chart| (chart.name.as_str(), json!(chart))).collect();
        tree
    }

    /// With every default spelt out.
    fn resolved_under(&self, revision: u32) -> Value {
        let mut spec = Spec { defaults: Some(revision), ..self.clone() };
        spec.apply_default_config();
        Spec { defaults: None, ..spec.canonical() }.with_pools_by_name()
    }
}

fn compare(path: &str, current: &Value, latest: &Value, changes: &mut Vec<DefaultsChange>) {
    if current == latest {
        return;
    }
    let objects = [current, latest].into_iter().filter_map(Value::as_object);
    let keys: BTreeSet<_> = objects.flat_map(Map::keys).collect();
    if keys.is_empty() {
        let [current, latest] = [current, latest].map(|value| Some(value.clone()).filter(|it| !it.is_null()));
        changes.push(DefaultsChange { path: path.into(), current, latest });
    }
    for key in keys {
        compare(&format!("{path}/{}", pointer_segment(key)), &current[key], &latest[key], changes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_revision_adds_no_setting() {
        assert!(REVISIONS[0].config.is_empty());
    }

    #[test]
    fn changes_are_named_by_their_innermost_paths() {
        let current = json!({"same": [1], "pools": {"a/b": {"image": "old"}}, "gone": true});
        let latest = json!({"same": [1], "pools": {"a/b": {"image": "new"}}, "config": {"kubelet": {"maxPods": 9}}});
        let mut changes = Vec::new();
        compare("", &current, &latest, &mut changes);
        let expected = json!([
            {"path": "/config/kubelet/maxPods", "latest": 9},
            {"path": "/gone", "current": true},
            {"path": "/pools/a~1b/image", "current": "old", "latest": "new"},
        ]);
        assert_eq!(json!(changes), expected);
    }
}
