//! The clusters of each rollout. Whoever changes one has raised the rollout's version in the same transaction.

use super::{
    Result, Session, StoredRollout,
    columns::{document, optional_document, variant},
};
use kubewright_core::{
    api::{
        cluster::{Condition, Health},
        event::ROLLOUT_PROGRESSED,
        job::JobError,
        rollout::RolloutState,
        template::Inheritance,
    },
    rollout::{Target, TargetFacts},
    version::Version,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sqlx::{Row, postgres::PgRow, types::Json};
use std::collections::BTreeMap;
use uuid::Uuid;

/// The other rollouts that have the cluster `t` of the rollout `r`. Only the younger of two waits for a whole stage, so
/// no two can wait for each other.
macro_rules! holders {
    () => {
        "(select holder.name from rollout_clusters held join rollouts holder on holder.id = held.rollout_id
            where held.cluster_uid = t.cluster_uid and holder.id <> r.id and (
                held.state in ('updating', 'reverting')
                or (t.state = 'pending' and r.state <> 'reverting' and held.state in ('pending', 'updated')
                    and holder.state = 'running' and holder.stage = held.stage and holder.created_at < r.created_at))
            limit 1)"
    };
}

/// A cluster that a rollout could select.
pub struct Candidate {
    pub uid: Uuid,
    pub name: String,
    pub labels: BTreeMap<String, String>,
    pub revision: Option<u32>,
}

/// A cluster as it was before a rollout changed it. This is a stored format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Earlier<S> {
    pub spec: S,
    pub inheritance: Option<Inheritance>,
    pub version: Option<Version>,
}

/// A step that a rollout starts, to be noted in the transaction that starts it.
pub struct TargetStart {
    pub rollout: StoredRollout,
    pub target: Target,
    /// An `Earlier`, as JSON. Only the first is kept.
    pub earlier: Option<String>,
}

impl Session {
    /// In order of name. With a template, only those that use it.
    pub async fn rollout_candidates(&mut self, project: &str, template: Option<&str>) -> Result<Vec<Candidate>> {
        let sql = "select uid, name, labels, template_revision from clusters
            where project = $1 and ($2::text is null or template = $2) order by name";
        let candidate = |row: &PgRow| {
            let revision = row.try_get::<Option<i32>, _>("template_revision")?.map(i32::unsigned_abs);
            Ok(Candidate {
                uid: row.try_get("uid")?,
                name: row.try_get("name")?,
                labels: row.try_get::<Json<_>, _>("labels")?.0,
                revision,
            })
        };
        self.all_planned_anew(sqlx::query(sql).bind(project).bind(template)).await?.iter().map(candidate).collect()
    }

    /// In order of name.
    pub async fn targets(
        &mut self,
        rollout: Uuid,
        state: Option<&str>,
        after: &str,
        limit: Option<u32>,
    ) -> Result<Vec<Target>> {
        let sql = "select target from rollout_clusters
            where rollout_id = $1 and ($2::text is null or state = $2) and cluster > $3 order by cluster limit $4";
        let query = sqlx::query(sql).bind(rollout).bind(state).bind(after).bind(limit.map(i64::from));
        self.all_planned_anew(query).await?.iter().map(|row| document(row, "target")).collect()
    }

    /// Those of its current stage, until that begins those of the one before, any other that is changing, and in a revert
    /// all. Each is said to have the change.
    pub async fn targets_with_facts(&mut self, rollout: &StoredRollout) -> Result<Vec<(Target, Option<TargetFacts>)>> {
        let sql = concat!(
            "select t.target, c.generation, c.phase, c.observed_at, own.state as job, coalesce(own.error, latest.error) as error,
                case when t.state in ('updating', 'updated', 'succeeded', 'reverting') then c.health end as health,
                exists (select from jobs where cluster_uid = c.uid and finished_at is null and kind <> 'backup') as is_busy, ",
            holders!(),
            " as held_by
            from rollouts r join rollout_clusters t on t.rollout_id = r.id
            left join cluster_status c on c.uid = t.cluster_uid
            left join jobs own on own.id = t.job_id
            left join jobs latest on latest.id = c.latest_job
            where r.id = $1 and (t.stage = $2 or $3 or t.state in ('updating', 'reverting')
                or (t.stage = $2 - 1 and t.state = 'succeeded' and not exists (select from rollout_clusters
                    where rollout_id = $1 and stage = $2 and state not in ('pending', 'skipped'))))
            order by t.cluster"
        );
        let query = sqlx::query(sql).bind(rollout.id).bind(rollout.progress.stage as i32);
        let rows = self.all_planned_anew(query.bind(rollout.progress.state == RolloutState::Reverting)).await?;
        rows.iter().map(|row| Ok((document(row, "target")?, facts(row)?))).collect()
    }

