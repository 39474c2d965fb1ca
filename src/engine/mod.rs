//! Observes clusters and carries out their jobs.

mod effects;
mod executor;
mod fleet;
pub mod jobs;
mod live;
mod run;
pub mod schedule;
mod subject;

use effects::Effects;
pub use fleet::{Fleet, FleetSettings, KubeconfigError, backup_key};
pub use live::import::Adopted;
pub use run::{Journal, JournalError, Outcome, Run, StepResult};
pub use subject::Subject;

#[cfg(test)]
#[path = "../../tests/simulation/mod.rs"]
mod simulation;
