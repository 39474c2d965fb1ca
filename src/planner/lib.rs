//! Diff and plan, which are pure functions of the desired state and one observation, and the loop around them.
//!
//! A plan reaches as far as the facts allow. What depends on facts still to come, such as the pod range that a new
//! node will be given, is planned from the next observation.

mod addons;
mod charts;
pub mod cloud;
mod diff;
mod drift;
mod encryption;
pub mod executor;
pub mod files;
mod findings;
mod firewall;
mod fitness;
pub mod fleet;
mod forecast;
mod grow;
mod health;
mod hub;
mod identity;
mod index;
mod input;
pub mod managed;
mod objects;
mod operations;
mod preflight;
mod prepare;
mod quorum;
pub mod readers;
mod removal_impact;
mod repair;
mod requirements;
mod restart;
mod restore;
mod rollout;
mod shrink;
mod teardown;
mod texts;

pub use cloud::{drift::ALIVE, snapshot::snapshot};
pub use health::Trouble;
pub use input::NOT_OBSERVED;
use input::{PlanningInput, Standing};
use kubewright_core::{
    action::{Action, Blocker, ClusterAction, Impact, PlanGraph, RecordChange},
    api::{
        cluster::{Health, Report},
        problem::some_of,
    },
    code::Code,
    desired::{Desired, Rendering},
    observation::{Observation, Unknown},
    operation::Operation,
    record::InstalledAddons,
    spec::Login,
};
pub use removal_impact::{RemovalImpact, removal_impact};
pub use shrink::endpoint_in_use;
pub use texts::compare_texts;
use uuid::Uuid;

#[derive(Clone, Copy, Default)]
pub struct Goal<'a> {
    pub delete: bool,
    /// Forget hosts that are leaving and do not answer, without resetting them.
    pub abandon_unreachable: bool,
    /// Servers and managed pools may go although they have local volumes.
    pub allow_removal: bool,
    /// Take over others' pools where the spec names them.
    pub adopt: bool,
    /// Leave upgrades to a reconcile.
    pub correcting: bool,
    /// The upgrade that the channel offers may begin.
    pub follow_channel: bool,
    pub operation: Option<&'a Operation>,
    pub job: Uuid,
}

impl Goal<'_> {
    /// Whether the job was asked to bring about all of the spec.
    fn is_thorough(self) -> bool {
        self.operation.is_none() && !self.correcting
    }

    /// Whether the job fails if it ends on a broken cluster. The others are ways to mend one, or to save its data.
    fn needs_health(self) -> bool {
        use Operation::{ApproveHostKey, Backup, Drain, Uncordon};
        !self.delete
            && !matches!(self.operation, Some(Drain { .. } | Uncordon { .. } | Backup(_) | ApproveHostKey { .. }))
    }

    fn may_destroy(self, machines: &str, claims: &[String]) -> Result<(), Blocker> {
        if claims.is_empty() || self.allow_removal {
            return Ok(());
        }
        let claims = some_of(claims, 10, ", ");
        let message = format!("{machines} has the only data of {claims}: move it, or give it up with allowRemoval");
        Err(refusal(Code::RemovalNotAllowed, None, message))
    }
}

pub fn plan(desired: &Desired, observation: &Observation, goal: Goal) -> PlanGraph {
    let mut graph = changes(PlanningInput::new(desired, Some(observation)), goal);
    if goal.needs_health() && is_at_end(&graph, goal) && trouble(desired, observation).is_some() {
        graph.add(Action::Cluster(ClusterAction::AwaitHealthy), []);
    }
    graph
}

/// The plan of a reconcile, and after it every disruptive or destructive step that later plans will hold.
pub fn preview(desired: &Desired, observation: &Observation, goal: Goal) -> PlanGraph {
    let mut graph = plan(desired, observation, goal);
    forecast::append(&PlanningInput::new(desired, Some(observation)), goal, &mut graph);
    graph
}

pub fn warnings(desired: &Desired, observation: &Observation) -> Vec<String> {
    let input = PlanningInput::new(desired, Some(observation));
    if desired.spec.distribution.has_hosts { requirements::warnings(&input) } else { managed::warnings(&input) }
}

/// Whether its nodes can run the upgrade that its channel offers.
pub fn can_take_offer(desired: &Desired, observation: &Observation) -> bool {
    requirements::of_offer(&PlanningInput::new(desired, Some(observation))).is_none()
}

/// What keeps a cluster from being known to work.
pub fn trouble(desired: &Desired, observation: &Observation) -> Option<Trouble> {
    health::trouble(&PlanningInput::new(desired, Some(observation)))
}

/// For an observation that has left nothing to do.
pub fn installed_addons(desired: &Desired, observation: &Observation) -> Option<InstalledAddons> {
    addons::installed(&PlanningInput::new(desired, Some(observation)))
}

/// Whether the job has nothing left that it could do. A correction takes no harmful step, nor any that follows one.
fn is_at_end(graph: &PlanGraph, goal: Goal) -> bool {
    let is_left = |action: &Action| action.impact() != Impact::None || action.is_wait();
    let mut first = graph.tasks.iter().filter(|task| task.after.is_empty());
    graph.is_empty() || (goal.correcting && first.all(|task| is_left(&task.action)))
}

