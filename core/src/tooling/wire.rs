//! The form in which values pass between a host and the tools. Numbers are little-endian, and nothing is aligned.
//!
//! | Type | Bytes |
//! |---|---|
//! | Any that has a size | The value as it lies in memory, padding included |
//! | `String` | A count, then that many UTF-16 units |
//! | `FixedArray` | Its elements |
//! | `Struct` | For each field, the byte 1 and its value, or the byte 0 if it is left out |
//! | `Struct` with a version above 1 | The `u32` 0 and then the same, or the number of the object that it migrates from |
//! | `Nullable` | The byte 0 for none, or 1 and then the value |
//! | `Surrogate` of a struct | The value that stands in for it |
//! | A reference | The `u32` number of an [`Object`], or 0 for null |
//! | `Opaque` | Nothing |
//!
//! A count is a `u32`, and [`NULL`] stands for a null string. A host leaves out opaque fields that have no size.
//! A field that is left out gets its default.
//!
//! All values of one file form a [`Graph`], which has each object once. No walk over a graph follows a reference
//! by recursion, so a chain may have any length.
//!
//! | Type of an object | Its content |
//! |---|---|
//! | `Object` | Its fields, as for a `Struct` |
//! | `List` | A count, then that many elements |
//! | `Map` | A count, then that many keys, each followed by its value |
//! | `Array` | A count for each dimension, then the elements, with the last index running fastest |
//! | `Surrogate` | The value that stands in for it |
//! | Any other | The value, which the object boxes |

use std::ops::Range;

use super::{Fault, Kind, Schemas, TypeId};
use crate::error::Error;

/// The count of a null string.
pub const NULL: u32 = u32::MAX;

/// The ways of comparing keys that files can name. An object gives one by its position from 1.
pub const COMPARERS: [&str; 4] = ["OrdinalIgnoreCase", "InvariantCulture", "InvariantCultureIgnoreCase", "Reference"];

/// The bytes that describe one object: five `u32`.
const ENTRY: usize = 20;

/// The UTF-16 units that lie in some bytes.
pub fn units(bytes: &[u8]) -> impl ExactSizeIterator<Item = u16> {
    bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit))
}

fn cut_short() -> Fault {
    Fault::format("The data ends in the middle of a value. Save it again.")
}

/// Takes values off the front of their wire form.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// The next `count` bytes.
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(..count).ok_or_else(cut_short)
    }

    /// A byte that says whether something follows.
    #[inline]
    pub fn flag(&mut self) -> Result<bool, Fault> {
        match self.take(1)?[0] {
            flag @ 0..=1 => Ok(flag == 1),
            _ => Err(Fault::format("The data has a flag that is neither 0 nor 1. Save it again.")),
        }
    }

    /// A `u32`.
    #[inline]
    pub fn number(&mut self) -> Result<u32, Fault> {
        Ok(u32::from_le_bytes(self.take(4)?.try_into().expect("four bytes were taken")))
    }

    /// A count, or none for [`NULL`].
    #[inline]
    pub fn count(&mut self) -> Result<Option<u32>, Fault> {
        self.number().map(|count| (count != NULL).then_some(count))
    }
}

/// One object of a [`Graph`].
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Object {
    /// Its exact type.
    pub ty: TypeId,
    /// Of a list or a map, its place among the [`COMPARERS`]. Of a struct or an object, the version that it migrates
    /// from, and the content is then that of the migration's old type. Otherwise 0.
    pub option: u32,
    /// Where its content is in the graph's bytes.
    pub content: Range<u32>,
    /// Of a struct with a size that migrates, where in the graph's bytes the host puts the result.
    pub destination: Option<u32>,
}

/// Values with the objects that they reach: the bytes of both, an entry for each object, and the number of entries.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    /// The values and the objects' contents. The first value is at the start.
    pub bytes: &'a [u8],
    entries: &'a [[u8; ENTRY]],
}

impl<'a> Graph<'a> {
    /// Values that reach no object.
    pub fn flat(bytes: &'a [u8]) -> Self {
        Self { bytes, entries: &[] }
    }

