//! Structural changes on behalf of a host.
//!
//! The `_quick` functions never allocate a column, so they never call the host. When one declines, nothing
//! has changed, and the host makes the same change with a command.

use super::HostWorld;
use crate::commands::{Command, Items, Reader};
use crate::components::Bytes;
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::{Crossing, Label};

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
    pub fn spawn_quick(&mut self, label: Label, mut place: impl FnMut(usize, u64)) -> Option<Entity> {
        self.world.storage.spawn_quick(label, |n, slot| place(n, slot.address()))
    }

    /// Adds the label's types. `place` learns where the host must write each value.
    #[inline(always)]
    pub fn add_quick(&mut self, entity: Entity, label: Label, mut place: impl FnMut(usize, u64)) -> Crossing {
        if self.world.is_locked() {
            return Crossing::Declined;
        }
        let crossing =
            self.world.storage.change_quick::<true>(entity, label, false, |n, slot| place(n, slot.address()));
        self.world.announce_crossing(entity, label, crossing);
        crossing
    }

    /// Removes the label's types, or, if that is watched, leaves it to `advance`.
    #[inline(always)]
    pub fn remove_quick(&mut self, entity: Entity, label: Label) -> Crossing {
        if self.world.is_locked() {
            return Crossing::Declined;
        }
        let crossing = self.world.storage.change_quick::<false>(entity, label, false, |_, _| {});
        if crossing == Crossing::Watched {
            self.world.stage_removal(entity, label);
        }
        crossing
    }

    /// Despawns an entity.
    #[inline(always)]
    pub fn despawn_quick(&mut self, entity: Entity) -> Crossing {
        if !self.world.is_locked() && self.world.storage.despawn_quick(entity) {
            Crossing::Done
        } else {
            Crossing::Declined
        }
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
    pub fn spawn(&mut self, count: usize, template: Encoded) -> Result<&[Entity]> {
        self.world.spawn_rows(count, &template.only().items().collect::<Items>())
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
