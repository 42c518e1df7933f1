//! What a call refuses at once, even when its change would be queued.

use super::World;
use crate::components::{ComponentId, Item};
use crate::entity::Entity;
use crate::error::{Error, Result};

impl World {
    pub(crate) fn check_alive(&self, entity: Entity) -> Result<()> {
        if self.is_alive(entity) { Ok(()) } else { Err(Error::Dead(entity)) }
    }

    pub(crate) fn check_item(&self, item: &Item) -> Result<()> {
        let id = item.id;
        self.storage.types.check_owned(id.ty)?;
        match item.value {
            Some(_) if id.key.is_wildcard() => Err(Error::Wildcard(id)),
            Some(_) => self.check_target(id).and_then(|()| self.check_issued(id)),
            None => Ok(()),
        }
    }

    pub(super) fn check_target(&self, id: ComponentId) -> Result<()> {
        let foreign = id.key.target().is_some_and(|target| !self.storage.records.tag.owns(target));
        if foreign { Err(Error::ForeignTarget(id)) } else { Ok(()) }
    }

    /// Refuses a target that has yet to be spawned, whose despawn would know nothing of the relation.
    fn check_issued(&self, id: ComponentId) -> Result<()> {
        let unborn = id.key.target().filter(|&target| !self.storage.records.has_issued(target));
        unborn.map_or(Ok(()), |target| Err(Error::Dead(target)))
    }
}
