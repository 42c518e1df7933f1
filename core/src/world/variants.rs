//! Variants, which are abstract instances, follow the shape of their base.
//!
//! A variant gains and loses the components and parts that its base does, so that its own later instances have
//! them. Its values stay its own. Each variant's change is a step of its own, after the base's.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::World;
use super::archetypes::takes_away;
use super::copies::{Original, Originals};
use super::events::ABSTRACT;
use super::needs::Needs;
use crate::commands::{Items, mode};
use crate::components::{ComponentId, Item};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::flag;

/// Something that a base has just got.
pub(super) enum Gain {
    Components(Entity, Vec<ComponentId>),
    /// This entity, as a child.
    Part(Entity),
}

impl World {
    /// A change to an entity that has had instances, or that becomes abstract and takes its descendants along.
    #[cold]
    pub(super) fn change_base(&mut self, base: Entity, items: &[Item], mode: u8) -> Result<()> {
        self.check_change(base, items, mode)?;
        let additions = items.iter().filter(|item| item.value.is_some() && !self.holds(base, item.id));
        let added = additions.map(|item| item.id).collect();
        let mut needs = Needs::default();
        self.plan_change(base, items, &mut needs);
        let consequences = self.plan_consequences(base, items, &mut needs);
        self.reserve(&needs)?;
        self.change_alone(base, items, mode)?;
        for (other, items) in consequences {
            self.change_alone(other, &items, mode::PRESERVE | mode::ALLOW_ABSENT)?;
        }
        self.pass_on([Gain::Components(base, added)]).map_err(|_| Error::VariantsBehind(base))
    }

    /// Whether a change to a living entity may change others too.
    #[inline]
    pub(super) fn may_change_others(&self, entity: Entity, items: &[Item]) -> bool {
        self.was_base(entity) || items.iter().any(|item| item.id == ABSTRACT)
    }

    /// What goes with `items` on a living entity: its descendants become abstract, and its variants lose components.
    pub(super) fn consequences(&self, entity: Entity, items: &[Item]) -> Vec<(Entity, Items<'static>)> {
        let mut all = self.variants_losses(entity, items);
        if items.iter().any(|item| item.id == ABSTRACT && item.value.is_some()) && !self.holds(entity, ABSTRACT) {
            all.extend(self.concrete_below(entity).into_iter().map(|part| (part, smallvec![Item::blank(ABSTRACT)])));
        }
        all
    }

    pub(super) fn plan_consequences(
        &mut self,
        entity: Entity,
        items: &[Item],
        needs: &mut Needs,
    ) -> Vec<(Entity, Items<'static>)> {
        let consequences = self.consequences(entity, items);
        consequences.iter().for_each(|(other, items)| self.plan_change(*other, items, needs));
        consequences
    }

    /// The removals that follow from `items` on a living entity, for its variants and theirs.
    fn variants_losses(&self, base: Entity, items: &[Item]) -> Vec<(Entity, Items<'static>)> {
        if !self.was_base(base) {
            return Vec::new();
        }
        let lost = self.heritage(base, |_| false).into_iter().filter(|&id| takes_away(items, id, &self.storage.types));
        let (mut losses, mut next) = (vec![(base, Items::from_iter(lost.map(|id| Item { id, value: None })))], 0);
        while let Some((above, lost)) = losses.get(next).filter(|(_, lost)| !lost.is_empty()).cloned() {
            for variant in self.variants_of(above) {
                let (originals, copies) =
                    self.correspondence(above, variant, lost.iter().any(|item| item.id.key.target().is_some()));
                let own = lost.iter().map(|item| originals.retarget(item.id, &copies));
                let own: Items = own.filter(|&id| self.holds(variant, id)).map(|id| Item { id, value: None }).collect();
                losses.extend((!own.is_empty()).then_some((variant, own)));
            }
            next += 1;
        }
        losses.split_off(1)
    }

    /// The parts of variants that go when a dying part does, which is if its parent stays.
    pub(super) fn variants_dying_with(&self, part: Entity) -> Vec<Entity> {
        let stays = |&parent: &Entity| self.storage.records.flags(parent) & flag::DYING == 0;
        let Some(parent) = self.parent(part).filter(stays) else { return Vec::new() };
        let mut variants = self.variants_of(part);
        variants.retain(|&variant| self.parent(variant).and_then(|above| self.base(above)) == Some(parent));
        variants
    }

