//! A scene that has been read and checked, and the steps that put it into a world.

use std::ops::Range;

use super::prefabs::Prefabs;
use super::problems::{Checked, push};
use super::stages::Gains;
use crate::commands::{Encoder, Items, Op};
use crate::components::{ComponentId, ComponentType, Item, Key, Layout};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::runtime::{Clock, Times};
use crate::storage::as_bytes;
use crate::tooling::{Fault, Schemas};
use crate::world::World;

/// Which of an entity's components of one type an entry is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    None,
    /// A position in the file.
    Entity(u32),
    /// A position among the tags.
    Tag(u32),
    /// A position among the links.
    Link(u32),
}

/// A component or a resource.
pub(super) struct SceneValue {
    pub ty: ComponentType,
    pub target: Target,
    /// Its range of the graph.
    pub value: Range<u32>,
    /// Whether the host has to store it.
    pub hosted: bool,
}

/// A value that the host has to store itself.
pub struct Hosted {
    /// The position of its entity in the file, or none for a resource.
    pub owner: Option<u32>,
    /// Its type.
    pub ty: ComponentType,
    /// The position of its relation's target in the file.
    pub target: Option<u32>,
    /// If it is the object of a link, the position of that among the scene's links.
    pub link: Option<u32>,
    /// Whether it is stored right after [`Scene::fill`]. Otherwise that waits until a stage asks for it.
    pub is_due: bool,
    /// Where it is in [`Scene::graph`].
    pub value: Range<u32>,
}

/// The content of a file, ready for the world that it was checked against.
///
/// A load is [`Scene::decode`], [`Scene::clear`] or [`Scene::prune`], and then [`Scene::claim`] and [`Scene::fill`].
/// Between
/// those two, a host can make the values that name entities. Afterwards it stores the [`Scene::hosted`] values
/// that are due, and runs each [`Scene::next_stage`]. Only then does it let the observers run.
#[derive(Default)]
pub struct Scene {
    pub(super) graph: Vec<u8>,
    /// Where a handle belongs in `graph`, and the position of its entity.
    pub(super) references: Vec<(usize, u32)>,
    pub(super) entries: Vec<SceneValue>,
    /// Where each entity's entries end.
    pub(super) ends: Vec<u32>,
    /// The entity and the position of each entry that the host has to store.
    pub(super) hosted: Vec<(u32, usize)>,
    pub(super) resources: Vec<SceneValue>,
    pub(super) hosted_resources: Vec<SceneValue>,
    /// Children and their parents, in the order of the file.
    pub(super) parents: Vec<(u32, u32)>,
    pub(super) names: Vec<(u32, Vec<u16>)>,
    pub(super) off: Vec<(u32, ComponentType)>,
    pub(super) tags: Vec<Vec<u16>>,
    pub(super) links: u32,
    pub(super) hosts_entities: bool,
    pub(super) times: Option<Times>,
    pub(super) warnings: Vec<String>,
    pub(super) prefabs: Prefabs,
    pub(super) gains: Gains,
    entities: Vec<Entity>,
}

impl Scene {
    /// The texts of its string tags, each once.
    pub fn tags(&self) -> &[Vec<u16>] {
        &self.tags
    }

    /// The keys of those, in a world whose owner chooses none itself.
    pub fn intern_tags(&self, world: &mut World) -> Vec<Key> {
        self.tags.iter().map(|text| world.tags.intern(text)).collect()
    }

    /// How many links it has. The host gives each a key, after those of the tags.
    pub fn links(&self) -> usize {
        self.links as usize
    }

    /// The bytes of the graph of its values. The host puts the results of migrations into them.
    pub fn graph(&mut self) -> &mut [u8] {
        &mut self.graph
    }

