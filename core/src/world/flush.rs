//! Draining the queue of an unlocked world, in steps that end wherever an observer is due.
//!
//! `advance` applies commands until an event has to fire. It then locks the world and returns the call to make.
//! Whoever makes it releases that lock and advances again, so observers never nest. Once all observers of a command
//! have been called, what they queued is applied, and only then the next command.

use rustc_hash::FxHashMap;

use super::World;
use super::deferred::despawned_by;
use super::events::Firing;
use super::removals::Removal;
use super::runaway::Budget;
use crate::commands::{Command, Encoder, Items, Op, Queue, Run, mode};
use crate::components::{Event, Item};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::{Label, flag};

/// How many events that nobody hears `advance_quick` passes over before it gives up.
#[cfg(feature = "host")]
const QUICK_EVENTS: usize = 32;

/// What a flush remembers until it ends.
#[derive(Default)]
pub(super) struct Flush {
    pub running: bool,
    /// The current command's removals, if observers are being told of them.
    pub removal: Removal,
    /// A removal that came by the quick path. Its events are raised, and it goes before the queue.
    pub quick_removal: Option<(Entity, Label)>,
    /// While observers are being told that the whole world is replaced: the number of locks between two calls.
    pub replacing: Option<u32>,
    pub budget: Budget,
    failure: Option<Error>,
    /// Who has died, and whether later changes to them are skipped. The last word on an entity counts.
    deaths: Vec<(Entity, bool)>,
    /// The same for lookups. Entries move here when one is needed.
    deaths_by_entity: FxHashMap<Entity, bool>,
    /// Entities that were spawned bare for commands which have been dropped.
    unborn: Vec<Entity>,
}

impl World {
    /// Works through the queue of an unlocked world. It gives the next call that an observer is due, with
    /// the world locked for it, or, once all is done, the first failure.
    pub(crate) fn advance(&mut self) -> Result<Option<Firing>> {
        if self.is_locked() {
            return Ok(self.next_removal_of_all());
        }
        self.deferred.flush.running = true;
        // Segments that there is no memory to merge go on working, so that is no failure of the call at hand.
        _ = self.merge_overflow();
        loop {
            if let Some(firing) = self.next_firing(usize::MAX) {
                self.lock_for_observer(firing.entity, firing.id);
                return Ok(Some(firing));
            }
            let mut queue = std::mem::take(&mut self.deferred.queue);
            let worked = self.work_on(&mut queue);
            self.deferred.queue = queue;
            if !worked {
                return self.end_flush().map(|()| None);
            }
        }
    }

    /// Whether observers are to be told that the whole world is replaced, and none of them is running.
    #[inline]
    pub(crate) fn is_replacing(&self) -> bool {
        self.deferred.flush.replacing == Some(self.deferred.locks)
    }

    /// The only events that fire in a locked world.
    fn next_removal_of_all(&mut self) -> Option<Firing> {
        let mut due = std::iter::from_fn(|| self.is_replacing().then(|| self.next_firing(usize::MAX))?);
        due.find(|firing| firing.event == Event::Remove).inspect(|_| self.lock())
    }

    /// Has `advance` apply a removal by the quick path, once its observers have heard of it.
    #[cfg(feature = "host")]
    #[inline]
    pub(crate) fn stage_removal(&mut self, entity: Entity, label: Label) {
        self.deferred.flush.quick_removal = Some((entity, label));
    }

    /// A bounded part of `advance` that allocates no column: it fires events, and finishes a quick removal.
    #[cfg(feature = "host")]
    #[inline]
    pub(crate) fn advance_quick(&mut self) -> Option<Firing> {
        if self.is_locked() || self.is_flushing() {
            return None;
        }
        let firing = self.next_firing(QUICK_EVENTS);
        match firing {
            Some(firing) => self.lock_for_observer(firing.entity, firing.id),
            None => self.finish_removal(),
        }
        firing
    }

    /// Applies the staged removal, if all its observers have been called and the quick path takes it.
    #[cfg(feature = "host")]
    #[inline(always)]
    pub(crate) fn finish_removal(&mut self) {
        if self.deferred.flush.quick_removal.is_some() {
            self.apply_staged();
        }
    }

    #[cfg(feature = "host")]
    #[inline(never)]
    fn apply_staged(&mut self) {
        if let Some((entity, label)) = self.deferred.flush.quick_removal
            && !self.is_locked()
            && !self.is_flushing()
            && self.events.is_empty()
            && self.deferred.stores.is_empty()
            && self.storage.change_quick::<false>(entity, label, true, |_| {}) == crate::storage::QuickOutcome::DONE
        {
            self.deferred.flush.quick_removal = None;
            label.components().for_each(|id| self.mark_stale(entity, id));
        }
    }

    pub(super) fn fail(&mut self, cause: Error) {
        if self.deferred.flush.failure.is_none() {
            self.deferred.flush.failure = Some(match self.runtime.running_system() {
                Some(name) => Error::InSystem { name: name.into(), cause: cause.into() },
                None => cause,
            });
        }
    }

