//! Observes clusters and carries out their jobs.

mod effects;
pub mod events;
mod executor;
mod fleet;
pub mod jobs;
pub mod kubeconfigs;
mod live;
mod preview;
mod run;
pub mod schedule;
mod subject;

use effects::Effects;
pub use fleet::{Fleet, FleetSettings, backup_key};
pub use live::import::Adopted;
pub use run::{Journal, JournalError, Outcome, Run, StepResult};
pub use subject::Subject;

#[cfg(test)]
#[path = "../../tests/golden/mod.rs"]
mod golden;
#[cfg(test)]
#[path = "../../tests/simulation/mod.rs"]
mod simulation;
