//! What Flannel and Canal have to be told, and the images that RKE2 needs for its choice of them.

use super::{Cni, Distribution, Spec};
use crate::spec::{File, canonical_address};
use kubewright_core::record::Record;
use serde_json::json;
use std::{collections::BTreeSet, net::IpAddr};

const CANAL_SETTINGS: &str = "server/manifests/rke2-canal-config.yaml";

impl Spec {
    /// Left alone, flannel takes the default route's link, which may be a public one. A cloud's links are on record.
    fn names_own_link(&self) -> bool {
        self.cni() == Cni::Builtin && self.cloud().is_none() && self.defaults().network.follows_node_address
    }

    pub fn gives_flannel_the_nodes_link(&self) -> bool {
        self.distribution == Distribution::K3s && self.names_own_link() && !self.config.contains_key("flannel-iface")
    }

    /// Canal has one setting for all nodes, which it matches against each link's addresses and then its name.
    pub fn canal_file(&self, record: &Record) -> Option<File> {
        let is_canal = self.cni() == Cni::Builtin && self.network_plugins().contains("canal");
        if !is_canal || self.has_canal_settings() {
            return None;
        }
        let links: BTreeSet<String> = match self.cloud().filter(|cloud| cloud.profile().has_second_link) {
            // Under the first defaults, naming it means bringing one's own settings.
            Some(_) if self.config.contains_key("cni") && !self.defaults().network.follows_node_address => return None,
            Some(_) => record.cloud.servers.iter().filter_map(|server| server.interface.clone()).collect(),
            None if self.names_own_link() => Some(self.node_address_patterns(record)).filter(|it| !it.is_empty())?,
            None => return None,
        };
        let values = json!({"flannel": {"regexIface": format!("^({})$", Vec::from_iter(links).join("|"))}});
        let object = json!({"apiVersion": "helm.cattle.io/v1", "kind": "HelmChartConfig",
            "metadata": {"name": "rke2-canal", "namespace": "kube-system"}, "spec": {"valuesContent": values.to_string()}});
        let controllers: Vec<_> = self.pools.iter().filter(|pool| pool.role.is_controller()).collect();
        let path = format!("{}/{CANAL_SETTINGS}", self.data_dir(controllers.first()?));
        Some(
            File::new(&path, format!("{object:#}\n")).for_pools(controllers.iter().map(|it| it.name.clone()).collect()),
        )
    }

    /// There can be only one HelmChartConfig for a chart, so the caller's wins.
    fn has_canal_settings(&self) -> bool {
        let is_it = |text: &str| text.contains("HelmChartConfig") && text.contains("rke2-canal");
        self.files.iter().any(|file| file.path.ends_with(CANAL_SETTINGS) || is_it(&file.content))
            || self.manifests.iter().any(|object| is_it(&object.to_string()))
    }

    /// A host that is not on record yet is taken at the spec's word.
    fn node_address_patterns(&self, record: &Record) -> BTreeSet<String> {
        let recorded: BTreeSet<_> = record.machines.iter().map(|machine| machine.login.route()).collect();
        let new = self.hosts().filter(|(pool, host)| !recorded.contains(&self.login(pool, host).route()));
        let stated = new.filter(|(_, host)| host.node_address.is_some() || host.node_interface.is_none());
        let stated = stated.map(|(_, host)| canonical_address(host.node_address.as_ref().unwrap_or(&host.address)));
        let all = stated.filter_map(|it| it.parse::<IpAddr>().ok()).chain(record.node_addresses());
        all.map(|address| address.to_string().replace('.', "[.]")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn canal_is_told_the_node_addresses_unless_the_spec_tells_it() {
        let hosts = json!([{"address": "203.0.113.1", "nodeAddress": "10.0.0.1"}, {"address": "10.0.0.2"}, {"address": "c.example"}]);
        let told = |more| {
            let mut spec = json!({"distribution": "rke2", "defaults": 2, "pools": [{"name": "a", "role": "controller", "hosts": hosts}]});
            json_patch::merge(&mut spec, &more);
            serde_json::from_value::<Spec>(spec).unwrap().expanded_files(&Record::default()).pop()
        };
        assert!(told(json!({})).unwrap().content.contains("^(10[.]0[.]0[.]1|10[.]0[.]0[.]2)$"));
        let own = json!({"manifests": [{"kind": "HelmChartConfig", "metadata": {"name": "rke2-canal"}}]});
        for more in [own, json!({"defaults": 1}), json!({"config": {"cni": "cilium"}})] {
            assert_eq!(told(more), None);
        }
    }
}
