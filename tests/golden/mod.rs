//! Pins drift, plans and all that is rendered. Each `KIND/CASE.yaml` gives the `KIND/CASE.golden` beside it.
//! See docs/testing.md.

mod rendered;
mod sharing;

use kubewright_core::{desired::DesiredState, observation::Observation, record::Record};
use kubewright_planner as planner;
use kubewright_planner::Goal;
use kubewright_providers::{ResolvedCluster, spec::Spec};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    env, fs,
    path::{Path, PathBuf},
};
use uuid::Uuid;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/golden");

/// A cluster as Postgres holds it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    uid: Uuid,
    name: String,
    spec: Spec,
    record: Record,
    observation: Observation,
    /// Whether the plan is that of a delete.
    #[serde(default)]
    delete: bool,
}

impl Input {
    fn cluster(&self) -> ResolvedCluster {
        ResolvedCluster::new(self.uid, self.name.clone(), self.spec.clone().into(), self.record.clone())
    }
}

fn yaml(path: &Path) -> Value {
    serde_saphyr::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

/// A case is either whole, or a JSON Patch of another: its `base`, or its kind's converged cluster.
fn read(path: &Path) -> Input {
    let mut case = yaml(path);
    if let Some(patch) = case.get("patch") {
        let patch: json_patch::Patch = serde_json::from_value(patch.clone()).unwrap();
        case = yaml(&path.with_file_name(format!("{}.yaml", case["base"].as_str().unwrap_or("converged"))));
        json_patch::patch(&mut case, &patch).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    }
    serde_json::from_value(case).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// A heading, and a line for each item.
fn section(heading: &str, items: impl IntoIterator<Item = impl ToString>) -> String {
    let lines: String = items.into_iter().map(|item| item.to_string() + "\n").collect();
    format!("## {heading}\n{lines}\n")
}

fn output(input: &Input, with_rendering: bool) -> String {
    let (cluster, Input { observation, delete, .. }) = (input.cluster(), input);
    let desired = &cluster.desired();
    let report = planner::report(desired, Some(observation), 1, None);
    let planning = if *delete { planner::plan } else { planner::preview };
    let plan = planning(desired, observation, Goal { delete: *delete, ..Goal::default() }).plan();
    let rendered = with_rendering.then(|| rendered::all(&cluster, observation));
    let conditions = report.health.conditions.iter().map(|it| format!("{} {:?}: {}", it.kind, it.status, it.message));
    let drift = report.drift.items.iter().map(|it| json!(it)).chain(report.drift.unknown.iter().map(|it| json!(it)));
    let steps = plan.steps.iter().map(|step| {
        let impact = [(step.disruptive, " [disruptive]"), (step.destructive, " [destructive]")];
        let impact: String = impact.iter().filter(|(is, _)| *is).map(|(_, word)| *word).collect();
        let after: String = step.depends_on.iter().map(|id| format!("\n    after {id}")).collect();
        format!("{}{impact}: {}{after}", step.id, step.summary)
    });
    [
        section("Conditions", conditions),
        section(&format!("Drift: {:?}", report.drift.state), drift),
        section("Plan", steps),
        section("Blockers", plan.blockers.iter().map(|it| json!(it))),
        rendered.unwrap_or_default(),
    ]
    .concat()
}

/// A spec that means the same is stored without a job, so it must not call for one.
fn respelling_moves_nothing(mut input: Input) {
    let before = output(&input, false);
    input.spec = input.spec.canonical();
    input.spec.pools.reverse();
    input.observation.scope = input.spec.supplied(&input.record).scope();
    assert_eq!(output(&input, false), before);
}

fn check(kind: &str) {
    let folder = Path::new(CASES).join(kind);
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let (cases, outputs): (Vec<PathBuf>, Vec<_>) = files.partition(|path| path.extension().unwrap() == "yaml");
    assert!(outputs.iter().all(|path| path.with_extension("yaml").exists()), "an output of {kind} has no input");
    assert!(cases.contains(&folder.join("converged.yaml")), "{kind} has no converged cluster");
    respelling_moves_nothing(read(&folder.join("converged.yaml")));
    for case in cases {
        let is_rendered =
            ["converged", "settings", "later-defaults"].iter().any(|name| case.file_stem().unwrap() == *name);
        let (path, actual) = (case.with_extension("golden"), output(&read(&case), is_rendered));
        if env::var_os("UPDATE_GOLDEN").is_some() {
            fs::write(&path, &actual).unwrap();
        }
        let expected = fs::read_to_string(&path).unwrap_or_default();
        let first = expected.lines().zip(actual.lines()).find(|(was, is)| was != is);
        assert!(
            expected == actual,
            "{} differs, first in {first:#?}: run `make golden`, and read the diff",
            path.display()
        );
    }
}

macro_rules! kinds {
    ($($kind:ident)*) => {$(
        #[test]
        fn $kind() {
            check(stringify!($kind));
        }
    )*};
}

kinds!(kubeadm k0s k3s rke2 hetzner gce proxmox ovh eks attached);
