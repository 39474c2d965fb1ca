//! Looks at a cluster that is not on record. Nothing here writes to it.

use super::{
    Patience, access,
    observer::{api_facts, observe, observe_host},
};
use crate::{
    distribution::kubeadm::{Kubeadm, discovery},
    engine::Subject,
    kubernetes::{Api, pki::Pki},
    model::{
        desired::Rendering,
        document::Document,
        observation::{HostFacts, Membership},
        problem::FieldError,
        record::Record,
        spec::{Login, Manifest, Spec},
        upkeep::Discovery,
    },
    planner::adoption::{self, Found},
    ssh,
};
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, HashSet},
    sync::LazyLock,
    time::Duration,
};
use uuid::Uuid;

const CONCURRENT_PROBES: usize = 64;
static NO_ROUTES: LazyLock<HashSet<String>> = LazyLock::new(HashSet::new);

pub struct Adopted {
    pub uid: Uuid,
    pub record: Record,
    pub pki: Vec<u8>,
}

fn patience() -> Patience<'static> {
    Patience::Job { silent: &NO_ROUTES, fence: None }
}

/// Reads it as any manifest is read, so that it is spelt as it will be when it is sent back.
fn manifest(spec: Value, name: Option<&str>) -> Result<Manifest, String> {
    let text = json!({"metadata": {"name": name}, "spec": spec}).to_string();
    Document::parse(text.as_bytes()).and_then(|document| document.manifest()).map_err(|errors| {
        let errors: Vec<_> = errors.iter().map(|error| format!("{}: {}", error.path, error.message)).collect();
        format!("no spec can describe the cluster: {}", errors.join("; "))
    })
}

async fn find(pool: &ssh::Pool, subject: &Subject, login: &Login, facts: &HostFacts) -> Result<(Found, Pki), String> {
    if facts.membership != Membership::Joined || facts.control_plane.is_none() {
        return Err(format!("{} is no controller of a kubeadm cluster with its own etcd", login.name()));
    }
    let session = access::connect(pool, subject, login, Some(&facts.host_key), Duration::from_secs(10)).await;
    let session = session.map_err(|error| error.to_string())?;
    let controller = discovery::controller(&session).await?;
    let client = Api::new(session, controller.address, &controller.pki);
    let client = client.map_err(|error| format!("the cluster's CA cannot be used: {error}"))?;
    let api = api_facts(&client).await.map_err(|error| error.message)?;
    let (name, mut spec) = discovery::spec(&client, &controller, &api).await?;
    spec["ssh"] = json!({"credential": login.credential});
    spec["pools"] = json!([{"name": "controllers", "role": "controller", "hosts": [{"address": login.address}]}]);
    let spec = manifest(spec, None)?.spec;
    let version = spec.pinned_version().ok_or("the ConfigMap kubeadm-config names no version")?;
    Ok((Found { spec, version, name, ca_digest: controller.pki.ca_digest(), api }, controller.pki))
}

/// `subject` has one host, a controller. The others are tried at their node addresses, with the same login.
pub async fn discover(pool: &ssh::Pool, subject: &Subject) -> Result<Discovery, String> {
    let login = subject.spec.logins().next().ok_or("there is no host to ask")?;
    let first = observe_host(pool, subject, &login, None, patience()).await.map_err(|unknown| unknown.reason)?;
    let (found, _) = find(pool, subject, &login, &first).await?;
    let (mut probes, mut notes) = (Vec::new(), Vec::new());
    for (name, node) in &found.api.nodes {
        let Some(address) = node.address else {
            notes.push(format!("the Node {name} has no internal address, and is left out"));
            continue;
        };
        let is_first = first.addresses.iter().any(|own| own.addr() == address);
        let login = if is_first { login.clone() } else { Login { address: address.to_string(), ..login.clone() } };
        probes.push(async move {
            let facts = observe_host(pool, subject, &login, None, patience()).await;
            (name.clone(), (login.address, facts))
        });
    }
    let hosts: BTreeMap<_, _> = stream::iter(probes).buffer_unordered(CONCURRENT_PROBES).collect().await;
    for (name, (_, facts)) in &hosts {
        notes.extend(facts.as_ref().err().map(|it| format!("correct the address or `ssh` of {name}: {}", it.reason)));
    }
    if first.claim.is_some() {
        notes.push("Kubewright has managed it before: add any `files`, `hooks`, `manifests` and `backup` again".into());
        notes.push("if its `config` took secrets, they are spelt out here: put the references back".into());
    }
    let unsupplied = found.spec.unsupplied_files().into_iter();
    notes.extend(unsupplied.map(|path| format!("add {path} to `files`: new and restored controllers need it")));
    notes.push("set `artifacts` if new hosts are not to download from upstream".into());
    let spec = Spec { ssh: subject.spec.ssh.clone(), pools: adoption::pools(&found.api, &hosts), ..found.spec };
    let name = first.claim.as_ref().map(|claim| claim.cluster_name.as_str());
    Ok(Discovery { manifest: manifest(json!(spec), name)?, notes })
}

pub async fn adopt(pool: &ssh::Pool, subject: &Subject) -> Result<Adopted, Vec<FieldError>> {
    let (observation, _) = observe(pool, subject, patience()).await;
    let (mut found, mut errors) = (None, Vec::new());
    for (path, in_pool, host) in subject.spec.hosts_by_path().filter(|(_, pool, _)| pool.role.is_controller()) {
        let login = subject.spec.login(in_pool, host);
        let attempt = match &observation.hosts[&login.route()] {
            Ok(facts) => find(pool, subject, &login, facts).await,
            Err(unknown) => Err(unknown.reason.clone()),
        };
        found = attempt.map_err(|message| errors.push(FieldError::new(path, message))).ok();
        if found.is_some() {
            break;
        }
    }
    let (found, pki) = found.ok_or(errors)?;
    let uid = adoption::claimed_uid(&observation).unwrap_or(subject.uid);
    let settings = |spec: &Spec| Kubeadm::new(spec, found.version.clone()).settings(&observation.config_secrets);
    let record = adoption::record(uid, &subject.spec, &found, &observation, settings)?;
    let pki = pki.to_bytes().map_err(|error| vec![FieldError::new("", error.to_string())])?;
    Ok(Adopted { uid, record, pki })
}
