//! How a replica's memory is divided, and what work is expected to take of it.

use super::{Budget, Buffers};
use kubewright_telemetry::metrics::Gauges;

pub const MIB: usize = 1 << 20;

const PER_TASK: usize = 256 << 10;
/// A document is parsed into trees, of which several copies live at once.
const PER_DOCUMENT_BYTE: usize = 48;
/// Its SSH connection, and what is seen of it.
const PER_HOST: usize = 128 << 10;
const PER_HELM: usize = 128 * MIB;

/// Each kind of work has its own, so that none waits for another. What is left over is for the process itself.
#[derive(Clone)]
pub struct Budgets {
    /// Of requests that are being received, and of replies that are being sent.
    pub bodies: Budget,
    /// Of signed messages, which must be read before their sender is known.
    pub trigger_bodies: Buffers,
    pub requests: Budget,
    pub jobs: Budget,
    pub observations: Budget,
    /// Files on their way to hosts.
    pub uploads: Budget,
    pub deliveries: Budget,
    /// Runs of Helm, whose memory is not this process's.
    pub helm: Budget,
}

/// What the memory for work on a cluster grows with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    pub document_bytes: usize,
    pub hosts: usize,
}

impl Budgets {
    pub fn new(memory: usize) -> Self {
        let [bodies, requests, jobs, observations, uploads, deliveries] =
            [2, 6, 8, 4, 4, 1].map(|parts| Budget::new(memory / 32 * parts));
        let helm = Budget::new((memory / PER_HELM).max(2));
        Self {
            helm,
            bodies,
            trigger_bodies: Buffers::new(memory / 32),
            requests,
            jobs,
            observations,
            uploads,
            deliveries,
        }
    }

    pub fn gauges(&self) -> Gauges {
        let all = [
            ("bodies", self.bodies.share_in_use()),
            ("triggerBodies", self.trigger_bodies.share_in_use()),
            ("requests", self.requests.share_in_use()),
            ("jobs", self.jobs.share_in_use()),
            ("observations", self.observations.share_in_use()),
            ("uploads", self.uploads.share_in_use()),
            ("deliveries", self.deliveries.share_in_use()),
            ("helm", self.helm.share_in_use()),
        ];
        Gauges {
            name: "kubewright_memory_budget_used_ratio",
            help: "How much of each of this replica's memory budgets is taken",
            labels: &["budget"],
            rows: all.map(|(name, share)| (vec![name.to_owned()], share)).into(),
        }
    }
}

impl Footprint {
    /// In bytes.
    pub fn cost(self) -> usize {
        PER_TASK + self.document_bytes * PER_DOCUMENT_BYTE + self.hosts * PER_HOST
    }
}
