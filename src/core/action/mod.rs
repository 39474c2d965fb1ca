//! The steps of a plan: typed actions with every name already chosen.

mod describe;
mod graph;
mod impact;

pub use graph::{Blocker, PlanGraph, Task};
pub use impact::Impact;

use super::{
    charts::ChartAction,
    cloud::{CloudAction, CloudChange},
    desired::{ManagedFile, digest},
    encryption::Encryption,
    hub::{HubAction, Link},
    managed::{ManagedAction, ManagedRecord},
    observation::Adjustment,
    operation::{BackupReason, RestoreOrder},
    record::{AppliedRevision, Machine, MachineId, ResolvedVersion, Restoring, Settings},
    spec::{HookPoint, ObjectId, RuntimeVersions, SystemAddon, Template},
    version::Version,
};
use chrono::{DateTime, Utc};
use serde_json::Value;
use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
    sync::Arc,
};
use strum::IntoStaticStr;
use uuid::Uuid;

#[derive(Clone, Debug)]
pub enum Action {
    Record(RecordChange),
    Cluster(ClusterAction),
    Cloud(CloudAction),
    Managed(ManagedAction),
    /// With the hub's name.
    Hub(&'static str, HubAction),
    Machine(Arc<Machine>, MachineAction),
}

/// Writes to Postgres only.
#[derive(Clone, Debug, IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum RecordChange {
    Enroll {
        machines: Vec<Arc<Machine>>,
        bastion_keys: BTreeMap<String, String>,
        init_machine: Option<MachineId>,
    },
    Establish(Settings),
    Identify(String),
    Forget(Vec<MachineId>),
    /// `from` is what it can be withdrawn to.
    #[strum(serialize = "beginRollout")]
    BeginUpgrade {
        from: Option<ResolvedVersion>,
        to: ResolvedVersion,
    },
    WithdrawUpgrade(ResolvedVersion),
    BeginRollout(Settings),
    /// Keys that are not stored yet are taken from `backup`, or else made.
    #[strum(serialize = "noteEncryption")]
    Encrypt {
        encryption: Encryption,
        backup: Option<Box<RestoreOrder>>,
    },
    BeginRestore(Restoring),
    ClearForRestore {
        version: ResolvedVersion,
        settings: Settings,
        state_id: Option<String>,
    },
    #[strum(serialize = "noteProgress")]
    Checkpoint(Uuid),
    NoteBackup(DateTime<Utc>),
    /// Takes the machine's host key.
    #[strum(serialize = "trustHostKey")]
    Trust(Arc<Machine>),
    #[strum(transparent)]
    Cloud(CloudChange),
    #[strum(serialize = "noteService")]
    Managed(ManagedRecord),
    #[strum(serialize = "noteRancher")]
    Hub(&'static str, Option<Link>),
}

#[derive(Clone, Debug, IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum ClusterAction {
    /// `via` fetches the checksums if the service has no route to them.
    CheckRelease {
        version: Version,
        arch: String,
        via: Arc<Machine>,
    },
    /// That system-upgrade-controller can take the nodes.
    CheckUpgradeController,
    Adjust(Adjustment),
    AwaitRegistered(Vec<String>),
    /// Each Node, with the version that it has to report.
    AwaitReady(Vec<(String, Version)>),
    Backup {
        via: Arc<Machine>,
        reason: BackupReason,
    },
    /// The object still holds its references to secrets.
    ApplyObject(Value),
    /// The same for the settings of cluster DNS, which is then restarted.
    #[strum(serialize = "applyObject")]
    ApplyCorefile(Value),
    PruneObject(ObjectId),
    #[strum(transparent)]
    Chart(ChartAction),
    DeleteNodes(Vec<String>),
    /// Fails if the cluster stays broken.
    AwaitHealthy,
    /// Puts an add-on's objects back as they are on record. With `restarts`, its pods are replaced.
    RestoreAddon {
        addon: SystemAddon,
        objects: Vec<(ObjectId, Value)>,
        restarts: bool,
    },
    /// Approves the serving certificates that these machines' kubelets ask for, and waits until they serve them.
    ApproveCertificates(Vec<Arc<Machine>>),
    /// Has the API store every Secret anew.
    RewriteSecrets,
}

