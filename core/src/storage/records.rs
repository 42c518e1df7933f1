//! Which entities live, where their rows are, and which index comes next.
//!
//! Free indices form a queue: the world's initial capacity first, then freed ones in the order that they
//! were freed, then new ones. A dead record holds its next generation, and its `row` links the queue.

#[cfg(feature = "host")]
use std::mem::MaybeUninit;

use super::archetype::{ArchetypeId, NO_ARCHETYPE};
use super::memory::{Memory, NoticeKind, Placement};
use super::shared::{Shared, SharedValue};
use crate::components::{AspectId, ComponentType, MAIN};
use crate::entity::{Entity, MAX_ENTITIES, WorldTag};
use crate::error::{Error, Result};

const NEXT_GENERATION: u32 = 1 << 16;

/// Where an entity's row is in one aspect. Only the main aspect's records use `check`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct Record {
    pub(crate) check: u32,
    pub(crate) archetype: ArchetypeId,
    pub(crate) row: u32,
}

// SAFETY: three `u32`s, as the registry says.
unsafe impl SharedValue for Record {
    const TYPE: ComponentType = ComponentType::RECORDS;
    const MOVED: NoticeKind = NoticeKind::RecordsMoved;
    const PLACEMENT: Placement = Placement::Movable;
}

/// Reasons why an entity's despawn has more to do than drop one row.
pub(crate) mod flag {
    /// Some relation has targeted it.
    pub const TARGET: u8 = 1;
    /// It has had a row outside the main aspect, or a sparse component.
    pub const OUTSIDE: u8 = 2;
    /// A despawn is queued for it.
    pub const DESPAWNING: u8 = 4;
    /// The despawn under way includes it.
    pub const DYING: u8 = 8;
    /// It has had a parent or a child.
    pub const IN_TREE: u8 = 16;
    /// It has had an instance.
    pub const BASE: u8 = 32;
    /// One of its components has been switched off.
    pub const SWITCHED: u8 = 64;
    /// It has had a name.
    pub const NAMED: u8 = 128;
}

pub(crate) struct Records {
    pub tag: WorldTag,
    pub(super) main: Shared<Record>,
    pub(super) others: Vec<Shared<Record>>,
    /// Reaches only as far as the last entity that has had a flag.
    pub(super) flags: Vec<u8>,
    pub(super) initial: usize,
    pub(super) used: usize,
    pub(super) free: usize,
    pub(super) head: u32,
    pub(super) tail: u32,
    pub(super) retired: usize,
}

impl Records {
    pub fn new(tag: WorldTag, initial: usize) -> Self {
        let (main, others, flags, initial) = (Shared::new(), Vec::new(), Vec::new(), initial.min(MAX_ENTITIES));
        Self { tag, main, others, flags, initial, used: 0, free: 0, head: 0, tail: 0, retired: 0 }
    }

    pub fn alive(&self) -> usize {
        self.used - self.free - self.retired
    }

    /// The entity's place in the main aspect, if it lives.
    #[inline]
    pub fn find(&self, entity: Entity) -> Option<Record> {
        // Of another world's bits, those in the low half put the index out of range, and the rest fail the check.
        let index = (entity.to_raw() ^ self.tag.entity(0, 0).to_raw()) as u32;
        let record = self.main.get(index as usize)?;
        if record.check != entity.check() {
            return None;
        }
        (record.archetype != NO_ARCHETYPE).then_some(*record)
    }

    /// A living entity's place in an aspect, which is `NO_ARCHETYPE` if it is no member.
    #[inline]
    pub fn place(&self, aspect: AspectId, entity: Entity) -> Record {
        self.of(aspect).get(entity.index()).copied().unwrap_or_default()
    }

    /// An aspect's records, by index.
    #[inline]
    pub fn of(&self, aspect: AspectId) -> &[Record] {
        if aspect == MAIN { &self.main } else { &self.others[aspect as usize - 1] }
    }

    #[inline]
    pub(super) fn set_place(&mut self, aspect: AspectId, entity: Entity, archetype: ArchetypeId, row: u32) {
        let records = if aspect == MAIN { &mut self.main } else { &mut self.others[aspect as usize - 1] };
        let record = &mut records[entity.index()];
        (record.archetype, record.row) = (archetype, row);
    }

    /// Gives `entities` consecutive rows.
    pub(super) fn set_places(&mut self, aspect: AspectId, entities: &[Entity], archetype: ArchetypeId, first: u32) {
        let records: &mut [Record] =
            if aspect == MAIN { &mut self.main } else { &mut self.others[aspect as usize - 1] };
        for (offset, entity) in entities.iter().enumerate() {
            let record = &mut records[entity.index()];
            (record.archetype, record.row) = (archetype, first + offset as u32);
        }
    }

    /// The living entity whose record is at `index`.
    #[inline]
    pub fn entity_at(&self, index: usize) -> Entity {
        self.tag.entity(index, (self.main[index].check >> 16) as u16)
    }

