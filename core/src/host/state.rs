//! What a world keeps beside its rows: names, tags' texts, resources, enabled bits, kin and change stamps.

use super::{HostWorld, SparseArrays};
use crate::components::{Cleanup, ComponentId, ComponentType, Event, Key};
use crate::entity::Entity;
use crate::error::Result;
use crate::queries::Clause;
use crate::world::{Cascade, Since};

impl HostWorld {
    /// The entity's name, in UTF-16.
    pub fn name(&self, entity: Entity) -> Option<&[u16]> {
        self.world.names.of(entity)
    }

    /// Gives or clears a name.
    pub fn rename(&mut self, entity: Entity, name: Option<&[u16]>) -> Result<()> {
        self.world.rename(entity, name)
    }

    /// The entity at a path of names below `origin` or, given none, from a root.
    pub fn lookup(&self, origin: Option<Entity>, path: &[u16]) -> Option<Entity> {
        self.world.lookup_units(origin, path)
    }

    /// Records or forgets the text of a key, which comes before any tag has that key.
    pub fn set_tag_text(&mut self, key: Key, text: Option<&[u16]>) {
        self.world.tags.set(key, text);
    }

    /// The handle of a resource's block, which is zero for a type without data.
    pub fn find_resource(&self, ty: ComponentType) -> Option<u32> {
        self.world.storage.resource(ty).map(|cell| cell.place().0)
    }

    /// The types of the resources.
    pub fn resource_types(&mut self) -> &[u32] {
        self.listing = self.world.storage.resources().map(|(ty, _)| ty.0.into()).collect();
        &self.listing
    }

    /// Adds a resource, whose value the host writes next, or removes it. Gives whether that has changed anything.
    pub fn have_resource(&mut self, ty: ComponentType, has: bool) -> Result<bool> {
        if has { self.world.storage.add_resource(ty) } else { Ok(self.world.storage.remove_resources(|own| own == ty)) }
    }

    /// Switches a plain component on or off.
    pub fn switch(&mut self, entity: Entity, ty: ComponentType, enabled: bool) -> Result<()> {
        self.world.switch(entity, ty, enabled)
    }

    /// Makes instances read the type from their base.
    pub fn share(&mut self, ty: ComponentType) -> Result<()> {
        self.world.share_type(ty)
    }

    /// Says how the type's relations behave.
    pub fn configure_relation(&mut self, ty: ComponentType, cleanup: Cleanup, exclusive: bool) -> Result<()> {
        self.world.configure_type(ty, cleanup, exclusive)
    }

    /// The entities that have a relation of a type to `target`.
    pub fn sources(&mut self, target: Entity, ty: ComponentType) -> &[Entity] {
        self.world.list_sources(target, ty, &mut self.sources);
        &self.sources
    }

    /// Gives an entity a parent, or none, if that needs no memory and is no mistake.
    #[inline]
    pub fn attach_quick(&mut self, child: Entity, parent: Option<Entity>) -> bool {
        let (world, tree) = (&self.world, &self.world.storage.tree);
        let fits = |parent| {
            let has_room = |entity| tree.covers(entity) && world.storage.records.has_flags_for(entity);
            world.is_alive(parent) && has_room(child) && has_room(parent) && tree.is_plainly_outside(child, parent)
        };
        let quick =
            !world.is_locked() && world.is_alive(child) && parent.is_none_or(fits) && world.only_relinks(child, parent);
        match parent {
            Some(parent) if quick => self.world.storage.attach(child, parent),
            None if quick => self.world.storage.tree.detach(child.index()),
            _ => {}
        }
        quick
    }

    /// A number that changes whenever `plan_cascade` might answer differently.
    pub fn cascade_version(&self, query: u32, result: ComponentType) -> u64 {
        self.world.cascade_version(query, result)
    }

    /// Orders the query's rows parents first, each with its nearest ancestor that has `result`.
    pub fn plan_cascade(&mut self, query: u32, result: ComponentId) -> &Cascade {
        self.world.plan_cascade(query, result, &mut self.cascade);
        &self.cascade
    }

    /// A stamp that is later than every change so far, and earlier than every one to come.
    pub fn next_stamp(&mut self) -> u64 {
        self.world.storage.next_stamp()
    }

