//! Loops over a query's archetypes, one chunk at a time.
//!
//! A loop locks the world, so the archetypes that it listed at its start stay, and their columns do not move.
//! It visits the rows that they had then.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::queries::Shape;
use super::{Context, Handle, MAX_FIELDS, Refusal, Result};
use crate::entity::Entity;
use crate::error::Error;
use crate::queries::{Found, MAX_RUNS, QueryId};
use crate::runtime::SystemId;
use crate::storage::Run;
use crate::world::Since;

/// One field of a chunk.
#[derive(Clone, Copy)]
pub struct Column {
    /// The address of the first value, or zero for an optional field that is absent.
    pub values: usize,
    /// A relation's target.
    pub target: Option<Entity>,
    /// Whether it is one value, which all rows inherit.
    pub shared: bool,
}

/// Some rows of one archetype. The addresses are good while the world stays locked.
pub struct Chunk {
    /// The first row's entity.
    pub entities: *const Entity,
    /// The number of rows.
    pub count: u32,
    /// A column for each field.
    pub columns: SmallVec<[Column; MAX_FIELDS]>,
}

impl Default for Chunk {
    fn default() -> Self {
        Self { entities: std::ptr::null(), count: 0, columns: SmallVec::new() }
    }
}

#[derive(Default)]
pub(super) struct Cursor {
    /// The runs that there were at the start.
    runs: Vec<Run>,
    /// A column for each field of each of those.
    columns: Vec<Column>,
    /// The position of the next run.
    next: usize,
}

#[derive(Default)]
pub(super) struct Cursors {
    open: FxHashMap<u64, Cursor>,
    tickets: u64,
    spares: Vec<Cursor>,
}

impl Context<'_> {
    /// Locks the world for a loop whose writes get `stamp`, and whose last run had `since`. It may be a system's.
    pub(super) fn open_cursor(
        &mut self,
        query: QueryId,
        shape: &Shape,
        (since, stamp): (u64, u64),
        system: Option<SystemId>,
    ) -> Result<Cursor> {
        let (world, mut cursor) = (&mut *self.world, self.kept.cursors.spares.pop().unwrap_or_default());
        let since = Since { stamp: since, system: system.map(|id| (id, stamp)) };
        let conditions = shape.changed.iter().map(|&(clause, id)| world.changed_since(clause, id, since));
        let conditions = conditions.collect::<crate::Result<SmallVec<[_; 2]>>>()?;
        world.queries.pick(query, &conditions, &world.storage, &mut world.picked);
        let fields = (&*shape.fields, world.queries.get(query).terms.spans_aspects);
        if !world.storage.lend_fields(&world.picked.runs, fields, stamp, |_, run, found| cursor.push(run, found)) {
            return Err(Error::OutOfMemory.into());
        }
        self.take_lock();
        Ok(cursor)
    }

    pub(super) fn close_cursor(&mut self, mut cursor: Cursor) {
        cursor.runs.clear();
        cursor.columns.clear();
        self.kept.cursors.spares.push(Cursor { next: 0, ..cursor });
        self.release_lock();
    }

    /// Begins a loop, and gives its ticket, which is never zero.
    pub fn begin_loop(&mut self, query: Handle) -> Result<u64> {
        let stamp = self.world.storage.next_stamp();
        let query = self.query(query)?;
        let (id, shape, since) = (query.id, Arc::clone(&query.shape), std::mem::replace(&mut query.last_stamp, stamp));
        let (cursor, cursors) = (self.open_cursor(id, &shape, (since, stamp), None)?, &mut self.kept.cursors);
        cursors.tickets += 1;
        cursors.open.insert(cursors.tickets, cursor);
        Ok(cursors.tickets)
    }

    /// Fills in the loop's next chunk, or ends the loop and gives false.
    pub fn continue_loop(&mut self, ticket: u64, chunk: &mut Chunk) -> Result<bool> {
        let cursor = self.kept.cursors.open.get_mut(&ticket).ok_or_else(|| Refusal::stale("iterator"))?;
        if cursor.advance(self.world, chunk) { Ok(true) } else { self.end_loop(ticket).map(|()| false) }
    }

    /// Ends a loop.
    pub fn end_loop(&mut self, ticket: u64) -> Result<()> {
        let cursor = self.kept.cursors.open.remove(&ticket).ok_or_else(|| Refusal::stale("iterator"))?;
        self.close_cursor(cursor);
        Ok(())
    }
}

impl Cursor {
    /// Appends a run, unless wildcards have made too many.
    fn push(&mut self, run: Run, found: &[Found]) -> bool {
        let fits =
            self.runs.len() < MAX_RUNS && self.runs.try_reserve(1).and(self.columns.try_reserve(found.len())).is_ok();
        if fits {
            self.runs.push(run);
            self.columns.extend(found.iter().map(|found| match *found {
                Found::Own(cell) => {
                    Column { values: cell.address().expose_provenance(), target: cell.key.target(), shared: false }
                }
                Found::Inherited(cell) => {
                    Column { values: cell.address().expose_provenance(), target: None, shared: true }
                }
                Found::Absent => Column { values: 0, target: None, shared: false },
            }));
        }
        fits
    }

    /// Fills in the next chunk, if there is one.
    pub fn advance(&mut self, world: &crate::World, chunk: &mut Chunk) -> bool {
        let Some(run) = self.runs.get(self.next) else { return false };
        let fields = self.columns.len() / self.runs.len();
        chunk.columns.clear();
        chunk.columns.extend_from_slice(&self.columns[self.next * fields..][..fields]);
        self.next += 1;
        let entities = world.storage.archetype(run.archetype).entities().get(run.start as usize..).unwrap_or_default();
        (chunk.entities, chunk.count) = (entities.as_ptr(), run.count.min(entities.len() as u32));
        true
    }
}
