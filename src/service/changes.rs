//! Stores what a cluster should be, and asks for jobs. Each change and its job commit together.

use super::{
    Caller, Conflict, Error, Name, Result, Service, Tagged,
    admission::admit,
    reads::etag,
    removals::{Sighting, removals},
    require_project,
};
use crate::{
    engine::{jobs::queue, schedule::refresh_report},
    model::{
        document::{self, Document, check_name},
        job::{Job, JobKind, JobState},
        problem::FieldError,
        spec::{API_VERSION, KIND, Manifest, ManifestMetadata},
    },
    store::{JobParameters, Session, StoredCluster, StoredJob},
};
use bytes::Bytes;
use std::sync::Arc;

/// Documents are JSON or YAML.
pub enum Edit {
    Replace(Bytes),
    Patch(Bytes),
    PutPool(String, Bytes),
    DeletePool(String),
}

#[derive(Default)]
pub struct ChangeOptions {
    pub allow_removal: bool,
    pub abandon_unreachable: bool,
    pub precondition: Precondition,
}

/// Lists of entity tags, in which `*` stands for any.
#[derive(Default)]
pub struct Precondition {
    pub one_of: Option<Vec<String>>,
    pub none_of: Vec<String>,
}

pub struct Written {
    pub cluster: Tagged,
    /// Whether it started a job.
    pub accepted: bool,
}

/// An edit, read as far as it can be without the stored cluster.
enum Parsed {
    /// With what is wrong with the manifest.
    Replace(Document, Box<Manifest>, Vec<FieldError>),
    Patch(Document),
    PutPool(String, Document),
    DeletePool(String),
}

impl Service {
    pub async fn edit_cluster(
        &self,
        caller: &Caller,
        name: Name<'_>,
        edit: Edit,
        options: &ChangeOptions,
    ) -> Result<Written> {
        let edit = Arc::new(self.compute(|| Parsed::new(edit)).await?);
        let mut sighting = None;
        loop {
            match self.try_edit(caller, name, &edit, options, sighting.as_ref()).await? {
                Ok(written) => return Ok(written),
                // Outside the transaction, since hosts can be slow.
                Err(proposed) => sighting = Some(self.sight(*proposed).await?),
            }
        }
    }

    async fn try_edit(
        &self,
        caller: &Caller,
        name: Name<'_>,
        edit: &Arc<Parsed>,
        options: &ChangeOptions,
        sighting: Option<&Sighting>,
    ) -> Result<Result<Written, Box<StoredCluster>>> {
        let mut transaction = self.writes.begin().await?;
        require_project(&mut transaction, name.project).await?;
        let current = match check_name(name.name) {
            Ok(()) => transaction.lock_cluster_named(name.project, name.name).await?,
            Err(_) => None,
        };
        let not_found = Error::not_found("cluster", name.name);
        let (applied, base) = (edit.clone(), current.as_ref().map(manifest_of));
        options.precondition.check(current.as_ref())?;
        let mut manifest = tokio::task::spawn_blocking(move || applied.apply(base.ok_or(not_found))).await??;
        let mut errors = match &**edit {
            Parsed::Replace(_, _, faults) => faults.clone(),
            _ => Vec::new(),
        };
        // A spec with faults cannot be compared with the stored one, but its names can be checked.
        let comparable = current.as_ref().filter(|_| errors.is_empty());
        let refusals = admit(&mut transaction, name, comparable, &mut manifest).await?;
        let is_new = |refusal: &FieldError| errors.iter().all(|error| error.path != refusal.path);
        errors.extend(edit.locate(refusals, &manifest).into_iter().filter(is_new).collect::<Vec<_>>());
        if !errors.is_empty() {
            return Err(errors.into());
        }

        let (cluster, needs_job) = match current {
            Some(current) => {
                let unfinished = transaction.unfinished_jobs(current.uid).await?;
                refuse_while_deleting(&unfinished)?;
                match removals(&current, &manifest.spec, sighting) {
                    _ if options.allow_removal => {}
                    Some(removals) if removals.is_empty() => {}
                    Some(removals) => return Err(Conflict::RemovalNotAllowed(removals).into()),
                    None => return Ok(Err(Box::new(StoredCluster { spec: manifest.spec, ..current }))),
                }
                update(&mut transaction, current, &unfinished, manifest, options).await?
            }
            None => (create(&mut transaction, name, manifest).await?, true),
        };
        if needs_job {
            queue::submit(&mut transaction, &cluster, JobKind::Reconcile, &options.parameters(), &caller.name).await?;
        }
        let written = Written { cluster: Tagged::read(&mut transaction, name).await?, accepted: needs_job };
        transaction.commit().await?;
        Ok(Ok(written))
    }

