//! The quick path: one entity's spawn, despawn or move along a cached edge.
//!
//! Each function here either does its whole job without allocating a column, or does nothing and leaves the
//! change to the general path. Whatever takes a call comes last, so that the common case keeps its registers.

use super::{Arrival, ColumnCopy, Edge, Label, SlowColumns};
use crate::components::Bytes;
use crate::entity::Entity;
use crate::storage::archetype::{Archetype, ArchetypeId, ROOT};
use crate::storage::column::{Column, SMALL, shift, shift_small};
use crate::storage::memory::{Memory, Notice, NoticeKind};
use crate::storage::{ArchetypeState, Storage, flag};

/// How far a quick change got, and what is left to do, as bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct QuickOutcome(pub u32);

impl QuickOutcome {
    /// Nothing has changed.
    pub const DECLINED: Self = Self(0);
    /// The change is made.
    pub const DONE: Self = Self(1);
    /// The host has notices to apply.
    pub const NOTICES: Self = Self(2);
    /// Observers have to hear of the change: an addition is made by now, and a removal is not.
    pub const WATCHED: Self = Self(4);
    /// The same, where the bits from this one up are the number of the only observer, which the host calls itself.
    pub const OBSERVER: Self = Self(8);
    /// All of these, by the names that a host knows them by.
    pub const NAMED: [(&str, Self); 5] = [
        ("Declined", Self::DECLINED),
        ("Done", Self::DONE),
        ("Notices", Self::NOTICES),
        ("Watched", Self::WATCHED),
        ("Observer", Self::OBSERVER),
    ];
}

/// The places of a row's new values, in the label's order. Whoever receives this must fill them all.
pub(crate) struct NewCells<'a> {
    pub(in crate::storage) arrivals: &'a [Arrival],
    pub(in crate::storage) columns: &'a [Column],
    pub(in crate::storage) row: u32,
    pub(in crate::storage) memory: &'a mut Memory,
}

impl NewCells<'_> {
    /// Fills the next place.
    #[inline(always)]
    pub fn write(&mut self, value: &Bytes) {
        let arrival = self.arrivals.split_off_first().expect("a label has as many types as there are values");
        // SAFETY: cells are only made for a row within the blocks of their columns, which the arrivals have too.
        unsafe {
            if !value.is_empty() && value.len() == arrival.size as usize {
                shift(None, arrival.base.add(self.row as usize * value.len()), value.as_ptr().cast(), value.len());
            } else {
                self.columns[arrival.position as usize].write(self.row, 1, value, self.memory);
            }
        }
    }

    /// Gives `place` each value's address or, for a managed type, its block's handle in the high half and its
    /// row in the low.
    #[cfg(feature = "host")]
    #[inline(always)]
    pub fn hand_out(self, mut place: impl FnMut(usize, u64)) {
        let address = |arrival: &Arrival| arrival.base as u64 + u64::from(self.row) * u64::from(arrival.stride);
        // The bound makes the compiler lay the loop out flat instead of vectorising it.
        for (n, arrival) in (0..Label::MAX_TYPES).map_while(|n| Some((n, self.arrivals.get(n)?))) {
            place(n, address(arrival));
        }
    }
}

/// Changes an archetype's length and version, for the core and for the host, as one 64-bit word each.
///
/// # Safety
/// `archetype` is at `id` and has capacity, which gave it a state.
#[inline(always)]
pub(super) unsafe fn grow_by(archetype: &mut Archetype, states: &mut [ArchetypeState], id: ArchetypeId, rows: i32) {
    let both = (u64::from(archetype.version) << 32 | u64::from(archetype.len))
        .wrapping_add_signed((1 << 32) + i64::from(rows));
    let (len, version) = (both as u32, (both >> 32) as u32);
    (archetype.len, archetype.version) = (len, version);
    // SAFETY: the caller's promise.
    *unsafe { states.get_unchecked_mut(id as usize) } = ArchetypeState { length: len, version };
}

