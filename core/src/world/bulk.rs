//! Changes to all the entities of a query, a whole column at a time.

use smallvec::SmallVec;

use super::World;
use super::events::ABSTRACT;
use super::needs::{Migration, Needs};
use crate::commands::mode;
use crate::components::{ComponentId, ComponentType, Item};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::queries::{Clause, QueryId, Scope};
use crate::storage::{Archetype, ArchetypeId};

impl World {
    /// Checks the last of a batch's items against the query's terms, its filter and the items before it.
    pub(crate) fn check_batch(&self, query: QueryId, items: &[Item], mode: u8) -> Result<()> {
        let Some((item, earlier)) = items.split_last() else { return Ok(()) };
        self.check_item(item)?;
        self.check_target(item.id)?;
        let lenient = if item.value.is_some() { mode::PRESERVE | mode::REPLACE } else { mode::ALLOW_ABSENT };
        let Scope { terms, filter, .. } = self.queries.scope(query, &self.storage);
        let is_vouched_for = filter.conditions.iter().any(|own| match item.value {
            Some(_) => own.clause == Clause::Not && own.id.selects(item.id),
            None => own.clause != Clause::Not && own.id.overlaps(item.id),
        });
        terms.check_batch_item(item, earlier, mode & lenient == 0 && !is_vouched_for, &self.storage.types)
    }

    pub(super) fn entities_of(&mut self, query: QueryId) -> Vec<Entity> {
        self.queries.entities_in_scope(query, &self.storage)
    }

    /// Applies `items` to every entity that the query matches now.
    pub(super) fn run_batch(&mut self, query: QueryId, items: &[Item], mode: u8) -> Result<()> {
        let scope = self.queries.scope(query, &self.storage);
        if let Some(stray) = items.iter().find(|item| !scope.terms.reach(item.id, &self.storage.types)) {
            return Err(Error::WrongAspect(stray.id.ty));
        }
        let is_whole = scope.has_whole_archetypes();
        items.iter().for_each(|item| self.storage.types.enrol(item.id.ty));
        let sources = if is_whole { self.queries.rows_in_scope(query, &self.storage) } else { Vec::new() };
        if !is_whole || self.needs_each_entity(items, &sources) {
            let entities = self.entities_of(query);
            return self.change_each(&entities, items, mode);
        }
        let mut migrations = self.migrations_of(&sources, items);
        self.reserve_migrations(&mut migrations)?;
        if mode & mode::REPLACE != 0 {
            for (id, value) in items.iter().filter_map(|item| Some((item.id, item.value?))) {
                for &(from, rows) in &sources {
                    let position = self.storage.archetype(from).position(id);
                    position.into_iter().for_each(|position| self.storage.overwrite_at(from, position, 0, rows, value));
                }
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
            self.plan_changes(first, items, alike, &mut needs);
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
        items.iter().any(|item| is_special(item.id.ty) || storage.types.is_sparse(item.id))
            || sources.iter().any(may_be_bases)
    }

    /// Despawns what `holders_of` lists.
    pub(super) fn despawn_with(&mut self, id: ComponentId) -> Result<()> {
        if self.storage.types.is_sparse(id) {
            self.despawn_list(self.holders_of(id))
        } else {
            self.despawn_tails(&self.tails_with(id))
        }
    }

    /// The entities that have a component which `id` selects. It passes over bases, unless `id` is their marker.
    pub(super) fn holders_of(&self, id: ComponentId) -> Vec<Entity> {
        let entries = self.storage.sparse.get(id.ty).into_iter().flat_map(|set| set.entries());
        let sparse = entries.filter(|entry| id.key.selects(entry.key())).map(|entry| entry.entity());
        let mut holders = Vec::from_iter(sparse.filter(|&entity| !self.holds(entity, ABSTRACT)));
        holders.sort_unstable_by_key(|holder| holder.index());
        holders.extend(self.entities_in(&self.tails_with(id)));
        holders
    }

    /// The archetypes that have a component which `id` selects, as tails that start at their first row.
    fn tails_with(&self, id: ComponentId) -> Vec<(ArchetypeId, u32)> {
        let storage = &self.storage;
        let is_wanted = |own: &Archetype| own.len() > 0 && own.has(id) && (id.ty == ABSTRACT.ty || !own.has(ABSTRACT));
        storage
            .candidates(id)
            .filter(|&holder| is_wanted(storage.archetype(holder)))
            .map(|holder| (holder, 0))
            .collect()
    }
}
