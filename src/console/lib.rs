//! The web console, as `build.rs` has built it from `app`.

pub const PAGE: &str = include_str!(concat!(env!("OUT_DIR"), "/index.html"));
/// Each file's name, its content, and the same in gzip.
pub static ASSETS: &[(&str, &[u8], &[u8])] = &include!(concat!(env!("OUT_DIR"), "/assets.rs"));
