//! Takes turns at the rollouts that are due. Every worker does.

use super::{
    Templates,
    proposal::{identity, patch, patched},
};
use crate::service::{Caller, Error, Result, Service};
use async_trait::async_trait;
use chrono::Utc;
use futures::FutureExt;
use kubewright_core::{
    api::rollout::RolloutClusterState,
    rollout::{Target, TargetFacts},
};
use kubewright_planner::fleet::{self, Attempt, Due, Fleet, Snapshot};
use kubewright_store::StoredRollout;
use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::task::JoinSet;
use uuid::Uuid;

const POLL: Duration = Duration::from_millis(500);
/// After this another worker takes a turn too, which is safe, and only wasteful.
const TERM: Duration = Duration::from_secs(15);
const CONCURRENT_TURNS: usize = 4;

struct Turn {
    service: Arc<Service>,
    rollout: StoredRollout,
}

impl Service {
    /// Runs until it is dropped. A project has one turn at a time.
    pub async fn drive_rollouts(self: Arc<Self>) {
        let (mut turns, mut projects) = (JoinSet::new(), HashMap::<_, String>::new());
        loop {
            tokio::select! {
                Some(ended) = turns.join_next_with_id() => drop(projects.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id))),
                () = tokio::time::sleep(POLL) => {}
            }
            let busy: Vec<_> = projects.values().map(String::as_str).collect();
            let taking = async {
                self.streams.session().await?.take_rollout_turns(TERM, &busy, CONCURRENT_TURNS - busy.len()).await
            };
            // The dispatcher of jobs reports an outage.
            for (project, name, lapses_at) in taking.await.unwrap_or_default() {
                let (service, owner) = (self.clone(), project.clone());
                let turn = async move {
                    let ending = async {
                        let pause = service.take_turn(&project, &name).await?;
                        Ok::<_, Error>(
                            service
                                .streams
                                .session()
                                .await?
                                .end_rollout_turn(&project, &name, lapses_at, pause)
                                .await?,
                        )
                    };
                    if let Err(error) = ending.boxed().await {
                        tracing::warn!(project, rollout = name, ?error, "a rollout's turn failed");
                    }
                };
                projects.insert(turns.spawn(turn).id(), owner);
            }
        }
    }

    /// Gives the pause before the next, which is longer for a rollout that is costly to read.
    async fn take_turn(self: &Arc<Self>, project: &str, name: &str) -> Result<Option<Duration>> {
        let began = Instant::now();
        let Some(rollout) = self.reads.session().await?.rollout(project, name).await? else { return Ok(None) };
        Ok(match fleet::take_turn(&Turn { service: self.clone(), rollout }).await? {
            Due::Now => Some(Duration::ZERO),
            Due::Soon => Some((began.elapsed() * 4).clamp(POLL, TERM)),
            Due::Never => None,
        })
    }
}

impl Turn {
    fn at(&self, snapshot: &Snapshot) -> StoredRollout {
        StoredRollout { progress: snapshot.progress.clone(), ..self.rollout.clone() }
    }

    /// It has, if making the change once more would change nothing.
    async fn has_change(&self, cluster: Uuid) -> Result<bool> {
        let mut session = self.service.reads.session().await?;
        let Some(cluster) = session.cluster(cluster).await? else { return Ok(true) };
        match patched(&mut session, &mut Templates::of(&cluster.project), &cluster, &patch(&self.rollout.spec)).await {
            Ok(again) => Ok(identity(&again.manifest.spec) == identity(&cluster.spec)),
            Err(Error::Invalid(_)) => Ok(false),
            Err(other) => Err(other),
        }
    }

    /// Someone else has given it a spec since the rollout's last step.
    fn was_edited(&self, target: &Target, facts: &TargetFacts) -> bool {
        let has_it_all = target.state == RolloutClusterState::Updated
            || (target.state == RolloutClusterState::Updating
                && target.started_at.is_some()
                && target.steps.len() == 1);
        self.rollout.spec.changes_specs() && has_it_all && facts.generation != target.generation
    }
}

#[async_trait]
impl Fleet for Turn {
    type Error = Error;

    async fn read(&self) -> Result<Snapshot> {
        let mut targets = self.service.reads.session().await?.targets_with_facts(&self.rollout).await?;
        for (target, facts) in &mut targets {
            if let Some(facts) = facts.as_mut().filter(|facts| self.was_edited(target, facts)) {
                facts.has_change = self.has_change(target.uid).await?;
            }
        }
        Ok(Snapshot {
            spec: self.rollout.spec.clone(),
            progress: self.rollout.progress.clone(),
            targets,
            now: Utc::now(),
        })
    }

    async fn save(&self, snapshot: &Snapshot, changed: &[&Target]) -> Result<bool> {
        let (rollout, mut transaction) =
            (self.at(snapshot), self.service.writes.begin_for(&self.rollout.project).await?);
        if !transaction.save_progress(&rollout).await? {
            return Ok(false);
        }
        transaction.save_targets(&rollout, changed).await?;
        Ok(transaction.commit().await.map(|()| true)?)
    }

    async fn start(&self, snapshot: &Snapshot, target: &Target) -> Result<Attempt> {
        let (service, rollout, target) = (self.service.clone(), self.at(snapshot), target.clone());
        let memory =
            service.admit_request(&Caller::rollout(&rollout), Some(&rollout.project), Some(&target.name), 0).await?;
        memory.run(async move { service.start_step(&rollout, &target).await }.boxed()).await
    }

    fn observe(&self, cluster: Uuid) {
        // Turns come more often than a slow cluster answers, so any observation under way will do.
        self.service.observer.start(cluster, Duration::MAX);
    }
}
