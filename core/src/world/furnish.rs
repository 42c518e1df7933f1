//! Giving many new entities components of their own, in one step.

use super::World;
use super::archetypes::Signature;
use super::needs::Migration;
use crate::commands::Items;
use crate::components::ComponentType;
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::{NO_ARCHETYPE, ROOT, flag};

impl World {
    /// Refuses entities that have died, or been given anything, since they were spawned without components.
    pub(crate) fn check_bare(&self, entities: &[Entity]) -> Result<()> {
        let records = &self.storage.records;
        let is_bare = |&&entity: &&Entity| {
            records.find(entity).is_some_and(|record| record.archetype == ROOT)
                && records.flags(entity) & (flag::IN_ASPECT | flag::IN_TREE) == 0
        };
        entities.iter().find(|entity| !is_bare(entity)).map_or(Ok(()), |&entity| Err(Error::Dead(entity)))
    }

    /// Despawns entities that no observer has heard of.
    pub(crate) fn discard(&mut self, entities: Vec<Entity>) -> Result<()> {
        let outcome = self.despawn_list(entities);
        self.settle();
        outcome
    }

    /// Despawns every entity, unseen by any observer, and drops all that is queued.
    pub(crate) fn discard_all(&mut self) -> Result<()> {
        self.drop_queued();
        self.discard(self.storage.records.living().collect())
    }

    /// Gives each bare entity the checked items that `list` appends for its position, or changes none of them.
    pub(crate) fn furnish<'a>(&mut self, entities: &[Entity], list: impl Fn(usize, &mut Items<'a>)) -> Result<()> {
        let mut items = Items::new();
        let relist = |position, items: &mut Items<'a>| {
            items.clear();
            list(position, items);
        };
        // Neighbours with the same components are a run, which has one migration for each of its aspects.
        let (mut migrations, mut runs) = (Vec::<Migration>::new(), Vec::<usize>::new());
        let (mut previous, mut has_bases) = (Signature::new(), false);
        for position in 0..entities.len() {
            relist(position, &mut items);
            if position == 0 || !items.iter().map(|item| item.id).eq(previous.iter().copied()) {
                previous = items.iter().map(|item| item.id).collect();
                has_bases |= previous.iter().any(|id| id.ty == ComponentType::BASE);
                runs.push(migrations.len());
                let origins = [ROOT].into_iter().chain(std::iter::repeat(NO_ARCHETYPE));
                migrations.extend(origins.zip(self.homes_of(&items)).map(|(from, to)| Migration { from, to, rows: 0 }));
            }
            migrations[runs[runs.len() - 1]..].iter_mut().for_each(|migration| migration.rows += 1);
        }
        self.reserve_migrations(&mut migrations)?;

        let mut entities = entities.iter().enumerate();
        for (run, &first) in runs.iter().enumerate() {
            let moves = &migrations[first..runs.get(run + 1).copied().unwrap_or(migrations.len())];
            for (position, &entity) in entities.by_ref().take(moves[0].rows as usize) {
                relist(position, &mut items);
                for step in moves.iter().filter(|step| step.from != step.to) {
                    self.storage.move_entity(entity, step.from, step.to, &items);
                }
                if self.storage.types.any_watched() {
                    items.iter().for_each(|item| self.announce_added(entity, item.id));
                }
            }
        }
        if has_bases {
            self.queries.rematch_instances(&mut self.storage);
        }
        self.settle();
        Ok(())
    }
}
