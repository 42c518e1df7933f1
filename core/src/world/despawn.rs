//! Ending entities, and with them every relation that targets them.

use super::World;
use super::archetypes::Signature;
use super::events::Audience;
use super::needs::{Migration, Needs};
use super::reshape::Narrowing;
use crate::commands::mode;
use crate::components::{Cleanup, ComponentId, Event, Key, MAIN};
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::{ArchetypeId, ArchetypeRef, Storage, flag};

/// Whether the key is a relation to an entity that the despawn under way includes.
fn targets_dying(storage: &Storage, key: Key) -> bool {
    let target = key.target().filter(|&target| storage.records.find(target).is_some());
    target.is_some_and(|target| storage.records.flags(target) & flag::DYING != 0)
}

impl World {
    #[inline]
    pub(super) fn despawn_one(&mut self, entity: Entity, mode: u8) -> Result<()> {
        if self.is_alive(entity) {
            self.storage.records.clear_flag(entity, flag::DESPAWNING);
            if !self.storage.despawn_quick(entity) {
                self.despawn_list([entity])?;
            }
        } else if mode & mode::ALLOW_DEAD == 0 {
            return self.tolerate_dead(entity, mode);
        }
        self.note_deaths(&[entity], mode & mode::ALLOW_DEAD != 0);
        Ok(())
    }

    /// Marks as dying those of `entities` that live and all that die with them, and lists them, children first.
    fn gather(&mut self, entities: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
        let mut victims = std::mem::take(&mut self.reclaim.victims);
        for entity in entities {
            self.gather_subtree(entity, &mut victims);
        }
        let mut next = 0;
        while let Some(&victim) = victims.get(next) {
            next += 1;
            if self.storage.records.flags(victim) & flag::TARGET != 0 {
                for source in self.doomed_sources(victim).into_iter().chain(self.variants_dying_with(victim)) {
                    self.gather_subtree(source, &mut victims);
                }
            }
        }
        victims
    }

    fn gather_subtree(&mut self, root: Entity, victims: &mut Vec<Entity>) {
        let (records, first) = (&mut self.storage.records, victims.len());
        if records.find(root).is_none() || records.flags(root) & flag::DYING != 0 {
            return;
        }
        if records.flags(root) & flag::IN_TREE != 0 {
            let skipped = |index| records.flags(records.entity_at(index)) & flag::DYING != 0;
            self.storage.tree.below_children_first(root, skipped, |index| victims.push(records.entity_at(index)));
        }
        victims.push(root);
        victims[first..].iter().for_each(|&victim| records.set_flag(victim, flag::DYING));
    }

    /// The entities that hold a relation to `target` which takes them along when it dies.
    fn doomed_sources(&self, target: Entity) -> Vec<Entity> {
        let (storage, key) = (&self.storage, Key::relation(target));
        let is_fatal = |id: ComponentId| storage.types.get(id.ty).cleanup == Cleanup::Despawn;
        let holders = storage.with_key(key);
        let doomed = holders.map(|id| storage.archetype(id)).filter(|archetype| archetype.with_key(key).any(is_fatal));
        let sparse = storage.sparse_sources(target, |ty| storage.types.get(ty).cleanup == Cleanup::Despawn);
        doomed.flat_map(|archetype| archetype.entities()).copied().chain(sparse.into_iter().map(|own| own.0)).collect()
    }

    fn keys_of_targets(&self, victims: &[Entity]) -> Vec<Key> {
        let targets = victims.iter().filter(|&&entity| self.storage.records.flags(entity) & flag::TARGET != 0);
        targets.map(|&target| Key::relation(target)).collect()
    }

    /// Whether a relation has targeted one of the living `entities`.
    pub(super) fn any_target(&self, entities: &[Entity]) -> bool {
        entities.iter().any(|&entity| self.storage.records.flags(entity) & flag::TARGET != 0)
    }

    /// Tells observers of all that a despawn will remove, and lists the entities that it will end in their place.
    pub(super) fn announce_despawn(&mut self, mut entities: Vec<Entity>) -> Vec<Entity> {
        let victims = self.gather(entities.drain(..));
        self.reclaim.victims = entities;
        for &victim in &victims {
            self.storage.records.set_flag(victim, flag::DESPAWNING);
            self.held(victim).for_each(|id| self.tell(victim, id, Audience::All));
        }
        let keys = self.keys_of_targets(&victims);
        for holder in self.archetypes_with_any(&keys) {
            let archetype = self.storage.archetype(holder);
            let lost: Signature = match keys[..] {
                [only] => archetype.with_key(only).collect(),
                _ => archetype.components().filter(|id| targets_dying(&self.storage, id.key)).collect(),
            };
            for row in 0..self.storage.archetype(holder).len() as usize {
                let entity = self.storage.archetype(holder).entities()[row];
                if self.storage.records.flags(entity) & flag::DYING == 0 {
                    lost.iter().for_each(|&id| self.tell(entity, id, Audience::All));
                }
            }
        }
        for &victim in &victims {
            for (source, ty) in self.storage.sparse_sources(victim, |ty| self.storage.types.watches(ty, Event::Remove))
            {
                if self.storage.records.flags(source) & flag::DYING == 0 {
                    self.tell(source, ComponentId::relation(ty, victim), Audience::All);
                }
            }
        }
        victims.iter().for_each(|&victim| self.storage.records.clear_flag(victim, flag::DYING));
        victims
    }

