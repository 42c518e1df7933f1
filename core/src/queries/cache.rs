//! The one cache of compiled queries.
//!
//! Each query is filed under one of its `Has` terms, its anchor, so a new archetype is tested only against
//! the queries filed under its own components. Each archetype lists its queries, to reach them when it changes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scope::Filter;
use super::terms::Terms;
use crate::components::{ComponentId, ComponentType, Key};
use crate::storage::{Archetype, ArchetypeId, ArchetypeList, Storage};

pub(crate) type QueryId = u32;

/// Where queries without a `Has` term are filed.
const UNANCHORED: ComponentId = ComponentId::plain(ComponentType::ENTITIES);

pub(crate) struct CachedQuery {
    pub terms: Terms,
    pub(super) matched: ArchetypeList,
    sorted: bool,
    /// The matched archetypes that runners have to look at, in order, as of `listed`.
    pub(super) active: Vec<ArchetypeId>,
    pub(super) listed: u64,
    /// Changes whenever a list of this query's columns has to be made anew.
    pub version: u64,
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
    fn join(&mut self, query: QueryId, id: ArchetypeId, storage: &mut Storage) {
        self.matched.push(id, &storage.archetypes);
        self.joined = self.joined.wrapping_add(u32::from(!storage.archetype(id).is_overflow));
        self.sorted = false;
        self.version += 1;
        storage.archetype_mut(id).queries.push(query);
    }

    fn relist(&mut self, storage: &Storage) {
        if !self.sorted {
            let order = |id| storage.types.order(id);
            self.matched.sort_by(&storage.archetypes, |a, b| {
                a.components().map(order).cmp(b.components().map(order)).then(a.serial.cmp(&b.serial))
            });
            self.sorted = true;
        }
        self.active.clear();
        let matched = self.matched.iter(&storage.archetypes);
        self.active.extend(matched.filter(|&id| storage.archetype(id).is_active()));
        self.listed = self.version;
    }

    /// Every matched archetype, empty ones included, in no set order.
    pub fn matched(&self, storage: &Storage) -> impl Iterator<Item = ArchetypeId> {
        self.matched.iter(&storage.archetypes)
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
        let (matched, active) = Default::default();
        let mut cached =
            CachedQuery { terms, matched, sorted: true, active, listed: 0, version: 1, joined: 0, holders: 1 };
        candidates.into_iter().for_each(|id| cached.join(query, id, storage));
        self.slots[query as usize] = Some(cached);
        query
    }

    pub fn release(&mut self, query: QueryId, storage: &mut Storage) {
        let query = self.filtered.remove(&query).map_or(query, |(held, _)| held);
        self.get_mut(query).holders -= 1;
        let Some(cached) = self.slots[query as usize].take_if(|cached| cached.holders == 0) else { return };
        for id in cached.matched(storage).collect::<Vec<_>>() {
            unlist(&mut storage.archetype_mut(id).queries, query);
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

    /// Tests the archetypes of instances anew, since one of the bases has changed.
    pub fn rematch_instances(&mut self, storage: &mut Storage) {
        if !self.slots.iter().flatten().any(|cached| cached.terms.follows_bases()) {
            return;
        }
        let instances: Vec<_> = storage.candidates(ComponentId::plain(ComponentType::BASE)).collect();
        for (query, cached) in (0..).zip(&mut self.slots) {
            let Some(cached) = cached.as_mut().filter(|cached| cached.terms.follows_bases()) else { continue };
            cached.version += 1;
            for &id in &instances {
                let archetype = storage.archetype(id);
                match (archetype.queries.contains(&query), cached.terms.matches(archetype, storage)) {
                    (false, true) => cached.join(query, id, storage),
                    (true, false) => {
                        cached.matched.remove(id);
                        unlist(&mut storage.archetype_mut(id).queries, query);
                    }
                    _ => {}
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
    pub fn archetype_changed(&mut self, archetype: &Archetype) {
        archetype.queries.iter().for_each(|&query| self.get_mut(query).version += 1);
    }

    pub fn archetype_freed(&mut self, freed: &Archetype, storage: &Storage) {
        self.archetype_changed(freed);
        freed.queries.iter().for_each(|&query| self.get_mut(query).matched.lose_one(&storage.archetypes));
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
        if cached.listed == cached.version {
            cached.active.iter().copied().map(len).sum()
        } else {
            cached.matched(storage).map(len).sum()
        }
    }
}
