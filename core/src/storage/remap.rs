//! Making values that have just been copied point at the copies of the entities that they name.

use super::Storage;
use super::memory::NoticeKind;
use crate::components::{Bytes, ComponentId, ComponentType};
use crate::entity::Entity;
use crate::error::Result;

/// What a host does with a behavior that a copied value refers to.
#[derive(Clone, Copy)]
pub(crate) enum Behaviors {
    /// It stays with its entity.
    Kept,
    Copied,
}

/// Where one value of a living entity is.
pub(crate) enum Value<'a> {
    /// In these bytes, which are none for a type without a column.
    Bytes(&'a Bytes),
    /// In a block of the host's, at a row.
    Hosted(u32, u32),
}

impl Storage {
    /// Says where values of an unmanaged type have entities. All their bytes must always be initialised.
    #[cfg(feature = "tooling")]
    pub fn set_entity_fields(&mut self, ty: ComponentType, offsets: Box<[u32]>) {
        self.memory.entity_fields.insert(ty, offsets);
    }

    /// Asks the host for the same, once. Without one, a type that has not been described has none.
    pub fn learn_entity_fields(&mut self, ty: ComponentType) -> Result<()> {
        self.memory.learn_entity_fields(ty)
    }

    /// Whether a component is a relation, or has values that may name entities. Until its fields are known, it may.
    pub fn may_name_entities(&self, id: ComponentId) -> bool {
        let has_none = self.memory.entity_fields.get(&id.ty).is_some_and(|offsets| offsets.is_empty());
        id.key.target().is_some() || id.ty.layout().is_managed() || !has_none
    }

    /// A component that a living entity has.
    pub fn value_of(&self, entity: Entity, id: ComponentId) -> Value<'_> {
        let place = self.cell(entity, id).expect("the entity has the component");
        match place.column {
            column if column.managed => Value::Hosted(column.handle, place.row),
            column if column.size == 0 => Value::Bytes(&[]),
            column => {
                // SAFETY: a cell's row is in use, and a value has the column's size.
                Value::Bytes(unsafe { std::slice::from_raw_parts(column.at(place.row).cast(), column.size as usize) })
            }
        }
    }

    /// Replaces the entities in some `values` by what `copy_of` gives, and has the host copy the objects in them.
    ///
    /// `entities` lists each original with its copy.
    pub fn remap_values(
        &mut self,
        values: impl Iterator<Item = (Entity, ComponentId)> + Clone,
        entities: impl Iterator<Item = (Entity, Entity)>,
        copy_of: impl Fn(Entity) -> Entity,
        behaviors: Behaviors,
    ) {
        let mut has_objects = false;
        for (entity, id) in values.clone() {
            has_objects |= self.remap_bytes(entity, id, &copy_of);
        }
        if !has_objects {
            return;
        }
        let halves = |entity: Entity| (entity.to_raw() as u32, (entity.to_raw() >> 32) as u32);
        self.memory.note(NoticeKind::BeginCopy, (0, 0), (0, 0), behaviors as u32);
        entities
            .for_each(|(original, copy)| self.memory.note(NoticeKind::MapEntity, halves(original), halves(copy), 0));
        for (kind, is_link) in [(NoticeKind::KeepObject, true), (NoticeKind::CopyObjects, false)] {
            for (entity, id) in values.clone().filter(|(_, id)| id.key.is_link() == is_link) {
                if let Value::Hosted(block, row) = self.value_of(entity, id) {
                    self.memory.note(kind, (block, row), (0, 0), 1);
                }
            }
        }
        self.memory.note(NoticeKind::EndCopy, (0, 0), (0, 0), 0);
    }

    /// Returns whether the value is managed, and so is left to the host.
    fn remap_bytes(&mut self, entity: Entity, id: ComponentId, copy_of: impl Fn(Entity) -> Entity) -> bool {
        let place @ super::Cell { column, .. } = self.cell(entity, id).expect("the copy has the component");
        let offsets = self.memory.entity_fields.get(&id.ty).map_or(&[][..], |offsets| offsets);
        for &offset in offsets.iter().filter(|&&offset| u64::from(offset) + 8 <= u64::from(column.size)) {
            // SAFETY: the eight bytes lie within a value in use, and `&mut self` rules out a reference to it. Whoever
            // named the field vouched that they are initialised.
            unsafe {
                let field = column.at(place.row).add(offset as usize).cast::<u64>();
                field.write_unaligned(copy_of(Entity::from_bits(field.read_unaligned())).to_raw());
            }
        }
        column.managed
    }
}
