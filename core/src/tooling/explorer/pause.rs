//! Holds back the world's frames, and lets single ones through.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// What a client can ask of the frames.
#[derive(Clone, Copy)]
pub(super) enum Playback {
    Pause,
    Resume,
    /// One more frame, and then a pause.
    Step,
}

#[derive(Default)]
pub(super) struct Pause {
    is_on: AtomicBool,
    /// The frames that may still run.
    steps: AtomicU32,
}

impl Pause {
    pub fn apply(&self, playback: Playback) {
        self.is_on.store(!matches!(playback, Playback::Resume), Relaxed);
        match playback {
            Playback::Step => _ = self.steps.fetch_add(1, Relaxed),
            _ => self.steps.store(0, Relaxed),
        }
    }

    pub fn is_on(&self) -> bool {
        self.is_on.load(Relaxed)
    }

    /// Whether a frame may run now. During a pause, that uses up a step.
    pub fn admits_frame(&self) -> bool {
        !self.is_on() || self.steps.fetch_update(Relaxed, Relaxed, |steps| steps.checked_sub(1)).is_ok()
    }
}