    /// Whether a handle of this world names an entity that lives or has lived, as opposed to one that is to come.
    pub fn has_issued(&self, entity: Entity) -> bool {
        entity.index() < self.used && {
            let next = self.entity_at(entity.index()).generation();
            entity.generation() < next || next == 0 || self.find(entity).is_some()
        }
    }

    /// The living entities, by index.
    pub fn living(&self) -> impl Iterator<Item = Entity> {
        (0..self.used).filter(|&index| self.main[index].archetype != NO_ARCHETYPE).map(|index| self.entity_at(index))
    }

    /// For each index that has been used, its living entity or else its next.
    #[cfg(feature = "tooling")]
    pub fn issued(&self) -> impl Iterator<Item = Entity> {
        (0..self.used).map(|index| self.entity_at(index))
    }

    /// One more than any index in use.
    pub fn capacity(&self) -> usize {
        self.main.len()
    }

    pub fn aspects(&self) -> AspectId {
        self.others.len() as AspectId + 1
    }

    pub fn add_aspect(&mut self) -> AspectId {
        self.others.push(Shared::new());
        self.others.len() as AspectId
    }

    /// Makes sure that every entity can get a place in `aspect`.
    pub(super) fn reserve_aspect(&mut self, aspect: AspectId, memory: &mut Memory) -> Result<()> {
        match aspect.checked_sub(1).map(|other| &mut self.others[other as usize]) {
            Some(records) if records.len() < self.main.len() => records.grow(self.main.len(), aspect, memory),
            _ => Ok(()),
        }
    }

    /// How many entities a new world has room for. Growing by a step costs as much as spawning dozens.
    pub fn first_rows(&self) -> usize {
        (self.initial / 32).clamp(8, 128)
    }

    /// Makes sure that `count` entities can be created.
    pub(super) fn reserve(&mut self, count: usize, memory: &mut Memory) -> Result<()> {
        let needed = self.used.saturating_add(self.new_indices_among(count));
        if needed > MAX_ENTITIES {
            return Err(Error::TooManyEntities);
        }
        if needed <= self.main.len() {
            return Ok(());
        }
        // The initial capacity is only a hint, so a world has to show some use before it gets that much.
        let hinted = if needed <= self.first_rows() { self.first_rows() } else { self.initial.min(needed * 64) };
        let len = needed.max(hinted).max(self.main.len() * 2);
        // Columns fill up at powers of two. Filling up a little later keeps the two copies out of one frame.
        let len = if len >= 1 << 16 && len.is_power_of_two() { len + len / 16 } else { len };
        self.main.grow(len.min(MAX_ENTITIES), MAIN, memory)
    }

    #[inline]
    fn new_indices_among(&self, count: usize) -> usize {
        count.min(self.initial.saturating_sub(self.used)).max(count.saturating_sub(self.free))
    }

    /// # Safety
    /// The entity has a record, as every one in a row does.
    #[inline(always)]
    pub(super) unsafe fn record_of(&mut self, entity: Entity) -> &mut Record {
        // SAFETY: the caller's promise.
        unsafe { self.main.get_unchecked_mut(entity.index()) }
    }

    #[inline]
    fn reuses(&self) -> bool {
        self.free > 0 && self.used >= self.initial
    }

    /// Creates an entity, unless that needs more records.
    #[inline(always)]
    pub(super) fn try_create(&mut self, archetype: ArchetypeId, row: u32) -> Option<Entity> {
        let occupy = |record: &mut Record, entity: Entity| {
            *record = Record { check: entity.check(), archetype, row };
            Some(entity)
        };
        if self.reuses() {
            let (index, free) = (self.head as usize, self.free - 1);
            let record = self.main.get_mut(index)?;
            (self.head, self.free) = (record.row, free);
            return occupy(record, self.tag.entity(index, (record.check >> 16) as u16));
        }
        let index = self.used;
        let record = self.main.get_mut(index)?;
        self.used = index + 1;
        occupy(record, self.tag.entity(index, 1))
    }

