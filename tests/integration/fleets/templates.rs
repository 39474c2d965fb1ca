//! Templates, and the ways to edit a cluster that has one.

use super::{cluster, start, template};
use crate::support::{loopback::new_private_key, postgres::Postgres, service::Service, sse};
use serde_json::{Value, json};

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_template_changes_no_cluster_until_that_names_a_revision() {
    let (_postgres, api) = start().await;
    let first = api.put("clusters/a", cluster("a", "prod")).await.expect(202);
    assert_eq!(first["spec"]["clusterTemplate"], json!({"name": "edge", "revision": 1}));
    assert_eq!(
        (&first["writtenSpec"], &first["spec"]["pools"][0]["role"]),
        (&cluster("a", "")["spec"], &json!("controller+worker"))
    );
    assert_eq!([&first["sources"]["/version"], &first["sources"]["/pools/all/hosts"]], ["template", "cluster"]);

    let same = api.put("templates/edge", api.get("templates/edge").await.text).await.expect(200);
    assert_eq!((&same["metadata"]["revision"], &same["status"]["clusters"]), (&json!(1), &json!(1)));
    assert_eq!(api.post("templates/edge/plan", template("two")).await.expect(200)["revision"], 2);
    let second = api.put("templates/edge", template("two")).await.expect(201);
    assert_eq!(
        second["status"],
        json!({"changes": ["/files/~1etc~1motd/content"], "clusters": 0, "clustersBehind": 1})
    );
    assert_eq!(api.get("templates/edge/revisions/1").await.expect(200)["spec"], template("one")["spec"]);
    let kept = api.put("clusters/a", cluster("a", "prod")).await.expect(200);
    assert_eq!((&kept["spec"], &kept["metadata"]), (&first["spec"], &first["metadata"]));
    assert_eq!(api.put("clusters/b", cluster("b", "prod")).await.expect(202)["spec"]["files"][0]["content"], "two");

    let moved = api.patch("clusters/a", "spec: {clusterTemplate: {revision: 2}}").await.expect(202);
    assert_eq!((&moved["spec"]["files"][0]["content"], &moved["writtenSpec"]), (&json!("two"), &first["writtenSpec"]));
    let back = api.post("clusters/a/revisions/1/apply", "").await.expect(202);
    assert_eq!((&back["spec"], &back["writtenSpec"]), (&first["spec"], &first["writtenSpec"]));
    let refused =
        api.patch("clusters/a", "spec: {clusterTemplate: {revision: 3}}").await.problem(422, "validationFailed");
    assert_eq!(refused["errors"][0]["path"], "/spec/clusterTemplate/revision");

    assert!(
        api.delete("templates/edge").await.problem(409, "templateInUse")["detail"]
            .as_str()
            .unwrap()
            .contains("clusters/a")
    );
    for name in ["a", "b"] {
        let alone = api.patch(&format!("clusters/{name}"), "spec: {clusterTemplate: null}").await;
        assert_eq!(
            (&alone.body["spec"]["version"], &alone.body["writtenSpec"]),
            (&json!("v1.32.3"), &Value::Null),
            "{}",
            alone.text
        );
    }
    api.delete("templates/edge").await.expect(204);
    // Another template of the same name is not the one that the earlier spec had.
    for text in ["other", "another"] {
        api.put("templates/edge", template(text)).await.expect(201);
    }
    let earlier = api.post("clusters/a/revisions/2/apply", "").await.expect(202);
    assert_eq!(
        (&earlier["spec"]["files"][0]["content"], &earlier["spec"]["clusterTemplate"]),
        (&json!("two"), &Value::Null)
    );
    let events = sse::Stream::history(&api, "events?types=template.*").await;
    assert_eq!(sse::types(&events)[..3], ["template.changed", "template.changed", "template.deleted"]);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn an_edit_of_the_merged_spec_writes_down_only_what_it_changes() {
    let (_postgres, api) = start().await;
    let mut read = api.put("clusters/a", cluster("a", "prod")).await.expect(202);
    let mut written = read["writtenSpec"].clone();
    assert_eq!(api.put("clusters/a", &read).await.expect(200)["writtenSpec"], written);
    (read["spec"]["ssh"]["user"], written["ssh"]) = (json!("ops"), json!({"user": "ops"}));
    assert_eq!(api.put("clusters/a", &read).await.expect(202)["writtenSpec"], written);

    read["spec"]["ssh"]["user"] = json!("root");
    assert_eq!(
        api.put("clusters/a", &read).await.problem(422, "validationFailed")["errors"][0]["path"],
        "/metadata/generation"
    );
    api.put("clusters/b", cluster("b", "prod")).await.expect(202);
    api.patch("clusters/b", "spec: {files: [{path: /etc/motd, content: of-its-own}]}").await.expect(202);
    let bundle = api.get("clusters/b/support-bundle").await;
    assert!(bundle.text.contains("/etc/motd") && !bundle.text.contains("of-its-own"), "{}", bundle.text);

    let pool = json!({"name": "apps", "role": "worker", "hosts": [{"address": "127.0.0.2"}]});
    assert_eq!(
        api.put("clusters/a/pools/apps", &pool).await.expect(202)["writtenSpec"]["pools"],
        json!([written["pools"][0], pool])
    );
    assert_eq!(api.delete("clusters/a/pools/apps").await.expect(202)["writtenSpec"], written);
    api.put_key("next", &new_private_key()).await;
    let rotated = api.put("clusters/a/rotation", json!({"from": "key", "to": "next"})).await.expect(202);
    assert_eq!(
        rotated["writtenSpec"]["ssh"],
        json!({"user": "ops", "credential": "next", "previousCredential": "key"})
    );

    // A restored service has it all, and no later edit unpauses the cluster by chance.
    api.put("rollouts/r", json!({"spec": {"operation": "takeDefaults", "stages": [{"name": "all"}]}}))
        .await
        .expect(201);
    let (file, other) = (api.directory().join("backup"), Postgres::start().await);
    assert!(api.cli().args(["admin", "backup"]).arg(&file).output().unwrap().status.success());
    let mut restored = Service::prepare_replica(&other, &["--role", "api"]);
    let output = restored.cli().args(["admin", "restore"]).arg(&file).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    restored.restart().await;
    assert_eq!(restored.get("rollouts/r").await.expect(200)["status"]["state"], "paused");
    let edited = restored.patch("clusters/a", "spec: {timeouts: {update: 1h}}").await.expect(202);
    assert_eq!((&edited["spec"]["paused"], &edited["spec"]["files"][0]["content"]), (&json!(true), &json!("one")));
}
