//! An array of bookkeeping values in column memory, which a host reads without a call.
//!
//! Invariant: `block` holds `len` initialised values, or `len` is zero.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use super::memory::{Block, Memory, NoticeKind, Placement};
use crate::components::ComponentType;
use crate::error::Result;

/// # Safety
/// `TYPE` has the layout of `Self`, and all zero bytes are a valid value.
pub(crate) unsafe trait SharedValue: Copy {
    const TYPE: ComponentType;
    const MOVED: NoticeKind;
    /// Movable if `Storage::relocate` reaches every array of these.
    const PLACEMENT: Placement = Placement::Fixed;
}

pub(crate) struct Shared<T: SharedValue> {
    block: Block,
    len: usize,
    values: PhantomData<T>,
}

impl<T: SharedValue> Shared<T> {
    pub fn new() -> Self {
        Self { block: Block::native(NonNull::<T>::dangling().as_ptr().cast()), len: 0, values: PhantomData }
    }

    /// Extends the array with zeros. `label` tells the host which array of this kind moved.
    pub fn grow(&mut self, len: usize, label: u32, memory: &mut Memory) -> Result<()> {
        assert!(len > self.len);
        self.resize(len, label, memory)
    }

    /// The same for any length but zero.
    pub fn resize(&mut self, len: usize, label: u32, memory: &mut Memory) -> Result<()> {
        let capacity = u32::try_from(len).expect("lengths are bounded by the entity limit");
        let block = memory.allocate(T::TYPE, capacity, T::PLACEMENT)?;
        let kept = self.len.min(len);
        // SAFETY: the new block has room for `len` values, and the old one holds `kept`.
        unsafe {
            let values = block.data.cast::<T>();
            values.copy_from_nonoverlapping(self.as_ptr(), kept);
            values.add(kept).write_bytes(0, len - kept);
        }
        memory.note(T::MOVED, (label, 0), (block.handle, 0), 0);
        self.release(memory);
        (self.block, self.len) = (block, len);
        Ok(())
    }

    /// The host's name for the block, or zero.
    #[cfg(feature = "host")]
    pub fn handle(&self) -> u32 {
        self.block.handle
    }

    #[cfg(feature = "host")]
    pub(super) fn relocate(&mut self, relocations: super::Relocations) {
        relocations.apply(self.block.handle, &mut self.block.data);
    }

    pub fn release(&mut self, memory: &mut Memory) {
        let old = std::mem::replace(self, Self::new());
        if old.len > 0 {
            // SAFETY: `resize` allocated the block for `len` values, and `self` has forgotten it.
            unsafe { memory.release(old.block, T::TYPE, old.len as u32, false) }
        }
    }
}

impl<T: SharedValue> Deref for Shared<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the module invariant.
        unsafe { std::slice::from_raw_parts(self.block.data.cast(), self.len) }
    }
}

impl<T: SharedValue> DerefMut for Shared<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the module invariant.
        unsafe { std::slice::from_raw_parts_mut(self.block.data.cast(), self.len) }
    }
}
