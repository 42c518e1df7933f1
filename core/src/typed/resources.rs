//! Values that belong to the world, one for each type.

use crate::components::{Component, ComponentType};
use crate::error::Result;
use crate::world::World;

impl World {
    /// Adds or replaces the world's `T`. This never waits for an unlock.
    pub fn set_resource<T: Component>(&mut self, value: T) -> Result<()> {
        self.resources.set(value)
    }

    /// The world's `T`, if it has one.
    pub fn resource<T: Component>(&self) -> Option<&T> {
        self.resources.get()
    }

    /// The same, to write.
    pub fn resource_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.resources.get_mut()
    }

    /// Takes the world's `T` out of it.
    pub fn remove_resource<T: Component>(&mut self) -> Option<T> {
        let value = *self.resource::<T>()?;
        self.resources.remove(ComponentType::of::<T>().ok()?).then_some(value)
    }
}
