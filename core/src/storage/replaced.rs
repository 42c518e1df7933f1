//! The values that overwrites have replaced, until their observers have seen them.

use super::cells::Cell;
use super::memory::Memory;
use super::pages::Pages;
use crate::components::ComponentType;
use crate::error::Result;

/// For each type, its values and their number.
#[derive(Default)]
pub(crate) struct Replaced(Vec<(ComponentType, Pages, u32)>);

impl Replaced {
    /// Appends a copy of a value, and gives its slot.
    pub(super) fn keep(&mut self, ty: ComponentType, cell: Cell, memory: &mut Memory) -> Result<u32> {
        let position = self.0.iter().position(|kept| kept.0 == ty).unwrap_or_else(|| {
            self.0.push((ty, Pages::new(ty), 0));
            self.0.len() - 1
        });
        let (_, pages, len) = &mut self.0[position];
        if *len == pages.capacity() {
            pages.gather(*len, (*len * 2).max(8), memory)?;
        }
        let (column, row) = pages.cell(*len);
        // SAFETY: both rows are within their blocks, which are two of one type.
        unsafe { cell.column.copy(cell.row, column, row, 1, memory) };
        *len += 1;
        Ok(*len - 1)
    }

    /// The host's handle for the block of a type's values.
    #[cfg(feature = "host")]
    pub fn block(&self, ty: ComponentType) -> u32 {
        self.0.iter().find(|kept| kept.0 == ty).and_then(|kept| kept.1.all().next()).map_or(0, |page| page.0.handle)
    }

    #[inline]
    pub fn clear(&mut self, memory: &mut Memory) {
        self.0.iter_mut().for_each(|(_, pages, len)| pages.clear(std::mem::take(len), memory));
    }

    pub(super) fn release(&mut self, memory: &mut Memory) {
        self.0.iter_mut().for_each(|kept| kept.1.release(memory));
    }
}
