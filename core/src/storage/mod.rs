//! Entities, archetypes and columns.
//!
//! Invariant: a record names a row if and only if that row holds the record's entity. Every method that
//! moves rows needs its room reserved beforehand, and cannot fail.

#[cfg(feature = "tooling")]
mod aligned;
mod archetype;
#[cfg(feature = "host")]
mod audit;
mod borrow;
mod bytes;
mod cells;
mod changes;
mod column;
mod edges;
#[cfg(feature = "tooling")]
mod image;
mod index;
mod memory;
mod pages;
mod records;
mod remap;
mod replaced;
mod reshape;
mod resources;
mod rows;
mod shared;
mod sparse;
mod switches;
mod tree;

#[cfg(feature = "tooling")]
pub(crate) use aligned::Aligned;
pub(crate) use archetype::{Archetype, ArchetypeId, NO_ARCHETYPE, ROOT, Run};
pub use borrow::Fetch;
pub(crate) use bytes::{as_bytes, bytes_of, text_of, value_of};
pub(crate) use cells::Cell;
#[cfg(feature = "host")]
pub use changes::STAMP_BITS;
pub(crate) use changes::{ChangeLog, Stamped};
#[cfg(feature = "host")]
pub use edges::ReservedRows;
pub use edges::{Label, QuickOutcome};
pub(crate) use index::{ArchetypeList, ArchetypeRef, keys_of};
#[cfg(feature = "host")]
pub use sparse::SparseArrays;
pub(crate) use sparse::SparseSet;
#[cfg(feature = "tooling")]
pub(crate) use {
    image::{FreeQueue, Ledger, Room, reserve_for},
    tree::Node,
};

#[cfg(feature = "host")]
pub use memory::{Block, Notice, NoticeKind, Relocations};
pub use memory::{ColumnAllocator, Placement};
#[cfg(feature = "host")]
pub use records::Record;
pub(crate) use records::flag;
pub(crate) use remap::{Behaviors, Value};

use crate::components::{AspectId, ComponentId, ComponentType, Event, Key, MAIN, TypeUsage};
use crate::entity::Entity;
use crate::entity::WorldTag;
use crate::error::Result;
use changes::ChangeLogs;
use edges::Edges;
use index::Index;
use memory::{Memory, NoticeKind as Kind};
use records::Records;
use replaced::Replaced;
use resources::Resources;
use shared::{Shared, SharedValue};
use sparse::SparseSets;
use switches::Switches;
use tree::Tree;

/// What a host reads of an archetype without a call. The blank archetype's version counts creations.
#[derive(Clone, Copy)]
#[repr(C)]
#[doc(alias = "shared layout")]
struct ArchetypeState {
    length: u32,
    version: u32,
}

// SAFETY: two `u32`s, as the registry says.
unsafe impl SharedValue for ArchetypeState {
    const TYPE: ComponentType = ComponentType::STATES;
    const MOVED: Kind = Kind::StatesMoved;
    const PLACEMENT: Placement = Placement::Movable;
}

pub(crate) struct Storage {
    pub memory: Memory,
    pub records: Records,
    pub types: TypeUsage,
    pub index: Index,
    pub tree: Tree,
    pub switches: Switches,
    pub sparse: SparseSets,
    pub changes: ChangeLogs,
    pub replaced: Replaced,
    /// What a change is stamped with. It only moves when somebody asks for a stamp.
    pub clock: u64,
    pub archetypes: Vec<Archetype>,
    /// Archetypes with links, or with many keys, that lost their last row.
    pub vacated: Vec<ArchetypeRef>,
    /// Covers every archetype that has ever had room for a row.
    states: Shared<ArchetypeState>,
    resources: Resources,
    edges: Edges,
    free: Vec<ArchetypeId>,
    pub created: u32,
}

// SAFETY: the storage owns its blocks, components are `Send + Sync`, and `&self` only reads.
unsafe impl Send for Storage {}
// SAFETY: as for `Send`.
unsafe impl Sync for Storage {}

