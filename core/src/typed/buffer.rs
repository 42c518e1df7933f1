//! Changes that are recorded now and applied to a world later.

use std::sync::atomic::{AtomicU64, Ordering};

use super::changes::{Bundle, id_of, items_of};
use crate::commands::{Encoder, Op, mode};
use crate::components::{Component, ComponentId, ComponentType, Item, Key, PLACEHOLDER};
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::{as_bytes, bytes_of};
use crate::world::World;

/// An entity, or one that a buffer will spawn. The latter is good in that buffer until it is played back.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Target {
    bits: u64,
    /// The recording that a placeholder belongs to. Zero for an entity.
    recording: u64,
}

static RECORDINGS: AtomicU64 = AtomicU64::new(1);

impl From<Entity> for Target {
    fn from(entity: Entity) -> Self {
        Self { bits: entity.to_raw(), recording: 0 }
    }
}

/// Records changes without touching a world, as a loop over one has to.
///
/// On playback, a command whose entity or relation target is dead is skipped, and so is the removal of
/// something absent. The first failure drops the commands after it.
#[derive(Default)]
pub struct CommandBuffer {
    commands: Encoder,
    spawns: u64,
    /// Unique in the process from the first spawn on, and zero before it.
    recording: u64,
}

impl CommandBuffer {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Records a spawn straight into the archetype of `components`, a tuple.
    pub fn spawn(&mut self, name: Option<&str>, components: impl Bundle) -> Result<Target> {
        let (items, name) = (items_of(&components)?, name.map(|name| name.encode_utf16().collect::<Vec<_>>()));
        let name = name
            .as_deref()
            .map(|name| Item { id: ComponentId::plain(ComponentType::NAME), value: Some(as_bytes(name)) });
        self.commands.begin(Op::Spawn, mode::BUFFERED, 0);
        items.into_iter().for_each(|item| _ = self.commands.item(item));
        name.into_iter().for_each(|item| _ = self.commands.item(item));
        if self.spawns == 0 {
            self.recording = RECORDINGS.fetch_add(1, Ordering::Relaxed);
        }
        self.spawns += 1;
        Ok(Target { bits: PLACEHOLDER | (self.spawns - 1), recording: self.recording })
    }

    /// Records a despawn.
    pub fn despawn(&mut self, entity: impl Into<Target>) -> Result<()> {
        self.commands.begin(Op::Despawn, mode::BUFFERED, self.check(entity.into())?);
        Ok(())
    }

    /// Records adding a plain component that the entity lacks.
    pub fn add<T: Component>(&mut self, entity: impl Into<Target>, value: T) -> Result<()> {
        self.record(entity.into(), Key::PLAIN, Some(&value))
    }

    /// Records adding a relation that the entity lacks.
    pub fn add_relation<T: Component>(
        &mut self,
        entity: impl Into<Target>,
        value: T,
        target: impl Into<Target>,
    ) -> Result<()> {
        self.record(entity.into(), Key(self.check(target.into())?), Some(&value))
    }

    /// Records removing the components that `key` selects.
    pub fn remove<T: Component>(&mut self, entity: impl Into<Target>, key: Key) -> Result<()> {
        self.record::<T>(entity.into(), key, None)
    }

    /// Records giving the entity a parent.
    pub fn set_parent(&mut self, child: impl Into<Target>, parent: impl Into<Target>) -> Result<()> {
        self.relate(Op::Attach, ComponentType::PARENT, child.into(), parent.into())
    }

    /// Records making the entity an instance of a base.
    pub fn set_base(&mut self, entity: impl Into<Target>, base: impl Into<Target>) -> Result<()> {
        self.relate(Op::Inherit, ComponentType::BASE, entity.into(), base.into())
    }

    fn relate(&mut self, op: Op, ty: ComponentType, entity: Target, target: Target) -> Result<()> {
        let (subject, key) = (self.check(entity)?, Key(self.check(target)?));
        self.commands.begin(op, mode::BUFFERED, subject).item(Item::blank(ComponentId { ty, key }));
        Ok(())
    }

    fn check(&self, Target { bits, recording }: Target) -> Result<u64> {
        if recording == 0 || recording == self.recording { Ok(bits) } else { Err(crate::Error::ForeignHandle) }
    }

    fn record<T: Component>(&mut self, entity: Target, key: Key, value: Option<&T>) -> Result<()> {
        let (subject, item) = (self.check(entity)?, Item { id: id_of::<T>(key)?, value: value.map(bytes_of) });
        self.commands.begin(Op::Change, mode::BUFFERED | mode::ALLOW_ABSENT, subject).item(item);
        Ok(())
    }
}

impl World {
    /// Applies a buffer's commands in order, empties it, and gives the entity of each spawn. In a locked
    /// world, the spawns get bare entities at once, and all else waits for the last unlock.
    pub fn play(&mut self, buffer: &mut CommandBuffer) -> Result<Vec<Entity>> {
        let mut spawned = Vec::new();
        let outcome = self.play_back(buffer.commands.reader(), false, &mut spawned);
        buffer.commands.clear();
        (buffer.spawns, buffer.recording) = (0, 0);
        self.drain(outcome.map(|()| spawned))
    }
}
