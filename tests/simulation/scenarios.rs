//! Chosen histories: a crash at every moment of one life, and the cases that matter most.

use super::{
    history::{History, spec},
    worker::{observation, scope},
};
use kubewright_core::{
    api::plan::Plan,
    desired::DesiredState,
    operation::{BackupReason, Operation},
};
use kubewright_planner as planner;
use kubewright_planner::Goal;
use kubewright_providers::spec::Spec;
use serde_json::json;

fn change(history: &mut History, controllers: &[usize], workers: &[usize]) {
    history.reach(spec(controllers, workers));
}

pub fn built(controllers: &[usize], workers: &[usize]) -> History {
    let mut history = History::new(0, None);
    change(&mut history, controllers, workers);
    history
}

fn plan_for(history: &History, controllers: &[usize], workers: &[usize]) -> Plan {
    plan_of(history, spec(controllers, workers))
}

pub fn plan_of(history: &History, spec: Spec) -> Plan {
    let mut world = history.world();
    world.database.spec = spec;
    let scope = scope(&world);
    let seen = observation(&mut world, &scope);
    planner::plan(&scope.desired(), &seen, Goal::default()).plan()
}

pub fn has_step(plan: &Plan, id: &str) -> bool {
    plan.steps.iter().any(|step| step.id == id)
}

fn blocked_by(plan: &Plan, code: &str) -> bool {
    plan.blockers.iter().any(|blocker| blocker.code == code)
}

#[test]
#[ignore = "slow"]
fn a_crash_before_or_after_any_effect_does_no_harm() {
    let life = |crash_at| {
        let mut history = History::new(0, None);
        history.world().crash_at = crash_at;
        change(&mut history, &[0, 1, 2], &[3]);
        change(&mut history, &[1, 2, 5], &[4]);
        history.world().database.deleting = true;
        history.converge().unwrap_or_else(|story| panic!("{story}"));
        history.world().moments
    };
    let moments = life(None);
    assert!(moments > 200, "{moments}");
    for moment in 1..=moments {
        life(Some(moment));
    }
}

#[test]
#[ignore = "slow"]
fn a_crash_at_any_moment_of_an_upgrade_or_a_restore_does_no_harm() {
    let life = |crash_after: usize| {
        let mut history = built(&[0, 1, 2], &[3]);
        let start = history.world().moments;
        history.world().crash_at = Some(start + crash_after);
        history.begin_operation(Operation::Backup(BackupReason::Manual));
        history.world().database.spec.version = Some("v1.34.3".into());
        history.converge().unwrap_or_else(|story| panic!("{story}"));
        assert!(history.ask_for_restore());
        history.converge().unwrap_or_else(|story| panic!("{story}"));
        history.world().moments - start
    };
    let moments = life(0);
    assert!(moments > 100, "{moments}");
    for moment in 1..=moments {
        life(moment);
    }
}

#[test]
#[ignore = "slow"]
fn every_secret_stays_readable_through_a_crash_at_any_moment_of_a_new_key() {
    let life = |crash_after: usize| {
        // This one starts without encryption.
        let mut history = History::new(5, None);
        change(&mut history, &[0, 1, 2], &[3]);
        let start = history.world().moments;
        history.world().crash_at = Some(start + crash_after);
        for _ in 0..2 {
            let before = history.world().cluster.secrets.clone();
            history.begin_operation(Operation::RotateEncryptionKey);
            history.converge().unwrap_or_else(|story| panic!("{story}"));
            assert!(history.world().cluster.secrets.is_disjoint(&before));
        }
        history.world().moments - start
    };
    let moments = life(0);
    assert!(moments > 100, "{moments}");
    for moment in 1..=moments {
        life(moment);
    }
}

#[test]
fn an_upgrade_is_withdrawn_only_while_no_controller_has_begun_it() {
    let mut history = built(&[0, 1], &[3]);
    history.world().budget_blocks = true;
    history.world().database.spec.version = Some("v1.34.3".into());
    history.run_until_failed();
    let back = Spec { version: Some("v1.33.4".into()), ..spec(&[0, 1], &[3]) };
    history.world().hosts[1].facts.upgrading = true;
    assert!(blocked_by(&plan_of(&history, back.clone()), "versionRefused"));
    history.world().hosts[1].facts.upgrading = false;
    assert!(has_step(&plan_of(&history, back), "withdrawUpgrade"));
    history.converge().unwrap_or_else(|story| panic!("{story}"));
    assert!(!history.world().story.iter().any(|line| line.contains(": upgrade/")));
}

