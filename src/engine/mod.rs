//! Observes clusters and carries out their jobs.

mod fleet;
pub mod jobs;
mod run;
pub mod schedule;

pub use fleet::{Fleet, FleetSettings, KubeconfigError, Subject};
pub use run::{Journal, JournalError, Outcome, Run, StepResult};
