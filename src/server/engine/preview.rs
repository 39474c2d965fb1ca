//! Plans a job without running it.

use super::{
    Clients, ClusterScope,
    live::{Live, cloud::catalogue_refusal},
};
use chrono::Utc;
use futures::future::join_all;
use kubewright_core::{
    action::{Action, ClusterAction, PlanGraph},
    api::{
        job::{JobError, JobKind},
        plan::{Blocker, Plan},
    },
    code::Code,
    desired::{DesiredState, digest},
    observation::Observation,
    record::Record,
    version::Version,
};
use kubewright_planner as planner;
use kubewright_planner::{
    Goal,
    executor::{Outcome, Run, versions},
};
use kubewright_providers::{ResolvedCluster, artifacts::Source};
use kubewright_transport::net::FetchError;
use std::collections::BTreeSet;
use uuid::Uuid;

const ARCHITECTURES: [&str; 2] = ["amd64", "arm64"];

struct Planned {
    scope: ClusterScope,
    observation: Observation,
    graph: PlanGraph,
}

impl Clients {
    /// The plan for `scope`, with what the download server and the cloud would refuse. Those two stay out of the digest, since
    /// a server that does not answer once has not changed the plan.
    pub async fn preview(&self, scope: &ClusterScope, recent: Option<Observation>, adopt: bool) -> Plan {
        let Planned { scope, observation, graph } = match self.planned(scope, recent, adopt).await {
            Ok(planned) => planned,
            Err(error) => return with_digest(scope, blocked_by(error)),
        };
        let mut plan = with_digest(&scope, graph.plan());
        plan.blockers.extend(self.missing_release(&scope, &observation).await);
        plan.blockers.extend(catalogue_refusal(self, &scope, &graph).await.map(Blocker::from));
        Plan { warnings: planner::warnings(&scope.desired(), &observation), ..plan }
    }

    /// A preview's digest, and only what that covers.
    pub async fn digested_plan(&self, scope: &ClusterScope, recent: Option<Observation>, adopt: bool) -> Plan {
        match self.planned(scope, recent, adopt).await {
            Ok(planned) => with_digest(&planned.scope, planned.graph.plan()),
            Err(error) => with_digest(scope, blocked_by(error)),
        }
    }

    /// It observes anew unless `recent` covers all that the spec asks about.
    async fn planned(
        &self,
        scope: &ClusterScope,
        recent: Option<Observation>,
        adopt: bool,
    ) -> Result<Planned, JobError> {
        let (resolved, mut scope) = (self.take_in(scope).await?, scope.clone());
        scope.amend(|record| *record = resolved);
        let covers = |seen: &Observation| {
            seen.scope == scope.spec.scope() && scope.routes().keys().all(|route| seen.covers(route))
        };
        let observation = match recent.filter(covers) {
            Some(observation) => observation,
            None => self.observe(&scope).await,
        };
        let follow_channel = scope.spec.upgrade.is_open(Utc::now());
        // It shows what the caller would be consenting to.
        let goal = Goal { follow_channel, adopt, allow_removal: true, ..Goal::default() };
        let graph = planner::preview(&scope.desired(), &observation, goal);
        Ok(Planned { scope, observation, graph })
    }

    /// Why a job must not start, if its plan is no longer the one with this digest.
    pub(super) async fn plan_changed(&self, scope: &ClusterScope, expected: &str, adopt: bool) -> Option<Outcome> {
        let plan = Some(self.digested_plan(scope, None, adopt).await).filter(|plan| plan.digest != expected)?;
        let message =
            "the plan has changed since it was agreed to, and nothing was done: preview it, and reconcile".into();
        let remaining = plan.steps.into_iter().map(|step| step.summary).collect();
        Some(Outcome::Failed { error: JobError::new(Code::PlanChanged, message), remaining })
    }

    /// The record as a reconcile would begin with it: with the channel's version and the add-ons' objects.
    pub async fn take_in(&self, scope: &ClusterScope) -> Result<Record, JobError> {
        let run = Run::new(Uuid::nil(), JobKind::Reconcile);
        versions::take_in(&Live::new(self, &run), scope, Some(run.requested_at)).await
    }

    /// Only a server that says so proves a release missing. One that the service cannot reach may yet serve the hosts.
    async fn missing_release(&self, scope: &ClusterScope, observation: &Observation) -> Option<Blocker> {
        let (spec, version) = (&scope.spec, &release_to_fetch(scope)?);
        let refusal = async |arch: &str| {
            let urls = Source::new(spec, &spec.artifacts, version, arch).checksum_urls();
            let error = self.http.text(urls.first()?).await.err()?;
            let is_missing = matches!(error, FetchError::Status { status: 403 | 404, .. });
            is_missing.then(|| format!("there is no release {version} for {arch}: {error}"))
        };
        let seen: BTreeSet<_> = observation.hosts.values().flatten().map(|facts| facts.arch.as_str()).collect();
        let asked = if seen.is_empty() { ARCHITECTURES.into() } else { seen.clone() };
        let mut questions = Vec::new();
        for arch in asked {
            questions.push(refusal(arch));
        }
        let answers = join_all(questions).await;
        // Machines that are yet to be seen may be of either architecture.
        let is_proved = !seen.is_empty() || answers.iter().all(Option::is_some);
        let message = answers.into_iter().flatten().next().filter(|_| is_proved)?;
        Some(Blocker { code: Code::ReleaseNotFound.as_str().into(), host: None, message, terminal: true })
    }
}

fn blocked_by(JobError { code, message }: JobError) -> Plan {
    Plan { blockers: vec![Blocker { code, host: None, message, terminal: false }], ..Plan::default() }
}

fn with_digest(scope: &ClusterScope, plan: Plan) -> Plan {
    // A blocker's words may hold a time or a port that differs from one look to the next.
    let blockers: Vec<_> = plan.blockers.iter().map(|blocker| (&blocker.code, &blocker.host)).collect();
    // Health comes and goes, and waiting for it changes nothing.
    let steps: Vec<_> =
        plan.steps.iter().filter(|step| step.id != Action::Cluster(ClusterAction::AwaitHealthy).id()).collect();
    let covered = serde_json::to_vec(&(scope.given.canonical(), steps, blockers)).unwrap_or_default();
    Plan { digest: digest(&covered)[..32].to_owned(), ..plan }
}

/// The one that the cluster is to be created with, or upgraded to.
fn release_to_fetch(ResolvedCluster { spec, record, .. }: &ResolvedCluster) -> Option<Version> {
    let recorded = record.version.as_ref().filter(|_| spec.distribution.has_hosts())?.version.clone();
    if record.may_be_initialised() {
        spec.pinned_version().filter(|pinned| *pinned != recorded)
    } else {
        Some(recorded)
    }
}
