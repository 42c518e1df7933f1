//! Creating entities, which happens at once even while the world is locked.

use smallvec::SmallVec;

use super::World;
use crate::commands::{Items, mode};
use crate::components::{ComponentId, Item, Key, MAIN};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::{ArchetypeId, NO_ARCHETYPE, ROOT};

impl World {
    /// Spawns `count` entities straight into their archetypes. In each aspect, they get consecutive rows.
    pub(crate) fn spawn_rows(&mut self, count: usize, items: &[Item]) -> Result<&[Entity]> {
        items.iter().try_for_each(|item| self.check_item(item))?;
        if count == 0 {
            return Ok(&[]);
        }
        let spawned = self.spawn_checked(count, items);
        self.settle();
        let (home, first) = spawned?;
        Ok(&self.storage.archetype(home).entities()[first as usize..])
    }

    pub(super) fn spawn_checked(&mut self, count: usize, items: &[Item]) -> Result<(ArchetypeId, u32)> {
        self.storage.reserve_entities(count)?;
        let home = self.destination(MAIN, ROOT, items);
        let home = self.make_room(home, count)?;
        let mut others = SmallVec::<[ArchetypeId; 2]>::new();
        for aspect in self.aspects_of(items).into_iter().filter(|&aspect| aspect != MAIN) {
            let id = self.destination(aspect, NO_ARCHETYPE, items);
            others.push(self.make_room(id, count)?);
        }
        let first = self.storage.spawn(home, count, items);
        for id in others.into_iter().filter(|&id| id != NO_ARCHETYPE) {
            self.storage.join(home, count, id, items);
        }
        Ok((home, first))
    }

    /// Spawns a copy of an entity. A relation to the original becomes one to the copy.
    pub fn duplicate(&mut self, original: Entity) -> Result<Entity> {
        self.storage.records.find(original).ok_or(Error::Dead(original))?;
        let copy = self.spawn_rows(1, &[])?[0];
        let copied = self.copy_components(original, copy, |target| if target == original { copy } else { target });
        if copied.is_err() {
            self.storage.destroy(copy);
        }
        self.settle();
        copied.map(|()| copy)
    }

    fn copy_components(&mut self, original: Entity, copy: Entity, retarget: impl Fn(Entity) -> Entity) -> Result<()> {
        let rename =
            |id: ComponentId| ComponentId { key: id.key.target().map(&retarget).map_or(id.key, Key::relation), ..id };
        let aspects = 0..self.storage.records.aspects();
        let archetypes = aspects.clone().map(|aspect| self.storage.records.place(aspect, original).archetype);
        let components = archetypes.flat_map(|id| self.storage.archetype(id).components());
        let blanks: Items = components.map(|id| Item { id: rename(id), value: Some(&[]) }).collect();
        self.change_entity(copy, &blanks, mode::PRESERVE)?;
        for aspect in aspects {
            let [from, to] = [original, copy].map(|entity| self.storage.records.place(aspect, entity));
            if from.archetype != NO_ARCHETYPE {
                self.storage.copy_row((from.archetype, from.row), (to.archetype, to.row), rename);
            }
        }
        Ok(())
    }
}
