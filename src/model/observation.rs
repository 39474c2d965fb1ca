//! What was seen of a cluster at one moment. It holds no secrets.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    /// When observing began: every fact is at least this recent.
    pub observed_at: DateTime<Utc>,
}
