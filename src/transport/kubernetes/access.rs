//! Kubeconfigs for callers, and the role bindings that give them their rights.

use super::{
    Api, ApiError, Patch,
    api::{ApiAccess, SERVER_NAME},
    pki::Pki,
};
use base64::{Engine, engine::general_purpose::STANDARD};
use chrono::{DateTime, SubsecRound, Utc};
use kubewright_core::api::kubeconfig::{Kubeconfig, KubeconfigRole};
use serde_json::{Value, json};
use std::time::{Duration, SystemTime};
use uuid::Uuid;

const BINDINGS: &str = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings";
const ACCOUNTS: &str = "/api/v1/namespaces/kube-system/serviceaccounts";
/// Kubernetes gives no shorter token. A kubeconfig that ends sooner loses its account then.
const SHORTEST_TOKEN: Duration = Duration::from_secs(600);
const ROLES: [KubeconfigRole; 3] = [KubeconfigRole::View, KubeconfigRole::Edit, KubeconfigRole::Admin];

/// The group that kubeconfigs share if they cannot be revoked, and the cluster role bound to it.
fn names(role: KubeconfigRole) -> (&'static str, &'static str) {
    match role {
        KubeconfigRole::View => ("kubewright:view", "view"),
        KubeconfigRole::Edit => ("kubewright:edit", "edit"),
        KubeconfigRole::Admin => ("kubewright:admin", "cluster-admin"),
    }
}

fn own_group(id: Uuid) -> String {
    format!("kubewright:kubeconfig:{id}")
}

fn shared_binding(role: KubeconfigRole) -> Value {
    binding(names(role).0, role)
}

fn binding(group: &str, role: KubeconfigRole) -> Value {
    let (cluster_role, rbac) = (names(role).1, "rbac.authorization.k8s.io");
    json!({
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "ClusterRoleBinding",
        "metadata": {"name": group, "labels": {"app.kubernetes.io/managed-by": "kubewright"}},
        "roleRef": {"apiGroup": rbac, "kind": "ClusterRole", "name": cluster_role},
        "subjects": [{"apiGroup": rbac, "kind": "Group", "name": group}],
    })
}

pub async fn roles_are_bound(api: &Api) -> Result<bool, ApiError> {
    let live: Vec<Value> = api.list(BINDINGS, "labelSelector=app.kubernetes.io/managed-by%3Dkubewright&").await?;
    let grants = |binding: &Value| (binding["roleRef"].clone(), binding["subjects"].clone());
    Ok(ROLES.map(shared_binding).iter().all(|wanted| live.iter().any(|live| grants(live) == grants(wanted))))
}

pub async fn bind_roles(api: &Api) -> Result<(), ApiError> {
    for role in ROLES {
        api.patch(&format!("{BINDINGS}/{}", names(role).0), Patch::Apply, &shared_binding(role)).await?;
    }
    Ok(())
}

/// Whom a kubeconfig's holder is to the cluster.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Group,
    /// Where we cannot sign certificates.
    ServiceAccount,
}

fn own_account(id: Uuid) -> String {
    format!("kubewright-kubeconfig-{id}")
}

