//! A cloud whose servers are the model's hosts. It has few, so a new server soon gets the address of an old one.

use super::{
    history::History,
    world::{CLOUD_HOSTS, World, address, blank},
};
use kubewright_core::{
    cloud::{Arrival, CloudAction, CloudFacts, Found, Inventory, Power, ServerFacts},
    desired::DesiredState,
    failure::{Effect, Failure},
    observation::{Fact, HostFacts},
    operation::Operation,
};
use kubewright_providers::{
    ResolvedCluster,
    clouds::HostKeys,
    spec::{Cni, Spec},
};
use serde_json::json;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Cloud {
    resources: Vec<Found>,
    /// By their host.
    pub servers: BTreeMap<usize, Server>,
    pub was_edited_by_hand: bool,
}

pub struct Server {
    pub name: String,
    id: u64,
    machine_type: String,
    on_first_key: bool,
}

/// A cloud, as a spec asks for it.
pub struct Source {
    pub field: &'static str,
    settings: &'static str,
    pool: &'static str,
    /// The field of a pool that chooses the type of its machines, and three values for it.
    types: (&'static str, [&'static str; 3]),
}

const NAMED_TYPES: (&str, [&str; 3]) = ("type", [r#""a""#, r#""b""#, r#""c""#]);
pub const SOURCES: &[Source] = &[
    Source {
        field: "hetzner",
        settings: r#"{"credential": "cloud", "location": "fsn1", "network": {"nodeCidr": "192.0.2.0/24"}}"#,
        pool: r#"{"type": "a"}"#,
        types: NAMED_TYPES,
    },
    Source {
        field: "gce",
        settings: r#"{"credential": "cloud", "project": "p", "region": "r", "network": {"nodeCidr": "192.0.2.0/24"}}"#,
        pool: r#"{"type": "a", "zone": "r-b"}"#,
        types: NAMED_TYPES,
    },
    Source {
        field: "proxmox",
        settings: r#"{"credential": "cloud", "nodes": ["a", "b"], "template": "t", "network": {"addresses":
            {"subnet": "192.0.0.0/16", "gateway": "192.0.0.1", "first": "192.0.2.0", "last": "192.0.2.9"}}}"#,
        pool: r#"{"cores": 1, "memoryMb": 2048, "diskGb": 20}"#,
        types: ("cores", ["1", "2", "3"]),
    },
];

fn parsed(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}

/// With room for one more of each pool during a roll.
pub fn spec(Source { field, settings, pool, .. }: &Source, controllers: usize, workers: usize) -> Spec {
    let machines = |count: usize| {
        let mut machines = parsed(pool);
        machines["count"] = count.into();
        machines
    };
    let spec = json!({"distribution": "kubeadm", "ssh": {"credential": "old"}, *field: parsed(settings), "pools": [
        {"name": "control", "role": "controller", *field: machines(controllers)},
        {"name": "apps", "role": "worker", *field: machines(workers)},
    ]});
    serde_json::from_value(spec).unwrap()
}

impl World {
    pub fn cloud_facts(&self, scope: &ResolvedCluster) -> Option<Fact<CloudFacts>> {
        let cloud = self.cloud.as_ref()?;
        let (mut servers, mut arrivals) = (BTreeMap::new(), BTreeMap::new());
        for (&host, server) in &cloud.servers {
            let (name, is_up) = (server.name.clone(), self.hosts[host].up);
            if is_up && scope.record.cloud.server(&name).is_some_and(|it| !it.admitted) {
                let lasting_key = self.hosts[host].facts.host_key.clone();
                let arrival = Arrival { lasting_key, on_first_key: server.on_first_key, interface: "eth1".into() };
                arrivals.insert(name.clone(), Ok(arrival));
            }
            let facts = ServerFacts {
                name: name.clone(),
                id: Some(server.id.to_string()),
                power: if is_up { Power::Running } else { Power::Off },
                machine_type: server.machine_type.clone(),
                public_address: Some(address(host)),
                private_address: Some(address(host)),
                first_key: Some("first".into()),
                keys: scope.desired().infrastructure.unwrap().server_keys("key"),
                ..ServerFacts::default()
            };
            servers.insert(name, facts);
        }
        let inventory = Inventory { resources: cloud.resources.clone(), servers, ..Inventory::default() };
        Some(Ok(CloudFacts { inventory, public_key: "key".into(), arrivals }))
    }

    fn cloud(&mut self) -> &mut Cloud {
        self.cloud.as_mut().expect("only a cluster in a cloud has steps there")
    }

    pub fn host_of(&self, name: &str) -> Option<usize> {
        self.cloud.as_ref()?.servers.iter().find(|(_, server)| server.name == name).map(|(host, _)| *host)
    }

    pub fn in_cloud(&mut self, action: &CloudAction) -> Effect {
        let id = self.next_serial().to_string();
        match action {
            CloudAction::Create(new) if self.cloud().resources.iter().any(|it| it.resource.key() == new.key()) => {}
            CloudAction::Create(new) => {
                self.cloud().resources.push(Found { resource: new.clone(), id, borrowed: false })
            }
            CloudAction::Edit(wanted, found) => {
                let edited = self.cloud().resources.iter_mut().filter(|it| it.id == found.id);
                edited.for_each(|it| it.resource = wanted.clone());
            }
            CloudAction::Delete(found) => self.cloud().resources.retain(|it| it.id != found.id),
            CloudAction::CreateServers(servers) => {
                for server in servers {
                    self.create_server(server)?;
                }
            }
            CloudAction::ReplaceHostKey(server) => {
                let named = self.cloud().servers.values_mut().filter(|it| it.name == server.name);
                named.for_each(|server| server.on_first_key = false);
            }
            CloudAction::Start(server) => {
                let off = self.host_of(&server.name).filter(|&host| !self.hosts[host].up);
                off.into_iter().for_each(|host| self.switch_power(host));
            }
            CloudAction::DeleteServers(servers) => {
                let is_meant = |server: &Server| servers.iter().any(|it| it.id == Some(server.id.to_string()));
                let doomed: Vec<_> =
                    self.cloud().servers.iter().filter(|(_, it)| is_meant(it)).map(|(host, _)| *host).collect();
                for host in doomed {
                    self.check_wipe(host);
                    self.destroy_server(host);
                }
            }
            CloudAction::CheckCatalogue(_) | CloudAction::AwaitServers(_) => {}
            other => panic!("the model has no {other:?}"),
        }
        Ok(String::new())
    }

