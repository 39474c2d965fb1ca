//! What commands do on the model's hosts. Each goes in stages, so that it can be cut off between any two.

use super::{
    distribution::Distribution,
    history::Sabotage,
    world::{CA, Cluster, Host, World, address, host_at},
};
use kubewright_core::{
    action::{Action, Entry, Impact, MachineAction},
    failure::Failure,
    observation::{Claim, EtcdMember, HostFacts, Membership, Service},
    record::Machine,
    spec::Role,
};
use rand::RngExt;
use std::sync::Arc;
use uuid::Uuid;

#[derive(Clone)]
pub struct Command {
    pub id: u64,
    pub epoch: i64,
    pub machine: Arc<Machine>,
    pub action: MachineAction,
    /// `World::mishaps` at the observation that it was planned from.
    pub planned_after: u64,
    /// Whether the API answered in that observation.
    pub saw_api: bool,
    /// Whether the spec that it was given has the API servers take a file of keys.
    pub has_flag: bool,
    /// Its spec's value of `Distribution::critical_setting`.
    pub critical_value: bool,
    pub stage: u8,
    /// Ticks until it arrives.
    pub delay: u32,
}

pub enum Progress {
    Going,
    Done,
    Failed(&'static str),
}
use Progress::{Done, Failed, Going};

impl Command {
    /// The machine whose host runs it.
    pub fn runner(&self) -> &Machine {
        match &self.action {
            MachineAction::LeaveEtcd { via } => via,
            _ => &self.machine,
        }
    }
}

impl World {
    pub fn tick(&mut self) {
        for mut command in std::mem::take(&mut self.in_flight) {
            let host = host_at(&command.runner().login.address);
            command.delay = command.delay.saturating_sub(1);
            if !self.hosts[host].up {
                self.lose(&command);
            } else if command.delay > 0 || self.hosts[host].running.is_some() {
                self.in_flight.push(command);
            } else {
                self.admit(host, command);
            }
        }
        for host in 0..self.hosts.len() {
            if let Some(command) = self.hosts[host].running.take() {
                self.advance(host, command);
            }
        }
        self.ticks += 1;
        self.tick_service();
        self.tick_hub();
        self.pass_reboots();
        self.register_nodes();
        self.use_secrets();
    }

    pub fn lose(&mut self, command: &Command) {
        let lost = Failure::new(kubewright_core::failure::FailureKind::Lost, "the connection was lost");
        self.replies.insert(command.id, Err(lost));
    }

    /// As guard.sh does.
    fn admit(&mut self, host: usize, command: Command) {
        let login = &command.runner().login;
        let is_another = login.host_key.as_ref().is_some_and(|pin| *pin != self.hosts[host].facts.host_key);
        if is_another || !self.hosts[host].keys.contains(&login.credential) {
            self.replies.insert(command.id, Err(Failure::terminal("the key is refused")));
            return;
        }
        let facts = &mut self.hosts[host].facts;
        let holds_claim = match &facts.claim {
            Some(claim) => claim.machine == command.runner().id,
            None => matches!(command.action, MachineAction::Claim(_)),
        };
        if !holds_claim || (command.epoch < facts.epoch && self.sabotage != Some(Sabotage::HostsIgnoreEpochs)) {
            self.replies.insert(command.id, Err(Failure::retryable("refused by the guard")));
            return;
        }
        facts.epoch = facts.epoch.max(command.epoch);
        self.check_secrecy(host);
        self.hosts[host].running = Some(command);
    }

    fn advance(&mut self, host: usize, mut command: Command) {
        if self.random.random_ratio(1, 4) {
            self.hosts[host].running = Some(command);
            return;
        }
        let before = self.before_change();
        let fails = self.random.random_ratio(self.flakiness, 500);
        let progress = if fails { Failed("it failed half-way") } else { self.stage(host, &command) };
        self.check_change(before, &command);
        let reply = match progress {
            Going => {
                command.stage += 1;
                self.hosts[host].running = Some(command);
                return;
            }
            Done => Ok(String::new()),
            Failed(cause) => Err(Failure::retryable(cause)),
        };
        self.hosts[host].restarting = false;
        self.replies.insert(command.id, reply);
    }