pub async fn bind(api: &Api, holder: Holder, id: Uuid, role: KubeconfigRole, caller: &str) -> Result<(), ApiError> {
    let (mut binding, mut asker) = (binding(&own_group(id), role), json!({"groups": [own_group(id)]}));
    if holder == Holder::ServiceAccount {
        let (name, kind) = (own_account(id), "ServiceAccount");
        let account = json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}});
        api.patch(&format!("{ACCOUNTS}/{name}"), Patch::Apply, &account).await?;
        binding["subjects"] = json!([{"kind": kind, "namespace": "kube-system", "name": name}]);
        asker = json!({"user": format!("system:serviceaccount:kube-system:{name}")});
    }
    // Under the usual label, every observation would read them all.
    binding["metadata"]["labels"] = json!({"kubewright.io/kubeconfig": id});
    binding["metadata"]["annotations"] = json!({"kubewright.io/issued-to": caller});
    api.patch(&format!("{BINDINGS}/{}", own_group(id)), Patch::Apply, &binding).await?;
    // The server authorises from a cache, and a script uses its kubeconfig at once. A role that the cluster's owners have
    // cut down only costs this wait.
    asker["resourceAttributes"] = json!({"verb": "list", "resource": "pods"});
    let question = json!({"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "spec": asker});
    for _ in 0..20 {
        if api.create("/apis/authorization.k8s.io/v1/subjectaccessreviews", &question).await?["status"]["allowed"]
            == true
        {
            break;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    Ok(())
}

pub async fn unbind(api: &Api, holder: Holder, id: Uuid) -> Result<(), ApiError> {
    if holder == Holder::ServiceAccount {
        api.delete(&format!("{ACCOUNTS}/{}", own_account(id))).await?;
    }
    api.delete(&format!("{BINDINGS}/{}", own_group(id))).await
}

pub struct Grant<'a> {
    pub id: Uuid,
    pub revocable: bool,
    pub cluster: &'a str,
    /// `host:port`.
    pub address: &'a str,
    /// Whether the servers' certificates are sure to name that address.
    pub address_is_certified: bool,
    pub caller: &'a str,
    pub role: KubeconfigRole,
    pub not_after: SystemTime,
}

pub fn kubeconfig(pki: &Pki, grant: &Grant) -> anyhow::Result<Kubeconfig> {
    let group = if grant.revocable { &own_group(grant.id) } else { names(grant.role).0 };
    // The prefix keeps a caller's name from being one of Kubernetes' own.
    let identity = pki.client(&format!("kubewright:{}", grant.caller), group, grant.not_after)?;
    let mut cluster = json!({
        "server": format!("https://{}", grant.address),
        "certificate-authority-data": STANDARD.encode(pki.ca()),
    });
    if !grant.address_is_certified {
        cluster["tls-server-name"] = SERVER_NAME.into();
    }
    let proof = json!({
        "client-certificate-data": STANDARD.encode(identity.certificate),
        "client-key-data": STANDARD.encode(identity.key),
    });
    let expires_at = DateTime::from_timestamp(identity.expires_at, 0).unwrap_or_default();
    let kubeconfig = file(grant.cluster, grant.caller, &cluster, &proof)?;
    Ok(Kubeconfig { kubeconfig, expires_at, id: grant.id, revocable: grant.revocable })
}

/// With a token of the account that `bind` made. The server may cut its life short.
pub async fn token_kubeconfig(
    api_access: &ApiAccess,
    id: Uuid,
    name: &str,
    caller: &str,
    not_after: SystemTime,
) -> anyhow::Result<Kubeconfig> {
    let lifetime = not_after.duration_since(SystemTime::now()).unwrap_or_default();
    let request = json!({"spec": {"expirationSeconds": lifetime.max(SHORTEST_TOKEN).as_secs()}});
    let issued = Api::at(api_access)?.create(&format!("{ACCOUNTS}/{}/token", own_account(id)), &request).await?;
    let granted: DateTime<Utc> = issued["status"]["expirationTimestamp"].as_str().unwrap_or_default().parse()?;
    let mut cluster = json!({"server": api_access.url.as_str().trim_end_matches('/')});
    if let Some(authority) = &api_access.authority {
        cluster["certificate-authority-data"] = STANDARD.encode(authority).into();
    }
    let kubeconfig = file(name, caller, &cluster, &json!({"token": issued["status"]["token"]}))?;
    Ok(Kubeconfig {
        kubeconfig,
        expires_at: granted.min(DateTime::<Utc>::from(not_after).trunc_subsecs(0)),
        id,
        revocable: true,
    })
}

fn file(name: &str, caller: &str, cluster: &Value, proof: &Value) -> anyhow::Result<String> {
    let user = format!("{caller}@{name}");
    let file = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": name, "cluster": cluster}],
        "users": [{"name": user, "user": proof}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": user}}],
        "current-context": name,
    });
    Ok(serde_saphyr::to_string(&file)?)
}
