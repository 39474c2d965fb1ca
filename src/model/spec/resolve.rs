//! A validated spec's values, with defaults and overrides applied.

use super::{Host, Pool, Spec, Ssh};
use crate::model::version::Version;
use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, net::IpAddr, time::Duration};

pub const API_PORT: u16 = 6443;
pub const DEFAULT_POD_CIDR: &str = "10.244.0.0/16";
pub const DEFAULT_SERVICE_CIDR: &str = "10.96.0.0/12";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30 * 60);

/// Everything needed to log in to one host, except the secrets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Login {
    pub address: String,
    pub port: u16,
    pub user: String,
    pub credential: String,
    pub host_key: Option<String>,
    pub bastion: Option<Box<Login>>,
}

impl Login {
    /// Names the host in plans, drift and errors: its address, with the port unless that is 22.
    pub fn name(&self) -> String {
        if self.port == 22 { self.address.clone() } else { host_and_port(&self.address, self.port) }
    }

    pub fn credentials(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self).chain(self.bastion.as_deref()).map(|login| login.credential.as_str())
    }
}

/// One spelling for each address: lower case, no brackets, no final dot, IPv6 compressed.
pub fn canonical_address(address: &str) -> String {
    let bare = address.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(address);
    match bare.parse::<IpAddr>() {
        Ok(ip) => ip.to_canonical().to_string(),
        Err(_) => bare.trim_end_matches('.').to_ascii_lowercase(),
    }
}

pub fn host_and_port(host: &str, port: u16) -> String {
    if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
}

impl Spec {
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
                host_key: bastion.host_key.clone(),
                bastion: None,
            })
        });
        Login {
            address: canonical_address(&host.address),
            port: layers.iter().find_map(|ssh| ssh.port).unwrap_or(22),
            user,
            credential,
            host_key: host.host_key.clone(),
            bastion,
        }
    }

    /// The names of the credentials that reaching its hosts takes.
    pub fn credentials(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for (pool, host) in self.hosts() {
            names.extend(self.login(pool, host).credentials().map(str::to_owned));
        }
        names
    }

    pub fn pinned_version(&self) -> Option<Version> {
        self.version.as_ref()?.parse().ok()
    }

    pub fn pod_cidr(&self) -> IpNet {
        cidr(self.network.pod_cidr.as_deref().unwrap_or(DEFAULT_POD_CIDR))
    }

    pub fn service_cidr(&self) -> IpNet {
        cidr(self.network.service_cidr.as_deref().unwrap_or(DEFAULT_SERVICE_CIDR))
    }

    /// The caller's API address, as `host:port`.
    pub fn api_endpoint(&self) -> Option<String> {
        let endpoint = self.endpoint.as_ref()?;
        Some(host_and_port(&canonical_address(endpoint.host.as_ref()?), endpoint.port.unwrap_or(API_PORT)))
    }
}

/// One of `spec.timeouts`, or the default.
pub fn timeout(field: Option<&str>) -> Duration {
    field.and_then(|text| humantime::parse_duration(text).ok()).unwrap_or(DEFAULT_TIMEOUT)
}

fn cidr(text: &str) -> IpNet {
    text.parse::<IpNet>().expect("ranges are validated before a spec is used").trunc()
}
