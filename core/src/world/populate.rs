//! Giving the entities of a file their components: many new ones in one step, and instances over what they inherit.

use super::World;
use super::archetypes::Signature;
use super::needs::{Migration, Needs};
use super::variants::Gain;
use crate::commands::{Items, mode};
use crate::components::{Bytes, ComponentId, ComponentType, Item};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::{NO_ARCHETYPE, ROOT, flag};

impl World {
    /// Refuses entities that have died, or been given anything, since they were spawned without components.
    pub(crate) fn check_bare(&self, entities: &[Entity]) -> Result<()> {
        let records = &self.storage.records;
        let is_bare = |&&entity: &&Entity| {
            records.find(entity).is_some_and(|record| record.archetype == ROOT)
                && records.flags(entity) & (flag::OUTSIDE | flag::IN_TREE) == 0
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
    pub(crate) fn populate<'a>(&mut self, entities: &[Entity], list: impl Fn(usize, &mut Items<'a>)) -> Result<()> {
        let mut items = Items::new();
        let relist = |position, items: &mut Items<'a>| {
            items.clear();
            list(position, items);
        };
        // Neighbours with the same components are a run, which has one migration for each of its aspects.
        let (mut migrations, mut runs) = (Vec::<Migration>::new(), Vec::<usize>::new());
        let (mut previous, mut needs) = (Signature::new(), Needs::default());
        for position in 0..entities.len() {
            relist(position, &mut items);
            needs.add_sparse(&items, 1, &self.storage.types);
            if position == 0 || !items.iter().map(|item| item.id).eq(previous.iter().copied()) {
                previous = items.iter().map(|item| item.id).collect();
                runs.push(migrations.len());
                let origins = [ROOT].into_iter().chain(std::iter::repeat(NO_ARCHETYPE));
                migrations.extend(origins.zip(self.homes_of(&items)).map(|(from, to)| Migration { from, to, rows: 0 }));
            }
            migrations[runs[runs.len() - 1]..].iter_mut().for_each(|migration| migration.rows += 1);
        }
        self.reserve(&needs)?;
        self.reserve_migrations(&mut migrations)?;

        let bases = Vec::from_iter(entities.iter().copied().filter(|&entity| self.was_base(entity)));
        let mut entities = entities.iter().enumerate();
        for (run, &first) in runs.iter().enumerate() {
            let moves = &migrations[first..runs.get(run + 1).copied().unwrap_or(migrations.len())];
            for (position, &entity) in entities.by_ref().take(moves[0].rows as usize) {
                relist(position, &mut items);
                for step in moves.iter().filter(|step| step.from != step.to) {
                    self.storage.move_entity(entity, step.from, step.to, &items);
                }
                if !self.storage.sparse.all().is_empty() {
                    self.storage.change_sparse(entity, &items);
                }
                if self.storage.types.any_watched() {
                    items.iter().for_each(|item| self.announce_added(entity, item.id));
                }
            }
        }
        self.queries.rematch_instances(&bases, &mut self.storage);
        self.settle();
        Ok(())
    }

    /// Like `instantiate`, and it also overwrites what the entity and its parts have from the base.
    pub(crate) fn reinstantiate(&mut self, entity: Entity, base: Entity) -> Result<()> {
        self.instantiate(entity, base)?;
        let mut parts = self.parts_of(base, Some(entity));
        let copies =
            self.counterparts(entity, &parts).into_iter().collect::<Option<Vec<_>>>().ok_or(Error::Dead(entity))?;
        for part in &mut parts.list {
            (part.ids, part.parent) = (self.heritage(part.entity, |_| false), None);
        }
        self.fill_copies(&parts, &copies)
    }

    /// Takes away the base of a living entity, unless that is a part, which it has from its parent's base.
    pub(crate) fn leave_base_unless_part(&mut self, entity: Entity) -> Result<()> {
        let base = self.base(entity).filter(|&base| self.parent(base).is_none());
        let link = base.map(|base| Item { id: ComponentId::relation(ComponentType::BASE, base), value: None });
        link.map_or(Ok(()), |link| self.change_alone(entity, &[link], 0))
    }

    /// If a base of the entity has the component: the entity if it has a copy, and otherwise that base.
    pub(crate) fn inherited_from(&self, entity: Entity, id: ComponentId) -> Option<Entity> {
        let base =
            std::iter::successors(self.base(entity), |&base| self.base(base)).find(|&base| self.holds(base, id))?;
        Some(if self.holds(entity, id) { entity } else { base })
    }

    /// Adds or overwrites a component, without a word to variants. Given no value, the host stores one.
    ///
    /// Observers have yet to hear of the component or never will, so overwriting raises no event.
    pub(crate) fn write_alone(&mut self, entity: Entity, id: ComponentId, value: Option<&Bytes>) -> Result<()> {
        let base = id.key.target().filter(|_| id.ty == ComponentType::BASE);
        if let Some(base) = base.filter(|&base| base == entity || self.inherits(base, entity)) {
            return Err(Error::BaseCycle(entity, base));
        }
        self.change_alone(entity, &[Item::blank(id)], mode::PRESERVE)?;
        if self.storage.overwrite(entity, id, value.unwrap_or_default()) {
            self.storage.note_written(entity, id);
        }
        Ok(())
    }

    /// Gives variants the components and the parts that their bases have gained without them.
    pub(crate) fn pass_to_variants(
        &mut self,
        components: Vec<(Entity, ComponentId)>,
        parts: Vec<Entity>,
    ) -> Result<()> {
        let components = components.into_iter().map(|(base, id)| Gain::Components(base, [id].into_iter().collect()));
        let outcome = self.pass_on(components.chain(parts.into_iter().map(Gain::Part)));
        self.settle();
        outcome
    }
}
