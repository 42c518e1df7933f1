//! Tags that are texts.

use crate::commands::Op;
use crate::components::{ComponentId, ComponentType, Item, Key};
use crate::entity::Entity;
use crate::error::Result;
use crate::world::World;

fn tag_id(key: Key) -> ComponentId {
    ComponentId { ty: ComponentType::TAG, key }
}

fn units_of(text: &str) -> smallvec::SmallVec<[u16; 32]> {
    text.encode_utf16().collect()
}

impl World {
    pub(super) fn intern_tag(&mut self, text: &str) -> ComponentId {
        tag_id(self.tags.intern(&units_of(text)))
    }

    /// Adds a tag that the entity lacks.
    pub fn add_tag(&mut self, entity: Entity, text: &str) -> Result<()> {
        let item = Item { id: self.intern_tag(text), value: Some(&[]) };
        self.submit_one(Op::Change, 0, entity.to_raw(), &[item])
    }

    /// Removes a tag that the entity has.
    pub fn remove_tag(&mut self, entity: Entity, text: &str) -> Result<()> {
        let item = Item { id: self.intern_tag(text), value: None };
        self.submit_one(Op::Change, 0, entity.to_raw(), &[item])
    }

    /// Whether the entity lives and has the tag.
    pub fn has_tag(&self, entity: Entity, text: &str) -> bool {
        self.is_alive(entity) && self.tags.find(&units_of(text)).is_some_and(|key| self.holds(entity, tag_id(key)))
    }

    /// The entity's tags. A dead entity has none.
    pub fn tags(&self, entity: Entity) -> impl Iterator<Item = String> {
        let held = self.components(entity).filter(|id| id.ty == ComponentType::TAG);
        held.map(|id| String::from_utf16_lossy(self.tags.text(id.key)))
    }
}
