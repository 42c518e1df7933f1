//! Parents, bases and the targets of relations.

use crate::{Entity, World};

use super::arguments::{ListOut, Out, handle, raw};
use super::components::ferrecs_id;
use super::entities::ferrecs_entity;
use super::status::{call, ferrecs_status};
use super::worlds::ferrecs_world;

/// Has `fill` list the kin of a living entity.
unsafe fn list_kin(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    (list, capacity, count): (*mut ferrecs_entity, usize, *mut usize),
    fill: impl FnOnce(&World, Entity, ListOut<ferrecs_entity>),
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `list` has room for `capacity` items, and `count` for one number, unless null.
        let (list, entity) = (unsafe { ListOut::new(list, capacity, count) }?, Entity::from_raw(entity));
        handle(world).read(|context| context.living(entity).map(|world| fill(world, entity, list)))
    })
}

/// Gives what `find` finds for a living entity, or zero.
unsafe fn get_kin(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    (kin, name): (*mut ferrecs_entity, &str),
    find: impl FnOnce(&World, Entity) -> Option<Entity>,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `kin` has room for one result, unless null.
        let (kin, entity) = (unsafe { Out::required(kin, name) }?, Entity::from_raw(entity));
        handle(world).read(|context| context.living(entity).map(|world| kin.set(raw(find(world, entity)))))
    })
}

/// Lists the targets of the entity's relations of one type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_targets(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    id: ferrecs_id,
    list: *mut ferrecs_entity,
    capacity: usize,
    count: *mut usize,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `list` has room for `capacity` items, and `count` for one number, unless null.
        let (list, entity) = (unsafe { ListOut::new(list, capacity, count) }?, Entity::from_raw(entity));
        handle(world).read(|context| context.targets(entity, id.into()).map(|all| list.fill(all.map(Entity::to_raw))))
    })
}

/// Gives an entity a parent or, with zero, none. No row moves. Under a lock it is queued.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_set_parent(
    world: *mut ferrecs_world,
    child: ferrecs_entity,
    parent: ferrecs_entity,
) -> ferrecs_status {
    let parent = (parent != 0).then(|| Entity::from_raw(parent));
    call(|| handle(world).change(|context| context.set_parent(Entity::from_raw(child), parent)))
}

/// Gives the entity's parent, or zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_get_parent(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    parent: *mut ferrecs_entity,
) -> ferrecs_status {
    // SAFETY: C passes null or room for one entity, as `get_kin` asks.
    unsafe { get_kin(world, entity, (parent, "parent"), World::parent) }
}

/// Lists the entity's children, in the order in which they were attached.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_children(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    list: *mut ferrecs_entity,
    capacity: usize,
    count: *mut usize,
) -> ferrecs_status {
    // SAFETY: C passes room for `capacity` entities and for the count, as `list_kin` asks.
    unsafe {
        list_kin(world, entity, (list, capacity, count), |world, entity, list| {
            list.fill(world.children(entity).map(Entity::to_raw))
        })
    }
}

/// Lists all that is below the entity, each parent before its children.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_descendants(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    list: *mut ferrecs_entity,
    capacity: usize,
    count: *mut usize,
) -> ferrecs_status {
    // SAFETY: C passes room for `capacity` entities and for the count, as `list_kin` asks.
    unsafe {
        list_kin(world, entity, (list, capacity, count), |world, entity, list| {
            list.fill(world.descendants(entity).map(Entity::to_raw))
        })
    }
}

/// Makes an entity an instance of a base that has `FERRECS_ABSTRACT`. It gets copies of the components that it lacks,
/// other than shared ones, and an instance of each of the base's abstract descendants. Under a lock it is queued.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_set_base(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    base: ferrecs_entity,
) -> ferrecs_status {
    call(|| handle(world).change(|context| context.set_base(Entity::from_raw(entity), Entity::from_raw(base))))
}

/// Gives the entity's base, or zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_get_base(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    base: *mut ferrecs_entity,
) -> ferrecs_status {
    // SAFETY: C passes null or room for one entity, as `get_kin` asks.
    unsafe { get_kin(world, entity, (base, "base"), World::base) }
}
