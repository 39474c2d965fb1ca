//! Questions about many clusters.

use super::{
    ClusterFilter, Result, Session,
    columns::{variant, variant_name},
};
use chrono::{DateTime, Utc};
use kubewright_core::api::fleet::{Attention, FleetCluster, TemplateUse};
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
    /// A part of its name.
    pub search: Option<String>,
    pub attention_first: bool,
}

impl Session {
    /// In order of project and name, or first of the rank of their attention. It starts after those three.
    pub async fn fleet(
        &mut self,
        filter: &FleetFilter,
        (rank, project, name): (u8, &str, &str),
        limit: Option<u32>,
    ) -> Result<Vec<FleetCluster>> {
        // In ASCII, `+`, `-` and `.` come just before `/`, and the digits after it. So v1.3 does not find v1.33.
        macro_rules! select {
            ($rest:literal) => {
                concat!(
                    "select c.project, c.name, labels, phase, drift_state, observed_at, version, end_of_life,
                        certificates_expire_at, last_backup_at, template, template_revision, latest, attention
                    from cluster_status c left join templates t on t.project = c.project and t.name = c.template,
                    lateral (select case
                        when phase = 'failed' then 0
                        when phase = 'degraded' then 1
                        when certificates_expire_at <= now() + interval '30 days' then 2
                        when drift_state = 'drifted' and phase in ('ready', 'paused') then 3
                        when end_of_life <= current_date + 90 then 4
                        when last_backup_at < now() - interval '2 days' then 5
                        when template_revision < latest then 6
                        else 7 end as attention) ranked
                    where ($4::text[] is null or c.project = any($4))
                        and ($5 = '{}'::jsonb or labels @> $5) and ($6 = '{}'::text[] or labels ?& $6)
                        and ($7::text is null or phase = $7) and ($8::text is null or drift_state = $8)
                        and ($9::text is null or (version >= $9 and version < $9 || '/'))
                        and ($10::text is null or template = $10)
                        and ($11::bool is null or ($11 and template_revision < latest)
                            or (not $11 and template_revision = latest))
                        and ($12::date is null or end_of_life <= $12)
                        and ($13::timestamptz is null or certificates_expire_at <= $13)
                        and ($14::timestamptz is null or last_backup_at is null or last_backup_at < $14)
                        and ($15::text is null or strpos(c.name, $15) > 0) and ",
                    $rest,
                    " limit $3"
                )
            };
        }
        let sql = if filter.attention_first {
            select!("(attention, c.project, c.name) > ($16, $1, $2) order by attention, c.project, c.name")
        } else {
            select!("$16::int is not null and (c.project, c.name) > ($1, $2) order by c.project, c.name")
        };
        let ClusterFilter { selector, phase, drift } = &filter.clusters;
        let query = sqlx::query(sql).bind(project).bind(name).bind(limit.map(i64::from)).bind(&filter.projects);
        let query = query
            .bind(Json(&selector.labels))
            .bind(&selector.keys)
            .bind(phase.map(variant_name))
            .bind(drift.map(variant_name));
        let query = query.bind(&filter.version).bind(&filter.template).bind(filter.behind_template);
        let query = query.bind(filter.end_of_life_by.map(|it| it.date_naive())).bind(filter.certificates_expire_by);
        let query = query.bind(filter.no_backup_since).bind(&filter.search).bind(i32::from(rank));
        self.all_planned_anew(query).await?.iter().map(cluster).collect()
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
        attention: Attention::ALL.get(row.try_get::<i32, _>("attention")? as usize).copied(),
    })
}
