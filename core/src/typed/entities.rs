//! Spawning, reading and changing single entities.

use super::changes::{Bundle, Changes, id_of, items_of, label_of};
use crate::commands::{Op, mode};
use crate::components::{Component, ComponentId, ComponentType, Item, Key};
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::{Label, QuickOutcome, bytes_of};
use crate::world::World;

impl World {
    pub(super) fn submit_one(&mut self, op: Op, mode: u8, subject: u64, items: &[Item]) -> Result<()> {
        let outcome = self.with_encoder(|world, encoder| {
            encoder.begin(op, mode, subject);
            items.iter().for_each(|&item| _ = encoder.item(item));
            world.submit(encoder.reader())
        });
        self.drain(outcome)
    }

    /// Whether a change needs nothing but the storage: it is neither queued nor heard of.
    #[inline]
    fn is_direct(&self) -> bool {
        !self.is_locked() && !self.storage.types.any_watched()
    }

    /// Spawns an entity straight into the archetype of `components`, a tuple.
    #[inline]
    pub fn spawn(&mut self, components: impl Bundle) -> Result<Entity> {
        let label = label_of(&components)?;
        let spawned = self.storage.spawn_quick(label, |mut cells| components.values(|value| cells.write(value)));
        spawned.map_or_else(|| self.spawn_slowly(&items_of(&components)?), Ok)
    }

    fn spawn_slowly(&mut self, items: &[Item]) -> Result<Entity> {
        let spawned = self.spawn_rows(1, items).map(|entities| entities[0]);
        self.drain(spawned)
    }

    /// Spawns `count` entities that all have the components which `template` adds.
    pub fn spawn_many(&mut self, count: usize, template: &Changes) -> Result<Vec<Entity>> {
        let spawned = self.spawn_rows(count, &template.items()?).map(std::borrow::Cow::into_owned);
        self.drain(spawned)
    }

    /// Makes room for `count` more entities with the components which `template` adds, so that spawning them moves no
    /// column. A locked world refuses.
    pub fn reserve_many(&mut self, count: usize, template: &Changes) -> Result<()> {
        self.reserve_spawns(count, &template.items()?)
    }

    /// Despawns an entity and removes every relation to it.
    pub fn despawn(&mut self, entity: Entity) -> Result<()> {
        if self.is_direct() && self.storage.despawn_quick(entity) {
            return Ok(());
        }
        self.submit_one(Op::Despawn, 0, entity.to_raw(), &[])
    }

    /// Despawns an entity unless it is dead or about to be, and says whether this call did. Changes queued
    /// for the entity afterwards are skipped.
    pub fn try_despawn(&mut self, entity: Entity) -> Result<bool> {
        let first = self.is_alive(entity) && !self.is_despawning(entity);
        self.submit_one(Op::Despawn, mode::ALLOW_DEAD, entity.to_raw(), &[]).map(|()| first)
    }

    /// Despawns every entity that has a `T` which `key` selects.
    pub fn despawn_all_with<T: Component>(&mut self, key: Key) -> Result<()> {
        self.submit_one(Op::DespawnWith, 0, 0, &[Item { id: id_of::<T>(key)?, value: None }])
    }

    /// Adds a plain component that the entity lacks.
    pub fn add<T: Component>(&mut self, entity: Entity, value: T) -> Result<()> {
        self.add_keyed(entity, Key::PLAIN, value)
    }

    /// Adds a relation or a link that the entity lacks.
    pub fn add_keyed<T: Component>(&mut self, entity: Entity, key: Key, value: T) -> Result<()> {
        let (id, value) = (id_of::<T>(key)?, bytes_of(&value));
        if self.is_direct()
            && self.storage.change_quick::<true>(entity, Label::one(id), true, |mut cells| cells.write(value))
                == QuickOutcome::DONE
        {
            return Ok(());
        }
        self.submit_one(Op::Change, 0, entity.to_raw(), &[Item { id, value: Some(value) }])
    }

    /// Removes a plain component that the entity has.
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Result<()> {
        self.remove_keyed::<T>(entity, Key::PLAIN)
    }

