//! Entities that instantiate a prefab by its name, and the order in which that is done.
//!
//! A tree of the file is made once all prefabs that it names are complete. Its entities first get what their prefabs
//! have, and then what the file says, where a component keeps the fields that the file leaves out.

use std::collections::{HashMap, HashSet};

use super::LoadOptions;
use super::binding::{Bound, Losses};
use super::document::Node;
use super::lookup;
use super::outline::Outline;
use super::problems::Checked;
use super::scene::Scene;
use super::text::units_of;
use crate::components::{ComponentId, ComponentType};
use crate::entity::Entity;
use crate::tooling::TypeId;
use crate::world::World;

/// How many entities prefabs may make, for each archetype that the file may have.
const PARTS_PER_ARCHETYPE: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prefab {
    /// A position in the file.
    File(u32),
    World(Entity),
}

/// Trees that do not depend on each other.
#[derive(Default)]
pub(super) struct Stage {
    /// Each entity after its descendants.
    pub instances: Vec<(u32, Prefab)>,
    /// The entities that get their components only now.
    pub deferred: Vec<u32>,
    /// New parts of prefabs that the world had.
    pub new_parts: Vec<u32>,
}

/// All that a scene does with prefabs.
#[derive(Default)]
pub(super) struct Prefabs {
    pub bound: HashMap<u32, Bound>,
    pub losses: Losses,
    /// The entities that are abstract since their parents are.
    pub implied: HashSet<u32>,
    /// The entities that get their components in a stage.
    pub deferred: HashSet<u32>,
    /// For an entry that may override a prefab's component, its schema and the fields that the file leaves out.
    pub partial: HashMap<usize, (TypeId, Vec<u32>)>,
    /// The last comes first.
    pub stages: Vec<Stage>,
}

/// What instantiating a prefab makes.
#[derive(Clone, Copy, Default)]
struct Cost {
    entities: u64,
    bytes: u64,
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        (self.entities, self.bytes) =
            (self.entities.saturating_add(other.entities), self.bytes.saturating_add(other.bytes));
    }
}

