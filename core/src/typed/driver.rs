//! Calling a Rust program's closures. A panic in one goes on once the world is in order again.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::error::{Error, Result};
use crate::runtime::{FrameTime, Turn};
use crate::world::{Driver, Firing, World};

pub(super) struct Closures<'w> {
    world: &'w mut World,
    panic: Option<Box<dyn Any + Send>>,
}

impl Closures<'_> {
    #[inline(never)]
    pub fn drive<T>(world: &mut World, work: impl FnOnce(&mut Closures) -> Result<T>) -> Result<T> {
        let mut driver = Closures { world, panic: None };
        let outcome = work(&mut driver);
        driver.panic.map_or(outcome, |panic| resume_unwind(panic))
    }

    /// Keeps the first panic. The error that stands for it only stops the frame: `drive` never returns it.
    fn catch(&mut self, work: impl FnOnce(&mut World) -> Result<()>) -> Result<()> {
        catch_unwind(AssertUnwindSafe(|| work(self.world))).unwrap_or_else(|panic| {
            self.panic.get_or_insert(panic);
            Err(Error::Removed)
        })
    }
}

impl Driver for Closures<'_> {
    type Error = Error;

    fn visit<T>(&mut self, work: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
        work(self.world)
    }

    fn call_observer(&mut self, firing: Firing) -> Result<()> {
        let taken = self.world.callbacks.observers.get_mut(&firing.observer).and_then(Option::take);
        let Some(mut callback) = taken else { return Ok(()) };
        let outcome = self.catch(|world| callback(world, firing));
        self.world.callbacks.observers.entry(firing.observer).and_modify(|kept| *kept = Some(callback));
        outcome
    }

    fn call_system(&mut self, turn: &mut Turn) -> Result<()> {
        let taken = self.world.callbacks.systems.get_mut(&turn.system).and_then(Option::take);
        let Some(mut callback) = taken else { return Ok(()) };
        let clock = &self.world.runtime.clock;
        let time = FrameTime { delta: turn.delta, total: clock.total, frame: clock.frame };
        self.world.lock();
        let outcome = self.catch(|world| callback(world, time));
        self.world.callbacks.systems.entry(turn.system).and_modify(|kept| *kept = Some(callback));
        turn.completed = outcome.is_ok().into();
        let flushed = self.catch(World::unlock);
        outcome.and(flushed)
    }
}
