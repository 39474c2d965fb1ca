//! What actions are called, and how they read.

use super::{Action, ClusterAction, MachineAction, RecordChange};
use crate::{
    api::problem::some_of, hub::HubAction, observation::Adjustment, record::Machine, spec::ObjectId, template,
};

impl Action {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Record(change) => change.name(),
            Self::Cluster(action) => action.name(),
            Self::Cloud(action) => action.name(),
            Self::Managed(action) => action.name(),
            Self::Hub(_, action) => action.name(),
            Self::Machine(_, action) => action.name(),
        }
    }

    pub fn id(&self) -> String {
        let scope = match self {
            // Any controller will do for it.
            Self::Machine(_, MachineAction::Publish(_)) => return self.name().to_owned(),
            Self::Machine(machine, _) => machine.node_name.clone(),
            Self::Cluster(ClusterAction::CheckRelease { version, arch, .. }) => format!("{version}/{arch}"),
            Self::Cluster(ClusterAction::Adjust(which)) => which.as_str().into(),
            Self::Cluster(ClusterAction::ApplyObject(object) | ClusterAction::ApplyCorefile(object)) => {
                ObjectId::of(object).key()
            }
            Self::Cluster(ClusterAction::PruneObject(id)) => id.key(),
            Self::Cluster(ClusterAction::Chart(action)) => action.release().to_string(),
            Self::Cluster(ClusterAction::RestoreAddon { addon, .. }) => addon.as_str().into(),
            Self::Cloud(action) if let Some(scope) = action.scope() => scope,
            Self::Managed(action) if let Some(scope) = action.scope() => scope.into(),
            Self::Hub(_, HubAction::RepairAgent { agent, .. }) => agent.field().into(),
            _ => return self.name().to_owned(),
        };
        format!("{}/{scope}", self.name())
    }

    pub fn summary(&self) -> String {
        match self {
            Self::Record(change) => change.summary(),
            Self::Cluster(action) => action.summary(),
            Self::Cloud(action) => action.summary(),
            Self::Managed(action) => action.summary(),
            Self::Hub(hub, action) => action.summary(hub),
            Self::Machine(machine, action) => action.summary(machine),
        }
    }
}

impl RecordChange {
    fn name(&self) -> &'static str {
        self.into()
    }

    fn summary(&self) -> String {
        match self {
            Self::Enroll { machines, .. } => format!("Record the identity of {}", count(machines.len(), "host")),
            Self::Establish(_) => "Record the cluster as established".into(),
            Self::Identify(_) => "Record the identity of the cluster's data".into(),
            Self::Forget(machines) => format!("Forget {}", count(machines.len(), "host")),
            Self::BeginUpgrade { to, .. } => {
                format!("Begin to upgrade to {}: the controllers one by one, then the workers", to.version)
            }
            Self::WithdrawUpgrade(to) => format!("Withdraw the upgrade, and stay at {}", to.version),
            Self::Encrypt { backup: Some(_), .. } => "Add the backup's keys to those that read Secrets".into(),
            Self::Encrypt { encryption, .. } if encryption.is_settled() => "Retire the old keys of Secrets".into(),
            Self::Encrypt { encryption, .. } if encryption.writes_with_newest() => {
                "Have Secrets written with the new key, now that every API server reads it".into()
            }
            Self::Encrypt { .. } => "Make a new key for Secrets".into(),
            Self::BeginRollout(_) => {
                "Begin to roll out the config: the controllers one by one, then the workers that it affects".into()
            }
            Self::BeginRestore(_) => "Begin to restore: every controller is wiped, and its data lost".into(),
            Self::ClearForRestore { .. } => "Record that no controller holds the old data".into(),
            Self::Checkpoint(_) => "Record how far the job has come".into(),
            Self::NoteBackup(_) => "Record the time of the backup".into(),
            Self::Trust(machine) => format!("Trust the new host key of {}", machine.node_name),
            Self::Cloud(change) => change.summary(),
            Self::Managed(_) => "Record what the service has, and is about to be asked for".into(),
            Self::Hub(hub, _) => format!("Record what is ours in {hub}"),
        }
    }
}

impl ClusterAction {
    fn name(&self) -> &'static str {
        self.into()
    }

    fn summary(&self) -> String {
        match self {
            Self::CheckRelease { version, arch, .. } => format!("Fetch the checksums of {version} for {arch}"),
            Self::CheckUpgradeController => "Check that system-upgrade-controller is installed".into(),
            Self::Adjust(Adjustment::AccessRoles) => "Bind the roles that kubeconfigs use".into(),
            Self::Adjust(Adjustment::ProxyFailover) => "Let kube-proxy fail over among the controllers".into(),
            Self::Adjust(Adjustment::DnsSpread) => "Spread CoreDNS over the nodes".into(),
            Self::AwaitRegistered(nodes) => {
                format!("Wait for {} to register, then plan networking and templates", count(nodes.len(), "node"))
            }
            Self::AwaitReady(nodes) => format!("Wait for {} to be Ready", count(nodes.len(), "node")),
            Self::Backup { via, .. } => format!("Back up etcd and the keys, through {}", via.node_name),
            Self::ApplyObject(object) => format!("Apply {}", ObjectId::of(object).key()),
            Self::ApplyCorefile(object) => format!("Apply {}, and restart CoreDNS", ObjectId::of(object).key()),
            Self::PruneObject(id) => format!("Delete {}", id.key()),
            Self::Chart(action) => action.summary(),
            Self::AwaitHealthy => "Wait for the cluster to work".into(),
            Self::RestoreAddon { addon, objects, restarts } => {
                let keys: Vec<_> = objects.iter().map(|(id, _)| id.key()).collect();
                let restart = if *restarts { format!(", and restart {}", addon.as_str()) } else { String::new() };
                format!("Put back {}{restart}", keys.join(", "))
            }
            Self::ApproveCertificates(machines) => {
                format!("Approve the serving certificates of {}", count(machines.len(), "kubelet"))
            }
            Self::RewriteSecrets => "Store every Secret anew, under the new key".into(),
            Self::DeleteNodes(names) => {
                format!("Delete the Nodes of machines that have left: {}", some_of(names, 10, ", "))
            }
        }
    }
}

