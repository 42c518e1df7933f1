//! The reserve step: finding the archetype that a change leads to, and making room in it.

use smallvec::SmallVec;

use super::World;
use crate::commands::Items;
use crate::components::{AspectId, ComponentId, ComponentType, Item, Key, MAIN, TypeUsage};
use crate::entity::{Entity, MAX_ENTITIES};
use crate::error::Result;
use crate::storage::{Archetype, ArchetypeId, ArchetypeRef, NO_ARCHETYPE, ROOT};

pub(super) type Signature = SmallVec<[ComponentId; 16]>;

/// How many of a world's archetypes grow in long strides. A small world has no others, and a large one hardly notices.
const ROOMY_ARCHETYPES: ArchetypeId = 16;
/// The size of all their columns together up to which they do.
const ROOMY_BYTES: usize = 64 << 10;

/// A reference to a plain component outlasts this many arrivals. Keyed archetypes are many and mostly tiny.
pub(super) fn smallest_capacity(archetype: &Archetype) -> u32 {
    smallest_capacity_for(archetype.components())
}

pub(super) fn smallest_capacity_for(components: impl Iterator<Item = ComponentId>) -> u32 {
    let capacities = components.map(|id| if id.key != Key::PLAIN && id.ty != ComponentType::TAG { 2 } else { 32 });
    capacities.min().unwrap_or(8)
}

/// Whether `items` take away a component: by removing it, or by giving an exclusive relation another target.
pub(super) fn takes_away(items: &[Item], own: ComponentId, types: &TypeUsage) -> bool {
    items.iter().any(|item| if item.value.is_some() { displaces(item.id, own, types) } else { item.id.selects(own) })
}

fn displaces(added: ComponentId, own: ComponentId, types: &TypeUsage) -> bool {
    let relations = added.key.target().is_some() && own.key.target().is_some();
    added.ty == own.ty && added.key != own.key && relations && types.get(own.ty).exclusive
}

impl World {
    /// Where `items` take the rows of `from`, an archetype of `aspect` or none. Items of other aspects do not
    /// count. Rows that join the aspect bring along the universal components of `main`, their main archetype.
    pub(super) fn destination(
        &mut self,
        aspect: AspectId,
        from: ArchetypeId,
        main: ArchetypeId,
        items: &[Item],
    ) -> ArchetypeId {
        let (archetypes, types) = (&self.storage.archetypes, &mut self.storage.types);
        let source = &archetypes[if from == NO_ARCHETYPE { main } else { from } as usize];
        let kept = source.components().filter(|own| from != NO_ARCHETYPE || own.ty.is_universal());
        let mut signature: Signature = kept.filter(|&own| !takes_away(items, own, types)).collect();
        for item in items {
            if item.value.is_some() && types.belongs(item.id.ty, aspect) {
                types.enrol(item.id.ty);
                if types.is_sparse(item.id) {
                    continue;
                }
                if types.ranks_key(item.id) {
                    types.enrol_link(item.id.key);
                }
                if types.get(item.id.ty).exclusive {
                    signature.retain(|own| !displaces(item.id, *own, types));
                }
                if let Err(position) = signature.binary_search_by_key(&types.order(item.id), |&id| types.order(id)) {
                    signature.insert(position, item.id);
                }
            }
        }
        let unchanged = from != NO_ARCHETYPE && source.components().eq(signature.iter().copied());
        if unchanged { from } else { self.archetype_with(aspect, &signature) }
    }

    /// The archetypes of a new entity with `items`: its main one, and then one for each other aspect that it joins.
    /// It gets no relation to a dead target.
    pub(super) fn homes_of(&mut self, items: &[Item]) -> SmallVec<[ArchetypeId; 4]> {
        let is_live = |item: &&Item| item.id.key.target().is_none_or(|target| self.is_alive(target));
        let items = &items.iter().filter(is_live).copied().collect::<Items>();
        let mut homes = SmallVec::new();
        homes.push(self.destination(MAIN, ROOT, ROOT, items));
        if self.storage.records.aspects() > 1 {
            for aspect in self.aspects_of(items).into_iter().filter(|&aspect| aspect != MAIN) {
                homes.push(self.destination(aspect, NO_ARCHETYPE, ROOT, items));
            }
        }
        homes.retain(|home| *home != NO_ARCHETYPE);
        homes
    }

