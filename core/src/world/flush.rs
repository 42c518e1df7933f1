//! Draining the queue of an unlocked world, in steps that end wherever an observer is due.
//!
//! `advance` applies commands until an event has to fire. It then locks the world and returns the call to
//! make. Whoever makes it releases that lock and advances again, so observers never nest, and their changes
//! join the end of the queue. A command that removes something takes two visits: the first raises its
//! events, and the second, after they have fired, applies it.

use rustc_hash::FxHashSet;

use super::World;
use super::deferred::despawned_by;
use super::events::Firing;
use crate::commands::{Command, Encoder, Items, Op, Reader, mode};
use crate::components::{Event, Item, Key};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::queries::QueryId;
use crate::storage::{Arena, Label, flag};

/// How often observers may feed one another before a flush gives up.
const MAX_ROUNDS: u32 = 100_000;

#[derive(Clone, Copy, Default)]
struct Position {
    run: usize,
    word: usize,
    value: usize,
    command: usize,
}

#[derive(Default)]
enum Staged {
    /// The next command has raised no events.
    #[default]
    No,
    /// It has raised those of its removals.
    Change,
    /// It has raised those of these entities' deaths.
    Despawn(Vec<Entity>),
}

/// What a flush remembers until it ends.
#[derive(Default)]
pub(super) struct Flush {
    pub running: bool,
    current: Arena,
    position: Position,
    staged: Staged,
    /// A removal that came by the quick path. Its events are raised, and it goes before the queue.
    pub removal: Option<(Entity, Label)>,
    command_rounds: u32,
    event_rounds: u32,
    failure: Option<Error>,
    died: Vec<Entity>,
    /// Dead entities whose queued changes are skipped without complaint.
    forgiven: FxHashSet<Entity>,
    /// Targets that were dead when a relation to them was added.
    dangling: FxHashSet<Entity>,
}

impl World {
    /// Works through the queue of an unlocked world. It gives the next call that an observer is due, with
    /// the world locked for it, or, once all is done, the first failure.
    pub(crate) fn advance(&mut self) -> Result<Option<Firing>> {
        if self.is_locked() {
            return Ok(None);
        }
        self.deferred.flush.running = true;
        // Segments that there is no memory to merge go on working, so that is no failure of the call at hand.
        _ = self.merge_overflow();
        loop {
            let mut rounds = self.deferred.flush.event_rounds;
            let firing = self.next_firing(&mut rounds);
            self.deferred.flush.event_rounds = rounds;
            if rounds.max(self.deferred.flush.command_rounds) > MAX_ROUNDS {
                self.abandon_queue();
            } else if firing.is_some() {
                self.lock();
                return Ok(firing);
            } else if let Some((entity, label)) = self.deferred.flush.removal.take() {
                let items: Items = label.components().map(|id| Item { id, value: None }).collect();
                self.change_entity(entity, &items, 0).unwrap_or_else(|error| self.fail(error));
            } else if !self.run_queued() {
                return self.end_flush().map(|()| None);
            }
        }
    }

    /// Has `advance` apply a removal by the quick path, once its observers have heard of it.
    #[cfg(feature = "host")]
    #[inline]
    pub(crate) fn stage_removal(&mut self, entity: Entity, label: Label) {
        self.deferred.flush.removal = Some((entity, label));
    }

    /// The part of `advance` that allocates no column: it fires events, and finishes a quick removal.
    #[cfg(feature = "host")]
    #[inline]
    pub(crate) fn advance_quick(&mut self) -> Option<Firing> {
        let mut rounds = self.deferred.flush.event_rounds;
        if self.is_locked() || self.is_flushing() || rounds >= MAX_ROUNDS {
            return None;
        }
        let firing = self.next_firing(&mut rounds);
        self.deferred.flush.event_rounds = if firing.is_some() { rounds } else { 0 };
        if firing.is_some() {
            self.lock();
        }
        self.finish_removal();
        firing
    }

    /// Applies the staged removal, if all its observers have been called and the quick path takes it.
    #[cfg(feature = "host")]
    #[inline(always)]
    pub(crate) fn finish_removal(&mut self) {
        if self.deferred.flush.removal.is_some() {
            self.cross_staged();
        }
    }

