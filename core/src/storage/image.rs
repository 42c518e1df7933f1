//! Copying a storage's tables and columns out whole, and back in.
//!
//! Between `clear_rows` and the last of the `put_` calls, records and rows disagree. Whoever restores makes no
//! other change meanwhile, and puts back a ledger and rows that agree with each other.

use super::archetype::{Archetype, ArchetypeId, NO_ARCHETYPE};
use super::memory::Placement;
use super::records::Record;
use super::shared::{Shared, SharedValue};
use super::tree::Node;
use super::{Storage, index};
use crate::components::{AspectId, ComponentId, ComponentType};
use crate::entity::Entity;
use crate::error::{Error, Result};

/// The queue of free indices, whose links are in the records.
#[derive(Clone, Copy, Default)]
pub(crate) struct FreeQueue {
    /// How many indices are handed out before a freed one is reused.
    pub initial: usize,
    pub len: usize,
    pub head: u32,
    pub tail: u32,
    pub retired: usize,
}

/// A copy of all that is kept by entity index. No table is longer than the main aspect's records.
#[derive(Default)]
pub(crate) struct Ledger {
    /// Each aspect's records. The main aspect has one for every index that has been used.
    pub places: Vec<Vec<Record>>,
    pub queue: FreeQueue,
    pub flags: Vec<u8>,
    pub nodes: Vec<Node>,
    pub switches: Vec<(ComponentType, Vec<u64>)>,
}

/// The columns of an archetype that is not part of the storage. It goes back by `install` or `discard`.
pub(crate) struct Room(Archetype);

// SAFETY: it owns its blocks, which hold no values yet.
unsafe impl Send for Room {}

/// Makes sure that `values` can hold `len` of them.
pub(crate) fn reserve_for<T>(values: &mut Vec<T>, len: usize) -> Result<()> {
    values.try_reserve(len.saturating_sub(values.len())).map_err(|_| Error::OutOfMemory)
}

fn head<T>(values: &[T], len: usize) -> &[T] {
    &values[..len.min(values.len())]
}

fn assign<T: Copy>(copy: &mut Vec<T>, values: &[T]) {
    copy.clear();
    copy.extend_from_slice(values);
}

/// Overwrites the start of a table, and blanks the rest of its first `dirty` entries.
fn overwrite<T: Copy + Default>(table: &mut [T], values: &[T], dirty: usize) {
    let end = dirty.clamp(values.len(), table.len());
    table[..values.len()].copy_from_slice(values);
    table[values.len()..end].fill(T::default());
}

fn reach<T: SharedValue>(table: &mut Shared<T>, len: usize, label: u32, memory: &mut super::Memory) -> Result<()> {
    if table.len() < len { table.grow(len, label, memory) } else { Ok(()) }
}

impl Record {
    /// The record of an index whose next entity is this one, or which is retired if that has no generation.
    pub fn dead(next: Entity) -> Self {
        Self { check: next.check(), archetype: NO_ARCHETYPE, row: 0 }
    }

    pub(crate) fn generation(self) -> u16 {
        (self.check >> 16) as u16
    }
}

impl Archetype {
    /// The bytes of a column's rows. Those of a managed or an empty type have none.
    pub fn column_bytes(&self, position: usize) -> &[u8] {
        let column = &self.columns[position];
        if self.len == 0 || column.size == 0 {
            return &[];
        }
        // SAFETY: the archetype's invariant. Only Rust leaves padding undefined, and only the worlds of hosts and C
        // programs are copied, which hold no Rust type.
        unsafe { std::slice::from_raw_parts(column.data, self.len as usize * column.size as usize) }
    }

    pub fn is_managed(&self, position: usize) -> bool {
        self.columns[position].managed
    }

    /// The host's name for a column's block, and where its row zero is in that array.
    pub fn column_block(&self, position: usize) -> (u32, u32) {
        (self.columns[position].handle, self.columns[position].first)
    }
}

