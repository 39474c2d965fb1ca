//! Has Helm install, upgrade or uninstall one release. Each step can be cut off, and run again.

use super::{
    objects::has_older_objects,
    program::{Helm, Invocation},
    release::{self, MARK, SECRET_MARK, StoredRelease, destroys_data},
    repository,
};
use crate::{kubernetes::Api, net};
use kubewright_core::{
    api::problem::some_of,
    charts::ChartAction,
    failure::{Effect, Failure},
    secrets::Secrets,
    spec::{Chart, ObjectId, ReleaseId},
};
use serde_json::json;
use std::{collections::HashSet, time::Duration};

const UNINSTALL_LIMIT: Duration = Duration::from_secs(5 * 60);

pub struct Steps<'a> {
    pub helm: &'a Helm,
    pub http: &'a net::Client,
    pub api: &'a Api,
    pub secrets: &'a Secrets,
    pub allow_removal: bool,
}

impl Steps<'_> {
    pub async fn perform(&self, action: &ChartAction) -> Effect {
        let id = action.release();
        let stored = StoredRelease::read(self.api, &id).await.map_err(|error| Failure::retryable(error.to_string()))?;
        let is_ours = stored.as_ref().is_some_and(|it| it.has(MARK));
        match (action, stored) {
            (ChartAction::Install(chart) | ChartAction::Upgrade(chart), stored) => self.deploy(chart, stored).await,
            (ChartAction::Uninstall(_), _) if is_ours => self.uninstall(&id).await,
            // It has changed since it was seen, and the next plan takes it as it is.
            (ChartAction::Repair(_) | ChartAction::Uninstall(_), _) => Ok(String::new()),
        }
    }

    async fn deploy(&self, chart: &Chart, mut stored: Option<StoredRelease>) -> Effect {
        let (id, limit) = (chart.release(), chart.time_limit());
        if let Some(stored) = &mut stored {
            let is_under_way = stored.status().starts_with("pending") || stored.status() == "uninstalling";
            match (stored.has(MARK), is_under_way) {
                (false, _) if !chart.adopt => {
                    return Err(Failure::retryable("someone else has just installed it"));
                }
                (false, true) => {
                    return Err(Failure::waiting(format!("someone else's Helm has {id} as {}", stored.status())));
                }
                // This job alone writes to the cluster, and an earlier worker's Helm has lost its way to the API.
                (true, true) => stored.mark_failed(self.api).await?,
                (_, false) => {}
            }
        }
        let archive = repository::pull(self.http, chart, self.secrets).await?;
        let values = self.secrets.fill_all(&json!(chart.values)).map_err(Failure::terminal)?;
        let labels = format!("--labels={MARK}=true,{SECRET_MARK}={}", values != json!(chart.values));
        // Helm loses a last line that has no line break and just fills its buffer.
        let values = escaped(&values.to_string()) + "\n";
        let common =
            format!("{} chart.tgz --values=- --hide-notes {labels} --force-conflicts --server-side=true", id.name);
        let upgrade = format!("upgrade {common} --reset-values --history-max=10");
        if let Some(stored) = stored.as_ref().filter(|it| it.was_deployed && !self.allow_removal) {
            self.spare_data(stored, &id, &upgrade, &archive, &values).await?;
        }
        let is_upgrade = stored.is_some_and(|it| it.was_deployed);
        let command = match is_upgrade {
            true => format!("{upgrade} --rollback-on-failure --cleanup-on-fail"),
            false => format!("install {common} --replace --create-namespace"),
        };
        match self.run(&id, &format!("{command} --wait-for-jobs"), &archive, &values, limit).await {
            Err(failure) if !is_upgrade => Err(self.take_back_install(&id, failure).await),
            other => other,
        }
    }

    /// Helm's own way would also delete what was there before, such as the claims of a release whose Secrets were lost.
    async fn take_back_install(&self, id: &ReleaseId, failure: Failure) -> Failure {
        let stored = StoredRelease::read(self.api, id).await.ok().flatten();
        let Some(stored) = stored.filter(|it| it.has(MARK) && it.status() == "failed") else { return failure };
        let outcome = match has_older_objects(self.api, id, &stored).await {
            Ok(false) if self.uninstall(id).await.is_ok() => "it has been uninstalled",
            Ok(true) => "it stays, since some of its objects were there before",
            _ => "it could not be uninstalled",
        };
        Failure { message: format!("{}; {outcome}", failure.message), ..failure }
    }

    async fn uninstall(&self, id: &ReleaseId) -> Effect {
        self.run(id, &format!("uninstall {} --ignore-not-found", id.name), &[], "", UNINSTALL_LIMIT).await
    }

    /// Only the rendered chart tells whether new values drop a volume.
    async fn spare_data(
        &self,
        stored: &StoredRelease,
        id: &ReleaseId,
        upgrade: &str,
        archive: &[u8],
        values: &str,
    ) -> Result<(), Failure> {
        let unreadable = |error: anyhow::Error| Failure::terminal(error.to_string());
        let key = |object| ObjectId { namespace: id.namespace.clone(), ..ObjectId::of(object) }.key();
        let present = stored.objects().map_err(unreadable)?;
        let mut at_risk: Vec<_> = present.iter().filter(|object| destroys_data(object)).map(key).collect();
        if at_risk.is_empty() {
            return Ok(());
        }
        let rendered = self
            .run(id, &format!("{upgrade} --dry-run=server --output=json"), archive, values, UNINSTALL_LIMIT)
            .await?;
        let rendered = release::objects(&serde_json::from_str(&rendered).unwrap_or_default()).map_err(unreadable)?;
        let kept: HashSet<_> = rendered.iter().map(key).collect();
        at_risk.retain(|it| !kept.contains(it));
        let lost = Some(some_of(&at_risk, 10, ", ")).filter(|it| !it.is_empty());
        lost.map_or(Ok(()), |lost| {
            Err(Failure::terminal(format!("it would delete {lost}; repeat it with allowRemoval if that is meant")))
        })
    }

    /// `command` holds only names that have been validated, so its spaces part its words.
    async fn run(&self, id: &ReleaseId, command: &str, chart: &[u8], values: &str, wait: Duration) -> Effect {
        let command = format!("{command} --namespace={} --wait=watcher --timeout={}s", id.namespace, wait.as_secs());
        // Hooks, the wait and a rollback each get the whole timeout.
        let (arguments, limit) = (command.split(' ').map(str::to_owned).collect(), wait * 4 + Duration::from_secs(60));
        self.helm.run(self.http, self.api, Invocation { arguments, chart, values, limit }).await
    }
}

/// Helm reads the JSON as YAML, which refuses these characters or takes them for line breaks.
fn escaped(json: &str) -> String {
    let escape = |c: char| match c {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        other => other.to_string(),
    };
    json.chars().map(escape).collect()
}
