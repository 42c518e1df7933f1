//! Finds archetypes by their components, by one type and by one key, so that nothing scans them all.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::Storage;
use super::archetype::{Archetype, ArchetypeId, NO_ARCHETYPE};
use crate::components::{AspectId, ComponentId, Key};

/// Names an archetype, and none that later gets its position.
#[derive(Clone, Copy)]
pub(crate) struct ArchetypeRef {
    pub id: ArchetypeId,
    serial: u32,
}

impl ArchetypeRef {
    pub fn new(id: ArchetypeId, archetypes: &[Archetype]) -> Self {
        Self { id, serial: archetypes[id as usize].serial }
    }

    pub fn is_live(self, archetypes: &[Archetype]) -> bool {
        archetypes[self.id as usize].serial == self.serial
    }
}

/// Archetypes in the order given. Freed ones are swept out once they are the majority, so removal is O(1).
#[derive(Default)]
pub(crate) struct ArchetypeList {
    refs: SmallVec<[ArchetypeRef; 2]>,
    live: u32,
}

impl ArchetypeList {
    pub fn len(&self) -> usize {
        self.live as usize
    }

    pub fn push(&mut self, id: ArchetypeId, archetypes: &[Archetype]) {
        self.refs.push(ArchetypeRef::new(id, archetypes));
        self.live += 1;
    }

    /// Takes note that one of the members was freed.
    pub fn lose_one(&mut self, archetypes: &[Archetype]) {
        self.live -= 1;
        if self.refs.len() > 2 * self.len() {
            self.refs.retain(|member| member.is_live(archetypes));
        }
    }

    pub fn iter(&self, archetypes: &[Archetype]) -> impl DoubleEndedIterator<Item = ArchetypeId> {
        self.refs.iter().filter(|member| member.is_live(archetypes)).map(|member| member.id)
    }
}

#[derive(Default)]
pub(crate) struct Index {
    by_components: HashTable<ArchetypeId>,
    by_type: Vec<ArchetypeList>,
    by_key: FxHashMap<Key, ArchetypeList>,
}

pub(super) fn hash_of(aspect: AspectId, components: &[ComponentId]) -> u64 {
    FxBuildHasher.hash_one((aspect, components))
}

/// The archetype's distinct types. Sorting by rank has put each one's columns together.
fn types_of(archetype: &Archetype) -> impl Iterator<Item = usize> {
    archetype.columns.chunk_by(|a, b| a.id().ty == b.id().ty).map(|group| group[0].id().ty.index())
}

pub(crate) fn keys_of(archetype: &Archetype) -> SmallVec<[Key; 4]> {
    let mut keys: SmallVec<_> = archetype.components().map(|id| id.key).filter(|&key| key != Key::PLAIN).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

impl Index {
    pub fn find(&self, aspect: AspectId, components: &[ComponentId], archetypes: &[Archetype]) -> Option<ArchetypeId> {
        let is_wanted = |&id: &ArchetypeId| {
            let archetype = &archetypes[id as usize];
            archetype.aspect == aspect && archetype.components().eq(components.iter().copied())
        };
        self.by_components.find(hash_of(aspect, components), is_wanted).copied()
    }

    /// A list that includes every archetype with a component that `id` selects, if there may be one.
    pub fn candidates(&self, id: ComponentId) -> Option<&ArchetypeList> {
        if id.key.is_specific() { self.with_key(id.key) } else { self.by_type.get(id.ty.index()) }
    }

    pub fn with_key(&self, key: Key) -> Option<&ArchetypeList> {
        self.by_key.get(&key)
    }

    pub(super) fn insert(&mut self, id: ArchetypeId, archetypes: &[Archetype]) {
        let archetype = &archetypes[id as usize];
        if !archetype.is_overflow {
            self.by_components.insert_unique(archetype.hash, id, |&id| archetypes[id as usize].hash);
        }
        for ty in types_of(archetype) {
            if self.by_type.len() <= ty {
                self.by_type.resize_with(ty + 1, ArchetypeList::default);
            }
            self.by_type[ty].push(id, archetypes);
        }
        for key in keys_of(archetype) {
            self.by_key.entry(key).or_default().push(id, archetypes);
        }
    }

    /// Forgets `freed`, which has left position `id`, and names the keys that no archetype has now.
    pub(super) fn remove(
        &mut self,
        id: ArchetypeId,
        freed: &Archetype,
        archetypes: &[Archetype],
        mut unused: impl FnMut(Key),
    ) {
        if let Ok(entry) = self.by_components.find_entry(freed.hash, |&other| other == id) {
            entry.remove();
        }
        types_of(freed).for_each(|ty| self.by_type[ty].lose_one(archetypes));
        for key in keys_of(freed) {
            let list = self.by_key.get_mut(&key).expect("insert listed every key");
            list.lose_one(archetypes);
            if list.len() == 0 {
                self.by_key.remove(&key);
                unused(key);
            }
        }
    }
}

impl Storage {
    /// Every archetype with a component that `id` selects, and perhaps others with its type or its key.
    pub fn candidates(&self, id: ComponentId) -> impl Iterator<Item = ArchetypeId> {
        self.index.candidates(id).into_iter().flat_map(|list| list.iter(&self.archetypes))
    }

    /// The archetypes that have a component with this key, the oldest first.
    pub fn with_key(&self, key: Key) -> impl DoubleEndedIterator<Item = ArchetypeId> {
        self.index.with_key(key).into_iter().flat_map(|list| list.iter(&self.archetypes))
    }

    /// The archetype that `id` is an overflow segment of, or else `id` itself.
    pub fn primary_of(&self, id: ArchetypeId) -> ArchetypeId {
        let segment = self.archetype(id);
        let find = || self.index.find(segment.aspect, &Vec::from_iter(segment.components()), &self.archetypes);
        segment.is_overflow.then(find).flatten().unwrap_or(id)
    }

    /// The overflow segments that follow an archetype.
    pub fn segments(&self, id: ArchetypeId) -> impl Iterator<Item = ArchetypeId> {
        let next = |&id: &ArchetypeId| Some(self.archetype(id).overflow).filter(|&id| id != NO_ARCHETYPE);
        std::iter::successors(next(&id), next)
    }
}
