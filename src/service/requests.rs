//! The bodies of requests for credentials and kubeconfigs.

use super::{
    Error, Result,
    fields::{self, Fields, any, parse},
};
use crate::model::{
    credential::{Credential, OpaqueCredential, SshCredential},
    kubeconfig::KubeconfigRequest,
    problem::FieldError,
    secrets,
};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::BTreeMap;

pub fn kubeconfig(text: &[u8]) -> Result<KubeconfigRequest> {
    fields::read(text, &["role", "ttlSeconds", "revocable"], |fields| {
        Some(KubeconfigRequest {
            role: fields.optional("role", "expected view, edit or admin", any).unwrap_or_default(),
            ttl_seconds: fields.number("ttlSeconds", 1..=365 * 24 * 3600),
            revocable: fields.flag("revocable"),
        })
    })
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::kubeconfig::KubeconfigRole;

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
    fn a_kubeconfig_is_for_viewing_unless_asked_otherwise() {
        for text in ["", "{}", "\u{feff}{\"role\": null}"] {
            assert_eq!(
                kubeconfig(text.as_bytes()).unwrap(),
                KubeconfigRequest { role: KubeconfigRole::View, ttl_seconds: None, revocable: None }
            );
        }
        let asked = kubeconfig(br#"{"role": "admin", "ttlSeconds": 60}"#).unwrap();
        assert_eq!((asked.role, asked.ttl_seconds), (KubeconfigRole::Admin, Some(60)));
        assert_eq!(paths(kubeconfig(br#"{"role": "root", "ttlSeconds": 0}"#)), ["/role", "/ttlSeconds"]);
    }
}
