//! What each step costs a running cluster. That decides what a correction may do, and what may follow a lost reply,
//! so no match here has a catch-all: a new step does not compile until someone has judged it.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::{Action, ClusterAction, MachineAction, RecordChange};
use crate::{
    charts::ChartAction,
    cloud::{CloudAction, CloudChange},
    hub::HubAction,
    managed::ManagedAction,
    spec::HookPoint,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    None,
    /// It interrupts something that is running.
    Disruptive,
    /// It deletes something that cannot be brought back.
    Destructive,
}

fn disruptive_if(disrupts: bool) -> Impact {
    if disrupts { Impact::Disruptive } else { Impact::None }
}

impl Action {
    pub fn impact(&self) -> Impact {
        match self {
            Self::Record(change) => change.impact(),
            Self::Cluster(action) => action.impact(),
            Self::Cloud(action) => action.impact(),
            Self::Managed(action) => action.impact(),
            Self::Hub(_, action) => action.impact(),
            Self::Machine(_, action) => action.impact(),
        }
    }
}

impl RecordChange {
    fn impact(&self) -> Impact {
        use RecordChange::*;
        match self {
            Cloud(change) => change.impact(),
            BeginRestore(_) => Impact::Destructive,
            BeginRollout(_) | BeginUpgrade { .. } => Impact::Disruptive,
            Enroll { .. } | Establish(_) | Identify(_) | Forget(_) | WithdrawUpgrade(_) | Encrypt { .. } => {
                Impact::None
            }
            ClearForRestore { .. } | Checkpoint(_) | NoteBackup(_) | Trust(_) | Managed(_) | Hub(..) => Impact::None,
        }
    }
}

impl ClusterAction {
    fn impact(&self) -> Impact {
        use ClusterAction::*;
        match self {
            PruneObject(_) | DeleteNodes(_) | Chart(ChartAction::Uninstall(_)) => Impact::Destructive,
            Chart(ChartAction::Install(_) | ChartAction::Repair(_)) => Impact::None,
            ApplyCorefile(_) | Chart(ChartAction::Upgrade(_)) => Impact::Disruptive,
            RestoreAddon { restarts, .. } => disruptive_if(*restarts),
            CheckRelease { .. } | CheckUpgradeController | AwaitRegistered(_) | AwaitReady(_) | AwaitHealthy => {
                Impact::None
            }
            Adjust(_) | Backup { .. } | ApplyObject(_) | ApproveCertificates(_) | RewriteSecrets => Impact::None,
        }
    }
}

impl MachineAction {
    fn impact(&self) -> Impact {
        use MachineAction::*;
        match self {
            LeaveEtcd { .. } | DeleteNode { .. } | Wipe | Release => Impact::Destructive,
            Drain { .. } | Upgrade { .. } | Restart { .. } | Reboot(_) => Impact::Disruptive,
            RenewCertificates(_) | RestartWorkloads => Impact::Disruptive,
            Hooks(HookPoint::BeforeUpgrade | HookPoint::BeforeReset) => Impact::Disruptive,
            RestoreFiles { disruptive } => disruptive_if(*disruptive),
            ApplyTemplate { evicts, .. } => disruptive_if(*evicts),
            ConfigureFirewall { reloads, .. } => disruptive_if(*reloads),
            ConfigureNetwork { interrupts, .. } => disruptive_if(*interrupts),
            Publish(addons) => disruptive_if(!addons.is_empty()),
            Hooks(HookPoint::BeforeJoin | HookPoint::AfterJoin | HookPoint::AfterUpgrade) => Impact::None,
            Claim(_) | InstallPackages | InstallRuntime { .. } | StageRuntime { .. } | Configure(_) => Impact::None,
            RemoveFiles(_) | InstallRelease { .. } | Stage { .. } | Initialize { .. } | Join { .. } => Impact::None,
            Register { restarts } => disruptive_if(*restarts),
            CheckSettings(_) | AwaitDetached | Uncordon | AuthorizeKey(_) | RevokeKey(_) => Impact::None,
            VerifyHostKey | StageBackup { .. } | KeepSnapshot(_) => Impact::None,
        }
    }
}

impl CloudChange {
    fn impact(&self) -> Impact {
        use CloudChange::*;
        match self {
            Condemn(_) | Retire(_) | GiveUp { .. } => Impact::Destructive,
            Order(_) | Note { .. } | Forget { .. } | Leave(_) => Impact::None,
        }
    }
}

impl CloudAction {
    fn impact(&self) -> Impact {
        use CloudAction::*;
        match self {
            Delete(_) | Purge(_) | DeleteServers(_) => Impact::Destructive,
            CheckCatalogue(_) | Create(_) | Edit(..) | CreateServers(_) | AwaitServers(_) => Impact::None,
            ReplaceHostKey(_) | Start(_) | Attach(_) | SetKeys(_) => Impact::None,
        }
    }
}

impl ManagedAction {
    pub fn impact(&self) -> Impact {
        use ManagedAction::*;
        match self {
            DeleteLoadBalancers | DeleteCluster(_) | DeletePool { .. } => Impact::Destructive,
            UpgradeCluster(_) | UpgradePool { .. } | DrainPool(_) => Impact::Disruptive,
            CreateAddon(_) | UpgradeAddon { .. } => Impact::Disruptive,
            UpdatePool(change) => change.impact(),
            ApplyTemplate { evicts, .. } => disruptive_if(*evicts),
            CreateCluster | SetUpdatePolicy(_) | CreatePool { .. } => Impact::None,
            AwaitCluster | AwaitAddon(_) | AwaitPool { .. } => Impact::None,
        }
    }
}

impl HubAction {
    fn impact(&self) -> Impact {
        use HubAction::*;
        match self {
            Deregister { .. } | RemoveAgent => Impact::Destructive,
            Register | DisableUpgrades { .. } | InstallAgent { .. } => Impact::None,
            Customize { .. } | RepairAgent { .. } | Redeploy { .. } => Impact::None,
        }
    }
}
