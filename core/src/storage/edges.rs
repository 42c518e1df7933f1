//! The quick path for the commonest changes: plain components or one relation, in the main aspect, along a cached edge.
//!
//! An edge joins two archetypes that differ by the components of a label, and lists their columns already
//! lined up. Each function here either does its whole job without allocating a column, or does nothing and
//! leaves the change to the general path.
//!
//! Invariant: a cached edge joins two live archetypes of the main aspect and has their current blocks, because
//! freeing or reallocating an archetype that has edges empties the cache.

use smallvec::SmallVec;

use super::archetype::{Archetype, ArchetypeId, ROOT};
use super::column::{Column, shift};
use super::memory::{Memory, NoticeKind};
use super::{State, Storage, flag};
use crate::components::{Bytes, ComponentId, ComponentType, Event, Key, MAIN};
use crate::entity::Entity;

const CACHE_BITS: u32 = 8;

/// Up to eight component types, 16 bits each from the low end. Zeros fill the rest. A label of one type
/// has that component's key in its second half.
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

    pub(crate) fn components(self) -> impl Iterator<Item = ComponentId> {
        let (bits, key) =
            (u128::from(self.0) | u128::from(self.1) << 64, Key(if self.0 >> 16 == 0 { self.1 } else { 0 }));
        let types = (0..Self::MAX_TYPES).map(move |n| ComponentType((bits >> (16 * n)) as u16));
        types.take_while(|ty| ty.0 != 0).map(move |ty| ComponentId { ty, key })
    }
}

/// A column of bytes, and the one that its values go to. That is null for a column which the edge removes.
struct Lane {
    from: *mut u8,
    to: *mut u8,
    size: usize,
}

/// A column that an edge adds. A row's address is `base + row * stride`, whatever the kind of column.
struct Arrival {
    base: u64,
    stride: u32,
    position: u32,
}

struct Edge {
    label: Label,
    /// The source's id, doubled, plus one if the edge adds.
    origin: u32,
    to: ArchetypeId,
    /// Whether an observer has to hear of a crossing.
    watched: bool,
    lanes: Box<[Lane]>,
    /// The handles of each managed column and of the one that its values go to, which may be zero.
    managed: Box<[(u32, u32)]>,
    /// In the label's order.
    arrivals: Box<[Arrival]>,
}

/// A direct-mapped cache, so that a lookup is one probe and a tiny archetype carries no map of its own.
pub(super) struct Edges([Option<Box<Edge>>; 1 << CACHE_BITS]);

impl Default for Edges {
    fn default() -> Self {
        Self([const { None }; 1 << CACHE_BITS])
    }
}

impl Edges {
    #[inline(always)]
    fn line(origin: u32, label: Label) -> usize {
        let mixed = (label.0 ^ label.1.rotate_left(7) ^ u64::from(origin) << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (64 - CACHE_BITS)) as usize
    }

    pub fn clear(&mut self) {
        self.0.fill_with(|| None);
    }
}

/// The place of a new value, which whoever receives this must fill.
pub(crate) struct Slot<'a> {
    arrival: &'a Arrival,
    target: &'a Archetype,
    row: u32,
    memory: &'a mut Memory,
}

impl Slot<'_> {
    #[inline(always)]
    pub fn write(self, value: &Bytes) {
        // SAFETY: a slot is only made for a row within its archetype's capacity.
        unsafe { self.target.columns[self.arrival.position as usize].write(self.row, 1, value, self.memory) }
    }

    /// The value's address or, for a managed type, its block's handle in the high half and its row in the low.
    #[cfg(feature = "host")]
    #[inline(always)]
    pub fn address(&self) -> u64 {
        self.arrival.base + u64::from(self.row) * u64::from(self.arrival.stride)
    }
}

/// How far a quick change got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Crossing {
    /// Nothing has changed.
    Declined,
    /// The change is made.
    Done,
    /// An observer has to hear of it: the addition is done, and the removal is not.
    Watched,
}

