//! The identities that a cluster has acquired. Only the job that holds its epoch writes them.

use super::{
    action::RecordChange,
    cloud::CloudRecord,
    desired::digest,
    encryption::Encryption,
    hub::Link,
    managed::ManagedRecord,
    minors, secrets,
    spec::{Chart, Login, ObjectId, ReleaseId, Role, RuntimeVersions},
    version::Version,
};
use crate::desired::DesiredCluster;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
};
use uuid::Uuid;

/// It must exceed the number of operations that can finish while one waits, or that one would repeat its step.
const KEPT_CHECKPOINTS: usize = 128;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Record {
    /// Set before any join or kubeconfig. From then on the cluster is never initialised again.
    pub established: bool,
    /// The one controller that may initialise the cluster, chosen before it does.
    #[serde(rename = "founder")]
    pub init_machine: Option<MachineId>,
    /// The version in force: new nodes join with it, and the others are brought to it.
    pub version: Option<ResolvedVersion>,
    /// The version before, while an upgrade is under way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_version: Option<ResolvedVersion>,
    /// The settings in force.
    pub settings: Option<Settings>,
    /// What `critical_digest` gave when the cluster last had all of its spec in force.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled_critical_digest: Option<String>,
    /// The last answer of the channel that the cluster follows.
    pub offer: Option<ResolvedVersion>,
    pub adoption: Option<Adoption>,
    /// The paths of `spec.files`, and of those that have been dropped but may still be on a host.
    pub files: BTreeSet<String>,
    /// Those of them that have taken a secret, which a host may still hold.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub secret_files: BTreeSet<String>,
    /// Like `files` for `spec.manifests`, by `ObjectId::key`.
    pub objects: BTreeMap<String, ObjectId>,
    /// Like `files` for `spec.charts`, in the order in which they came.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub releases: Vec<ReleaseId>,
    /// How far a restore has come, until its data is served. It means nothing to any other job.
    pub restoring: Option<Restoring>,
    /// The latest operations to have passed the point that they must not pass twice.
    #[serde(rename = "milestones")]
    pub checkpoints: Vec<Uuid>,
    pub last_backup_at: Option<DateTime<Utc>>,
    /// SHA-256 of the cluster's CA certificate, set once its keys are stored. For a managed cluster, of its ID.
    pub ca_digest: Option<String>,
    /// The UID of the namespace `kube-system`, which tells the cluster's data from an empty etcd.
    pub state_id: Option<String>,
    /// Every machine that may carry our claim.
    pub machines: Vec<Machine>,
    /// Bastions' host keys, by name.
    pub bastion_keys: BTreeMap<String, String>,
    /// Set while commands from some run may be on their way, so that the next run fences the hosts even if it has
    /// nothing to do.
    pub unsettled: bool,
    #[serde(skip_serializing_if = "CloudRecord::is_empty")]
    pub cloud: CloudRecord,
    #[serde(skip_serializing_if = "ManagedRecord::is_empty")]
    pub managed: ManagedRecord,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "rancher")]
    pub hub: Option<Link>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encryption: Option<Encryption>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system_addons: Option<InstalledAddons>,
}

/// The distribution's add-ons, as the job that installed or upgraded them left them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InstalledAddons {
    /// See `Record::addons_basis`.
    pub basis: String,
    /// By `ObjectId::key`, without their metadata but for labels.
    pub objects: BTreeMap<String, Value>,
}

impl Record {
    /// Until then, its version and settings can still be corrected: any attempt so far is known to have failed.
    pub fn may_be_initialised(&self) -> bool {
        self.established || (self.init_machine.is_some() && self.unsettled)
    }

    /// The credentials that its machines still need, whether or not the spec names them.
    pub fn credentials(&self) -> BTreeSet<String> {
        let of_bastions = self.cloud.servers.iter().filter_map(|server| server.machine_template.credential.as_deref());
        self.machines
            .iter()
            .flat_map(|machine| machine.login.credentials())
            .chain(of_bastions)
            .chain(self.hub.as_ref().map(|link| link.credential.as_str()))
            .map(str::to_owned)
            .collect()
    }

    /// The last answer of `channel`, which the spec follows.
    pub fn offer_for(&self, channel: Option<&str>) -> Option<&ResolvedVersion> {
        self.offer.as_ref().filter(|offer| channel.is_some() && offer.channel.as_deref() == channel)
    }

    /// The same, if it is an upgrade that the cluster can take.
    pub fn pending_offer(&self, channel: Option<&str>) -> Option<&ResolvedVersion> {
        let running = &self.version.as_ref().filter(|_| self.established)?.version;
        self.offer_for(channel).filter(|offer| offer.version != *running && offer.may_follow(running).is_ok())
    }