#[derive(Clone, Debug, IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum MachineAction {
    /// With the applied revision that a node which has none is taken to have.
    Claim(Option<AppliedRevision>),
    InstallPackages,
    /// Makes these the rules of ours in firewalld or ufw.
    ConfigureFirewall {
        rules: Arc<BTreeSet<String>>,
        reloads: bool,
    },
    /// `Configure` follows, and restarts it.
    InstallRuntime {
        runtime: RuntimeVersions,
        arch: String,
    },
    /// Fetches it for an `Upgrade`.
    StageRuntime {
        runtime: RuntimeVersions,
        arch: String,
    },
    /// Writes the files, restarts what reads them, and starts the services.
    Configure(Vec<Arc<ManagedFile>>),
    RemoveFiles(Vec<String>),
    InstallRelease {
        version: Version,
        arch: String,
    },
    /// Fetches a release without using it.
    Stage {
        version: Version,
        arch: String,
    },
    /// With `from_backup`, around the snapshot that `StageBackup` left.
    Initialize {
        entry: Entry,
        from_backup: bool,
    },
    Join {
        entry: Entry,
        controllers: Vec<IpAddr>,
    },
    /// Has the release's own programs judge the spec's settings, and changes nothing.
    CheckSettings(Version),
    /// Stores the spec's settings in the cluster, and installs these add-ons anew.
    Publish(Vec<SystemAddon>),
    /// Writes the files and restarts what reads them. If that does not come up, the old files are put back.
    Restart {
        files: Vec<Arc<ManagedFile>>,
        programs: BTreeSet<String>,
    },
    /// `lead` is the first controller to get a version. `files` are those that `Restart` would otherwise write.
    Upgrade {
        from: AppliedRevision,
        to: AppliedRevision,
        lead: bool,
        files: Vec<Arc<ManagedFile>>,
    },
    #[strum(transparent)]
    Hooks(HookPoint),
    ConfigureNetwork {
        files: Vec<Arc<ManagedFile>>,
        /// It changes the encapsulation, so pods lose other nodes until those have too.
        interrupts: bool,
    },
    RestoreFiles {
        disruptive: bool,
    },
    /// Makes the kubelet register its Node again.
    Register {
        /// It takes the control plane on the machine down for a moment.
        restarts: bool,
    },
    /// Makes everything on a node read the cluster anew.
    RestartWorkloads,
    /// See `template::evicts`.
    ApplyTemplate {
        template: Arc<Template>,
        evicts: bool,
    },
    /// With `keep`, the cordon is the caller's, and no reconcile lifts it.
    Drain {
        keep: bool,
    },
    /// Waits until the cloud has taken its volumes off the node.
    AwaitDetached,
    Uncordon,
    /// These two note their job on the host.
    Reboot(Uuid),
    RenewCertificates(Uuid),
    /// These two name a credential.
    AuthorizeKey(String),
    RevokeKey(String),
    /// Logs in, expecting the machine's host key.
    VerifyHostKey,
    /// Copies the snapshot to the host, and checks that the host could start from it with `entry`.
    StageBackup {
        order: Box<RestoreOrder>,
        entry: Entry,
    },
    /// Leaves a snapshot on the host, of the cluster at this version.
    KeepSnapshot(Version),
    /// Succeeds once `via` confirms that the machine is no member.
    LeaveEtcd {
        via: Arc<Machine>,
    },
    /// With the claims whose data only this Node holds.
    DeleteNode {
        local_volumes: Vec<String>,
    },
    /// Removes Kubernetes' state, and keeps the claim.
    Wipe,
    /// Removes everything of ours, the claim last.
    Release,
}

/// What a host becomes a node with.
#[derive(Clone, Debug)]
pub struct Entry {
    pub container: bool,
    pub template: Arc<Template>,
    pub applied_revision: AppliedRevision,
}

impl Action {
    pub fn machine(&self) -> Option<&Arc<Machine>> {
        match self {
            Self::Machine(machine, _) => Some(machine),
            Self::Record(_) | Self::Cluster(_) | Self::Cloud(_) | Self::Managed(_) | Self::Hub(..) => None,
        }
    }

    pub fn changes_membership(&self) -> bool {
        match self {
            Self::Machine(machine, MachineAction::Join { .. }) => machine.role.is_controller(),
            Self::Machine(_, MachineAction::LeaveEtcd { .. }) => true,
            _ => false,
        }
    }

    /// Whether it takes a node out of service. Once one such step has failed, a run starts no other drain.
    pub fn rolls_a_node(&self) -> bool {
        use MachineAction::{Drain, Hooks, Restart, Upgrade};
        matches!(
            self,
            Self::Machine(_, Drain { .. } | Upgrade { .. } | Restart { .. } | Hooks(HookPoint::BeforeUpgrade))
        )
    }

