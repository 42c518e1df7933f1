//! Parents and children.

use super::World;
use super::events::ABSTRACT;
use super::needs::Needs;
use super::variants::Gain;
use crate::components::Item;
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

    /// The entity and its descendants, or nothing if it is dead.
    pub(super) fn subtree(&self, root: Entity) -> Vec<Entity> {
        self.is_alive(root).then_some(root).into_iter().chain(self.descendants(root)).collect()
    }

    fn resolve(&self, origin: Entity, indices: impl Iterator<Item = usize>) -> impl Iterator<Item = Entity> {
        self.is_alive(origin)
            .then_some(indices)
            .into_iter()
            .flatten()
            .map(|index| self.storage.records.entity_at(index))
    }

    /// Whether a living entity can be put below a living parent, or made a root.
    pub(super) fn check_reparent(&self, child: Entity, parent: Option<Entity>) -> Result<()> {
        if let Some(parent) = parent.filter(|&parent| self.storage.tree.contains(child, parent)) {
            return Err(Error::ParentCycle(child, parent));
        }
        self.names.of(child).map_or(Ok(()), |name| self.names.check_free(parent, name, child))
    }

    /// Whether putting a living entity below a living parent, or making it a root, changes nothing but the links.
    #[cfg(feature = "host")]
    #[inline]
    pub(crate) fn only_relinks(&self, child: Entity, parent: Option<Entity>) -> bool {
        let is_abstract = |parent| self.storage.types.get(ABSTRACT.ty).stored && self.holds(parent, ABSTRACT);
        self.storage.records.flags(child) & crate::storage::flag::NAMED == 0 && !parent.is_some_and(is_abstract)
    }

    /// Gives a living entity another parent, or none. Below an abstract one, it and its descendants become abstract.
    pub(crate) fn reparent(&mut self, child: Entity, parent: Option<Entity>) -> Result<()> {
        if let Some(dead) = parent.filter(|&parent| !self.is_alive(parent)) {
            return self.tolerate_dead(dead, 0);
        }
        self.check_reparent(child, parent)?;
        let moves = self.parent(child) != parent;
        if let Some(parent) = parent {
            let (parts, mut needs) = (self.becoming_parts(child, parent), Needs::default());
            parts.iter().for_each(|&part| self.plan_change(part, &[Item::blank(ABSTRACT)], &mut needs));
            self.storage.reserve_tree()?;
            self.reserve(&needs)?;
            parts.into_iter().try_for_each(|part| self.change_alone(part, &[Item::blank(ABSTRACT)], 0))?;
            self.storage.attach(child, parent);
        } else {
            self.storage.tree.detach(child.index());
        }
        self.names.follow(child, parent);
        let Some(base) = parent.filter(|&parent| moves && self.was_base(parent)) else { return Ok(()) };
        self.pass_on([Gain::Part(child)]).map_err(|_| Error::VariantsBehind(base))
    }
}
