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

    /// Adds one that need not be the newest.
    fn insert(&mut self, id: ArchetypeId, archetypes: &[Archetype]) {
        let member = ArchetypeRef::new(id, archetypes);
        self.refs.insert(self.refs.partition_point(|other| other.serial < member.serial), member);
        self.live += 1;
    }

    /// Removes one that lives on.
    fn remove(&mut self, id: ArchetypeId, archetypes: &[Archetype]) {
        self.refs.retain(|member| member.id != id && member.is_live(archetypes));
        self.live -= 1;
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
    toggle(aspect.into(), components)
}

/// The hash of an archetype once it has gained or lost each of these.
pub(super) fn toggle(hash: u64, components: &[ComponentId]) -> u64 {
    // A hash that is linear in the key would let pairs of neighbouring targets cancel out.
    components.iter().fold(hash, |hash, id| {
        let own = FxBuildHasher.hash_one(id);
        hash ^ FxBuildHasher.hash_one(own ^ own >> 29)
    })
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
        types_of(archetype).for_each(|ty| self.list_of(ty).push(id, archetypes));
        for key in keys_of(archetype) {
            self.by_key.entry(key).or_default().push(id, archetypes);
        }
    }

    pub(super) fn has_hash(&self, hash: u64, archetypes: &[Archetype]) -> bool {
        self.by_components.find(hash, |&id| archetypes[id as usize].hash == hash).is_some()
    }

    /// Follows a change of an archetype's hash.
    pub(super) fn rehash(&mut self, id: ArchetypeId, old: u64, archetypes: &[Archetype]) {
        self.forget_hash(id, old);
        self.by_components.insert_unique(archetypes[id as usize].hash, id, |&id| archetypes[id as usize].hash);
    }

    fn forget_hash(&mut self, id: ArchetypeId, hash: u64) {
        if let Ok(entry) = self.by_components.find_entry(hash, |&other| other == id) {
            entry.remove();
        }
    }

    fn list_of(&mut self, ty: usize) -> &mut ArchetypeList {
        if self.by_type.len() <= ty {
            self.by_type.resize_with((ty + 1).next_multiple_of(8), ArchetypeList::default);
        }
        &mut self.by_type[ty]
    }

    /// Comes before an archetype gains a relation in place.
    pub(super) fn list(&mut self, id: ArchetypeId, relation: ComponentId, archetypes: &[Archetype]) {
        let archetype = &archetypes[id as usize];
        if !archetype.has(ComponentId { key: Key::ANY, ..relation }) {
            self.list_of(relation.ty.index()).insert(id, archetypes);
        }
        if archetype.with_key(relation.key).next().is_none() {
            self.by_key.entry(relation.key).or_default().insert(id, archetypes);
        }
    }

    /// Follows an archetype's loss of a relation in place.
    pub(super) fn unlist(&mut self, id: ArchetypeId, relation: ComponentId, archetypes: &[Archetype]) {
        let archetype = &archetypes[id as usize];
        if !archetype.has(ComponentId { key: Key::ANY, ..relation }) {
            self.list_of(relation.ty.index()).remove(id, archetypes);
        }
        if archetype.with_key(relation.key).next().is_none() {
            let list = self.by_key.get_mut(&relation.key).expect("every key is listed");
            list.remove(id, archetypes);
            if list.len() == 0 {
                self.by_key.remove(&relation.key);
            }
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
        self.forget_hash(id, freed.hash);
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
