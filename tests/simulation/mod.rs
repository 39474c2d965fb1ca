//! Drives the real planner and executor through seeded histories, against a model of hosts, etcd and the API.
//! See docs/testing.md.

mod bundled;
mod checks;
mod cloud;
mod commands;
mod distribution;
mod drivers;
mod history;
mod honesty;
mod hub;
mod managed;
mod requests;
mod requirements;
mod scenarios;
mod secrets;
mod upkeep;
mod worker;
mod world;

use drivers::{Driver, SEEDS};
use history::{History, Sabotage};
use std::{
    env, io,
    io::Write,
    iter,
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

/// The histories that break a rule, each with what happened in it.
fn violations(seeds: &[u64]) -> Vec<String> {
    let next = AtomicUsize::new(0);
    let violation = |&seed| {
        let story = History::new(seed, None).random().err()?;
        report(format!("seed {seed}: {:.300}", story.lines().last().unwrap()));
        Some(format!("seed {seed}, of {}: {story}", Driver::of(seed)))
    };
    let search = || Vec::from_iter(iter::from_fn(|| seeds.get(next.fetch_add(1, Relaxed))).filter_map(violation));
    thread::scope(|scope| {
        let searches: Vec<_> =
            (0..thread::available_parallelism().unwrap().get()).map(|_| scope.spawn(search)).collect();
        searches.into_iter().flat_map(|search| search.join().unwrap()).collect()
    })
}

/// Past the harness, which would keep it until a long search has ended.
fn report(line: String) {
    io::stderr().write_all(format!("{line}\n").as_bytes()).unwrap();
}

fn check(seeds: &[u64]) {
    let stories = violations(seeds);
    assert!(stories.is_empty(), "{}", stories[0]);
}

fn check_one(driver: &str, history: u64) {
    check(&[Driver::seed(driver, history)]);
}

fn seeds_of_each_driver(histories: impl Fn(Driver) -> Range<u64>) -> Vec<u64> {
    let drivers = Driver::all().into_iter().zip((0..).step_by(SEEDS as usize));
    drivers.flat_map(|(driver, first)| histories(driver).map(move |history| first + history)).collect()
}

/// `SIMULATION_SEED` chooses one instead.
#[test]
fn two_hundred_histories_keep_every_rule() {
    let chosen = env::var("SIMULATION_SEED").map(|seed| vec![seed.parse().unwrap()]);
    check(&chosen.unwrap_or_else(|_| seeds_of_each_driver(|it| 0..2 * it.share())));
}

#[test]
#[ignore = "slow"]
fn a_thousand_more_histories_keep_every_rule() {
    check(&seeds_of_each_driver(|it| 2 * it.share()..12 * it.share()));
}

/// `SIMULATION_HISTORIES=FIRST..END` chooses another range of them, in hundreds, and `SIMULATION_DRIVERS=ovh,eks` some drivers.
#[test]
#[ignore = "long"]
fn a_million_histories_keep_every_rule() {
    let chosen = env::var("SIMULATION_HISTORIES").unwrap_or("0..10000".into());
    let (start, end) =
        chosen.split_once("..").map(|(first, end)| (first.parse().unwrap(), end.parse::<u64>().unwrap())).unwrap();
    let drivers = env::var("SIMULATION_DRIVERS").unwrap_or_default();
    let (mut run, mut stories) = (0, Vec::new());
    for first in (start..end).step_by(250) {
        let mut seeds = seeds_of_each_driver(|it| first * it.share()..end.min(first + 250) * it.share());
        seeds.retain(|seed| drivers.is_empty() || drivers.split(',').any(|name| Driver::of(*seed).to_string() == name));
        stories.extend(violations(&seeds));
        run += seeds.len();
        report(format!("{run} histories have run, and {} broke a rule", stories.len()));
        assert!(stories.len() < 100, "{}", stories[0]);
    }
    assert!(stories.is_empty(), "{}", stories[0]);
}

#[test]
fn a_preview_lists_the_restart_of_a_host_that_is_still_busy() {
    check_one("k3s", 130_661);
}

#[test]
fn a_preview_need_not_name_the_second_cluster_of_an_order_that_its_job_repeats() {
    check_one("ovh", 240_736);
}

#[test]
fn a_preview_lists_a_restored_node_of_a_controller_that_has_none() {
    check_one("k0s", 62_757);
}

#[test]
fn a_controller_that_was_restored_under_other_settings_is_rolled_when_the_backups_come_back() {
    check_one("rke2", 66_809);
}

#[test]
fn a_preview_lists_the_add_ons_that_wait_for_a_host_to_be_claimed_again() {
    check_one("kubeadm on proxmox", 17_801);
}

#[test]
fn a_preview_lists_a_stray_server_at_the_address_of_a_member_that_leaves() {
    check_one("rke2 on gce", 19_077);
}

#[test]
fn a_replacement_claims_a_leaving_controller_only_once() {
    check_one("kubeadm on hetzner", 924);
}

#[test]
fn a_deleted_server_is_not_forgotten_while_its_node_may_be_there() {
    check_one("kubeadm on hetzner", 7090);
}

#[test]
fn the_last_whole_controller_does_not_leave_etcd_to_a_half_joined_one() {
    check_one("kubeadm", 67_369);
}

#[test]
fn a_preview_lists_the_add_ons_of_a_founding_that_is_not_on_record() {
    check_one("kubeadm", 74_755);
}

#[test]
fn a_preview_lists_a_retired_server_that_a_late_create_has_made_anew() {
    check_one("kubeadm on hetzner", 15_994);
}

#[test]
fn no_working_server_is_given_up_for_its_address() {
    check_one("rke2 on proxmox", 1071);
}

#[test]
fn a_pool_that_works_is_kept_rather_than_its_failed_twin() {
    check_one("ovh", 76_731);
    check_one("ovh", 83_174);
    check_one("eks", 87_576);
}

#[test]
fn a_deletion_by_hand_that_a_stale_read_hides_is_not_laid_to_the_planner() {
    check_one("eks", 91_029);
}

#[test]
fn a_preview_lists_the_restart_of_a_worker_that_waits_for_its_successor() {
    check_one("k3s on gce", 9_265);
    check_one("rke2 on gce", 10_665);
}

#[test]
fn a_pool_that_has_no_node_in_the_middle_of_a_roll_is_still_drained() {
    check_one("eks", 100_449);
}

#[test]
#[ignore = "slow"]
fn bugs_put_in_on_purpose_are_caught() {
    // Each with the seed at which the search for it starts.
    let bugs = [
        (Sabotage::UnreachableLooksBlank, 12, "broken rule"),
        (Sabotage::HostsIgnoreEpochs, 274, "broken rule"),
        (Sabotage::LeavingEtcdDoesNothing, 2, "was reset while still an etcd member"),
        (Sabotage::EveryMemberLooksHealthy, 248, "cost etcd its quorum"),
        (Sabotage::AuthorizingRevokes, 5, "locked out"),
        (Sabotage::RevisionsLookCurrent, 9, "newer than an API server"),
        (Sabotage::PreviewStopsAtFirstPlan, 0, "was not in the preview"),
        (Sabotage::HungProgramsLookWell, 4, "succeeded although"),
        (Sabotage::RestartsDoNothing, 92, "cannot read Secrets"),
        (Sabotage::PoolsLookReady, Driver::seed("eks", 41), "before its successor serves"),
        (Sabotage::UpgradesLookUndone, Driver::seed("ovh", 447), "upgraded too far"),
        (Sabotage::HubLooksOurs, Driver::seed("ovh", 9), "not ours"),
    ];
    for (bug, first, rule) in bugs {
        let is_caught = |seed: &u64| History::new(*seed, Some(bug)).random().is_err_and(|story| story.contains(rule));
        let seed = (first..first + 2_000).find(is_caught).unwrap_or_else(|| panic!("{bug:?} went unnoticed"));
        println!("{bug:?} is caught by seed {seed}");
    }
}
