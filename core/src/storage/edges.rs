//! The quick path for the commonest changes: plain components of the main aspect, along a cached edge.
//!
//! An edge joins two archetypes that differ by the components of a label. Since columns are sorted, one
//! bit per column of the larger says which to skip, and the rest line up. Each function here either does
//! its whole job without allocating a column, or does nothing and leaves the change to the general path.
//!
//! Invariant: a cached edge joins two live archetypes of the main aspect, and describes their columns.

use smallvec::SmallVec;

use super::archetype::{Archetype, ArchetypeId, ROOT};
use super::column::Column;
use super::memory::Memory;
use super::{State, Storage, flag};
use crate::components::{Bytes, ComponentId, ComponentType, Event, MAIN};
use crate::entity::Entity;

const CACHE_BITS: u32 = 8;

/// Up to eight component types, 16 bits each from the low end. Zeros fill the rest.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Label(pub u64, pub u64);

impl Label {
    pub(crate) const MAX_TYPES: usize = 8;

    /// The label of `types`, of which there are at most eight.
    #[inline]
    pub(crate) fn of(types: impl DoubleEndedIterator<Item = ComponentType>) -> Self {
        let bits = types.rev().fold(0, |bits: u128, ty| bits << 16 | u128::from(ty.0));
        Self(bits as u64, (bits >> 64) as u64)
    }

    pub(crate) fn types(self) -> impl Iterator<Item = ComponentType> {
        let bits = u128::from(self.0) | u128::from(self.1) << 64;
        (0..Self::MAX_TYPES).map(move |n| ComponentType((bits >> (16 * n)) as u16)).take_while(|ty| ty.0 != 0)
    }
}

#[derive(Clone, Copy, Default)]
struct Edge {
    label: Label,
    /// The source's id, doubled, plus one if the edge adds. No edge leaves archetype 0, so zero is blank.
    origin: u32,
    to: ArchetypeId,
    /// The columns of the larger archetype that the smaller lacks.
    extra: u64,
    /// Where each of the label's types is in the larger archetype.
    positions: [u8; Label::MAX_TYPES],
    count: u8,
    /// Whether an observer has to hear of a crossing.
    watched: bool,
}

/// A direct-mapped cache, so that a lookup is one probe and a tiny archetype carries no map of its own.
#[derive(Default)]
pub(super) struct Edges(Vec<Edge>);

impl Edges {
    #[inline(always)]
    fn line(origin: u32, label: Label) -> usize {
        let mixed = (label.0 ^ label.1.rotate_left(7) ^ u64::from(origin) << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (64 - CACHE_BITS)) as usize
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// The place of a new value, which whoever receives this must fill.
pub(crate) struct Slot<'a> {
    column: &'a Column,
    row: u32,
    memory: &'a mut Memory,
}

impl Slot<'_> {
    #[inline(always)]
    pub fn write(self, value: &Bytes) {
        // SAFETY: a slot is only made for a row within its column's capacity.
        unsafe { self.column.write(self.row, 1, value, self.memory) }
    }

    /// The value's address or, for a managed type, its block's handle in the high half and its row in the low.
    #[cfg(feature = "host")]
    #[inline(always)]
    pub fn address(&self) -> u64 {
        let column = self.column;
        if column.managed { u64::from(column.handle) << 32 | u64::from(self.row) } else { column.at(self.row) as u64 }
    }
}

/// Hands out the slots of an edge's new columns.
///
/// # Safety
/// `target` is where `edge` leads, `edge` adds, and `row` is within the target's capacity.
#[inline(always)]
unsafe fn fill_slots(
    edge: &Edge,
    target: &Archetype,
    row: u32,
    memory: &mut Memory,
    mut fill: impl FnMut(usize, Slot),
) {
    for (n, &position) in edge.positions.iter().enumerate().take(edge.count.into()) {
        // SAFETY: by the module invariant, the position is one of the target's.
        fill(n, Slot { column: unsafe { target.columns.get_unchecked(usize::from(position)) }, row, memory });
    }
}

/// Sets an archetype's length without the bounds checks of `Storage::set_len`.
///
/// # Safety
/// The archetype has capacity, which gave it a state.
#[inline(always)]
unsafe fn set_len(archetypes: &mut [Archetype], states: &mut [State], id: ArchetypeId, len: u32) {
    // SAFETY: the caller's promise.
    let (archetype, state) =
        unsafe { (archetypes.get_unchecked_mut(id as usize), states.get_unchecked_mut(id as usize)) };
    (archetype.len, archetype.version) = (len, archetype.version.wrapping_add(1));
    *state = State { len, version: archetype.version };
}

impl Storage {
    /// Where the cache has the edge, once it is there.
    #[inline(always)]
    fn edge(&mut self, from: ArchetypeId, label: Label, adds: bool) -> Option<usize> {
        let origin = from << 1 | u32::from(adds);
        let line = Edges::line(origin, label);
        match self.edges.0.get(line) {
            Some(edge) if edge.origin == origin && edge.label == label => Some(line),
            _ => self.learn_edge(from, label, adds),
        }
    }

