//! Release servers: which version a channel names, and which files a version has.

pub mod channel;
mod release;

pub use release::{Artifact, Release, Source};
