//! The model: hosts, the one etcd cluster that they may hold, and what an observer sees of them.

use super::{
    cloud::Cloud,
    commands::Command,
    distribution::{DISTRIBUTIONS, Distribution, KUBEADM},
    history::Sabotage,
    honesty::Preview,
    hub::{Agents, Hub},
    managed::Account,
    secrets::ApiServer,
};
use chrono::{DateTime, TimeDelta, Utc};
use kubewright_core::{
    checks::{Checks, Dns, DnsPod, DnsReply, SecretCheck, Traffic},
    desired::DesiredState,
    difference::Difference,
    failure::Effect,
    fitness::Fitness,
    minors::{Minor, last_etcd_of, spelt},
    observation::*,
    record::{AppliedRevision, Record},
    version::Version,
};
use kubewright_providers::{
    ResolvedCluster,
    spec::{Cni, Login, ObjectId, Spec},
};
use rand::{SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap},
    net::IpAddr,
};

pub const HOSTS: usize = 7;
/// With room for the machines of a roll, a renamed pool and a replacement at once.
pub const CLOUD_HOSTS: usize = 10;

pub const CA: &str = "our CA";
const DNS_ADDRESS: [u8; 4] = [10, 96, 0, 10];

pub struct Host {
    pub up: bool,
    /// What is on its disk.
    pub facts: HostFacts,
    /// The etcd member whose data it holds.
    pub member: Option<u64>,
    /// The command that holds its lock.
    pub running: Option<Command>,
    /// Its kubelet has started, and not yet reached the API.
    pub registering: bool,
    /// The service that its node was last set up with.
    pub service: &'static str,
    pub has_kubelet: bool,
    /// What it was last started with, of `Distribution::critical_setting`.
    pub critical_value: bool,
    /// What its control plane runs.
    pub control_plane: Option<Version>,
    /// A step has taken its control plane down for a moment.
    pub restarting: bool,
    /// Ticks until a reboot has ended. It loses power half-way.
    pub rebooting: u32,
    /// The credentials that it takes.
    pub keys: BTreeSet<String>,
    /// The version of the backup whose snapshot it holds.
    pub snapshot: Option<Version>,
    pub api_server: ApiServer,
    /// One of its programs does not answer, and no job can mend that.
    pub is_hung: bool,
}

#[derive(Clone, Default)]
pub struct Cluster {
    pub id: u64,
    pub members: Vec<EtcdMember>,
    pub nodes: BTreeMap<String, NodeFacts>,
    pub adjustments: BTreeSet<Adjustment>,
    pub objects: BTreeMap<String, Value>,
    pub has_dns: bool,
    pub agents: Agents,
    /// Its stored settings give the API servers a file of keys.
    pub stores_flag: bool,
    /// The keys that some Secret is stored under. Nothing stands for the clear.
    pub secrets: BTreeSet<Option<String>>,
}

#[derive(Clone)]
pub struct Backup {
    pub cluster: Cluster,
    pub record: Record,
    pub applied_revision: AppliedRevision,
}

/// What Postgres holds.
pub struct Database {
    pub spec: Spec,
    pub record: Record,
    pub has_keys: bool,
    pub encryption_keys: Vec<String>,
    pub epoch: i64,
    pub deleting: bool,
    /// A restore has been asked for, and none has got the data served yet.
    pub restoring: bool,
}

pub struct World {
    pub random: StdRng,
    pub distribution: &'static Distribution,
    /// Empty for a cluster without hosts.
    pub hosts: Vec<Host>,
    pub cluster: Cluster,
    pub cloud: Option<Cloud>,
    pub account: Option<Account>,
    pub hub: Option<Hub>,
    /// A tick is a second.
    pub ticks: u32,
    /// The ID of the reconcile or delete that is under way.
    pub job: uuid::Uuid,
    pub database: Database,
    /// Sent, and not yet begun by their hosts.
    pub in_flight: Vec<Command>,
    pub replies: HashMap<u64, Effect>,
    /// Numbers commands, members and pod ranges.
    pub serial: u64,
    /// Counts what has befallen hosts, to tell whether an observation still held when it was acted on.
    pub mishaps: u64,
    /// The chance, in a hundred, that an effect goes wrong.
    pub flakiness: u32,
    /// Counts the moments before and after each effect and each write to Postgres.
    pub moments: usize,
    pub crash_at: Option<usize>,
    pub was_established: bool,
    pub channel: Version,
    /// Every drain times out.
    pub budget_blocks: bool,
    pub backup: Option<Backup>,
    /// Each reboot, by job.
    pub reboots: Vec<uuid::Uuid>,
    /// Nothing goes wrong any more, and nothing is left of what did.
    pub is_calm: bool,
    /// That of the job under way, if it was made in a calm.
    pub preview: Option<Preview>,
    pub sabotage: Option<Sabotage>,
    /// Kept while the spec and the record stay as they are, since lowering them takes time.
    pub last_scope: RefCell<Option<ResolvedCluster>>,
    pub story: Vec<String>,
    pub violation: Option<String>,
}

