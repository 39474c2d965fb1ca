//! The vocabulary that every other module shares. Nothing here does I/O.

pub mod cluster;
pub mod credential;
pub mod document;
pub mod drift;
pub mod job;
pub mod observation;
pub mod plan;
pub mod problem;
pub mod record;
pub mod spec;
pub mod version;