    /// Writes the handles of the next entities, as far as they come from one source and need no more records.
    /// Gives their number.
    #[cfg(feature = "host")]
    pub(super) fn forecast(&self, handles: &mut [MaybeUninit<Entity>]) -> usize {
        if self.reuses() {
            let (count, mut next) = (handles.len().min(self.free), self.head as usize);
            let mut rest = &mut handles[..count];
            let write = |handle: &mut MaybeUninit<Entity>, record: &Record, index| {
                handle.write(self.tag.entity(index, (record.check >> 16) as u16));
            };
            while !rest.is_empty() {
                // Entities often die in the order of their indices. Counting on that, no load waits for a link.
                if let Some(four) = self.main[next..].first_chunk::<4>()
                    && four.iter().zip(next + 1..).all(|(record, after)| record.row as usize == after)
                    && let Some(handles) = rest.split_off_mut(..4)
                {
                    handles
                        .iter_mut()
                        .zip(four)
                        .zip(next..)
                        .for_each(|((handle, record), index)| write(handle, record, index));
                    next += 4;
                } else if let Some(handle) = rest.split_off_first_mut() {
                    write(handle, &self.main[next], next);
                    next = self.main[next].row as usize;
                }
            }
            return count;
        }
        let end = if self.free > 0 { self.initial.min(self.main.len()) } else { self.main.len() };
        let (count, first) = (handles.len().min(end - self.used), self.tag.entity(self.used, 1).to_raw());
        handles[..count].iter_mut().zip(first..).for_each(|(handle, bits)| _ = handle.write(Entity::from_bits(bits)));
        count
    }

    /// Counts the first entities of a forecast as created. The host has written their records.
    #[cfg(feature = "host")]
    pub(super) fn pass_over(&mut self, count: usize, next: Entity) {
        if self.reuses() {
            (self.head, self.free) = (next.index() as u32, self.free - count);
        } else {
            self.used += count;
        }
    }

    /// Creates an entity for each of `handles`, in consecutive rows.
    pub(super) fn create_many(&mut self, archetype: ArchetypeId, mut row: u32, mut handles: &mut [Entity]) {
        while !handles.is_empty() {
            let count = if self.reuses() {
                let count = handles.len().min(self.free);
                for (handle, row) in handles[..count].iter_mut().zip(row..) {
                    *handle = self.try_create(archetype, row).expect("a free index has a record");
                }
                count
            } else {
                let count = if self.free > 0 { handles.len().min(self.initial - self.used) } else { handles.len() };
                let first = self.tag.entity(self.used, 1);
                for (offset, (handle, record)) in
                    handles.iter_mut().zip(&mut self.main[self.used..][..count]).enumerate()
                {
                    *handle = Entity::from_bits(first.to_raw() + offset as u64);
                    *record = Record { check: first.check(), archetype, row: row + offset as u32 };
                }
                self.used += count;
                count
            };
            row += count as u32;
            handles = &mut handles[count..];
        }
    }

    /// Ends a living entity that has no flags. An index whose last generation ends is retired.
    #[inline]
    pub(super) fn destroy(&mut self, entity: Entity) {
        let (check, exhausted) = entity.check().overflowing_add(NEXT_GENERATION);
        self.main[entity.index()] = Record { check, archetype: NO_ARCHETYPE, row: 0 };
        if exhausted {
            self.retired += 1;
            return;
        }
        let index = entity.index() as u32;
        if self.free == 0 {
            self.head = index;
        } else {
            self.main[self.tail as usize].row = index;
        }
        (self.tail, self.free) = (index, self.free + 1);
    }

    pub(super) fn destroy_many(&mut self, entities: &[Entity]) {
        // Working on a local copy lets the queue's ends stay in registers.
        let mut local = std::mem::replace(self, Self::new(self.tag, 0));
        entities.iter().for_each(|&entity| local.destroy(entity));
        *self = local;
    }

    #[inline]
    pub fn flags(&self, entity: Entity) -> u8 {
        self.flags.get(entity.index()).copied().unwrap_or(0)
    }

    /// Whether none of `entities` has a flag.
    pub fn unflagged(&self, entities: &[Entity]) -> bool {
        self.flags.is_empty() || entities.iter().all(|&entity| self.flags(entity) == 0)
    }

    /// Whether a flag of the entity's can be set without growing their table.
    #[cfg(feature = "host")]
    #[inline]
    pub fn has_flags_for(&self, entity: Entity) -> bool {
        entity.index() < self.flags.len()
    }

    /// Makes sure that no entity's flags need more memory.
    pub(super) fn reserve_flags(&mut self) -> Result<()> {
        let more = self.main.len().saturating_sub(self.flags.len());
        self.flags.try_reserve(more).map_err(|_| Error::OutOfMemory)?;
        self.flags.resize(self.flags.len() + more, 0);
        Ok(())
    }

    #[inline(always)]
    pub fn set_flag(&mut self, entity: Entity, flag: u8) {
        match self.flags.get_mut(entity.index()) {
            Some(flags) => *flags |= flag,
            None => self.set_first_flag(entity, flag),
        }
    }

    #[cold]
    fn set_first_flag(&mut self, entity: Entity, flag: u8) {
        self.flags.resize(self.main.len(), 0);
        self.flags[entity.index()] = flag;
    }

    pub fn clear_flag(&mut self, entity: Entity, flag: u8) {
        if let Some(flags) = self.flags.get_mut(entity.index()) {
            *flags &= !flag;
        }
    }

    pub(super) fn release(&mut self, memory: &mut Memory) {
        self.others.iter_mut().chain([&mut self.main]).for_each(|records| records.release(memory));
    }
}
