//! A scene that has been read and checked, and the steps that put it into a world.

use std::ops::Range;

use crate::commands::{Encoder, Items, Op};
use crate::components::{ComponentId, ComponentType, Item, Key};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::as_bytes;
use crate::world::World;

/// How a scene is read.
#[derive(Clone, Copy, Debug)]
pub struct LoadOptions {
    /// Whether the world will be emptied first, so that no name is taken.
    pub replace: bool,
    /// Whether what would be a warning is an error.
    pub strict: bool,
    /// The most levels of objects and arrays. No more than 512 are ever read.
    pub max_depth: u32,
    /// The most bytes of text. The values may take four times as many.
    pub max_bytes: u64,
    /// The most entities.
    pub max_entities: u32,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { replace: false, strict: false, max_depth: 64, max_bytes: 256 << 20, max_entities: 1 << 24 }
    }
}

/// Which of an entity's components of one type a part is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    None,
    /// A position in the file.
    Entity(u32),
    /// A position among the tags.
    Tag(u32),
}

/// A component or a resource.
pub(super) struct Part {
    pub ty: ComponentType,
    pub target: Target,
    /// Its range of the values.
    pub value: Range<u32>,
    /// Whether the host has to store it.
    pub hosted: bool,
    /// Of a value that the host has to store, whether it names entities.
    pub names_entities: bool,
}

/// A value that the host has to store itself.
pub struct Hosted<'a> {
    /// The position of its entity in the file, or none for a resource.
    pub owner: Option<u32>,
    /// Its type.
    pub ty: ComponentType,
    /// The position of its relation's target in the file.
    pub target: Option<u32>,
    /// Its wire form.
    pub wire: &'a [u8],
    /// Whether it names entities, which are zero until they are claimed. That changes the wire in place.
    pub names_entities: bool,
}

/// The content of a file, ready for the world that it was checked against.
///
/// A load is [`Scene::decode`], perhaps [`Scene::clear`], and then [`Scene::claim`] and [`Scene::fill`]. Between
/// those two, a host can make the values that name entities. Afterwards it stores all [`Scene::hosted`] values,
/// and only then lets the observers run.
#[derive(Default)]
pub struct Scene {
    pub(super) values: Vec<u8>,
    /// Where a handle belongs in `values`, and the position of its entity.
    pub(super) references: Vec<(usize, u32)>,
    pub(super) parts: Vec<Part>,
    /// Where each entity's parts end.
    pub(super) ends: Vec<u32>,
    /// The entity and the position of each part that the host has to store.
    pub(super) hosted: Vec<(u32, usize)>,
    pub(super) resources: Vec<Part>,
    /// Children and their parents, in the order of the file.
    pub(super) parents: Vec<(u32, u32)>,
    pub(super) names: Vec<(u32, Vec<u16>)>,
    pub(super) off: Vec<(u32, ComponentType)>,
    pub(super) tags: Vec<Vec<u16>>,
    pub(super) warnings: Vec<String>,
    entities: Vec<Entity>,
}

impl Scene {
    /// The texts of its string tags, each once.
    pub fn tags(&self) -> &[Vec<u16>] {
        &self.tags
    }

