//! Runs random sequences of calls on a world and on a plain model of one, and compares the two after each call.

mod model;
mod pair;
mod steps;
mod values;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use pair::Pair;
use steps::{Step, step};

fn check(seed: u8, steps: impl Strategy<Value = Step>) {
    let config = Config { cases: 96, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
    let outcome = runner.run(&(any::<bool>(), vec(steps, 1..80)), |(reuses_ids, steps)| {
        let mut pair = Pair::new(reuses_ids);
        for step in steps.iter().chain([&Step::Unlock; 3]) {
            pair.take(step);
            pair.compare();
        }
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

#[test]
fn immediate_changes_match_the_model() {
    check(1, step());
}

#[test]
fn changes_under_locks_match_the_model() {
    check(2, prop_oneof![16 => step(), 2 => Just(Step::Lock), 3 => Just(Step::Unlock)]);
}