    fn stage(&mut self, host: usize, command: &Command) -> Progress {
        let (machine, facts) = (&command.machine, &mut self.hosts[host].facts);
        let Distribution { is_bundled, programs, .. } = *self.distribution;
        match &command.action {
            MachineAction::Register { .. } | MachineAction::RestoreFiles { .. } if is_bundled && command.stage == 0 => {
                let is_told = Action::Machine(machine.clone(), command.action.clone()).impact() != Impact::None;
                self.require(is_told || !self.is_voter(host), || {
                    format!("n{host} restarts its etcd in a step that is called harmless")
                });
                self.hosts[host].restarting = true;
                self.set_service(host, false);
                return Going;
            }
            MachineAction::Claim(applied_revision) => {
                facts.claim = Some(claim(machine));
                facts.applied_revision = facts.applied_revision.take().or(applied_revision.clone());
            }
            MachineAction::InstallPackages => facts.missing_packages.clear(),
            MachineAction::Configure(files) | MachineAction::ConfigureNetwork { files, .. } if command.stage == 0 => {
                self.write_files(host, files);
                return Going;
            }
            MachineAction::Configure(_) => {
                let joined = facts.membership == Membership::Joined;
                facts.restarts_due.retain(|_| joined);
                if joined && !self.service_runs(host) {
                    self.start_service(host);
                }
                let own = (self.hosts[host].service, if is_bundled { self.service_runs(host) } else { joined });
                let services = [("containerd", true), own, ("kubewright-network", false)];
                let services = services.map(|(name, active)| (name.into(), Service { active, enabled: true }));
                self.hosts[host].facts.services = services.into();
            }
            MachineAction::ConfigureNetwork { .. } => facts.network_faults.clear(),
            MachineAction::InstallRelease { version, .. } if command.stage == 0 => {
                facts.programs = programs.iter().map(|&it| (it.into(), version.to_string())).collect();
                return Going;
            }
            MachineAction::InstallRelease { version, .. } => facts.release = Some(version.clone()),
            MachineAction::RestoreFiles { disruptive } => {
                facts.altered.retain(|file| file.disruptive && !disruptive && !is_bundled);
                if is_bundled {
                    self.start_service(host);
                }
            }
            MachineAction::Register { .. } | MachineAction::RestartWorkloads => self.start_service(host),
            MachineAction::Initialize { entry, .. } | MachineAction::Join { entry, .. } => {
                return self.enter(host, command, entry);
            }
            MachineAction::LeaveEtcd { .. } => return self.leave_etcd(host, command),
            MachineAction::Wipe | MachineAction::Release => return self.wipe(host, command),
            _ => return self.tend(host, command),
        }
        Done
    }

    /// A bundled controller installs the add-ons as it starts.
    pub fn start_service(&mut self, host: usize) {
        self.set_service(host, true);
        self.hosts[host].registering = true;
        self.cluster.has_dns |= self.distribution.is_bundled && self.is_voter(host);
    }

    /// Gives a node the service and the settings that the command has for it.
    pub fn write_settings(&mut self, number: usize, command: &Command) {
        let (role, host) = (command.machine.role, &mut self.hosts[number]);
        host.service = self.distribution.services[usize::from(role.is_controller())];
        host.has_kubelet = self.distribution.plain_controller_has_kubelet || role != Role::Controller;
        host.critical_value = command.critical_value;
        if self.distribution.is_bundled {
            host.facts.services.entry(host.service.into()).or_default().enabled = true;
            host.api_server.has_flag = command.has_flag;
        }
    }

    /// Whether the controller that a new one asks first has other settings.
    fn turns_away(&self, command: &Command) -> bool {
        let asked = (0..self.hosts.len()).find(|&it| self.is_voter(it) && self.etcd_runs(it));
        asked.is_some_and(|it| self.hosts[it].critical_value != command.critical_value)
    }

