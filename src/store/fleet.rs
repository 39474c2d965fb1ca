//! Questions about many clusters.

use super::{
    ClusterFilter, Result, Session,
    columns::{variant, variant_name},
};
use chrono::{DateTime, Utc};
use kubewright_core::api::fleet::{FleetCluster, TemplateUse};
use sqlx::{Row, postgres::PgRow, types::Json};

/// A cluster has to meet all that is set.
#[derive(Default)]
pub struct FleetFilter {
    pub projects: Option<Vec<String>>,
    pub clusters: ClusterFilter,
    /// A minor, or an exact version with or without its suffix.
    pub version: Option<String>,
    pub template: Option<String>,
    pub behind_template: Option<bool>,
    pub end_of_life_by: Option<DateTime<Utc>>,
    pub certificates_expire_by: Option<DateTime<Utc>>,
    pub no_backup_since: Option<DateTime<Utc>>,
}

impl Session {
    /// In order of project and name, starting after that pair.
    pub async fn fleet(
        &mut self,
        filter: &FleetFilter,
        after: (&str, &str),
        limit: Option<u32>,
    ) -> Result<Vec<FleetCluster>> {
        // In ASCII, `+`, `-` and `.` come just before `/`, and the digits after it. So v1.3 does not find v1.33.
        let sql = "select c.project, c.name, labels, phase, drift_state, observed_at, version, end_of_life,
                certificates_expire_at, last_backup_at, template, template_revision, latest
            from cluster_status c left join templates t on t.project = c.project and t.name = c.template
            where (c.project, c.name) > ($1, $2) and ($4::text[] is null or c.project = any($4))
                and ($5 = '{}'::jsonb or labels @> $5) and ($6 = '{}'::text[] or labels ?& $6)
                and ($7::text is null or phase = $7) and ($8::text is null or drift_state = $8)
                and ($9::text is null or (version >= $9 and version < $9 || '/'))
                and ($10::text is null or template = $10)
                and ($11::bool is null or ($11 and template_revision < latest) or (not $11 and template_revision = latest))
                and ($12::date is null or end_of_life <= $12)
                and ($13::timestamptz is null or certificates_expire_at <= $13)
                and ($14::timestamptz is null or last_backup_at is null or last_backup_at < $14)
            order by c.project, c.name limit $3";
        let ClusterFilter { selector, phase, drift } = &filter.clusters;
        let query = sqlx::query(sql).bind(after.0).bind(after.1).bind(limit.map(i64::from)).bind(&filter.projects);
        let query = query
            .bind(Json(&selector.labels))
            .bind(&selector.keys)
            .bind(phase.map(variant_name))
            .bind(drift.map(variant_name));
        let query = query.bind(&filter.version).bind(&filter.template).bind(filter.behind_template);
        let query = query.bind(filter.end_of_life_by.map(|it| it.date_naive())).bind(filter.certificates_expire_by);
        self.all_planned_anew(query.bind(filter.no_backup_since)).await?.iter().map(cluster).collect()
    }
}

fn cluster(row: &PgRow) -> Result<FleetCluster> {
    let revision = |column| row.try_get::<i32, _>(column).map(i32::unsigned_abs);
    let template = |name| {
        Ok::<_, sqlx::Error>(TemplateUse {
            name,
            revision: revision("template_revision")?,
            latest: revision("latest")?,
        })
    };
    Ok(FleetCluster {
        project: row.try_get("project")?,
        name: row.try_get("name")?,
        labels: row.try_get::<Json<_>, _>("labels")?.0,
        phase: variant(row, "phase")?,
        drift: variant(row, "drift_state")?,
        observed_at: row.try_get("observed_at")?,
        version: row.try_get("version")?,
        end_of_life: row.try_get("end_of_life")?,
        certificates_expire_at: row.try_get("certificates_expire_at")?,
        last_backup_at: row.try_get("last_backup_at")?,
        cluster_template: row.try_get::<Option<String>, _>("template")?.map(template).transpose()?,
    })
}
