//! Plans as the executor sees them: typed actions with every name already chosen.

mod describe;

use super::{
    cloud::{CloudAction, CloudChange},
    desired::{ManagedFile, digest},
    encryption::Encryption,
    errand::{BackupReason, RestoreOrder},
    managed::{ManagedAction, ManagedRecord},
    observation::Adjustment,
    plan::{Blocker, Plan, Step},
    rancher::{Link, RancherAction},
    record::{Machine, MachineId, ResolvedVersion, Restoring, Settings, Stamp},
    spec::{HookPoint, ObjectId, RuntimeVersions, SystemAddon, Template},
    version::Version,
};
use chrono::{DateTime, Utc};
use serde_json::Value;
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    net::IpAddr,
    sync::Arc,
};
use uuid::Uuid;

#[derive(Debug, Default)]
pub struct Program {
    pub tasks: Vec<Task>,
    pub blockers: Vec<Blocker>,
}

#[derive(Debug)]
pub struct Task {
    pub action: Action,
    /// Positions of earlier tasks that must succeed first.
    pub after: Vec<usize>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Record(RecordChange),
    Cluster(ClusterAction),
    Cloud(CloudAction),
    Managed(ManagedAction),
    Rancher(RancherAction),
    Machine(Arc<Machine>, MachineAction),
}

/// Writes to Postgres only.
#[derive(Clone, Debug)]
pub enum RecordChange {
    Enroll {
        machines: Vec<Arc<Machine>>,
        bastion_keys: BTreeMap<String, String>,
        founder: Option<MachineId>,
    },
    Establish(Settings),
    Identify(String),
    Forget(Vec<MachineId>),
    /// `from` is what it can be withdrawn to.
    BeginUpgrade {
        from: Option<ResolvedVersion>,
        to: ResolvedVersion,
    },
    WithdrawUpgrade(ResolvedVersion),
    BeginRollout(Settings),
    /// Keys that are not stored yet are taken from `backup`, or else made.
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
    Milestone(Uuid),
    NoteBackup(DateTime<Utc>),
    /// Takes the machine's host key.
    Trust(Arc<Machine>),
    Cloud(CloudChange),
    Managed(ManagedRecord),
    Rancher(Option<Link>),
}

#[derive(Clone, Debug)]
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
    PruneObject(ObjectId),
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

#[derive(Clone, Debug)]
pub enum MachineAction {
    /// With the stamp that a node which has none is taken to have.
    Claim(Option<Stamp>),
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
        from: Stamp,
        to: Stamp,
        lead: bool,
        files: Vec<Arc<ManagedFile>>,
    },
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
    Register,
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
    pub stamp: Stamp,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    None,
    Disruptive,
    Destructive,
}

impl Action {
    pub fn machine(&self) -> Option<&Arc<Machine>> {
        match self {
            Self::Machine(machine, _) => Some(machine),
            Self::Record(_) | Self::Cluster(_) | Self::Cloud(_) | Self::Managed(_) | Self::Rancher(_) => None,
        }
    }

