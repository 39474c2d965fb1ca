//! Questions about the fleet, its metrics, and the alerts on them.

use super::{cluster, end_jobs, start, template};
use crate::support::{client::Client, loopback::new_private_key, tools};
use serde_json::json;
use std::{fs, process::Command};

const ALERTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/prometheus/alerts.yaml");

async fn names(client: &Client, path: &str) -> String {
    let names = client.column(path, "name").await;
    Vec::from_iter(names.as_array().unwrap().iter().map(|it| it.as_str().unwrap())).join(" ")
}

#[tokio::test]
#[ignore = "needs postgres, promtool"]
async fn each_question_finds_the_clusters_that_its_alert_fires_for() {
    let (postgres, api) = start().await;
    api.put("clusters/old", cluster("old", "prod")).await.expect(202);
    api.put("templates/edge", template("two")).await.expect(201);
    api.put("clusters/well", cluster("well", "canary")).await.expect(202);
    api.put("/v1/projects/other", "").await.expect(201);
    api.put("/v1/projects/other/credentials/key", json!({"ssh": {"privateKey": new_private_key()}})).await.expect(201);
    let mut far = json!({"spec": template("one")["spec"]});
    far["spec"]["pools"][0]["hosts"] = json!([{"address": "127.0.0.1"}]);
    api.put("/v1/projects/other/clusters/far", far).await.expect(202);
    end_jobs(&postgres, "%", "succeeded", true).await;
    let sql = "update observations set drift_state = 'inSync', version = 'v1.34.3+k3s1', end_of_life = now() + interval '300d',
            certificates_expire_at = now() + interval '300d', last_backup_at = now() + interval '9d', observed_at = now() + interval '9d';
        update observations set drift_state = 'drifted', ready = false, version = 'v1.3.4', end_of_life = now() + interval '20d',
            certificates_expire_at = now() + interval '20d', last_backup_at = now() - interval '2d', observed_at = now() - interval '1h'
        where cluster_uid = (select uid from clusters where name = 'old');
        update observations set last_backup_at = null where project = 'other'";
    postgres.execute(sql).await;

    let answers = [
        ("", "old well far"),
        ("version=1.3", "old"),
        ("version=v1.34.3", "well far"),
        ("endOfLifeWithin=30d", "old"),
        ("endOfLifeWithin=10d", ""),
        ("behindTemplate=true", "old"),
        ("behindTemplate=false&template=edge", "well"),
        ("drift=drifted&phase=degraded&labelSelector=ring=prod", "old"),
        ("certificatesExpireWithin=30d", "old"),
        ("noBackupWithin=1d", "old far"),
        ("noBackupWithin=3d", "far"),
        ("limit=1&cursor=1.default.old", "well"),
        ("search=L", "old well"),
        ("search=%25", ""),
        ("attentionFirst=true&cursor=1.default.old", "well far"),
    ];
    for (question, expected) in answers {
        assert_eq!(names(&api, &format!("/v1/fleet?{question}")).await, expected, "{question}");
    }
    let viewer = api.with_token("/v1/projects/other/tokens", "viewer").await;
    assert_eq!([names(&viewer, "/v1/fleet").await, names(&api, "fleet").await], ["far", "old well"]);
    for wrong in ["version=new", "noBackupWithin=1", "endOfLifeWithin=9999999y", "cursor=old"] {
        api.get(&format!("fleet?{wrong}")).await.problem(400, "badRequest");
    }

    // promtool's clock starts at 0, and the service's own series are held for longer than any alert waits.
    api.put("rollouts/r", json!({"spec": {"operation": "reboot", "stages": [{"name": "all"}]}})).await.expect(201);
    super::await_states(&api, "r", "failed failed pending").await;
    let (metrics, now) = (api.get("/metrics").await.text, chrono::Utc::now().timestamp() as f64);
    let series = metrics
        .lines()
        .filter(|it| it.starts_with("kubewright_cluster_") || it.starts_with("kubewright_rollout_"))
        .map(|line| {
            let (name, value) =
                line.rsplit_once(' ').map(|(name, value)| (name, value.parse::<f64>().unwrap())).unwrap();
            let value = if value > 1e9 { (value - now).max(1.0) } else { value };
            json!({"series": name, "values": format!("{value}+0x2400")})
        });
    let firing = |alert: &str, labels: &str| json!({"labels": format!(r#"{{alertname="Kubewright{alert}",{labels}}}"#), "value": 1});
    let of_old =
        ["NotReady", "Drifted", "NotObserved", "CertificatesExpiring", "NearEndOfLife", "BackupOld", "BehindTemplate"];
    let others = [firing("ClusterNeverBackedUp", r#"cluster="far""#), firing("RolloutFailed", r#"rollout="r""#)];
    let expected =
        Vec::from_iter(of_old.map(|it| firing(&format!("Cluster{it}"), r#"cluster="old""#)).into_iter().chain(others));
    let asked = json!({"expr": r#"count by (alertname, cluster, rollout) (ALERTS{alertstate="firing"})"#, "eval_time": "180h", "exp_samples": expected});
    let test = json!({"rule_files": [ALERTS], "evaluation_interval": "5m",
        "tests": [{"interval": "5m", "input_series": Vec::from_iter(series), "promql_expr_test": [asked]}]});
    let file = api.directory().join("alerts-test.json");
    fs::write(&file, test.to_string()).unwrap();
    for arguments in [["check", "rules", ALERTS], ["test", "rules", file.to_str().unwrap()]] {
        let output = Command::new(tools::find("promtool", "promtool/bin/promtool")).args(arguments).output().unwrap();
        assert!(
            output.status.success(),
            "{}{}",
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        );
    }
}
