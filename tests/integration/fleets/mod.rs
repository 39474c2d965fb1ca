//! Templates, rollouts, charts and questions about the fleet.

mod charts;
mod files;
mod life;
mod questions;
mod rollouts;
mod templates;

use crate::support::{
    client::Client,
    loopback::new_private_key,
    postgres::Postgres,
    process::{PATIENCE, within},
    service::Service,
};
use serde_json::{Value, json};
use std::time::Duration;

/// A service with the template `edge`. It takes turns at rollouts, but no job wakes, so a test can end each as it likes.
async fn start() -> (Postgres, Service) {
    let postgres = Postgres::start().await;
    let service = Service::replica(&postgres, &[]).await;
    let sql =
        "create function sleep() returns trigger language plpgsql as $$ begin new.wake_at := null; return new; end $$;
        create trigger sleep before update on clusters for each row execute function sleep()";
    postgres.execute(sql).await;
    service.put_key("key", &new_private_key()).await;
    service.put("templates/edge", template("one")).await.expect(201);
    (postgres, service)
}

fn template(text: &str) -> Value {
    json!({"kind": "ClusterTemplate", "metadata": {"name": "edge"}, "spec": {
        "distribution": "kubeadm",
        "version": "v1.32.3",
        "artifacts": {"mirror": "http://127.0.0.1:1"},
        "ssh": {"credential": "key", "port": 1},
        "files": [{"path": "/etc/motd", "content": text}],
        "pools": [{"name": "all", "role": "controller+worker"}],
    }})
}

fn cluster(name: &str, ring: &str) -> Value {
    let pools = json!([{"name": "all", "hosts": [{"address": "127.0.0.1"}]}]);
    json!({"metadata": {"name": name, "labels": {"ring": ring}}, "spec": {"clusterTemplate": {"name": "edge"}, "pools": pools}})
}

/// Ends the jobs of the clusters whose names are like this, as a worker would have. They stay observed until tomorrow.
async fn end_jobs(postgres: &Postgres, names: &str, state: &str, is_ready: bool) {
    let ready = json!({"type": "Ready", "status": if is_ready { "True" } else { "False" }, "reason": "", "message": "DNS is down",
        "observedGeneration": 1, "lastTransitionTime": "2020-01-01T00:00:00Z"});
    let (health, error) =
        (json!({"conditions": [ready], "pools": []}), json!({"code": "stepFailed", "message": "it broke"}));
    let sql = format!(
        "update clusters set observed_generation = generation where name like '{names}' and '{state}' = 'succeeded';
        update jobs set state = '{state}', finished_at = now(), error = case '{state}' when 'failed' then '{error}' end
        where cluster like '{names}' and finished_at is null;
        update observations set ready = {is_ready}, health = '{health}', observed_at = now() + interval '1 day'
        where cluster_uid in (select uid from clusters where name like '{names}')"
    );
    postgres.execute(&sql).await;
}

/// Until the rollout's state, and then those of its clusters by name, read like this.
async fn await_states(client: &Client, rollout: &str, expected: &str) -> Value {
    await_states_within(PATIENCE, client, rollout, expected).await
}

async fn await_states_within(limit: Duration, client: &Client, rollout: &str, expected: &str) -> Value {
    let mut last = Value::Null;
    let arrived = within(limit, async || {
        last = client.get(&format!("rollouts/{rollout}")).await.expect(200)["status"].take();
        last["clusters"] = client.get(&format!("rollouts/{rollout}/clusters")).await.expect(200)["items"].take();
        let states =
            [&last].into_iter().chain(last["clusters"].as_array().unwrap()).map(|it| it["state"].as_str().unwrap());
        let states = Vec::from_iter(states).join(" ");
        assert!(
            states == expected
                || !["failed", "succeeded"].iter().any(|end| states.starts_with(end) && !expected.starts_with(end)),
            "{last:#}"
        );
        (states == expected).then_some(())
    });
    assert!(arrived.await.is_some(), "expected {expected}: {last:#}");
    last
}
