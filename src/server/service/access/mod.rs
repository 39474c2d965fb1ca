//! Who is calling, what they may do, and the record of what they did.

mod audit;
mod authentication;
mod caller;
mod idempotency;
mod limits;
mod projects;
pub(super) mod quotas;
mod sign_in;
mod tokens;

pub use audit::AuditedAction;
pub use caller::{Caller, Once};
pub use idempotency::digest;
pub use limits::{Limits, RateLimit};
