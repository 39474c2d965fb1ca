//! The vocabulary that every other module shares. Nothing here does I/O.

pub mod access;
pub mod action;
pub mod cloud;
pub mod cluster;
pub mod credential;
pub mod desired;
pub mod document;
pub mod drift;
pub mod errand;
pub mod event;
pub mod failure;
pub mod job;
pub mod kubeconfig;
pub mod observation;
pub mod plan;
pub mod problem;
pub mod record;
pub mod secrets;
pub mod selector;
pub mod signature;
pub mod spec;
pub mod template;
pub mod trigger;
pub mod upkeep;
pub mod version;
pub mod webhook;
