//! Distributions turn hosts into nodes. Each has a pure rendering of the desired state, a probe, and steps.

pub mod kubeadm;
mod script;

pub use script::Script;
