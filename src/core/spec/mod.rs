//! The parts of a spec that mean the same for every vendor. The providers crate has the whole spec.

mod charts;
mod components;
mod extras;
mod host_key;
mod kernel;
mod login;
mod names;
mod network;
mod pool;
mod quantity;
mod upkeep;
mod values;

pub use charts::*;
pub use components::*;
pub use extras::*;
pub use host_key::*;
pub use kernel::*;
pub use login::*;
pub use names::*;
pub use network::*;
pub use pool::*;
pub use quantity::*;
pub use upkeep::*;
pub use values::*;

use serde::{Serialize, de::DeserializeOwned};
use std::collections::BTreeSet;

pub const API_VERSION: &str = "kubewright/v1";
pub const KIND: &str = "Cluster";
pub const TEMPLATE_KIND: &str = "ClusterTemplate";
pub const ROLLOUT_KIND: &str = "Rollout";

/// All that the store knows of a spec.
pub trait SpecDocument: Serialize + DeserializeOwned {
    fn is_paused(&self) -> bool;
    /// How many machines it lists or orders.
    fn machine_count(&self) -> usize;
    fn credential_names(&self) -> BTreeSet<String>;

    /// The name and the revision of the template that it was merged from.
    fn template(&self) -> Option<(&str, u32)>;
    /// The error says what a newer release has put into it.
    fn check_known(&self) -> Result<(), String>;
}
