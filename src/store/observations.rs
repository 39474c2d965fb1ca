//! Each cluster's latest observation, and the report that follows from it.

use super::{
    Result, Session,
    columns::{document, storable, variant_name},
};
use chrono::{DateTime, Utc};
use kubewright_core::{
    api::cluster::{Health, Node, Report},
    format::FORMAT,
    observation::Observation,
};
use sqlx::Row;
use std::time::Duration;
use uuid::Uuid;

impl Session {
    /// One that another version of the service wrote, and that this one cannot read, counts as absent.
    pub async fn observation(&mut self, cluster: Uuid) -> Result<Option<Observation>> {
        let sql = "select observation from observations where cluster_uid = $1 and observation is not null";
        let row = self.optional(sqlx::query(sql).bind(cluster)).await?;
        Ok(row.and_then(|row| document(&row, "observation").ok()))
    }

    pub async fn observed_at(&mut self, cluster: Uuid) -> Result<Option<DateTime<Utc>>> {
        let query = sqlx::query("select observed_at from observations where cluster_uid = $1").bind(cluster);
        Ok(self.optional(query).await?.map(|row| row.try_get("observed_at")).transpose()?.flatten())
    }

    /// One that a newer replica wrote, and that this one cannot read, counts as absent.
    pub async fn health(&mut self, cluster: Uuid) -> Result<Option<Health>> {
        let query = sqlx::query("select health from observations where cluster_uid = $1").bind(cluster);
        Ok(self.optional(query).await?.and_then(|row| document(&row, "health").ok()))
    }

    pub async fn is_in_sync_and_ready(&mut self, cluster: Uuid) -> Result<bool> {
        let sql = "select 1 from observations where cluster_uid = $1 and drift_state = 'inSync' and ready";
        Ok(self.optional(sqlx::query(sql).bind(cluster)).await?.is_some())
    }

    pub async fn nodes(&mut self, cluster: Uuid) -> Result<Option<Vec<Node>>> {
        let query = sqlx::query("select nodes from observations where cluster_uid = $1").bind(cluster);
        self.optional(query).await?.map(|row| document(&row, "nodes")).transpose()
    }

    /// Without `observation`, the stored one stays. A cluster that cannot be seen keeps its place in questions about the fleet.
    pub async fn save_report(
        &mut self,
        cluster: Uuid,
        report: &Report,
        observation: Option<&Observation>,
    ) -> Result<()> {
        let sql = "insert into observations as o
                (cluster_uid, drift, drift_state, health, ready, nodes, observed_at, observation,
                    version, end_of_life, certificates_expire_at, last_backup_at)
            values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) on conflict (cluster_uid)
            do update set drift = $2, drift_state = $3, health = $4, ready = $5, nodes = $6,
                observed_at = coalesce($7, o.observed_at), observation = coalesce($8, o.observation),
                version = coalesce($9, o.version), end_of_life = $10,
                certificates_expire_at = coalesce($11, o.certificates_expire_at), last_backup_at = $12";
        let query = sqlx::query(sql)
            .bind(cluster)
            .bind(serde_json::to_string(&report.drift)?)
            .bind(variant_name(report.drift.state))
            .bind(serde_json::to_string(&report.health)?)
            .bind(report.health.is_ready())
            .bind(serde_json::to_string(&report.nodes)?)
            .bind(observation.map(|observation| observation.observed_at))
            .bind(observation.map(serde_json::to_string).transpose()?)
            .bind(report.health.version.as_deref().map(storable))
            .bind(report.health.end_of_life)
            .bind(report.health.certificates_expire_at)
            .bind(report.health.last_backup_at);
        self.execute(query).await.map(drop)
    }

    /// Takes clusters whose turn at background observation has come, evenly from all projects but the `busy` ones.
    /// Each turn goes to one replica, and moves by up to a tenth of the interval, so that clusters created together
    /// drift apart. A running job observes by itself.
    pub async fn take_observation_turns(
        &mut self,
        interval: Duration,
        limit: usize,
        busy: &[&str],
    ) -> Result<Vec<Uuid>> {
        let sql = "with chosen as (
                select cluster_uid from projects p, lateral (
                    select cluster_uid, scheduled_at from observations o
                    where project = p.name and scheduled_at < now() - make_interval(secs => $1)
                    and not exists (select from leases l where l.cluster_uid = o.cluster_uid)
                    and exists (select from clusters c where c.uid = o.cluster_uid and c.format <= $3)
                    order by scheduled_at limit $2) due
                where name <> all($4)
                order by row_number() over (partition by name order by scheduled_at), random() limit $2)
            update observations set scheduled_at = now() + make_interval(secs => $1 * (random() - 0.5) / 5)
            where cluster_uid = any(array(
                select cluster_uid from observations where cluster_uid = any(array(table chosen))
                and scheduled_at < now() - make_interval(secs => $1) for no key update skip locked))
            returning cluster_uid";
        let query = sqlx::query(sql).bind(interval.as_secs_f64()).bind(limit as i64).bind(FORMAT).bind(busy);
        self.all_planned_anew(query).await?.iter().map(|row| Ok(row.try_get("cluster_uid")?)).collect()
    }
}
