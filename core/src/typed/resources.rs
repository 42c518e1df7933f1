//! Values that belong to the world, one for each type.

use crate::components::{Component, ComponentType};
use crate::error::Result;
use crate::storage::bytes_of;
use crate::world::World;

impl World {
    /// Adds or replaces the world's `T`. This never waits for an unlock.
    pub fn set_resource<T: Component>(&mut self, value: T) -> Result<()> {
        let ty = ComponentType::of::<T>()?;
        self.storage.add_resource(ty).map(|_| self.storage.write_resource(ty, bytes_of(&value)))
    }

    /// The world's `T`, if it has one.
    pub fn resource<T: Component>(&self) -> Option<&T> {
        self.storage.resource_of()
    }

    /// The same, to write.
    pub fn resource_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.storage.resource_of_mut()
    }

    /// Takes the world's `T` out of it.
    pub fn remove_resource<T: Component>(&mut self) -> Option<T> {
        let (value, own) = (*self.resource::<T>()?, ComponentType::of::<T>().ok()?);
        self.storage.remove_resources(|ty| ty == own).then_some(value)
    }
}
