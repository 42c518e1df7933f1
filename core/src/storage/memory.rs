//! Where columns get their memory, and the journal through which a host follows what happens to it.
//!
//! Invariant: a `Block` from `allocate` stays valid until it is given to `release`.

use std::alloc;
use std::ptr::null_mut;

use rustc_hash::FxHashMap;

use crate::components::{ComponentType, Layout};
use crate::error::{Error, Result};

/// The memory of one column.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The first value. Null for a managed type, whose values the core never touches.
    pub data: *mut u8,
    /// The host's name for the block. Zero if the core allocated it.
    pub handle: u32,
    /// Where the first value is in the host's array. Zero unless the block is [`Placement::Packed`] and unmanaged.
    pub first: u32,
}

impl Block {
    pub(super) const NONE: Self = Self::native(null_mut());

    pub(super) const fn native(data: *mut u8) -> Self {
        Self { data, handle: 0, first: 0 }
    }
}

/// What a host may do with a block.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Placement {
    /// It is an array of its own, and stays in place.
    Fixed,
    /// It may move between calls, as long as the next one is `HostWorld::relocate`.
    Movable,
    /// It stays in place, and may be one piece of an array that other blocks share.
    Packed,
}

/// Where a host's movable blocks are now.
#[cfg(feature = "host")]
#[derive(Clone, Copy)]
pub struct Relocations<'a>(&'a [*mut u8]);

#[cfg(feature = "host")]
impl<'a> Relocations<'a> {
    /// Takes the address of each block that may have moved, at the position of its handle.
    ///
    /// # Safety
    /// In the world that is given this, those blocks are there with all that they held. Every other address is null.
    pub unsafe fn new(addresses: &'a [*mut u8]) -> Self {
        Self(addresses)
    }

    pub(super) fn apply(self, handle: u32, data: &mut *mut u8) {
        *data = self.0.get(handle as usize).copied().filter(|address| !address.is_null()).unwrap_or(*data);
    }
}

/// A host that owns the memory of a world's columns.
///
/// # Safety
/// A block must have room for `capacity` values of `ty`, be aligned for them, and keep to its placement until
/// the journal releases it. Its handle must not be zero. The host writes only values, and the records of a
/// `ReservedRows`.
pub unsafe trait ColumnAllocator: Send + Sync {
    /// Provides a column, or `None` if memory has run out.
    fn allocate(&mut self, ty: ComponentType, capacity: u32, placement: Placement) -> Option<Block>;

    /// The offsets at which values of an unmanaged type have entities, or `None` if memory has run out. The bytes
    /// there must be initialised in every value.
    fn entity_fields(&mut self, _: ComponentType) -> Option<Vec<u32>> {
        Some(Vec::new())
    }
}

/// What a [`Notice`] asks of the host. Rows that a column gives up must be cleared, to let their objects go.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u32)]
pub enum NoticeKind {
    /// Copy `source[source_row]` to the target, if there is one. Then move row `count` of the source into its place.
    Transfer,
    /// Copy `count` rows from the source to the target.
    Copy,
    /// Clear `count` rows of the source.
    Clear,
    /// Write the value that the host staged as `source_row` into `count` rows of the target.
    Put,
    /// Let go of the block `source`. If `count` is 1, it may serve again.
    Release,
    /// The archetype `source` was freed or has new columns.
    ArchetypeChanged,
    /// The records of aspect `source` now live in the block `target`.
    RecordsMoved,
    /// The archetype states now live in the block `target`.
    StatesMoved,
    /// Nothing mentions the key with the low half `source` and the high half `source_row` any more.
    KeyReleased,
    /// The hierarchy's nodes now live in the block `target`.
    NodesMoved,
    /// The bits that switch off the type `source` now live in the block `target`.
    BitsMoved,
    /// Swap the value that the host staged as `source_row` with a row of the target.
    Swap,
    /// Begin one copy of objects. If `count` is 0, behaviors are kept by reference.
    BeginCopy,
    /// In that copy, the entity with the low half `source` and the high half `source_row` becomes the target.
    MapEntity,
    /// That copy keeps by reference the objects in `count` rows of the source.
    KeepObject,
    /// Replace what `count` rows of the source refer to by copies.
    CopyObjects,
    /// End that copy.
    EndCopy,
    /// The sparse set or the change stamps of the type `source` have a new block.
    TypeChanged,
    /// The resource of the type `source` has come or gone.
    ResourceChanged,
}

