//! The servers that a cluster has ordered. This is a stored format.
//!
//! Cycle: the record applies the changes and pools that are made of its own servers.

use super::{BASTION, CloudChange, MachinePool, MachineTemplate, ServerFacts, pool_label, resource_name};
use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    net::IpAddr,
};

const CAP_PERIOD: TimeDelta = TimeDelta::hours(24);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct CloudRecord {
    /// Oldest first.
    pub servers: Vec<Server>,
    /// The last number given out in each pool. No name is ever used twice.
    pub serials: BTreeMap<String, u32>,
    /// Of the API's load balancer.
    pub api_address: Option<IpAddr>,
    /// The account that the cloud gives our key, where it chooses one.
    pub user: Option<String>,
    /// The pools in which dead machines were lately replaced, and when.
    pub replacements: Vec<(String, DateTime<Utc>)>,
    /// By their field in `spec.addons`.
    pub addons: BTreeMap<String, InstalledAddon>,
}

/// Kept, so that reads need no download, and a release that is published anew changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InstalledAddon {
    /// Stands for all that went into the objects.
    pub source: String,
    pub objects: Vec<Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Server {
    /// Also its Node's.
    pub name: String,
    pub pool: String,
    pub controller: bool,
    #[serde(rename = "shape")]
    pub machine_template: MachineTemplate,
    /// Which of its pool's placement groups it is in.
    pub group: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure_domain: Option<String>,
    pub stage: Stage,
    /// Set once it has been seen.
    pub id: Option<String>,
    pub provider_id: Option<String>,
    pub public_address: Option<IpAddr>,
    pub private_address: Option<IpAddr>,
    /// See `ServerFacts::first_key`.
    pub first_key: Option<String>,
    /// Its lasting key, as a public key line.
    pub host_key: Option<String>,
    /// It has booted, and has been reached with its lasting key.
    pub admitted: bool,
    /// The one that has its private address.
    pub interface: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    #[default]
    Wanted,
    /// It serves until its replacement does.
    Condemned,
    /// It leaves the cluster, and is then deleted.
    Retired,
}

impl Server {
    pub fn serves(&self) -> bool {
        self.admitted && self.stage != Stage::Retired
    }

    /// A server that is off may have lost an address, and gets another when it starts.
    pub fn with_facts(&self, facts: &ServerFacts) -> Self {
        Self {
            id: facts.id.clone(),
            provider_id: facts.id.as_ref().map(|_| facts.provider_id.clone()),
            public_address: facts.public_address.or(self.public_address),
            private_address: facts.private_address.or(self.private_address),
            first_key: facts.first_key.clone().filter(|_| !self.admitted),
            ..self.clone()
        }
    }

    pub fn is_bastion(&self) -> bool {
        self.pool == BASTION
    }

    pub fn pool_label(&self) -> &str {
        pool_label(&self.pool)
    }
}

impl CloudRecord {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether anything may have been created.
    pub fn has_begun(&self) -> bool {
        !self.serials.is_empty()
    }

    pub fn server(&self, name: &str) -> Option<&Server> {
        self.servers.iter().find(|server| server.name == name)
    }

    /// Those of a pool that are not retired.
    pub fn active<'a>(&'a self, pool: &'a str) -> impl Iterator<Item = &'a Server> {
        self.servers.iter().filter(move |server| server.pool == pool && server.stage != Stage::Retired)
    }

    pub fn bastion(&self) -> Option<&Server> {
        self.active(BASTION).filter(|server| server.admitted).last()
    }

    pub fn has_had_bastion(&self) -> bool {
        self.serials.contains_key(pool_label(BASTION))
    }

    /// Those of a pool that `suits` lets stay and that the count has room for. The newest make way first.
    pub fn up_to_date<'a>(&'a self, machine_pool: &'a MachinePool, suits: impl Fn(&Server) -> bool) -> Vec<&'a Server> {
        let mut up_to_date: Vec<_> =
            self.active(machine_pool.name()).filter(|it| it.stage == Stage::Wanted && suits(it)).collect();
        up_to_date.sort_by_key(|server| !server.admitted);
        up_to_date.truncate(machine_pool.count);
        up_to_date
    }

    /// The servers that `previous` keeps and `machine_pools` do not, but for the bastion, which holds nothing.
    pub fn removals(&self, previous: &[MachinePool], machine_pools: &[MachinePool]) -> Vec<String> {
        let kept_by = |machine_pools: &[MachinePool]| -> Vec<String> {
            let of_pool = |machine_pool: &MachinePool| {
                let up_to_date = self.up_to_date(machine_pool, |server| machine_pool.admits(server, None));
                up_to_date.into_iter().map(|server| server.name.clone()).collect::<Vec<_>>()
            };
            machine_pools.iter().flat_map(of_pool).collect()
        };
        let staying: HashSet<_> = kept_by(machine_pools).into_iter().collect();
        let made: HashSet<_> =
            self.servers.iter().filter(|it| it.id.is_some() && !it.is_bastion()).map(|it| &it.name).collect();
        kept_by(previous).into_iter().filter(|name| !staying.contains(name) && made.contains(name)).collect()
    }

    /// Whether a server of this name was once ordered.
    pub fn has_ordered(&self, cluster: &str, name: &str) -> bool {
        let Some(serial) = serial_of(name) else { return false };
        let is_it = |pool: &str| resource_name(&[cluster, pool], &serial.to_string()) == name;
        self.serials.iter().any(|(pool, last)| serial <= *last && is_it(pool))
    }

    pub fn recent_replacements(&self, pool: &str, now: DateTime<Utc>) -> usize {
        self.replacements.iter().filter(|(own, at)| own == pool && now - *at < CAP_PERIOD).count()
    }

    pub fn apply(&mut self, change: &CloudChange) {
        match change {
            CloudChange::Order(servers) => {
                for server in servers {
                    let last = self.serials.entry(server.pool_label().into()).or_default();
                    *last = serial_of(&server.name).unwrap_or_default().max(*last);
                }
                self.servers.extend(servers.iter().cloned());
            }
            CloudChange::Note { servers, api_address, user } => {
                let noted: HashMap<_, _> = servers.iter().map(|server| (&server.name, server)).collect();
                for server in &mut self.servers {
                    if let Some(&noted) = noted.get(&server.name) {
                        *server = Server { stage: server.stage, ..noted.clone() };
                    }
                }
                (self.api_address, self.user) = (*api_address, user.clone());
            }
            CloudChange::Condemn(name) => self.advance(std::slice::from_ref(name), Stage::Condemned),
            CloudChange::Retire(names) => self.advance(names, Stage::Retired),
            CloudChange::GiveUp { server, at } => {
                self.replacements.retain(|(_, earlier)| *at - *earlier < CAP_PERIOD);
                self.replacements.extend(self.server(server).map(|it| (it.pool.clone(), *at)));
                self.advance(std::slice::from_ref(server), Stage::Retired);
            }
            CloudChange::Forget { names, .. } => {
                let names: HashSet<_> = names.iter().collect();
                self.servers.retain(|server| !names.contains(&server.name));
            }
            CloudChange::Leave(_) => self.serials.clear(),
        }
    }

    fn advance(&mut self, names: &[String], stage: Stage) {
        let names: HashSet<_> = names.iter().collect();
        let named = self.servers.iter_mut().filter(|it| it.stage != Stage::Retired && names.contains(&it.name));
        named.for_each(|server| server.stage = stage);
    }
}

fn serial_of(name: &str) -> Option<u32> {
    name.rsplit_once('-')?.1.parse().ok()
}
