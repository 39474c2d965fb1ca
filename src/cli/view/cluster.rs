//! Clusters and their machines.

use super::{facts, table, time, warnings};
use crate::cli::{
    reply::{Channel, Cluster, Condition, Node},
    terminal::Line,
};
use kubewright_core::api::cluster::{DefaultsChange, DefaultsStatus};
use serde_json::Value;

pub fn list(clusters: &[Cluster]) -> Vec<Line> {
    let rows = clusters.iter().map(|Cluster { metadata, spec, status, drift, .. }| {
        let ready: usize = status.pools.iter().map(|pool| pool.ready).sum();
        let desired: usize = status.pools.iter().map(|pool| pool.desired).sum();
        [
            metadata.name.clone(),
            spec.distribution.clone(),
            status.version.clone().unwrap_or_default(),
            status.phase.clone(),
            if status.pools.is_empty() { String::new() } else { format!("{ready}/{desired}") },
            drift.state.clone(),
            drift.observed_at.map(time).unwrap_or_default(),
        ]
    });
    table(["NAME", "DISTRIBUTION", "VERSION", "PHASE", "READY", "DRIFT", "OBSERVED"], rows)
}

pub fn details(Cluster { metadata, spec, status, drift, sources }: &Cluster) -> Vec<Line> {
    let mut lines = facts([
        ("Name", Some(metadata.name.clone())),
        ("Phase", Some(status.phase.clone())),
        ("Distribution", Some(spec.distribution.clone())),
        (
            "Template",
            spec.cluster_template
                .as_ref()
                .map(|it| format!("{}, revision {}", it["name"].as_str().unwrap_or_default(), it["revision"])),
        ),
        ("Version", status.version.clone()),
        ("End of life", status.end_of_life.clone()),
        ("Channel offers", status.channel.as_ref().map(offer)),
        ("Certificates expire", status.certificates_expire_at.map(time)),
        ("Encryption of Secrets", status.encryption.clone()),
        ("Last backup", status.last_backup_at.map(time)),
        ("Defaults", status.defaults.as_ref().map(|it| revision(&metadata.name, it))),
        ("Endpoint", status.endpoint.clone()),
        ("Drift", Some(drift.state.clone())),
        ("Observed", drift.observed_at.map(time)),
        ("Generation", Some(format!("{} (last applied: {})", metadata.generation, status.observed_generation))),
        ("Latest job", status.job_id.map(|id| id.to_string())),
        ("Created", Some(time(metadata.created_at))),
    ]);
    lines.extend(warnings(&status.warnings));
    let pools = status.pools.iter().map(|pool| [pool.name.clone(), format!("{}/{}", pool.ready, pool.desired)]);
    let conditions = status.conditions.iter().map(|condition| {
        let Condition { kind, status, reason, message } = condition;
        [kind, status, reason, message].map(String::clone)
    });
    for section in [
        table(["POOL", "READY"], pools),
        table(["CONDITION", "STATUS", "REASON", "MESSAGE"], conditions),
        status.defaults.as_ref().map(default_changes).unwrap_or_default(),
        table(["FIELD", "FROM"], sources.iter().map(|(path, source)| [path.clone(), source.clone()])),
    ] {
        if section.len() > 1 {
            lines.push(Line::plain(""));
            lines.extend(section);
        }
    }
    lines
}

fn offer(Channel { version, state, message }: &Channel) -> String {
    format!("{version} ({state}{})", message.as_ref().map(|it| format!("; {it}")).unwrap_or_default())
}

pub fn default_changes(defaults: &DefaultsStatus) -> Vec<Line> {
    let rows = defaults.changes.iter().map(|DefaultsChange { path, current, latest }| {
        let [current, latest] = [current, latest].map(|it| it.as_ref().map(Value::to_string).unwrap_or_default());
        [path.clone(), current, latest]
    });
    table(["DEFAULT", "CURRENT", "LATEST"], rows)
}

fn revision(cluster: &str, &DefaultsStatus { revision, latest, .. }: &DefaultsStatus) -> String {
    if revision == latest {
        return format!("revision {revision}, the latest");
    }
    format!("revision {revision}; for {latest}, see `kubewright plan {cluster} --latest-defaults`")
}

pub fn nodes(nodes: &[Node]) -> Vec<Line> {
    let rows = nodes.iter().map(|node| {
        let [name, address, node_address, version] =
            [&node.name, &node.address, &node.node_address, &node.version].map(|text| text.clone().unwrap_or_default());
        [name, node.pool.clone(), node.role.clone(), address, node_address, version, node.health.clone()]
    });
    table(["NAME", "POOL", "ROLE", "ADDRESS", "NODE-ADDRESS", "VERSION", "HEALTH"], rows)
}