#[cfg(feature = "host")]
impl NoticeKind {
    /// Every kind.
    pub const ALL: [Self; 19] = [
        Self::Transfer,
        Self::Copy,
        Self::Clear,
        Self::Put,
        Self::Release,
        Self::ArchetypeChanged,
        Self::RecordsMoved,
        Self::StatesMoved,
        Self::KeyReleased,
        Self::NodesMoved,
        Self::BitsMoved,
        Self::Swap,
        Self::BeginCopy,
        Self::MapEntity,
        Self::KeepObject,
        Self::CopyObjects,
        Self::EndCopy,
        Self::TypeChanged,
        Self::ResourceChanged,
    ];
}

/// One entry of the journal. The host applies them in order before any of its code sees the world again.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct Notice {
    /// What to do. It gives the other fields their meaning.
    pub kind: NoticeKind,
    /// The block to read.
    pub source: u32,
    /// The first row to read.
    pub source_row: u32,
    /// The block to write.
    pub target: u32,
    /// The first row to write.
    pub target_row: u32,
    /// The number of rows.
    pub count: u32,
}

/// A block's handle and a row in it.
pub(super) type Cell = (u32, u32);

pub(crate) struct Memory {
    host: Option<Box<dyn ColumnAllocator>>,
    pub journal: Vec<Notice>,
    /// The offsets of the entities in each unmanaged type that has been described or asked for.
    pub(super) entity_fields: FxHashMap<ComponentType, Box<[u32]>>,
}

impl Memory {
    pub fn new(host: Option<Box<dyn ColumnAllocator>>) -> Self {
        let journal = Vec::with_capacity(if host.is_some() { 16 } else { 0 });
        Self { host, journal, entity_fields: FxHashMap::default() }
    }

    pub(super) fn learn_entity_fields(&mut self, ty: ComponentType) -> Result<()> {
        if !self.entity_fields.contains_key(&ty) {
            let host = self.host.as_mut().filter(|_| matches!(ty.layout(), Layout::Bytes { size: 8.., .. }));
            let offsets = host.map_or(Some(Vec::new()), |host| host.entity_fields(ty)).ok_or(Error::OutOfMemory)?;
            self.entity_fields.insert(ty, offsets.into());
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn note(&mut self, kind: NoticeKind, source: Cell, target: Cell, count: u32) {
        if self.host.is_some() {
            let ((source, source_row), (target, target_row)) = (source, target);
            self.journal.push(Notice { kind, source, source_row, target, target_row, count });
        }
    }

    /// Stops the journal, which nobody would read.
    pub(super) fn drop_host(&mut self) {
        self.host = None;
    }

    /// A movable block has to end up where `Storage::relocate` looks.
    pub(super) fn allocate(&mut self, ty: ComponentType, capacity: u32, placement: Placement) -> Result<Block> {
        let block = match &mut self.host {
            Some(host) => host.allocate(ty, capacity, placement),
            None => native_layout(ty, capacity).and_then(|layout| {
                // SAFETY: `native_layout` never gives a size of zero.
                let data = unsafe { alloc::alloc(layout) };
                (!data.is_null()).then_some(Block::native(data))
            }),
        };
        block.ok_or(Error::OutOfMemory)
    }

    /// # Safety
    /// `block` is `Block::NONE` or came from `allocate(ty, capacity)`, and is not used afterwards.
    pub(super) unsafe fn release(&mut self, block: Block, ty: ComponentType, capacity: u32, reusable: bool) {
        if block.handle != 0 {
            self.note(NoticeKind::Release, (block.handle, 0), (0, 0), reusable.into());
        } else if !block.data.is_null() {
            let layout = native_layout(ty, capacity).expect("the block was allocated with this layout");
            // SAFETY: by the caller's promise, `allocate` made this block with this layout.
            unsafe { alloc::dealloc(block.data, layout) }
        }
    }
}

fn native_layout(ty: ComponentType, capacity: u32) -> Option<alloc::Layout> {
    let Layout::Bytes { size, align } = ty.layout() else { return None };
    let bytes = (size as usize).checked_mul(capacity as usize).filter(|&bytes| bytes > 0)?;
    alloc::Layout::from_size_align(bytes, align as usize).ok()
}
