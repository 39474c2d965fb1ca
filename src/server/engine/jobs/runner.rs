//! Carries one run from its claim to its release.

use super::{claim, claim::Claim, journal::StoredJournal, leases::Leases};
use crate::engine::{Clients, schedule::ClusterScopes};
use futures::FutureExt;
use kubewright_budget::Permit;
use kubewright_core::{
    api::job::{Job, JobError},
    code::Code,
    operation::Operation,
};
use kubewright_planner::executor::{JournalError, Outcome, Run};
use kubewright_store::{Error, JobParameters, Result, Store};
use kubewright_telemetry as telemetry;
use kubewright_telemetry::metrics;
use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};
use tokio::sync::oneshot;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;
use uuid::Uuid;

const RETRY_AFTER: Duration = Duration::from_millis(500);
const RETRY_CLAIM_AFTER: Duration = Duration::from_secs(3);

pub struct Runner {
    pub store: Store,
    pub clients: Arc<Clients>,
    pub scopes: Arc<ClusterScopes>,
    pub leases: Arc<Leases>,
    pub runs: TaskTracker,
    /// Asks every run to stop at a safe point.
    pub shutdown: CancellationToken,
    /// Cuts off those that have not.
    pub out_of_grace: CancellationToken,
}

impl Runner {
    /// Resolves as soon as the cluster's next job, if one is due, has started.
    pub async fn start(self: &Arc<Self>, store: &Store, cluster: Uuid, permit: Permit) {
        let (runner, store, (claiming, claimed)) = (self.clone(), store.clone(), oneshot::channel::<()>());
        let work = async move {
            let claim = claim::claim(&store, cluster).await;
            if let Err(error) = &claim {
                tracing::warn!(%cluster, %error, "cannot start a job");
                // Or it would stay at the head of its project's queue.
                let _ = async { store.session().await?.wake(&[cluster], RETRY_CLAIM_AFTER).await }.await;
            }
            drop(claiming);
            let Ok(Some(claim)) = claim else { return };
            let (job, epoch) = (claim.job.job.id, claim.lease.epoch);
            let span = tracing::info_span!(parent: None, "run", cluster = claim.cluster.name, %job, epoch);
            telemetry::adopt(&span, claim.job.parameters.trace_parent.as_deref());
            runner.run(claim).instrument(span).await;
        };
        self.runs.spawn(permit.run(work.boxed()));
        let _ = claimed.await;
    }

    async fn run(self: Arc<Self>, claim: Claim) {
        tracing::info!(kind = ?claim.job.job.kind, "run started");
        let stop = self.shutdown.child_token();
        let mut held = self.leases.hold(claim.lease, claim.taken_at, stop.clone());
        let outcome = tokio::select! {
            biased;
            () = held.lost() => return tracing::warn!("the lease was lost; dropping the run"),
            () = self.out_of_grace.cancelled() => None,
            outcome = AssertUnwindSafe(self.converge(&claim, stop)).catch_unwind() => match outcome {
                Ok(Ok(outcome)) => Some(outcome),
                Ok(Err(JournalError::Fenced)) => return tracing::warn!("the lease was lost; dropping the run"),
                Ok(Err(JournalError::Unavailable(cause))) => Some(internal_error(cause)),
                Err(_) => Some(internal_error("the worker panicked; see its log".into())),
            },
        };
        let kind = serde_json::json!(claim.job.job.kind);
        let ending = outcome.as_ref().map_or("stopped", Outcome::name);
        metrics::run(kind.as_str().unwrap_or_default(), ending, claim.taken_at.elapsed());
        tokio::select! {
            biased;
            () = self.release(&claim, outcome) => {}
            () = async {
                held.lost().await;
                // The release itself ends the lease: let its reply arrive.
                tokio::time::sleep(RETRY_AFTER).await;
            } => tracing::warn!("the lease was lost before the run's end could be recorded"),
        }
    }

    async fn converge(&self, claim: &Claim, stop: CancellationToken) -> Result<Outcome, JournalError> {
        let JobParameters { abandon_unreachable, allow_removal, adopt, untouched, operation, expect_plan, .. } =
            claim.job.parameters.clone();
        if untouched {
            return Ok(Outcome::Succeeded);
        }
        let mut credentials = claim.cluster.credentials();
        if let Some(Operation::Restore(order)) = &operation {
            credentials.insert(order.credential.clone());
        }
        let scope = loop {
            match self.scopes.load_with(&self.store, claim.cluster.clone(), &credentials).await {
                Ok(scope) => break scope,
                Err(Error::Unavailable(_)) => tokio::time::sleep(RETRY_AFTER).await,
                Err(Error::NewerFormat(reason)) => {
                    let reason = format!("a worker that can read its credentials: {reason}");
                    return Ok(Outcome::Waiting { reason, remaining: Vec::new() });
                }
                Err(error) => return Ok(internal_error(error.to_string())),
            }
        };
        // Once it has begun, or has waited for what blocked it, its plan is meant to differ.
        if let Some(expected) = expect_plan.filter(|_| claim.next_step_position == 0 && claim.job.waits == 0)
            && let Some(refusal) = self.clients.plan_changed(&scope, &expected, adopt).boxed().await
        {
            return Ok(refusal);
        }
        let Job { id: job, kind, created_at: requested_at, .. } = claim.job.job;
        let epoch = claim.lease.epoch;
        let run = Run { job, kind, operation, requested_at, epoch, abandon_unreachable, allow_removal, adopt, stop };
        let journal =
            StoredJournal::new(&self.store, self.scopes.keys(), claim, self.clients.settings.max_channel_upgrades);
        self.clients.converge(scope, &run, &journal).await
    }

    async fn release(&self, claim: &Claim, outcome: Option<Outcome>) {
        loop {
            match claim::release(&self.store, claim.lease, claim.job.job.id, outcome.clone()).await {
                Ok(()) => return,
                Err(Error::Unavailable(_)) => tokio::time::sleep(RETRY_AFTER).await,
                Err(error) => return tracing::error!(%error, "cannot record the run's end; its lease will lapse"),
            }
        }
    }
}

fn internal_error(message: String) -> Outcome {
    tracing::error!(error = message, "the run failed");
    Outcome::Retry { error: JobError::new(Code::Internal, message), remaining: Vec::new() }
}
