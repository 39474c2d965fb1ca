//! A release's objects in the cluster: how each differs, and putting it back.

use super::release::{MARK, StoredRelease};
use crate::kubernetes::{
    Api, ApiError, Patch,
    objects::{Objects, without_string_data},
};
use kubewright_core::{
    charts::DEPLOYED,
    difference::Difference,
    failure::{Effect, Failure},
    observation::ObjectFacts,
    spec::{Chart, ObjectId, ReleaseId},
};
use serde_json::{Value, json};
use std::path::Path;

/// An object of a release's manifest, with what Helm adds as it sends it.
pub async fn as_applied(client: &Objects<'_>, release: &ReleaseId, object: &Value) -> Result<Value, ApiError> {
    let mut object = without_string_data(&without_nulls(object));
    let own = object["metadata"]["namespace"].as_str().filter(|it| !it.is_empty()).unwrap_or(&release.namespace);
    let namespace = client.is_namespaced(&ObjectId::of(&object)).await?.then_some(own);
    let added = json!({"metadata": {"namespace": namespace, "labels": {"app.kubernetes.io/managed-by": "Helm"},
        "annotations": {"meta.helm.sh/release-name": release.name, "meta.helm.sh/release-namespace": release.namespace}}});
    json_patch::merge(&mut object, &added);
    Ok(object)
}

/// Also gives the live object.
pub async fn compare(
    client: &Objects<'_>,
    chart: &Chart,
    object: &Value,
    is_secret: bool,
) -> Result<(ObjectFacts, Value), ApiError> {
    let (mut facts, live) = client.compare(&ObjectId::of(object), is_secret, |_| object.clone()).await?;
    match &mut facts {
        ObjectFacts::Present(differences) => differences.retain(|it| !is_filled_in(chart, object, &it.path)),
        // It deletes itself once it has run.
        ObjectFacts::Missing if object["spec"]["ttlSecondsAfterFinished"].is_number() => {
            facts = ObjectFacts::Present(Vec::new())
        }
        _ => {}
    }
    Ok((facts, live))
}

/// Applies the objects that differ. Helm could only apply all, which would undo autoscaling and run Jobs again.
pub async fn repair(api: &Api, chart: &Chart) -> Effect {
    let unreadable = |error: anyhow::Error| Failure::retryable(error.to_string());
    let stored = StoredRelease::read(api, &chart.release()).await.map_err(unreadable)?;
    // If it has changed since it was seen, the next plan takes it as it is.
    let Some(stored) = stored.filter(|it| it.has(MARK) && it.status() == DEPLOYED) else { return Ok(String::new()) };
    let (client, mut result) = (Objects::new(api), Ok(String::new()));
    for object in stored.objects().map_err(unreadable)? {
        let object = as_applied(&client, &chart.release(), &object).await?;
        let is_altered = match compare(&client, chart, &object, true).await {
            Ok((ObjectFacts::Missing, _)) => true,
            Ok((ObjectFacts::Present(differences), _)) => !differences.is_empty(),
            Ok((ObjectFacts::Unknown(_), _)) | Err(_) => false,
        };
        if is_altered {
            let applied = |live: Option<&Value>| keeping_filled_in(chart, &object, live);
            result = result.and(client.apply_with(&ObjectId::of(&object), Patch::ApplyAsHelm, applied).await);
        }
    }
    result
}

/// Whether any of the release's objects is older than this revision.
pub async fn has_older_objects(api: &Api, id: &ReleaseId, stored: &StoredRelease) -> anyhow::Result<bool> {
    let client = Objects::new(api);
    for object in stored.objects()? {
        let live = client.live(&ObjectId::of(&as_applied(&client, id, &object).await?)).await?;
        if live.is_some_and(|(_, live)| live["metadata"]["creationTimestamp"].as_str() < stored.created_at()) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn keeping_filled_in(chart: &Chart, object: &Value, live: Option<&Value>) -> Value {
    let (mut kept, mut differences) = (object.clone(), Vec::new());
    Difference::between("", Some(object), live, &mut differences);
    for Difference { path, .. } in differences.iter().filter(|it| is_filled_in(chart, object, &it.path)) {
        if let Some((ours, theirs)) = kept.pointer_mut(path).zip(live.and_then(|it| it.pointer(path))) {
            ours.clone_from(theirs);
        }
    }
    kept
}

/// Templates leave these where a value is unset.
fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(fields) => {
            fields.iter().filter(|(_, it)| !it.is_null()).map(|(key, it)| (key, without_nulls(it))).collect()
        }
        other => other.clone(),
    }
}

/// Whether the field is one that the chart leaves to a controller.
fn is_filled_in(chart: &Chart, object: &Value, path: &str) -> bool {
    let is_within = |field: &str| Path::new(path).starts_with(field);
    chart.ignore_fields.iter().any(|field| is_within(field))
        || (is_within("/rules") && object["aggregationRule"].is_object())
        || (path.ends_with("/caBundle") && object.pointer(path).is_none_or(|it| it == "" || it == "Cg=="))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chart(values: Value) -> Chart {
        serde_json::from_value(
            json!({"name": "a", "repository": "", "chart": "web", "version": "1.0.0", "values": values}),
        )
        .unwrap()
    }

    #[test]
    fn a_repair_keeps_what_controllers_have_filled_in() {
        let chart = Chart { ignore_fields: vec!["/spec/replicas".into()], ..chart(json!({})) };
        let object = |replicas, image, bundle| json!({"spec": {"replicas": replicas, "image": image}, "webhooks": [{"caBundle": bundle}]});
        let (ours, live) = (object(1, "ours", ""), object(9, "theirs", "b3du"));
        assert_eq!(keeping_filled_in(&chart, &ours, Some(&live)), object(9, "ours", "b3du"));
        assert_eq!(keeping_filled_in(&chart, &ours, None), ours);
    }

    #[test]
    fn fields_that_controllers_fill_in_are_no_drift() {
        let chart = Chart { ignore_fields: vec!["/spec/replicas".into()], ..chart(json!({})) };
        let hook = json!({"webhooks": [{"clientConfig": {"caBundle": ""}}, {"clientConfig": {"caBundle": "b3du"}}]});
        assert!(is_filled_in(&chart, &hook, "/webhooks/0/clientConfig/caBundle"));
        assert!(!is_filled_in(&chart, &hook, "/webhooks/1/clientConfig/caBundle"));
        assert!(
            is_filled_in(&chart, &json!({"aggregationRule": {}}), "/rules") && !is_filled_in(&chart, &hook, "/rules")
        );
        assert!(is_filled_in(&chart, &hook, "/spec/replicas") && !is_filled_in(&chart, &hook, "/spec/replicasMax"));
    }
}
