//! Plans as the executor sees them: typed actions with every name already chosen.

use super::{
    desired::ManagedFile,
    observation::Adjustment,
    plan::{Blocker, Plan, Step},
    record::{Machine, MachineId},
    spec::Template,
    version::Version,
};
use std::{collections::BTreeMap, net::IpAddr, sync::Arc};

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
    Machine(Arc<Machine>, MachineAction),
}

/// Writes to Postgres only.
#[derive(Clone, Debug)]
pub enum RecordChange {
    Enroll { machines: Vec<Arc<Machine>>, bastion_keys: BTreeMap<String, String>, founder: Option<MachineId> },
    Establish,
    Identify(String),
    Forget(Vec<MachineId>),
}

#[derive(Clone, Debug)]
pub enum ClusterAction {
    /// `via` fetches the checksums if the service has no route to them.
    CheckRelease {
        version: Version,
        arch: String,
        via: Arc<Machine>,
    },
    Adjust(Adjustment),
    AwaitRegistered(Vec<String>),
    AwaitReady(Vec<String>),
}

#[derive(Clone, Debug)]
pub enum MachineAction {
    Claim,
    InstallPackages,
    /// Writes the files, restarts what reads them, and starts the services.
    Configure(Vec<Arc<ManagedFile>>),
    InstallRelease {
        version: Version,
        arch: String,
    },
    Initialize {
        container: bool,
        template: Arc<Template>,
    },
    Join {
        container: bool,
        controllers: Vec<IpAddr>,
        template: Arc<Template>,
    },
    ConfigureNetwork(Vec<Arc<ManagedFile>>),
    RestoreFiles {
        disruptive: bool,
    },
    /// Makes the kubelet register its Node again.
    Register,
    ApplyTemplate(Arc<Template>),
    Drain,
    /// Succeeds once `via` confirms that the machine is no member.
    LeaveEtcd {
        via: Arc<Machine>,
    },
    DeleteNode,
    /// Removes Kubernetes' state, and keeps the claim.
    Wipe,
    /// Removes everything of ours, the claim last.
    Release,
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
            Self::Record(_) | Self::Cluster(_) => None,
        }
    }

    pub fn harm(&self) -> Harm {
        use MachineAction::{DeleteNode, Drain, LeaveEtcd, Release, RestoreFiles, Wipe};
        match self {
            Self::Machine(_, LeaveEtcd { .. } | DeleteNode | Wipe | Release) => Harm::Destructive,
            Self::Machine(_, Drain | RestoreFiles { disruptive: true }) => Harm::Disruptive,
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

    /// Whether it is safe only if no earlier command can still take effect.
    pub fn needs_settled_facts(&self) -> bool {
        let founding = matches!(self, Self::Machine(_, MachineAction::Initialize { .. }));
        let forgetting = matches!(self, Self::Record(RecordChange::Forget(_)));
        founding || forgetting || self.changes_membership() || self.harm() != Harm::None
    }

    /// Equal for two actions only if the second merely repeats the first.
    pub fn fingerprint(&self) -> String {
        let details: Vec<String> = match self {
            Self::Machine(_, MachineAction::Configure(files) | MachineAction::ConfigureNetwork(files)) => {
                files.iter().map(|file| file.digest.clone()).collect()
            }
            Self::Cluster(ClusterAction::AwaitRegistered(nodes) | ClusterAction::AwaitReady(nodes)) => nodes.clone(),
            Self::Record(RecordChange::Forget(ids)) => ids.iter().map(|id| id.0.to_string()).collect(),
            Self::Record(RecordChange::Enroll { machines, .. }) => {
                machines.iter().map(|it| it.id.0.to_string()).collect()
            }
            _ => Vec::new(),
        };
        format!("{} {}", self.id(), details.join(" "))
    }

    /// A wait changes nothing, so it can be abandoned at any moment.
    pub fn is_wait(&self) -> bool {
        matches!(self, Self::Cluster(ClusterAction::AwaitRegistered(_) | ClusterAction::AwaitReady(_)))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Record(RecordChange::Enroll { .. }) => "enroll",
            Self::Record(RecordChange::Establish) => "establish",
            Self::Record(RecordChange::Identify(_)) => "identify",
            Self::Record(RecordChange::Forget(_)) => "forget",
            Self::Cluster(ClusterAction::CheckRelease { .. }) => "checkRelease",
            Self::Cluster(ClusterAction::Adjust(_)) => "adjust",
            Self::Cluster(ClusterAction::AwaitRegistered(_)) => "awaitRegistered",
            Self::Cluster(ClusterAction::AwaitReady(_)) => "awaitReady",
            Self::Machine(_, action) => match action {
                MachineAction::Claim => "claim",
                MachineAction::InstallPackages => "installPackages",
                MachineAction::Configure(_) => "configure",
                MachineAction::InstallRelease { .. } => "installRelease",
                MachineAction::Initialize { .. } => "initialize",
                MachineAction::Join { .. } => "join",
                MachineAction::ConfigureNetwork(_) => "configureNetwork",
                MachineAction::RestoreFiles { .. } => "restoreFiles",
                MachineAction::Register => "register",
                MachineAction::ApplyTemplate(_) => "applyTemplate",
                MachineAction::Drain => "drain",
                MachineAction::LeaveEtcd { .. } => "leaveEtcd",
                MachineAction::DeleteNode => "deleteNode",
                MachineAction::Wipe => "wipe",
                MachineAction::Release => "release",
            },
        }
    }

    pub fn id(&self) -> String {
        match self {
            Self::Machine(machine, _) => format!("{}/{}", self.name(), machine.node_name),
            Self::Cluster(ClusterAction::CheckRelease { arch, .. }) => format!("{}/{arch}", self.name()),
            Self::Cluster(ClusterAction::Adjust(which)) => format!("{}/{}", self.name(), which.as_str()),
            _ => self.name().to_owned(),
        }
    }

    pub fn summary(&self) -> String {
        match self {
            Self::Record(RecordChange::Enroll { machines, .. }) => {
                format!("Record the identity of {}", count(machines.len(), "host"))
            }
            Self::Record(RecordChange::Establish) => "Record the cluster as established".into(),
            Self::Record(RecordChange::Identify(_)) => "Record the identity of the cluster's data".into(),
            Self::Record(RecordChange::Forget(machines)) => format!("Forget {}", count(machines.len(), "host")),
            Self::Cluster(action) => action.summary(),
            Self::Machine(machine, action) => action.summary(machine),
        }
    }
}