pub fn address(host: usize) -> IpAddr {
    [192, 0, 2, host as u8].into()
}

pub fn node_name(host: usize) -> String {
    format!("n{host}")
}

/// A host answers at its address and at `hostN.example`.
pub fn host_at(spelling: &str) -> usize {
    let digit = spelling.strip_prefix("host").map_or(spelling.bytes().last(), |rest| rest.bytes().next());
    usize::from(digit.unwrap() - b'0')
}

pub fn blank(host: usize) -> HostFacts {
    HostFacts {
        host_key: format!("key {host}"),
        hostname: node_name(host).to_uppercase(),
        arch: "amd64".into(),
        addresses: vec![ipnet::IpNet::new(address(host), 24).unwrap()],
        missing_packages: if host.is_multiple_of(3) { vec!["containerd".into()] } else { Vec::new() },
        ..HostFacts::default()
    }
}

impl World {
    pub fn new(seed: u64, spec: Spec, sabotage: Option<Sabotage>) -> Self {
        let cloud = spec.cloud().map(|_| Cloud::default());
        let distribution = DISTRIBUTIONS.iter().find(|it| it.name == spec.distribution.as_str());
        let hosts = distribution.map_or(0, |_| if cloud.is_some() { CLOUD_HOSTS } else { HOSTS });
        let distribution = distribution.unwrap_or(&KUBEADM);
        let host = |number| Host {
            service: distribution.services[0],
            has_kubelet: true,
            critical_value: false,
            up: cloud.is_none(),
            facts: blank(number),
            member: None,
            running: None,
            registering: false,
            control_plane: None,
            restarting: false,
            rebooting: 0,
            keys: ["old".into()].into(),
            snapshot: None,
            api_server: ApiServer::default(),
            is_hung: false,
        };
        Self {
            random: StdRng::seed_from_u64(seed),
            distribution,
            hosts: (0..hosts).map(host).collect(),
            cluster: Cluster::default(),
            cloud,
            account: Account::of(&spec),
            hub: Hub::of(seed, &spec),
            ticks: 0,
            job: uuid::Uuid::max(),
            database: Database {
                spec,
                record: Record::default(),
                has_keys: false,
                encryption_keys: Vec::new(),
                epoch: 0,
                deleting: false,
                restoring: false,
            },
            in_flight: Vec::new(),
            replies: HashMap::new(),
            serial: 0,
            mishaps: 0,
            flakiness: 0,
            moments: 0,
            crash_at: None,
            was_established: false,
            channel: distribution.version(0),
            budget_blocks: false,
            backup: None,
            reboots: Vec::new(),
            is_calm: false,
            preview: None,
            sabotage,
            last_scope: RefCell::default(),
            story: Vec::new(),
            violation: None,
        }
    }

    pub fn node_name(&self, host: usize) -> String {
        self.cloud
            .as_ref()
            .and_then(|cloud| cloud.servers.get(&host))
            .map_or_else(|| node_name(host), |it| it.name.clone())
    }

    /// In a cloud, a host is there only while it is a server.
    pub fn exists(&self, host: usize) -> bool {
        self.cloud.as_ref().is_none_or(|cloud| cloud.servers.contains_key(&host))
    }

    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub fn require(&mut self, holds: bool, rule: impl FnOnce() -> String) {
        if !holds && self.violation.is_none() {
            self.story.push("  (here)".into());
            self.violation = Some(rule());
        }
    }

    pub fn describe(&self, host: usize) -> String {
        let states = [
            (self.is_voter(host), ", votes"),
            (self.service_runs(host), ", runs"),
            (self.hosts[host].facts.claim.is_some(), ", claimed"),
        ];
        format!(
            "{:?}{}",
            self.hosts[host].facts.membership,
            String::from_iter(states.iter().filter(|it| it.0).map(|it| it.1))
        )
    }

    pub fn is_voter(&self, host: usize) -> bool {
        self.cluster.members.iter().any(|member| Some(member.id) == self.hosts[host].member && !member.learner)
    }

