//! Helm charts, and the releases that they become.

use crate::desired::digest;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::{fmt, time::Duration};
use utoipa::ToSchema;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5 * 60);

/// A Helm release to keep installed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Chart {
    /// The release's name.
    pub name: String,
    /// It is created if it is missing, and never deleted. `default` by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The URL of the folder with `index.yaml`, or `oci://HOST/PATH` without the chart's name.
    pub repository: String,
    /// The chart's name in the repository.
    pub chart: String,
    /// An exact version, such as `1.17.2`.
    pub version: String,
    /// As in Helm's `values.yaml`. Texts may take `${secret:CREDENTIAL/KEY}`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[schema(value_type = Object)]
    pub values: Map<String, Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
    /// `${secret:CREDENTIAL/KEY}`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
    /// Certificates in PEM, trusted for the repository in place of the system's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ca: Option<String>,
    /// How long its objects may take to be ready, before Helm rolls the release back. `5m` by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<String>,
    /// Take over a release of this name that someone else has installed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adopt: bool,
    /// It brings the pod network, for `network.cni: none`. It goes first, and jobs wait for the nodes to be Ready.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub network_plugin: bool,
    /// JSON Pointers to fields of its objects that something in the cluster sets, and that are no drift.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignore_fields: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReleaseId {
    pub namespace: String,
    pub name: String,
}

impl fmt::Display for ReleaseId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.namespace, self.name)
    }
}

impl Chart {
    pub fn release(&self) -> ReleaseId {
        ReleaseId { namespace: self.namespace.clone().unwrap_or_else(|| "default".into()), name: self.name.clone() }
    }

    pub fn time_limit(&self) -> Duration {
        self.timeout.as_ref().and_then(|text| humantime::parse_duration(text).ok()).unwrap_or(DEFAULT_TIMEOUT)
    }

    /// Stands for all that a release is compared with. Where the chart comes from is no part of that.
    pub fn digest(&self) -> String {
        let mut compared = json!([self.chart, self.version, self.values]);
        compared.sort_all_objects();
        digest(compared.to_string().as_bytes())[..16].to_owned()
    }

    pub fn canonical(&self) -> Self {
        let mut ignore_fields = self.ignore_fields.clone();
        ignore_fields.sort();
        Self {
            namespace: Some(self.release().namespace),
            repository: self.repository.trim_end_matches('/').to_owned(),
            timeout: Some(humantime::format_duration(self.time_limit()).to_string()),
            ignore_fields,
            ..self.clone()
        }
    }
}