    /// Notes the spec's files, objects and releases before any is written, so that each can be removed when it is dropped.
    pub fn own(&mut self, spec: &DesiredCluster) {
        self.files.extend(spec.files.iter().map(|file| file.path.clone()));
        self.secret_files.extend(spec.files.iter().filter(|file| file.is_secret()).map(|file| file.path.clone()));
        self.objects.extend(spec.manifests.iter().map(ObjectId::of).map(|id| (id.key(), id)));
        let releases = spec.charts.iter().map(Chart::release).filter(|id| !self.releases.contains(id));
        self.releases.extend(Vec::from_iter(releases));
    }

    /// What decides the add-ons: the version in force, and those of the settings that can change them.
    pub fn addons_basis(&self, spec: &DesiredCluster) -> Option<String> {
        let (version, settings) = (&self.version.as_ref()?.version, self.settings.as_ref()?);
        Some(format!("{version} {}", if spec.distribution.is_bundled { &settings.cluster } else { &settings.addons }))
    }

    /// Absent until a job has ended well with the version and the settings in force.
    pub fn installed_addons(&self, spec: &DesiredCluster) -> Option<&BTreeMap<String, Value>> {
        let installed = self.system_addons.as_ref()?;
        (Some(&installed.basis) == self.addons_basis(spec).as_ref()).then_some(&installed.objects)
    }

    /// Ties the spec's critical settings to the settings in force, whose digest does not tell what they were.
    pub fn critical_digest(&self, spec: &DesiredCluster) -> Option<String> {
        let (in_force, critical) = self.settings.as_ref().zip(spec.components.critical_settings.as_ref())?;
        Some(digest(format!("{} {critical}", in_force.cluster).as_bytes()))
    }

    /// Until the cluster is initialised, a new pin takes effect at once.
    pub fn version_in_force(&self, pin: Option<Version>) -> Option<Version> {
        let recorded = self.version.as_ref().map(|resolved| resolved.version.clone());
        if self.may_be_initialised() { recorded } else { pin.or(recorded) }
    }

    pub fn node_addresses(&self) -> Vec<IpAddr> {
        self.machines.iter().map(|machine| machine.node_address).collect()
    }

    pub fn machine_named(&self, node: &str) -> Option<&Machine> {
        self.machines.iter().find(|machine| machine.node_name == node)
    }

    pub fn apply(&mut self, change: &RecordChange) {
        match change {
            RecordChange::Enroll { machines, bastion_keys, init_machine } => {
                let ids: BTreeSet<_> = machines.iter().map(|machine| machine.id).collect();
                let routes: BTreeSet<_> = machines.iter().map(|machine| machine.login.route()).collect();
                self.machines.retain(|known| !ids.contains(&known.id) && !routes.contains(&known.login.route()));
                self.machines.extend(machines.iter().map(|machine| Machine::clone(machine)));
                self.bastion_keys.extend(bastion_keys.clone());
                self.init_machine = init_machine.or(self.init_machine);
            }
            RecordChange::Establish(settings) => (self.established, self.settings) = (true, Some(settings.clone())),
            RecordChange::BeginUpgrade { from, to } => {
                (self.previous_version, self.version) = (from.clone(), Some(to.clone()));
            }
            RecordChange::WithdrawUpgrade(version) => {
                (self.previous_version, self.version) = (None, Some(version.clone()))
            }
            RecordChange::BeginRollout(settings) => self.settings = Some(settings.clone()),
            RecordChange::Encrypt { encryption, .. } => self.encryption = Some(encryption.clone()),
            RecordChange::BeginRestore(restoring) => self.restoring = Some(*restoring),
            RecordChange::ClearForRestore { version, settings, state_id } => {
                (self.version, self.settings) = (Some(version.clone()), Some(settings.clone()));
                self.previous_version = None;
                self.state_id.clone_from(state_id);
                // The backup may hold the agent of an earlier registration.
                self.hub.iter_mut().flat_map(|link| &mut link.installed).for_each(String::clear);
                self.restoring.iter_mut().for_each(|restoring| restoring.cleared = true);
            }
            RecordChange::Checkpoint(job) => {
                self.checkpoints.insert(0, *job);
                self.checkpoints.truncate(KEPT_CHECKPOINTS);
                self.restoring.take_if(|restoring| restoring.job == *job);
            }
            RecordChange::NoteBackup(at) => self.last_backup_at = Some(*at),
            RecordChange::Trust(trusted) => {
                for machine in self.machines.iter_mut().filter(|machine| machine.id == trusted.id) {
                    machine.host_key = trusted.host_key.clone();
                }
            }
            RecordChange::Cloud(change) => self.cloud.apply(change),
            RecordChange::Managed(managed) => {
                self.managed.clone_from(managed);
                (self.established, self.ca_digest) =
                    (managed.minor.is_some(), managed.id.as_ref().map(|id| digest(id.as_bytes())));
            }
            RecordChange::Hub(_, link) => self.hub.clone_from(link),
            RecordChange::Identify(id) => self.state_id = Some(id.clone()),
            RecordChange::Forget(ids) => {
                let ids: BTreeSet<_> = ids.iter().copied().collect();
                self.machines.retain(|machine| !ids.contains(&machine.id));
                self.init_machine.take_if(|init_machine| !self.established && ids.contains(init_machine));
                let bastions = self.machines.iter().filter_map(|machine| machine.login.bastion.as_ref());
                let in_use: BTreeSet<_> = bastions.map(|bastion| bastion.name()).collect();
                self.bastion_keys.retain(|name, _| in_use.contains(name));
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ResolvedVersion {
    pub version: Version,
    /// The channel that gave it, unless the spec pinned it.
    pub channel: Option<String>,
    pub resolved_at: DateTime<Utc>,
    /// What the channel itself gave, if that is of a minor that it does not follow yet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_back: Option<Version>,
}

impl ResolvedVersion {
    pub fn pinned(version: Version, resolved_at: DateTime<Utc>) -> Self {
        Self { version, channel: None, resolved_at, held_back: None }
    }

    /// Why a cluster that runs `running` does not take this offer.
    pub fn may_follow(&self, running: &Version) -> Result<(), String> {
        running.may_become(&self.version)?;
        let is_held_back = |channel| minors::is_held_back(channel, &self.version, Some(running));
        if self.channel.as_deref().is_some_and(is_held_back) { Err(minors::held_back(&self.version)) } else { Ok(()) }
    }
}

/// Digests of the distribution's settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Of all of them, since controllers publish them all.
    pub cluster: String,
    /// Of those that workers hold.
    pub node: String,
    /// Of those of what runs in the cluster, such as its DNS.
    pub addons: String,
}

impl Settings {
    /// From the text of each part. `values` stands for what those take from credentials.
    pub fn of(texts: &[String; 3], values: &str) -> Self {
        let [cluster, node, addons] = texts.each_ref().map(|text| {
            let values = if secrets::occur_in(text) { values } else { "" };
            digest(format!("{text}{values}").as_bytes())[..16].to_owned()
        });
        Self { cluster, node, addons }
    }
}

/// What a node was last joined with or upgraded to. It is written on the host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppliedRevision {
    pub version: Version,
    pub settings: Settings,
    /// A digest of what its pool gives the distribution's service. Where it has no service of its own,
    /// the pool's `kubelet` itself, as JSON that an import reads back, and empty without one.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub pool: String,
    /// Absent where the host's own will do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runtime: Option<RuntimeVersions>,
}

impl AppliedRevision {
    pub fn new(version: Version, settings: Settings) -> Self {
        Self { version, settings, pool: String::new(), runtime: None }
    }

    /// A node that is to keep whatever it has is never taken back to its system's packages.
    pub fn runtime_change<'a>(&self, to: &'a Self) -> Option<&'a RuntimeVersions> {
        to.runtime.as_ref().filter(|_| self.runtime != to.runtime)
    }

