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
use crate::storage::{Booking, Crossing, Label};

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

/// How far a quick change got, and what the host has to do next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// Nothing has changed.
    Declined,
    /// The change is made.
    Done,
    /// `advance` has the rest to do.
    Pending,
    /// The host has to call this observer, the only one. An addition is made by now, and a removal is not. If the
    /// host uses the world meanwhile, `hold` comes first and `resume_quick` last. If not, `remove_announced` is
    /// all that is left, for a removal.
    Call(u32),
}

impl HostWorld {
    /// Spawns an entity with the label's types. `place` learns where the host must write each value.
    #[inline(always)]
    pub fn spawn_quick(&mut self, label: Label, place: impl FnMut(usize, u64)) -> Option<Entity> {
        self.world.storage.spawn_quick(label, |slots| slots.hand_out(place))
    }

    /// Books up to `most` spawns with the label's types. The host must `confirm` before its next call.
    pub fn book(&mut self, label: Label, most: u32) -> Option<Booking> {
        // A loop has to see each spawn in its archetypes' lengths.
        if self.world.is_locked() { None } else { self.world.storage.book(label, most) }
    }

    /// Ends a booking, of which the host has taken the rows before `end`.
    pub fn confirm(&mut self, archetype: u32, end: u32) {
        self.world.storage.confirm(archetype, end);
    }

    /// Adds the label's types. `place` learns where the host must write each value.
    #[inline(always)]
    pub fn add_quick(&mut self, entity: Entity, label: Label, place: impl FnMut(usize, u64)) -> Step {
        self.change_quick::<true>(entity, label, false, place)
    }

    /// Removes the label's types, unless an observer has to hear of that first. Then `place` learns of the value.
    #[inline(always)]
    pub fn remove_quick(&mut self, entity: Entity, label: Label, place: impl FnMut(usize, u64)) -> Step {
        self.change_quick::<false>(entity, label, false, place)
    }

    /// Makes the removal of a `Step::Call`, in a world that is as it was then.
    #[inline(always)]
    pub fn remove_announced(&mut self, entity: Entity, label: Label) -> Step {
        self.change_quick::<false>(entity, label, true, |_, _| {})
    }

    #[inline(always)]
    fn change_quick<const ADDS: bool>(
        &mut self,
        entity: Entity,
        label: Label,
        announced: bool,
        place: impl FnMut(usize, u64),
    ) -> Step {
        if self.world.is_locked() {
            return Step::Declined;
        }
        match self.world.storage.change_quick::<ADDS>(entity, label, announced, |slots| slots.hand_out(place)) {
            Crossing::Declined => Step::Declined,
            Crossing::Done => Step::Done,
            Crossing::Watched => match self.world.sole_observer(label, ADDS) {
                Some(observer @ ..=Self::LAST_CALLED) => Step::Call(observer),
                _ => self.raise(entity, label, ADDS),
            },
        }
    }

    #[cold]
    #[inline(never)]
    fn raise(&mut self, entity: Entity, label: Label, adds: bool) -> Step {
        if adds {
            self.world.announce_label(entity, label);
        } else {
            label.components().for_each(|id| self.world.announce(Event::Remove, entity, id));
            self.world.stage_removal(entity, label);
        }
        Step::Pending
    }

    /// Locks the world for the observer of a `Step::Call`, and keeps the removal that waits for it, if it is one.
    pub fn hold(&mut self, entity: Entity, id: ComponentId, removes: bool) {
        if removes {
            self.world.stage_removal(entity, Label::one(id));
        }
        self.world.lock_for_observer(entity, id);
    }

    /// No later observer is named in a `Step::Call`, so that a host can pack one into 32 bits.
    pub const LAST_CALLED: u32 = u32::MAX >> 2;

    /// Releases the lock of `hold`, and finishes its change.
    #[inline(always)]
    pub fn resume_quick(&mut self) -> Step {
        self.world.release_lock();
        self.world.finish_removal();
        if self.world.has_work() { Step::Pending } else { Step::Done }
    }

    /// Despawns an entity.
    #[inline(always)]
    pub fn despawn_quick(&mut self, entity: Entity) -> Step {
        if !self.world.is_locked() && self.world.storage.despawn_quick(entity) { Step::Done } else { Step::Declined }
    }

    /// Queues commands, if the world is locked, the queue has room and they pass the checks that come before queuing.
    #[inline]
    pub fn queue_quick(&mut self, commands: Encoded) -> bool {
        let commands = commands.reader();
        self.world.is_locked() && self.world.has_room_for(&commands) && self.world.submit(commands).is_ok()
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
