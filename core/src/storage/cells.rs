//! Single values as plain bytes, for tools that go by a schema.

use super::archetype::Archetype;
use crate::components::Bytes;

/// Where one value is.
pub(crate) enum Stored<'a> {
    /// In these bytes, which are none for a type without a column.
    Bytes(&'a [u8]),
    /// In the host's block with this handle.
    Hosted(u32),
}

pub(crate) fn as_bytes(bytes: &[u8]) -> &Bytes {
    // SAFETY: any memory is valid as `MaybeUninit<u8>`.
    unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len()) }
}

impl Archetype {
    /// A row's value in the column at a position. The type has to be a host's.
    #[inline]
    pub fn stored_at(&self, position: usize, row: u32) -> Stored<'_> {
        let column = &self.columns[position];
        assert!(row < self.len);
        if column.managed {
            Stored::Hosted(column.handle)
        } else if column.size == 0 {
            Stored::Bytes(&[])
        } else {
            // SAFETY: the row is in use. Only Rust leaves padding undefined, and no Rust type has a schema.
            Stored::Bytes(unsafe { std::slice::from_raw_parts(column.at(row), column.size as usize) })
        }
    }
}
