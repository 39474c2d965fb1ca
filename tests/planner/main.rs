//! The planner's tests, with the real providers behind it. See docs/testing.md.

mod charts;
#[path = "../golden/mod.rs"]
mod golden;
mod parts;
#[path = "../simulation/rollouts/mod.rs"]
mod rollouts;
#[path = "../simulation/mod.rs"]
mod simulation;

/// As in the program. Much of a history's time goes into allocating.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
