//! Amazon EKS, with managed node groups.

mod forms;
mod key;

pub use key::Key;

use super::{
    api::{Api, Call, Cause, Dialect, Error, unless},
    budget::Allowance,
    items,
    managed::{Client, ManagedService, Pools},
    text,
};
use crate::{
    kubernetes::api::{Entrance, Proof},
    model::{
        managed::{ManagedAction, ManagedFacts, Size, carried},
        spec::{Distribution, Eks, Fixed},
        template::node_taint,
    },
};
use async_trait::async_trait;
use base64::{Engine, engine::general_purpose::STANDARD};
use chrono::{DateTime, Utc};
use forms::filled;
use futures::future::try_join_all;
use http::Method;
use serde_json::{Value, json};
use url::Url;
use uuid::Uuid;

const MARK: &str = "kubewright.io/cluster";

pub static DIALECT: Dialect = Dialect {
    name: "EKS",
    allowance: Allowance { burst: 600.0, per_second: 10.0 },
    request_id: "x-amzn-requestid",
    explain: |status, body| {
        let code = text(&body["__type"]).split(':').next().unwrap_or_default();
        let message = body["message"].as_str().unwrap_or(text(&body["Message"]));
        let cause = match status {
            429 => Cause::Throttled,
            404 if code == "ResourceNotFoundException" => Cause::NotFound,
            409 if message.contains("already exists") => Cause::Exists,
            400 if message.starts_with("No changes needed") => Cause::Exists,
            409 => Cause::Busy,
            400..500 => Cause::Refused,
            _ => Cause::Unclear,
        };
        (cause, format!("{code}: {message}"))
    },
    next_page: |page| Some(("nextToken", page["nextToken"].as_str().filter(|it| !it.is_empty())?.to_owned())),
};

pub struct Account<'a> {
    pub api: Api<'a>,
    pub base: Url,
    pub key: Key,
    pub client: Client<'a>,
    pub settings: &'a Eks,
}

impl Account<'_> {
    fn name(&self) -> &str {
        self.settings.name.as_deref().unwrap_or(self.client.owner.name)
    }

    fn call(&self, method: Method, path: &str) -> Call {
        let key = self.key.clone();
        Call::new(method, &self.base, path).signed(move |method, url, body| key.headers(method, url, body))
    }

    fn path(&self, rest: &str) -> String {
        format!("clusters/{}{rest}", self.name())
    }

    fn group(&self, name: &str, rest: &str) -> String {
        self.path(&format!("/node-groups/{name}{rest}"))
    }

    async fn find(&self, path: &str, field: &str) -> Result<Option<Value>, Error> {
        let reply = unless(Cause::NotFound, self.api.send(&self.call(Method::GET, path)).await)?;
        Ok(reply.map(|mut reply| reply[field].take()))
    }

    /// The token makes the retries of one step safe. Later steps are kept apart by names and versions.
    async fn write(&self, path: &str, mut body: Fixed) -> Result<Value, Error> {
        body.insert("clientRequestToken".into(), Uuid::new_v4().to_string().into());
        let reply = self.api.send(&self.call(Method::POST, path).json(&body.into()).repeatable()).await;
        unless(Cause::Exists, reply).map(Option::unwrap_or_default)
    }

    async fn delete(&self, path: &str, field: &str) -> Result<(), Error> {
        if self.find(path, field).await?.is_none_or(|it| it["status"] == "DELETING") {
            return Ok(());
        }
        unless(Cause::NotFound, self.api.send(&self.call(Method::DELETE, path)).await).map(drop)
    }

    async fn create_cluster(&self) -> Result<(), Error> {
        let eks = self.settings;
        let body = json!({
            "name": self.name(),
            "version": self.client.owner.spec.pinned_minor().map(|minor| format!("1.{minor}")),
            "roleArn": eks.role_arn,
            "resourcesVpcConfig": filled(json!({"subnetIds": eks.subnets, "securityGroupIds": eks.security_groups})),
            "accessConfig": {"authenticationMode": "API_AND_CONFIG_MAP", "bootstrapClusterCreatorAdminPermissions": true},
            "tags": {MARK: self.client.owner.uid},
        });
        self.write("clusters", filled(body)).await.map(drop)
    }

    async fn create_group(&self, name: &str, pool: &str, size: Size) -> Result<(), Error> {
        let pool = self.client.owner.spec.pool(pool).and_then(|pool| Some((&pool.template, pool.eks.as_ref()?)));
        let (asked, eks) = pool.ok_or_else(|| Error::refused("the spec has no such pool"))?;
        let template = carried(Distribution::Eks, asked);
        let body = json!({
            "nodegroupName": name,
            "nodeRole": self.settings.node_role_arn,
            "subnets": if eks.subnets.is_empty() { &self.settings.subnets } else { &eks.subnets },
            "instanceTypes": eks.instance_types,
            "capacityType": if eks.spot { "SPOT" } else { "ON_DEMAND" },
            "diskSize": eks.disk_size,
            "amiType": eks.ami_type,
            "scalingConfig": {"minSize": size.min, "maxSize": size.max, "desiredSize": size.desired},
            "labels": template.labels,
            "taints": template.taints.iter().map(|it| forms::taint(&node_taint(it))).collect::<Value>(),
            "tags": {MARK: self.client.owner.uid},
        });
        self.write(&self.path("/node-groups"), filled(body)).await.map(drop)
    }

    fn updates(&self, group: Option<&str>, rest: &str) -> Call {
        let call = self.call(Method::GET, &self.path(&format!("/updates{rest}")));
        group.into_iter().fold(call, |call, group| call.query("nodegroupName", group))
    }

    async fn update(&self, group: Option<&str>, id: &Value) -> Result<Value, Error> {
        Ok(self.api.send(&self.updates(group, &format!("/{}", text(id)))).await?["update"].take())
    }

    async fn configure(&self, name: &str, deltas: Fixed) -> Result<(), Error> {
        let update = self.write(&self.group(name, "/update-config"), deltas).await?["update"].take();
        if update["status"] != "InProgress" {
            return Ok(());
        }
        let is_done = || async {
            let update = self.update(Some(name), &update["id"]).await?;
            failure(&update, Cause::Failed).map_or(Ok(update["status"] != "InProgress"), Err)
        };
        self.api.follow(&format!("the update of {name}"), is_done).await
    }

    /// After a failed upgrade the status is ACTIVE again, and only the update knows why.
    async fn upgrade(&self, group: Option<&str>, minor: u32, since: DateTime<Utc>) -> Result<(), Error> {
        let version = format!("1.{minor}");
        for id in self.api.list(&self.updates(group, ""), "updateIds").await? {
            let update = self.update(group, &id).await?;
            let is_it = items(&update["params"]).iter().any(|it| it["type"] == "Version" && it["value"] == version);
            let is_recent =
                update["createdAt"].as_f64().is_some_and(|at| at * 1000.0 >= since.timestamp_millis() as f64);
            match failure(&update, Cause::Refused) {
                Some(error) if is_it && is_recent => return Err(error),
                None if is_it => return Ok(()),
                _ => {}
            }
        }
        let path = group.map_or_else(|| self.path("/updates"), |name| self.group(name, "/update-version"));
        self.write(&path, filled(json!({"version": version}))).await.map(drop)
    }
}

