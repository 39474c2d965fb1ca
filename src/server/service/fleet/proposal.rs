//! What a rollout would make of one cluster, for its preview and its steps alike.

use super::{Resolved, Templates};
use crate::{
    StoredCluster,
    service::{Error, Result, edits::Parsed},
};
use kubewright_core::{
    api::{
        problem::{pointer_segment, some_of},
        rollout::{RolloutOperation, RolloutSpec},
    },
    desired::digest,
    rollout::{Target, TargetStep},
    spec::SpecDocument,
};
use kubewright_providers::{
    document::{Document, merge, minor_in},
    spec::{Defaults, Spec},
};
use kubewright_store::Session;
use serde_json::{Value, json};
use std::{path::Path, sync::Arc};

/// The merge patch of a cluster's spec that is the rollout's change.
pub fn patch(rollout: &RolloutSpec) -> Value {
    match (&rollout.cluster_template, &rollout.patch) {
        (Some(template), _) => json!({"clusterTemplate": template}),
        (_, Some(patch)) => patch.clone(),
        _ => json!({"defaults": Defaults::latest()}),
    }
}

pub async fn patched(
    session: &mut Session,
    templates: &mut Templates<'_>,
    cluster: &StoredCluster,
    patch: &Value,
) -> Result<Resolved> {
    let edit = Arc::new(Parsed::Patch(Document::of(&json!({"spec": patch}))));
    let mut resolved = templates.resolve(session, &cluster.name, &edit, Some(cluster)).await?;
    resolved.manifest.spec.inherit_from(&cluster.spec);
    Ok(resolved)
}

/// The parts of the change that do not reach the cluster: where its own values hide the template's, and where a patch's
/// null leaves the template's in force.
pub async fn overridden(
    session: &mut Session,
    templates: &mut Templates<'_>,
    rollout: &RolloutSpec,
    cluster: &StoredCluster,
    next: &Resolved,
) -> Result<Vec<String>> {
    let (Some((name, from)), Some((next_name, to)), Some(was), Some(is)) =
        (cluster.spec.template(), next.manifest.spec.template(), &cluster.inheritance, &next.inheritance)
    else {
        return Ok(Vec::new());
    };
    let before = templates.require(session, name, Some(from)).await?.1;
    let after = templates.require(session, next_name, Some(to)).await?.1;
    let own = || is.sources.iter().filter(|(_, source)| *source == "cluster").map(|(path, _)| path);
    let hidden =
        merge::changes(&before, &after).into_iter().filter(|path| own().any(|own| Path::new(path).starts_with(own)));
    let stays = |path: &String| was.written_spec.pointer(path).is_none() && after.pointer(path).is_some();
    Ok(hidden.chain(rollout.patch.iter().flat_map(nulls).filter(stays)).collect())
}

fn nulls(patch: &Value) -> Vec<String> {
    let below = |(key, value): (&String, &Value)| {
        let paths = if value.is_null() { vec![String::new()] } else { nulls(value) };
        Vec::from_iter(paths.iter().map(|rest| format!("/{}{rest}", pointer_segment(key))))
    };
    patch.as_object().into_iter().flatten().flat_map(below).collect()
}

/// Why the rollout has to leave the cluster alone, if it has moved on since the rollout began.
pub fn has_moved_on(rollout: &RolloutSpec, target: &Target, cluster: &StoredCluster) -> Option<String> {
    let wanted = rollout.cluster_template.as_ref()?;
    // Another rollout may have brought it part of the way.
    let is_on_the_way =
        |it| (target.revision.min(wanted.revision)..=wanted.revision).contains(&it) || it == target.revision;
    match cluster.spec.template().filter(|(name, _)| *name == wanted.name) {
        None => Some(format!("the cluster no longer uses the template {}", wanted.name)),
        Some((_, revision)) if !is_on_the_way(Some(revision)) => {
            Some(format!("the cluster has since been given the revision {revision}"))
        }
        Some(_) => None,
    }
}

/// `goal` is the spec that the cluster is to get.
pub fn steps_to(rollout: &RolloutSpec, cluster: &StoredCluster, goal: &Spec) -> Result<Vec<TargetStep>> {
    let record = &cluster.record;
    let running =
        record.version.as_ref().map(|it| it.version.minor).or(record.managed.minor).filter(|_| record.established);
    let between = running.zip(goal.version.as_deref().and_then(minor_in)).map_or(0..0, |(from, to)| from + 1..to);
    let stop = |minor| {
        let version = rollout.via.iter().find(|version| minor_in(version) == Some(minor));
        let lacking = || {
            Error::invalid("", format!("no minor can be skipped, and the rollout's `via` has no version of v1.{minor}"))
        };
        version.cloned().map(TargetStep::Upgrade).ok_or_else(lacking)
    };
    between.map(stop).chain([Ok(TargetStep::Change)]).collect()
}

/// A reboot takes the controllers first, and all nodes one at a time.
pub fn steps_of_operation(rollout: &RolloutSpec, cluster: &StoredCluster) -> Result<Vec<TargetStep>> {
    let mut machines = Vec::from_iter(&cluster.record.machines);
    machines.sort_by_key(|machine| (!machine.role.is_controller(), &machine.node_name));
    match rollout.operation {
        _ if machines.is_empty() => Err(Error::invalid("", "the cluster has no host that Kubewright logs in to")),
        Some(RolloutOperation::Reboot) => {
            Ok(machines.into_iter().map(|it| TargetStep::Reboot(it.node_name.clone())).collect())
        }
        _ => Ok(vec![TargetStep::Change]),
    }
}

/// Equal for two specs that mean the same and have the same template, whether or not they are paused.
pub fn identity(spec: &Spec) -> String {
    digest(json!([Spec { paused: false, ..spec.canonical() }, spec.cluster_template]).to_string().as_bytes())
}

/// With what a 422 has in its list.
pub fn in_words(error: &Error) -> String {
    let Error::Invalid(errors) = error else { return error.to_string() };
    let each = errors
        .iter()
        .map(|it| if it.path.is_empty() { it.message.clone() } else { format!("{}: {}", it.path, it.message) });
    some_of(&Vec::from_iter(each), 3, "; ")
}
