//! The identities that a cluster has acquired. Only the job that holds its epoch writes them.

use super::{
    action::RecordChange,
    spec::{Login, Role},
    version::Version,
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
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
    /// SHA-256 of the cluster's CA certificate, set once its keys are stored.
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
}

impl Record {
    /// Until then, its version and settings can still be corrected: any attempt so far is known to have failed.
    pub fn may_be_initialised(&self) -> bool {
        self.established || (self.founder.is_some() && self.unsettled)
    }

    /// The credentials that its machines still need, whether or not the spec names them.
    pub fn credentials(&self) -> BTreeSet<String> {
        self.machines.iter().flat_map(|machine| machine.login.credentials()).map(str::to_owned).collect()
    }

    pub fn apply(&mut self, change: &RecordChange) {
        match change {
            RecordChange::Enroll { machines, bastion_keys, founder } => {
                let ids: BTreeSet<_> = machines.iter().map(|machine| machine.id).collect();
                let routes: BTreeSet<_> = machines.iter().map(|machine| machine.login.route()).collect();
                self.machines.retain(|known| !ids.contains(&known.id) && !routes.contains(&known.login.route()));
                self.machines.extend(machines.iter().map(|machine| Machine::clone(machine)));
                self.bastion_keys.extend(bastion_keys.clone());
                self.founder = founder.or(self.founder);
            }
            RecordChange::Establish => self.established = true,
            RecordChange::Identify(id) => self.state_id = Some(id.clone()),
            RecordChange::Forget(ids) => {
                self.machines.retain(|machine| !ids.contains(&machine.id));
                self.founder.take_if(|founder| !self.established && ids.contains(founder));
                let bastions = self.machines.iter().filter_map(|machine| machine.login.bastion.as_ref());
                let in_use: BTreeSet<_> = bastions.map(|bastion| bastion.name()).collect();
                self.bastion_keys.retain(|name, _| in_use.contains(name));
            }
        }
    }
}

impl Login {
    /// Tells hosts apart even where two bastions hide the same address.
    pub fn route(&self) -> String {
        match &self.bastion {
            Some(bastion) => format!("{} via {}", self.name(), bastion.name()),
            None => self.name(),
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
}