    #[cfg(feature = "host")]
    #[inline(never)]
    fn cross_staged(&mut self) {
        if let Some((entity, label)) = self.deferred.flush.removal
            && !self.is_locked()
            && !self.is_flushing()
            && self.events.is_empty()
            && self.storage.change_quick::<false>(entity, label, true, |_| {}) == crate::storage::Crossing::Done
        {
            self.deferred.flush.removal = None;
        }
    }

    fn fail(&mut self, error: Error) {
        self.deferred.flush.failure.get_or_insert(error);
    }

    /// Applies commands until there are events to fire. Returns false if none was left.
    fn run_queued(&mut self) -> bool {
        if self.deferred.flush.current.is_empty() {
            if self.deferred.queue.is_empty() && !self.queue_stripping() {
                return false;
            }
            let deferred = &mut self.deferred;
            std::mem::swap(&mut deferred.flush.current, &mut deferred.queue);
            deferred.flush.position = Position::default();
            deferred.flush.command_rounds += 1;
        }
        self.deferred.flush.event_rounds = 0;
        let (mut current, mut at) = (std::mem::take(&mut self.deferred.flush.current), self.deferred.flush.position);
        while let Some((words, values, group)) = current.get(at.run) {
            let mut rest = Reader { words: &words[at.word..], values: &values[at.value..] };
            while self.events.is_empty() {
                let Some(command) = rest.next() else { break };
                let outcome = if self.storage.types.any_watched() || !matches!(self.deferred.flush.staged, Staged::No) {
                    self.visit_watched(command)
                } else {
                    self.run(command).map(|()| true)
                };
                match outcome {
                    Ok(false) => rest = Reader { words: &words[at.word..], values: &values[at.value..] },
                    Ok(true) => at.command += 1,
                    Err(cause) if group => {
                        self.fail(Error::Command { index: at.command, kind: command.kind(), cause: cause.into() });
                        self.drop_commands([command].into_iter().chain(&mut rest));
                    }
                    Err(error) => self.fail(error),
                }
                (at.word, at.value) = (words.len() - rest.words.len(), values.len() - rest.values.len());
            }
            if at.word < words.len() {
                break;
            }
            at = Position { run: at.run + 1, ..Position::default() };
        }
        if current.get(at.run).is_none() {
            current.clear();
        }
        (self.deferred.flush.current, self.deferred.flush.position) = (current, at);
        true
    }

    /// One visit to a command in a world with observers. Returns whether the command is done.
    fn visit_watched(&mut self, command: Command) -> Result<bool> {
        let staged = match std::mem::take(&mut self.deferred.flush.staged) {
            Staged::No => self.stage(command)?,
            staged => staged,
        };
        if !self.events.is_empty() {
            self.deferred.flush.staged = staged;
            return Ok(false);
        }
        let Staged::Despawn(victims) = staged else { return self.run(command).map(|()| true) };
        let moves_others = victims.iter().any(|&victim| self.storage.records.flags(victim) & flag::TARGET != 0);
        self.despawn_list(victims.iter().copied())?;
        Ok(!(moves_others && command.op() == Op::Cut && super::truncate::repeats(command)))
    }

    /// Raises the events of what a command will remove.
    fn stage(&mut self, command: Command) -> Result<Staged> {
        let (subject, mode, types) = (command.subject(), command.mode(), &self.storage.types);
        let victims = match command.op() {
            Op::Change | Op::Batch if !command.items().any(|item| types.watches(item.id.ty, Event::Remove)) => {
                return Ok(Staged::Change);
            }
            Op::Change if self.is_alive(subject) => {
                let items: Items = command.items().collect();
                if mode & mode::BUFFERED == 0 || self.admits_buffered(&items)? {
                    self.check_change(subject, &items, mode)?;
                    self.announce_losses(subject, &items);
                }
                return Ok(Staged::Change);
            }
            Op::Batch => {
                let (items, entities) =
                    (command.items().collect::<Items>(), self.entities_of(subject.to_raw() as QueryId));
                entities
                    .iter()
                    .try_for_each(|&entity| self.check_change(entity, &items, mode::PRESERVE | mode::ALLOW_ABSENT))?;
                entities.into_iter().for_each(|entity| self.announce_losses(entity, &items));
                return Ok(Staged::Change);
            }
            Op::Despawn if self.is_alive(subject) => {
                if mode & mode::ALLOW_DEAD != 0 {
                    self.forgive(subject);
                }
                vec![subject]
            }
            Op::DespawnList => command.list().collect(),
            Op::DespawnWith => self.entities_in(&self.tails_with(command.first_item().id)),
            Op::Cut => self.victims_of_cut(command),
            _ => return Ok(Staged::Change),
        };
        Ok(Staged::Despawn(self.announce_despawn(victims)))
    }

