//! Room for one value whose alignment is known only at run time.

use crate::error::{Error, Result};

/// Bytes that stay in place until `store` is given more of them, or a larger alignment.
pub(crate) struct Aligned<Byte> {
    room: Vec<Byte>,
    start: usize,
    size: usize,
}

impl<Byte> Default for Aligned<Byte> {
    fn default() -> Self {
        Self { room: Vec::new(), start: 0, size: 0 }
    }
}

impl<Byte: Copy> Aligned<Byte> {
    pub fn store(&mut self, value: &[Byte], align: usize) -> Result<()> {
        if let Some(&filler) = value.first().filter(|_| self.room.len() < value.len() + align) {
            self.room.try_reserve(value.len() + align - self.room.len()).map_err(|_| Error::OutOfMemory)?;
            self.room.resize(value.len() + align, filler);
        }
        let start = if value.is_empty() { 0 } else { self.room.as_ptr().addr().wrapping_neg() % align };
        (self.start, self.size) = (start, value.len());
        self.room[start..][..value.len()].copy_from_slice(value);
        Ok(())
    }

    pub fn bytes(&self) -> &[Byte] {
        &self.room[self.start..][..self.size]
    }

    pub fn address(&mut self) -> *mut u8 {
        self.room.as_mut_ptr().wrapping_add(self.start).cast()
    }
}
