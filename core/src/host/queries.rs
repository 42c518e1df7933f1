//! Queries on behalf of a host, which runs the loops itself.

use smallvec::SmallVec;

use super::HostWorld;
use crate::components::{ComponentId, Key};
use crate::entity::Entity;
use crate::error::Result;
use crate::queries::{Clause, Filter};
use crate::world::Truncation;

/// The most combinations of columns that the wildcards of one loop may stand for.
const MAX_PASSES: usize = 1 << 24;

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

    /// Like `acquire_query`, for the terms of `query` with each of `ids` allowed to be inherited.
    pub fn acquire_reading(&mut self, query: u32, ids: &[ComponentId]) -> u32 {
        let terms = self.world.queries.get(query).terms.reading(ids);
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
        let mut filter = Filter { chosen: chosen.map(Iterator::collect), ..Filter::default() };
        for (clause, id) in terms {
            match (clause, filter.required.last_mut()) {
                (Clause::Not, _) => filter.rejected.push(id),
                (Clause::Any, Some(group)) => group.push(id),
                _ => filter.required.push(vec![id]),
            }
        }
        self.world.queries.acquire_filtered(query, filter)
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

    /// Whether a matched archetype, even an empty one, has a component that `id` selects.
    pub fn query_covers(&self, query: u32, id: ComponentId) -> bool {
        let storage = &self.world.storage;
        self.world.queries.get(query).matched(storage).any(|archetype| storage.archetype(archetype).has(id))
    }

    /// Hides the query's empty archetypes from `blocks` until they get a row again.
    pub fn park_empty(&mut self, query: u32) {
        self.world.park_empty(query);
    }

    /// Despawns entities of the query, locked or not. No runner may be active.
    pub fn truncate(&mut self, query: u32, limit: usize, truncation: Truncation) -> Result<()> {
        self.world.cut_query(query, limit, truncation)
    }

    /// Lists the passes of a loop over `slots`: for each, an archetype and then a column position per slot.
    ///
    /// A wildcard slot stands for each of its columns in turn, the first slot changing fastest. Archetypes
    /// come in the query's order or, if `by_age`, the oldest first, and each pass goes on through the archetype's
    /// overflow segments. A slot that `Reads` an inherited value has the position `u32::MAX`.
    /// There is no list if wildcards would make more than `MAX_PASSES`, or memory runs out.
    pub fn blocks(&mut self, query: u32, slots: &[(Clause, ComponentId)], by_age: bool) -> Option<&[u32]> {
        let storage = &self.world.storage;
        let (mut archetypes, mut sorted) = (self.world.queries.active(query, storage), Vec::new());
        if by_age {
            sorted.extend_from_slice(archetypes);
            sorted.sort_by_cached_key(|&id| storage.archetype(storage.primary_of(id)).serial);
            archetypes = &sorted;
        }
        let mut crossed = 0usize;
        self.listing.clear();
        for segments in archetypes.chunk_by(|&id, &next| storage.primary_of(next) == storage.primary_of(id)) {
            let archetype = storage.archetype(segments[0]);
            let choices = slots.iter().map(|&(clause, slot)| {
                let inherited =
                    clause == Clause::Reads && !archetype.has(slot) && storage.provider(archetype, slot).is_some();
                archetype.select(slot).chain(inherited.then_some(u32::MAX as usize)).collect()
            });
            let choices: SmallVec<[SmallVec<[usize; 2]>; 5]> = choices.collect();
            let passes = choices.iter().fold(1, |product: usize, columns| product.saturating_mul(columns.len()));
            crossed = if passes > 1 { crossed.checked_add(passes).filter(|&all| all <= MAX_PASSES)? } else { crossed };
            self.listing.try_reserve(passes * segments.len() * (slots.len() + 1)).ok()?;
            for (mut combination, &id) in (0..passes).flat_map(|pass| segments.iter().map(move |id| (pass, id))) {
                self.listing.push(id);
                for columns in &choices {
                    self.listing.push(columns[combination % columns.len()] as u32);
                    combination /= columns.len();
                }
            }
        }
        Some(&self.listing)
    }
}
