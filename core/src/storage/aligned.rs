//! Room for one value whose alignment is known only at run time.

use std::mem::MaybeUninit;

use crate::components::Bytes;
use crate::error::{Error, Result};

/// Bytes that stay in place until `store` is given more of them, or a larger alignment.
#[derive(Default)]
pub(crate) struct Aligned {
    room: Vec<MaybeUninit<u8>>,
    start: usize,
}

impl Aligned {
    pub fn store(&mut self, value: &Bytes, align: usize) -> Result<()> {
        if self.room.len() < value.len() + align {
            self.room.try_reserve(value.len() + align - self.room.len()).map_err(|_| Error::OutOfMemory)?;
            self.room.resize(value.len() + align, MaybeUninit::uninit());
        }
        self.start = self.room.as_ptr().addr().wrapping_neg() % align;
        self.room[self.start..][..value.len()].copy_from_slice(value);
        Ok(())
    }

    pub fn address(&mut self) -> *mut u8 {
        self.room.as_mut_ptr().wrapping_add(self.start).cast()
    }
}
