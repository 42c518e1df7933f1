//! Playing back a command buffer: the same commands as the queue's, with placeholders for what they spawn.

mod streaks;

use rustc_hash::FxHashMap;

use super::World;
use super::quick::label_of;
use crate::commands::{Command, Encoder, Items, Op, Reader, Run, mode};
use crate::components::{ComponentType, Item, Key};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::text_of;

/// The bits of an entity or key, with a placeholder replaced by the entity that it stands for.
#[inline]
fn resolve(bits: u64, spawned: &[Entity]) -> u64 {
    Key(bits).placeholder().map_or(bits, |number| spawned[number].to_raw())
}

fn resolve_item<'v>(mut item: Item<'v>, spawned: &[Entity]) -> Item<'v> {
    item.id.key = Key(resolve(item.id.key.0, spawned));
    item
}

/// The mode of a buffer's change. A tag that has come since it was recorded leaves it nothing to do.
pub(super) fn buffered_mode(items: &[Item], mode: u8) -> u8 {
    let adds_tags = items.iter().all(|item| item.value.is_some_and(<[_]>::is_empty));
    if adds_tags && mode & mode::REPLACE == 0 { mode | mode::PRESERVE } else { mode }
}

impl World {
    /// Plays back a buffer, and lists the entity of each spawn. `amended` says whether it has an `Amend`.
    ///
    /// If the commands cannot run at once, the spawns get bare entities, and the rest is queued as one group.
    pub(crate) fn play_back(&mut self, commands: Reader, amended: bool, spawned: &mut Vec<Entity>) -> Result<()> {
        spawned.clear();
        let merged = amended.then(|| merge_amendments(commands.clone()));
        let commands = merged.as_ref().map_or(commands, Encoder::reader);
        let waits = self.is_locked() || self.storage.types.any_watched();
        let outcome = if waits { self.queue_buffer(commands, spawned) } else { self.run_buffer(commands, spawned) };
        self.settle();
        outcome
    }

    fn run_buffer(&mut self, mut commands: Reader, spawned: &mut Vec<Entity>) -> Result<()> {
        let mut index = 0;
        loop {
            index += self.run_streaks(&mut commands, spawned);
            let Some(command) = commands.next() else { return Ok(()) };
            let subject = Entity::from_bits(resolve(command.subject().to_raw(), spawned));
            let outcome = match command.op() {
                Op::Change if self.change_along_edge(subject, command) => Ok(()),
                Op::Change => {
                    let items: Items = command.items().map(|item| resolve_item(item, spawned)).collect();
                    self.run_buffered(subject, &items, command.mode())
                }
                Op::Spawn => self.run_spawn(command).map(|entity| spawned.push(entity)),
                Op::Despawn => self.despawn_one(subject, command.mode()),
                op @ (Op::Attach | Op::Inherit) => {
                    self.run_buffered_kin(op, subject, resolve_item(command.first_item(), spawned))
                }
                op => unreachable!("a buffer records no {op:?}"),
            };
            outcome.map_err(|cause| Error::Command { index, kind: command.kind(), cause: cause.into() })?;
            index += 1;
        }
    }

    fn queue_buffer(&mut self, commands: Reader, spawned: &mut Vec<Entity>) -> Result<()> {
        let count = commands.clone().filter(|command| command.op() == Op::Spawn).count();
        spawned.extend_from_slice(&self.spawn_rows(count, &[])?);
        let mut bare = spawned.iter();
        self.with_encoder(|world, resolved| {
            for command in commands {
                let subject = match command.op() {
                    Op::Spawn => bare.next().expect("each spawn has an entity").to_raw(),
                    _ => resolve(command.subject().to_raw(), spawned),
                };
                resolved.begin(command.op(), command.mode(), subject);
                command.items().for_each(|item| _ = resolved.item(resolve_item(item, spawned)));
            }
            world.enqueue(resolved.reader(), Run::Buffer)
        })
    }

