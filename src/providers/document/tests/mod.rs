mod changes;
mod clouds;
mod distributions;
mod examples;
mod fleets;
mod limits;
mod managed;
mod properties;
mod reading;
mod rules;
mod settings;

use super::*;
use serde_json::Value;

pub const LAB: &str = include_str!("../../../../examples/lab.yaml");
pub const HOST_KEY: &str = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAILx/D63wBC7TIxBIAir++3A7yJJo9P8hBGme7de3wCpo";
/// As `ssh-keygen -l` prints it.
pub const FINGERPRINT: &str = "SHA256:WxA2vy7nRhuhKOO3V8loFHsiE733NUtwupCYOqu+uqc";

fn read_text(text: impl AsRef<[u8]>) -> Result<Manifest, Vec<FieldError>> {
    Document::parse(text.as_ref())?.manifest()
}

pub fn lab() -> Manifest {
    read_text(LAB).unwrap()
}

/// The example, with the value at each pointer set.
pub fn lab_with(changes: &[(&str, Value)]) -> Result<Manifest, Vec<FieldError>> {
    let mut manifest = json!(lab());
    for (pointer, value) in changes {
        *pointer.split('/').skip(1).fold(&mut manifest, child) = value.clone();
    }
    read_text(manifest.to_string())
}

fn child<'a>(parent: &'a mut Value, segment: &str) -> &'a mut Value {
    match segment.parse::<usize>() {
        Ok(index) => &mut parent[index],
        Err(_) => &mut parent[segment.replace("~1", "/")],
    }
}

#[track_caller]
fn only_error(result: Result<Manifest, Vec<FieldError>>) -> FieldError {
    let errors = result.unwrap_err();
    assert_eq!(errors.len(), 1, "{errors:#?}");
    errors[0].clone()
}

fn places(errors: &[FieldError]) -> Vec<(&str, u32, u32)> {
    errors.iter().map(|error| (error.path.as_str(), error.line.unwrap_or(0), error.column.unwrap_or(0))).collect()
}

#[test]
fn the_committed_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../api/cluster.schema.json");
    let current = format!("{:#}\n", json_schema());
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        std::fs::write(path, &current).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == current, "run `make golden`");
}

#[test]
fn the_schema_refers_only_to_itself() {
    let schema = json_schema();
    let text = schema.to_string();
    let references: Vec<_> = text.split(r#""$ref":""#).skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(references.contains(&"#/$defs/Taint"));
    for reference in references {
        assert!(schema.pointer(reference.trim_start_matches('#')).is_some(), "{reference}");
    }
}

#[test]
fn a_manifest_built_in_code_is_checked_like_a_document() {
    let mut manifest = lab();
    assert_eq!(validate(&manifest, None), []);
    manifest.spec.ssh.port = Some(0);
    manifest.spec.network.pod_cidr = Some(String::new());
    assert_eq!(places(&validate(&manifest, None)), [("/spec/ssh/port", 0, 0), ("/spec/network/podCidr", 0, 0)]);
}