#[test]
fn no_member_leaves_until_the_last_to_join_is_a_healthy_voter() {
    let history = built(&[0, 1, 2], &[]);
    history.world().cluster.members[2].learner = true;
    let plan = plan_for(&history, &[1, 2], &[]);
    assert!(!has_step(&plan, "leaveEtcd/n0") && blocked_by(&plan, "addBeforeRemove"), "{plan:?}");
}

#[test]
fn a_cluster_that_was_upgraded_by_hand_is_never_taken_back() {
    let history = built(&[0], &[3]);
    history.world().hosts[0].control_plane = "v1.33.9".parse().ok();
    for (field, value) in [("config", json!({"kubeletConfiguration": {"maxPods": 7}})), ("version", json!("v1.33.5"))] {
        let mut spec = json!(spec(&[0], &[3]));
        spec[field] = value;
        let plan = plan_of(&history, serde_json::from_value(spec).unwrap());
        assert!(plan.steps.is_empty() && plan.blockers[0].terminal, "{plan:?}");
    }
}

#[test]
fn a_dead_worker_does_not_hold_up_a_new_one() {
    let history = built(&[0], &[3]);
    history.switch_power(3);
    assert!(has_step(&plan_for(&history, &[0], &[3, 4]), "join/n4"));
}

#[test]
fn a_dead_controller_leaves_before_its_replacement_joins() {
    let history = built(&[0, 1, 2], &[]);
    history.switch_power(0);
    let plan = plan_for(&history, &[1, 2, 5], &[]);
    assert!(has_step(&plan, "leaveEtcd/n0") && !has_step(&plan, "join/n5"), "{plan:?}");
}

#[test]
fn a_live_controller_leaves_after_its_replacement_has_joined() {
    let plan = plan_for(&built(&[0, 1, 2], &[]), &[1, 2, 5], &[]);
    assert!(!has_step(&plan, "leaveEtcd/n0") && has_step(&plan, "join/n5"), "{plan:?}");
}

#[test]
fn a_healthy_controller_stays_while_another_is_down() {
    let history = built(&[0, 1, 2], &[]);
    history.switch_power(2);
    let plan = plan_for(&history, &[1, 2], &[]);
    assert!(plan.steps.iter().all(|step| !step.disruptive), "{plan:?}");
}

#[test]
fn no_controller_is_rebooted_while_another_is_down() {
    let history = built(&[0, 1, 2], &[]);
    let reboots = || {
        let (mut world, operation) = (history.world(), Operation::Reboot { node: "n0".into() });
        let cluster = scope(&world);
        let (seen, goal) = (observation(&mut world, &cluster), Goal { operation: Some(&operation), ..Goal::default() });
        planner::plan(&cluster.desired(), &seen, goal).plan().steps.iter().any(|step| step.disruptive)
    };
    assert!(reboots());
    history.switch_power(2);
    assert!(!reboots());
}

#[test]
fn wiped_controllers_never_found_a_new_cluster() {
    let history = built(&[0], &[3]);
    history.world().erase(0);
    let plan = plan_for(&history, &[0], &[3]);
    assert!(blocked_by(&plan, "controlPlaneLost") && !has_step(&plan, "initialize/n0"), "{plan:?}");
}

#[test]
fn a_founder_that_starts_an_empty_etcd_does_not_get_the_others_wiped() {
    let history = built(&[0, 1], &[]);
    history.world().cluster.members.truncate(1);
    history.world().cluster.id += 1;
    let plan = plan_for(&history, &[0, 1], &[]);
    assert!(blocked_by(&plan, "stateReplaced") && plan.steps.is_empty(), "{plan:?}");
}

#[test]
fn a_working_node_stays_while_its_replacement_is_down() {
    let history = built(&[0], &[3, 4]);
    history.world().erase(4);
    history.world().cluster.nodes.remove("n4");
    history.switch_power(4);
    let plan = plan_for(&history, &[0], &[4]);
    assert!(blocked_by(&plan, "addBeforeRemove") && !has_step(&plan, "drain/n3"), "{plan:?}");
}

#[test]
fn hosts_that_change_role_are_rebuilt_one_at_a_time() {
    let plan = plan_for(&built(&[0], &[3, 4]), &[0, 3, 4], &[]);
    assert_eq!(plan.steps.iter().filter(|step| step.action == "drain").count(), 1, "{plan:?}");
}

#[test]
fn reordering_plans_nothing() {
    assert_eq!(plan_for(&built(&[0, 1, 2], &[3, 4]), &[2, 0, 1], &[4, 3]), Plan::default());
}