    /// Gives variants, and theirs, what their bases have gained.
    pub(super) fn pass_on(&mut self, gains: impl IntoIterator<Item = Gain>) -> Result<()> {
        // New parts are whole. Bases that contain instances of each other would otherwise grow without end.
        let (mut gains, mut new) = (VecDeque::from_iter(gains), FxHashSet::default());
        while let Some(gain) = gains.pop_front() {
            let base = match gain {
                Gain::Components(base, ref ids) => (!ids.is_empty()).then_some(base),
                Gain::Part(part) => self.parent(part).filter(|_| self.holds(part, ABSTRACT)),
            };
            let Some(base) = base else { continue };
            for variant in self.variants_of(base) {
                match gain {
                    _ if new.contains(&variant) => {}
                    Gain::Components(_, ref ids) => gains.push_back(self.pass_components(base, variant, ids)?),
                    Gain::Part(part) => gains.extend(self.pass_part(base, variant, part, &mut new)?),
                }
            }
        }
        Ok(())
    }

    /// The same for new entities that have one parent or none. If it fails, despawning them undoes it.
    pub(super) fn pass_on_parts(&mut self, siblings: &[Entity]) -> Result<()> {
        let has_base = self.parent(siblings[0]).is_some_and(|parent| self.was_base(parent));
        if has_base { self.pass_on(siblings.iter().copied().map(Gain::Part)) } else { Ok(()) }
    }

    fn pass_components(&mut self, base: Entity, variant: Entity, gained: &[ComponentId]) -> Result<Gain> {
        let is_whole = gained.iter().any(|&id| self.storage.may_name_entities(id));
        let (mut originals, copies) = self.correspondence(base, variant, is_whole);
        let mut ids = self.lacking(&originals, &copies, 0);
        ids.retain(|id| gained.contains(id));
        let own = ids.iter().map(|&id| originals.retarget(id, &copies)).collect();
        originals.list[0].ids = ids;
        self.fill_copies(&originals, &copies).map(|()| Gain::Components(variant, own))
    }

    fn pass_part(
        &mut self,
        base: Entity,
        variant: Entity,
        part: Entity,
        new: &mut FxHashSet<Entity>,
    ) -> Result<Option<Gain>> {
        let mut subtree = self.parts_of(part, None);
        let mut heritage = subtree.list.iter().flat_map(|original| self.heritage(original.entity, |_| false));
        let is_whole = heritage.any(|id| self.storage.may_name_entities(id));
        let (mut originals, mut copies) = self.correspondence(base, variant, is_whole);
        let is_overridden = self.path_name(part).is_some_and(|name| self.names.child(Some(variant), name).is_some());
        let root_of = |entity| std::iter::successors(Some(entity), |&below| self.parent(below)).last();
        // A part that has only moved within its base has an instance in the variant already.
        let has_moved = self.variants_of(part).into_iter().any(|other| root_of(other) == root_of(variant));
        if has_moved || is_overridden || originals.position(part).is_some() || self.storage.tree.contains(part, variant)
        {
            return Ok(None);
        }
        let first = copies.len();
        subtree.list[0].parent = Some(base);
        subtree.list.into_iter().for_each(|original| originals.push(original));
        self.with_bare(originals.list.len() - first, |world, bare| {
            copies.extend_from_slice(bare);
            new.extend(bare);
            (first..copies.len()).for_each(|position| world.list_heritage(&mut originals, &copies, position, true));
            world.fill_copies(&originals, &copies).map(|()| Some(Gain::Part(bare[0])))
        })
    }

    /// A base and a variant, and, if the list `is_whole`, all other entities of their prefabs that stand for each other.
    fn correspondence(&self, base: Entity, variant: Entity, is_whole: bool) -> (Originals, Vec<Entity>) {
        let (mut originals, mut copies) = (Originals::new(Original::new(base, None)), vec![variant]);
        if !is_whole {
            return (originals, copies);
        }
        let above = |&(base, variant): &(Entity, Entity)| {
            self.parent(base).zip(self.parent(variant)).filter(|&(base, variant)| self.base(variant) == Some(base))
        };
        let roots = std::iter::successors(Some((base, variant)), above).last().unwrap_or((base, variant));
        let parts = self.parts_of(roots.0, Some(roots.1));
        for (part, found) in parts.list.iter().zip(self.counterparts(roots.1, &parts)) {
            if let Some(found) = found.filter(|&found| part.entity != base && found != variant) {
                originals.push(Original::new(part.entity, None));
                copies.push(found);
            }
        }
        (originals, copies)
    }
}
