//! The untyped layer that language bindings are built on. It is not part of the stable API.
//!
//! A host owns the memory of its world's columns (see [`ColumnAllocator`]) and reads them directly. After
//! each call it applies the [`Notice`]s that the call left. Misuse that the types here cannot rule out, such
//! as a malformed command or an unknown query, ends in a panic, not in undefined behaviour.

mod changes;
mod picks;
mod queries;
mod runtime;
pub mod spatial;
mod state;
mod transfers;

pub use crate::commands::{BITS as COMMAND_BITS, Op, mode};
pub use crate::components::{Bytes, KEY_BITS, Layout};
pub use crate::entity::BITS as ENTITY_BITS;
pub use crate::pool::{run as run_chunks, shutdown as stop_threads};
pub use crate::queries::{Field, include};
pub use crate::runtime::{Clock, Start, Turn};
pub use crate::storage::{
    Block, ColumnAllocator, Label, Notice, NoticeKind, Placement, QuickOutcome, Relocations, ReservedRows, STAMP_BITS,
    SparseArrays,
};
pub use crate::world::{Cascade, CascadeRow, CascadeRun, Firing, Package, Since};
pub use changes::Encoded;
pub use picks::{Pick, PickedRows};
pub use queries::{Blocks, KeptRun, KnownBlocks};
pub use runtime::{SystemEdit, phase};

use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::error::Result;
use crate::world::{World, WorldOptions};

/// The type that the host calls `number`.
pub fn register_type(number: u32, layout: Layout) -> Result<ComponentType> {
    ComponentType::of_host(number, layout, false)
}

/// The same for a type that is sparse in every world.
pub fn register_sparse_type(number: u32, layout: Layout) -> Result<ComponentType> {
    ComponentType::of_host(number, layout, layout != Layout::Behavior)
}

/// The core's own types that a host has to know, by name.
pub const BUILT_IN_TYPES: [(&str, ComponentType); 13] = [
    ("Entities", ComponentType::ENTITIES),
    ("Records", ComponentType::RECORDS),
    ("States", ComponentType::STATES),
    ("Nodes", ComponentType::NODES),
    ("Bits", ComponentType::BITS),
    ("Heads", ComponentType::HEADS),
    ("Entries", ComponentType::ENTRIES),
    ("Name", ComponentType::NAME),
    ("Parent", ComponentType::PARENT),
    ("Tag", ComponentType::TAG),
    ("Disabled", ComponentType::DISABLED),
    ("Abstract", ComponentType::ABSTRACT),
    ("Base", ComponentType::BASE),
];

/// A type's number, which is the same in every world.
pub fn type_token(ty: ComponentType) -> u32 {
    ty.0.into()
}

/// How a type's values are stored.
pub fn layout_of(ty: ComponentType) -> Layout {
    ty.layout()
}

/// Checks every invariant of a world, and describes the first that is broken. It is slow, and meant for tests.
pub fn audit(world: &World) -> Result<(), String> {
    world.audit()
}

/// A component from a type's number and a key's bits.
pub fn component(token: u32, key: u64) -> ComponentId {
    ComponentId { ty: ComponentType(token as u16), key: Key(key) }
}

/// A key's bits.
pub fn key_bits(key: Key) -> u64 {
    key.0
}

/// An entity from bits that may be anything, zero included.
pub fn entity(bits: u64) -> Entity {
    Entity::from_bits(bits)
}

/// What a host needs to read an archetype.
pub struct Description<Columns> {
    /// Tells it from archetypes that had its position before, and from its own earlier shapes. Zero if it is freed.
    pub edition: u32,
    /// How many rows each block has room for.
    pub capacity: u32,
    /// How many components it has.
    pub width: usize,
    /// The entity column, and then each component, with their blocks.
    pub columns: Columns,
}

