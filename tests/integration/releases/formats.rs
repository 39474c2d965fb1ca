//! Replicas of two releases on one database. The test plays the newer one, by raising the format of rows.

use crate::support::{
    loopback::{DeadHost, new_private_key},
    postgres::Postgres,
    process::eventually,
    seeding::{start, start_with},
    service::Service,
};
use serde_json::json;

const TABLES: [&str; 4] = ["clusters", "credentials", "webhooks", "triggers"];

async fn shift_format(postgres: &Postgres, table: &str, by: i32) {
    postgres.execute(&format!("update {table} set format = format + {by}")).await;
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn what_is_in_a_newer_format_is_neither_used_nor_written_and_the_caller_is_told_why() {
    let (postgres, api, host) = start().await;
    let (webhook, trigger) = (json!({"url": "http://192.0.2.1/"}), json!({"cluster": "demo", "action": "observe"}));
    api.put("clusters/demo", host.manifest()).await.job_id();
    api.put("webhooks/portal", &webhook).await.expect(201);
    api.put("triggers/look", &trigger).await.expect(201);
    api.put_key("spare", &new_private_key()).await;
    for table in TABLES {
        assert_eq!(postgres.number(&format!("select count(*) from {table} where format = 1")).await, 0, "{table}");
        shift_format(&postgres, table, 1).await;
    }
    postgres.execute(r#"update clusters set spec = '{"newField":true,' || substr(spec, 2)"#).await;
    let rows =
        TABLES.map(|table| format!("(select string_agg(t::text, '' order by name) from {table} t)")).join(" || ");
    let contents = format!("select hashtext({rows})::bigint");
    let before = postgres.number(&contents).await;

    for reply in [
        api.put("clusters/demo", host.manifest()).await,
        api.patch("clusters/demo", "metadata: {labels: {a: b}}").await,
        api.post("clusters/demo/reconcile", "").await,
        api.post("clusters/demo/plan", "").await,
        api.get("clusters/demo?maxAge=0").await,
        api.delete("clusters/demo").await,
        api.post("clusters/other/plan", host.manifest()).await,
        api.put("credentials/spare", json!({"ssh": {"privateKey": new_private_key()}})).await,
        api.delete("credentials/spare").await,
        api.put("webhooks/portal", &webhook).await,
        api.post("webhooks/portal/rotate-secret", "{}").await,
        api.delete("webhooks/portal").await,
        api.put("triggers/look", &trigger).await,
        api.delete("triggers/look").await,
    ] {
        let detail = reply.problem(503, "newerFormat")["detail"].to_string();
        assert!(detail.contains("a newer Kubewright stored it in format"), "{detail}");
        reply.header("retry-after");
    }
    assert_eq!(postgres.number(&contents).await, before);
    assert_eq!(api.column("clusters", "spec").await[0]["newField"], true, "a list only passes it on");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_worker_claims_no_cluster_in_a_newer_format_and_says_why() {
    let (postgres, api, host) = start().await;
    let job = api.put("clusters/demo", host.manifest()).await.job_id();
    shift_format(&postgres, "clusters", 1).await;
    let worker = Service::replica(&postgres, &["--role", "worker"]).await;
    let refusal = worker.await_event("cannot start a job").await;
    assert!(refusal["error"].as_str().unwrap().contains("a newer Kubewright"), "{refusal}");
    assert_eq!(
        (&api.job(&job).await["state"], postgres.number("select epoch from clusters").await),
        (&json!("queued"), 0)
    );

    // The job is not lost to a replica that can read it. Nor does a newer credential use up its tries.
    shift_format(&postgres, "credentials", 1).await;
    shift_format(&postgres, "clusters", -1).await;
    let reason = api.job_in(&job, "waiting").await["waitingFor"].to_string();
    assert!(reason.contains("a worker that can read its credentials"), "{reason}");
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_run_stops_writing_once_a_newer_replica_has_changed_its_cluster() {
    let (postgres, service, _) = start_with(&[]).await;
    let host = DeadHost::hanging();
    service.put("clusters/demo", host.manifest()).await.job_id();
    eventually("the run to observe", async || (host.connections() > 0).then_some(())).await;
    postgres.execute(r#"update clusters set format = format + 1, record = '{"newField":true}'"#).await;
    drop(host);
    service.await_event("leaving the cluster to a newer replica").await;
    service.await_event("the lease was lost").await;
    assert_eq!(postgres.number(r#"select count(*) from clusters where record = '{"newField":true}'"#).await, 1);
}

#[tokio::test]
#[ignore = "needs postgres"]
async fn a_replica_from_before_there_were_formats_cannot_write_over_todays() {
    let (postgres, api, host) = start().await;
    api.put("clusters/demo", host.manifest()).await.job_id();
    for write in ["update clusters set record = '{}'", "update clusters set epoch = epoch + 1", "delete from clusters"]
    {
        let mut connection = postgres.connect().await;
        sqlx::raw_sql("set application_name = 'kubewright'").execute(&mut connection).await.unwrap();
        let refusal = sqlx::raw_sql(write).execute(&mut connection).await.unwrap_err().to_string();
        assert!(refusal.contains("this one reads up to 1"), "{refusal}");
    }
}
