//! The gRPC API, driven by grpcurl. `tenants::walk` calls every RPC.

use crate::support::{
    client::Client,
    grpcurl::{Grpcurl, detail},
    process::eventually,
    seeding::{start, start_with},
};
use serde_json::{Value, json};
use std::process::Stdio;
use tokio::io::{AsyncBufReadExt, BufReader};

fn request(port: u16) -> Value {
    let hosts = json!([{"address": "127.0.0.1", "ssh": {"port": port}}]);
    let template = json!({"unschedulable": false, "taints": [{"key": "a", "effect": "TAINT_EFFECT_NO_SCHEDULE"}]});
    json!({"project": "default", "name": "demo", "body": {"spec": {
        "distribution": "DISTRIBUTION_KUBEADM",
        "version": "v1.32.3",
        "artifacts": {"mirror": "http://127.0.0.1:1"},
        "ssh": {"credential": "key"},
        "config": {"kubeletConfiguration": {"maxPods": 42}},
        "pools": [{"name": "all", "role": "ROLE_CONTROLLER_WORKER", "hosts": hosts, "template": template}],
    }}})
}

#[tokio::test]
#[ignore = "needs postgres, grpcurl"]
async fn a_cluster_is_the_same_by_either_protocol_and_its_job_can_be_watched() {
    let grpcurl = Grpcurl::find();
    let (_postgres, api, host) = start_with(&[]).await;
    let created = grpcurl.call(&api, "PutCluster", request(host.port)).await;
    assert_eq!(
        (&created["accepted"], &created["cluster"]["status"]["phase"]),
        (&json!(true), &json!("PHASE_CREATING"))
    );
    let read = api.get("clusters/demo").await;
    assert_eq!(read.header("etag"), created["etag"]);
    assert!(read.text.contains(r#""maxPods":42}"#), "{}", read.text);
    let pool = &read.body["spec"]["pools"][0];
    assert_eq!((&pool["role"], &pool["template"]["unschedulable"]), (&json!("controller+worker"), &json!(false)));
    let back = json!({"project": "default", "name": "demo", "body": {"spec": created["cluster"]["spec"]},
        "ifMatch": created["etag"]});
    assert_eq!(grpcurl.call(&api, "PutCluster", back).await.get("accepted"), None);

    let job = json!({"project": "default", "id": created["cluster"]["status"]["jobId"]});
    let mut watch = grpcurl.command(&api, &["-d", &job.to_string()]);
    let mut watch = watch.arg("kubewright.v1.Kubewright/WatchJob").stdout(Stdio::piped()).spawn().unwrap();
    let (mut lines, mut types) = (BufReader::new(watch.stdout.take().unwrap()).lines(), Vec::new());
    while let Some(line) = lines.next_line().await.unwrap() {
        types.extend(line.split('"').find(|part| part.starts_with("job.")).map(str::to_owned));
        if line.contains("job.waiting") {
            grpcurl.call(&api, "CancelJob", job.clone()).await;
        }
    }
    assert!(watch.wait().await.unwrap().success());
    assert_eq!(types, ["job.queued", "job.running", "job.waiting", "job.cancelled"]);
}

#[tokio::test]
#[ignore = "needs postgres, grpcurl"]
async fn errors_have_the_codes_and_details_of_rest_and_keys_work_as_metadata() {
    let grpcurl = Grpcurl::find();
    let (postgres, api, host) = start().await;
    let refusal = async |method, request: &Value| grpcurl.try_call(&api, method, request, &[]).await.unwrap_err();
    let mut bad = request(host.port);
    bad["body"]["spec"]["pools"][0]["hosts"] = (0..500).map(|n| json!({"address": format!("bad host {n}")})).collect();
    let status = refusal("PutCluster", &bad).await;
    assert_eq!((&status["code"], &detail(&status, "ErrorInfo")["reason"]), (&json!(3), &json!("validationFailed")));
    assert!(detail(&status, "BadRequest").to_string().contains("/spec/pools/0/hosts/0/address"), "{status:#}");

    let mut two = request(host.port);
    let apps = json!({"name": "apps", "role": "ROLE_WORKER", "hosts": [{"address": "127.0.0.2"}]});
    two["body"]["spec"]["pools"].as_array_mut().unwrap().push(apps);
    grpcurl.call(&api, "PutCluster", two).await;
    crate::support::seeding::enroll_worker(&postgres, "127.0.0.2", 22).await;
    let status = refusal("PutCluster", &request(host.port)).await;
    assert_eq!(
        (&status["code"], &detail(&status, "PreconditionFailure")["violations"][0]["subject"]),
        (&json!(9), &json!("127.0.0.2"))
    );
    let stale = json!({"project": "default", "name": "demo", "ifMatch": "\"old\""});
    assert_eq!(refusal("DeleteCluster", &stale).await["code"], 10);
    assert!(
        api.get("/metrics").await.text.contains(r#"route="/kubewright.v1.Kubewright/DeleteCluster",status="412"} 1"#)
    );

    let token = json!({"project": "default", "body": {"name": "ci", "role": "ACCESS_ROLE_VIEWER"}});
    let create = async || grpcurl.try_call(&api, "CreateToken", &token, &["-H", "idempotency-key: k"]).await.unwrap().0;
    assert_eq!(create().await, create().await);
}

#[tokio::test]
#[ignore = "needs postgres, grpcurl"]
async fn health_follows_the_database_and_needs_no_token() {
    let grpcurl = Grpcurl::find();
    let (mut postgres, api, _) = start().await;
    let stranger = Client::new(&api.url, "");
    let health = async || grpcurl.call(&stranger, "grpc.health.v1.Health/Check", json!({})).await["status"].clone();
    assert_eq!(health().await, "SERVING");
    let listed = grpcurl.command(&stranger, &[]).arg("list").output().await.unwrap();
    assert!(String::from_utf8_lossy(&listed.stdout).contains("kubewright.v1.Kubewright\n"), "{listed:?}");
    postgres.crash();
    eventually("the outage", async || (health().await == "NOT_SERVING").then_some(())).await;
    let status = grpcurl.try_call(&api, "ListProjects", &json!({}), &[]).await.unwrap_err();
    assert_eq!((&status["code"], &detail(&status, "RetryInfo")["retryDelay"]), (&json!(14), &json!("2s")));
}
