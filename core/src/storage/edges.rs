//! The cache of edges, along which the quick path makes the commonest changes: plain components or one relation,
//! in the main aspect.
//!
//! An edge joins two archetypes that differ by the components of a label, and lists their columns already lined up.
//!
//! Invariant: a cached edge joins two live archetypes of the main aspect and has their current blocks, because
//! freeing or reallocating an archetype that has edges empties the cache.

mod quick;
#[cfg(feature = "host")]
mod reserved;

pub(super) use quick::NewCells;
pub use quick::QuickOutcome;
#[cfg(feature = "host")]
pub use reserved::ReservedRows;

use std::ptr::NonNull;

use smallvec::SmallVec;

use super::Storage;
use super::archetype::ArchetypeId;
use super::column::{Column, SMALL};
use crate::components::{ComponentId, ComponentType, Event, Key, MAIN};

/// The cache starts again when it holds this many, which bounds its memory in a world of very many archetypes.
const MAX_EDGES: usize = 1 << 13;
const FEWEST_LINES: usize = 32;
const HINTS: usize = 32;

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

    #[inline]
    pub(crate) fn one(id: ComponentId) -> Self {
        Self(id.ty.0.into(), id.key.0)
    }

    pub(crate) fn components(self) -> impl Iterator<Item = ComponentId> {
        let (bits, key) =
            (u128::from(self.0) | u128::from(self.1) << 64, Key(if self.0 >> 16 == 0 { self.1 } else { 0 }));
        let types = (0..Self::MAX_TYPES).map(move |n| ComponentType((bits >> (16 * n)) as u16));
        types.take_while(|ty| ty.0 != 0).map(move |ty| ComponentId { ty, key })
    }
}

/// A column of bytes, and the one that its values go to. That is null for a column which the edge removes.
struct ColumnCopy {
    from: *mut u8,
    to: *mut u8,
    size: usize,
}

/// A column that an edge adds or removes. A row's address is `base + row * stride`, whatever the kind of column.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    base: *mut u8,
    stride: u32,
    /// The size of a value that the core may copy, or zero.
    size: u32,
    position: u32,
}

impl Arrival {
    #[inline(always)]
    pub fn at(column: &Column, position: usize) -> Self {
        let (base, stride) = if column.managed {
            (std::ptr::without_provenance_mut((column.handle as usize) << 32), 1)
        } else {
            (column.data, column.size)
        };
        Self { base, stride, size: column.size, position: position as u32 }
    }
}

/// What takes a call: the columns whose values cannot be moved without one, and the logs of changes.
#[derive(Default)]
struct SlowColumns {
    large: Vec<ColumnCopy>,
    /// The handles of each managed column and of the one that its values go to, which may be zero.
    managed: Vec<(u32, u32)>,
    is_logged: bool,
}

struct Edge {
    label: Label,
    origin: u32,
    from: ArchetypeId,
    to: ArchetypeId,
    /// Whether an observer has to hear of a move.
    watched: bool,
    /// Whether an observer or a log of changes has to.
    followed: bool,
    /// The columns whose values are at most `SMALL` bytes.
    copies: Box<[ColumnCopy]>,
    slow: Option<Box<SlowColumns>>,
    /// In the label's order. A removal has none.
    arrivals: Box<[Arrival]>,
}

/// The source's id, doubled, plus one if the edge adds.
#[inline(always)]
fn origin_of(from: ArchetypeId, adds: bool) -> u32 {
    from << 1 | u32::from(adds)
}

/// One open-addressed table for the world, so that a tiny archetype carries no map of its own. It is at most a
/// quarter full, which makes nearly every lookup one probe.
#[derive(Default)]
pub(super) struct Edges {
    /// The edges last found, for removals and for additions, by a label's first type. A processor can follow one
    /// of these before the entity's record has arrived, which it cannot do with a hash of the archetype.
    hints: [[Option<NonNull<Edge>>; HINTS]; 2],
    lines: Box<[Option<Box<Edge>>]>,
    /// What leaves a hash as many bits as it takes to number the lines.
    shift: u32,
    count: usize,
}

