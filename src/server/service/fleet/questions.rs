//! Questions about the fleet, and the same answers as metrics.

use crate::service::{Caller, ClusterQuery, Error, Page, Result, Service, reads::label_selector};
use chrono::{DateTime, NaiveTime, TimeDelta, Utc};
use kubewright_core::api::{
    access::AccessRole,
    cluster::Phase,
    drift::DriftState,
    fleet::{Attention, Fleet, FleetCluster},
};
use kubewright_providers::document::{check_name, minor_in};
use kubewright_store::{ClusterFilter, FleetFilter};
use kubewright_telemetry::metrics::Gauges;

/// Spans are durations, such as `30d`.
pub struct FleetQuery {
    pub clusters: ClusterQuery,
    pub version: Option<String>,
    pub template: Option<String>,
    pub behind_template: Option<bool>,
    pub end_of_life_within: Option<String>,
    pub certificates_expire_within: Option<String>,
    pub no_backup_within: Option<String>,
    pub search: Option<String>,
    pub attention_first: bool,
}

type Figure = fn(&FleetCluster) -> Option<f64>;

/// A cluster has no series for what is not known of it.
const GAUGES: [(&str, &str, Figure); 7] = [
    ("kubewright_cluster_ready", "0 if the cluster is degraded or has failed, 1 if it is ready", |it| {
        matches!(it.phase, Phase::Ready | Phase::Degraded | Phase::Failed).then(|| f64::from(it.phase == Phase::Ready))
    }),
    ("kubewright_cluster_drifted", "1 if it differs from its spec, 0 if it is in sync", |it| {
        (it.drift != DriftState::Unknown).then(|| f64::from(it.drift == DriftState::Drifted))
    }),
    ("kubewright_cluster_observed_timestamp_seconds", "When it was last observed", |it| it.observed_at.map(seconds)),
    ("kubewright_cluster_end_of_life_timestamp_seconds", "The last day on which Kubernetes supports its minor", |it| {
        it.end_of_life.map(|day| seconds(day.and_time(NaiveTime::MIN).and_utc()))
    }),
    ("kubewright_cluster_certificates_expiry_timestamp_seconds", "When the first of its certificates expires", |it| {
        it.certificates_expire_at.map(seconds)
    }),
    ("kubewright_cluster_last_backup_timestamp_seconds", "When it was last backed up, or 0 if never", |it| {
        Some(it.last_backup_at.map_or(0.0, seconds))
    }),
    ("kubewright_cluster_template_revisions_behind", "How many later revisions its template has", |it| {
        it.cluster_template.as_ref().map(|template| f64::from(template.latest - template.revision))
    }),
];

impl Service {
    /// Without a project, in all that the caller may see.
    pub async fn fleet(&self, caller: &Caller, project: Option<&str>, query: FleetQuery, page: &Page) -> Result<Fleet> {
        project.map_or(Ok(()), |project| caller.needs(AccessRole::Viewer, project))?;
        let visible = || caller.grants.iter().map(|grant| grant.project.clone()).collect();
        let (ClusterQuery { label_selector: labels, phase, drift }, now) = (query.clusters, Utc::now());
        let version = query.version.map(|it| format!("v{}", it.trim_start_matches('v')));
        if version.as_ref().is_some_and(|it| minor_in(it).is_none()) {
            return Err(Error::BadParameter("version: expected a minor such as v1.33, or an exact version".into()));
        }
        query
            .template
            .as_deref()
            .map_or(Ok(()), check_name)
            .map_err(|rule| Error::BadParameter(format!("template: {rule}")))?;
        if query.search.as_ref().is_some_and(|it| it.contains(char::is_control)) {
            return Err(Error::BadParameter("search: expected a part of a name".into()));
        }
        let filter = FleetFilter {
            projects: project.map_or_else(visible, |project| Some(vec![project.to_owned()])),
            clusters: ClusterFilter { selector: label_selector(labels.as_deref())?, phase, drift },
            version,
            template: query.template,
            behind_template: query.behind_template,
            end_of_life_by: span("endOfLifeWithin", query.end_of_life_within)?.map(|span| now + span),
            certificates_expire_by: span("certificatesExpireWithin", query.certificates_expire_within)?
                .map(|span| now + span),
            no_backup_since: span("noBackupWithin", query.no_backup_within)?.map(|span| now - span),
            search: query.search.map(|it| it.trim().to_lowercase()),
            attention_first: query.attention_first,
        };
        let ((rank, in_project, name), rows) = (page.after_ranked_pair()?, page.rows_to_fetch()?);
        let mut items = self.read_in(project).await?.fleet(&filter, (rank, &in_project, &name), Some(rows)).await?;
        let cursor = |it: &FleetCluster| format!("{}.{}.{}", Attention::rank(it.attention), it.project, it.name);
        Ok(Fleet { next_cursor: page.cut(&mut items, cursor), items })
    }

    pub(in crate::service) async fn cluster_gauges(&self) -> Result<Vec<Gauges>> {
        let clusters = self.reads.session().await?.fleet(&FleetFilter::default(), (0, "", ""), None).await?;
        let labels = |it: &FleetCluster| vec![it.project.clone(), it.name.clone()];
        let info = |it: &FleetCluster| {
            let template = it.cluster_template.as_ref().map(|template| template.name.clone());
            ([labels(it), vec![it.version.clone().unwrap_or_default(), template.unwrap_or_default()]].concat(), 1.0)
        };
        let info = Gauges {
            name: "kubewright_cluster_info",
            help: "1 for each cluster",
            labels: &["project", "cluster", "version", "template"],
            rows: clusters.iter().map(info).collect(),
        };
        let gauges = GAUGES.map(|(name, help, figure)| {
            let rows = clusters.iter().filter_map(|it| Some((labels(it), figure(it)?))).collect();
            Gauges { name, help, labels: &["project", "cluster"], rows }
        });
        Ok([info].into_iter().chain(gauges).collect())
    }
}

fn seconds(time: DateTime<Utc>) -> f64 {
    time.timestamp() as f64
}

fn span(parameter: &str, text: Option<String>) -> Result<Option<TimeDelta>> {
    let read = |text: String| {
        let span = humantime::parse_duration(&text).ok().and_then(|it| TimeDelta::from_std(it).ok());
        let expected = || {
            Error::BadParameter(format!(
                "{parameter}: expected a duration with its unit, such as 30d, of 100 years at most"
            ))
        };
        span.filter(|it| it.num_days() <= 36_525).ok_or_else(expected)
    };
    text.map(read).transpose()
}
