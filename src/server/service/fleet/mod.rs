//! Many clusters at once: their templates, rollouts over them, and questions about them.

mod driver;
mod inheritance;
mod preview;
mod proposal;
mod questions;
mod rollouts;
mod starts;
mod templates;

pub use inheritance::{Resolved, Templates};
pub use questions::FleetQuery;
