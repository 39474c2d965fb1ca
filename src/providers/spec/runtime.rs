//! The container runtime of kubeadm's nodes: containerd, runc and the CNI plugins.

use super::Spec;
use kubewright_core::{
    spec::{RuntimeVersions, is_containerd_drop_in},
    version::Version,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// For kubeadm. A version that is left out follows the node's minor of Kubernetes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Runtime {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub source: Option<RuntimeSource>,
    /// An exact version of containerd 2, such as `2.3.4`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub containerd: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runc: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cni_plugins: Option<String>,
}

/// `release`, the default from revision 2 and wherever a version is named: the makers' release files.
/// `host`: whatever the host has, or else its system's packages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum RuntimeSource {
    Host,
    Release,
}

impl Runtime {
    /// Each with its field.
    pub fn versions(&self) -> [(&'static str, &Option<String>); 3] {
        [("containerd", &self.containerd), ("runc", &self.runc), ("cniPlugins", &self.cni_plugins)]
    }

    pub fn normalise(&mut self) {
        for version in [&mut self.containerd, &mut self.runc, &mut self.cni_plugins].into_iter().flatten() {
            *version = version.trim_start_matches('v').to_owned();
        }
    }
}

impl Spec {
    /// Absent for a distribution that brings its own.
    pub fn runtime_source(&self) -> Option<RuntimeSource> {
        let is_pinned = self.runtime.versions().iter().any(|(_, version)| version.is_some());
        let default = if is_pinned { RuntimeSource::Release } else { self.defaults().runtime.source };
        (!self.distribution.is_bundled()).then(|| self.runtime.source.unwrap_or(default))
    }

    pub fn installs_runtime(&self) -> bool {
        self.runtime_source() == Some(RuntimeSource::Release)
    }

    /// What nodes get from each minor on, unless they keep their own.
    pub fn runtime_releases(&self) -> Vec<(u32, RuntimeVersions)> {
        let choose = |given: &Option<String>, default: &String| given.as_ref().unwrap_or(default).clone();
        let versions = |default: &RuntimeVersions| RuntimeVersions {
            containerd: choose(&self.runtime.containerd, &default.containerd),
            runc: choose(&self.runtime.runc, &default.runc),
            cni_plugins: choose(&self.runtime.cni_plugins, &default.cni_plugins),
        };
        let releases = self.defaults().runtime.releases.iter().filter(|_| self.installs_runtime());
        releases.map(|it| (it.from_minor, versions(&it.versions))).collect()
    }

    pub fn runtime_at(&self, version: &Version) -> Option<RuntimeVersions> {
        Some(self.runtime_releases().into_iter().rfind(|(from_minor, _)| *from_minor <= version.minor)?.1)
    }

    /// The least that has to be said for a node at `version` to have `runtime`.
    pub fn take_runtime(&mut self, version: &Version, runtime: Option<&RuntimeVersions>) {
        let source = if runtime.is_some() { RuntimeSource::Release } else { RuntimeSource::Host };
        self.runtime = Runtime::default();
        self.runtime.source = self.runtime_source().filter(|default| *default != source).map(|_| source);
        if let Some((own, default)) = runtime.zip(self.runtime_at(version)) {
            let pin = |own: &String, default: String| (*own != default).then(|| own.clone());
            self.runtime.containerd = pin(&own.containerd, default.containerd);
            self.runtime.runc = pin(&own.runc, default.runc);
            self.runtime.cni_plugins = pin(&own.cni_plugins, default.cni_plugins);
        }
    }

    pub fn is_containerd_drop_in(&self, path: &str) -> bool {
        is_containerd_drop_in(path) && self.imports_containerd_drop_ins()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kubewright_core::minors::{Minor, release_of};
    use serde_json::{Value, json};

    fn spec(defaults: u32, runtime: Value) -> Spec {
        serde_json::from_value(json!({"distribution": "kubeadm", "defaults": defaults, "runtime": runtime})).unwrap()
    }

    fn version(minor: u32) -> Version {
        format!("v1.{minor}.3").parse().unwrap()
    }

    #[test]
    fn each_minor_gets_a_recommended_containerd_that_is_at_most_one_minor_on() {
        let mut before = None;
        for minor in 31..=38 {
            let own = release_of(&spec(2, json!({})).runtime_at(&version(minor)).unwrap().containerd).unwrap();
            assert_eq!((own.0, Minor::of(&version(minor)).better_containerd(own)), (2, None), "1.{minor}");
            assert!(before.replace(own.1).is_none_or(|before| own.1 - before <= 1), "1.{minor}");
        }
    }

    #[test]
    fn an_existing_cluster_keeps_its_hosts_runtime_until_it_asks() {
        let containerd = |spec: Spec| spec.runtime_at(&version(34)).map(|it| it.containerd);
        assert_eq!([containerd(spec(1, json!({}))), containerd(spec(2, json!({"source": "host"})))], [None, None]);
        assert_eq!(containerd(spec(1, json!({"containerd": "2.3.0"}))).unwrap(), "2.3.0");
    }

    #[test]
    fn a_spec_comes_back_from_its_nodes_runtime() {
        for (defaults, runtime) in [
            (1, json!({})),
            (1, json!({"source": "release"})),
            (2, json!({})),
            (2, json!({"source": "host"})),
            (2, json!({"runc": "1.9.9"})),
        ] {
            let (original, mut taken) = (spec(defaults, runtime), spec(defaults, json!({})));
            taken.take_runtime(&version(36), original.runtime_at(&version(36)).as_ref());
            assert_eq!(taken, original);
        }
    }
}