fn changes(input: PlanningInput, goal: Goal) -> PlanGraph {
    let (desired, mut graph) = (input.desired, PlanGraph::default());
    if goal.delete && !hub::leave(&input, goal, &mut graph) {
        return graph;
    }
    match (desired.rendering, goal.operation) {
        _ if !desired.spec.distribution.has_hosts => managed::plan(&input, goal, &mut graph),
        _ if goal.delete => teardown::plan(&input, goal, &mut graph),
        (None, _) => {
            graph.blockers.push(waiting(Code::VersionUnresolved, None, "the channel has not given a version".into()));
        }
        (Some(rendering), Some(operation)) => {
            operations::plan(input, rendering, operation, goal, &mut graph);
            return graph;
        }
        (Some(rendering), None) => converge(&input, rendering, goal, &mut graph),
    }
    if !goal.delete && frozen(&input).is_none() {
        hub::plan(&input, goal, &mut graph);
    }
    graph
}

/// For an operation, this removes and upgrades nothing.
fn converge(input: &PlanningInput, rendering: &dyn Rendering, goal: Goal, graph: &mut PlanGraph) {
    let record = input.desired.record;
    graph.blockers.extend(input.wanted.iter().flat_map(|host| match &host.standing {
        Standing::Unknown(unknown) => vec![unseen(&host.login, unknown)],
        Standing::Refused(blockers) => blockers.clone(),
        Standing::Busy => vec![busy(&host.login)],
        Standing::Displaced => {
            let message = format!("{} joins once the machine that it replaces has left", host.login.name());
            vec![waiting(Code::Replacing, Some(&host.login), message)]
        }
        Standing::Seen(_) => Vec::new(),
    }));
    if let Some(blocker) = frozen(input) {
        graph.blockers.insert(0, blocker);
    } else if let Some(blocker) =
        requirements::of_release(input.desired.spec, rendering.version()).filter(|_| !record.may_be_initialised())
    {
        graph.blockers.push(blocker);
    } else if let refusals @ [_, ..] = &preflight::node_refusals(input)[..] {
        graph.blockers.splice(..0, refusals.iter().cloned());
    } else if !record.established {
        cloud::plan(input, goal, graph);
        grow::found(input, rendering, goal, graph);
    } else if repair::reclaim_controllers(input, graph) {
        // Changes to etcd are steps on some other controller, so they wait for every claim to be back.
    } else {
        let enrolled = grow::enroll(input, None, graph);
        let mut releases = prepare::Releases::default();
        repair::plan(input, rendering, enrolled, &mut releases, graph);
        // A node that joins takes its settings from the cluster.
        if addons::plan(input, graph) {
            grow::extend(input, rendering, enrolled, &mut releases, graph);
        }
        cloud::plan(input, goal, graph);
        if goal.operation.is_none() {
            objects::plan(input, graph);
            charts::plan(input, graph);
            shrink::plan(input, &input.leaving, goal, graph);
        }
        if let (Ok(api), None) = (input.api, &record.state_id) {
            graph.add(Action::Record(RecordChange::Identify(api.state_id.clone())), []);
        }
        if goal.is_thorough() {
            restart::plan(input, rendering, graph);
            encryption::plan(input, rendering, graph);
            rollout::plan(input, rendering, goal, graph);
            encryption::hold(input, rendering, graph);
        }
    }
}

/// Why nothing but a restore may change the cluster.
fn frozen(input: &PlanningInput) -> Option<Blocker> {
    let message = "the API serves other data than this cluster's, as after a controller has lost /var/lib/etcd: \
        nothing is changed until the data is back, or a backup is restored";
    input.state_was_replaced().then(|| refusal(Code::StateReplaced, None, message.into()))
}

pub fn report(
    desired: &Desired,
    observation: Option<&Observation>,
    generation: i64,
    before: Option<&Health>,
) -> Report {
    let input = PlanningInput::new(desired, observation);
    if !desired.spec.distribution.has_hosts {
        let (health, nodes) = managed::health(&input, generation, before);
        return Report { drift: drift::describe(&input), health, nodes };
    }
    let nodes = health::nodes(&input);
    let health = health::summarize(&input, &nodes, generation, before);
    Report { drift: drift::describe(&input), health, nodes }
}

fn waiting(code: Code, host: Option<&Login>, message: String) -> Blocker {
    Blocker { code, host: host.map(Login::name), message, terminal: false }
}

fn refusal(code: Code, host: Option<&Login>, message: String) -> Blocker {
    Blocker { terminal: true, ..waiting(code, host, message) }
}

fn unseen(host: &Login, unknown: &Unknown) -> Blocker {
    Blocker { terminal: unknown.code.is_terminal(), ..waiting(unknown.code.into(), Some(host), unknown.reason.clone()) }
}

/// For a failed read that concerns no single host, such as of a cloud or a hub.
fn unavailable(unknown: &Unknown) -> Blocker {
    Blocker { terminal: unknown.code.is_terminal(), ..waiting(unknown.code.into(), None, unknown.reason.clone()) }
}

fn busy(host: &Login) -> Blocker {
    waiting(Code::HostBusy, Some(host), format!("{} is still running an earlier step", host.name()))
}

/// Where a caller reaches the API, and whether the servers' certificates are sure to name that address.
pub fn api_address(desired: &Desired, observation: &Observation) -> Option<(String, bool)> {
    health::api_address(&PlanningInput::new(desired, Some(observation)))
}
