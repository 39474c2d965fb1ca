//! Amazon EKS, with managed node groups.

mod addons;
mod calls;
mod credential;
mod forms;
mod key;
mod replies;
mod rules;
mod service;
mod spec;
mod updates;

pub use credential::EksCredential;
pub use spec::*;

use calls::{Calls, DIALECT, Role};
use key::Key;

use super::{Client, ManagedService, Pools};
use crate::client::api::{Cause, Error, unless};
use async_trait::async_trait;
use base64::{Engine, engine::general_purpose::STANDARD};
use chrono::{DateTime, Utc};
use forms::filled;
use futures::future::try_join_all;
use kubewright_core::{
    managed::{ManagedAction, ManagedFacts, Size, State, minor_in},
    template::node_taint,
};
use kubewright_transport::kubernetes::api::{ApiAccess, Proof};
use replies::{Cluster, ClusterVersion};
use serde_json::{Value, json};

const MARK: &str = "kubewright.io/cluster";

pub struct Account<'a> {
    pub calls: Calls<'a>,
    pub client: Client<'a>,
    pub settings: &'a Eks,
}

impl Account<'_> {
    fn name(&self) -> &str {
        self.settings.name.as_deref().unwrap_or(self.client.owner.name)
    }

    fn path(&self, rest: &str) -> String {
        format!("clusters/{}{rest}", self.name())
    }

    fn group(&self, name: &str, rest: &str) -> String {
        self.path(&format!("/node-groups/{name}{rest}"))
    }

    /// The call goes by name, so a last look makes sure that no successor has taken that.
    async fn delete(&self, path: &str, id: &str, found: Option<(String, State)>) -> Result<(), Error> {
        match found {
            Some((own, state)) if own == id && state != State::Deleting => self.calls.delete(path).await,
            _ => Ok(()),
        }
    }

    /// It only gives a warning, so a key need not be allowed to ask.
    async fn extended_support(&self) -> Option<Vec<u32>> {
        let versions = self.calls.list::<ClusterVersion>("cluster-versions", &[]).await.ok()?;
        let extended = versions.iter().filter(|it| it.version_status == "EXTENDED_SUPPORT");
        extended.map(|it| minor_in(&it.cluster_version)).collect()
    }

    async fn create_cluster(&self) -> Result<(), Error> {
        let eks = self.settings;
        let body = json!({
            "name": self.name(),
            "version": self.client.owner.spec.pinned_minor().map(|minor| format!("1.{minor}")),
            "roleArn": eks.role_arn,
            "resourcesVpcConfig": filled(json!({"subnetIds": eks.subnets, "securityGroupIds": eks.security_groups})),
            "accessConfig": {"authenticationMode": "API_AND_CONFIG_MAP", "bootstrapClusterCreatorAdminPermissions": true},
            "bootstrapSelfManagedAddons": self.settings.addons(self.client.owner.spec).is_empty(),
            "tags": {MARK: self.client.owner.uid},
        });
        self.calls.write("clusters", filled(body)).await.map(drop)
    }

    async fn create_group(&self, name: &str, pool: &str, size: Size) -> Result<(), Error> {
        let spec = self.client.owner.spec;
        let pool = spec.pool(pool).and_then(|pool| Some((pool, pool.eks.as_ref()?)));
        let (pool, eks) = pool.ok_or_else(|| Error::refused("the spec has no such pool"))?;
        let template = service::carried(&pool.template);
        let is_reached = |minor| spec.pinned_minor().is_none_or(|pinned| pinned == minor);
        let release = eks.release_version.as_ref().filter(|_| self.client.record.minor.is_some_and(is_reached));
        let body = json!({
            "nodegroupName": name,
            "nodeRole": self.settings.node_role_arn,
            "subnets": if eks.subnets.is_empty() { &self.settings.subnets } else { &eks.subnets },
            "instanceTypes": eks.instance_types,
            "capacityType": if eks.spot { "SPOT" } else { "ON_DEMAND" },
            "diskSize": eks.disk_size,
            "amiType": eks.ami_type,
            "releaseVersion": release,
            "scalingConfig": {"minSize": size.min, "maxSize": size.max, "desiredSize": size.desired},
            "labels": template.labels,
            "taints": template.taints.iter().map(|it| forms::taint(&node_taint(it))).collect::<Value>(),
            "tags": {MARK: self.client.owner.uid},
        });
        self.calls.write(&self.path("/node-groups"), filled(body)).await.map(drop)
    }
}

