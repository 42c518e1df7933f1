//! The one cache of compiled queries.
//!
//! Each query is filed under one of its `Has` terms, its anchor, so a new archetype is tested only against
//! the queries filed under its own components. Each archetype lists its queries, to reach them when it changes.
//! A query logs those changes, so that whatever was derived from an earlier version of it can catch up.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::order::{self, Piece};
use super::scope::Filter;
use super::terms::Terms;
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::storage::{Archetype, ArchetypeId, ArchetypeList, Storage, flag};

pub(crate) type QueryId = u32;

/// Where queries without a `Has` term are filed.
const UNANCHORED: ComponentId = ComponentId::plain(ComponentType::ENTITIES);

pub(crate) struct CachedQuery {
    pub terms: Terms,
    /// Every matched archetype, empty ones included.
    pub matched: FxHashSet<ArchetypeId>,
    /// The matched archetypes that runners have to look at, in order, as of `listed`.
    pub(super) active: Vec<ArchetypeId>,
    pub(super) listed: u64,
    /// Goes up by one whenever an archetype joins, leaves, gets new columns, or becomes active or inactive.
    pub version: u64,
    /// The archetype of each of the latest versions.
    log: Vec<ArchetypeId>,
    /// How many archetypes have ever joined.
    pub joined: u32,
    holders: u32,
}

#[derive(Default)]
pub(crate) struct Queries {
    pub(super) slots: Vec<Option<CachedQuery>>,
    pub(super) free: Vec<QueryId>,
    pub(super) by_terms: FxHashMap<Terms, QueryId>,
    pub(super) by_anchor: FxHashMap<ComponentId, SmallVec<[QueryId; 4]>>,
    /// The queries whose matches depend on bases.
    following_bases: SmallVec<[QueryId; 4]>,
    /// How many terms name each link.
    pub(super) links: FxHashMap<Key, u32>,
    /// The filters that commands may name, each with the query that it holds.
    pub(super) filtered: BTreeMap<QueryId, (QueryId, Filter)>,
}

pub(super) fn anchor_of(terms: &Terms) -> ComponentId {
    let mut required = terms.required();
    let specific = required.clone().find(|id| id.key.is_specific());
    specific.or(required.next().map(|id| ComponentId::plain(id.ty))).unwrap_or(UNANCHORED)
}

/// Queries that are released together go newest first, so searching from the end keeps that linear.
fn unlist(queries: &mut SmallVec<[QueryId; 4]>, query: QueryId) {
    if let Some(position) = queries.iter().rposition(|&other| other == query) {
        queries.remove(position);
    }
}

impl CachedQuery {
    fn note_change(&mut self, id: ArchetypeId) {
        // Whoever is further behind than this does no more work by starting again.
        let reach = self.matched.len() + 32;
        if self.log.len() >= 2 * reach {
            self.log.drain(..self.log.len() - reach);
        }
        self.log.push(id);
        self.version += 1;
    }

    fn join(&mut self, query: QueryId, id: ArchetypeId, storage: &mut Storage) {
        self.matched.insert(id);
        self.joined = self.joined.wrapping_add(u32::from(!storage.archetype(id).is_overflow));
        self.note_change(id);
        storage.archetype_mut(id).queries.push(query);
    }

    fn leave(&mut self, id: ArchetypeId) {
        self.matched.remove(&id);
        // Going through a set takes as long as its capacity.
        if self.matched.capacity() > 8 * (self.matched.len() + 4) {
            self.matched.shrink_to(2 * self.matched.len());
        }
        self.note_change(id);
    }

    /// The archetypes that have changed since a version, some perhaps several times, unless that is too long ago.
    /// No query ever has the version zero.
    pub fn changed_since(&self, version: u64) -> Option<&[ArchetypeId]> {
        let behind = usize::try_from(self.version.checked_sub(version)?).ok()?;
        self.log.get(self.log.len().checked_sub(behind)?..)
    }

    /// Updates a list of the active archetypes, given with the stride of its entries, for those that have `changed`.
    pub fn patch(&self, old: (&[ArchetypeId], usize), changed: Vec<ArchetypeId>, storage: &Storage) -> Vec<Piece> {
        order::patch(old, changed, |id| self.matched.contains(&id) && storage.archetype(id).is_active(), storage)
    }

