//! Changes to all the entities of a query, a whole column at a time.

use super::World;
use super::archetypes::Migration;
use crate::commands::mode;
use crate::components::{ComponentId, Item};
use crate::error::{Error, Result};
use crate::queries::QueryId;
use crate::storage::ArchetypeId;

/// How a query's entities are cut down to a limit. Rows go from the end of each archetype.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Truncation {
    /// Each archetype keeps its share, rounded half to even, so the total can miss the limit either way.
    Proportional,
    /// Each archetype keeps at most the limit.
    PerArchetype,
    /// Each archetype keeps about its share, and the total is the limit.
    Exact,
}

impl World {
    fn filled_archetypes(&mut self, query: QueryId) -> Vec<(ArchetypeId, u32)> {
        let active = self.queries.active(query, &self.storage).iter();
        active.map(|&id| (id, self.storage.archetype(id).len())).filter(|&(_, len)| len > 0).collect()
    }

    /// Checks the last of a batch's items against the query's terms and the items before it.
    pub(crate) fn check_batch(&self, query: QueryId, items: &[Item], mode: u8) -> Result<()> {
        let Some((item, earlier)) = items.split_last() else { return Ok(()) };
        self.check_item(item)?;
        self.check_target(item.id)?;
        let lenient = if item.value.is_some() { mode::PRESERVE | mode::REPLACE } else { mode::ALLOW_ABSENT };
        self.queries.get(query).terms.check_batch_item(item, earlier, mode & lenient == 0, &self.storage.types)
    }

    /// Applies `items` to every entity that the query matches now.
    pub(super) fn run_batch(&mut self, query: QueryId, items: &[Item], mode: u8) -> Result<()> {
        let aspect = self.queries.get(query).terms.aspect;
        if let Some(stray) = items.iter().find(|item| self.storage.types.aspect(item.id.ty) != aspect) {
            return Err(Error::WrongAspect(stray.id.ty));
        }
        let sources = self.filled_archetypes(query);
        let mut migrations = Vec::with_capacity(sources.len());
        for &(from, rows) in &sources {
            let to = self.destination(aspect, from, items);
            if to != from {
                migrations.push(Migration { from, to, rows });
            }
        }
        self.reserve_migrations(&mut migrations)?;
        if mode & mode::REPLACE != 0 {
            for (id, value) in items.iter().filter_map(|item| Some((item.id, item.value?))) {
                sources.iter().for_each(|&(from, rows)| self.storage.overwrite(from, 0, rows, id, value));
            }
        }
        migrations.iter().for_each(|migration| self.storage.move_all(migration.from, migration.to, items));
        self.note_dead_targets(items);
        Ok(())
    }

    /// Despawns every entity that has a component which `id` selects.
    pub(super) fn despawn_with(&mut self, id: ComponentId) -> Result<()> {
        let storage = &self.storage;
        let candidates = storage.index.candidates(id).into_iter().flat_map(|list| list.iter(&storage.archetypes));
        let holders =
            candidates.filter(|&other| storage.archetype(other).len() > 0 && storage.archetype(other).has(id));
        self.despawn_tails(&holders.map(|holder| (holder, 0)).collect::<Vec<_>>())
    }

    /// Despawns entities of the query until about `limit` are left. It does not wait for an unlock.
    pub(crate) fn cut_query(&mut self, query: QueryId, limit: usize, truncation: Truncation) -> Result<()> {
        let mut outcome = Ok(());
        loop {
            let total = self.queries.count(query, &self.storage);
            if total <= limit || outcome.is_err() {
                break;
            }
            let mut seen = 0;
            let mut tails = self.filled_archetypes(query);
            tails.retain_mut(|(_, rows)| {
                let (len, before) = (*rows, seen);
                seen += u64::from(len);
                let share = |rows: u64| rows * limit as u64 / total as u64;
                *rows = match truncation {
                    Truncation::Proportional => (len as f32 * (limit as f32 / total as f32)).round_ties_even() as u32,
                    Truncation::PerArchetype => limit as u32,
                    Truncation::Exact => (share(seen) - share(before)) as u32,
                };
                *rows < len
            });
            outcome = self.despawn_tails(&tails);
            // Entities can move into the query when their relation's target dies, so an exact cut looks again.
            if truncation != Truncation::Exact {
                break;
            }
        }
        self.settle();
        outcome
    }
}
