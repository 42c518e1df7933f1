//! What can only be checked once a whole file is read: ids, relations, cycles, names and archetypes.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::LoadOptions;
use super::binding::{Binder, Losses};
use super::document::Node;
use super::outline::Outline;
use super::prefabs::{Planner, Prefab};
use super::problems::{Checked, Warnings, push};
use super::reader::Values;
use super::scene::{Scene, SceneValue, Target};
use super::text::{units_of, unquoted};
use crate::components::ComponentType;
use crate::tooling::Schemas;
use crate::tooling::wire::Graph;
use crate::world::World;

/// The position of each id. The string `"7"` and the number `7` are one id.
#[derive(Default)]
struct Ids {
    /// How many of the first entities are numbered from 1, as a save numbers them.
    counted: u32,
    others: HashMap<Vec<u16>, u32>,
}

/// An id without its quotes.
#[inline]
fn bare(id: Node<'_>) -> &str {
    unquoted(id.raw()).unwrap_or(id.raw())
}

impl Ids {
    fn text_of(id: Node) -> Checked<Vec<u16>> {
        let is_integer = id.raw().trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        let text = if is_integer { Some(id.raw().encode_utf16().collect()) } else { units_of(id.raw()) };
        text.ok_or_else(|| id.mismatch("an id, which is a string or a whole number"))
    }

    /// The position that an id has if it is counted.
    #[inline]
    fn position_of(text: &str) -> Option<u32> {
        text.parse::<u32>().ok().filter(|_| !text.starts_with(['0', '+'])).map(|number| number - 1)
    }

    fn find(&self, id: Node) -> Checked<Option<u32>> {
        let counted = |text: &str| Self::position_of(text).filter(|&position| position < self.counted);
        if let Some(position) = counted(bare(id)) {
            return Ok(Some(position));
        }
        let text = Self::text_of(id)?;
        Ok(self.others.get(&text).copied().or_else(|| counted(&String::from_utf16_lossy(&text))))
    }

    #[inline]
    fn add(&mut self, id: Node, position: u32) -> Checked {
        if position == self.counted && Self::position_of(bare(id)) == Some(position) {
            self.counted += 1;
        } else if self.find(id)?.is_some() {
            return Err(id.problem(format!("Two entities have the id {}. Change one.", id.shown())));
        } else {
            self.others.insert(Self::text_of(id)?, position);
        }
        Ok(())
    }

    fn resolve(&self, id: Node) -> Checked<u32> {
        self.find(id)?
            .ok_or_else(|| id.problem(format!("No entity has the id {}. Correct it, or add that entity.", id.shown())))
    }
}

