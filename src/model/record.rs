//! The identities that a cluster has acquired. Only the job that holds its epoch writes them.

use super::{
    spec::{Login, Role},
    version::Version,
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
};
use uuid::Uuid;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Record {
    /// Set before any join or kubeconfig. From then on the cluster is never initialised again.
    pub established: bool,
    /// The one controller that may initialise the cluster, chosen before it does.
    pub founder: Option<MachineId>,
    pub version: Option<ResolvedVersion>,
    /// Every machine that may carry our claim.
    pub machines: Vec<Machine>,
    /// Bastions' host keys, by name.
    pub bastion_keys: BTreeMap<String, String>,
    /// Set while commands from some run may be on their way, so that the next run fences the hosts even if it has
    /// nothing to do.
    pub unsettled: bool,
}

impl Record {
    /// The credentials that its machines still need, whether or not the spec names them.
    pub fn credentials(&self) -> BTreeSet<String> {
        self.machines.iter().flat_map(|machine| machine.login.credentials()).map(str::to_owned).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ResolvedVersion {
    pub version: Version,
    /// The channel that gave it, unless the spec pinned it.
    pub channel: Option<String>,
    pub resolved_at: DateTime<Utc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MachineId(pub Uuid);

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
}
