//! Locks, and the way in for commands: they run at once if they can, and otherwise join the queue.

use super::World;
use super::flush::Flush;
use super::stores::Store;
use crate::commands::{Command, Items, Op, Queue, Reader, Run, mode};
use crate::components::ComponentId;
use crate::entity::Entity;
use crate::error::Result;
use crate::queries::QueryId;
use crate::storage::flag;

#[derive(Default)]
pub(super) struct Deferred {
    pub locks: u32,
    /// While the world is locked for an observer, the component that it hears of.
    pub observed: Option<(Entity, ComponentId)>,
    pub queue: Queue,
    /// The waiting commands whose values are in their columns already.
    pub stores: Vec<Store>,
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
        if self.deferred.locks == 0 {
            self.deferred.observed = None;
        }
        self.deferred.locks += 1;
    }

    /// Locks an unlocked world for a call to an observer of a component.
    #[inline]
    pub(crate) fn lock_for_observer(&mut self, entity: Entity, id: ComponentId) {
        self.deferred.observed = Some((entity, id));
        self.deferred.locks += 1;
    }

    #[inline]
    pub(super) fn is_in_observer(&self) -> bool {
        self.is_locked() && self.deferred.observed.is_some()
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
            && deferred.flush.quick_removal.is_none()
            && self.events.is_empty();
        !(self.is_locked() || (idle && self.is_settled()))
    }

    pub(crate) fn release_query(&mut self, query: QueryId) {
        self.deferred.released.push(query);
    }

    /// Whether a despawn is queued for the entity, or observers are being told of it.
    pub fn is_despawning(&self, entity: Entity) -> bool {
        self.is_alive(entity)
            && (self.storage.records.flags(entity) & flag::DESPAWNING != 0 || self.deferred.flush.replacing.is_some())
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
    #[inline]
    pub(crate) fn submit(&mut self, commands: Reader) -> Result<()> {
        commands.clone().try_for_each(|command| self.check_command(command))?;
        if self.is_locked() { self.enqueue(commands, Run::Singles) } else { self.submit_now(commands) }
    }

    /// Whether queuing one command would copy little, grow no table and search no list.
    #[cfg(feature = "host")]
    #[inline]
    pub(crate) fn queues_quickly(&self, command: &Reader) -> bool {
        let (Deferred { queue, stores, flush, observed, .. }, head) =
            (&self.deferred, Command { words: command.words, values: &[] });
        let may_store = observed.is_some() && !command.values.is_empty();
        (command.words.len() <= 4 && command.values.len() <= 256 && queue.has_room(command))
            && (head.op() != Op::Despawn || self.storage.records.has_flags_for(head.subject()))
            && !(may_store && (flush.removal.is_staged() || stores.len() == stores.capacity()))
    }

    /// Runs checked commands, locked or not, up to the first that fails. They go through the queue after all if
    /// earlier ones wait there, or if observers have to hear of a change before it happens.
    pub(crate) fn submit_now(&mut self, commands: Reader) -> Result<()> {
        if self.storage.types.any_watched() || !self.deferred.queue.is_empty() {
            return self.enqueue(commands, Run::Singles);
        }
        let outcome = commands.filter(|command| command.op() != Op::Stored).try_for_each(|command| self.run(command));
        self.settle();
        outcome
    }

    #[inline]
    pub(super) fn enqueue(&mut self, commands: Reader, run: Run) -> Result<()> {
        self.deferred.queue.reserve(commands.words.len(), commands.values.len())?;
        let mut offset = self.push_commands(&commands, run);
        for command in commands {
            if self.is_locked() && run == Run::Singles {
                let leniency = self.leniency_of(command);
                self.deferred.queue.add_mode(offset, leniency);
            }
            self.note_store(command, offset);
            despawned_by(command).for_each(|entity| _ = self.mark_despawning(entity));
            offset = offset.past(command);
        }
        Ok(())
    }

    /// Appends commands as they are, and charges an observer for them.
    #[inline]
    pub(super) fn push_commands(&mut self, commands: &Reader, run: Run) -> crate::commands::Offset {
        let by_observer = self.is_in_observer();
        if by_observer {
            let (bytes, entities) = (size_of_val(commands.words) + commands.values.len(), self.len());
            let Deferred { queue, flush, .. } = &mut self.deferred;
            flush.budget.charge(bytes, queue.depth() + flush.removal.repeats(), entities);
        }
        self.deferred.queue.push(commands, run, by_observer)
    }

    /// The modes that skip a command which makes sense now, should those before it leave it nothing to do.
    #[inline]
    fn leniency_of(&self, command: Command) -> u8 {
        let subject = command.subject();
        let from_observer = self.deferred.observed.is_some();
        let is_single = matches!(command.op(), Op::Change | Op::ChangeSubtree | Op::Despawn | Op::Attach | Op::Inherit);
        let may_be_idle = command.op() == Op::Change && command.mode() == 0 && command.values.is_empty();
        if !(is_single && (from_observer || may_be_idle) && self.is_alive(subject)) {
            return 0;
        }
        let mut leniency = if from_observer { mode::ALLOW_DEAD } else { 0 };
        if may_be_idle {
            let items: Items = command.items().collect();
            if self.check_change(subject, &items, 0).is_ok() {
                leniency |= mode::PRESERVE | mode::ALLOW_ABSENT;
            }
        }
        leniency
    }

    fn check_command(&self, command: Command) -> Result<()> {
        match command.op() {
            Op::Despawn if command.mode() & mode::ALLOW_DEAD == 0 => self.check_alive(command.subject()),
            Op::Emit => Ok(()),
            _ => command.items().try_for_each(|item| self.check_item(&item)),
        }
    }

    /// A command's items, without additions of a relation to a dead target. So no relation outlives its target,
    /// whichever comes first. The removal of one whose target this flush has despawned is left out too.
    pub(super) fn live_items<'a>(&mut self, command: Command<'a>) -> Items<'a> {
        let mut items: Items = command.items().collect();
        items.retain(|item| match item.id.key.target() {
            Some(target) if !self.is_alive(target) => item.value.is_none() && !self.died_in_flush(target),
            _ => true,
        });
        items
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
            Op::Change => {
                let items = self.live_items(command);
                self.change_entity(subject, &items, mode)
            }
            Op::Despawn => self.despawn_one(subject, mode),
            _ => self.run_rare(command),
        }
    }

    fn run_rare(&mut self, command: Command) -> Result<()> {
        let (subject, mode) = (command.subject(), command.mode());
        match command.op() {
            Op::DespawnList => self.despawn_list(command.list()),
            Op::DespawnWith => self.despawn_with(command.first_item().id),
            Op::Batch => {
                let items = self.live_items(command);
                self.run_batch(subject.to_raw() as QueryId, &items, mode)
            }
            Op::Cut => self.run_cut(command),
            Op::Spawn => self.run_spawn(command).map(drop),
            Op::Announce => {
                self.raise_queued(command);
                Ok(())
            }
            _ if !self.is_alive(subject) => self.tolerate_dead(subject, mode),
            Op::Attach | Op::Inherit if mode & mode::BUFFERED != 0 => {
                self.run_buffered_kin(command.op(), subject, command.first_item())
            }
            Op::Attach => match command.first_item().id.key.target() {
                Some(parent) if !self.is_alive(parent) && self.died_in_flush(parent) => Ok(()),
                parent => self.reparent(subject, parent),
            },
            Op::ChangeSubtree => self.change_each(&self.subtree(subject), &command.items().collect::<Items>(), mode),
            Op::Inherit => self.inherit(subject, Entity::from_bits(command.first_item().id.key.0)),
            Op::Stored => {
                // The component was stamped when the value was first stored.
                self.overwrite_and_announce(subject, command.first_item().id, command.values);
                Ok(())
            }
            Op::Emit => {
                self.emit_now(subject, command.first_item().id.ty, command.values);
                Ok(())
            }
            op => unreachable!("{op:?} does not get here"),
        }
    }
}

/// The entities that a command names to be despawned.
#[inline]
pub(super) fn despawned_by(command: Command) -> impl Iterator<Item = Entity> {
    let listed = (command.op() == Op::DespawnList).then(|| command.list());
    listed.into_iter().flatten().chain((command.op() == Op::Despawn).then_some(command.subject()))
}
