//! What an observation has to look for, beyond what every cluster has.

use crate::spec::Spec;
use kubewright_core::desired::digest;
use serde_json::json;

impl Spec {
    /// See `Observation::scope`.
    pub fn scope(&self) -> String {
        let hosts = self.hosts().flat_map(|(pool, host)| [&pool.ssh, &host.ssh]);
        let previous: Vec<_> = hosts.chain([&self.ssh]).filter_map(|ssh| ssh.previous_credential.as_ref()).collect();
        let secrets = self.texts_with_secrets();
        let is_plain = self.files.is_empty() && self.manifests.is_empty() && previous.is_empty() && secrets.is_empty();
        let own = json!([self.files, self.manifests, previous, secrets]).to_string();
        let own = if is_plain { String::new() } else { digest(own.as_bytes()) };
        let own = if self.charts.is_empty() { own } else { digest(json!([own, self.charts]).to_string().as_bytes()) };
        // Hosts are then not asked for their own runtime.
        let own = if self.installs_runtime() { own + " runtime" } else { own };
        match self.hub() {
            Some(it) => format!("{own} {} {}", it.credential, it.cluster_id.as_deref().unwrap_or_default()),
            None => own,
        }
    }
}
