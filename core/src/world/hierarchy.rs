//! Parents and children.

use super::World;
#[cfg(feature = "host")]
use crate::components::{ComponentId, ComponentType};
use crate::entity::Entity;
use crate::error::{Error, Result};
#[cfg(feature = "host")]
use crate::queries::QueryId;

impl World {
    /// The entity's parent. A root has none, and neither has a dead entity.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        let parent = self.storage.tree.parent(entity.index()).filter(|_| self.is_alive(entity));
        parent.map(|index| self.storage.records.entity_at(index))
    }

    /// The entity's children, in the order in which they were attached.
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.resolve(entity, self.storage.tree.children(entity.index()))
    }

    /// All that is below the entity, each parent before its children.
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.resolve(entity, self.storage.tree.descendants(entity.index()))
    }

    fn resolve(&self, origin: Entity, indices: impl Iterator<Item = usize>) -> impl Iterator<Item = Entity> {
        self.is_alive(origin)
            .then_some(indices)
            .into_iter()
            .flatten()
            .map(|index| self.storage.records.entity_at(index))
    }

    /// Gives a living entity another parent, or none.
    pub(super) fn reparent(&mut self, child: Entity, parent: Option<Entity>) -> Result<()> {
        let Some(parent) = parent else {
            self.storage.tree.detach(child.index());
            return Ok(());
        };
        if !self.is_alive(parent) {
            return self.tolerate_dead(parent, 0);
        }
        if self.storage.tree.contains(child, parent) {
            return Err(Error::ParentCycle(child, parent));
        }
        self.storage.reserve_tree()?;
        self.storage.attach(child, parent);
        Ok(())
    }
}

/// An order in which a query's rows come after the ancestor rows that they read.
#[cfg(feature = "host")]
#[derive(Default)]
pub struct Cascade {
    /// For each run of steps: the rows' archetype, the ancestors' archetype or zero for none, and its length.
    pub runs: Vec<[u32; 3]>,
    /// For each step: the row, and the ancestor's row.
    pub steps: Vec<[u32; 2]>,
}

#[cfg(feature = "host")]
impl World {
    /// A number that changes whenever `plan_cascade` might answer differently.
    pub(crate) fn cascade_version(&self, query: QueryId, result: ComponentType) -> u64 {
        use std::hash::Hasher;
        let (storage, mut hasher) = (&self.storage, rustc_hash::FxHasher::default());
        hasher.write_u64(storage.tree.version);
        hasher.write_u64(self.queries.get(query).version);
        for id in storage.candidates(ComponentId::plain(result)) {
            hasher
                .write_u64(u64::from(storage.archetype(id).serial) << 32 | u64::from(storage.archetype(id).version()));
            hasher.write_u32(storage.archetype(id).capacity());
        }
        hasher.finish()
    }

    /// Orders the query's rows parents first, and pairs each with its nearest ancestor that has `result`. It keeps
    /// to storage order where that is parents first, and looks at each ancestor once.
    pub(crate) fn plan_cascade(&mut self, query: QueryId, result: ComponentId, plan: &mut Cascade) {
        const UNSEEN: u32 = u32::MAX;
        let (storage, aspect) = (&self.storage, self.queries.get(query).terms.aspect);
        let (mut member, mut provides) = (vec![false; storage.archetypes.len()], vec![false; storage.archetypes.len()]);
        let holders = storage.candidates(result);
        holders.for_each(|id| provides[id as usize] = storage.archetype(id).has(result));
        let active = self.queries.active(query, storage);
        active.iter().for_each(|&id| member[id as usize] = provides[id as usize]);
        // For each entity that has been seen, the archetype and the row that its children read.
        let mut offered = vec![[UNSEEN; 2]; storage.records.capacity()];
        let mut line = Vec::new();
        plan.runs.clear();
        plan.steps.clear();
        for entity in active.iter().flat_map(|&id| storage.archetype(id).entities()) {
            let ancestors = std::iter::successors(Some(entity.index()), |&index| storage.tree.parent(index));
            line.extend(ancestors.take_while(|&index| offered[index][0] == UNSEEN));
            while let Some(index) = line.pop() {
                let above = storage.tree.parent(index).map_or([0; 2], |parent| offered[parent]);
                let place = storage.records.place(aspect, storage.records.entity_at(index));
                offered[index] = if provides[place.archetype as usize] { [place.archetype, place.row] } else { above };
                if member[place.archetype as usize] {
                    match plan.runs.last_mut() {
                        Some([own, other, length]) if (*own, *other) == (place.archetype, above[0]) => *length += 1,
                        _ => plan.runs.push([place.archetype, above[0], 1]),
                    }
                    plan.steps.push([place.row, above[1]]);
                }
            }
        }
    }
}