impl MachineAction {
    fn name(&self) -> &'static str {
        self.into()
    }

    fn summary(&self, machine: &Machine) -> String {
        let node = &machine.node_name;
        let role = if machine.role.is_controller() { "controller" } else { "worker" };
        match self {
            Self::Claim(_) => format!("Claim {node} for this cluster"),
            Self::InstallPackages => format!("Install the missing packages on {node}"),
            Self::ConfigureFirewall { reloads, .. } => {
                let note = if *reloads { ", whose reload interrupts it" } else { "" };
                format!("Let the cluster's traffic through the firewall of {node}{note}")
            }
            Self::InstallRuntime { runtime, .. } => format!("Install {runtime} on {node}"),
            Self::StageRuntime { runtime, .. } => format!("Fetch {runtime} onto {node}"),
            Self::Configure(files) if files.is_empty() => format!("Start the services on {node}"),
            Self::Configure(files) => {
                let mut readers: Vec<_> = files.iter().filter_map(|file| file.read_by).collect();
                readers.dedup();
                let note =
                    if readers.is_empty() { String::new() } else { format!(", restarting {}", readers.join(", ")) };
                let files = match &files[..] {
                    [only] => only.path.clone(),
                    _ => count(files.len(), "file"),
                };
                format!("Write {files} and start the services on {node}{note}")
            }
            Self::CheckSettings(version) => format!("Have {version} check the config, on {node}"),
            Self::Publish(addons) if addons.is_empty() => format!("Store the config in the cluster, from {node}"),
            Self::Publish(addons) => {
                let names: Vec<_> = addons.iter().map(|addon| addon.as_str()).collect();
                format!("Store the config in the cluster, and install {} anew, from {node}", names.join(" and "))
            }
            Self::Restart { files, programs } => {
                let paths: Vec<_> = files.iter().map(|file| &file.path).collect();
                let note =
                    if paths.is_empty() { String::new() } else { format!(", with {}", some_of(&paths, 10, ", ")) };
                format!("Restart {} on {node}{note}", Vec::from_iter(programs.iter().cloned()).join(", "))
            }
            Self::RemoveFiles(paths) => format!("Remove {} from {node}", some_of(paths, 10, ", ")),
            Self::InstallRelease { version, .. } => format!("Install {version} on {node}"),
            Self::Stage { version, .. } => format!("Fetch {version} onto {node}"),
            Self::Initialize { from_backup: false, .. } => format!("Initialise the cluster on {node}"),
            Self::Initialize { from_backup: true, .. } => format!("Start the cluster from the backup on {node}"),
            Self::Join { .. } => format!("Join {node} as a {role}"),
            Self::Upgrade { from, to, .. } => {
                let runtime = from.runtime_change(to).map(|it| format!(", with {it}")).unwrap_or_default();
                match from.version == to.version {
                    true => format!("Apply the config to {node}{runtime}, and restart what it affects"),
                    false => format!("Upgrade {node} to {}{runtime}", to.version),
                }
            }
            Self::Hooks(point) => format!("Run the {} hooks on {node}", point.as_str()),
            Self::ConfigureNetwork { interrupts: true, .. } => {
                format!("Change the encapsulation on {node}, whose pods lose other nodes until those have changed too")
            }
            Self::ConfigureNetwork { .. } => format!("Set up networking on {node}"),
            Self::RestoreFiles { .. } => format!("Put back the altered Kubernetes files on {node}"),
            Self::Register { .. } => {
                format!("Restart the kubelet on {node} so that it registers again, which restarts its pods")
            }
            Self::RestartWorkloads => {
                format!("Restart the containers on {node}, which know later data than the backup")
            }
            Self::ApplyTemplate { evicts, .. } => {
                format!("Apply the template of pool {} to {node}{}", machine.pool, template::eviction_note(*evicts))
            }
            Self::Drain { .. } => format!("Cordon and drain {node}"),
            Self::AwaitDetached => format!("Wait for the volumes of {node} to be detached"),
            Self::Uncordon => format!("Uncordon {node}"),
            Self::Reboot(_) => format!("Reboot {node}"),
            Self::RenewCertificates(_) => format!("Renew the certificates on {node}, and restart what uses them"),
            Self::AuthorizeKey(credential) => format!("Authorise the key of {credential} on {node}"),
            Self::RevokeKey(credential) => format!("Revoke the key of {credential} on {node}"),
            Self::VerifyHostKey => format!("Check that {node} shows the approved host key"),
            Self::StageBackup { order, .. } => format!("Copy the snapshot of {} to {node}, and check it", order.backup),
            Self::KeepSnapshot(_) => {
                format!("Leave a snapshot of etcd on {node}; no backup is taken without spec.backup")
            }
            Self::LeaveEtcd { via } => format!("Remove {node} from etcd, through {}", via.node_name),
            Self::DeleteNode { local_volumes } if local_volumes.is_empty() => format!("Delete the Node {node}"),
            Self::DeleteNode { local_volumes } => {
                format!("Delete the Node {node}, which has the only data of {}", some_of(local_volumes, 10, ", "))
            }
            Self::Wipe => format!("Clear what is left of Kubernetes on {node}"),
            Self::Release => format!("Reset {node} and give up its claim"),
        }
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
