//! Observes clusters and carries out their jobs.

mod fleet;
mod run;

pub use fleet::{Fleet, FleetSettings, KubeconfigError, Subject};
pub use run::{Journal, JournalError, Outcome, Run, StepResult};
