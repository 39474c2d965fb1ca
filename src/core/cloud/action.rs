//! The steps that concern a cloud.

use super::{Found, Leftover, Resource, Server, ServerFacts};
use crate::api::problem::some_of;
use chrono::{DateTime, Utc};
use std::net::IpAddr;
use strum::IntoStaticStr;

/// Writes to Postgres only.
#[derive(Clone, Debug, IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum CloudChange {
    #[strum(serialize = "orderServers")]
    Order(Vec<Server>),
    /// What has been learnt of these servers.
    #[strum(serialize = "noteServers")]
    Note { servers: Vec<Server>, api_address: Option<IpAddr>, user: Option<String> },
    #[strum(serialize = "condemnServer")]
    Condemn(String),
    #[strum(serialize = "retireServers")]
    Retire(Vec<String>),
    /// Retires a dead server, which counts towards its pool's cap.
    #[strum(serialize = "giveUpServer")]
    GiveUp { server: String, at: DateTime<Utc> },
    #[strum(serialize = "forgetServers")]
    Forget {
        names: Vec<String>,
        /// Those among them that are still there, and no longer ours to delete.
        unmarked: Vec<String>,
    },
    /// The last step of a delete, which names what it has retained.
    #[strum(serialize = "leaveCloud")]
    Leave(Vec<String>),
}

#[derive(Clone, Debug, IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum CloudAction {
    /// That the types, images and places of these pools exist.
    CheckCatalogue(Vec<String>),
    #[strum(serialize = "createResource")]
    Create(Resource),
    #[strum(serialize = "editResource")]
    Edit(Resource, Found),
    #[strum(serialize = "deleteResource")]
    Delete(Found),
    /// All of one pool.
    CreateServers(Vec<Server>),
    AwaitServers(Vec<String>),
    ReplaceHostKey(Box<Server>),
    #[strum(serialize = "startServer")]
    Start(ServerFacts),
    #[strum(serialize = "attachServer")]
    Attach(ServerFacts),
    #[strum(serialize = "setServerKeys")]
    SetKeys(ServerFacts),
    DeleteServers(Vec<ServerFacts>),
    #[strum(serialize = "deleteResource")]
    Purge(Leftover),
}

fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    some_of(&names.into_iter().collect::<Vec<_>>(), 10, ", ")
}

impl CloudChange {
    pub fn name(&self) -> &'static str {
        self.into()
    }

    pub fn summary(&self) -> String {
        match self {
            Self::Order(servers) => format!("Record the names of {}", listed(servers.iter().map(|it| &it.name))),
            Self::Note { .. } => "Record the cloud's IDs, addresses and host keys".into(),
            Self::Condemn(name) => format!("Mark {name} to leave once it has been replaced"),
            Self::Retire(names) => format!("Mark {} to leave the cluster and be deleted", listed(names)),
            Self::GiveUp { server, .. } => format!("Give {server} up for dead"),
            Self::Forget { names, unmarked } if unmarked.is_empty() => format!("Forget the deleted {}", listed(names)),
            Self::Forget { names, unmarked } => {
                format!("Forget {}; {} lost the cluster's mark, and is not deleted", listed(names), listed(unmarked))
            }
            Self::Leave(retained) if retained.is_empty() => "Record that nothing is left in the cloud".into(),
            Self::Leave(retained) => format!("Retain {}", retained.join(", ")),
        }
    }
}

impl CloudAction {
    pub fn name(&self) -> &'static str {
        self.into()
    }

    /// What tells it from other steps of its name.
    pub fn scope(&self) -> Option<String> {
        Some(match self {
            Self::CheckCatalogue(_) | Self::AwaitServers(_) => return None,
            Self::Create(it) | Self::Edit(it, _) => format!("{}/{}", it.kind.as_str(), it.name),
            Self::Delete(it) => format!("{}/{}", it.resource.kind.as_str(), it.id),
            Self::Purge(it) => it.path.clone(),
            Self::CreateServers(servers) => servers.first()?.name.clone(),
            Self::DeleteServers(servers) => servers.first()?.name.clone(),
            Self::ReplaceHostKey(server) => server.name.clone(),
            Self::Start(it) | Self::Attach(it) | Self::SetKeys(it) => it.name.clone(),
        })
    }

    pub fn summary(&self) -> String {
        let named = |it: &Resource| format!("the {} {}", it.kind.as_str(), it.name);
        match self {
            Self::CheckCatalogue(_) => "Check the types, images and places against the cloud's catalogue".into(),
            Self::Create(it) => format!("Create {}", named(it)),
            Self::Edit(it, _) => format!("Put {} right", named(it)),
            Self::Delete(it) => format!("Delete {}", named(&it.resource)),
            Self::Purge(it) => format!("Delete the {} {}, which an add-on created", it.kind, it.name),
            Self::CreateServers(servers) if servers.iter().all(Server::is_bastion) => {
                format!("Create {}, then plan any private machines", listed(servers.iter().map(|it| &it.name)))
            }
            Self::CreateServers(servers) => format!("Create {}", listed(servers.iter().map(|it| &it.name))),
            Self::AwaitServers(names) => format!("Wait for {} to boot, then plan the joining", listed(names)),
            Self::ReplaceHostKey(it) => format!("Replace the one-time host key of {}", it.name),
            Self::Start(it) => format!("Start {}", it.name),
            Self::Attach(it) => format!("Attach {} to the network", it.name),
            Self::SetKeys(it) => format!("Set the SSH key in the metadata of {}", it.name),
            Self::DeleteServers(servers) => format!("Delete {}", listed(servers.iter().map(|it| &it.name))),
        }
    }

    pub fn creates(&self) -> bool {
        matches!(self, Self::Create(_) | Self::CreateServers(_))
    }
}
