//! Plans the control plane: its creation, its version and its end.

use super::Draft;
use crate::unavailable;

use kubewright_core::{
    code::Code,
    managed::{Attempt, ClusterFacts, ManagedAction, State, may_reach},
};

const GONE: &str = "the service no longer shows the cluster: check that the credential is for the right account. If it \
    is gone for good, delete it with abandonUnreachable";

impl Draft<'_> {
    pub(super) fn converge(&mut self) {
        let Some(cluster) = &self.facts.cluster else { return self.create() };
        self.record.id = Some(cluster.id.clone());
        if self.record.minor.is_none() {
            return self.see_created(cluster);
        }
        if self.goal.is_thorough() {
            self.delete_twins();
        }
        match &cluster.state {
            State::Deleting => return self.refuse(Code::ClusterGone, "the service is deleting the cluster".into()),
            State::Busy(_) if self.goal.correcting => return,
            State::Busy(_) => {
                self.record.attempt.iter_mut().for_each(|attempt| attempt.has_begun = true);
                self.add(ManagedAction::AwaitCluster, []);
                return;
            }
            // A change to a pool may be what mends it.
            State::Failed(words) => self.refuse(Code::ClusterFailed, format!("the cluster has failed: {words}")),
            State::Ready => {}
        }
        (self.record.minor, self.record.is_deleted) = (Some(cluster.minor), false);
        self.record.attempt.take_if(|attempt| attempt.minor <= Some(cluster.minor));
        self.hold_updates(cluster);
        self.create_addons();
        self.plan_pools(cluster);
        self.blockers.extend(self.input.api.err().map(unavailable));
        self.upgrade_addons();
        self.upgrade(cluster);
    }

    fn create(&mut self) {
        if self.record.minor.is_some() {
            self.refuse(Code::ClusterGone, GONE.into());
        } else if self.facts.is_name_taken {
            let remedy = format!("import it, or set `{}.name`", self.service.capabilities.field);
            self.refuse(
                Code::NameTaken,
                format!("the account has a cluster of this name that is not this one: {remedy}"),
            );
        } else if self.goal.is_thorough() && !self.awaits_effect() {
            self.record.id = None;
            self.record.orders += u32::from(!self.service.capabilities.refuses_repeated_orders);
            self.attempt(None);
            self.add(ManagedAction::CreateCluster, []);
        }
    }

    /// It has no pool of ours yet, so one that has failed can make way for another.
    fn see_created(&mut self, cluster: &ClusterFacts) {
        let is_this_jobs = self.record.attempt.as_ref().is_some_and(|attempt| attempt.job == self.goal.job);
        match &cluster.state {
            State::Ready => (self.record.minor, self.record.attempt) = (Some(cluster.minor), None),
            State::Busy(_) => {
                self.record
                    .attempt
                    .iter_mut()
                    .for_each(|attempt| (attempt.job, attempt.has_begun) = (self.goal.job, true));
                self.add(ManagedAction::AwaitCluster, []);
            }
            State::Failed(words) if is_this_jobs => {
                self.refuse(
                    Code::ClusterFailed,
                    format!("the cluster has failed: {words}; the next apply replaces it"),
                );
            }
            State::Failed(_) | State::Deleting => drop(self.add(ManagedAction::DeleteCluster(cluster.id.clone()), [])),
        }
    }

    fn hold_updates(&mut self, cluster: &ClusterFacts) {
        let Some(actual) = cluster.update_policy.as_deref() else { return };
        if let Some(wanted) = self.service.update_policy(&self.record, actual).filter(|it| *it != actual) {
            self.add(ManagedAction::SetUpdatePolicy(wanted), []);
        }
        self.record.is_pinned = self.service.holds_updates(&self.record, actual);
    }

    /// Only a cluster that is otherwise as it should be.
    fn upgrade(&mut self, cluster: &ClusterFacts) {
        let Some(target) = self.service.minor.filter(|it| *it != cluster.minor && self.goal.is_thorough()) else {
            return;
        };
        let was_in_vain = self.record.attempt.as_ref().is_some_and(|it| it.has_begun && it.job == self.goal.job);
        if let Err(reason) = may_reach(cluster.minor, target) {
            self.refuse(Code::VersionRefused, reason);
        } else if !self.tasks.is_empty() || !self.blockers.is_empty() || self.awaits_effect() {
            // Its turn comes with a later observation.
        } else if was_in_vain && !self.service.capabilities.refuses_repeated_orders {
            // After a stale read, a second order would go a minor too far.
            self.wait(
                Code::UpgradeUnconfirmed,
                format!(
                    "the upgrade seems to have ended, and {} still reports v1.{}",
                    self.service.capabilities.title, cluster.minor
                ),
            );
        } else {
            self.attempt(Some(target));
            self.add(ManagedAction::UpgradeCluster(target), []);
        }
    }

    /// The time of each call matters only where a repeat is not refused, and then a wait follows. Elsewhere, noting it
    /// anew would keep a failed run going.
    fn attempt(&mut self, minor: Option<u32>) {
        let is_noted = self.record.attempt.as_ref().is_some_and(|it| (it.minor, it.job) == (minor, self.goal.job));
        if !is_noted || !self.service.capabilities.refuses_repeated_orders {
            self.record.attempt = Some(Attempt { minor, job: self.goal.job, at: self.now, has_begun: false });
        }
    }

    /// Whether an earlier order, which must not be repeated, may be yet to show.
    fn awaits_effect(&mut self) -> bool {
        let ordered_at = self.record.attempt.as_ref().map(|it| it.at);
        !self.service.capabilities.refuses_repeated_orders && ordered_at.is_some_and(|at| self.may_lag(at))
    }

    /// A cluster that has been ordered and never seen may yet appear. Not every order is timed, so the wait begins now.
    fn await_last_order(&mut self) {
        let Some(attempt) = &mut self.record.attempt else { return };
        if self.service.capabilities.refuses_repeated_orders && attempt.job != self.goal.job {
            (attempt.job, attempt.at) = (self.goal.job, self.now);
        }
        let at = attempt.at;
        self.may_lag(at);
    }

    fn delete_twins(&mut self) {
        for id in &self.facts.twins {
            self.add(ManagedAction::DeleteCluster(id.clone()), []);
        }
    }

    pub(super) fn delete(&mut self) {
        self.delete_twins();
        let Some(cluster) = &self.facts.cluster else {
            if self.record.id.is_none() {
                self.await_last_order();
            } else if self.record.minor.is_some() && !self.record.is_deleted && !self.goal.abandon_unreachable {
                self.refuse(Code::ClusterGone, GONE.into());
            }
            return;
        };
        if cluster.is_protected {
            return self.refuse(Code::DeletionProtected, "the cluster has deletion protection at the service".into());
        }
        (self.record.id, self.record.is_deleted) = (Some(cluster.id.clone()), true);
        // The controllers that remove the load balancers run on the nodes, or end with the cluster.
        let may_have_some = self.service.capabilities.leaves_load_balancers
            && self.record.minor.is_some()
            && cluster.state != State::Deleting;
        let cleared =
            (may_have_some && !self.goal.abandon_unreachable).then(|| self.add(ManagedAction::DeleteLoadBalancers, []));
        let pools = self.facts.pools.iter().filter(|_| !self.service.capabilities.pools_follow_cluster);
        let pools: Vec<_> =
            pools.map(|(name, it)| ManagedAction::DeletePool { name: name.clone(), id: it.id.clone() }).collect();
        let deleted: Vec<_> = pools.into_iter().map(|action| self.add(action, cleared)).collect();
        let cleared = cleared.filter(|_| deleted.is_empty());
        self.add(ManagedAction::DeleteCluster(cluster.id.clone()), deleted.into_iter().chain(cleared));
    }
}
