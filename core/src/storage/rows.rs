//! The commit step of every change: rows arriving, moving and leaving.

use super::archetype::{Archetype, ArchetypeId, NO_ARCHETYPE};
use super::column::Column;
use super::index::ArchetypeRef;
use super::{ArchetypeState, Storage, flag};
use crate::components::{Bytes, Item, MAIN, TypeUsage};
use crate::entity::Entity;

/// A column of the source, of the target, or of both.
type Pair<'a> = (Option<&'a Column>, Option<&'a Column>);

/// Lines up the columns of two archetypes, which are sorted alike.
pub(super) fn pair_up<'a>(
    from: &'a Archetype,
    to: &'a Archetype,
    types: &'a TypeUsage,
) -> impl Iterator<Item = Pair<'a>> {
    let (mut from, mut to) = (from.columns.iter().peekable(), to.columns.iter().peekable());
    std::iter::from_fn(move || match (from.peek(), to.peek()) {
        (None, None) => None,
        (Some(a), Some(b)) if a.id() == b.id() => Some((from.next(), to.next())),
        (Some(a), Some(b)) if types.order(a.id()) > types.order(b.id()) => Some((None, to.next())),
        (Some(_), _) => Some((from.next(), None)),
        (None, Some(_)) => Some((None, to.next())),
    })
}

/// The value for a new column. Of several, the last counts.
fn value_for<'a>(column: &Column, items: &[Item<'a>]) -> &'a Bytes {
    if !column.has_values() {
        return &[];
    }
    let mut given = items.iter().rev().filter(|item| item.id == column.id());
    given.find_map(|item| item.value).expect("a change gives a value for each component that it adds")
}

impl Storage {
    /// Sets an archetype's length, for the core and for the host.
    #[inline(always)]
    pub(super) fn set_len(&mut self, id: ArchetypeId, len: u32) {
        let archetype = &mut self.archetypes[id as usize];
        if len > archetype.len {
            archetype.arrived = self.clock;
        }
        (archetype.len, archetype.version) = (len, archetype.version.wrapping_add(1));
        self.states[id as usize] = ArchetypeState { length: len, version: archetype.version };
    }

    fn shorten(&mut self, id: ArchetypeId, len: u32) {
        self.set_len(id, len);
        if len == 0 && self.archetype(id).reports_vacancy() {
            self.vacated.push(ArchetypeRef::new(id, &self.archetypes));
        }
    }

    /// The first of `count` rows about to arrive, for which room has been reserved.
    fn reserved_rows(&self, id: ArchetypeId, count: usize) -> u32 {
        let archetype = self.archetype(id);
        assert!(count <= (archetype.capacity - archetype.len) as usize, "rows arrive only after they are reserved");
        archetype.len
    }

    /// Creates `count` entities in an archetype of the main aspect. Returns the first row.
    pub fn spawn(&mut self, id: ArchetypeId, count: usize, items: &[Item]) -> u32 {
        let first = self.reserved_rows(id, count);
        let archetype = &self.archetypes[id as usize];
        assert!(count > 0 && archetype.aspect == MAIN);
        // SAFETY: the rows are reserved, and zeroing makes them valid handles before the slice exists.
        let handles = unsafe {
            archetype.entity_at(first).write_bytes(0, count);
            std::slice::from_raw_parts_mut(archetype.entity_at(first), count)
        };
        self.records.create_many(id, first, handles);
        self.write_new_rows(id, count as u32, items);
        first
    }

    /// Gives the last `count` entities of `home`, just spawned, rows in an archetype of another aspect.
    pub fn join(&mut self, home: ArchetypeId, count: usize, id: ArchetypeId, items: &[Item]) {
        let first = self.reserved_rows(id, count);
        let (entities, archetype) = (self.archetypes[home as usize].entities(), &self.archetypes[id as usize]);
        for (&entity, row) in entities[entities.len() - count..].iter().zip(first..) {
            // SAFETY: the row is reserved.
            unsafe { archetype.entity_at(row).write(entity) };
            self.records.set_place(archetype.aspect, entity, id, row);
            self.records.set_flag(entity, flag::OUTSIDE);
        }
        self.write_new_rows(id, count as u32, items);
    }

    fn write_new_rows(&mut self, id: ArchetypeId, count: u32, items: &[Item]) {
        let archetype = &self.archetypes[id as usize];
        for column in &archetype.columns {
            // SAFETY: the callers reserved the rows.
            unsafe { column.write(archetype.len, count, value_for(column, items), &mut self.memory) }
        }
        let first = archetype.len;
        self.set_len(id, first + count);
        self.note_arrivals((NO_ARCHETYPE, id), first..first + count);
    }

    /// Tells the logs of changes that these rows of the second archetype have come from the first.
    #[inline]
    fn note_arrivals(&mut self, (from, to): (ArchetypeId, ArchetypeId), rows: std::ops::Range<u32>) {
        if !self.changes.is_empty() {
            self.note_move((from, to), rows, |storage, row| storage.archetype(to).entities()[row as usize]);
        }
    }

    /// The same for rows that are about to leave their aspect.
    #[inline]
    fn note_departures(&mut self, from: ArchetypeId, rows: std::ops::Range<u32>) {
        if !self.changes.is_empty() {
            self.note_move((from, NO_ARCHETYPE), rows, |storage, row| storage.archetype(from).entities()[row as usize]);
        }
    }

