//! Kubewright provisions Kubernetes clusters and reports their live drift.
//!
//! Its interfaces are the REST and gRPC APIs and the command line. The library exposes only the program's entry point.

mod artifacts;
mod backups;
mod cli;
mod cloud;
mod distribution;
mod engine;
mod formats;
mod grpc;
mod kubernetes;
#[cfg(test)]
#[path = "../tests/integration/support/lab.rs"]
mod lab;
mod model;
#[cfg(test)]
#[path = "../tests/integration/support/needs.rs"]
mod needs;
mod net;
mod oidc;
mod planner;
mod rancher;
mod rest;
mod serve;
mod service;
mod ssh;
mod store;
mod telemetry;

/// Runs the `kubewright` command with this process's arguments.
#[must_use]
pub fn run() -> std::process::ExitCode {
    cli::main()
}