    /// Starts keeping change stamps for a type whose changes a system will ask for.
    pub fn track(&mut self, ty: ComponentType) -> Result<()> {
        self.world.track(ty).map(|()| self.world.follow(ty))
    }

    /// Keeps a type's change stamps from now on, and gives the handle of their words.
    pub fn log_changes(&mut self, ty: ComponentType) -> Result<u32> {
        self.world.storage.log_changes(ty, false)?;
        Ok(self.world.storage.changes.get(ty).map_or(0, |log| log.handle()))
    }

    /// Takes note that write access to a component of these entities was handed out, with a stamp.
    pub fn lend(&mut self, entities: &[Entity], id: ComponentId, stamp: u64) {
        for &entity in entities {
            if self.world.is_alive(entity) && self.world.holds(entity, id) {
                self.world.lend(entity, id, stamp);
            }
        }
    }

    /// The living entities to whose plain component of a type write access has been handed out since the last call.
    pub fn take_lent(&mut self, ty: ComponentType) -> &[Entity] {
        let (storage, lent) = (&mut self.world.storage, &mut self.sources);
        lent.clear();
        if let Some(log) = storage.changes.get_mut(ty) {
            log.take_lent(|index| lent.push(storage.records.entity_at(index)));
        }
        lent.retain(|&entity| storage.records.find(entity).is_some());
        lent
    }

    /// Whether a row of an archetype has a component that was written since a stamp, or has arrived with one.
    pub fn changed_since(&mut self, archetype: u32, id: ComponentId, since: Since) -> Result<bool> {
        let (mut changed, storage) = (self.world.changed_since(Clause::Changed, id, since)?, &self.world.storage);
        if storage.archetype(archetype).arrived >= changed.from {
            changed.from = 0;
        }
        let is_idle =
            |log: &crate::storage::ChangeLog| id.key == Key::PLAIN && log.written_from(changed.from).next().is_none();
        let entities = storage.archetype(archetype).entities();
        Ok(!storage.changes.get(id.ty).is_some_and(is_idle)
            && entities.iter().any(|&entity| changed.holds_for(entity, storage)))
    }

    /// The entities that have lost a component of a type since a system's last run.
    pub fn removed_since(&mut self, ty: ComponentType, since: Since) -> Result<&[Entity]> {
        self.world.list_removed(ty, since, &mut self.sources).map(|()| &*self.sources)
    }

    /// Keeps a type out of this world's archetypes.
    pub fn make_sparse(&mut self, ty: ComponentType) -> Result<()> {
        self.world.make_type_sparse(ty)
    }

    /// The arrays of a type's sparse set, if it has one.
    pub fn sparse_arrays(&self, ty: ComponentType) -> Option<SparseArrays> {
        self.world.storage.sparse_arrays(ty)
    }

    /// The types of an entity's components, by aspect and then by rank.
    pub fn types_of(&mut self, entity: Entity) -> &[u32] {
        self.listing.clear();
        if self.world.is_alive(entity) {
            self.listing.extend(self.world.held(entity).map(|id| u32::from(id.ty.0)));
            self.listing.dedup();
        }
        &self.listing
    }

    /// Has overwrites of a type keep what they replace, for `replaced`.
    pub fn keep_replaced(&mut self, ty: ComponentType) {
        self.world.storage.types.entry(ty).keeps_replaced = true;
    }

    /// The block and the row of the value that was replaced, if the observer that is due hears of an overwrite.
    pub fn replaced(&self, ty: ComponentType) -> Option<(u32, u32)> {
        self.world.events.replaced.map(|slot| (self.world.storage.replaced.block(ty), slot))
    }

    /// Where a type stands in the order of first use, which a snapshot keeps. Zero if it has not been stored.
    pub fn rank(&self, ty: ComponentType) -> u32 {
        self.world.storage.types.rank(ty).into()
    }

    /// Raises the events for rows whose component the host has overwritten.
    pub fn announce_set(&mut self, archetype: u32, rows: std::ops::Range<usize>, id: ComponentId) {
        if self.world.storage.types.watches(id.ty, Event::Set) {
            for row in rows {
                self.world.announce(Event::Set, self.world.storage.archetype(archetype).entities()[row], id);
            }
        }
    }
}
