//! The entities that have one set of components, as rows across columns.
//!
//! Invariant: `len <= capacity`, `limit <= capacity`, and every column with values, like `entities`, has a
//! block for `capacity` rows, of which the first `len` are initialised. Columns are sorted by rank.

use std::ops::Range;

use smallvec::SmallVec;

use super::column::Column;
use super::memory::{Block, Memory, Placement};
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
pub(super) const MANY_KEYS: usize = 128;
/// Up to this many columns, looking at each is faster than a binary search.
const FEW_COLUMNS: usize = 32;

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
    pub(super) columns: Vec<Column>,
    pub(super) entities: Column,
    pub(super) hash: u64,
    /// The order of creation. Zero once freed.
    pub serial: u32,
    /// The same, but it is counted anew whenever the archetype is reshaped.
    pub edition: u32,
    /// How many of its components have a key.
    pub(super) keys: u32,
    pub aspect: AspectId,
    /// The segment that takes the rows which arrive while this one is full and may not move.
    pub overflow: ArchetypeId,
    pub is_overflow: bool,
    /// Whether it has an object link, which a string tag is not.
    pub has_links: bool,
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
            edition: serial,
            keys: components.iter().filter(|id| id.key != Key::PLAIN).count() as u32,
            aspect,
            overflow: NO_ARCHETYPE,
            is_overflow: false,
            has_links: components.iter().any(|id| id.key.is_link() && id.ty != ComponentType::TAG),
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

    pub fn has_keys(&self) -> bool {
        self.keys > 0
    }

    /// Whether it has so many keys that it is unlikely to fill again, and dear to keep, once it is empty.
    pub fn has_many_keys(&self) -> bool {
        self.keys as usize >= MANY_KEYS
    }

    /// Keyed archetypes are many and mostly tiny, and a host hands the blocks of one on to the next.
    pub(super) fn placement(&self) -> Placement {
        if self.has_keys() { Placement::Packed } else { Placement::Movable }
    }

    /// Whether the world has to hear that its last row has left, which no quick path would tell.
    pub fn reports_vacancy(&self) -> bool {
        self.has_links || self.has_many_keys()
    }

    pub fn components(&self) -> impl ExactSizeIterator<Item = ComponentId> + Clone {
        self.columns.iter().map(Column::id)
    }

    /// The positions of each type's columns.
    fn groups(&self) -> impl Iterator<Item = Range<usize>> {
        let group_at = |start: usize| {
            let ty = self.columns.get(start)?.id().ty;
            Some(start..start + self.columns[start..].partition_point(|column| column.id().ty == ty))
        };
        std::iter::successors(group_at(0), move |group| group_at(group.end))
    }

    /// The part of a type's positions that has all of its columns which `key` selects.
    fn within(&self, group: Range<usize>, key: Key) -> Range<usize> {
        if key != Key::PLAIN && key.target().is_none() {
            return group;
        }
        let start = group.start + self.columns[group.clone()].partition_point(|own| own.id().key.rank() < key.rank());
        start..group.end.min(start + 1)
    }

    #[cold]
    fn search(&self, id: ComponentId) -> Range<usize> {
        let group = self.groups().find(|group| self.columns[group.start].id().ty == id.ty);
        group.map_or(0..0, |group| self.within(group, id.key))
    }

    /// The positions of the columns that `id`, which may be a wildcard, selects.
    #[inline]
    pub fn select(&self, id: ComponentId) -> impl Iterator<Item = usize> {
        let range = if self.columns.len() <= FEW_COLUMNS { 0..self.columns.len() } else { self.search(id) };
        let columns = self.columns[range.clone()].iter().zip(range);
        columns.filter(move |(column, _)| id.selects(column.id())).map(|(_, position)| position)
    }

    /// Its components with a key that is no wildcard.
    pub fn with_key(&self, key: Key) -> impl Iterator<Item = ComponentId> {
        let candidates = self.groups().flat_map(move |group| &self.columns[self.within(group, key)]);
        candidates.map(Column::id).filter(move |own| own.key == key)
    }

    #[inline]
    pub fn has(&self, id: ComponentId) -> bool {
        self.select(id).next().is_some()
    }

    /// The entity that its entities inherit from.
    pub fn base(&self) -> Option<Entity> {
        let position = self.select(ComponentId { ty: ComponentType::BASE, key: Key::ANY }).next()?;
        self.columns[position].id().key.target()
    }

    /// The position of exactly this component.
    #[inline]
    pub fn position(&self, id: ComponentId) -> Option<usize> {
        self.select(id).next().filter(|_| !id.key.is_wildcard())
    }

    pub fn entities(&self) -> &[Entity] {
        if self.len == 0 {
            return &[];
        }
        // SAFETY: the module invariant.
        unsafe { std::slice::from_raw_parts(self.entities.data.cast(), self.len as usize) }
    }

    /// The blocks of the entity column and then of each other column.
    #[cfg(feature = "host")]
    pub fn blocks(&self) -> impl Iterator<Item = (ComponentId, Block)> {
        [&self.entities].into_iter().chain(&self.columns).map(|column| (column.id(), column.block()))
    }

    #[inline(always)]
    pub(super) fn entity_at(&self, row: u32) -> *mut Entity {
        self.entities.data.cast::<Entity>().wrapping_add(row as usize)
    }

    /// Moves all rows to new blocks of `capacity`, or changes nothing if one cannot be had.
    pub(super) fn reallocate(&mut self, capacity: u32, placement: Placement, memory: &mut Memory) -> Result<()> {
        assert!(capacity >= self.len && capacity > 0);
        let mut blocks = SmallVec::<[Block; 8]>::new();
        let allocated = self.stored().try_for_each(|column| {
            blocks.push(memory.allocate(column.id().ty, capacity, placement)?);
            Ok(())
        });
        // Keyed archetypes come and go all the time, so the next ones take the blocks that this one outgrows.
        let (len, old_capacity, reusable) = (self.len, self.capacity, self.has_keys());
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
