//! Calling a C program's callbacks, each while nothing of its world is borrowed.

use super::{Handle, Refusal, Result};
use crate::runtime::Turn;
use crate::world::{Driver, Firing, World};

pub(super) struct Callbacks(Handle);

impl Callbacks {
    /// The world cannot be freed meanwhile.
    #[inline(never)]
    pub fn drive<T>(world: Handle, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        world.slot().entry(world)?.kept.waiting += 1;
        let outcome = work(&mut Self(world));
        world.slot().entry(world)?.kept.waiting -= 1;
        outcome
    }
}

impl Driver for Callbacks {
    type Error = Box<Refusal>;

    fn visit<T>(&mut self, work: impl FnOnce(&mut World) -> crate::Result<T>) -> Result<T> {
        self.0.read(|context| Ok(work(context.world)?))
    }

    fn call_observer(&mut self, firing: Firing) -> Result<()> {
        let call = self.0.read(|context| context.prepare_call(firing))?;
        call.map_or(Ok(()), |(callback, notification)| callback(&notification))
    }

    fn call_system(&mut self, turn: &mut Turn) -> Result<()> {
        self.0.take_turn(turn)
    }

    #[cfg(feature = "explorer")]
    fn admit_frame(&mut self) -> Result<bool> {
        self.0.explore_before_frame()
    }
}