    pub fn harm(&self) -> Harm {
        use MachineAction::{
            DeleteNode, Drain, Hooks, LeaveEtcd, Reboot, Release, RenewCertificates, RestoreFiles, Upgrade, Wipe,
        };
        match self {
            Self::Cloud(action) => action.harm(),
            Self::Managed(action) => action.harm(),
            Self::Rancher(action) => action.harm(),
            Self::Record(RecordChange::Cloud(change)) => change.harm(),
            Self::Machine(_, LeaveEtcd { .. } | DeleteNode { .. } | Wipe | Release)
            | Self::Cluster(ClusterAction::PruneObject(_) | ClusterAction::DeleteNodes(_))
            | Self::Record(RecordChange::BeginRestore(_)) => Harm::Destructive,
            Self::Machine(_, Drain { .. } | RestoreFiles { disruptive: true } | Upgrade { .. })
            | Self::Machine(_, Reboot(_) | RenewCertificates(_) | MachineAction::RestartWorkloads)
            | Self::Machine(_, MachineAction::ApplyTemplate { evicts: true, .. })
            | Self::Machine(_, MachineAction::ConfigureFirewall { reloads: true, .. })
            | Self::Machine(_, Hooks(HookPoint::BeforeUpgrade | HookPoint::BeforeReset))
            | Self::Machine(
                _,
                MachineAction::Restart { .. } | MachineAction::ConfigureNetwork { interrupts: true, .. },
            )
            | Self::Cluster(ClusterAction::RestoreAddon { restarts: true, .. })
            | Self::Record(RecordChange::BeginRollout(_) | RecordChange::BeginUpgrade { .. }) => Harm::Disruptive,
            Self::Machine(_, MachineAction::Publish(addons)) if !addons.is_empty() => Harm::Disruptive,
            Self::Cluster(ClusterAction::ApplyObject(it)) if ObjectId::of(it).is_corefile() => Harm::Disruptive,
            _ => Harm::None,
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

    /// Whether it is safe only if no earlier command can still take effect.
    pub fn needs_settled_facts(&self) -> bool {
        let founding = matches!(self, Self::Machine(_, MachineAction::Initialize { .. }));
        let concluding = matches!(self, Self::Record(RecordChange::Forget(_) | RecordChange::ClearForRestore { .. }))
            || matches!(self, Self::Record(RecordChange::WithdrawUpgrade(_) | RecordChange::Encrypt { .. }))
            || matches!(self, Self::Cluster(ClusterAction::RewriteSecrets))
            || matches!(self, Self::Record(RecordChange::Cloud(CloudChange::Forget(_) | CloudChange::Leave(_))));
        founding || concluding || self.changes_membership() || self.harm() != Harm::None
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
            Self::Record(change @ (RecordChange::Managed(_) | RecordChange::Rancher(_))) => {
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

impl Program {
    /// Appends a task and returns its position.
    pub fn add(&mut self, action: Action, after: impl IntoIterator<Item = usize>) -> usize {
        self.tasks.push(Task { action, after: after.into_iter().collect() });
        self.tasks.len() - 1
    }

    /// Appends a machine's actions, each after the one before. Returns the task that later ones must follow.
    pub fn chain(
        &mut self,
        machine: &Arc<Machine>,
        after: Option<usize>,
        actions: impl IntoIterator<Item = Option<MachineAction>>,
    ) -> Option<usize> {
        let actions = actions.into_iter().flatten();
        actions.fold(after, |last, action| Some(self.add(Action::Machine(machine.clone(), action), last)))
    }

    /// Drops tasks, and those that depend on them.
    pub fn retain(&mut self, keep: impl Fn(&Action) -> bool) {
        let mut positions = Vec::new();
        for Task { action, after } in std::mem::take(&mut self.tasks) {
            let after: Option<Vec<usize>> = after.into_iter().map(|earlier| positions[earlier]).collect();
            positions.push(after.filter(|_| keep(&action)).map(|after| self.add(action, after)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty() && self.blockers.is_empty()
    }

    pub fn step(&self, task: &Task) -> Step {
        Self::described(task, task.action.id(), |position| self.tasks[position].action.id())
    }

    fn described(task: &Task, id: String, id_at: impl Fn(usize) -> String) -> Step {
        let action = &task.action;
        Step {
            id,
            action: action.name().to_owned(),
            host: action.machine().map(|machine| machine.login.name()),
            summary: action.summary(),
            depends_on: task.after.iter().copied().map(id_at).collect(),
            disruptive: action.harm() >= Harm::Disruptive,
            destructive: action.harm() == Harm::Destructive,
        }
    }

    /// Without its digest, which also covers the spec. A step that a preview has twice is `ID#2` the second time.
    pub fn plan(&self) -> Plan {
        let (mut steps, mut times) = (Vec::<Step>::new(), HashMap::<_, usize>::new());
        for task in &self.tasks {
            let (id, time) = (task.action.id(), times.entry(task.action.id()).or_default());
            *time += 1;
            let id = if *time == 1 { id } else { format!("{id}#{time}") };
            steps.push(Self::described(task, id, |position| steps[position].id.clone()));
        }
        Plan { steps, blockers: self.blockers.clone(), ..Plan::default() }
    }
}
