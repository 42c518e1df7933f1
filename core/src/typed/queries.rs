//! Building queries, looping over them and changing all their entities at once.

use super::aspects::Aspect;
use super::changes::{Changes, id_of};
use crate::commands::Op;
use crate::components::{Component, ComponentId, ComponentType, Key};
use crate::entity::{Entity, WorldTag};
use crate::error::{Error, Result};
use crate::queries::{Clause, Condition, Field, QueryId, include};
use crate::storage::Fetch;
use crate::world::{Truncation, World};

/// A compiled query. It sees entities and archetypes that appear later, and lasts as long as its world.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Query {
    world: WorldTag,
    id: QueryId,
}

impl Query {
    pub(super) fn id_in(self, world: &World) -> Result<QueryId> {
        world.check_handle(self.world).map(|()| self.id)
    }
}

/// The terms of a query. An entity matches if it satisfies every `has`, no `lacks`, and one `any` if there are any.
#[must_use]
pub struct QueryBuilder<'w> {
    world: &'w mut World,
    aspect: Option<Aspect>,
    included: u8,
    terms: Vec<Result<(Clause, ComponentId)>>,
}

impl QueryBuilder<'_> {
    /// Requires a plain `T`.
    pub fn has<T: Component>(self) -> Self {
        self.term::<T>(Clause::Has, Key::PLAIN)
    }

    /// Excludes a plain `T`.
    pub fn lacks<T: Component>(self) -> Self {
        self.term::<T>(Clause::Not, Key::PLAIN)
    }

    /// Adds a plain `T` to the alternatives, one of which is required.
    pub fn any<T: Component>(self) -> Self {
        self.term::<T>(Clause::Any, Key::PLAIN)
    }

    /// Adds a term with a key, which may be a wildcard.
    pub fn term<T: Component>(mut self, clause: Clause, key: Key) -> Self {
        self.terms.push(id_of::<T>(key).map(|id| (clause, id)));
        self
    }

    /// Adds a term for a string tag.
    pub fn tag(mut self, clause: Clause, text: &str) -> Self {
        self.terms.push(Ok((clause, self.world.intern_tag(text))));
        self
    }

    /// Requires that `base` is the entity's base, or that one's, and so on.
    pub fn inheriting(mut self, base: Entity) -> Self {
        self.terms.push(Ok((Clause::Has, ComponentId::relation(ComponentType::BASE, base))));
        self
    }

    /// Matches entities that are [`Disabled`](crate::Disabled) too.
    pub fn include_disabled(mut self) -> Self {
        self.included |= include::DISABLED;
        self
    }

    /// Matches entities that are [`Abstract`](crate::Abstract) too.
    pub fn include_abstract(mut self) -> Self {
        self.included |= include::ABSTRACT;
        self
    }

    /// Looks at the members of `aspect`. Without this, the query goes to the aspect that stores its types.
    pub fn in_aspect(mut self, aspect: Aspect) -> Self {
        self.aspect = Some(aspect);
        self
    }

    /// The query for these terms. Equal sets of terms give the same one.
    pub fn compile(self) -> Result<Query> {
        let aspect = self.aspect.map(|aspect| aspect.id_in(self.world)).transpose()?;
        let id = self.world.acquire_query(aspect, self.terms.into_iter().collect::<Result<_>>()?, self.included)?;
        Ok(Query { world: self.world.storage.records.tag, id })
    }
}

