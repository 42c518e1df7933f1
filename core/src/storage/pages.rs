//! The values of one type outside archetypes, numbered by slot.
//!
//! They lie in one block, unless they had to grow while a loop may have been writing to them. Each such growth adds a
//! block, and the next `gather` makes them one again.
//!
//! Invariant: each page has a block for the slots from the previous page's end to its own.

use smallvec::SmallVec;

use super::column::Column;
use super::memory::{Block, Memory, NoticeKind, Placement};
use crate::components::{ComponentId, ComponentType};
use crate::error::Result;

pub(super) struct Pages {
    ty: ComponentType,
    /// Each with the slot after its last.
    pages: SmallVec<[(Column, u32); 1]>,
}

impl Pages {
    pub fn new(ty: ComponentType) -> Self {
        Self { ty, pages: SmallVec::new() }
    }

    pub fn capacity(&self) -> u32 {
        self.pages.last().map_or(0, |page| page.1)
    }

    pub fn is_split(&self) -> bool {
        self.pages.len() > 1
    }

    /// The column and the row of a slot, which is within that column's block.
    #[inline(always)]
    pub fn cell(&self, slot: u32) -> (&Column, u32) {
        let mut first = 0;
        for (column, end) in &self.pages {
            if slot < *end {
                return (column, slot - first);
            }
            first = *end;
        }
        unreachable!("slots are used only after they are reserved")
    }

    /// Each column with its first slot and the slot after its last.
    pub fn all(&self) -> impl Iterator<Item = (&Column, u32, u32)> {
        let firsts = [0].into_iter().chain(self.pages.iter().map(|page| page.1));
        self.pages.iter().zip(firsts).map(|((column, end), first)| (column, first, *end))
    }

    /// Adds a page, so that there are `capacity` slots and no value moves.
    pub fn extend(&mut self, capacity: u32, memory: &mut Memory) -> Result<()> {
        let column = self.allocate(capacity - self.capacity(), memory)?;
        self.pages.push((column, capacity));
        Ok(())
    }

    /// Moves the first `len` values to one block of `capacity`, or changes nothing.
    pub fn gather(&mut self, len: u32, capacity: u32, memory: &mut Memory) -> Result<()> {
        assert!(len <= capacity.min(self.capacity()));
        let target = self.allocate(capacity, memory)?;
        for (column, first, end) in self.all().filter(|page| page.1 < len) {
            // SAFETY: the page has the slots from `first` to `end`, and the new block has room for `len`.
            unsafe { column.copy(0, &target, first, end.min(len) - first, memory) }
        }
        self.release(memory);
        self.pages.push((target, capacity));
        Ok(())
    }

    /// Lets the host forget the objects in the first `len` slots.
    pub fn clear(&self, len: u32, memory: &mut Memory) {
        for (column, first, end) in self.all().filter(|page| page.1 < len) {
            column.clear(0, end.min(len) - first, memory);
        }
    }

    pub fn release(&mut self, memory: &mut Memory) {
        let mut first = 0;
        for (mut column, end) in self.pages.drain(..) {
            // SAFETY: the block was allocated for this many rows, and its column is dropped.
            unsafe { memory.release(column.replace_block(Block::NONE), self.ty, end - first, false) }
            first = end;
        }
    }

    fn allocate(&self, rows: u32, memory: &mut Memory) -> Result<Column> {
        let mut column = Column::new(ComponentId::plain(self.ty));
        if column.has_values() {
            column.replace_block(memory.allocate(self.ty, rows, Placement::Fixed)?);
        }
        memory.note(NoticeKind::TypeChanged, (self.ty.0.into(), 0), (0, 0), 0);
        Ok(column)
    }
}