pub(super) struct Planner<'a, 'd> {
    pub world: &'a World,
    pub outline: &'a Outline,
    /// For each entity that has one, its prefab and where that is named.
    pub uses: HashMap<u32, (Prefab, Node<'d>)>,
}

impl<'d> Planner<'_, 'd> {
    /// Finds each prefab by its name: among the abstract roots of the file, and then in the world unless that is
    /// replaced.
    pub fn resolve(&mut self, named: &[(u32, Node<'d>)], names: &HashMap<u32, &[u16]>, replace: bool) -> Checked {
        let (world, outline) = (self.world, self.outline);
        let roots = names.iter().filter(|(entity, _)| outline.parents[**entity as usize].is_none());
        let roots: HashMap<_, _> = roots.map(|(&entity, &name)| (name, entity)).collect();
        let is_abstract = |entity| world.holds(entity, ComponentId::plain(ComponentType::ABSTRACT));
        for &(entity, node) in named {
            let name = units_of(node.raw()).ok_or_else(|| node.mismatch("the name of a prefab"))?;
            let found = match roots.get(&*name) {
                Some(&root) => Some((Prefab::File(root), outline.is_abstract[root as usize])),
                None => world
                    .lookup_units(None, &name)
                    .filter(|_| !replace)
                    .map(|own| (Prefab::World(own), is_abstract(own))),
            };
            let message = match found {
                Some((prefab, true)) => {
                    self.uses.insert(entity, (prefab, node));
                    continue;
                }
                Some(_) => format!("{} is no prefab. Give it the component \"Abstract\".", node.shown()),
                None => {
                    let own =
                        world.names.all().filter(|&(own, _)| !replace && is_abstract(own)).map(|(_, name)| &**name);
                    let all =
                        roots.iter().filter(|(_, root)| outline.is_abstract[**root as usize]).map(|(name, _)| *name);
                    let mut all: Vec<_> = all.chain(own).map(String::from_utf16_lossy).collect();
                    all.sort_unstable();
                    let nearest = lookup::nearest(node, all.iter().map(String::as_str));
                    let remedy = if replace { "as Replace despawns those of the world" } else { "or load it first" };
                    format!("No prefab is named {}. {nearest}Add it to the file, {remedy}.", node.shown())
                }
            };
            return Err(node.problem(message));
        }
        Ok(())
    }

    /// The entity of the world that a prefab is, if it is there already.
    pub fn existing(&self, scene: &Scene, entity: u32) -> Option<Entity> {
        match self.uses.get(&entity)?.0 {
            Prefab::File(root) => scene.prefabs.bound.get(&root).map(|bound| bound.entity),
            Prefab::World(own) => Some(own),
        }
    }

    /// The roots of the trees that have prefabs or are updated, each after the prefabs that it names, with its depth.
    fn order(&self, scene: &Scene) -> Checked<Vec<(u32, usize)>> {
        let updated = scene.prefabs.bound.iter().filter(|(_, bound)| bound.is_updated).map(|(entity, _)| entity);
        let mut pending: Vec<_> =
            self.uses.keys().chain(updated).map(|&own| (self.outline.roots[own as usize], false)).collect();
        pending.sort_unstable_by(|a, b| b.cmp(a));
        // A root that has been entered has no depth until it is left.
        let (mut depths, mut order) = (HashMap::<u32, Option<usize>>::new(), Vec::new());
        while let Some((root, is_leaving)) = pending.pop() {
            let named = self.outline.tree(root).iter().filter_map(|entity| self.uses.get(entity));
            let named = named
                .filter_map(|&(prefab, node)| if let Prefab::File(own) = prefab { Some((own, node)) } else { None });
            if is_leaving {
                let depth = named.filter_map(|(own, _)| depths[&own]).max().map_or(0, |deepest| deepest + 1);
                depths.insert(root, Some(depth));
                order.push((root, depth));
            } else if let std::collections::hash_map::Entry::Vacant(new) = depths.entry(root) {
                new.insert(None);
                pending.push((root, true));
                for (own, node) in named {
                    if depths.get(&own) == Some(&None) {
                        return Err(node.problem("This makes the prefab contain itself. Break the cycle."));
                    }
                    pending.push((own, false));
                }
            }
        }
        Ok(order)
    }

    /// Plans the stages. `weight` gives the bytes of an entity's values, and `archetypes` is the limit of those.
    pub fn plan(
        &self,
        scene: &mut Scene,
        weight: impl Fn(u32) -> u64,
        options: &LoadOptions,
        archetypes: usize,
    ) -> Checked {
        let order = self.order(scene)?;
        self.check_costs(scene, &order, weight, options, archetypes as u64)?;
        // Concrete trees come last, since a prefab of the world may derive from one that the file updates.
        let last = order.iter().map(|&(_, depth)| depth + 1).max().unwrap_or(0);
        let mut stages = Vec::from_iter(std::iter::repeat_with(Stage::default).take(last + 1));
        for (root, depth) in order {
            let stage = &mut stages[if self.outline.is_abstract[root as usize] { last - depth } else { 0 }];
            let (prefabs, first) = (&mut scene.prefabs, stage.instances.len());
            if prefabs.bound.get(&root).is_some_and(|bound| !bound.is_updated) {
                continue;
            }
            for &entity in self.outline.tree(root) {
                let (parent, is_bound) = (self.outline.parents[entity as usize], prefabs.bound.contains_key(&entity));
                stage.instances.extend(self.uses.get(&entity).map(|&(prefab, _)| (entity, prefab)));
                let is_below = parent.is_some_and(|parent| prefabs.deferred.contains(&parent));
                if is_bound || is_below || self.uses.contains_key(&entity) {
                    prefabs.deferred.insert(entity);
                    stage.deferred.push(entity);
                }
                if !is_bound && parent.is_some_and(|parent| prefabs.bound.contains_key(&parent)) {
                    stage.new_parts.push(entity);
                }
            }
            stage.instances[first..].reverse();
        }
        stages.retain(|stage| !stage.deferred.is_empty());
        scene.prefabs.stages = stages;
        Ok(())
    }

    /// Refuses a cycle through the world's bases, and prefabs that multiply each other into more than the limits allow.
    fn check_costs(
        &self,
        scene: &Scene,
        order: &[(u32, usize)],
        weight: impl Fn(u32) -> u64,
        options: &LoadOptions,
        archetypes: u64,
    ) -> Checked {
        let (mut of_file, mut of_world) = (HashMap::<u32, Cost>::new(), HashMap::<Entity, Cost>::new());
        let (mut made, mut bases) = (Cost::default(), 0u64);
        let most = u64::from(options.max_entities).saturating_sub(scene.ends.len() as u64);
        for &(root, _) in order {
            let mut cost = Cost::default();
            for &entity in self.outline.tree(root) {
                cost += Cost { entities: u64::from(entity != root), bytes: weight(entity) };
                let Some(&(prefab, node)) = self.uses.get(&entity) else { continue };
                if let (Some(own), Some(base)) = (scene.prefabs.bound.get(&entity), self.existing(scene, entity))
                    && (own.entity == base || self.world.inherits(base, own.entity))
                {
                    return Err(node.problem("In the world, that prefab is a variant of this one. Break the cycle."));
                }
                let added = match prefab {
                    Prefab::File(own) => of_file[&own],
                    Prefab::World(own) => *of_world
                        .entry(own)
                        .or_insert_with(|| Cost { entities: self.world.descendants(own).count() as u64, bytes: 0 }),
                };
                cost += added;
                made += added;
                bases =
                    bases.saturating_add(if self.outline.is_abstract[entity as usize] { added.entities } else { 0 });
                let option = match made {
                    Cost { entities, .. } if entities > most => "MaxEntities",
                    Cost { entities, .. } if entities > archetypes * PARTS_PER_ARCHETYPE || bases > archetypes => {
                        "MaxArchetypes"
                    }
                    Cost { bytes, .. } if bytes > options.value_limit() as u64 => "MaxBytes",
                    _ => continue,
                };
                let Cost { entities, bytes } = made;
                return Err(node.problem(format!(
                    "Up to here, prefabs make {entities} parts and {bytes} bytes of values. \
                     Raise {option} to load the file."
                )));
            }
            of_file.insert(root, cost);
        }
        Ok(())
    }
}
