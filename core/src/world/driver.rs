//! The loops that call a program's observers and systems, whoever keeps their code.

use std::time::Instant;

use super::{Firing, World};
use crate::runtime::{Start, Turn};

/// Reaches a world one visit at a time, and calls the program's code between visits.
pub(crate) trait Driver {
    type Error;

    fn visit<T>(&mut self, work: impl FnOnce(&mut World) -> crate::Result<T>) -> Result<T, Self::Error>;

    /// Calls an observer. The world is locked for it.
    fn call_observer(&mut self, firing: Firing) -> Result<(), Self::Error>;

    /// Runs a system under a lock, flushes, and fills in the turn's `entities` and `completed`.
    fn call_system(&mut self, turn: &mut Turn) -> Result<(), Self::Error>;

    /// Comes before each frame, and gives false to have it left out.
    fn admit_frame(&mut self) -> Result<bool, Self::Error> {
        Ok(true)
    }

    /// Applies the queue and calls the observers. A failed change is reported before a failed observer.
    fn flush(&mut self) -> Result<(), Self::Error> {
        let mut observed = Ok(());
        let mut due = self.visit(World::advance)?;
        while let Some(firing) = due {
            observed = observed.and(self.call_observer(firing));
            due = self.visit(|world| {
                world.release_lock();
                world.advance()
            })?;
        }
        observed
    }

    /// Runs systems until the first one fails. Gives false once `quit` has been called.
    fn run(&mut self, start: Start, seconds: f64) -> Result<bool, Self::Error> {
        if matches!(start, Start::Frame) && !self.admit_frame()? {
            return self.visit(|world| Ok(!world.runtime.frame.quit));
        }
        if !self.visit(|world| world.begin_run(start, seconds))? {
            return Ok(false);
        }
        let (mut outcome, mut taken) = (Ok(()), None);
        while let Some(mut turn) = self.visit(|world| Ok(world.next_turn(taken, outcome.is_err())))? {
            let began = Instant::now();
            outcome = self.call_system(&mut turn);
            taken = Some(Turn { nanoseconds: began.elapsed().as_nanos() as u64, ..turn });
        }
        outcome.and_then(|()| self.visit(|world| Ok(!world.runtime.frame.quit)))
    }
}

impl World {
    /// A driver's systems are not parallel, so their turns come one at a time.
    fn next_turn(&mut self, taken: Option<Turn>, stop: bool) -> Option<Turn> {
        self.runtime.frame.turns.iter_mut().zip(taken).for_each(|(listed, taken)| *listed = taken);
        self.next_turns(stop).first().copied()
    }
}