    /// Whether most voters are on hosts that `count`.
    pub fn majority(&self, count: impl Fn(usize) -> bool) -> bool {
        let voters = self.cluster.members.iter().filter(|member| !member.learner).count();
        (0..self.hosts.len()).filter(|&host| self.is_voter(host) && count(host)).count() > voters / 2
    }

    pub fn has_quorum(&self) -> bool {
        self.majority(|host| self.etcd_runs(host))
    }

    pub fn etcd_runs(&self, host: usize) -> bool {
        self.hosts[host].up
            && !self.hosts[host].restarting
            && (!self.distribution.is_bundled || self.service_runs(host))
    }

    pub fn service_runs(&self, host: usize) -> bool {
        let Host { up, facts, service, .. } = &self.hosts[host];
        *up && facts.membership != Membership::Blank && facts.services.get(*service).is_some_and(|it| it.active)
    }

    pub fn set_service(&mut self, host: usize, active: bool) {
        let Host { facts, service, .. } = &mut self.hosts[host];
        facts.services.entry((*service).into()).or_default().active = active;
    }

    pub fn node_version(&self, host: usize) -> Option<&String> {
        self.hosts[host].facts.programs.get(self.distribution.programs[0])
    }

    /// A member that goes with its Node is never the last.
    pub fn delete_node(&mut self, name: &str) {
        if self.cluster.nodes.remove(name).is_some()
            && self.distribution.ties_members_to_nodes
            && self.cluster.members.len() > 1
        {
            self.cluster.members.retain(|member| member.name != name);
        }
    }

    pub fn kubelet_runs(&self, host: usize) -> bool {
        self.hosts[host].has_kubelet && self.service_runs(host)
    }

    /// What kubelets do by themselves.
    pub fn register_nodes(&mut self) {
        for host in 0..self.hosts.len() {
            if !self.kubelet_runs(host) {
                continue;
            }
            let (name, version) = (
                self.node_name(host),
                self.node_version(host).map(|it| Distribution::as_reported(it)).unwrap_or_default(),
            );
            if let Some(node) = self.cluster.nodes.get_mut(&name) {
                node.version.clone_from(&version);
            }
            if self.hosts[host].registering && self.has_quorum() {
                self.hosts[host].registering = false;
                let pod_range = format!("10.244.{}.0/24", self.next_serial() % 256).parse().ok();
                let node = NodeFacts { version, address: Some(address(host)), pod_range, ..Default::default() };
                self.cluster.nodes.entry(name).or_insert(node);
            }
        }
    }

    pub fn probe(&mut self, login: &Login, fence: Option<i64>) -> Fact<HostFacts> {
        let number = host_at(&login.address);
        let fitness = Fitness {
            systemd: true,
            package_manager: true,
            cpus: 2,
            memory_mib: 4096,
            default_addresses: vec![address(number)],
            ..Fitness::default()
        };
        if !self.hosts[number].up {
            if self.sabotage == Some(Sabotage::UnreachableLooksBlank) {
                return Ok(HostFacts { fitness: Some(fitness), ..blank(number) });
            }
            return Err(Unknown::new(UnknownCode::Unreachable, format!("{} does not answer", login.name())));
        }
        if login.host_key.as_ref().is_some_and(|pin| *pin != self.hosts[number].facts.host_key) {
            return Err(Unknown::new(UnknownCode::HostKeyChanged, format!("{} shows another key", login.name())));
        }
        let serves = self.is_voter(number) && self.has_quorum() && self.etcd_runs(number);
        let host = &mut self.hosts[number];
        let on_previous_key = !host.keys.contains(&login.credential);
        let previous_key_is_authorized = login.previous_credential.as_ref().is_some_and(|it| host.keys.contains(it));
        if on_previous_key && !previous_key_is_authorized {
            return Err(Unknown::new(UnknownCode::LoginRefused, format!("{} refuses the key", login.name())));
        }
        host.facts.epoch = host.facts.epoch.max(fence.unwrap_or(0));
        let etcd_members = serves.then(|| self.cluster.members.clone());
        let etcd = host.control_plane.as_ref().filter(|_| serves).map(|version| Minor::of(version).etcd);
        let etcd_version = etcd.map(|minor| spelt(last_etcd_of(minor)));
        let control_plane = ControlPlaneFacts {
            api_ready: serves,
            etcd_healthy: serves,
            etcd_members,
            etcd_version,
            ..Default::default()
        };
        let reply = if self.cluster.has_dns { DnsReply::Answer } else { DnsReply::Silence };
        let shows_hung = host.is_hung && self.sabotage != Some(Sabotage::HungProgramsLookWell);
        Ok(HostFacts {
            traffic: Some(Traffic { service: true, dns: [(DNS_ADDRESS.into(), reply)].into(), bridge_is_down: false }),
            unhealthy: shows_hung.then(|| ("containerd".into(), "does not answer".into())).into_iter().collect(),
            busy: host.running.is_some() || host.rebooting > 0,
            on_previous_key,
            previous_key_is_authorized,
            control_plane: host.member.map(|_| control_plane),
            fitness: host.facts.claim.is_none().then_some(fitness),
            ..host.facts.clone()
        })
    }

