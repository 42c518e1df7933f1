//! What a host keeps about entities beside their rows: names, enabled bits, kin and change stamps.

use super::HostWorld;
use crate::components::{Cleanup, ComponentId, ComponentType, Event};
use crate::entity::Entity;
use crate::error::Result;
use crate::world::{Cascade, ChangeQuery};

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
    pub fn track(&mut self, ty: ComponentType) {
        self.world.follow(ty);
    }

    /// Takes note that write access to a column was handed out, now or in the system run with this stamp.
    pub fn stamp(&mut self, archetype: u32, id: ComponentId, stamp: Option<u64>) {
        self.world.stamp(archetype, id, stamp.unwrap_or(self.world.storage.clock));
    }

    /// Whether a component has changed for an entity of the archetype or, given none, for any of them.
    pub fn changed_since(&mut self, archetype: u32, entity: Option<Entity>, query: ChangeQuery) -> bool {
        match entity {
            Some(entity) => self.world.changed_for(archetype, entity, query),
            None => self.world.changed_since(archetype, query),
        }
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
