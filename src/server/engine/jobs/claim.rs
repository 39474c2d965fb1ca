//! Takes a cluster's lease for its next job, and gives it back.

use super::{leases::TERM, verdict, verdict::Verdict};
use crate::{
    StoredCluster,
    engine::{events::announce_report, schedule::refresh_report},
};
use kubewright_core::{
    api::{
        event::{CLUSTER_DELETED, EventData},
        job::{JobError, JobKind, JobState},
    },
    code::Code,
};
use kubewright_planner::executor::Outcome;
use kubewright_providers::spec::Spec;
use kubewright_store::{Ending, Error, Lease, Result, Session, Store, StoredJob};
use std::time::{Duration, Instant};
use uuid::Uuid;

/// A job that loses this many workers in a row, without finishing a step, may be what is killing them.
pub const MAX_CRASHES: i32 = 5;

pub struct Claim {
    pub lease: Lease,
    /// No later than the start of the lease's term.
    pub taken_at: Instant,
    pub cluster: StoredCluster,
    pub job: StoredJob,
    pub next_step_position: i32,
}

/// Gives nothing if another run holds the cluster, or no job is due.
pub async fn claim(store: &Store, uid: Uuid) -> Result<Option<Claim>> {
    let mut transaction = store.begin().await?;
    let Some(cluster) = transaction.lock_cluster::<Spec>(uid).await? else { return Ok(None) };
    transaction.clear_wake(uid).await?;
    let claim = if transaction.is_leased(uid).await? { None } else { start_next(&mut transaction, cluster).await? };
    transaction.commit().await?;
    Ok(claim)
}

async fn start_next(transaction: &mut Session, cluster: StoredCluster) -> Result<Option<Claim>> {
    transaction.end_lease(cluster.uid).await?;
    transaction.set_credential_uses(&cluster.project, cluster.uid, &cluster.credentials()).await?;
    // How long until the first job that was passed over is due, and whether only operations may overtake it.
    let (mut pause, mut operations_only) = (None::<Duration>, false);
    for mut job in transaction.unfinished_jobs(cluster.uid).await? {
        if operations_only && !job.job.kind.is_operation() {
            break;
        }
        let id = job.job.id;
        if job.job.state == JobState::Running {
            tracing::warn!(cluster = cluster.name, job = %id, "taking over from a worker that was lost");
            job.crashes += 1;
            let open = transaction.open_steps(id).await?;
            if !open.is_empty() {
                job.job.remaining = open;
            }
            transaction.close_steps(id).await?;
        }
        if let Some(ending) = ending_without_a_run(&cluster, &job) {
            tracing::info!(cluster = cluster.name, job = %id, state = ?ending.state, "job ended");
            transaction.end_job(id, &ending).await?;
            continue;
        }
        if job.job.state != JobState::Running && !job.due_in.is_zero() {
            pause = Some(pause.map_or(job.due_in, |pause| pause.min(job.due_in)));
            if !job.job.kind.is_operation() {
                break;
            }
            // A reconcile would undo the first half of a replacement or a restore.
            operations_only |= !cluster.record.checkpoints.contains(&id);
            continue;
        }
        transaction.start_job(id, time_limit(&cluster, job.job.kind), job.crashes).await?;
        let next_step_position = transaction.next_step_position(id).await?;
        let taken_at = Instant::now();
        let lease = transaction.take_lease(cluster.uid, id, TERM).await?;
        return Ok(Some(Claim { lease, taken_at, cluster, job, next_step_position }));
    }
    if let Some(pause) = pause {
        transaction.wake(&[cluster.uid], pause).await?;
    }
    Ok(None)
}

fn ending_without_a_run(cluster: &StoredCluster, job: &StoredJob) -> Option<Ending> {
    let remaining = &job.job.remaining;
    if let Some(ending) = verdict::interruption(job, job.job.waiting_for.as_deref(), remaining) {
        Some(ending)
    } else if job.crashes >= MAX_CRASHES {
        let message = format!("{MAX_CRASHES} workers in a row were lost while running this job; see their logs");
        let error = Some(JobError::new(Code::CrashLoop, message));
        Some(Ending { state: JobState::Failed, error, remaining: remaining.clone() })
    } else if cluster.spec.paused && job.job.kind.is_operation() {
        let error = Some(JobError::new(Code::ClusterPaused, "the cluster was paused".into()));
        Some(Ending { state: JobState::Cancelled, error, remaining: remaining.clone() })
    } else if cluster.spec.paused && job.job.kind != JobKind::Delete {
        // All that a paused spec asks is that earlier jobs have stopped, and they have.
        let remaining = vec!["Apply the spec, once it is no longer paused".into()];
        Some(Ending { state: JobState::Succeeded, error: None, remaining })
    } else {
        None
    }
}

