//! What systems' runs have taken, and which runs are worth timing.
//!
//! Reading a clock takes longer than many a system. So while nobody reads the figures, a system whose runs have been
//! short for a while is timed only now and then, and each run in between counts as taking as long as the last.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use super::Runtime;
use super::schedule::{System, SystemId};
use crate::error::Result;

/// A run of fewer nanoseconds is short.
const SHORT: u64 = 1_000;
/// How many short runs in a row a system is timed for.
const SHORT_RUNS_TIMED: u32 = 16;
/// After those, one run in this many is.
const SAMPLE: u64 = 64;
/// For how many frames after a read every run is timed.
const FRAMES_WATCHED: u32 = 1_024;

/// What a system's runs have taken.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct SystemStats {
    /// How often it has run.
    pub runs: u64,
    /// How many entities its last run visited.
    pub entities: u32,
    /// How long its last run took.
    pub last: Duration,
    /// How long its longest run took.
    pub max: Duration,
    /// How long all its runs took.
    pub total: Duration,
}

/// The same in nanoseconds, which are quicker to add up.
#[derive(Default)]
pub(super) struct Tally {
    runs: u64,
    entities: u32,
    short_runs: u32,
    last: u64,
    max: u64,
    total: u64,
}

impl Tally {
    #[inline]
    pub fn record(&mut self, entities: u32, nanoseconds: u64) {
        (self.runs, self.entities, self.last) = (self.runs + 1, entities, nanoseconds);
        (self.max, self.total) = (self.max.max(nanoseconds), self.total.wrapping_add(nanoseconds));
        self.short_runs = if nanoseconds < SHORT { self.short_runs.saturating_add(1) } else { 0 };
    }

    /// Counts a run that needed no call. It says nothing of how long the next call will take.
    #[inline]
    pub fn record_empty(&mut self) {
        (self.runs, self.entities, self.last, self.short_runs) = (self.runs + 1, 0, 0, 0);
    }

    /// The nanoseconds that the next run may count as, if it need not be timed.
    #[inline]
    pub fn estimate(&self, readers: &mut Readers) -> Option<u64> {
        let is_steady = self.short_runs >= SHORT_RUNS_TIMED && !self.runs.is_multiple_of(SAMPLE);
        (is_steady && *readers.0.get_mut() == 0).then_some(self.last)
    }
}

/// For how many more frames somebody counts as reading the figures. A tool reads them through a shared reference.
#[derive(Default)]
pub(crate) struct Readers(AtomicU32);

impl Readers {
    pub(super) fn pass_frame(&mut self) {
        *self.0.get_mut() = self.0.get_mut().saturating_sub(1);
    }
}

impl Runtime {
    /// A system's figures. Reading them has every system timed for some time to come.
    pub fn stats_of(&self, system: &System) -> SystemStats {
        self.readers.0.store(FRAMES_WATCHED, Ordering::Relaxed);
        let Tally { runs, entities, last, max, total, .. } = system.stats;
        let [last, max, total] = [last, max, total].map(Duration::from_nanos);
        SystemStats { runs, entities, last, max, total }
    }

    /// The same for the system with a number.
    pub fn stats(&mut self, id: SystemId) -> Result<SystemStats> {
        self.schedule.system(id)?;
        Ok(self.stats_of(self.schedule.systems[id as usize].as_deref().expect("the system was just found")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays runs of one length, and counts those that had to be timed.
    fn timed(tally: &mut Tally, readers: &mut Readers, runs: u32, nanoseconds: u64) -> usize {
        let run = |_: &u32| {
            let estimate = tally.estimate(readers);
            tally.record(0, estimate.unwrap_or(nanoseconds));
            readers.pass_frame();
            estimate.is_none()
        };
        (0..runs).filter(run).count()
    }

    #[test]
    fn short_runs_are_sampled_and_still_add_up() {
        let mut tally = Tally::default();
        assert_eq!(timed(&mut tally, &mut Readers::default(), 640, 10), 16 + 9);
        assert_eq!((tally.runs, tally.total), (640, 6_400));
    }

    #[test]
    fn a_system_that_turns_slow_is_timed_again_from_its_next_sample() {
        let (mut tally, mut readers) = Default::default();
        timed(&mut tally, &mut readers, 100, 10);
        assert_eq!(timed(&mut tally, &mut readers, 100, 5_000), 200 - 128);
        assert_eq!(tally.max, 5_000);
    }

    #[test]
    fn every_run_is_timed_until_the_readers_have_left() {
        let (mut tally, mut readers) = (Tally::default(), Readers(FRAMES_WATCHED.into()));
        assert_eq!(timed(&mut tally, &mut readers, FRAMES_WATCHED, 10), FRAMES_WATCHED as usize);
        assert_eq!(timed(&mut tally, &mut readers, 64, 10), 1);
    }
}
