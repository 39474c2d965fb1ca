//! Which steps a release's facts come to.

use kubewright_core::{desired::DesiredState, observation::Observation, record::Record};
use kubewright_planner::{Goal, preview, removal_impact, report};
use kubewright_providers::{ResolvedCluster, spec::Spec};
use serde_json::{Value, json};
use uuid::Uuid;

/// The steps and blockers, the drift, and the dropped releases that hold data. The spec has `a` and `b`, and has dropped `old`.
fn judge(facts: [Value; 3], adopt: bool) -> [String; 3] {
    let chart = |name| json!({"name": name, "repository": "https://charts.example", "chart": name, "version": "1.0.0", "adopt": adopt});
    let spec: Spec = serde_json::from_value(
        json!({"distribution": "kubeadm", "version": "v1.33.4", "charts": [chart("a"), chart("b")]}),
    )
    .unwrap();
    let mut releases = serde_json::Map::new();
    for (index, (name, given)) in ["a", "b", "old"].into_iter().zip(facts).enumerate() {
        let digest = spec.charts.get(index).map(|chart| chart.digest()).unwrap_or_default();
        let mut release = json!({"present": {"status": "deployed", "isOurs": true, "comparedWith": digest}});
        json_patch::merge(&mut release, &if given.is_object() { json!({"present": given}) } else { given });
        releases.insert(format!("default/{name}"), release);
    }
    let seen = json!({"observedAt": "2026-01-01T00:00:00Z", "hosts": {}, "api": {"Ok": {"releases": releases}}});
    let seen: Observation = serde_json::from_value(seen).unwrap();
    let record: Record =
        serde_json::from_value(json!({"established": true, "releases": [{"namespace": "default", "name": "old"}],
        "version": {"version": "v1.33.4", "resolvedAt": "2026-01-01T00:00:00Z"}}))
        .unwrap();
    let cluster = ResolvedCluster::new(Uuid::nil(), "demo".into(), spec.into(), record);
    let plan = preview(&cluster.desired(), &seen, Goal { adopt: true, ..Goal::default() }).plan();
    let steps = plan
        .steps
        .into_iter()
        .filter(|it| it.action.ends_with("Chart"))
        .map(|it| format!("{}{}", it.id, "<".repeat(it.depends_on.len().min(1))));
    let blockers = plan.blockers.into_iter().map(|it| it.code).filter(|code| code.starts_with("release"));
    let drift = report(&cluster.desired(), Some(&seen), 1, None).drift.items.into_iter();
    let drift = drift
        .filter(|it| ["release", "object"].contains(&it.resource.kind.as_str()))
        .map(|it| format!("{}{} {:?}", it.resource.name, it.path, it.repair));
    let data = removal_impact(&cluster.desired(), &seen).pruned;
    [Vec::from_iter(steps.chain(blockers)), drift.collect(), data.into_iter().collect()]
        .map(|all| all.join(", ").replace("default/", ""))
}

#[test]
fn charts_go_in_order_and_a_dropped_one_last() {
    let missing = || json!("missing");
    assert_eq!(judge([json!({}), json!({}), missing()], false), ["", "", ""]);
    let [steps, drift, data] = judge([missing(), missing(), json!({"holdsData": true})], false);
    assert_eq!((&*steps, &*data), ("installChart/a, installChart/b<, uninstallChart/old<", "old"));
    assert_eq!(drift, "a Automatic, b Automatic, old Disruptive");
}

#[test]
fn altered_objects_are_repaired_and_a_release_that_was_cut_off_is_upgraded() {
    let [steps, drift, _] = judge(
        [
            json!({"objects": {"Service/default/web": "missing"}}),
            json!({"status": "pending-upgrade"}),
            json!("missing"),
        ],
        false,
    );
    assert_eq!((&*steps, &*drift), ("repairChart/a, upgradeChart/b<", "Service/web Automatic, b/status Disruptive"));
    let [steps, drift, _] = judge([json!({}), json!({"status": "pending-install"}), json!("missing")], false);
    assert_eq!((&*steps, &*drift), ("installChart/b", "b/status Automatic"));
}

#[test]
fn others_releases_are_left_alone_unless_they_are_adopted() {
    let facts = || [json!({"isOurs": false}), json!("missing"), json!({"isOurs": false, "holdsData": true})];
    let [steps, drift, data] = judge(facts(), false);
    assert!(steps.ends_with("releaseExists") && !steps.contains("installChart"), "{steps}");
    assert_eq!((&*drift, &*data), ("a/adopted Manual, b Automatic", ""));
    assert_eq!(judge(facts(), true)[0], "upgradeChart/a, installChart/b<");
}
