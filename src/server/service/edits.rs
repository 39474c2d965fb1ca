//! The ways in which a caller can say what a spec should become.

use super::{Error, Result};
use bytes::Bytes;
use kubewright_core::api::{problem::FieldError, template::Inheritance, upkeep::Rotation};
use kubewright_providers::{
    document,
    document::{Document, WrittenManifest},
    spec::{Bastion, Login, Manifest, Spec},
};
use serde_json::{Value, json};
use std::collections::HashSet;

/// Documents are JSON or YAML.
pub enum Edit {
    Replace(Bytes),
    Patch(Bytes),
    PutPool(String, Bytes),
    Alter(Alteration),
}

/// An edit that needs no document.
pub enum Alteration {
    DeletePool(String),
    /// An earlier spec, with how that was written if it had a template.
    SetSpec(Box<Spec>, Option<Inheritance>),
    BeginRotation(Rotation),
    EndRotation,
}

/// An edit, read as far as it can be without the stored cluster.
pub enum Parsed {
    /// With what is wrong with the manifest.
    Replace(Document, Box<Manifest>, Vec<FieldError>),
    /// A replacement that only a stored spec as far past the same limit can allow.
    ReplacePastLimit(Document),
    /// A replacement that is whole only once it has been merged onto its template.
    ReplaceTemplated(Document),
    Patch(Document),
    PutPool(String, Document),
    Alter(Alteration),
}

/// What an edit comes to, before any template has been read.
pub enum Draft {
    /// The whole spec. If it names a template, what has to be written for it is still to be found.
    Merged(Box<Manifest>),
    Written(WrittenManifest),
    Earlier(Box<Manifest>, Inheritance),
}

impl Parsed {
    pub fn new(edit: Edit) -> Result<Self> {
        Ok(match edit {
            Edit::Replace(text) => {
                let document = Document::parse(&text)?;
                if document.names_template() {
                    return Ok(Self::ReplaceTemplated(document));
                }
                match document.draft()? {
                    Some((manifest, faults)) => Self::Replace(document, Box::new(manifest), faults),
                    None => Self::ReplacePastLimit(document),
                }
            }
            Edit::Patch(text) => Self::Patch(Document::parse(&text)?),
            Edit::PutPool(pool, text) => Self::PutPool(pool, Document::parse(&text)?),
            Edit::Alter(alteration) => Self::Alter(alteration),
        })
    }

    /// For the audit log.
    pub fn action(&self) -> &'static str {
        match self {
            Self::Replace(..) | Self::ReplacePastLimit(_) | Self::ReplaceTemplated(_) => "put_cluster",
            Self::Patch(_) => "patch_cluster",
            Self::PutPool(..) => "put_pool",
            Self::Alter(Alteration::DeletePool(_)) => "delete_pool",
            Self::Alter(Alteration::SetSpec(..)) => "apply_revision",
            Self::Alter(Alteration::BeginRotation(_)) => "begin_rotation",
            Self::Alter(Alteration::EndRotation) => "end_rotation",
        }
    }

    /// Of a cluster with a template, if the document is what a read gave.
    pub fn generation_read(&self) -> Option<i64> {
        let Self::ReplaceTemplated(document) = self else { return None };
        document.text_at(&["metadata", "generation"])?.parse().ok()
    }

    /// `written` is the stored spec as it was written, if it has a template.
    pub fn apply(&self, base: Result<Manifest>, written: Option<Value>) -> Result<Draft> {
        match (self, &base) {
            (Self::ReplaceTemplated(document), _) if !document.is_merged() || written.is_none() => {
                return Ok(Draft::Written(document.written()?));
            }
            (Self::Patch(patch), Ok(base)) if written.is_some() || patch.names_template() => {
                let base = json!({"metadata": base.metadata, "spec": written.unwrap_or_else(|| json!(base.spec))});
                if let Some(patched) = patch.patch_written(&base) {
                    return Ok(Draft::Written(patched?));
                }
            }
            _ => {}
        }
        let manifest = self.merged(base)?.into();
        Ok(match self {
            Self::Alter(Alteration::SetSpec(_, Some(inheritance))) => Draft::Earlier(manifest, inheritance.clone()),
            _ => Draft::Merged(manifest),
        })
    }

    fn merged(&self, base: Result<Manifest>) -> Result<Manifest> {
        match self {
            Self::Replace(_, manifest, _) => Ok(Manifest::clone(manifest)),
            Self::ReplacePastLimit(document) | Self::ReplaceTemplated(document) => {
                Ok(document.manifest_after(base.ok().as_ref())?)
            }
            Self::Patch(patch) => Ok(patch.patch(&base?)?),
            Self::PutPool(pool, document) => Ok(document.put_pool(&base?, pool)?),
            Self::Alter(alteration) => {
                let stored = base?;
                let mut manifest = stored.clone();
                alteration.make(&mut manifest.spec)?;
                let errors = document::validate(&manifest, Some(&stored));
                if errors.is_empty() { Ok(manifest) } else { Err(errors.into()) }
            }
        }
    }

    /// For an edit whose document is a manifest, or a patch of one.
    pub fn locate_in_manifest(&self, errors: Vec<FieldError>) -> Vec<FieldError> {
        match self {
            Self::Replace(document, ..)
            | Self::ReplacePastLimit(document)
            | Self::ReplaceTemplated(document)
            | Self::Patch(document) => document.locate(errors),
            Self::PutPool(..) | Self::Alter(_) => errors,
        }
    }

    /// Points errors that were found in `manifest` at the document that the caller sent.
    pub fn locate(&self, mut errors: Vec<FieldError>, manifest: &Manifest) -> Vec<FieldError> {
        let Self::PutPool(name, document) = self else { return self.locate_in_manifest(errors) };
        let index = manifest.spec.pools.iter().take_while(|pool| pool.name != *name).count();
        let prefix = format!("/spec/pools/{index}/");
        for error in &mut errors {
            if let Some(inside) = error.path.strip_prefix(&prefix) {
                error.path = format!("/{inside}");
            }
        }
        document.locate(errors)
    }
}

