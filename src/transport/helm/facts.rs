//! Compares a release with its chart in the spec, and the live objects with the release.

use super::{
    objects::{as_applied, compare},
    release::{MARK, SECRET_MARK, StoredRelease, destroys_data},
    repository::is_same_version,
    workloads,
};
use crate::kubernetes::{Api, ApiError, objects::Objects};
use futures::{FutureExt, StreamExt, stream};
use kubewright_core::{
    charts::{Release, ReleaseFacts},
    difference::Difference,
    observation::ObjectFacts,
    secrets::{REDACTED, Secrets},
    spec::{Chart, ObjectId, ReleaseId},
};
use serde_json::{Value, json};

const CONCURRENT_OBJECTS: usize = 8;
const MAX_OBJECTS: usize = 2_000;
const MAX_LISTED: usize = 20;

/// Without a chart, the release has been dropped from the spec.
pub async fn observe(api: &Api, id: &ReleaseId, chart: Option<&Chart>, secrets: &Secrets) -> ReleaseFacts {
    let facts = read(api, id, chart, secrets).await;
    facts.unwrap_or_else(|error| ReleaseFacts::Unknown(secrets.redact(error.to_string())))
}

async fn read(api: &Api, id: &ReleaseId, chart: Option<&Chart>, secrets: &Secrets) -> anyhow::Result<ReleaseFacts> {
    let Some(stored) = StoredRelease::read(api, id).await? else { return Ok(ReleaseFacts::Missing) };
    let objects = stored.objects()?;
    // Its claims would stay, but nothing would serve them.
    let has_volumes = |object: &Value| object["spec"]["volumeClaimTemplates"][0].is_object();
    let mut release = Release {
        status: stored.status().to_owned(),
        is_ours: stored.has(MARK),
        holds_data: objects.iter().any(|object| destroys_data(object) || has_volumes(object)),
        ..Release::default()
    };
    let Some(chart) = chart else { return Ok(ReleaseFacts::Present(release)) };
    anyhow::ensure!(objects.len() <= MAX_OBJECTS, "it has more than {MAX_OBJECTS} objects");
    let values = secrets.fill_all(&json!(chart.values)).map_err(anyhow::Error::msg)?;
    (release.compared_with, release.differences) = (chart.digest(), differences(chart, &values, &stored.document));

    // A template can put a value anywhere, in any form.
    let (client, is_secret) = (Objects::new(api), stored.has(SECRET_MARK) || !release.is_ours);
    let mut reads = Vec::new();
    for object in objects {
        reads.push(judge(api, &client, chart, object, is_secret).boxed());
    }
    let mut seen: Vec<_> = stream::iter(reads).buffered(CONCURRENT_OBJECTS).collect().await;
    release.unavailable = seen.iter().filter_map(|(.., fault)| fault.clone()).take(MAX_LISTED).collect();
    seen.sort_by_key(|(_, facts, _)| matches!(facts, ObjectFacts::Unknown(_)));
    for (_, facts, _) in &mut seen {
        if let ObjectFacts::Unknown(reason) = facts {
            *reason = secrets.redact(std::mem::take(reason));
        }
    }
    let altered = seen.into_iter().filter(|(_, facts, _)| *facts != ObjectFacts::Present(Vec::new()));
    release.objects = altered.map(|(key, facts, _)| (key, facts)).take(MAX_LISTED).collect();
    Ok(ReleaseFacts::Present(release))
}

/// The release's own values are never shown: whoever ran Helm may have given it a password.
fn differences(chart: &Chart, values: &Value, document: &Value) -> Vec<Difference> {
    let (metadata, mut found) = (&document["chart"]["metadata"], Vec::new());
    let given = Some(&document["config"]).filter(|it| it.is_object()).cloned().unwrap_or(json!({}));
    Difference::between("/values", Some(&as_helm_keeps(values)), Some(&as_helm_keeps(&given)), &mut found);
    found.truncate(MAX_LISTED);
    let written = json!({"values": chart.values});
    for difference in &mut found {
        difference.desired = written.pointer(&difference.path).cloned();
        let has_text = |value: &&mut Value| !value.is_number() && !value.is_boolean();
        difference.actual.iter_mut().filter(has_text).for_each(|value| *value = REDACTED.into());
    }
    Difference::between("/chart", Some(&json!(chart.chart)), Some(&metadata["name"]), &mut found);
    if !is_same_version(&chart.version, metadata["version"].as_str().unwrap_or_default()) {
        Difference::between("/version", Some(&json!(chart.version)), Some(&metadata["version"]), &mut found);
    }
    found
}

/// Helm holds every number as a double.
fn as_helm_keeps(value: &Value) -> Value {
    match value {
        Value::Number(number) => match number.as_f64() {
            Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => json!(number as i64),
            number => json!(number),
        },
        Value::Array(items) => items.iter().map(as_helm_keeps).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (key, as_helm_keeps(value))).collect(),
        other => other.clone(),
    }
}

/// The object's key, its facts, and what is wrong with it if it is a workload.
async fn judge(
    api: &Api,
    client: &Objects<'_>,
    chart: &Chart,
    object: Value,
    is_secret: bool,
) -> (String, ObjectFacts, Option<String>) {
    let compared = async {
        let object = as_applied(client, &chart.release(), &object).await?;
        let (id, (facts, live)) = (ObjectId::of(&object), compare(client, chart, &object, is_secret).await?);
        let is_seen = !matches!(facts, ObjectFacts::Unknown(_));
        Ok::<_, ApiError>((id.key(), facts, if is_seen { workloads::fault(api, &id, &live).await? } else { None }))
    };
    match compared.await {
        Ok(seen) => seen,
        // Such as from the chart's own webhook, which the repair of another object would bring back.
        Err(error) => (ObjectId::of(&object).key(), ObjectFacts::Unknown(error.to_string()), None),
    }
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
    fn values_are_compared_by_meaning_and_no_text_of_the_release_is_shown() {
        let stored = |config| json!({"chart": {"metadata": {"name": "web", "version": "v1.0.0"}}, "config": config});
        let (written, filled) = (json!({"size": 2.0, "key": "${secret:a/b}"}), json!({"size": 2.0, "key": "new"}));
        assert_eq!(differences(&chart(written.clone()), &filled, &stored(json!({"size": 2, "key": "new"}))), []);
        assert_eq!(differences(&chart(json!({})), &json!({}), &stored(Value::Null)), []);
        let found =
            differences(&chart(written), &filled, &stored(json!({"size": 3, "key": "old", "extra": {"a": "b"}})));
        let expected = json!([
            {"path": "/values/extra", "desired": null, "actual": REDACTED},
            {"path": "/values/key", "desired": "${secret:a/b}", "actual": REDACTED},
            {"path": "/values/size", "desired": 2.0, "actual": 3},
        ]);
        assert_eq!(json!(found), expected);
    }
}
