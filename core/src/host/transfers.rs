//! Copying entities between worlds on behalf of a host.

use super::HostWorld;
use crate::entity::Entity;
use crate::error::Result;
use crate::world::Package;

impl HostWorld {
    /// Packs copies of a query's entities and of their descendants.
    pub fn pack(&mut self, query: u32) -> Result<Package> {
        self.world.pack(query)
    }

    /// Spawns the entities of a package that the host has bound to this world, all or none.
    pub fn unpack(&mut self, package: &Package) -> Result<Vec<Entity>> {
        self.world.unpack(package)
    }

    /// Despawns what `unpack` has spawned, before any observer has heard of it.
    pub fn recall(&mut self, copies: &[Entity]) -> Result<()> {
        self.world.recall(copies)
    }
}
