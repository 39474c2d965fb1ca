//! The one integration-test binary. It drives the built program from outside.

mod api;
mod architecture;
mod cli;
mod clouds;
mod clusters;
mod console;
mod distributions;
mod events;
mod fleets;
mod grpc;
mod guides;
mod jobs;
mod limits;
mod managed;
mod operations;
mod releases;
mod support;
mod tenants;
mod terraform;
