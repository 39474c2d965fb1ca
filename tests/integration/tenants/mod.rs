//! Projects, roles, tokens and the audit log.

mod oidc;
mod projects;
mod tickets;
mod walk;
