//! What helps to find out why a cluster fails: logs, and a bundle that can be passed on.

use super::{Caller, Error, Name, Result, Service, jobs::with_steps};
use crate::engine::ClusterScope;
use futures::future::join_all;
use kubewright_core::{
    api::{
        access::AccessRole,
        job::Job,
        logs,
        logs::{DEFAULT_LINES, LINES, Log},
        upkeep::ExportedFolder,
    },
    observation::Observation,
    record::Machine,
    secrets::REDACTED,
};
use kubewright_providers::{distributions::host::logs::Tail, spec::HookPoint};
use kubewright_store::JobFilter;
use serde_json::{Value, json};
use std::{collections::BTreeMap, time::Duration};

const LOG_BYTES: usize = 512 << 10;
/// With these, a bundle's logs stay below the 4 MiB that gRPC clients take by default.
const BUNDLED_NODES: usize = 10;
const BUNDLED_TAIL: Tail = Tail { lines: DEFAULT_LINES, bytes: 32 << 10 };
const BUNDLED_JOBS: usize = 5;

impl Service {
    pub async fn log(
        &self,
        caller: &Caller,
        name: Name<'_>,
        node: &str,
        component: &str,
        lines: Option<u32>,
    ) -> Result<Log> {
        caller.needs(AccessRole::Operator, name.project)?;
        let lines = lines.unwrap_or(DEFAULT_LINES);
        if !LINES.contains(&lines) {
            return Err(Error::BadParameter(format!("lines: expected {} to {}", LINES.start(), LINES.end())));
        }
        let scope = self.scopes.load(&self.reads, self.stored(name).await?).await?;
        if !scope.spec.distribution.has_hosts() {
            return Err(Error::invalid("", "Kubewright does not log in to this cluster's nodes: ask its provider"));
        }
        let machine = scope.record.machine_named(&node.to_ascii_lowercase());
        let machine = machine.ok_or_else(|| Error::not_found("node", node))?;
        let components = logs::components(scope.spec.distribution.capabilities());
        if !components.contains(&component) {
            return Err(Error::BadParameter(format!("component: expected one of {}", components.join(", "))));
        }
        let found = self.clients.logs(&scope, machine, &[component], Tail { lines, bytes: LOG_BYTES }).await;
        let text = found.map_err(Error::Upstream)?.into_values().collect();
        self.compute(name.project, move || Ok(Log { text: scope.redaction().text(text) })).await
    }

    /// A host that does not answer leaves its error in place of its logs.
    pub async fn support_bundle(&self, caller: &Caller, name: Name<'_>) -> Result<ExportedFolder> {
        caller.needs(AccessRole::Operator, name.project)?;
        let cluster = self.fresh(name, Some(Duration::ZERO)).await?.into_json();
        let scope = self.scopes.load(&self.reads, self.stored(name).await?).await?;
        let mut session = self.reads.session().await?;
        let observation = session.observation(scope.uid).await?;
        let (filter, mut jobs) = (JobFilter { cluster: Some(name.name.into()), state: None }, Vec::new());
        for stored in session.jobs(name.project, &filter, i64::MAX, BUNDLED_JOBS as _).await? {
            jobs.push(with_steps(&mut session, name.project, stored.job.id).await?);
        }
        drop(session);

        let (mut texts, components) = (BTreeMap::new(), logs::components(scope.spec.distribution.capabilities()));
        let machines = most_telling(&scope, observation.as_ref());
        let found = join_all(machines.iter().map(|it| self.clients.logs(&scope, it, &components, BUNDLED_TAIL))).await;
        for (machine, found) in machines.iter().zip(found) {
            let found = found.unwrap_or_else(|error| [("error".into(), error + "\n")].into());
            let path = |component| format!("logs/{}/{component}.log", machine.node_name);
            texts.extend(found.into_iter().filter(|it| !it.1.is_empty()).map(|(name, text)| (path(name), text)));
        }
        self.compute(name.project, move || {
            let redaction = scope.redaction();
            let cluster = serde_json::from_str(&cluster).map_err(|error| Error::Internal(error.to_string()))?;
            let documents = [
                ("cluster.json", without_contents(cluster, redaction.spec.clone())),
                ("facts.json", observation.map_or(Value::Null, facts)),
                ("jobs.json", jobs.into_iter().map(without_hooks_output).collect()),
                ("version.json", json!({"kubewright": env!("CARGO_PKG_VERSION")})),
            ];
            let documents = documents.map(|(path, value)| (path.to_owned(), redaction.json(value)));
            let texts = texts.into_iter().map(|(path, text)| (path, redaction.text(text)));
            Ok(ExportedFolder { files: texts.chain(documents).collect() })
        })
        .await
    }
}

/// Up to three controllers, then the nodes that have something wrong, then others.
fn most_telling<'a>(scope: &'a ClusterScope, observation: Option<&Observation>) -> Vec<&'a Machine> {
    let is_well = |machine: &Machine| {
        let facts = observation.and_then(|it| it.hosts.get(&machine.login.route())?.as_ref().ok());
        let node = observation.and_then(|it| it.api.as_ref().ok()?.nodes.get(&machine.node_name));
        facts.is_some_and(|it| it.unhealthy.is_empty()) && node.is_some_and(|it| it.is_ready(scope.spec.cni()))
    };
    let mut machines: Vec<_> = scope.record.machines.iter().collect();
    machines.sort_by_cached_key(|machine| (!machine.role.is_controller(), is_well(machine)));
    let controllers = machines.iter().take(3).filter(|it| it.role.is_controller()).count();
    machines[controllers..].sort_by_cached_key(|machine| is_well(machine));
    machines.truncate(BUNDLED_NODES);
    machines
}

/// Drift quotes the spec's files, settings, manifests and values, and what stands in their place.
fn without_contents(mut cluster: Value, spec: Value) -> Value {
    cluster["spec"] = spec;
    cluster.as_object_mut().map(|it| it.remove("writtenSpec"));
    for item in cluster.pointer_mut("/drift/items").and_then(Value::as_array_mut).into_iter().flatten() {
        let is_setting = item["path"].as_str().is_some_and(|path| path.starts_with("/config"));
        let hidden = if is_setting || ["object", "release"].iter().any(|kind| item["resource"]["kind"] == *kind) {
            3
        } else {
            1
        };
        for field in &["lines", "desired", "actual"][..hidden] {
            item.get_mut(field).into_iter().for_each(|value| *value = REDACTED.into());
        }
    }
    cluster
}

fn facts(mut observation: Observation) -> Value {
    for facts in observation.hosts.values_mut().flatten() {
        (facts.diffs, facts.flags) = Default::default();
    }
    let api = observation.api.map(|api| json!({"version": api.version, "nodes": api.nodes}));
    json!({"observedAt": observation.observed_at, "hosts": observation.hosts, "api": api})
}

/// A hook may print anything.
fn without_hooks_output(mut job: Job) -> Value {
    let is_hook = |id: &str| serde_json::from_value::<HookPoint>(json!(id.split('/').next())).is_ok();
    let has_failed_hook = job.steps.iter().any(|it| is_hook(&it.step.id) && it.error.is_some());
    for step in job.steps.iter_mut().filter(|it| is_hook(&it.step.id)) {
        (step.output, step.error) = (REDACTED.into(), step.error.as_ref().map(|_| REDACTED.into()));
    }
    if has_failed_hook {
        job.error.iter_mut().for_each(|error| error.message = REDACTED.into());
        job.waiting_for = None;
    }
    json!(job)
}
