//! Queries whose terms also say which columns a loop is given.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::handles::Kind;
use super::{Context, Handle, Id, Refusal, Result};
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::error::Error;
use crate::queries::{Clause, Field, QueryId, include};
use crate::world::Truncation;

/// The most columns that a loop is given.
pub const MAX_FIELDS: usize = 16;

/// The part that a term plays.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Access {
    /// A column that loops are given.
    Field {
        /// Whether they may write it. Otherwise it may be a base's one value.
        writes: bool,
        /// Whether an entity matches without it.
        optional: bool,
    },
    /// A condition without a column.
    Filter(Clause),
    /// Lets the bearers of `Disabled` or `Abstract` match.
    Include,
    /// Limits loops to the rows in which this, or another such term, was written or added since the last loop.
    Changed(Clause),
}

/// What a loop needs of a query beside its archetypes.
#[derive(Default)]
pub(super) struct Shape {
    pub fields: Vec<Field>,
    /// Each `Changed` or `Added`, with its component.
    pub changed: Vec<(Clause, ComponentId)>,
}

pub(super) struct Query {
    pub id: QueryId,
    pub shape: Arc<Shape>,
    /// The stamp of the last loop.
    pub last_stamp: u64,
}

#[derive(Default)]
pub(super) struct Queries {
    by_number: FxHashMap<u32, Query>,
    newest: u32,
}

impl Context<'_> {
    pub(super) fn compile(&mut self, terms: &[(Access, Id)]) -> Result<Query> {
        let (mut shape, mut clauses, mut included) = (Shape::default(), Vec::new(), 0);
        for &(access, id) in terms {
            let catalog = &self.kept.catalog;
            let id = if let Access::Filter(_) = access { catalog.resolve(id)?.0 } else { catalog.ordinary(id)?.0 };
            match (access, id.ty) {
                (Access::Field { writes, optional }, _) => {
                    let clause = if writes || id.key != Key::PLAIN { Clause::Has } else { Clause::Reads };
                    clauses.extend((!optional).then_some((clause, id)));
                    shape.fields.push(Field { id, writes, inherits: !writes, optional });
                }
                (Access::Filter(clause), _) => clauses.push((clause, id)),
                (Access::Include, ComponentType::DISABLED) => included |= include::DISABLED,
                (Access::Include, ComponentType::ABSTRACT) => included |= include::ABSTRACT,
                (Access::Include, _) => {
                    return Err(Refusal::argument("FERRECS_INCLUDE takes FERRECS_DISABLED or FERRECS_ABSTRACT only"));
                }
                (Access::Changed(clause), _) => {
                    self.check_own("detect changes").map(|()| shape.changed.push((clause, id)))?
                }
            }
        }
        if shape.fields.len() > MAX_FIELDS {
            return Err(Refusal::argument(format!("a query has at most {MAX_FIELDS} fields; make the rest filters")));
        }
        shape.changed.iter().try_for_each(|(_, id)| self.world.track(id.ty))?;
        let id = self.world.acquire_query(None, clauses, included)?;
        let (terms, types) = (&self.world.queries.get(id).terms, &self.world.storage.types);
        if let Some(stray) = shape.fields.iter().find(|field| !terms.reach(field.id, types)) {
            self.world.release_query(id);
            return Err(Error::WrongAspect(stray.id.ty).into());
        }
        Ok(Query { id, shape: Arc::new(shape), last_stamp: 0 })
    }

    /// Compiles a query.
    pub fn new_query(&mut self, terms: &[(Access, Id)]) -> Result<Handle> {
        let (query, queries) = (self.compile(terms)?, &mut self.kept.queries);
        let mut numbers = std::iter::successors(Some(queries.newest), |number| Some(number.wrapping_add(1))).skip(1);
        queries.newest = numbers.find(|number| !queries.by_number.contains_key(number)).unwrap_or_default();
        queries.by_number.insert(queries.newest, query);
        Ok(self.handle.member(Kind::Query, queries.newest))
    }

    pub(super) fn query(&mut self, query: Handle) -> Result<&mut Query> {
        let number = query.number(self.handle, Kind::Query)?;
        self.kept.queries.by_number.get_mut(&number).ok_or_else(|| Kind::Query.stale())
    }

    /// Frees a query. Loops and observers that use it go on.
    pub fn free_query(&mut self, query: Handle) -> Result<()> {
        let id = self.query(query)?.id;
        self.kept.queries.by_number.remove(&query.number(self.handle, Kind::Query)?);
        self.world.release_query(id);
        Ok(())
    }

    /// The number of entities that the query matches.
    pub fn query_count(&mut self, query: Handle) -> Result<usize> {
        let id = self.query(query)?.id;
        Ok(self.world.queries.count(id, &self.world.storage))
    }

    /// Whether the entity lives and the query matches it.
    pub fn query_contains(&mut self, query: Handle, entity: Entity) -> Result<bool> {
        let id = self.query(query)?.id;
        Ok(self.world.query_contains(id, entity))
    }

    /// Despawns entities of the query until `limit` are left. A locked world refuses.
    pub fn truncate(&mut self, query: Handle, limit: usize) -> Result<()> {
        let id = self.query(query)?.id;
        Ok(if self.world.is_locked() {
            Err(Error::Locked)
        } else {
            self.world.cut_query(id, limit, Truncation::Proportional)
        }?)
    }
}
