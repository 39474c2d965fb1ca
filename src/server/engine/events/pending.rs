//! Decides what in a report is news. Pure.

use chrono::{DateTime, TimeDelta, Utc};
use kubewright_core::{
    api::{
        cluster::{ConditionStatus, Health, Report},
        drift::{DriftItem, Resource, ResourceKind},
        event,
        event::EventData,
    },
    version::Version,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Receivers expect small messages.
const MAX_DRIFT_BYTES: usize = 16 * 1024;
const STEADY: TimeDelta = TimeDelta::minutes(5);

pub type PendingEvent = (&'static str, EventData);

/// What events have last said about a cluster. This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Announced {
    /// Each difference, by resource and path.
    drift: BTreeSet<(Resource, String)>,
    ready: Option<bool>,
    /// When it was last said to be ready again.
    #[serde(skip_serializing_if = "Option::is_none")]
    recovered_at: Option<DateTime<Utc>>,
    /// It was last degraded soon after that.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_flapping: bool,
    version: Option<String>,
    /// The expiry, and the condition's reason.
    certificates: Option<(DateTime<Utc>, String)>,
}

impl Announced {
    pub fn drift(&mut self, report: &Report) -> Option<PendingEvent> {
        let key = |item: &DriftItem| (item.resource.clone(), item.path.clone());
        let new: Vec<_> = report.drift.items.iter().filter(|item| !self.drift.contains(&key(item))).collect();
        let had_drift = !self.drift.is_empty();
        self.drift.retain(|(resource, _)| is_out_of_sight(resource, report));
        self.drift.extend(report.drift.items.iter().map(key));
        if new.is_empty() {
            let cleared = had_drift && self.drift.is_empty();
            return cleared.then(|| (event::DRIFT_CLEARED, EventData::saying("no difference is left")));
        }
        let message = format!("differences from the spec: {} new, {} in all", new.len(), report.drift.items.len());
        let mut bytes = 0;
        let shown = new.into_iter().map(abridged).take_while(|item| {
            bytes += size(item);
            bytes <= MAX_DRIFT_BYTES
        });
        Some((event::DRIFT_APPEARED, EventData { drift: shown.collect(), ..EventData::saying(message) }))
    }

    /// A cluster that keeps failing stays degraded until it has been ready for a while.
    pub fn health(&mut self, health: &Health, now: DateTime<Utc>) -> Option<PendingEvent> {
        let (ready, condition) = (health.is_ready(), health.condition("Ready")?);
        if self.ready == Some(ready) || (ready && self.is_flapping && now - condition.last_transition_time < STEADY) {
            return None;
        }
        self.is_flapping = !ready && self.recovered_at.is_some_and(|at| now - at < STEADY);
        if self.ready.replace(ready) == Some(false) {
            self.recovered_at = Some(now);
        }
        Some((
            if ready { event::CLUSTER_READY } else { event::CLUSTER_DEGRADED },
            EventData::saying(&condition.message),
        ))
    }

    pub fn version(&mut self, running: &Version, offered: &Version) -> Option<PendingEvent> {
        let version = Some(offered.to_string());
        if !offered.is_newer_than(running) || self.version == version {
            return None;
        }
        self.version.clone_from(&version);
        let message = format!("the channel offers {offered}, and the cluster runs {running}");
        Some((event::VERSION_AVAILABLE, EventData { version, ..EventData::saying(message) }))
    }

    pub fn certificates(&mut self, health: &Health) -> Option<PendingEvent> {
        let condition = health.condition("CertificatesValid").filter(|it| it.status == ConditionStatus::False)?;
        let expires_at = health.certificates_expire_at?;
        // Controllers' certificates expire minutes apart, and which is first depends on who answers.
        let is_known = |(at, reason): &(DateTime<Utc>, String)| {
            *reason == condition.reason && (expires_at - *at).num_days().abs() < 30
        };
        if self.certificates.as_ref().is_some_and(is_known) {
            return None;
        }
        self.certificates = Some((expires_at, condition.reason.clone()));
        let data = EventData { expires_at: Some(expires_at), ..EventData::saying(&condition.message) };
        Some((event::CERTIFICATE_EXPIRING, data))
    }
}

/// Whether a difference on `resource` may still be there, unseen.
fn is_out_of_sight(resource: &Resource, report: &Report) -> bool {
    let unknown = || report.drift.unknown.iter().map(|unknown| &unknown.resource);
    let is_any_unseen = |source: ResourceKind| unknown().any(|it| it.kind == source.as_str());
    let is_host_unseen = || unknown().any(|it| it.kind == ResourceKind::Host.as_str() && it.name == resource.name);
    unknown().any(|it| it == resource)
        || resource.known_kind().is_none_or(|kind| match kind {
            ResourceKind::Host | ResourceKind::Cloud => false,
            ResourceKind::Node | ResourceKind::EtcdMember => is_any_unseen(ResourceKind::Cluster) || is_host_unseen(),
            ResourceKind::Cluster => is_any_unseen(ResourceKind::Cluster) || is_any_unseen(ResourceKind::Host),
            ResourceKind::Release => is_any_unseen(ResourceKind::Cluster),
            ResourceKind::Object => is_any_unseen(ResourceKind::Cluster) || is_any_unseen(ResourceKind::Release),
            // Whether a server is alive is judged by its Node.
            ResourceKind::Server | ResourceKind::Pool => {
                is_any_unseen(ResourceKind::Cloud) || is_any_unseen(ResourceKind::Cluster)
            }
            ResourceKind::InCloud(_) => is_any_unseen(ResourceKind::Cloud),
            ResourceKind::Hub => is_any_unseen(ResourceKind::Hub),
            ResourceKind::Agent => is_any_unseen(ResourceKind::Hub) || is_any_unseen(ResourceKind::Cluster),
        })
}

fn size(item: &DriftItem) -> usize {
    serde_json::to_string(item).map_or(0, |text| text.len())
}

fn abridged(item: &DriftItem) -> DriftItem {
    if size(item) <= MAX_DRIFT_BYTES / 4 {
        item.clone()
    } else {
        DriftItem { desired: None, actual: None, lines: Vec::new(), ..item.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, from_value, json};

    /// Each word is `KIND/NAME`, with a `?` before it for one that is unknown.
    fn report(words: &str) -> Report {
        let resource = |word: &str| word.split_once('/').map(|(kind, name)| json!({"kind": kind, "name": name}));
        let (unknown, items): (Vec<_>, Vec<_>) = words.split_whitespace().partition(|word| word.starts_with('?'));
        let item = |word| json!({"resource": resource(word), "path": "/p", "change": "missing", "repair": "automatic"});
        let unseen = |word: &str| json!({"resource": resource(&word[1..]), "code": "", "reason": ""});
        let (items, unknown): (Value, Value) =
            (items.into_iter().map(item).collect(), unknown.into_iter().map(unseen).collect());
        let drift = from_value(json!({"state": "unknown", "items": items, "unknown": unknown})).unwrap();
        Report { drift, health: Health::default(), nodes: Vec::new() }
    }

    fn told(reports: &[&str]) -> Vec<String> {
        let mut announced = Announced::default();
        let pending = reports.iter().filter_map(|words| announced.drift(&report(words)));
        pending
            .map(|(kind, data)| data.drift.iter().fold(kind.into(), |all, it| format!("{all} {}", it.resource.name)))
            .collect()
    }

    #[test]
    fn each_difference_is_told_once_and_again_if_it_comes_back() {
        let reports = ["", "node/n1", "node/n1", "node/n1 host/h2", "host/h2", "", "", "node/n1"];
        assert_eq!(told(&reports), ["drift.appeared n1", "drift.appeared h2", "drift.cleared", "drift.appeared n1"]);
    }

    #[test]
    fn what_goes_out_of_sight_has_neither_cleared_nor_appeared_again() {
        for blind in ["?host/n1", "?cluster/demo"] {
            assert_eq!(told(&["node/n1", blind, "node/n1"]), ["drift.appeared n1"], "{blind}");
        }
        assert_eq!(told(&["host/h1", "?host/h1", "host/h1"]), ["drift.appeared h1"]);
        assert_eq!(told(&["node/n1 ?host/h2", "?host/h2"]), ["drift.appeared n1", "drift.cleared"]);
    }

    #[test]
    fn drift_in_a_cloud_or_in_rancher_does_not_clear_while_that_is_down() {
        for (item, source) in [
            ("server/s1", "?cloud/hetzner"),
            ("pool/s1", "?cloud/hetzner"),
            ("pool/s1", "?cluster/ovh"),
            ("firewall/s1", "?cloud/gce"),
            ("agent/s1", "?rancher/demo"),
            ("rancher/s1", "?rancher/demo"),
        ] {
            assert_eq!(told(&[item, source, item, ""]), ["drift.appeared s1", "drift.cleared"], "{item} {source}");
        }
        for item in ["firewall/s1", "agent/s1", "etcdMember/s1"] {
            assert_eq!(told(&[item, "?host/h2"]), ["drift.appeared s1", "drift.cleared"], "{item}");
        }
    }

    #[test]
    fn much_drift_makes_a_small_event() {
        let words: String = (0..2000).map(|number| format!("node/n{number} ")).collect();
        let (_, data) = Announced::default().drift(&report(&words)).unwrap();
        assert!(data.message.contains("2000 new") && !data.drift.is_empty());
        assert!(serde_json::to_string(&data).unwrap().len() < MAX_DRIFT_BYTES + 1024);
    }

    #[test]
    fn a_cluster_that_flaps_is_told_as_degraded_until_it_is_steady() {
        let (mut announced, mut since, mut told) = (Announced::default(), 0, Vec::new());
        let (minutes, at) =
            (b"++-+-+-+-+++++++", |minute: usize| DateTime::from_timestamp(minute as i64 * 60, 0).unwrap());
        for (minute, sign) in minutes.iter().enumerate() {
            since = if minutes[since] == *sign { since } else { minute };
            let condition = json!({"type": "Ready", "status": if *sign == b'+' { "True" } else { "False" }, "reason": "",
                "message": "", "observedGeneration": 1, "lastTransitionTime": at(since)});
            let health = from_value(json!({"conditions": [condition], "pools": []})).unwrap();
            told.extend(announced.health(&health, at(minute)).map(|(kind, _)| format!("{minute} {kind}")));
        }
        assert_eq!(
            told,
            ["0 cluster.ready", "2 cluster.degraded", "3 cluster.ready", "4 cluster.degraded", "14 cluster.ready"]
        );
    }

    #[test]
    fn only_a_newer_version_is_told_and_only_once() {
        let (mut announced, running) = (Announced::default(), "v1.32.3".parse().unwrap());
        let offers = ["v1.32.3", "v1.31.9", "v1.32.4", "v1.32.4", "v1.33.0"];
        let told = offers.map(|offer| announced.version(&running, &offer.parse().unwrap()).is_some());
        assert_eq!(told, [false, false, true, false, true]);
    }

    #[test]
    fn an_expiry_is_told_when_it_nears_when_it_passes_and_a_year_later() {
        let mut announced = Announced::default();
        let mut tell = |status: &str, reason: &str, at: &str| {
            let condition = json!({"type": "CertificatesValid", "status": status, "reason": reason, "message": "",
                "observedGeneration": 1, "lastTransitionTime": at});
            let health = json!({"conditions": [condition], "pools": [], "certificatesExpireAt": at});
            announced.certificates(&from_value(health).unwrap()).is_some()
        };
        assert!(!tell("True", "Valid", "2027-01-01T10:00:00Z"));
        assert!(tell("False", "ExpiringSoon", "2027-01-01T10:00:00Z"));
        assert!(!tell("False", "ExpiringSoon", "2027-01-01T10:03:00Z"));
        assert!(tell("False", "Expired", "2027-01-01T10:00:00Z"));
        assert!(tell("False", "Expired", "2028-01-01T10:00:00Z"));
    }
}
