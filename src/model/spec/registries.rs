//! Image registries: their mirrors, logins and certificate authorities, as each distribution takes them.

use super::{CONTAINERD_DROP_INS, Distribution, File, Spec};
use crate::model::secrets::{Encoding, encoded};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use url::Url;
use utoipa::ToSchema;

const HOSTS: &str = "/etc/containerd/certs.d";
pub(super) const DROP_IN: &str = "kubewright-registries.toml";
/// Before this minor, k0s has containerd 1, and copies drop-ins to a file that every user can read.
pub const K0S_WITH_CONTAINERD_2: u32 = 36;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Registry {
    /// As images name it, such as `docker.io` or `registry.example:5000`.
    pub host: String,
    /// URLs that are tried in this order, before the registry itself. A mirror's login and CA go in an entry for its host.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mirrors: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
    /// `${secret:CREDENTIAL/KEY}`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
    /// Certificates in PEM, trusted for this host beside the system's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ca: Option<String>,
}

impl Registry {
    /// So that a mirror finds the entry for its host.
    pub(super) fn lower_hosts(&mut self) {
        self.host.make_ascii_lowercase();
        for mirror in &mut self.mirrors {
            let host = host_of(mirror);
            *mirror = mirror.replacen(&format!("//{host}"), &format!("//{}", host.to_ascii_lowercase()), 1);
        }
    }

    /// The host that containerd connects to.
    fn server(&self) -> &str {
        if self.host == "docker.io" { "registry-1.docker.io" } else { &self.host }
    }

    fn ca_path(&self) -> Option<String> {
        self.ca.as_ref().map(|_| format!("/etc/kubewright/registry-{}.crt", self.host))
    }

    /// Each as it stands between the quotes of a JSON string, which is also a TOML string.
    fn login(&self) -> Option<[String; 2]> {
        Some([Encoding::Json.apply(self.username.as_ref()?), encoded(self.password.as_ref()?, Encoding::Json)])
    }
}

/// As it is written, since containerd looks a login up by that.
fn host_of(mirror: &str) -> &str {
    mirror.split('/').nth(2).unwrap_or_default()
}

impl Spec {
    pub fn has_registry_logins(&self) -> bool {
        self.registries.iter().any(|registry| registry.password.is_some())
    }

    /// `minor` is that of the version in force.
    pub(super) fn registry_files(&self, minor: Option<u32>) -> Vec<File> {
        let mut sorted: Vec<_> = self.registries.iter().collect();
        sorted.sort_by_key(|registry| &registry.host);
        let authority = |it: &&Registry| Some(File::new(&it.ca_path()?, it.ca.clone()?));
        let hosts = sorted.iter().filter_map(|it| self.hosts_file(it));
        let own: Vec<_> = match self.distribution {
            _ if sorted.is_empty() => Vec::new(),
            Distribution::K3s | Distribution::Rke2 => {
                let path = format!("/etc/rancher/{}/registries.yaml", self.distribution.as_str());
                vec![File::new(&path, k3s_registries(&sorted)).restarting("containerd")]
            }
            Distribution::K0s => {
                let text = drop_in(&sorted, minor.is_none_or(|minor| minor >= K0S_WITH_CONTAINERD_2));
                hosts
                    .chain([File::new(&format!("/etc/k0s/containerd.d/{DROP_IN}"), text).restarting("containerd")])
                    .collect()
            }
            _ => {
                let logins = File::new(&format!("{CONTAINERD_DROP_INS}/{DROP_IN}"), drop_in(&sorted, true));
                hosts.chain(self.has_registry_logins().then(|| logins.restarting("containerd"))).collect()
            }
        };
        sorted.iter().filter_map(authority).chain(own).map(|file| file.for_pools(self.pools_with_nodes())).collect()
    }

    /// containerd reads it at each pull.
    fn hosts_file(&self, registry: &Registry) -> Option<File> {
        let trust = |it: &Registry| it.ca_path().map(|path| format!("ca = {}\n", json!(path)));
        let mirrors = registry.mirrors.iter().map(|mirror| {
            let entry = self.registries.iter().find(|it| it.host == host_of(mirror));
            // Otherwise containerd would add /v2 to a path that has it in the middle.
            let is_whole = Url::parse(mirror).is_ok_and(|url| url.path().trim_end_matches('/').contains("/v2/"));
            let table = format!("\n[host.{}]\ncapabilities = [\"pull\", \"resolve\"]\n", json!(mirror));
            [Some(table), entry.and_then(trust), is_whole.then(|| "override_path = true\n".into())]
        });
        let own: Vec<_> = trust(registry).into_iter().chain(mirrors.flatten().flatten()).collect();
        let text = format!("server = \"https://{}\"\n{}", registry.server(), own.concat());
        (!own.is_empty()).then(|| File::new(&format!("{HOSTS}/{}/hosts.toml", registry.host), text))
    }
}

