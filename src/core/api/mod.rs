//! What callers send and read, apart from specs and credentials, which name vendors.

pub mod access;
pub mod cluster;
pub mod credential;
pub mod drift;
pub mod event;
pub mod fleet;
pub mod job;
pub mod kubeconfig;
pub mod logs;
pub mod plan;
pub mod problem;
pub mod quota;
pub mod rollout;
pub mod selector;
pub mod sign_in;
pub mod signature;
pub mod template;
pub mod trigger;
pub mod upkeep;
pub mod webhook;
