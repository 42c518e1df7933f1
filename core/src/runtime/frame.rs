//! Running a frame, as a series of turns that the owner of the callbacks asks for one after another.

use super::Runtime;
use super::clock::{check_span, take_periods};
use super::schedule::{Phase, Planned, System, SystemId};
use crate::error::{Error, Result};
use crate::queries::Queries;
use crate::storage::Storage;

/// What to run.
#[derive(Clone, Copy)]
pub enum Start {
    /// A whole frame, which advances the clock.
    Frame,
    /// One phase, once, and those anchored to it.
    Phase(Phase),
    /// One system, whatever its interval.
    System(u32),
}

/// One run of one system. Whoever makes it fills in the last three fields.
#[derive(Clone, Copy, Default)]
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct Turn {
    /// The seconds that the run covers.
    pub delta: f64,
    /// What the run's writes are stamped with.
    pub stamp: u64,
    /// The stamp of the system's last run, or zero.
    pub last_stamp: u64,
    /// The system.
    pub system: u32,
    /// One if the system must keep to the access that it declared.
    pub parallel: u32,
    /// One if the system has had no turn yet, or none that a restore has left.
    pub first: u32,
    /// One if the run has to be timed. If not, `nanoseconds` has an estimate that may stand.
    pub timed: u32,
    /// One if the system's code has run to its end. If not, its next run sees the same changes.
    pub completed: u32,
    /// How long the run took.
    pub nanoseconds: u64,
    /// How many entities it visited.
    pub entities: u64,
}

#[derive(Default)]
pub(crate) struct Frame {
    running: bool,
    pub(super) started: bool,
    pub quit: bool,
    /// The phases to come, the next one last: each with its delta and how often it runs.
    agenda: Vec<(Phase, f64, u32)>,
    /// The phase under way, with its delta and the place in its plan.
    phase: Option<Phase>,
    delta: f64,
    place: usize,
    lone: Option<(SystemId, f64)>,
    /// The turns that are being taken.
    pub turns: Vec<Turn>,
}

impl System {
    /// Lets time pass for an enabled system. Gives the seconds that its run covers, if one is due.
    #[inline]
    fn due(&mut self, delta: f64, interval: Option<f64>) -> Option<f64> {
        if !self.enabled || self.gated {
            return None;
        }
        let Some(interval) = interval else { return Some(delta) };
        self.leftover += delta;
        self.since_run += delta;
        (take_periods(&mut self.leftover, interval) > 0.0).then(|| std::mem::take(&mut self.since_run))
    }
}

impl Runtime {
    /// Begins a run. Returns false, and begins nothing, for a frame after `quit`.
    pub fn begin_run(&mut self, start: Start, seconds: f64, locked: bool) -> Result<bool> {
        let (seconds, frame) = (check_span(seconds)?, &mut self.frame);
        if locked || frame.running {
            return Err(if locked { Error::Locked } else { Error::Progressing });
        }
        self.schedule.phase(if let Start::Phase(phase) = start { phase } else { Phase::START })?;
        let once = |phase: u32| (Phase(phase), seconds, 1);
        match start {
            Start::Frame if frame.quit => return Ok(false),
            Start::Frame => {
                self.readers.pass_frame();
                let fixed = (Phase::FIXED_UPDATE, self.clock.fixed_step, self.clock.advance(seconds));
                let phases = (Phase::LOAD.0..=Phase::POST_RENDER.0).rev();
                frame.agenda.extend(phases.map(|phase| if phase == fixed.0.0 { fixed } else { once(phase) }));
            }
            Start::Phase(phase) if frame.started || phase.0 >= Phase::LOAD.0 => frame.agenda.push(once(phase.0)),
            Start::Phase(_) => {}
            Start::System(id) => frame.lone = Some((id, self.schedule.system(id).map(|_| seconds)?)),
        }
        if frame.lone.is_none() && !std::mem::replace(&mut frame.started, true) {
            frame.agenda.extend((0..Phase::LOAD.0).rev().map(once));
        }
        frame.running = true;
        Ok(true)
    }

