//! What upgrades, operations and the spec's extras do on the model's hosts.

use super::{
    commands::{
        Command, Progress,
        Progress::{Done, Failed, Going},
    },
    history::Sabotage,
    world::World,
};
use kubewright_core::{action::MachineAction, desired::ManagedFile, observation::Membership, record::AppliedRevision};
use kubewright_providers::spec::{API_SERVER, SystemAddon};
use std::{collections::BTreeSet, sync::Arc};

const REBOOT_TICKS: u32 = 8;

impl World {
    pub fn tend(&mut self, number: usize, command: &Command) -> Progress {
        let host = &mut self.hosts[number];
        let facts = &mut host.facts;
        match &command.action {
            MachineAction::Stage { version, .. } => facts.staged = Some(version.clone()).filter(|_| command.stage > 0),
            MachineAction::Upgrade { from, to, lead, .. } => return self.upgrade(number, command, from, to, *lead),
            MachineAction::Restart { files, programs } => return self.restart(number, command, files, programs),
            MachineAction::Publish(addons) => self.cluster.has_dns |= addons.contains(&SystemAddon::CoreDns),
            MachineAction::RemoveFiles(paths) => {
                facts.files.retain(|path, _| !paths.contains(path));
                facts.placed.retain(|path| !paths.contains(path));
            }
            MachineAction::Hooks(point) => match point.counterpart() {
                Some(later) => drop(facts.hooks_due.insert(later.as_str().into())),
                None => drop(facts.hooks_due.remove(point.as_str())),
            },
            MachineAction::Reboot(job) => {
                if facts.operations.insert(*job) {
                    host.rebooting = REBOOT_TICKS;
                    self.check_reboot(number, *job, command);
                }
                return Done;
            }
            MachineAction::RenewCertificates(_) if command.stage == 0 => host.restarting = true,
            MachineAction::RenewCertificates(job) => {
                facts.operations.insert(*job);
                self.start_api_server(number);
            }
            MachineAction::AuthorizeKey(_) if self.sabotage == Some(Sabotage::AuthorizingRevokes) => host.keys.clear(),
            MachineAction::AuthorizeKey(credential) => drop(host.keys.insert(credential.clone())),
            MachineAction::RevokeKey(credential) => drop(host.keys.remove(credential)),
            MachineAction::StageBackup { order, .. } => {
                host.snapshot = Some(order.applied_revision.version.clone()).filter(|_| command.stage > 0)
            }
            MachineAction::KeepSnapshot(_) | MachineAction::CheckSettings(_) => {}
            other => panic!("{other:?} does not run on a host"),
        }
        self.check_access(number);
        if command.stage == 0 { Going } else { Done }
    }

    /// As restart.sh does.
    fn restart(
        &mut self,
        host: usize,
        command: &Command,
        files: &[Arc<ManagedFile>],
        programs: &BTreeSet<String>,
    ) -> Progress {
        match command.stage {
            0 => self.hosts[host].facts.restarts_due.clone_from(programs),
            1 => {
                self.write_files(host, files);
                self.hosts[host].restarting = self.distribution.is_bundled && programs.iter().any(|it| it != "chronyd");
            }
            2 if programs.contains(API_SERVER) && self.sabotage != Some(Sabotage::RestartsDoNothing) => {
                self.start_api_server(host)
            }
            2 => {}
            _ => {
                self.hosts[host].facts.restarts_due.clear();
                return Done;
            }
        }
        Going
    }

    /// As the scripts upgrade.sh do.
    fn upgrade(
        &mut self,
        number: usize,
        command: &Command,
        from: &AppliedRevision,
        to: &AppliedRevision,
        lead: bool,
    ) -> Progress {
        let (moves, controller) = (from.version != to.version, command.machine.role.is_controller());
        let has_quorum = self.has_quorum();
        let host = &mut self.hosts[number];
        match command.stage {
            0 if host.facts.membership != Membership::Joined => return Failed("it is no node"),
            0 if moves && host.facts.staged.as_ref() != Some(&to.version) => return Failed("it is not staged"),
            0 => {
                self.check_upgrade(number, command, &to.version, lead && moves);
                self.hosts[number].facts.upgrading = true;
                if !self.distribution.is_bundled {
                    self.start_service(number);
                }
                let MachineAction::Upgrade { files, .. } = &command.action else { unreachable!("it is an upgrade") };
                self.write_files(number, files);
            }
            1 if !has_quorum && !self.distribution.is_bundled => return Failed("the API does not answer"),
            1 => {
                host.restarting = controller;
                if self.distribution.is_bundled {
                    self.set_service(number, false);
                }
                if controller && from.settings != to.settings {
                    self.cluster.stores_flag = command.has_flag;
                }
            }
            2 => {
                host.restarting = false;
                host.control_plane = Some(to.version.clone()).filter(|_| controller);
                if self.distribution.is_bundled {
                    host.facts.programs.values_mut().for_each(|version| *version = to.version.to_string());
                    self.write_settings(number, command);
                    self.start_service(number);
                }
                self.install_api_server(number);
            }
            3 if moves => host.facts.programs.values_mut().for_each(|version| *version = to.version.to_string()),
            3 => {}
            _ => {
                let facts = &mut host.facts;
                (facts.applied_revision, facts.release) = (Some(to.clone()), Some(to.version.clone()));
                (facts.upgrading, facts.altered, facts.restarts_due) = Default::default();
                facts.staged.take_if(|_| moves);
                return Done;
            }
        }
        Going
    }

    pub fn pass_reboots(&mut self) {
        for host in (0..self.hosts.len()).filter(|&host| self.hosts[host].rebooting > 0).collect::<Vec<_>>() {
            self.hosts[host].rebooting -= 1;
            let should_be_up = !(1..REBOOT_TICKS / 2).contains(&self.hosts[host].rebooting);
            if self.hosts[host].up != should_be_up {
                self.switch_power(host);
            }
        }
    }

    pub fn switch_power(&mut self, host: usize) {
        self.mishaps += 1;
        self.hosts[host].up ^= true;
        self.hosts[host].restarting = false;
        let up = self.hosts[host].up;
        self.story.push(format!("n{host} is powered {}", if up { "on" } else { "off" }));
        if let Some(command) = self.hosts[host].running.take() {
            self.lose(&command);
        }
        if up && self.hosts[host].facts.membership == Membership::Joined {
            self.start_service(host);
            self.start_api_server(host);
        }
    }
}
