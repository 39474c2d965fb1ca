//! Checks a valid manifest against what is stored. Changes and previews pass the same checks.

use super::{Name, Result, Service};
use crate::{
    engine::backup_key,
    model::{
        document::check_name,
        problem::FieldError,
        secrets,
        spec::{Manifest, Spec, Ssh},
    },
    store::{Session, StoredCluster},
};
use std::collections::BTreeMap;

impl Service {
    /// Gives every reason to refuse `manifest`, after carrying over what it inherits from `current`.
    pub(super) async fn admit(
        &self,
        session: &mut Session,
        name: Name<'_>,
        current: Option<&StoredCluster>,
        manifest: &mut Manifest,
    ) -> Result<Vec<FieldError>> {
        let mut errors = Vec::new();
        if let Err(rule) = check_name(name.name) {
            errors.push(FieldError::new("/metadata/name", format!("the name in the URL is invalid: {rule}")));
        } else if manifest.metadata.name.as_ref().is_some_and(|given| given != name.name) {
            errors.push(FieldError::new("/metadata/name", format!("differs from the name in the URL, {}", name.name)));
        }
        let spec = &mut manifest.spec;
        if let Some(current) = current {
            if current.spec.deletion_protection == Some(true) {
                spec.deletion_protection.get_or_insert(true);
            }
            errors.extend(spec.refused_changes_from(&current.spec, &current.record));
        }
        let names = spec.credentials();
        let kinds = session.credential_kinds(name.project, &names).await?;
        errors.extend(unusable_logins(spec, |credential| names.contains(credential), &kinds));

        let secrets = self.subjects.secrets(name.project, &session.credentials(name.project, &names).await?)?;
        for (path, text) in spec.texts_with_secrets() {
            let unknown = secrets::references(text).into_iter().flatten().find_map(|it| secrets.get(it).err());
            errors.extend(unknown.map(|message| FieldError::new(path, message)));
        }
        if let Some(backup) = &spec.backup {
            let faults = [
                ("/spec/backup/destination", self.fleet.shelf(&backup.destination, name.project, name.name).err()),
                ("/spec/backup/credential", backup_key(&secrets, &backup.credential).err()),
            ];
            errors.extend(faults.into_iter().filter_map(|(path, it)| Some(FieldError::new(path, it?.to_string()))));
        }
        Ok(errors)
    }
}

fn unusable_logins(spec: &Spec, is_used: impl Fn(&str) -> bool, kinds: &BTreeMap<String, String>) -> Vec<FieldError> {
    let mut errors = Vec::new();
    let mut check = |owner: std::fmt::Arguments<'_>, ssh: &Ssh| {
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
    };
    check(format_args!("/spec"), &spec.ssh);
    for (pool_index, pool) in spec.pools.iter().enumerate() {
        check(format_args!("/spec/pools/{pool_index}"), &pool.ssh);
        for (host_index, host) in pool.hosts.iter().enumerate() {
            check(format_args!("/spec/pools/{pool_index}/hosts/{host_index}"), &host.ssh);
        }
    }
    errors
}
