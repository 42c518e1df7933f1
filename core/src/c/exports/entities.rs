//! Spawning, reading and changing entities.

use std::ffi::{c_char, c_void};

use crate::Entity;
use crate::c::{Conflict, Result, Value};

use super::arguments::{ListOut, Out, array, check_flags, copy_value, give, handle, optional_text, raw, text};
use super::components::ferrecs_id;
use super::status::{ask, call, ferrecs_status};
use super::worlds::ferrecs_world;

/// An entity, with the same bits as in every other API. Zero is none. It stays dead once it is despawned.
pub type ferrecs_entity = u64;

/// For `ferrecs_duplicate`: the descendants are copied too.
pub const FERRECS_DUPLICATE_DESCENDANTS: u32 = 1;

/// A component with its value, for a spawn.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ferrecs_value {
    /// The component.
    pub id: ferrecs_id,
    /// The value, which is copied. It may be null if the size is zero.
    pub data: *const c_void,
    /// The size of the value.
    pub size: usize,
}

pub(super) unsafe fn value_of<'a>(id: ferrecs_id, value: *const c_void, size: usize) -> Result<Value<'a>> {
    // SAFETY: C vouches that `value` has `size` bytes, unless null.
    Ok((id.into(), unsafe { array(value.cast(), size, "value") }?))
}

/// Spawns an entity that has the values. This happens at once, even in a locked world. `entity` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_spawn(
    world: *mut ferrecs_world,
    values: *const ferrecs_value,
    value_count: usize,
    entity: *mut ferrecs_entity,
) -> ferrecs_status {
    // A value may point at `entity`, so that is written last.
    let mut spawned = 0;
    // SAFETY: C vouches for `value_count` values and for `entity`, and `spawned` has room for the one result.
    unsafe {
        let status = ferrecs_spawn_many(world, values, value_count, 1, &raw mut spawned);
        Out::optional(entity).set(spawned);
        status
    }
}

/// Spawns `count` entities that all have the values. `entities` is null, or has room for `count`, and is written only
/// if they are spawned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_spawn_many(
    world: *mut ferrecs_world,
    values: *const ferrecs_value,
    value_count: usize,
    count: usize,
    entities: *mut ferrecs_entity,
) -> ferrecs_status {
    // SAFETY: the module's contract. An `Entity` is a `u64`.
    call(|| unsafe {
        let values =
            array(values, value_count, "values")?.iter().map(|given| value_of(given.id, given.data, given.size));
        let report = |spawned: &[Entity]| {
            if !entities.is_null() {
                entities.copy_from(spawned.as_ptr().cast(), spawned.len());
            }
        };
        handle(world).change(|context| context.spawn(count, values, report))
    })
}

/// Spawns a copy of an entity, without its name. `flags` are `FERRECS_DUPLICATE_` flags. `copy` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_duplicate(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    flags: u32,
    copy: *mut ferrecs_entity,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `copy` has room for one result, unless null.
        let (copy, original) = (unsafe { Out::optional(copy) }, Entity::from_raw(entity));
        check_flags(flags, FERRECS_DUPLICATE_DESCENDANTS)?;
        handle(world).change(|context| context.duplicate(original, flags != 0).map(|made| copy.set(made.to_raw())))
    })
}

/// Despawns an entity and its descendants, and removes every relation to them. Under a lock it may be queued twice, and
/// changes that are queued after it are skipped.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_despawn(world: *mut ferrecs_world, entity: ferrecs_entity) -> ferrecs_status {
    call(|| handle(world).change(|context| context.despawn(Entity::from_raw(entity))))
}

/// Whether the entity lives in this world.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_is_alive(world: *mut ferrecs_world, entity: ferrecs_entity) -> bool {
    ask(|| handle(world).read(|context| Ok(context.world.is_alive(Entity::from_raw(entity)))))
}

/// Adds a component, a relation or a tag that the entity lacks. Without data, `value` is null and `size` zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_add(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    id: ferrecs_id,
    value: *const c_void,
    size: usize,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `value` has `size` bytes, unless null.
        let value = unsafe { value_of(id, value, size) }?;
        handle(world).change(|context| context.store(Entity::from_raw(entity), value, Conflict::Refuse))
    })
}

/// Like `ferrecs_add`, but it overwrites a component that is there. Under a lock it is queued either way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_set(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    id: ferrecs_id,
    value: *const c_void,
    size: usize,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `value` has `size` bytes, unless null.
        let value = unsafe { value_of(id, value, size) }?;
        handle(world).change(|context| context.store(Entity::from_raw(entity), value, Conflict::Replace))
    })
}

