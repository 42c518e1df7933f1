//! Giving back what a world no longer needs. Nothing is freed while it is locked.
//!
//! Archetypes of a dead target go at once, and so do those of a link that no entity holds and empty ones with very
//! many keys. Other empty keyed archetypes often fill again, so they wait for a sweep, which comes whenever their
//! number has doubled.

use super::World;
use super::archetypes::smallest_capacity;
use crate::commands::Encoder;
use crate::entity::Entity;
use crate::error::{Error, Result};
#[cfg(feature = "host")]
use crate::queries::QueryId;
use crate::storage::{Archetype, ArchetypeId, ArchetypeRef, NO_ARCHETYPE, ROOT, keys_of};

const FIRST_SWEEP: usize = 1024;

#[derive(Default)]
pub(super) struct Reclaim {
    /// Archetypes that mention a dead target.
    pub doomed: Vec<ArchetypeRef>,
    /// Archetypes that have overflow segments. `NO_ARCHETYPE` stands for sparse sets with several blocks.
    pub overflowing: Vec<ArchetypeId>,
    /// How many archetypes have keys, and how many of those the last sweep left.
    pub keyed: usize,
    pub keyed_after_sweep: usize,
    /// Spare memory for the list of a despawn.
    pub victims: Vec<Entity>,
    /// Spare memory for encoding commands. It is empty between uses.
    pub encoder: Encoder,
}

impl Reclaim {
    #[inline]
    fn sweep_is_due(&self) -> bool {
        self.keyed >= FIRST_SWEEP + 2 * self.keyed_after_sweep
    }
}

impl World {
    /// Lends an empty encoder, whose memory is kept for the next use.
    #[inline]
    pub(crate) fn with_encoder<R>(&mut self, action: impl FnOnce(&mut Self, &mut Encoder) -> R) -> R {
        let mut encoder = std::mem::take(&mut self.reclaim.encoder);
        let result = action(self, &mut encoder);
        encoder.clear();
        self.reclaim.encoder = encoder;
        result
    }

    #[inline]
    pub(super) fn is_settled(&self) -> bool {
        let reclaim = &self.reclaim;
        reclaim.doomed.is_empty()
            && reclaim.overflowing.is_empty()
            && self.storage.vacated.is_empty()
            && !reclaim.sweep_is_due()
    }

    /// Ends a call that has changed the world, and frees what it left unused.
    pub(super) fn settle(&mut self) {
        self.deferred.queue.end_events();
        if self.is_settled() || self.is_locked() {
            return;
        }
        while let Some(doomed) = self.reclaim.doomed.pop() {
            if doomed.is_live(&self.storage.archetypes) {
                self.free_if_empty(doomed.id, true);
            }
        }
        while let Some(vacated) = self.storage.vacated.pop() {
            if vacated.is_live(&self.storage.archetypes) && self.storage.archetype(vacated.id).len() == 0 {
                self.free_unheld_links(vacated.id);
                if vacated.is_live(&self.storage.archetypes) && self.storage.archetype(vacated.id).has_many_keys() {
                    self.free_if_empty(vacated.id, true);
                }
            }
        }
        if self.reclaim.sweep_is_due() {
            self.free_empty(|archetype| archetype.has_keys(), true);
        }
    }

    fn free_unheld_links(&mut self, id: ArchetypeId) {
        for key in keys_of(self.storage.archetype(id)).into_iter().filter(|key| key.is_link()) {
            let storage = &self.storage;
            if storage.with_key(key).rev().all(|holder| storage.archetype(holder).len() == 0) {
                let holders: Vec<_> = storage.with_key(key).collect();
                holders.into_iter().for_each(|holder| self.free_if_empty(holder, true));
            }
        }
    }

    fn free_empty(&mut self, selected: impl Fn(&Archetype) -> bool, reusable: bool) {
        let ids: Vec<_> = self.storage.live().filter(|(_, archetype)| selected(archetype)).map(|(id, _)| id).collect();
        ids.into_iter().for_each(|id| self.free_if_empty(id, reusable));
        self.reclaim.keyed_after_sweep = self.reclaim.keyed;
    }

    fn free_if_empty(&mut self, id: ArchetypeId, reusable: bool) {
        let archetype = self.storage.archetype(id);
        if archetype.len() == 0 && id != ROOT && !archetype.is_overflow && archetype.overflow == NO_ARCHETYPE {
            self.free(id, reusable);
        }
    }

    pub(super) fn free(&mut self, id: ArchetypeId, reusable: bool) {
        let freed = self.storage.remove(id, reusable);
        self.queries.archetype_freed(id, &freed);
        self.reclaim.keyed -= usize::from(freed.has_keys());
        self.reclaim.keyed_after_sweep = self.reclaim.keyed_after_sweep.min(self.reclaim.keyed);
    }

    /// Appends the rows of each overflow segment to its archetype. If memory runs out, the segments that are
    /// left go on working as they are until the next unlock.
    pub(super) fn merge_overflow(&mut self) -> Result<()> {
        while let Some(&primary) = self.reclaim.overflowing.last() {
            if primary == NO_ARCHETYPE {
                self.storage.merge_sparse()?;
                self.reclaim.overflowing.pop();
                continue;
            }
            let segments: Vec<_> = self.storage.segments(primary).collect();
            self.grow(primary, segments.iter().map(|&id| self.storage.archetype(id).len() as usize).sum())?;
            self.storage.set_open(primary, true);
            self.storage.archetype_mut(primary).overflow = NO_ARCHETYPE;
            for segment in segments {
                self.storage.move_all(segment, primary, &[]);
                self.free(segment, self.storage.archetype(segment).has_keys());
            }
            self.reclaim.overflowing.pop();
        }
        Ok(())
    }

    /// Frees every empty archetype and shrinks the columns that are less than half full.
    pub fn collect(&mut self) -> Result<()> {
        if self.is_locked() {
            return Err(Error::Locked);
        }
        self.merge_overflow()?;
        if !self.has_work() {
            (self.deferred, self.events) = Default::default();
        }
        self.free_empty(|_| true, false);
        (self.reclaim.victims, self.reclaim.encoder) = Default::default();
        let snug = |archetype: &Archetype| archetype.len().max(smallest_capacity(archetype));
        let loose = self.storage.live().filter(|(_, archetype)| archetype.capacity() / 2 > snug(archetype));
        for (id, capacity) in loose.map(|(id, archetype)| (id, snug(archetype))).collect::<Vec<_>>() {
            self.storage.reallocate(id, capacity)?;
            self.queries.archetype_changed(id, &self.storage);
        }
        self.storage.shrink_sparse()
    }

    /// Hides the query's empty archetypes from runners until they get a row again.
    #[cfg(feature = "host")]
    pub(crate) fn park_empty(&mut self, query: QueryId) {
        for id in self.queries.active(query, &self.storage).to_vec() {
            if self.storage.archetype(id).len() == 0 {
                self.storage.set_open(id, false);
                self.queries.archetype_changed(id, &self.storage);
            }
        }
    }
}
