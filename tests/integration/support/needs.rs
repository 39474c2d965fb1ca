//! What a test takes from outside the build. It names that in its `#[ignore]`, and `tests/run` provides it.

use std::env;

/// Fails a test that uses what it has not named, since nothing would set that up for it.
#[track_caller]
pub fn require(need: &str) {
    if let Ok(named) = env::var("KUBEWRIGHT_TEST_NEEDS") {
        assert!(named.split(' ').any(|it| it == need), "add `{need}` to this test's #[ignore]; see docs/testing.md");
    }
}