impl World {
    /// Starts a query.
    pub fn query(&mut self) -> QueryBuilder<'_> {
        QueryBuilder { world: self, aspect: None, included: 0, terms: Vec::new() }
    }

    /// The number of entities that the query matches.
    pub fn count(&self, query: Query) -> Result<usize> {
        Ok(self.queries.count(query.id_in(self)?, &self.storage))
    }

    /// Whether the entity lives and the query matches it.
    pub fn contains(&self, query: Query, entity: Entity) -> Result<bool> {
        Ok(self.query_contains(query.id_in(self)?, entity))
    }

    /// The query's entities, in the order in which loops visit them.
    pub fn entities(&mut self, query: Query) -> Result<impl Iterator<Item = Entity>> {
        let (id, storage) = (query.id_in(self)?, &self.storage);
        self.queries.pick(id, &[], storage, &mut self.picked);
        Ok(self.picked.runs.iter().flat_map(|&run| storage.entities_of(run)).copied())
    }

    /// Picks the rows of a loop, and stamps what `F` writes there.
    pub(super) fn pick_for<F: Fetch>(&mut self, query: QueryId, conditions: &[Condition]) -> Result<()> {
        self.queries.pick(query, conditions, &self.storage, &mut self.picked);
        if !self.storage.changes.is_empty() {
            let mut fields = smallvec::SmallVec::<[_; 8]>::new();
            F::each(F::types()?, &mut |ty, writes| {
                fields.push(Field { id: ComponentId::plain(ty), writes, inherits: false, optional: false });
            });
            let shape = (&*fields, self.queries.get(query).terms.spans_aspects);
            self.storage.lend_fields(&self.picked.runs, shape, self.storage.clock, |_, _, _| true);
        }
        Ok(())
    }

    pub(super) fn spans_aspects(&self, query: Query) -> bool {
        self.queries.get(query.id).terms.spans_aspects
    }

    /// Visits each entity of the query that has all of `F`'s components.
    pub fn for_each<F: Fetch>(&mut self, query: Query, mut visit: impl FnMut(Entity, F::Row<'_>)) -> Result<()> {
        self.for_each_chunk::<F>(query, |entities, slices| {
            entities.iter().zip(F::rows(slices)).for_each(|(&entity, row)| visit(entity, row));
        })
    }

    /// Like [`World::for_each`], but with runs of rows: whole archetypes, unless a sparse type cuts them.
    pub fn for_each_chunk<F: Fetch>(
        &mut self,
        query: Query,
        visit: impl FnMut(&[Entity], F::Slices<'_>),
    ) -> Result<()> {
        self.pick_for::<F>(query.id_in(self)?, &[])?;
        self.storage.visit::<F>(&self.picked.runs, self.spans_aspects(query), visit)
    }

    /// Like [`World::for_each`], but on several threads and in no set order.
    pub fn par_for_each<F: Fetch>(&mut self, query: Query, visit: impl Fn(Entity, F::Row<'_>) + Sync) -> Result<()> {
        self.pick_for::<F>(query.id_in(self)?, &[])?;
        let spans_aspects = self.spans_aspects(query);
        let threads = self.threads.unwrap_or_else(crate::pool::default_threads);
        self.storage.visit_parallel::<F>(&mut self.picked.runs, spans_aspects, threads, |entities, slices| {
            entities.iter().zip(F::rows(slices)).for_each(|(&entity, row)| visit(entity, row));
        })
    }

    /// Applies `changes` to every entity of the query, whole columns at a time.
    ///
    /// Conflicts are judged by the query's terms, not its contents: a strict addition needs a `lacks` term, and
    /// a strict removal a `has` or `any` term.
    pub fn change_all(&mut self, query: Query, changes: &Changes) -> Result<()> {
        let (id, items) = (query.id_in(self)?, changes.items()?);
        (1..=items.len()).try_for_each(|count| self.check_batch(id, &items[..count], changes.mode))?;
        self.submit_one(Op::Batch, changes.mode, id.into(), &items)
    }

    /// Despawns entities of the query until `limit` are left. A locked world refuses.
    pub fn truncate(&mut self, query: Query, limit: usize, truncation: Truncation) -> Result<()> {
        let outcome =
            if self.is_locked() { Err(Error::Locked) } else { self.cut_query(query.id_in(self)?, limit, truncation) };
        self.drain(outcome)
    }

    /// Despawns every entity of the query. A locked world refuses.
    pub fn despawn_all(&mut self, query: Query) -> Result<()> {
        self.truncate(query, 0, Truncation::Proportional)
    }
}
