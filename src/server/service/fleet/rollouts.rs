//! Starting, reading and steering rollouts.

use super::Templates;
use crate::service::{AuditedAction, Caller, Conflict, Error, Name, Page, Result, Service, check_new_name};
use bytes::Bytes;
use chrono::Utc;
use kubewright_core::{
    api::{
        access::AccessRole,
        problem::FieldError,
        rollout::{
            Rollout, RolloutCluster, RolloutClusterList, RolloutClusterState, RolloutList, RolloutMetadata,
            RolloutSpec, RolloutState, RolloutStatus, StageStatus,
        },
    },
    rollout::{Progress, ProgressNotes, Target},
    spec::{API_VERSION, ROLLOUT_KIND},
};
use kubewright_planner::fleet::verbs::{self, Verb};
use kubewright_providers::document::Document;
use kubewright_store::{Session, StoredRollout};
use uuid::Uuid;

const MAX_ROLLOUTS: i64 = 1_000;

impl Service {
    /// Also says whether that started it.
    pub async fn put_rollout(&self, caller: &Caller, name: Name<'_>, text: Bytes) -> Result<(Rollout, bool)> {
        caller.needs(AccessRole::Operator, name.project)?;
        check_new_name(name.name)?;
        let given = name.name.to_owned();
        let read = move || Ok(Document::parse(&text).and_then(|it| Ok((it.rollout(Some(&given))?, it)))?);
        let (mut spec, document) = self.compute(name.project, read).await?;
        let mut transaction = self.write_in(name.project).await?;
        transaction.lock_fleet(name.project).await?;
        let existing = transaction.rollout(name.project, name.name).await?;
        let (is_new, mut templates) = (existing.is_none(), Templates::of(name.project));
        settle(&mut transaction, &mut templates, &mut spec, existing.as_ref())
            .await
            .map_err(|error| located(error, &document))?;
        let rollout = match existing {
            Some(existing) => existing,
            None => add(&mut transaction, caller, name, spec).await.map_err(|error| located(error, &document))?,
        };
        let view = view(&mut transaction, rollout).await?;
        caller.commit(transaction, AuditedAction::on("put_rollout", "rollouts", name)).await.map(|()| (view, is_new))
    }

    pub async fn rollout(&self, caller: &Caller, name: Name<'_>) -> Result<Rollout> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let mut session = self.reads.session().await?;
        let rollout = find(&mut session, name).await?;
        view(&mut session, rollout).await
    }

    pub async fn rollouts(&self, caller: &Caller, project: &str, page: &Page) -> Result<RolloutList> {
        caller.needs(AccessRole::Viewer, project)?;
        let mut session = self.read_in(project).await?;
        let mut stored = session.rollouts(project, &page.after_name()?, page.rows_to_fetch()?).await?;
        let (next_cursor, mut items) = (page.cut(&mut stored, |it| it.name.clone()), Vec::new());
        for rollout in stored {
            items.push(view(&mut session, rollout).await?);
        }
        Ok(RolloutList { items, next_cursor })
    }

    pub async fn rollout_clusters(
        &self,
        caller: &Caller,
        name: Name<'_>,
        state: Option<RolloutClusterState>,
        page: &Page,
    ) -> Result<RolloutClusterList> {
        caller.needs(AccessRole::Viewer, name.project)?;
        let mut session = self.reads.session().await?;
        let (rollout, state) = (find(&mut session, name).await?, state.map(RolloutClusterState::as_str));
        let mut targets = session.targets(rollout.id, state, &page.after_name()?, Some(page.rows_to_fetch()?)).await?;
        let next_cursor = page.cut(&mut targets, |it| it.name.clone());
        let item = |Target { name, stage, state, message, job, .. }| RolloutCluster {
            name,
            stage: rollout.spec.stages[stage].name.clone(),
            state,
            message,
            job_id: job,
        };
        Ok(RolloutClusterList { items: targets.into_iter().map(item).collect(), next_cursor })
    }

    pub async fn steer_rollout(&self, caller: &Caller, name: Name<'_>, verb: Verb) -> Result<Rollout> {
        caller.needs(AccessRole::Operator, name.project)?;
        let mut transaction = self.write_in(name.project).await?;
        let mut rollout = find(&mut transaction, name).await?;
        let entry = |action| AuditedAction::on(action, "rollouts", name);
        let entry = match &verb {
            Verb::Approve(stage) if rollout.spec.stages.iter().all(|it| it.name != *stage) => {
                let names = Vec::from_iter(rollout.spec.stages.iter().map(|it| it.name.as_str()));
                return Err(Error::invalid(
                    "/stage",
                    format!("expected one of the rollout's stages: {}", names.join(", ")),
                ));
            }
            Verb::Approve(stage) => entry("approve_rollout").noting(format!("stage {stage}")),
            Verb::Pause => entry("pause_rollout"),
            Verb::Resume => entry("resume_rollout"),
            Verb::Abort => entry("abort_rollout"),
            Verb::Revert { .. } => entry("revert_rollout"),
        };
        let before = transaction.targets(rollout.id, None, "", None).await?;
        let mut targets = before.clone();
        verbs::apply(&verb, &caller.name, &rollout.spec, &mut rollout.progress, &mut targets)
            .map_err(Conflict::RolloutState)?;
        let changed: Vec<_> =
            targets.iter().zip(&before).filter(|(now, before)| now != before).map(|(now, _)| now).collect();
        transaction.save_progress(&rollout).await?;
        transaction.save_targets(&rollout, &changed).await?;
        transaction.wake_rollout(rollout.id).await?;
        let view = view(&mut transaction, rollout).await?;
        caller.commit(transaction, entry).await.map(|()| view)
    }

