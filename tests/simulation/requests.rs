//! What a cluster's owner asks for.

use super::{
    history::History,
    world::{HOSTS, address, host_at, node_name},
};
use kubewright_core::operation::{BackupReason, Operation, RestoreOrder};
use kubewright_providers::spec::{Host, Spec};
use rand::seq::SliceRandom;
use serde_json::json;
use uuid::Uuid;

impl History {
    /// Unless the service would refuse it.
    pub fn store(&mut self, spec: Spec, what: String) {
        let mut world = self.world();
        let database = &world.database;
        let controllers = spec.controllers();
        let is_admitted = (world.hosts.is_empty() || (1..=5).contains(&controllers))
            && spec.refused_changes_from(&database.spec, &database.record).is_empty();
        // A job that has yet to see this spec could still begin an upgrade past it.
        let goes_back =
            database.spec.pinned_version().zip(spec.pinned_version()).is_some_and(|(old, new)| old.is_newer_than(&new));
        // Or be withdrawn after a controller has begun it.
        let goes_back = goes_back
            || (spec.withdraws_upgrade(&database.record) && !database.spec.withdraws_upgrade(&database.record));
        if is_admitted && !goes_back && !database.deleting && spec != database.spec {
            world.story.push(format!("the spec becomes {what}"));
            world.database.spec = spec;
            self.worker.iter().filter(|_| self.operation.is_none()).for_each(|worker| worker.stop.cancel());
        }
    }

    pub fn change_hosts(&mut self) {
        let (host, choice, pool) = (self.roll(HOSTS), self.roll(8), self.roll(3));
        let mut spec = self.world().database.spec.clone();
        let is_it = |listed: &Host| host_at(&listed.address) == host;
        match choice {
            0 => drop(spec.pools[pool].template.labels.insert(format!("key{}", host % 2), host.to_string())),
            1 => spec.pools[pool].hosts.shuffle(&mut self.world().random),
            2 => {
                for listed in spec.pools.iter_mut().flat_map(|pool| &mut pool.hosts).filter(|listed| is_it(listed)) {
                    listed.address = format!("host{host}.example");
                }
            }
            _ => {
                spec.pools.iter_mut().for_each(|pool| pool.hosts.retain(|listed| !is_it(listed)));
                let listed = Host { address: address(host).to_string(), ..Host::default() };
                spec.pools[pool].hosts.extend((choice > 5).then_some(listed));
            }
        }
        let hosts: Vec<_> = spec.hosts().map(|(pool, host)| format!("{}:{}", pool.name, host.address)).collect();
        self.store(spec, hosts.join(" "));
    }

    pub fn change_settings(&mut self) {
        let distribution = self.world().distribution;
        let (choice, value) = (self.roll(9), self.roll(distribution.versions.len()));
        let mut spec = self.world().database.spec.clone();
        let file = |number| json!({"path": format!("/srv/{number}"), "content": value.to_string(), "pools": ["apps"], "restart": &["chronyd"][..number]});
        let object = |number: usize| {
            let metadata = json!({"name": (["plain", "coredns"][number]), "namespace": "kube-system"});
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": value})
        };
        match choice {
            0..=1 if spec.channel.is_none() => spec.version = Some(distribution.versions[value].into()),
            0..=2 if spec.version.is_none() => {
                spec.channel = Some("stable".into());
                self.world().channel = distribution.version(value);
            }
            3..=4 => {
                let mut config = json!(spec.config);
                json_patch::merge(&mut config, &(distribution.settings)(value % 2)[choice - 3]);
                spec.config = serde_json::from_value(config).unwrap();
            }
            5 => spec.files = (0..value % 3).map(|number| serde_json::from_value(file(number)).unwrap()).collect(),
            6 => spec.manifests = (0..value % 3).map(object).collect(),
            7 if spec.cloud().is_none() => {
                (spec.ssh.credential, spec.ssh.previous_credential) = (Some("new".into()), Some("old".into()))
            }
            _ => self.world().budget_blocks ^= true,
        }
        self.store(spec, format!("different in way {choice}, with {value}"));
    }

    pub fn ask_for_operation(&mut self) {
        let (choice, node) = (self.roll(7), node_name(self.roll(HOSTS)));
        let machine = self.world().database.record.machine_named(&node).cloned();
        let Some(machine) = machine.filter(|_| self.operation.is_none() && self.world().database.record.established)
        else {
            return;
        };
        let has_our_keys = self.world().database.spec.encryption_path().is_some();
        self.begin_operation(match choice {
            0 => Operation::Reboot { node },
            1 => Operation::Replace { node, host: machine.login.name() },
            2 => Operation::RenewCertificates,
            3..=4 if has_our_keys => Operation::RotateEncryptionKey,
            _ => Operation::Backup(BackupReason::Manual),
        });
    }

    /// It takes over at once, as it would from a worker that was lost.
    pub fn begin_operation(&mut self, operation: Operation) {
        let job = Uuid::from_u128(self.world().next_serial().into());
        self.world().story.push(format!("the operation {operation:?} is asked for"));
        self.world().preview = None;
        (self.operation, self.worker) = (Some((job, operation)), None);
    }

    pub fn cancel_operation(&mut self) {
        if self.operation.take().is_some() {
            self.world().story.push("the operation is cancelled".into());
            self.worker = None;
        }
    }

    /// A restore that fails is asked for again.
    pub fn end_operation(&mut self) {
        if let Some((_, operation)) = self.operation.take().filter(|_| self.world().database.restoring) {
            self.begin_operation(operation);
        }
    }

    /// After a disaster or without one, if there is a backup.
    pub fn ask_for_restore(&mut self) -> bool {
        let Some(backup) = self.world().backup.clone() else { return false };
        let is_disaster = self.roll(2) == 0;
        let mut world = self.world();
        for host in (0..HOSTS).filter(|&host| is_disaster && world.hosts[host].member.is_some()).collect::<Vec<_>>() {
            world.erase(host);
        }
        world.database.restoring = true;
        world.database.spec.version = Some(backup.applied_revision.version.to_string());
        // Objects and agents that were dropped since come back, and are no longer on record.
        let owned = world.database.record.objects.clone();
        world.backup.as_mut().unwrap().cluster.objects.retain(|key, _| owned.contains_key(key));
        if world.database.record.hub.as_ref().is_none_or(|link| link.installed.is_none()) {
            world.backup.as_mut().unwrap().cluster.agents = Default::default();
        }
        drop(world);
        let nodes = backup.record.machines.iter().map(|machine| machine.node_name.clone()).collect();
        let (destination, credential, name) = Default::default();
        let (applied_revision, state_id) = (backup.applied_revision, backup.record.state_id);
        self.begin_operation(Operation::Restore(Box::new(RestoreOrder {
            destination,
            credential,
            backup: name,
            applied_revision,
            state_id,
            nodes,
            encryption: backup.record.encryption,
        })));
        true
    }
}
