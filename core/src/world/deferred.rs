//! Locks, and the way in for commands: they run at once if they can, and otherwise join the queue.

use super::World;
use super::flush::Flush;
use crate::commands::{Command, Items, Op, Reader, mode};
use crate::entity::Entity;
use crate::error::Result;
use crate::queries::QueryId;
use crate::storage::{Arena, flag};

#[derive(Default)]
pub(super) struct Deferred {
    pub locks: u32,
    pub queue: Arena,
    pub flush: Flush,
    /// Holds on queries that are let go of when the queue is empty, since a command in it may name them.
    pub released: Vec<QueryId>,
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

    /// Releases one lock, and leaves what it held back to `advance`.
    #[inline]
    pub(crate) fn release_lock(&mut self) {
        self.deferred.locks = self.deferred.locks.saturating_sub(1);
    }

    /// Whether `advance` has anything to do.
    #[inline]
    pub(crate) fn has_work(&self) -> bool {
        let deferred = &self.deferred;
        let idle = deferred.queue.is_empty()
            && deferred.released.is_empty()
            && !deferred.flush.running
            && deferred.flush.removal.is_none()
            && self.events.is_empty();
        !(self.is_locked() || (idle && self.is_settled()))
    }

    pub(crate) fn release_query(&mut self, query: QueryId) {
        self.deferred.released.push(query);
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
            return self.submit_now(commands);
        }
        self.enqueue(commands, false);
        Ok(())
    }

    /// Runs checked commands, locked or not, up to the first that fails. Where observers have to hear of a
    /// change before it happens, the commands go through the queue after all.
    pub(crate) fn submit_now(&mut self, mut commands: Reader) -> Result<()> {
        if self.storage.types.any_watched() {
            self.enqueue(commands, false);
            return Ok(());
        }
        let outcome = commands.try_for_each(|command| self.run(command));
        self.settle();
        outcome
    }

    pub(super) fn enqueue(&mut self, commands: Reader, group: bool) {
        self.deferred.queue.push(commands.words, commands.values, group);
        commands.flat_map(despawned_by).for_each(|entity| _ = self.mark_despawning(entity));
    }

    fn check_command(&self, command: Command) -> Result<()> {
        match command.op() {
            Op::Despawn if command.mode() & mode::ALLOW_DEAD == 0 => self.check_alive(command.subject()),
            Op::Emit => Ok(()),
            _ => command.items().try_for_each(|item| self.check_item(&item)),
        }
    }

    /// Applies one command whose placeholders are resolved.
    #[inline]
    pub(super) fn run(&mut self, command: Command) -> Result<()> {
        let (subject, mode) = (command.subject(), command.mode());
        match command.op() {
            Op::Change if self.change_along_edge(subject, command) => Ok(()),
            Op::Change if mode & mode::BUFFERED != 0 => {
                self.run_buffered(subject, &command.items().collect::<Items>(), mode)
            }
            Op::Change => self.change_entity(subject, &command.items().collect::<Items>(), mode),
            Op::Despawn => {
                if mode & mode::ALLOW_DEAD != 0 {
                    self.forgive(subject);
                }
                self.despawn_one(subject, mode)
            }
            _ => self.run_rare(command),
        }
    }

    fn run_rare(&mut self, command: Command) -> Result<()> {
        let (subject, mode) = (command.subject(), command.mode());
        match command.op() {
            Op::DespawnList => self.despawn_list(command.list()),
            Op::DespawnWith => self.despawn_tails(&self.tails_with(command.first_item().id)),
            Op::Batch => self.run_batch(subject.to_raw() as QueryId, &command.items().collect::<Items>(), mode),
            Op::Cut => self.run_cut(command),
            Op::Spawn => self.run_spawn(command).map(drop),
            _ if !self.is_alive(subject) => self.tolerate_dead(subject, mode),
            Op::Attach => self.reparent(subject, command.first_item().id.key.target()),
            Op::Inherit => self.inherit(subject, Entity::from_bits(command.first_item().id.key.0)),
            Op::Emit if mode & mode::EXISTING != 0 => {
                self.announce(crate::Event::Set, subject, command.first_item().id);
                Ok(())
            }
            Op::Emit => {
                let item = command.first_item();
                self.emit_now(subject, item.id.ty, item.value.unwrap_or_default());
                Ok(())
            }
            op => unreachable!("{op:?} does not get here"),
        }
    }
}

/// The entities that a command names to be despawned.
pub(super) fn despawned_by(command: Command) -> impl Iterator<Item = Entity> {
    command.list().chain((command.op() == Op::Despawn).then_some(command.subject()))
}
