//! Lowers a spec into the desired cluster, which is all that the planner sees of it.

use crate::{
    clouds::spec::CloudNetwork,
    hub,
    spec::{API_PORT, Defaults, Host, Pool, Spec, SystemAddon, canonical_address},
};
use kubewright_core::{
    desired::{
        DesiredCloud, DesiredCluster, DesiredComponents, DesiredEncryption, DesiredHost, DesiredNetwork, DesiredPool,
        DesiredRuntime,
    },
    record::Record,
    spec::{HostFirewall, SpecDocument},
    template,
};
use std::collections::BTreeSet;

impl Spec {
    /// For a spec that has been `supplied` with this record.
    pub fn lower(&self, record: &Record) -> DesiredCluster {
        let endpoint = self.endpoint.as_ref();
        let endpoint =
            endpoint.and_then(|it| Some((canonical_address(it.host.as_ref()?), it.port.unwrap_or(API_PORT))));
        let mut charts = self.charts.clone();
        charts.sort_by_key(|chart| !chart.network_plugin);
        DesiredCluster {
            distribution: self.distribution.capabilities(),
            version: self.pinned_version(),
            channel: self.followed_channel().map(String::from),
            endpoint,
            network: DesiredNetwork {
                cni: self.cni(),
                pod_cidr: self.pod_cidr(),
                service_cidr: self.service_cidr(),
                is_dual_stack: !self.dual_stack_ranges().is_empty(),
                encapsulation: self.encapsulation(),
                manages_host_firewall: self.host_firewall() == Some(HostFirewall::Manage),
                no_proxy: self.no_proxy_of_service(),
            },
            runtime: DesiredRuntime {
                releases: self.runtime_releases(),
                imports_drop_ins: self.imports_containerd_drop_ins(),
                has_registries: !self.registries.is_empty(),
                has_registry_logins: self.has_registry_logins(),
            },
            components: self.lower_components(),
            encryption: DesiredEncryption { first: self.first_encryption(), state: self.encryption_state(record) },
            pools: self.pools.iter().map(|pool| self.lower_pool(pool)).collect(),
            files: self.files.clone(),
            hooks: self.hooks.clone(),
            manifests: self.manifests.clone(),
            charts,
            upgrade: self.upgrade.clone(),
            is_backed_up: self.backup.is_some(),
            scope: self.scope(),
            cloud: self.cloud().map(|cloud| DesiredCloud {
                field: cloud.profile().field,
                machine_pools: self.machine_pools(),
                network: cloud.network().map(CloudNetwork::nodes),
                has_api_balancer: self.has_api_balancer(),
                api_exposure: cloud.api_exposure(self),
                csi_fault: self.csi_fault(),
                controller_manager: self.controller_manager_objects(&record.cloud),
                on_delete: self.addons.on_delete,
            }),
            service: self.service().map(|service| service.lower(self)),
            hub: hub::lower(self),
        }
    }

    fn lower_components(&self) -> DesiredComponents {
        let config = self.distribution.config();
        DesiredComponents {
            addons: SystemAddon::ALL.into_iter().filter(|addon| self.has_addon(*addon)).collect(),
            addon_objects: self.addon_objects(),
            proxy_uses_nftables: config.is_some_and(|it| it.proxy_uses_nftables(self)),
            etcd_tag: config.and_then(|it| it.etcd_tag(self)),
            has_lone_datastore: self.has_lone_datastore(),
            kubelets_request_certificates: self.kubelets_request_certificates(),
            has_settings_to_check: config.is_some_and(|it| it.has_settings_to_check(self)),
            critical_settings: config.and_then(|it| it.critical_settings(self)),
            takes_secrets: !self.config_texts_with_secrets().is_empty(),
            files_lost_at_reset: self.files_lost_at_reset().into_iter().map(String::from).collect(),
        }
    }

    fn lower_pool(&self, pool: &Pool) -> DesiredPool {
        let config = self.distribution.config();
        let host = |host: &Host| DesiredHost {
            login: self.login(pool, host),
            node_name: host.node_name.clone(),
            node_address: host.node_address.clone(),
            node_interface: host.node_interface.clone(),
        };
        let names_proxy = |name: &String| name.to_ascii_lowercase().ends_with("_proxy");
        DesiredPool {
            name: pool.name.clone(),
            role: pool.role,
            hosts: pool.hosts.iter().map(host).collect(),
            size: pool.size(),
            login: self.login(pool, &Host::default()),
            template: template::effective(self.distribution.capabilities(), pool.role, &pool.template).into(),
            digest: self.pool_digest(pool),
            kernel: self.kernel_of(pool),
            flags: self.component_flags(Some(pool)),
            mounts: config.filter(|_| pool.role.is_controller()).map(|it| it.mounts(self)).unwrap_or_default(),
            directories: self.directories(pool),
            allows_cgroup_v1: config.is_none_or(|it| it.allows_cgroup_v1(self, pool)),
            allows_swap: self.kubelet_allows(Some(pool), "failSwapOn"),
            sets_proxy: self.proxy.is_some() || pool.environment.keys().any(names_proxy),
            replace_dead: pool.machines().next().and_then(|it| it.replace_dead.clone()),
            managed: self.service().and_then(|service| service.lower_pool(pool)),
        }
    }
}

impl SpecDocument for Spec {
    fn is_paused(&self) -> bool {
        self.paused
    }

    fn machine_count(&self) -> usize {
        self.size()
    }

    fn credential_names(&self) -> BTreeSet<String> {
        self.credentials()
    }

    fn template(&self) -> Option<(&str, u32)> {
        self.cluster_template.as_ref().and_then(|it| Some((it.name.as_str(), it.revision?)))
    }

    fn check_known(&self) -> Result<(), String> {
        Defaults::check_revision(self.defaults_revision())
    }
}