    fn relist(&mut self, storage: &Storage) {
        let pieces = match self.changed_since(self.listed) {
            Some(changed) => self.patch((&self.active, 1), changed.to_vec(), storage),
            None => self.patch((&[], 1), self.matched.iter().copied().collect(), storage),
        };
        let old = std::mem::take(&mut self.active);
        for piece in pieces {
            match piece {
                Piece::Kept(positions) => self.active.extend_from_slice(&old[positions]),
                Piece::Fresh(id) => self.active.push(id),
            }
        }
        self.listed = self.version;
    }
}

impl Queries {
    #[inline]
    pub fn get(&self, query: QueryId) -> &CachedQuery {
        self.slots[query as usize].as_ref().expect("a query is used only while it is held")
    }

    #[inline]
    fn get_mut(&mut self, query: QueryId) -> &mut CachedQuery {
        self.slots[query as usize].as_mut().expect("a query is used only while it is held")
    }

    /// Finds or compiles the query. The caller holds it until `release`.
    pub fn acquire(&mut self, terms: Terms, storage: &mut Storage) -> QueryId {
        if let Some(&query) = self.by_terms.get(&terms) {
            self.retain(query);
            return query;
        }
        let query = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as QueryId - 1
        });
        let rarest = terms.required().map(|id| storage.index.candidates(id));
        let mut candidates: Vec<ArchetypeId> = match rarest.min_by_key(|list| list.map_or(0, ArchetypeList::len)) {
            Some(list) => list.into_iter().flat_map(|list| list.iter(&storage.archetypes)).collect(),
            None => storage.live().map(|(id, _)| id).collect(),
        };
        candidates.retain(|&id| terms.matches(storage.archetype(id), storage));
        self.by_anchor.entry(anchor_of(&terms)).or_default().push(query);
        self.by_terms.insert(terms.clone(), query);
        terms.keys().filter(|key| key.is_link()).for_each(|key| *self.links.entry(key).or_default() += 1);
        self.following_bases.extend(terms.follows_bases().then_some(query));
        let (matched, active, log) = Default::default();
        let mut cached = CachedQuery { terms, matched, active, listed: 0, version: 1, log, joined: 0, holders: 1 };
        candidates.into_iter().for_each(|id| cached.join(query, id, storage));
        self.slots[query as usize] = Some(cached);
        query
    }

    pub fn release(&mut self, query: QueryId, storage: &mut Storage) {
        let query = self.filtered.remove(&query).map_or(query, |(held, _)| held);
        self.get_mut(query).holders -= 1;
        let Some(cached) = self.slots[query as usize].take_if(|cached| cached.holders == 0) else { return };
        for &id in &cached.matched {
            unlist(&mut storage.archetype_mut(id).queries, query);
        }
        if cached.terms.follows_bases() {
            unlist(&mut self.following_bases, query);
        }
        let anchor = anchor_of(&cached.terms);
        let filed = self.by_anchor.entry(anchor).or_default();
        unlist(filed, query);
        if filed.is_empty() {
            self.by_anchor.remove(&anchor);
        }
        for key in cached.terms.keys().filter(|key| key.is_link()) {
            let uses = self.links.entry(key).or_default();
            *uses -= 1;
            if *uses == 0 {
                self.links.remove(&key);
                storage.note_unused(key);
            }
        }
        self.by_terms.remove(&cached.terms);
        self.free.push(query);
    }

    #[cfg(feature = "host")]
    pub fn names_link(&self, key: Key) -> bool {
        self.links.contains_key(&key)
    }

    pub fn archetype_created(&mut self, id: ArchetypeId, storage: &mut Storage) {
        let components = storage.archetype(id).components();
        let mut anchors: SmallVec<[ComponentId; 16]> = components.clone().map(|id| ComponentId::plain(id.ty)).collect();
        anchors.dedup();
        anchors.extend(components.filter(|id| id.key != Key::PLAIN).chain([UNANCHORED]));
        for &query in anchors.iter().filter_map(|anchor| self.by_anchor.get(anchor)).flatten() {
            let cached = self.slots[query as usize].as_mut().expect("release unfiles a query");
            if cached.terms.matches(storage.archetype(id), storage) {
                cached.join(query, id, storage);
            }
        }
    }

    /// Follows an archetype's gain or loss of a component in place.
    pub fn archetype_reshaped(&mut self, id: ArchetypeId, toggled: ComponentId, storage: &mut Storage) {
        let had = std::mem::take(&mut storage.archetype_mut(id).queries);
        had.iter().for_each(|&query| self.get_mut(query).leave(id));
        let held = (0..).zip(&mut self.slots).filter_map(|(query, slot)| Some((query, slot.as_mut()?)));
        for (query, cached) in held {
            let may_match = cached.terms.names(toggled.ty) || had.contains(&query);
            if may_match && cached.terms.matches(storage.archetype(id), storage) {
                cached.join(query, id, storage);
            }
        }
    }

    /// Tests anew the archetypes that inherit from `bases`, directly or not, since those have changed or died.
    pub fn rematch_instances(&mut self, bases: &[Entity], storage: &mut Storage) {
        if self.following_bases.is_empty() {
            return;
        }
        let is_base = |entity: &&Entity| storage.records.flags(**entity) & flag::BASE != 0;
        let (mut due, mut seen, mut instances) = (bases.to_vec(), FxHashSet::default(), Vec::new());
        while let Some(base) = due.pop() {
            if seen.insert(base) {
                for id in storage.with_key(Key::relation(base)).filter(|&id| storage.archetype(id).base() == Some(base))
                {
                    instances.push(id);
                    due.extend(storage.archetype(id).entities().iter().filter(is_base));
                }
            }
        }
        self.rematch(&instances, storage);
    }

    /// The same for all bases.
    #[cfg(feature = "tooling")]
    pub fn rematch_all_instances(&mut self, storage: &mut Storage) {
        if !self.following_bases.is_empty() {
            self.rematch(&Vec::from_iter(storage.candidates(ComponentId::plain(ComponentType::BASE))), storage);
        }
    }

    fn rematch(&mut self, instances: &[ArchetypeId], storage: &mut Storage) {
        for &query in &self.following_bases {
            let cached = self.slots[query as usize].as_mut().expect("release unlists a query");
            for &id in instances {
                match (cached.matched.contains(&id), cached.terms.matches(storage.archetype(id), storage)) {
                    (false, true) => cached.join(query, id, storage),
                    (true, false) => {
                        cached.leave(id);
                        unlist(&mut storage.archetype_mut(id).queries, query);
                    }
                    // Which of its values are inherited may have changed.
                    (true, true) => cached.note_change(id),
                    (false, false) => {}
                }
            }
        }
    }

    /// Takes another hold on a query.
    pub fn retain(&mut self, query: QueryId) {
        let cached = self.get_mut(query);
        cached.holders = cached.holders.saturating_add(1);
    }

    /// Takes note that the archetype has new columns, or has become active or inactive.
    pub fn archetype_changed(&mut self, id: ArchetypeId, storage: &Storage) {
        storage.archetype(id).queries.iter().for_each(|&query| self.get_mut(query).note_change(id));
    }

    pub fn archetype_freed(&mut self, id: ArchetypeId, freed: &Archetype) {
        freed.queries.iter().for_each(|&query| self.get_mut(query).leave(id));
    }

    /// The matched archetypes that may have rows, in lexicographic order of their ranked components.
    #[inline]
    pub fn active(&mut self, query: QueryId, storage: &Storage) -> &[ArchetypeId] {
        let cached = self.get_mut(query);
        if cached.listed != cached.version {
            cached.relist(storage);
        }
        &cached.active
    }

    pub fn count(&self, query: QueryId, storage: &Storage) -> usize {
        let (cached, len) = (self.get(query), |id| storage.archetype(id).len() as usize);
        if !cached.terms.conditions().is_empty() {
            cached.count_rows(storage)
        } else if cached.listed == cached.version {
            cached.active.iter().copied().map(len).sum()
        } else {
            cached.matched.iter().copied().map(len).sum()
        }
    }

    #[inline(always)]
    pub fn is_empty(&self, query: QueryId, storage: &Storage) -> bool {
        match self.get(query) {
            cached if cached.terms.conditions().is_empty() => {
                cached.matched.iter().all(|&id| storage.archetype(id).len() == 0)
            }
            cached => !cached.has_any_row(storage),
        }
    }

    /// Whether a query has a term for the type.
    pub fn name_type(&self, ty: ComponentType) -> bool {
        self.slots.iter().flatten().any(|cached| cached.terms.names(ty))
    }

    /// Gives every query a new version, so that whoever has derived something from one looks at it again.
    pub fn renew_all(&mut self) {
        self.slots.iter_mut().flatten().for_each(|cached| cached.note_change(crate::storage::ROOT));
    }
}
