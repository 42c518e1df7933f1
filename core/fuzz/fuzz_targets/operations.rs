//! Any sequence of calls, with forged handles and a failing allocator, leaves a world's invariants intact.

#![no_main]

#[path = "../../tests/operations/heap.rs"]
mod heap;
#[path = "../../tests/operations/picture.rs"]
mod picture;
#[path = "../../tests/operations/player.rs"]
mod player;
#[path = "../../tests/operations/steps.rs"]
mod steps;

libfuzzer_sys::fuzz_target!(|script: &[u8]| player::play(script));
