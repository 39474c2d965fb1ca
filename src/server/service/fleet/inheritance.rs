//! Turns an edit into a whole manifest, with the cluster's template merged in.

use crate::{
    StoredCluster,
    service::{
        Error, Result,
        edits::{Draft, Parsed},
        reads::manifest_of,
    },
};
use kubewright_core::{
    api::{problem::FieldError, template::Inheritance},
    spec::SpecDocument,
};
use kubewright_providers::{
    document::{Document, WrittenManifest, merge},
    spec::{Manifest, Spec},
};
use kubewright_store::Session;
use serde_json::{Value, json};
use std::{collections::HashMap, sync::Arc};
use tokio::task::spawn_blocking;

/// A revision's number, and its spec.
pub type Revision = (u32, Arc<Value>);

/// A project's templates, each revision read once.
pub struct Templates<'a> {
    project: &'a str,
    known: HashMap<(String, Option<u32>), Option<Revision>>,
}

pub struct Resolved {
    pub manifest: Manifest,
    pub inheritance: Option<Inheritance>,
    pub attribution: Attribution,
}

/// Points errors in a merged manifest at what its caller has written.
#[derive(Default)]
pub struct Attribution(Option<(WrittenManifest, Arc<Value>)>);

impl Attribution {
    pub fn of(&self, errors: Vec<FieldError>) -> Vec<FieldError> {
        match self.0.as_ref().filter(|_| !errors.is_empty()) {
            Some((written, template)) => written.attribute(template, errors),
            None => errors,
        }
    }
}

pub fn inherits_version(inheritance: &Option<Inheritance>) -> bool {
    inheritance.as_ref().is_some_and(|it| it.written_spec.get("version").is_none())
}

impl<'a> Templates<'a> {
    pub fn of(project: &'a str) -> Self {
        Self { project, known: HashMap::new() }
    }

    /// The newest unless one is named.
    pub async fn find(&mut self, session: &mut Session, name: &str, revision: Option<u32>) -> Result<Option<Revision>> {
        let key = (name.to_owned(), revision);
        if !self.known.contains_key(&key) {
            let found = session.template_spec(self.project, name, revision).await?;
            self.known.insert(key.clone(), found.map(|(revision, spec)| (revision, spec.into())));
        }
        Ok(self.known[&key].clone())
    }

    /// The same, with the error of a manifest that names it.
    pub async fn require(&mut self, session: &mut Session, name: &str, revision: Option<u32>) -> Result<Revision> {
        if let Some(found) = self.find(session, name, revision).await? {
            return Ok(found);
        }
        Err(match self.find(session, name, None).await? {
            Some((latest, _)) => {
                Error::invalid("/spec/clusterTemplate/revision", format!("the newest revision of {name} is {latest}"))
            }
            None => Error::invalid(
                "/spec/clusterTemplate/name",
                format!("there is no template named {name}; store it first"),
            ),
        })
    }

    /// Takes these templates as stored, for a preview.
    pub async fn assume(&mut self, session: &mut Session, documents: Vec<Document>) -> Result<()> {
        for document in documents {
            let name = document.name().unwrap_or_default().to_owned();
            let (spec, latest) =
                (spawn_blocking(move || document.template(None)).await??, self.find(session, &name, None).await?);
            if latest.as_ref().is_none_or(|(_, stored)| !merge::changes(stored, &spec).is_empty()) {
                let next = (latest.map_or(1, |(revision, _)| revision + 1), Arc::new(spec));
                self.known.extend([Some(next.0), None].map(|revision| ((name.clone(), revision), Some(next.clone()))));
            }
        }
        Ok(())
    }