impl ClusterAction {
    fn summary(&self) -> String {
        match self {
            Self::CheckRelease { version, arch, .. } => format!("Fetch the checksums of {version} for {arch}"),
            Self::Adjust(Adjustment::AccessRoles) => "Bind the roles that kubeconfigs use".into(),
            Self::Adjust(Adjustment::ProxyFailover) => "Let kube-proxy fail over among the controllers".into(),
            Self::Adjust(Adjustment::DnsSpread) => "Spread CoreDNS over the nodes".into(),
            Self::AwaitRegistered(nodes) => {
                format!("Wait for {} to register, then plan networking and templates", count(nodes.len(), "node"))
            }
            Self::AwaitReady(nodes) => format!("Wait for {} to be Ready", count(nodes.len(), "node")),
        }
    }
}

impl MachineAction {
    fn summary(&self, machine: &Machine) -> String {
        let node = &machine.node_name;
        let role = if machine.role.is_controller() { "controller" } else { "worker" };
        match self {
            Self::Claim => format!("Claim {node} for this cluster"),
            Self::InstallPackages => format!("Install containerd and its tools on {node}"),
            Self::Configure(files) if files.is_empty() => format!("Start the services on {node}"),
            Self::Configure(files) => format!("Write {} and start the services on {node}", count(files.len(), "file")),
            Self::InstallRelease { version, .. } => format!("Install {version} on {node}"),
            Self::Initialize { .. } => format!("Initialise the cluster on {node}"),
            Self::Join { .. } => format!("Join {node} as a {role}"),
            Self::ConfigureNetwork(_) => format!("Set up networking on {node}"),
            Self::RestoreFiles { .. } => format!("Put back the altered Kubernetes files on {node}"),
            Self::Register => format!("Restart the kubelet on {node} so that it registers again"),
            Self::ApplyTemplate(_) => format!("Apply the template of pool {} to {node}", machine.pool),
            Self::Drain => format!("Cordon and drain {node}"),
            Self::LeaveEtcd { via } => format!("Remove {node} from etcd, through {}", via.node_name),
            Self::DeleteNode => format!("Delete the Node {node}"),
            Self::Wipe => format!("Clear what is left of Kubernetes on {node}"),
            Self::Release => format!("Reset {node} and give up its claim"),
        }
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Program {
    /// Appends a task and returns its position.
    pub fn add(&mut self, action: Action, after: impl IntoIterator<Item = usize>) -> usize {
        self.tasks.push(Task { action, after: after.into_iter().collect() });
        self.tasks.len() - 1
    }

    pub fn step(&self, task: &Task) -> Step {
        let action = &task.action;
        Step {
            id: action.id(),
            action: action.name().to_owned(),
            host: action.machine().map(|machine| machine.login.name()),
            summary: action.summary(),
            depends_on: task.after.iter().map(|&position| self.tasks[position].action.id()).collect(),
            disruptive: action.harm() >= Harm::Disruptive,
            destructive: action.harm() == Harm::Destructive,
        }
    }

    pub fn plan(&self) -> Plan {
        Plan { steps: self.tasks.iter().map(|task| self.step(task)).collect(), blockers: self.blockers.clone() }
    }
}
