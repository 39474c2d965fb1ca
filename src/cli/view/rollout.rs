//! Rollouts, and their previews.

use super::{count, facts, plan::blockers, table, time};
use crate::cli::{
    reply::{Rollout, RolloutCluster},
    terminal::{Line, Tone},
};
use kubewright_core::api::{problem::some_of, rollout::RolloutPlan};

pub fn details(Rollout { metadata, status }: &Rollout, clusters: &[RolloutCluster]) -> Vec<Line> {
    let mut lines = facts([
        ("Name", Some(metadata.name.clone())),
        ("State", Some(format!("{} ({})", status.state, status.message))),
        ("Stage", Some(status.stage.clone())),
        ("Started", Some(format!("{} by {}", time(metadata.created_at), metadata.created_by))),
    ]);
    let stages = status.stages.iter().map(|stage| {
        let counts: Vec<_> = stage.clusters.iter().map(|(state, number)| format!("{number} {state}")).collect();
        [stage.name.clone(), stage.approved_by.clone().unwrap_or_default(), counts.join(", ")]
    });
    let in_order = status.stages.iter().flat_map(|stage| clusters.iter().filter(|it| it.stage == stage.name));
    let clusters = in_order.map(|it| {
        [
            it.name.clone(),
            it.stage.clone(),
            it.state.clone(),
            it.job_id.map(|id| id.to_string()).unwrap_or_default(),
            it.message.clone(),
        ]
    });
    for section in [
        table(["STAGE", "APPROVED-BY", "CLUSTERS"], stages),
        table(["CLUSTER", "STAGE", "STATE", "JOB", "MESSAGE"], clusters),
    ] {
        lines.push(Line::plain(""));
        lines.extend(section);
    }
    lines
}

pub fn progress(RolloutCluster { name, stage, state, message, .. }: &RolloutCluster) -> Line {
    let tone = match state.as_str() {
        "succeeded" | "reverted" => Tone::Good,
        "failed" | "notReverted" => Tone::Bad,
        "skipped" => Tone::Warning,
        _ => Tone::Plain,
    };
    let note = if message.is_empty() { String::new() } else { format!(": {message}") };
    Line(tone, format!("  {stage}/{name} {state}{note}"))
}

pub fn plan(plan: &RolloutPlan) -> Vec<Line> {
    let mut lines = Vec::new();
    for cluster in &plan.clusters {
        let changes = if cluster.changes.is_empty() {
            String::new()
        } else {
            format!("; changes {}", some_of(&cluster.changes, 5, ", "))
        };
        lines.push(Line::plain(format!(
            "  {}/{}: {}{changes}",
            cluster.stage,
            cluster.name,
            count(cluster.steps as usize, "step")
        )));
        lines.extend(
            (!cluster.via.is_empty())
                .then(|| Line::plain(format!("    by way of {}, whose steps these are", cluster.via.join(" and ")))),
        );
        lines.extend(cluster.disruptive.iter().map(|step| Line(Tone::Warning, format!("    {step}  [disruptive]"))));
        lines.extend(cluster.destructive.iter().map(|step| Line(Tone::Bad, format!("    {step}  [destructive]"))));
        lines.extend(
            cluster.overridden.iter().map(|path| Line(Tone::Warning, format!("    does not get the change of {path}"))),
        );
        lines.extend(blockers(&cluster.blockers, 4));
    }
    lines.extend(plan.empty_stages.iter().map(|stage| Line(Tone::Warning, format!("  {stage}: no stored cluster"))));
    lines
}
