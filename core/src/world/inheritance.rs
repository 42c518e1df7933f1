//! Bases and their instances.
//!
//! An instance's archetype has an exclusive relation to its base. A base's set of components is fixed while
//! it has instances, so what an instance inherits is a fact about its archetype, which queries can cache.

use smallvec::SmallVec;

use super::World;
use super::archetypes::Signature;
use super::needs::Needs;
use crate::commands::{Items, mode};
use crate::components::{Cleanup, ComponentId, ComponentType, Item, Key, MAIN};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::{Archetype, ROOT, flag};

const ABSTRACT: ComponentId = ComponentId::plain(ComponentType::ABSTRACT);

/// An abstract descendant of a base.
pub(super) struct Part {
    model: Entity,
    /// The position of its parent among the parts, unless that is the base.
    parent: Option<usize>,
}

impl World {
    /// The entity's base, if it lives and has one.
    pub fn base(&self, entity: Entity) -> Option<Entity> {
        self.storage.archetype(self.storage.records.find(entity)?.archetype).base()
    }

    /// Whether `base` is the entity's base, or that one's, and so on.
    pub fn inherits(&self, entity: Entity, base: Entity) -> bool {
        std::iter::successors(self.base(entity), |&other| self.base(other)).any(|other| other == base)
    }

    pub(crate) fn share_type(&mut self, ty: ComponentType) -> Result<()> {
        let usage = self.storage.types.entry(ty);
        if (usage.stored && !usage.shared) || ty.is_universal() {
            return Err(Error::InUse(ty));
        }
        usage.shared = true;
        Ok(())
    }

    pub(crate) fn configure_type(&mut self, ty: ComponentType, cleanup: Cleanup, exclusive: bool) -> Result<()> {
        let usage = self.storage.types.entry(ty);
        if usage.stored_as_relation {
            return Err(Error::InUse(ty));
        }
        (usage.cleanup, usage.exclusive) = (cleanup, exclusive);
        Ok(())
    }

    #[inline]
    pub(super) fn was_base(&self, entity: Entity) -> bool {
        self.storage.records.flags(entity) & flag::BASE != 0
    }

    fn instance_archetypes(&self, base: Entity) -> impl Iterator<Item = &Archetype> {
        let storage = &self.storage;
        let holders = storage.with_key(Key::relation(base));
        holders
            .map(|id| storage.archetype(id))
            .filter(move |archetype| archetype.aspect == MAIN && archetype.base() == Some(base))
    }

    pub(crate) fn has_instances(&self, entity: Entity) -> bool {
        self.was_base(entity) && self.instance_archetypes(entity).any(|archetype| archetype.len() > 0)
    }

    pub(super) fn check_base(&self, base: Entity) -> Result<()> {
        self.check_alive(base)?;
        if self.holds(base, ABSTRACT) { Ok(()) } else { Err(Error::NotAbstract(base)) }
    }

    /// The components that an instance gets copies of. `has` says whether it has one that a pattern selects.
    pub(super) fn heritage(&self, base: Entity, has: impl Fn(ComponentId) -> bool) -> Signature {
        let is_copied = |&id: &ComponentId| {
            let usage = self.storage.types.get(id.ty);
            let rival = if usage.exclusive && id.key.target().is_some() { Key::ANY_RELATION } else { id.key };
            let stays = id == ABSTRACT
                || id.ty == ComponentType::BASE
                || usage.behavior
                || (usage.shared && id.key == Key::PLAIN);
            !stays && !has(ComponentId { key: rival, ..id })
        };
        self.held(base).filter(is_copied).collect()
    }

    /// Makes a living entity an instance of `base`, with instances of the base's abstract descendants below it.
    pub(super) fn inherit(&mut self, entity: Entity, base: Entity) -> Result<()> {
        self.check_base(base)?;
        if entity == base || self.inherits(base, entity) {
            return Err(Error::BaseCycle(entity, base));
        }
        if self.base(entity) == Some(base) {
            return Ok(());
        }
        let parts = self.parts_of(base, Some(entity));
        if !parts.is_empty() {
            let (items, mut needs) = (self.bequest(base, |id| self.holds(entity, id)), Needs::default());
            self.check_change(entity, &items, mode::PRESERVE)?;
            self.plan_change(entity, &items, &mut needs);
            self.reserve_with_parts(needs, 0, &parts, 1)?;
        }
        self.take_after(entity, base)?;
        self.instantiate_parts(entity, &parts)
    }

