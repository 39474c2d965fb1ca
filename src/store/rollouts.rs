//! Rollouts. Each write names the version that it read, so any replica can take a turn at one.

use super::{
    Result, Session,
    columns::{check_format, document, variant},
};
use chrono::{DateTime, Utc};
use kubewright_core::{
    api::{
        event::EventData,
        rollout::{RolloutChange, RolloutSpec},
    },
    format::FORMAT,
    rollout::Progress,
};
use sqlx::{Row, postgres::PgRow};
use std::{collections::BTreeMap, time::Duration};
use uuid::Uuid;

#[derive(Clone)]
pub struct StoredRollout {
    pub id: Uuid,
    pub project: String,
    pub name: String,
    pub spec: RolloutSpec,
    pub progress: Progress,
    pub created_by: String,
    pub created_at: DateTime<Utc>,
}

impl StoredRollout {
    pub(super) fn event(&self, stage: usize, state: &str, message: &str) -> EventData {
        let change =
            RolloutChange { name: self.name.clone(), stage: self.spec.stages[stage].name.clone(), state: state.into() };
        EventData { rollout: Some(change), ..EventData::saying(message) }
    }
}

impl Session {
    /// In a transaction, it is locked.
    pub async fn rollout(&mut self, project: &str, name: &str) -> Result<Option<StoredRollout>> {
        let sql = match self.in_transaction {
            true => "select * from rollouts where project = $1 and name = $2 for no key update",
            false => "select * from rollouts where project = $1 and name = $2",
        };
        self.optional(sqlx::query(sql).bind(project).bind(name)).await?.as_ref().map(stored).transpose()
    }

    /// In order of name.
    pub async fn rollouts(&mut self, project: &str, after: &str, limit: u32) -> Result<Vec<StoredRollout>> {
        let query = sqlx::query("select * from rollouts where project = $1 and name > $2 order by name limit $3");
        self.all(query.bind(project).bind(after).bind(i64::from(limit))).await?.iter().map(stored).collect()
    }

    /// By stage, how many clusters are in each state.
    pub async fn rollout_counts(&mut self, rollout: &StoredRollout) -> Result<Vec<BTreeMap<String, u32>>> {
        let sql = "select stage, state, count(*) from rollout_clusters where rollout_id = $1 group by 1, 2";
        let mut counts = vec![BTreeMap::new(); rollout.spec.stages.len()];
        for row in self.all(sqlx::query(sql).bind(rollout.id)).await? {
            counts[row.try_get::<i32, _>("stage")? as usize]
                .insert(row.try_get("state")?, row.try_get::<i64, _>("count")? as u32);
        }
        Ok(counts)
    }

    pub async fn add_rollout(&mut self, rollout: &StoredRollout) -> Result<()> {
        let sql = "insert into rollouts (id, project, name, spec, template, state, stage, version, notes, created_by)
            values ($1, $2, $3, $4, $5, $6, 0, $7, $8, $9)";
        let StoredRollout { id, project, name, spec, progress, created_by, .. } = rollout;
        let query = sqlx::query(sql).bind(id).bind(project).bind(name).bind(serde_json::to_string(spec)?);
        let query = query.bind(spec.cluster_template.as_ref().map(|it| &it.name)).bind(progress.state.as_str());
        self.execute(query.bind(progress.version).bind(serde_json::to_string(&progress.notes)?).bind(created_by))
            .await?;
        self.announce_rollout(rollout).await
    }

    /// Raises its version. False, and nothing is stored, unless that is still the one in `rollout`.
    pub async fn save_progress(&mut self, rollout: &StoredRollout) -> Result<bool> {
        let sql = "update rollouts r set state = $3, stage = $4, notes = $5, version = r.version + 1
            from rollouts old where r.id = $1 and old.id = $1 and r.version = $2
            returning (old.state, old.stage) <> ($3, $4) as has_moved";
        let Progress { state, stage, version, notes } = &rollout.progress;
        let query = sqlx::query(sql).bind(rollout.id).bind(version).bind(state.as_str()).bind(*stage as i32);
        let Some(row) = self.optional(query.bind(serde_json::to_string(notes)?)).await? else { return Ok(false) };
        if row.try_get("has_moved")? {
            self.announce_rollout(rollout).await?;
        }
        Ok(true)
    }

    async fn announce_rollout(&mut self, rollout: &StoredRollout) -> Result<()> {
        let Progress { state, stage, notes, .. } = &rollout.progress;
        let data = rollout.event(*stage, state.as_str(), &notes.message);
        self.add_project_event(&rollout.project, &format!("rollout.{}", state.as_str()), &data).await
    }

    pub async fn delete_rollout(&mut self, id: Uuid) -> Result<()> {
        self.execute(sqlx::query("delete from rollouts where id = $1").bind(id)).await.map(drop)
    }

    pub async fn wake_rollout(&mut self, id: Uuid) -> Result<()> {
        self.execute(sqlx::query("update rollouts set wake_at = now() where id = $1").bind(id)).await.map(drop)
    }

    /// The one that has waited longest in each project but the `busy` ones: its project, its name, and when its turn lapses.
    pub async fn take_rollout_turns(
        &mut self,
        term: Duration,
        busy: &[&str],
        limit: usize,
    ) -> Result<Vec<(String, String, DateTime<Utc>)>> {
        let sql = "update rollouts set wake_at = clock_timestamp() + make_interval(secs => $1)
            where wake_at <= now() and id = any(array(
                select id from (select distinct on (project) id, wake_at from rollouts
                    where wake_at <= now() and project <> all($2) and format <= $4 order by project, wake_at) heads
                order by wake_at limit $3))
            returning project, name, wake_at";
        self.all_as(sqlx::query(sql).bind(term.as_secs_f64()).bind(busy).bind(limit as i64).bind(FORMAT)).await
    }

    /// Sets when the next is due, unless someone has woken it or taken a turn since.
    pub async fn end_rollout_turn(
        &mut self,
        project: &str,
        name: &str,
        lapses_at: DateTime<Utc>,
        pause: Option<Duration>,
    ) -> Result<()> {
        let sql = "update rollouts set wake_at = now() + make_interval(secs => $4) where project = $1 and name = $2 and wake_at = $3";
        self.execute(sqlx::query(sql).bind(project).bind(name).bind(lapses_at).bind(pause.map(|it| it.as_secs_f64())))
            .await
            .map(drop)
    }
}

fn stored(row: &PgRow) -> Result<StoredRollout> {
    check_format(row)?;
    Ok(StoredRollout {
        id: row.try_get("id")?,
        project: row.try_get("project")?,
        name: row.try_get("name")?,
        spec: document(row, "spec")?,
        progress: Progress {
            state: variant(row, "state")?,
            stage: row.try_get::<i32, _>("stage")? as usize,
            version: row.try_get("version")?,
            notes: document(row, "notes")?,
        },
        created_by: row.try_get("created_by")?,
        created_at: row.try_get("created_at")?,
    })
}
