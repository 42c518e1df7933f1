//! Reserved rows, which let a host make a burst of like spawns without a call for each.
//!
//! The core writes the handles of the next entities into an archetype's spare rows, and changes nothing else. For
//! each one that the host takes, in order, it fills the row and writes the record. It must then confirm their
//! number before it makes any other call, so that the world is as single spawns would have left it.

use super::Label;
use super::quick::{NewCells, grow_by};
use crate::storage::archetype::{ArchetypeId, ROOT};
use crate::storage::{Record, Storage};

/// The rows that a host may fill.
#[derive(Clone, Copy)]
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct ReservedRows {
    /// The entity column.
    pub handles: *const u64,
    /// The main aspect's records.
    pub records: *mut Record,
    /// Where each of the label's types has row zero, as `spawn_quick` gives places.
    pub columns: [u64; 8],
    /// The archetype.
    pub archetype: u32,
    /// The first row.
    pub row: u32,
    /// The row after the last.
    pub end: u32,
}

impl Storage {
    /// Reserves up to `most` rows for entities with the label's components, if the quick path would spawn them.
    pub fn reserve_spawns(&mut self, label: Label, most: u32) -> Option<ReservedRows> {
        let (archetype, arrivals) = match label.0 {
            0 => (ROOT, &[][..]),
            _ => {
                // SAFETY: the cache does not change while the edge is in use.
                let edge = unsafe { &*self.edges.find(ROOT, label, true)? };
                (!edge.followed).then_some((edge.to, &*edge.arrivals))?
            }
        };
        let target = &self.archetypes[archetype as usize];
        // One more handle is written than is reserved. It tells `confirm_spawns` where the free list goes on.
        let room = target.limit.checked_sub(target.len)?.min(most.saturating_add(1));
        // SAFETY: the rows are within the capacity and not in use, and a handle may be any bits.
        let spare = unsafe { std::slice::from_raw_parts_mut(target.entity_at(target.len).cast(), room as usize) };
        let count = self.records.forecast(spare).checked_sub(1)? as u32;
        let (mut columns, row) = ([0; Label::MAX_TYPES], target.len);
        NewCells { arrivals, columns: &target.columns, row: 0, memory: &mut self.memory }
            .hand_out(|n, place| columns[n] = place);
        let (handles, records) = (target.entity_at(0).cast_const().cast(), self.records.main.as_mut_ptr());
        Some(ReservedRows { handles, records, columns, archetype, row, end: row + count })
    }

    /// Ends a reservation, of which the host has taken the rows before `end`.
    pub fn confirm_spawns(&mut self, id: ArchetypeId, end: u32) {
        let target = &mut self.archetypes[id as usize];
        assert!((target.len..target.limit).contains(&end), "the host takes only rows that were reserved");
        let count = end - target.len;
        if count > 0 {
            target.arrived = self.clock;
            // SAFETY: the archetype has capacity, and `reserve_spawns` wrote a handle in the row after the last.
            unsafe {
                self.records.pass_over(count as usize, target.entity_at(end).read());
                grow_by(target, &mut self.states, id, count as i32);
            }
        }
    }
}
