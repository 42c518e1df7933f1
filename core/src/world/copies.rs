//! Duplicating an entity and its descendants.

use rustc_hash::FxHashMap;

use super::World;
use super::archetypes::Signature;
use crate::commands::{Items, mode};
use crate::components::{ComponentId, Item};
use crate::entity::Entity;
use crate::error::Result;

impl World {
    /// Spawns copies of an entity and perhaps its descendants, and gives the first. Relations among the
    /// originals become relations among the copies. Names and behaviors are not copied.
    pub(crate) fn copy_entity(&mut self, original: Entity, descendants: bool) -> Result<Entity> {
        self.check_alive(original)?;
        let below = self.descendants(original).take_while(|_| descendants);
        let originals: Vec<_> = [original].into_iter().chain(below).collect();
        let copies = self.spawn_rows(originals.len(), &[])?.to_vec();
        let twins: FxHashMap<_, _> = originals.iter().copied().zip(copies.iter().copied()).collect();
        let copied = originals.iter().try_for_each(|&original| self.fill_copy(original, &twins));
        if copied.is_err() {
            self.despawn_list(copies.iter().copied())?;
        }
        self.settle();
        copied.map(|()| copies[0])
    }

    fn fill_copy(&mut self, original: Entity, twins: &FxHashMap<Entity, Entity>) -> Result<()> {
        let twin = |entity| twins.get(&entity).copied().unwrap_or(entity);
        let rename = |id: ComponentId| id.key.target().map_or(id, |target| ComponentId::relation(id.ty, twin(target)));
        let copy = twin(original);
        let ids: Signature = self.held(original).filter(|id| !self.storage.types.get(id.ty).behavior).collect();
        let blanks: Items = ids.iter().map(|&id| Item::blank(rename(id))).collect();
        self.change_entity(copy, &blanks, mode::PRESERVE | mode::FORCE)?;
        ids.iter().for_each(|&id| self.storage.copy_value((original, id), (copy, rename(id))));
        let off: Vec<_> =
            self.storage.switches.off(original).filter(|&ty| ids.contains(&ComponentId::plain(ty))).collect();
        off.into_iter().try_for_each(|ty| self.storage.switch_off(copy, ty))?;
        self.parent(original).map_or(Ok(()), |parent| self.reparent(copy, Some(twin(parent))))
    }
}
