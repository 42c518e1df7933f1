//! Structural changes on behalf of a host.
//!
//! The `_quick` functions never allocate a column, so they never call the host. When one declines, nothing
//! has changed, and the host makes the same change with a command.

use std::borrow::Cow;

use super::HostWorld;
use crate::commands::{Command, Items, Reader};
use crate::components::{Bytes, ComponentId, Event};
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::{Label, QuickOutcome, ReservedRows};

/// Commands in the encoding that `commands::encoding` describes.
#[derive(Clone, Copy)]
pub struct Encoded<'a> {
    /// Headers, subjects, items and lists.
    pub words: &'a [u64],
    /// The items' values.
    pub values: &'a Bytes,
}

impl<'a> Encoded<'a> {
    fn reader(self) -> Reader<'a> {
        Reader { words: self.words, values: self.values }
    }

    fn only(self) -> Command<'a> {
        self.reader().next().expect("the host passes one command")
    }
}

impl HostWorld {
    /// Spawns an entity with the label's types. `place` learns where the host must write each value.
    #[inline(always)]
    pub fn spawn_quick(&mut self, label: Label, place: impl FnMut(usize, u64)) -> Option<Entity> {
        self.world.storage.spawn_quick(label, |cells| cells.hand_out(place))
    }

    /// Reserves up to `most` rows for spawns with the label's types. The host must `confirm_rows` before its next call.
    pub fn reserve_rows(&mut self, label: Label, most: u32) -> Option<ReservedRows> {
        // A loop has to see each spawn in its archetypes' lengths.
        if self.world.is_locked() { None } else { self.world.storage.reserve_spawns(label, most) }
    }

    /// Ends a reservation, of which the host has taken the rows before `end`.
    pub fn confirm_rows(&mut self, archetype: u32, end: u32) {
        self.world.storage.confirm_spawns(archetype, end);
    }

    /// Adds the label's types. `place` learns where the host must write each value.
    #[inline(always)]
    pub fn add_quick(&mut self, entity: Entity, label: Label, place: impl FnMut(usize, u64)) -> QuickOutcome {
        self.change_quick::<true>(entity, label, false, place)
    }

    /// Removes the label's types, unless an observer has to hear of that first. The removal is `announced` once the
    /// host has called its only observer, without using the world meanwhile.
    #[inline(always)]
    pub fn remove_quick(&mut self, entity: Entity, label: Label, announced: bool) -> QuickOutcome {
        self.change_quick::<false>(entity, label, announced, |_, _| {})
    }

    #[inline(always)]
    fn change_quick<const ADDS: bool>(
        &mut self,
        entity: Entity,
        label: Label,
        announced: bool,
        place: impl FnMut(usize, u64),
    ) -> QuickOutcome {
        if self.world.is_locked() {
            return QuickOutcome::DECLINED;
        }
        match self.world.storage.change_quick::<ADDS>(entity, label, announced, |cells| cells.hand_out(place)) {
            QuickOutcome::WATCHED => {
                let named =
                    self.world.sole_observer(label, ADDS).and_then(|id| id.checked_mul(QuickOutcome::OBSERVER.0));
                named.map_or_else(|| self.raise(entity, label, ADDS), QuickOutcome)
            }
            outcome => outcome,
        }
    }

    #[cold]
    #[inline(never)]
    fn raise(&mut self, entity: Entity, label: Label, adds: bool) -> QuickOutcome {
        if adds {
            self.world.announce_label(entity, label);
        } else {
            label.components().for_each(|id| self.world.announce(Event::Remove, entity, id));
            self.world.stage_removal(entity, label);
        }
        QuickOutcome::WATCHED
    }

    /// Locks the world for a change's only observer, once that uses the world, and keeps a removal waiting.
    pub fn lock_for_observer(&mut self, entity: Entity, id: ComponentId, removes: bool) {
        if removes {
            self.world.stage_removal(entity, Label::one(id));
        }
        self.world.lock_for_observer(entity, id);
    }