    /// What was skipped.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Its entities in the order of the file, once they are claimed.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    #[inline]
    pub(super) fn range_of(&self, entity: usize) -> Range<usize> {
        entity.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize)..self.ends[entity] as usize
    }

    #[inline]
    pub(super) fn parts_of(&self, entity: usize) -> &[Part] {
        &self.parts[self.range_of(entity)]
    }

    /// Gives the parts that no entity has yet to a new one.
    #[inline]
    pub(super) fn end_entity(&mut self) {
        self.ends.push(self.parts.len() as u32);
    }

    #[inline]
    fn value(&self, part: &Part) -> &[u8] {
        &self.values[part.value.start as usize..part.value.end as usize]
    }

    /// Its resources, and then its components that hold references.
    pub fn hosted(&self) -> impl Iterator<Item = Hosted<'_>> {
        let components = self.hosted.iter().map(|&(owner, part)| (Some(owner), &self.parts[part]));
        self.resources.iter().map(|part| (None, part)).chain(components).map(|(owner, part)| Hosted {
            owner,
            ty: part.ty,
            target: if let Target::Entity(target) = part.target { Some(target) } else { None },
            wire: self.value(part),
            names_entities: part.names_entities,
        })
    }

    /// Despawns every entity of an unlocked world, or, if observers have to hear of that first, queues it.
    pub fn clear(world: &mut World) -> Result<()> {
        check_unlocked(world)?;
        let mut command = Encoder::default();
        command.begin(Op::DespawnList, 0, 0).list(world.storage.records.living());
        world.submit(command.reader())
    }

    /// Spawns its entities, without components. Their indices rise, so saving them keeps their order.
    pub fn claim(&mut self, world: &mut World) -> Result<()> {
        check_unlocked(world)?;
        self.entities = world.spawn_rows(self.ends.len(), &[])?.to_vec();
        self.entities.sort_unstable_by_key(|entity| entity.index());
        for &(at, entity) in &self.references {
            self.values[at..at + 8].copy_from_slice(&self.entities[entity as usize].to_raw().to_le_bytes());
        }
        Ok(())
    }

    /// Despawns the entities that were claimed, unseen by any observer.
    pub fn abandon(&mut self, world: &mut World) -> Result<()> {
        world.discard(std::mem::take(&mut self.entities))
    }

    /// Gives the claimed entities all that the file says, or else abandons them. `tags` has the key of each tag.
    pub fn fill(&mut self, world: &mut World, tags: &[Key]) -> Result<()> {
        let filled = check_unlocked(world).and_then(|()| self.try_fill(world, tags));
        if filled.is_err() {
            self.abandon(world)?;
        }
        filled
    }

    /// [`Scene::claim`] and [`Scene::fill`] in one.
    pub fn spawn(&mut self, world: &mut World, tags: &[Key]) -> Result<()> {
        self.claim(world)?;
        self.fill(world, tags)
    }

    fn try_fill(&mut self, world: &mut World, tags: &[Key]) -> Result<()> {
        let entity = |position: u32| self.entities[position as usize];
        assert!(self.entities.len() == self.ends.len() && tags.len() == self.tags.len());
        world.check_bare(&self.entities)?;
        if !self.parents.is_empty() {
            world.storage.reserve_tree()?;
        }
        self.off.iter().try_for_each(|&(owner, ty)| world.storage.switch_off(entity(owner), ty))?;
        world.furnish(&self.entities, |position, items: &mut Items| {
            for part in self.parts_of(position) {
                let key = match part.target {
                    Target::None => Key::PLAIN,
                    Target::Entity(target) => Key::relation(entity(target)),
                    Target::Tag(tag) => tags[tag as usize],
                };
                let value = if part.hosted { &[] } else { self.value(part) };
                items.push(Item { id: ComponentId { ty: part.ty, key }, value: Some(as_bytes(value)) });
            }
        })?;
        self.parents.iter().for_each(|&(child, parent)| world.storage.attach(entity(child), entity(parent)));
        for (owner, name) in &self.names {
            // An observer of the entities that were replaced may have taken it since the check.
            if let Err(taken) = world.rename(entity(*owner), Some(name)) {
                self.warnings.push(format!("An entity's name was skipped: {taken}."));
            }
        }
        Ok(())
    }
}

impl Part {
    #[inline]
    pub(super) fn new(ty: ComponentType, target: Target) -> Self {
        Self { ty, target, value: 0..0, hosted: false, names_entities: false }
    }
}

pub(super) fn check_unlocked(world: &World) -> Result<()> {
    if world.is_locked() { Err(Error::Locked) } else { Ok(()) }
}
