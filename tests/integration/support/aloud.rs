//! Output that is shown even for a test that passes, as that of `eprintln!` is not.

use std::{env, io::Write, thread};

pub fn say(line: &str) {
    std::io::stderr().write_all(format!("\n{line}\n").as_bytes()).expect("standard error is open");
}

/// Panics if `CI` is `true`.
pub fn not_run(lacking: &str) {
    let test = thread::current().name().unwrap_or("this test").to_owned();
    let complaint = format!("{test} needs {lacking}: run it with `make test ONLY={test}`");
    assert!(env::var("CI").as_deref() != Ok("true"), "{complaint}");
    say(&format!("NOT RUN: {complaint}"));
}
