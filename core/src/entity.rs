//! Entity handles and the process-wide slots that tell worlds apart.
//!
//! A handle packs, from the low bit up: 30 bits of index, 8 of world slot, 10 of slot epoch and 16 of
//! generation. Generations start at 1, so a value whose top 16 bits are zero is never an entity.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use crate::error::Error;

const INDEX_BITS: u32 = 30;
const EPOCHS: u16 = 1 << 10;
const WORLD_MASK: u64 = ((1 << 18) - 1) << INDEX_BITS;
const GENERATION_SHIFT: u32 = 48;

/// The layout of a handle, by the names that a host knows it by.
#[cfg(feature = "host")]
pub const BITS: &[(&str, u64)] =
    &[("SlotShift", INDEX_BITS as u64), ("World", WORLD_MASK), ("GenerationShift", GENERATION_SHIFT as u64)];

/// The most entities that one world holds.
pub const MAX_ENTITIES: usize = 1 << INDEX_BITS;
/// The most worlds that a process holds at once.
pub const MAX_WORLDS: usize = 255;

/// A handle to an entity. It stays dead once its entity is despawned, even when the index is reused.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Entity(u64);

impl Entity {
    /// The inverse of [`Entity::to_raw`]. Any other value gives a dead handle.
    pub const fn from_raw(raw: u64) -> Self {
        // Slot 255 belongs to no world, which keeps the result from reading as a wildcard or a link.
        if raw >> GENERATION_SHIFT == 0 { Self(u64::MAX) } else { Self(raw) }
    }

    /// The handle as a non-zero integer.
    pub const fn to_raw(self) -> u64 {
        self.0
    }

    /// How many entities have had this handle's index, this one included.
    pub const fn generation(self) -> u16 {
        (self.0 >> GENERATION_SHIFT) as u16
    }

    pub(crate) const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The position of the entity's record. Texts count from 1, so they show one more.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize & (MAX_ENTITIES - 1)
    }

    /// The half of the handle that its record repeats.
    pub(crate) const fn check(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "E-{:08x}:{:05}", self.index() + 1, self.generation())
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The slot and epoch bits that all handles of one world share.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct WorldTag(u64);

struct Slots {
    taken: [bool; MAX_WORLDS],
    epochs: [u16; MAX_WORLDS],
    next: usize,
}

static SLOTS: Mutex<Slots> = Mutex::new(Slots { taken: [false; MAX_WORLDS], epochs: [0; MAX_WORLDS], next: 0 });

impl WorldTag {
    /// Takes the next free slot. Slots rotate, so that each one's epoch wraps as late as it can.
    pub(crate) fn claim() -> Result<Self, Error> {
        let mut slots = SLOTS.lock().unwrap_or_else(PoisonError::into_inner);
        let mut rotation = (0..MAX_WORLDS).map(|step| (slots.next + step) % MAX_WORLDS);
        let slot = rotation.find(|&slot| !slots.taken[slot]).ok_or(Error::TooManyWorlds)?;
        slots.taken[slot] = true;
        slots.epochs[slot] = (slots.epochs[slot] + 1) % EPOCHS;
        slots.next = slot + 1;
        Ok(Self((u64::from(slots.epochs[slot]) << 8 | slot as u64) << INDEX_BITS))
    }

    pub(crate) fn release(self) {
        SLOTS.lock().unwrap_or_else(PoisonError::into_inner).taken[usize::from(self.slot())] = false;
    }

    pub(crate) const fn slot(self) -> u8 {
        (self.0 >> INDEX_BITS) as u8
    }

    pub(crate) const fn owns(self, entity: Entity) -> bool {
        entity.0 & WORLD_MASK == self.0
    }

    pub(crate) const fn entity(self, index: usize, generation: u16) -> Entity {
        Entity(self.0 | index as u64 | (generation as u64) << GENERATION_SHIFT)
    }
}