    /// The items of the heritage, and last the relation to the base.
    fn bequest(&self, base: Entity, has: impl Fn(ComponentId) -> bool) -> Items<'static> {
        let link = ComponentId::relation(ComponentType::BASE, base);
        self.heritage(base, has).into_iter().chain([link]).map(Item::blank).collect()
    }

    fn take_after(&mut self, entity: Entity, base: Entity) -> Result<()> {
        let items = self.bequest(base, |id| self.holds(entity, id));
        self.change_entity(entity, &items, mode::PRESERVE)?;
        items[..items.len() - 1].iter().for_each(|item| self.storage.copy_value((base, item.id), (entity, item.id)));
        Ok(())
    }

    /// The abstract descendants of which each instance of `base` gets an instance, each after its parent.
    pub(super) fn parts_of(&self, base: Entity, except: Option<Entity>) -> Vec<Part> {
        let (mut parts, mut pending) = (Vec::new(), SmallVec::<[_; 8]>::from_slice(&[(base, None)]));
        while let Some((above, parent)) = pending.pop() {
            for model in self.children(above).filter(|&child| Some(child) != except && self.holds(child, ABSTRACT)) {
                pending.push((model, Some(parts.len())));
                parts.push(Part { model, parent });
            }
        }
        parts
    }

    /// Reserves `needs`, which are those of `spawns` new entities or of a change, and `sets` instances of each part.
    pub(super) fn reserve_with_parts(
        &mut self,
        mut needs: Needs,
        spawns: usize,
        parts: &[Part],
        sets: usize,
    ) -> Result<()> {
        self.storage.reserve_entities(parts.len().saturating_mul(sets).saturating_add(spawns))?;
        self.storage.reserve_tree()?;
        needs.add(ROOT, 1);
        for part in parts {
            self.plan_spawn(sets, &self.bequest(part.model, |_| false), &mut needs);
        }
        self.reserve(&needs)
    }

    pub(super) fn instantiate_parts(&mut self, entity: Entity, parts: &[Part]) -> Result<()> {
        let mut instances = SmallVec::<[Entity; 8]>::new();
        for part in parts {
            let spawned = self.spawn_checked(1, &[])?;
            let instance = self.spawned(spawned, 1)[0];
            self.reparent(instance, Some(part.parent.map_or(entity, |position| instances[position])))?;
            self.take_after(instance, part.model)?;
            instances.push(instance);
        }
        Ok(())
    }

    /// Gives a dying base's surviving instances their own copies of what dying bases shared with them, and
    /// moves them to the nearest base that survives. Given a `plan`, it only counts the rows which that takes.
    pub(super) fn release_instances(&mut self, base: Entity, mut plan: Option<&mut Needs>) -> Result<()> {
        let is_dying = |entity: &Entity| self.storage.records.flags(*entity) & flag::DYING != 0;
        let mut line = std::iter::successors(Some(base), |&other| self.base(other)).peekable();
        let mut shared = Vec::<(Entity, ComponentId)>::new();
        while let Some(dying) = line.next_if(is_dying) {
            for id in self.held(dying).filter(|id| id.key == Key::PLAIN && self.storage.types.get(id.ty).shared) {
                if shared.iter().all(|&(_, nearer)| nearer != id) {
                    shared.push((dying, id));
                }
            }
        }
        let link = match line.next() {
            Some(heir) => Item::blank(ComponentId::relation(ComponentType::BASE, heir)),
            None => Item { id: ComponentId::relation(ComponentType::BASE, base), value: None },
        };
        let instances: Vec<_> =
            self.instance_archetypes(base).flat_map(Archetype::entities).copied().filter(|e| !is_dying(e)).collect();
        for instance in instances {
            let lacking: Vec<_> = shared.iter().copied().filter(|&(_, id)| !self.holds(instance, id)).collect();
            let items: Items = lacking.iter().map(|&(_, id)| Item::blank(id)).chain([link]).collect();
            if let Some(needs) = &mut plan {
                self.plan_change(instance, &items, needs);
                continue;
            }
            self.change_entity(instance, &items, mode::FORCE)?;
            lacking.into_iter().for_each(|(source, id)| self.storage.copy_value((source, id), (instance, id)));
        }
        Ok(())
    }
}
