//! The entities that a bulk change is for: those of a query, or those of them that pass a filter.

use rustc_hash::FxHashSet;

use super::cache::{Queries, QueryId};
use super::conditions::{Condition, Tests, all_hold};
use super::pick::Picked;
use super::terms::{Clause, Terms};
use crate::components::ComponentId;
use crate::entity::Entity;
use crate::storage::{Archetype, ArchetypeId, Storage};

/// Conditions on top of a query's terms. Nothing is compiled for them.
#[derive(Default)]
pub struct Filter {
    /// What an entity has to pass.
    pub conditions: Vec<Condition>,
    /// The only entities that may pass, if they were chosen beforehand.
    pub chosen: Option<FxHashSet<Entity>>,
}

static NO_FILTER: Filter = Filter { conditions: Vec::new(), chosen: None };

/// A query and the filter on it.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub terms: &'a Terms,
    pub filter: &'a Filter,
    storage: &'a Storage,
    is_whole: bool,
}

impl<'a> Scope<'a> {
    /// Whether it has either all of an archetype's rows or none.
    pub fn has_whole_archetypes(self) -> bool {
        self.is_whole
    }

    /// Whether it has this living entity, given that it accepts the entity's archetype.
    pub fn admits(self, entity: Entity) -> bool {
        let is_chosen = || self.filter.chosen.as_ref().is_none_or(|chosen| chosen.contains(&entity));
        self.is_whole || (is_chosen() && self.lists().into_iter().all(|list| all_hold(list, entity, self.storage)))
    }

    /// Its entities in an archetype that it accepts.
    pub fn entities_in(self, archetype: &'a Archetype) -> impl DoubleEndedIterator<Item = Entity> + Clone {
        archetype.entities().iter().copied().filter(move |&entity| self.admits(entity))
    }

    /// What entities are asked to have, alone or as one of several alternatives.
    pub fn wanted(self) -> impl Iterator<Item = ComponentId> {
        let filtered = self.filter.conditions.iter().filter(|own| own.clause != Clause::Not).map(|own| own.id);
        self.terms.of(Clause::Has).chain(self.terms.of(Clause::Any)).chain(filtered)
    }

    fn lists(self) -> [&'a [Condition]; 2] {
        [self.terms.conditions(), &self.filter.conditions]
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
    pub fn scope<'a>(&'a self, id: QueryId, storage: &'a Storage) -> Scope<'a> {
        let (query, filter) = self.resolve(id);
        let terms = &self.get(query).terms;
        let is_whole = filter.chosen.is_none()
            && terms.conditions().is_empty()
            && !filter.conditions.iter().any(|own| storage.types.is_sparse(own.id));
        Scope { terms, filter, storage, is_whole }
    }

    /// Each archetype that has entities of a scope, in the query's order, with their number.
    pub fn rows_in_scope(&mut self, id: QueryId, storage: &Storage) -> Vec<(ArchetypeId, u32)> {
        let mut rows: Vec<_> = self.active(self.resolve(id).0, storage).iter().map(|&id| (id, 0)).collect();
        let scope = self.scope(id, storage);
        rows.retain_mut(|(id, count)| {
            let archetype = storage.archetype(*id);
            *count = if scope.is_whole { archetype.len() } else { scope.entities_in(archetype).count() as u32 };
            *count > 0 && Tests::of(scope.lists(), scope.terms.aspect, archetype, storage).is_some()
        });
        rows
    }

    /// The entities of a scope, in the query's order.
    pub fn entities_in_scope(&mut self, id: QueryId, storage: &Storage) -> Vec<Entity> {
        let ((query, filter), mut picked) = (self.resolve(id), Picked::default());
        self.pick(query, &filter.conditions.clone(), storage, &mut picked);
        let is_chosen = |entity: &&Entity| self.resolve(id).1.chosen.as_ref().is_none_or(|all| all.contains(entity));
        picked.runs.iter().flat_map(|&run| storage.entities_of(run)).filter(is_chosen).copied().collect()
    }

    fn resolve(&self, id: QueryId) -> (QueryId, &Filter) {
        self.filtered.get(&id).map_or((id, &NO_FILTER), |(query, filter)| (*query, filter))
    }
}
