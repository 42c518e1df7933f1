//! Any sequence of calls, with forged handles and a failing allocator, leaves a world's invariants intact.

#![no_main]

#[path = "../../core/tests/operations/heap.rs"]
mod heap;
#[path = "../../core/tests/operations/picture.rs"]
mod picture;
#[path = "../../core/tests/operations/player.rs"]
mod player;
#[path = "../../core/tests/operations/steps.rs"]
mod steps;

libfuzzer_sys::fuzz_target!(|script: &[u8]| player::play(script));
