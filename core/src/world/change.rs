//! Adding and removing components on one entity.

use smallvec::SmallVec;

use super::World;
use crate::commands::{Command, Items, mode};
use crate::components::{AspectId, ComponentType, Item};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::{ArchetypeId, Label};

impl World {
    /// The aspects that store the items, each once.
    pub(super) fn aspects_of(&self, items: &[Item]) -> SmallVec<[AspectId; 4]> {
        let mut aspects: SmallVec<_> = items.iter().map(|item| self.storage.types.aspect(item.id.ty)).collect();
        aspects.sort_unstable();
        aspects.dedup();
        aspects
    }

    /// Runs a `Change` command, along a cached edge if it only adds or only removes plain components.
    #[inline]
    pub(super) fn run_change(&mut self, command: Command) -> Result<()> {
        let (entity, words) = (command.subject(), command.item_words());
        if words.len() <= Label::MAX_TYPES && words.iter().all(|&[_, key]| key == 0) {
            let label = Label::of(words.iter().map(|&[head, _]| ComponentType(head as u16)));
            let removals = command.items().filter(|item| item.value.is_none()).count();
            let mut values = command.items().filter_map(|item| item.value);
            let done = match removals {
                0 => {
                    self.storage.change_quick::<true>(entity, label, |_, slot| slot.write(values.next().unwrap_or(&[])))
                }
                _ if removals == words.len() => self.storage.change_quick::<false>(entity, label, |_, _| {}),
                _ => false,
            };
            if done {
                return Ok(());
            }
        }
        self.change_entity(entity, &command.items().collect::<Items>(), command.mode())
    }

    /// Applies all of `items` in one step, or none.
    pub(super) fn change_entity(&mut self, entity: Entity, items: &[Item], mode: u8) -> Result<()> {
        if !self.is_alive(entity) {
            return self.tolerate_dead(entity, mode);
        }
        let mut overwritten = Items::new();
        for (n, item) in items.iter().enumerate() {
            match (item.value.is_some(), self.holds(entity, item.id)) {
                (true, true) if mode & mode::REPLACE != 0 => overwritten.push(*item),
                (true, true) if mode & mode::PRESERVE == 0 => return Err(Error::Duplicate(entity, item.id)),
                (false, false) if mode & mode::ALLOW_ABSENT == 0 => return Err(Error::Missing(entity, item.id)),
                _ => {}
            }
            if mode == 0 && items[..n].iter().any(|earlier| earlier.id.overlaps(item.id)) {
                return Err(Error::Overlap(item.id));
            }
        }
        let mut moves = SmallVec::<[(ArchetypeId, ArchetypeId); 2]>::new();
        for aspect in self.aspects_of(items) {
            let from = self.storage.records.place(aspect, entity).archetype;
            let to = self.destination(aspect, from, items);
            if to != from {
                moves.push((from, self.make_room(to, 1)?));
            }
        }
        for (from, to) in moves {
            self.storage.move_entity(entity, from, to, items);
        }
        for item in overwritten {
            let place = self.storage.records.place(self.storage.types.aspect(item.id.ty), entity);
            self.storage.overwrite(place.archetype, place.row, 1, item.id, item.value.unwrap_or_default());
        }
        self.note_dead_targets(items);
        Ok(())
    }
}
