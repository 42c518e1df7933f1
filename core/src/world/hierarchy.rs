//! Parents and children.

use super::World;
use crate::entity::Entity;
use crate::error::{Error, Result};

impl World {
    /// The entity's parent. A root has none, and neither has a dead entity.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        let parent = self.storage.tree.parent(entity.index()).filter(|_| self.is_alive(entity));
        parent.map(|index| self.storage.records.entity_at(index))
    }

    /// The entity's children, in the order in which they were attached.
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.resolve(entity, self.storage.tree.children(entity.index()))
    }

    /// All that is below the entity, each parent before its children.
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.resolve(entity, self.storage.tree.descendants(entity.index()))
    }

    fn resolve(&self, origin: Entity, indices: impl Iterator<Item = usize>) -> impl Iterator<Item = Entity> {
        self.is_alive(origin)
            .then_some(indices)
            .into_iter()
            .flatten()
            .map(|index| self.storage.records.entity_at(index))
    }

    /// Gives a living entity another parent, or none.
    pub(super) fn reparent(&mut self, child: Entity, parent: Option<Entity>) -> Result<()> {
        let Some(parent) = parent else {
            self.storage.tree.detach(child.index());
            return Ok(());
        };
        if !self.is_alive(parent) {
            return self.tolerate_dead(parent, 0);
        }
        if self.storage.tree.contains(child, parent) {
            return Err(Error::ParentCycle(child, parent));
        }
        self.storage.reserve_tree()?;
        self.storage.attach(child, parent);
        Ok(())
    }
}
