//! TLS, CORS, rate limits, metrics and traces.

use crate::support::{
    client::{Client, Reply},
    collector::Collector,
    grpcurl::Grpcurl,
    loopback::{DeadHost, new_private_key},
    postgres::Postgres,
    process::eventually,
    seeding::start_with,
    service::{PROGRAM, Service},
};
use reqwest::Method;
use serde_json::json;
use std::{fs, time::Duration};

#[tokio::test]
#[ignore = "needs postgres, grpcurl"]
async fn tls_serves_both_protocols_and_takes_up_a_renewed_certificate() {
    let grpcurl = Grpcurl::find();
    let mut service = Service::prepare(PROGRAM.as_ref(), &["--tls-cert-file", "cert.pem", "--tls-key-file", "key.pem"]);
    let (cert, key) = (service.directory().join("cert.pem"), service.directory().join("key.pem"));
    let issue = || {
        let issued = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        fs::write(&cert, issued.cert.pem()).unwrap();
        fs::write(&key, format!("\u{feff}{}", issued.signing_key.serialize_pem().replace('\n', "\r\n  "))).unwrap();
        issued.cert.pem()
    };
    let stale = issue();
    issue();
    fs::write(&cert, stale).unwrap();
    assert!(service.try_restart().await.unwrap_err().contains("key.pem is not the key of cert.pem"));
    issue();
    service.restart().await;

    let address = service.url.trim_start_matches("https://");
    let _stalled = tokio::net::TcpStream::connect(address).await.unwrap();
    let lists = || service.cli().env("SSL_CERT_FILE", &cert).arg("get").output().unwrap();
    assert!(lists().status.success(), "{:?}", lists());
    let me = grpcurl.try_call(&service, "GetPrincipal", &json!({}), &["-cacert", cert.to_str().unwrap()]).await;
    assert_eq!(me.unwrap().0[0]["name"], "admin");
    let check = |listen| service.cli().args(["healthcheck", "--tls-cert-file=x", "--listen", listen]).output().unwrap();
    assert!(check(address).status.success() && !check(&DeadHost::refusing().name()).status.success());

    issue();
    eventually("the new certificate", async || lists().status.success().then_some(())).await;
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn only_listed_origins_may_read_replies_and_errors() {
    let (_postgres, api, _) = start_with(&["--role", "api", "--cors-origin", "https://Portal.example:443/"]).await;
    let from = |origin: &str, method| api.http.request(method, format!("{}/v1/me", api.url)).header("origin", origin);
    let asked = from("https://portal.example", Method::OPTIONS).header("access-control-request-method", "PATCH");
    let preflight = Reply::to(asked.header("access-control-request-headers", "authorization,if-match")).await;
    assert_eq!((preflight.status, preflight.header("access-control-allow-headers")), (200, "authorization,if-match"));
    assert!(preflight.header("access-control-allow-methods").contains("PATCH"));
    let refused = Reply::to(from("https://portal.example", Method::GET)).await;
    assert_eq!((refused.status, refused.header("access-control-allow-origin")), (401, "https://portal.example"));
    assert!(refused.header("access-control-expose-headers").contains("etag"));
    assert!(
        !Reply::to(from("https://other.example", Method::GET))
            .await
            .headers
            .contains_key("access-control-allow-origin")
    );
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_caller_over_the_limit_is_told_how_long_to_wait_and_slows_nobody_else() {
    let (_postgres, api, _) = start_with(&["--role", "api", "--rate-limit", "1"]).await;
    let greedy = api.with_token("tokens", "admin").await;
    let modest = greedy.with_token("tokens", "viewer").await;
    let exhaust = async |client: &Client| {
        eventually("the limit", async || Some(client.get("jobs").await).filter(|reply| reply.status != 200)).await
    };
    let refusal = exhaust(&greedy).await;
    refusal.problem(429, "rateLimited");
    modest.get("jobs").await.expect(200);
    tokio::time::sleep(Duration::from_secs(refusal.header("retry-after").parse().unwrap())).await;
    greedy.get("jobs").await.expect(200);

    exhaust(&greedy).await;
    let patient = api.cli().env("KUBEWRIGHT_TOKEN", &greedy.token).arg("get").output().unwrap();
    assert!(patient.status.success(), "{patient:?}");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_trace_leads_from_the_caller_to_the_host_on_another_replica_and_metrics_count_it() {
    let (collector, postgres) = (Collector::start().await, Postgres::start().await);
    let mut replicas = Vec::new();
    for role in ["api", "worker"] {
        let mut replica = Service::prepare_replica(&postgres, &["--role", role]);
        replica.command.envs(collector.environment());
        replica.restart().await;
        replicas.push(replica);
    }
    let (api, worker, host, trace) = (&replicas[0], &replicas[1], DeadHost::refusing(), "4b".repeat(16));
    api.put_key("key", &new_private_key()).await;
    let request =
        api.request(Method::PUT, "clusters/demo").header("traceparent", format!("00-{trace}-{}-01", "1c".repeat(8)));
    api.job_in(&Reply::to(request.body(host.manifest().to_string())).await.job_id(), "waiting").await;
    let lineage = "PUT /v1/projects/{project}/clusters/{name} > run > ssh connect".to_owned();
    eventually(&lineage, async || collector.lineages(&trace).contains(&lineage).then_some(())).await;

    api.get("/no/such/route").await.expect(404);
    let expected = [
        (
            api,
            r#"kubewright_requests_total{method="PUT",route="/v1/projects/{project}/clusters/{name}",status="202"} 1"#,
        ),
        (api, r#"kubewright_requests_total{method="GET",route="unknown",status="404"} 1"#),
        (api, r#"kubewright_clusters{drift="unknown",phase="creating",project="default"} 1"#),
        (worker, r#"kubewright_jobs{state="waiting"} 1"#),
        (worker, r#"kubewright_job_run_duration_seconds_count{kind="reconcile",outcome="waiting"}"#),
        (worker, "kubewright_queue_delay_seconds "),
    ];
    for (replica, line) in expected {
        eventually(line, async || replica.get("/metrics").await.text.contains(line).then_some(())).await;
    }
    Client::new(&worker.url, "wrong").get("/metrics").await.problem(401, "unauthenticated");
}
