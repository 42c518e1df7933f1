//! Entities' unique names, in a side table. They are kept as UTF-16 units, so that any .NET string is one.

use std::collections::HashMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::World;
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::flag;

#[derive(Default)]
pub(crate) struct Names {
    pub(super) by_name: HashMap<Arc<[u16]>, Entity>,
    pub(super) by_entity: FxHashMap<Entity, Arc<[u16]>>,
}

impl Names {
    pub fn of(&self, entity: Entity) -> Option<&[u16]> {
        self.by_entity.get(&entity).map(|name| &**name)
    }

    pub fn find(&self, name: &[u16]) -> Option<Entity> {
        self.by_name.get(name).copied()
    }

    /// Every named entity, in no order.
    #[cfg(feature = "explorer")]
    pub fn all(&self) -> impl Iterator<Item = (Entity, &[u16])> {
        self.by_entity.iter().map(|(&entity, name)| (entity, &**name))
    }

    /// Refuses a name that an entity other than `claimant` has.
    pub(super) fn check_free(&self, name: &[u16], claimant: Entity) -> Result<()> {
        let taken = self.find(name).is_some_and(|holder| holder != claimant);
        if taken { Err(Error::NameTaken(String::from_utf16_lossy(name).into())) } else { Ok(()) }
    }

    pub(super) fn clear(&mut self, entity: Entity) {
        if let Some(name) = self.by_entity.remove(&entity) {
            self.by_name.remove(&name);
        }
    }
}

impl World {
    /// Gives or clears a name. This is no structural change, so it never waits for an unlock.
    pub(crate) fn rename(&mut self, entity: Entity, name: Option<&[u16]>) -> Result<()> {
        self.check_alive(entity)?;
        name.map_or(Ok(()), |name| self.names.check_free(name, entity))?;
        self.names.clear(entity);
        if let Some(name) = name.map(Arc::<[u16]>::from) {
            self.names.by_name.insert(Arc::clone(&name), entity);
            self.names.by_entity.insert(entity, name);
            self.storage.records.set_flag(entity, flag::NAMED);
        }
        Ok(())
    }
}
