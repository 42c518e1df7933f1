//! Checks that every compiled query has exactly the archetypes which compiling it anew would find.

use rustc_hash::FxHashMap;

use super::cache::{Queries, anchor_of};
use super::order::compare;
use crate::audit::{Finding, require};
use crate::storage::Storage;

impl Queries {
    pub fn audit(&self, storage: &Storage) -> Finding {
        let (mut held, mut memberships, mut links) = (0, 0, FxHashMap::default());
        for (query, cached) in (0..).zip(&self.slots).filter_map(|(query, slot)| Some((query, slot.as_ref()?))) {
            let terms = &cached.terms;
            let filed = self.by_anchor.get(&anchor_of(terms)).is_some_and(|filed| filed.contains(&query));
            require!(filed && self.by_terms.get(terms) == Some(&query), "query {query} cannot be found");
            let matching = storage.live().filter(|(_, archetype)| terms.matches(archetype, storage));
            let mut expected = Vec::from_iter(matching.map(|(id, _)| id));
            let mut matched = Vec::from_iter(cached.matched.iter().copied());
            matched.sort_unstable();
            require!(matched == expected, "query {query} has {matched:?}, not {expected:?}");
            let known = expected.iter().all(|&id| storage.archetype(id).queries.contains(&query));
            require!(known, "an archetype does not know that query {query} matches it");
            (held, memberships) = (held + 1, memberships + expected.len());
            if cached.listed == cached.version {
                let active = &cached.active;
                expected.sort_by(|&a, &b| compare(a, b, storage));
                expected.retain(|&id| storage.archetype(id).is_active());
                require!(*active == expected, "query {query} would visit {active:?}, not {expected:?}");
            }
            terms.keys().filter(|key| key.is_link()).for_each(|key| *links.entry(key).or_default() += 1);
        }
        let named: usize = storage.live().map(|(_, archetype)| archetype.queries.len()).sum();
        require!(named == memberships, "an archetype lists a query that does not match it");
        require!(held == self.by_terms.len() && held + self.free.len() == self.slots.len(), "a query slot is lost");
        require!(links == self.links, "the links that queries name are miscounted");
        Ok(())
    }
}
