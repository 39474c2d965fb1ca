//! What is seen of a Helm release, and the steps that change one.
//!
//! Cycle: an observation holds its releases, whose objects have the same facts as those of a manifest.

use crate::{
    difference::Difference,
    observation::ObjectFacts,
    spec::{Chart, ReleaseId},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strum::IntoStaticStr;

/// Helm's status of a release whose last change went through.
pub const DEPLOYED: &str = "deployed";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ReleaseFacts {
    Missing,
    Present(Release),
    Unknown(String),
}

/// Of its latest revision.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Release {
    /// In Helm's words, such as `deployed` or `pending-upgrade`.
    pub status: String,
    /// It carries our label. No other is ever changed or uninstalled.
    pub is_ours: bool,
    /// The `Chart::digest` of what it was compared with.
    pub compared_with: String,
    /// In its chart, its version and its values.
    pub differences: Vec<Difference>,
    /// Those that are not as the release has them, by `ObjectId::key`.
    pub objects: BTreeMap<String, ObjectFacts>,
    /// The workloads that lack pods, or whose containers crash.
    pub unavailable: Vec<String>,
    /// Uninstalling it may destroy more than installing it would bring back.
    pub holds_data: bool,
}

#[derive(Clone, Debug, IntoStaticStr)]
pub enum ChartAction {
    #[strum(serialize = "installChart")]
    Install(Box<Chart>),
    #[strum(serialize = "upgradeChart")]
    Upgrade(Box<Chart>),
    /// Applies the release's own objects again, which needs no repository.
    #[strum(serialize = "repairChart")]
    Repair(Box<Chart>),
    #[strum(serialize = "uninstallChart")]
    Uninstall(ReleaseId),
}

impl ChartAction {
    pub fn release(&self) -> ReleaseId {
        match self {
            Self::Install(chart) | Self::Upgrade(chart) | Self::Repair(chart) => chart.release(),
            Self::Uninstall(release) => release.clone(),
        }
    }

    pub fn summary(&self) -> String {
        let release = self.release();
        match self {
            Self::Install(it) => format!("Install the chart {} {} as {release}", it.chart, it.version),
            Self::Upgrade(it) => {
                format!("Upgrade {release} to the chart {} {} with the spec's values", it.chart, it.version)
            }
            Self::Repair(_) => format!("Put back the objects of the release {release}"),
            Self::Uninstall(_) => format!("Uninstall the release {release}"),
        }
    }
}
