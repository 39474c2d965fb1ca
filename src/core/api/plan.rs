//! Plans as callers see them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// Each step comes after those it depends on. A converged cluster has none.
    pub steps: Vec<Step>,
    /// What keeps further steps from being planned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blockers: Vec<Blocker>,
    /// What the cluster's owner should know of its release. None of it stops a job.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// For a manifest that would replace a stored one: where they differ, as JSON Pointers with pools and charts by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<String>,
    /// Why that manifest would be refused, if it were sent without any consent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refusal>,
    /// Send it as `expectPlan` with the change, which then fails if the spec or the plan is no longer this one.
    #[serde(default)]
    pub digest: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    /// Unique in its plan, and the same in every plan that holds this step.
    pub id: String,
    /// Such as `install` or `join`.
    pub action: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    pub summary: String,
    pub depends_on: Vec<String>,
    /// It interrupts something that is running.
    pub disruptive: bool,
    /// It deletes something that cannot be brought back.
    pub destructive: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Blocker {
    pub code: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// Names the host, the cause and the remedy.
    pub message: String,
    /// Whether someone has to act. Otherwise a job waits for it to pass.
    pub terminal: bool,
}

/// The `code` and the `detail` of the problem that a request would get.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Refusal {
    pub code: String,
    pub message: String,
}
