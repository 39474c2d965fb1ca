//! Starting jobs and following them.

use super::{scripted::*, *};
use serde_json::json;

fn plan(changes: Value) -> (u16, Value) {
    (200, json!({"steps": [with(step("pending"), changes)]}))
}

fn succeeded() -> (u16, Value) {
    let job = job("succeeded", &[with(step("succeeded"), json!({"durationMs": 1500}))]);
    (200, with(job, json!({"finishedAt": "2026-12-25T10:01:05Z"})))
}

fn running() -> (u16, Value) {
    (200, job("running", &[step("running")]))
}

#[test]
fn apply_shows_the_plan_and_then_each_change_of_a_step_once() {
    let server =
        Scripted::new([plan(json!({"disruptive": true})), (202, cluster()), running(), running(), succeeded()]);
    let expected = format!(
        "Plan: 1 step.
  a  Join the cluster [disruptive]
Following job {JOB}. Interrupting this command does not stop it.
  a  running             Join the cluster
  a  succeeded     1.5s  Join the cluster
Job succeeded in 1m05s: cluster demo matches its spec.
"
    );
    assert_eq!(server.run("apply -f -").exits(0).stdout, expected);
    assert_eq!(server.requests()[..2], ["POST /clusters/demo/plan?maxAge=0", "PUT /clusters/demo"]);
}

#[test]
fn an_unchanged_spec_is_reconciled_only_if_its_plan_has_steps() {
    let converged = Scripted::new([(200, json!({"steps": []})), (200, cluster()), succeeded()]);
    converged.run("apply -f -").exits(0).prints("up to date");

    let drifted = Scripted::new([plan(json!({})), (200, cluster()), succeeded(), (202, running().1), succeeded()]);
    drifted.run("apply -f -").exits(0).prints("Job succeeded");
    assert_eq!(drifted.requests()[3], "POST /clusters/demo/reconcile");
}

#[test]
fn a_failed_job_shows_the_step_that_failed_and_what_is_left() {
    let step = with(step("failed"), json!({"output": "no space left\n", "error": "exit status 1"}));
    let ending = json!({"error": {"code": "stepFailed", "message": "a could not join"}, "remaining": ["Label a"]});
    let failed = (200, with(job("failed", &[step]), ending));
    let script = [plan(json!({})), (202, cluster()), failed];
    let outcome = Scripted::new(script.clone()).run("apply -f -").fails_with("ended as failed: a could not join");
    outcome.prints("    | no space left\n    exit status 1\n").prints("Still to do:\n  Label a\n");
    assert_eq!(Scripted::new(script).run("apply -f - -o json").exits(1).json()["job"]["state"], "failed");
}

#[test]
fn following_outlasts_an_outage_and_unknown_states_but_not_a_refusal() {
    let outage = [(503, problem("the database is down")), (502, json!("<html>"))];
    let script = [running(), running()].into_iter().chain(outage).chain([(200, job("dozing", &[])), succeeded()]);
    Scripted::new(script).run(&format!("job watch {JOB}")).exits(0).prints("Waiting for the service: the database is");
    Scripted::new([running(), (401, problem("revoked"))]).run(&format!("job watch {JOB}")).fails_with("revoked");
}

#[test]
fn a_superseding_job_is_followed_unless_it_deletes_the_cluster() {
    let watch = |kind| {
        let superseded = (200, with(job("superseded", &[]), json!({"supersededBy": NEXT_JOB})));
        let successor = (200, with(succeeded().1, json!({"id": NEXT_JOB, "kind": kind})));
        let server = Scripted::new([running(), superseded, successor]);
        let outcome = server.run(&format!("job watch {JOB} -o json"));
        assert_eq!(server.requests()[2], format!("GET /jobs/{NEXT_JOB}"));
        outcome
    };
    assert_eq!(watch("reconcile").exits(0).json()["id"], NEXT_JOB);
    assert_eq!(watch("delete").fails_with("is being deleted").json()["state"], "superseded");
}

#[test]
fn a_terminal_is_asked_before_a_risky_plan_and_shown_each_host() {
    let script = |risk: &str| Scripted::new([plan(json!({risk: true})), (202, running().1), running(), succeeded()]);
    for (risk, keys) in [("disruptive", "\n"), ("destructive", "no\n")] {
        let server = script(risk);
        server.run_on_terminal("reconcile demo", keys).exits(1).prints(&format!("has 1 {risk} step. Go ahead?"));
        assert_eq!(server.requests().len(), 1);
    }
    script("disruptive").run_on_terminal("reconcile demo", "y\n").exits(0).prints("a  0/1  Join the cluster");
    for (risk, arguments) in [("destructive", "reconcile demo --yes"), ("harmless", "reconcile demo")] {
        assert!(!script(risk).run_on_terminal(arguments, "").exits(0).stdout.contains("Go ahead?"));
    }
}

#[test]
fn deleting_needs_the_flag_or_the_name_typed() {
    let server = Scripted::new([(202, cluster()), (200, with(succeeded().1, json!({"kind": "delete"})))]);
    server.run("delete demo").fails_with("--yes");
    server.run_on_terminal("delete demo", "y\n").exits(1);
    server.run_on_terminal("delete demo --abandon-unreachable", "demo\n").exits(0).prints("cluster demo is deleted");
    assert_eq!(server.requests()[0], "DELETE /clusters/demo?abandonUnreachable=true");
}