    /// Adds to a quick change's outcome whether it has left notices.
    #[inline(always)]
    pub fn with_notices(&mut self, outcome: QuickOutcome) -> QuickOutcome {
        let has_notices = outcome != QuickOutcome::DECLINED && !self.journal().is_empty();
        if has_notices { QuickOutcome(outcome.0 | QuickOutcome::NOTICES.0) } else { outcome }
    }

    /// Releases the lock of `lock_for_observer`, and finishes its change.
    #[inline(always)]
    pub fn unlock_after_observer(&mut self) -> QuickOutcome {
        self.world.release_lock();
        self.world.finish_removal();
        if self.world.has_work() { QuickOutcome::WATCHED } else { QuickOutcome::DONE }
    }

    /// Despawns an entity.
    #[inline(always)]
    pub fn despawn_quick(&mut self, entity: Entity) -> QuickOutcome {
        if !self.world.is_locked() && self.world.storage.despawn_quick(entity) {
            QuickOutcome::DONE
        } else {
            QuickOutcome::DECLINED
        }
    }

    /// Queues one small command, if the world is locked, that takes bounded work, and the command passes its checks.
    #[inline]
    pub fn queue_quick(&mut self, commands: Encoded) -> bool {
        let commands = commands.reader();
        self.world.is_locked() && self.world.queues_quickly(&commands) && self.world.submit(commands).is_ok()
    }

    /// Releases a lock, unless that would apply changes or free something.
    #[inline]
    pub fn unlock_quick(&mut self) -> bool {
        self.world.release_lock();
        let idle = !self.world.has_work();
        if !idle {
            self.world.lock();
        }
        idle
    }

    /// Takes note that a despawn will be queued. Returns whether the entity lives and had none yet.
    pub fn mark_despawning(&mut self, entity: Entity) -> bool {
        self.world.mark_despawning(entity)
    }

    /// Runs commands, or queues them if the world is locked.
    pub fn submit(&mut self, commands: Encoded) -> Result<()> {
        self.world.submit(commands.reader())
    }

    /// Runs despawn commands although the world is locked. No runner may be active.
    pub fn despawn_now(&mut self, commands: Encoded) -> Result<()> {
        self.world.submit_now(commands.reader())
    }

    /// Spawns `count` entities with the items of one command. The host writes the values that it left empty.
    ///
    /// It also says whether their rows are consecutive.
    pub fn spawn(&mut self, count: usize, template: Encoded) -> Result<(&[Entity], bool)> {
        match self.world.spawn_rows(count, &template.only().items().collect::<Items>())? {
            Cow::Borrowed(rows) => Ok((rows, true)),
            Cow::Owned(scattered) => {
                self.spawned = scattered;
                Ok((&self.spawned, false))
            }
        }
    }

    /// Makes room for `count` more entities with the items of one command.
    pub fn reserve(&mut self, count: usize, template: Encoded) -> Result<()> {
        self.world.reserve_spawns(count, &template.only().items().collect::<Items>())
    }

    /// Plays back a command buffer, and lists the entity of each spawn that has one.
    pub fn play_back(&mut self, commands: Encoded, amended: bool) -> (Result<()>, &[Entity]) {
        (self.world.play_back(commands.reader(), amended, &mut self.spawned), &self.spawned)
    }

    /// Spawns a copy of an entity, and of its descendants if asked.
    pub fn duplicate(&mut self, original: Entity, descendants: bool) -> Result<Entity> {
        self.world.copy_entity(original, descendants)
    }

    /// Checks the last item of a batch command.
    pub fn check_batch(&self, batch: Encoded) -> Result<()> {
        let batch = batch.only();
        self.world.check_batch(batch.subject().to_raw() as u32, &batch.items().collect::<Items>(), batch.mode())
    }
}
