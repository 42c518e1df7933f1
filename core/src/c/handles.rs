//! Handles that are safe to keep for too long, and the table of worlds behind them.
//!
//! A handle is a number, never an address. From the low bit up it has 8 bits of world slot, 3 of kind, 21 of serial,
//! which tells the slot's worlds apart, and 32 that number a query, system, observer or module in its world.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::driver::Callbacks;
use super::{Context, Kept, Lender, Refusal, Result};
use crate::error::Error;
use crate::world::{Driver, World};

const KIND_SHIFT: u32 = 8;
const SERIAL_SHIFT: u32 = 11;
const SERIALS: u32 = (1 << 21) - 1;
const WORLD_BITS: u64 = (SERIALS as u64) << SERIAL_SHIFT | 0xff;

/// A world, or something in one. Any bits are safe to use.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Handle(pub u64);

#[derive(Clone, Copy)]
pub(super) enum Kind {
    World,
    Query,
    System,
    Observer,
    Module,
}

impl Kind {
    pub fn stale(self) -> Box<Refusal> {
        Refusal::stale(["world", "query", "system", "observer", "module"][self as usize])
    }
}

pub(super) enum Owner {
    Own(Box<World>),
    Lent(Arc<dyn Lender>),
}

pub(super) struct Entry {
    handle: Handle,
    pub owner: Owner,
    pub kept: Kept,
}

pub(super) struct Slot {
    serial: u32,
    entry: Option<Box<Entry>>,
}

/// By the slot in the world's entity handles. A visit holds the mutex, so threads take turns.
static SLOTS: [Mutex<Slot>; 256] = [const { Mutex::new(Slot { serial: 0, entry: None }) }; 256];

impl Slot {
    #[inline]
    pub fn entry(&mut self, handle: Handle) -> Result<&mut Entry> {
        self.entry.as_deref_mut().filter(|entry| entry.handle == handle).ok_or_else(|| Kind::World.stale())
    }
}

impl Handle {
    /// Makes a world that C owns.
    pub fn new_world() -> Result<Self> {
        let world = World::new()?;
        Ok(Self::publish(world.storage.records.tag.slot(), Owner::Own(Box::new(world))))
    }

    pub(super) fn publish(number: u8, owner: Owner) -> Self {
        let mut slot = Self(number.into()).slot();
        slot.serial = slot.serial % SERIALS + 1;
        let handle = Self(u64::from(slot.serial) << SERIAL_SHIFT | u64::from(number));
        slot.entry = Some(Box::new(Entry { handle, owner, kept: Kept::default() }));
        handle
    }

    /// Takes the world out of the table, if `check` agrees. Dropping it runs destructors, so that is left to the
    /// caller.
    pub(super) fn withdraw(self, check: impl FnOnce(&Entry) -> Result<()>) -> Result<Option<Box<Entry>>> {
        let mut slot = self.slot();
        check(slot.entry(self)?)?;
        Ok(slot.entry.take())
    }

    /// Frees a world with all that is in it.
    pub fn free_world(self) -> Result<()> {
        let freed = self.withdraw(|entry| match entry.owner {
            Owner::Lent(_) => Err(super::loans::refuse("be freed", "leave that to its owner")),
            Owner::Own(_) if entry.kept.waiting > 0 => Err(Error::Locked.into()),
            Owner::Own(_) => Ok(()),
        });
        freed.map(drop)
    }

    #[inline]
    pub(super) fn slot(self) -> MutexGuard<'static, Slot> {
        SLOTS[usize::from(self.0 as u8)].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The world that this is in.
    pub fn world(self) -> Self {
        Self(self.0 & WORLD_BITS)
    }

    /// The handle of something in this world.
    pub(super) fn member(self, kind: Kind, number: u32) -> Self {
        Self(self.0 | (kind as u64) << KIND_SHIFT | u64::from(number) << 32)
    }

    /// The inverse of `member`.
    pub(super) fn number(self, world: Self, kind: Kind) -> Result<u32> {
        let number = (self.0 >> 32) as u32;
        if self.world() != world && self.0 != 0 {
            return Err(Refusal::Handle("the handle is of another world; pass one that this world gave".into()).into());
        }
        if world.member(kind, number) == self { Ok(number) } else { Err(kind.stale()) }
    }

    /// Takes a visit that raises no event and queues nothing.
    #[inline]
    pub fn read<T>(self, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        self.visit(false, work)
    }

    /// Takes a visit, and then, if the world is unlocked, applies its queue and calls its observers.
    #[inline]
    pub fn change<T>(self, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        self.visit(true, work)
    }

    #[inline]
    fn visit<T>(self, changes: bool, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        let mut slot = self.slot();
        let Entry { owner, kept, .. } = slot.entry(self)?;
        match owner {
            Owner::Own(world) => {
                let outcome = Context { world, kept, handle: self, loan: None }.run(work);
                let has_work = changes && world.has_work();
                drop(slot);
                let drained = if has_work { Callbacks::drive(self, Driver::flush) } else { Ok(()) };
                outcome.and_then(|value| drained.map(|()| value))
            }
            Owner::Lent(lender) => {
                let lender = Arc::clone(lender);
                drop(slot);
                self.borrow(&*lender, changes, work)
            }
        }
    }
}