/// Sets an archetype's length, for the core and for the host.
///
/// # Safety
/// `archetype` is at `id` and has capacity, which gave it a state.
#[inline(always)]
unsafe fn set_len(archetype: &mut Archetype, states: &mut [State], id: ArchetypeId, len: u32) {
    (archetype.len, archetype.version) = (len, archetype.version.wrapping_add(1));
    // SAFETY: the caller's promise.
    *unsafe { states.get_unchecked_mut(id as usize) } = State { len, version: archetype.version };
}

#[inline(never)]
fn transfer_managed(managed: &[(u32, u32)], row: u32, last: u32, new_row: u32, memory: &mut Memory) {
    managed.iter().for_each(|&(from, to)| memory.note(NoticeKind::Transfer, (from, row), (to, new_row), last));
}

impl Storage {
    /// The edge, which stays valid until the cache next changes.
    #[inline(always)]
    fn edge(&mut self, from: ArchetypeId, label: Label, adds: bool) -> Option<*const Edge> {
        let origin = from << 1 | u32::from(adds);
        match self.edges.0[Edges::line(origin, label)].as_deref() {
            Some(edge) if edge.origin == origin && edge.label == label => Some(edge),
            _ => self.learn_edge(from, label, adds),
        }
    }

    #[cold]
    #[inline(never)]
    fn learn_edge(&mut self, from: ArchetypeId, label: Label, adds: bool) -> Option<*const Edge> {
        let source = self.archetype(from);
        let is_special = |id: ComponentId| {
            (id.ty.is_universal() && self.records.aspects() > 1)
                || (id.key != Key::PLAIN && (id.key.target().is_none() || self.types.get(id.ty).exclusive))
        };
        if source.has_links || label.components().any(is_special) {
            return None;
        }
        let mut components: SmallVec<[ComponentId; 16]> = source.components().collect();
        for id in label.components() {
            let found = components.binary_search_by_key(&self.types.order(id), |&other| self.types.order(other));
            match (found, adds) {
                (Err(position), true) => components.insert(position, id),
                (Ok(position), false) if components[position] == id => _ = components.remove(position),
                _ => return None,
            }
        }
        let to = self.index.find(MAIN, &components, &self.archetypes).filter(|&to| to != from)?;
        let target = self.archetype(to);
        let pairs =
            super::rows::pair_up(source, target, &self.types).filter_map(|(column, twin)| Some((column?, twin)));
        let (mut lanes, mut managed) = (Vec::new(), Vec::new());
        for (column, twin) in pairs {
            if column.managed {
                managed.push((column.handle, twin.map_or(0, |twin| twin.handle)));
            } else if column.size > 0 {
                let to = twin.map_or(std::ptr::null_mut(), |twin| twin.data);
                lanes.push(Lane { from: column.data, to, size: column.size as usize });
            }
        }
        let arrival = |position: usize| {
            let column: &Column = &target.columns[position];
            let (base, stride) =
                if column.managed { (u64::from(column.handle) << 32, 1) } else { (column.data as u64, column.size) };
            Arrival { base, stride, position: position as u32 }
        };
        let arrivals = label.components().filter_map(|id| target.position(id)).map(arrival).collect();
        let events = if adds { Event::Add as u8 | Event::Set as u8 } else { Event::Remove as u8 };
        let watched = label.components().any(|id| self.types.get(id.ty).watched() & events != 0);
        let origin = from << 1 | u32::from(adds);
        let edge = Edge { label, origin, to, watched, lanes: lanes.into(), managed: managed.into(), arrivals };
        self.archetype_mut(from).has_edges = true;
        self.archetype_mut(to).has_edges = true;
        Some(&raw const **self.edges.0[Edges::line(origin, label)].insert(Box::new(edge)))
    }

