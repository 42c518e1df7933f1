//! Spawning, reading and changing entities by id.

use super::catalog::Catalog;
use super::{Context, Id, Refusal, Result};
use crate::commands::{Items, Op, mode};
use crate::components::{Bytes, ComponentId, ComponentType, Item, Key};
use crate::entity::Entity;
use crate::error::Error;
use crate::storage::Label;
use crate::world::World;

/// A component with its value.
pub type Value<'a> = (Id, &'a Bytes);

/// What storing a value does where the entity has the component.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conflict {
    /// It is an error.
    Refuse,
    /// The value is overwritten.
    Replace,
}

fn item_of<'a>(world: &World, catalog: &Catalog, (id, value): Value<'a>) -> Result<Item<'a>> {
    let (id, known) = catalog.ordinary(id)?;
    known.check_size(value.len())?;
    id.key.target().map_or(Ok(()), |target| world.check_alive(target))?;
    let item = Item { id, value: Some(value) };
    Ok(world.check_item(&item).map(|()| item)?)
}

impl Context<'_> {
    /// Runs one command on a living entity, or queues it.
    pub(super) fn submit(&mut self, op: Op, mode: u8, entity: Entity, item: Option<Item>) -> Result<()> {
        self.world.check_alive(entity)?;
        let encoder = &mut self.kept.encoder;
        encoder.clear();
        encoder.begin(op, mode, entity.to_raw());
        item.into_iter().for_each(|item| _ = encoder.item(item));
        Ok(self.world.submit(encoder.reader())?)
    }

    /// Spawns `count` entities that have the values, and shows them to `spawned`.
    pub fn spawn<'v>(
        &mut self,
        count: usize,
        values: impl Iterator<Item = Result<Value<'v>>>,
        spawned: impl FnOnce(&[Entity]),
    ) -> Result<()> {
        let encoder = &mut self.kept.encoder;
        encoder.clear();
        encoder.begin(Op::Spawn, 0, 0);
        let mut ids = smallvec::SmallVec::<[ComponentId; 8]>::new();
        for value in values {
            let item = item_of(self.world, &self.kept.catalog, value?)?;
            if ids.contains(&item.id) {
                return Err(Error::Overlap(item.id).into());
            }
            ids.push(item.id);
            encoder.item(item);
        }
        let items: Items = encoder.reader().flat_map(|command| command.items()).collect();
        let is_quick = count == 1 && ids.len() <= Label::MAX_TYPES && ids.iter().all(|id| id.key == Key::PLAIN);
        let label = is_quick.then(|| Label::of(ids.iter().map(|id| id.ty)));
        let (storage, values) = (&mut self.world.storage, items.iter().filter_map(|item| item.value));
        match label.and_then(|label| storage.spawn_quick(label, |mut slots| values.for_each(|own| slots.write(own)))) {
            Some(entity) => spawned(&[entity]),
            None => spawned(&self.world.spawn_rows(count, &items)?),
        }
        Ok(())
    }

    /// Spawns a copy of an entity, and of its descendants if asked.
    pub fn duplicate(&mut self, entity: Entity, descendants: bool) -> Result<Entity> {
        Ok(self.world.copy_entity(entity, descendants)?)
    }

    /// Despawns an entity. Queued twice, or along with its parent, it still dies once and without complaint.
    pub fn despawn(&mut self, entity: Entity) -> Result<()> {
        self.submit(Op::Despawn, mode::ALLOW_DEAD, entity, None)
    }

    /// Whether the entity has the component, unless a queued change may yet alter that. A lender's flush would report
    /// a conflict as an exception, so the usual ones are found beforehand.
    fn holds_for_now(&self, entity: Entity, id: ComponentId) -> Option<bool> {
        (!self.world.is_locked() && self.world.is_alive(entity)).then(|| self.world.holds(entity, id))
    }

    /// Adds a component.
    pub fn store(&mut self, entity: Entity, value: Value, conflict: Conflict) -> Result<()> {
        let item = item_of(self.world, &self.kept.catalog, value)?;
        let mode = match (conflict, self.holds_for_now(entity, item.id)) {
            (Conflict::Refuse, Some(true)) => return Err(Error::Duplicate(entity, item.id).into()),
            (Conflict::Refuse, _) => 0,
            (Conflict::Replace, Some(true)) => mode::REPLACE | mode::EXISTING,
            (Conflict::Replace, _) => mode::REPLACE,
        };
        self.submit(Op::Change, mode, entity, Some(item))
    }

    /// Removes the components, one at least, that the id selects.
    pub fn remove(&mut self, entity: Entity, id: Id) -> Result<()> {
        let id = self.kept.catalog.ordinary(id)?.0;
        if self.holds_for_now(entity, id) == Some(false) {
            return Err(Error::Missing(entity, id).into());
        }
        self.submit(Op::Change, 0, entity, Some(Item { id, value: None }))
    }

    /// Whether the entity has a component that the id selects. A base may be any up the line.
    pub fn has(&self, entity: Entity, id: Id) -> Result<bool> {
        let id = self.kept.catalog.resolve(id)?.0;
        self.world.check_alive(entity)?;
        let base = id.key.target().filter(|_| id.ty == ComponentType::BASE);
        Ok(base.map_or_else(|| self.world.holds(entity, id), |base| self.world.inherits(entity, base)))
    }

    /// The address of a value of `size` bytes. One that is only read may be a base's.
    pub fn locate(&mut self, entity: Entity, id: Id, size: usize, writes: bool) -> Result<*mut u8> {
        let (id, known) = self.kept.catalog.ordinary(id)?;
        known.check_size(size)?;
        self.world.check_alive(entity)?;
        if id.key.is_wildcard() {
            return Err(Error::Wildcard(id).into());
        }
        let storage = &self.world.storage;
        let inherited = || storage.provider(storage.home(entity, ComponentType::BASE), id).filter(|_| !writes);
        let found = storage.cell(entity, id).or_else(|| storage.cell(inherited()?, id));
        let address = found.ok_or(Error::Missing(entity, id))?.address();
        if writes {
            self.world.lend(entity, id, self.world.storage.clock);
        }
        Ok(address)
    }

    /// The entity's components, relations and tags, as far as C has named their types.
    pub fn components(&self, entity: Entity) -> Result<impl Iterator<Item = Id>> {
        self.world.check_alive(entity)?;
        Ok(self.world.held(entity).filter(|&id| self.kept.catalog.shows(id)).map(Id::from))
    }

    /// The targets of the entity's relations of one type.
    pub fn targets(&self, entity: Entity, id: Id) -> Result<impl Iterator<Item = Entity>> {
        let ty = self.kept.catalog.plain(id)?.0;
        self.world.check_alive(entity)?;
        Ok(self.world.held(entity).filter(move |id| id.ty == ty).filter_map(|id| id.key.target()))
    }

    /// The core, if the entity lives in it.
    pub fn living(&self, entity: Entity) -> Result<&World> {
        Ok(self.world.check_alive(entity).map(|()| &*self.world)?)
    }

    /// Gives an entity a parent, or none.
    pub fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> Result<()> {
        parent.map_or(Ok(()), |parent| self.world.check_alive(parent))?;
        let id = ComponentId { ty: ComponentType::PARENT, key: parent.map_or(Key::PLAIN, Key::relation) };
        self.submit(Op::Attach, 0, child, Some(Item::blank(id)))
    }

    /// Makes an entity an instance of a base.
    pub fn set_base(&mut self, entity: Entity, base: Entity) -> Result<()> {
        self.world.check_alive(base)?;
        self.submit(Op::Inherit, 0, entity, Some(Item::blank(ComponentId::relation(ComponentType::BASE, base))))
    }

    /// Switches a plain component on or off.
    pub fn set_enabled(&mut self, entity: Entity, id: Id, enabled: bool) -> Result<()> {
        Ok(self.world.switch(entity, self.kept.catalog.plain(id)?.0, enabled)?)
    }

    /// Whether the entity has a plain component that is not switched off.
    pub fn is_enabled(&self, entity: Entity, id: Id) -> Result<bool> {
        let ty = self.kept.catalog.plain(id)?.0;
        Ok(self.has(entity, id)? && self.world.storage.switches.off(entity).all(|off| off != ty))
    }

    /// Queues structural changes until the matching `unlock`.
    pub fn lock(&mut self) -> Result<()> {
        if self.kept.locks == u32::from(u16::MAX) {
            return Err(Refusal::argument("the world has 65,535 locks; match each ferrecs_lock with a ferrecs_unlock"));
        }
        self.kept.locks += 1;
        self.take_lock();
        Ok(())
    }

    /// Releases a lock of `lock`, and never one of a loop or a callback.
    pub fn unlock(&mut self) -> Result<()> {
        let unmatched = || Refusal::argument("no ferrecs_lock is open; call ferrecs_unlock once for each");
        self.kept.locks = self.kept.locks.checked_sub(1).ok_or_else(unmatched)?;
        self.release_lock();
        Ok(())
    }
}
