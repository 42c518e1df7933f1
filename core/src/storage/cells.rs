//! One entity's components, whether they are in an archetype or in a sparse set.

use smallvec::SmallVec;

use super::Storage;
use super::archetype::Archetype;
use super::column::Column;
use super::sparse::SparseSet;
use crate::components::{Bytes, ComponentId, Key};
use crate::entity::Entity;

/// Where a value is. Its row is in use.
#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub(super) column: &'a Column,
    pub(super) row: u32,
    pub key: Key,
}

impl<'a> Cell<'a> {
    /// The host's handle for the block, which is zero for a type without data, and the position in its array.
    #[cfg(feature = "host")]
    #[inline]
    pub fn place(self) -> (u32, u32) {
        (self.column.handle, self.column.first + self.row)
    }

    /// Whether it lies so many rows after another, as all values of a type without data do.
    #[inline]
    pub fn follows(self, other: Self, rows: u32) -> bool {
        let is_next = std::ptr::eq(self.column, other.column) && self.row == other.row + rows;
        self.key == other.key && (is_next || !self.column.has_values())
    }

    /// The bytes of a value of a host's type. There are none unless the core moves that as bytes.
    #[cfg(feature = "tooling")]
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        if self.column.size == 0 {
            return &[];
        }
        // SAFETY: the row is in use. Only Rust leaves padding undefined, and tools see no world with Rust's types.
        unsafe { std::slice::from_raw_parts(self.column.at(self.row), self.column.size as usize) }
    }

    /// The address of an unmanaged value, until the next structural change. An empty type's is not null.
    #[cfg(feature = "tooling")]
    #[inline]
    pub fn address(self) -> *mut u8 {
        let dangling = std::ptr::NonNull::<u64>::dangling().as_ptr().cast();
        if self.column.size == 0 { dangling } else { self.column.at(self.row) }
    }
}

impl Archetype {
    #[inline]
    pub fn cell(&self, position: usize, row: u32) -> Cell<'_> {
        assert!(row < self.len);
        let column = &self.columns[position];
        Cell { column, row, key: column.id().key }
    }
}

impl SparseSet {
    #[inline(always)]
    pub fn cell(&self, slot: u32) -> Cell<'_> {
        let (key, (column, row)) = (self.entries()[slot as usize].key(), self.values.cell(slot));
        Cell { column, row, key }
    }
}

/// A living entity's own component. It borrows only the parts of the storage that it reads.
macro_rules! cell_of {
    ($storage:expr, $entity:expr, $id:expr) => {
        match $storage.sparse.get($id.ty).filter(|_| !$id.key.is_link()) {
            Some(set) => set.find($entity, $id.key).filter(|_| !$id.key.is_wildcard()).map(|slot| set.cell(slot)),
            None => {
                let place = $storage.records.place($storage.types.aspect($id.ty), $entity);
                let archetype = &$storage.archetypes[place.archetype as usize];
                archetype.position($id).map(|position| archetype.cell(position, place.row))
            }
        }
    };
}

impl Storage {
    /// Whether a living entity has a component that `id` selects.
    #[inline]
    pub fn holds(&self, entity: Entity, id: ComponentId) -> bool {
        self.sparse.get(id.ty).is_some_and(|set| set.find(entity, id.key).is_some()) || self.home(entity, id.ty).has(id)
    }

    /// A living entity's own component.
    #[inline]
    pub fn cell(&self, entity: Entity, id: ComponentId) -> Option<Cell<'_>> {
        cell_of!(self, entity, id)
    }

    /// A living entity's own components that `id` selects, in the order of their keys.
    pub fn cells(&self, entity: Entity, id: ComponentId) -> SmallVec<[Cell<'_>; 2]> {
        let (mut cells, place) = (SmallVec::new(), self.records.place(self.types.aspect(id.ty), entity));
        if let Some(set) = self.sparse.get(id.ty) {
            let mut found = SmallVec::new();
            set.select(entity, id.key, &mut found);
            cells.extend(found.into_iter().map(|(_, slot)| set.cell(slot)));
        }
        let archetype = self.archetype(place.archetype);
        cells.extend(archetype.select(id).map(|position| archetype.cell(position, place.row)));
        cells
    }

    /// Overwrites a living entity's component, and leaves its stamp. Returns whether the entity has it.
    #[inline]
    pub fn overwrite(&mut self, entity: Entity, id: ComponentId, value: &Bytes) -> bool {
        // SAFETY: a cell's row is in use, and `&mut self` keeps `value` from being borrowed from a column.
        cell_of!(self, entity, id)
            .map(|cell| unsafe { cell.column.write(cell.row, 1, value, &mut self.memory) })
            .is_some()
    }

    /// Swaps a living entity's component with a value. Returns whether the entity has it.
    pub fn swap_value(&mut self, entity: Entity, id: ComponentId, value: &mut Bytes) -> bool {
        // SAFETY: a cell's row is in use.
        cell_of!(self, entity, id).map(|cell| unsafe { cell.column.swap(cell.row, value, &mut self.memory) }).is_some()
    }

    /// Copies a component of one living entity to one of the same type on another.
    pub fn copy_value(&mut self, from: (Entity, ComponentId), to: (Entity, ComponentId)) {
        assert!(from.0 != to.0 && from.1.ty == to.1.ty);
        let [source, target] =
            [from, to].map(|(entity, id)| cell_of!(self, entity, id).expect("both entities have the component"));
        // SAFETY: the cells are two different rows in use, and their columns have one type.
        unsafe { source.column.copy(source.row, target.column, target.row, 1, &mut self.memory) }
        self.note_written(to.0, to.1);
    }

    /// Copies a living entity's component to the values that overwrites have replaced, and gives its slot there.
    pub fn keep_replaced(&mut self, entity: Entity, id: ComponentId) -> crate::Result<Option<u32>> {
        let Some(cell) = cell_of!(self, entity, id) else { return Ok(None) };
        self.replaced.keep(id.ty, cell, &mut self.memory).map(Some)
    }
}