    pub async fn delete_cluster(&self, caller: &Caller, name: Name<'_>, options: &ChangeOptions) -> Result<Tagged> {
        let (mut transaction, cluster) = self.lock_for_job(name, options).await?;
        if cluster.spec.deletion_protection == Some(true) {
            return Err(Conflict::DeletionProtected.into());
        }
        if cluster.spec.paused && !cluster.record.machines.is_empty() {
            return Err(Conflict::ClusterPaused.into());
        }
        join_or_submit(&mut transaction, &cluster, JobKind::Delete, options, caller).await?;
        let tagged = Tagged::read(&mut transaction, name).await?;
        transaction.commit().await?;
        Ok(tagged)
    }

    pub async fn reconcile(&self, caller: &Caller, name: Name<'_>, options: &ChangeOptions) -> Result<Job> {
        let (mut transaction, cluster) = self.lock_for_job(name, options).await?;
        refuse_while_deleting(&transaction.unfinished_jobs(cluster.uid).await?)?;
        if cluster.spec.paused {
            return Err(Conflict::ClusterPaused.into());
        }
        let id = join_or_submit(&mut transaction, &cluster, JobKind::Reconcile, options, caller).await?;
        let job = super::jobs::with_steps(&mut transaction, name.project, id).await?;
        transaction.commit().await?;
        Ok(job)
    }

    async fn lock_for_job(&self, name: Name<'_>, options: &ChangeOptions) -> Result<(Session, StoredCluster)> {
        name.could_exist("cluster")?;
        let mut transaction = self.writes.begin().await?;
        let cluster = transaction.lock_cluster_named(name.project, name.name).await?;
        let cluster = cluster.ok_or_else(|| Error::not_found("cluster", name.name))?;
        options.precondition.check(Some(&cluster))?;
        Ok((transaction, cluster))
    }
}

async fn create(transaction: &mut Session, name: Name<'_>, manifest: Manifest) -> Result<StoredCluster> {
    let mut cluster = StoredCluster::new(name.project, name.name, manifest.spec);
    cluster.labels = manifest.metadata.labels;
    transaction.save_cluster(&cluster).await?;
    refresh_report(transaction, &cluster).await?;
    Ok(cluster)
}

/// Also says whether the cluster needs a new job.
async fn update(
    transaction: &mut Session,
    mut cluster: StoredCluster,
    unfinished: &[StoredJob],
    Manifest { metadata, spec, .. }: Manifest,
    options: &ChangeOptions,
) -> Result<(StoredCluster, bool)> {
    let spec_changed = !spec.means_the_same_as(&cluster.spec);
    if spec_changed {
        cluster.spec = spec;
        cluster.generation += 1;
    }
    if spec_changed || metadata.labels != cluster.labels {
        cluster.labels = metadata.labels;
        cluster.revision += 1;
        transaction.save_cluster(&cluster).await?;
    }
    if spec_changed {
        refresh_report(transaction, &cluster).await?;
        return Ok((cluster, true));
    }
    let needs_job = match under_way(unfinished, JobKind::Reconcile) {
        Some(job) if options.abandon_unreachable => {
            queue::repeat(transaction, job, &options.parameters()).await?;
            false
        }
        Some(_) => false,
        None => {
            let gave_up = |job: StoredJob| {
                matches!(job.job.state, JobState::Failed | JobState::Cancelled)
                    || (job.job.finished_at.is_none() && job.cancelled_by.is_some())
            };
            // A correction may have followed the job that gave up.
            let never_reached = cluster.observed_generation < cluster.generation && !cluster.spec.paused;
            never_reached || transaction.latest_job(cluster.uid).await?.is_some_and(gave_up)
        }
    };
    Ok((cluster, needs_job))
}

