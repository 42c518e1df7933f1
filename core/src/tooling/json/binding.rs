//! Binding a file's prefabs to those of the same names that the world has, and what those lose if they are updated.

use std::collections::{HashMap, HashSet};

use super::outline::Outline;
use super::scene::{Scene, Target};
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::tooling::Schemas;
use crate::world::World;

const ABSTRACT: ComponentId = ComponentId::plain(ComponentType::ABSTRACT);

/// An entity of the world that stands for one of the file.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub entity: Entity,
    /// Whether it is made as the file says. Otherwise it stays as it is.
    pub is_updated: bool,
}

/// What a file says of its entities, by their positions.
pub(super) struct Binder<'a> {
    pub world: &'a World,
    pub outline: &'a Outline,
    pub names: HashMap<u32, &'a [u16]>,
    /// Each one's `isA`.
    pub bases: HashMap<u32, u32>,
}

impl Binder<'_> {
    /// Binds each named abstract root. One that is only there for saved instances of it is not updated.
    pub fn bind(&self, if_absent: &HashSet<u32>) -> HashMap<u32, Bound> {
        let (outline, mut bound, mut taken) = (self.outline, HashMap::new(), HashSet::new());
        let mut kept = if_absent.clone();
        for (&instance, _) in self.bases.iter().filter(|(instance, _)| !outline.is_abstract[**instance as usize]) {
            let mut line = std::iter::successors(self.bases.get(&instance), |base| self.bases.get(base));
            line.find(|&&base| !(kept.insert(outline.roots[base as usize]) | kept.insert(base)));
        }
        let is_prefab =
            |entity: &u32| outline.parents[*entity as usize].is_none() && outline.is_abstract[*entity as usize];
        let mut roots: Vec<_> = self.names.keys().copied().filter(is_prefab).collect();
        roots.sort_unstable();
        for root in roots {
            let (name, is_updated) = (self.names[&root], !kept.contains(&root));
            // The base of a part that was saved alone is a root in the file, but a part in the world.
            let found = if is_updated { self.world.names.child(None, name) } else { self.world.names.find(name) };
            let Some(entity) = found.filter(|&found| self.world.holds(found, ABSTRACT) && taken.insert(found)) else {
                continue;
            };
            bound.insert(root, Bound { entity, is_updated });
            for &parent in outline.tree(root) {
                if let Some(Bound { entity, .. }) = bound.get(&parent).copied() {
                    let pairs = self.pair_children(parent, entity).into_iter().filter(|pair| taken.insert(pair.1));
                    bound.extend(pairs.map(|(child, entity)| (child, Bound { entity, is_updated })));
                }
            }
        }
        bound
    }

    /// Parts go by their names, and those without one by their order.
    fn pair_children(&self, parent: u32, own: Entity) -> Vec<(u32, Entity)> {
        let (world, mut parts) = (self.world, HashMap::<_, Vec<_>>::new());
        let name_of = |child| {
            let line = std::iter::successors(Some(child), |other| self.bases.get(other).copied());
            line.take_while(|&other| self.outline.parents[other as usize].is_some())
                .find_map(|other| self.names.get(&other).copied())
        };
        let is_inherited = |part| world.base(part).and_then(|base| world.parent(base)).is_some();
        for part in Vec::from_iter(world.children(own).filter(|&part| world.holds(part, ABSTRACT))).into_iter().rev() {
            let name = world.path_name(part);
            parts.entry((name, name.is_none() && is_inherited(part))).or_default().push(part);
        }
        let pair = |child| {
            let is_inherited =
                self.bases.get(&child).is_some_and(|&base| self.outline.parents[base as usize].is_some());
            Some((child, parts.get_mut(&(name_of(child), name_of(child).is_none() && is_inherited))?.pop()?))
        };
        self.outline
            .children(parent)
            .filter(|&child| self.outline.is_abstract[child as usize])
            .filter_map(pair)
            .collect()
    }
}

/// What updated prefabs have and the file has not.
#[derive(Default)]
pub(super) struct Losses {
    pub components: Vec<(Entity, ComponentId)>,
    pub parts: Vec<Entity>,
}

impl Losses {
    /// `keeps_base` says whether an entity of the file names as its prefab the base that it has. All that it has
    /// from there stays, unless that base loses it.
    pub fn of(world: &World, schemas: &Schemas, scene: &Scene, keeps_base: impl Fn(u32, Entity) -> bool) -> Self {
        let updated = scene.prefabs.bound.iter().filter(|(_, bound)| bound.is_updated);
        let positions: HashMap<_, _> = updated.map(|(&position, bound)| (bound.entity, position)).collect();
        let is_root = |entity: &Entity| world.parent(*entity).is_none();
        let mut pending: Vec<_> = positions.keys().copied().filter(is_root).map(|root| (root, false)).collect();
        pending.sort_unstable_by_key(|(root, _)| root.index());
        let mut losses = Self::default();
        while let Some((entity, is_inherited)) = pending.pop() {
            let position = positions.get(&entity).copied();
            let base =
                world.base(entity).filter(|&base| is_inherited || position.is_some_and(|own| keeps_base(own, base)));
            let is_lost = |id: &ComponentId| {
                id.ty != ComponentType::BASE
                    && *id != ABSTRACT
                    && !schemas.is_transient(id.ty)
                    && !base.is_some_and(|base| world.holds(base, *id) && !world.storage.types.get(id.ty).shared)
                    && !position.is_some_and(|own| scene.gives(own, *id))
            };
            losses.components.extend(world.held(entity).filter(is_lost).map(|id| (entity, id)));
            for part in world.children(entity).filter(|&part| world.holds(part, ABSTRACT)) {
                let is_inherited = base.is_some() && world.base(part).and_then(|model| world.parent(model)) == base;
                if is_inherited || positions.contains_key(&part) {
                    pending.push((part, is_inherited));
                } else {
                    losses.parts.push(part);
                }
            }
        }
        losses
    }
}

impl Scene {
    /// Whether the file is sure to give an entity a component. The keys of its tags and links are not known yet.
    fn gives(&self, entity: u32, id: ComponentId) -> bool {
        let key_of = |target| match target {
            Target::None => Some(Key::PLAIN),
            Target::Entity(target) => self.prefabs.bound.get(&target).map(|bound| Key::relation(bound.entity)),
            Target::Tag(_) | Target::Link(_) => None,
        };
        self.entries_of(entity as usize).iter().any(|entry| entry.ty == id.ty && key_of(entry.target) == Some(id.key))
    }
}