    /// Takes apart what [`Graph::finish`] has made.
    pub fn parse(whole: &'a [u8]) -> Result<Self, Fault> {
        let (rest, &count) = whole.split_last_chunk().ok_or_else(cut_short)?;
        let first = rest.len().checked_sub(u32::from_le_bytes(count) as usize * ENTRY).ok_or_else(cut_short)?;
        Ok(Self { bytes: &rest[..first], entries: rest[first..].as_chunks().0 })
    }

    /// Makes a graph of `bytes`, by appending the entries of their objects.
    pub fn finish(bytes: &mut Vec<u8>, objects: &[Object]) -> Result<(), Fault> {
        bytes.try_reserve(objects.len() * ENTRY + 4).map_err(|_| Error::OutOfMemory)?;
        for Object { ty, option, content, destination } in objects {
            let entry = [*ty, *option, content.start, content.end, destination.unwrap_or(NULL)];
            bytes.extend_from_slice(entry.map(u32::to_le_bytes).as_flattened());
        }
        bytes.extend_from_slice(&(objects.len() as u32).to_le_bytes());
        Ok(())
    }

    /// How many objects there are. They are numbered from 1.
    pub fn count(&self) -> u32 {
        self.entries.len() as u32
    }

    /// The object with this number, and its content.
    pub fn object(&self, number: u32) -> Result<(Object, Reader<'a>), Fault> {
        let entry = &mut Reader(self.entries.get((number as usize).wrapping_sub(1)).ok_or_else(cut_short)?);
        let (ty, option, content) = (entry.number()?, entry.number()?, entry.number()?..entry.number()?);
        let bytes = self.bytes.get(content.start as usize..content.end as usize).ok_or_else(cut_short)?;
        Ok((Object { ty, option, content, destination: entry.count()? }, Reader(bytes)))
    }
}

/// Passes over values, and reports the declared type and the number of each reference in them that is not null.
pub struct References<'s, F>(pub &'s Schemas, pub F);

impl<F: FnMut(TypeId, u32) -> Result<(), Fault>> References<'_, F> {
    /// Passes over `count` values.
    pub fn in_values(&mut self, id: TypeId, count: usize, wire: &mut Reader) -> Result<(), Fault> {
        match self.0.get(id).size {
            Some(size) => wire.take(count.saturating_mul(size as usize)).map(drop),
            None => (0..count).try_for_each(|_| self.in_value(id, wire)),
        }
    }

    /// Passes over the content of an object that does not migrate.
    pub fn in_content(&mut self, id: TypeId, wire: &mut Reader) -> Result<(), Fault> {
        match self.0.get(id).kind {
            Kind::Object(_) => self.in_fields(id, wire),
            Kind::List(element) => self.in_values(element, wire.number()? as usize, wire),
            Kind::Map(key, value) => (0..wire.number()?)
                .try_for_each(|_| self.in_values(key, 1, wire).and_then(|()| self.in_values(value, 1, wire))),
            Kind::Array(element, rank) => {
                let count = (0..rank).try_fold(1usize, |count, _| wire.number().map(|n| count.saturating_mul(n as _)));
                self.in_values(element, count?, wire)
            }
            Kind::Surrogate { value, .. } => self.in_values(value, 1, wire),
            _ => self.in_values(id, 1, wire),
        }
    }

    fn in_value(&mut self, id: TypeId, wire: &mut Reader) -> Result<(), Fault> {
        let ty = self.0.get(id);
        if ty.kind.is_reference() || ty.is_versioned_struct() {
            match wire.number()? {
                0 if ty.kind.is_reference() => return Ok(()),
                0 => {}
                number => return self.1(id, number),
            }
        }
        match ty.kind {
            Kind::String => wire.count().and_then(|count| wire.take(count.unwrap_or(0) as usize * 2)).map(drop),
            Kind::FixedArray(element, length) => self.in_values(element, length as usize, wire),
            Kind::Nullable(value, _) => self.in_values(value, wire.flag()?.into(), wire),
            Kind::Surrogate { value, .. } => self.in_values(value, 1, wire),
            _ => self.in_fields(id, wire),
        }
    }

    fn in_fields(&mut self, id: TypeId, wire: &mut Reader) -> Result<(), Fault> {
        self.0.get(id).fields().iter().try_for_each(|field| self.in_values(field.ty, wire.flag()?.into(), wire))
    }
}
