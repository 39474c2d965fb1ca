//! Stores what a cluster should be, and asks for jobs. Each change and its job commit together.

use super::{
    Alteration, AuditedAction, Caller, Conflict, Edit, Error, Name, Result, Service, Tagged,
    access::quotas,
    dry_run::{DryRun, Proposal},
    edits::Parsed,
    fleet::{Resolved, Templates},
    options::{ChangeOptions, Precondition},
    reads::etag,
    removals,
};
use crate::{
    StoredCluster,
    engine::{Adopted, jobs::queue, schedule::refresh_report},
};
use futures::FutureExt;
use kubewright_core::{
    api::{
        access::AccessRole,
        job::{Job, JobKind, JobState},
        problem::FieldError,
        template::Inheritance,
    },
    record::Record,
};
use kubewright_providers::{
    document::check_name,
    spec::{Manifest, Spec},
};
use kubewright_store::{JobParameters, Place, Session, StoredJob};
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use uuid::Uuid;

/// An etcd that has lost its leader serves no read until it has elected another.
const ELECTION: Duration = Duration::from_secs(15);

pub struct Written {
    pub cluster: Tagged,
    /// The job that it started, if any.
    pub job_id: Option<Uuid>,
}

impl Service {
    pub async fn edit_cluster(
        &self,
        caller: &Caller,
        name: Name<'_>,
        edit: Edit,
        options: &ChangeOptions,
    ) -> Result<Written> {
        caller.needs(AccessRole::Operator, name.project)?;
        let edit = Arc::new(self.compute(name.project, || Parsed::new(edit)).await?);
        let (mut dry_run, mut first_refused) = (None, None);
        loop {
            match self.try_edit(caller, name, &edit, options, dry_run.take()).boxed().await {
                Ok(Ok(written)) => return Ok(written),
                // Outside the transaction, since hosts can be slow.
                Ok(Err(proposal)) => dry_run = Some(self.dry_run(*proposal, options).boxed().await?),
                Err(Error::Conflict(Conflict::QuorumAtRisk(_)))
                    if first_refused.get_or_insert_with(Instant::now).elapsed() < ELECTION =>
                {
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn try_edit(
        &self,
        caller: &Caller,
        name: Name<'_>,
        edit: &Arc<Parsed>,
        options: &ChangeOptions,
        dry_run: Option<DryRun>,
    ) -> Result<Result<Written, Box<Proposal>>> {
        let mut transaction = self.write_in(name.project).await?;
        let current = match check_name(name.name) {
            Ok(()) => transaction.lock_cluster_named::<Spec>(name.project, name.name).await?,
            Err(_) => None,
        };

        options.precondition.check(current.as_ref())?;
        let Resolved { mut manifest, inheritance, attribution } =
            Templates::of(name.project).resolve(&mut transaction, name.name, edit, current.as_ref()).await?;
        let mut errors = match &**edit {
            Parsed::Replace(_, _, faults) => faults.clone(),
            _ => Vec::new(),
        };
        // A spec with faults cannot be compared with the stored one, but its names can be checked.
        let comparable = current.as_ref().filter(|_| errors.is_empty());
        let refusals = self.admit(&mut transaction, name, comparable, &mut manifest, options.adopt).await?;
        let is_new = |refusal: &FieldError| errors.iter().all(|error| error.path != refusal.path);
        errors.extend(edit.locate(attribution.of(refusals), &manifest).into_iter().filter(is_new).collect::<Vec<_>>());
        if !errors.is_empty() {
            return Err(errors.into());
        }

        let dry_run = dry_run.filter(|dry_run| dry_run.is_of(current.as_ref()));
        let unfinished = match &current {
            Some(current) => transaction.unfinished_jobs(current.uid).await?,
            None => Vec::new(),
        };
        refuse_while_deleting(&unfinished)?;
        let needs_look = match &current {
            Some(current) => {
                check_existing(current, edit, options)?;
                let withdraws = manifest.spec.withdraws_upgrade(&current.record)
                    && !current.spec.withdraws_upgrade(&current.record);
                let removal_impact =
                    dry_run.as_ref().and_then(|dry_run| dry_run.removal_impact.as_ref()).filter(|_| withdraws);
                if let Some(Err(reason)) = removal_impact.map(|removal_impact| &removal_impact.withdrawal) {
                    return Err(edit.locate(vec![FieldError::new("/spec/version", reason)], &manifest).into());
                }
                removals::check(current, &manifest.spec, options, dry_run.as_ref())?.is_none() || withdraws
            }
            None if let Some(fault) =
                manifest.spec.service().and_then(|it| it.import_fault(false)).filter(|_| !options.adopt) =>
            {
                return Err(vec![fault].into());
            }
            None => options.adopt,
        };
        if dry_run.is_none() && (needs_look || options.expect_plan.is_some()) {
            return Ok(Err(Box::new(Proposal::new(name, current, manifest.spec))));
        }
        dry_run.iter().try_for_each(|dry_run| dry_run.check_plan(options))?;
        let (cluster, needs_job) = match (current, dry_run.and_then(|dry_run| dry_run.adopted).transpose()) {
            (_, Err(errors)) => return Err(edit.locate(errors, &manifest).into()),
            (Some(current), _) => {
                update(&mut transaction, caller, current, &unfinished, (manifest, inheritance), options).await?
            }
            (None, Ok(adopted)) => {
                let labels = manifest.metadata.labels;
                let cluster =
                    StoredCluster { labels, inheritance, ..StoredCluster::new(name.project, name.name, manifest.spec) };
                (self.create(&mut transaction, caller, cluster, adopted).await?, true)
            }
        };
        let (mut job_id, mut detail) = (None, format!("generation {}", cluster.generation));
        if needs_job {
            let parameters = options.parameters();
            let id = quotas::submit(&mut transaction, &cluster, JobKind::Reconcile, &parameters, caller).await?;
            (job_id, detail) = (Some(id), format!("{detail}, job {id}"));
        }
        let written = Written { cluster: Tagged::read(&mut transaction, name).await?, job_id };
        caller.commit(transaction, AuditedAction::on(edit.action(), "clusters", name).noting(detail)).await?;
        Ok(Ok(written))
    }

    /// With `adopted`, the cluster is one that runs already, or did.
    pub(super) async fn create(
        &self,
        transaction: &mut Session,
        caller: &Caller,
        mut cluster: StoredCluster,
        adopted: Option<Adopted>,
    ) -> Result<StoredCluster> {
        if let Some(Adopted { uid, record, defaults, .. }) = &adopted {
            transaction.lock_identity(record.ca_digest.as_deref().unwrap_or_default()).await?;
            if let Some((project, other)) = transaction.same_cluster(*uid, record.ca_digest.as_deref()).await? {
                let other = if project == cluster.project { other } else { "a cluster of another project".into() };
                return Err(Conflict::AlreadyManaged(other).into());
            }
            (cluster.uid, cluster.record) = (*uid, record.clone());
            cluster.spec.defaults = defaults.or(cluster.spec.defaults);
        }
        transaction.save_cluster(&cluster, &caller.name).await?;
        if let Some(Adopted { uid, record, pki, .. }) = adopted {
            transaction.save_record(uid, &record).await?;
            transaction.save_pki(uid, &self.scopes.keys().seal(Place::Pki { cluster: uid }, &pki)?).await?;
            transaction.outrun_other_services(uid).await?;
        }
        refresh_report(transaction, &cluster).await?;
        quotas::check_growth(transaction, &cluster, None).await?;
        Ok(cluster)
    }

    /// With `untouched`, the cluster is only forgotten, and runs on.
    pub async fn delete_cluster(
        &self,
        caller: &Caller,
        name: Name<'_>,
        untouched: bool,
        options: &ChangeOptions,
    ) -> Result<Tagged> {
        caller.needs(AccessRole::Operator, name.project)?;
        let (mut transaction, cluster) = self.lock_for_job(name, options).await?;
        if cluster.spec.deletion_protection == Some(true) {
            return Err(Conflict::DeletionProtected.into());
        }
        let Record { machines, cloud, managed, hub, .. } = &cluster.record;
        let has_machines = !machines.is_empty() || cloud.has_begun() || !managed.is_empty() || hub.is_some();
        if cluster.spec.paused && has_machines && !untouched {
            return Err(Conflict::ClusterPaused.into());
        }
        let mut others = transaction.unfinished_jobs(cluster.uid).await?;
        others.retain(|job| job.parameters.untouched != untouched);
        refuse_while_deleting(&others)?;
        let parameters = JobParameters { untouched, ..options.parameters() };
        let id = join_or_submit(&mut transaction, &cluster, JobKind::Delete, &parameters, caller).await?;
        let tagged = Tagged::read(&mut transaction, name).await?;
        let action = if untouched { "release_cluster" } else { "delete_cluster" };
        caller.commit(transaction, AuditedAction::on(action, "clusters", name).noting(format!("job {id}"))).await?;
        Ok(tagged)
    }

    pub async fn reconcile(&self, caller: &Caller, name: Name<'_>, options: &ChangeOptions) -> Result<Job> {
        caller.needs(AccessRole::Operator, name.project)?;
        let mut dry_run = None;
        if options.expect_plan.is_some() {
            let stored = self.stored(name).await?;
            dry_run = Some(self.dry_run(Proposal::new(name, Some(stored.clone()), stored.spec), options).await?);
        }
        let (mut transaction, cluster) = self.lock_for_job(name, options).await?;
        refuse_while_held(&mut transaction, &cluster).await?;
        if let Some(dry_run) = dry_run {
            Some(dry_run)
                .filter(|dry_run| dry_run.is_of(Some(&cluster)))
                .ok_or(Conflict::PlanChanged)?
                .check_plan(options)?;
        }
        let id = join_or_submit(&mut transaction, &cluster, JobKind::Reconcile, &options.parameters(), caller).await?;
        let job = super::jobs::with_steps(&mut transaction, name.project, id).await?;
        caller
            .commit(transaction, AuditedAction::on("reconcile_cluster", "clusters", name).noting(format!("job {id}")))
            .await?;
        Ok(job)
    }

    pub(super) async fn lock_for_job(
        &self,
        name: Name<'_>,
        options: &ChangeOptions,
    ) -> Result<(Session, StoredCluster)> {
        name.could_exist("cluster")?;
        let mut transaction = self.writes.begin_for(name.project).await?;
        let cluster = transaction.lock_cluster_named::<Spec>(name.project, name.name).await?;
        let cluster = cluster.ok_or_else(|| Error::not_found("cluster", name.name))?;
        options.precondition.check(Some(&cluster))?;
        Ok((transaction, cluster))
    }
}

fn check_existing(current: &StoredCluster, edit: &Parsed, options: &ChangeOptions) -> Result<()> {
    if options.adopt && !current.record.established {
        let name = format!("{}, which has yet to be created; delete that first, and then import", current.name);
        return Err(Conflict::AlreadyManaged(name).into());
    }
    let ends_rotation = matches!(edit, Parsed::Alter(Alteration::EndRotation));
    if ends_rotation && (current.observed_generation < current.generation || current.spec.paused) {
        return Err(Conflict::RotationUnfinished.into());
    }
    Ok(())
}

/// Also says whether the cluster needs a new job.
async fn update(
    transaction: &mut Session,
    caller: &Caller,
    mut cluster: StoredCluster,
    unfinished: &[StoredJob],
    (Manifest { metadata, mut spec, .. }, inheritance): (Manifest, Option<Inheritance>),
    options: &ChangeOptions,
) -> Result<(StoredCluster, bool)> {
    let hosts_before = cluster.spec.size();
    let spec_changed = !spec.means_the_same_as(&cluster.spec);
    // The nodes' applied revisions depend on the order of these, and a new spelling must not roll the nodes.
    if !spec_changed && spec.config_texts_with_secrets() != cluster.spec.config_texts_with_secrets() {
        spec.config.clone_from(&cluster.spec.config);
    }
    // Another spelling changes nothing today, but later edits and later defaults build on it.
    let is_stored = spec_changed
        || inheritance != cluster.inheritance
        || spec != Spec { defaults: spec.defaults, ..cluster.spec.clone() };
    if is_stored {
        (cluster.spec, cluster.inheritance) = (spec, inheritance);
        cluster.generation += i64::from(spec_changed);
    }
    if is_stored || metadata.labels != cluster.labels {
        cluster.labels = metadata.labels;
        cluster.revision += 1;
        transaction.save_cluster(&cluster, &caller.name).await?;
    }
    if is_stored {
        refresh_report(transaction, &cluster).await?;
        quotas::check_growth(transaction, &cluster, Some(hosts_before)).await?;
    }
    if spec_changed {
        return Ok((cluster, true));
    }
    let needs_job = match under_way(unfinished, JobKind::Reconcile) {
        Some(job) if options.abandon_unreachable || options.adopt || options.allow_removal => {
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
    parameters: &JobParameters,
    caller: &Caller,
) -> Result<Uuid> {
    if let Some(job) = under_way(&transaction.unfinished_jobs(cluster.uid).await?, kind) {
        queue::repeat(transaction, job, parameters).await?;
        return Ok(job.job.id);
    }
    quotas::submit(transaction, cluster, kind, parameters, caller).await
}

pub(super) async fn refuse_while_held(transaction: &mut Session, cluster: &StoredCluster) -> Result<()> {
    refuse_while_deleting(&transaction.unfinished_jobs(cluster.uid).await?)?;
    if cluster.spec.paused { Err(Conflict::ClusterPaused.into()) } else { Ok(()) }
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

impl ChangeOptions {
    pub(super) fn parameters(&self) -> JobParameters {
        let &Self { abandon_unreachable, allow_removal, adopt, .. } = self;
        JobParameters {
            abandon_unreachable,
            allow_removal,
            adopt,
            expect_plan: self.expect_plan.clone(),
            ..JobParameters::default()
        }
    }
}

impl Precondition {
    pub(super) fn check(&self, cluster: Option<&StoredCluster>) -> Result<()> {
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
