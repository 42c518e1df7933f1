//! Overwrites that a locked world shows at once, and that still land in the order of the calls.
//!
//! Such a write is in its column and in the queue, where its command holds the value that it replaced. Before a
//! flush gets to the commands, it swaps each with its cell, the last first. The columns are then as they were, and
//! each command holds what it is to store, including what was written through a reference after it.

use super::World;
use crate::commands::{Command, Offset, Op, Queue, mode};
use crate::components::ComponentId;
use crate::entity::Entity;

#[derive(Clone, Copy)]
pub(super) struct Store {
    entity: Entity,
    id: ComponentId,
    command: Offset,
    len: usize,
}

impl World {
    /// Takes note of a command that has just been queued, if its value is to be seen at once. That goes for what the
    /// host has stored, and for an observer's overwrite, so that the next observer of the same change builds on it.
    #[inline]
    pub(super) fn note_store(&mut self, command: Command, offset: Offset) {
        let overwrites = || command.op() == Op::Change && command.mode() & !mode::EXISTING == mode::REPLACE;
        if command.op() == Op::Stored || (self.is_in_observer() && overwrites()) {
            self.add_store(command, offset);
        }
    }

    fn add_store(&mut self, command: Command, offset: Offset) {
        let (entity, len) = (command.subject(), command.values.len());
        let [_] = command.item_words() else { return };
        let store = Store { entity, id: command.first_item().id, command: offset, len };
        if command.op() == Op::Stored {
            self.mark_stale(entity, store.id);
        } else if self.has_event_due(entity, store.id) {
            return;
        } else {
            let mut queue = std::mem::take(&mut self.deferred.queue);
            self.swap_store(store, &mut queue);
            self.deferred.queue = queue;
        }
        self.deferred.stores.push(store);
    }

    /// Whether observers are still to be called about this component. They are due the value that it has.
    fn has_event_due(&mut self, entity: Entity, id: ComponentId) -> bool {
        let deferred = &mut self.deferred;
        deferred.observed == Some((entity, id))
            || deferred.flush.replacing.is_some()
            || deferred.flush.removal.has_told(entity, id)
    }

    fn swap_store(&mut self, Store { entity, id, command, len }: Store, queue: &mut Queue) {
        if len > 0 && self.is_alive(entity) && self.storage.swap_value(entity, id, queue.value_mut(command, len)) {
            self.mark_stale(entity, id);
        }
    }

    /// Takes the values of the waiting commands out of their columns.
    pub(super) fn undo_stores(&mut self, queue: &mut Queue) {
        (0..self.deferred.stores.len()).rev().for_each(|n| self.swap_store(self.deferred.stores[n], queue));
    }

    /// Puts them back, for more observers to see.
    pub(super) fn redo_stores(&mut self, queue: &mut Queue) {
        (0..self.deferred.stores.len()).for_each(|n| self.swap_store(self.deferred.stores[n], queue));
    }
}