impl Storage {
    pub fn new(tag: WorldTag, initial_capacity: usize, host: Option<Box<dyn ColumnAllocator>>) -> Self {
        let mut types = TypeUsage::default();
        types.ranks_links = host.is_some();
        let mut storage = Self {
            memory: Memory::new(host),
            records: Records::new(tag, initial_capacity),
            types,
            index: Index::default(),
            tree: Tree::new(),
            switches: Switches::default(),
            sparse: SparseSets::default(),
            changes: ChangeLogs::default(),
            replaced: Replaced::default(),
            clock: 1,
            archetypes: Vec::with_capacity(4),
            vacated: Vec::new(),
            states: Shared::new(),
            resources: Resources::new(),
            edges: Edges::default(),
            free: Vec::new(),
            created: 0,
        };
        storage.archetypes.push(Archetype::new(MAIN, &[], 0, 0));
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

    /// A stamp that is later than every change so far, and earlier than every one to come.
    pub fn next_stamp(&mut self) -> u64 {
        self.clock += 1;
        self.changes.show_clock(self.clock);
        self.clock - 1
    }

    /// Every archetype that is not freed.
    pub fn live(&self) -> impl Iterator<Item = (ArchetypeId, &Archetype)> {
        (0..).zip(&self.archetypes).filter(|(_, archetype)| archetype.serial != 0)
    }

    /// Adds an archetype without capacity. `components` are sorted by rank.
    pub fn create(&mut self, aspect: AspectId, components: &[ComponentId], is_overflow: bool) -> ArchetypeId {
        let mut archetype =
            Archetype::new(aspect, components, index::hash_of(aspect, components), self.count_creation());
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
        self.judge_despawns(id);
        for component in components {
            self.types.mark_stored(*component);
            if let Some(target) = component.key.target().filter(|&target| self.records.find(target).is_some()) {
                let base = if component.ty == ComponentType::BASE { flag::BASE } else { 0 };
                self.records.set_flag(target, flag::TARGET | base);
            }
        }
        id
    }

    fn count_creation(&mut self) -> u32 {
        self.created = self.created.checked_add(1).unwrap_or(1);
        if let Some(blank) = self.states.first_mut() {
            blank.version = self.created;
        }
        self.created
    }

    fn judge_despawns(&mut self, id: ArchetypeId) {
        let archetype = &mut self.archetypes[id as usize];
        let is_followed = |id: ComponentId| self.types.watches(id.ty, Event::Remove) || self.changes.follow_removal(id);
        archetype.despawns_slowly = archetype.components().any(is_followed) || archetype.reports_vacancy();
    }

    /// Says which events of a type have an observer, and makes the quick paths step aside for them.
    pub fn set_observed(&mut self, ty: ComponentType, events: u8) {
        self.types.set_observed(ty, events);
        self.review_quick_paths(ty);
    }

    fn review_quick_paths(&mut self, ty: ComponentType) {
        self.edges.clear();
        let holders: Vec<_> = self.candidates(ComponentId::plain(ty)).collect();
        holders.into_iter().for_each(|id| self.judge_despawns(id));
    }

    pub fn add_aspect(&mut self) -> AspectId {
        self.edges.clear();
        self.records.add_aspect()
    }

    /// The archetype in which a living entity has, or would have, components of a type.
    #[inline]
    pub fn home(&self, entity: Entity, ty: ComponentType) -> &Archetype {
        self.archetype(self.records.place(self.types.aspect(ty), entity).archetype)
    }

    #[inline]
    pub fn entities_of(&self, run: Run) -> &[Entity] {
        &self.archetype(run.archetype).entities()[run.start as usize..][..run.count as usize]
    }

    /// The sparse set that has all the components which `id` selects, if there is one.
    pub fn only_set_for(&self, id: ComponentId) -> Option<&SparseSet> {
        let selects_links = matches!(id.key, Key::ANY | Key::ANY_TARGET) && self.candidates(id).next().is_some();
        self.sparse.get(id.ty).filter(|_| self.types.is_sparse(id) && !selects_links)
    }

    /// The archetype's base, that one's base, and so on.
    pub fn bases(&self, archetype: &Archetype) -> impl Iterator<Item = Entity> {
        let alive = |base: &Entity| self.records.find(*base).is_some();
        std::iter::successors(archetype.base().filter(alive), move |&base| {
            self.home(base, ComponentType::BASE).base().filter(alive)
        })
    }

    /// The nearest base that has the plain component, if its type is shared.
    pub fn provider(&self, archetype: &Archetype, id: ComponentId) -> Option<Entity> {
        let inherits = self.types.get(id.ty).shared && id.key == Key::PLAIN;
        inherits.then(|| self.bases(archetype).find(|&base| self.holds(base, id)))?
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
        self.index.remove(id, &freed, &self.archetypes, |key| {
            self.types.forget_link(key);
            note_unused(key, &mut self.memory);
        });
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
        self.records.reserve(count, &mut self.memory).and_then(|()| self.cover_changes())
    }

    /// Makes sure that every entity, those reserved included, can get a row in `aspect`.
    pub fn reserve_aspect(&mut self, aspect: AspectId) -> Result<()> {
        self.records.reserve_aspect(aspect, &mut self.memory)
    }

    /// Moves an archetype's columns to blocks of `capacity` rows.
    pub fn reallocate(&mut self, id: ArchetypeId, capacity: u32) -> Result<()> {
        if self.states.len() <= id as usize {
            self.states.grow((2 * id as usize).max(8), 0, &mut self.memory)?;
            self.states[0].version = self.created;
        }
        let archetype = &mut self.archetypes[id as usize];
        archetype.reallocate(capacity, archetype.placement(), &mut self.memory)?;
        if std::mem::take(&mut self.archetype_mut(id).has_edges) {
            self.edges.clear();
        }
        self.memory.note(Kind::ArchetypeChanged, (id, 0), (0, 0), 0);
        Ok(())
    }

    /// Follows every block that is movable.
    #[cfg(feature = "host")]
    pub fn relocate(&mut self, relocations: Relocations) {
        self.edges.clear();
        for column in self.archetypes.iter_mut().flat_map(Archetype::stored) {
            relocations.apply(column.handle, &mut column.data);
        }
        self.states.relocate(relocations);
        self.records.main.relocate(relocations);
        self.records.others.iter_mut().for_each(|records| records.relocate(relocations));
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
        self.memory.drop_host();
        self.archetypes.iter_mut().for_each(|archetype| archetype.release(false, &mut self.memory));
        self.records.release(&mut self.memory);
        self.states.release(&mut self.memory);
        self.tree.release(&mut self.memory);
        self.switches.release(&mut self.memory);
        self.sparse.release(&mut self.memory);
        self.changes.release(&mut self.memory);
        self.replaced.release(&mut self.memory);
        self.remove_resources(|_| true);
    }
}