    /// Undoes what queuing did for commands that will never run.
    fn drop_commands<'a>(&mut self, commands: impl Iterator<Item = Command<'a>>) {
        let mut unborn = Vec::new();
        for command in commands {
            for entity in despawned_by(command).filter(|&entity| self.is_alive(entity)).collect::<Vec<_>>() {
                self.storage.records.clear_flag(entity, flag::DESPAWNING);
            }
            unborn.extend((command.op() == Op::Spawn).then_some(command.subject()));
        }
        unborn.iter().for_each(|&entity| self.forgive(entity));
        if let Err(error) = self.despawn_list(unborn) {
            self.fail(error);
        }
    }

    fn abandon_queue(&mut self) {
        let flush = &mut self.deferred.flush;
        (flush.command_rounds, flush.event_rounds, flush.staged) = (0, 0, Staged::No);
        let (current, at) = (std::mem::take(&mut flush.current), flush.position);
        for (arena, at) in [(current, at), (std::mem::take(&mut self.deferred.queue), Position::default())] {
            for (run, (words, values, _)) in (at.run..).map_while(|run| Some((run, arena.get(run)?))) {
                let (word, value) = if run == at.run { (at.word, at.value) } else { (0, 0) };
                self.drop_commands(Reader { words: &words[word..], values: &values[value..] });
            }
        }
        self.events.drop_raised();
        self.fail(Error::Runaway);
    }

    /// Queues the removal of the relations that the flush added to a target which it had despawned before.
    fn queue_stripping(&mut self) -> bool {
        let flush = &mut self.deferred.flush;
        if flush.dangling.is_empty() {
            return false;
        }
        let keys: Vec<_> =
            flush.died.iter().filter(|target| flush.dangling.contains(target)).copied().map(Key::relation).collect();
        flush.dangling.clear();
        let mut commands = Encoder::default();
        for archetype in self.archetypes_with_any(&keys).into_iter().map(|id| self.storage.archetype(id)) {
            let lost: Items =
                archetype.components().filter(|id| keys.contains(&id.key)).map(|id| Item { id, value: None }).collect();
            let fatal = lost.iter().any(|item| self.storage.types.get(item.id.ty).cleanup == crate::Cleanup::Despawn);
            for entity in archetype.entities() {
                let op = if fatal { Op::Despawn } else { Op::Change };
                commands.begin(op, mode::ALLOW_DEAD | mode::ALLOW_ABSENT | mode::FORCE, entity.to_raw());
                lost.iter().filter(|_| !fatal).for_each(|&item| _ = commands.item(item));
            }
        }
        if !commands.is_empty() {
            self.enqueue(commands.reader(), false);
        }
        !commands.is_empty()
    }

    fn end_flush(&mut self) -> Result<()> {
        while let Some(query) = self.deferred.released.pop() {
            self.queries.release(query, &mut self.storage);
        }
        let flush = &mut self.deferred.flush;
        (flush.running, flush.command_rounds, flush.event_rounds) = (false, 0, 0);
        flush.died.clear();
        if !flush.forgiven.is_empty() {
            flush.forgiven.clear();
        }
        self.settle();
        self.deferred.flush.failure.take().map_or(Ok(()), Err)
    }

    #[inline]
    pub(super) fn is_flushing(&self) -> bool {
        self.deferred.flush.running
    }

    /// Lets the rest of this flush skip its changes to an entity that is dying.
    pub(super) fn forgive(&mut self, entity: Entity) {
        if self.is_flushing() {
            self.deferred.flush.forgiven.insert(entity);
        }
    }

    pub(super) fn tolerate_dead(&self, entity: Entity, mode: u8) -> Result<()> {
        let tolerated =
            mode & (mode::ALLOW_DEAD | mode::BUFFERED) != 0 || self.deferred.flush.forgiven.contains(&entity);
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
            let targets = items.iter().filter(|item| item.value.is_some()).filter_map(|item| item.id.key.target());
            self.deferred.flush.dangling.extend(targets.filter(|&target| self.storage.records.find(target).is_none()));
        }
    }
}