    /// Despawns those of `entities` that live, all or none. The cost follows the archetypes that mention them.
    pub(super) fn despawn_list(&mut self, entities: impl IntoIterator<Item = Entity>) -> Result<()> {
        let mut victims = self.gather(entities);
        let keys = self.keys_of_targets(&victims);
        let bases: Vec<_> =
            keys.iter().filter_map(|key| key.target()).filter(|&target| self.was_base(target)).collect();
        let released = if bases.is_empty() { Ok(()) } else { self.release_all_instances(&bases, &keys) };
        let planned = released.and_then(|()| self.plan_stripping(&keys));
        match &planned {
            Ok((migrations, narrowings)) => {
                for &victim in &victims {
                    if self.storage.records.flags(victim) & flag::NAMED != 0 {
                        self.names.clear(victim);
                    }
                    self.storage.destroy(victim);
                }
                migrations.iter().for_each(|migration| self.storage.move_all(migration.from, migration.to, &[]));
                narrowings.iter().for_each(|narrowing| self.narrow(narrowing));
                self.note_deaths(&victims, true);
            }
            Err(_) => victims.iter().for_each(|&e| self.storage.records.clear_flag(e, flag::DYING | flag::DESPAWNING)),
        }
        if !bases.is_empty() {
            self.queries.rematch_instances(&bases, &mut self.storage);
        }
        victims.clear();
        self.reclaim.victims = victims;
        planned.map(drop)
    }

    pub(super) fn entities_in(&self, tails: &[(ArchetypeId, u32)]) -> Vec<Entity> {
        tails.iter().flat_map(|&(id, keep)| &self.storage.archetype(id).entities()[keep as usize..]).copied().collect()
    }

    /// Despawns, in each archetype, the rows from the given one on.
    pub(super) fn despawn_tails(&mut self, tails: &[(ArchetypeId, u32)]) -> Result<()> {
        let storage = &self.storage;
        let entities = |&(id, keep): &(ArchetypeId, u32)| &storage.archetype(id).entities()[keep as usize..];
        let is_simple = |tail| storage.records.unflagged(entities(tail)) && storage.archetype(tail.0).aspect == MAIN;
        if self.is_flushing() || !tails.iter().all(is_simple) {
            return self.despawn_list(self.entities_in(tails));
        }
        tails.iter().for_each(|&(id, keep)| self.storage.destroy_tail(id, keep));
        Ok(())
    }

    /// The archetypes that have any of `keys`, the oldest first.
    pub(super) fn archetypes_with_any(&self, keys: &[Key]) -> Vec<ArchetypeId> {
        let storage = &self.storage;
        let mut affected: Vec<_> = keys.iter().flat_map(|&key| storage.with_key(key)).collect();
        affected.sort_unstable_by_key(|&id| storage.archetype(id).serial);
        affected.dedup();
        affected
    }

    /// Reserves the moves that take the survivors out of the archetypes that have any of `keys`, and lists the
    /// archetypes that lose those in place.
    fn plan_stripping(&mut self, keys: &[Key]) -> Result<(Vec<Migration>, Vec<Narrowing>)> {
        let (mut migrations, mut narrowings) = (Vec::new(), Vec::new());
        let mut migrate = |world: &mut Self, from| {
            world.reclaim.doomed.push(ArchetypeRef::new(from, &world.storage.archetypes));
            migrations.extend(world.stripping_of(from));
        };
        for from in self.archetypes_with_any(keys) {
            match self.narrowing_of(from, keys[0]).filter(|_| keys.len() == 1) {
                Some(narrowing) => narrowings.push(narrowing),
                None => migrate(self, from),
            }
        }
        if !self.stay_unique(&narrowings) {
            narrowings.drain(..).for_each(|(from, _)| migrate(self, from));
        }
        self.reserve_migrations(&mut migrations)?;
        Ok((migrations, narrowings))
    }

    fn stripping_of(&mut self, from: ArchetypeId) -> Option<Migration> {
        let (records, entities) = (&self.storage.records, self.storage.archetype(from).entities());
        let rows = entities.iter().filter(|&&entity| records.flags(entity) & flag::DYING == 0).count() as u32;
        (rows > 0).then(|| Migration { from, to: self.without_dying_targets(from), rows })
    }

    fn without_dying_targets(&mut self, from: ArchetypeId) -> ArchetypeId {
        let (storage, source) = (&self.storage, self.storage.archetype(from));
        let signature: Signature = source.components().filter(|id| !targets_dying(storage, id.key)).collect();
        self.archetype_with(source.aspect, &signature)
    }

    /// Releases the instances of all of `bases`, once there is room for that and for the stripping after it.
    fn release_all_instances(&mut self, bases: &[Entity], keys: &[Key]) -> Result<()> {
        let mut needs = Needs::default();
        bases.iter().try_for_each(|&base| self.release_instances(base, Some(&mut needs)))?;
        for (halfway, rows) in needs.arrivals() {
            let end = self.without_dying_targets(halfway);
            if end != halfway {
                needs.add(end, rows);
            }
        }
        for from in self.archetypes_with_any(keys) {
            let base = self.storage.archetype(from).base();
            if !base.is_some_and(|base| targets_dying(&self.storage, Key::relation(base))) {
                needs.add_migrations(self.stripping_of(from).as_slice());
            }
        }
        self.reserve(&needs)?;
        bases.iter().try_for_each(|&base| self.release_instances(base, None))
    }
}
