//! The web console, in Chromium. The tests themselves are in `tests/console`, and start their own services.

use crate::support::{lab::Lab, needs::require, service::PROGRAM};
use std::process::Command;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/console");

fn run(file: &str) {
    require("postgres");
    require("browser");
    let scratch = tempfile::tempdir().unwrap();
    let mut playwright = Command::new(format!("{FOLDER}/node_modules/.bin/playwright"));
    playwright.args(["test", file, "--output"]).arg(scratch.path().join("results")).current_dir(FOLDER);
    let output = playwright.env("KUBEWRIGHT_PROGRAM", PROGRAM).output().unwrap();
    let (said, complained) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && !said.contains(" skipped\n"), "{said}{complained}");
    println!("{said}");
}

#[test]
#[ignore = "needs postgres, browser"]
fn signing_in_and_access() {
    run("quick/(sign-in|access)");
}

#[test]
#[ignore = "needs postgres, browser"]
fn reading_and_changing() {
    run("quick/(?!sign-in|access)");
}

#[test]
#[ignore = "long; needs postgres, browser, cluster"]
fn a_real_clusters_life() {
    let _lab = Lab::up(2);
    run("lab/");
}