impl Storage {
    /// Makes sure that `copy_ledger` needs no more memory, and leaves what the ledger says as it is.
    pub fn reserve_ledger(&self, ledger: &mut Ledger) -> Result<()> {
        let (records, used) = (&self.records, self.records.used);
        ledger.places.resize_with(ledger.places.len().max(records.aspects() as usize), Vec::new);
        for (copy, table) in ledger.places.iter_mut().zip([&records.main].into_iter().chain(&records.others)) {
            reserve_for(copy, used.min(table.len()))?;
        }
        reserve_for(&mut ledger.flags, used.min(records.flags.len()))?;
        reserve_for(&mut ledger.nodes, used.min(self.tree.nodes.len()))
    }

    pub fn copy_ledger(&self, ledger: &mut Ledger) {
        let (records, used) = (&self.records, self.records.used);
        ledger.places.resize_with(records.aspects() as usize, Vec::new);
        for (copy, table) in ledger.places.iter_mut().zip([&records.main].into_iter().chain(&records.others)) {
            assign(copy, head(table, used));
        }
        let (initial, len, retired) = (records.initial, records.free, records.retired);
        ledger.queue = FreeQueue { initial, len, head: records.head, tail: records.tail, retired };
        assign(&mut ledger.flags, head(&records.flags, used));
        assign(&mut ledger.nodes, head(&self.tree.nodes, used));
        ledger.switches.resize_with(self.switches.0.len(), || (ComponentType::ENTITIES, Vec::new()));
        for (copy, (ty, bits)) in ledger.switches.iter_mut().zip(&self.switches.0) {
            copy.0 = *ty;
            assign(&mut copy.1, head(bits, used.div_ceil(64)));
        }
    }

    /// Makes sure that `put_ledger` needs no more memory, and neither do `arriving` more archetypes.
    pub fn reserve_tables(&mut self, ledger: &Ledger, arriving: usize) -> Result<()> {
        let (records, memory) = (&mut self.records, &mut self.memory);
        let tables = [&mut records.main].into_iter().chain(&mut records.others);
        for ((aspect, table), copy) in (0..).zip(tables).zip(&ledger.places) {
            reach(table, copy.len(), aspect, memory)?;
        }
        reserve_for(&mut records.flags, ledger.flags.len())?;
        reach(&mut self.tree.nodes, ledger.nodes.len(), 0, memory)?;
        for (ty, copy) in &ledger.switches {
            if !self.switches.knows(*ty) {
                self.switches.0.push((*ty, Shared::new()));
            }
            let (_, bits) = self.switches.0.iter_mut().find(|(other, _)| other == ty).expect("it was just added");
            reach(bits, copy.len(), ty.0.into(), memory)?;
        }
        let positions = self.archetypes.len() + arriving.saturating_sub(self.free.len());
        if self.states.len() < positions {
            self.states.grow((2 * positions).max(32), 0, memory)?;
            self.states[0].version = self.created;
        }
        Ok(())
    }

    /// Makes every entity dead, so that nothing follows a record into an archetype that has been replaced.
    pub fn clear_records(&mut self) {
        let used = self.records.used;
        self.records.main[..used].fill(Record::default());
    }

    /// Replaces the tables. `homes`, if given, has the archetype for each number that the ledger's records name.
    pub fn put_ledger(&mut self, ledger: &Ledger, homes: Option<&[ArchetypeId]>) {
        let (dirty, records) = (self.records.used, &mut self.records);
        for (aspect, table) in [&mut records.main].into_iter().chain(&mut records.others).enumerate() {
            let copy = ledger.places.get(aspect).map_or(&[][..], Vec::as_slice);
            overwrite(table, copy, dirty);
            if let Some(homes) = homes {
                table[..copy.len()].iter_mut().for_each(|record| record.archetype = homes[record.archetype as usize]);
            }
        }
        let queue = ledger.queue;
        (records.used, records.initial, records.retired) = (ledger.places[0].len(), queue.initial, queue.retired);
        (records.free, records.head, records.tail) = (queue.len, queue.head, queue.tail);
        records.flags.resize(records.flags.len().max(ledger.flags.len()), 0);
        overwrite(&mut records.flags, &ledger.flags, dirty);
        overwrite(&mut self.tree.nodes, &ledger.nodes, dirty);
        self.tree.version += 1;
        for (ty, bits) in &mut self.switches.0 {
            let copy = ledger.switches.iter().find(|(other, _)| other == ty);
            overwrite(bits, copy.map_or(&[], |(_, copy)| copy), dirty.div_ceil(64));
        }
        // What a host has concluded from the set of archetypes may rest on the bases, which have changed too.
        self.created = self.created.checked_add(1).unwrap_or(1);
        self.states[NO_ARCHETYPE as usize].version = self.created;
    }

