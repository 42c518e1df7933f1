//! Creating entities, which happens at once even while the world is locked.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::World;
use super::copies::Originals;
use super::events::ABSTRACT;
use crate::commands::Items;
use crate::components::{ComponentType, Item};
use crate::entity::{Entity, MAX_ENTITIES};
use crate::error::{Error, Result};
use crate::storage::ArchetypeId;

/// Consecutive rows of a main archetype: its id and the first row.
type Spawned = (ArchetypeId, u32);

impl World {
    /// Spawns `count` entities straight into their archetypes. In each aspect, they get consecutive rows, unless
    /// they are instances that have relations to their own parts. Only then is the list not borrowed.
    pub(crate) fn spawn_rows(&mut self, count: usize, items: &[Item]) -> Result<Cow<'_, [Entity]>> {
        items.iter().try_for_each(|item| self.check_item(item))?;
        if count == 0 {
            return Ok(Cow::Borrowed(&[]));
        }
        let has_kin = items.iter().any(|item| matches!(item.id.ty, ComponentType::PARENT | ComponentType::BASE));
        let spawned = if has_kin {
            self.spawn_with_kin(count, items)
        } else {
            self.spawn_checked(count, items).map(|rows| (rows, None))
        };
        self.settle();
        let (rows, scattered) = spawned?;
        Ok(scattered.map_or_else(|| self.spawned(rows, count).into(), Cow::Owned))
    }

    /// Makes room for `count` more entities with `items`, so that spawning them moves no column.
    pub(crate) fn reserve_spawns(&mut self, count: usize, items: &[Item]) -> Result<()> {
        items.iter().try_for_each(|item| self.check_item(item))?;
        if count > MAX_ENTITIES - self.len() {
            return Err(Error::TooManyEntities);
        }
        if self.is_locked() {
            return Err(Error::Locked);
        }
        let mut stored: Items = items.iter().filter(|item| item.id.ty != ComponentType::PARENT).copied().collect();
        let has_parent = stored.len() < items.len();
        if let Some(base) = items.iter().rfind(|item| item.id.ty == ComponentType::BASE).and_then(|i| i.id.key.target())
        {
            self.check_base(base)?;
            let inherited = self.heritage(base, |id| items.iter().any(|item| id.selects(item.id)));
            stored.extend(inherited.into_iter().map(Item::blank));
        }
        if count == 0 {
            return Ok(());
        }
        let outcome = self.make_room_for_spawns(count, &stored).and_then(|_| self.reserve_sparse(&stored, count));
        let outcome = outcome.and_then(|_| if has_parent { self.storage.reserve_tree() } else { Ok(()) });
        self.settle();
        outcome
    }

    /// Reserves the records and the rows of new entities, and names the segments that have those, the main one first.
    fn make_room_for_spawns(&mut self, count: usize, items: &[Item]) -> Result<SmallVec<[ArchetypeId; 4]>> {
        let mut homes = self.homes_of(items);
        // Records never shrink, so they wait until the columns, which are likelier to be refused, are there.
        homes[0] = self.make_room(homes[0], count)?;
        self.storage.reserve_entities(count)?;
        for other in &mut homes[1..] {
            *other = self.make_room(*other, count)?;
        }
        Ok(homes)
    }

    pub(super) fn spawned(&self, (home, first): Spawned, count: usize) -> &[Entity] {
        &self.storage.archetype(home).entities()[first as usize..][..count]
    }

    pub(super) fn spawn_checked(&mut self, count: usize, items: &[Item]) -> Result<Spawned> {
        if count > MAX_ENTITIES - self.len() {
            return Err(Error::TooManyEntities);
        }
        let homes = self.make_room_for_spawns(count, items)?;
        let (home, others) = (homes[0], &homes[1..]);
        let has_sparse = self.reserve_sparse(items, count)?;
        let types = &self.storage.types;
        let is_first = |n: usize| items[..n].iter().all(|earlier| earlier.id != items[n].id);
        let watched = (0..items.len())
            .filter(|&n| types.get(items[n].id.ty).watched() != 0 && items[n].value.is_some() && is_first(n));
        let watched: Items = watched.map(|n| items[n]).collect();
        self.reserve_events(count.saturating_mul(watched.len()))?;
        let first = self.storage.spawn(home, count, items);
        for &id in others {
            self.storage.join(home, count, id, items);
        }
        for row in (first as usize..first as usize + count).take_while(|_| has_sparse || !watched.is_empty()) {
            let entity = self.storage.archetype(home).entities()[row];
            if has_sparse {
                self.storage.change_sparse(entity, items);
            }
            watched.iter().for_each(|item| self.announce_added(entity, item.id));
        }
        Ok((home, first))
    }

    /// Spawns entities whose items name a parent, a base or both. It lists them if they have left their first rows.
    fn spawn_with_kin(&mut self, count: usize, items: &[Item]) -> Result<(Spawned, Option<Vec<Entity>>)> {
        let kin = |ty| items.iter().rev().find(|item| item.id.ty == ty).and_then(|item| item.id.key.target());
        let (parent, base) = (kin(ComponentType::PARENT), kin(ComponentType::BASE));
        parent.map_or(Ok(()), |parent| self.check_alive(parent))?;
        base.map_or(Ok(()), |base| self.check_base(base))?;
        let mut stored: Items = items.iter().filter(|item| item.id.ty != ComponentType::PARENT).copied().collect();
        stored.extend(parent.filter(|&parent| self.holds(parent, ABSTRACT)).map(|_| Item::blank(ABSTRACT)));
        let (mut parts, mut scatters) = (base.map(|base| self.parts_of(base, None)), false);
        if let Some(parts) = &mut parts {
            let ids = self.heritage(parts.list[0].entity, |id| items.iter().any(|item| id.selects(item.id)));
            scatters = ids.iter().any(|&id| parts.is_inner_relation(id));
            stored.extend(ids.iter().copied().filter(|&id| !parts.is_inner_relation(id)).map(Item::blank));
            parts.list[0].ids = ids;
        }
        let each = parts.as_ref().map_or(1, |parts| parts.list.len());
        if each > 1 || parent.is_some() {
            self.storage.reserve_entities(count.saturating_mul(each))?;
            self.storage.reserve_tree()?;
        }
        let spawned = self.spawn_checked(count, &stored)?;
        let roots = SmallVec::<[Entity; 8]>::from_slice(self.spawned(spawned, count));
        parent.into_iter().for_each(|parent| roots.iter().for_each(|&root| self.storage.attach(root, parent)));
        let outcome = parts.map_or(Ok(()), |parts| self.fill_instances(parts, &roots));
        match outcome.and_then(|()| self.pass_on_parts(&roots)) {
            Ok(()) => Ok((spawned, scatters.then(|| roots.into_vec()))),
            Err(error) => self.despawn_list(roots).and(Err(error)),
        }
    }

    /// Gives new instances the values that `parts` lists for them, and parts of their own.
    fn fill_instances(&mut self, mut parts: Originals, roots: &[Entity]) -> Result<()> {
        let (each, is_abstract) = (parts.list.len() - 1, self.holds(roots[0], ABSTRACT));
        self.with_bare(roots.len() * each, |world, bare| {
            let mut copies = SmallVec::<[Entity; 8]>::new();
            copies.try_reserve(roots.len() + bare.len()).map_err(|_| Error::OutOfMemory)?;
            for (n, &root) in roots.iter().enumerate() {
                copies.push(root);
                copies.extend_from_slice(&bare[n * each..][..each]);
            }
            (1..=each).for_each(|position| world.list_heritage(&mut parts, &copies, position, is_abstract));
            world.fill_copies(&parts, &copies)
        })
    }
}
