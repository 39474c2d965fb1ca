//! Chosen histories of the distributions whose one service holds a controller's etcd.

use super::{
    drivers::Driver,
    history::{History, spec},
    scenarios::{has_step, plan_of},
};
use kubewright_providers::spec::Spec;
use serde_json::{Value, json};

fn spec_of(distribution: &str, controllers: &[usize], changes: Value) -> Spec {
    let mut spec = json!(spec(controllers, &[3]));
    spec["distribution"] = distribution.into();
    json_patch::merge(&mut spec, &changes);
    serde_json::from_value(spec).unwrap()
}

/// Its first controller is a worker too.
fn k0s_with_a_node() -> Spec {
    let mut spec = spec_of("k0s", &[0, 1, 2], json!({}));
    spec.pools[2].hosts = vec![spec.pools[0].hosts.remove(0)];
    spec
}

fn built(spec: Spec) -> History {
    let mut history = History::new(Driver::seed(spec.distribution.as_str(), 0), None);
    history.reach(spec);
    history
}

#[test]
fn a_lone_controller_that_an_upgrade_has_left_stopped_is_started() {
    let mut history = built(spec_of("k3s", &[0], json!({})));
    history.world().hosts[0].facts.upgrading = true;
    history.world().set_service(0, false);
    history.reach(spec_of("k3s", &[0], json!({})));
}

#[test]
fn a_stopped_controller_is_started_so_that_it_can_leave() {
    let mut history = built(spec_of("rke2", &[0, 1], json!({})));
    history.world().set_service(0, false);
    history.reach(spec_of("rke2", &[1], json!({})));
}

#[test]
fn a_successor_joins_before_a_rollout_only_if_the_servers_will_let_it_in() {
    for (config, joins_first) in
        [(json!({"kube-apiserver-arg": ["v=2"]}), true), (json!({"disable-cloud-controller": true}), false)]
    {
        let mut history = built(spec_of("k3s", &[0, 1, 2], json!({})));
        let changed = spec_of("k3s", &[1, 2, 5], json!({"config": config}));
        assert_eq!(has_step(&plan_of(&history, changed.clone()), "join/n5"), joins_first, "{config}");
        history.reach(changed);
    }
}

#[test]
fn a_controller_registers_again_only_while_etcd_can_spare_it() {
    let history = built(k0s_with_a_node());
    history.world().delete_node("n0");
    let plan = plan_of(&history, k0s_with_a_node());
    assert!(plan.steps.iter().any(|step| step.id == "register/n0" && step.disruptive), "{plan:?}");
    history.switch_power(2);
    assert!(!has_step(&plan_of(&history, k0s_with_a_node()), "register/n0"));
}

#[test]
fn a_controller_that_is_no_longer_a_worker_loses_its_node() {
    let mut history = built(k0s_with_a_node());
    history.reach(spec_of("k0s", &[0, 1, 2], json!({})));
    assert!(!history.world().cluster.nodes.contains_key("n0"));
}
