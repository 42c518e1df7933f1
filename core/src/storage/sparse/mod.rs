//! Components that are kept outside archetypes, so that adding or removing one moves no row.
//!
//! A sparse type's plain components and relations are here. Its links stay in archetypes.

#[cfg(feature = "tooling")]
mod image;
mod quick;
mod set;

use smallvec::SmallVec;

#[cfg(feature = "host")]
pub use set::SparseArrays;
pub(crate) use set::SparseSet;

use super::memory::Memory;
use super::{Storage, flag};
use crate::components::{ComponentId, ComponentType, Item, Key};
use crate::entity::Entity;
use crate::error::Result;

#[derive(Default)]
pub(crate) struct SparseSets {
    /// One for each sparse type that has been stored.
    sets: Vec<SparseSet>,
    /// By type, the position of its set plus one, or zero.
    positions: Vec<u16>,
}

impl SparseSets {
    #[inline(always)]
    fn position(&self, ty: usize) -> Option<usize> {
        usize::from(*self.positions.get(ty)?).checked_sub(1)
    }

    #[inline]
    pub fn get(&self, ty: ComponentType) -> Option<&SparseSet> {
        self.position(ty.index()).map(|position| &self.sets[position])
    }

    /// In an order that depends on what a restore has undone.
    pub fn all(&self) -> &[SparseSet] {
        &self.sets
    }

    fn entry(&mut self, ty: ComponentType) -> &mut SparseSet {
        let position = self.position(ty.index()).unwrap_or_else(|| {
            self.positions.resize(self.positions.len().max(ty.index() + 1), 0);
            self.sets.push(SparseSet::new(ty));
            self.positions[ty.index()] = self.sets.len() as u16;
            self.sets.len() - 1
        });
        &mut self.sets[position]
    }

    pub(super) fn release(&mut self, memory: &mut Memory) {
        for set in &mut self.sets {
            set.heads.all().into_iter().for_each(|heads| heads.release(memory));
            set.entries.release(memory);
            set.values.release(memory);
        }
    }
}

impl Storage {
    /// Makes sure that any entities can get `count` more components of a sparse type. Gives whether its values are now
    /// in several blocks, which happens only if they may not move.
    pub fn reserve_sparse(&mut self, ty: ComponentType, count: usize, may_move: bool) -> Result<bool> {
        self.types.enrol(ty);
        self.records.reserve_flags()?;
        let set = self.sparse.entry(ty);
        set.reserve(count, self.records.capacity(), may_move, &mut self.memory)?;
        Ok(set.values.is_split())
    }

    /// Moves the values of each set that has several blocks into one.
    pub fn merge_sparse(&mut self) -> Result<()> {
        let mut split = self.sparse.sets.iter_mut().filter(|set| set.values.is_split());
        split.try_for_each(|set| set.values.gather(set.len, set.values.capacity(), &mut self.memory))
    }

    pub fn shrink_sparse(&mut self) -> Result<()> {
        self.sparse.sets.iter_mut().try_for_each(|set| set.shrink(&mut self.memory))
    }

    /// The sparse components of a living entity, in no order.
    pub fn sparse_of(&self, entity: Entity) -> impl Iterator<Item = ComponentId> {
        let sets = if self.records.flags(entity) & flag::OUTSIDE == 0 { &[][..] } else { &self.sparse.sets };
        sets.iter().flat_map(move |set| {
            let mut found = SmallVec::new();
            set.select(entity, Key::ANY, &mut found);
            found.into_iter().map(|(key, _)| ComponentId { ty: set.ty, key })
        })
    }

    /// The entities that have a sparse relation of a `selected` type to a living one, each with that type. They are
    /// in the order of their indices.
    pub fn sparse_sources(
        &self,
        target: Entity,
        selected: impl Fn(ComponentType) -> bool,
    ) -> SmallVec<[(Entity, ComponentType); 8]> {
        let sets = self.sparse.sets.iter().filter(|set| selected(set.ty));
        let mut sources: SmallVec<[_; 8]> =
            sets.flat_map(|set| set.sources(target).map(|entry| (entry.entity(), set.ty))).collect();
        sources.sort_unstable_by_key(|&(source, ty)| (source.index(), self.types.order(ComponentId::plain(ty))));
        sources
    }