    /// Founds or joins the cluster.
    fn enter(&mut self, host: usize, command: &Command, entry: &Entry) -> Progress {
        let from_backup = matches!(command.action, MachineAction::Initialize { from_backup: true, .. });
        let founding = matches!(command.action, MachineAction::Initialize { .. });
        let controller = command.machine.role.is_controller();
        let seat = self.cluster.members.iter().position(|member| member.peer_address == Some(address(host)));
        let member = EtcdMember {
            id: self.next_serial(),
            name: command.machine.node_name.clone(),
            peer_address: Some(address(host)),
            learner: !founding && self.distribution.joins_as_learner,
        };
        let has_release = self.node_version(host) == Some(&entry.applied_revision.version.to_string());
        let facts = &mut self.hosts[host].facts;
        match command.stage {
            0 if facts.membership == Membership::Joined => return Done,
            0 if facts.membership == Membership::Partial => return Failed("an earlier attempt is in the way"),
            0 if !has_release => return Failed("it has another release"),
            0 => {
                (facts.membership, facts.ca_digest, facts.restarts_due) =
                    (Membership::Partial, Some(CA.into()), [].into());
                self.write_settings(host, command);
            }
            1 if founding => {
                self.check_initialisation(host, from_backup);
                (self.hosts[host].member, self.hosts[host].control_plane) =
                    (Some(member.id), Some(entry.applied_revision.version.clone()));
                let data = self.backup.clone().filter(|_| from_backup).map(|backup| backup.cluster);
                let data = data.unwrap_or(Cluster { id: member.id, has_dns: true, ..Cluster::default() });
                self.cluster = Cluster { members: vec![member], stores_flag: command.has_flag, ..data };
                if self.distribution.is_bundled {
                    self.start_service(host);
                }
                self.install_api_server(host);
            }
            1..=4 if !self.has_quorum() => return Failed("the API does not answer"),
            1 if controller && self.turns_away(command) => return Failed("critical configuration value mismatch"),
            2 => {
                if self.hosts[host].has_kubelet {
                    self.check_kubelet_skew(host, &entry.applied_revision.version, command);
                }
                self.start_service(host);
                // A bundled controller's kubelet starts after its etcd.
                self.hosts[host].registering = founding || !controller || !self.distribution.is_bundled;
            }
            _ if founding || !controller => {}
            3 if seat.is_some() => return Failed("etcd has a member at this address"),
            3 if self.cluster.members.iter().any(|member| member.learner) => return Failed("too many learners"),
            3 => {
                (self.hosts[host].member, self.hosts[host].control_plane) =
                    (Some(member.id), Some(entry.applied_revision.version.clone()));
                self.cluster.members.push(member);
                self.hosts[host].registering |= self.distribution.is_bundled;
                self.install_api_server(host);
            }
            4 => match seat {
                Some(seat) => self.cluster.members[seat].learner = false,
                None => return Failed("the learner is gone"),
            },
            _ => {}
        }
        if command.stage < 5 {
            return Going;
        }
        let facts = &mut self.hosts[host].facts;
        (facts.membership, facts.applied_revision, facts.upgrading) =
            (Membership::Joined, Some(entry.applied_revision.clone()), false);
        Done
    }

    fn leave_etcd(&mut self, via: usize, command: &Command) -> Progress {
        if self.sabotage == Some(Sabotage::LeavingEtcdDoesNothing) {
            return Done;
        }
        if !self.is_voter(via) || !self.has_quorum() {
            return Failed("no quorum read");
        }
        let before = self.cluster.members.clone();
        self.cluster.members.retain(|member| member.peer_address != Some(command.machine.node_address));
        // The real step checks the survivors again. Here it does so only if something has happened since the plan,
        // so that the check cannot hide a bad plan.
        if self.mishaps != command.planned_after && !self.has_quorum() {
            self.cluster.members = before;
            return Failed("the survivors are not healthy");
        }
        let leaver = host_at(&command.machine.login.address);
        let is_it = self.hosts[leaver].facts.claim.as_ref().is_some_and(|claim| claim.machine == command.machine.id);
        if self.distribution.is_bundled && is_it && self.hosts[leaver].up {
            self.set_service(leaver, false);
        }
        Done
    }

    fn wipe(&mut self, host: usize, command: &Command) -> Progress {
        match command.stage {
            0 => {
                self.check_wipe(host);
                self.hosts[host].facts.membership = Membership::Partial;
                self.set_service(host, false);
            }
            1 => {
                self.erase(host);
                let Host { facts, snapshot, .. } = &mut self.hosts[host];
                if let Some(staged) =
                    facts.staged.take_if(|it| self.distribution.is_bundled && Some(&*it) == snapshot.as_ref())
                {
                    facts.programs.values_mut().for_each(|version| *version = staged.to_string());
                    facts.release = Some(staged);
                }
            }
            _ if matches!(command.action, MachineAction::Wipe) => return Done,
            _ => {
                let facts = &mut self.hosts[host].facts;
                (facts.claim, facts.release) = (None, None);
                (facts.files, facts.programs, facts.services, facts.placed, facts.staged) = Default::default();
                return Done;
            }
        }
        Going
    }

    pub fn erase(&mut self, host: usize) {
        (self.hosts[host].member, self.hosts[host].control_plane) = (None, None);
        // k0s's file of keys outlasts a reset.
        let kept = std::mem::take(&mut self.hosts[host].api_server).on_disk;
        self.hosts[host].api_server.on_disk = if self.distribution.is_bundled { kept } else { Default::default() };
        self.hosts[host].is_hung = false;
        let facts: &mut HostFacts = &mut self.hosts[host].facts;
        facts.restarts_due.clear();
        (facts.membership, facts.ca_digest) = (Membership::Blank, None);
        (facts.altered, facts.network_faults, facts.applied_revision, facts.upgrading, facts.hooks_due) =
            Default::default();
        facts.files.retain(|path, _| !path.starts_with("/etc/cni") && !path.starts_with("/etc/kube"));
        self.set_service(host, false);
    }
}

fn claim(machine: &Machine) -> Claim {
    Claim {
        cluster: Uuid::nil(),
        cluster_name: "demo".into(),
        machine: machine.id,
        node_name: machine.node_name.clone(),
        node_address: machine.node_address,
        controller: machine.role.is_controller(),
        pool: machine.pool.clone(),
    }
}
