//! One component's values for one archetype, packed by row.
//!
//! A column does not know its capacity; its archetype does, and vouches for the rows that it passes in.
//! Values with `size > 0` are moved here, as bytes. Those of a managed type are moved by the host, which
//! the journal tells how. An empty type has no block, and every operation on it does nothing.

use super::memory::{Block, Memory, NoticeKind};
use crate::components::{Bytes, ComponentId, ComponentType, Key, Layout};

pub(crate) struct Column {
    pub(super) data: *mut u8,
    key: Key,
    pub(super) size: u32,
    pub(super) handle: u32,
    /// Where row zero is in the host's array.
    pub(super) first: u32,
    ty: ComponentType,
    pub(super) managed: bool,
}

impl Column {
    pub(super) fn new(id: ComponentId) -> Self {
        let layout = id.ty.layout();
        let size = if let Layout::Bytes { size, .. } = layout { size } else { 0 };
        Self { data: Block::NONE.data, key: id.key, size, handle: 0, first: 0, ty: id.ty, managed: layout.is_managed() }
    }

    #[inline]
    pub fn id(&self) -> ComponentId {
        ComponentId { ty: self.ty, key: self.key }
    }

    pub(super) fn has_values(&self) -> bool {
        self.size > 0 || self.managed
    }

    pub(super) fn block(&self) -> Block {
        Block { data: self.data, handle: self.handle, first: self.first }
    }

    pub(super) fn replace_block(&mut self, block: Block) -> Block {
        let old = self.block();
        (self.data, self.handle, self.first) = (block.data, block.handle, block.first);
        old
    }

    #[inline(always)]
    pub(super) fn at(&self, row: u32) -> *mut u8 {
        self.data.wrapping_add(row as usize * self.size as usize)
    }

    /// Takes `row` out, to `target` if there is one, and moves `last` into its place.
    ///
    /// # Safety
    /// All rows are within their columns' capacities, and the target is another column of this type.
    #[inline(always)]
    pub(super) unsafe fn transfer(&self, row: u32, last: u32, target: Option<(&Self, u32)>, memory: &mut Memory) {
        if self.size > 0 {
            // SAFETY: the caller's promise. `row` and `last` are one value or two that do not overlap.
            unsafe {
                let to = target.map(|(column, row)| column.at(row));
                shift(to, self.at(row), self.at(last), self.size as usize);
            }
        } else if self.managed {
            let to = target.map_or((0, 0), |(column, row)| (column.handle, row));
            memory.note(NoticeKind::Transfer, (self.handle, row), to, last);
        }
    }

    /// # Safety
    /// Both ranges are within their columns' capacities and do not overlap. The target has this type.
    pub(super) unsafe fn copy(&self, row: u32, target: &Self, target_row: u32, count: u32, memory: &mut Memory) {
        if self.size > 0 {
            // SAFETY: the caller's promise.
            unsafe { target.at(target_row).copy_from_nonoverlapping(self.at(row), count as usize * self.size as usize) }
        } else if self.managed {
            memory.note(NoticeKind::Copy, (self.handle, row), (target.handle, target_row), count);
        }
    }

    /// Lets the host forget the objects in rows that are no longer in use.
    pub(super) fn clear(&self, row: u32, count: u32, memory: &mut Memory) {
        if self.managed {
            memory.note(NoticeKind::Clear, (self.handle, row), (0, 0), count);
        }
    }

    /// Writes one value into `count` rows, or, given `count` values, each into its row. An empty `value`
    /// writes nothing: the host will. A managed type's value is the number under which the host staged it.
    ///
    /// # Safety
    /// The rows are within the capacity, and `value` lies outside the column.
    #[inline(always)]
    pub(super) unsafe fn write(&self, row: u32, count: u32, value: &Bytes, memory: &mut Memory) {
        // SAFETY: the caller's promise, and one value has the column's size.
        unsafe {
            if count == 1 && self.size > 0 && value.len() == self.size as usize {
                shift(None, self.at(row), value.as_ptr().cast(), value.len());
            } else if !value.is_empty() && count > 0 && self.has_values() {
                self.write_staged_or_many(row, count, value, memory);
            }
        }
    }

    /// # Safety
    /// As for `write`.
    #[inline(never)]
    unsafe fn write_staged_or_many(&self, row: u32, count: u32, value: &Bytes, memory: &mut Memory) {
        if self.managed {
            memory.note(NoticeKind::Put, (0, staged_number(value)), (self.handle, row), count);
        } else {
            // SAFETY: the caller's promise.
            unsafe { repeat(self.at(row), count as usize * self.size as usize, value) }
        }
    }

