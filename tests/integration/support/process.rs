//! Waiting for, and signalling, what a test has started.

use nix::{sys::signal::Signal, unistd::Pid};
use std::time::{Duration, Instant};

/// Only a hang takes this long, even on a machine that is busy.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Asks until there is an answer.
pub async fn eventually<T>(what: &str, ask: impl AsyncFnMut() -> Option<T>) -> T {
    within(PATIENCE, ask).await.unwrap_or_else(|| panic!("gave up waiting for {what}"))
}

pub async fn within<T>(limit: Duration, mut ask: impl AsyncFnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    while started.elapsed() < limit {
        let asked = Instant::now();
        if let Some(answer) = ask().await {
            return Some(answer);
        }
        // A costly question must not starve what it asks about.
        let pause = (started.elapsed() / 10).clamp(Duration::from_millis(20), Duration::from_millis(250));
        tokio::time::sleep(pause.max(asked.elapsed().min(Duration::from_secs(2)))).await;
    }
    None
}

pub fn signal(process: u32, signal: Signal) {
    nix::sys::signal::kill(Pid::from_raw(process.cast_signed()), signal).expect("the process is there");
}

/// A zombie has ended.
pub fn is_running(process: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}