impl Edges {
    #[inline(always)]
    fn first_line(&self, origin: u32, label: Label) -> usize {
        let mixed = (label.0 ^ label.1.rotate_left(7) ^ u64::from(origin) << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed.wrapping_shr(self.shift) as usize
    }

    /// The edge, which stays valid until the cache next changes.
    #[inline(always)]
    fn find(&mut self, from: ArchetypeId, label: Label, adds: bool) -> Option<*const Edge> {
        self.hinted(from, label, adds).or_else(|| self.find_unhinted(from, label, adds))
    }

    #[inline(always)]
    fn hinted(&self, from: ArchetypeId, label: Label, adds: bool) -> Option<*const Edge> {
        // SAFETY: a hint points into a line's box, and `clear` drops both together.
        let hint = self.hints[usize::from(adds)][label.0 as usize % HINTS].map(|edge| unsafe { edge.as_ref() });
        hint.filter(|edge| edge.origin == origin_of(from, adds) && edge.label == label).map(std::ptr::from_ref)
    }

    #[inline(always)]
    fn find_unhinted(&mut self, from: ArchetypeId, label: Label, adds: bool) -> Option<*const Edge> {
        let edge = NonNull::from(self.search(origin_of(from, adds), label)?);
        self.hints[usize::from(adds)][label.0 as usize % HINTS] = Some(edge);
        Some(edge.as_ptr())
    }

    #[inline(always)]
    fn search(&self, origin: u32, label: Label) -> Option<&Edge> {
        let mut line = self.first_line(origin, label);
        loop {
            let edge = self.lines.get(line)?.as_deref()?;
            if edge.origin == origin && edge.label == label {
                return Some(edge);
            }
            line = (line + 1) & (self.lines.len() - 1);
        }
    }

    fn insert(&mut self, edge: Box<Edge>) {
        if self.count == MAX_EDGES {
            self.clear();
        }
        if self.count * 4 >= self.lines.len() {
            let length = (self.lines.len() * 2).max(FEWEST_LINES);
            let old = std::mem::replace(&mut self.lines, std::iter::repeat_with(|| None).take(length).collect());
            (self.shift, self.count, self.hints) = (u64::BITS - length.ilog2(), 0, Default::default());
            old.into_iter().flatten().for_each(|edge| self.insert(edge));
        }
        let mut line = self.first_line(edge.origin, edge.label);
        while self.lines[line].is_some() {
            line = (line + 1) & (self.lines.len() - 1);
        }
        (self.lines[line], self.count) = (Some(edge), self.count + 1);
    }

    pub fn clear(&mut self) {
        if self.count > 0 {
            *self = Self::default();
        }
    }
}

impl Storage {
    /// Caches an edge that `Edges::find` did not have. Returns false if the change is none for the quick path.
    #[cold]
    #[inline(never)]
    fn learn_edge(&mut self, from: ArchetypeId, label: Label, adds: bool) -> bool {
        let Some(to) = self.end_of_edge(from, label, adds) else { return false };
        let (source, target) = (self.archetype(from), self.archetype(to));
        let pairs =
            super::rows::pair_up(source, target, &self.types).filter_map(|(column, twin)| Some((column?, twin)));
        let (mut copies, mut slow) = (Vec::new(), SlowColumns::default());
        for (column, twin) in pairs {
            if column.managed {
                slow.managed.push((column.handle, twin.map_or(0, |twin| twin.handle)));
            } else if column.size > 0 {
                let (to, size) = (twin.map_or(std::ptr::null_mut(), |twin| twin.data), column.size as usize);
                if size <= SMALL { &mut copies } else { &mut slow.large }.push(ColumnCopy {
                    from: column.data,
                    to,
                    size,
                });
            }
        }
        let is_logged = label.components().any(|id| self.changes.get(id.ty).is_some());
        slow.is_logged = is_logged;
        let slow = (is_logged || slow.large.len() + slow.managed.len() > 0).then(|| Box::new(slow));
        let positions = label.components().filter_map(|id| target.position(id));
        let arrivals = positions.map(|position| Arrival::at(&target.columns[position], position)).collect();
        let events = if adds { Event::Add as u8 | Event::Set as u8 } else { Event::Remove as u8 };
        let watched = label.components().any(|id| self.types.get(id.ty).watched() & events != 0);
        let (origin, followed, copies) = (origin_of(from, adds), watched || is_logged, copies.into());
        self.edges.insert(Box::new(Edge { label, origin, from, to, watched, followed, copies, slow, arrivals }));
        self.archetype_mut(from).has_edges = true;
        self.archetype_mut(to).has_edges = true;
        true
    }

    fn end_of_edge(&self, from: ArchetypeId, label: Label, adds: bool) -> Option<ArchetypeId> {
        let source = self.archetype(from);
        let is_special = |id: ComponentId| {
            self.types.is_sparse(id)
                || (id.ty.is_universal() && self.records.aspects() > 1)
                || (id.key != Key::PLAIN && (id.key.target().is_none() || self.types.get(id.ty).exclusive))
        };
        // Which observers hear of a base is for the general path to say.
        let concerns_base = || source.components().chain(label.components()).any(|id| id.ty == ComponentType::ABSTRACT);
        if source.reports_vacancy() || concerns_base() || label.components().any(is_special) {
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
        self.index.find(MAIN, &components, &self.archetypes).filter(|&to| to != from)
    }
}
