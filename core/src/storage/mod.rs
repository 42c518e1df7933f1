//! Entities, archetypes and columns. With the kernels, this is where the crate's `unsafe` code lives.
//!
//! Invariant: a record names a row if and only if that row holds the record's entity. Every method that
//! moves rows needs its room reserved beforehand, and cannot fail.

mod archetype;
mod arena;
mod borrow;
mod column;
mod edges;
mod index;
mod memory;
mod records;
mod rows;
mod shared;

pub(crate) use archetype::{Archetype, ArchetypeId, NO_ARCHETYPE, ROOT};
pub(crate) use arena::Arena;
pub use borrow::Fetch;
pub(crate) use borrow::bytes_of;
pub use edges::Label;
pub(crate) use index::{ArchetypeList, ArchetypeRef, keys_of};

pub use memory::ColumnAllocator;
#[cfg(feature = "host")]
pub use memory::{Block, Notice, NoticeKind};
pub(crate) use records::flag;

use crate::components::{AspectId, ComponentId, ComponentType, Key, MAIN, TypeUsage};
use crate::entity::WorldTag;
use crate::error::Result;
use edges::Edges;
use index::Index;
use memory::{Memory, NoticeKind as Kind};
use records::Records;
use shared::{Shared, SharedValue};

/// What a host reads of an archetype without a call. The blank archetype's version counts creations.
#[derive(Clone, Copy)]
#[repr(C)]
struct State {
    len: u32,
    version: u32,
}

// SAFETY: two `u32`s, as the registry says.
unsafe impl SharedValue for State {
    const TYPE: ComponentType = ComponentType::STATES;
    const MOVED: Kind = Kind::StatesMoved;
}

pub(crate) struct Storage {
    pub memory: Memory,
    pub records: Records,
    pub types: TypeUsage,
    pub index: Index,
    pub archetypes: Vec<Archetype>,
    /// Archetypes with links that lost their last row.
    pub vacated: Vec<ArchetypeRef>,
    /// Covers every archetype that has ever had room for a row.
    states: Shared<State>,
    edges: Edges,
    free: Vec<ArchetypeId>,
    created: u32,
}

// SAFETY: the storage owns its blocks, components are `Send + Sync`, and `&self` only reads.
unsafe impl Send for Storage {}
// SAFETY: as for `Send`.
unsafe impl Sync for Storage {}

impl Storage {
    pub fn new(tag: WorldTag, initial_capacity: usize, host: Option<Box<dyn ColumnAllocator>>) -> Self {
        let mut storage = Self {
            memory: Memory::new(host),
            records: Records::new(tag, initial_capacity),
            types: TypeUsage::default(),
            index: Index::default(),
            archetypes: vec![Archetype::new(MAIN, &[], 0, 0)],
            vacated: Vec::new(),
            states: Shared::new(),
            edges: Edges::default(),
            free: Vec::new(),
            created: 0,
        };
        storage.create(MAIN, &[], false);
        storage
    }

    #[inline]
    pub fn archetype(&self, id: ArchetypeId) -> &Archetype {
        &self.archetypes[id as usize]
    }

    pub fn archetype_mut(&mut self, id: ArchetypeId) -> &mut Archetype {
        &mut self.archetypes[id as usize]
    }

    /// Every archetype that is not freed.
    pub fn live(&self) -> impl Iterator<Item = (ArchetypeId, &Archetype)> {
        (0..).zip(&self.archetypes).filter(|(_, archetype)| archetype.serial != 0)
    }

    /// Adds an archetype without capacity. `components` are sorted by rank.
    pub fn create(&mut self, aspect: AspectId, components: &[ComponentId], is_overflow: bool) -> ArchetypeId {
        self.created = self.created.checked_add(1).unwrap_or(1);
        let mut archetype = Archetype::new(aspect, components, index::hash_of(aspect, components), self.created);
        archetype.is_overflow = is_overflow;
        let id = self.free.pop().unwrap_or(self.archetypes.len() as ArchetypeId);
        match self.archetypes.get_mut(id as usize) {
            Some(slot) => {
                archetype.version = slot.version;
                *slot = archetype;
            }
            None => self.archetypes.push(archetype),
        }
        self.index.insert(id, &self.archetypes);
        for component in components {
            self.types.mark_stored(component.ty);
            if let Some(target) = component.key.target().filter(|&target| self.records.find(target).is_some()) {
                self.records.set_flag(target, flag::TARGET);
            }
        }
        if let Some(blank) = self.states.first_mut() {
            blank.version = self.created;
        }
        id
    }

    /// Removes an empty archetype and hands back what is left of it.
    pub fn remove(&mut self, id: ArchetypeId, reusable: bool) -> Archetype {
        let mut freed = std::mem::replace(self.archetype_mut(id), Archetype::new(MAIN, &[], 0, 0));
        assert!(freed.len == 0 && freed.serial != 0 && id != ROOT);
        self.archetype_mut(id).version = freed.version;
        freed.release(reusable, &mut self.memory);
        if freed.has_edges {
            self.edges.clear();
        }
        self.index.remove(id, &freed, &self.archetypes, |key| note_unused(key, &mut self.memory));
        self.memory.note(Kind::ArchetypeChanged, (id, 0), (0, 0), 0);
        self.free.push(id);
        freed
    }

    /// Tells the host that it may ask whether `key` is still in use.
    pub fn note_unused(&mut self, key: Key) {
        note_unused(key, &mut self.memory);
    }

    /// Makes sure that `count` entities can be created.
    pub fn reserve_entities(&mut self, count: usize) -> Result<()> {
        self.records.reserve(count, &mut self.memory)
    }

    /// Makes sure that every entity, those reserved included, can get a row in `aspect`.
    pub fn reserve_aspect(&mut self, aspect: AspectId) -> Result<()> {
        self.records.reserve_aspect(aspect, &mut self.memory)
    }

    /// Moves an archetype's columns to blocks of `capacity` rows.
    pub fn reallocate(&mut self, id: ArchetypeId, capacity: u32) -> Result<()> {
        if self.states.len() <= id as usize {
            self.states.grow((2 * id as usize).max(32), 0, &mut self.memory)?;
            self.states[0].version = self.created;
        }
        self.archetypes[id as usize].reallocate(capacity, &mut self.memory)?;
        self.memory.note(Kind::ArchetypeChanged, (id, 0), (0, 0), 0);
        Ok(())
    }

    /// Lets rows arrive up to the capacity, or, if not `open`, sends the next one down the slow path.
    pub fn set_open(&mut self, id: ArchetypeId, open: bool) {
        let archetype = self.archetype_mut(id);
        archetype.limit = if open { archetype.capacity } else { archetype.len };
    }
}

fn note_unused(key: Key, memory: &mut Memory) {
    if key.is_link() {
        memory.note(Kind::KeyReleased, (key.0 as u32, (key.0 >> 32) as u32), (0, 0), 0);
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        self.archetypes.iter_mut().for_each(|archetype| archetype.release(false, &mut self.memory));
        self.records.release(&mut self.memory);
        self.states.release(&mut self.memory);
    }
}
