//! Plans the turning on of encryption at rest, and the rotation of its key.
//!
//! The record moves one stage at a time, and only when every API server has been seen to run with the stage before.
//! So each of them reads whatever any other writes, wherever the job is cut off.

use super::{
    Goal, converge,
    diff::{HostDiff, needs_joining},
    drift::Findings,
    refusal,
    survey::Survey,
    waiting,
};
use crate::model::{
    action::{Action, ClusterAction, Harm, MachineAction, Program, RecordChange},
    desired::Rendering,
    drift::{Repair, ResourceKind},
    encryption::Encryption,
    errand::RestoreOrder,
    plan::Blocker,
    spec::API_SERVER,
};

/// Absent unless it is ours, and half-way.
pub fn unfinished<'a>(survey: &Survey<'a>) -> Option<&'a Encryption> {
    let (spec, record) = (survey.desired.spec, survey.desired.record);
    record.encryption.as_ref().filter(|it| !it.is_settled() && spec.own_encryption_config().is_none())
}

fn note(encryption: Encryption) -> Action {
    Action::Record(RecordChange::Encrypt { encryption, backup: None })
}

/// Returns the task after which the errand is under way. One that is half-way is finished, with no further key.
pub fn begin(
    survey: &Survey,
    rendering: &dyn Rendering,
    goal: Goal,
    program: &mut Program,
) -> Result<Option<usize>, Blocker> {
    let (mut pending, resumes) = (Program::default(), unfinished(survey).is_some());
    converge(survey, rendering, Goal { errand: None, ..goal }, &mut pending);
    let is_its_own = |action: &Action| {
        resumes && (action.rolls_a_node() || matches!(action, Action::Record(RecordChange::BeginRollout(_))))
    };
    let mut actions = pending.tasks.iter().map(|task| &task.action);
    let harm = actions.find(|action| action.harm() != Harm::None && !is_its_own(action)).map(Action::summary);
    let moves = survey.desired.spec.pinned_version().is_some_and(|pinned| pinned != *rendering.version());
    let lags = !survey.leaving.is_empty() || moves || (!resumes && !survey.has_settings_in_force());
    let obstacle = (pending.blockers.first().map(|blocker| blocker.message.clone()))
        .or(harm.map(|step| format!("a reconcile has more to do, such as: {step}")))
        .or(lags.then(|| "the spec has yet to be brought about: reconcile first".into()));
    if let Some(obstacle) = obstacle {
        return Err(refusal("clusterNotSettled", None, format!("the key of Secrets is not changed: {obstacle}")));
    }
    let name = format!("key-{}", &goal.job.simple().to_string()[20..]);
    let encryption = survey.desired.record.encryption.clone().unwrap_or_default();
    Ok((!resumes).then(|| program.add(note(encryption.with_new_key(name)), [])))
}

/// The change to the record that has to precede a restore, if any does.
pub fn for_restore(survey: &Survey, order: &RestoreOrder) -> Option<Action> {
    let live = survey.desired.record.encryption.as_ref();
    let encryption = Encryption::for_restore(live, order.encryption.as_ref()).filter(|merged| Some(merged) != live)?;
    Some(Action::Record(RecordChange::Encrypt { encryption, backup: Some(Box::new(order.clone())) }))
}

pub fn plan(survey: &Survey, rendering: &dyn Rendering, program: &mut Program) {
    let Some(encryption) = unfinished(survey).filter(|_| program.tasks.is_empty()) else { return };
    if laggard(survey, rendering).is_none() && survey.api.is_ok() {
        let rewrite =
            encryption.writes_with_newest().then(|| program.add(Action::Cluster(ClusterAction::RewriteSecrets), []));
        program.add(note(encryption.next()), rewrite);
    }
}

/// Keeps a job from ending half-way.
pub fn hold(survey: &Survey, rendering: &dyn Rendering, program: &mut Program) {
    if let Some(node) = unfinished(survey).filter(|_| program.is_empty()).and_then(|_| laggard(survey, rendering)) {
        let message = format!("the API server on {node} is not known to have the new key of Secrets");
        program.blockers.push(waiting("keyNotInForce", None, message));
    }
}

/// A controller whose API server may run with an earlier stage.
fn laggard(survey: &Survey, rendering: &dyn Rendering) -> Option<String> {
    let mut staying = survey.wanted.iter().filter(|host| host.pool.role.is_controller());
    let lagging = staying.find(|host| {
        !host.seen().is_some_and(|(machine, facts)| {
            let diff = HostDiff::new(survey, rendering, machine, facts);
            let has_files = diff.files.is_empty() && diff.restarts().is_empty() && diff.altered.is_empty();
            let runs_them = survey.is_current(machine, facts) && facts.flags.is_empty() && facts.is_serving();
            has_files && runs_them && !needs_joining(survey, machine, facts)
        })
    });
    let mut leaving = survey.leaving.iter().map(|leaver| &leaver.machine);
    let voting = leaving.find(|it| it.role.is_controller() && survey.is_member(it) != Some(false));
    lagging.map(|host| host.name()).or(voting.map(|machine| machine.node_name.clone()))
}

/// The restarts of each API server that the stages still to come will cost.
pub fn later_restarts(survey: &Survey) -> Vec<MachineAction> {
    let stages =
        unfinished(survey).map_or(0, |it| usize::from(!it.writes_with_newest()) + usize::from(it.keys.len() > 1));
    let programs = [API_SERVER.to_owned()].into();
    vec![MachineAction::Restart { files: Vec::new(), programs }; stages]
}

pub fn describe(survey: &Survey, findings: &mut Findings) {
    if unfinished(survey).is_some() {
        let (desired, actual) = (Some("enabled".into()), Some("changing".into()));
        findings.about(ResourceKind::Cluster, "api").differs("/encryption", desired, actual, Repair::Disruptive);
    }
}