    /// The name of the system whose turn it is, unless several run side by side.
    pub fn running_system(&self) -> Option<&str> {
        let [only] = self.frame.turns[..] else { return None };
        self.schedule.systems[only.system as usize].as_ref()?.name.as_deref()
    }

    /// Records the turns of the last list, which their taker has filled in, and lists the next. Those may run side by
    /// side. The run ends with an empty list, which `stop` asks for.
    #[inline]
    pub fn next_turns(&mut self, stop: bool, queries: &Queries, storage: &mut Storage) -> &mut [Turn] {
        for turn in &self.frame.turns {
            if let Some(Some(system)) = self.schedule.systems.get_mut(turn.system as usize) {
                system.stats.record(turn.entities as u32, turn.nanoseconds);
                (system.started, system.has_run) = (true, true);
                if turn.completed != 0 {
                    system.last_stamp = turn.stamp;
                }
            }
        }
        self.frame.turns.clear();
        if !stop {
            self.list_turns(queries, storage);
        }
        let frame = &mut self.frame;
        if frame.turns.is_empty() {
            frame.agenda.clear();
            (frame.running, frame.phase, frame.lone) = (false, None, None);
        }
        &mut frame.turns
    }

    #[inline]
    fn list_turns(&mut self, queries: &Queries, storage: &mut Storage) {
        if self.frame.lone.is_some() {
            self.list_lone_turn(queries, storage);
        }
        while let Some(phase) = self.frame.phase.or_else(|| self.enter_phase()) {
            let (entry, delta, place) = (&self.schedule.phases[phase.0 as usize], self.frame.delta, self.frame.place);
            match entry.plan.get(place).copied() {
                planned if !self.frame.turns.is_empty() && !planned.is_some_and(|planned| planned.joins) => return,
                Some(planned) => {
                    self.frame.place = place + 1;
                    if self.list_turn(planned, delta, queries, storage) && !planned.parallel {
                        return;
                    }
                }
                None => {
                    self.frame.agenda.extend(entry.followers.iter().rev().map(|&follower| (follower, delta, 1)));
                    self.frame.phase = None;
                }
            }
        }
    }

    #[inline(never)]
    fn list_lone_turn(&mut self, queries: &Queries, storage: &mut Storage) {
        if let Some((id, delta)) = self.frame.lone.take() {
            let parallel = self.schedule.system(id).is_ok_and(|system| system.parallel);
            self.list_turn(Planned { id, interval: None, parallel, joins: false }, delta, queries, storage);
        }
    }

    #[inline(never)]
    fn enter_phase(&mut self) -> Option<Phase> {
        let frame = &mut self.frame;
        let (phase, delta, times) = std::iter::from_fn(|| frame.agenda.pop()).find(|&(_, _, times)| times > 0)?;
        if times > 1 {
            frame.agenda.push((phase, delta, times - 1));
        }
        self.schedule.replan(phase);
        (frame.phase, frame.delta, frame.place) = (Some(phase), delta, 0);
        frame.phase
    }

    /// Lists a system's turn, if it is due. One whose query is empty has its run counted here, without a call.
    #[inline(always)]
    fn list_turn(&mut self, planned: Planned, delta: f64, queries: &Queries, storage: &mut Storage) -> bool {
        let Some(Some(system)) = self.schedule.systems.get_mut(planned.id as usize) else { return false };
        let Some(delta) = system.due(delta, planned.interval) else { return false };
        if system.query.is_some_and(|query| queries.is_empty(query, storage)) {
            system.stats.record_empty();
            return false;
        }
        let estimate = system.stats.estimate(&mut self.readers);
        self.frame.turns.push(Turn {
            delta,
            stamp: storage.next_stamp(),
            last_stamp: system.last_stamp,
            system: planned.id,
            parallel: planned.parallel.into(),
            first: (!system.started).into(),
            timed: estimate.is_none().into(),
            nanoseconds: estimate.unwrap_or(0),
            ..Turn::default()
        });
        true
    }
}
