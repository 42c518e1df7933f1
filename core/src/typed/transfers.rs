//! Copying and moving entities between worlds.

use std::collections::HashMap;

use super::Query;
use crate::commands::{Encoder, Op};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::world::{Package, World};

impl World {
    fn pack_for(&mut self, query: Query, target: &mut Self) -> Result<Package> {
        let mut package = self.pack(query.id_in(self)?)?;
        package.tag_keys().for_each(|key| *key = target.tags.intern(self.tags.text(*key)));
        Ok(package)
    }

    /// Copies a query's entities and their descendants to another world, all or none, and gives the copy of each.
    ///
    /// Relations among them become relations among the copies, and those to other entities are left out.
    pub fn copy_to(&mut self, query: Query, target: &mut Self) -> Result<HashMap<Entity, Entity>> {
        let package = self.pack_for(query, target)?;
        let copies = target.unpack(&package);
        target.drain(copies.map(|copies| package.originals().iter().copied().zip(copies).collect()))
    }

    /// Like [`World::copy_to`], but the originals are despawned before the other world's observers hear of the copies.
    pub fn move_to(&mut self, query: Query, target: &mut Self) -> Result<HashMap<Entity, Entity>> {
        if self.is_locked() {
            return Err(Error::Locked);
        }
        let package = self.pack_for(query, target)?;
        let (copies, mut despawns) = (target.unpack(&package)?, Encoder::default());
        despawns.begin(Op::DespawnList, 0, 0).list(package.originals().iter().copied());
        let despawned = self.submit(despawns.reader());
        let despawned = self.drain(despawned);
        if package.originals().iter().any(|&original| self.is_alive(original)) {
            target.recall(&copies)?;
        }
        target.drain(despawned.map(|()| package.originals().iter().copied().zip(copies).collect()))
    }
}
