//! Changes to all the entities of a query, a whole column at a time.

use smallvec::SmallVec;

use super::World;
use super::events::ABSTRACT;
use super::needs::{Migration, Needs};
use crate::commands::mode;
use crate::components::{ComponentId, ComponentType, Item};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::queries::{QueryId, Scope};
use crate::storage::{Archetype, ArchetypeId};

impl World {
    /// Checks the last of a batch's items against the query's terms, its filter and the items before it.
    pub(crate) fn check_batch(&self, query: QueryId, items: &[Item], mode: u8) -> Result<()> {
        let Some((item, earlier)) = items.split_last() else { return Ok(()) };
        self.check_item(item)?;
        self.check_target(item.id)?;
        let lenient = if item.value.is_some() { mode::PRESERVE | mode::REPLACE } else { mode::ALLOW_ABSENT };
        let Scope { terms, filter } = self.queries.scope(query);
        let is_vouched_for = match item.value {
            Some(_) => filter.rejected.iter().any(|id| id.selects(item.id)),
            None => filter.required.iter().flatten().any(|id| id.overlaps(item.id)),
        };
        terms.check_batch_item(item, earlier, mode & lenient == 0 && !is_vouched_for, &self.storage.types)
    }

    pub(super) fn entities_of(&mut self, query: QueryId) -> Vec<Entity> {
        let (rows, scope) = (self.queries.rows_in_scope(query, &self.storage), self.queries.scope(query));
        rows.iter().flat_map(|&(id, _)| scope.entities_in(self.storage.archetype(id))).collect()
    }

    /// Applies `items` to every entity that the query matches now.
    pub(super) fn run_batch(&mut self, query: QueryId, items: &[Item], mode: u8) -> Result<()> {
        let (aspect, types) = (self.queries.scope(query).terms.aspect, &mut self.storage.types);
        if let Some(stray) = items.iter().find(|item| !types.belongs(item.id.ty, aspect)) {
            return Err(Error::WrongAspect(stray.id.ty));
        }
        items.iter().for_each(|item| types.enrol(item.id.ty));
        let sources = self.queries.rows_in_scope(query, &self.storage);
        if !self.queries.scope(query).has_whole_archetypes() || self.needs_each_entity(items, &sources) {
            let entities = self.entities_of(query);
            return self.change_each(&entities, items, mode);
        }
        let mut migrations = self.migrations_of(&sources, items);
        self.reserve_migrations(&mut migrations)?;
        if mode & mode::REPLACE != 0 {
            for (id, value) in items.iter().filter_map(|item| Some((item.id, item.value?))) {
                sources.iter().for_each(|&(from, rows)| _ = self.overwrite(from, 0..rows, id, value));
            }
        }
        migrations.iter().for_each(|migration| self.storage.move_all(migration.from, migration.to, items));
        Ok(())
    }

    /// Applies a batch's `items` to living entities one by one: to all of them, or to none.
    pub(super) fn change_each(&mut self, entities: &[Entity], items: &[Item], mode: u8) -> Result<()> {
        let (mode, mut needs) = (mode | mode::PRESERVE | mode::ALLOW_ABSENT, Needs::default());
        entities.iter().try_for_each(|&entity| self.check_change(entity, items, mode))?;
        let places = |world: &Self, entity| {
            let records = &world.storage.records;
            (0..records.aspects()).map(|aspect| records.place(aspect, entity).archetype).collect::<SmallVec<[_; 4]>>()
        };
        // Neighbours with the same archetypes make the same moves.
        let mut rest = entities;
        while let Some(&first) = rest.first() {
            let alike = rest.iter().take_while(|&&entity| places(self, entity) == places(self, first)).count();
            self.moves_of(first, items).into_iter().for_each(|(_, to)| needs.add(to, alike));
            rest = &rest[alike..];
        }
        entities.iter().for_each(|&entity| _ = self.plan_consequences(entity, items, &mut needs));
        self.reserve(&needs)?;
        entities.iter().try_for_each(|&entity| self.change_entity(entity, items, mode))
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
                || ty == ComponentType::ABSTRACT
                || (ty.is_universal() && storage.records.aspects() > 1)
        };
        let may_be_bases = |&(id, _): &(ArchetypeId, u32)| storage.archetype(id).has(ABSTRACT);
        items.iter().any(|item| is_special(item.id.ty)) || sources.iter().any(may_be_bases)
    }

    /// The archetypes that have a component which `id` selects, as tails that start at their first row.
    /// It passes over bases, unless `id` is their marker.
    pub(super) fn tails_with(&self, id: ComponentId) -> Vec<(ArchetypeId, u32)> {
        let storage = &self.storage;
        let is_wanted = |own: &Archetype| own.len() > 0 && own.has(id) && (id.ty == ABSTRACT.ty || !own.has(ABSTRACT));
        storage
            .candidates(id)
            .filter(|&holder| is_wanted(storage.archetype(holder)))
            .map(|holder| (holder, 0))
            .collect()
    }
}
