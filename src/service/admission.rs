//! Checks a valid manifest against what is stored. Changes and previews pass the same checks.

use super::{Name, Result};
use crate::{
    model::{
        document::check_name,
        problem::FieldError,
        spec::{Manifest, Spec, Ssh},
    },
    store::{Session, StoredCluster},
};
use std::collections::BTreeSet;

/// Gives every reason to refuse `manifest`, after carrying over what it inherits from `current`.
pub async fn admit(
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
    let missing = session.missing_credentials(name.project, &spec.credentials()).await?;
    errors.extend(references_to(&missing, spec));
    Ok(errors)
}

fn references_to(missing: &BTreeSet<String>, spec: &Spec) -> Vec<FieldError> {
    let mut errors = Vec::new();
    let mut check = |owner: std::fmt::Arguments<'_>, ssh: &Ssh| {
        let of_bastion = ssh.bastion.as_ref().and_then(|bastion| bastion.credential.as_ref());
        for (field, name) in [("credential", ssh.credential.as_ref()), ("bastion/credential", of_bastion)] {
            if let Some(name) = name.filter(|name| missing.contains(*name)) {
                let message = format!("there is no credential named {name}; store it first");
                errors.push(FieldError::new(format!("{owner}/ssh/{field}"), message));
            }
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
