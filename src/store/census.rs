//! Counts what the database holds, for metrics.

use super::{Result, Session};
use kubewright_telemetry::metrics::Gauges;
use sqlx::Row;

/// Each query gives the labels' values as `labels`, and a `figure`.
const GAUGES: [(&str, &str, &[&str], &str); 7] = [
    (
        "kubewright_rollout_info",
        "1 for each rollout that has not ended",
        &["project", "rollout", "state"],
        "select array[project, name, state] as labels, 1::float8 as figure from rollouts
        where state in ('running', 'waiting', 'paused', 'failed', 'reverting')",
    ),
    (
        "kubewright_jobs",
        "Jobs that have not ended",
        &["state"],
        "select array[state] as labels, count(id)::float8 as figure from unnest(array['queued', 'running', 'waiting']) state
        left join (select id, state from jobs where finished_at is null) open using (state) group by state",
    ),
    (
        "kubewright_queue_delay_seconds",
        "How long the cluster that has waited longest for a worker has done so",
        &[],
        "select '{}'::text[] as labels, greatest(extract(epoch from now() - min(wake_at)), 0)::float8 as figure
        from clusters where wake_at is not null and not exists (select from leases where cluster_uid = uid)",
    ),
    (
        "kubewright_clusters",
        "Clusters, as last observed",
        &["project", "phase", "drift"],
        "select array[project, phase, drift_state] as labels, count(*)::float8 as figure from cluster_status group by 1",
    ),
    (
        "kubewright_observation_age_seconds",
        "The age of the oldest observation on which drift rests",
        &[],
        "select '{}'::text[] as labels, greatest(extract(epoch from now() - min(observed_at)), 0)::float8 as figure
        from observations",
    ),
    (
        "kubewright_deliveries_pending",
        "Webhook deliveries that have not ended",
        &["project"],
        "select array[project] as labels, count(d.id)::float8 as figure from webhooks w
        left join deliveries d on d.webhook_id = w.id and due_at is not null group by project",
    ),
    (
        "kubewright_events_unpublished",
        "Events that readers and webhooks cannot see yet",
        &[],
        "select '{}'::text[] as labels, count(*)::float8 as figure from events where position is null",
    ),
];

impl Session {
    pub async fn census(&mut self) -> Result<Vec<Gauges>> {
        let mut all = Vec::new();
        for (name, help, labels, sql) in GAUGES {
            let rows = self.all(sqlx::query(sql)).await?;
            let rows = rows.iter().map(|row| Ok((row.try_get("labels")?, row.try_get("figure")?)));
            all.push(Gauges { name, help, labels, rows: rows.collect::<Result<_>>()? });
        }
        Ok(all)
    }
}
