//! The same few operations in each library.

use crate::{Health, Position, Velocity, drift};

pub trait Contestant {
    const NAME: &str;
    type Entity: Copy;

    fn new() -> Self;
    fn spawn(&mut self, position: Position, velocity: Velocity) -> Self::Entity;
    fn despawn(&mut self, entity: Self::Entity);
    fn add(&mut self, entity: Self::Entity, health: Health);
    fn remove(&mut self, entity: Self::Entity);
    fn drift(&mut self);

    /// A digest of all positions and healths that does not depend on their order.
    fn checksum(&mut self) -> u64;
}

fn digest<'a>(positions: impl Iterator<Item = &'a Position>, healths: impl Iterator<Item = &'a Health>) -> u64 {
    let bits = positions.flat_map(|position| position.0.map(f32::to_bits));
    bits.chain(healths.map(|health| health.0)).map(u64::from).sum()
}

pub struct Ferrecs(ferrecs::World, ferrecs::Query);

impl Contestant for Ferrecs {
    const NAME: &str = "ferrecs";
    type Entity = ferrecs::Entity;

    fn new() -> Self {
        let mut world = ferrecs::World::new().unwrap();
        let moving = world.query().has::<Position>().has::<Velocity>().compile().unwrap();
        Self(world, moving)
    }

    fn spawn(&mut self, position: Position, velocity: Velocity) -> Self::Entity {
        self.0.spawn((position, velocity)).unwrap()
    }

    fn despawn(&mut self, entity: Self::Entity) {
        self.0.despawn(entity).unwrap();
    }

    fn add(&mut self, entity: Self::Entity, health: Health) {
        self.0.add(entity, health).unwrap();
    }

    fn remove(&mut self, entity: Self::Entity) {
        self.0.remove::<Health>(entity).unwrap();
    }

    fn drift(&mut self) {
        self.0.for_each::<(&mut Position, &Velocity)>(self.1, |_, (p, v)| drift(p, v)).unwrap();
    }

    fn checksum(&mut self) -> u64 {
        let entities: Vec<_> = self.0.entities(self.1).unwrap().collect();
        digest(entities.iter().flat_map(|&e| self.0.get(e)), entities.iter().flat_map(|&e| self.0.get(e)))
    }
}

pub struct Hecs(hecs::World);

impl Contestant for Hecs {
    const NAME: &str = "hecs";
    type Entity = hecs::Entity;

    fn new() -> Self {
        Self(hecs::World::new())
    }

    fn spawn(&mut self, position: Position, velocity: Velocity) -> Self::Entity {
        self.0.spawn((position, velocity))
    }

    fn despawn(&mut self, entity: Self::Entity) {
        self.0.despawn(entity).unwrap();
    }

    fn add(&mut self, entity: Self::Entity, health: Health) {
        self.0.insert_one(entity, health).unwrap();
    }

    fn remove(&mut self, entity: Self::Entity) {
        self.0.remove_one::<Health>(entity).unwrap();
    }

    fn drift(&mut self) {
        self.0.query_mut::<(&mut Position, &Velocity)>().into_iter().for_each(|(p, v)| drift(p, v));
    }

    fn checksum(&mut self) -> u64 {
        digest(self.0.query::<&Position>().iter(), self.0.query::<&Health>().iter())
    }
}

pub struct Bevy(bevy_ecs::world::World, bevy_ecs::query::QueryState<(&'static mut Position, &'static Velocity)>);

impl Contestant for Bevy {
    const NAME: &str = "bevy_ecs";
    type Entity = bevy_ecs::entity::Entity;

    fn new() -> Self {
        let mut world = bevy_ecs::world::World::new();
        let moving = world.query();
        Self(world, moving)
    }

    fn spawn(&mut self, position: Position, velocity: Velocity) -> Self::Entity {
        self.0.spawn((position, velocity)).id()
    }

    fn despawn(&mut self, entity: Self::Entity) {
        assert!(self.0.despawn(entity));
    }

    fn add(&mut self, entity: Self::Entity, health: Health) {
        self.0.entity_mut(entity).insert(health);
    }

    fn remove(&mut self, entity: Self::Entity) {
        self.0.entity_mut(entity).remove::<Health>();
    }

    /// The others keep no change ticks, so this does not either.
    fn drift(&mut self) {
        use bevy_ecs::change_detection::DetectChangesMut;
        self.1.iter_mut(&mut self.0).for_each(|(mut p, v)| drift(p.bypass_change_detection(), v));
    }

    fn checksum(&mut self) -> u64 {
        let (mut positions, mut healths) = (self.0.query::<&Position>(), self.0.query::<&Health>());
        digest(positions.iter(&self.0), healths.iter(&self.0))
    }
}
