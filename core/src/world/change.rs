//! Adding, overwriting, removing and switching off components on one entity.

use smallvec::SmallVec;

use super::World;
use super::archetypes::Signature;
use super::events::ABSTRACT;
use crate::commands::{Items, mode};
use crate::components::{AspectId, Bytes, ComponentId, ComponentType, Event, Item, MAIN};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::{ArchetypeId, flag};

impl World {
    /// The aspects that store the items, each once.
    pub(super) fn aspects_of(&self, items: &[Item]) -> SmallVec<[AspectId; 4]> {
        let mut aspects: SmallVec<_> = items.iter().map(|item| self.storage.types.aspect(item.id.ty)).collect();
        aspects.sort_unstable();
        aspects.dedup();
        aspects
    }

    /// Overwrites a component, if the entity has it.
    pub(super) fn overwrite_existing(&mut self, entity: Entity, id: ComponentId, value: &Bytes) -> bool {
        if !self.is_alive(entity) {
            return false;
        }
        let present = self.overwrite_and_announce(entity, id, value);
        if present {
            self.storage.note_written(entity, id);
        }
        present
    }

    /// The same for a living entity, without a new stamp.
    #[inline]
    pub(super) fn overwrite_and_announce(&mut self, entity: Entity, id: ComponentId, value: &Bytes) -> bool {
        let replaced = self.storage.types.get(id.ty).keeps_replaced.then(|| self.keep_replaced(entity, id)).flatten();
        let present = self.storage.overwrite(entity, id, value);
        if present {
            self.announce(Event::Set, entity, id);
            replaced.into_iter().for_each(|slot| self.events.give_replaced(slot));
        }
        present
    }

    /// Whether a living entity can take the change.
    pub(super) fn check_change(&self, entity: Entity, items: &[Item], mode: u8) -> Result<()> {
        for (n, item) in items.iter().enumerate() {
            let (adds, held) = (item.value.is_some(), self.holds(entity, item.id));
            match (adds, held) {
                (true, true) if mode & (mode::PRESERVE | mode::REPLACE) == 0 => {
                    return Err(Error::Duplicate(entity, item.id));
                }
                (true, false) if mode & mode::EXISTING != 0 => return Err(Error::Missing(entity, item.id)),
                (false, false) if mode & mode::ALLOW_ABSENT == 0 => return Err(Error::Missing(entity, item.id)),
                (false, true) if item.id.selects(ABSTRACT) && self.has_instances(entity) => {
                    return Err(Error::BaseInUse(entity));
                }
                _ => {}
            }
            if mode & !mode::ALLOW_DEAD == 0 && items[..n].iter().any(|earlier| earlier.id.overlaps(item.id)) {
                return Err(Error::Overlap(item.id));
            }
        }
        Ok(())
    }

    /// The archetypes that `items` take a living entity from and to, in each aspect where those differ.
    #[inline]
    pub(super) fn moves_of(&mut self, entity: Entity, items: &[Item]) -> SmallVec<[(ArchetypeId, ArchetypeId); 2]> {
        let records = &self.storage.records;
        let universal =
            records.flags(entity) & flag::OUTSIDE != 0 && items.iter().any(|item| item.id.ty.is_universal());
        let aspects = if universal { (0..records.aspects()).collect() } else { self.aspects_of(items) };
        let mut moves = SmallVec::new();
        for aspect in aspects {
            let [from, main] = [aspect, MAIN].map(|aspect| self.storage.records.place(aspect, entity).archetype);
            let to = self.destination(aspect, from, main, items);
            if to != from {
                moves.push((from, to));
            }
        }
        moves
    }

    /// Applies all of `items` in one step, or none.
    pub(super) fn change_entity(&mut self, entity: Entity, items: &[Item], mode: u8) -> Result<()> {
        if !self.is_alive(entity) {
            self.tolerate_dead(entity, mode)
        } else if self.may_change_others(entity, items) {
            self.change_base(entity, items, mode)
        } else {
            self.change_alone(entity, items, mode)
        }
    }

    /// The same for a living entity, without what follows for its descendants and variants.
    pub(super) fn change_alone(&mut self, entity: Entity, items: &[Item], mode: u8) -> Result<()> {
        self.check_change(entity, items, mode)?;
        let additions = items.iter().filter(|item| item.value.is_some());
        let (present, added): (Items, Items) = additions.copied().partition(|item| self.holds(entity, item.id));
        let mut moves =
            if self.change_in_place(entity, items)? { SmallVec::new() } else { self.moves_of(entity, items) };
        for (_, to) in &mut moves {
            *to = self.make_room(*to, 1)?;
        }
        let has_sparse = self.reserve_sparse(items, 1)?;
        let leaves_bases = items.iter().any(|item| item.value.is_none() && item.id.selects(ABSTRACT));
        let leaves_bases = leaves_bases && self.holds(entity, ABSTRACT);
        moves.iter().for_each(|&(from, to)| self.storage.move_entity(entity, from, to, items));
        if has_sparse {
            self.storage.change_sparse(entity, items);
        }
        if leaves_bases {
            self.announce_concrete(entity, |id| added.iter().any(|item| item.id == id));
        }
        added.iter().for_each(|item| self.announce_added(entity, item.id));
        for item in present.iter().filter(|_| mode & mode::REPLACE != 0) {
            self.overwrite_existing(entity, item.id, item.value.unwrap_or_default());
        }
        if self.storage.records.flags(entity) & flag::SWITCHED != 0 {
            let off = self.storage.switches.off(entity).map(ComponentId::plain);
            let gone: Signature = off.filter(|&id| !self.holds(entity, id)).collect();
            self.storage.switches.reset(entity, |ty| gone.contains(&ComponentId::plain(ty)));
        }
        if (has_sparse || !moves.is_empty()) && self.was_base(entity) {
            self.queries.rematch_instances(&[entity], &mut self.storage);
        }
        Ok(())
    }

    /// Switches a plain component on or off. This is no structural change, so it never waits for an unlock.
    pub(crate) fn switch(&mut self, entity: Entity, ty: ComponentType, enabled: bool) -> Result<()> {
        self.check_alive(entity)?;
        if !self.holds(entity, ComponentId::plain(ty)) {
            return Err(Error::Missing(entity, ComponentId::plain(ty)));
        }
        if enabled {
            self.storage.switches.reset(entity, |other| other == ty);
            return Ok(());
        }
        self.storage.switch_off(entity, ty)
    }
}