#[async_trait]
impl ManagedService for Account<'_> {
    async fn inventory(&self, wanted: Pools<'_>) -> Result<ManagedFacts, Error> {
        let (found, mut facts) = (self.calls.find::<Cluster>(&self.path("")).await?, ManagedFacts::default());
        if matches!(wanted, Pools::All) {
            facts.extended_support = self.extended_support().await;
        }
        let Some(found) = found else { return Ok(facts) };
        let cluster = forms::cluster(&found)?;
        let is_marked = found.tags.is_some_and(|tags| tags.get(MARK) == Some(&self.client.owner.uid.to_string()));
        if !is_marked && !self.client.is_importing && self.client.record.id.as_ref() != Some(&cluster.id) {
            return Ok(ManagedFacts { is_name_taken: true, ..facts });
        }
        let names: Vec<String> = match wanted {
            Pools::All => {
                unless(Cause::NotFound, self.calls.list(&self.path("/node-groups"), &[]).await)?.unwrap_or_default()
            }
            Pools::Only(name) => name.into_iter().map(String::from).collect(),
        };
        let paths: Vec<_> = names.iter().map(|name| self.group(name, "")).collect();
        let groups = try_join_all(paths.iter().map(|path| self.calls.find(path))).await?;
        facts.pools = groups.into_iter().flatten().map(forms::pool).collect::<Result<_, _>>()?;
        if found.condition.status == "ACTIVE" && !matches!(wanted, Pools::Only(Some(_))) {
            facts.addons = Some(self.addons(cluster.minor).await?);
        }
        Ok(ManagedFacts { cluster: Some(cluster), ..facts })
    }

    async fn api_access(&self) -> Result<ApiAccess, Error> {
        let (cluster, key) = (self.calls.find::<Cluster>(&self.path("")).await?, self.calls.key().await?);
        let read = |cluster: Cluster| {
            forms::cluster(&cluster).ok().filter(|it| self.client.record.id.as_ref() == Some(&it.id))?;
            Some(ApiAccess {
                url: cluster.endpoint?.parse().ok()?,
                authority: Some(STANDARD.decode(cluster.certificate_authority?.data?).ok()?),
                proof: Proof::Token(key.token(self.name())?),
            })
        };
        cluster.and_then(read).ok_or_else(|| Error::new(Cause::Unclear, "EKS: the cluster has no endpoint or no CA"))
    }

    async fn perform(&self, action: &ManagedAction, since: DateTime<Utc>) -> Result<(), Error> {
        match action {
            ManagedAction::CreateCluster => self.create_cluster().await,
            ManagedAction::UpgradeCluster(minor) => self.upgrade_cluster(*minor, since).await,
            ManagedAction::DeleteCluster(id) => {
                let found = self.calls.find(&self.path("")).await?.as_ref().map(forms::cluster).transpose()?;
                self.delete(&self.path(""), id, found.map(|it| (it.id, it.state))).await
            }
            ManagedAction::CreateAddon(name) => self.create_addon(name).await,
            ManagedAction::UpgradeAddon { name, version } => self.upgrade_addon(name, version, since).await,
            ManagedAction::CreatePool { name, pool, size } => self.create_group(name, pool, *size).await,
            ManagedAction::UpdatePool(change) => self.configure(&change.name, forms::deltas(change)).await,
            ManagedAction::UpgradePool { name, minor, release } => {
                self.upgrade_group(name, *minor, release.as_deref(), since).await
            }
            ManagedAction::DeletePool { name, id } => {
                let found = self.calls.find(&self.group(name, "")).await?.map(forms::pool).transpose()?;
                self.delete(&self.group(name, ""), id, found.map(|(_, it)| (it.id, it.state))).await
            }
            other => Err(Error::refused(format!("EKS has no call for {}", other.name()))),
        }
    }
}