    /// Removes the components, one at least, that `key` selects.
    pub fn remove_keyed<T: Component>(&mut self, entity: Entity, key: Key) -> Result<()> {
        let id = id_of::<T>(key)?;
        if self.is_direct()
            && self.storage.change_quick::<false>(entity, Label::one(id), true, |_| {}) == QuickOutcome::DONE
        {
            return Ok(());
        }
        self.submit_one(Op::Change, 0, entity.to_raw(), &[Item { id, value: None }])
    }

    /// Makes all of `changes` in one move, or none.
    pub fn change(&mut self, entity: Entity, changes: &Changes) -> Result<()> {
        self.submit_one(Op::Change, changes.mode, entity.to_raw(), &changes.items()?)
    }

    /// Keeps plain `T`s and relations of type `T` out of archetypes, so that adding or removing one moves no row.
    /// This has to come before the first add or query.
    pub fn make_sparse<T: Component>(&mut self) -> Result<()> {
        self.make_type_sparse(ComponentType::of::<T>()?)
    }

    /// Whether the entity lives and has a plain `T`.
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.has_keyed::<T>(entity, Key::PLAIN)
    }

    /// Whether the entity lives and has a `T` that `key` selects.
    pub fn has_keyed<T: Component>(&self, entity: Entity, key: Key) -> bool {
        self.is_alive(entity) && id_of::<T>(key).is_ok_and(|id| self.holds(entity, id))
    }

    /// The entity's plain `T`.
    pub fn get<T: Component>(&self, entity: Entity) -> Result<&T> {
        self.get_keyed(entity, Key::PLAIN)
    }

    /// The entity's `T` with exactly this key.
    pub fn get_keyed<T: Component>(&self, entity: Entity, key: Key) -> Result<&T> {
        self.storage.value(entity, key)
    }

    /// The entity's plain `T`, to write.
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Result<&mut T> {
        self.get_keyed_mut(entity, Key::PLAIN)
    }

    /// The entity's `T` with exactly this key, to write.
    pub fn get_keyed_mut<T: Component>(&mut self, entity: Entity, key: Key) -> Result<&mut T> {
        if !self.storage.changes.is_empty() && !key.is_wildcard() && self.has_keyed::<T>(entity, key) {
            self.lend(entity, id_of::<T>(key)?, self.storage.clock);
        }
        self.storage.value_mut(entity, key)
    }

    /// The entity's components in all aspects. A dead entity has none.
    pub fn components(&self, entity: Entity) -> impl Iterator<Item = ComponentId> {
        self.is_alive(entity).then(|| self.held(entity)).into_iter().flatten().filter(|id| id.ty != ComponentType::BASE)
    }

    /// The entity's name.
    pub fn name(&self, entity: Entity) -> Option<String> {
        self.names.of(entity).map(String::from_utf16_lossy)
    }

    /// Gives an entity a name that none of its siblings has, or none. This never waits for an unlock.
    pub fn set_name(&mut self, entity: Entity, name: Option<&str>) -> Result<()> {
        self.rename(entity, name.map(|name| name.encode_utf16().collect::<Vec<_>>()).as_deref())
    }

    /// The root that has a name, or else the only entity that has it, or what a path leads to from there.
    pub fn named(&self, name: &str) -> Option<Entity> {
        self.lookup_units(None, &name.encode_utf16().collect::<Vec<_>>())
    }

    /// The descendant at a path such as `"turret/barrel"`. An instance's part goes by the name of its base.
    pub fn lookup(&self, origin: Entity, path: &str) -> Option<Entity> {
        self.lookup_units(Some(origin), &path.encode_utf16().collect::<Vec<_>>())
    }

    /// Whether the entity has a plain `T` that is not switched off.
    pub fn is_enabled<T: Component>(&self, entity: Entity) -> bool {
        self.has::<T>(entity) && self.storage.switches.off(entity).all(|ty| Ok(ty) != ComponentType::of::<T>())
    }

    /// Switches the entity's plain `T` on or off. Queries do not look at this.
    pub fn set_enabled<T: Component>(&mut self, entity: Entity, enabled: bool) -> Result<()> {
        self.switch(entity, ComponentType::of::<T>()?, enabled)
    }
}
