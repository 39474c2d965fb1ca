//! `validate`, `plan` and `apply` with folders, several files and several documents.

use super::{await_states, cluster, end_jobs, start, template};
use crate::support::{seeding, service::Service};
use serde_json::{Value, json};
use std::fs;

/// Its exit code, and all that it printed.
fn run(api: &Service, arguments: &str) -> (i32, String) {
    let output = api.cli().current_dir(api.directory()).args(arguments.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn expect(api: &Service, arguments: &str, code: i32, texts: &[&str]) {
    let (actual, printed) = run(api, arguments);
    assert!(actual == code && texts.iter().all(|text| printed.contains(text)), "{arguments} gave {actual}:\n{printed}");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn all_documents_are_checked_before_any_is_stored() {
    let (postgres, api) = start().await;
    api.delete("templates/edge").await.expect(204);
    let write = |path: &str, text: String| {
        let path = api.directory().join("fleet").join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    };
    let shop = |credential: &str| {
        let own = "metadata: {name: b}\nspec:\n  clusterTemplate: {name: edge}\n  pools: [{name: all, hosts: [{address: 127.0.0.2}]}]\n";
        format!(
            "\u{feff}# Shops\n---\n{}\n---\n---\n{own}  ssh: {{credential: {credential}}}\n...\n",
            cluster("a", "canary")
        )
        .replace('\n', "\r\n")
    };
    let stages = json!([{"name": "canary", "selector": "ring=canary"}, {"name": "rest", "approval": true}]);
    write("a/rollout.yaml", json!({"kind": "Rollout", "metadata": {"name": "r"}, "spec": {"clusterTemplate": {"name": "edge"}, "stages": stages}}).to_string());
    write("b/shops.yml", shop("nobody"));
    write("z.yaml", template("one").to_string());
    write("LOUD.YML", template("one").to_string().replace("edge", "loud"));
    write("empty.YAML", "# Nothing yet\n".into());
    write(".github/workflow.yml", "on: push\n".into());
    expect(
        &api,
        "validate fleet",
        0,
        &[
            "ClusterTemplate loud is valid",
            "ClusterTemplate edge is valid",
            "Cluster b is valid: 1 controller",
            "Rollout r is valid",
        ],
    );
    let stray = |text: String| fs::write(api.directory().join("stray"), text).unwrap();
    stray(shop("key").replace("\r\n", "\r"));
    expect(&api, "validate stray fleet/z.yaml", 0, &["Cluster a is valid", "Cluster b is valid"]);
    stray(template("one").to_string().replace("ClusterTemplate", "Template"));
    expect(&api, "validate stray", 1, &["expected `Cluster`, `ClusterTemplate` or `Rollout`"]);
    expect(&api, "validate fleet/b/shops.yml", 0, &["Its values take its template to check"]);
    expect(&api, "validate fleet fleet/z.yaml", 1, &["the ClusterTemplate edge is also at fleet/z.yaml:1"]);
    expect(
        &api,
        "apply -f fleet --no-wait",
        1,
        &["fleet/b/shops.yml:10:9: /spec/ssh/credential: there is no credential named nobody"],
    );
    assert_eq!(postgres.number("select (select count(*) from templates) + (select count(*) from clusters)").await, 0);

    write("b/shops.yml", shop("key"));
    expect(
        &api,
        "plan -f fleet --detailed-exitcode",
        2,
        &["Template edge is new", "Cluster a is new", "Rollout r starts"],
    );
    expect(
        &api,
        "apply -f fleet --no-wait",
        0,
        &["Stored revision 1 of template edge", "Cluster b has the job", "Started rollout r"],
    );
    end_jobs(&postgres, "%", "succeeded", true).await;
    expect(&api, "rollout watch r", 0, &["canary/a succeeded", "kubewright rollout approve r rest"]);
    expect(&api, "rollout approve r rest", 0, &["Rollout r succeeded"]);
    await_states(&api, "r", "succeeded succeeded succeeded").await;
    expect(&api, "rollout get r", 0, &["rest    admin        1 succeeded"]);

    // A change that needs consent keeps the template beside it from being stored, too.
    seeding::enroll_worker(&postgres, "127.0.0.2", 1).await;
    write("z.yaml", template("two").to_string());
    write("b/shops.yml", shop("key").replace("127.0.0.2", "127.0.0.3"));
    expect(&api, "apply -f fleet --no-wait", 1, &["cluster b: this would remove or replace", "--allow-removal"]);
    expect(&api, "template revisions edge", 0, &["1         2"]);
    assert_eq!(api.get("templates/edge").await.body["metadata"]["revision"], 1);
    expect(&api, "plan -f fleet/z.yaml --detailed-exitcode", 2, &["revision 2 changes /files/~1etc~1motd/content"]);
    expect(&api, "apply -f fleet/z.yaml", 0, &[]);
    expect(&api, "plan -f fleet/z.yaml -f fleet/a --detailed-exitcode", 0, &["Up to date"]);
    expect(&api, "fleet --behind-template -A", 0, &["default  a", "default  b"]);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_second_apply_ends_as_the_first_did_and_no_rollout_reaches_what_was_not_previewed() {
    let (postgres, api) = start().await;
    api.put("clusters/a", cluster("a", "canary")).await.expect(202);
    end_jobs(&postgres, "%", "succeeded", true).await;
    api.put("templates/edge", template("two")).await.expect(201);
    let write = |name: &str, document: Value| fs::write(api.directory().join(name), document.to_string()).unwrap();
    let rollout = |name: &str, mut spec: Value| {
        spec["stages"] = json!([{"name": "canary", "selector": "ring=canary"}]);
        write(name, json!({"kind": "Rollout", "metadata": {"name": name}, "spec": spec}));
    };
    rollout("first", json!({"clusterTemplate": {"name": "edge"}}));
    rollout("second", json!({"patch": {"driftPolicy": "correct"}}));
    write("moved", cluster("a", "prod"));
    write("same", cluster("a", "canary"));
    expect(&api, "apply -f first -f moved", 1, &["also change the stage of cluster a"]);
    expect(&api, "apply -f second -f same", 1, &["the next apply of cluster a would undo the patch"]);

    expect(&api, "plan -f first -f moved", 0, &["blocked: rollout first: these documents also change"]);
    let (code, printed) = run(&api, "apply -f first -f same --no-wait");
    assert!(code == 0 && printed.contains("Started rollout first") && !printed.contains("has the job"), "{printed}");
    expect(&api, "plan -f first --detailed-exitcode", 2, &["Rollout first has begun"]);
    await_states(&api, "first", "running updating").await;
    end_jobs(&postgres, "a", "failed", true).await;
    expect(&api, "apply -f first -f second", 1, &["rollout first ended as failed", "rollout second was not started"]);
    expect(&api, "plan -f first --detailed-exitcode", 1, &["rollout first ended as failed"]);
    assert_eq!(api.column("rollouts", "status").await.as_array().unwrap().len(), 1);
}