    /// Swaps a row with one value. For a managed type, that is the host's staged value of this number.
    ///
    /// # Safety
    /// The row is within the capacity.
    pub(super) unsafe fn swap(&self, row: u32, value: &mut Bytes, memory: &mut Memory) {
        if self.managed {
            return memory.note(NoticeKind::Swap, (0, staged_number(value)), (self.handle, row), 1);
        }
        assert_eq!(value.len(), self.size as usize);
        // SAFETY: the row has as many bytes as `value`, and an exclusive borrow cannot lead into the column.
        unsafe { std::ptr::swap_nonoverlapping(self.at(row).cast(), value.as_mut_ptr(), value.len()) }
    }
}

/// The number under which the host has staged a managed value.
fn staged_number(value: &Bytes) -> u32 {
    assert_eq!(value.len(), size_of::<u32>());
    // SAFETY: the length was checked, and a staged number has no padding.
    unsafe { value.as_ptr().cast::<u32>().read_unaligned() }
}

/// The most bytes that `shift_small` moves.
pub(super) const SMALL: usize = 64;

/// Copies `hole` to `target`, if there is one, and then `filler` to `hole`.
///
/// # Safety
/// Each pointer is valid for `size` bytes. `hole` and `filler` may be equal; nothing else overlaps.
#[inline(always)]
pub(super) unsafe fn shift(target: Option<*mut u8>, hole: *mut u8, filler: *const u8, size: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        if !shift_small(target, hole, filler, size) {
            if let Some(target) = target {
                target.copy_from_nonoverlapping(hole, size);
            }
            hole.copy_from(filler, size);
        }
    }
}

/// `shift` without a call to `memcpy`. Returns false, having done nothing, unless `size` is from 1 to `SMALL`.
///
/// # Safety
/// As for `shift`.
#[inline(always)]
pub(super) unsafe fn shift_small(target: Option<*mut u8>, hole: *mut u8, filler: *const u8, size: usize) -> bool {
    /// Copies the first `HEAD` and the last `TAIL` bytes, which between them are all.
    #[inline(always)]
    unsafe fn ends<const HEAD: usize, const TAIL: usize>(
        target: Option<*mut u8>,
        hole: *mut u8,
        filler: *const u8,
        size: usize,
    ) {
        // SAFETY: both parts lie within `size` bytes.
        let copy = |to: *mut u8, from: *const u8| unsafe {
            to.copy_from(from, HEAD);
            to.add(size - TAIL).copy_from(from.add(size - TAIL), TAIL);
        };
        if let Some(target) = target {
            copy(target, hole);
        }
        copy(hole, filler);
    }

    // SAFETY: the caller's promise, and each arm's parts fit and cover its sizes.
    unsafe {
        match size {
            8..=12 => ends::<8, 4>(target, hole, filler, size),
            4 => ends::<4, 0>(target, hole, filler, size),
            13..=16 => ends::<8, 8>(target, hole, filler, size),
            17..=32 => ends::<16, 16>(target, hole, filler, size),
            33..=SMALL => ends::<32, 32>(target, hole, filler, size),
            5..=7 => ends::<4, 4>(target, hole, filler, size),
            2..=3 => ends::<2, 1>(target, hole, filler, size),
            1 => ends::<1, 0>(target, hole, filler, size),
            _ => return false,
        }
    }
    true
}

/// Fills `total` bytes with copies of `pattern`, doubling a prefix while that stays in the first-level cache.
///
/// # Safety
/// `target` is valid for `total` bytes and does not overlap `pattern`.
unsafe fn repeat(target: *mut u8, total: usize, pattern: &Bytes) {
    const CACHED: usize = 8 << 10;
    assert!(total.is_multiple_of(pattern.len()) && pattern.len() <= total);
    let (mut done, mut step) = (pattern.len(), pattern.len());
    // SAFETY: every copy ends at or before `total`, and reads only the `done` bytes before it.
    unsafe {
        target.copy_from_nonoverlapping(pattern.as_ptr().cast(), done);
        while done < total {
            let count = step.min(total - done);
            target.add(done).copy_from_nonoverlapping(target, count);
            done += count;
            if step < CACHED {
                step = done;
            }
        }
    }
}
