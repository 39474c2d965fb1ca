//! The rules in docs/architecture.md that the compiler does not enforce.

use std::{fs, path::Path, process::Command};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

fn breaches(source: &Path) -> String {
    let script = format!("{CHECKOUT}/tests/architecture.py");
    let output = Command::new("python3").args(["-B", &script]).arg(source).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_source_keeps_its_rules() {
    assert_eq!(breaches(&Path::new(CHECKOUT).join("src")), "");
}

fn breaches_in(files: &[(&str, &str)]) -> Vec<String> {
    let source = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = source.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    breaches(source.path()).replace(&format!("{}/", source.path().display()), "").lines().map(Into::into).collect()
}

#[test]
fn a_vendors_name_outside_its_folder_is_noticed() {
    let found = breaches_in(&[
        ("core/a.rs", "// As on Hetzner.\nfn is_for_gce() {}\nfn weeks() {}"),
        ("providers/spec/b.rs", "let fault = \"is not for kubeadm\";\nlet path = \"/etc/k0s\";"),
        ("providers/distributions/k0s/c.rs", "struct K0s;"),
    ]);
    let expected = [
        "core/a.rs:2 names a vendor: fn is_for_gce() {}",
        "providers/spec/b.rs:2 names a vendor: let path = \"/etc/k0s\";",
    ];
    assert_eq!(found, expected);
}

#[test]
fn an_import_cycle_of_any_length_needs_a_reason() {
    let ring = |last| {
        let (a, b) = ("use crate::{Second, other};", "fn second() { super::c::third() }");
        breaches_in(&[("core/lib.rs", "pub use b::Second;"), ("core/a.rs", a), ("core/b.rs", b), ("core/c.rs", last)])
    };
    assert_eq!(ring("use super::a::First;"), ["core/: a, b, c import each other"]);
    assert_eq!(ring("//! Cycle: it is a tree.\nuse super::a::First;"), [""; 0]);
}

#[test]
fn a_script_declares_what_it_is_given() {
    let found = breaches_in(&[
        ("providers/a.rs", r#"given.set("job", job).set("node", node).flag("spare", true).function("write", files)"#),
        ("providers/a.sh", "# Given: job (its ID), spare.\nown=1\nwrite \"$job\" \"$node\" \"$own\" \"$nodes\""),
    ]);
    let faults = [
        "does not declare node",
        "does not declare write",
        "declares, and does not use, spare",
        "is never given nodes",
    ];
    assert_eq!(found, faults.map(|it| format!("providers/a.sh {it}")));
}