/// # Safety
/// The rows are within the capacities of the edge's archetypes.
#[inline(never)]
unsafe fn carry(slow: &SlowColumns, row: u32, last: u32, new_row: u32, memory: &mut Memory) {
    for &(source, target) in &slow.managed {
        let kind = NoticeKind::Transfer;
        memory.journal.push(Notice { kind, source, source_row: row, target, target_row: new_row, count: last });
    }
    if !slow.large.is_empty() {
        // SAFETY: the caller's promise.
        unsafe { carry_large(&slow.large, row, last, new_row) }
    }
}

/// # Safety
/// As for `carry`.
#[inline(never)]
unsafe fn carry_large(copies: &[ColumnCopy], row: u32, last: u32, new_row: u32) {
    for &ColumnCopy { from, to, size } in copies {
        let at = |column: *mut u8, row: u32| column.wrapping_add(row as usize * size);
        // SAFETY: the caller's promise, and an edge has current blocks.
        unsafe { shift((!to.is_null()).then(|| at(to, new_row)), at(from, row), at(from, last), size) }
    }
}

/// Closes the gap in the columns whose values take a call to move.
///
/// # Safety
/// Both rows are within the archetype's capacity.
#[inline(never)]
unsafe fn drop_slow(source: &Archetype, row: u32, last: u32, memory: &mut Memory) {
    for column in source.columns.iter().filter(|column| column.managed || column.size as usize > SMALL) {
        // SAFETY: the caller's promise.
        unsafe { column.transfer(row, last, None, memory) }
    }
}

impl Storage {
    /// Adds the label's components, none of which the entity has, or removes them, if it has all. A removal
    /// that is watched goes ahead only if it has been `announced`.
    #[inline(always)]
    pub fn change_quick<const ADDS: bool>(
        &mut self,
        entity: Entity,
        label: Label,
        announced: bool,
        fill: impl FnOnce(NewCells),
    ) -> QuickOutcome {
        let Some(place) = self.records.find(entity) else { return QuickOutcome::DECLINED };
        let edge = match self.edges.hinted(place.archetype, label, ADDS) {
            Some(edge) => edge,
            None if self.has_set_for(label) => {
                return self.change_sparse_quick::<ADDS>((entity, place.archetype), label, announced, fill);
            }
            None => match self.edges.find_unhinted(place.archetype, label, ADDS) {
                Some(edge) => edge,
                None => return self.learn_and_change::<ADDS>(entity, label, announced, fill),
            },
        };
        // SAFETY: the cache does not change while `edge` is in use. The record and the edge name two different
        // live archetypes, the entity's row exists, and the check against `limit` keeps the new row within the
        // capacity. By the invariant of the cache, the copies are those archetypes' columns.
        unsafe {
            let (edge, archetypes): (&Edge, _) = (&*edge, self.archetypes.as_mut_ptr());
            let (source, target) = (&mut *archetypes.add(edge.from as usize), &mut *archetypes.add(edge.to as usize));
            let (row, last, new_row) = (place.row, source.len - 1, target.len);
            if new_row >= target.limit || self.records.flags(entity) & (flag::BASE | flag::SWITCHED) != 0 {
                return QuickOutcome::DECLINED;
            }
            if !ADDS && edge.watched && !announced {
                return QuickOutcome::WATCHED;
            }
            grow_by(source, &mut self.states, edge.from, -1);
            grow_by(target, &mut self.states, edge.to, 1);
            target.arrived = self.clock;
            target.entity_at(new_row).write(entity);
            let moved = source.entity_at(last).read();
            source.entity_at(row).write(moved);
            self.records.record_of(moved).row = row;
            let record = self.records.record_of(entity);
            (record.archetype, record.row) = (edge.to, new_row);
            if ADDS {
                fill(NewCells {
                    arrivals: &edge.arrivals,
                    columns: &target.columns,
                    row: new_row,
                    memory: &mut self.memory,
                });
            }
            for &ColumnCopy { from, to, size } in &edge.copies {
                let at = |column: *mut u8, row: u32| column.add(row as usize * size);
                shift_small((ADDS || !to.is_null()).then(|| at(to, new_row)), at(from, row), at(from, last), size);
            }
            if let Some(slow) = &edge.slow {
                carry(slow, row, last, new_row, &mut self.memory);
                if slow.is_logged {
                    self.note_label(self.archetype(edge.to).entities()[new_row as usize], edge.label, ADDS);
                }
            }
            if ADDS && edge.watched { QuickOutcome::WATCHED } else { QuickOutcome::DONE }
        }
    }

