//! Three real clusters from one template.

use super::await_states_within;
use crate::{
    clusters::site::{JOB_LIMIT, Site},
    support::{lab::Lab, postgres::Postgres, service::Service},
};
use serde_json::{Value, json};

fn template(motd: &str, manifests: Value) -> Value {
    json!({"spec": {
        "distribution": "kubeadm",
        "version": "v1.32.3",
        "artifacts": {"mirror": Lab::MIRROR},
        "ssh": {"user": "ops", "credential": "lab"},
        "files": [{"path": "/srv/motd", "content": motd}],
        "manifests": manifests,
        "pools": [{"name": "all", "role": "controller+worker"}],
    }})
}

#[tokio::test]
#[ignore = "long; needs postgres, cluster"]
async fn a_rollout_goes_by_stages_outlives_its_worker_and_stops_at_a_canary_without_dns() {
    let (lab, postgres) = (Lab::up(3), Postgres::start().await);
    let (api, mut worker) = (
        Service::replica(&postgres, &["--role", "api"]).await,
        Service::replica(&postgres, &["--role", "worker"]).await,
    );
    let site = Site::new(&lab, &api).await;
    let states = async |rollout, expected| await_states_within(JOB_LIMIT, &api, rollout, expected).await;
    let texts = || [1, 2, 3].map(|host| lab.ssh(host, "cat /srv/motd")).join(" ");
    api.put("templates/edge", template("one", json!([]))).await.expect(201);
    let mut jobs = Vec::new();
    for (host, ring) in [(1, "canary"), (2, "prod"), (3, "prod")] {
        let spec = json!({"clusterTemplate": {"name": "edge"}, "pools": [{"name": "all", "hosts": [{"address": lab.address(host)}]}]});
        jobs.push(
            api.put(&format!("clusters/shop-{host}"), json!({"metadata": {"labels": {"ring": ring}}, "spec": spec}))
                .await
                .job_id(),
        );
    }
    for job in &jobs {
        site.succeeded(job).await;
    }

    api.put("templates/edge", template("two", json!([]))).await.expect(201);
    for host in 1..=3 {
        assert_eq!(api.post(&format!("clusters/shop-{host}/plan"), "").await.expect(200)["steps"], json!([]));
    }
    assert_eq!((texts(), api.column("jobs", "id").await.as_array().unwrap().len()), ("one one one".into(), 3));
    assert_eq!(
        api.column("fleet?behindTemplate=true&version=v1.32&certificatesExpireWithin=2y", "name")
            .await
            .as_array()
            .unwrap()
            .len(),
        3
    );
    let stages = json!([{"name": "canary", "selector": "ring=canary", "soak": "5s"}, {"name": "prod", "selector": "ring=prod", "approval": true}]);
    let rollout = json!({"spec": {"clusterTemplate": {"name": "edge"}, "stages": stages}});
    let plan = api.post("rollouts/spring/plan", &rollout).await.expect(200);
    assert!(
        plan["clusters"].as_array().unwrap().iter().all(|it| it["steps"] != 0 && it["blockers"] == json!([])),
        "{plan:#}"
    );
    api.put("rollouts/spring", &rollout).await.expect(201);
    states("spring", "waiting succeeded pending pending").await;
    assert_eq!(texts(), "two one one");
    api.post("rollouts/spring/approve", json!({"stage": "prod"})).await.expect(200);
    states("spring", "running succeeded updating pending").await;
    worker.kill();
    worker.restart().await;
    assert!(site.cli("rollout watch spring").contains("Rollout spring succeeded"));
    assert_eq!(texts(), "two two two");

    let no_dns = json!([{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "coredns", "namespace": "kube-system"}, "spec": {"replicas": 0}}]);
    api.put("templates/edge", template("three", no_dns)).await.expect(201);
    let mut unguarded = rollout;
    unguarded["spec"]["stages"][1]["approval"] = json!(false);
    api.put("rollouts/broken", unguarded).await.expect(201);
    let failed = states("broken", "failed failed pending pending").await;
    assert!(failed["message"].as_str().unwrap().contains("DNS"), "{failed:#}");
    assert_eq!(
        (texts(), api.column("fleet?phase=ready", "name").await),
        ("three two two".into(), json!(["shop-2", "shop-3"]))
    );
    assert!(site.cli("rollout revert broken").contains("canary/shop-1 reverted"));
    let canary = api.get("clusters/shop-1?maxAge=0").await.expect(200);
    assert_eq!([&canary["status"]["phase"], &canary["drift"]["state"]], ["ready", "inSync"], "{canary:#}");
    assert_eq!((texts(), &canary["spec"]["clusterTemplate"]["revision"]), ("two two two".into(), &json!(2)));
}
