//! `api/` against the last release's, judged by oasdiff and buf.

use super::succeed;
use crate::support::tools;
use std::process::Command;

fn check() -> Command {
    tools::find("api-checkers", "");
    Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/api-compatibility"))
}

#[test]
#[ignore = "needs api-checkers"]
fn nothing_that_the_last_release_offers_has_been_broken() {
    succeed(&mut check());
}

#[test]
#[ignore = "needs api-checkers"]
fn planted_breaks_are_caught() {
    succeed(check().arg("--self-test"));
}
