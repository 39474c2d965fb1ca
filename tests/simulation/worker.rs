//! One run of the real executor, with the model behind its effects and its journal.

use super::{
    commands::Command,
    history::Sabotage,
    honesty::Preview,
    world::{Backup, CA, Database, World, blank, host_at},
};
use async_trait::async_trait;
use kubewright_core::{
    action::{Action, ClusterAction, MachineAction},
    api::{job::JobKind, plan::Step},
    cloud::InstalledAddon,
    desired::DesiredState,
    encryption::{Encryption, FIRST_KEY},
    failure::{Effect, Failure, FailureKind},
    observation::{Fact, HostFacts, Observation, Readiness, Unknown, UnknownCode},
    operation::{Operation, RestoreOrder},
    record::{AppliedRevision, Machine, Record},
    template,
    version::Version,
};
use kubewright_planner as planner;
use kubewright_planner::{
    Goal, executor,
    executor::{Effects, Journal, JournalError, Keys, Outcome, Run, StepResult},
};
use kubewright_providers::{ResolvedCluster, spec::ObjectId};
use rand::RngExt;
use std::{
    collections::BTreeMap,
    future::{pending, poll_fn},
    pin::Pin,
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, Waker},
};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

pub struct Worker {
    run: Pin<Box<dyn Future<Output = Result<Outcome, JournalError>>>>,
    crashed: Arc<AtomicBool>,
    pub stop: CancellationToken,
}

pub struct Backend {
    world: Arc<Mutex<World>>,
    pub epoch: i64,
    /// The host that the job replaces, whether or not it answers.
    given_up: Option<usize>,
    crashed: Arc<AtomicBool>,
    /// The last observation, and `World::mishaps` and whether no read could be stale when it began.
    seen: Mutex<Option<(Observation, u64, bool)>>,
    /// What was broken all through the last observation.
    breakage: Mutex<Option<String>>,
}

pub fn scope(world: &World) -> ResolvedCluster {
    let Database { spec, record, .. } = &world.database;
    let mut last = world.last_scope.borrow_mut();
    let is_alike = |it: &ResolvedCluster| *it.given == *spec && it.record == *record;
    last.take_if(|it| !is_alike(it));
    last.get_or_insert_with(|| ResolvedCluster::new(Uuid::nil(), "demo".into(), spec.clone().into(), record.clone()))
        .clone()
}

/// All at one moment.
pub fn observation(world: &mut World, scope: &ResolvedCluster) -> Observation {
    let hosts = scope.routes().into_iter().map(|(route, (login, _))| (route, world.probe(&login, None))).collect();
    with_api(world, scope, hosts)
}

fn with_api(world: &mut World, scope: &ResolvedCluster, hosts: BTreeMap<String, Fact<HostFacts>>) -> Observation {
    let not_created = || Err(Unknown::new(UnknownCode::ApiUnavailable, "not created"));
    let mut api = if scope.record.established { world.api() } else { not_created() };
    api.iter_mut().for_each(|api| api.objects = world.object_facts(&scope.spec, &scope.record));
    Observation {
        observed_at: world.now(),
        hub: world.hub_facts(scope, api.as_ref().err()),
        hosts,
        api,
        cloud: world.cloud_facts(scope),
        managed: world.read_service(&scope.record.managed),
        scope: scope.spec.scope(),
        config_secrets: String::new(),
    }
}

impl Worker {
    /// Takes the cluster over from whoever had it.
    pub fn start(shared: &Arc<Mutex<World>>, kind: JobKind, operation: Option<(Uuid, Operation)>) -> Self {
        let mut world = shared.lock().unwrap();
        world.database.epoch += 1;
        let (scope, epoch) = (scope(&world), world.database.epoch);
        world.story.push(format!("run {epoch} starts: {kind:?}"));
        let (stop, crashed) = (CancellationToken::new(), Arc::new(AtomicBool::new(false)));
        // A job goes on over several runs, until one ends it.
        let (job, operation) = operation.map_or((world.job, None), |(job, operation)| (job, Some(operation)));
        let given_up = if let Some(Operation::Replace { node, .. }) = &operation { Some(host_at(node)) } else { None };
        let (abandon_unreachable, plain) = (given_up.is_some(), Run::new(job, kind));
        let run = Run { operation, epoch, abandon_unreachable, stop: stop.clone(), ..plain };
        let backend = Backend {
            world: shared.clone(),
            epoch,
            given_up,
            crashed: crashed.clone(),
            seen: Mutex::default(),
            breakage: Mutex::default(),
        };
        Self { run: Box::pin(async move { backend.run(scope, &run).await }), crashed, stop }
    }

