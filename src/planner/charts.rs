//! Plans the Helm releases of `spec.charts`, and describes their drift and their health.

use super::{findings::Findings, health::Verdict, input::PlanningInput, refusal, waiting};
use kubewright_core::{
    action::{Action, ClusterAction, MachineAction, PlanGraph},
    api::{
        cluster::ConditionStatus,
        drift::{Repair, ResourceKind},
        problem::some_of,
    },
    charts::{ChartAction, DEPLOYED, Release, ReleaseFacts},
    cloud::CloudAction,
    code::Code,
    managed::ManagedAction,
    observation::{ObjectFacts, UnknownCode},
    spec::{Chart, ReleaseId},
};

fn facts<'a>(input: &PlanningInput<'a>, release: &ReleaseId) -> Option<&'a ReleaseFacts> {
    input.api.ok()?.releases.get(&release.to_string())
}

/// The releases that the spec no longer has and that may be ours, the latest first.
fn dropped<'a>(input: &PlanningInput<'a>) -> impl Iterator<Item = (&'a ReleaseId, Option<&'a ReleaseFacts>)> {
    let is_wanted = |id: &ReleaseId| input.desired.spec.charts.iter().any(|chart| chart.release() == *id);
    let all = input.desired.record.releases.iter().rev().filter(move |id| !is_wanted(id));
    all.map(|id| (id, facts(input, id))).filter(|(_, facts)| {
        !matches!(facts, Some(ReleaseFacts::Missing | ReleaseFacts::Present(Release { is_ours: false, .. })))
    })
}

/// Those of them whose removal may destroy data.
pub fn dropped_with_data(input: &PlanningInput) -> Vec<String> {
    let is_harmless = |facts| matches!(facts, Some(&ReleaseFacts::Present(Release { holds_data: false, .. })));
    dropped(input).filter(|(_, facts)| !is_harmless(*facts)).map(|(id, _)| id.to_string()).collect()
}

fn change(input: &PlanningInput, chart: &Chart) -> Option<ChartAction> {
    let step = match facts(input, &chart.release()) {
        Some(ReleaseFacts::Missing) => ChartAction::Install,
        None if !input.desired.record.releases.contains(&chart.release()) => ChartAction::Install,
        Some(ReleaseFacts::Present(release)) if is_current(chart, release) => {
            let is_altered = release.objects.values().any(|it| !matches!(it, ObjectFacts::Unknown(_)));
            is_altered.then_some(ChartAction::Repair)?
        }
        Some(ReleaseFacts::Present(release)) if is_half_installed(release) => ChartAction::Install,
        _ => ChartAction::Upgrade,
    };
    Some(step(chart.clone().into()))
}

/// A worker was lost in its first install.
fn is_half_installed(release: &Release) -> bool {
    release.is_ours && release.status == "pending-install"
}

fn is_current(chart: &Chart, release: &Release) -> bool {
    release.is_ours
        && release.status == DEPLOYED
        && release.compared_with == chart.digest()
        && release.differences.is_empty()
}

/// Every step that is to come, in order, whatever holds it up now.
pub fn steps(input: &PlanningInput) -> impl Iterator<Item = Action> {
    let changes = input.desired.spec.charts.iter().filter_map(|chart| change(input, chart));
    changes.chain(dropped(input).map(|(id, _)| ChartAction::Uninstall(id.clone()))).map(action)
}

fn action(step: ChartAction) -> Action {
    Action::Cluster(ClusterAction::Chart(step))
}

