//! One value for each type, and a C world's side of the tools.

use std::collections::BTreeMap;

use super::aligned::Aligned;
use super::types::Catalog;
use super::{Context, Id, Refusal, Result};
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::error::Error;
use crate::tooling::{Fault, Host};

pub(super) type Resources = BTreeMap<ComponentType, Aligned<u8>>;

#[cold]
fn absent(ty: ComponentType) -> Box<Refusal> {
    let text = format!("the world has no resource {ty}; call ferrecs_set_resource first");
    Refusal::World(Error::Missing(Entity::from_raw(0), ComponentId::plain(ty)), text).into()
}

impl Catalog {
    /// Sets a resource. One that is there keeps its address.
    pub fn store_resource(&mut self, ty: ComponentType, value: &[u8]) -> Result<()> {
        let align = self.known(ty).map_or(1, |known| known.align);
        let stored = self.resources.entry(ty).or_default().store(value, align);
        stored.inspect_err(|_| _ = self.resources.remove(&ty))
    }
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
        let ty = self.resource_type(id, Some(size))?;
        if !self.kept.catalog.resources.contains_key(&ty) {
            self.kept.catalog.store_resource(ty, &vec![0; size])?;
        }
        self.resource(id, size)
    }

    /// The address of a resource, which is good until it is removed.
    pub fn resource(&mut self, id: Id, size: usize) -> Result<*mut u8> {
        let ty = self.resource_type(id, Some(size))?;
        self.kept.catalog.resources.get_mut(&ty).map(Aligned::address).ok_or_else(|| absent(ty))
    }

    /// Whether the world has the resource.
    pub fn has_resource(&self, id: Id) -> Result<bool> {
        Ok(self.kept.catalog.resources.contains_key(&self.resource_type(id, None)?))
    }

    /// Removes a resource that the world has.
    pub fn remove_resource(&mut self, id: Id) -> Result<()> {
        let ty = self.resource_type(id, None)?;
        self.kept.catalog.resources.remove(&ty).map(drop).ok_or_else(|| absent(ty))
    }
}

impl Host for Catalog {
    /// A C world has no managed columns, so no tool asks.
    fn write_cells(&mut self, _: u32, _: u32, _: u32, _: &mut Vec<u8>) -> std::result::Result<(), Fault> {
        Err(Fault::Host)
    }

    fn tag(&mut self, key: Key) -> std::result::Result<Vec<u16>, Fault> {
        self.tag_texts.get(&key).map(|text| text.to_vec()).ok_or(Fault::Host)
    }

    fn resources(&mut self) -> std::result::Result<Vec<ComponentType>, Fault> {
        Ok(self.resources.keys().copied().collect())
    }

    fn write_resource(&mut self, ty: ComponentType, wire: &mut Vec<u8>) -> std::result::Result<(), Fault> {
        self.resources.get(&ty).map(|value| wire.extend_from_slice(value.bytes())).ok_or(Fault::Host)
    }
}
