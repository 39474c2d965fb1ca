//! The vocabulary that every other crate shares. It does no I/O, and names no vendor.

pub mod action;
pub mod api;
pub mod charts;
pub mod checks;
pub mod cloud;
pub mod code;
pub mod desired;
pub mod difference;
pub mod encryption;
pub mod failure;
pub mod file_diff;
pub mod fitness;
pub mod format;
pub mod hub;
pub mod in_force;
pub mod managed;
pub mod minors;
pub mod observation;
pub mod operation;
pub mod record;
pub mod redaction;
pub mod rollout;
pub mod secrets;
pub mod spec;
pub mod template;
pub mod version;
