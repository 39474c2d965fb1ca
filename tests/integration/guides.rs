//! The commands of each guide in docs/guides, which tests/guides runs.

use crate::support::lab::Lab;
use std::process::Command;

const GUIDES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/guides");

fn follow(guide: &str) {
    let _lab = Lab::up(0);
    let status = Command::new(format!("{GUIDES}/run")).args([env!("CARGO_BIN_EXE_kubewright"), guide]).status();
    assert!(status.unwrap().success());
}

#[test]
fn every_code_and_condition_has_a_remedy_and_every_page_is_in_the_index() {
    let output = Command::new("python3").args(["-B", &format!("{GUIDES}/complete.py")]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

#[test]
#[ignore = "long; needs postgres, cluster"]
fn a_first_cluster_is_built_repaired_upgraded_and_deleted() {
    follow("first-cluster");
}

#[test]
#[ignore = "long; needs postgres, cluster"]
fn a_fleet_is_run_from_git() {
    follow("fleet-from-git");
}

#[test]
#[ignore = "long; needs postgres, cluster"]
fn a_lost_controller_quorum_and_database_are_recovered() {
    follow("recovery");
}

#[test]
#[ignore = "long; needs postgres, cluster"]
fn a_stopped_kubelet_is_found_and_repaired() {
    follow("troubleshooting");
}
