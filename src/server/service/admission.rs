//! Checks a valid manifest against what is stored. Changes and previews pass the same checks.

use super::{Name, Result, Service};
use crate::{StoredCluster, engine::backup_key};
use kubewright_core::{api::problem::FieldError, secrets};
use kubewright_providers::{
    document::{check_name, check_secret_bytes},
    spec::{Defaults, Manifest, Spec, Ssh},
};
use kubewright_store::Session;
use kubewright_transport::net::Policy;
use std::collections::BTreeMap;

impl Service {
    /// Gives every reason to refuse `manifest`, after carrying over what it inherits from `current`.
    pub(super) async fn admit(
        &self,
        session: &mut Session,
        name: Name<'_>,
        current: Option<&StoredCluster>,
        manifest: &mut Manifest,
        adopt: bool,
    ) -> Result<Vec<FieldError>> {
        let mut errors = Vec::new();
        if let Err(rule) = check_name(name.name) {
            errors.push(FieldError::new("/metadata/name", format!("the name in the URL is invalid: {rule}")));
        } else if manifest.metadata.name.as_ref().is_some_and(|given| given != name.name) {
            errors.push(FieldError::new("/metadata/name", format!("differs from the name in the URL, {}", name.name)));
        }
        let spec = &mut manifest.spec;

        if let Some(current) = current {
            spec.inherit_from(&current.spec);
            errors.extend(spec.refused_changes_from(&current.spec, &current.record));
        }
        // A cluster that runs already was not built with the latest defaults, and must not seem to have them.
        spec.defaults.get_or_insert(if adopt { Defaults::FIRST } else { Defaults::latest() });
        errors.extend(forbidden_addresses(spec));
        let names = spec.credentials();
        let kinds = session.credential_kinds(name.project, &names).await?;
        errors.extend(unusable_logins(spec, |credential| names.contains(credential), &kinds));
        for (field, kind, name) in
            spec.vendor_credentials().filter(|(_, kind, name)| kinds.get(*name).is_none_or(|it| it != kind))
        {
            let message = match kinds.get(name) {
                Some(other) => format!("there is no {kind} credential named {name}: that one is of the kind {other}"),
                None => format!("there is no {kind} credential named {name}; store it first"),
            };
            errors.push(FieldError::new(format!("/spec/{field}/credential"), message));
        }

        let secrets = self.scopes.secrets(name.project, &session.credentials(name.project, &names).await?)?;
        for (path, text) in spec.texts_with_secrets() {
            let unknown = secrets::references(text).into_iter().flatten().find_map(|it| secrets.get(it).err());
            errors.extend(unknown.map(|message| FieldError::new(path, message)));
        }
        errors.extend(check_secret_bytes(spec, current.map(|current| &current.spec), &secrets));
        if let Some(backup) = &spec.backup {
            let faults = [
                (
                    "/spec/backup/destination",
                    self.clients.backup_store(&backup.destination, name.project, name.name).err(),
                ),
                ("/spec/backup/credential", backup_key(&secrets, &backup.credential).err()),
            ];
            errors.extend(faults.into_iter().filter_map(|(path, it)| Some(FieldError::new(path, it?.to_string()))));
        }
        Ok(errors)
    }
}

/// Those that are names are judged when they are resolved.
fn forbidden_addresses(spec: &Spec) -> Vec<FieldError> {
    let mirror = spec.artifacts.mirror.as_deref().and_then(|mirror| url::Url::parse(mirror).ok());
    let mut addresses = vec![("/spec/artifacts/mirror".to_owned(), mirror.as_ref().and_then(url::Url::host_str))];
    for (path, _, host) in spec.hosts_by_path() {
        addresses.push((format!("{path}/address"), Some(&host.address)));
        addresses.push((format!("{path}/nodeAddress"), host.node_address.as_deref()));
    }
    for (path, ssh) in ssh_layers(spec) {
        addresses.push((format!("{path}/ssh/bastion/address"), ssh.bastion.as_ref().map(|it| it.address.as_str())));
    }
    let repositories: Vec<_> = spec.charts.iter().map(|chart| url::Url::parse(&chart.repository).ok()).collect();
    for (index, url) in repositories.iter().enumerate() {
        addresses.push((format!("/spec/charts/{index}/repository"), url.as_ref().and_then(url::Url::host_str)));
    }
    let refusal = |(path, host): (String, Option<&str>)| {
        Some(FieldError::new(path, Policy::Infrastructure.check_literal(host?).err()?.to_string()))
    };
    addresses.into_iter().filter_map(refusal).collect()
}

/// Each `ssh` block, with the path of its owner.
fn ssh_layers(spec: &Spec) -> Vec<(String, &Ssh)> {
    let mut layers = vec![("/spec".to_owned(), &spec.ssh)];
    for (index, pool) in spec.pools.iter().enumerate() {
        layers.push((format!("/spec/pools/{index}"), &pool.ssh));
        layers
            .extend(pool.hosts.iter().zip(0..).map(|(host, n)| (format!("/spec/pools/{index}/hosts/{n}"), &host.ssh)));
    }
    layers
}

fn unusable_logins(spec: &Spec, is_used: impl Fn(&str) -> bool, kinds: &BTreeMap<String, String>) -> Vec<FieldError> {
    let mut errors = Vec::new();
    for (owner, ssh) in ssh_layers(spec) {
        let fields = [
            ("credential", ssh.credential.as_ref()),
            ("previousCredential", ssh.previous_credential.as_ref()),
            ("bastion/credential", ssh.bastion.as_ref().and_then(|bastion| bastion.credential.as_ref())),
        ];
        for (field, name) in
            fields.into_iter().filter_map(|(field, name)| Some((field, name.filter(|it| is_used(it))?)))
        {
            let message = match kinds.get(name).map(String::as_str) {
                Some("ssh") => continue,
                Some(_) => format!("the credential {name} holds no SSH key"),
                None => format!("there is no credential named {name}; store it first"),
            };
            errors.push(FieldError::new(format!("{owner}/ssh/{field}"), message));
        }
    }
    errors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_local_address_in_a_spec_is_named() {
        let spec = serde_json::json!({"distribution": "kubeadm", "artifacts": {"mirror": "http://169.254.1.1/m"}, "pools": [
            {"name": "a", "role": "controller", "ssh": {"bastion": {"address": "169.254.1.2"}}, "hosts": [
                {"address": "10.0.0.1", "nodeAddress": "169.254.1.3"}, {"address": "fe80::1"}, {"address": "n3.example"},
            ]},
        ]});
        let paths: Vec<_> =
            forbidden_addresses(&serde_json::from_value(spec).unwrap()).into_iter().map(|it| it.path).collect();
        let expected = [
            "artifacts/mirror",
            "pools/0/hosts/0/nodeAddress",
            "pools/0/hosts/1/address",
            "pools/0/ssh/bastion/address",
        ];
        assert_eq!(paths, expected.map(|path| format!("/spec/{path}")));
    }
}
