//! One life of a cluster: what its owner asks for, what befalls it, and the calm in which it has to converge.

use super::{
    drivers::Driver,
    worker::Worker,
    world::{CA, CLOUD_HOSTS, HOSTS, World, address},
};
use kubewright_core::{
    api::job::JobKind,
    observation::{AlteredFile, Membership},
    operation::Operation,
};
use kubewright_planner::executor::Outcome;
use kubewright_providers::spec::Spec;
use rand::RngExt;
use serde_json::json;
use std::{
    sync::{Arc, Mutex, MutexGuard},
    task::Poll,
};
use uuid::Uuid;

/// Bugs for the simulation to catch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sabotage {
    UnreachableLooksBlank,
    EveryMemberLooksHealthy,
    HostsIgnoreEpochs,
    LeavingEtcdDoesNothing,
    AuthorizingRevokes,
    RevisionsLookCurrent,
    PreviewStopsAtFirstPlan,
    HungProgramsLookWell,
    RestartsDoNothing,
    PoolsLookReady,
    UpgradesLookUndone,
    HubLooksOurs,
}

pub struct History {
    seed: u64,
    world: Arc<Mutex<World>>,
    pub worker: Option<Worker>,
    /// Goes ahead of reconciling, until it ends or is cancelled.
    pub operation: Option<(Uuid, Operation)>,
    /// Ticks until the next run, as a job backs off.
    pause: usize,
    /// Workers that have lost the cluster without knowing it, and when each wakes.
    frozen: Vec<(Worker, u32)>,
}

pub fn spec(controllers: &[usize], workers: &[usize]) -> Spec {
    let hosts = |numbers: &[usize]| numbers.iter().map(|&it| json!({"address": address(it)})).collect::<Vec<_>>();
    let spec = json!({"distribution": "kubeadm", "ssh": {"credential": "old"}, "pools": [
        {"name": "control", "role": "controller", "hosts": hosts(controllers)},
        {"name": "apps", "role": "worker", "hosts": hosts(workers), "template": {"labels": {"tier": "web"}}},
        {"name": "both", "role": "controller+worker"},
    ]});
    serde_json::from_value(spec).unwrap()
}

