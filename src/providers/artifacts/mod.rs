//! Release servers: which version a channel names, which files a version has, and how a mirror gets them.

pub mod channel;
mod checksums;
mod images;
pub mod mirror;
pub mod publisher;
mod release;
mod runtime;

pub use checksums::Artifact;
pub use release::{Release, Source};
pub use runtime::RuntimeFile;
