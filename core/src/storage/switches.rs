//! Which plain components are switched off: for each type, a bit per entity index.
//!
//! Going by index, not by row, a bit follows its entity through every move at no cost. A type has no bits
//! until one of its components is first switched off.

use super::memory::{Memory, NoticeKind};
use super::shared::{Shared, SharedValue};
use super::{Storage, flag};
use crate::components::ComponentType;
use crate::entity::Entity;
use crate::error::Result;

// SAFETY: one `u64`, as the registry says.
unsafe impl SharedValue for u64 {
    const TYPE: ComponentType = ComponentType::BITS;
    const MOVED: NoticeKind = NoticeKind::BitsMoved;
}

#[derive(Default)]
pub(crate) struct Switches(pub(super) Vec<(ComponentType, Shared<u64>)>);

fn bit_of(entity: Entity) -> (usize, u64) {
    (entity.index() / 64, 1 << (entity.index() % 64))
}

impl Switches {
    pub fn knows(&self, ty: ComponentType) -> bool {
        self.0.iter().any(|(other, _)| *other == ty)
    }

    /// The types that are switched off for the entity.
    pub fn off(&self, entity: Entity) -> impl Iterator<Item = ComponentType> {
        let (word, bit) = bit_of(entity);
        self.0.iter().filter(move |(_, bits)| bits.get(word).is_some_and(|bits| bits & bit != 0)).map(|(ty, _)| *ty)
    }

    /// Switches the `selected` types back on.
    pub fn reset(&mut self, entity: Entity, selected: impl Fn(ComponentType) -> bool) {
        let (word, bit) = bit_of(entity);
        self.0
            .iter_mut()
            .filter(|(ty, _)| selected(*ty))
            .filter_map(|(_, bits)| bits.get_mut(word))
            .for_each(|bits| *bits &= !bit);
    }

    pub(super) fn release(&mut self, memory: &mut Memory) {
        self.0.iter_mut().for_each(|(_, bits)| bits.release(memory));
    }
}

impl Storage {
    pub fn switch_off(&mut self, entity: Entity, ty: ComponentType) -> Result<()> {
        let (word, bit) = bit_of(entity);
        self.bits_of(ty, word + 1)?[word] |= bit;
        self.records.set_flag(entity, flag::SWITCHED);
        Ok(())
    }

    /// Makes sure that the type can be switched off for every entity.
    pub fn reserve_switch(&mut self, ty: ComponentType) -> Result<()> {
        self.bits_of(ty, self.records.capacity().div_ceil(64)).map(drop)
    }

    /// The type's bits, of which there are at least so many words.
    fn bits_of(&mut self, ty: ComponentType, words: usize) -> Result<&mut [u64]> {
        let types = &mut self.switches.0;
        let position = types.iter().position(|(other, _)| *other == ty).unwrap_or_else(|| {
            types.push((ty, Shared::new()));
            types.len() - 1
        });
        let bits = &mut types[position].1;
        if bits.len() < words {
            bits.grow(self.records.capacity().div_ceil(64), ty.0.into(), &mut self.memory)?;
        }
        Ok(bits)
    }
}
