//! What callers can learn of clusters without changing them.

use super::{Caller, Error, Name, Page, Result, Service};
use crate::StoredCluster;

use chrono::{DateTime, TimeDelta, Utc};
use kubewright_core::api::{
    access::AccessRole,
    cluster::{NodeList, Phase},
    drift::DriftState,
    selector::LabelSelector,
};
use kubewright_providers::spec::{API_VERSION, KIND, Manifest, ManifestMetadata, Spec};
use kubewright_store::{ClusterFilter, ClusterView, Session};
use std::time::Duration;
use uuid::Uuid;

pub(super) const DEFAULT_MAX_AGE: Duration = Duration::from_secs(30);
/// How far ahead the clock of the replica that observed may be.
const CLOCK_SKEW: TimeDelta = TimeDelta::seconds(5);

/// A cluster, and the entity tag of its metadata and spec.
pub struct Tagged(ClusterView);

pub struct ClusterQuery {
    /// `key=value` and `key` terms, joined by commas.
    pub label_selector: Option<String>,
    pub phase: Option<Phase>,
    pub drift: Option<DriftState>,
}

impl Service {
    pub async fn cluster(&self, caller: &Caller, name: Name<'_>, max_age: Option<Duration>) -> Result<Tagged> {
        caller.needs(AccessRole::Viewer, name.project)?;
        self.fresh(name, max_age).await
    }

    pub(super) async fn fresh(&self, name: Name<'_>, max_age: Option<Duration>) -> Result<Tagged> {
        name.could_exist("cluster")?;
        let max_age = max_age.unwrap_or(DEFAULT_MAX_AGE);
        let stored = match self.small_clusters.find((name.project.into(), name.name.into())).await? {
            Some(view) => Tagged(view),
            None => Tagged::read(&mut self.reads.session().await?, name).await?,
        };
        if stored.0.observed_at.is_some_and(|at| is_fresh(at, max_age, Utc::now())) {
            return Ok(stored);
        }
        self.admit_observation(name.project)?;
        self.observer.refresh(stored.0.uid, max_age).await?;
        Tagged::read(&mut self.reads.session().await?, name).await
    }

    pub async fn nodes(&self, caller: &Caller, name: Name<'_>, max_age: Option<Duration>) -> Result<NodeList> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let uid = self.fresh(name, max_age).await?.0.uid;
        let items = self.reads.session().await?.nodes(uid).await?;
        Ok(NodeList { items: items.ok_or_else(|| Error::not_found("cluster", name.name))? })
    }

    /// A `ClusterList`, as JSON.
    pub async fn clusters(&self, caller: &Caller, project: &str, query: ClusterQuery, page: &Page) -> Result<String> {
        caller.needs(AccessRole::Viewer, project)?;
        let after = page.after_name()?;
        let selector = label_selector(query.label_selector.as_deref())?;
        let (filter, rows) =
            (ClusterFilter { selector, phase: query.phase, drift: query.drift }, page.rows_to_fetch()?);
        let mut session = self.read_in(project).await?;
        let mut views = session.cluster_views(project, &filter, &after, rows).await?;
        let is_full =
            views.iter().map(|view| view.json.len()).sum::<usize>() >= kubewright_store::ClusterView::PAGE_BYTES;
        let cursor = page.cut(&mut views, |view| view.name.clone());
        let cursor = cursor.or_else(|| views.last().filter(|_| is_full).map(|view| view.name.clone()));
        let cursor = cursor.map(|cursor| format!(r#","nextCursor":{}"#, serde_json::json!(cursor))).unwrap_or_default();
        let items = Vec::from_iter(views.into_iter().map(|view| view.json)).join(",");
        Ok(format!(r#"{{"items":[{items}]{cursor}}}"#))
    }

    pub(super) async fn stored(&self, name: Name<'_>) -> Result<StoredCluster> {
        name.could_exist("cluster")?;
        let cluster = self.reads.session().await?.cluster_named::<Spec>(name.project, name.name).await?;
        cluster.ok_or_else(|| Error::not_found("cluster", name.name))
    }
}

impl Tagged {
    pub(super) async fn read(session: &mut Session, name: Name<'_>) -> Result<Self> {
        let view = session.cluster_view(name.project, name.name).await?;
        view.map(Self).ok_or_else(|| Error::not_found("cluster", name.name))
    }

    pub fn etag(&self) -> String {
        etag(self.0.uid, self.0.revision)
    }

    /// A `Cluster`, as JSON.
    pub fn into_json(self) -> String {
        self.0.json
    }
}

/// With the UID in it, no tag matches a later cluster of the same name.
pub(super) fn etag(uid: Uuid, revision: i64) -> String {
    format!("\"{}-{revision}\"", uid.simple())
}

pub(super) fn is_fresh(observed_at: DateTime<Utc>, max_age: Duration, now: DateTime<Utc>) -> bool {
    observed_at <= now + CLOCK_SKEW && (now - observed_at).to_std().unwrap_or_default() < max_age
}

pub(super) fn label_selector(text: Option<&str>) -> Result<LabelSelector> {
    text.unwrap_or_default().parse().map_err(|rule| Error::BadParameter(format!("labelSelector {rule}")))
}

pub fn manifest_of(cluster: &StoredCluster) -> Manifest {
    Manifest {
        api_version: Some(API_VERSION.into()),
        kind: Some(KIND.into()),
        metadata: ManifestMetadata { name: Some(cluster.name.clone()), labels: cluster.labels.clone() },
        spec: cluster.spec.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_fresh_enough_for_zero_and_the_far_future_never_is() {
        let at = |seconds| DateTime::from_timestamp(seconds, 0).unwrap();
        let fresh = |observed, max_age| is_fresh(at(observed), Duration::from_secs(max_age), at(100));
        assert!(fresh(71, 30) && !fresh(70, 30));
        assert!(!fresh(100, 0) && !fresh(102, 0));
        assert!(fresh(102, 30) && !fresh(200, 30));
        assert!(fresh(0, u64::MAX));
    }
}
