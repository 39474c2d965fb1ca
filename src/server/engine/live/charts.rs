//! Observes a cluster's Helm releases, and hands their steps to Helm.

use super::Live;
use crate::engine::ClusterScope;
use futures::FutureExt;
use kubewright_core::{
    charts::{ChartAction, ReleaseFacts},
    failure::{Effect, Failure},
    spec::Chart,
};
use kubewright_transport::{
    helm,
    kubernetes::{Api, objects::Objects},
};
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, btree_map::Entry},
    time::Duration,
};

/// A longer wait for a turn ends the run, which frees its worker.
const WAIT_FOR_TURN: Duration = Duration::from_secs(30);

pub async fn observe(scope: &ClusterScope, api: &Api) -> BTreeMap<String, ReleaseFacts> {
    let mut facts = BTreeMap::new();
    let wanted: Vec<_> = scope.spec.charts.iter().map(Chart::release).collect();
    for id in wanted.iter().chain(&scope.record.releases) {
        if let Entry::Vacant(entry) = facts.entry(id.to_string()) {
            let chart = scope.spec.charts.iter().find(|chart| chart.release() == *id);
            entry.insert(helm::observe(api, id, chart, &scope.secrets).boxed().await);
        }
    }
    facts
}

impl Live<'_> {
    pub(super) async fn on_chart(&self, scope: &ClusterScope, action: &ChartAction) -> Effect {
        if let ChartAction::Repair(chart) = action {
            return helm::repair(&self.api(scope).await?, chart).boxed().await;
        }
        let turn = tokio::time::timeout(WAIT_FOR_TURN, self.clients.budgets().helm.take(&scope.project, 1)).await;
        let _turn = turn.map_err(|_| Failure::waiting("a turn at Helm, which other clusters' charts have"))?;
        let steps = helm::Steps {
            helm: &self.clients.settings.helm,
            http: &self.clients.http,
            api: &self.api(scope).await?,
            secrets: &scope.secrets,
            allow_removal: self.run.allow_removal,
        };
        steps.perform(action).boxed().await
    }

    /// Helm would create it, but the chart's pods may need the object before Helm has ended.
    pub(super) async fn create_charts_namespace(&self, scope: &ClusterScope, object: &Value) -> Effect {
        let namespace = &object["metadata"]["namespace"];
        if scope.spec.charts.iter().any(|chart| *namespace == chart.release().namespace) {
            let wanted = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}});
            Objects::new(&self.api(scope).await?).create_if_missing(&wanted).await?;
        }
        Ok(String::new())
    }
}
