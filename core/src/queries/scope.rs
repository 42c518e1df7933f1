//! The entities that a bulk change is for: those of a query, or those of them that pass a filter.

use rustc_hash::FxHashSet;

use super::cache::{Queries, QueryId};
use super::terms::{Clause, Terms};
use crate::components::ComponentId;
use crate::entity::Entity;
use crate::storage::{Archetype, ArchetypeId, Storage};

/// Conditions on top of a query's terms. Nothing is compiled for them.
#[derive(Default)]
pub struct Filter {
    /// An entity must have one component of each group.
    pub required: Vec<Vec<ComponentId>>,
    /// An entity must have none of these.
    pub rejected: Vec<ComponentId>,
    /// The only entities that may pass, if they were chosen beforehand.
    pub chosen: Option<FxHashSet<Entity>>,
}

static NO_FILTER: Filter = Filter { required: Vec::new(), rejected: Vec::new(), chosen: None };

/// A query and the filter on it.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub terms: &'a Terms,
    pub filter: &'a Filter,
}

impl<'a> Scope<'a> {
    /// Whether it has either all of an archetype's rows or none.
    pub fn has_whole_archetypes(self) -> bool {
        self.filter.chosen.is_none()
    }

    /// Whether it has this entity, given that it accepts the entity's archetype.
    pub fn admits(self, entity: Entity) -> bool {
        self.filter.chosen.as_ref().is_none_or(|chosen| chosen.contains(&entity))
    }

    /// Its entities in an archetype that it accepts.
    pub fn entities_in(self, archetype: &'a Archetype) -> impl DoubleEndedIterator<Item = Entity> + Clone {
        archetype.entities().iter().copied().filter(move |&entity| self.admits(entity))
    }

    /// What entities are asked to have, alone or as one of several alternatives.
    pub fn wanted(self) -> impl Iterator<Item = ComponentId> {
        let filtered = self.filter.required.iter().flatten().copied();
        self.terms.of(Clause::Has).chain(self.terms.of(Clause::Any)).chain(filtered)
    }

    fn accepts(self, archetype: &Archetype) -> bool {
        let has_one = |group: &[ComponentId]| group.iter().any(|&id| archetype.has(id));
        self.filter.required.iter().all(|group| has_one(group)) && !has_one(&self.filter.rejected)
    }
}

impl Queries {
    /// Gives a number that stands for the filtered query in `Batch` and `Cut` commands, until it is released.
    #[cfg(feature = "host")]
    pub fn acquire_filtered(&mut self, query: QueryId, filter: Filter) -> QueryId {
        self.retain(query);
        // Compiled queries are numbered from zero, so these count down from the other end.
        let last = self.filtered.keys().next().copied();
        let id = last.map_or(QueryId::MAX, |last| last - 1);
        self.filtered.insert(id, (query, filter));
        id
    }

    /// The scope of a query's number, or of one that `acquire_filtered` gave.
    pub fn scope(&self, id: QueryId) -> Scope<'_> {
        let (query, filter) = self.resolve(id);
        Scope { terms: &self.get(query).terms, filter }
    }

    /// Each archetype that has entities of a scope, in the query's order, with their number.
    pub fn rows_in_scope(&mut self, id: QueryId, storage: &Storage) -> Vec<(ArchetypeId, u32)> {
        let mut rows: Vec<_> = self.active(self.resolve(id).0, storage).iter().map(|&id| (id, 0)).collect();
        let scope = self.scope(id);
        rows.retain_mut(|(id, count)| {
            let archetype = storage.archetype(*id);
            *count = if scope.has_whole_archetypes() {
                archetype.len()
            } else {
                scope.entities_in(archetype).count() as u32
            };
            *count > 0 && scope.accepts(archetype)
        });
        rows
    }

    fn resolve(&self, id: QueryId) -> (QueryId, &Filter) {
        self.filtered.get(&id).map_or((id, &NO_FILTER), |(query, filter)| (*query, filter))
    }
}
