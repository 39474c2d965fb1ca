//! Events. Whoever adds one holds its cluster's lock, so a cluster's events are in the order of their causes.

use super::{
    Result, Session,
    columns::{document, variant, variant_name},
};
use kubewright_core::api::event::{Event, EventData, EventFilter, JobChange};
use serde::{Serialize, de::DeserializeOwned};
use sqlx::{FromRow, Row, postgres::PgRow, types::Json};
use uuid::Uuid;

#[derive(Clone)]
pub struct EventScope {
    pub project: String,
    pub cluster: Option<String>,
    pub job: Option<Uuid>,
    pub filter: EventFilter,
}

/// The positions from which a reader can go on without a gap.
#[derive(Clone, Copy, FromRow)]
pub struct EventRange {
    pub horizon: i64,
    pub head: i64,
}

impl Session {
    pub async fn add_event(&mut self, cluster: Uuid, kind: &str, data: &EventData) -> Result<()> {
        let sql = "insert into events (project, cluster, labels, job_id, type, data)
            select project, name, labels, $2, $3, $4 from clusters where uid = $1";
        let query = sqlx::query(sql).bind(cluster).bind(data.job.as_ref().map(|job| job.id));
        self.execute(query.bind(kind).bind(serde_json::to_string(data)?)).await.map(drop)
    }

    /// For what concerns no single cluster.
    pub async fn add_project_event(&mut self, project: &str, kind: &str, data: &EventData) -> Result<()> {
        let sql = "insert into events (project, cluster, labels, type, data) values ($1, '', '{}', $2, $3)";
        self.execute(sqlx::query(sql).bind(project).bind(kind).bind(serde_json::to_string(data)?)).await.map(drop)
    }

    /// Adds an event, unless the last one gave the job's state already. A waiting job that only looks again is not
    /// said to be running, unless it `has_begun_a_step`.
    pub(super) async fn announce_job(&mut self, id: Uuid, has_begun_a_step: bool) -> Result<()> {
        let sql = "update jobs set announced_state = state where id = $1 and announced_state is distinct from state
            and ($2 or state <> 'running' or announced_state is distinct from 'waiting') returning *";
        let Some(row) = self.optional(sqlx::query(sql).bind(id).bind(has_begun_a_step)).await? else { return Ok(()) };
        let state: &str = row.try_get("state")?;
        let job = JobChange {
            id,
            kind: variant(&row, "kind")?,
            state: variant(&row, "state")?,
            requested_by: row.try_get("requested_by")?,
            waiting_for: row.try_get::<Option<_>, _>("waiting_for")?.filter(|_| state == "waiting"),
            error: row.try_get::<Option<&str>, _>("error")?.map(serde_json::from_str).transpose()?,
            superseded_by: row.try_get("superseded_by")?,
        };
        let message = format!("{} job: {state}", variant_name(job.kind));
        let data = EventData { job: Some(job), ..EventData::saying(message) };
        self.add_event(row.try_get("cluster_uid")?, &format!("job.{state}"), &data).await
    }

    /// What events have said about the cluster so far.
    pub async fn announced<T: DeserializeOwned>(&mut self, cluster: Uuid) -> Result<T> {
        let query = sqlx::query("select announced from observations where cluster_uid = $1").bind(cluster);
        document(&self.one(query).await?, "announced")
    }

    pub async fn set_announced(&mut self, cluster: Uuid, announced: &impl Serialize) -> Result<()> {
        let query = sqlx::query("update observations set announced = $2 where cluster_uid = $1").bind(cluster);
        self.execute(query.bind(serde_json::to_string(announced)?)).await.map(drop)
    }

    /// Lets readers and webhooks have the events that have committed, and gives the last one's position.
    pub async fn publish_events(&mut self) -> Result<i64> {
        Ok(self.one(sqlx::query("select publish_events() as head")).await?.try_get("head")?)
    }

    pub async fn projects_with_events(&mut self, after: i64) -> Result<Vec<String>> {
        let rows = self.all(sqlx::query("select distinct project from events where position > $1").bind(after)).await?;
        rows.iter().map(|row| Ok(row.try_get("project")?)).collect()
    }

    pub async fn event_range(&mut self) -> Result<EventRange> {
        Ok(EventRange::from_row(&self.one(sqlx::query("select * from event_log")).await?)?)
    }

    /// Oldest first, each with its position.
    pub async fn events(
        &mut self,
        scope: &EventScope,
        after: i64,
        up_to: i64,
        limit: i64,
    ) -> Result<Vec<(i64, Event)>> {
        macro_rules! select_events {
            ($narrowed:literal) => {
                sqlx::query(concat!(
                    "select * from events where project = $1 and position > $2 and position <= $3 ",
                    $narrowed,
                    " and event_matches($5, type, cluster, labels) order by position limit $4"
                ))
            };
        }
        // Apart, so that each is planned with its own index.
        let query = match (scope.job, &scope.cluster) {
            (Some(_), _) => select_events!("and job_id = $6"),
            (None, Some(_)) => select_events!("and cluster = $7"),
            (None, None) => select_events!(""),
        };
        let query = query.bind(&scope.project).bind(after).bind(up_to).bind(limit).bind(Json(&scope.filter));
        let rows = self.all(query.bind(scope.job).bind(&scope.cluster)).await?;
        rows.iter().map(|row| Ok((row.try_get("position")?, event(row)?))).collect()
    }

    /// Whether the job has ended or is gone, and has no event after this position.
    pub async fn has_told_all(&mut self, job: Uuid, position: i64) -> Result<bool> {
        let sql = "select where not exists (select from jobs where id = $1 and finished_at is null)
            and not exists (select from events where job_id = $1 and position > $2)
            and not exists (select from events where job_id = $1 and position is null)";
        Ok(self.execute(sqlx::query(sql).bind(job).bind(position)).await? == 1)
    }
}

pub(super) fn event(row: &PgRow) -> Result<Event> {
    Ok(Event {
        id: row.try_get::<i64, _>("position")?.to_string(),
        kind: row.try_get("type")?,
        timestamp: row.try_get("created_at")?,
        project: row.try_get("project")?,
        cluster: row.try_get("cluster")?,
        labels: row.try_get::<Json<_>, _>("labels")?.0,
        data: document(row, "data")?,
    })
}