    pub fn suits(&self, in_force: &Self, role: Role) -> bool {
        self.version == in_force.version
            && self.pool == in_force.pool
            && self.runtime_change(in_force).is_none()
            && self.settings.node == in_force.settings.node
            && (!role.is_controller() || self.settings == in_force.settings)
    }
}

/// What was found when the cluster was imported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Adoption {
    /// Someone else built it, so its add-ons are not ours to adjust.
    pub foreign: bool,
    /// What the distribution calls the cluster.
    pub name: String,
    /// The discovered settings are those that the hosts' applied revisions name, spelt out in full.
    pub discovered: Settings,
    #[serde(rename = "stamped")]
    pub applied: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Restoring {
    pub job: Uuid,
    /// The controller that holds the snapshot.
    #[serde(rename = "founder")]
    pub init_machine: MachineId,
    /// Every controller has been seen to be blank.
    pub cleared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MachineId(pub Uuid);

impl MachineId {
    /// Derived, not drawn, so that a preview and the job that follows it choose alike.
    pub fn derive(cluster: Uuid, host_key: &str, node_name: &str, node_address: IpAddr, role: Role) -> Self {
        let hash = Sha256::digest(format!("{cluster} {host_key} {node_name} {node_address} {}", role.is_controller()));
        Self(Uuid::from_bytes(std::array::from_fn(|position| hash[position])))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Machine {
    pub id: MachineId,
    /// How it was last reached, which is how it is reset after it has left the spec.
    pub login: Login,
    /// Its SSH host key, as a public key line.
    pub host_key: String,
    pub pool: String,
    pub role: Role,
    pub node_name: String,
    pub node_address: IpAddr,
    /// Someone else made it a node, so its units and its runtime's files are not ours.
    #[serde(default)]
    pub adopted: bool,
}

impl Machine {
    /// Whether the API's address `host` is this machine's own, so that the cluster cannot do without it.
    pub fn is_endpoint(&self, host: &str) -> bool {
        let own = [&self.node_address.to_string(), &self.login.address, &self.node_name];
        self.role.is_controller() && own.iter().any(|it| *it == host)
    }
}