    #[cold]
    #[inline(never)]
    fn learn_and_change<const ADDS: bool>(
        &mut self,
        entity: Entity,
        label: Label,
        announced: bool,
        fill: impl FnOnce(NewCells),
    ) -> QuickOutcome {
        if self.records.find(entity).is_some_and(|place| self.learn_edge(place.archetype, label, ADDS)) {
            self.change_quick::<ADDS>(entity, label, announced, fill)
        } else {
            QuickOutcome::DECLINED
        }
    }

    /// Spawns an entity with the label's components, if nobody watches them.
    #[inline(always)]
    pub fn spawn_quick(&mut self, label: Label, fill: impl FnOnce(NewCells)) -> Option<Entity> {
        if label.0 == 0 {
            return self.spawn_in(ROOT, &[], fill);
        }
        let Some(edge) = self.edges.find(ROOT, label, true) else { return self.learn_and_spawn(label, fill) };
        // SAFETY: the cache does not change while the edge is in use.
        let edge = unsafe { &*edge };
        if edge.followed { self.spawn_followed(edge, fill) } else { self.spawn_in(edge.to, &edge.arrivals, fill) }
    }

    #[inline(never)]
    fn spawn_followed(&mut self, edge: &Edge, fill: impl FnOnce(NewCells)) -> Option<Entity> {
        let entity = if edge.watched { None } else { self.spawn_in(edge.to, &edge.arrivals, fill) };
        entity.inspect(|&entity| self.note_label(entity, edge.label, true))
    }

    /// `to` is the root, or the end of the edge that has these `arrivals`.
    #[inline(always)]
    fn spawn_in(&mut self, to: ArchetypeId, arrivals: &[Arrival], fill: impl FnOnce(NewCells)) -> Option<Entity> {
        // SAFETY: the root and an edge's target are live, and the check against `limit` keeps the new row
        // within the capacity.
        unsafe {
            let target = self.archetypes.get_unchecked_mut(to as usize);
            let row = target.len;
            if row >= target.limit {
                return None;
            }
            let entity = self.records.try_create(to, row)?;
            grow_by(target, &mut self.states, to, 1);
            target.arrived = self.clock;
            target.entity_at(row).write(entity);
            fill(NewCells { arrivals, columns: &target.columns, row, memory: &mut self.memory });
            Some(entity)
        }
    }

    #[cold]
    #[inline(never)]
    fn learn_and_spawn(&mut self, label: Label, fill: impl FnOnce(NewCells)) -> Option<Entity> {
        if self.learn_edge(ROOT, label, true) { self.spawn_quick(label, fill) } else { None }
    }

    /// Despawns an entity that nothing else refers to.
    #[inline(always)]
    pub fn despawn_quick(&mut self, entity: Entity) -> bool {
        let Some(place) = self.records.find(entity) else { return false };
        let (archetype, row) = (place.archetype, place.row);
        // SAFETY: the entity lives in this row of this archetype, whose last entity has a record too.
        unsafe {
            let source = self.archetypes.get_unchecked_mut(archetype as usize);
            if source.despawns_slowly || self.records.flags(entity) != 0 {
                return false;
            }
            let last = source.len - 1;
            grow_by(source, &mut self.states, archetype, -1);
            let moved = source.entity_at(last).read();
            source.entity_at(row).write(moved);
            self.records.record_of(moved).row = row;
            self.records.destroy(entity);
            let mut has_slow = false;
            for column in &source.columns {
                if !shift_small(None, column.at(row), column.at(last), column.size as usize) {
                    has_slow |= column.has_values();
                }
            }
            if has_slow {
                drop_slow(source, row, last, &mut self.memory);
            }
        }
        true
    }
}