    pub async fn resolve(
        &mut self,
        session: &mut Session,
        name: &str,
        edit: &Arc<Parsed>,
        current: Option<&StoredCluster>,
    ) -> Result<Resolved> {
        let base = current.map(manifest_of).ok_or_else(|| Error::not_found("cluster", name));
        let (applied, written) =
            (edit.clone(), current.and_then(|it| Some(it.inheritance.as_ref()?.written_spec.clone())));
        let whole = |manifest: Box<Manifest>, inheritance| Resolved {
            manifest: *manifest,
            inheritance,
            attribution: Attribution::default(),
        };
        match (spawn_blocking(move || applied.apply(base, written)).await??, current) {
            (Draft::Written(written), _) => self.merge(session, written, current).await.map_err(|error| match error {
                Error::Invalid(errors) => Error::Invalid(edit.locate_in_manifest(errors)),
                other => other,
            }),
            (Draft::Merged(manifest), Some(current)) if manifest.spec.cluster_template.is_some() => {
                // What has changed since that read would be taken for the caller's own values.
                if edit.generation_read().is_some_and(|it| it != current.generation)
                    && !manifest.spec.means_the_same_as(&current.spec)
                {
                    let message = "the cluster has changed since this was read: read it again, or send its `writtenSpec` as `spec`";
                    return Err(Error::invalid("/metadata/generation", message));
                }
                let written = self.rewritten(session, current, &current.spec, &manifest.spec).await?;
                let written = WrittenManifest::of(&json!({"metadata": manifest.metadata, "spec": written}))?;
                Ok(Resolved {
                    attribution: Attribution::default(),
                    ..self.merge(session, written, Some(current)).await?
                })
            }
            (Draft::Merged(manifest), _) => Ok(whole(manifest, None)),
            (Draft::Earlier(mut manifest, inheritance), _) => {
                let is_true = self.still_gives(session, &inheritance, &manifest).await?;
                manifest.spec.cluster_template.take_if(|_| !is_true);
                Ok(whole(manifest, is_true.then_some(inheritance)))
            }
        }
    }

    async fn merge(
        &mut self,
        session: &mut Session,
        written: WrittenManifest,
        current: Option<&StoredCluster>,
    ) -> Result<Resolved> {
        let kept = current.and_then(|it| it.spec.template()).filter(|(name, _)| *name == written.template.name);
        let revision = written.template.revision.or(kept.map(|(_, revision)| revision));
        let (revision, template) = self.require(session, &written.template.name, revision).await?;
        let stored = current.map(manifest_of);
        // A rollout may have taken it beyond this revision's version, on its way to another.
        let keeps_version = kept.is_some_and(|(_, kept)| kept == revision)
            && current.is_some_and(|it| inherits_version(&it.inheritance))
            && written.as_json()["spec"].get("version").is_none();
        spawn_blocking(move || {
            let (mut manifest, inheritance) = written.merged(revision, &template, stored.as_ref())?;
            if let Some(stored) = stored.filter(|_| keeps_version) {
                manifest.spec.version = stored.spec.version;
            }
            Ok(Resolved {
                manifest,
                inheritance: Some(inheritance),
                attribution: Attribution(Some((written, template))),
            })
        })
        .await?
    }

    /// The template of an earlier spec may have been deleted since, or another have been given its name.
    async fn still_gives(
        &mut self,
        session: &mut Session,
        inheritance: &Inheritance,
        earlier: &Manifest,
    ) -> Result<bool> {
        let Some((name, revision)) = earlier.spec.template() else { return Ok(false) };
        let Some((_, template)) = self.find(session, name, Some(revision)).await? else { return Ok(false) };
        let (written, earlier) = (json!({"spec": inheritance.written_spec}), earlier.clone());
        let compare = move || {
            let merged = WrittenManifest::of(&written).and_then(|it| it.merged(revision, &template, Some(&earlier)));
            let Spec { defaults, deletion_protection, .. } = earlier.spec;
            let version = earlier.spec.version.clone();
            merged.is_ok_and(|(it, _)| {
                Spec { defaults, deletion_protection, version, ..it.spec }.means_the_same_as(&earlier.spec)
            })
        };
        Ok(spawn_blocking(compare).await?)
    }

    /// For a change that the service has made to a merged spec, which the cluster's next edit must not undo.
    pub async fn write_down(
        &mut self,
        session: &mut Session,
        before: &Spec,
        cluster: &mut StoredCluster,
    ) -> Result<()> {
        let Some((name, revision)) = before.template() else { return Ok(()) };
        let (_, template) = self.require(session, name, Some(revision)).await?;
        let written_spec = self.rewritten(session, cluster, before, &cluster.spec).await?;
        cluster.inheritance = Some(Inheritance { sources: merge::sources(&template, &written_spec), written_spec });
        Ok(())
    }

    async fn rewritten(
        &mut self,
        session: &mut Session,
        cluster: &StoredCluster,
        before: &Spec,
        after: &Spec,
    ) -> Result<Value> {
        let Some(((name, revision), inheritance)) = before.template().zip(cluster.inheritance.as_ref()) else {
            return Ok(json!(after));
        };
        let (_, template) = self.require(session, name, Some(revision)).await?;
        Ok(merge::rewrite(&template, &inheritance.written_spec, &json!(before), &json!(after)))
    }
}
