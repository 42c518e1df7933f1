//! Queries on behalf of a host, which runs the loops itself.

use smallvec::{SmallVec, smallvec};

use super::HostWorld;
use crate::components::{ComponentId, Key};
use crate::entity::Entity;
use crate::error::Result;
use crate::queries::{Clause, Condition, Field, Filter, MAX_RUNS, Piece};
use crate::storage::{ArchetypeId, NO_ARCHETYPE, Storage};
use crate::world::Truncation;

/// Stands for the column of an optional field that is absent.
pub(super) const ABSENT: u32 = u32::MAX;

/// What a host has from an earlier call of [`HostWorld::blocks`] with the same query and fields.
#[derive(Clone, Copy)]
pub struct KnownBlocks<'a> {
    /// The query's version at that time, or zero for none.
    pub version: u64,
    /// For each block, `stride` numbers, of which the first is its archetype.
    pub entries: &'a [u32],
    /// At least one.
    pub stride: usize,
}

/// Consecutive blocks that stay when a list is updated: their old position, their new one and their number.
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct KeptRun {
    from: u32,
    to: u32,
    count: u32,
}

/// The blocks of a loop, as an edit of those that the host knows.
#[derive(Default)]
pub struct Blocks {
    /// In ascending order.
    pub kept: Vec<KeptRun>,
    /// For each of the other positions in turn: an archetype, and then a column position per field.
    pub fresh: Vec<u32>,
}

impl HostWorld {
    /// Finds or compiles a query, which stays until each such call has had its `release_query`.
    pub fn acquire_query(
        &mut self,
        aspect: Option<u32>,
        terms: Vec<(Clause, ComponentId)>,
        included: u8,
    ) -> Result<u32> {
        self.world.acquire_query(aspect, terms, included)
    }

    /// Like `acquire_query`, for the terms of `query` without those that its `fields` let an entity do without.
    pub fn acquire_relaxed(&mut self, query: u32, fields: &[Field]) -> u32 {
        let terms = self.world.queries.get(query).terms.relaxed(fields, &self.world.storage.types);
        self.world.queries.acquire(terms, &mut self.world.storage)
    }

    /// Like `acquire_query`, for those entities of `query` that meet `terms` and, if there is such a list, are
    /// `chosen`. Only batches and `truncate` take the result. An `Any` term is an alternative to the `Has` before it.
    pub fn acquire_filtered(
        &mut self,
        query: u32,
        terms: impl Iterator<Item = (Clause, ComponentId)>,
        chosen: Option<impl Iterator<Item = Entity>>,
    ) -> u32 {
        let conditions = terms.map(|(clause, id)| Condition::new(clause, id)).collect();
        self.world.queries.acquire_filtered(query, Filter { conditions, chosen: chosen.map(Iterator::collect) })
    }

    /// Whether the key is a relation to a living entity, or a link that some entity has.
    pub fn key_is_in_use(&self, key: Key) -> bool {
        let storage = &self.world.storage;
        let is_held = || storage.with_key(key).rev().any(|id| storage.archetype(id).len() > 0);
        key.target().map_or_else(is_held, |target| self.world.is_alive(target))
    }

    /// Lets go of a query, once nothing in the queue can name it.
    pub fn release_query(&mut self, query: u32) {
        self.world.release_query(query);
    }

    /// The aspect that the query resolved to.
    pub fn query_aspect(&self, query: u32) -> u32 {
        self.world.queries.get(query).terms.aspect
    }

    /// A number that changes whenever `blocks` would answer differently, or a column has moved.
    #[inline]
    pub fn query_version(&self, query: u32) -> u64 {
        self.world.queries.get(query).version
    }

    /// How many archetypes have ever joined the query.
    pub fn query_joined(&self, query: u32) -> u32 {
        self.world.queries.get(query).joined
    }

    /// The number of entities that the query matches.
    pub fn query_count(&self, query: u32) -> usize {
        self.world.queries.count(query, &self.world.storage)
    }

    /// Whether the entity lives and the query matches it.
    pub fn query_contains(&self, query: u32, entity: Entity) -> bool {
        self.world.query_contains(query, entity)
    }

    /// Whether a matched archetype, even an empty one, or a matched entity has a component that `id` selects.
    pub fn query_covers(&self, query: u32, id: ComponentId) -> bool {
        let storage = &self.world.storage;
        let entries = storage.sparse.get(id.ty).into_iter().flat_map(|set| set.entries());
        let mut holders = entries.filter(|entry| id.key.selects(entry.key())).map(|entry| entry.entity());
        self.world.queries.get(query).matched.iter().any(|&archetype| storage.archetype(archetype).has(id))
            || holders.any(|entity| self.query_contains(query, entity))
    }

