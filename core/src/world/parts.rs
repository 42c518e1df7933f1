//! The parts of a base, which are its abstract descendants, and their instances.
//!
//! Whatever is put below an abstract entity becomes abstract, so that no query sees a part. A base that has a base
//! itself has abstract instances of that one's parts, which are then its own. So an instance copies one subtree.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::World;
use super::archetypes::Signature;
use super::copies::{Original, Originals};
use super::events::ABSTRACT;
use crate::components::{ComponentId, ComponentType};
use crate::entity::Entity;

/// For the base and each part, the entity that stands for it in an instance, if there is one so far.
pub(super) type Counterparts = SmallVec<[Option<Entity>; 8]>;

/// What tells that a child of an instance and a part of a base are the same part.
#[derive(PartialEq, Eq, Hash)]
enum Role<'a> {
    /// The furthest part that both are instances of.
    Origin(Entity),
    Name(&'a [u16]),
}

impl World {
    /// A base and its parts, each after its parent, without `except` and all below it. No component is listed yet.
    pub(super) fn parts_of(&self, base: Entity, except: Option<Entity>) -> Originals {
        let (mut parts, mut pending): (_, SmallVec<[_; 8]>) =
            (Originals::new(Original::new(base, None)), smallvec![base]);
        while let Some(above) = pending.pop() {
            for part in self.children(above).filter(|&child| Some(child) != except && self.holds(child, ABSTRACT)) {
                pending.push(part);
                parts.push(Original::new(part, Some(above)));
            }
        }
        parts
    }

    /// The entity, and then those of its bases that are parts, the nearest first.
    pub(super) fn part_lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let is_part = |&base: &Entity| self.parent(base).is_some_and(|parent| self.holds(parent, ABSTRACT));
        std::iter::successors(Some(entity), move |&other| self.base(other).filter(is_part))
    }

    fn roles_of(&self, entity: Entity) -> impl Iterator<Item = Role<'_>> {
        let origin = self.part_lineage(entity).last().map(Role::Origin);
        origin.into_iter().chain(self.path_name(entity).map(Role::Name))
    }

    /// Finds the descendants of `instance` that stand for parts already, so that it does not get those twice.
    pub(super) fn counterparts(&self, instance: Entity, parts: &Originals) -> Counterparts {
        let mut found: Counterparts = smallvec![None; parts.list.len()];
        found[0] = Some(instance);
        if parts.list.len() == 1 || self.children(instance).next().is_none() {
            return found;
        }
        // Giving one of these another base could close a cycle.
        let mut taken = FxHashSet::default();
        for part in &parts.list {
            let mut line = std::iter::successors(Some(part.entity), |&other| self.base(other));
            line.find(|&other| !taken.insert(other));
        }
        let mut candidates = FxHashMap::<_, Vec<_>>::default();
        for (position, part) in parts.list.iter().enumerate() {
            if let Some(parent) = part.parent.and_then(|parent| found[parts.position(parent)?]) {
                found[position] = self.roles_of(part.entity).find_map(|role| {
                    let children = candidates.get_mut(&(parent, role))?;
                    std::iter::from_fn(|| children.pop()).find(|&child| taken.insert(child))
                });
            }
            let Some(parent) = found[position] else { continue };
            for child in self.children(parent).collect::<Vec<_>>().into_iter().rev() {
                self.roles_of(child).for_each(|role| candidates.entry((parent, role)).or_default().push(child));
            }
        }
        found
    }

    /// The components of an original that its instance, among `copies`, has yet to get.
    pub(super) fn lacking(&self, originals: &Originals, copies: &[Entity], position: usize) -> Signature {
        let model = originals.list[position].entity;
        self.heritage(model, |id| {
            // The model's relations to an original and to that one's copy would become the same.
            let own = originals.retarget(id, copies);
            self.holds(copies[position], own) || (own != id && self.holds(model, own))
        })
    }

    /// Lists what the instance of an original gets.
    pub(super) fn list_heritage(
        &self,
        originals: &mut Originals,
        copies: &[Entity],
        position: usize,
        is_abstract: bool,
    ) {
        originals.list[position].ids = self.lacking(originals, copies, position);
        let original = &mut originals.list[position];
        original.markers.push(ComponentId::relation(ComponentType::BASE, original.entity));
        original.markers.extend(is_abstract.then_some(ABSTRACT));
    }

    /// The descendants that are not abstract, each after its parent.
    ///
    /// It does not look below an abstract descendant, which keeps building a deep base linear.
    pub(super) fn concrete_below(&self, root: Entity) -> Vec<Entity> {
        let is_concrete = |&entity: &Entity| !self.holds(entity, ABSTRACT);
        let (mut found, mut next) = (Vec::from_iter(self.children(root).filter(is_concrete)), 0);
        while let Some(&parent) = found.get(next) {
            found.extend(self.children(parent).filter(is_concrete));
            next += 1;
        }
        found
    }

    /// The entities that become abstract if `child` is put below `parent`.
    pub(super) fn becoming_parts(&self, child: Entity, parent: Entity) -> Vec<Entity> {
        let becomes = self.is_alive(parent) && self.holds(parent, ABSTRACT) && !self.holds(child, ABSTRACT);
        if becomes { [child].into_iter().chain(self.concrete_below(child)).collect() } else { Vec::new() }
    }
}
