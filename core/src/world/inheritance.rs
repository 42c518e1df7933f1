//! Bases and their instances.
//!
//! An instance's archetype has an exclusive relation to its base, so what it inherits is a fact about its archetype.
//! Queries cache that, and match instances again when a base changes.

use smallvec::SmallVec;

use super::World;
use super::archetypes::Signature;
use super::events::ABSTRACT;
use super::needs::Needs;
use super::variants::Gain;
use crate::commands::Items;
use crate::components::{Cleanup, ComponentId, ComponentType, Item, Key, MAIN};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::{Archetype, flag};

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

    /// The abstract ones among an entity's own instances.
    pub(super) fn variants_of(&self, base: Entity) -> Vec<Entity> {
        let holders = self.was_base(base).then(|| self.instance_archetypes(base)).into_iter().flatten();
        let mut variants =
            Vec::from_iter(holders.filter(|own| own.has(ABSTRACT)).flat_map(Archetype::entities).copied());
        // The order of the archetypes may depend on aspects.
        variants.sort_unstable_by_key(|variant| variant.index());
        variants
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

    /// Makes a living entity an instance of `base`, unless it is one.
    pub(crate) fn inherit(&mut self, entity: Entity, base: Entity) -> Result<()> {
        if self.base(entity) == Some(base) { Ok(()) } else { self.instantiate(entity, base) }
    }

    /// Gives a living entity a base, and all of that base's components and parts that it lacks.
    pub(crate) fn instantiate(&mut self, entity: Entity, base: Entity) -> Result<()> {
        self.check_base(base)?;
        if entity == base || (self.was_base(entity) && self.inherits(base, entity)) {
            return Err(Error::BaseCycle(entity, base));
        }
        let mut parts = self.parts_of(base, Some(entity));
        let found = self.counterparts(entity, &parts);
        let is_abstract = self.holds(entity, ABSTRACT);
        let gains = self.with_bare(found.iter().filter(|found| found.is_none()).count(), |world, bare| {
            let mut bare = bare.iter().copied();
            let copies: SmallVec<[_; 8]> = found.iter().filter_map(|found| found.or_else(|| bare.next())).collect();
            let mut gains = Vec::new();
            for (position, &copy) in copies.iter().enumerate() {
                world.list_heritage(&mut parts, &copies, position, is_abstract && found[position].is_none());
                let part = &parts.list[position];
                let parent = part.parent.and_then(|parent| found[parts.position(parent)?]);
                if found[position].is_none() {
                    gains.extend(parent.filter(|&parent| world.was_base(parent)).map(|_| Gain::Part(copy)));
                } else if world.was_base(copy) {
                    gains
                        .push(Gain::Components(copy, part.ids.iter().map(|&id| parts.retarget(id, &copies)).collect()));
                }
            }
            world.fill_copies(&parts, &copies).map(|()| gains)
        })?;
        self.pass_on(gains).map_err(|_| Error::VariantsBehind(entity))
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
            self.change_alone(instance, &items, 0)?;
            lacking.into_iter().for_each(|(source, id)| self.storage.copy_value((source, id), (instance, id)));
        }
        Ok(())
    }
}
