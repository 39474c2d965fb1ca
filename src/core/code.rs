//! The codes of blockers, of unknown facts and of jobs that have failed. Their spellings are public.

use crate::observation::UnknownCode;
use strum::IntoStaticStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum Code {
    /// Why something could not be observed.
    #[strum(transparent)]
    Unknown(UnknownCode),
    AddBeforeRemove,
    AddonFailed,
    AddonRefused,
    AddonUnavailable,
    AddonUnhealthy,
    AddressInUse,
    ApiExposed,
    Cancelled,
    CannotJoin,
    ChannelUnavailable,
    ClockSkew,
    CloudEmpty,
    ClusterDeleted,
    ClusterFailed,
    ClusterGone,
    ClusterNotSettled,
    ClusterPaused,
    ClusterUnhealthy,
    ConnectionLost,
    ControlPlaneLost,
    ControlPlaneNotReady,
    CrashLoop,
    DeletionProtected,
    DuplicateIdentity,
    EndpointInUse,
    EtcdNotReady,
    EtcdUnavailable,
    EtcdVersionRefused,
    FileNotInSpec,
    Held,
    HostBusy,
    HostInUse,
    HostTooSmall,
    #[strum(serialize = "rancherBusy")]
    HubBusy,
    #[strum(serialize = "rancherClusterMismatch")]
    HubClusterMismatch,
    #[strum(serialize = "rancherClusterMissing")]
    HubClusterMissing,
    Internal,
    InvalidNodeName,
    KeeperUnwell,
    KeyNotInForce,
    KeysMissing,
    KubeletUnavailable,
    LimitReached,
    NameTaken,
    NetworkOverlap,
    NoController,
    NoFailureDomain,
    NoFreeAddress,
    NoNodeAddress,
    NodeAddressLost,
    NodeNotDead,
    NodeNotFound,
    NodeNotReady,
    NodeNotSettled,
    NotOneSegment,
    ObjectUnknown,
    PlanChanged,
    PoolFailed,
    PoolNotWhole,
    PoolTimedOut,
    PoolsBusy,
    PortInUse,
    QuorumAtRisk,
    QuorumUnknown,
    ReleaseExists,
    ReleaseNotFound,
    ReleaseUnknown,
    RemovalNotAllowed,
    ReplacementCapped,
    Replacing,
    RolloutHalted,
    RolloutUnfinished,
    ServerFailed,
    ServerUnmarked,
    ServersStarting,
    ServiceBusy,
    ServiceLagging,
    StaleEpoch,
    StateReplaced,
    StepFailed,
    SwapEnabled,
    Timeout,
    UnfitDisk,
    UnfitResolver,
    UnknownMember,
    UnsupportedHost,
    UpgradeUnconfirmed,
    VersionMismatch,
    VersionRefused,
    VersionUnresolved,
}

impl Code {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

impl From<UnknownCode> for Code {
    fn from(code: UnknownCode) -> Self {
        Self::Unknown(code)
    }
}
