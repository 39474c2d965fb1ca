//! Drives the real turns of two rollouts over one fleet, on workers that overlap and crash, while people edit, pause and
//! delete clusters and steer the rollouts. See docs/testing.md.

mod world;

use futures::{FutureExt, future::LocalBoxFuture};
use kubewright_core::api::rollout::RolloutState;
use kubewright_planner::fleet::{take_turn, verbs::Verb};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};
use world::{Sabotage, Worker, World};

const DISTURBED_TICKS: usize = 500;
const QUIET_TICKS: usize = 6_000;

/// How each rollout ended, or the rule that was broken.
fn history(seed: u64, sabotage: Option<Sabotage>) -> Result<Vec<RolloutState>, String> {
    let mut rng = StdRng::seed_from_u64(seed);
    let shared = Arc::new(Mutex::new(World::new(&mut rng, sabotage)));
    let mut workers: [Option<LocalBoxFuture<()>>; 3] = [None, None, None];
    for tick in 0..DISTURBED_TICKS + QUIET_TICKS {
        let is_quiet = tick >= DISTURBED_TICKS;
        for worker in &mut workers {
            let rollout = rng.random_range(0..2);
            if !is_quiet && rng.random_ratio(1, 25) {
                *worker = None;
            } else if worker.is_none() && shared.lock().unwrap().take_turn(rollout) {
                let fleet = Worker { world: shared.clone(), rollout, read_version: Mutex::default() };
                *worker = Some(async move { fleet.end_turn(take_turn(&fleet).await) }.boxed_local());
            } else if rng.random_ratio(2, 3) {
                worker.take_if(|turn| turn.now_or_never().is_some());
            }
        }
        let mut world = shared.lock().unwrap();
        world.tick(&mut rng, is_quiet);
        let rollout = rng.random_range(0..2);
        let stage = world.stage_name(rollout, rng.random_range(0..3));
        match rng.random_range(0..400) {
            _ if is_quiet => world.attend(),
            0..8 => world.ask(rollout, Verb::Approve(stage)),
            8..11 => world.ask(rollout, Verb::Pause),
            11..25 => world.ask(rollout, Verb::Resume),
            25 if rng.random_ratio(1, 4) => world.ask(rollout, Verb::Abort),
            26 if rng.random_ratio(1, 2) => world.ask(rollout, Verb::Revert { allow_removal: false }),
            27..50 => world.disturb(&mut rng),
            _ => {}
        }
        world.broken.take().map_or(Ok(()), |rule| Err(format!("seed {seed}, tick {tick}: {rule}")))?;
        if let Some(ends) = world.ends().filter(|_| is_quiet) {
            return Ok(ends);
        }
    }
    Err(format!("seed {seed}: a rollout never ended: {}", shared.lock().unwrap().describe()))
}

fn check(seeds: std::ops::Range<u64>) {
    let mut ends = BTreeMap::<_, usize>::new();
    for state in seeds.flat_map(|seed| history(seed, None).unwrap_or_else(|rule| panic!("{rule}"))) {
        *ends.entry(state.as_str()).or_default() += 1;
    }
    println!("note: the rollouts ended as {ends:?}");
    assert_eq!(Vec::from_iter(ends.into_keys()), ["aborted", "partlyReverted", "reverted", "succeeded"]);
}

#[test]
fn rollouts_keep_their_limits_in_three_hundred_histories() {
    check(0..300);
}

#[test]
#[ignore = "long"]
fn rollouts_keep_their_limits_in_twenty_thousand_more() {
    check(300..20_300);
}

#[test]
fn each_of_the_stores_guards_is_needed() {
    let bugs = [
        (Sabotage::StartsIgnoreTheVersion, "broken rule"),
        (Sabotage::StartsIgnoreFailedJobs, "past maxFailures"),
        (Sabotage::StartsIgnoreOtherRollouts, "two rollouts"),
        (Sabotage::HealthIsNotRead, "had not soaked"),
    ];
    for (bug, rule) in bugs {
        assert!(
            (0..2_000).any(|seed| history(seed, Some(bug)).is_err_and(|it| it.contains(rule))),
            "{bug:?} went unnoticed"
        );
    }
}
