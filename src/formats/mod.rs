//! Other tools' files, in and out. Nothing here does I/O.

pub mod k0sctl;
pub mod terraform;
pub mod yaml;