    /// Whether so many more archetypes would take serials that have wrapped round, and seem the oldest.
    pub fn serials_run_out(&self, count: usize) -> bool {
        u64::from(self.created) + count as u64 > u64::from(u32::MAX / 2)
    }

    /// Counts serials from the root's again. It is the only archetype left.
    pub fn restart_serials(&mut self) {
        self.created = self.archetype(super::ROOT).serial;
    }

    /// Allocates the columns of an archetype that is yet to be created.
    pub fn build_room(&mut self, aspect: AspectId, components: &[ComponentId], capacity: u32) -> Result<Room> {
        let mut room = Archetype::new(aspect, components, index::hash_of(aspect, components), 0);
        // `relocate` would not find a room.
        let placement = if room.has_keys() { room.placement() } else { Placement::Fixed };
        room.reallocate(capacity, placement, &mut self.memory).map(|()| Room(room))
    }

    /// Takes the columns from an empty archetype that is about to be freed.
    pub fn take_room(&mut self, id: ArchetypeId) -> Room {
        let archetype = self.archetype(id);
        let components: smallvec::SmallVec<[_; 16]> = archetype.components().collect();
        let mut room = Room(Archetype::new(archetype.aspect, &components, archetype.hash, 0));
        self.swap_room(id, &mut room);
        room
    }

    /// Gives columns to an archetype that has just been created.
    pub fn install(&mut self, id: ArchetypeId, mut room: Room) {
        assert!(self.archetype(id).capacity == 0 && (id as usize) < self.states.len());
        self.swap_room(id, &mut room);
    }

    pub fn discard(&mut self, mut room: Room) {
        room.0.release(true, &mut self.memory);
    }

    fn swap_room(&mut self, id: ArchetypeId, Room(room): &mut Room) {
        let archetype = &mut self.archetypes[id as usize];
        assert!(archetype.len == 0 && archetype.components().eq(room.components()));
        std::mem::swap(&mut archetype.entities, &mut room.entities);
        std::mem::swap(&mut archetype.columns, &mut room.columns);
        std::mem::swap(&mut archetype.capacity, &mut room.capacity);
        (archetype.limit, room.limit) = (archetype.capacity, room.capacity);
        if std::mem::take(&mut archetype.has_edges) {
            self.edges.clear();
        }
    }

    /// Forgets an archetype's rows from `keep` on, without a word to their records.
    pub fn clear_rows(&mut self, id: ArchetypeId, keep: u32) {
        let archetype = &self.archetypes[id as usize];
        if archetype.len > keep {
            archetype.columns.iter().for_each(|column| column.clear(keep, archetype.len - keep, &mut self.memory));
            self.set_len(id, keep);
        }
    }

    /// Replaces an archetype's rows. `columns` gives each one's bytes; the host fills in those of managed types.
    pub fn put_rows<'a>(&mut self, id: ArchetypeId, entities: &[Entity], mut columns: impl Iterator<Item = &'a [u8]>) {
        let rows = entities.len();
        self.clear_rows(id, rows as u32);
        if rows == 0 {
            return;
        }
        let archetype = &mut self.archetypes[id as usize];
        assert!(rows <= archetype.limit as usize, "rows arrive only after they are reserved");
        // SAFETY: the archetype has room for the rows, and `&mut self` keeps them from being borrowed from it.
        unsafe { archetype.entity_at(0).copy_from_nonoverlapping(entities.as_ptr(), rows) };
        for column in &archetype.columns {
            let bytes = columns.next().expect("there are bytes for each column");
            if column.size > 0 {
                assert_eq!(bytes.len(), rows * column.size as usize);
                // SAFETY: as above, and the length was checked.
                unsafe { column.data.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
            }
        }
        archetype.arrived = self.clock;
        self.set_len(id, rows as u32);
    }
}
