//! Copying a set of entities within a world, for duplicates and for instances.
//!
//! Relations and entity fields that point inside the set come to point at the copies. Events are only raised
//! here, so observers see every copy finished.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::World;
use super::archetypes::Signature;
use super::needs::Needs;
use crate::commands::{Items, mode};
use crate::components::{ComponentId, Item};
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::Behaviors;

/// What the copy of one entity gets.
pub(super) struct Original {
    pub entity: Entity,
    /// The components that are copied.
    pub ids: Signature,
    /// Components without data that are added as they are.
    pub markers: SmallVec<[ComponentId; 2]>,
    /// The copy goes below this entity's copy or, if it is outside the set, below itself. With none it stays.
    pub parent: Option<Entity>,
}

impl Original {
    /// An entity whose copy gets nothing so far.
    pub fn new(entity: Entity, parent: Option<Entity>) -> Self {
        Self { entity, ids: Signature::new(), markers: SmallVec::new(), parent }
    }
}

/// The entities of a set, each after its parent. Their copies are listed in the same order.
pub(super) struct Originals {
    pub list: SmallVec<[Original; 1]>,
    /// Those after the first, so that a set of one allocates nothing.
    positions: FxHashMap<Entity, usize>,
}

impl Originals {
    pub fn new(first: Original) -> Self {
        Self { list: SmallVec::from_buf([first]), positions: FxHashMap::default() }
    }

    pub fn push(&mut self, original: Original) {
        self.positions.insert(original.entity, self.list.len());
        self.list.push(original);
    }

    pub fn position(&self, entity: Entity) -> Option<usize> {
        if entity == self.list[0].entity { Some(0) } else { self.positions.get(&entity).copied() }
    }

    pub fn is_inner_relation(&self, id: ComponentId) -> bool {
        id.key.target().is_some_and(|target| self.position(target).is_some())
    }

    fn copy_of(&self, entity: Entity, copies: &[Entity]) -> Entity {
        self.position(entity).map_or(entity, |position| copies[position])
    }

    pub fn retarget(&self, id: ComponentId, copies: &[Entity]) -> ComponentId {
        id.key.target().map_or(id, |target| ComponentId::relation(id.ty, self.copy_of(target, copies)))
    }

    fn items_of(&self, original: &Original, copies: &[Entity]) -> Items<'static> {
        let ids = original.ids.iter().map(|&id| self.retarget(id, copies));
        ids.chain(original.markers.iter().copied()).map(Item::blank).collect()
    }
}

impl World {
    /// Spawns copies of an entity and perhaps its descendants, and gives the first. Names and behaviors are not copied.
    pub(crate) fn copy_entity(&mut self, root: Entity, descendants: bool) -> Result<Entity> {
        self.check_alive(root)?;
        let whole = |entity| Original {
            ids: self.held(entity).filter(|id| !self.storage.types.get(id.ty).behavior).collect(),
            ..Original::new(entity, self.parent(entity))
        };
        let mut originals = Originals::new(whole(root));
        self.descendants(root).take_while(|_| descendants).for_each(|entity| originals.push(whole(entity)));
        let copied = self.with_bare(originals.list.len(), |world, copies| {
            world.fill_copies(&originals, copies)?;
            world.pass_on_parts(&copies[..1]).map(|()| copies[0])
        });
        self.settle();
        copied
    }

    /// Spawns entities without components for `fill`, and despawns them again if that fails.
    pub(super) fn with_bare<T>(
        &mut self,
        count: usize,
        fill: impl FnOnce(&mut Self, &[Entity]) -> Result<T>,
    ) -> Result<T> {
        if count == 0 {
            return fill(self, &[]);
        }
        let spawned = self.spawn_checked(count, &[])?;
        let bare = SmallVec::<[Entity; 8]>::from_slice(self.spawned(spawned, count));
        fill(self, &bare).or_else(|error| self.despawn_list(bare).and(Err(error)))
    }

    /// Gives living entities what `originals` lists, or changes none of them.
    ///
    /// `copies` has one or more whole sets. If there are several, they are alike so far.
    pub(super) fn fill_copies(&mut self, originals: &Originals, copies: &[Entity]) -> Result<()> {
        let mut needs = Needs::default();
        self.plan_copies(originals, copies, &mut needs)?;
        self.reserve(&needs)?;
        copies.chunks(originals.list.len()).try_for_each(|set| self.commit_copies(originals, set))
    }

    /// Counts the rows that the copies take, and reserves all else.
    pub(super) fn plan_copies(&mut self, originals: &Originals, copies: &[Entity], needs: &mut Needs) -> Result<()> {
        for original in &originals.list {
            original.ids.iter().try_for_each(|id| self.storage.learn_entity_fields(id.ty))?;
            for id in self.switched_off(original) {
                self.storage.reserve_switch(id.ty)?;
            }
        }
        if originals.list.iter().any(|original| original.parent.is_some()) {
            self.storage.reserve_tree()?;
        }
        let sets = copies.chunks(originals.list.len());
        let differ =
            originals.list.iter().flat_map(|original| &original.ids).any(|&id| originals.is_inner_relation(id));
        let (planned, alike) = if differ { (sets.len(), 1) } else { (1, sets.len()) };
        for set in sets.take(planned) {
            for (original, &copy) in originals.list.iter().zip(set) {
                self.plan_changes(copy, &originals.items_of(original, set), alike, needs);
            }
        }
        Ok(())
    }

    /// Fills one set of copies that has been planned and reserved.
    pub(super) fn commit_copies(&mut self, originals: &Originals, copies: &[Entity]) -> Result<()> {
        let pairs = originals.list.iter().zip(copies.iter().copied());
        for (original, copy) in pairs.clone() {
            let items = originals.items_of(original, copies);
            if items.iter().any(|item| !self.holds(copy, item.id)) {
                self.change_alone(copy, &items, mode::PRESERVE)?;
            }
            for &id in &original.ids {
                self.storage.copy_value((original.entity, id), (copy, originals.retarget(id, copies)));
            }
            self.switched_off(original).into_iter().try_for_each(|id| self.storage.switch_off(copy, id.ty))?;
            original.parent.into_iter().for_each(|parent| self.storage.attach(copy, originals.copy_of(parent, copies)));
        }
        let values = pairs
            .clone()
            .flat_map(|(original, copy)| original.ids.iter().map(move |&id| (copy, originals.retarget(id, copies))));
        let entities = pairs.map(|(original, copy)| (original.entity, copy));
        self.storage.remap_values(values, entities, |entity| originals.copy_of(entity, copies), Behaviors::Kept);
        Ok(())
    }

    fn switched_off(&self, original: &Original) -> SmallVec<[ComponentId; 2]> {
        let off = self.storage.switches.off(original.entity).map(ComponentId::plain);
        off.filter(|id| original.ids.contains(id)).collect()
    }
}