    /// Applies commands until there are events to fire. Returns false if nothing was left to do.
    fn work_on(&mut self, queue: &mut Queue) -> bool {
        self.undo_stores(queue);
        if let Some((entity, label)) = self.deferred.flush.quick_removal.take() {
            let items: Items = label.components().map(|id| Item { id, value: None }).collect();
            self.change_entity(entity, &items, 0).unwrap_or_else(|error| self.fail(error));
            label.components().for_each(|id| self.mark_stale(entity, id));
            self.redo_stores(queue);
        } else if self.deferred.flush.removal.is_staged() {
            self.run_commands(queue, true);
            self.redo_stores(queue);
        } else {
            self.deferred.stores.clear();
            self.choose_frame(queue);
            if queue.is_empty() {
                return false;
            }
            self.run_commands(queue, false);
        }
        true
    }

    /// Makes the newest frame the one whose commands are due.
    fn choose_frame(&mut self, queue: &mut Queue) {
        if queue.open_frame() && queue.depth() > 0 && self.deferred.flush.budget.is_spent(queue.depth()) {
            self.fail(Error::Runaway);
            while queue.depth() > 0 {
                self.drop_commands(queue.rest_of_frame());
                queue.close_frame();
            }
        }
        queue.close_finished();
        if queue.depth() == 0 {
            self.deferred.flush.budget.renew();
        }
        if !self.deferred.flush.unborn.is_empty() {
            let mut despawns = Encoder::default();
            despawns.begin(Op::DespawnList, 0, 0).list(self.deferred.flush.unborn.drain(..));
            queue.push(&despawns.reader(), Run::Singles, false);
            queue.open_frame();
        }
    }

    /// Applies commands of the current run until there are events to fire, or `only_one` of them.
    fn run_commands(&mut self, queue: &mut Queue, only_one: bool) {
        let Some((mut rest, run, mut done)) = queue.current() else { return };
        let mut left = (rest.words.len(), rest.values.len());
        let is_outermost = run == Run::Singles && queue.depth() == 0 && !only_one;
        while let Some(command) = rest.next() {
            // A direct call would have freed what the last one left, which decides the ages of archetypes.
            if is_outermost && !self.is_settled() {
                self.settle();
            }
            let outcome = if self.storage.types.any_watched() || only_one {
                self.run_watched(command)
            } else {
                self.run(command).map(|()| true)
            };
            match outcome {
                Ok(false) => break,
                Ok(true) => done += 1,
                Err(cause) if run == Run::Buffer => {
                    self.fail(Error::Command { index: done, kind: command.kind(), cause: cause.into() });
                    self.drop_commands([command].into_iter().chain(&mut rest));
                }
                Err(error) => self.fail(error),
            }
            left = (rest.words.len(), rest.values.len());
            if only_one || !(self.events.is_empty() || run == Run::Events) {
                break;
            }
        }
        queue.consume(left, done);
    }

    /// Undoes what queuing did for commands that will never run.
    fn drop_commands<'a>(&mut self, commands: impl Iterator<Item = Command<'a>>) {
        for command in commands {
            for entity in despawned_by(command).filter(|&entity| self.is_alive(entity)).collect::<Vec<_>>() {
                self.storage.records.clear_flag(entity, flag::DESPAWNING);
            }
            self.deferred.flush.unborn.extend((command.op() == Op::Spawn).then_some(command.subject()));
        }
    }

    fn end_flush(&mut self) -> Result<()> {
        while let Some(query) = self.deferred.released.pop() {
            self.queries.release(query, &mut self.storage);
        }
        let flush = &mut self.deferred.flush;
        (flush.running, flush.budget) = (false, Budget::default());
        flush.deaths.clear();
        if !flush.deaths_by_entity.is_empty() {
            flush.deaths_by_entity.clear();
            flush.deaths_by_entity.shrink_to(64);
        }
        self.events.forget_unannounced();
        self.storage.replaced.clear(&mut self.storage.memory);
        self.settle();
        self.deferred.flush.failure.take().map_or(Ok(()), Err)
    }

    /// Drops all that is queued and raised, for a world whose state is being replaced.
    #[cfg(feature = "tooling")]
    pub(super) fn drop_queued(&mut self) {
        self.deferred.queue.clear();
        self.deferred.stores.clear();
        (self.deferred.flush.quick_removal, self.deferred.flush.budget) = Default::default();
        self.events.drop_raised();
    }

    #[inline]
    pub(super) fn is_flushing(&self) -> bool {
        self.deferred.flush.running
    }

    /// Takes note of deaths for the rest of this flush, which skips changes to those that are `forgiven`.
    #[inline]
    pub(super) fn note_deaths(&mut self, entities: &[Entity], forgiven: bool) {
        if self.is_flushing() {
            self.deferred.flush.deaths.extend(entities.iter().map(|&entity| (entity, forgiven)));
        }
    }

    fn death_of(&mut self, entity: Entity) -> Option<bool> {
        let flush = &mut self.deferred.flush;
        flush.deaths_by_entity.extend(flush.deaths.drain(..));
        flush.deaths_by_entity.get(&entity).copied()
    }

    pub(super) fn died_in_flush(&mut self, entity: Entity) -> bool {
        self.death_of(entity).is_some()
    }

    /// A change to a dead entity is a mistake if its caller could know: if the entity was dead by the call, or if
    /// a plain despawn of that very entity was queued before it.
    pub(super) fn tolerate_dead(&mut self, entity: Entity, mode: u8) -> Result<()> {
        let tolerated = mode & (mode::ALLOW_DEAD | mode::BUFFERED) != 0 || self.death_of(entity) == Some(true);
        if tolerated { Ok(()) } else { Err(Error::Dead(entity)) }
    }
}
