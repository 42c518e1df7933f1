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
use crate::queries::QueryId;
use crate::runtime::SystemId;
use crate::storage::ArchetypeId;
use crate::world::ChangeQuery;

/// One field of a chunk.
#[derive(Clone, Copy)]
pub struct Column {
    /// The first value, or null for an optional field that is absent.
    pub values: *mut u8,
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

pub(super) struct Cursor {
    shape: Arc<Shape>,
    /// The archetypes that had rows at the start, with their number.
    listed: Vec<(ArchetypeId, u32)>,
    /// The position of the next one in `listed`.
    next: usize,
    /// The position that the next choice of columns starts from, since each goes through all overflow segments.
    first_segment: usize,
    /// Which of the next archetype's choices of columns is due, where wildcards give it several.
    choice: usize,
    stamp: u64,
}

#[derive(Default)]
pub(super) struct Cursors {
    open: FxHashMap<u64, Cursor>,
    tickets: u64,
    spare_lists: Vec<Vec<(ArchetypeId, u32)>>,
}

impl Context<'_> {
    /// Locks the world for a loop whose writes get `stamp`, and whose last run had `since`. It may be a system's.
    pub(super) fn open_cursor(
        &mut self,
        query: QueryId,
        shape: Arc<Shape>,
        (since, stamp): (u64, u64),
        system: Option<SystemId>,
    ) -> Cursor {
        let (world, mut listed) = (&mut *self.world, self.kept.cursors.spare_lists.pop().unwrap_or_default());
        let active = world.queries.active(query, &world.storage).iter();
        listed.extend(active.map(|&id| (id, world.storage.archetype(id).len())).filter(|&(_, rows)| rows > 0));
        if !shape.changed.is_empty() {
            let questions =
                shape.changed.iter().map(|&id| ChangeQuery { id, since, system: system.map(|id| (id, stamp)) });
            listed.retain(|&(archetype, _)| questions.clone().any(|query| world.changed_since(archetype, query)));
        }
        self.take_lock();
        Cursor { shape, listed, next: 0, first_segment: 0, choice: 0, stamp }
    }

    pub(super) fn close_cursor(&mut self, mut cursor: Cursor) {
        cursor.listed.clear();
        self.kept.cursors.spare_lists.push(cursor.listed);
        self.release_lock();
    }

    /// Begins a loop, and gives its ticket, which is never zero.
    pub fn begin_loop(&mut self, query: Handle) -> Result<u64> {
        let stamp = self.world.storage.next_stamp();
        let query = self.query(query)?;
        let (id, shape, since) = (query.id, Arc::clone(&query.shape), std::mem::replace(&mut query.last_stamp, stamp));
        let (cursor, cursors) = (self.open_cursor(id, shape, (since, stamp), None), &mut self.kept.cursors);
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
    /// Fills in the next chunk that has rows, if there is one.
    pub fn advance(&mut self, world: &mut crate::World, chunk: &mut Chunk) -> bool {
        let Some(&(id, rows)) = self.listed.get(self.next) else { return false };
        chunk.columns.clear();
        let (mut choice, mut choices) = (self.choice, 1_usize);
        for &(field, writes) in &self.shape.fields {
            let (storage, archetype) = (&world.storage, world.storage.archetype(id));
            let matches = if field.key.is_wildcard() { archetype.select(field).count().max(1) } else { 1 };
            let own = archetype.components().enumerate().filter(|&(_, own)| field.selects(own)).nth(choice % matches);
            (choice, choices) = (choice / matches, choices.saturating_mul(matches));
            if let Some((position, own)) = own {
                let values = archetype.address(position, 0);
                chunk.columns.push(Column { values, target: own.key.target(), shared: false });
                if writes {
                    world.stamp(id, own, self.stamp);
                }
            } else {
                let base = storage.provider(archetype, field).filter(|_| !writes);
                let values = base.and_then(|base| storage.address_of(base, field)).map(|(_, address)| address);
                let (shared, values) = (values.is_some(), values.unwrap_or_default());
                chunk.columns.push(Column { values, target: None, shared });
            }
        }
        self.next += 1;
        let is_segment =
            |&(next, _): &(ArchetypeId, u32)| world.storage.primary_of(next) == world.storage.primary_of(id);
        if !self.listed.get(self.next).is_some_and(is_segment) {
            self.choice = (self.choice + 1) % choices;
            self.first_segment = if self.choice == 0 { self.next } else { self.first_segment };
            self.next = self.first_segment;
        }
        let entities = world.storage.archetype(id).entities();
        (chunk.entities, chunk.count) = (entities.as_ptr(), rows.min(entities.len() as u32));
        true
    }
}
