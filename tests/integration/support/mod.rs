//! Guards around the real programs that tests drive.

pub mod client;
pub mod cloud;
pub mod collector;
pub mod grpcurl;
pub mod lab;
pub mod loopback;
pub mod minio;
pub mod needs;
pub mod postgres;
pub mod process;
pub mod receiver;
pub mod seeding;
pub mod service;
pub mod sse;
pub mod tools;
