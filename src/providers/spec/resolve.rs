//! A validated spec's values, with defaults and overrides applied.

use super::{Cni, Distribution, Encapsulation, Host, HostFirewall, Pool, Role, Spec, Ssh};
use crate::spec::{API_PORT, Login, canonical_address, host_and_port};
use ipnet::IpNet;
use kubewright_core::{desired::digest, record::Machine, secrets, version::Version};
use serde_json::json;
use std::{collections::BTreeSet, time::Duration};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30 * 60);
const MANAGED_TIMEOUT: Duration = Duration::from_secs(3 * 3600);

impl Spec {
    /// With no pools, and every default.
    pub fn empty(distribution: Distribution) -> Self {
        serde_json::from_value(json!({"distribution": distribution, "pools": []}))
            .expect("all other fields are optional")
    }

    pub fn hosts(&self) -> impl Iterator<Item = (&Pool, &Host)> {
        self.pools.iter().flat_map(|pool| pool.hosts.iter().map(move |host| (pool, host)))
    }

    pub fn login(&self, pool: &Pool, host: &Host) -> Login {
        let layers = [&host.ssh, &pool.ssh, &self.ssh];
        let first = |field: fn(&Ssh) -> &Option<String>| layers.iter().find_map(|ssh| field(ssh).clone());
        let user = first(|ssh| &ssh.user).unwrap_or_else(|| "root".into());
        let credential = first(|ssh| &ssh.credential).unwrap_or_default();
        let bastion = layers.iter().find_map(|ssh| ssh.bastion.as_ref()).map(|bastion| {
            Box::new(Login {
                address: canonical_address(&bastion.address),
                port: bastion.port.unwrap_or(22),
                user: bastion.user.clone().unwrap_or_else(|| user.clone()),
                credential: bastion.credential.clone().unwrap_or_else(|| credential.clone()),
                previous_credential: None,
                host_key: bastion.host_key.clone(),
                bastion: None,
            })
        });
        Login {
            address: canonical_address(&host.address),
            port: layers.iter().find_map(|ssh| ssh.port).unwrap_or(22),
            user,
            previous_credential: first(|ssh| &ssh.previous_credential).filter(|previous| *previous != credential),
            credential,
            host_key: host.host_key.clone(),
            bastion,
        }
    }

    /// How a cloud's machines are reached, but for their addresses and keys.
    fn cloud_login(&self) -> Login {
        self.login(&Pool::new(String::new(), Role::Worker), &Host::default())
    }

    pub fn logins(&self) -> impl Iterator<Item = Login> {
        self.hosts().map(|(pool, host)| self.login(pool, host))
    }

    /// With one that stands for all of a cloud's machines.
    pub fn kinds_of_login(&self) -> impl Iterator<Item = Login> {
        self.logins().chain(self.cloud().map(|_| self.cloud_login()))
    }

    /// The names of all the credentials that it takes.
    pub fn credentials(&self) -> BTreeSet<String> {
        let mut names: BTreeSet<_> = self.backup.iter().map(|backup| backup.credential.as_str()).collect();
        // As `login` chooses them, without copying what is inherited for each host.
        let listed = self.hosts().map(|(pool, host)| [&host.ssh, &pool.ssh, &self.ssh]);
        for layers in listed.chain(self.cloud().map(|_| [&self.ssh; 3])) {
            names.insert(layers.iter().find_map(|ssh| ssh.credential.as_deref()).unwrap_or_default());
            names.extend(layers.iter().find_map(|ssh| ssh.previous_credential.as_deref()));
            names.extend(layers.iter().find_map(|ssh| ssh.bastion.as_ref()).and_then(|it| it.credential.as_deref()));
        }
        names.extend(self.vendor_credentials().map(|(_, _, name)| name));
        self.visit_texts_with_secrets(|_, text| {
            names.extend(secrets::references(text).into_iter().flatten().map(|it| it.credential));
        });
        names.into_iter().map(str::to_owned).collect()
    }

    /// Those of its cloud, its add-ons, its managed service and Rancher, each after its field in the spec and its kind.
    pub fn vendor_credentials(&self) -> impl Iterator<Item = (&'static str, &'static str, &str)> {
        let of_cloud = self.cloud().map(|cloud| (cloud.profile().field, cloud.credential()));
        let of_hub = self.hub().map(|it| (crate::hub::FIELD, it.credential.as_str()));
        let of_addons = self
            .cloud()
            .zip(self.addons.credential.as_deref())
            .map(|(cloud, name)| ("addons", cloud.profile().field, name));
        [of_cloud, self.service_credential(), of_hub]
            .into_iter()
            .flatten()
            .map(|(kind, name)| (kind, kind, name))
            .chain(of_addons)
    }

