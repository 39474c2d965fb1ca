//! What a change to one cluster would do.

use super::{
    Caller, ChangeOptions, Error, Name, Result, Service,
    access::quotas,
    dry_run::Proposal,
    edits::Parsed,
    fields::is_blank,
    fleet::{Resolved, Templates},
    reads::{DEFAULT_MAX_AGE, is_fresh},
    removals,
};
use crate::StoredCluster;
use bytes::Bytes;
use chrono::Utc;
use futures::FutureExt;
use kubewright_core::api::{
    access::AccessRole,
    plan::{Plan, Refusal},
};
use kubewright_providers::{
    document::Document,
    spec::{Defaults, Manifest, Spec},
};
use std::{sync::Arc, time::Duration};

const MAX_CHANGES: usize = 50;

pub struct PlanOptions {
    pub max_age: Option<Duration>,
    /// The spec describes a cluster that is running already.
    pub adopt: bool,
    /// A revision of the defaults, in place of the spec's.
    pub defaults: Option<u32>,
}

impl Service {
    /// The plan for the manifest in `text`, or for the stored one if `text` is blank.
    pub async fn plan(
        &self,
        caller: &Caller,
        name: Name<'_>,
        text: Bytes,
        PlanOptions { max_age, adopt, defaults }: PlanOptions,
    ) -> Result<Plan> {
        caller.needs(AccessRole::Viewer, name.project)?;
        defaults.map_or(Ok(()), Defaults::check_revision).map_err(Error::BadParameter)?;
        let (mut changes, mut refusal) = (Vec::new(), None);
        let (Proposal { mut cluster, is_new }, document) = if is_blank(&text) {
            (Proposal { cluster: self.stored(name).await?, is_new: false }, None)
        } else {
            // It logs in, with the project's credentials, wherever the manifest says.
            caller.needs(AccessRole::Operator, name.project)?;
            let (mut current, manifest, document) = self.as_if_replaced(name, text, adopt).boxed().await?;
            if let Some(stored) = current.take() {
                let proposed = manifest.clone();
                let (found, stored) =
                    self.compute(name.project, move || Ok((differences(&stored, &proposed), stored))).await?;
                (changes, refusal) = (found, self.refusal(name, &stored, &manifest.spec).boxed().await?);
                current = Some(stored);
            }
            (Proposal::new(name, current, manifest.spec), Some(document))
        };
        cluster.spec.defaults = defaults.or(cluster.spec.defaults);
        let recent = self.reads.session().await?.observation(cluster.uid).await?;
        let recent = recent.filter(|seen| is_fresh(seen.observed_at, max_age.unwrap_or(DEFAULT_MAX_AGE), Utc::now()));
        let over_quota = match document {
            Some(_) => quotas::preview(&mut self.reads.session().await?, &cluster).await?,
            None => None,
        };
        let mut scope = self.scopes.load(&self.reads, cluster).await?;
        if let Some(document) = document.filter(|_| adopt && is_new) {
            self.as_if_adopted(&mut scope).await.map_err(|errors| document.locate(errors))?;
        }
        let mut plan = Plan { changes, refusal, ..self.clients.preview(&scope, recent, adopt).await };
        plan.blockers.extend(over_quota);
        Ok(plan)
    }

    /// With the cluster that is stored, if one is.
    async fn as_if_replaced(
        &self,
        name: Name<'_>,
        text: Bytes,
        adopt: bool,
    ) -> Result<(Option<StoredCluster>, Manifest, Document)> {
        let current = match self.stored(name).await {
            Err(Error::NotFound { .. }) => None,
            found => Some(found?),
        };
        let (document, unsaved) =
            self.compute(name.project, move || Ok(Document::parse_with_templates(&text)?)).await?;
        let replace = if document.names_template() { Parsed::ReplaceTemplated } else { Parsed::ReplacePastLimit };
        let (mut session, mut templates) = (self.read_in(name.project).await?, Templates::of(name.project));
        templates.assume(&mut session, unsaved).await?;
        let edit = Arc::new(replace(document.clone()));
        let Resolved { mut manifest, attribution, .. } =
            templates.resolve(&mut session, name.name, &edit, current.as_ref()).await?;
        let errors = self.admit(&mut session, name, current.as_ref(), &mut manifest, adopt).await?;
        if errors.is_empty() {
            Ok((current, manifest, document))
        } else {
            Err(document.locate(attribution.of(errors)).into())
        }
    }

    /// One that no consent lifts comes before one that `allowRemoval` does.
    async fn refusal(&self, name: Name<'_>, current: &StoredCluster, spec: &Spec) -> Result<Option<Refusal>> {
        let mut dry_run = None;
        for allow_removal in [true, false] {
            let options = ChangeOptions { allow_removal, ..ChangeOptions::default() };
            if matches!(removals::check(current, spec, &options, dry_run.as_ref()), Ok(None)) {
                dry_run = Some(self.dry_run(Proposal::new(name, Some(current.clone()), spec.clone()), &options).await?);
            }
            if let Err(error) = removals::check(current, spec, &options, dry_run.as_ref()) {
                return Ok(Some(Refusal { code: error.code().into(), message: error.to_string() }));
            }
        }
        Ok(None)
    }
}

fn differences(stored: &StoredCluster, Manifest { metadata, spec, .. }: &Manifest) -> Vec<String> {
    let of_meaning = !spec.means_the_same_as(&stored.spec);
    let of_spec =
        spec.changes_from(&stored.spec).into_iter().filter(|path| of_meaning || path.starts_with("/clusterTemplate"));
    let of_labels = (metadata.labels != stored.labels).then(|| "/metadata/labels".to_owned());
    of_labels.into_iter().chain(of_spec.map(|path| format!("/spec{path}"))).take(MAX_CHANGES).collect()
}