fn failure(update: &Value, cause: Cause) -> Option<Error> {
    let reasons = items(&update["errors"])
        .iter()
        .map(|it| format!("; {}: {}", text(&it["errorCode"]), text(&it["errorMessage"])));
    let message = format!(
        "EKS: the update {} is {}{}",
        text(&update["id"]),
        text(&update["status"]),
        reasons.collect::<String>()
    );
    matches!(text(&update["status"]), "Failed" | "Cancelled").then(|| Error::new(cause, message))
}

#[async_trait]
impl ManagedService for Account<'_> {
    async fn inventory(&self, wanted: Pools<'_>) -> Result<ManagedFacts, Error> {
        let Some(found) = self.find(&self.path(""), "cluster").await? else { return Ok(ManagedFacts::default()) };
        let cluster = forms::cluster(&found)
            .ok_or_else(|| Error::new(Cause::Unclear, "EKS: the cluster has no ARN or no version"))?;
        let is_marked = found["tags"][MARK] == self.client.owner.uid.to_string();
        if !is_marked && !self.client.is_importing && self.client.record.id.as_ref() != Some(&cluster.id) {
            return Ok(ManagedFacts { is_name_taken: true, ..ManagedFacts::default() });
        }
        let paths: Vec<_> = match wanted {
            Pools::All => {
                let names = self.api.list(&self.call(Method::GET, &self.path("/node-groups")), "nodegroups").await;
                unless(Cause::NotFound, names)?.iter().flatten().map(|name| self.group(text(name), "")).collect()
            }
            Pools::Only(name) => name.iter().map(|name| self.group(name, "")).collect(),
        };
        let groups = try_join_all(paths.iter().map(|path| self.find(path, "nodegroup"))).await?;
        let pools = groups.iter().flatten().map(forms::pool).collect();
        Ok(ManagedFacts { cluster: Some(cluster), pools, ..ManagedFacts::default() })
    }

    async fn entrance(&self) -> Result<Entrance, Error> {
        let cluster = self.find(&self.path(""), "cluster").await?.unwrap_or_default();
        let read = || {
            forms::cluster(&cluster).filter(|it| self.client.record.id.as_ref() == Some(&it.id))?;
            Some(Entrance {
                url: text(&cluster["endpoint"]).parse().ok()?,
                authority: Some(STANDARD.decode(text(&cluster["certificateAuthority"]["data"])).ok()?),
                proof: Proof::Token(self.key.token(self.name())?),
            })
        };
        read().ok_or_else(|| Error::new(Cause::Unclear, "EKS: the cluster has no endpoint or no CA"))
    }

    async fn perform(&self, action: &ManagedAction, since: DateTime<Utc>) -> Result<(), Error> {
        match action {
            ManagedAction::CreateCluster => self.create_cluster().await,
            ManagedAction::UpgradeCluster(minor) => self.upgrade(None, *minor, since).await,
            ManagedAction::DeleteCluster(_) => self.delete(&self.path(""), "cluster").await,
            ManagedAction::CreatePool { name, pool, size } => self.create_group(name, pool, *size).await,
            ManagedAction::UpdatePool(change) => self.configure(&change.name, forms::deltas(change)).await,
            ManagedAction::UpgradePool { name, minor } => self.upgrade(Some(name), *minor, since).await,
            ManagedAction::DeletePool { name, .. } => self.delete(&self.group(name, ""), "nodegroup").await,
            other => Err(Error::refused(format!("EKS has no call for {}", other.name()))),
        }
    }
}