    /// Ready with nothing if it crashed or was fenced.
    pub fn poll(&mut self) -> Poll<Option<Outcome>> {
        match self.run.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            _ if self.crashed.load(Ordering::Relaxed) => Poll::Ready(None),
            progress => progress.map(Result::ok),
        }
    }
}

pub async fn next_tick() {
    let mut waited = false;
    poll_fn(|context| {
        context.waker().wake_by_ref();
        if std::mem::replace(&mut waited, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

impl Backend {
    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    async fn run(&self, scope: ResolvedCluster, run: &Run) -> Result<Outcome, JournalError> {
        if run.kind == JobKind::Reconcile && self.world().is_calm && self.world().preview.is_none() {
            self.preview(scope.clone(), run).await;
        }
        let outcome = executor::converge(self, scope, run, self).await;
        // A managed service's API need not be open to a correction.
        let is_exempt = matches!(run.kind, JobKind::Delete | JobKind::Backup)
            || (run.kind == JobKind::Correct && self.world().hosts.is_empty());
        let answers_for_health = !is_exempt && matches!(outcome, Ok(Outcome::Succeeded));
        if let Some(breakage) = self.breakage.lock().unwrap().take().filter(|_| answers_for_health) {
            self.world().require(false, || format!("run {} succeeded although {breakage}", self.epoch));
        }
        outcome
    }

    /// As `Clients::preview` does.
    async fn preview(&self, mut scope: ResolvedCluster, run: &Run) {
        let record = executor::versions::take_in(self, &scope, Some(run.requested_at)).await.unwrap();
        scope.amend(|known| *known = record);
        let mut world = self.world();
        let (seen, goal) =
            (observation(&mut world, &scope), Goal { follow_channel: true, allow_removal: true, ..Goal::default() });
        // Its blockers say that it is blind, and the next run makes another.
        if scope.record.established && seen.api.is_err() {
            return;
        }
        let planning =
            if world.sabotage == Some(Sabotage::PreviewStopsAtFirstPlan) { planner::plan } else { planner::preview };
        let graph = planning(&scope.desired(), &seen, goal);
        let ids: Vec<_> = graph.tasks.iter().map(|task| task.action.id()).collect();
        world.story.push(format!("the preview: {}", ids.join(" ")));
        world.preview = Some(Preview::of(&graph, world.serial));
    }

    pub fn goes_wrong(&self) -> bool {
        let mut world = self.world();
        let flakiness = world.flakiness;
        world.random.random_ratio(flakiness, 300)
    }

    /// Whether it still has the cluster, and nothing has befallen that since a little before its last observation.
    pub fn is_foreseeable(&self, world: &World) -> bool {
        self.epoch == world.database.epoch
            && self.seen.lock().unwrap().as_ref().is_some_and(|(_, it, was_still)| *it == world.mishaps && *was_still)
            && world.services_are_still()
    }

    pub fn with_observation<T>(&self, read: impl FnOnce(&Observation) -> T) -> T {
        read(&self.seen.lock().unwrap().as_ref().unwrap().0)
    }

    /// A point at which the worker may die.
    pub async fn moment(&self) {
        let is_due = {
            let mut world = self.world();
            world.moments += 1;
            world.crash_at == Some(world.moments)
        };
        if is_due || self.crashed.load(Ordering::Relaxed) {
            self.crashed.store(true, Ordering::Relaxed);
            pending::<()>().await;
        }
    }

    async fn write(&self, change: impl FnOnce(&mut World)) -> Result<(), JournalError> {
        self.moment().await;
        self.fence()?;
        change(&mut self.world());
        self.moment().await;
        Ok(())
    }

    fn fence(&self) -> Result<(), JournalError> {
        let is_current = self.world().database.epoch == self.epoch && !self.crashed.load(Ordering::Relaxed);
        if is_current { Ok(()) } else { Err(JournalError::Fenced) }
    }

    async fn on_host(&self, scope: &ResolvedCluster, machine: &Arc<Machine>, action: &MachineAction) -> Effect {
        let (saw_api, planned_after) =
            self.seen.lock().unwrap().as_ref().map(|(seen, at, _)| (seen.api.is_ok(), *at)).unwrap();
        let (late, repeated) = (self.goes_wrong(), self.goes_wrong());
        let id = {
            let mut world = self.world();
            let (id, delay) = (world.next_serial(), if late { world.random.random_range(1..80) } else { 0 });
            let (epoch, machine, action) = (self.epoch, machine.clone(), action.clone());
            let has_flag = scope.record.encryption.is_some();
            let critical_value = world
                .distribution
                .critical_setting
                .is_some_and(|key| scope.spec.config.get(key).is_some_and(|it| it == true));
            world.in_flight.push(Command {
                id,
                epoch,
                machine,
                action,
                planned_after,
                saw_api,
                has_flag,
                critical_value,
                stage: 0,
                delay,
            });
            id
        };
        self.moment().await;
        if late {
            return Err(Failure::new(FailureKind::Lost, "no reply"));
        }
        let reply = loop {
            next_tick().await;
            if let Some(reply) = self.world().replies.remove(&id) {
                break reply;
            }
        };
        if repeated && reply.is_ok() { Box::pin(self.on_host(scope, machine, action)).await } else { reply }
    }

    fn on_api(&self, scope: &ResolvedCluster, action: &Action) -> Effect {
        let mut world = self.world();
        let (api, epoch) = (world.api().map_err(|unknown| Failure::waiting(unknown.reason))?, world.database.epoch);
        let all = |names: &[String], wanted: Option<Readiness>| {
            let has_arrived =
                |name| api.nodes.get(name).is_some_and(|node| wanted.is_none_or(|it| it == node.readiness));
            if names.iter().all(has_arrived) { Ok(String::new()) } else { Err(Failure::waiting("nodes")) }
        };
        match action {
            Action::Cluster(ClusterAction::AwaitRegistered(names)) => return all(names, None),
            Action::Cluster(ClusterAction::AwaitReady(nodes)) => {
                return all(&Vec::from_iter(nodes.iter().map(|(name, _)| name.clone())), Some(Readiness::Ready));
            }
            Action::Cluster(ClusterAction::Backup { via, .. }) => {
                // The snapshot is a step on a host, which refuses an old epoch.
                if world.hosts[host_at(&via.login.address)].facts.epoch > self.epoch {
                    return Err(Failure::retryable("refused by the guard"));
                }
                let (cluster, record) = (world.cluster.clone(), scope.record.clone());
                let applied_revision =
                    AppliedRevision::new(record.version.clone().unwrap().version, record.settings.clone().unwrap());
                // A restore names one backup, whatever is taken after it.
                if !world.database.restoring {
                    world.backup = Some(Backup { cluster, record, applied_revision });
                }
            }
            // Nothing fences the API, or finds what a frozen worker has applied once that is off the record.
            Action::Cluster(ClusterAction::ApplyObject(it) | ClusterAction::ApplyCorefile(it))
                if self.epoch != epoch && !world.database.record.objects.contains_key(&ObjectId::of(it).key()) => {}
            Action::Cluster(ClusterAction::ApplyObject(it) | ClusterAction::ApplyCorefile(it)) => {
                drop(world.cluster.objects.insert(ObjectId::of(it).key(), it.clone()))
            }
            Action::Cluster(ClusterAction::RestoreAddon { .. }) => world.cluster.has_dns = true,
            Action::Cluster(ClusterAction::RewriteSecrets) => world.rewrite_secrets(),
            Action::Cluster(ClusterAction::PruneObject(id)) => drop(world.cluster.objects.remove(&id.key())),
            Action::Cluster(ClusterAction::DeleteNodes(names)) => names.iter().for_each(|name| world.delete_node(name)),
            Action::Machine(_, MachineAction::Drain { .. }) if world.budget_blocks => {
                return Err(Failure::terminal("a disruption budget keeps a pod"));
            }
            Action::Cluster(ClusterAction::Adjust(which)) => drop(world.cluster.adjustments.insert(*which)),
            Action::Machine(machine, MachineAction::DeleteNode { .. }) => {
                world.check_node_deletion(&machine.node_name, self.epoch == epoch);
                world.delete_node(&machine.node_name);
            }
            Action::Machine(machine, action) => {
                if let Some(node) = world.cluster.nodes.get_mut(&machine.node_name) {
                    *node = match action {
                        MachineAction::ApplyTemplate { template: wanted, .. } => template::applied(wanted, node),
                        _ => template::cordoned(node),
                    };
                }
            }
            other => panic!("{other:?} is no call to the API"),
        }
        Ok(String::new())
    }
}

#[async_trait]
impl Effects for Backend {
    type Scope = ResolvedCluster;

    /// The model's hosts take no values from credentials.
    fn use_keys(&self, _: &mut ResolvedCluster, _: Vec<u8>) {}

    async fn resolve_channel(&self, _: &ResolvedCluster, _: &str) -> Result<Version, Failure> {
        if self.goes_wrong() {
            Err(Failure::retryable("the channel server is down"))
        } else {
            Ok(self.world().channel.clone())
        }
    }

    async fn resolve_addons(&self, _: &ResolvedCluster) -> Result<BTreeMap<String, InstalledAddon>, Failure> {
        Ok(BTreeMap::new())
    }

    async fn new_keys(&self, _: &ResolvedCluster) -> Result<Keys, Failure> {
        Ok(Keys { stored: format!("new {FIRST_KEY}").into(), ca_digest: CA.into() })
    }

    async fn keys_for(
        &self,
        scope: &ResolvedCluster,
        encryption: &Encryption,
        _: Option<&RestoreOrder>,
    ) -> Result<Vec<u8>, Failure> {
        let all = scope.record.encryption.iter().chain([encryption]).flat_map(|it| it.keys.clone());
        Ok(all.collect::<Vec<_>>().join(" ").into())
    }

    /// Time passes between hosts, so their facts need not fit together.
    async fn observe(&self, scope: &ResolvedCluster, fence: bool) -> Observation {
        let mishaps = self.world().mishaps;
        let was_still = self.world().services_are_still();
        let mut hosts = BTreeMap::new();
        if self.world().hosts.is_empty() {
            next_tick().await;
        }
        for (route, (login, machine)) in scope.routes() {
            if self.world().random.random_ratio(1, 3) {
                next_tick().await;
            }
            hosts.insert(route, self.world().probe(&login, (fence && machine.is_some()).then_some(self.epoch)));
        }
        if self.world().sabotage == Some(Sabotage::EveryMemberLooksHealthy) {
            let mut world = self.world();
            for (route, facts) in hosts.iter_mut().filter(|(_, facts)| facts.is_err()) {
                let host = host_at(route);
                world.hosts[host].up = true;
                *facts = world.probe(&scope.routes()[route].0, None);
                world.hosts[host].up = false;
            }
        }
        if self.world().sabotage == Some(Sabotage::RevisionsLookCurrent) {
            let controllers = hosts.values_mut().flatten().filter(|facts| facts.control_plane.is_some());
            for facts in controllers {
                facts.applied_revision.iter_mut().for_each(|applied_revision| {
                    applied_revision.version = scope.record.version.clone().unwrap().version
                });
            }
        }
        let observation = with_api(&mut self.world(), scope, hosts);
        let breakage = self.world().breakage(scope, &observation);
        *self.breakage.lock().unwrap() = breakage.filter(|_| self.world().mishaps == mishaps);
        *self.seen.lock().unwrap() = Some((observation.clone(), mishaps, was_still));
        observation
    }

    async fn perform(&self, scope: &ResolvedCluster, action: &Action) -> Effect {
        use MachineAction::{ApplyTemplate, DeleteNode, Drain};
        self.world().check_basis(scope, &self.seen.lock().unwrap().as_ref().unwrap().0, action, self.given_up);
        // A worker that freezes here has been told that it may go ahead.
        next_tick().await;
        self.moment().await;
        let mut effect = match action {
            Action::Cluster(ClusterAction::CheckRelease { .. }) => Ok(String::new()),
            Action::Cluster(ClusterAction::AwaitHealthy) => {
                let seen = observation(&mut self.world(), scope);
                let trouble = planner::trouble(&scope.desired(), &seen);
                trouble.map_or(Ok(String::new()), |it| Err(Failure::terminal(it.message)))
            }
            Action::Machine(_, ApplyTemplate { .. } | DeleteNode { .. } | Drain { .. }) | Action::Cluster(_) => {
                self.on_api(scope, action)
            }
            Action::Machine(_, MachineAction::AwaitDetached) => Ok(String::new()),
            Action::Cloud(action) => self.world().in_cloud(action),
            Action::Managed(action) => self.at_service(scope, action).await,
            Action::Hub(_, action) => self.world().at_hub(scope, action, self.epoch),
            Action::Machine(machine, action) => self.on_host(scope, machine, action).await,
            Action::Record(_) => panic!("the executor writes the record itself"),
        };
        if self.goes_wrong() {
            effect = Err(Failure::new(FailureKind::Lost, "the reply was lost"));
        }
        let said = effect.as_ref().map_or_else(|failure| failure.message.as_str(), |_| "done");
        self.world().story.push(format!("  run {}: {}: {said}", self.epoch, action.id()));
        effect.iter().for_each(|_| self.world().check_previewed(action));
        self.moment().await;
        effect
    }
}

#[async_trait]
impl Journal for Backend {
    async fn save_record(&self, record: &Record) -> Result<(), JournalError> {
        self.write(|world| {
            world.was_established |= record.established;
            // A machine that its owner gives up is gone for good, and a new one takes its address.
            let has = |record: &Record, host| record.machines.iter().any(|it| host_at(&it.login.address) == host);
            if let Some(host) = self.given_up.filter(|&host| has(&world.database.record, host) && !has(record, host)) {
                world.erase(host);
                world.hosts[host].facts = HostFacts { epoch: world.hosts[host].facts.epoch, ..blank(host) };
            }
            world.database.restoring &= world.database.record.restoring.is_none() || record.restoring.is_some();
            world.database.record = record.clone();
        })
        .await
    }

    async fn save_pki(&self, stored: &[u8]) -> Result<(), JournalError> {
        self.write(|world| {
            let in_use = world.hosts.iter().any(|host| host.facts.ca_digest.is_some());
            world.database.encryption_keys = str::from_utf8(stored).unwrap().split(' ').map(Into::into).collect();
            world.require(!in_use || !stored.starts_with(b"new "), || "keys that hosts hold were replaced".into());
            world.database.has_keys = true;
        })
        .await
    }

    async fn save_observation(&self, _: &Observation, _: &Record) -> Result<(), JournalError> {
        self.fence()
    }

    async fn admit_upgrade(&self, _: &Version) -> Result<bool, JournalError> {
        self.fence().map(|()| true)
    }

    async fn planned(&self, steps: &[Step]) -> Result<(), JournalError> {
        self.world().check_plan(steps);
        self.fence()
    }

    async fn step_started(&self, _: &str) -> Result<bool, JournalError> {
        self.fence().map(|()| true)
    }

    async fn step_finished(&self, _: &str, _: &StepResult) -> Result<(), JournalError> {
        self.fence()
    }
}
