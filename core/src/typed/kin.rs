//! Parents, bases and relation policies.

use crate::commands::Op;
use crate::components::{Cleanup, Component, ComponentId, ComponentType, Item, Key};
use crate::entity::Entity;
use crate::error::Result;
use crate::world::World;

impl World {
    /// Gives an entity a parent, or none. Despawning a parent despawns its descendants. No row moves.
    pub fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> Result<()> {
        let id = ComponentId { ty: ComponentType::PARENT, key: parent.map_or(Key::PLAIN, Key::relation) };
        self.submit_one(Op::Attach, 0, child.to_raw(), &[Item::blank(id)])
    }

    /// Makes an entity an instance of an [`Abstract`](crate::Abstract) base. It gets copies of the components
    /// that it lacks, other than shared ones, and an instance of each of the base's abstract descendants.
    pub fn set_base(&mut self, entity: Entity, base: Entity) -> Result<()> {
        self.submit_one(
            Op::Inherit,
            0,
            entity.to_raw(),
            &[Item::blank(ComponentId::relation(ComponentType::BASE, base))],
        )
    }

    /// Makes instances read their base's plain `T` instead of copying it. This has to come before the first add.
    pub fn share<T: Component>(&mut self) -> Result<()> {
        self.share_type(ComponentType::of::<T>()?)
    }

    /// The entity's own plain `T` or, if that is shared, its nearest base's.
    pub fn read<T: Component>(&self, entity: Entity) -> Result<&T> {
        self.check_alive(entity)?;
        let (id, storage) = (ComponentId::plain(ComponentType::of::<T>()?), &self.storage);
        let provider =
            if self.holds(entity, id) { None } else { storage.provider(storage.home(entity, ComponentType::BASE), id) };
        self.get(provider.unwrap_or(entity))
    }

    /// Says what a target's death does to relations of type `T`, and whether adding one replaces the last.
    /// This has to come before the first such relation.
    pub fn configure_relation<T: Component>(&mut self, cleanup: Cleanup, exclusive: bool) -> Result<()> {
        self.configure_type(ComponentType::of::<T>()?, cleanup, exclusive)
    }

    /// The entities that have a relation of type `T` to `target`, by index. Abstract ones count only if it is too.
    pub fn sources<T: Component>(&self, target: Entity) -> Result<Vec<Entity>> {
        self.check_alive(target)?;
        let mut sources = Vec::new();
        self.list_sources(target, ComponentType::of::<T>()?, &mut sources);
        Ok(sources)
    }

    /// Spawns a copy of an entity, and of its descendants if asked. Relations among the originals become
    /// relations among the copies. Names are not copied.
    pub fn duplicate(&mut self, original: Entity, descendants: bool) -> Result<Entity> {
        let copy = self.copy_entity(original, descendants);
        self.drain(copy)
    }
}
