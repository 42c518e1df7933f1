//! Single values as plain bytes or as addresses, for tools that go by a schema and for C.

use std::ptr::NonNull;

use super::Storage;
use super::archetype::{Archetype, ArchetypeId};
use crate::components::ComponentId;
use crate::entity::Entity;

/// Where one value is.
pub(crate) enum Stored<'a> {
    /// In these bytes, which are none for a type without a column.
    Bytes(&'a [u8]),
    /// In a column of the host's.
    Hosted,
}

impl Archetype {
    /// A row's value in the column at a position. The type has to be a host's.
    #[inline]
    pub fn stored_at(&self, position: usize, row: u32) -> Stored<'_> {
        let column = &self.columns[position];
        assert!(row < self.len);
        if column.managed {
            Stored::Hosted
        } else if column.size == 0 {
            Stored::Bytes(&[])
        } else {
            // SAFETY: the row is in use. Only Rust leaves padding undefined, and no Rust type has a schema.
            Stored::Bytes(unsafe { std::slice::from_raw_parts(column.at(row), column.size as usize) })
        }
    }

    /// The address of a row in an unmanaged column, until the next structural change. An empty type's is not null.
    #[inline]
    pub fn address(&self, position: usize, row: u32) -> *mut u8 {
        let column = &self.columns[position];
        if column.size == 0 { NonNull::<u64>::dangling().as_ptr().cast() } else { column.at(row) }
    }
}

impl Storage {
    /// The archetype and the address of a living entity's own value.
    #[inline]
    pub fn address_of(&self, entity: Entity, id: ComponentId) -> Option<(ArchetypeId, *mut u8)> {
        let (place, archetype, position) = self.locate(entity, id)?;
        Some((place.archetype, archetype.address(position, place.row)))
    }
}