    /// Adds the label's components, none of which the entity has, or removes them, if it has all. A removal
    /// that is watched goes ahead only if it has been `announced`.
    #[inline(always)]
    pub fn change_quick<const ADDS: bool>(
        &mut self,
        entity: Entity,
        label: Label,
        announced: bool,
        mut fill: impl FnMut(usize, Slot),
    ) -> Crossing {
        let Some(place) = self.records.find(entity) else { return Crossing::Declined };
        let Some(edge) = self.edge(place.archetype, label, ADDS) else { return Crossing::Declined };
        // SAFETY: the cache does not change while `edge` is in use. The record and the edge name two different
        // live archetypes, the entity's row exists, and the check against `limit` keeps the new row within the
        // capacity. By the module invariant, the lanes are those archetypes' columns.
        unsafe {
            let (edge, archetypes) = (&*edge, self.archetypes.as_mut_ptr());
            let (source, target) =
                (&mut *archetypes.add(place.archetype as usize), &mut *archetypes.add(edge.to as usize));
            let (row, last, new_row) = (place.row, source.len - 1, target.len);
            if new_row >= target.limit || self.records.flags(entity) & (flag::BASE | flag::SWITCHED) != 0 {
                return Crossing::Declined;
            }
            if !ADDS && edge.watched && !announced {
                return Crossing::Watched;
            }
            let moved = source.entity_at(last).read();
            source.entity_at(row).write(moved);
            target.entity_at(new_row).write(entity);
            self.records.record_of(moved).row = row;
            let record = self.records.record_of(entity);
            (record.archetype, record.row) = (edge.to, new_row);
            set_len(source, &mut self.states, place.archetype, last);
            set_len(target, &mut self.states, edge.to, new_row + 1);
            target.arrived = self.clock;
            for &Lane { from, to, size } in &edge.lanes {
                let to = (ADDS || !to.is_null()).then(|| to.add(new_row as usize * size));
                shift(to, from.add(row as usize * size), from.add(last as usize * size), size);
            }
            if !edge.managed.is_empty() {
                transfer_managed(&edge.managed, row, last, new_row, &mut self.memory);
            }
            for (n, arrival) in edge.arrivals.iter().enumerate().take_while(|_| ADDS) {
                fill(n, Slot { arrival, target, row: new_row, memory: &mut self.memory });
            }
            if ADDS && edge.watched { Crossing::Watched } else { Crossing::Done }
        }
    }

    /// Spawns an entity with the label's components, if nobody watches them.
    #[inline(always)]
    pub fn spawn_quick(&mut self, label: Label, mut fill: impl FnMut(usize, Slot)) -> Option<Entity> {
        // SAFETY: the cache does not change while the edge is in use, the root and the edge's target are live,
        // and the check against `limit` keeps the new row within the capacity.
        unsafe {
            let (to, arrivals) = match label.0 {
                0 => (ROOT, &[][..]),
                _ => Some(&*self.edge(ROOT, label, true)?)
                    .filter(|edge| !edge.watched)
                    .map(|edge| (edge.to, &*edge.arrivals))?,
            };
            let target = self.archetypes.get_unchecked_mut(to as usize);
            let row = target.len;
            if row >= target.limit {
                return None;
            }
            let entity = self.records.try_create(to, row)?;
            target.entity_at(row).write(entity);
            set_len(target, &mut self.states, to, row + 1);
            target.arrived = self.clock;
            for (n, arrival) in arrivals.iter().enumerate() {
                fill(n, Slot { arrival, target, row, memory: &mut self.memory });
            }
            Some(entity)
        }
    }

    /// Despawns an entity that nothing else refers to.
    #[inline(always)]
    pub fn despawn_quick(&mut self, entity: Entity) -> bool {
        let Some(place) = self.records.find(entity) else { return false };
        // SAFETY: the record names a live archetype and a row in it, whose last entity has a record too.
        unsafe {
            let source = self.archetypes.get_unchecked_mut(place.archetype as usize);
            if source.despawns_slowly || self.records.flags(entity) != 0 {
                return false;
            }
            let last = source.len - 1;
            let moved = source.entity_at(last).read();
            source.entity_at(place.row).write(moved);
            self.records.record_of(moved).row = place.row;
            self.records.destroy(entity);
            set_len(source, &mut self.states, place.archetype, last);
            source.columns.iter().for_each(|column| column.transfer(place.row, last, None, &mut self.memory));
        }
        true
    }
}
