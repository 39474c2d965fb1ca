//! A change to a type that is stored has to be noticed.

use kubewright_core::{desired::digest, format::FORMAT};
use kubewright_providers::spec::Defaults;
use std::{collections::BTreeSet, fs, path::Path};

const STORED: [&str; 11] = [
    "RolloutSpec",
    "ProgressNotes",
    "Target",
    "Earlier",
    "Spec",
    "Record",
    "JobParameters",
    "Credential",
    "EventFilter",
    "Receiver",
    "TriggerSettings",
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Their types have the same names as some that are stored.
fn is_of_a_vendors_api(path: &Path) -> bool {
    path.ends_with("replies.rs")
}

/// The source of each type that serde reads, without comments. A sample value would hide what is skipped if empty.
fn definitions() -> Vec<(String, String)> {
    let mut found = Vec::new();
    for folder in ["core", "providers", "store"] {
        for path in glob::glob(&format!("{}/src/{folder}/**/*.rs", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
            .map(Result::unwrap)
            .filter(|path| !is_of_a_vendors_api(path))
        {
            for item in fs::read_to_string(path).unwrap().split("\n#[derive(").skip(1) {
                let (derives, rest) = item.split_once('\n').unwrap();
                let rest = rest.split("\n}").next().unwrap().split(");\n").next().unwrap();
                let text: String = rest.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
                let name = words(&text).skip_while(|word| !["struct", "enum"].contains(word)).nth(1);
                found.extend(name.filter(|_| derives.contains("Deserialize")).map(|it| (it.into(), text.clone())));
            }
        }
    }
    found
}

#[test]
fn no_stored_type_outgrows_its_format_unnoticed() {
    let (definitions, mut stored, mut names) = (definitions(), BTreeSet::new(), Vec::from(STORED));
    assert!(STORED.iter().all(|root| definitions.iter().any(|(name, _)| name == root)));
    while let Some(wanted) = names.pop() {
        for (_, text) in definitions.iter().filter(|(name, _)| name == wanted) {
            if stored.insert(text) {
                names.extend(words(text));
            }
        }
    }
    assert!(stored.iter().any(|text| text.contains("struct MachineTemplate")), "nested types are followed");
    assert_eq!(
        (FORMAT, Defaults::latest(), &digest(format!("{stored:?}").as_bytes())[..16]),
        (2, 2, "ec1c5db467c8f8b0"),
        "a stored type has changed: if its JSON has too and FORMAT is released, raise that; then note the digest"
    );
}