/// A world whose memory belongs to a host.
pub struct HostWorld {
    world: World,
    /// The answer to the last question whose answer is a list.
    listing: Vec<u32>,
    cascade: Cascade,
    /// The last result of `blocks`.
    blocks: Blocks,
    picked: PickedRows,
    /// The last list of entities that was asked for.
    sources: Vec<Entity>,
    spawned: Vec<Entity>,
}

impl HostWorld {
    /// An empty world.
    pub fn new(initial_capacity: usize, allocator: Box<dyn ColumnAllocator>) -> Result<Self> {
        let options = WorldOptions { initial_capacity, ..WorldOptions::default() };
        let (listing, cascade, blocks, picked, sources, spawned) = Default::default();
        Ok(Self {
            world: World::create(&options, Some(allocator))?,
            listing,
            cascade,
            blocks,
            picked,
            sources,
            spawned,
        })
    }

    /// The calls that need no types.
    #[inline]
    pub fn core(&mut self) -> &mut World {
        &mut self.world
    }

    /// The bits that all of this world's handles share.
    pub fn tag(&self) -> u64 {
        self.world.storage.records.tag.entity(0, 0).to_raw()
    }

    /// Lets another world have this one's slot. Its data stays readable.
    pub fn release_slot(&mut self) {
        self.world.release_slot();
    }

    /// Follows the blocks that the host has moved since the last call.
    pub fn relocate(&mut self, relocations: Relocations) {
        self.world.storage.relocate(relocations);
    }

    /// Says whether a type needs an owning aspect before it is used.
    pub fn set_strict(&mut self, strict: bool) {
        self.world.storage.types.strict = strict;
    }

    /// Adds an aspect and gives its number.
    pub fn add_aspect(&mut self) -> u32 {
        self.world.storage.add_aspect()
    }

    /// Gives all of `types` to an aspect, which may be the next to be added, or none of them.
    pub fn own(&mut self, aspect: u32, types: &[ComponentType]) -> Result<()> {
        assert!(aspect <= self.world.storage.records.aspects());
        self.world.own_types(aspect, types)?;
        if aspect == self.world.storage.records.aspects() {
            self.add_aspect();
        }
        // A loop's optional field may be one of them.
        self.world.queries.renew_all();
        Ok(())
    }

    /// The number of archetypes in an aspect.
    pub fn archetypes_in(&self, aspect: u32) -> usize {
        self.world.storage.live().filter(|(_, archetype)| archetype.aspect == aspect && !archetype.is_overflow).count()
    }

    /// Describes the archetype at a position.
    pub fn describe(&self, archetype: u32) -> Description<impl Iterator<Item = (ComponentId, Block)>> {
        let archetype = self.world.storage.archetype(archetype);
        let (edition, capacity, width) = (archetype.edition, archetype.capacity(), archetype.components().len());
        Description { edition, capacity, width, columns: archetype.blocks() }
    }

    /// The handle of the block, and the position in its array, of the first component in a living entity's archetype
    /// that `id` selects.
    pub fn find_cell(&self, entity: Entity, id: ComponentId) -> Option<(u32, u32)> {
        let storage = &self.world.storage;
        let place = storage.records.find(entity).map(|_| storage.records.place(storage.types.aspect(id.ty), entity))?;
        let archetype = storage.archetype(place.archetype);
        archetype.select(id).next().map(|position| archetype.cell(position, place.row).place())
    }

    /// Whether an archetype or a query mentions the link.
    pub fn mentions(&self, key: Key) -> bool {
        self.world.storage.index.with_key(key).is_some() || self.world.queries.names_link(key)
    }

    /// The notices that the host has yet to apply. It clears them once it has.
    #[inline]
    pub fn journal(&mut self) -> &mut Vec<Notice> {
        &mut self.world.storage.memory.journal
    }
}

/// What a caught panic says.
pub fn panic_text(panic: &(dyn std::any::Any + Send)) -> &str {
    let literal = panic.downcast_ref::<&str>().copied();
    literal.or(panic.downcast_ref::<String>().map(String::as_str)).unwrap_or("a panic")
}
