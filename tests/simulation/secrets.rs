//! The model's Secrets: the keys that they are stored under, and those that each API server runs with.

use super::world::World;
use kubewright_core::{desired::ManagedFile, encryption::Encryption};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct ApiServer {
    /// What the host's file says.
    pub on_disk: Encryption,
    pub has_flag: bool,
    running: Encryption,
}

impl World {
    pub fn write_files(&mut self, host: usize, files: &[Arc<ManagedFile>]) {
        for file in files {
            let facts = &mut self.hosts[host].facts;
            facts.restarts_due.extend(file.restart.iter().cloned());
            facts.files.insert(file.path.clone(), file.digest.clone());
            let encryption = Encryption::read(&file.content).map(|(it, _)| it);
            if ["/srv", "/var/lib/rancher"].iter().any(|it| file.path.starts_with(it)) || encryption.is_some() {
                facts.placed.insert(file.path.clone());
            }
            if let Some(encryption) = encryption {
                let is_stored = encryption.keys.iter().all(|key| self.database.encryption_keys.contains(key));
                self.require(is_stored, || format!("n{host} is given a key that is not stored"));
                self.hosts[host].api_server.on_disk = encryption;
            }
        }
    }

    /// kubeadm writes its manifest from the settings that the cluster stores. The others have them on each host.
    pub fn install_api_server(&mut self, host: usize) {
        if !self.distribution.is_bundled {
            self.hosts[host].api_server.has_flag = self.cluster.stores_flag;
        }
        self.start_api_server(host);
    }

    pub fn start_api_server(&mut self, host: usize) {
        let server = &mut self.hosts[host].api_server;
        server.running = if server.has_flag { server.on_disk.clone() } else { Encryption::default() };
    }

    fn serving(&self) -> Vec<(usize, Encryption)> {
        let serves = |&host: &usize| self.etcd_runs(host) && self.is_voter(host);
        (0..self.hosts.len()).filter(serves).map(|host| (host, self.hosts[host].api_server.running.clone())).collect()
    }

    /// Every API server stores a Secret, and reads them all.
    pub fn use_secrets(&mut self) {
        let serving = self.serving();
        self.cluster.secrets.extend(serving.iter().map(|(_, it)| it.writes_with.clone()));
        for (host, running) in serving {
            let unreadable = self.cluster.secrets.iter().flatten().find(|key| !running.keys.contains(key)).cloned();
            self.require(unreadable.is_none(), || format!("n{host} cannot read Secrets under {unreadable:?}"));
        }
    }

    pub fn rewrite_secrets(&mut self) {
        self.cluster.secrets = self.serving().into_iter().take(1).map(|(_, it)| it.writes_with).collect();
    }

    pub fn check_encrypted(&mut self) {
        let Some(Encryption { keys, .. }) = self.database.record.encryption.clone() else { return };
        // The distribution keeps its own.
        if keys.is_empty() {
            return;
        }
        let stored = Vec::from_iter(self.cluster.secrets.iter().cloned());
        self.require(keys.len() == 1 && stored == [keys.first().cloned()], || {
            format!("Secrets are stored under {stored:?}")
        });
    }
}
