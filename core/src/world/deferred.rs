//! Locks, and the replay of commands: at once in an unlocked world, otherwise at the last unlock.

use rustc_hash::FxHashSet;

use super::World;
use crate::commands::{Command, Items, Op, Reader, mode};
use crate::components::{Item, Key};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::queries::QueryId;
use crate::storage::{Arena, flag};

#[derive(Default)]
pub(super) struct Deferred {
    locks: u32,
    queue: Arena,
    flush: Flush,
}

/// What a flush remembers until it ends.
#[derive(Default)]
struct Flush {
    running: bool,
    died: Vec<Entity>,
    /// Dead entities whose queued changes are skipped without complaint.
    forgiven: FxHashSet<Entity>,
    /// Relations that were added to a dead target.
    dangling: FxHashSet<Key>,
}

impl World {
    /// Whether structural changes are being queued.
    #[inline]
    pub fn is_locked(&self) -> bool {
        self.deferred.locks > 0
    }

    /// Queues structural changes, other than spawns, until the matching [`World::unlock`].
    #[inline]
    pub fn lock(&mut self) {
        self.deferred.locks += 1;
    }

    /// Releases one lock. The last release applies every queued change, in order, and reports the first that
    /// failed. Without a lock, it does nothing.
    pub fn unlock(&mut self) -> Result<()> {
        self.deferred.locks = self.deferred.locks.saturating_sub(1);
        if self.is_locked() { Ok(()) } else { self.flush() }
    }

    /// Releases one lock, if that needs no further work.
    #[cfg(feature = "host")]
    #[inline]
    pub(crate) fn unlock_quick(&mut self) -> bool {
        let idle = self.deferred.locks > 1 || (self.deferred.queue.is_empty() && self.is_settled());
        self.deferred.locks -= u32::from(idle);
        idle
    }

    pub(super) fn is_flushing(&self) -> bool {
        self.deferred.flush.running
    }

    /// Whether a despawn is queued for the entity.
    pub fn is_despawning(&self, entity: Entity) -> bool {
        self.is_alive(entity) && self.storage.records.flags(entity) & flag::DESPAWNING != 0
    }

    /// Takes note that a despawn will be queued. Returns whether the entity lives and had none yet.
    pub(crate) fn mark_despawning(&mut self, entity: Entity) -> bool {
        let first = self.is_alive(entity) && !self.is_despawning(entity);
        if first {
            self.storage.records.set_flag(entity, flag::DESPAWNING);
        }
        first
    }

    /// Runs the commands, or queues them if the world is locked.
    pub(crate) fn submit(&mut self, commands: Reader) -> Result<()> {
        commands.clone().try_for_each(|command| self.check_command(command))?;
        if !self.is_locked() {
            return self.run_now(commands);
        }
        self.deferred.queue.push(commands.words, commands.values);
        for command in commands {
            let subject = (command.op() == Op::Despawn).then_some(command.subject());
            command.list().chain(subject).for_each(|entity| _ = self.mark_despawning(entity));
        }
        Ok(())
    }

    /// Runs checked commands, locked or not, up to the first that fails.
    pub(crate) fn run_now(&mut self, mut commands: Reader) -> Result<()> {
        let outcome = commands.try_for_each(|command| self.run(command));
        self.settle();
        outcome
    }

    fn check_command(&self, command: Command) -> Result<()> {
        let subject = command.subject();
        if command.op() == Op::Despawn && command.mode() & mode::ALLOW_DEAD == 0 && !self.is_alive(subject) {
            return Err(Error::Dead(subject));
        }
        command.items().try_for_each(|item| self.check_item(&item))
    }

    #[inline]
    fn run(&mut self, command: Command) -> Result<()> {
        let (subject, mode) = (command.subject(), command.mode());
        match command.op() {
            Op::Change => self.run_change(command),
            Op::Despawn => {
                if mode & mode::ALLOW_DEAD != 0 && self.is_flushing() {
                    self.deferred.flush.forgiven.insert(subject);
                }
                self.despawn_one(subject, mode)
            }
            Op::DespawnList => self.despawn_list(command.list()),
            Op::DespawnWith => command.items().try_for_each(|item| self.despawn_with(item.id)),
            Op::Batch => self.run_batch(subject.to_raw() as QueryId, &command.items().collect::<Items>(), mode),
        }
    }

    fn flush(&mut self) -> Result<()> {
        let mut outcome = self.merge_overflow();
        if !self.deferred.queue.is_empty() {
            let mut queue = std::mem::take(&mut self.deferred.queue);
            self.deferred.flush.running = true;
            for command in (0..).map_while(|run| queue.get(run)).flat_map(|(words, values)| Reader { words, values }) {
                outcome = outcome.and(self.run(command));
            }
            outcome = outcome.and(self.end_flush());
            queue.clear();
            self.deferred.queue = queue;
        }
        self.settle();
        outcome
    }

    /// Removes the relations that the flush added to a target which it had despawned before.
    fn end_flush(&mut self) -> Result<()> {
        let mut flush = std::mem::take(&mut self.deferred.flush);
        let mut outcome = Ok(());
        if !flush.dangling.is_empty() {
            for key in flush.died.iter().copied().map(Key::relation).filter(|key| flush.dangling.contains(key)) {
                outcome = outcome.and(self.strip(key));
            }
        }
        flush.running = false;
        flush.died.clear();
        flush.forgiven.clear();
        flush.dangling.clear();
        self.deferred.flush = flush;
        outcome
    }

    pub(super) fn tolerate_dead(&self, entity: Entity, mode: u8) -> Result<()> {
        let tolerated = mode & mode::ALLOW_DEAD != 0 || self.deferred.flush.forgiven.contains(&entity);
        if tolerated { Ok(()) } else { Err(Error::Dead(entity)) }
    }

    #[inline]
    pub(super) fn note_deaths(&mut self, entities: &[Entity]) {
        if self.is_flushing() {
            self.deferred.flush.died.extend_from_slice(entities);
        }
    }

    pub(super) fn note_dead_targets(&mut self, items: &[Item]) {
        if self.is_flushing() {
            let records = &self.storage.records;
            let added = items.iter().filter(|item| item.value.is_some()).map(|item| item.id.key);
            let dangling = added.filter(|key| key.target().is_some_and(|target| records.find(target).is_none()));
            self.deferred.flush.dangling.extend(dangling);
        }
    }
}
