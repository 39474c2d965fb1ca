//! Diff and plan: pure functions of the desired state and one observation.
//!
//! A plan reaches as far as the facts allow. What depends on facts still to come, such as the pod range that a new
//! node will be given, is planned from the next observation.

mod diff;
mod drift;
mod grow;
mod health;
mod preflight;
mod quorum;
mod repair;
mod shrink;
mod survey;
mod teardown;

use crate::model::{
    action::{Action, Program, RecordChange},
    cluster::{Health, Report},
    desired::Desired,
    observation::{Observation, Unknown},
    plan::Blocker,
    record::MachineId,
    spec::Login,
};
use std::collections::HashSet;
use survey::{Standing, Survey};

#[derive(Clone, Copy, Default)]
pub struct Goal {
    pub delete: bool,
    /// Forget hosts that are leaving and do not answer, without resetting them.
    pub abandon_unreachable: bool,
}

pub fn plan(desired: &Desired, observation: &Observation, goal: Goal) -> Program {
    let survey = Survey::new(desired, Some(observation));
    let mut program = Program::default();
    if goal.delete {
        teardown::plan(&survey, goal, &mut program);
        return program;
    }
    let Some(rendering) = desired.rendering else {
        program.blockers.push(waiting("versionUnresolved", None, "the channel has not given a version".into()));
        return program;
    };
    program.blockers.extend(survey.wanted.iter().flat_map(|host| match &host.standing {
        Standing::Unknown(unknown) => vec![unseen(&host.login, unknown)],
        Standing::Refused(blockers) => blockers.clone(),
        Standing::Busy => vec![busy(&host.login)],
        Standing::Displaced => {
            let message = format!("{} joins once the machine that it replaces has left", host.login.name());
            vec![waiting("replacing", Some(&host.login), message)]
        }
        Standing::Seen(_) => Vec::new(),
    }));
    if survey.state_was_replaced() {
        let message = "the API serves other data than this cluster's, as after a controller has lost /var/lib/etcd: \
            nothing is changed until the data is back";
        program.blockers.insert(0, refusal("stateReplaced", None, message.into()));
    } else if desired.record.established && repair::reclaim_controllers(&survey, &mut program) {
        // Changes to etcd are steps on some other controller, so they wait for every claim to be back.
    } else if desired.record.established {
        let enrolled = grow::enroll(&survey, None, &mut program);
        let mut releases = grow::Releases::default();
        repair::plan(&survey, rendering, enrolled, &mut releases, &mut program);
        grow::extend(&survey, rendering, enrolled, &mut releases, &mut program);
        shrink::plan(&survey, goal, &mut program);
        if let (Ok(api), None) = (survey.api, &desired.record.state_id) {
            program.add(Action::Record(RecordChange::Identify(api.state_id.clone())), []);
        }
    } else {
        grow::found(&survey, rendering, goal, &mut program);
    }
    program
}

pub fn report(
    desired: &Desired,
    observation: Option<&Observation>,
    generation: i64,
    before: Option<&Health>,
) -> Report {
    let survey = Survey::new(desired, observation);
    let nodes = health::nodes(&survey);
    let health = health::summarize(&survey, &nodes, generation, before);
    Report { drift: drift::describe(&survey), health, nodes }
}

fn waiting(code: &str, host: Option<&Login>, message: String) -> Blocker {
    Blocker { code: code.into(), host: host.map(Login::name), message, terminal: false }
}

fn refusal(code: &str, host: Option<&Login>, message: String) -> Blocker {
    Blocker { terminal: true, ..waiting(code, host, message) }
}

fn unseen(host: &Login, unknown: &Unknown) -> Blocker {
    Blocker {
        terminal: unknown.code.is_terminal(),
        ..waiting(unknown.code.as_str(), Some(host), unknown.reason.clone())
    }
}

fn busy(host: &Login) -> Blocker {
    waiting("hostBusy", Some(host), format!("{} is still running an earlier step", host.name()))
}

pub fn staying(desired: &Desired, observation: &Observation) -> HashSet<MachineId> {
    Survey::new(desired, Some(observation)).wanted.iter().filter_map(|host| Some(host.recorded?.id)).collect()
}

/// Where a caller reaches the API, and whether the servers' certificates are sure to name that address.
pub fn api_address(desired: &Desired, observation: &Observation) -> Option<(String, bool)> {
    health::api_address(&Survey::new(desired, Some(observation)))
}
