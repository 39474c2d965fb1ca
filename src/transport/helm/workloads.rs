//! Whether the pods of a release's Deployments, StatefulSets and DaemonSets work.

use crate::kubernetes::{Api, ApiError};
use chrono::{DateTime, TimeDelta, Utc};
use kubewright_core::spec::ObjectId;
use serde::Deserialize;
use serde_json::Value;

/// Longer than a rollout leaves between two observations, so that no crash in a soak goes unseen.
const CRASH_COUNTS_FOR: TimeDelta = TimeDelta::minutes(2);

/// Only what is needed, since a DaemonSet can have thousands.
#[derive(Deserialize)]
struct Pod {
    #[serde(default)]
    status: PodStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PodStatus {
    container_statuses: Vec<ContainerStatus>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ContainerStatus {
    name: String,
    state: ContainerState,
    last_state: ContainerState,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ContainerState {
    waiting: Option<Stop>,
    terminated: Option<Stop>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stop {
    reason: String,
    finished_at: Option<DateTime<Utc>>,
}

/// What is wrong with the object, if it is a workload.
pub async fn fault(api: &Api, id: &ObjectId, live: &Value) -> Result<Option<String>, ApiError> {
    let (wanted, available) = match (id.api_version.as_str(), id.kind.as_str()) {
        ("apps/v1", "Deployment" | "StatefulSet") => (&live["spec"]["replicas"], &live["status"]["availableReplicas"]),
        ("apps/v1", "DaemonSet") => (&live["status"]["desiredNumberScheduled"], &live["status"]["numberAvailable"]),
        _ => return Ok(None),
    };
    if live.is_null() {
        return Ok(Some(format!("{} is missing", id.key())));
    }
    let labels = live["spec"]["selector"]["matchLabels"].as_object().into_iter().flatten();
    let terms = Vec::from_iter(labels.map(|(key, value)| format!("{key}%3D{}", value.as_str().unwrap_or_default())));
    let (path, query) =
        (format!("/api/v1/namespaces/{}/pods", id.namespace), format!("labelSelector={}&", terms.join(",")));
    let pods = if terms.is_empty() { Vec::new() } else { api.list(&path, &query).await? };
    let counts = [wanted, available].map(|it| it.as_u64().unwrap_or(0));
    Ok(judge(counts, &pods, Utc::now()).map(|fault| format!("{} {fault}", id.key())))
}

fn judge([wanted, available]: [u64; 2], pods: &[Pod], now: DateTime<Utc>) -> Option<String> {
    let containers = || pods.iter().flat_map(|pod| &pod.status.container_statuses);
    if available < wanted {
        let cause = containers().find_map(|it| Some(format!(" ({}: {})", it.name, it.state.waiting.as_ref()?.reason)));
        return Some(format!("has {available} of {wanted} pods available{}", cause.unwrap_or_default()));
    }
    // A node's reboot leaves the reason `Unknown`.
    let is_crash = |it: &&Stop| {
        ["Error", "OOMKilled"].contains(&it.reason.as_str())
            && it.finished_at.is_some_and(|at| now - at < CRASH_COUNTS_FOR)
    };
    containers().find_map(|it| {
        let crash =
            [&it.state, &it.last_state].into_iter().find_map(|state| state.terminated.as_ref().filter(is_crash))?;
        Some(format!("has a container that has just crashed ({}: {})", it.name, crash.reason))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_container_that_runs_again_counts_as_crashed_for_a_while() {
        let now: DateTime<Utc> = "2026-01-01T00:10:00Z".parse().unwrap();
        let judged = |counts, status: Value| {
            judge(counts, &[serde_json::from_value(json!({"status": {"containerStatuses": [status]}})).unwrap()], now)
        };
        let ended =
            |reason, at| json!({"name": "web", "lastState": {"terminated": {"reason": reason, "finishedAt": at}}});
        assert_eq!(
            judged([1, 1], ended("OOMKilled", "2026-01-01T00:08:30Z")).unwrap(),
            "has a container that has just crashed (web: OOMKilled)"
        );
        assert_eq!(judged([1, 1], ended("Error", "2026-01-01T00:07:00Z")), None);
        assert_eq!(judged([1, 1], ended("Unknown", "2026-01-01T00:09:59Z")), None);
        let pulling = json!({"name": "web", "state": {"waiting": {"reason": "ImagePullBackOff"}}});
        assert_eq!(judged([2, 1], pulling).unwrap(), "has 1 of 2 pods available (web: ImagePullBackOff)");
    }
}
