//! The caller's time, cut into fixed steps and intervals.

use crate::error::{Error, Result};

/// A remainder this close to zero is zero, so that a step given as a `f32` still fits exactly once.
const SLACK: f64 = 1e-6;

/// The time as a system sees it.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct FrameTime {
    /// The seconds that this run covers.
    pub delta: f64,
    /// The seconds of all frames so far, this one included.
    pub total: f64,
    /// The number of frames so far, this one included.
    pub frame: u64,
}

/// A world's time.
#[derive(Clone, Copy)]
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct Clock {
    /// The seconds of all frames so far.
    pub total: f64,
    /// The number of frames so far.
    pub frame: u64,
    /// The length of a fixed step.
    pub fixed_step: f64,
    /// How many fixed steps one frame may run.
    pub max_fixed_steps: u32,
    /// The seconds that no fixed step has covered yet.
    pub leftover: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { total: 0.0, frame: 0, fixed_step: 1.0 / 60.0, max_fixed_steps: 8, leftover: 0.0 }
    }
}

pub(super) fn check_span(seconds: f64) -> Result<f64> {
    if seconds.is_finite() && seconds >= 0.0 { Ok(seconds) } else { Err(Error::InvalidTime) }
}

pub(super) fn check_period(seconds: f64) -> Result<f64> {
    check_span(seconds).and(if seconds > 0.0 { Ok(seconds) } else { Err(Error::InvalidTime) })
}

/// Takes the whole periods out of `leftover`, and gives their number.
pub(super) fn take_periods(leftover: &mut f64, period: f64) -> f64 {
    let slack = SLACK.min(period / 2.0);
    let periods = ((*leftover + slack) / period).floor();
    let rest = *leftover - periods * period;
    *leftover = if periods == 0.0 {
        *leftover
    } else if rest > slack && rest < period {
        rest
    } else {
        0.0
    };
    periods
}

impl Clock {
    /// Starts a frame, and gives its number of fixed steps. Those beyond the most allowed are dropped.
    pub(super) fn advance(&mut self, seconds: f64) -> u32 {
        self.total += seconds;
        self.frame += 1;
        self.leftover += seconds;
        (take_periods(&mut self.leftover, self.fixed_step) as u32).min(self.max_fixed_steps)
    }

    pub(crate) fn set_fixed_step(&mut self, seconds: f64, max_steps: u32) -> Result<()> {
        (self.fixed_step, self.max_fixed_steps) =
            (check_period(seconds)?, Some(max_steps).filter(|&steps| steps > 0).ok_or(Error::InvalidTime)?);
        Ok(())
    }
}
