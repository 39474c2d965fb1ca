//! One spelling for each meaning.

use super::{
    API_PORT, Audit, Backup, Bastion, Chart, Defaults, Endpoint, Host, Login, ObjectId, Oidc, Pool, Spec, Ssh,
    canonical_address, host_key_fingerprint, is_default,
};

/// What tells listed hosts apart before anyone has logged in to them.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Route {
    pub address: String,
    port: u16,
    bastion: Option<(String, u16)>,
}

impl From<&Login> for Route {
    fn from(login: &Login) -> Self {
        let bastion = login.bastion.as_ref().map(|bastion| (bastion.address.clone(), bastion.port));
        Self { address: login.address.clone(), port: login.port, bastion }
    }
}

impl Spec {
    pub fn route(&self, pool: &Pool, host: &Host) -> Route {
        let layers = [&host.ssh, &pool.ssh, &self.ssh];
        let bastion = layers.iter().find_map(|ssh| ssh.bastion.as_ref());
        Route {
            address: canonical_address(&host.address),
            port: layers.iter().find_map(|ssh| ssh.port).unwrap_or(22),
            bastion: bastion.map(|bastion| (canonical_address(&bastion.address), bastion.port.unwrap_or(22))),
        }
    }

    /// Each host with its JSON Pointer in a manifest.
    pub fn hosts_by_path(&self) -> impl Iterator<Item = (String, &Pool, &Host)> {
        self.pools.iter().enumerate().flat_map(|(outer, pool)| {
            let hosts = pool.hosts.iter().enumerate();
            hosts.map(move |(inner, host)| (format!("/spec/pools/{outer}/hosts/{inner}"), pool, host))
        })
    }

    /// Tidies the values that are used as they are stored. It keeps the author's order, and takes invalid specs too.
    pub fn normalise(&mut self) {
        for release in [&mut self.version, &mut self.channel].into_iter().flatten() {
            if release.starts_with(|c: char| c.is_ascii_digit()) {
                release.insert(0, 'v');
            }
        }
        self.endpoint.take_if(|endpoint| is_default(endpoint));
        self.network.cni.take_if(|cni| *cni == self.distribution.profile().default_cni);
        self.ssh.normalise();
        self.runtime.normalise();
        for registry in &mut self.registries {
            registry.lower_hosts();
            tidy_pem(&mut registry.ca);
        }
        self.charts.iter_mut().for_each(|chart| tidy_pem(&mut chart.ca));
        self.oidc.iter_mut().for_each(|oidc| tidy_pem(&mut oidc.ca));
        for pool in &mut self.pools {
            pool.ssh.normalise();
            for host in &mut pool.hosts {
                host.ssh.normalise();
                trim(&mut host.host_key);
                host.node_name = host.node_name.as_deref().map(str::to_ascii_lowercase);
                host.node_address = host.node_address.as_deref().map(canonical_address);
            }
        }
    }

