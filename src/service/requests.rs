//! Reads the small JSON bodies. Serde's own errors quote the values that they refuse, which here may be secrets.

use super::{Error, Result};
use crate::model::{
    cluster::KubeconfigRole,
    credential::{Credential, OpaqueCredential, SshCredential},
    problem::{FieldError, pointer_segment},
    secrets,
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::{collections::BTreeMap, ops::RangeInclusive, time::Duration};

const LIFETIME_SECONDS: RangeInclusive<u64> = 1..=365 * 24 * 3600;
const DEFAULT_LIFETIME: Duration = Duration::from_secs(8 * 3600);

pub fn kubeconfig(text: &[u8]) -> Result<(KubeconfigRole, Duration)> {
    if text.trim_ascii().is_empty() {
        return Ok((KubeconfigRole::default(), DEFAULT_LIFETIME));
    }
    let mut errors = Vec::new();
    let mut fields = Fields::of(parse(text)?, "", &["role", "ttlSeconds"], &mut errors)?;
    let role = fields.take("role", "expected view, edit or admin", |role| serde_json::from_value(role).ok());
    let seconds = |value: Value| value.as_u64().filter(|seconds| LIFETIME_SECONDS.contains(seconds));
    let lifetime = fields.take("ttlSeconds", "expected a whole number from 1 to 31536000", seconds);
    if !errors.is_empty() {
        return Err(errors.into());
    }
    Ok((role.unwrap_or_default(), lifetime.map_or(DEFAULT_LIFETIME, Duration::from_secs)))
}

/// A body that holds no secret.
pub fn plain<T: DeserializeOwned>(text: &[u8]) -> Result<T> {
    serde_json::from_value(parse(text)?).map_err(|error| Error::invalid("", error.to_string()))
}

pub fn credential(text: &[u8]) -> Result<Credential> {
    let mut errors = Vec::new();
    let mut kinds = Fields::of(parse(text)?, "", &["ssh", "opaque"], &mut errors)?.values;
    match (kinds.remove("ssh"), kinds.remove("opaque")) {
        (Some(ssh), None) => Ok(Credential { ssh: Some(ssh_credential(ssh, errors)?), opaque: None }),
        (None, Some(opaque)) => Ok(Credential { ssh: None, opaque: Some(opaque_credential(opaque, errors)?) }),
        _ => {
            errors.push(FieldError::new("", "expected exactly one of `ssh` and `opaque`"));
            Err(errors.into())
        }
    }
}

fn opaque_credential(opaque: Value, mut errors: Vec<FieldError>) -> Result<OpaqueCredential> {
    let is_sound = |(key, value): (&String, &String)| secrets::is_key(key) && !value.contains('\0');
    let read = |values| serde_json::from_value::<BTreeMap<_, _>>(values).ok().filter(|it| it.iter().all(is_sound));
    let expected = "expected texts without NUL, under names of letters, digits, `-`, `_` and `.`";
    let values = Fields::of(opaque, "/opaque", &["values"], &mut errors)?.take("values", expected, read);
    match values.filter(|values| !values.is_empty()) {
        _ if !errors.is_empty() => Err(errors.into()),
        Some(values) => Ok(OpaqueCredential { values: values.into_iter().map(|(key, it)| (key, it.into())).collect() }),
        None => Err(Error::invalid("/opaque/values", "needs at least one value")),
    }
}

fn ssh_credential(ssh: Value, mut errors: Vec<FieldError>) -> Result<SshCredential> {
    let mut fields = Fields::of(ssh, "/ssh", &["privateKey", "passphrase", "sudoPassword"], &mut errors)?;
    if !fields.values.contains_key("privateKey") {
        fields.errors.push(FieldError::new("/ssh/privateKey", "is required"));
    }
    let mut secret = |field| fields.take(field, "expected a string", |value| serde_json::from_value(value).ok());
    match (secret("privateKey"), secret("passphrase"), secret("sudoPassword")) {
        (Some(private_key), passphrase, sudo_password) if errors.is_empty() => {
            Ok(SshCredential { private_key, passphrase, sudo_password })
        }
        _ => Err(errors.into()),
    }
}

/// A syntax error quotes nothing.
fn parse(text: &[u8]) -> Result<Value> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    serde_json::from_slice(text).map_err(|error| Error::invalid("", format!("expected JSON: {error}")))
}

struct Fields<'a> {
    path: &'a str,
    /// Without nulls, which mean the same as absence.
    values: Map<String, Value>,
    errors: &'a mut Vec<FieldError>,
}

impl<'a> Fields<'a> {
    fn of(value: Value, path: &'a str, known: &[&str], errors: &'a mut Vec<FieldError>) -> Result<Self> {
        let Value::Object(mut values) = value else { return Err(Error::invalid(path, "expected an object")) };
        for key in values.keys().filter(|key| !known.contains(&key.as_str())).take(20) {
            // A long one may be a secret in the wrong place.
            let place = if key.len() <= 32 { format!("{path}/{}", pointer_segment(key)) } else { path.to_owned() };
            errors.push(FieldError::new(place, format!("unknown field; expected one of: {}", known.join(", "))));
        }
        values.retain(|_, value| !value.is_null());
        Ok(Self { path, values, errors })
    }

    fn take<T>(&mut self, field: &str, expected: &str, read: impl FnOnce(Value) -> Option<T>) -> Option<T> {
        let value = read(self.values.remove(field)?);
        if value.is_none() {
            self.errors.push(FieldError::new(format!("{}/{field}", self.path), expected));
        }
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths<T>(result: Result<T>) -> Vec<String> {
        let Err(Error::Invalid(errors)) = result else { panic!("it was not refused as invalid") };
        assert!(!format!("{errors:?}").contains("8675309"), "{errors:?}");
        errors.into_iter().map(|error| error.path).collect()
    }

    #[test]
    fn a_misshapen_credential_is_refused_without_being_quoted() {
        let long_key = format!(r#"{{"ssh": {{"privateKey": "k", "{}": 1}}}}"#, "8675309".repeat(9));
        let cases: [(&str, &[&str]); 8] = [
            ("8675309 secret", &[""]),
            (r#""8675309""#, &[""]),
            (r#"{"ssh": "8675309"}"#, &["/ssh"]),
            (r#"{"shh": {"privateKey": "8675309"}}"#, &["/shh", ""]),
            (r#"{"opaque": {"values": {"a": 8675309}}}"#, &["/opaque/values"]),
            (r#"{"opaque": {"values": {"8675309 ": "x"}}}"#, &["/opaque/values"]),
            (
                r#"{"ssh": {"key": "8675309", "passphrase": 8675309}}"#,
                &["/ssh/key", "/ssh/privateKey", "/ssh/passphrase"],
            ),
            (&long_key, &["/ssh"]),
        ];
        for (text, expected) in cases {
            assert_eq!(paths(credential(text.as_bytes())), expected, "{text}");
        }
    }

    #[test]
    fn a_kubeconfig_is_for_viewing_for_eight_hours_unless_asked_otherwise() {
        for text in ["", "{}", "\u{feff}{\"role\": null}"] {
            assert_eq!(kubeconfig(text.as_bytes()).unwrap(), (KubeconfigRole::View, DEFAULT_LIFETIME));
        }
        let asked = kubeconfig(br#"{"role": "admin", "ttlSeconds": 60}"#).unwrap();
        assert_eq!(asked, (KubeconfigRole::Admin, Duration::from_secs(60)));
        assert_eq!(paths(kubeconfig(br#"{"role": "root", "ttlSeconds": 0}"#)), ["/role", "/ttlSeconds"]);
    }
}