    /// Overwrites `count` rows of the column at a position.
    #[inline(always)]
    pub fn overwrite_at(&mut self, id: ArchetypeId, position: usize, row: u32, count: u32, value: &Bytes) {
        let archetype = &self.archetypes[id as usize];
        assert!(row + count <= archetype.len);
        // SAFETY: the rows were checked, and `&mut self` keeps `value` from being borrowed from a column.
        unsafe { archetype.columns[position].write(row, count, value, &mut self.memory) };
        if !self.changes.is_empty() {
            self.note_rows_written(id, position, row..row + count);
        }
    }

    #[inline(never)]
    fn note_rows_written(&mut self, id: ArchetypeId, position: usize, rows: std::ops::Range<u32>) {
        let component = self.archetype(id).columns[position].id();
        if self.changes.get(component.ty).is_some() {
            rows.for_each(|row| self.note_written(self.archetype(id).entities()[row as usize], component));
        }
    }

    /// Moves a living entity between two archetypes of one aspect, either of which may be `NO_ARCHETYPE`.
    pub fn move_entity(&mut self, entity: Entity, from: ArchetypeId, to: ArchetypeId, items: &[Item]) {
        let target_row = if to == NO_ARCHETYPE { 0 } else { self.reserved_rows(to, 1) };
        let (source, target) = (&self.archetypes[from as usize], &self.archetypes[to as usize]);
        let aspect = if from == NO_ARCHETYPE { target.aspect } else { source.aspect };
        let place = self.records.place(aspect, entity);
        assert!(place.archetype == from && from != to);
        let last = source.len.wrapping_sub(1);
        for pair in pair_up(source, target, &self.types) {
            // SAFETY: a source column exists only if the entity has a row there, which the record names,
            // and a target column only if `target_row` is reserved.
            unsafe {
                match pair {
                    (Some(column), twin) => {
                        column.transfer(place.row, last, twin.map(|twin| (twin, target_row)), &mut self.memory);
                    }
                    (None, Some(column)) => column.write(target_row, 1, value_for(column, items), &mut self.memory),
                    (None, None) => {}
                }
            }
        }
        if from == NO_ARCHETYPE {
            self.records.set_flag(entity, flag::OUTSIDE);
        } else {
            // SAFETY: the record names the row, so it and the last one exist.
            let moved = unsafe {
                let moved = source.entity_at(last).read();
                source.entity_at(place.row).write(moved);
                moved
            };
            self.records.set_place(aspect, moved, from, place.row);
            self.shorten(from, last);
        }
        if to != NO_ARCHETYPE {
            // SAFETY: the row is reserved.
            unsafe { self.archetype(to).entity_at(target_row).write(entity) };
            self.set_len(to, target_row + 1);
        }
        self.records.set_place(aspect, entity, to, target_row);
        if !self.changes.is_empty() {
            self.note_move((from, to), 0..1, |_, _| entity);
        }
    }

    /// Appends all rows of one archetype to another, or, given `NO_ARCHETYPE`, takes them out of their aspect.
    pub fn move_all(&mut self, from: ArchetypeId, to: ArchetypeId, items: &[Item]) {
        let count = self.archetype(from).len;
        if count == 0 {
            return;
        }
        let first = if to == NO_ARCHETYPE { 0 } else { self.reserved_rows(to, count as usize) };
        if to == NO_ARCHETYPE {
            self.note_departures(from, 0..count);
        }
        let (source, target) = (&self.archetypes[from as usize], &self.archetypes[to as usize]);
        assert!(from != to && (to != NO_ARCHETYPE || source.aspect != MAIN));
        let entities = (to != NO_ARCHETYPE).then_some((Some(&source.entities), Some(&target.entities)));
        for pair in pair_up(source, target, &self.types).chain(entities) {
            // SAFETY: the source has `count` rows, and as many are reserved in another archetype.
            unsafe {
                match pair {
                    (Some(column), Some(twin)) => column.copy(0, twin, first, count, &mut self.memory),
                    (None, Some(column)) => column.write(first, count, value_for(column, items), &mut self.memory),
                    _ => {}
                }
            }
        }
        source.columns.iter().for_each(|column| column.clear(0, count, &mut self.memory));
        self.records.set_places(source.aspect, source.entities(), to, first);
        if to != NO_ARCHETYPE {
            self.set_len(to, first + count);
            self.note_arrivals((from, to), first..first + count);
        }
        self.shorten(from, 0);
    }

    /// Despawns the rows from `keep` on. They are in the main aspect and have no flags.
    pub fn destroy_tail(&mut self, id: ArchetypeId, keep: u32) {
        self.note_departures(id, keep..self.archetype(id).len);
        let archetype = &self.archetypes[id as usize];
        assert_eq!(archetype.aspect, MAIN);
        self.records.destroy_many(&archetype.entities()[keep as usize..]);
        archetype.columns.iter().for_each(|column| column.clear(keep, archetype.len - keep, &mut self.memory));
        self.shorten(id, keep);
    }

    /// Despawns a living entity, in every aspect.
    pub fn destroy(&mut self, entity: Entity) {
        assert!(self.records.find(entity).is_some());
        let aspects = if self.records.flags(entity) & flag::OUTSIDE == 0 { 1 } else { self.records.aspects() };
        for aspect in 0..aspects {
            let from = self.records.place(aspect, entity).archetype;
            if from != NO_ARCHETYPE {
                self.move_entity(entity, from, NO_ARCHETYPE, &[]);
            }
        }
        if self.records.flags(entity) & (flag::OUTSIDE | flag::TARGET) != 0 {
            self.isolate_sparse(entity);
        }
        if self.records.flags(entity) & flag::IN_TREE != 0 {
            self.tree.isolate(entity);
        }
        if self.records.flags(entity) & flag::SWITCHED != 0 {
            self.switches.reset(entity, |_| true);
        }
        self.records.clear_flag(entity, u8::MAX);
        self.records.destroy(entity);
    }
}