/// A scene whose ids are still text.
#[derive(Default)]
pub(super) struct Draft<'d> {
    pub scene: Scene,
    ids: Ids,
    /// For each relation, base, tag and link: its entity, its entry, and its target, text or object.
    keyed: Vec<(u32, usize, Node<'d>)>,
    /// For each child: its parent's position if it stands within that, and its `parent` or its text.
    parents: Vec<(u32, Option<u32>, Node<'d>)>,
    /// The entities that name a prefab.
    pub instances: Vec<(u32, Node<'d>)>,
    /// The entities that have `concrete`, and those that have `ifAbsent`.
    pub concrete: HashSet<u32>,
    pub if_absent: HashSet<u32>,
    /// Where the values of the entities start, and where those of each end.
    pub weights: Vec<u32>,
    names: Vec<(u32, Vec<u16>, Node<'d>)>,
    /// The position of each link, by its type and the wire form of its object.
    links: HashMap<(ComponentType, Vec<u8>), u32>,
}

impl<'d> Draft<'d> {
    /// The position of the entity that is being read.
    #[inline]
    pub fn current(&self) -> u32 {
        self.scene.ends.len() as u32
    }

    /// Gives the entity that is being read its id, its name and its parent.
    #[inline]
    pub fn label(
        &mut self,
        id: Option<Node>,
        name: Option<Node<'d>>,
        parent: Option<(Option<u32>, Node<'d>)>,
    ) -> Checked {
        let position = self.current();
        if let Some(name) = name {
            push(&mut self.names, (position, units_of(name.raw()).ok_or_else(|| name.mismatch("a string"))?, name))?;
        }
        parent.map_or(Ok(()), |(outer, node)| push(&mut self.parents, (position, outer, node)))?;
        id.map_or(Ok(()), |id| self.ids.add(id, position))
    }

    /// Adds an entry to the entity that is being read.
    #[inline]
    pub fn add(&mut self, entry: SceneValue) -> Checked {
        if entry.hosted {
            let hosted = (self.current(), self.scene.entries.len());
            push(&mut self.scene.hosted, hosted)?;
        }
        push(&mut self.scene.entries, entry)
    }

    /// Adds a tag, a link, or an entry whose target has the id `written`.
    pub fn add_keyed(&mut self, entry: SceneValue, written: Node<'d>) -> Checked {
        let keyed = (self.current(), self.scene.entries.len(), written);
        push(&mut self.keyed, keyed).and_then(|()| self.add(entry))
    }

    /// The link to the object that has this wire form.
    pub fn link_to(&mut self, ty: ComponentType, wire: &[u8]) -> Target {
        let position = *self.links.entry((ty, wire.into())).or_insert(self.scene.links);
        self.scene.links = self.links.len() as u32;
        Target::Link(position)
    }

    /// `archetypes` is the limit of those, and `implies` says whether an entity below an abstract one is abstract.
    pub fn finish(
        mut self,
        mut values: Values,
        world: &World,
        options: &LoadOptions,
        (archetypes, implies): (usize, bool),
    ) -> Checked<Scene> {
        for &(at, id) in &values.entities {
            let position = self.ids.resolve(id)?;
            // Until the entities are claimed, each has a dead handle of its own, so that it can be a key.
            values.wire[at..at + 8].copy_from_slice(&(u64::MAX - 1 - u64::from(position)).to_le_bytes());
            push(&mut self.scene.references, (at, position))?;
        }
        Graph::finish(&mut values.wire, &values.objects.all)?;
        self.scene.graph = values.wire;
        let bases = self.resolve_targets(world)?;
        check_acyclic(self.current(), &bases, "base")?;
        let parent = |&(child, outer, id): &(_, Option<u32>, _)| {
            Ok((child, outer.map_or_else(|| self.ids.resolve(id), Ok)?, id))
        };
        let parents: Vec<_> = self.parents.iter().map(parent).collect::<Checked<_>>()?;
        check_acyclic(self.current(), &parents, "ancestor")?;
        self.scene.parents = parents.into_iter().map(|(child, parent, _)| (child, parent)).collect();
        let has_prefabs =
            !self.instances.is_empty() || self.scene.entries.iter().any(|entry| entry.ty == ComponentType::ABSTRACT);
        if has_prefabs || !bases.is_empty() {
            let outline = Outline::of(&self.scene, |entity| implies && !self.concrete.contains(&entity));
            self.plan_prefabs((world, values.schemas), &outline, bases, options, archetypes)?;
        }
        self.check_names(world, options.replace, values.warnings)?;
        Ok(self.scene)
    }

    fn plan_prefabs(
        &mut self,
        (world, schemas): (&World, &Schemas),
        outline: &Outline,
        mut bases: Vec<(u32, u32, Node<'d>)>,
        options: &LoadOptions,
        archetypes: usize,
    ) -> Checked {
        if let Some(&(.., id)) = bases.iter().find(|base| !outline.is_abstract[base.1 as usize]) {
            return Err(
                id.problem(format!("The base {} is not abstract. Give it the component \"Abstract\".", id.shown()))
            );
        }
        let (names, scene) = (self.names.iter().map(|(entity, name, _)| (*entity, &**name)).collect(), &mut self.scene);
        let binder = Binder { world, outline, names, bases: bases.iter().map(|base| (base.0, base.1)).collect() };
        let is_implied =
            |&entity: &u32| outline.is_abstract[entity as usize] && !scene.holds(entity, ComponentType::ABSTRACT);
        scene.prefabs.implied = (0..scene.ends.len() as u32).filter(is_implied).collect();
        scene.prefabs.bound = if options.replace { HashMap::new() } else { binder.bind(&self.if_absent) };
        // A bound entity has its place, and a prefab that stays as it is gets no new part.
        let bound = &scene.prefabs.bound;
        scene
            .parents
            .retain(|(child, parent)| !bound.contains_key(child) && bound.get(parent).is_none_or(|own| own.is_updated));

        let mut planner = Planner { world, outline, uses: HashMap::new() };
        planner.resolve(&self.instances, &binder.names, options.replace)?;
        for &(entity, node) in &self.instances {
            bases.extend(if let Prefab::File(root) = planner.uses[&entity].0 {
                Some((entity, root, node))
            } else {
                None
            });
        }
        check_acyclic(scene.ends.len() as u32, &bases, "base")?;
        let weight = |entity: u32| u64::from(self.weights[entity as usize + 1] - self.weights[entity as usize]);
        planner.plan(scene, weight, options, archetypes)?;
        scene.prefabs.losses =
            Losses::of(world, schemas, scene, |own, base| planner.existing(scene, own) == Some(base));
        Ok(())
    }

    /// Keeps the names that are free among their entities' siblings.
    fn check_names(&mut self, world: &World, replace: bool, warnings: &mut Warnings) -> Checked {
        let (scene, mut given) = (&mut self.scene, HashSet::new());
        for (entity, text, name) in &self.names {
            let found = scene.parents.binary_search_by_key(entity, |link| link.0);
            let parent = found.ok().map(|position| scene.parents[position].1);
            let holder = match parent.map(|parent| scene.prefabs.bound.get(&parent)) {
                None if !replace => world.names.child(None, text),
                Some(Some(parent)) => world.names.child(Some(parent.entity), text),
                _ => None,
            };
            match scene.prefabs.bound.get(entity) {
                Some(_) => {}
                None if given.insert((parent, text)) && holder.is_none() => scene.names.push((*entity, text.clone())),
                None => {
                    let remedy = || "Rename one of the two entities, or load with Replace.".into();
                    warnings.skip(*name, format!("The name {} is taken", name.shown()), remedy)?;
                }
            }
        }
        Ok(())
    }

    /// Gives each relation its target, and lists the instances with their bases.
    fn resolve_targets(&mut self, world: &World) -> Checked<Vec<(u32, u32, Node<'d>)>> {
        let mut bases = Vec::new();
        for own in self.keyed.chunk_by(|a, b| a.0 == b.0) {
            let mut seen = HashSet::new();
            for &(entity, entry, id) in own {
                let (ty, mut target) = (self.scene.entries[entry].ty, self.scene.entries[entry].target);
                if let Target::Entity(position) = &mut target {
                    *position = self.ids.resolve(id)?;
                    bases.extend((ty == ComponentType::BASE).then_some((entity, *position, id)));
                }
                self.scene.entries[entry].target = target;
                let exclusive = world.storage.types.get(ty).exclusive && matches!(target, Target::Entity(_));
                if own.len() > 1 && !seen.insert((ty, if exclusive { Target::None } else { target })) {
                    let text =
                        "This type of relation is exclusive, and the entity has one already. Remove one of them.";
                    return Err(if exclusive { id.problem(text) } else { id.repeated() });
                }
            }
        }
        Ok(bases)
    }
}

impl Scene {
    /// Refuses more than `limit` different sets of components. Each takes far more memory than its text.
    pub(super) fn check_archetypes(&self, entities: Node, limit: usize) -> Checked {
        let (mut seen, hasher) = (HashSet::new(), RandomState::new());
        let identities = |entity| self.entries_of(entity).iter().map(|entry| (entry.ty, entry.target));
        for entity in 0..if self.ends.len() > limit { self.ends.len() } else { 0 } {
            if entity == 0 || !identities(entity).eq(identities(entity - 1)) {
                seen.insert(identities(entity).fold(0u64, |sum, entry| sum.wrapping_add(hasher.hash_one(entry))));
            }
            if seen.len() > limit {
                return Err(entities.elements("the entities")?.nth(entity).unwrap_or(entities).problem(format!(
                    "The file has more than {limit} different sets of components, tags and targets. \
                     Raise MaxArchetypes to load it."
                )));
            }
        }
        Ok(())
    }
}

/// Refuses links, at most one from each of `count` entities, that lead back to where they start.
fn check_acyclic(count: u32, links: &[(u32, u32, Node)], role: &str) -> Checked {
    // Each entity's link, until a walk has passed it, and the walk that did.
    let mut entities = vec![(None, usize::MAX); if links.is_empty() { 0 } else { count as usize }];
    links.iter().enumerate().for_each(|(link, &(from, ..))| entities[from as usize].0 = Some(link));
    for (walk, &(mut entity, ..)) in links.iter().enumerate() {
        while let Some(link) = entities[entity as usize].0.take() {
            entities[entity as usize].1 = walk;
            entity = links[link].1;
            if entities[entity as usize].1 == walk {
                return Err(links[link].2.problem(format!("This makes the entity its own {role}. Break the cycle.")));
            }
        }
    }
    Ok(())
}