/// With logins only for containerd 2.
fn drop_in(registries: &[&Registry], for_containerd_2: bool) -> String {
    let (version, plugin) = if for_containerd_2 { (3, "cri.v1.images") } else { (2, "grpc.v1.cri") };
    let logins = registries.iter().filter(|_| for_containerd_2).filter_map(|registry| {
        let ([username, password], auth) = (registry.login()?, format!("configs.{}.auth", json!(registry.server())));
        Some(format!("{auth}.username = \"{username}\"\n{auth}.password = \"{password}\"\n"))
    });
    let logins: String = logins.collect();
    format!("version = {version}\n\n[plugins.\"io.containerd.{plugin}\".registry]\nconfig_path = \"{HOSTS}\"\n{logins}")
}

fn k3s_registries(registries: &[&Registry]) -> String {
    let (mut mirrors, mut configs) = (Map::new(), Map::new());
    for registry in registries {
        let password = registry.password.as_ref().map(|it| encoded(it, Encoding::Json));
        let auth = password.map(|password| json!({"username": registry.username, "password": password}));
        let mut config = json!({});
        json_patch::merge(
            &mut config,
            &json!({"auth": auth, "tls": registry.ca_path().map(|it| json!({"ca_file": it}))}),
        );
        mirrors.extend(
            (!registry.mirrors.is_empty()).then(|| (registry.host.clone(), json!({"endpoint": registry.mirrors}))),
        );
        configs.extend((config != json!({})).then(|| (registry.server().to_owned(), config)));
    }
    format!("{:#}\n", json!({"mirrors": Value::from(mirrors), "configs": configs}))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::secrets::Secrets;
    use std::collections::BTreeMap;

    const PASSWORD: &str = "a\"b\\c\nd";

    fn files(distribution: &str, minor: u32) -> BTreeMap<String, String> {
        let spec: Spec = serde_json::from_value(json!({"distribution": distribution, "registries": [
            {"host": "docker.io", "mirrors": ["https://cache.example:5000/v2/hub", "http://plain.example"]},
            {"host": "cache.example:5000", "username": "ops", "password": "${secret:cache/password}", "ca": "PEM"},
        ]}))
        .unwrap();
        let secrets = Secrets([("cache".into(), [("password".into(), format!("{PASSWORD}\n").into())].into())].into());
        let files = spec.registry_files(Some(minor)).into_iter();
        files.map(|file| (file.path, secrets.fill(&file.content).unwrap())).collect()
    }

    #[test]
    fn a_mirror_takes_the_authority_of_its_own_entry() {
        let expected = r#"server = "https://registry-1.docker.io"

[host."https://cache.example:5000/v2/hub"]
capabilities = ["pull", "resolve"]
ca = "/etc/kubewright/registry-cache.example:5000.crt"
override_path = true

[host."http://plain.example"]
capabilities = ["pull", "resolve"]
"#;
        assert_eq!(files("kubeadm", 34)["/etc/containerd/certs.d/docker.io/hosts.toml"], expected);
    }

    #[test]
    fn a_password_stays_text_for_k3s() {
        let config: Value = serde_saphyr::from_str(&files("k3s", 34)["/etc/rancher/k3s/registries.yaml"]).unwrap();
        assert_eq!(config["configs"]["cache.example:5000"]["auth"]["password"], PASSWORD);
        assert_eq!(config["mirrors"]["docker.io"]["endpoint"][1], "http://plain.example");
    }

    #[test]
    fn k0s_gets_the_form_that_its_containerd_takes() {
        let drop_in = |minor| files("k0s", minor).remove("/etc/k0s/containerd.d/kubewright-registries.toml").unwrap();
        assert!(drop_in(35).starts_with("version = 2\n\n[plugins.\"io.containerd.grpc.v1.cri\""));
        assert!(!drop_in(35).contains("password") && drop_in(36).contains("password"));
        assert!(drop_in(36).starts_with("version = 3\n\n[plugins.\"io.containerd.cri.v1.images\""));
    }
}