    #[cold]
    #[inline(never)]
    fn learn_edge(&mut self, from: ArchetypeId, label: Label, adds: bool) -> Option<usize> {
        let source = self.archetype(from);
        let mut components: SmallVec<[ComponentId; 16]> = source.components().collect();
        for id in label.types().map(ComponentId::plain) {
            let found = components.binary_search_by_key(&self.types.order(id), |&other| self.types.order(other));
            match (found, adds) {
                (Err(position), true) => components.insert(position, id),
                (Ok(position), false) if components[position] == id => _ = components.remove(position),
                _ => return None,
            }
        }
        let to = self.index.find(MAIN, &components, &self.archetypes).filter(|&to| to != from)?;
        let larger = self.archetype(if adds { to } else { from });
        let mirrored = self.records.aspects() > 1 && label.types().any(ComponentType::is_universal);
        if mirrored || source.has_links || larger.columns.len() > u64::BITS as usize {
            return None;
        }
        let mut edge = Edge { label, origin: from << 1 | u32::from(adds), to, ..Edge::default() };
        for ty in label.types() {
            let position = larger.position(ComponentId::plain(ty))?;
            edge.extra |= 1 << position;
            edge.positions[usize::from(edge.count)] = position as u8;
            edge.count += 1;
            let events = if adds { Event::Add as u8 | Event::Set as u8 } else { Event::Remove as u8 };
            edge.watched |= self.types.get(ty).watched() & events != 0;
        }
        self.archetype_mut(from).has_edges = true;
        self.archetype_mut(to).has_edges = true;
        let line = Edges::line(edge.origin, label);
        self.edges.0.resize(1 << CACHE_BITS, Edge::default());
        self.edges.0[line] = edge;
        Some(line)
    }

    /// Adds the label's components, none of which the entity has, or removes them, if it has all. A caller
    /// that `announces` the change to observers itself may cross a watched edge.
    #[inline(always)]
    pub fn change_quick<const ADDS: bool>(
        &mut self,
        entity: Entity,
        label: Label,
        announces: bool,
        fill: impl FnMut(usize, Slot),
    ) -> bool {
        let Some(place) = self.records.find(entity) else { return false };
        let Some(line) = self.edge(place.archetype, label, ADDS) else { return false };
        // SAFETY: `edge` gave the line. The record and the edge name two different live archetypes, the
        // entity's row exists, and the check against `limit` keeps the new row within the capacity. The
        // edge's bits leave as many columns of the larger archetype as the smaller has, of the same types.
        unsafe {
            let edge = self.edges.0.get_unchecked(line);
            let (from, to) = (place.archetype, edge.to);
            let (source, target) =
                (self.archetypes.get_unchecked(from as usize), self.archetypes.get_unchecked(to as usize));
            let (row, last, new_row) = (place.row, source.len - 1, target.len);
            if new_row >= target.limit
                || (edge.watched && !announces)
                || self.records.flags(entity) & (flag::BASE | flag::SWITCHED) != 0
            {
                return false;
            }
            let (mut twin, mut extra) = (target.columns.as_ptr(), edge.extra);
            for column in &source.columns {
                while ADDS && extra & 1 == 1 {
                    (twin, extra) = (twin.add(1), extra >> 1);
                }
                if !ADDS && extra & 1 == 1 {
                    column.transfer(row, last, None, &mut self.memory);
                } else {
                    column.transfer(row, last, Some((&*twin, new_row)), &mut self.memory);
                    twin = twin.add(1);
                }
                extra >>= 1;
            }
            if ADDS {
                fill_slots(edge, target, new_row, &mut self.memory, fill);
            }
            let moved = source.entity_at(last).read();
            source.entity_at(row).write(moved);
            target.entity_at(new_row).write(entity);
            self.records.set_place(MAIN, moved, from, row);
            self.records.set_place(MAIN, entity, to, new_row);
            set_len(&mut self.archetypes, &mut self.states, from, last);
            set_len(&mut self.archetypes, &mut self.states, to, new_row + 1);
            self.archetypes.get_unchecked_mut(to as usize).arrived = self.clock;
        }
        true
    }

    /// Spawns an entity with the label's components.
    #[inline(always)]
    pub fn spawn_quick(&mut self, label: Label, fill: impl FnMut(usize, Slot)) -> Option<Entity> {
        let line = if label.0 == 0 { None } else { Some(self.edge(ROOT, label, true)?) };
        // SAFETY: `edge` gave the line, the root and the edge's target are live, and the check against
        // `limit` keeps the new row within the capacity.
        unsafe {
            let edge = line.map(|line| self.edges.0.get_unchecked(line));
            let to = edge.map_or(ROOT, |edge| edge.to);
            let target = self.archetypes.get_unchecked(to as usize);
            let row = target.len;
            if row >= target.limit || edge.is_some_and(|edge| edge.watched) || !self.records.has_room() {
                return None;
            }
            let entity = self.records.create(to, row);
            target.entity_at(row).write(entity);
            if let Some(edge) = edge {
                fill_slots(edge, target, row, &mut self.memory, fill);
            }
            set_len(&mut self.archetypes, &mut self.states, to, row + 1);
            self.archetypes.get_unchecked_mut(to as usize).arrived = self.clock;
            Some(entity)
        }
    }

    /// Despawns an entity that nothing else refers to.
    #[inline(always)]
    pub fn despawn_quick(&mut self, entity: Entity) -> bool {
        let Some(place) = self.records.find(entity) else { return false };
        // SAFETY: the record names a live archetype and a row in it.
        unsafe {
            let source = self.archetypes.get_unchecked(place.archetype as usize);
            if source.despawns_slowly || self.records.flags(entity) != 0 {
                return false;
            }
            let last = source.len - 1;
            source.columns.iter().for_each(|column| column.transfer(place.row, last, None, &mut self.memory));
            let moved = source.entity_at(last).read();
            source.entity_at(place.row).write(moved);
            self.records.set_place(MAIN, moved, place.archetype, place.row);
            self.records.destroy(entity);
            set_len(&mut self.archetypes, &mut self.states, place.archetype, last);
        }
        true
    }
}
