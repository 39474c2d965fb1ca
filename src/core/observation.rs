//! What was seen of a cluster at one moment. It holds no secrets.

use super::{
    charts::ReleaseFacts,
    checks::{Checks, Traffic},
    cloud::CloudFacts,
    difference::Difference,
    fitness::Fitness,
    hub::HubFacts,
    managed::ManagedFacts,
    record::{AppliedRevision, MachineId},
    spec::{Cni, Encapsulation, RuntimeVersions},
    version::Version,
};
use chrono::{DateTime, Utc};
use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
};
use strum::IntoStaticStr;
use uuid::Uuid;

/// Known, or unknown for a reason. A thing known to be absent is an `Ok(None)` or an empty collection.
pub type Fact<T> = Result<T, Unknown>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unknown {
    pub code: UnknownCode,
    pub reason: String,
}

impl Unknown {
    pub fn new(code: UnknownCode, reason: impl Into<String>) -> Self {
        Self { code, reason: reason.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum UnknownCode {
    NotObserved,
    Unreachable,
    HostKeyChanged,
    LoginRefused,
    NoRoot,
    ProbeFailed,
    ApiUnavailable,
    CloudUnavailable,
    CloudRefused,
    Booting,
    BootFailed,
    #[serde(rename = "rancherUnavailable")]
    #[strum(serialize = "rancherUnavailable")]
    HubUnavailable,
    #[serde(rename = "rancherRefused")]
    #[strum(serialize = "rancherRefused")]
    HubRefused,
}

impl UnknownCode {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether it lasts until someone acts, so that waiting is no use.
    pub fn is_terminal(self) -> bool {
        matches!(self, Self::HostKeyChanged | Self::LoginRefused | Self::NoRoot | Self::ProbeFailed)
            || matches!(self, Self::CloudRefused | Self::BootFailed | Self::HubRefused)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    /// When observing began: every fact is at least this recent.
    pub observed_at: DateTime<Utc>,
    /// By `Login::route`.
    pub hosts: BTreeMap<String, Fact<HostFacts>>,
    pub api: Fact<ApiFacts>,
    /// Absent for a cluster without one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cloud: Option<Fact<CloudFacts>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub managed: Option<Fact<ManagedFacts>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(rename = "rancher")]
    pub hub: Option<Fact<HubFacts>>,
    /// Stands for the files, objects and keys that were looked for. Empty if there were none.
    #[serde(default)]
    pub scope: String,
    /// Stands for the values that `spec.config` takes from credentials.
    #[serde(default)]
    pub config_secrets: String,
}

impl Observation {
    /// A login that failed may succeed with the user, credential or host key of a newer spec.
    pub fn covers(&self, route: &str) -> bool {
        self.hosts.get(route).is_some_and(|facts| !facts.as_ref().is_err_and(|unknown| unknown.code.is_terminal()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct HostFacts {
    pub host_key: String,
    pub bastion_key: Option<String>,
    pub hostname: String,
    /// Identifiers that no two hosts may share, by what they are called.
    pub identifiers: BTreeMap<String, String>,
    /// As release servers name it.
    pub arch: String,
    pub container: bool,
    pub openrc: bool,
    pub cgroup_v1: bool,
    /// The version of the system's own, where the distribution uses that.
    pub containerd: Option<String>,
    /// The runtime's releases that we have installed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runtime: Option<RuntimeVersions>,
    /// The paths of their programs that have been changed or removed since.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub altered_runtime: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub staged_runtime: Option<RuntimeVersions>,
    /// Absent unless firewalld or ufw is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub firewall: Option<Firewall>,
    /// The sysctls that are not as its file of them says, by name. One that the kernel lacks is empty.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sysctls: BTreeMap<String, String>,
    /// Those of its file of modules that are not loaded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unloaded_modules: Vec<String>,
    /// Its kubelet has asked the cluster for a certificate to serve, and has none yet.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub awaits_certificate: bool,
    /// What has swap on, or would turn it on at the next boot.
    pub swap: Vec<String>,
    pub addresses: Vec<IpNet>,
    /// That of each address's link.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub mtus: BTreeMap<IpAddr, u16>,
    /// What its network table asks for, if that has routes to other nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encapsulation: Option<Encapsulation>,
    /// It has joined, and cannot load the module that the spec's encapsulation needs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lacks_vxlan: bool,
    pub claim: Option<Claim>,
    /// The highest epoch of this cluster that the host has seen.
    pub epoch: i64,
    /// A step is running on it, so the other facts may be half-way.
    pub busy: bool,
    pub membership: Membership,
    /// SHA-256 of the cluster CA that it trusts.
    pub ca_digest: Option<String>,
    pub missing_packages: Vec<String>,
    /// The release whose files and images were all installed.
    pub release: Option<Version>,
    /// The release that is ready to be upgraded to.
    pub staged: Option<Version>,
    #[serde(rename = "stamp")]
    pub applied_revision: Option<AppliedRevision>,
    /// An upgrade has begun on it, and not ended.
    pub upgrading: bool,
    /// See `Machine::adopted`.
    pub adopted: bool,
    /// Its kubelet is the system's own package, which a reset leaves.
    pub packaged: bool,
    /// The operations that were lately carried out on it.
    #[serde(rename = "errands")]
    pub operations: BTreeSet<Uuid>,
    /// By `HookPoint::as_str`.
    pub hooks_due: BTreeSet<String>,
    /// It refused the spec's credential, and took the previous one.
    pub on_previous_key: bool,
    pub previous_key_is_authorized: bool,
    /// What each installed program says that it is.
    pub programs: BTreeMap<String, String>,
    pub services: BTreeMap<String, Service>,
    /// SHA-256 of each managed file that exists.
    pub files: BTreeMap<String, String>,
    /// The permissions of those among the spec's own files.
    pub modes: BTreeMap<String, u32>,
    /// And their owners: the user's name and number, then the group's.
    pub owners: BTreeMap<String, Vec<String>>,
    /// Those of the spec's files, past or present, that we wrote.
    pub placed: BTreeSet<String>,
    /// Its routes, gathered only on a node that has no network table.
    pub routes: BTreeMap<IpNet, IpAddr>,
    /// Files that the distribution wrote, and that have been changed since.
    pub altered: Vec<AlteredFile>,
    /// Kernel and resolver state that the host's network table asks for and that is not in place.
    pub network_faults: Vec<String>,
    pub control_plane: Option<ControlPlaneFacts>,
    /// Gathered only where there is no claim.
    pub fitness: Option<Fitness>,
    /// What is wrong with each of its programs and disks that has something wrong.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub unhealthy: BTreeMap<String, String>,
    /// Absent unless it was asked to try the cluster's network.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traffic: Option<Traffic>,
    /// What still runs with an earlier content of one of the spec's files.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub restarts_due: BTreeSet<String>,
    /// How the flags of its running programs differ from the spec's. Each path starts with the program.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Difference>,
    /// By path.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub diffs: BTreeMap<String, FileDiff>,
    /// The observer turns these into `flags` and `diffs`. They may hold secrets, and are never stored.
    #[serde(skip)]
    pub texts: HostTexts,
}

/// Each rule is a source that is let in, or an open port such as `6443/tcp`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Firewall {
    pub is_firewalld: bool,
    pub ours: BTreeSet<String>,
    /// Its owner has rules for these, so they are never made ours.
    pub others: BTreeSet<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HostTexts {
    /// By program.
    pub arguments: BTreeMap<String, Vec<String>>,
    /// By path: the files that may differ.
    pub files: BTreeMap<String, String>,
    /// By path: the sealed copies of those that have been altered.
    pub sealed: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileDiff {
    /// The digest of what the file was compared with.
    pub against: String,
    pub lines: Vec<String>,
}

/// The ownership mark on a host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Claim {
    pub cluster: Uuid,
    pub cluster_name: String,
    pub machine: MachineId,
    pub node_name: String,
    pub node_address: IpAddr,
    pub controller: bool,
    /// Its pool when it was claimed.
    #[serde(default)]
    pub pool: String,
}

/// `Partial` is what an interrupted join or reset leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Membership {
    #[default]
    Blank,
    Partial,
    Joined,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Service {
    pub active: bool,
    pub enabled: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AlteredFile {
    pub path: String,
    pub original: String,
    pub actual: Option<String>,
    /// Putting it back restarts part of the control plane.
    pub disruptive: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ControlPlaneFacts {
    pub api_ready: bool,
    /// Its etcd member served a quorum read.
    pub etcd_healthy: bool,
    /// From a quorum read through its etcd member.
    pub etcd_members: Option<Vec<EtcdMember>>,
    pub etcd_version: Option<String>,
    /// It keeps the state in SQLite, which counts as an etcd with this one member.
    pub lone_datastore: bool,
    pub certificates_expire_at: Option<DateTime<Utc>>,
}

impl HostFacts {
    pub fn has_address(&self, address: IpAddr) -> bool {
        self.addresses.iter().any(|own| own.addr() == address)
    }

    /// Its agent needs a token, or has another password than the servers know.
    pub fn is_turned_away(&self) -> bool {
        self.unhealthy.get("kubelet").is_some_and(|words| words == "is turned away by the servers")
    }

    pub fn has_healthy_etcd(&self) -> bool {
        self.control_plane.as_ref().is_some_and(|plane| plane.etcd_healthy)
    }

    pub fn is_serving(&self) -> bool {
        self.control_plane.as_ref().is_some_and(|plane| plane.api_ready && plane.etcd_healthy)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EtcdMember {
    pub id: u64,
    /// Empty until it has started.
    pub name: String,
    pub peer_address: Option<IpAddr>,
    pub learner: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ApiFacts {
    /// See `Record::state_id`.
    pub state_id: String,
    pub version: String,
    pub nodes: BTreeMap<String, NodeFacts>,
    pub adjustments: BTreeSet<Adjustment>,
    /// The spec's manifests, and those dropped from it, by `ObjectId::key`.
    pub objects: BTreeMap<String, ObjectFacts>,
    /// Those of the spec's charts, and of those dropped from it, by `ReleaseId`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub releases: BTreeMap<String, ReleaseFacts>,
    /// By Node: the claims whose data only it holds, as `ObjectId::key` names them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub local_volumes: BTreeMap<String, BTreeSet<String>>,
    /// Absent from what an earlier release has observed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checks: Option<Checks>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ObjectFacts {
    /// For one that was dropped: also if it is not ours to delete.
    Missing,
    /// What applying it would change. One that was dropped has nothing here.
    Present(Vec<Difference>),
    Unknown(String),
}

/// A change that we make to what the distribution installs in the cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum Adjustment {
    AccessRoles,
    ProxyFailover,
    DnsSpread,
}

impl Adjustment {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct NodeFacts {
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<String, String>,
    pub taints: Vec<NodeTaint>,
    pub finalizers: Vec<String>,
    pub unschedulable: bool,
    pub readiness: Readiness,
    /// Since when its kubelet has not reported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub silent_since: Option<DateTime<Utc>>,
    /// The kubelet's own words, when it is not ready.
    pub message: String,
    pub version: String,
    pub address: Option<IpAddr>,
    pub pod_range: Option<IpNet>,
    /// It has been deleted, and finalizers hold it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_leaving: bool,
    /// Its conditions that should be false and are true, such as `DiskPressure`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pressures: Vec<String>,
}

impl NodeFacts {
    /// Where the pod network is the caller's to bring, a node that lacks only that is as ready as we can make it.
    pub fn is_ready(&self, cni: Cni) -> bool {
        self.readiness == Readiness::Ready || (cni == Cni::None && self.readiness == Readiness::NoNetwork)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NodeTaint {
    pub key: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub value: String,
    pub effect: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_added: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Readiness {
    Ready,
    /// Ready but for a pod network.
    NoNetwork,
    NotReady,
    /// The kubelet has stopped reporting.
    #[default]
    Silent,
}