    /// Whether the query may match only some rows of an archetype, so that a loop has to `pick` them.
    pub fn query_picks(&self, query: u32) -> bool {
        !self.world.queries.get(query).terms.conditions().is_empty()
    }

    /// Hides the query's empty archetypes from `blocks` until they get a row again.
    pub fn park_empty(&mut self, query: u32) {
        self.world.park_empty(query);
    }

    /// Despawns entities of the query, locked or not. No runner may be active.
    pub fn truncate(&mut self, query: u32, limit: usize, truncation: Truncation) -> Result<()> {
        self.world.cut_query(query, limit, truncation)
    }

    /// Lists the passes of a loop over `fields`. It looks only at the archetypes that have changed since `known`.
    ///
    /// A wildcard field stands for each of its columns in turn, the first field changing fastest. Archetypes
    /// come in the query's order or, if `by_age`, the oldest first, and each pass goes on through the archetype's
    /// overflow segments.
    /// There is no list if wildcards would make more than `MAX_RUNS`, or memory runs out.
    pub fn blocks(&mut self, query: u32, fields: &[Field], by_age: bool, known: KnownBlocks) -> Option<&Blocks> {
        let (storage, cached) = (&self.world.storage, self.world.queries.get(query));
        let pieces = match cached.changed_since(known.version).filter(|_| !by_age) {
            Some(changed) => cached.patch((known.entries, known.stride), with_segments(changed, storage), storage),
            None => {
                let mut all = self.world.queries.active(query, storage).to_vec();
                if by_age {
                    all.sort_by_cached_key(|&id| storage.archetype(storage.primary_of(id)).serial);
                }
                all.into_iter().map(Piece::Fresh).collect()
            }
        };
        let is_one_archetype = |a: &Piece, b: &Piece| match (a, b) {
            (&Piece::Fresh(a), &Piece::Fresh(b)) => storage.primary_of(a) == storage.primary_of(b),
            _ => false,
        };
        let (Blocks { kept, fresh }, mut count) = (&mut self.blocks, 0usize);
        let limit = if fields.iter().any(|field| field.id.key.is_wildcard()) { MAX_RUNS } else { usize::MAX };
        kept.clear();
        fresh.clear();
        for group in pieces.chunk_by(is_one_archetype) {
            count += match group {
                [Piece::Kept(positions)] => {
                    kept.push(KeptRun {
                        from: positions.start as u32,
                        to: count as u32,
                        count: positions.len() as u32,
                    });
                    positions.len()
                }
                _ => {
                    let segments = group.iter().filter_map(Piece::fresh).collect::<SmallVec<[_; 2]>>();
                    list_passes(&segments, fields, limit.checked_sub(count)?, storage, fresh)?
                }
            };
        }
        (count <= limit).then_some(&self.blocks)
    }
}

/// The passes over an archetype alternate with those over its overflow segments, so they all change together.
fn with_segments(changed: &[ArchetypeId], storage: &Storage) -> Vec<ArchetypeId> {
    let primaries = changed.iter().map(|&id| storage.primary_of(id));
    let overflowing = primaries.filter(|&id| storage.archetype(id).overflow != NO_ARCHETYPE);
    overflowing.flat_map(|id| storage.segments(id).chain([id])).chain(changed.iter().copied()).collect()
}

/// Appends the blocks of one archetype's segments and counts them, unless they are more than `room`.
fn list_passes(
    segments: &[ArchetypeId],
    fields: &[Field],
    room: usize,
    storage: &Storage,
    listing: &mut Vec<u32>,
) -> Option<usize> {
    let archetype = storage.archetype(segments[0]);
    let columns_of = |field: &Field| archetype.select(field.id).map(|position| position as u32);
    let choices = fields.iter().map(|field| match columns_of(field).collect::<SmallVec<[u32; 4]>>() {
        none if none.is_empty() && field.optional => smallvec![ABSENT],
        columns => columns,
    });
    let choices: SmallVec<[_; 8]> = choices.collect();
    let passes = choices.iter().fold(1, |product: usize, columns| product.saturating_mul(columns.len()));
    let blocks = (passes <= room).then(|| passes * segments.len())?;
    listing.try_reserve(blocks * (fields.len() + 1)).ok()?;
    for (mut combination, &id) in (0..passes).flat_map(|pass| segments.iter().map(move |id| (pass, id))) {
        listing.push(id);
        for columns in &choices {
            listing.push(columns[combination % columns.len()]);
            combination /= columns.len();
        }
    }
    Some(blocks)
}
