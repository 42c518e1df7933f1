//! One value for each type, which belongs to no entity.
//!
//! Invariant: each resource's column has a block of one row, unless its type is empty. The block stays in place until
//! the resource is removed.

use std::collections::BTreeMap;

use super::Storage;
use super::borrow::first_of;
use super::cells::Cell;
use super::column::Column;
use super::memory::{NoticeKind, Placement};
use crate::components::{Bytes, Component, ComponentId, ComponentType, Key};
use crate::error::Result;

pub(super) type Resources = BTreeMap<ComponentType, Column>;

impl Storage {
    pub fn resource(&self, ty: ComponentType) -> Option<Cell<'_>> {
        self.resources.get(&ty).map(|column| Cell { column, row: 0, key: Key::PLAIN })
    }

    pub fn resources(&self) -> impl Iterator<Item = (ComponentType, Cell<'_>)> + Clone {
        self.resources.iter().map(|(&ty, column)| (ty, Cell { column, row: 0, key: Key::PLAIN }))
    }

    /// Adds a resource of zeros, unless it is there, and gives whether it is new. The caller writes its value next.
    pub fn add_resource(&mut self, ty: ComponentType) -> Result<bool> {
        if self.resources.contains_key(&ty) {
            return Ok(false);
        }
        let mut column = Column::new(ComponentId::plain(ty));
        if column.has_values() {
            column.replace_block(self.memory.allocate(ty, 1, Placement::Fixed)?);
        }
        if column.size > 0 {
            // SAFETY: the block has just been allocated for one value of this size.
            unsafe { column.data.write_bytes(0, column.size as usize) }
        }
        self.resources.insert(ty, column);
        self.memory.note(NoticeKind::ResourceChanged, (ty.0.into(), 0), (0, 0), 0);
        Ok(true)
    }

    /// Overwrites a resource that is there. An empty `value` writes nothing, since the host will.
    pub fn write_resource(&mut self, ty: ComponentType, value: &Bytes) {
        // SAFETY: the column has one row, and `&mut self` keeps `value` from being borrowed from it.
        unsafe { self.resources[&ty].write(0, 1, value, &mut self.memory) }
    }

    /// Removes the resources that are `selected`, and gives whether there were any.
    pub fn remove_resources(&mut self, mut selected: impl FnMut(ComponentType) -> bool) -> bool {
        let before = self.resources.len();
        self.resources.retain(|&ty, column| {
            if !selected(ty) {
                return true;
            }
            self.memory.note(NoticeKind::ResourceChanged, (ty.0.into(), 0), (0, 0), 0);
            // SAFETY: `add_resource` allocated the block for one row, and its column is dropped.
            unsafe { self.memory.release(column.block(), ty, 1, false) }
            false
        });
        self.resources.len() < before
    }

    pub fn resource_of<T: Component>(&self) -> Option<&T> {
        let column = self.resources.get(&ComponentType::of::<T>().ok()?)?;
        // SAFETY: the column has one row of this type, which its adder has written, and `&self` keeps writers out.
        Some(unsafe { &*first_of(column.data, 0) })
    }

    pub fn resource_of_mut<T: Component>(&mut self) -> Option<&mut T> {
        let column = self.resources.get(&ComponentType::of::<T>().ok()?)?;
        // SAFETY: the column has one row of this type, which its adder has written, and `&mut self` keeps others out.
        Some(unsafe { &mut *first_of(column.data, 0) })
    }
}
