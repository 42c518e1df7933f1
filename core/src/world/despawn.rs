//! Ending entities, and with them every relation that targets them.

use super::World;
use super::archetypes::{Migration, Signature};
use crate::components::{Key, MAIN};
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::{ArchetypeId, ArchetypeRef, Storage, flag};

impl World {
    #[inline]
    pub(super) fn despawn_one(&mut self, entity: Entity, mode: u8) -> Result<()> {
        if !self.is_alive(entity) {
            return self.tolerate_dead(entity, mode);
        }
        self.storage.records.clear_flag(entity, flag::DESPAWNING);
        if self.storage.despawn_quick(entity) {
            self.note_deaths(&[entity]);
            return Ok(());
        }
        self.despawn_list([entity])
    }

    /// Despawns those of `entities` that live, all or none. The cost follows the archetypes that mention them.
    pub(super) fn despawn_list(&mut self, entities: impl IntoIterator<Item = Entity>) -> Result<()> {
        let records = &mut self.storage.records;
        let mut victims = std::mem::take(&mut self.reclaim.victims);
        for entity in entities {
            if records.find(entity).is_some() && records.flags(entity) & flag::DYING == 0 {
                records.set_flag(entity, flag::DYING);
                victims.push(entity);
            }
        }
        let targets = victims.iter().filter(|&&entity| records.flags(entity) & flag::TARGET != 0);
        let keys: Vec<_> = targets.map(|&target| Key::relation(target)).collect();
        let planned = self.plan_stripping(&keys, |storage, key| {
            let target = key.target().filter(|&target| storage.records.find(target).is_some());
            target.is_some_and(|target| storage.records.flags(target) & flag::DYING != 0)
        });
        match &planned {
            Ok(migrations) => {
                victims.iter().for_each(|&victim| self.storage.destroy(victim));
                self.migrate(migrations);
                self.note_deaths(&victims);
            }
            Err(_) => victims.iter().for_each(|&e| self.storage.records.clear_flag(e, flag::DYING | flag::DESPAWNING)),
        }
        victims.clear();
        self.reclaim.victims = victims;
        planned.map(drop)
    }

    /// Despawns, in each archetype, the rows from the given one on.
    pub(super) fn despawn_tails(&mut self, tails: &[(ArchetypeId, u32)]) -> Result<()> {
        let storage = &self.storage;
        let entities = |&(id, keep): &(ArchetypeId, u32)| &storage.archetype(id).entities()[keep as usize..];
        let is_simple = |tail| storage.records.unflagged(entities(tail)) && storage.archetype(tail.0).aspect == MAIN;
        if self.is_flushing() || !tails.iter().all(is_simple) {
            return self.despawn_list(tails.iter().flat_map(entities).copied().collect::<Vec<_>>());
        }
        tails.iter().for_each(|&(id, keep)| self.storage.destroy_tail(id, keep));
        Ok(())
    }

    /// Removes every relation to a target that is dead already.
    pub(super) fn strip(&mut self, key: Key) -> Result<()> {
        let migrations = self.plan_stripping(&[key], |_, other| other == key)?;
        self.migrate(&migrations);
        Ok(())
    }

    /// Reserves the moves that take the survivors out of the archetypes that have any of `keys`.
    fn plan_stripping(&mut self, keys: &[Key], is_gone: impl Fn(&Storage, Key) -> bool) -> Result<Vec<Migration>> {
        let storage = &self.storage;
        let lists = keys.iter().filter_map(|&key| storage.index.with_key(key));
        let mut affected: Vec<_> = lists.flat_map(|list| list.iter(&storage.archetypes)).collect();
        affected.sort_unstable_by_key(|&id| storage.archetype(id).serial);
        affected.dedup();
        let mut migrations = Vec::new();
        for from in affected {
            self.reclaim.doomed.push(ArchetypeRef::new(from, &self.storage.archetypes));
            let (storage, source) = (&self.storage, self.storage.archetype(from));
            let survivors = source.entities().iter().filter(|&&e| storage.records.flags(e) & flag::DYING == 0);
            let rows = survivors.count() as u32;
            if rows > 0 {
                let signature: Signature = source.components().filter(|id| !is_gone(storage, id.key)).collect();
                migrations.push(Migration { from, to: self.archetype_with(source.aspect, &signature), rows });
            }
        }
        self.reserve_migrations(&mut migrations)?;
        Ok(migrations)
    }

    fn migrate(&mut self, migrations: &[Migration]) {
        migrations.iter().for_each(|migration| self.storage.move_all(migration.from, migration.to, &[]));
    }
}