    /// The `ssh` of the cluster, of each pool and of each host.
    pub fn ssh_layers_mut(&mut self) -> impl Iterator<Item = &mut Ssh> {
        let below = self
            .pools
            .iter_mut()
            .flat_map(|Pool { ssh, hosts, .. }| std::iter::once(ssh).chain(hosts.iter_mut().map(|host| &mut host.ssh)));
        std::iter::once(&mut self.ssh).chain(below)
    }

    /// The channel that a live cluster follows.
    pub fn followed_channel(&self) -> Option<&str> {
        self.channel.as_deref().filter(|_| self.version.is_none())
    }

    /// Whether `endpoint` is this machine's own address, so that the cluster cannot do without it.
    pub fn has_endpoint_at(&self, machine: &Machine) -> bool {
        let host = self.endpoint.as_ref().and_then(|endpoint| endpoint.host.as_deref()).map(canonical_address);
        host.is_some_and(|host| machine.is_endpoint(&host))
    }

    pub fn pinned_version(&self) -> Option<Version> {
        self.version.as_ref()?.parse().ok()
    }

    pub fn pod_cidr(&self) -> IpNet {
        cidr(self.network.pod_cidr.as_deref().unwrap_or(self.distribution.profile().default_ranges.0))
    }

    pub fn service_cidr(&self) -> IpNet {
        cidr(self.network.service_cidr.as_deref().unwrap_or(self.distribution.profile().default_ranges.1))
    }

    pub fn cni(&self) -> Cni {
        self.network.cni.unwrap_or(self.distribution.profile().default_cni)
    }

    /// Whether the hosts hold the routes between pods. A cloud's network has them itself.
    pub fn routes_on_hosts(&self) -> bool {
        self.distribution.has_hosts() && self.cni() == Cni::Routed && self.cloud_network().is_none()
    }

    pub fn encapsulation(&self) -> Option<Encapsulation> {
        self.routes_on_hosts().then(|| self.network.encapsulation.unwrap_or(self.defaults().network.encapsulation))
    }

    pub fn has_vxlan(&self) -> bool {
        self.encapsulation() == Some(Encapsulation::Vxlan)
    }

    /// Absent without hosts.
    pub fn host_firewall(&self) -> Option<HostFirewall> {
        let chosen = self.network.host_firewall.unwrap_or(self.defaults().network.host_firewall);
        self.distribution.has_hosts().then_some(chosen)
    }

    pub fn pool(&self, name: &str) -> Option<&Pool> {
        self.pools.iter().find(|pool| pool.name == name)
    }

    /// Where a bundled distribution keeps its data on a pool's hosts.
    pub fn data_dir(&self, pool: &Pool) -> String {
        let given = pool.flags().take("data-dir").or_else(|| Some(self.config.get("data-dir")?.as_str()?.to_owned()));
        given.map_or_else(|| self.distribution.profile().data_dir.into(), |it| it.trim_end_matches('/').into())
    }

    /// See `AppliedRevision::pool`.
    pub fn pool_digest(&self, pool: &Pool) -> String {
        self.pool_digest_with(pool, self.proxy.is_some())
    }

    pub fn pool_digest_with(&self, pool: &Pool, has_proxy: bool) -> String {
        if !self.distribution.is_bundled() {
            let mut settings = json!(pool.kubelet_settings());
            settings.sort_all_objects();
            return if settings == json!({}) { String::new() } else { settings.to_string() };
        }
        let mut parts = vec![json!(pool.service()), json!(self.distribution.has_node(pool.role))];
        // Its service reads the proxy's file only while there is one.
        parts.extend(has_proxy.then(|| json!("proxy")));
        digest(json!(parts).to_string().as_bytes())[..16].to_owned()
    }

    /// The caller's API address, as `host:port`.
    pub fn api_endpoint(&self) -> Option<String> {
        let endpoint = self.endpoint.as_ref()?;
        Some(host_and_port(&canonical_address(endpoint.host.as_ref()?), endpoint.port.unwrap_or(API_PORT)))
    }

    /// One of `spec.timeouts`, or the default, which leaves a managed pool its own limit.
    pub fn timeout(&self, field: Option<&str>) -> Duration {
        let of_pools = self.pools.iter().map(Pool::creation_limit).max().unwrap_or_default();
        let default =
            if self.service_credential().is_some() { MANAGED_TIMEOUT.max(of_pools * 2) } else { DEFAULT_TIMEOUT };
        field.and_then(|text| humantime::parse_duration(text).ok()).unwrap_or(default)
    }
}

fn cidr(text: &str) -> IpNet {
    text.parse::<IpNet>().expect("ranges are validated before a spec is used").trunc()
}
