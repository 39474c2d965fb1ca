//! Event streams, webhooks and triggers.

mod streams;
mod triggers;
mod webhooks;
