//! Runs jobs, on any number of replicas.
//!
//! A wake-up from `graphile_worker` only takes the cluster's lease, and hands the run to a task. So there are no
//! worker slots for hung hosts to fill. One query a second renews all of a replica's leases and learns which runs
//! must stop; the janitor wakes clusters whose lease has lapsed.

mod claim;
mod janitor;
mod journal;
mod leases;
pub mod queue;
mod runner;
#[cfg(test)]
mod tests;
mod verdict;
mod worker;

pub use worker::{WorkerSettings, work};
