//! Following relations backwards.

use super::World;
use super::events::ABSTRACT;
use crate::components::{ComponentId, ComponentType};
use crate::entity::Entity;

impl World {
    /// Lists, by index, the entities that have a relation of a type to `target`. Bases count only if it is one too.
    pub(crate) fn list_sources(&self, target: Entity, ty: ComponentType, sources: &mut Vec<Entity>) {
        sources.clear();
        if !self.is_alive(target) {
            return;
        }
        let (id, with_bases) = (ComponentId::relation(ty, target), self.holds(target, ABSTRACT));
        for holder in self.storage.with_key(id.key).map(|holder| self.storage.archetype(holder)) {
            if holder.aspect == self.storage.types.aspect(ty) && holder.has(id) && (with_bases || !holder.has(ABSTRACT))
            {
                sources.extend(holder.entities());
            }
        }
        let sparse = self.storage.sparse.get(ty).into_iter().flat_map(|set| set.sources(target));
        sources
            .extend(sparse.map(|entry| entry.entity()).filter(|&source| with_bases || !self.holds(source, ABSTRACT)));
        // The order of the archetypes depends on their ages and capacities.
        sources.sort_unstable_by_key(|source| source.index());
    }
}