    /// Whether one more node has been through a rollout or a replacement, or one more chart is in, once it has succeeded.
    pub fn completes_a_node(&self) -> bool {
        matches!(self, Self::Machine(_, MachineAction::Upgrade { .. }) | Self::Cloud(CloudAction::DeleteServers(_)))
            || matches!(self, Self::Cluster(ClusterAction::Chart(ChartAction::Install(_) | ChartAction::Upgrade(_))))
    }

    /// Whether it is safe only if no earlier command can still take effect.
    pub fn needs_settled_facts(&self) -> bool {
        let founding = matches!(self, Self::Machine(_, MachineAction::Initialize { .. }));
        let concluding = matches!(self, Self::Record(RecordChange::Forget(_) | RecordChange::ClearForRestore { .. }))
            || matches!(self, Self::Record(RecordChange::WithdrawUpgrade(_) | RecordChange::Encrypt { .. }))
            || matches!(self, Self::Cluster(ClusterAction::RewriteSecrets))
            || matches!(self, Self::Record(RecordChange::Cloud(CloudChange::Forget { .. } | CloudChange::Leave(_))));
        founding || concluding || self.changes_membership() || self.impact() != Impact::None
    }

    /// Equal for two actions only if the second merely repeats the first.
    pub fn fingerprint(&self) -> String {
        let details: Vec<String> = match self {
            Self::Machine(_, MachineAction::Configure(files) | MachineAction::ConfigureNetwork { files, .. }) => {
                files.iter().map(|file| file.digest.clone()).collect()
            }
            Self::Machine(_, MachineAction::Restart { files, .. }) => {
                files.iter().map(|it| it.digest.clone()).collect()
            }
            Self::Record(RecordChange::Encrypt { encryption, .. }) => vec![format!("{encryption:?}")],
            Self::Machine(_, MachineAction::Upgrade { to, .. }) => {
                vec![to.version.to_string(), to.settings.cluster.clone(), to.pool.clone()]
            }
            Self::Machine(_, MachineAction::ConfigureFirewall { rules, .. }) => rules.iter().cloned().collect(),
            Self::Cluster(ClusterAction::ApproveCertificates(machines)) => {
                machines.iter().map(|it| it.node_name.clone()).collect()
            }
            Self::Cluster(ClusterAction::AwaitRegistered(nodes)) => nodes.clone(),
            Self::Cluster(ClusterAction::AwaitReady(nodes)) => nodes.iter().map(|(name, _)| name.clone()).collect(),
            Self::Record(RecordChange::Forget(ids)) => ids.iter().map(|id| id.0.to_string()).collect(),
            Self::Record(RecordChange::Enroll { machines, .. }) => {
                machines.iter().map(|it| it.id.0.to_string()).collect()
            }
            Self::Record(RecordChange::Cloud(change)) => vec![digest(format!("{change:?}").as_bytes())],
            Self::Cloud(action) => vec![digest(format!("{action:?}").as_bytes())],
            Self::Managed(action) => vec![digest(format!("{action:?}").as_bytes())],
            Self::Record(change @ (RecordChange::Managed(_) | RecordChange::Hub(..))) => {
                vec![digest(format!("{change:?}").as_bytes())]
            }
            _ => Vec::new(),
        };
        format!("{} {}", self.id(), details.join(" "))
    }

    pub fn is_check(&self) -> bool {
        matches!(self, Self::Cluster(ClusterAction::CheckRelease { .. }) | Self::Cloud(CloudAction::CheckCatalogue(_)))
            || matches!(self, Self::Machine(_, MachineAction::CheckSettings(_)))
    }

    pub fn awaits_health(&self) -> bool {
        matches!(self, Self::Cluster(ClusterAction::AwaitHealthy))
    }

    /// A wait changes nothing, so it can be abandoned at any moment.
    pub fn is_wait(&self) -> bool {
        matches!(self, Self::Cluster(ClusterAction::AwaitRegistered(_) | ClusterAction::AwaitReady(_)))
            || self.awaits_health()
            || matches!(self, Self::Managed(action) if action.is_wait())
            || matches!(
                self,
                Self::Cloud(CloudAction::AwaitServers(_)) | Self::Machine(_, MachineAction::AwaitDetached)
            )
    }
}