    /// A valid spec, sorted and with every default and override spelt out, so that `==` compares meaning.
    pub fn canonical(&self) -> Spec {
        let mut spec = self.clone();
        spec.normalise();
        spec.defaults.take_if(|revision| *revision == Defaults::FIRST);
        spec.cluster_template = None;
        spec.charts = spec.charts.iter().map(Chart::canonical).collect();
        spec.config = spec.normal_config();
        spec.upgrade = self.upgrade.canonical();
        spec.backup = self.backup.as_ref().map(Backup::canonical);
        for file in &mut spec.files {
            file.mode = file.permissions().map(|mode| format!("{mode:o}"));
            file.pools.sort();
            file.restart.sort();
        }
        spec.files.sort_by(|a, b| (&a.path, &a.pools).cmp(&(&b.path, &b.pools)));
        spec.hooks.iter_mut().for_each(|hook| hook.pools.sort());
        // The sort is stable, as hooks at one point run in their order.
        spec.hooks.sort_by_key(|hook| hook.when);
        spec.manifests.sort_by_cached_key(|object| ObjectId::of(object).key());
        spec.endpoint = Some(self.endpoint.clone().unwrap_or_default().canonical());
        spec.artifacts.mirror = self.artifacts.mirror.as_ref().map(|url| url.trim_end_matches('/').to_owned());
        spec.network.pod_cidr = Some(self.pod_cidr().to_string());
        spec.network.service_cidr = Some(self.service_cidr().to_string());
        spec.network.encapsulation = self.encapsulation();
        spec.network.host_firewall = self.host_firewall();
        spec.runtime.source = self.runtime_source();
        for proxy in spec.proxy.iter_mut() {
            proxy.url.truncate(proxy.url.trim_end_matches('/').len());
            proxy.no_proxy.sort();
        }
        spec.registries.sort_by(|a, b| a.host.cmp(&b.host));
        spec.kernel = self.kernel.canonical();
        spec.audit = self.audit.as_ref().map(Audit::canonical);
        spec.oidc = spec.oidc.as_ref().map(Oidc::canonical);
        spec.deletion_protection.get_or_insert(false);
        for limit in [&mut spec.timeouts.create, &mut spec.timeouts.update, &mut spec.timeouts.delete] {
            *limit = Some(humantime::format_duration(self.timeout(limit.as_deref())).to_string());
        }
        spec.make_clouds_canonical();
        spec.make_service_canonical();
        spec.make_hub_canonical();
        // Listed hosts have it spelt out, each for itself.
        spec.ssh = match self.cloud() {
            Some(_) => Ssh { user: Some(self.cloud_user().into()), port: None, ..spec.ssh },
            None => Ssh::default(),
        };
        spec.pools = spec.pools.iter().map(|pool| self.canonical_pool(pool)).collect();
        spec.pools.sort_by(|a, b| a.name.cmp(&b.name));
        spec
    }

    fn canonical_pool(&self, pool: &Pool) -> Pool {
        let mut hosts: Vec<_> = pool.hosts.iter().map(|host| self.canonical_host(pool, host)).collect();
        hosts.sort_by_cached_key(|host| self.route(pool, host));
        let mut template = pool.template.clone();
        template.taints.sort();
        template.finalizers.sort();
        let (install_flags, kubelet, kernel) =
            (pool.flags().entries(), pool.kubelet_settings(), pool.kernel.canonical());
        Pool { ssh: Ssh::default(), hosts, template, install_flags, kubelet, kernel, ..pool.clone() }
    }

    fn canonical_host(&self, pool: &Pool, host: &Host) -> Host {
        let fingerprint = |key: Option<String>| key.map(|key| host_key_fingerprint(key.trim()).unwrap_or(key));
        let login = self.login(pool, host);
        let bastion = login.bastion.map(|bastion| Bastion {
            address: bastion.address,
            port: Some(bastion.port),
            user: Some(bastion.user),
            credential: Some(bastion.credential),
            host_key: fingerprint(bastion.host_key),
        });
        Host {
            address: login.address,
            ssh: Ssh {
                user: Some(login.user),
                port: Some(login.port),
                credential: Some(login.credential),
                previous_credential: login.previous_credential,
                bastion,
            },
            host_key: fingerprint(login.host_key),
            ..host.clone()
        }
    }
}

impl Ssh {
    fn normalise(&mut self) {
        if let Some(bastion) = &mut self.bastion {
            trim(&mut bastion.host_key);
        }
    }
}

impl Endpoint {
    fn canonical(self) -> Self {
        let mut sans: Vec<_> = self.sans.iter().map(|name| canonical_address(name)).collect();
        sans.sort();
        sans.dedup();
        Self { host: self.host.as_deref().map(canonical_address), port: self.port.or(Some(API_PORT)), sans }
    }
}

fn trim(text: &mut Option<String>) {
    *text = text.as_deref().map(|text| text.trim().to_owned());
}

/// Go reads none that is indented, or that starts with a byte order mark.
fn tidy_pem(text: &mut Option<String>) {
    let tidy = |text: &str| {
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
        lines.flat_map(|line| [line, "\n"]).collect()
    };
    *text = text.as_deref().map(tidy);
}
