//! The form in which values pass between a host and the tools. Numbers are little-endian, and nothing is aligned.
//!
//! | Type | Bytes |
//! |---|---|
//! | Any that has a size | The value as it lies in memory, padding included |
//! | `String` | A count, then that many UTF-16 units |
//! | `List` | A count, then that many elements |
//! | `Map` | A count, then that many keys, each followed by its value |
//! | `FixedArray` | Its elements |
//! | `Struct` | For each field, the byte 1 and its value, or the byte 0 if it is left out |
//! | `Object` | The byte 0 for null, or 1 and then its fields as for a `Struct` |
//! | `Nullable` | The byte 0 for none, or 1 and then the value |
//! | `Opaque` | Nothing |
//!
//! A count is a `u32`, and [`NULL`] stands for a null reference. A host leaves out opaque fields that have no size.
//! A field that is left out keeps the value that a new struct or object has.

use super::Fault;

/// The count of a null string, list or map.
pub const NULL: u32 = u32::MAX;

/// The most levels of one value. A host takes more for a cycle.
pub const MAX_DEPTH: u32 = 256;

/// The UTF-16 units that lie in some bytes.
pub fn units(bytes: &[u8]) -> impl ExactSizeIterator<Item = u16> {
    bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit))
}

/// Takes values off the front of their wire form.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// The next `count` bytes.
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(..count).ok_or_else(|| Fault::format("The data ends in the middle of a value. Save it again."))
    }

    /// A byte that says whether something follows.
    #[inline]
    pub fn flag(&mut self) -> Result<bool, Fault> {
        match self.take(1)?[0] {
            flag @ 0..=1 => Ok(flag == 1),
            _ => Err(Fault::format("The data has a flag that is neither 0 nor 1. Save it again.")),
        }
    }

    /// A count, or none for a null reference.
    #[inline]
    pub fn count(&mut self) -> Result<Option<u32>, Fault> {
        let count = u32::from_le_bytes(self.take(4)?.try_into().expect("four bytes were taken"));
        Ok((count != NULL).then_some(count))
    }
}
