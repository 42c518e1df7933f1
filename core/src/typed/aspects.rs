//! Separate sets of archetypes over the same entities.

use crate::components::{AspectId, Component, ComponentType, MAIN};
use crate::entity::WorldTag;
use crate::error::{Error, Result};
use crate::world::World;

/// A set of archetypes of its own. Changing an entity's components in one aspect moves no row in another.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Aspect {
    world: WorldTag,
    id: AspectId,
}

impl Aspect {
    pub(super) fn id_in(self, world: &World) -> Result<AspectId> {
        let records = &world.storage.records;
        if self.world == records.tag && self.id < records.aspects() { Ok(self.id) } else { Err(Error::ForeignHandle) }
    }
}

impl World {
    /// The aspect that holds every entity, and every type that no other owns.
    pub fn main_aspect(&self) -> Aspect {
        Aspect { world: self.storage.records.tag, id: MAIN }
    }

    /// A new aspect that owns no type yet.
    pub fn add_aspect(&mut self) -> Aspect {
        Aspect { world: self.storage.records.tag, id: self.storage.add_aspect() }
    }

    /// Stores `T`, under all its keys, in `aspect`. This has to come before the first `T` is added.
    pub fn own<T: Component>(&mut self, aspect: Aspect) -> Result<()> {
        self.own_types(aspect.id_in(self)?, &[ComponentType::of::<T>()?])
    }
}
