//! Puts jobs in a cluster's queue, and stops them. Callers hold the cluster's lock.

use super::verdict;
use crate::{
    model::job::{JobKind, JobState},
    store::{JobParameters, Result, Session, StoredCluster, StoredJob},
    telemetry,
};
use std::time::Duration;
use uuid::Uuid;

/// Adds a job. One that brings about the whole spec supersedes the reconciles before it.
pub async fn submit(
    transaction: &mut Session,
    cluster: &StoredCluster,
    kind: JobKind,
    parameters: &JobParameters,
    requested_by: &str,
) -> Result<Uuid> {
    let earlier = transaction.unfinished_jobs(cluster.uid).await?;
    let parameters = JobParameters { trace_parent: telemetry::trace_parent(), ..parameters.clone() };
    let id = transaction.add_job(cluster, kind, &parameters, requested_by).await?;
    for mut job in earlier.into_iter().filter(|_| !kind.is_errand() || kind == JobKind::Restore) {
        // An earlier restore that was overtaken would wipe what this one has brought back.
        let is_undone = kind == JobKind::Restore && job.job.kind == JobKind::Restore;
        if (is_undone || matches!(job.job.kind, JobKind::Reconcile | JobKind::Correct)) && !job.is_stopping() {
            job.job.superseded_by = Some(id);
            stop(transaction, &job).await?;
        }
    }
    transaction.wake(&[cluster.uid], Duration::ZERO).await?;
    Ok(id)
}

/// Has an unfinished job look at the cluster afresh, on behalf of one more caller.
pub async fn repeat(transaction: &mut Session, job: &StoredJob, parameters: &JobParameters) -> Result<()> {
    let abandon_unreachable = job.parameters.abandon_unreachable || parameters.abandon_unreachable;
    transaction
        .set_job_parameters(job.job.id, &JobParameters { abandon_unreachable, ..job.parameters.clone() })
        .await?;
    transaction.hurry_jobs(&[job.cluster_uid]).await
}

pub async fn cancel(transaction: &mut Session, mut job: StoredJob, cancelled_by: &str) -> Result<()> {
    if !job.is_stopping() {
        job.cancelled_by = Some(cancelled_by.to_owned());
        stop(transaction, &job).await?;
    }
    transaction.wake(&[job.cluster_uid], Duration::ZERO).await
}

/// A running job ends when its worker reaches a safe point; any other is at one already.
async fn stop(transaction: &mut Session, job: &StoredJob) -> Result<()> {
    transaction.mark_stopping(job).await?;
    match verdict::interruption(job, None, &job.job.remaining) {
        Some(ending) if job.job.state != JobState::Running => transaction.end_job(job.job.id, &ending).await,
        _ => Ok(()),
    }
}
