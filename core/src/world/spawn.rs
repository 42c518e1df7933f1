//! Creating entities, which happens at once even while the world is locked.

use super::World;
use super::needs::Needs;
use crate::commands::Items;
use crate::components::{ComponentType, Item};
use crate::entity::{Entity, MAX_ENTITIES};
use crate::error::{Error, Result};
use crate::storage::ArchetypeId;

/// Consecutive rows of a main archetype: its id and the first row.
type Spawned = (ArchetypeId, u32);

impl World {
    /// Spawns `count` entities straight into their archetypes. In each aspect, they get consecutive rows.
    pub(crate) fn spawn_rows(&mut self, count: usize, items: &[Item]) -> Result<&[Entity]> {
        items.iter().try_for_each(|item| self.check_item(item))?;
        if count == 0 {
            return Ok(&[]);
        }
        let has_kin = items.iter().any(|item| matches!(item.id.ty, ComponentType::PARENT | ComponentType::BASE));
        let spawned = if has_kin { self.spawn_with_kin(count, items) } else { self.spawn_checked(count, items) };
        self.settle();
        Ok(self.spawned(spawned?, count))
    }

    pub(super) fn spawned(&self, (home, first): Spawned, count: usize) -> &[Entity] {
        &self.storage.archetype(home).entities()[first as usize..][..count]
    }

    pub(super) fn spawn_checked(&mut self, count: usize, items: &[Item]) -> Result<Spawned> {
        if count > MAX_ENTITIES - self.len() {
            return Err(Error::TooManyEntities);
        }
        let mut homes = self.homes_of(items);
        // Records never shrink, so they wait until the columns, which are likelier to be refused, are there.
        let (home, others) = (self.make_room(homes[0], count)?, &mut homes[1..]);
        self.storage.reserve_entities(count)?;
        for other in &mut *others {
            *other = self.make_room(*other, count)?;
        }
        let types = &self.storage.types;
        let is_first = |n: usize| items[..n].iter().all(|earlier| earlier.id != items[n].id);
        let watched = (0..items.len())
            .filter(|&n| types.get(items[n].id.ty).watched() != 0 && items[n].value.is_some() && is_first(n));
        let watched: Items = watched.map(|n| items[n]).collect();
        self.reserve_events(count.saturating_mul(watched.len()))?;
        let first = self.storage.spawn(home, count, items);
        for &id in &*others {
            self.storage.join(home, count, id, items);
        }
        for row in (first as usize..first as usize + count).take_while(|_| !watched.is_empty()) {
            let entity = self.storage.archetype(home).entities()[row];
            watched.iter().for_each(|item| self.announce_added(entity, item.id));
        }
        Ok((home, first))
    }

    /// Spawns entities whose items name a parent, a base or both.
    fn spawn_with_kin(&mut self, count: usize, items: &[Item]) -> Result<Spawned> {
        let kin = |ty| items.iter().rev().find(|item| item.id.ty == ty).and_then(|item| item.id.key.target());
        let (parent, base) = (kin(ComponentType::PARENT), kin(ComponentType::BASE));
        parent.map_or(Ok(()), |parent| self.check_alive(parent))?;
        base.map_or(Ok(()), |base| self.check_base(base))?;
        let mut stored: Items = items.iter().filter(|item| item.id.ty != ComponentType::PARENT).copied().collect();
        let inherited =
            base.map(|base| self.heritage(base, |id| items.iter().any(|item| id.selects(item.id)))).unwrap_or_default();
        stored.extend(inherited.iter().copied().map(Item::blank));
        let parts = base.map(|base| self.parts_of(base, None)).unwrap_or_default();
        if !parts.is_empty() {
            let mut needs = Needs::default();
            self.plan_spawn(count, &stored, &mut needs);
            self.reserve_with_parts(needs, count, &parts, count)?;
        } else if parent.is_some() {
            self.storage.reserve_entities(count)?;
            self.storage.reserve_tree()?;
        }
        let spawned = self.spawn_checked(count, &stored)?;
        for position in 0..count {
            let entity = self.spawned(spawned, count)[position];
            parent.into_iter().for_each(|parent| self.storage.attach(entity, parent));
            base.into_iter()
                .for_each(|base| inherited.iter().for_each(|&id| self.storage.copy_value((base, id), (entity, id))));
        }
        for position in (0..count).take_while(|_| !parts.is_empty()) {
            self.instantiate_parts(self.spawned(spawned, count)[position], &parts)?;
        }
        Ok(spawned)
    }
}