    /// Checks the items of a buffer's command. Returns false if one has a dead target, which skips the command.
    pub(super) fn admits_buffered(&self, items: &[Item]) -> Result<bool> {
        for item in items {
            let target = item.id.key.target();
            let records = &self.storage.records;
            if target.is_some_and(|target| {
                target == Entity::from_raw(0) || records.tag.owns(target) && !records.has_issued(target)
            }) {
                return Ok(false);
            }
            self.check_item(item)?;
            self.check_target(item.id)?;
            if target.is_some_and(|target| !self.is_alive(target)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn run_buffered(&mut self, entity: Entity, items: &[Item], mode: u8) -> Result<()> {
        if self.is_alive(entity) && self.admits_buffered(items)? {
            self.change_entity(entity, items, buffered_mode(items, mode))
        } else {
            Ok(())
        }
    }

    /// Runs a buffer's `Attach` or `Inherit`.
    pub(super) fn run_buffered_kin(&mut self, op: Op, entity: Entity, item: Item) -> Result<()> {
        let admitted = self.is_alive(entity) && self.admits_buffered(&[item])?;
        match item.id.key.target().filter(|_| admitted) {
            Some(parent) if op == Op::Attach => self.reparent(entity, Some(parent)),
            Some(base) => self.inherit(entity, base),
            None => Ok(()),
        }
    }

    /// Runs a `Spawn`: straight into its archetype or, given a subject, by one move of that bare entity.
    #[inline]
    pub(super) fn run_spawn(&mut self, command: Command) -> Result<Entity> {
        let (bare, values) = (command.subject(), command.items().filter_map(|item| item.value));
        let quick = match label_of(command) {
            Some((label, true)) if bare.to_raw() == 0 => {
                self.storage.spawn_quick(label, |mut cells| values.for_each(|value| cells.write(value)))
            }
            Some((_, true)) if self.change_along_edge(bare, command) => Some(bare),
            _ => None,
        };
        quick.map_or_else(|| self.run_spawn_slowly(command), Ok)
    }

    fn run_spawn_slowly(&mut self, command: Command) -> Result<Entity> {
        let (mut entity, mut items, mut name) = (command.subject(), Items::new(), None);
        if entity.to_raw() != 0 && !self.is_alive(entity) {
            return Ok(entity);
        }
        for item in command.items() {
            if item.id.ty == ComponentType::NAME {
                name = item.value.map(text_of);
            } else {
                self.check_item(&item)?;
                items.retain(|earlier| earlier.id != item.id);
                items.push(item);
            }
        }
        name.as_ref().map_or(Ok(()), |name| self.names.check_free(self.parent(entity), name, entity))?;
        if entity.to_raw() == 0 {
            let spawned = self.spawn_checked(1, &items)?;
            entity = self.spawned(spawned, 1)[0];
        } else {
            self.change_entity(entity, &items, mode::REPLACE)?;
        }
        name.map_or(Ok(()), |name| self.rename(entity, Some(&name))).map(|()| entity)
    }
}

/// The commands, with the items of each `Amend` moved into its `Spawn`.
fn merge_amendments(commands: Reader) -> Encoder {
    let mut amendments = FxHashMap::<usize, Vec<Item>>::default();
    for command in commands.clone().filter(|command| command.op() == Op::Amend) {
        let number = Key(command.subject().to_raw()).placeholder().expect("an amendment names a spawn");
        amendments.entry(number).or_default().extend(command.items());
    }
    let (mut merged, mut spawns) = (Encoder::default(), 0..);
    for command in commands.filter(|command| command.op() != Op::Amend) {
        merged.begin(command.op(), command.mode(), command.subject().to_raw());
        let added = (command.op() == Op::Spawn).then(|| amendments.remove(&spawns.next()?)).flatten();
        command.items().chain(added.unwrap_or_default()).for_each(|item| _ = merged.item(item));
    }
    merged
}