    /// Its clusters stay as they are, and it can no longer be reverted.
    pub async fn delete_rollout(&self, caller: &Caller, name: Name<'_>) -> Result<()> {
        caller.needs(AccessRole::Operator, name.project)?;
        let mut transaction = self.write_in(name.project).await?;
        let StoredRollout { id, progress: Progress { state, .. }, .. } = find(&mut transaction, name).await?;
        if !state.has_ended() && state != RolloutState::Failed {
            return Err(
                Conflict::RolloutState(format!("the rollout's state is {}; abort it first", state.as_str())).into()
            );
        }
        transaction.delete_rollout(id).await?;
        caller.commit(transaction, AuditedAction::on("delete_rollout", "rollouts", name)).await
    }
}

pub async fn find(session: &mut Session, name: Name<'_>) -> Result<StoredRollout> {
    name.could_exist("rollout")?;
    session.rollout(name.project, name.name).await?.ok_or_else(|| Error::not_found("rollout", name.name))
}

pub fn located(error: Error, document: &Document) -> Error {
    if let Error::Invalid(errors) = error { Error::Invalid(document.locate(errors)) } else { error }
}

/// Fills in the template's revision, and refuses a spec other than that of an `existing` rollout.
pub async fn settle(
    session: &mut Session,
    templates: &mut Templates<'_>,
    spec: &mut RolloutSpec,
    existing: Option<&StoredRollout>,
) -> Result<()> {
    if let Some(template) = &mut spec.cluster_template {
        template.revision = match existing {
            Some(existing) => template.revision.or(existing.spec.cluster_template.as_ref().and_then(|it| it.revision)),
            None => Some(templates.require(session, &template.name, template.revision).await?.0),
        };
    }
    if existing.is_some_and(|it| it.spec != *spec) { Err(Conflict::RolloutExists.into()) } else { Ok(()) }
}

/// The clusters that it would have if it started now, in order of name.
pub async fn select(session: &mut Session, project: &str, spec: &RolloutSpec) -> Result<Vec<Target>> {
    let candidates =
        session.rollout_candidates(project, spec.cluster_template.as_ref().map(|it| it.name.as_str())).await?;
    let stage_of = spec.stage_finder();
    let selected = candidates.into_iter().filter_map(|it| Some((stage_of(&it.labels)?, it)));
    Ok(selected
        .map(|(stage, it)| Target { uid: it.uid, name: it.name, stage, revision: it.revision, ..Target::default() })
        .collect())
}

pub fn empty_stages(spec: &RolloutSpec, targets: &[Target]) -> Vec<usize> {
    (0..spec.stages.len()).filter(|stage| targets.iter().all(|target| target.stage != *stage)).collect()
}

async fn add(transaction: &mut Session, caller: &Caller, name: Name<'_>, spec: RolloutSpec) -> Result<StoredRollout> {
    if transaction.count_revisions_and_rollouts(name.project).await?.1 >= MAX_ROLLOUTS {
        return Err(Conflict::LimitReached(format!(
            "a project has at most {MAX_ROLLOUTS} rollouts; delete some that have ended"
        ))
        .into());
    }
    let targets = select(transaction, name.project, &spec).await?;
    // A misspelt canary would let the change go untried to the next stage.
    let of = spec.cluster_template.as_ref().map(|it| format!(" of the template {}", it.name)).unwrap_or_default();
    let refusal = |stage| {
        FieldError::new(
            format!("/spec/stages/{stage}/selector"),
            format!("selects no cluster{of} that an earlier stage leaves"),
        )
    };
    let errors: Vec<_> = empty_stages(&spec, &targets).into_iter().map(refusal).collect();
    if !errors.is_empty() {
        return Err(errors.into());
    }
    let notes = ProgressNotes { message: format!("started by {}", caller.name), ..ProgressNotes::default() };
    let rollout = StoredRollout {
        id: Uuid::new_v4(),
        project: name.project.into(),
        name: name.name.into(),
        spec,
        progress: Progress { state: RolloutState::Running, stage: 0, version: 0, notes },
        created_by: caller.name.clone(),
        created_at: Utc::now(),
    };
    transaction.add_rollout(&rollout).await?;
    transaction.save_targets(&rollout, &Vec::from_iter(&targets)).await?;
    find(transaction, name).await
}

async fn view(session: &mut Session, rollout: StoredRollout) -> Result<Rollout> {
    let counts = session.rollout_counts(&rollout).await?;
    let StoredRollout {
        id, name, spec, progress: Progress { state, stage, notes, .. }, created_by, created_at, ..
    } = rollout;
    let stages = spec.stages.iter().zip(counts).map(|(it, clusters)| StageStatus {
        name: it.name.clone(),
        clusters,
        approved_by: notes.approvals.get(&it.name).cloned(),
    });
    Ok(Rollout {
        api_version: API_VERSION.into(),
        kind: ROLLOUT_KIND.into(),
        metadata: RolloutMetadata { name, uid: id, created_by, created_at },
        status: RolloutStatus {
            state,
            stage: spec.stages[stage].name.clone(),
            stages: stages.collect(),
            message: notes.message,
        },
        spec,
    })
}
