//! A copy of all that a world knows of time.

use super::Runtime;
use super::clock::Clock;

/// How far a system with an interval has got towards its next run.
#[derive(Clone, PartialEq, Default)]
pub(crate) struct Timer {
    pub system: String,
    pub leftover: f64,
    pub since_run: f64,
}

#[derive(Default)]
pub(crate) struct Times {
    pub clock: Clock,
    /// Whether the phases that run once have run.
    pub started: bool,
    /// Sorted by name. A system that has none here is at the start of its interval.
    pub timers: Vec<Timer>,
}

impl Runtime {
    /// Whether the phases that run once have run.
    pub fn has_started(&self) -> bool {
        self.frame.started
    }

    pub fn copy_times(&self, times: &mut Times) {
        (times.clock, times.started) = (self.clock, self.frame.started);
        let waiting = self.schedule.all().filter(|system| system.leftover != 0.0 || system.since_run != 0.0);
        let mut count = 0;
        for (name, system) in waiting.filter_map(|system| Some((system.name.as_deref()?, system))) {
            times.timers.resize_with(times.timers.len().max(count + 1), Timer::default);
            let timer = &mut times.timers[count];
            name.clone_into(&mut timer.system);
            (timer.leftover, timer.since_run) = (system.leftover, system.since_run);
            count += 1;
        }
        times.timers.truncate(count);
        times.timers.sort_unstable_by(|a, b| a.system.cmp(&b.system));
    }

    pub fn put_times(&mut self, times: &Times) {
        // The limit on steps stays the world's own: it is what keeps a file's tiny step from stalling a frame.
        self.clock = Clock { max_fixed_steps: self.clock.max_fixed_steps, ..times.clock };
        self.frame.started = times.started;
        for system in self.schedule.all_mut().filter(|system| system.interval.is_some()) {
            let name = system.name.as_deref().unwrap_or_default();
            let timer =
                times.timers.binary_search_by(|timer| timer.system.as_str().cmp(name)).map(|n| &times.timers[n]);
            (system.leftover, system.since_run) = timer.map_or((0.0, 0.0), |timer| (timer.leftover, timer.since_run));
        }
    }
}