pub fn time_limit(cluster: &StoredCluster, kind: JobKind) -> Duration {
    let timeouts = &cluster.spec.timeouts;
    let field = match kind {
        JobKind::Delete => &timeouts.delete,
        JobKind::Reconcile if cluster.observed_generation == 0 => &timeouts.create,
        JobKind::Restore => &timeouts.create,
        _ => &timeouts.update,
    };
    cluster.spec.timeout(field.as_deref())
}

/// Records how a run ended, unless its lease has been lost. Without an outcome, the run was cut off by a shutdown.
pub async fn release(store: &Store, lease: Lease, job: Uuid, outcome: Option<Outcome>) -> Result<()> {
    let mut transaction = store.begin().await?;
    if !transaction.fence(lease).await? {
        tracing::warn!("the lease was lost before the run's end could be recorded");
        return Ok(());
    }
    let vanished = || Error::Internal(format!("the job {job} or its cluster vanished under its lease"));
    let mut cluster = transaction.cluster(lease.cluster).await?.ok_or_else(vanished)?;
    let stored = transaction.job(&cluster.project, job).await?.ok_or_else(vanished)?;
    let outcome = match outcome {
        Some(outcome) => outcome,
        None => Outcome::Stopped { remaining: transaction.open_steps(job).await? },
    };
    // Only then is the stored observation sure to be later than the last step.
    let has_seen_its_end = matches!(outcome, Outcome::Succeeded | Outcome::Failed { .. });
    transaction.end_lease(cluster.uid).await?;
    if stored.job.kind == JobKind::Restore {
        transaction.doubt_kubeconfigs(cluster.uid).await?;
    }
    match verdict::after_run(&stored, outcome) {
        Verdict::Postpone(mut later) => {
            later.delay = later.delay.mul_f64(rand::random_range(1.0..1.2));
            transaction.postpone_job(job, &later).await?;
            tracing::info!(waiting_for = later.waiting_for, "job will run again");
        }
        Verdict::End(ending) => {
            transaction.end_job(job, &ending).await?;
            let error = ending.error.as_ref().map(|error| &error.message);
            tracing::info!(state = ?ending.state, error, "job ended");
            match (ending.state, stored.job.kind) {
                (JobState::Succeeded, JobKind::Delete) => {
                    // Another delete, or an operation that was overtaken.
                    let error = Some(JobError::new(Code::ClusterDeleted, "the cluster is gone".into()));
                    let cancelled = Ending { state: JobState::Cancelled, error, remaining: Vec::new() };
                    for StoredJob { job, .. } in transaction.unfinished_jobs(cluster.uid).await? {
                        transaction
                            .end_job(job.id, if job.kind == JobKind::Delete { &ending } else { &cancelled })
                            .await?;
                    }
                    let fate = if stored.parameters.untouched { "released" } else { "deleted" };
                    let farewell = EventData::saying(format!("the cluster has been {fate}"));
                    transaction.add_event(cluster.uid, CLUSTER_DELETED, &farewell).await?;
                    transaction.delete_cluster(cluster.uid).await?;
                    return transaction.commit().await;
                }
                (JobState::Succeeded, JobKind::Reconcile | JobKind::Restore) => {
                    cluster.observed_generation = stored.job.generation;
                    transaction.set_observed_generation(cluster.uid, cluster.observed_generation).await?;
                }
                _ => {}
            }
        }
    }
    transaction.set_credential_uses(&cluster.project, cluster.uid, &cluster.credentials()).await?;
    let report = refresh_report(&mut transaction, &cluster).await?;
    if has_seen_its_end {
        announce_report(&mut transaction, &cluster, &report).await?;
    }
    if let Some(pause) = transaction.unfinished_jobs(cluster.uid).await?.iter().map(|job| job.due_in).min() {
        transaction.wake(&[cluster.uid], pause).await?;
    }
    transaction.commit().await
}
