//! The seeded, short form of the fuzz target `operations`.

mod heap;
mod picture;
mod player;
mod steps;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

#[test]
fn no_sequence_of_calls_breaks_an_invariant() {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[3; 32]);
    let mut script = [0; 600];
    let rounds = std::env::var("FERRECS_ROUNDS").map_or(400, |rounds| rounds.parse().expect("a count"));
    for _ in 0..rounds {
        random.fill_bytes(&mut script);
        player::play(&script);
    }
}
