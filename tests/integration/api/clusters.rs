use super::start;
use crate::support::{client::Reply, loopback::DeadHost, seeding::enroll_worker};
use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

const DEMO: &str = "clusters/demo";
const STORED: &str = "clusters/demo?maxAge=86400";

fn column(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn only_a_changed_spec_or_a_job_that_gave_up_starts_a_job() {
    let (_postgres, api, host) = start().await;
    let mut manifest = host.manifest();
    let created = api.put(DEMO, &manifest).await;
    assert_eq!(created.body["status"]["phase"], "creating");
    manifest["spec"]["version"] = json!("1.32.3");
    let again = api.put(DEMO, &manifest).await;
    assert_eq!((again.expect(200), again.header("etag")), (created.expect(202), created.header("etag")));

    let labelled = api.patch(DEMO, "metadata: {labels: {team: web}}").await;
    assert_eq!(labelled.expect(200)["metadata"]["generation"], 1);
    assert_ne!(labelled.header("etag"), created.header("etag"));

    let changed = api.patch(DEMO, json!({"spec": {"driftPolicy": "correct"}})).await;
    assert_eq!(changed.body["metadata"]["generation"], 2);
    assert_eq!(changed.body["metadata"]["labels"], json!({"team": "web"}));
    assert_eq!(api.job_in(&created.job_id(), "superseded").await["supersededBy"], changed.job_id());
    api.post(&format!("jobs/{}/cancel", created.job_id()), "").await.problem(409, "jobFinished");

    assert_eq!(api.post("clusters/demo/reconcile", "").await.job_id(), changed.job_id());
    for _ in 0..2 {
        assert_eq!(api.post(&format!("jobs/{}/cancel", changed.job_id()), "").await.expect(200)["state"], "cancelled");
    }
    let retried = api.patch(DEMO, "{}").await;
    assert_ne!(retried.job_id(), changed.job_id());
    assert_eq!(retried.header("etag"), changed.header("etag"));
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn another_spelling_is_stored_without_a_job_and_later_edits_build_on_it() {
    let (_postgres, api, host) = start().await;
    let mut manifest = host.manifest();
    manifest["spec"]["pools"][0]["hosts"][0]["ssh"]["user"] = json!("ops");
    let created = api.put(DEMO, &manifest).await;
    manifest["spec"]["ssh"]["user"] = manifest["spec"]["pools"][0]["hosts"][0]["ssh"]["user"].take();
    let moved = api.put(DEMO, &manifest).await;
    let cluster = moved.expect(200);
    assert_eq!((&cluster["spec"]["ssh"]["user"], &cluster["metadata"]["generation"]), (&json!("ops"), &json!(1)));
    assert_eq!(cluster["status"]["jobId"], created.job_id());
    assert_ne!(moved.header("etag"), created.header("etag"));
    assert_eq!(api.put(DEMO, &manifest).await.header("etag"), moved.header("etag"));

    api.patch(DEMO, "spec: {ssh: {user: next}}").await.expect(202);
    assert_eq!(api.post("clusters/demo/revisions/1/apply", "").await.expect(202)["spec"], cluster["spec"]);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_refused_manifest_names_every_bad_field_and_stores_nothing() {
    let (_postgres, api, host) = start().await;
    let text = "metadata: {name: other}\nspec:\n  distribution: kubeadm\n  ssh:\n    credential: absent\n  pools:\n";
    let text = format!("{text}  - {}\n", host.manifest()["spec"]["pools"][0]);
    for reply in [api.put(DEMO, &text).await, api.post("clusters/demo/plan", &text).await] {
        let errors = &reply.problem(422, "validationFailed")["errors"];
        assert_eq!(column(errors, "/path"), json!(["/metadata/name", "/spec/ssh/credential"]));
        assert_eq!(column(errors, "/line"), json!([1, 5]));
    }
    api.put("clusters/Not_A_Name", host.manifest()).await.problem(422, "validationFailed");
    api.put(DEMO, "").await.problem(422, "validationFailed");
    api.patch(DEMO, "{}").await.problem(404, "notFound");
    api.put("/v1/projects/other/clusters/demo", host.manifest()).await.problem(404, "notFound");
    assert_eq!(api.get("clusters").await.body, json!({"items": []}));
    assert_eq!(api.get("jobs").await.body, json!({"items": []}));

    let created = api.put(DEMO, host.manifest()).await;
    let moved = api.patch(DEMO, json!({"spec": {"network": {"podCidr": "10.9.0.0/16"}}})).await;
    assert_eq!(column(&moved.problem(422, "validationFailed")["errors"], "/path"), json!(["/spec/network/podCidr"]));
    assert_eq!(api.get(STORED).await.header("etag"), created.header("etag"));
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn of_racing_writers_with_one_precondition_one_wins_and_without_any_none_is_lost() {
    let (_postgres, api, host) = start().await;
    let race = async |method: Method, header, tag: &str, body: &dyn Fn(usize) -> Value| {
        let send = |n| Reply::to(api.request(method.clone(), DEMO).header(header, tag).json(&body(n)));
        let mut statuses: Vec<_> = join_all((0..8).map(send)).await.iter().map(|reply| reply.status).collect();
        statuses.sort();
        statuses
    };
    let label = |n| json!({"metadata": {"labels": {format!("l{n}"): "x"}}});
    assert_eq!(race(Method::PUT, "if-match", "*", &|_| host.manifest()).await, [412; 8]);
    assert_eq!(race(Method::PUT, "if-none-match", "*", &|_| host.manifest()).await[..2], [202, 412]);

    let before = api.get(STORED).await;
    assert_eq!(api.get("clusters/demo?maxAge=0").await.header("etag"), before.header("etag"));
    assert_eq!(race(Method::PATCH, "if-match", before.header("etag"), &label).await[..2], [200, 412]);
    assert_eq!(race(Method::DELETE, "if-match", before.header("etag"), &label).await, [412; 8]);
    assert_eq!(race(Method::PATCH, "if-match", "*", &label).await, [200; 8]);
    assert_eq!(api.get(STORED).await.body["metadata"]["labels"].as_object().unwrap().len(), 8);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn dropping_a_host_by_any_route_needs_allow_removal() {
    let (postgres, api, host) = start().await;
    let worker = DeadHost::refusing();
    api.put(DEMO, host.manifest()).await.expect(202);
    let (apps, mut pool) = ("clusters/demo/pools/apps", json!({"role": "worker", "hosts": [worker.entry()]}));
    assert_eq!(column(&api.put(apps, &pool).await.expect(202)["spec"]["pools"], "/name"), json!(["control", "apps"]));
    api.put(apps, &pool).await.expect(200);
    enroll_worker(&postgres, "127.0.0.1", worker.port).await;
    pool["ssh"] = json!({"credential": "absent"});
    assert_eq!(api.put(apps, &pool).await.problem(422, "validationFailed")["errors"][0]["path"], "/ssh/credential");

    for refused in [
        api.put(DEMO, host.manifest()).await,
        api.patch(DEMO, json!({"spec": {"pools": host.manifest()["spec"]["pools"]}})).await,
        api.put(apps, json!({"role": "worker", "hosts": []})).await,
        api.delete(apps).await,
    ] {
        assert_eq!(refused.problem(409, "removalNotAllowed")["removals"], json!([worker.name()]));
    }
    assert_eq!(api.delete(&format!("{apps}?allowRemoval=true")).await.expect(202)["metadata"]["generation"], 3);
    api.delete(apps).await.problem(404, "notFound");
    api.delete("clusters/demo/pools/control?allowRemoval=true").await.problem(422, "validationFailed");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn protection_and_pausing_hold_off_a_delete_and_nothing_swallows_one() {
    let (postgres, api, host) = start().await;
    api.put(DEMO, host.manifest()).await.expect(202);
    api.patch(DEMO, "spec: {deletionProtection: true}").await.expect(202);
    api.put(DEMO, host.manifest()).await.expect(200);
    api.patch(DEMO, "spec: {deletionProtection: null}").await.expect(200);
    api.delete(DEMO).await.problem(409, "deletionProtected");

    let paused = api.patch(DEMO, "spec: {deletionProtection: false, paused: true}").await;
    assert_eq!(paused.expect(202)["status"]["phase"], "paused");
    let never_built = api.delete(DEMO).await.job_id();
    api.post(&format!("jobs/{never_built}/cancel"), "").await.expect(200);
    api.post("clusters/demo/reconcile", "").await.problem(409, "clusterPaused");
    api.patch(DEMO, "spec: {paused: false}").await.expect(202);

    let abandoning = "select count(*) from jobs where parameters::json->>'abandonUnreachable' = 'true'";
    let deleting = api.delete(DEMO).await;
    assert_eq!((&deleting.body["status"]["phase"], postgres.number(abandoning).await), (&json!("deleting"), 0));
    assert_eq!(api.delete("clusters/demo?abandonUnreachable=true").await.job_id(), deleting.job_id());
    assert_eq!(postgres.number(abandoning).await, 1);
    api.patch(DEMO, "spec: {driftPolicy: correct}").await.problem(409, "clusterDeleting");
    api.post("clusters/demo/reconcile", "").await.problem(409, "clusterDeleting");
    api.post(&format!("jobs/{}/cancel", deleting.job_id()), "").await.expect(200);
    api.patch(DEMO, "{}").await.expect(202);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn lists_are_paged_and_filtered_without_touching_a_host() {
    let (_postgres, api, _) = start().await;
    let host = DeadHost::hanging();
    for (name, labels) in [("c", json!({"team": "db"})), ("a", json!({"team": "web"})), ("b", json!({}))] {
        let mut manifest = host.manifest();
        manifest["metadata"] = json!({"labels": labels});
        api.put(&format!("clusters/{name}"), manifest).await.expect(202);
    }
    api.patch("clusters/b", "spec: {paused: true}").await.expect(202);
    let pages = async |query: &str, pointer| {
        let (mut pages, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(from) = cursor {
            let page = api.get(&format!("{query}&cursor={from}")).await.expect(200);
            pages.push(column(&page["items"], pointer));
            cursor = page["nextCursor"].as_str().map(str::to_owned);
        }
        json!(pages)
    };
    for (query, names) in [
        ("limit=2", json!([["a", "b"], ["c"]])),
        ("labelSelector=team&limit=1", json!([["a"], ["c"]])),
        ("labelSelector=team=db", json!([["c"]])),
        ("phase=paused", json!([["b"]])),
        ("drift=inSync", json!([[]])),
    ] {
        assert_eq!(pages(&format!("clusters?{query}"), "/metadata/name").await, names, "{query}");
    }
    assert_eq!(pages("jobs?limit=2", "/cluster").await, json!([["b", "b"], ["a", "c"]]));
    assert_eq!(pages("jobs?cluster=b", "/state").await, json!([["queued", "superseded"]]));
    assert_eq!(pages("jobs?state=superseded", "/cluster").await, json!([["b"]]));
    assert_eq!(host.connections(), 0);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_read_observes_when_the_last_observation_is_too_old_and_a_preview_stores_nothing() {
    let (_postgres, api, host) = start().await;
    api.post("clusters/demo/plan", "").await.problem(404, "notFound");
    let plan = api.post("clusters/demo/plan", host.manifest()).await.expect(200);
    assert!(plan["blockers"].to_string().contains(&host.name()), "{plan}");
    api.get(DEMO).await.problem(404, "notFound");

    assert!(api.put(DEMO, host.manifest()).await.expect(202)["drift"]["observedAt"].is_null());
    let observed_at = async |path| api.get(path).await.expect(200)["drift"]["observedAt"].as_str().unwrap().to_owned();
    let first = observed_at(DEMO).await;
    api.post("clusters/demo/plan?maxAge=0", "").await.expect(200);
    assert_eq!(observed_at("clusters/demo?maxAge=18446744073709551615").await, first);
    assert_ne!(observed_at("clusters/demo?maxAge=0").await, first);

    assert_eq!(column(&api.get("clusters/demo/nodes").await.expect(200)["items"], "/pool"), json!(["control"]));
    api.post("clusters/demo/kubeconfig", "").await.problem(409, "clusterNotEstablished");
    api.post("clusters/demo/kubeconfig", json!({"role": "root"})).await.problem(422, "validationFailed");
}
