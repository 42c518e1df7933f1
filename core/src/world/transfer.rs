//! Copying entities to another world. They are packed in one and unpacked in the other, so no step needs both.
//!
//! What points outside the packed set cannot follow it. A relation to such an entity is left out, a child of one
//! becomes a root, and an instance of one gets copies of what it shared. An entity field keeps its value.

use std::mem::MaybeUninit;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::World;
use super::needs::Needs;
use crate::commands::{Items, mode};
use crate::components::{ComponentId, ComponentType, Item, Key};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::queries::QueryId;
use crate::storage::{Behaviors, Value, as_bytes};

struct PackedEntity {
    parent: Option<usize>,
    name: Option<Box<[u16]>>,
    /// Its part of `Package::components`.
    components: Range<usize>,
}

struct PackedComponent {
    id: ComponentId,
    /// Its part of `Package::bytes`.
    value: Range<usize>,
    is_off: bool,
    /// Whether it is read from a base in the package, so that a world which shares the type needs no copy.
    is_inherited: bool,
}

/// Entities that are on their way to another world, each after its parent.
#[derive(Default)]
pub struct Package {
    originals: Vec<Entity>,
    positions: FxHashMap<Entity, usize>,
    entities: Vec<PackedEntity>,
    components: Vec<PackedComponent>,
    bytes: Vec<MaybeUninit<u8>>,
    /// For each managed value: its block and row in the first world, and where `bytes` has room for its number.
    hosted: Vec<([u32; 2], usize)>,
}

#[cfg(feature = "host")]
impl Package {
    /// The block and the row of each managed value, until the first world next changes.
    pub fn hosted(&self) -> impl Iterator<Item = [u32; 2]> {
        self.hosted.iter().map(|&(place, _)| place)
    }

    /// The key of each component that is a link or a tag.
    pub fn links(&self) -> impl Iterator<Item = Key> {
        self.components.iter().map(|component| component.id.key).filter(|key| key.is_link())
    }

    /// Takes the number under which the host has staged each of `hosted`, and the second world's key for each of `links`.
    pub fn bind(&mut self, staged: &[u32], keys: &[Key]) {
        assert!(staged.len() == self.hosted.len() && keys.len() == self.links().count());
        for (&(_, at), number) in self.hosted.iter().zip(staged) {
            self.bytes[at..][..size_of::<u32>()].copy_from_slice(as_bytes(std::slice::from_ref(number)));
        }
        let links = self.components.iter_mut().filter(|component| component.id.key.is_link());
        links.zip(keys).for_each(|(component, &key)| component.id.key = key);
    }
}

impl Package {
    /// The entities that were packed.
    pub fn originals(&self) -> &[Entity] {
        &self.originals
    }

    /// The key of each string tag, to be replaced by the second world's.
    pub(crate) fn tag_keys(&mut self) -> impl Iterator<Item = &mut Key> {
        let tags = self.components.iter_mut().filter(|own| own.id.ty == crate::components::ComponentType::TAG);
        tags.map(|own| &mut own.id.key)
    }

    fn push_value(&mut self, id: ComponentId, value: Value, is_off: bool, is_inherited: bool) -> Result<()> {
        let start = self.bytes.len();
        let bytes = match value {
            Value::Bytes(bytes) => bytes,
            Value::Hosted(block, row) => {
                self.hosted.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
                self.hosted.push(([block, row], start));
                as_bytes(&[0u32])
            }
        };
        self.bytes.try_reserve(bytes.len()).and(self.components.try_reserve(1)).map_err(|_| Error::OutOfMemory)?;
        self.bytes.extend_from_slice(bytes);
        self.components.push(PackedComponent { id, value: start..self.bytes.len(), is_off, is_inherited });
        Ok(())
    }

    fn copy_of(&self, entity: Entity, copies: &[Entity]) -> Entity {
        self.positions.get(&entity).map_or(entity, |&position| copies[position])
    }

    fn items_of(&self, entity: &PackedEntity, copies: &[Entity], world: &World) -> Items<'_> {
        let components = self.components[entity.components.clone()].iter();
        let owned = components.filter(|own| !(own.is_inherited && world.storage.types.get(own.id.ty).shared));
        let retarget = |id: ComponentId| {
            id.key.target().map_or(id, |target| ComponentId::relation(id.ty, self.copy_of(target, copies)))
        };
        owned.map(|own| Item { id: retarget(own.id), value: Some(&self.bytes[own.value.clone()]) }).collect()
    }
}

impl World {
    /// Packs copies of a query's entities and of their descendants.
    pub(crate) fn pack(&mut self, query: QueryId) -> Result<Package> {
        let (matched, mut package) = (self.entities_of(query), Package::default());
        // The query may match an entity and its ancestor too, in either order.
        let mut below = FxHashSet::default();
        for &entity in &matched {
            let mut pending = Vec::from_iter(self.children(entity).filter(|&child| below.insert(child)));
            while let Some(parent) = pending.pop() {
                pending.extend(self.children(parent).filter(|&child| below.insert(child)));
            }
        }
        for root in matched.into_iter().filter(|entity| !below.contains(entity)) {
            package.originals.extend([root].into_iter().chain(self.descendants(root)));
        }
        package.positions = package.originals.iter().copied().zip(0..).collect();
        let mut names = FxHashSet::default();
        for position in 0..package.originals.len() {
            let (entity, start) = (package.originals[position], package.components.len());
            let parent = self.parent(entity).and_then(|parent| package.positions.get(&parent).copied());
            self.pack_components(entity, &mut package)?;
            let name = self.names.of(entity).or_else(|| {
                let name = self.name_from_left_base(entity, &package).filter(|_| parent.is_some())?;
                (self.names.child(self.parent(entity), name).is_none() && names.insert((parent, name))).then_some(name)
            });
            let components = start..package.components.len();
            package.entities.push(PackedEntity { parent, name: name.map(Box::from), components });
        }
        Ok(package)
    }

