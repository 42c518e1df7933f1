//! Changes to all the entities of a query, a whole column at a time.

use super::World;
use super::needs::{Migration, Needs};
use crate::commands::{Command, Encoder, Op, Reader, mode};
use crate::components::{ComponentId, ComponentType, Item};
use crate::entity::Entity;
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

impl Truncation {
    pub(crate) const ALL: [Self; 3] = [Self::Proportional, Self::PerArchetype, Self::Exact];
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

    pub(super) fn entities_of(&mut self, query: QueryId) -> Vec<Entity> {
        let storage = &self.storage;
        self.queries.active(query, storage).iter().flat_map(|&id| storage.archetype(id).entities()).copied().collect()
    }

    /// Applies `items` to every entity that the query matches now.
    pub(super) fn run_batch(&mut self, query: QueryId, items: &[Item], mode: u8) -> Result<()> {
        let (aspect, types) = (self.queries.get(query).terms.aspect, &mut self.storage.types);
        if let Some(stray) = items.iter().find(|item| !types.belongs(item.id.ty, aspect)) {
            return Err(Error::WrongAspect(stray.id.ty));
        }
        items.iter().for_each(|item| types.enrol(item.id.ty));
        let sources = self.filled_archetypes(query);
        if self.needs_each_entity(items, &sources) {
            let (entities, mode) = (self.entities_of(query), mode | mode::PRESERVE | mode::ALLOW_ABSENT);
            entities.iter().try_for_each(|&entity| self.check_change(entity, items, mode))?;
            let mut needs = Needs::default();
            if self.storage.records.aspects() > 1 && items.iter().any(|item| item.id.ty.is_universal()) {
                entities.iter().for_each(|&entity| self.plan_change(entity, items, &mut needs));
            } else {
                needs.add_migrations(&self.migrations_of(&sources, items));
            }
            self.reserve(&needs)?;
            return entities.into_iter().try_for_each(|entity| self.change_entity(entity, items, mode));
        }
        let mut migrations = self.migrations_of(&sources, items);
        self.reserve_migrations(&mut migrations)?;
        if mode & mode::REPLACE != 0 {
            for (id, value) in items.iter().filter_map(|item| Some((item.id, item.value?))) {
                sources.iter().for_each(|&(from, rows)| _ = self.overwrite(from, 0..rows, id, value));
            }
        }
        migrations.iter().for_each(|migration| self.storage.move_all(migration.from, migration.to, items));
        self.note_dead_targets(items);
        Ok(())
    }

    fn migrations_of(&mut self, sources: &[(ArchetypeId, u32)], items: &[Item]) -> Vec<Migration> {
        let mut migrations = Vec::with_capacity(sources.len());
        for &(from, rows) in sources {
            let to = self.destination(self.storage.archetype(from).aspect, from, from, items);
            if to != from {
                migrations.push(Migration { from, to, rows });
            }
        }
        migrations
    }

    /// Whether a batch touches something that is kept per entity, so that moving whole columns is not enough.
    fn needs_each_entity(&self, items: &[Item], sources: &[(ArchetypeId, u32)]) -> bool {
        let storage = &self.storage;
        let is_special = |ty: ComponentType| {
            storage.types.get(ty).watched() != 0
                || storage.switches.knows(ty)
                || (ty.is_universal() && storage.records.aspects() > 1)
        };
        let may_be_bases =
            |&(id, _): &(ArchetypeId, u32)| storage.archetype(id).has(ComponentId::plain(ComponentType::ABSTRACT));
        items.iter().any(|item| is_special(item.id.ty)) || sources.iter().any(may_be_bases)
    }

    /// The archetypes that have a component which `id` selects, as tails that start at their first row.
    pub(super) fn tails_with(&self, id: ComponentId) -> Vec<(ArchetypeId, u32)> {
        let storage = &self.storage;
        let candidates = storage.candidates(id);
        let holders =
            candidates.filter(|&other| storage.archetype(other).len() > 0 && storage.archetype(other).has(id));
        holders.map(|holder| (holder, 0)).collect()
    }

    /// The rows that have to go for about `limit` entities to be left in the query.
    pub(super) fn tails_beyond(
        &mut self,
        query: QueryId,
        limit: usize,
        truncation: Truncation,
    ) -> Vec<(ArchetypeId, u32)> {
        let total = self.queries.count(query, &self.storage);
        let mut tails = if total > limit { self.filled_archetypes(query) } else { Vec::new() };
        let mut seen = 0;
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
        tails
    }

    /// Despawns entities of the query until about `limit` are left, without waiting for an unlock.
    pub(crate) fn cut_query(&mut self, query: QueryId, limit: usize, truncation: Truncation) -> Result<()> {
        let subject = u64::from(query) | (limit.min(u32::MAX as usize) as u64) << 32;
        self.submit_now(Reader { words: &Encoder::header(Op::Cut, truncation as u8, subject), values: &[] })
    }
}

/// The query, the limit and the truncation of a `Cut` command.
pub(super) fn cut_of(command: Command) -> (QueryId, usize, Truncation) {
    let subject = command.subject().to_raw();
    (subject as QueryId, (subject >> 32) as usize, Truncation::ALL[usize::from(command.mode())])
}