    /// Adds or replaces them, with an event for each whose state has changed.
    pub async fn save_targets(&mut self, rollout: &StoredRollout, targets: &[&Target]) -> Result<()> {
        let sql = "with given as (
                select * from unnest($2::uuid[], $3::text[], $4::int[], $5::text[], $6::uuid[], $7::text[], $8::text[])
                    as given (uid, name, stage, state, job, target, event)),
            told as (
                insert into events (project, cluster, labels, type, data)
                select $9, given.name, coalesce(c.labels, '{}'), $10, event
                from given join rollout_clusters t on t.rollout_id = $1 and t.cluster_uid = given.uid and t.state <> given.state
                left join clusters c on c.uid = given.uid)
            insert into rollout_clusters (rollout_id, cluster_uid, cluster, stage, state, job_id, target)
            select $1, uid, name, stage, state, job, target from given
            on conflict (rollout_id, cluster_uid) do update set state = excluded.state, job_id = excluded.job_id, target = excluded.target";
        for some in targets.chunks(2_000) {
            let event = |it: &&Target| {
                let message = format!("{}: {}: {}", rollout.name, it.state.as_str(), it.message);
                serde_json::to_string(&rollout.event(it.stage, it.state.as_str(), message.trim_end_matches([':', ' '])))
            };
            let query = sqlx::query(sql)
                .bind(rollout.id)
                .bind(Vec::from_iter(some.iter().map(|it| it.uid)))
                .bind(Vec::from_iter(some.iter().map(|it| it.name.clone())))
                .bind(Vec::from_iter(some.iter().map(|it| it.stage as i32)))
                .bind(Vec::from_iter(some.iter().map(|it| it.state.as_str())))
                .bind(Vec::from_iter(some.iter().map(|it| it.job)))
                .bind(some.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?)
                .bind(some.iter().map(event).collect::<Result<Vec<_>, _>>()?);
            self.execute(query.bind(&rollout.project).bind(ROLLOUT_PROGRESSED)).await?;
        }
        Ok(())
    }

    /// For a transaction that holds the cluster's lock, and has started the step. False if it must not commit: the rollout
    /// has changed, another has the cluster, or a job has failed that the rollout has yet to count.
    pub async fn note_start(&mut self, TargetStart { rollout, target, earlier }: &TargetStart) -> Result<bool> {
        if !self.save_progress(rollout).await? {
            return Ok(false);
        }
        let sql = concat!(
            "select c.generation,
                (select id from jobs where cluster_uid = c.uid and finished_at is null and kind <> 'backup'
                    order by position desc limit 1) as job
            from rollouts r join rollout_clusters t on t.rollout_id = r.id join clusters c on c.uid = t.cluster_uid
            where r.id = $1 and c.uid = $2 and ",
            holders!(),
            " is null and (r.state = 'reverting' or not exists (
                select from rollout_clusters other join jobs j on j.id = other.job_id
                where other.rollout_id = $1 and other.state = 'updating' and j.state in ('failed', 'cancelled')))"
        );
        let Some(row) = self.optional(sqlx::query(sql).bind(rollout.id).bind(target.uid)).await? else {
            return Ok(false);
        };
        let target = Target { generation: row.try_get("generation")?, job: row.try_get("job")?, ..target.clone() };
        self.save_targets(rollout, &[&target]).await?;
        let sql =
            "update rollout_clusters set earlier = coalesce(earlier, $3) where rollout_id = $1 and cluster_uid = $2";
        self.execute(sqlx::query(sql).bind(rollout.id).bind(target.uid).bind(earlier)).await.map(|_| true)
    }

    pub async fn earlier<S: DeserializeOwned>(&mut self, rollout: Uuid, cluster: Uuid) -> Result<Option<Earlier<S>>> {
        let query = sqlx::query("select earlier from rollout_clusters where rollout_id = $1 and cluster_uid = $2");
        self.optional(query.bind(rollout).bind(cluster))
            .await?
            .map_or(Ok(None), |row| optional_document(&row, "earlier"))
    }
}

fn facts(row: &PgRow) -> Result<Option<TargetFacts>> {
    let Some(generation) = row.try_get("generation")? else { return Ok(None) };
    let health = optional_document::<Health>(row, "health").ok().flatten().unwrap_or_default();
    let trouble = |it: Option<&_>| it.map_or("it has not been observed".into(), |it: &Condition| it.message.clone());
    Ok(Some(TargetFacts {
        generation,
        phase: variant(row, "phase")?,
        is_busy: row.try_get("is_busy")?,
        held_by: row.try_get("held_by")?,
        job: row.try_get::<Option<&str>, _>("job")?.map(|_| variant(row, "job")).transpose()?,
        job_error: optional_document::<JobError>(row, "error")?.map(|error| error.message),
        observed_at: row.try_get("observed_at")?,
        health: health.healthy_since().map_err(trouble),
        has_change: true,
    }))
}