    /// Whether values that the host makes name entities. They change in place when those are claimed.
    pub fn hosts_entities(&self) -> bool {
        self.hosts_entities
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
    pub(super) fn entries_of(&self, entity: usize) -> &[SceneValue] {
        &self.entries[self.range_of(entity)]
    }

    /// Whether an entity has the plain component.
    pub(super) fn holds(&self, entity: u32, ty: ComponentType) -> bool {
        self.entries_of(entity as usize).iter().any(|entry| entry.ty == ty && entry.target == Target::None)
    }

    /// Whether an entity gets its components from [`Scene::fill`].
    #[inline]
    fn is_filled(&self, entity: u32) -> bool {
        !self.prefabs.deferred.contains(&entity) && !self.prefabs.bound.contains_key(&entity)
    }

    /// The identity of an entry, once the entities are claimed.
    #[inline]
    pub(super) fn id_of(&self, entry: &SceneValue, keys: &[Key]) -> ComponentId {
        let key = match entry.target {
            Target::None => Key::PLAIN,
            Target::Entity(target) => Key::relation(self.entities[target as usize]),
            Target::Tag(tag) => keys[tag as usize],
            Target::Link(link) => keys[self.tags.len() + link as usize],
        };
        ComponentId { ty: entry.ty, key }
    }

    /// The positions and the handles of the entities that are new.
    fn claimed(&self) -> impl Iterator<Item = (u32, Entity)> {
        (0..).zip(self.entities.iter().copied()).filter(|(position, _)| !self.prefabs.bound.contains_key(position))
    }

    /// Gives the entries that no entity has yet to a new one, and gives its position.
    #[inline]
    pub(super) fn end_entity(&mut self) -> Checked<u32> {
        push(&mut self.ends, self.entries.len() as u32).map(|()| self.ends.len() as u32 - 1)
    }

    /// The wire form of one of its values.
    #[inline]
    pub(super) fn bytes_of(&self, value: &Range<u32>) -> &[u8] {
        &self.graph[value.start as usize..value.end as usize]
    }

    /// Its resources, and then its components, that hold references or surrogates.
    pub fn hosted(&self) -> impl Iterator<Item = Hosted> {
        let components = self.hosted.iter().map(|&(owner, entry)| (Some(owner), &self.entries[entry]));
        self.hosted_resources.iter().map(|entry| (None, entry)).chain(components).map(|(owner, entry)| Hosted {
            owner,
            ty: entry.ty,
            target: if let Target::Entity(target) = entry.target { Some(target) } else { None },
            link: if let Target::Link(link) = entry.target { Some(link) } else { None },
            is_due: owner.is_none_or(|owner| self.is_filled(owner)),
            value: entry.value.clone(),
        })
    }

    /// Refuses keys that would link an entity twice to objects that the host takes for one.
    pub fn check_keys(&self, keys: &[Key]) -> std::result::Result<(), Fault> {
        for entity in 0..if self.links > 1 { self.ends.len() } else { 0 } {
            let key = |entry: &SceneValue| match entry.target {
                Target::Link(link) => Some(keys[self.tags.len() + link as usize]),
                _ => None,
            };
            let mut seen = rustc_hash::FxHashSet::default();
            if !self.entries_of(entity).iter().filter_map(key).all(|key| seen.insert(key)) {
                return Err(Fault::format(format!(
                    "$.entities[{entity}] links two equal objects. Remove one of them."
                )));
            }
        }
        Ok(())
    }

    /// Despawns every entity of an unlocked world, or, if observers have to hear of that first, queues it.
    pub fn clear(world: &mut World) -> Result<()> {
        check_unlocked(world)?;
        let mut command = Encoder::default();
        command.begin(Op::DespawnList, 0, 0).list(world.storage.records.living());
        world.submit(command.reader())
    }

    /// Despawns what observers have spawned during [`Scene::clear`], in the step that ends their replacement.
    pub fn discard_all(world: &mut World) -> Result<()> {
        check_unlocked(world)?;
        world.discard_all()
    }

    /// Spawns its entities that are not bound, without components. Their indices rise, so saving them keeps their
    /// order.
    pub fn claim(&mut self, world: &mut World) -> Result<()> {
        check_unlocked(world)?;
        let bound = &self.prefabs.bound;
        bound.values().try_for_each(|bound| world.check_alive(bound.entity))?;
        let mut spawned = world.spawn_rows(self.ends.len() - bound.len(), &[])?.to_vec();
        spawned.sort_unstable_by_key(|entity| entity.index());
        let mut spawned = spawned.into_iter();
        let entity = |position| bound.get(&position).map(|bound| bound.entity).or_else(|| spawned.next());
        self.entities = (0..self.ends.len() as u32).map_while(entity).collect();
        for &(at, entity) in &self.references {
            self.graph[at..at + 8].copy_from_slice(&self.entities[entity as usize].to_raw().to_le_bytes());
        }
        Ok(())
    }

    /// Despawns the entities that were claimed, unseen by any observer.
    pub fn abandon(&mut self, world: &mut World) -> Result<()> {
        let claimed = self.claimed().map(|(_, entity)| entity).collect();
        self.entities.clear();
        world.discard(claimed)
    }

    /// Gives the claimed entities all that the file says, or else abandons them. `keys` has those of its tags and
    /// links.
    pub fn fill(&mut self, world: &mut World, keys: &[Key]) -> Result<()> {
        let filled = check_unlocked(world).and_then(|()| self.try_fill(world, keys));
        if filled.is_err() {
            self.abandon(world)?;
        }
        filled
    }

    /// [`Scene::claim`], [`Scene::fill`] and all stages in one, for a host that stores no components itself.
    pub fn spawn(&mut self, world: &mut World, schemas: &Schemas, keys: &[Key]) -> Result<()> {
        self.claim(world)?;
        self.fill(world, keys)?;
        while self.next_stage(world, schemas, keys)?.is_some() {}
        Ok(())
    }

    fn try_fill(&mut self, world: &mut World, keys: &[Key]) -> Result<()> {
        let entity = |position: u32| self.entities[position as usize];
        assert!(self.entities.len() == self.ends.len() && keys.len() == self.tags.len() + self.links());
        // What the core stores of a value that the host replaces.
        let size_of =
            |entry: &SceneValue| if let Layout::Bytes { size, .. } = entry.ty.layout() { size as usize } else { 0 };
        let blank = vec![0; self.hosted.iter().map(|&(_, entry)| size_of(&self.entries[entry])).max().unwrap_or(0)];
        let (positions, claimed): (Vec<_>, Vec<_>) = self.claimed().unzip();
        world.check_bare(&claimed)?;
        self.prefabs.bound.values().try_for_each(|bound| world.check_alive(bound.entity))?;
        if !self.parents.is_empty() {
            world.storage.reserve_tree()?;
        }
        let mut off = self.off.iter().filter(|off| self.is_filled(off.0));
        off.try_for_each(|&(owner, ty)| world.storage.switch_off(entity(owner), ty))?;
        let resources = self.resources.iter().chain(&self.hosted_resources).map(|entry| entry.ty);
        world.with_resources(resources, |world| {
            world.populate(&claimed, |index, items: &mut Items| {
                let (position, is_filled) = (positions[index], self.is_filled(positions[index]));
                if self.prefabs.implied.contains(&position) {
                    items.push(Item::blank(ComponentId::plain(ComponentType::ABSTRACT)));
                }
                let is_early = |entry: &&SceneValue| {
                    is_filled || (entry.ty, entry.target) == (ComponentType::ABSTRACT, Target::None)
                };
                for entry in self.entries_of(position as usize).iter().filter(is_early) {
                    let value = if entry.hosted { &blank[..size_of(entry)] } else { self.bytes_of(&entry.value) };
                    items.push(Item { id: self.id_of(entry, keys), value: Some(as_bytes(value)) });
                }
            })
        })?;
        for entry in &self.resources {
            world.storage.write_resource(entry.ty, as_bytes(self.bytes_of(&entry.value)));
        }
        self.parents.iter().for_each(|&(child, parent)| world.storage.attach(entity(child), entity(parent)));
        if let Some(times) = &mut self.times {
            times.clock = Clock { fixed_step: world.runtime.clock.fixed_step, ..times.clock };
            world.runtime.put_times(times);
        }
        for (owner, name) in &self.names {
            // Constructors and observers have run since the check, and may have taken it.
            if let Err(taken) = world.rename(entity(*owner), Some(name)) {
                self.warnings.push(format!("An entity's name was skipped: {taken}."));
            }
        }
        Ok(())
    }
}

impl SceneValue {
    #[inline]
    pub(super) fn new(ty: ComponentType, target: Target) -> Self {
        Self { ty, target, value: 0..0, hosted: false }
    }
}

pub(super) fn check_unlocked(world: &World) -> Result<()> {
    if world.is_locked() { Err(Error::Locked) } else { Ok(()) }
}
