//! Clusters as callers read them.

use super::{Error, Result, Session, columns::variant_name};
use chrono::{DateTime, Utc};
use kubewright_core::{
    api::{
        cluster::{Metadata, Phase},
        drift::DriftState,
        selector::LabelSelector,
    },
    spec::{API_VERSION, KIND},
};
use sqlx::{Row, postgres::PgRow, types::Json};
use uuid::Uuid;

/// The second of a stored read's two queries. The other is `tokens::FIND_TOKENS`.
const READ_CLUSTER: &str = "select * from cluster_status where project = $1 and name = $2";

pub struct ClusterView {
    pub uid: Uuid,
    pub name: String,
    pub revision: i64,
    pub observed_at: Option<DateTime<Utc>>,
    /// An `api::cluster::Cluster`.
    pub json: String,
}

impl ClusterView {
    pub const PAGE_BYTES: usize = 8 << 20;
}

#[derive(Default)]
pub struct ClusterFilter {
    pub selector: LabelSelector,
    pub phase: Option<Phase>,
    pub drift: Option<DriftState>,
}

impl Session {
    pub async fn cluster_view(&mut self, project: &str, name: &str) -> Result<Option<ClusterView>> {
        self.optional(sqlx::query(READ_CLUSTER).bind(project).bind(name)).await?.as_ref().map(view).transpose()
    }

    /// For each project and name, in their order. A large or damaged one is left out, as it would hold up the others.
    pub async fn small_cluster_views(&mut self, names: Vec<(String, String)>) -> Result<Vec<Option<ClusterView>>> {
        // Were the arrays' lengths in sight, Postgres would plan it anew each time.
        let sql = "select number, found.*
            from unnest((select $1::text[]), (select $2::text[])) with ordinality wanted (project, name, number),
            lateral (select * from cluster_status where project = wanted.project and name = wanted.name
                and octet_length(spec) + octet_length(drift) + octet_length(health) <= 32768 limit 1) found";
        let mut views: Vec<_> = names.iter().map(|_| None).collect();
        let (projects, names): (Vec<_>, Vec<_>) = names.into_iter().unzip();
        for row in self.all(sqlx::query(sql).bind(projects).bind(names)).await? {
            views[row.try_get::<i64, _>("number")? as usize - 1] = view(&row).ok();
        }
        Ok(views)
    }

    /// In order of name, starting after `after`. It ends early once it holds `PAGE_BYTES`.
    pub async fn cluster_views(
        &mut self,
        project: &str,
        filter: &ClusterFilter,
        after: &str,
        limit: u32,
    ) -> Result<Vec<ClusterView>> {
        let sql = "select * from (
                select *, sum(octet_length(spec) + octet_length(drift))
                    over (order by name rows between unbounded preceding and 1 preceding) as bytes_before
                from cluster_status where project = $1 and name > $2 and labels @> $3 and labels ?& $4
                and ($5::text is null or phase = $5) and ($6::text is null or drift_state = $6)
                order by name limit $7) page
            where coalesce(bytes_before, 0) < $8 order by name";
        let query =
            sqlx::query(sql).bind(project).bind(after).bind(Json(&filter.selector.labels)).bind(&filter.selector.keys);
        let query = query.bind(filter.phase.map(variant_name)).bind(filter.drift.map(variant_name));
        self.all_planned_anew(query.bind(i64::from(limit)).bind(ClusterView::PAGE_BYTES as i64))
            .await?
            .into_iter()
            .map(|row| view(&row))
            .collect()
    }
}

/// The stored documents are joined as text: parsing them only to print them again would be much of a read's cost.
fn view(row: &PgRow) -> Result<ClusterView> {
    let metadata = Metadata {
        name: row.try_get("name")?,
        uid: row.try_get("uid")?,
        generation: row.try_get("generation")?,
        labels: row.try_get::<Json<_>, _>("labels")?.0,
        created_at: row.try_get("created_at")?,
    };
    let text = |column| row.try_get::<&str, _>(column);
    let (spec, phase, drift) = (text("spec")?, text("phase")?, text("drift")?);
    let health =
        text("health")?.strip_prefix('{').ok_or_else(|| Error::Internal("a stored status is damaged".into()))?;
    let reached: i64 = row.try_get("observed_generation")?;
    let job = row.try_get::<Option<Uuid>, _>("latest_job")?.map(|id| format!(r#""jobId":"{id}","#)).unwrap_or_default();

    let head =
        format!(r#""apiVersion":"{API_VERSION}","kind":"{KIND}","metadata":{}"#, serde_json::to_string(&metadata)?);
    let status = format!(r#"{{"phase":"{phase}","observedGeneration":{reached},{job}{health}"#);
    let inheritance = row.try_get::<Option<&str>, _>("inheritance")?.and_then(|it| it.strip_prefix('{'));
    let end = inheritance.map_or(["}", ""], |fields| [",", fields]);
    Ok(ClusterView {
        uid: metadata.uid,
        name: metadata.name,
        revision: row.try_get("revision")?,
        observed_at: row.try_get("observed_at")?,
        json: ["{", &head, r#","spec":"#, spec, r#","status":"#, &status, r#","drift":"#, drift, end[0], end[1]]
            .concat(),
    })
}