/// Removes a component that the entity has.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_remove(world: *mut ferrecs_world, entity: ferrecs_entity, id: ferrecs_id) -> ferrecs_status {
    call(|| handle(world).change(|context| context.remove(Entity::from_raw(entity), id.into())))
}

/// Whether the entity lives and has the component itself.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_has(world: *mut ferrecs_world, entity: ferrecs_entity, id: ferrecs_id) -> bool {
    ask(|| handle(world).read(|context| context.has(Entity::from_raw(entity), id.into())))
}

/// Copies a component to `value`: the entity's own or, if the type is shared, its nearest base's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_get(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    id: ferrecs_id,
    value: *mut c_void,
    size: usize,
) -> ferrecs_status {
    call(|| {
        handle(world).read(|context| {
            let stored = context.locate(Entity::from_raw(entity), id.into(), size, false)?;
            // SAFETY: the module's contract, and `locate` has checked the size.
            unsafe { copy_value(stored.cast(), value, size) }
        })
    })
}

/// Points at the entity's own component, to write it in place. No observer hears of that. The pointer is good until the
/// world's next structural change; a lock holds those back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_ref(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    id: ferrecs_id,
    size: usize,
    value: *mut *mut c_void,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `value` has room for one result, unless null.
        let (value, entity) = (unsafe { Out::required(value, "value") }?, Entity::from_raw(entity));
        handle(world).read(|context| context.locate(entity, id.into(), size, true)).map(|at| value.set(at.cast()))
    })
}

/// Lists the entity's components, relations and tags. In a lent world, it lists only those that C has found by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_components(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    list: *mut ferrecs_id,
    capacity: usize,
    count: *mut usize,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `list` has room for `capacity` items, and `count` for one number, unless null.
        let (list, entity) = (unsafe { ListOut::new(list, capacity, count) }?, Entity::from_raw(entity));
        handle(world).read(|context| context.components(entity).map(|ids| list.fill(ids.map(ferrecs_id::from))))
    })
}

/// Switches a plain component on or off. Queries do not look at this; to hide an entity, add `FERRECS_DISABLED`.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_set_enabled(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    id: ferrecs_id,
    enabled: bool,
) -> ferrecs_status {
    call(|| handle(world).change(|context| context.set_enabled(Entity::from_raw(entity), id.into(), enabled)))
}

/// Whether the entity has a plain component that is not switched off.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_is_enabled(world: *mut ferrecs_world, entity: ferrecs_entity, id: ferrecs_id) -> bool {
    ask(|| handle(world).read(|context| context.is_enabled(Entity::from_raw(entity), id.into())))
}

/// Gives an entity a name that no other has or, with null, none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_set_name(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    name: *const c_char,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `name` ends in a zero, unless null.
        let name = unsafe { optional_text(name, "name") }?;
        handle(world).change(|context| Ok(context.world.set_name(Entity::from_raw(entity), name)?))
    })
}

/// Gives the entity's name, for `ferrecs_free`, or null if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_get_name(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    name: *mut *mut c_char,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `name` has room for one result, unless null.
        let (name, entity) = (unsafe { Out::required(name, "name") }?, Entity::from_raw(entity));
        let found = handle(world).read(|context| Ok(context.living(entity)?.name(entity)))?;
        found.map_or(Ok(()), |found| give(found.as_bytes()).map(|text| name.set(text)))
    })
}

/// Gives the root that has a name, or else the only entity that has it, or what a path leads to from there, or zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_find(
    world: *mut ferrecs_world,
    name: *const c_char,
    entity: *mut ferrecs_entity,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `entity` has room for one result and `name` ends in a zero, unless null.
        let (entity, name) = unsafe { (Out::required(entity, "entity")?, text(name, "name")?) };
        handle(world).read(|context| Ok(context.world.named(name))).map(|found| entity.set(raw(found)))
    })
}

/// Gives the descendant at a path such as "turret/barrel", or zero. An instance's part goes by the name of its base.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_lookup(
    world: *mut ferrecs_world,
    origin: ferrecs_entity,
    path: *const c_char,
    entity: *mut ferrecs_entity,
) -> ferrecs_status {
    call(|| {
        // SAFETY: the caller passes a place for the result and a terminated string, or null, which both refuse.
        let (entity, path) = unsafe { (Out::required(entity, "entity")?, text(path, "path")?) };
        let origin = Entity::from_raw(origin);
        handle(world).read(|context| context.living(origin).map(|world| entity.set(raw(world.lookup(origin, path)))))
    })
}