    /// The versions of the API servers, oldest first.
    pub fn api_versions(&self) -> Vec<Version> {
        let voters = (0..self.hosts.len()).filter(|&host| self.is_voter(host));
        let mut versions: Vec<_> = voters.filter_map(|host| self.hosts[host].control_plane.clone()).collect();
        versions.sort_by_key(|version| (version.minor, version.patch));
        versions
    }

    pub fn object_facts(&self, spec: &Spec, record: &Record) -> BTreeMap<String, ObjectFacts> {
        let facts = |key: &String, wanted: Option<&Value>| match self.cluster.objects.get(key) {
            None => ObjectFacts::Missing,
            Some(live) => {
                let difference = Difference { path: "/data".into(), desired: None, actual: None };
                ObjectFacts::Present(wanted.filter(|wanted| *wanted != live).map(|_| difference).into_iter().collect())
            }
        };
        let dropped = record.objects.keys().map(|key| (key.clone(), None));
        let all = dropped.chain(spec.manifests.iter().map(|object| (ObjectId::of(object).key(), Some(object))));
        all.map(|(key, wanted)| (key.clone(), facts(&key, wanted))).collect()
    }

    /// Without that record, only a bundled distribution itself can install its add-ons again, when a controller starts.
    pub fn has_addons_on_record(&self) -> bool {
        let scope = super::worker::scope(self);
        scope.record.installed_addons(scope.desired().spec).is_some()
    }

    pub fn now(&self) -> DateTime<Utc> {
        DateTime::UNIX_EPOCH + TimeDelta::seconds(self.ticks.into())
    }

    pub fn end_outages(&mut self) {
        self.account.iter_mut().for_each(Account::end_outage);
        self.end_hub_outage();
    }

    /// No call to a managed service is on its way or yet to show.
    pub fn services_are_still(&self) -> bool {
        self.account.as_ref().is_none_or(Account::is_still)
    }

    pub fn is_ready(&self, host: usize) -> bool {
        let has_plugin = || self.hosts[host].facts.files.keys().any(|path| path.starts_with("/etc/cni"));
        self.kubelet_runs(host) && (self.database.spec.cni() != Cni::Routed || has_plugin())
    }

    fn checks(&self) -> Checks {
        let pod = DnsPod { address: Some([10, 244, 0, 2].into()), ..DnsPod::default() };
        let deployment = ObjectId::in_kube_system("apps/v1", "Deployment", self.distribution.dns).key();
        Checks {
            secrets: [(String::new(), SecretCheck::Works)].into(),
            dns: Some(Dns {
                address: Some(DNS_ADDRESS.into()),
                pods: Vec::from_iter(self.cluster.has_dns.then_some(pod)),
            }),
            addons: [(deployment, self.cluster.has_dns.then(|| json!({"spec": {}})))].into(),
            ..Checks::default()
        }
    }

    pub fn api(&self) -> Fact<ApiFacts> {
        if let Some(account) = &self.account {
            return account.api();
        }
        if !self.has_quorum() {
            return Err(Unknown::new(UnknownCode::ApiUnavailable, "no quorum"));
        }
        let mut nodes = self.cluster.nodes.clone();
        for (name, node) in &mut nodes {
            let host = host_at(&node.address.unwrap().to_string());
            node.readiness = match (self.kubelet_runs(host) && self.node_name(host) == *name, self.is_ready(host)) {
                (false, _) => Readiness::Silent,
                (true, false) => Readiness::NoNetwork,
                (true, true) => Readiness::Ready,
            };
        }
        Ok(ApiFacts {
            state_id: self.cluster.id.to_string(),
            version: self
                .api_versions()
                .last()
                .map(|it| Distribution::as_reported(&it.to_string()))
                .unwrap_or_default(),
            nodes,
            adjustments: self.cluster.adjustments.clone(),
            checks: Some(self.checks()),
            ..ApiFacts::default()
        })
    }
}
