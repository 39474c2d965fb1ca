//! Chosen histories of managed clusters, in which a job is cut off while its call is on the way.

use super::{VENDORS, calls::Call, spec};
use crate::simulation::{drivers::Driver, history::History, worker::scope};
use kubewright_core::managed::{ManagedAction, Size};
use serde_json::json;

const LATE: u32 = 40;

impl History {
    /// The worker that has recorded an order dies, and the order arrives later.
    fn lose_worker_after_sending(&mut self, action: ManagedAction) {
        self.worker = None;
        let mut world = self.world();
        let call = Call { action, scope: scope(&world), epoch: 0, planned_at: world.ticks };
        (world.is_calm, world.preview) = (false, None);
        world.account().late.push((LATE, call));
    }

    fn assert_job_outlasts_late_call(&mut self) {
        let sent_at = self.world().ticks;
        self.run_until_succeeded();
        assert!(self.world().ticks > sent_at + LATE);
        self.converge().unwrap_or_else(|story| panic!("{story}"));
    }
}

#[test]
fn a_pool_that_is_dropped_while_its_order_is_on_the_way_is_deleted() {
    for vendor in VENDORS {
        let (mut history, one_pool) = (History::new(Driver::seed(vendor.field, 0), None), spec(vendor, 1));
        history.reach(one_pool.clone());
        history.world().database.spec.pools.push(serde_json::from_value(vendor.pool("web", 1)).unwrap());
        history.run_until(|world| world.database.record.managed.pools.len() == 2);
        let (name, size) = ("web".to_owned(), Size { desired: 1, ..Size::NONE });
        history.lose_worker_after_sending(ManagedAction::CreatePool { pool: name.clone(), name, size });
        history.world().database.spec = one_pool;
        history.assert_job_outlasts_late_call();
    }
}

#[test]
fn a_cluster_that_is_deleted_while_its_order_is_on_the_way_is_not_left_behind() {
    for vendor in VENDORS {
        let mut history = History::new(Driver::seed(vendor.field, 0), None);
        history.run_until(|world| world.database.record.managed.attempt.is_some());
        history.lose_worker_after_sending(ManagedAction::CreateCluster);
        history.world().database.deleting = true;
        history.assert_job_outlasts_late_call();
    }
}

#[test]
fn an_agent_goes_with_its_link_wherever_its_job_was_cut_off() {
    let seed = (Driver::seed("ovh", 0)..).find(|it| History::new(*it, None).world().hub.is_some()).unwrap();
    let (mut history, plain) = (History::new(seed, None), spec(&VENDORS[0], 1));
    history.reach(plain.clone());
    for moment in 1..30 {
        let crash_at = history.world().moments + moment;
        history.world().crash_at = Some(crash_at);
        history.world().database.spec.rancher = serde_json::from_value(json!({"credential": "rancher"})).unwrap();
        let limit = history.world().ticks + 200;
        history.run_until(|world| world.moments >= crash_at || world.ticks > limit);
        history.worker = None;
        history.world().crash_at = None;
        history.reach(plain.clone());
    }
}