async fn join_or_submit(
    transaction: &mut Session,
    cluster: &StoredCluster,
    kind: JobKind,
    options: &ChangeOptions,
    caller: &Caller,
) -> Result<uuid::Uuid> {
    if let Some(job) = under_way(&transaction.unfinished_jobs(cluster.uid).await?, kind) {
        queue::repeat(transaction, job, &options.parameters()).await?;
        return Ok(job.job.id);
    }
    Ok(queue::submit(transaction, cluster, kind, &options.parameters(), &caller.name).await?)
}

fn under_way(unfinished: &[StoredJob], kind: JobKind) -> Option<&StoredJob> {
    unfinished.iter().find(|job| job.job.kind == kind && !job.is_stopping() && !job.overdue)
}

fn refuse_while_deleting(unfinished: &[StoredJob]) -> Result<()> {
    match unfinished.iter().rfind(|job| job.job.kind == JobKind::Delete) {
        Some(delete) => Err(Conflict::ClusterDeleting(delete.job.id).into()),
        None => Ok(()),
    }
}

fn manifest_of(cluster: &StoredCluster) -> Manifest {
    Manifest {
        api_version: Some(API_VERSION.into()),
        kind: Some(KIND.into()),
        metadata: ManifestMetadata { name: Some(cluster.name.clone()), labels: cluster.labels.clone() },
        spec: cluster.spec.clone(),
    }
}

impl ChangeOptions {
    fn parameters(&self) -> JobParameters {
        JobParameters { abandon_unreachable: self.abandon_unreachable }
    }
}

impl Precondition {
    fn check(&self, cluster: Option<&StoredCluster>) -> Result<()> {
        let current = cluster.map(|cluster| etag(cluster.uid, cluster.revision));
        let is_among = |tags: &[String]| current.as_ref().is_some_and(|now| tags.iter().any(|t| t == "*" || t == now));
        if self.one_of.as_deref().is_some_and(|tags| !is_among(tags)) {
            Err(Error::PreconditionFailed("the cluster has changed or gone since it was read; read it again"))
        } else if is_among(&self.none_of) {
            Err(Error::PreconditionFailed("the cluster already exists"))
        } else {
            Ok(())
        }
    }
}

impl Parsed {
    fn new(edit: Edit) -> Result<Self> {
        Ok(match edit {
            Edit::Replace(text) => {
                let document = Document::parse(&text)?;
                let (manifest, faults) = document.draft()?;
                Self::Replace(document, Box::new(manifest), faults)
            }
            Edit::Patch(text) => Self::Patch(Document::parse(&text)?),
            Edit::PutPool(pool, text) => Self::PutPool(pool, Document::parse(&text)?),
            Edit::DeletePool(pool) => Self::DeletePool(pool),
        })
    }

    fn apply(&self, base: Result<Manifest>) -> Result<Manifest> {
        match self {
            Self::Replace(_, manifest, _) => Ok(Manifest::clone(manifest)),
            Self::Patch(patch) => Ok(patch.patch(&base?)?),
            Self::PutPool(pool, document) => Ok(document.put_pool(&base?, pool)?),
            Self::DeletePool(name) => {
                let mut manifest = base?;
                let index = manifest.spec.pools.iter().position(|pool| pool.name == *name);
                manifest.spec.pools.remove(index.ok_or_else(|| Error::not_found("pool", name))?);
                let errors = document::validate(&manifest);
                if errors.is_empty() { Ok(manifest) } else { Err(errors.into()) }
            }
        }
    }

    /// Points errors that were found in `manifest` at the document that the caller sent.
    fn locate(&self, mut errors: Vec<FieldError>, manifest: &Manifest) -> Vec<FieldError> {
        match self {
            Self::Replace(document, ..) | Self::Patch(document) => document.locate(errors),
            Self::PutPool(name, document) => {
                let index = manifest.spec.pools.iter().take_while(|pool| pool.name != *name).count();
                let prefix = format!("/spec/pools/{index}/");
                for error in &mut errors {
                    if let Some(inside) = error.path.strip_prefix(&prefix) {
                        error.path = format!("/{inside}");
                    }
                }
                document.locate(errors)
            }
            Self::DeletePool(_) => errors,
        }
    }
}
