//! The entities that have one set of components, as rows across columns.
//!
//! Invariant: `len <= capacity`, `limit <= capacity`, and every column with values, like `entities`, has a
//! block for `capacity` rows, of which the first `len` are initialised. Columns are sorted by rank.

use smallvec::SmallVec;

use super::column::Column;
use super::memory::{Block, Memory};
use crate::components::{AspectId, ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::error::Result;

/// An archetype's position in its world. A freed archetype's position is reused.
pub(crate) type ArchetypeId = u32;

/// Stands for no archetype. A blank one fills this position.
pub(crate) const NO_ARCHETYPE: ArchetypeId = 0;
/// The main aspect's archetype without components.
pub(crate) const ROOT: ArchetypeId = 1;

/// Consecutive rows of one archetype.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub archetype: ArchetypeId,
    pub start: u32,
    pub count: u32,
}

/// Up to this many keys, the archetypes on the way to one are kept, so that the next entity finds them. Their columns
/// grow with the square of it.
const MANY_KEYS: usize = 128;

/// The fields that a quick change uses come first, with the length beside the version as in a `ArchetypeState`.
#[repr(C)]
pub(crate) struct Archetype {
    pub(super) len: u32,
    /// Changes whenever a row comes or goes.
    pub(super) version: u32,
    /// How many rows fit without a word to anyone. Zero hides the archetype from runners until it is refilled.
    pub(super) limit: u32,
    pub(super) capacity: u32,
    /// The clock when a row last arrived.
    pub arrived: u64,
    pub(super) columns: Box<[Column]>,
    pub(super) entities: Column,
    pub(super) hash: u64,
    /// The order of creation. Zero once freed.
    pub serial: u32,
    pub aspect: AspectId,
    /// The segment that takes the rows which arrive while this one is full and may not move.
    pub overflow: ArchetypeId,
    pub is_overflow: bool,
    pub has_keys: bool,
    /// Whether it has an object link, which a string tag is not.
    pub has_links: bool,
    /// Whether it has so many keys that it is unlikely to fill again, and dear to keep, once it is empty.
    pub has_many_keys: bool,
    /// Whether a despawn has to do more than drop the row.
    pub(super) despawns_slowly: bool,
    pub(super) has_edges: bool,
    /// The queries that match it.
    pub queries: SmallVec<[u32; 4]>,
}

impl Archetype {
    pub(super) fn new(aspect: AspectId, components: &[ComponentId], hash: u64, serial: u32) -> Self {
        Self {
            len: 0,
            limit: 0,
            capacity: 0,
            version: 0,
            entities: Column::new(ComponentId::plain(ComponentType::ENTITIES)),
            columns: components.iter().copied().map(Column::new).collect(),
            hash,
            serial,
            aspect,
            overflow: NO_ARCHETYPE,
            is_overflow: false,
            has_keys: components.iter().any(|id| id.key != Key::PLAIN),
            has_links: components.iter().any(|id| id.key.is_link() && id.ty != ComponentType::TAG),
            has_many_keys: components.iter().filter(|id| id.key != Key::PLAIN).count() >= MANY_KEYS,
            despawns_slowly: false,
            arrived: 0,
            has_edges: false,
            queries: SmallVec::new(),
        }
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    #[cfg(feature = "host")]
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Whether runners have to look at it.
    pub fn is_active(&self) -> bool {
        self.limit > 0
    }

    /// Whether the world has to hear that its last row has left, which no quick path would tell.
    pub fn reports_vacancy(&self) -> bool {
        self.has_links || self.has_many_keys
    }

    pub fn components(&self) -> impl ExactSizeIterator<Item = ComponentId> + Clone {
        self.columns.iter().map(Column::id)
    }

    /// The positions of the columns that `id`, which may be a wildcard, selects.
    pub fn select(&self, id: ComponentId) -> impl Iterator<Item = usize> {
        self.components().enumerate().filter(move |&(_, own)| id.selects(own)).map(|(position, _)| position)
    }

    pub fn has(&self, id: ComponentId) -> bool {
        self.components().any(|own| id.selects(own))
    }

    /// The entity that its entities inherit from.
    pub fn base(&self) -> Option<Entity> {
        self.components().find(|id| id.ty == ComponentType::BASE).and_then(|id| id.key.target())
    }

    /// The position of exactly this component.
    pub fn position(&self, id: ComponentId) -> Option<usize> {
        self.components().position(|own| own == id)
    }

    pub fn entities(&self) -> &[Entity] {
        if self.len == 0 {
            return &[];
        }
        // SAFETY: the module invariant.
        unsafe { std::slice::from_raw_parts(self.entities.data.cast(), self.len as usize) }
    }

    /// The host's handles for the entity column and then for each other column.
    #[cfg(feature = "host")]
    pub fn handles(&self) -> impl Iterator<Item = (ComponentId, u32)> {
        [&self.entities].into_iter().chain(&self.columns).map(|column| (column.id(), column.handle))
    }

    #[inline(always)]
    pub(super) fn entity_at(&self, row: u32) -> *mut Entity {
        self.entities.data.cast::<Entity>().wrapping_add(row as usize)
    }

    /// Moves all rows to new blocks of `capacity`, or changes nothing if one cannot be had.
    pub(super) fn reallocate(&mut self, capacity: u32, movable: bool, memory: &mut Memory) -> Result<()> {
        let allocate = if movable { Memory::allocate_movable } else { Memory::allocate };
        assert!(capacity >= self.len && capacity > 0);
        let mut blocks = SmallVec::<[Block; 8]>::new();
        let allocated = self.stored().try_for_each(|column| {
            blocks.push(allocate(memory, column.id().ty, capacity)?);
            Ok(())
        });
        // Keyed archetypes come and go all the time, so the next ones take the blocks that this one outgrows.
        let (len, old_capacity, reusable) = (self.len, self.capacity, self.has_keys);
        for (column, block) in self.stored().zip(blocks) {
            let ty = column.id().ty;
            // SAFETY: both blocks have room for `len` rows, and the one released is referenced no more.
            unsafe {
                if allocated.is_err() {
                    memory.release(block, ty, capacity, true);
                    continue;
                }
                if len > 0 {
                    let mut target = Column::new(column.id());
                    target.replace_block(block);
                    column.copy(0, &target, 0, len, memory);
                }
                memory.release(column.replace_block(block), ty, old_capacity, reusable);
            }
        }
        if allocated.is_ok() {
            (self.capacity, self.limit) = (capacity, capacity);
        }
        allocated
    }

    pub(super) fn release(&mut self, reusable: bool, memory: &mut Memory) {
        let capacity = std::mem::take(&mut self.capacity);
        (self.len, self.limit) = (0, 0);
        for column in self.stored() {
            // SAFETY: the block was allocated for `capacity` rows, and the column forgets it.
            unsafe { memory.release(column.replace_block(Block::NONE), column.id().ty, capacity, reusable) }
        }
    }

    /// The bytes of a row that the core moves itself.
    pub fn row_size(&self) -> usize {
        self.columns.iter().map(|column| column.size as usize).sum()
    }

    pub(super) fn stored(&mut self) -> impl Iterator<Item = &mut Column> {
        [&mut self.entities].into_iter().chain(&mut self.columns).filter(|column| column.has_values())
    }
}