impl Alteration {
    fn make(&self, spec: &mut Spec) -> Result<()> {
        match self {
            Self::DeletePool(name) => {
                let index = spec.pools.iter().position(|pool| pool.name == *name);
                spec.pools.remove(index.ok_or_else(|| Error::not_found("pool", name))?);
            }
            Self::SetSpec(earlier, _) => spec.clone_from(earlier),
            Self::BeginRotation(rotation) => begin_rotation(spec, rotation)?,
            Self::EndRotation => spec.ssh_layers_mut().for_each(|ssh| ssh.previous_credential = None),
        }
        Ok(())
    }
}

fn begin_rotation(spec: &mut Spec, Rotation { from, to }: &Rotation) -> Result<()> {
    let before: Vec<_> = spec.kinds_of_login().collect();
    if before.iter().any(|it| it.previous_credential.as_ref().is_some_and(|old| (old, &it.credential) != (from, to))) {
        return Err(Error::invalid("", "another rotation is under way; end it first"));
    }
    if from == to || before.iter().all(|it| it.credential != *from && it.previous_credential.is_none()) {
        return Err(Error::invalid("/from", "expected a credential that some host is reached with, other than `to`"));
    }
    for ssh in spec.ssh_layers_mut().filter(|ssh| ssh.credential.as_ref() == Some(from)) {
        (ssh.credential, ssh.previous_credential) = (Some(to.clone()), Some(from.clone()));
    }
    // A host with a credential of its own inherits no rotation. Only the cluster's own hosts get the new key, so any
    // other bastion keeps its credential.
    let after: Vec<_> = spec.logins().collect();
    let rotated: HashSet<_> =
        before.iter().filter(|it| it.credential == *from).map(|it| (it.name(), &it.user)).collect();
    let hosts = spec.pools.iter_mut().flat_map(|pool| &mut pool.hosts);
    for (host, (old, new)) in hosts.zip(before.iter().zip(&after)) {
        if new.previous_credential.is_some() && old.credential != *from && old.previous_credential.is_none() {
            host.ssh.previous_credential = Some(old.credential.clone());
        }
        let Some((old, new)) = old.bastion.as_ref().zip(new.bastion.as_ref()) else { continue };
        let is_rotated = old.credential == *from && rotated.contains(&(old.name(), &old.user));
        let credential = if is_rotated { to } else { &old.credential };
        if new.credential != *credential {
            let Login { address, port, user, host_key, .. } = Login::clone(old);
            let (port, user, credential) = (Some(port), Some(user), Some(credential.clone()));
            host.ssh.bastion = Some(Bastion { address, port, user, credential, host_key });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotation_spares_other_credentials_and_outside_bastions() {
        let spec = json!({"distribution": "kubeadm", "ssh": {"credential": "old"}, "pools": [
            {"name": "a", "role": "controller", "hosts": [
                {"address": "a"},
                {"address": "b", "ssh": {"credential": "other"}},
                {"address": "c", "ssh": {"bastion": {"address": "outside"}}},
                {"address": "d", "ssh": {"bastion": {"address": "a", "credential": "old"}}},
            ]},
        ]});
        let mut spec: Spec = serde_json::from_value(spec).unwrap();
        for _ in 0..2 {
            begin_rotation(&mut spec, &Rotation { from: "old".into(), to: "new".into() }).unwrap();
            let used: Vec<_> = spec.logins().map(|login| login.credentials().collect::<Vec<_>>().join(" ")).collect();
            assert_eq!(used, ["new old", "other", "new old old", "new new old"]);
        }
        assert!(begin_rotation(&mut spec, &Rotation { from: "other".into(), to: "new".into() }).is_err());
    }
}