    /// The name by which paths find a part whose base stays behind.
    fn name_from_left_base(&self, entity: Entity, package: &Package) -> Option<&[u16]> {
        self.base(entity).filter(|base| !package.positions.contains_key(base)).and_then(|_| self.path_name(entity))
    }

    fn pack_components(&self, entity: Entity, package: &mut Package) -> Result<()> {
        let (storage, start) = (&self.storage, package.components.len());
        for id in self.held(entity) {
            if id.key.target().is_none_or(|target| package.positions.contains_key(&target)) {
                let is_off = id.key == Key::PLAIN && storage.switches.off(entity).any(|ty| ty == id.ty);
                package.push_value(id, storage.value_of(entity, id), is_off, false)?;
            }
        }
        let keeps_base = self.base(entity).is_some_and(|base| package.positions.contains_key(&base));
        for base in storage.bases(storage.home(entity, ComponentType::BASE)) {
            for id in self.held(base).filter(|id| id.key == Key::PLAIN && storage.types.get(id.ty).shared) {
                if package.components[start..].iter().all(|nearer| nearer.id != id) {
                    package.push_value(id, storage.value_of(base, id), false, keeps_base)?;
                }
            }
        }
        Ok(())
    }

    /// Spawns the entities of another world's package, all or none, in the order of its originals.
    pub(crate) fn unpack(&mut self, package: &Package) -> Result<Vec<Entity>> {
        let copies = self.check_package(package).and_then(|()| {
            self.with_bare(package.entities.len(), |world, copies| {
                world.reserve_package(package, copies)?;
                world.commit_package(package, copies).map(|()| copies.to_vec())
            })
        });
        self.settle();
        copies
    }

    /// Despawns what `unpack` has spawned, before any observer has heard of it.
    pub(crate) fn recall(&mut self, copies: &[Entity]) -> Result<()> {
        let outcome = self.despawn_list(copies.iter().copied());
        self.settle();
        outcome
    }

    fn check_package(&self, package: &Package) -> Result<()> {
        let (types, mut roots) = (&self.storage.types, FxHashSet::default());
        for entity in &package.entities {
            if let Some(name) = entity.name.as_ref().filter(|_| entity.parent.is_none())
                && (self.names.child(None, name).is_some() || !roots.insert(name))
            {
                return Err(Error::NameTaken(String::from_utf16_lossy(name).into()));
            }
            let mut last_exclusive = None;
            for &PackedComponent { id, .. } in &package.components[entity.components.clone()] {
                types.check_owned(id.ty)?;
                // An entity's relations of one type are neighbours.
                let is_exclusive = id.key.target().is_some() && types.get(id.ty).exclusive;
                if is_exclusive && last_exclusive.replace(id.ty) == Some(id.ty) {
                    return Err(Error::Overlap(ComponentId { key: Key::ANY_RELATION, ..id }));
                }
            }
        }
        Ok(())
    }

    fn reserve_package(&mut self, package: &Package, copies: &[Entity]) -> Result<()> {
        for component in &package.components {
            self.storage.learn_entity_fields(component.id.ty)?;
            if component.is_off {
                self.storage.reserve_switch(component.id.ty)?;
            }
        }
        if package.entities.iter().any(|entity| entity.parent.is_some()) {
            self.storage.reserve_tree()?;
        }
        let mut needs = Needs::default();
        for (entity, &copy) in package.entities.iter().zip(copies) {
            self.plan_change(copy, &package.items_of(entity, copies, self), &mut needs);
        }
        self.reserve(&needs)
    }

    fn commit_package(&mut self, package: &Package, copies: &[Entity]) -> Result<()> {
        let mut values = Vec::new();
        for (entity, &copy) in package.entities.iter().zip(copies) {
            let items = package.items_of(entity, copies, self);
            self.change_alone(copy, &items, mode::PRESERVE)?;
            values.extend(items.iter().map(|item| (copy, item.id)));
            for component in package.components[entity.components.clone()].iter().filter(|own| own.is_off) {
                self.storage.switch_off(copy, component.id.ty)?;
            }
            entity.parent.into_iter().for_each(|parent| self.storage.attach(copy, copies[parent]));
            entity.name.as_ref().map_or(Ok(()), |name| self.rename(copy, Some(name)))?;
        }
        let entities = package.originals.iter().copied().zip(copies.iter().copied());
        let copy_of = |entity| package.copy_of(entity, copies);
        self.storage.remap_values(values.iter().copied(), entities, copy_of, Behaviors::Copied);
        Ok(())
    }
}