    fn create_server(&mut self, ordered: &kubewright_core::cloud::Server) -> Result<(), Failure> {
        let (name, machine_type) = (ordered.name.as_str(), ordered.machine_template.machine_type.as_str());
        let on_first_key = self.database.spec.cloud().unwrap().host_keys() == HostKeys::OneTime;
        if self.host_of(name).is_some() {
            return Ok(());
        }
        let id = self.next_serial();
        let host = (0..self.hosts.len())
            .filter(|host| ordered.private_address.is_none_or(|fixed| fixed == address(*host)))
            .find(|host| !self.cloud().servers.contains_key(host))
            .ok_or(Failure::waiting("sold out"))?;
        self.cloud()
            .servers
            .insert(host, Server { name: name.into(), id, machine_type: machine_type.into(), on_first_key });
        self.hosts[host].facts = HostFacts { host_key: format!("key of {name} {id}"), ..blank(host) };
        self.hosts[host].up = true;
        Ok(())
    }

    pub fn destroy_server(&mut self, host: usize) {
        if self.hosts[host].up {
            self.switch_power(host);
        }
        self.erase(host);
        self.hosts[host].facts = blank(host);
        self.cloud().servers.remove(&host);
    }

    pub fn check_secrecy(&mut self, host: usize) {
        let is_exposed = self.cloud.as_ref().and_then(|it| it.servers.get(&host)).is_some_and(|it| it.on_first_key);
        self.require(!is_exposed, || format!("n{host} is claimed under its one-time key"));
    }

    /// The servers and the routes are what the spec asks for, and nothing else is left.
    pub fn check_cloud(&mut self) {
        let Some(cloud) = &self.cloud else { return };
        let spec = &self.database.spec;
        let asked = spec.machine_pools().into_iter().filter(|_| !self.database.deleting);
        let mut asked: Vec<_> = asked
            .flat_map(|it| vec![(it.name().to_owned(), it.machine_template.machine_type.clone()); it.count])
            .collect();
        let pool = |server: &Server| server.name.split('-').nth(1).unwrap().to_owned();
        let mut there: Vec<_> = cloud.servers.values().map(|it| (pool(it), it.machine_type.clone())).collect();
        asked.sort();
        there.sort();
        let routes = cloud.resources.iter().filter(|it| it.resource.kind.as_str() == "route").count();
        let nodes = if self.database.deleting { 0 } else { self.cluster.nodes.len() };
        let is_tidy = routes == spec.cloud_network().filter(|_| spec.cni() == Cni::Routed).map_or(0, |_| nodes)
            && (cloud.resources.is_empty() || !self.database.deleting);
        let is_named = cloud
            .servers
            .values()
            .any(|server| spec.pools.iter().any(|pool| pool.machines().any(|it| it.remove.contains(&server.name))));
        self.require(asked == there && is_tidy && !is_named, || format!("the cloud has {there:?} and {routes} routes"));
    }
}

impl History {
    pub fn change_pools(&mut self) {
        let (pool, choice, value) = (self.roll(2), self.roll(5), self.roll(3));
        let mut spec = json!(self.world().database.spec);
        let (named, source) = (self.any_server(), SOURCES.iter().find(|it| spec[it.field].is_object()).unwrap());
        let asked = &mut spec["pools"][pool][source.field];
        match choice {
            0 | 1 => asked["count"] = (value + 1 - pool).into(),
            2 => asked[source.types.0] = parsed(source.types.1[value]),
            3 => {
                asked["remove"] =
                    asked["remove"].as_array().into_iter().flatten().cloned().chain(named.map(Into::into)).collect()
            }
            _ => spec["pools"][1]["name"] = ["apps", "web", "apps"][value].into(),
        }
        let spec: Spec = serde_json::from_value(spec).unwrap();
        let what = json!(spec.pools).to_string();
        self.store(spec, what);
    }

    fn any_server(&self) -> Option<String> {
        let host = self.roll(CLOUD_HOSTS);
        Some(self.world().cloud.as_ref()?.servers.get(&host)?.name.clone())
    }

    pub fn ask_for_replacement(&mut self) {
        let Some(node) = self.any_server().filter(|_| self.operation.is_none()) else { return };
        let world = self.world();
        if world.database.record.established && world.database.record.machine_named(&node).is_some() {
            drop(world);
            self.begin_operation(Operation::ReplaceServer { node, if_dead: false });
        }
    }

    /// Nothing can be expected of a cluster that loses most of its etcd data.
    pub fn delete_by_hand(&self, host: usize) {
        let mut world = self.world();
        let is_still =
            world.in_flight.is_empty() && world.hosts.iter().all(|it| it.running.is_none()) && self.worker.is_none();
        let is_dispensable = world.hosts[host].member.is_none() || world.majority(|other| other != host);
        if world.cloud().servers.contains_key(&host) && is_still && is_dispensable {
            world.mishaps += 1;
            world.story.push(format!("the server on n{host} is deleted by hand"));
            world.destroy_server(host);
            world.cloud().was_edited_by_hand = true;
        }
    }
}
