//! Any bytes, with a right checksum too, are refused and change nothing, or give a world whose invariants hold.

#![no_main]

#[path = "../../tests/operations/heap.rs"]
#[allow(dead_code, reason = "memory does not run out here")]
mod heap;
#[path = "../../tests/operations/picture.rs"]
mod picture;
#[path = "../../tests/snapshots/sample.rs"]
mod sample;
#[path = "../../tests/snapshots/stage.rs"]
#[allow(dead_code, reason = "the tests use more of it")]
mod stage;
#[path = "../../tests/operations/steps.rs"]
mod steps;

use libfuzzer_sys::Corpus;

/// The time of a script grows faster than its length, and long ones are for the target `operations`.
const MAX_SCRIPT: usize = 192;

libfuzzer_sys::fuzz_target!(|input: &[u8]| -> Corpus {
    if input.starts_with(b"FRCS") {
        // The last byte is the checksum's, which sealing replaces.
        let strict = input[input.len() - 1].is_multiple_of(2);
        _ = stage::Stage::new(0).try_loading(&stage::seal(input.to_vec()), strict);
    } else if input.len() <= MAX_SCRIPT {
        stage::play_damaged(input);
    } else {
        return Corpus::Reject;
    }
    Corpus::Keep
});