    /// Applies the sparse ones of `items` to a living entity, once they are reserved. What it has keeps its value.
    /// Of several values or exclusive targets the last counts, and a dead target is left out.
    pub fn change_sparse(&mut self, entity: Entity, items: &[Item]) {
        for (n, item) in items.iter().enumerate() {
            let ComponentId { ty, key } = item.id;
            let is_live = |key: Key| key.target().is_none_or(|target| self.records.find(target).is_some());
            if !self.types.is_sparse(item.id) || (item.value.is_some() && !is_live(key)) {
                continue;
            }
            let Some(value) = item.value else {
                let is_added =
                    |key| items.iter().any(|item| item.value.is_some() && item.id == ComponentId { ty, key });
                self.remove_sparse(entity, item.id, |key| !is_added(key));
                continue;
            };
            let is_exclusive = key != Key::PLAIN && self.types.get(ty).exclusive;
            let displaces = |later: Key| later == key || (is_exclusive && later.target().is_some() && is_live(later));
            if items[n + 1..].iter().any(|later| later.value.is_some() && later.id.ty == ty && displaces(later.id.key))
            {
                continue;
            }
            if is_exclusive {
                self.remove_sparse(entity, ComponentId { ty, key: Key::ANY_RELATION }, |other| other != key);
            }
            let set = self.sparse.entry(ty);
            if set.find(entity, key).is_none() {
                assert!(set.has_room(entity, key.target()), "components arrive only after they are reserved");
                let slot = set.insert(entity, key);
                let (column, row) = set.values.cell(slot);
                // SAFETY: `cell` gives a row within its block, and `&mut self` keeps `value` from being in a column.
                unsafe { column.write(row, 1, value, &mut self.memory) };
                self.types.mark_stored(item.id);
                self.note_sparse_arrival(entity, item.id);
            }
        }
    }

    #[inline(always)]
    fn note_sparse_arrival(&mut self, entity: Entity, id: ComponentId) {
        self.records.set_flag(entity, flag::OUTSIDE);
        if let Some(target) = id.key.target() {
            self.records.set_flag(target, flag::TARGET);
        }
        if !self.changes.is_empty() {
            self.note_added(entity, id);
        }
    }

    fn remove_sparse(&mut self, entity: Entity, id: ComponentId, goes: impl Fn(Key) -> bool) {
        let (Some(position), mut found) = (self.sparse.position(id.ty.index()), SmallVec::new()) else { return };
        self.sparse.sets[position].select(entity, id.key, &mut found);
        // Each removal moves another entry, so the highest slots go first.
        found.sort_unstable_by_key(|&(_, slot)| std::cmp::Reverse(slot));
        for (key, slot) in found.into_iter().filter(|&(key, _)| goes(key)) {
            self.sparse.sets[position].remove(slot, &mut self.memory);
            self.note_removed(entity, ComponentId { key, ..id });
        }
    }

    /// Removes the sparse components of an entity that is being despawned, and the sparse relations to it.
    pub(super) fn isolate_sparse(&mut self, entity: Entity) {
        for position in 0..self.sparse.sets.len() {
            let set = &self.sparse.sets[position];
            if set.find(entity, Key::ANY).is_some() {
                self.remove_sparse(entity, ComponentId { ty: set.ty, key: Key::ANY }, |_| true);
            }
        }
        if self.records.flags(entity) & flag::TARGET != 0 {
            for (source, ty) in self.sparse_sources(entity, |_| true) {
                self.remove_sparse(source, ComponentId::relation(ty, entity), |_| true);
            }
        }
    }

    /// The host's handles for the arrays of a type's set, if it has one.
    #[cfg(feature = "host")]
    pub fn sparse_arrays(&self, ty: ComponentType) -> Option<SparseArrays> {
        self.sparse.get(ty).map(SparseSet::arrays)
    }
}
