//! Instantiating a scene's prefabs, and updating those that the world had.

use super::prefabs::{Prefab, Stage};
use super::scene::{Scene, Target, check_unlocked};
use crate::commands::{Encoder, Op, mode};
use crate::components::{ComponentId, Item, Key};
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::{Cell, as_bytes};
use crate::tooling::Schemas;
use crate::world::World;

/// A value that the host has to store before the next stage.
pub struct Due {
    /// Its position among [`Scene::hosted`].
    pub hosted: usize,
    /// The entity whose value of that component has the fields that the file leaves out, and their positions.
    pub rest: Option<(Entity, Vec<u32>)>,
}

/// What prefabs have gained in a stage. Their variants get it once the host has stored its values.
#[derive(Default)]
pub(super) struct Gains {
    components: Vec<(Entity, ComponentId)>,
    parts: Vec<Entity>,
}

impl Scene {
    /// Takes from the prefabs that it updates what the file no longer has or, if observers have to hear first, queues
    /// that.
    pub fn prune(&self, world: &mut World) -> Result<()> {
        check_unlocked(world)?;
        let (losses, mut commands) = (&self.prefabs.losses, Encoder::default());
        for &(entity, id) in &losses.components {
            commands
                .begin(Op::Change, mode::ALLOW_ABSENT | mode::ALLOW_DEAD, entity.to_raw())
                .item(Item { id, value: None });
        }
        if !losses.parts.is_empty() {
            commands.begin(Op::DespawnList, 0, 0).list(losses.parts.iter().copied());
        }
        world.submit(commands.reader())
    }

    /// Runs the next stage, after [`Scene::fill`], and gives none after the last. A failure abandons the new entities.
    pub fn next_stage(&mut self, world: &mut World, schemas: &Schemas, keys: &[Key]) -> Result<Option<Vec<Due>>> {
        let Gains { components, parts } = std::mem::take(&mut self.gains);
        let mut outcome = world.pass_to_variants(components, parts).map(|()| None);
        if let (Ok(_), Some(stage)) = (&outcome, self.prefabs.stages.pop()) {
            outcome = self.run_stage(world, schemas, keys, &stage).map(Some);
        }
        outcome.or_else(|error| self.abandon(world).and(Err(error)))
    }

    fn run_stage(&mut self, world: &mut World, schemas: &Schemas, keys: &[Key], stage: &Stage) -> Result<Vec<Due>> {
        let entity = |position: u32| self.entities()[position as usize];
        let is_updated = |position: &u32| self.prefabs.bound.contains_key(position);
        for &position in stage.deferred.iter().filter(|position| is_updated(position)) {
            world.storage.switches.reset(entity(position), |_| true);
            world.leave_base_unless_part(entity(position))?;
        }
        for &(position, prefab) in &stage.instances {
            let base = match prefab {
                Prefab::File(root) => entity(root),
                Prefab::World(own) => own,
            };
            let apply = if is_updated(&position) { World::reinstantiate } else { World::instantiate };
            apply(world, entity(position), base)?;
        }
        let (mut due, mut gains) = (Vec::new(), Gains::default());
        for &position in &stage.deferred {
            for index in self.range_of(position as usize) {
                let (own, id) = (entity(position), self.id_of(&self.entries[index], keys));
                gains.components.extend((is_updated(&position) && !world.holds(own, id)).then_some((own, id)));
                due.extend(self.write(world, schemas, (own, id), index)?);
            }
            let first = self.off.partition_point(|off| off.0 < position);
            let mut off = self.off[first..].iter().take_while(|off| off.0 == position);
            off.try_for_each(|&(_, ty)| world.storage.switch_off(entity(position), ty))?;
        }
        gains.parts.extend(stage.new_parts.iter().map(|&position| entity(position)));
        self.gains = gains;
        Ok(due)
    }

    /// Gives an entity one entry, over what it has from its prefab.
    fn write(
        &self,
        world: &mut World,
        schemas: &Schemas,
        (entity, id): (Entity, ComponentId),
        index: usize,
    ) -> Result<Option<Due>> {
        let entry = &self.entries[index];
        let partial = self.prefabs.partial.get(&index).filter(|_| entry.target == Target::None);
        let rest = partial.and_then(|partial| Some((world.inherited_from(entity, id)?, partial)));
        if entry.hosted {
            world.write_alone(entity, id, None)?;
            let hosted = self.hosted_resources.len() + self.hosted.partition_point(|hosted| hosted.1 < index);
            return Ok(Some(Due { hosted, rest: rest.map(|(source, (_, fields))| (source, fields.clone())) }));
        }
        let mut value = self.bytes_of(&entry.value).to_vec();
        if let Some((source, (schema, missing))) = rest
            && let Some(inherited) = world.storage.cell(source, id).map(Cell::bytes)
        {
            let fields = schemas.get(*schema).fields().iter().zip(0..);
            let given = std::mem::replace(&mut value, inherited.to_vec());
            for (field, _) in fields.filter(|(_, position)| !missing.contains(position)) {
                let bytes = field.offset as usize..(field.offset + schemas.get(field.ty).size.unwrap_or(0)) as usize;
                value[bytes.clone()].copy_from_slice(&given[bytes]);
            }
        }
        world.write_alone(entity, id, Some(as_bytes(&value))).map(|()| None)
    }
}
