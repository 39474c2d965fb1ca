//! Guards around the real programs that tests drive.

pub mod client;
pub mod lab;
pub mod loopback;
pub mod minio;
pub mod postgres;
pub mod process;
pub mod service;
