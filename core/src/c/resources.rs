//! One value for each type in a world.

use super::{Context, Id, Refusal, Result};
use crate::components::{ComponentId, ComponentType};
use crate::entity::Entity;
use crate::error::Error;

#[cold]
fn absent(ty: ComponentType) -> Box<Refusal> {
    let text = format!("the world has no resource {ty}; call ferrecs_set_resource first");
    Refusal::World(Error::Missing(Entity::from_raw(0), ComponentId::plain(ty)), text).into()
}

impl Context<'_> {
    fn resource_type(&self, id: Id, size: Option<usize>) -> Result<ComponentType> {
        self.check_own("give access to resources")?;
        let (ty, known) = self.kept.catalog.plain(id)?;
        size.map_or(Ok(()), |size| known.check_size(size)).map(|()| ty)
    }

    /// Adds a resource that has `size` bytes, unless it is there, and gives the address to which they are to be
    /// written.
    pub fn place_resource(&mut self, id: Id, size: usize) -> Result<*mut u8> {
        self.world.storage.add_resource(self.resource_type(id, Some(size))?)?;
        self.resource(id, size)
    }

    /// The address of a resource, which is good until it is removed.
    pub fn resource(&mut self, id: Id, size: usize) -> Result<*mut u8> {
        let ty = self.resource_type(id, Some(size))?;
        self.world.storage.resource(ty).map(|cell| cell.address()).ok_or_else(|| absent(ty))
    }

    /// Whether the world has the resource.
    pub fn has_resource(&self, id: Id) -> Result<bool> {
        Ok(self.world.storage.resource(self.resource_type(id, None)?).is_some())
    }

    /// Removes a resource that the world has.
    pub fn remove_resource(&mut self, id: Id) -> Result<()> {
        let ty = self.resource_type(id, None)?;
        self.world.storage.remove_resources(|own| own == ty).then_some(()).ok_or_else(|| absent(ty))
    }
}