impl History {
    pub fn new(seed: u64, sabotage: Option<Sabotage>) -> Self {
        let mut world = World::new(seed, Driver::of(seed).first_spec(seed), sabotage);
        // As an earlier release made its keys, with none for Secrets.
        if seed % 7 >= 5 && !world.hosts.is_empty() {
            (world.database.record.ca_digest, world.database.has_keys) = (Some(CA.into()), true);
        }
        Self { seed, world: Arc::new(Mutex::new(world)), worker: None, operation: None, pause: 0, frozen: Vec::new() }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    pub fn roll(&self, sides: usize) -> usize {
        self.world().random.random_range(0..sides)
    }

    fn is_in_cloud(&self) -> bool {
        self.world().cloud.is_some()
    }

    fn tell(&self, event: String) {
        self.world().story.push(event);
    }

    /// The error is the rule that was broken, after the story of how.
    pub fn random(mut self) -> Result<(), String> {
        // Some storms begin before the cluster exists.
        if self.roll(3) > 0 {
            self.converge()?;
        }
        self.storm(120);
        // The job is then previewed with all that the storm has left.
        if self.roll(2) == 0 {
            (self.worker, self.pause) = (None, 100);
        }
        self.converge()?;
        if self.roll(2) == 0 && !self.is_in_cloud() && self.ask_for_restore() {
            self.storm(60);
            self.converge()?;
        }
        if self.roll(4) == 0 {
            self.world().database.deleting = true;
            self.storm(20);
            self.converge()?;
        }
        Ok(())
    }

    fn storm(&mut self, ticks: usize) {
        let flakiness = [0, 5, 15][self.roll(3)];
        self.world().flakiness = flakiness;
        self.world().is_calm = false;
        self.world().preview = None;
        let pace = [25, 50, 100][self.roll(3)];
        for _ in 0..ticks {
            let has_hosts = !self.world().hosts.is_empty();
            match self.roll(pace) {
                10 if self.seed % 2 == 1 && self.is_in_cloud() => self.change_settings(),
                11..=12 if self.world().hub.is_some() && !self.world().database.restoring => self.disturb_hub(),
                0..=3 | 6..=9 if !has_hosts => self.disturb_service(),
                0..=1 | 3 | 6..=8 if self.world().database.restoring => {}
                0..=1 if self.is_in_cloud() => self.change_pools(),
                6 | 9 if self.is_in_cloud() => self.delete_by_hand(self.roll(HOSTS)),
                7 if self.is_in_cloud() => self.ask_for_replacement(),
                0..=1 => self.change_hosts(),
                6 => self.change_settings(),
                7 => self.ask_for_operation(),
                8 if self.roll(3) == 0 => self.cancel_operation(),
                2 => self.switch_power(self.roll(HOSTS)),
                3 => self.tamper(self.roll(HOSTS)),
                4 => {
                    let moment = self.roll(12) + self.world().moments + 1;
                    self.world().crash_at = Some(moment);
                }
                5 => {
                    let asleep = self.roll(60) as u32;
                    self.frozen.extend(self.worker.take().map(|worker| (worker, asleep)));
                }
                _ => {}
            }
            self.tick();
        }
    }

    /// Lets time pass, and gives the outcome of a run that has ended.
    fn tick(&mut self) -> Option<Outcome> {
        self.world().tick();
        self.frozen.retain_mut(|(worker, asleep)| {
            *asleep = asleep.saturating_sub(1);
            *asleep > 0 || worker.poll().is_pending()
        });
        self.pause = self.pause.saturating_sub(1);
        if self.worker.is_none() && self.pause == 0 {
            let rarely = self.roll(8) == 0;
            let kind = match &*self.world() {
                world if world.database.deleting => JobKind::Delete,
                _ if let Some((_, operation)) = &self.operation => operation.kind(),
                world if rarely && world.flakiness > 0 && world.was_established => JobKind::Correct,
                _ => JobKind::Reconcile,
            };
            self.worker =
                Some(Worker::start(&self.world, kind, self.operation.clone().filter(|_| kind.is_operation())));
        }
        let Poll::Ready(outcome) = self.worker.as_mut()?.poll() else { return None };
        self.worker = None;
        self.tell(format!("the run ends: {outcome:?}"));
        self.pause = if outcome.is_some() { self.roll(10) } else { 0 };
        // A pin that was taken just as the cluster was being initialised can be too far ahead. Its owner corrects it.
        if matches!(&outcome, Some(Outcome::Failed { error, .. }) if error.message.contains("no minor can be skipped"))
        {
            self.world().database.spec.version = None;
        }
        let has_ended = matches!(outcome, Some(Outcome::Succeeded | Outcome::Failed { .. }));
        if has_ended {
            let mut world = self.world();
            (world.preview, world.job) = (None, Uuid::from_u128(world.job.as_u128() - 1));
        }
        if self.operation.is_some() {
            if has_ended {
                self.end_operation();
            }
            return None;
        }
        outcome
    }

    /// For a chosen history.
    pub fn reach(&mut self, spec: Spec) {
        self.world().database.spec = spec;
        self.world().preview = None;
        self.converge().unwrap_or_else(|story| panic!("{story}"));
    }

    pub fn run_until(&mut self, has_happened: impl Fn(&World) -> bool) {
        assert!(
            (0..1000).any(|_| {
                self.tick();
                has_happened(&self.world())
            }),
            "it has not happened"
        );
    }

    pub fn run_until_succeeded(&mut self) {
        assert!((0..1000).any(|_| self.tick() == Some(Outcome::Succeeded)), "no job has succeeded");
    }

    pub fn run_until_failed(&mut self) {
        assert!((0..1000).any(|_| matches!(self.tick(), Some(Outcome::Failed { .. }))), "no job has failed");
    }

    /// With every host back and nothing more going wrong, a job has to reach its goal.
    pub fn converge(&mut self) -> Result<(), String> {
        self.world().flakiness = 0;
        self.world().budget_blocks = false;
        self.world().end_outages();
        let hosts = self.world().hosts.len();
        for host in 0..hosts {
            self.world().hosts[host].is_hung = false;
            if !self.world().hosts[host].up {
                self.switch_power(host);
            }
        }
        // Only a run that began after the last straggler counts.
        let mut calm_since = None;
        let succeeded = (1..4000).any(|tick| {
            // An operation may wait for what only a reconcile would mend.
            if tick % 250 == 0 && !self.world().database.restoring {
                self.cancel_operation();
            }
            let outcome = self.tick();
            let mut world = self.world();
            if self.frozen.is_empty()
                && world.in_flight.is_empty()
                && world.services_are_still()
                && world.hosts.iter().all(|it| it.rebooting == 0)
            {
                calm_since.get_or_insert(world.database.epoch);
                world.is_calm |= world.hosts.iter().all(|it| it.running.is_none()) && self.worker.is_none();
            }
            let is_fresh = calm_since.is_some_and(|epoch| epoch < world.database.epoch);
            world.violation.is_some() || (is_fresh && outcome == Some(Outcome::Succeeded))
        });
        let mut world = self.world();
        world.preview = None;
        // Nothing that works is removed before its successor has joined, so a full cloud rightly keeps a job waiting.
        let last_run = world.story.iter().rfind(|line| line.starts_with("the run ends"));
        let has_every_address = world.database.record.cloud.servers.len() == CLOUD_HOSTS;
        let is_full = last_run.is_some_and(|line| {
            line.contains("sold out") || (line.contains("no address is free") && has_every_address)
        });
        // A project that has been emptied by hand looks like the wrong one, which only the owner can rule out.
        let is_emptied = last_run.is_some_and(|line| line.contains("cloudEmpty"))
            && world.cloud.as_ref().is_some_and(|it| it.servers.is_empty() && it.was_edited_by_hand);
        if !succeeded && (is_full || is_emptied) {
            return Ok(());
        }
        let state = |host| format!("{}: {}", world.node_name(host), world.describe(host));
        let hosts = Vec::from_iter((0..hosts).filter(|it| !succeeded && world.exists(*it)).map(state));
        world.require(succeeded, || format!("it does not converge; {}", hosts.join("; ")));
        if world.database.deleting {
            world.check_nothing_leaked(&Default::default());
            world.check_service_deleted();
            world.check_hub();
        } else {
            world.check_converged();
        }
        let Some(rule) = &world.violation else { return Ok(()) };
        Err(format!("{}\nbroken rule: {rule}", world.story[..world.story.len().min(600)].join("\n")))
    }

    pub fn switch_power(&self, host: usize) {
        let mut world = self.world();
        if world.exists(host) {
            world.switch_power(host);
        }
    }

    fn tamper(&self, host: usize) {
        let choice = self.roll(10);
        let mut world = self.world();
        if world.hosts[host].facts.membership != Membership::Joined || world.hosts[host].running.is_some() {
            return;
        }
        world.mishaps += 1;
        // Nothing can be expected of a cluster that has lost most of its etcd data, or is about to.
        let leaving = world.in_flight.len() + world.hosts.iter().filter(|it| it.running.is_some()).count() > 0;
        let is_dispensable = world.hosts[host].member.is_none() || (!leaving && world.majority(|other| other != host));
        let (name, is_member) = (world.node_name(host), world.hosts[host].member.is_some());
        let (is_bundled, ties) = (world.distribution.is_bundled, world.distribution.ties_members_to_nodes);
        let facts = &mut world.hosts[host].facts;
        match choice {
            0 => world.set_service(host, false),
            1 => drop(facts.files.pop_first()),
            2 => facts.network_faults = vec!["routes".into()],
            3 => {
                let disruptive =
                    facts.claim.as_ref().is_some_and(|claim| claim.controller) || (is_bundled && is_member);
                facts.altered =
                    vec![AlteredFile { path: "etcd.yaml".into(), original: "a".into(), actual: None, disruptive }];
            }
            4 => facts.claim = None,
            5 if ties && !is_dispensable => return,
            5 => world.delete_node(&name),
            6 => world.cluster.nodes.get_mut(&name).into_iter().for_each(|node| node.labels.clear()),
            7 => world.hosts[host].is_hung = true,
            8 if is_bundled && !world.has_addons_on_record() => return,
            8 => world.cluster.has_dns = false,
            _ if is_dispensable => world.erase(host),
            _ => return,
        }
        world.story.push(format!("n{host} is tampered with, in way {choice}"));
    }
}