/// One at a time, in the spec's order. Nothing is uninstalled until all else is in place.
pub fn plan(input: &PlanningInput, graph: &mut PlanGraph) {
    // Helm would wait in vain for pods that have no node yet, and then roll back.
    let adds_nodes = graph.tasks.iter().any(|task| {
        matches!(
            task.action,
            Action::Machine(_, MachineAction::Join { .. })
                | Action::Cluster(ClusterAction::AwaitRegistered(_))
                | Action::Cloud(CloudAction::AwaitServers(_))
                | Action::Managed(
                    ManagedAction::AwaitCluster | ManagedAction::CreatePool { .. } | ManagedAction::AwaitPool { .. }
                )
        )
    });
    if input.api.is_err() || adds_nodes {
        return;
    }
    let unknown =
        |id: &ReleaseId, reason: &str| waiting(Code::ReleaseUnknown, None, format!("the release {id}: {reason}"));
    let applies_objects =
        graph.tasks.iter().any(|it| matches!(it.action, Action::Cluster(ClusterAction::ApplyObject(_))));
    let mut last = None;
    for chart in &input.desired.spec.charts {
        let id = chart.release();
        match facts(input, &id) {
            Some(ReleaseFacts::Unknown(reason)) => return graph.blockers.push(unknown(&id, reason)),
            Some(ReleaseFacts::Present(release)) if !release.is_ours && !chart.adopt => {
                let message =
                    format!("someone else has installed the release {id}: set the chart's `adopt` to take it over");
                return graph.blockers.push(refusal(Code::ReleaseExists, None, message));
            }
            Some(ReleaseFacts::Present(release)) if is_current(chart, release) => {
                graph.blockers.extend(release.objects.iter().find_map(|(key, facts)| match facts {
                    ObjectFacts::Unknown(reason) => Some(unknown(&id, &format!("{key}: {reason}"))),
                    _ => None,
                }));
            }
            _ => {}
        }
        last = change(input, chart).map(|step| graph.add(action(step), last)).or(last);
        // An object may be waiting for this chart's kinds, and the next chart for that object.
        if applies_objects && last.is_some() {
            return;
        }
    }
    // An operator has to outlive its custom resources, or their finalizers stay for ever.
    let is_pruning =
        |position: &usize| matches!(graph.tasks[*position].action, Action::Cluster(ClusterAction::PruneObject(_)));
    let mut after: Vec<_> = (0..graph.tasks.len()).filter(is_pruning).chain(last).collect();
    for (id, facts) in dropped(input) {
        match facts {
            Some(ReleaseFacts::Unknown(reason)) => return graph.blockers.push(unknown(id, reason)),
            _ => after = vec![graph.add(action(ChartAction::Uninstall(id.clone())), after)],
        }
    }
}

pub fn describe(input: &PlanningInput, findings: &mut Findings) {
    let wanted = input.desired.spec.charts.iter().map(|chart| (chart.release(), Some(chart)));
    for (id, chart) in wanted.chain(dropped(input).map(|(id, _)| (id.clone(), None))).filter(|_| input.api.is_ok()) {
        let mut about = findings.about(ResourceKind::Release, &id.to_string());
        match (chart, facts(input, &id)) {
            (_, Some(ReleaseFacts::Unknown(reason))) => about.unknown(Code::ReleaseUnknown, reason),
            (_, Some(ReleaseFacts::Missing)) => about.missing("", Repair::Automatic),
            (None, Some(_)) => about.unexpected("", Repair::Disruptive),
            (Some(chart), Some(ReleaseFacts::Present(release))) if release.compared_with == chart.digest() => {
                describe_release(chart, release, findings)
            }
            _ => about.unknown(UnknownCode::NotObserved.into(), "it has not been observed yet"),
        }
    }
}

fn describe_release(chart: &Chart, release: &Release, findings: &mut Findings) {
    let mut about = findings.about(ResourceKind::Release, &chart.release().to_string());
    let upgrade = match release.is_ours || chart.adopt {
        _ if is_half_installed(release) => Repair::Automatic,
        true => Repair::Disruptive,
        false => Repair::Manual,
    };
    if !release.is_ours {
        about.is_false("/adopted", upgrade);
    }
    if release.status != DEPLOYED {
        about.differs("/status", Some(DEPLOYED.into()), Some(release.status.as_str().into()), upgrade);
    }
    about.has(release.differences.clone(), "", upgrade);
    let repair = if is_current(chart, release) { Repair::Automatic } else { upgrade };
    for (key, facts) in &release.objects {
        let mut object = findings.about(ResourceKind::Object, key);
        match facts {
            ObjectFacts::Missing => object.missing("", repair),
            ObjectFacts::Present(differences) => object.has(differences.clone(), "", repair),
            ObjectFacts::Unknown(reason) => object.unknown(Code::ObjectUnknown, reason),
        }
    }
}

/// It is no part of `Ready`: an application that is down must not fail the job that mends a node.
pub fn available(input: &PlanningInput) -> Option<(&'static str, Verdict)> {
    let (mut faults, mut unseen) = (Vec::new(), Vec::new());
    for id in input.desired.spec.charts.iter().map(Chart::release) {
        match facts(input, &id) {
            None | Some(ReleaseFacts::Unknown(_)) => unseen.push(id.to_string()),
            Some(ReleaseFacts::Missing) => faults.push(format!("{id} is not installed")),
            Some(ReleaseFacts::Present(it)) if it.status != DEPLOYED => faults.push(format!("{id} is {}", it.status)),
            Some(ReleaseFacts::Present(it)) => faults.extend(it.unavailable.iter().cloned()),
        }
    }
    let verdict = match (&faults[..], &unseen[..]) {
        ([], []) => (ConditionStatus::True, "ReleasesAvailable", "every release is deployed, and has its pods".into()),
        ([], _) => (ConditionStatus::Unknown, "NoAnswer", format!("not seen: {}", some_of(&unseen, 5, ", "))),
        _ => (ConditionStatus::False, "ReleasesUnavailable", some_of(&faults, 5, "; ")),
    };
    (!input.desired.spec.charts.is_empty()).then_some(("ChartsAvailable", verdict))
}