    /// The archetype with these sorted components. An entity with none of an aspect's own is no member of it.
    pub(super) fn archetype_with(&mut self, aspect: AspectId, signature: &[ComponentId]) -> ArchetypeId {
        if aspect != MAIN && signature.iter().all(|id| id.ty.is_universal()) {
            return NO_ARCHETYPE;
        }
        let found = self.storage.index.find(aspect, signature, &self.storage.archetypes);
        found.unwrap_or_else(|| self.create_archetype(aspect, signature, false))
    }

    fn create_archetype(&mut self, aspect: AspectId, signature: &[ComponentId], is_overflow: bool) -> ArchetypeId {
        let id = self.storage.create(aspect, signature, is_overflow);
        self.queries.archetype_created(id, &mut self.storage);
        let archetype = self.storage.archetype(id);
        self.reclaim.keyed += usize::from(archetype.has_keys());
        if archetype.has_links {
            // If the change fails after all, nothing else would let go of the link.
            self.storage.vacated.push(ArchetypeRef::new(id, &self.storage.archetypes));
        }
        id
    }

    /// Reserves `rows` at the end of an archetype, and names the segment that has them.
    ///
    /// A locked world's columns stay where they are, since a runner may be writing to them. Rows that do not
    /// fit go to an overflow segment, which the last unlock merges.
    pub(super) fn make_room(&mut self, primary: ArchetypeId, rows: usize) -> Result<ArchetypeId> {
        if primary == NO_ARCHETYPE {
            return Ok(primary);
        }
        self.storage.reserve_aspect(self.storage.archetype(primary).aspect)?;
        let id = self.storage.segments(primary).last().unwrap_or(primary);
        if self.is_locked() {
            // Whether the rows fit must not decide which rows count as changed.
            self.storage.archetype_mut(primary).arrived = self.storage.clock;
        }
        let archetype = self.storage.archetype(id);
        if self.is_locked() && archetype.capacity() > 0 && rows > (archetype.capacity() - archetype.len()) as usize {
            let capacity = rows.max((archetype.capacity() as usize * 2).min(1024 << (8 * u32::from(id != primary))));
            let (aspect, signature) = (archetype.aspect, archetype.components().collect::<Signature>());
            let segment = self.create_archetype(aspect, &signature, true);
            self.storage.archetype_mut(id).overflow = segment;
            self.storage.set_open(id, false);
            self.queries.archetype_changed(id, &self.storage);
            if id == primary {
                self.reclaim.overflowing.push(primary);
            }
            self.grow(segment, capacity)?;
            return Ok(segment);
        }
        self.grow(id, rows)?;
        Ok(id)
    }

    /// Reserves `rows` in this very archetype, moving its columns if need be.
    pub(super) fn grow(&mut self, id: ArchetypeId, rows: usize) -> Result<()> {
        let archetype = self.storage.archetype(id);
        let (needed, capacity) = (archetype.len() as usize + rows, archetype.capacity() as usize);
        if needed > capacity {
            let least = needed.max(capacity * 2).max(smallest_capacity(archetype) as usize);
            // Entities often only pass through the root, one at a time.
            let is_roomy = id < ROOMY_ARCHETYPES && !archetype.has_keys() && (id != ROOT || capacity > 0);
            let roomy = self.storage.records.first_rows().max(capacity * 4);
            let fits = is_roomy && roomy * (archetype.row_size() + size_of::<Entity>()) <= ROOMY_BYTES;
            let capacity = least.max(if fits { roomy } else { 0 }).min(MAX_ENTITIES);
            self.storage.reallocate(id, capacity as u32)?;
        } else if archetype.is_active() {
            return Ok(());
        } else {
            self.storage.set_open(id, true);
        }
        self.queries.archetype_changed(id, &self.storage);
        Ok(())
    }
}
